package reading

import (
	"slices"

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
		if kind == prose.Cell || kind == prose.CodeBlock || t.isOffer(s) || s.classes.Has(language.Opinion, language.Supposing, language.Advice, language.Modal) {
			continue
		}
		if t.isTitle(s) {
			continue
		}
		for i := s.first; i < s.end && len(list) < most; i++ {
			if a := t.anchorAt(i); a != nil {
				t.describe(a, nil)
				t.complete(a)
				list, i = append(list, a.Statement), a.last
			}
		}
	}
	return list
}

func (t *text) anchorAt(i int) *anchor {
	tok := t.at(i)
	if !tok.isFree() || tok.Classes == (language.Classes{}) || tok.figure != nil {
		return nil
	}
	a := &anchor{Statement: &statement.Statement{}, lead: i, first: i, last: i, clause: tok.clause}
	for t.at(a.last+1).Classes == tok.Classes && t.at(a.last+1).isFree() {
		a.last++
	}
	c := a.clause
	// A figure that gives the size of a change or a comparison is judged with its direction.
	sized := slices.ContainsFunc(c.figures, func(f *figure) bool {
		return f.Relation == statement.Change || f.Relation == statement.Origin || f.Figure.IsRelative() && f.last+1 >= i-1 && f.last < i
	})
	switch {
	case tok.Text == "majority" || tok.Is(language.Majority) && t.at(i-1).Text != "the" && len(c.sentence.mentions) == 1:
		a.Relation = statement.Majority
	case t.comparesAt(a) && !sized:
		a.point(statement.Comparison, tok)
		if a.Direction == 0 {
			a.Direction = 1 // "reached quota"
		}
	case tok.Is(language.Most, language.Least) && t.isExtreme(a):
		if a.Relation = statement.Extreme; !tok.Is(language.Least) && !t.isSuperlative(i) {
			a.Direction = 1
		} else if !tok.Is(language.Most) && !t.isSuperlative(i) {
			a.Direction = -1
		} else if tok.Spells("best", "worst", "strongest", "weakest") {
			a.ByQuality, a.Direction = true, 1-2*btoi(tok.Spells("worst", "weakest"))
		}
	case tok.Is(language.Up, language.Down) && !sized && (tok.IsVerb() || t.at(i-1).Is(language.Negation, language.Copula)):
		a.point(statement.Trend, tok)
	case tok.Text == "no" && t.at(i+1).IsContent() && len(c.figures) == 0 && t.find(i, c.end, language.Benchmark) < 0:
		a.Relation = statement.None
	default:
		return nil
	}
	return a
}

// comparesAt reports whether a word sets its subject against a name, the other rows or a target.
func (t *text) comparesAt(a *anchor) bool {
	tok, c := t.at(a.first), a.clause
	next := t.skip(a.last+1, 1, language.Determiner, language.Of, language.Whole)
	benchmark := t.at(next).does(language.Benchmark)
	if tok.Spells("reached", "hit", "met") {
		return benchmark
	}
	if !tok.Is(comparing...) {
		return false
	}
	if than := t.find(a.last+1, min(a.last+6, c.end), language.Versus); than >= 0 && tok.Is(language.More, language.Less) && t.at(than).Text == "than" {
		return true
	}
	m := t.at(next).mention
	if m != nil && t.at(m.last+1).Is(language.To) {
		return false // "led the team to"
	}
	return tok.Is(language.Outdo, language.Trail, language.Versus) && (benchmark || t.at(next).does(language.Rest) || m != nil && m.role == against)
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
	// "Grew the most" ranks a change, "a record of" and "led the team to" rank nothing, and "peak AQI" is a column.
	partial = partial || t.find(a.clause.first, a.first, moving...) >= 0 && tok.Spells("most", "least") || tok.Text == "record" && !next.IsContent()
	partial = partial || t.at(a.last+1).does(moving...) && !t.index.Knows(next.Sense) // "the largest fall"
	partial = partial || tok.IsVerb() && t.find(a.last+1, a.last+5, language.To) >= 0 || t.index.Knows(tok.Sense) && len(a.clause.figures) != 1
	return !partial && (next.figure == nil || !t.isTopN(next.figure)) && next.Text != "-"
}

// complete gives a statement in words its span, its figure, and its quantifier.
func (t *text) complete(a *anchor) {
	c := a.clause
	a.Start, a.End = t.doc.Source(t.tokens[a.first].Start, t.tokens[a.last].End)
	if not := t.findLast(c.first, a.first, language.Negation); not >= 0 && t.at(not+1).Text != "-" {
		a.Negated = true
		a.Subject.Each = t.at(not).Spells("no", "none", "never")
	}
	if a.Universal = c.classes.Has(language.Every); a.Relation == statement.Comparison {
		next := t.skip(a.last+1, 1, language.Function)
		t.addWords(&a.Against, next, min(t.phraseEnd(next), next+btoi(t.at(next).Is(language.Benchmark))), statement.FirmWeight)
		a.Against.Picks |= t.picksIn(a.last+1, c.end) & statement.Rest
	}
	for _, f := range c.sentence.figures {
		shares := slices.ContainsFunc(f.Subject.Members, func(m statement.Member) bool {
			return m.Strength > statement.Weak && slices.ContainsFunc(a.Subject.Members, func(own statement.Member) bool { return own.Own && slices.Equal(own.Names, m.Names) })
		})
		near := f.clause == c || f.clause.outer == c || f.clause.previous == c && !f.clause.joined || c.previous == f.clause && !c.joined
		closer := a.Evidence == nil || a.Evidence.Start < a.Start && f.clause == c
		if near && closer && f.Relation != statement.Origin && (shares || !slices.ContainsFunc(a.Subject.Members, func(m statement.Member) bool { return m.Own })) {
			a.Evidence = f.Statement
			a.Apart = f.clause != c && t.find(f.clause.first, f.lead, language.Verb, language.Copula) >= 0
		}
	}
	if a.Evidence != nil && a.Relation != statement.Comparison && !a.Apart {
		a.Subject.Members = a.Evidence.Subject.Members
	}
	a.Vague = a.Vague || a.Relation == statement.Extreme && t.at(a.first-1).Spells("are", "were") || t.findMark(c.sentence.first, c.sentence.end, "among", "apart", "aside", "unless", "those", "these")
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isVague reports whether a statement has a word that the evidence cannot explain, and that may narrow or change what it measures.
func (t *text) isVague(a *anchor) bool {
	c, counted := a.clause, -1
	if a.Figure == nil && t.at(a.last).Spells("most", "fewest", "more", "fewer") {
		counted = t.phraseEnd(a.last+1) - 1 // the unit of "cancelled the most flights"
	}
	for i := c.first; i < c.end; i++ {
		tok := t.at(i)
		if tok.mention != nil && tok.mention.stranger {
			return true
		}
		plain := tok.Is(understood...)
		// A rate or an average is explained by any column of that kind.
		plain = plain || tok.Is(language.Share, language.Average) && (a.Relation == statement.Majority || t.hasAverages()) || i == counted
		if beside := tok.clause == c && (i < a.first || i > a.last); beside && !plain && t.isUnexplained(tok) {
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
	language.Literal, language.Streak, language.Previous, language.Every,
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
