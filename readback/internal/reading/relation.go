package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

var (
	moving    = []language.Class{language.Up, language.Down, language.Change}
	comparing = []language.Class{language.More, language.Less, language.Outdo, language.Trail}
)

func (t *text) describeFigures(s *sentence) {
	for _, f := range s.figures {
		f.Base, f.Definite = t.isBase(f), t.at(f.lead-1).Is(language.Definite, language.Rest) || t.at(f.lead-2).Is(language.Definite) && t.at(f.lead-1).IsContent() && !t.at(f.lead-1).IsVerb()
		t.relate(f)
		t.claimMentions(f)
	}
	for _, f := range s.figures {
		t.describe(&f.anchor, f)
		t.inheritWords(f)
		t.restate(f)
		t.shareSubject(f)
		t.negate(f)
		f.Per = t.lengthFor(f)
		f.Figure.PerUnit = f.Cues.Has(language.Per, language.Each) && f.Figure.Unit.Dimension() == units.Money
	}
	for _, f := range s.figures {
		t.inheritUnit(f)
		t.pair(f)
		t.compareFigures(f)
		for _, g := range s.figures {
			if g != f && (g.Figure.Side() != 0 || g.upper != nil) && g.upper != f {
				f.Limits = append(f.Limits, g.Statement)
			}
		}
	}
}

// restate gives a bare percentage the meaning of the change or the move before it: "fell $720K, or 3.7%", "96 → 88 (-8%)".
func (t *text) restate(f *figure) {
	figures := f.clause.sentence.figures
	at := slices.Index(figures, f)
	if at == 0 || !f.Figure.IsRelative() || f.Direction != 0 || f.lead-figures[at-1].last > 5 || f.Against.HasFirmWords() {
		return
	}
	if before := figures[at-1]; before.Relation == statement.Change && before.Figure.Unit == f.Figure.Unit && t.lacksVerb(f) {
		f.Relation, f.Direction, f.ByQuality, f.Against = statement.Change, before.Direction, before.ByQuality, before.Against
		return
	}
	if before := figures[at-1]; (before.Relation == statement.Change || before.Relation == statement.Reached) && before.Figure.IsAmount() && f.clause != before.clause && !t.at(f.last+1).IsContent() {
		f.Relation, f.Direction, f.ByQuality, f.Against = statement.Change, before.Direction, before.ByQuality, before.Against
		f.Subject.Words, f.Subject.Members = before.Subject.Words, before.Subject.Members
	}
}

// describe fills in what a statement is about. F is nil for one in words.
func (t *text) describe(a *anchor, f *figure) {
	c, s := a.clause, a.clause.sentence
	headers := classesOf(t.headersOf(s))
	a.Cues, a.Context = c.classes.Union(headers), s.classes.Union(headers).Union(classesOf(t.contextOf(s)))
	if t.question.supposes() {
		a.Context = a.Context.With(language.Supposing)
	}
	if relative := a.Figure != nil && a.Figure.IsRelative(); relative || a.Relation == statement.Change || a.Relation == statement.Comparison || a.Relation == statement.Trend {
		a.against = t.comparedWith(a)
	}
	t.describeMeasure(a)
	t.describeExtent(a)
	t.describeMembers(a, f)
	a.Subject.Without = t.leftOut(s)
	if undone := t.undone(*t.at(a.last + 1)); undone != "" {
		a.Subject.Without = append(a.Subject.Without, undone)
	}
	t.describeAgainst(a)
	a.Vague = t.isVague(a)
}

func directionOf(tok *token) int {
	switch {
	case tok.Is(language.Up, language.More, language.Outdo):
		return 1
	case tok.Is(language.Down, language.Less, language.Trail):
		return -1
	}
	return 0
}

func (t *text) point(a *anchor, relation statement.Relation, word *token) {
	a.Relation, a.Direction, a.ByQuality = relation, directionOf(word), word.Is(language.Quality)
	if a.Direction != 0 {
		a.Pointer[0], a.Pointer[1] = t.doc.Source(word.Start, word.End)
	}
}

// relate says whether a figure is a level, a change, or an end of a move.
func (t *text) relate(f *figure) {
	c := f.clause
	if f.lower != nil && (f.lower.Relation == statement.Change || f.lower.Relation == statement.Level) {
		f.Relation, f.Direction = f.lower.Relation, f.lower.Direction
		return
	}
	link := t.linkTo(f)
	verb := t.findLast(c.sentence.first, f.lead, moving...)
	for _, g := range c.sentence.figures {
		if verb < 0 && g.first < f.first && g.last >= f.lead-6 && g.Figure.Form == numeral.Multiple && t.at(g.last).IsPast() {
			verb = g.last // "doubled"
		}
	}
	after := t.comparativeAfter(f)
	if f.Definite && f.Figure.InWords && f.Figure.IsPlain() {
		return // "the two higher tiers" are counted
	}
	switch before := t.at(link); {
	case t.at(f.last+1).Text == "→", f.upper != nil && c.outer != nil && c.outer.classes.Has(moving...):
		f.Relation = statement.Origin
	case c.outer != nil && link == c.first && before.Text == "was": // "3.5% (was 3.8%)"
		f.Relation = statement.Origin
	case before.Text == "→":
		f.Relation = statement.Reached
	case before.Is(language.From) && verb >= 0 && t.movesFrom(f, verb):
		t.point(&f.anchor, statement.Origin, t.at(verb))
	case before.Is(language.To) && verb >= 0, f.lower != nil:
		t.point(&f.anchor, statement.Reached, t.at(verb))
	case after >= 0 && (directionOf(t.at(after)) != 0 || verb < 0 && t.findLast(c.first, f.lead, comparing...) < 0):
		t.point(&f.anchor, statement.Change, t.at(after))
	case before.Is(language.By) && t.findLast(c.first, link, slices.Concat(moving, comparing)...) >= 0:
		t.point(&f.anchor, statement.Change, t.at(t.findLast(c.first, link, slices.Concat(moving, comparing)...)))
	case f.Figure.Form == numeral.Multiple:
	default:
		if t.relateByNoun(f, link); after >= 0 {
			f.Relation = statement.Change
		}
	}
	if verb >= 0 && (f.Relation == statement.Origin || f.Relation == statement.Reached) && t.hasOtherSubject(verb, f) {
		f.Direction, f.Pointer = 0, [2]int{}
	}
	if loss := t.signWord(f); f.Relation == statement.Level && loss != nil {
		if f.Direction = 1; loss.Is(language.Loss) {
			f.Direction = -1
		}
		if since := t.find(f.last, c.end, language.Since, language.Between); loss.Is(language.Loss) && (loss.IsVerb() && since >= 0 || f.Figure.Unit.Dimension() == units.ShareDifference) {
			t.point(&f.anchor, statement.Change, loss) // "has lost 267 pallets since May"
			f.Direction = -1
		}
	}
}

// movesFrom tells "up from $5" and "rose from 5 to 9" from "rose to $9 from 21 customers".
func (t *text) movesFrom(f *figure, verb int) bool {
	if verb >= f.lead-3 || t.find(f.last+1, f.last+8, language.To) >= 0 {
		return true
	}
	own, counts := t.countedNoun(f.last)
	return slices.ContainsFunc(f.clause.sentence.figures, func(g *figure) bool {
		other, countsToo := t.countedNoun(g.last)
		return g.first < f.first && formOf(g) == formOf(f) && (!counts || !countsToo || t.at(own).Sense == t.at(other).Sense)
	})
}

// relateByNoun reads "rose 5%", "an increase of 5%", "the gap is 5", and a figure under a header such as "Change".
func (t *text) relateByNoun(f *figure, link int) {
	for n := 0; n < 3 && (t.at(link).Is(language.Of, language.Copula) || t.at(link).Spells(":", "(", "by", "another", "only", "just", "slightly", "already")); n++ {
		link = t.skip(link-1, -1, language.Determiner)
	}
	switch word := t.at(link); {
	case word.does(language.Up, language.Down, language.Change, language.Gap) && word.mention == nil:
		t.point(&f.anchor, statement.Change, word)
		if word.Text == "growth" {
			f.Direction = 0
		}
	case t.find(f.clause.first, f.lead, language.Gap) >= 0 && t.find(f.clause.first, f.lead, language.Between) >= 0,
		f.Figure.Sign == numeral.Plus, classesOf(t.headersOf(f.clause.sentence)).Has(language.Change, language.Gap, language.Up, language.Down):
		f.Relation = statement.Change
	}
}

// comparativeAfter finds the word of "$5 more", "22 fewer flights" or "a 44% drop", or returns -1.
func (t *text) comparativeAfter(f *figure) int {
	last := f.last
	if f.upper != nil {
		last = f.upper.last
	}
	for i := last + 1; i <= last+3 && t.at(i).clause == f.clause && t.at(i).figure == nil && !t.at(i).qualifies; i++ {
		tok, next := t.at(i), t.at(t.skip(i+1, 1, language.Determiner))
		switch {
		case tok.Spells("over", "under", "up", "down"):
			if next.Is(language.Benchmark, language.Average) {
				return i
			}
			return -1
		case tok.does(language.More, language.Less):
			return i
		case tok.does(language.Up, language.Down, language.Gap, language.Change) && (i == last+1 || !tok.IsVerb()) && (!tok.Is(language.Gap) || !t.index.Names(tok.Sense)):
			if next.figure == nil || !tok.IsVerb() {
				return i
			}
		case !tok.IsContent() && tok.Text != "-" && tok.Text != "per" || tok.IsVerb():
			return -1
		}
	}
	return -1
}

// signWord returns the word that calls a level a loss or a profit.
func (t *text) signWord(f *figure) *token {
	at := t.findLast(max(f.lead-3, f.clause.first), f.lead, language.Loss, language.Profit)
	if at < 0 {
		at = t.find(f.last+1, t.phraseEnd(f.last+1), language.Loss, language.Profit)
	}
	if at < 0 {
		return nil
	}
	return t.at(at)
}

// pair links the ends of a range, and those of a move.
func (t *text) pair(f *figure) {
	if f.upper != nil && f.upper.Exempt == "" && f.Relation != statement.Origin {
		f.Upper = f.upper.Statement
		f.Subject.Picks, f.Upper.Subject.Picks = statement.Least, statement.Greatest
	}
	figures := f.clause.sentence.figures
	at := slices.Index(figures, f)
	if at > 0 && t.at(f.lead-1).Text == "or" && f.lead-figures[at-1].last < 8 && f.Relation == statement.Level {
		amount, share := figures[at-1-count(at > 1 && figures[at-1].Base)], f
		if amount.Figure.IsRelative() {
			amount, share = share, amount
		}
		if share.Figure.IsRelative() && !amount.Figure.IsRelative() && amount == amount.clause.figures[0] && amount.Relation == statement.Level {
			amount.Share = share.Statement
		}
	}
	if opens := t.at(t.linkTo(f)); f.Relation == statement.Level && at+1 < len(figures) {
		// "From 3% (East) to 12% (West)", "between 990 hPa and 1020 hPa".
		link := t.at(t.linkTo(figures[at+1]))
		if opens.Is(language.From) && link.Is(language.To) || opens.Is(language.Between) && link.Is(language.Coordinator, language.To) {
			f.Subject.Picks |= statement.Least
			figures[at+1].Subject.Picks |= statement.Greatest
		}
	}
	if f.Relation != statement.Origin {
		return
	}
	ends := func(g *figure) bool {
		return formOf(g) == formOf(f) && g.Relation != statement.Change
	}
	if at+1 < len(figures) && figures[at+1].Relation == statement.Reached && ends(figures[at+1]) {
		figures[at+1].From, figures[at+1].Direction = f.Statement, f.Direction
		return
	}
	for _, g := range slices.Backward(figures[:at]) {
		if ends(g) && g.clause.outer == nil {
			g.From = f.Statement
			return
		}
	}
}

// shareSubject gives the 27 of "11 of 27" the names of its part. It may be theirs or the whole's, and no one else's.
func (t *text) shareSubject(f *figure) {
	part := t.findFigure(f.lead-2, f.lead)
	if !f.Base || part == nil || slices.ContainsFunc(f.clause.mentions, func(m *mention) bool { return m.owner == f }) {
		return
	}
	f.Subject.Members = slices.DeleteFunc(slices.Clone(part.Subject.Members), func(m statement.Member) bool { return m.Loose })
	for i, m := range f.Subject.Members {
		f.Subject.Members[i].Strength = min(m.Strength, statement.Near)
	}
}

// linkTo returns the word that leads to a figure: the "from" of "from only 5" and of "from a peak of 5".
func (t *text) linkTo(f *figure) int {
	link := t.skip(f.lead-1, -1, language.Determiner)
	if t.at(link).Spells("only", "just", "another") {
		link--
	}
	if t.at(link).Text == "of" && t.at(link-1).Is(language.Most, language.Least) {
		return t.skip(t.phraseStart(link-1)-1, -1, language.Determiner)
	}
	return link
}

// hasOtherSubject reports whether a clause about something else opens between a verb and a figure: "all grew, with search giving up share (from 25%".
func (t *text) hasOtherSubject(verb int, f *figure) bool {
	for i := verb + 1; i < f.lead; i++ {
		if c := t.at(i).clause; c.first == i && c != t.at(verb).clause && t.at(i).Spells("with", "because", "weil", "while", "whereas") {
			return true
		}
	}
	return false
}
