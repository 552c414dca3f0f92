package reading

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// wordStatements finds the superlatives, comparisons, trends and denials. Opinion, advice and questions make none,
// and nor does what follows a word such as "would".
func (t *text) wordStatements() (list []*statement.Statement) {
	const most = 500
	for _, s := range t.sentences {
		if !t.asserts(s) {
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

func (t *text) asserts(s *sentence) bool {
	if kind := t.kindOf(s.block); kind == prose.Cell || kind == prose.CodeBlock {
		return false
	}
	return !s.classes.Has(language.Opinion, language.Supposing) && !t.isOffer(s) && !t.advises(s) && !t.isTitle(s)
}

// isTitle reports whether a sentence only names what follows: "Highest sales in June, by shop:".
func (t *text) isTitle(s *sentence) bool {
	return (t.at(s.end-1).Text == ":" || t.at(s.end-2).Text == ":") && t.at(s.first).Is(language.Most, language.Least) && len(s.figures) == 0
}

// asserting are the classes of words that can make a statement.
var asserting = slices.Concat(moving, comparing, []language.Class{
	language.Most, language.Least, language.Majority, language.Same, language.Attain, language.Nothing, language.Negation, language.Every,
})

// anchorAt returns the statement that a word makes, or nil.
func (t *text) anchorAt(i int) *anchor {
	tok, classed := t.at(i), t.at(i).Classes != language.Classes{}
	if !tok.isFree() || tok.figure != nil || !tok.Is(asserting...) && !t.isSuperlative(i) {
		return nil
	}
	a := &anchor{Statement: &statement.Statement{}, lead: i, first: i, last: i, clause: tok.clause}
	for classed && t.at(a.last+1).Classes == tok.Classes && t.at(a.last+1).isFree() {
		a.last++
	}
	switch {
	case t.isMajority(a):
		a.Relation = statement.Majority
	case tok.Is(language.Same) && tok.Is(language.Versus):
		a.Relation, a.Direction, a.Same = statement.Comparison, 1, true
	case tok.Is(language.Same):
		a.Relation, a.Direction, a.Same = statement.Trend, 1, true
	case t.comparesAt(a) && !a.isSized():
		t.point(a, statement.Comparison, tok)
		a.Direction = cmp.Or(a.Direction, 1) // "reached quota"
	case t.isExtreme(a):
		t.describeExtreme(a)
	case t.movesAt(i) && !a.isSized():
		t.point(a, statement.Trend, tok)
	case t.deniesAt(i) && t.isBare(a):
		a.Relation = statement.None
	case t.isUniversal(i) && t.isBare(a):
		a.Relation = statement.All
	default:
		return nil
	}
	return a
}

// isSized reports whether a figure gives the size of the change or the comparison. That figure is judged with its direction.
func (a *anchor) isSized() bool {
	return slices.ContainsFunc(a.clause.figures, func(f *figure) bool {
		justBefore := a.first-2 <= f.last && f.last < a.first
		return f.Relation == statement.Change || f.Relation == statement.Origin || f.Figure.IsRelative() && justBefore
	})
}

// isMajority finds "most of the orders are online". In "most of them beat their target", the word only quantifies.
func (t *text) isMajority(a *anchor) bool {
	tok, c := t.at(a.first), a.clause
	if noun, ok := t.countedNoun(a.first); ok && tok.Text == "most" && a.first == c.sentence.first && t.at(noun+1).Is(language.Copula) {
		said := t.at(t.skip(noun+2, 1, language.Function)).mention // "most invoices are overdue"
		return said != nil && !said.isTime() && len(c.sentence.mentions) == 1 && noun == a.first+1 && len(c.sentence.figures) == 0
	}
	if !tok.Is(language.Majority) || tok.Is(language.Function) {
		return false
	}
	return tok.Text == "majority" || t.at(a.first-1).Text != "the" && len(c.sentence.mentions) == 1 && !c.classes.Has(comparing...)
}

func (t *text) deniesAt(i int) bool {
	tok := t.at(i)
	describes := t.at(i-1).Text == "with" && t.at(i-2).IsWord() // "sailings with no delay"
	return tok.Is(language.Nothing) && t.at(i+1).Spaced && !describes || tok.Is(language.Negation) && t.findMark(i, tok.clause.end, "any", "single")
}

// isUniversal finds an "all" that opens its clause, or follows its verb: "they are all in Leeds".
func (t *text) isUniversal(i int) bool {
	c := t.at(i).clause
	opens := t.skip(i-1, -1, language.Conjunction) < c.first
	return t.at(i).Is(language.Every) && (opens || t.at(i-1).Is(language.Copula)) && !c.classes.Has(language.Negation)
}

// relating are the classes of words that make a clause say more than "all" or "none".
var relating = slices.Concat(moving, comparing, []language.Class{language.Most, language.Least, language.Benchmark})

// isBare reports whether a statement has no figure and no word of degree, but for those that say which rows it is about: "the top five".
func (t *text) isBare(a *anchor) bool {
	c := a.clause
	for _, f := range c.sentence.figures {
		if f.first < c.end && (!f.countsSubject() || t.find(c.first, f.first, language.Verb, language.Copula) >= 0) {
			return false
		}
	}
	for i := t.find(c.first, c.end, relating...); i >= 0; i = t.find(i+1, c.end, relating...) {
		ranks := t.at(i).Is(language.Most, language.Least) && cmp.Or(t.at(i-1).figure, t.at(i+1).figure) != nil
		if !ranks && t.at(i).mention == nil {
			return false
		}
	}
	return t.at(a.first).mention == nil
}

// countsSubject finds the three of "all three shops".
func (f *figure) countsSubject() bool { return f.Definite && f.Figure.IsPlain() }

// movesAt reports whether a word of direction is its clause's verb: "rose", "went up", "is down", "kept sliding", "saw an increase".
func (t *text) movesAt(i int) bool {
	tok, before := t.at(i), t.at(t.skip(i-1, -1, language.Every))
	switch {
	case !tok.Is(language.Up, language.Down), tok.IsVerb() && t.isInAName(tok.Sense): // "12 declined" may be a column
		return false
	case tok.IsVerb(), t.at(i+1).Classes == tok.Classes, tok.Spells("up", "down") && before.IsVerb():
		return true
	case before.Is(language.To) && t.at(i-2).Is(language.Steady): // "continued to shrink"
		return true
	case before.Is(language.Negation, language.Copula, language.Steady, language.Change) && before.mention == nil:
		return true
	}
	return t.at(t.skip(i-1, -1, language.Determiner, language.Steady)).Spells("has", "have", "saw")
}

// comparesAt reports whether a word sets its subject against a name, the other rows or another measure.
func (t *text) comparesAt(a *anchor) bool {
	tok, next := t.at(a.first), t.objectOf(a)
	object, particle := t.at(next), tok.Spells("over", "under")
	switch m := object.mention; {
	case tok.Is(language.Attain):
		return object.does(language.Benchmark)
	case !tok.Is(comparing...):
		return false
	case tok.Is(language.More, language.Less) && !tok.Is(language.Versus) && !particle:
		predicate := t.at(a.last+1).Text == "," && t.find(a.first-3, a.first, language.Copula) >= 0
		return predicate || t.findMark(a.last+1, min(a.last+10, a.clause.end), "than")
	case tok.IsVerb() && t.findMark(a.last+1, a.clause.end, "than"):
		return false // "misses its date more often than"
	case m != nil:
		return m.role == against && !particle && !t.at(m.last+1).Is(language.To) // not "led the team to"
	}
	measured := t.isInAName(object.Sense) && t.at(next-1).Is(language.Determiner)
	return measured || object.does(language.Benchmark) || object.does(language.Rest) && !particle
}

// objectOf returns the first word of what a statement is set against: the "target" of "its Q1 target" and of "its $5M target".
func (t *text) objectOf(a *anchor) int {
	next := t.skip(a.last+1, 1, language.Determiner, language.Of, language.Whole)
	last := next
	if m := t.at(next).mention; m != nil && m.isTime() {
		last = m.last
	} else if f := t.at(next).figure; f != nil {
		last = f.last
	}
	if tok := t.at(next); (tok.mention != nil || tok.figure != nil) && t.at(last+1).does(language.Benchmark) {
		return last + 1
	}
	return next
}
