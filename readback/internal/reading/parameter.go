package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// isTopN reports whether f is worded as the length of a ranking: "top 3", "the 3 largest".
func (t *text) isTopN(f *figure) bool {
	if !f.Figure.IsPlain() || f.Figure.Qualifier != numeral.Exact || f.Figure.Value.Sign() <= 0 {
		return false
	}
	before := t.at(f.first - 1)
	if before.Text == "-" {
		before = t.at(f.first - 2)
	}
	opens := before.Is(language.Determiner) || before.Text == "'s" || t.startsLine(f.first)
	ranked := before.Is(language.Slice) || before.Is(language.Most, language.Least) && t.at(f.first-2).Is(language.Determiner)
	return ranked || opens && t.at(f.last+1).IsContent() && t.at(f.last+1).Is(language.Most, language.Least, language.Latest)
}

// isWindow reports whether f is the length of a stretch of time: "the last 30 days".
func (t *text) isWindow(f *figure) bool {
	return t.at(f.first-1).Is(language.Window) && (f.Figure.Unit.Dimension() == units.Duration)
}

func (t *text) isAsked(f *figure) bool {
	return slices.ContainsFunc(t.Asked(), func(asked *statement.Figure) bool {
		return f.Figure.Equals(asked.Value, asked.Unit)
	})
}

// isDenied reports whether f repeats a number from the question in order to deny it.
func (t *text) isDenied(f *figure) bool {
	not := t.findLast(max(f.clause.first, f.lead-3), f.lead, language.Negation)
	return not >= 0 && !t.at(not).Spells("no", "never") && t.isAsked(f) && slices.ContainsFunc(t.index.Results, (*evidence.Table).FoundRows)
}

// isParameter reports whether f repeats a constant of a statement, worded as the statement uses it.
func (t *text) isParameter(f *figure, table *evidence.Table) bool {
	n, s := f.Figure, f.clause.sentence
	if !table.FoundRows() && !s.classes.Has(language.Negation) && !slices.ContainsFunc(s.figures, func(g *figure) bool { return g.Figure.Is(0) }) {
		return false
	}
	if t.isQuoted(f, table) {
		return true
	}
	if t.isTopN(f) && !t.isWindow(f) {
		size, _ := n.Value.Int64()
		return size <= int64(len(table.Body)) && len(table.Body) > 1 || n.Is(table.InnerLimit)
	}
	shown := f.clause.classes.Has(language.Shown, language.Most, language.Least) && t.at(f.first-1).Is(language.Determiner)
	if shown && n.IsPlain() && (n.Is(table.Limit) && table.Limit == len(table.Rows)) {
		return true
	}
	if slices.ContainsFunc(table.Assumed, n.Supplies) && (t.isSupposed(f) || n.IsBound() && !t.isAsserted(f)) {
		return true
	}
	return !t.isAsserted(f) && slices.ContainsFunc(table.AllFilters(), func(filter evidence.Filter) bool { return t.wordsFilter(f, filter) })
}

// isAsserted reports whether f is stated as the size of one thing, which a filter does not show: "The pipeline is above $9M".
func (t *text) isAsserted(f *figure) bool {
	s := f.clause.sentence
	return t.at(f.lead-1).Spells("is", "was", "has", "stands", "sits", "'s") && !s.classes.Has(language.Negation, language.Every) &&
		len(s.mentions) == 0 && f.clause.figures[0] == f
}

// wordsFilter reports whether f is a filter's constant, on the filter's side of it.
func (t *text) wordsFilter(f *figure, filter evidence.Filter) bool {
	n := f.Figure
	if filter.Column == "" && filter.Aggregate == "" || !slices.ContainsFunc(filter.Values, func(v units.Cell) bool { return isFilterValue(n, v, filter) }) {
		return false
	}
	threshold := n.Side() == 0 && t.find(f.first-3, f.last+4, language.Threshold) >= 0 || n.Range != numeral.NoRange
	if v, ok := filter.Bound(); ok && n.Side() != 0 && n.Equals(v, filter.Unit) && !f.clause.sentence.classes.Has(language.Negation, language.Rest) {
		return n.Differs(filter) == ""
	}
	switch filter.Op {
	case ">", ">=":
		return n.Side() > 0 || threshold
	case "<", "<=":
		return n.Side() < 0 || threshold || t.at(f.lead-1).Text == "within"
	case "between", "not between":
		return threshold || t.at(f.lead-1).Is(language.From, language.To)
	}
	before, after := t.at(f.first-1), t.at(f.last+1)
	if after.Text == "-" {
		after = t.at(f.last + 2)
	}
	return before.Text == "#" || slices.ContainsFunc(t.index.Name(filter.Column), func(tok language.Token) bool {
		return tok.Sense == before.Sense && !tok.Is(language.Copula) || tok.Sense == after.Sense && !t.at(f.last+1).IsPlural()
	})
}

// isFilterValue allows for whole numbers, where "> 2" is "at least 3".
func isFilterValue(n *statement.Figure, cell units.Cell, filter evidence.Filter) bool {
	v, err := units.Parse(cell.String())
	if err != nil {
		return false
	}
	if filter.Aggregate == "count" || filter.Unit.Dimension() == units.Counted {
		switch {
		case filter.Op == ">" && n.Qualifier == numeral.AtLeast:
			v = v.Add(units.Int(1))
		case filter.Op == ">=" && n.Qualifier == numeral.Over:
			v = v.Sub(units.Int(1))
		}
	}
	return n.Equals(v, filter.Unit)
}

// isQuoted reports whether f and a word beside it are as in a definition. An amount that a definition states is no finding.
func (t *text) isQuoted(f *figure, table *evidence.Table) bool {
	if table.Quotable == "" {
		return false
	}
	quoted := t.findMark(f.clause.sentence.first, f.first, "\"", "“")
	if !quoted && !f.Figure.IsBound() && (f.Figure.Unit.Dimension() == units.Money || t.at(f.lead-1).Is(language.Copula)) {
		return false
	}
	definition := &text{}
	for _, tok := range t.index.Language.Split(table.Quotable) {
		definition.tokens = append(definition.tokens, token{Token: tok})
	}
	return t.at(f.first-1).IsWord() && definition.has(t.tokens[f.first-1:f.last+1])
}

// recallsFilter reports whether f is a statement's constant that stands as a condition, and not as a finding: "in their first 90 days", "rated four stars".
func (t *text) recallsFilter(f *figure, table *evidence.Table) bool {
	n := f.Figure
	graded := t.find(f.first-4, f.last+4, language.Grade) >= 0 && n.IsPlain() && n.Value.Cmp(units.Int(10)) <= 0 && !f.clause.classes.Has(language.Average)
	ranged := t.at(f.lead-1).Is(language.From) && t.at(f.last+1).Is(language.To) || t.at(f.lead-1).Is(language.To) && t.findFigure(f.lead-2, f.lead) != nil
	framed := t.isWindow(f) || n.Range != numeral.NoRange || ranged && !f.clause.classes.Has(moving...) || t.at(f.last+1).Text == "-" || t.find(f.last+1, f.last+4, language.Threshold) >= 0
	return (graded || framed) && n.Side() == 0 && table.FoundRows() && slices.ContainsFunc(table.AllFilters(), func(filter evidence.Filter) bool {
		return filter.Column != "" && slices.ContainsFunc(filter.Values, func(cell units.Cell) bool {
			v, ok := cell.Value()
			return isFilterValue(n, cell, filter) || ok && graded && filter.Admits(n.Value.Cmp(v))
		})
	})
}

// isBucketEdge reports whether a length of time is one at which the rows or the columns part: "over 90 days", beside "31-90 days".
func (t *text) isBucketEdge(f *figure) bool {
	n := f.Figure
	if n.Side() == 0 || n.Unit.Dimension() != units.Duration || len(f.clause.sentence.figures) < 2 {
		return false
	}
	isEdge := func(edge numeral.Number) bool { return edge.Unit == n.Unit && edge.Value.Equal(n.Value) }
	inName := func(c *evidence.Column) bool {
		return slices.ContainsFunc(numeral.Scan(strings.ReplaceAll(c.Name, "_", " "), t.index.Locale), isEdge)
	}
	return slices.ContainsFunc(t.index.Numbered(), func(l *evidence.Label) bool { return slices.ContainsFunc(l.Numbers, isEdge) }) ||
		slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool { return slices.ContainsFunc(table.Measures, inName) })
}
