package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// complete gives a statement in words its quantifier, its measure, its figure and its span.
func (t *text) complete(a *anchor) {
	t.quantify(a)
	t.nameMeasure(a)
	t.findFarSide(a)
	t.findEvidence(a)
	t.findRunnerUp(a)
	t.weighUnknownWords(a)
	// Its span takes in its subject's name, unless that would take in a number too.
	c, first := a.clause, a.first
	for i := a.first - 1; i >= c.first && t.at(i).figure == nil && t.at(i).clause == c; i-- {
		if t.at(i).mention != nil {
			first = i
		}
	}
	a.Start, a.End = t.doc.Source(t.tokens[first].Start, t.tokens[a.last].End)
}

// quantify says of how many rows, and of how many steps in time, a statement is made.
func (t *text) quantify(a *anchor) {
	c := a.clause
	a.Steady = c.classes.Has(language.Steady)
	for i := t.find(c.first, c.end, language.Every); i >= 0; i = t.find(i+1, c.end, language.Every) {
		ofTime := t.at(i).Is(language.Periodic) || t.find(i+1, i+4, language.TimeNoun, language.Streak) >= 0
		name := t.at(i + 1).mention // "both May and June" lists them, and "every Textiles product" does not
		ofRows := name == nil || i == c.first && !name.isTime() && name.parts == nil
		if a.Steady = a.Steady || ofTime; ofRows && (!ofTime || a.Relation != statement.Trend) {
			a.Quantifier = statement.EveryRow
		}
	}
	if slices.ContainsFunc(t.tokens[c.first:c.end], func(tok token) bool {
		return tok.Text == "all" && tok.Is(language.Total) && t.at(t.tokenAt(tok.End)).IsContent()
	}) {
		a.Quantifier = statement.EveryRow // "in all regions"
	}
	if t.at(c.first).Text == "most" && a.first > c.first {
		a.Quantifier = statement.MostRows
	}
	if not := t.findLast(c.first, a.first, language.Negation, language.Nothing); not >= 0 && a.Relation != statement.None {
		if a.Negated = true; t.at(not).Is(language.Nothing) {
			a.Quantifier = statement.SomeRow
		}
	}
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
		modifies := t.at(i+1).mention == nil && t.isInAName(t.at(i+1).Sense) && (!t.at(i+1).IsPlural() || i < a.last) && !t.isInOneName(t.at(i).Sense, t.at(i+1).Sense)
		isNoun := t.isThing(t.at(i).Sense) && !t.at(i).Is(language.Benchmark) || t.at(i).IsPlural()
		head := t.at(ranked - 1)
		onlyName := t.isInAName(t.at(i).Sense) && !head.IsPlural() && !t.index.Knows(head.Sense) // "the largest overdue balance"
		if thing := a.last < i && i < ranked && (isNoun || i+1 < ranked && !onlyName); !thing && !modifies {
			t.addWord(&a.Subject, i, statement.FirmWeight)
		}
	}
	opening := c.sentence.clauses[0]
	introduces := c.previous == opening && t.at(opening.first).Spells("in", "by", "on") && opening.end-opening.first <= 4 && len(opening.figures) == 0
	if introduces || a.Relation == statement.Trend && a.first <= c.first+1 { // "in hours, Leeds is behind", "revenue rose in May, and fell in June"
		t.addWords(&a.Subject, opening.first, opening.end, statement.FirmWeight)
	}
}

func (t *text) isInOneName(a, b language.Sense) bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return slices.ContainsFunc(table.Measures, func(c *evidence.Column) bool { return c.Words.Has(a) && c.Words.Has(b) })
	})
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
		ofRows := !m.isTime() || slices.ContainsFunc(t.index.Results, (*evidence.Table).IsDated)
		rivalled := slices.ContainsFunc(c.sentence.mentions, func(own *mention) bool { return own.first < from && areAlike(own, m) })
		if from >= 0 && m.first > from && len(a.Against.Members) == 0 && (rivalled || ofRows && a.Relation >= statement.None) {
			a.Against.Members = []statement.Member{{Names: m.names(), Strength: statement.Firm, Own: true}}
			a.Subject.Members = slices.DeleteFunc(a.Subject.Members, func(own statement.Member) bool {
				return slices.Equal(own.Names, m.names()) && a.Relation != statement.None
			})
		}
	}
}

// findRunnerUp finds the name after "followed by", or the first of a list there.
func (t *text) findRunnerUp(a *anchor) {
	s := a.clause.sentence
	for i := a.last + 1; a.Relation == statement.Extreme && i < s.end && t.at(i).Text != ";"; i++ {
		if t.at(i).does(language.Most, language.Least) {
			return
		}
		if m := t.at(t.skip(i+2, 1, language.Determiner)).mention; t.at(i).Text == "followed" && t.at(i+1).Text == "by" && m != nil && m.proper && !m.isTime() {
			a.Next = &statement.Member{Names: m.names()[:1], Strength: statement.Firm}
			return
		}
	}
}

// findEvidence finds the figure that a statement is made with: "SMB led with $275K".
func (t *text) findEvidence(a *anchor) {
	c := a.clause
	for _, f := range c.sentence.figures {
		closer := a.Evidence == nil || a.Evidence.Figure.Start < t.at(a.first).Start && f.clause == c
		switch {
		case f.countsSubject() && (f.Figure.InWords || f.first < a.first):
			if f.Base && f.clause == c { // "the most of the five" is of the rows shown
				a.Subject.Top = 1
			}
		case a.ByQuality && (f.Base || t.pastBase(f) > f.last+1): // "worst: 10 of 31" may rank the share
		case closer && a.Relation < statement.None && f.goesWith(a):
			a.Evidence = f.Statement
			a.Apart = f.clause != c && t.find(f.clause.first, f.lead, language.Verb, language.Copula) >= 0
		}
	}
	if a.Evidence != nil && a.Relation != statement.Comparison && !a.Apart {
		a.Subject.Members = a.Evidence.Subject.Members
	}
}

// goesWith reports whether a figure is in or beside a statement's clause, and has its subject.
func (f *figure) goesWith(a *anchor) bool {
	c := a.clause
	if f.Relation == statement.Origin {
		return false
	}
	if f.clause != c {
		beside := f.clause.outer == c || f.clause.previous == c && !f.clause.joined || c.previous == f.clause && !c.joined
		another := f.first > a.last && slices.ContainsFunc(f.clause.mentions, func(m *mention) bool { return m.role == against })
		if !beside || another || f.Relation == statement.Change {
			return false
		}
	}
	own := slices.DeleteFunc(slices.Clone(a.Subject.Members), func(m statement.Member) bool { return !m.Own })
	return len(own) == 0 || slices.ContainsFunc(f.Subject.Members, func(m statement.Member) bool {
		return m.Strength > statement.Weak && slices.ContainsFunc(own, func(other statement.Member) bool { return slices.Equal(other.Names, m.Names) })
	})
}
