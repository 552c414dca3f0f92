package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A look-up is a subquery that finds a key by what it stands for:
// plan = (SELECT code FROM plans WHERE name = 'Enterprise') is a filter on name.

// isLookup reports whether e sets a column equal to the subquery that f traced last, and that gives a key.
func (c *checker) isLookup(e *syntax.Expr, f *frame) bool {
	if e.Text != "=" || len(e.Args) != 2 {
		return false
	}
	a, b := e.Args[0].Kind, e.Args[1].Kind
	if (a != syntax.Column || b != syntax.Subquery) && (a != syntax.Subquery || b != syntax.Column) {
		return false
	}
	rel := f.scalar
	column, ok := c.onlyColumn(rel)
	if !ok || rel.narrow == 0 || rel.order != nil {
		return false
	}
	// The same table's region or amount is shared by rows that the subquery does not name.
	return c.read[column.table-1].hasKey(column.column) || !slices.ContainsFunc(f.items, func(it *item) bool { return it.place == column.table })
}

// onlyColumn returns the column of a table that is all that a SELECT gives.
func (c *checker) onlyColumn(rel *relation) (source, bool) {
	if rel.frame == nil || rel.grouped || rel.open || len(rel.columns) != 1 {
		return source{}, false
	}
	i, ok := rel.columns[0].value.UnitSource()
	if e := rel.frame.list[0].Expr; !ok || e == nil || e.Kind != syntax.Column {
		return source{}, false
	}
	return c.sources[i], c.sources[i].table != 0
}

// matched returns the condition e, by which a row matches a subquery or does not.
// Rows that match share its filters. Rows that do not fail its one filter, if a
// row can match only one of the subquery's table.
func (c *checker) matched(e *syntax.Expr, v *flow.Value, rel *relation) *flow.Value {
	only, isKeyed := c.keyedFilter(e, rel)
	switch excludes := e.Not != c.negated; {
	case isKeyed:
		if excludes {
			c.filters[only].op = opposite(c.filters[only].op)
		}
		v, c.tests[only].expr = note(c.record, c.trace.Filtered(v, rel.narrow), filterValue(only)), e
	case excludes:
		v = c.trace.Filtered(v, 0)
	default:
		v = c.trace.Filtered(v, rel.narrow)
	}
	c.narrowing = narrowing{e, v}
	return v
}

// keyedFilter returns the one filter of a subquery that e matches by the key of its one table.
func (c *checker) keyedFilter(e *syntax.Expr, rel *relation) (filter int32, ok bool) {
	f := rel.frame
	filter, ok = rel.narrow.Only()
	if !ok || f == nil || rel.grouped || rel.isSet || rel.cutList() || len(f.items) != 1 || f.items[0].table == nil {
		return 0, false
	}
	it, conditions := f.items[0], syntax.Conjuncts(f.core.Where)
	if !slices.Contains(conditions, c.tests[filter].expr) {
		return 0, false
	}
	if e.Kind != syntax.Exists {
		column, ok := c.onlyColumn(rel)
		return filter, ok && len(conditions) == 1 && (e.Query == nil || it.table.hasKey(column.column))
	}
	links := appendEqualities(nil, f.core.Where)
	return filter, len(conditions) == 2 && len(links) == 1 && slices.ContainsFunc(links[0].Args, func(side *syntax.Expr) bool {
		return c.itemOf(f, side.Path) == it && it.table.hasKey(side.Path[len(side.Path)-1].Key)
	})
}
