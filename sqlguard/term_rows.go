package sqlguard

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// countOfRows returns the count(*) of a SELECT. Over a window it counts the
// groups, if there are any.
func (m *termMaker) countOfRows(f *frame, window bool) *term {
	if !window {
		return m.countOfFrom(f)
	}
	count := *m.countOfGroups(f)
	count.window = true
	return &count
}

func countOfUnknownRows() *term { return &term{op: "count", aggregate: true} }

// countOfGroups counts what is left after GROUP BY: the distinct keys.
func (m *termMaker) countOfGroups(f *frame) *term {
	switch {
	case len(f.keys) > 0:
		return &term{op: "count", aggregate: true, distinct: true, args: unpack(f.keys, m.of)}
	case f.aggregated:
		return countOfUnknownRows()
	}
	return m.countOfFrom(f)
}

func (m *termMaker) countOfFrom(f *frame) *term {
	if m.counted[f] == nil {
		m.counted[f] = countOfUnknownRows()
		if it := m.manyEnd(f); it != nil {
			m.counted[f] = m.countOfItem(it)
		}
	}
	return m.counted[f]
}

func (m *termMaker) countOfItem(it *item) *term {
	switch rel := it.rel; {
	case it.table != nil:
		return &term{op: "count", aggregate: true, source: source{table: it.place}}
	case rel.frame == nil && (!rel.isSet || rel.open):
		return countOfUnknownRows()
	case rel.isSet || rel.frame.core.Distinct:
		keys := unpack(rel.columns, func(col column) *term { return m.of(col.value) })
		return &term{op: "count", aggregate: true, distinct: true, args: keys, rows: m.conditionsIn(rel.narrow)}
	default:
		return m.countOfGroups(rel.frame).within(m.conditionsIn(rel.narrow))
	}
}

// manyEnd returns the one item of a FROM clause that is not looked up by its key, or nil.
func (m *termMaker) manyEnd(f *frame) *item {
	if len(f.items) == 1 {
		return f.items[0]
	}
	if f.core == nil || len(f.items) > mostConditions {
		return nil
	}
	lookedUp, unmatched := map[*item]bool{}, map[*item]bool{}
	for _, it := range f.items {
		unmatched[it] = m.isUnmatched(f, it)
	}
	match := func(a *item, aColumn string, b *item, bColumn string) {
		if aKey, bKey := m.isKey(a, aColumn), m.isKey(b, bColumn); a != b && aKey != bKey && !unmatched[a] && !unmatched[b] {
			lookedUp[a], lookedUp[b] = lookedUp[a] || aKey, lookedUp[b] || bKey
		}
	}
	equalities := appendEqualities(nil, f.core.Where)
	for i, it := range f.items {
		equalities = appendEqualities(equalities, it.from.On)
		for _, name := range it.using {
			if left := slices.IndexFunc(f.items[:i], func(left *item) bool { return left.open() || m.find(left, name) >= 0 }); left >= 0 {
				match(f.items[left], name, it, name)
			}
		}
	}
	for _, e := range equalities {
		a, b := e.Args[0].Path, e.Args[1].Path
		if left, right := m.itemOf(f, a), m.itemOf(f, b); left != nil && right != nil {
			match(left, a[len(a)-1].Key, right, b[len(b)-1].Key)
		}
	}
	many := slices.DeleteFunc(slices.Clone(f.items), func(it *item) bool {
		return lookedUp[it] || it.from.Join == syntax.Semi || unmatched[it] || it.rel != nil && it.rel.rows == oneRow
	})
	if len(many) != 1 {
		return nil
	}
	return many[0]
}

// isUnmatched reports whether f keeps only the rows for which a LEFT JOIN found none of an item's.
func (m *termMaker) isUnmatched(f *frame, it *item) bool {
	if it.from.Join != syntax.Left {
		return false
	}
	isOf := func(e *syntax.Expr) bool { return e.Kind == syntax.Column && m.itemOf(f, e.Path) == it }
	return slices.ContainsFunc(syntax.Conjuncts(f.core.Where), func(test *syntax.Expr) bool {
		if test.Kind != syntax.Compare || test.Text != "is null" || test.Not || !isOf(test.Args[0]) {
			return false
		}
		column := test.Args[0].Path[len(test.Args[0].Path)-1].Key
		isTested := func(e *syntax.Expr) bool { return isOf(e) && e.Path[len(e.Path)-1].Key == column }
		return m.isKey(it, column) || slices.Contains(it.using, column) ||
			slices.ContainsFunc(appendEqualities(nil, it.from.On), func(on *syntax.Expr) bool { return slices.ContainsFunc(on.Args, isTested) })
	})
}

// appendEqualities appends the comparisons of two columns that a condition requires.
func appendEqualities(list []*syntax.Expr, e *syntax.Expr) []*syntax.Expr {
	switch {
	case e == nil:
	case e.Kind == syntax.Logic && e.Text == "and":
		for _, part := range e.Args {
			list = appendEqualities(list, part)
		}
	case e.Kind != syntax.Compare || e.Text != "=" || e.Not || len(e.Args) != 2:
	case e.Args[0].Kind == syntax.Column && e.Args[1].Kind == syntax.Column:
		list = append(list, e)
	}
	return list
}

// itemOf returns the item that has a column, or nil.
func (c *checker) itemOf(f *frame, path []syntax.Name) *item {
	last := len(path) - 1
	for _, it := range f.items {
		if last > 0 && it.key == path[last-1].Key || last == 0 && c.find(it, path[0].Key) >= 0 {
			return it
		}
	}
	return nil
}

// isKey reports whether a column tells an item's rows apart: it is the one that
// they are grouped by, or a key of their table.
func (m *termMaker) isKey(it *item, column string) bool {
	if it.table != nil {
		return it.table.hasKey(column)
	}
	i, f := m.find(it, column), it.rel.frame
	if i < 0 || f == nil {
		return false
	}
	if it.rel.grouped || f.core.Distinct {
		return len(f.keys) == 1 && it.rel.columns[i].groupKey || f.core.Distinct && len(it.rel.columns) == 1
	}
	t, count := m.of(it.rel.columns[i].value), m.countOfFrom(f)
	return t.op == opColumn && t.source.table != 0 && t.source.table == count.source.table &&
		m.read[t.source.table-1].hasKey(t.source.column)
}

// hasKey reports whether a column is a declared key, or is named as one: id, or rep_id in reps.
func (t *table) hasKey(column string) bool {
	if slices.ContainsFunc(t.columns, func(c tableColumn) bool { return c.unique && strings.EqualFold(c.name, column) }) {
		return true
	}
	squeeze := func(name string) string { return strings.ReplaceAll(fold(name), "_", "") }
	table := strings.TrimPrefix(squeeze(t.name), "dim")
	for _, suffix := range []string{"id", "key", "code"} {
		if thing, ok := strings.CutSuffix(squeeze(column), suffix); ok {
			return thing == "" || table == thing || table == words.Plural(thing)
		}
	}
	return false
}
