package reading

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// describeExtent says how many rows a statement takes: all, each, the top few, or one that it picks.
func (t *text) describeExtent(a *anchor) {
	c, d := a.clause, &a.Subject
	from, to := c.first, c.end
	if c.outer != nil && len(c.figures) > 0 && c.figures[0].first == a.first {
		from = c.outer.first
	}
	for c.outer == nil && c.previous != nil && len(c.previous.figures) == 0 && !c.joined {
		c, from = c.previous, c.previous.first
	}
	if at := slices.IndexFunc(t.question.figures, t.question.isTopN); at >= 0 {
		n, _ := t.question.figures[at].Figure.Value.Int64()
		a.AskedTop = int(min(n, 1<<20))
	}
	d.Only = t.at(c.first).Text == "only" && t.at(t.skip(c.first+1, 1, language.Determiner)).mention != nil
	if d.Picks = t.picksIn(from, to); a.Figure == nil {
		return
	}
	for _, header := range t.headersOf(c.sentence) {
		d.Picks |= t.picksIn(header.first, header.end)
	}
	if next := t.at(to).clause; next != nil && next.sentence == c.sentence && len(next.figures) == 0 {
		d.Picks |= t.picksIn(next.first, next.end) & (statement.Greatest | statement.Least)
	}
	if t.isFarSide(a) {
		d.Picks |= statement.Other
	}
	switch a.Figure.Qualifier { // "up to 12" gives the greatest
	case numeral.AtMost:
		d.Picks |= statement.Greatest
	case numeral.AtLeast:
		d.Picks |= statement.Least * statement.Picks(count(t.at(a.lead).Spells("as", "a")))
	}
	total := t.find(from, to, language.Total)
	d.Whole = d.Statistic == evidence.Sum || total == c.first && t.at(total+1).Is(language.Determiner) || total >= 0 && t.at(total).Is(language.Function) && t.findFigure(a.last+1, total) == nil
	for i := t.find(from, to, language.Whole); i >= 0 && !a.Against.Whole; i = t.find(i+1, to, language.Whole) {
		if t.at(i).Text == "all" && (t.at(i-1).Text == "across" || t.at(i-1).Spells("over", "for") && t.at(i+1).IsPlural()) || t.at(i).Is(language.Total) {
			d.Whole, d.All, d.Across = true, true, d.Across.With(t.at(i+1).Sense)
		}
	}
	each := t.find(from, to, language.Each)
	spreads := t.at(each-1).Text == "across" || t.at(each+1).Is(language.TimeNoun, language.Of)
	d.Each = each >= 0 && !spreads && !a.Definite && t.findFigure(a.last+1, each) == nil
	d.Each = (d.Each || a.Figure.IsBound() && (t.find(from, to, language.Every, language.Steady) >= 0 || (t.find(from, a.lead, language.Nothing) >= 0 || t.findMark(from, to, "any") || t.find(from, a.lead, language.Negation) >= 0 && t.findMark(from, a.lead, "a", "an")))) && !a.Against.Whole
	for i := c.sentence.first; i < to; i++ {
		if few := t.at(i).figure; few != nil && i < a.first && few.isSizeFor(a) {
			n, _ := few.Figure.Value.Int64()
			d.Size = int(min(n, 1<<20))
		}
		if top := t.at(i).figure; top != nil && top.first != a.first && top.Exempt != statement.Time && !top.Figure.Glued && t.isTopN(top) {
			n, _ := top.Figure.Value.Int64()
			if d.Top = int(min(n, 1<<20)); t.picksIn(i-2, i+3)&(statement.Greatest|statement.Least) == statement.Least {
				d.Top = -d.Top
			}
			d.Picks, d.Size = d.Picks|t.picksIn(i-2, i+3), max(d.Top, -d.Top)
		}
	}
}

// isSizeFor reports whether f says how many rows a statement takes: "the four account for 60%".
func (f *figure) isSizeFor(a *anchor) bool {
	const most = 30
	return f.Definite && f.Figure.IsPlain() && f.Figure.Value.Cmp(units.Int(most)) <= 0 && f.clause == a.clause && !cmp.Or(f.Base, a.Base)
}

func (t *text) picksIn(from, to int) (picks statement.Picks) {
	for i := from; i < to; i++ {
		tok := t.at(i)
		if !tok.isFree() && (tok.figure == nil || tok.figure.Figure.Form != numeral.Ordinal) {
			continue
		}
		for class, pick := range pickOf {
			if tok.Is(class) {
				picks |= pick
			}
		}
		if t.isSuperlative(i) {
			picks |= statement.Greatest | statement.Some
		}
	}
	return picks
}

var pickOf = map[language.Class]statement.Picks{
	language.Most: statement.Greatest, language.Least: statement.Least, language.Latest: statement.Latest,
	language.Earliest: statement.Earliest, language.Previous: statement.Previous, language.Rest: statement.Rest,
	language.Indefinite: statement.Some,
}

// isFarSide reports whether a figure comes after the "versus" of a comparison, or in a clause that opens with one that does.
func (t *text) isFarSide(a *anchor) bool {
	c, versus := a.clause, t.findLast(a.lead-3, a.lead, language.Versus)
	if a.Relation != statement.Level {
		return false
	}
	if versus >= 0 && t.findFigure(c.sentence.first, versus) != nil {
		return true
	}
	return !a.Base && len(c.figures) > 0 && c.figures[0].lead-c.first <= 3 && c.figures[0].Subject.Picks.Has(statement.Other)
}
