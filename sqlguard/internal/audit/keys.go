package audit

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// An equality says that a column's value follows from those of others, or from none.
type equality struct {
	column *column
	from   []*column
}

// restrict walks a WHERE or an ON, notes what it fixes, and returns its doubts.
// The ON of an outer join narrows only the items that it joins.
func (f *frame) restrict(condition *syntax.Expr, only []*item) (doubts []*doubt) {
	for _, e := range conjuncts(condition) {
		v := site{frame: f, clause: inRows, conjunct: e}.condition(e)
		doubts = union(doubts, v.doubts)
		items := f.itemsOf(v.reads)
		equates := e.Kind == syntax.Compare && len(e.Args) == 2 && !e.Not && (e.Text == "=" || e.Text == "in")
		for _, it := range items {
			it.ranged = it.ranged || len(items) > 1 && !equates
			it.filtered = it.filtered || len(items) == 1
		}
		if !equates {
			continue
		}
		for i, side := range e.Args {
			target, other := f.values[side].column, f.values[e.Args[1-i]]
			if target != nil && (only == nil || slices.Contains(only, target.item) || other.column != nil) {
				f.equalities = append(f.equalities, equality{target, other.reads})
			}
		}
	}
	return doubts
}

func conjuncts(e *syntax.Expr) (list []*syntax.Expr) {
	switch {
	case e == nil:
		return nil
	case e.Kind != syntax.Logic || e.Text != "and":
		return []*syntax.Expr{e}
	}
	for _, arg := range e.Args {
		list = append(list, conjuncts(arg)...)
	}
	return list
}

// equateNames notes the equalities of USING or NATURAL, and returns their doubts.
func (f *frame) equateNames(from *syntax.From, earlier, joined []*item) (doubts []*doubt) {
	for _, it := range joined {
		for _, right := range it.columns {
			if !from.Natural && !slices.ContainsFunc(from.Using, func(n syntax.Name) bool { return n.Key == right.key }) {
				continue
			}
			if i := slices.IndexFunc(earlier, func(other *item) bool { return other.find(right.key) != nil }); i >= 0 {
				left := earlier[i].find(right.key)
				f.equalities = append(f.equalities, equality{left, []*column{right}}, equality{right, []*column{left}})
				doubts = append(doubts, f.doubtJoinKeys(left, right)...)
			}
		}
	}
	return doubts
}

// itemsOf returns those of the frame's items that the columns belong to.
func (f *frame) itemsOf(columns []*column) []*item {
	return filter(f.items, func(it *item) bool {
		return slices.ContainsFunc(columns, func(c *column) bool { return c.item == it })
	})
}

// A closure is all that is fixed in a frame's rows, once some columns and some items' rows are.
type closure struct {
	frame   *frame
	columns map[*column]bool
	items   map[*item]bool
}

func (f *frame) closureOf(columns []*column, items ...*item) closure {
	k := closure{f, map[*column]bool{}, map[*item]bool{}}
	for _, c := range columns {
		k.columns[c] = true
	}
	k.add(items...)
	return k
}

func (k closure) has(c *column) bool {
	return k.columns[c] || k.items[c.item] || c.item.frame != k.frame
}

// loose returns the items whose row is not fixed.
func (k closure) loose() []*item {
	return filter(k.frame.items, func(it *item) bool { return !k.items[it] })
}

// maxWork bounds the reasoning about keys. Beyond it nothing more is fixed, which leaves the question to a probe.
const maxWork = 1_000_000

func (k closure) add(items ...*item) {
	for _, it := range items {
		k.items[it] = true
	}
	f := k.frame
	for grew := true; grew && f.work < maxWork; {
		grew, f.work = false, f.work+1+len(f.equalities)+len(f.items)
		for _, eq := range f.equalities {
			if !k.has(eq.column) && all(eq.from, k.has) {
				k.columns[eq.column], grew = true, true
			}
		}
		for _, it := range k.loose() {
			if k.fixes(it) {
				k.items[it], grew = true, true
			}
		}
	}
}

func (k closure) fixes(it *item) bool {
	if it.unmatched || slices.ContainsFunc(it.keys, func(key []*column) bool { return all(key, k.has) }) {
		return true
	}
	if it.derived == nil {
		return false
	}
	var known []term
	for _, c := range filter(it.columns, k.has) {
		if c.inner.value != nil {
			known = append(known, c.inner)
		}
	}
	return it.derived.single || it.derived.frame != nil && it.derived.frame.isUniqueBy(known)
}

// isUniqueBy reports whether no two rows of the frame's result agree on some of its outputs.
func (f *frame) isUniqueBy(known []term) bool {
	if f.Distinct && len(known) == len(f.outputs) {
		return true
	}
	k := f.closureOf(plainColumns(known))
	if !f.grouped() {
		return len(k.loose()) == 0
	}
	return all(f.groups, func(g term) bool { return f.isAmong(g.expr, known) || !g.nested && all(g.reads, k.has) })
}

func (f *frame) isAmong(e *syntax.Expr, terms []term) bool {
	spelling := f.spelling(e)
	return e != nil && slices.ContainsFunc(terms, func(t term) bool { return f.spelling(t.expr) == spelling })
}

func plainColumns(terms []term) (columns []*column) {
	for _, t := range terms {
		if t.column != nil {
			columns = append(columns, t.column)
		}
	}
	return columns
}

func anyColumn(*column) bool { return true }

// joinColumns returns an item's columns that equal something of the other items that passes a test.
func (f *frame) joinColumns(it *item, test func(*column) bool) (columns []*column) {
	for _, eq := range f.equalities {
		elsewhere := func(c *column) bool { return c.item != it && test(c) }
		if eq.column.item == it && len(eq.from) > 0 && all(eq.from, elsewhere) {
			columns = union(columns, []*column{eq.column})
		}
	}
	return columns
}

// learnKeys asks, of each table that declares no key, whether the columns that
// it is joined by are one. That reads a single table, and mostly a small one.
func (k closure) learnKeys() error {
	f := k.frame
	for tried := map[*item]bool{}; ; {
		next := filter(k.loose(), func(it *item) bool {
			return it.table != nil && it.keys == nil && !tried[it] && f.joinColumns(it, k.has) != nil
		})
		if next == nil {
			return nil
		}
		it := next[0]
		key := f.joinColumns(it, k.has)
		repeats, err := it.repeats(key)
		if err != nil {
			return err
		}
		if tried[it] = true; !repeats {
			it.keys = append(it.keys, key)
			k.add()
		}
	}
}

// repeats reports whether two rows of a stored table agree on some columns.
func (it *item) repeats(key []*column) (bool, error) {
	p := it.frame.tableProbe()
	names := p.columns(key)
	return p.exists("SELECT count(*) AS " + p.newName() + p.table(it) + " WHERE " + names[0] + " IS NOT NULL" + groupedBy(names) + " HAVING count(*) > 1")
}

// tableProbe starts a probe of a stored table, apart from the statement's rows.
func (a *auditor) tableProbe() *probe { return (&frame{auditor: a}).newProbe() }

// table writes a FROM that has one stored table, by the name that the statement gave it.
func (p *probe) table(it *item) string {
	return " FROM " + p.SQL[it.from.Start:it.from.End] + " AS " + p.SQL[it.name.Start:it.name.End]
}
