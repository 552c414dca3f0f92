package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// addWord adds a token to a description, or raises its weight there.
func (t *text) addWord(d *statement.Description, i, weight int) {
	const most = 48
	tok := t.at(i)
	named := tok.mention != nil && tok.mention.proper && (tok.mention.isTime() || tok.mention.names()[0].Labels == nil || tok.mention.names()[0].Labels[0].Cells != nil)
	if !tok.IsContent() || tok.qualifies || named && tok.mention.last > tok.mention.first {
		return
	}
	if named {
		weight = min(weight, statement.NearWeight)
	}
	word := statement.Word{Sense: tok.Sense, Text: tok.Text, Classes: tok.Classes, Weight: weight}
	if at := slices.IndexFunc(d.Words, func(w statement.Word) bool { return w.Sense == word.Sense }); at >= 0 {
		d.Words[at].Weight = max(d.Words[at].Weight, weight)
	} else if len(d.Words) < most {
		d.Words = append(d.Words, word)
	}
	if weight >= statement.FirmWeight && tok.isFree() {
		noteCue(d, tok)
	}
}

func noteCue(d *statement.Description, tok *token) {
	switch {
	case tok.Is(language.Median):
		d.Statistic = evidence.Median
	case tok.Is(language.Average) && d.Statistic != evidence.Median:
		d.Statistic = evidence.Mean
	case tok.Is(language.Total) && d.Statistic == "":
		d.Statistic = evidence.Sum
	}
}

func (t *text) addWords(d *statement.Description, from, to, weight int) {
	for i := from; i < to; i++ {
		t.addWord(d, i, weight)
	}
}

// phraseEnd returns the end of the noun phrase that starts at a token.
func (t *text) phraseEnd(i int) int {
	const longest = 6
	end := i
	for ; end < i+longest; end++ {
		tok := t.at(end)
		joins := tok.Spells("-", "'s", "'", "_") && !tok.Spaced
		if quantity := tok.figure != nil && tok.figure.Exempt == ""; quantity || tok.qualifies {
			break
		}
		if !joins && tok.mention == nil && (!tok.IsContent() || tok.Is(language.Verb) && end > i && t.at(end+1).figure != nil) {
			break
		}
	}
	return end
}

// headEnd returns the end of a noun phrase without the verb after its noun: "of invoices failed".
func (t *text) headEnd(i int) int {
	end := t.phraseEnd(i)
	for ; i < end; i++ {
		if t.at(i).IsPlural() && t.at(i).mention == nil && (!t.index.Knows(t.at(i+1).Sense) || t.at(i+1).Is(language.Bad)) {
			return i + 1
		}
	}
	return end
}

// describeMeasure says what a statement measures. A figure has the noun phrase after it, and the words before
// it back to the last figure's own. Those after "of", "per" or "than" are what it is set against.
func (t *text) describeMeasure(a *anchor) {
	c, s := a.clause, a.clause.sentence
	start, end, last := c.first, c.end, true
	for _, g := range c.figures {
		switch {
		case g.first < a.first && a.Figure != nil && g.upper != t.at(a.first).figure:
			start = t.tailEnd(&g.anchor)
		case g.first > a.last && a.Figure != nil && last && g.lower != t.at(a.first).figure:
			end, last = t.tailEnd(a), false
		}
	}
	for _, g := range s.figures {
		if g.clause.outer == c && g.first < a.first && a.Figure != nil {
			start = max(start, g.last+1)
		}
	}
	if (a.Relation == statement.Change || a.Figure != nil && a.Figure.IsRelative() && t.at(a.last+1).Is(language.Of)) && !last {
		end = c.figures[slices.IndexFunc(c.figures, func(g *figure) bool { return g.first > a.last })].lead
	}
	t.addHead(a, start)
	if a.Figure != nil && a.Figure.Rate { // "8 tickets per 1,000 orders"
		t.addWord(&a.Subject, a.first+slices.IndexFunc(t.tokens[a.first:a.last], func(tok token) bool { return tok.IsPlural() }), statement.ModifierWeight)
		t.addWords(&a.Against, a.last+1, t.phraseEnd(a.last+1), statement.FirmWeight)
	}
	t.addTail(a, end)
	t.addHeaders(a)
	if _, counts := t.countedNoun(a.last); counts && a.Figure != nil && a.Figure.IsPlain() && (!last || t.at(t.skip(a.lead-1, -1, language.Filler)).Spells("on", "only", "just", "across", "from")) {
		a.Subject.Statistic = "" // "7 invoices averaged $5"
	}
	if c.outer != nil && !a.Subject.HasFirmWords() {
		t.addBracketed(a)
	}
	for i := s.first; i < s.end; i++ {
		// An aside is as near to the words that lead up to it as to its own, unless they have a figure.
		near := t.at(i).clause == c || t.at(i).clause == c.outer && i < a.first && t.findFigure(c.outer.first, c.opened) == nil
		if !a.Against.Has(t.at(i).Sense, statement.FirmWeight) {
			t.addWord(&a.Subject, i, statement.NearWeight/(1+count(!near)))
		}
	}
	for _, context := range slices.Concat(t.contextOf(s), []*sentence{s.previous}) {
		if context != nil {
			t.addWords(&a.Subject, context.first, context.end, statement.ContextWeight)
		}
	}
	t.question.addWords(&a.Subject, 0, len(t.question.tokens), statement.ContextWeight)
}

// tailEnd returns the end of the words that follow a figure and are its own: "$5 in open pipeline", "12 deals were lost".
func (t *text) tailEnd(a *anchor) int {
	end := t.phraseEnd(a.last + 1)
	for range 2 {
		link := t.at(end)
		if next := t.at(t.phraseEnd(end + 1)); next.Is(language.Of) && t.at(t.phraseEnd(end+1)+1).figure != nil {
			break // "$5 on revenue of $90"
		}
		if link.does(language.Periodic) {
			end = t.skip(end, 1, language.Periodic)
			continue
		}
		measured := link.Text == "for" && t.at(end+1).mention == nil && t.isInAName(t.at(end+1).Sense)
		if !link.Spells("in", "of", "on") && !measured && !link.Is(language.Per) && (!link.Is(language.Copula) || end == a.last+1) {
			break
		}
		next := t.skip(end+1, 1, language.Determiner, language.Whole)
		if after := t.phraseEnd(next); after > next {
			end = after
		}
	}
	return end
}

// addHead adds the words before a statement. The phrase that leads straight to a figure counts for most.
func (t *text) addHead(a *anchor, start int) {
	weight, named := statement.ModifierWeight, false
	for i := a.lead - 1; i >= start; i-- {
		switch tok := t.at(i); {
		case tok.clause != a.clause:
			continue
		case tok.does(language.Versus) && a.Relation == statement.Level && a.Figure != nil:
			weight = statement.NearWeight
		case tok.does(language.Per), tok.does(language.Outdo, language.Trail) && a.Figure != nil && t.at(a.lead-1).Is(language.By):
			from := t.skip(i+1, 1, language.Function, language.Outdo) // "revenue per order was $5", "beat its target by 5"
			t.moveToAgainst(a, from, min(t.phraseEnd(from), a.lead))
		case named && !tok.IsContent(), tok.Spells("with", "from", "across", "on", "for", "at") && i == a.lead-1:
			weight = min(weight, statement.FirmWeight)
		}
		tok := t.at(i)
		if named = named || tok.IsContent() && tok.mention == nil && !tok.IsVerb(); tok.IsPlural() {
			t.addWord(&a.Subject, i, min(weight, statement.NounWeight))
		} else {
			t.addWord(&a.Subject, i, weight)
		}
	}
}

func (t *text) moveToAgainst(a *anchor, from, to int) {
	t.addWords(&a.Against, from, to, statement.FirmWeight)
	for i, w := range a.Subject.Words {
		if a.Against.Has(w.Sense, statement.FirmWeight) {
			a.Subject.Words[i].Weight = statement.NearWeight
		}
	}
}

func (t *text) addTail(a *anchor, end int) {
	from := a.last + 1
	if f := t.at(a.first).figure; f != nil && f.upper != nil {
		from = f.upper.last + 1
	} else if f != nil && f.Figure.IsPlain() {
		from = t.pastBase(f)
	}
	if t.at(from).Text == "as" && t.at(from+1).Spells("many", "much") || t.at(from).Spells("more", "fewer", "less") && t.at(from+1).IsContent() {
		from = t.skip(from, 1, language.Function) // "twice as many items", "5% more riders"
	}
	shared := from > a.last+1 && a.Figure != nil && t.at(a.last+1).Is(language.Of) && a.Upper == nil // the noun is the base's too
	if unit := t.at(a.last); a.Figure != nil && unit.Text == "points" && t.isInAName(unit.Sense) {
		t.addWord(&a.Subject, a.last, statement.ModifierWeight) // those that are scored
	}
	noun := t.phraseEnd(from)
	for i := from; i < min(noun, end+4); i++ {
		weight := statement.ModifierWeight
		if t.at(i).IsPlural() || i == noun-1 && i > from {
			weight = statement.NounWeight
		}
		afterNoun := i > from && t.at(i-1).IsPlural()
		switch {
		case shared && !afterNoun:
			weight = statement.NearWeight
		case afterNoun && (t.at(i+1).figure != nil || t.at(i+1).qualifies || t.at(i).Text == "worth"):
			continue // it leads to the next figure
		}
		t.addWord(&a.Subject, i, weight)
		if at := slices.IndexFunc(a.Subject.Words, func(w statement.Word) bool { return w.Sense == t.at(i).Sense }); at >= 0 && a.Figure != nil {
			a.Subject.Words[at].Counted = t.at(i).IsPlural() && t.at(i).figure == nil && !a.Figure.Unit.Known() && !a.Figure.IsRelative()
		}
	}
	own := t.tailEnd(&anchor{last: from - 1})
	for i := noun; i < end; i++ {
		tok := t.at(i)
		switch {
		case tok.clause != a.clause, a.Base && !tok.does(language.Total):
		case t.opensAgainst(a, i):
			next := t.skip(i+1, 1, language.Function)
			if base := t.at(next).figure; base != nil && base.Exempt == "" {
				next = base.last + 1
			}
			stop := t.phraseEnd(next)
			if !slices.ContainsFunc(a.Subject.Words, t.namesFirmly) {
				stop = t.headEnd(next)
			}
			a.Against.Whole = a.Against.Whole || t.find(i+1, t.phraseEnd(next), language.Total, language.Whole) >= 0
			a.Against.Picks |= t.picksIn(i+1, t.phraseEnd(next))
			t.addWords(&a.Against, next, stop, statement.FirmWeight)
			if t.at(stop-1).IsPlural() && stop-2 >= next && t.at(stop-2).IsPast() {
				t.addWord(&a.Against, stop-2, statement.ModifierWeight) // "of delayed flights"
			}
			t.addWords(&a.Subject, stop, t.phraseEnd(next), statement.ModifierWeight)
			i = max(i, t.phraseEnd(next)-1)
		case i < own || t.at(i-1-count(t.at(i-1).Spells("still", "already", "now"))).Is(language.Copula, language.Verb, language.Negation) && len(a.clause.figures) == 1:
			t.addWord(&a.Subject, i, statement.ModifierWeight)
		case tok.Is(language.Total, language.Average):
			t.addWord(&a.Subject, i, statement.FirmWeight)
		}
	}
}

// pastBase returns where the noun of "11 of its 20 berths" starts.
func (t *text) pastBase(f *figure) int {
	if t.at(f.last + 1).Is(language.Of) {
		if base := t.at(t.skip(f.last+1, 1, language.Function)).figure; base != nil && base.Exempt == "" {
			return base.last + 1
		}
	}
	return f.last + 1
}

// opensAgainst reports whether the words after token i are what a figure is a share of, is per, or is compared with.
func (t *text) opensAgainst(a *anchor, i int) bool {
	tok := t.at(i)
	relative := a.Figure != nil && a.Figure.IsRelative()
	switch {
	case tok.does(language.Per), tok.does(language.Versus):
		return true
	case tok.does(language.Of):
		return relative || a.Relation == statement.Change
	case tok.does(language.More, language.Less), tok.does(language.From):
		return a.Relation == statement.Change && tok.Spells("over", "under", "from")
	}
	if tok.Spells("a", "an", "per") && tok.does(language.Periodic) && !t.at(i-1).Is(language.Preposition) || relative && i == a.last+1 && tok.Is(language.Determiner) {
		return true // "$5 a month", "twice the average"
	}
	return tok.Spells("a", "an") && a.Figure != nil && i <= t.phraseEnd(a.last+1) && !t.at(i+1).Is(language.TimeNoun) // "$5 a seat"
}

func (t *text) addHeaders(a *anchor) {
	for _, header := range t.headersOf(a.clause.sentence) {
		weight := statement.NounWeight
		if a.clause.outer != nil || a.clause.sentence.figures[0].first < a.first {
			weight = statement.NearWeight
		}
		for i := header.first; i < header.end; i++ {
			share := t.at(i).does(language.Of) && a.Figure != nil && a.Figure.IsRelative()
			if t.at(i).does(language.Per, language.Versus) || share {
				t.addWords(&a.Against, i+1, header.end, statement.FirmWeight)
				a.Against.Whole = t.find(i+1, header.end, language.Total, language.Whole) >= 0
				break
			}
			t.addWord(&a.Subject, i, weight)
		}
	}
}

// addBracketed gives a bare figure in brackets the noun before them: "the most deals (12)".
func (t *text) addBracketed(a *anchor) {
	opened := a.clause.opened
	if a.first != opened+1 && a.lead != opened+1 || t.findFigure(opened-4, opened) != nil {
		return
	}
	for i := opened - 1; i > opened-4 && t.at(i).IsContent() && t.at(i).mention == nil; i-- {
		t.addWord(&a.Subject, i, statement.FirmWeight)
	}
}

func (t *text) namesFirmly(w statement.Word) bool {
	return w.Weight >= statement.FirmWeight && t.index.Knows(w.Sense)
}

func (t *text) isInAName(s language.Sense) bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return slices.ContainsFunc(table.Measures, func(c *evidence.Column) bool { return c.Words.Has(s) })
	})
}
