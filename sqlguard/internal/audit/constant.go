package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

func isEquality(e *syntax.Expr) bool { return isPair(e) && !e.Not }

// isPair recognizes a = b and a <> b.
func isPair(e *syntax.Expr) bool {
	return e.Kind == syntax.Compare && e.Text == "=" && len(e.Args) == 2
}

// twoNames finds, among some conditions, two that compare one column with different texts: by = or, if negated, by <>.
func (a *auditor) twoNames(list []*syntax.Expr, negated bool) (first, second *syntax.Expr) {
	seen := map[*column]*syntax.Expr{}
	for _, e := range list {
		if !isPair(e) || e.Not != negated || a.constant(e.Args[1]).Kind() != units.Text {
			continue
		}
		c := a.values[e.Args[0]].column
		switch other := seen[c]; {
		case c == nil || c.typ != text:
		case other == nil:
			seen[c] = e
		case !strings.EqualFold(a.constant(e.Args[1]).String(), a.constant(other.Args[1]).String()):
			return other, e
		}
	}
	return nil, nil
}

// doubtContradiction finds fault with WHERE region = 'West' AND region = 'East'.
func (f *frame) doubtContradiction() []*doubt {
	first, second := f.twoNames(conjuncts(f.Where), false)
	if first == nil {
		return nil
	}
	return []*doubt{newDoubt(ConstantCondition, fmt.Sprintf("no row has both %s and %s", f.shown(first), f.shown(second)),
		"For either, use IN. For things that have a row of each, group them and use HAVING.")}
}

// doubtTautology suspects reason <> 'loss' OR reason <> 'theft'.
func (s site) doubtTautology(or *syntax.Expr) []*doubt {
	first, second := s.twoNames(or.Args, true)
	if first == nil {
		return nil
	}
	d := newDoubt(ConstantCondition, fmt.Sprintf("%s OR %s leaves out neither, since every value differs from one of them", s.shown(first), s.shown(second)),
		"Use NOT IN.")
	d.presumed = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string { return "NOT (" + p.text(first) + " AND " + p.text(second) + ")" })
	}
	return []*doubt{d}
}

// weekdayFromZero matches the functions that number the days of the week from 0 to 6.
var weekdayFromZero = regexp.MustCompile(`'%w'|(?i:\bdow\b|\bweekday\s*\()`)

// doubtWeekday suspects strftime('%w', day) IN ('6', '7'), which finds no Sunday.
func (s site) doubtWeekday(e *syntax.Expr) []*doubt {
	has := func(day string) bool {
		return slices.ContainsFunc(e.Args[1:], func(value *syntax.Expr) bool { return s.constant(value).String() == day })
	}
	subject := e.Args[0]
	if e.Text != "=" && e.Text != "in" || !has("7") || has("0") {
		return nil
	}
	if call := s.unscaled(subject); call.Kind != syntax.Call || s.Dialect == syntax.Trino || !weekdayFromZero.MatchString(s.source(call)) {
		return nil
	}
	d := newDoubt(ConstantCondition, s.shown(subject)+" is never 7: it numbers the days from 0 to 6", "Use the engine's own numbers for the days.")
	d.presumed = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string { return "CAST(" + p.text(subject) + " AS DECIMAL) = 0" })
	}
	return []*doubt{d}
}

// doubtSelfComparison finds fault with o.supplier_id = supplier_id in a subquery, where both are the inner table's.
func (s site) doubtSelfComparison(e *syntax.Expr) []*doubt {
	if !isEquality(e) || e.Args[0].Kind != syntax.Column || e.Args[1].Kind != syntax.Column {
		return nil
	}
	if c := s.values[e.Args[0]].column; c == nil || c != s.values[e.Args[1]].column || c.item.open {
		return nil
	}
	return []*doubt{newDoubt(ConstantCondition, s.shown(e)+" compares a column with itself", "Put its own table's name before each column.")}
}

// doubtInnerAntiJoin finds fault with JOIN defects d … WHERE d.id IS NULL, which needs an outer join.
func (f *frame) doubtInnerAntiJoin() (doubts []*doubt) {
	for _, e := range conjuncts(f.Where) {
		if e.Kind != syntax.Compare || e.Text != "is null" || e.Not || len(f.items) < 2 {
			continue
		}
		if c := f.values[e.Args[0]].column; c != nil && c.item.frame == f && c.item.table != nil && !c.item.optional && c.isNotNull() {
			doubts = append(doubts, newDoubt(OuterJoin, f.shown(e)+" is never true, since an inner join drops the rows that have no match", "Write LEFT JOIN."))
		}
	}
	return doubts
}
