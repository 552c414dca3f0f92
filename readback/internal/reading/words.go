package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// wordStatements finds the superlatives, comparisons, trends and denials. Opinion, advice and questions make none.
func (t *text) wordStatements() (list []*statement.Statement) {
	const most = 500
	for _, s := range t.sentences {
		kind := t.kindOf(s.block)
		if kind == prose.Cell || kind == prose.CodeBlock || t.isOffer(s) || s.classes.Has(language.Opinion, language.Supposing) || t.advises(s) {
			continue
		}
		if t.isTitle(s) {
			continue
		}
		for i := s.first; i < s.end && len(list) < most && !t.at(i).does(language.Modal); i++ {
			if a := t.anchorAt(i); a != nil {
				t.describe(a, nil)
				t.complete(a)
				list, i = append(list, a.Statement), a.last
			}
		}
	}
	return list
}

// relating are the classes of words that make a clause say more than "all" or "none".
var relating = slices.Concat(moving, comparing, []language.Class{language.Most, language.Least, language.Benchmark})

func (t *text) anchorAt(i int) *anchor {
	tok := t.at(i)
	if !tok.isFree() || tok.Classes == (language.Classes{}) && !t.isSuperlative(i) || tok.figure != nil {
		return nil
	}
	a := &anchor{Statement: &statement.Statement{}, lead: i, first: i, last: i, clause: tok.clause}
	for t.at(a.last+1).Classes == tok.Classes && t.at(a.last+1).isFree() && tok.Classes != (language.Classes{}) {
		a.last++
	}
	c := a.clause
	// A figure that gives the size of a change or a comparison is judged with its direction.
	sized := slices.ContainsFunc(c.figures, func(f *figure) bool {
		return f.Relation == statement.Change || f.Relation == statement.Origin || f.Figure.IsRelative() && f.last+1 >= i-1 && f.last < i
	})
	bare := tok.mention == nil && t.isBare(c)
	switch {
	case tok.Text == "majority" || tok.Is(language.Majority) && tok.Text != "of" && !t.at(a.last+1).Spells("it", "that", "this") && t.at(i-1).Text != "the" && len(c.sentence.mentions) == 1 && !c.classes.Has(comparing...):
		a.Relation = statement.Majority
	case tok.Is(language.Same):
		a.Relation, a.Direction, a.Same = statement.Trend, 1, true
		if tok.Is(language.Versus) {
			a.Relation = statement.Comparison
		}
	case t.comparesAt(a) && !sized:
		t.point(a, statement.Comparison, tok)
		a.Direction = cmp.Or(a.Direction, 1) // "reached quota"
	case (tok.Is(language.Most, language.Least) || t.isSuperlative(i)) && t.isExtreme(a):
		a.Relation, a.Direction = statement.Extreme, count(tok.Is(language.Most))-count(tok.Is(language.Least))
		if a.Moved != 0 && tok.Spells("fastest", "strongest") {
			a.Direction = 1
		}
		if earlier := t.findLast(c.sentence.first, i, language.Degree); earlier >= 0 && t.isSuperlative(earlier) && !t.at(i+1).IsContent() {
			a.Direction = 0 // "the most punctual, and York the least"
		}
		if a.ByQuality = tok.Spells("best", "worst"); a.ByQuality {
			a.Direction = 1 - 2*count(tok.Text == "worst")
		}
	case tok.Is(language.Up, language.Down) && !sized && t.movesAt(i):
		t.point(a, statement.Trend, tok)
	case bare && (tok.Is(language.Nothing) && t.at(i+1).Spaced || tok.Is(language.Negation) && t.findMark(i, c.end, "any", "single")):
		a.Relation = statement.None
	case bare && tok.Is(language.Every) && (t.skip(i-1, -1, language.Conjunction) < c.first || t.at(i-1).Is(language.Copula)) && !c.classes.Has(language.Negation):
		a.Relation = statement.All
	default:
		return nil
	}
	return a
}

// movesAt reports whether a word of direction is its clause's verb: "rose", "is down", "kept sliding", "saw an increase".
func (t *text) movesAt(i int) bool {
	before := t.at(t.skip(i-1, -1, language.Determiner, language.Steady))
	return t.at(i).IsVerb() || t.at(i).Spells("up", "down") && t.at(i-1).IsVerb() || t.at(i-1).Is(language.Negation, language.Copula, language.Steady, language.Change) && t.at(i-1).mention == nil || before.Spells("has", "have", "saw") || t.at(i+1).Classes == t.at(i).Classes
}

// comparesAt reports whether a word sets its subject against a name, the other rows or another measure.
func (t *text) comparesAt(a *anchor) bool {
	tok, c := t.at(a.first), a.clause
	next := t.skip(a.last+1, 1, language.Determiner, language.Of, language.Whole)
	if m := t.at(next).mention; m != nil && m.isTime() && t.at(m.last+1).does(language.Benchmark) {
		next = m.last + 1 // "its Q1 target"
	} else if f := t.at(next).figure; f != nil && t.at(f.last+1).does(language.Benchmark) {
		next = f.last + 1
	}
	measured := t.at(next).does(language.Benchmark) || t.at(next).mention == nil && t.isInAName(t.at(next).Sense) && t.at(next-1).Is(language.Determiner)
	if tok.Is(language.Attain) {
		return t.at(next).does(language.Benchmark)
	}
	if !tok.Is(comparing...) {
		return false
	}
	if tok.Is(language.More, language.Less) && !tok.Is(language.Versus) && !tok.Spells("over", "under") {
		predicate := t.at(a.last+1).Text == "," && t.find(a.first-3, a.first, language.Copula) >= 0
		return t.findMark(a.last+1, min(a.last+10, c.end), "than") || predicate
	}
	m := t.at(next).mention
	if m != nil && t.at(m.last+1).Is(language.To) {
		return false // "led the team to"
	}
	return measured || !tok.Spells("over", "under") && (t.at(next).does(language.Rest) || m != nil && m.role == against)
}

// isExtreme tells "the largest" from "the second largest", "one of the largest", "the top 3" and "most deals closed".
func (t *text) isExtreme(a *anchor) bool {
	before := t.at(t.skip(a.first-1, -1, language.Determiner))
	if before.Text == "-" {
		before = t.at(a.first - 2)
	}
	partial := before.figure != nil && t.at(a.first-1).Text != "the" || before.Is(language.Indefinite, language.Idiom) || before.Spells("among", "of", "near", "from", "than")
	tok := t.at(a.first)
	if tok.Spells("most", "least", "high", "low", "highs", "lows", "last", "top", "bottom", "record", "max", "min", "leading", "trailing") {
		partial = partial || !t.at(a.first-1).Is(language.Determiner) || tok.Spells("last", "high", "low", "highs", "lows")
	}
	next := t.at(a.last + 1)
	// "A record of" and "led the team to" rank nothing, and "peak AQI" is a column.
	partial = partial || tok.Text == "record" && !next.IsContent()
	if moves := t.rankedMove(a); moves >= 0 {
		a.Moved = directionOf(t.at(moves))
		partial = partial || a.Moved == 0 || t.at(moves).Is(language.Quality)
	}
	partial = partial || tok.IsVerb() && t.find(a.last+1, a.last+5, language.To) >= 0 || t.index.Knows(tok.Sense) && len(a.clause.figures) != 1
	return !partial && (next.figure == nil || !t.isTopN(next.figure)) && (next.Text != "-" || tok.Is(language.Degree))
}

// complete gives a statement in words its span, its figure, and its quantifier.
func (t *text) complete(a *anchor) {
	c := a.clause
	if not := t.findLast(c.first, a.first, language.Negation, language.Nothing); not >= 0 && a.Relation != statement.None {
		if a.Negated = true; t.at(not).Is(language.Nothing) {
			a.Quantifier = statement.SomeRow
		}
	}
	if t.at(c.first).Is(language.Majority) || t.at(c.first).Text == "most" && a.first > c.first {
		a.Quantifier = statement.MostRows
	}
	for i := t.find(c.first, c.end, language.Every); i >= 0; i = t.find(i+1, c.end, language.Every) {
		ofTime := t.find(i+1, i+4, language.TimeNoun, language.Streak) >= 0 || t.at(i).Spells("always", "throughout")
		m := t.at(i + 1).mention
		ofRows := (a.Relation != statement.Trend || !ofTime) && (m == nil || i == c.first && !m.isTime() && m.parts == nil)
		if a.Steady = a.Steady || ofTime; ofRows && a.Quantifier == statement.Together {
			a.Quantifier = statement.EveryRow
		}
	}
	a.Steady = a.Steady || c.classes.Has(language.Steady)
	t.nameMeasure(a)
	t.findFarSide(a)
	t.findEvidence(a)
	t.weighUnknownWords(a)
	// Its span takes in its subject's name, unless that would take in a number too.
	first := a.first
	for i := a.first - 1; i >= c.first && t.at(i).figure == nil && t.at(i).clause == c; i-- {
		if t.at(i).mention != nil {
			first = i
		}
	}
	a.Start, a.End = t.doc.Source(t.tokens[first].Start, t.tokens[a.last].End)
}

// findFarSide finds what comes after "than", or what "all" are said to be.
func (t *text) findFarSide(a *anchor) {
	c, from := a.clause, a.last
	switch a.Relation {
	case statement.Comparison:
		for i := a.last; i < c.end && t.at(from).Text != "than"; i++ {
			if t.at(i).Text == "than" {
				from = i
			}
		}
		a.Against.Picks |= t.picksIn(from+1, c.end) & statement.Rest
		next := t.skip(from+1, 1, language.Function)
		if f := t.at(next).figure; f != nil && f.Exempt == "" {
			next = f.last + 1
		}
		a.Against.Words = nil
		t.addWords(&a.Against, next, t.phraseEnd(next), statement.FirmWeight)
	case statement.All:
		if !t.at(a.first - 1).Is(language.Copula) {
			from = t.find(a.last, c.end, language.Copula)
		}
	case statement.None:
	default:
		return
	}
	for _, m := range c.mentions {
		rivalled := a.Relation >= statement.None && (!m.isTime() || t.index.Results[0].IsDated()) || slices.ContainsFunc(c.sentence.mentions, func(own *mention) bool { return own.first < from && areAlike(own, m) })
		if from >= 0 && m.first > from && len(a.Against.Members) == 0 && rivalled {
			a.Against.Members = []statement.Member{{Names: m.names(), Strength: statement.Firm, Own: true}}
			a.Subject.Members = slices.DeleteFunc(a.Subject.Members, func(own statement.Member) bool {
				return slices.Equal(own.Names, m.names()) && a.Relation != statement.None
			})
		}
	}
}

// findEvidence finds the figure that a statement is made with: "SMB led with $275K".
func (t *text) findEvidence(a *anchor) {
	c := a.clause
	named := slices.ContainsFunc(a.Subject.Members, func(m statement.Member) bool { return m.Own })
	for _, f := range c.sentence.figures {
		shares := slices.ContainsFunc(f.Subject.Members, func(m statement.Member) bool {
			return m.Strength > statement.Weak && slices.ContainsFunc(a.Subject.Members, func(own statement.Member) bool { return own.Own && slices.Equal(own.Names, m.Names) })
		})
		near := f.clause == c || f.clause.outer == c || f.clause.previous == c && !f.clause.joined || c.previous == f.clause && !c.joined
		another := f.clause != c && f.first > a.last && slices.ContainsFunc(f.clause.mentions, func(m *mention) bool { return m.role == against })
		closer := a.Evidence == nil || a.Evidence.Figure.Start < t.at(a.first).Start && f.clause == c
		counts := f.Definite && f.Figure.IsPlain() && (f.Figure.InWords || f.first < a.first) // "all three shops" says which rows
		if counts && f.clause == c {
			a.Subject.Top = max(a.Subject.Top, count(f.Base))
		}
		if near && closer && !another && !counts && f.Relation != statement.Origin && (f.Relation != statement.Change || f.clause == c) && (shares || !named) && a.Relation < statement.None {
			a.Evidence = f.Statement
			a.Apart = f.clause != c && t.find(f.clause.first, f.lead, language.Verb, language.Copula) >= 0
		}
	}
	if a.Evidence != nil && a.Relation != statement.Comparison && !a.Apart {
		a.Subject.Members = a.Evidence.Subject.Members
	}
}

// weighUnknownWords allows for the words that neither the evidence nor the question has. One that describes a noun may narrow
// the rows, and one that names the measure may turn it round, as "the biggest problem" does a rating.
func (t *text) weighUnknownWords(a *anchor) {
	c := a.clause
	from, to := c.first, a.first // the words that name the measure
	if a.Relation == statement.Extreme || a.Relation == statement.Comparison && t.at(a.last+1).IsContent() && t.at(a.last+1).mention == nil {
		from, to = a.last+1, t.phraseEnd(a.last+1)
	}
	first := c.first
	if c.previous != nil && t.at(c.previous.first).Is(language.Preposition) {
		first = c.previous.first // "among the big airlines,"
	}
	if top := t.find(first, c.end, language.Slice); top >= 0 && top != a.first && t.at(top-2).Spells("of", "among") {
		a.Subject.Top = 1
	}
	turns := a.Steady && c.sentence.classes.Has(language.Up) && c.sentence.classes.Has(language.Down)
	some := t.findMark(first, c.end, "apart", "aside", "unless", "only", "among", "those", "these") && a.Subject.Top == 0 && !t.isAmongAll(first, c.end) || t.at(c.end).Text == "but" && a.Steady
	ofRows := a.Relation == statement.None && c.classes.Has(language.Row, language.Rest) // "no rows" and "no other" speak of what the result lacks
	a.Vague = a.Subject.Stranger != "" || turns || some || ofRows || a.Relation == statement.Extreme && t.at(a.first-1).Spells("are", "were")
	// In "cancelled the fewest flights" the verb names the measure.
	verb := t.at(t.skip(a.first-1, -1, language.Determiner))
	known, unknown := a.Relation == statement.Extreme && verb.IsPast() && t.isInAName(verb.Sense), false
	for i := first; i < c.end; i++ {
		switch tok := t.at(i); {
		case a.first <= i && i <= a.last:
		case tok.mention != nil && tok.mention.stranger:
			a.Vague = true
		case tok.does(language.Periodic) && tok.Text == "per", a.Steady && tok.Spells("there", "then"), tok.Text == "both" && t.at(i+1).IsVerb() && i == c.first, a.Relation == statement.Majority && tok.does(moving...):
			a.Vague = true
		case tok.does(language.Share, language.Per, language.Average):
			a.Vague = a.Vague || (tok.Sense == "profit" || a.Against.Statistic != "") && !t.hasAverages() // a margin may be an amount
		case !t.isUnexplained(tok) || tok.Is(understood...) || strings.HasSuffix(tok.Text, "ly") || t.question.hasSense(tok.Sense):
			known = known || from <= i && i < to && (t.index.Knows(tok.Sense) && tok.IsContent() || tok.Is(language.Amount))
		case a.Relation >= statement.None, t.at(i+1).IsContent() && !t.at(i+1).IsVerb() && i+1 != a.first && t.at(i-1).mention == nil && a.Relation != statement.Trend:
			a.Vague = true
		case from <= i && i < to && t.at(i-1).mention == nil:
			unknown = true
		}
	}
	one := len(t.index.Results) == 1 && len(t.index.Results[0].Measures) == 1
	if one && a.Relation != statement.All && slices.ContainsFunc(a.Subject.Members, func(m statement.Member) bool { return m.Own && !m.IsTime() }) && (a.Relation != statement.None || len(a.Against.Members) > 0) {
		a.Vague = turns || some || ofRows || a.Subject.Stranger != ""
	}
	if unknown && !known || a.Direction == 0 {
		a.Direction, a.Vague = 0, a.Vague || !one && !known && a.Relation <= statement.Trend && (unknown || t.at(a.first).Classes == language.Classes{})
	}
}

// isAmongAll finds "among all regions", which narrows nothing.
func (t *text) isAmongAll(from, to int) bool {
	for i := from; i < to; i++ {
		if t.at(i).Text == "among" && t.at(i+1).Text == "all" {
			return true
		}
	}
	return false
}

func (t *text) hasSense(s language.Sense) bool {
	return slices.ContainsFunc(t.tokens, func(tok token) bool { return tok.Sense == s })
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isVague reports whether a figure's clause has a word that the evidence cannot explain, and that may narrow or change what it measures.
func (t *text) isVague(a *anchor) bool {
	c := a.clause
	for i := c.first; i < c.end; i++ {
		tok := t.at(i)
		// A rate or an average is explained by any column of that kind.
		plain := tok.Is(understood...) || tok.Is(language.Share, language.Average) && t.hasAverages()
		if beside := tok.clause == c && (i < a.first || i > a.last); beside && !plain && t.isUnexplained(tok) || tok.mention != nil && tok.mention.stranger {
			return true
		}
	}
	return a.Subject.Stranger != "" || c.classes.Has(language.Per) && !t.hasAverages()
}

func (t *text) hasAverages() bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return slices.ContainsFunc(table.Measures, (*evidence.Column).IsAverage)
	})
}

// understood are the classes of words that mean the same whatever the data.
var understood = []language.Class{
	language.TimeNoun, language.Total, language.Filler, language.Row, language.Generic, language.Benchmark, language.Rest,
	language.Amount, language.Steady, language.Nothing, language.Literal, language.Streak, language.Previous, language.Every, language.Except,
}

// isTitle reports whether a sentence only names what follows: "Highest sales in June, by shop:".
func (t *text) isTitle(s *sentence) bool {
	return (t.at(s.end-1).Text == ":" || t.at(s.end-2).Text == ":") && t.at(s.first).Is(language.Most, language.Least) && len(s.figures) == 0
}

func (t *text) isUnexplained(tok *token) bool {
	if !tok.isFree() || tok.mention != nil {
		return false
	}
	return tok.IsContent() && !tok.IsVerb() && !t.index.Knows(tok.Sense)
}

// nameMeasure makes every word of the clause name a statement's measure, but for those that name what is ranked:
// the "rental" of "rental revenue", and the "orders" of "the largest orders".
func (t *text) nameMeasure(a *anchor) {
	c := a.clause
	a.Subject.Words = nil
	ranked := a.last + 1
	if a.Relation == statement.Extreme && !t.at(a.last).Is(language.Degree) {
		ranked = t.phraseEnd(ranked)
	}
	for i := c.first; i < c.end; i++ {
		modifies := t.at(i+1).mention == nil && t.isInAName(t.at(i+1).Sense) && !t.isInOneName(t.at(i).Sense, t.at(i+1).Sense)
		if thing := a.last < i && i < ranked && (t.isThing(t.at(i).Sense) || t.at(i).IsPlural() || i+1 < ranked); !thing && !modifies {
			t.addWord(&a.Subject, i, statement.FirmWeight)
		}
	}
	if opening := c.sentence.clauses[0]; a.Relation == statement.Trend && a.first <= c.first+1 { // "revenue rose in May, and fell in June"
		t.addWords(&a.Subject, opening.first, opening.end, statement.FirmWeight)
	}
}

func (t *text) isInOneName(a, b language.Sense) bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return slices.ContainsFunc(table.Measures, func(c *evidence.Column) bool { return c.Words.Has(a) && c.Words.Has(b) })
	})
}

// isBare reports whether a clause has no figure and no word of degree, but for those that say which rows it is about: "the top five".
func (t *text) isBare(c *clause) bool {
	for i := c.sentence.first; i < c.end; i++ {
		tok := t.at(i)
		counted := t.at(i+1).figure != nil || t.at(i-1).figure != nil || t.at(i+1).IsPlural()
		if f := tok.figure; f != nil && f.Exempt == "" && !(f.Definite && f.Figure.IsPlain() && t.find(c.first, i, language.Verb, language.Copula) < 0) || i >= c.first && tok.mention == nil && tok.does(relating...) && !(counted && tok.Is(language.Most, language.Least)) {
			return false
		}
	}
	return true
}

// rankedMove returns the word for the change that a superlative ranks, as in "grew the most" and "the largest fall", or -1.
func (t *text) rankedMove(a *anchor) int {
	if verb := t.find(a.clause.first, a.first, moving...); verb >= 0 && t.at(a.first).Spells("most", "least") {
		return verb
	}
	if noun := t.find(a.first-1, t.phraseEnd(a.last+1), moving...); noun >= 0 && !t.index.Knows(t.at(noun).Sense) {
		return noun
	}
	return -1
}
