package audit

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// undoing returns the conditions of WHERE that no unmatched row of an optional item meets.
func (it *item) undoing() []*syntax.Expr {
	f := it.frame
	return filter(conjuncts(f.Where), func(e *syntax.Expr) bool {
		if !it.optional || e.Kind != syntax.Compare || !e.Strict {
			return false
		}
		c := f.values[e.Args[0]].column
		return c != nil && c.item == it
	})
}

func (it *item) newUndoneDoubt() *doubt {
	return newDoubt(OuterJoin, fmt.Sprintf("%s in WHERE drops the rows that have no match in %s, and so undoes the LEFT JOIN", it.frame.shown(it.undoing()[0]), it.label()),
		"Move that condition into the join's ON.")
}

// unmatchedBy returns the frame's optional item that has no match wherever an expression is NULL, or nil.
func (f *frame) unmatchedBy(e *syntax.Expr) *item {
	c := f.values[e].column
	if c == nil || c.item.frame != f || !c.item.optional {
		return nil
	}
	if c.isNotNull() || slices.Contains(f.joinColumns(c.item, anyColumn), c) {
		return c.item
	}
	return nil
}

// antiJoins notes the items whose unmatched rows WHERE asks for, and finds fault if it drops them too.
func (f *frame) antiJoins() (doubts []*doubt) {
	for _, e := range conjuncts(f.Where) {
		if e.Kind != syntax.Compare || e.Text != "is null" || e.Not {
			continue
		}
		if it := f.unmatchedBy(e.Args[0]); it != nil {
			if it.unmatched = true; it.undoing() != nil {
				doubts = append(doubts, it.newUndoneDoubt())
			}
		}
	}
	return doubts
}

// doubtZeroMatches finds the same fault in HAVING count(orders.id) = 0.
func (f *frame) doubtZeroMatches() []*doubt {
	for _, e := range conjuncts(f.Having) {
		if !isEquality(e) || !f.isZero(e.Args[1]) {
			continue
		}
		count := e.Args[0]
		if f.values[count].statistic != rowCount || count.Kind != syntax.Call || len(count.Args) != 1 {
			continue
		}
		if it := f.unmatchedBy(count.Args[0]); it != nil && it.undoing() != nil {
			return []*doubt{it.newUndoneDoubt()}
		}
	}
	return nil
}

// doubtBaseOfMatched suspects x / count(DISTINCT customers.id), where WHERE undoes
// the LEFT JOIN that was to keep every customer in the base.
func (s site) doubtBaseOfMatched(e *syntax.Expr) []*doubt {
	base := s.values[e.Args[1]]
	if base.statistic != distinctCount || base.distinct.frame != s.frame || !all(s.itemsOf(base.reads), isRequired) {
		return nil
	}
	return s.doubtUndone(nil)
}

// doubtMeanOfMatched suspects a mean of each customer's count or total, where
// WHERE undoes the LEFT JOIN that was to give some of them a zero.
func (s site) doubtMeanOfMatched(arg *syntax.Expr) []*doubt {
	c := s.values[arg].column
	if c == nil || c.item.innerFrame() == nil || c.inner.value == nil || !c.inner.aggregated {
		return nil
	}
	f := c.item.innerFrame()
	if !all(f.groups, func(g term) bool { return all(f.itemsOf(g.reads), isRequired) }) || !f.isZeroForNone(c.inner.expr) {
		return nil
	}
	return f.doubtUndone(f.groups)
}

func isRequired(it *item) bool { return !it.optional }

// isZeroForNone recognizes count(x) and coalesce(sum(x), 0). A mean skips any other aggregate of no rows.
func (f *frame) isZeroForNone(e *syntax.Expr) bool {
	return e != nil && e.Kind == syntax.Call && (functionName(e) == "count" && len(e.Args) == 1 || f.zeroDefault(e) != nil)
}

// doubtUndone suspects each LEFT JOIN whose unmatched rows WHERE may drop. If there
// are groups, only the loss of a whole one counts.
func (f *frame) doubtUndone(groups []term) (doubts []*doubt) {
	for _, it := range f.items {
		if !it.optional || it.from.On == nil {
			continue
		}
		d := newDoubt(OuterJoin, "", "")
		d.intended = func() bool { return it.undoing() == nil || f.joinColumns(it, anyColumn) == nil }
		d.harmed = func() (bool, error) {
			told := it.newUndoneDoubt()
			d.Message, d.Remedy = told.Message, told.Remedy
			p := f.newProbe()
			on := p.text(it.from.On)
			for _, e := range it.undoing() {
				on += " AND " + p.text(e)
				p.replace(e.Span, " 1 = 1")
			}
			p.replace(it.from.On.Span, on)
			key, list := p.column(f.joinColumns(it, anyColumn)[0]), "SELECT 1 AS "+p.newName()
			if groups == nil {
				return p.exists(list + p.rows(key+" IS NULL"))
			}
			return p.exists(list + p.rows() + groupedBy(p.terms(groups)) + " HAVING count(" + key + ") = 0")
		}
		doubts = append(doubts, d)
	}
	return doubts
}

// doubtUnmatchedCounted suspects count(*) over a one-to-many LEFT JOIN, by which a customer with no order has one.
func (s site) doubtUnmatchedCounted(arg *syntax.Expr) (doubts []*doubt) {
	if arg != nil && s.values[arg].data || isWindow(s.aggregate) || filterOf(s.aggregate) != nil {
		return nil
	}
	for _, it := range filter(s.items, func(it *item) bool { return it.optional && it.table != nil }) {
		key, named := s.joinColumns(it, func(c *column) bool { return isRequired(c.item) }), s.namedTable()
		if key == nil || named != nil && named != it {
			continue
		}
		d := newDoubt(OuterJoin, fmt.Sprintf("%s counts a row that has no match in %s as one", s.shown(s.aggregate), it.label()),
			"Count "+key[0].label()+", which is NULL for such a row.")
		d.intended = func() bool { return it.undoing() != nil || s.setsApartUnmatched(it) || s.isLookedUp(it) }
		d.harmed = func() (bool, error) {
			unmatched, err := s.anyRow(func(p *probe) string { return p.column(key[0]) + " IS NULL" })
			if !unmatched || named == it {
				return unmatched, err
			}
			return it.repeats(key) // if it never does, these are the other table's rows
		}
		doubts = append(doubts, d)
	}
	return doubts
}

// isLookedUp reports whether the keys give an optional item at most one match.
func (f *frame) isLookedUp(it *item) bool {
	return f.closureOf(nil, filter(f.items, isRequired)...).items[it]
}

// setsApartUnmatched reports whether a statement tests, groups or counts by an item's columns, and so knows of its NULLs.
func (f *frame) setsApartUnmatched(it *item) bool {
	reads := func(v *value) bool { return slices.Contains(f.itemsOf(v.reads), it) }
	return slices.ContainsFunc(it.columns, func(c *column) bool { return c.nullTested }) ||
		slices.ContainsFunc(f.groups, func(g term) bool { return reads(g.value) }) ||
		slices.ContainsFunc(f.aggregates, func(e *syntax.Expr) bool { return functionName(e) == "count" && reads(f.values[e]) })
}

func filterOf(call *syntax.Expr) *syntax.Expr {
	if call.Clauses == nil {
		return nil
	}
	return call.Clauses.Filter
}
