package audit

import (
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func (a *auditor) query(q *syntax.Query, sc scope) *relation {
	sc.recursive = sc.recursive || q.Recursive
	for _, written := range q.With {
		c, inner := &cte{CTE: written}, sc
		sc.ctes = append(slices.Clip(sc.ctes), c)
		if q.Recursive || a.Dialect == syntax.SQLite {
			inner = sc
		}
		c.relation = a.query(written.Query, inner)
	}
	r := a.term(q, q.Terms[0], sc)
	for _, t := range q.Terms[1:] {
		r = combine(r, a.term(q, t, sc), t)
	}
	if q.Limit != nil && q.Limit.Kind == syntax.Number && q.Limit.Text == "1" {
		r.single = true
	}
	if q.Limit != nil && q.OrderBy == nil {
		r.cut = q.Limit
	}
	return r
}

func (a *auditor) term(q *syntax.Query, t *syntax.Term, sc scope) *relation {
	switch {
	case t.Query != nil:
		return a.query(t.Query, sc)
	case t.Select == nil:
		r := &relation{single: len(t.Rows) == 1}
		for i := range t.Rows[0].Args {
			name := "column" + strconv.Itoa(i+1)
			r.outputs = append(r.outputs, term{value: &value{}, name: name, key: name})
		}
		return r
	}
	f := &frame{auditor: a, Select: t.Select, scope: sc, whole: t.Select.Span, merged: t.Select.Distinct && t.Select.Others == nil}
	if len(q.Terms) == 1 {
		f.orderBy, f.limit = q.OrderBy, q.Limit
	}
	if len(q.Terms) == 1 && f.whole.End > 0 {
		f.whole.End = q.End
	}
	return f.walk()
}

// combine joins two branches of a UNION, INTERSECT or EXCEPT.
func combine(left, right *relation, t *syntax.Term) *relation {
	r := &relation{open: left.open || right.open, stored: left.stored || right.stored, doubts: masked(union(left.doubts, right.doubts))}
	if t.Op == "union" {
		r.branches = slices.Concat(left.branches, right.branches)
	}
	for _, f := range r.branches {
		f.merged = f.merged || !t.All
	}
	for i, o := range left.outputs {
		v := &value{typ: o.typ, doubts: o.doubts, data: true}
		if i < len(right.outputs) {
			v.typ, v.doubts = commonType(o.typ, right.outputs[i].typ), union(v.doubts, right.outputs[i].doubts)
		}
		masked(v.doubts)
		r.outputs = append(r.outputs, term{value: v, name: o.name, key: o.key})
	}
	return r
}

func (f *frame) walk() *relation {
	f.join(f.From, false)
	f.selected = map[int]*value{}
	r := &relation{frame: f, branches: []*frame{f}, stored: slices.ContainsFunc(f.items, func(it *item) bool { return !it.invented })}
	for i, it := range f.Items {
		if it.Star != nil {
			r.open = !f.expand(it.Star) || r.open
			continue
		}
		name := it.Alias
		if !name.Present() && it.Expr.Kind == syntax.Column {
			name = it.Expr.Path[len(it.Expr.Path)-1]
		}
		f.outputs = append(f.outputs, term{f.item(i), it.Expr, name.Text, name.Key})
	}
	f.doubts = union(f.doubts, f.restrict(f.Where, nil))
	f.doubts = slices.Concat(f.doubts, f.doubtContradiction(), f.antiJoins(), f.doubtInnerAntiJoin())
	f.groupBy()
	for _, condition := range []*syntax.Expr{f.Having, f.Qualify} {
		if condition != nil {
			r.doubts = union(r.doubts, site{frame: f, clause: inGroup}.condition(condition).doubts)
		}
	}
	r.doubts = union(r.doubts, f.doubtZeroMatches())
	if r.single = f.grouped() && len(f.groups) == 0 || len(f.items) == 0; !r.single {
		r.doubts = union(r.doubts, f.doubts)
	}
	for _, o := range f.outputs {
		if r.single && (o.aggregated || len(o.reads) > 0 || len(f.items) == 0) {
			o.value = o.with(f.doubts...) // its one row is there whatever the conditions
		}
		r.outputs = append(r.outputs, o)
	}
	f.doubtUngrouped(r)
	return r
}

// item walks an item of the select list, once. It returns nil for one that refers to itself.
func (f *frame) item(i int) *value {
	if _, begun := f.selected[i]; !begun {
		f.selected[i] = nil
		f.selected[i] = site{frame: f, top: &f.Items[i]}.expr(f.Items[i].Expr)
	}
	return f.selected[i]
}

// expand adds the columns of a *, and reports whether they are just those, in that order.
func (f *frame) expand(star *syntax.Star) (exact bool) {
	exact = len(star.Exclude)+len(star.Replace)+len(star.Rename) == 0
	for _, it := range f.items {
		if star.Table != nil && it.name.Key != star.Table[len(star.Table)-1].Key {
			continue
		}
		merges := star.Table == nil && (it.from.Natural || it.from.Using != nil)
		exact = exact && !it.open && !merges
		for _, c := range it.columns {
			f.outputs = append(f.outputs, term{value: c.value(), name: c.name, key: c.key})
		}
	}
	return exact
}

func (f *frame) groupBy() {
	if f.GroupAll {
		f.groups = filter(f.outputs, func(o term) bool { return !o.aggregated })
	}
	for _, e := range f.GroupBy {
		if n, err := strconv.Atoi(e.Text); e.Kind == syntax.Number && err == nil && n >= 1 && n <= len(f.outputs) {
			f.groups = append(f.groups, f.outputs[n-1])
			continue
		}
		g := term{value: site{frame: f, clause: inRows}.expr(e), expr: e}
		if i := slices.IndexFunc(f.outputs, func(o term) bool { return o.value == g.value }); i >= 0 {
			g = f.outputs[i]
		}
		f.groups = append(f.groups, g)
	}
	for _, g := range f.groups {
		f.buckets = append(f.buckets, f.spelling(g.expr))
		intendDivisions(g.doubts)
		f.doubts = union(f.doubts, union(g.doubts, f.doubtQuoted(g.value)))
	}
	f.groups = filter(f.groups, func(g term) bool { return g.data })
}

func (f *frame) join(list []*syntax.From, optional bool) {
	for _, from := range list {
		first, outer := len(f.items), from.Join == syntax.Left || from.Join == syntax.Full
		if from.Group != nil {
			f.join(from.Group, optional || outer)
		} else {
			f.items = append(f.items, f.newItem(from))
		}
		joined := f.items[first:]
		doubts := f.equateNames(from, f.items[:first], joined)
		if outer {
			doubts = union(doubts, f.restrict(from.On, joined))
		} else {
			doubts = union(doubts, f.restrict(from.On, nil))
		}
		if from.Group == nil && joined[0].derived != nil {
			doubts = union(doubts, joined[0].derived.doubts)
		}
		switch {
		case from.Join == syntax.Semi:
			f.items, f.doubts = f.items[:first], union(f.doubts, masked(doubts))
		case outer || optional:
			makeOptional(joined, doubts)
		default:
			f.doubts = union(f.doubts, doubts)
		}
	}
}

// makeOptional puts the doubts of an outer join on its own columns, since it removes none of the others' rows.
func makeOptional(items []*item, doubts []*doubt) {
	for _, it := range items {
		it.optional = true
		for _, c := range it.columns {
			c.doubts = union(c.doubts, doubts)
		}
	}
}

func (f *frame) newItem(from *syntax.From) *item {
	it := &item{frame: f, from: from, name: from.Alias}
	var renames []syntax.Name
	switch {
	case from.Query != nil && from.Lateral:
		it.derived = f.query(from.Query, f.within(site{frame: f, clause: inRows}))
	case from.Query != nil:
		it.derived = f.query(from.Query, f.scope)
		f.correlated = f.correlated || it.derived.frame != nil && it.derived.frame.correlated
	case from.Call != nil:
		it.open, it.invented = true, true
	default:
		if !it.name.Present() {
			it.name = from.Table[len(from.Table)-1]
		}
		if c := f.cteNamed(from.Table); c == nil {
			it.setTable(f.Table(from.Table))
		} else if it.derived, renames = c.relation, c.Columns; it.derived == nil {
			it.open, it.invented = true, true
		}
	}
	if r := it.derived; r != nil {
		it.open, it.invented = r.open && len(r.outputs) == 0, !r.stored
		for _, o := range r.outputs {
			it.columns = append(it.columns, &column{item: it, name: o.name, key: o.key, typ: o.typ, inner: o, doubts: o.doubts})
		}
	}
	for _, names := range [][]syntax.Name{renames, from.Columns} {
		for i, name := range names {
			if i == len(it.columns) {
				it.columns = append(it.columns, &column{item: it})
			}
			it.columns[i].name, it.columns[i].key = name.Text, name.Key
		}
	}
	return it
}

func (sc scope) within(s site) scope {
	sc.outer = &s
	return sc
}

func (sc scope) cteNamed(path []syntax.Name) *cte {
	for _, c := range slices.Backward(sc.ctes) {
		if len(path) == 1 && c.Name.Key == path[0].Key {
			return c
		}
	}
	return nil
}

func (it *item) setTable(t *Table) {
	if it.table, it.open = t, t == nil; t == nil {
		return
	}
	d := it.frame.Dialect
	for i, c := range t.Columns {
		it.columns = append(it.columns, &column{item: it, name: c.Name, key: syntax.Key(d, c.Name), typ: typeNamed(d, c.Type), declared: &t.Columns[i]})
	}
	for _, key := range append([][]int{t.Primary}, t.Unique...) {
		if len(key) > 0 {
			it.keys = append(it.keys, it.at(key))
		}
	}
}

func (it *item) at(indexes []int) (columns []*column) {
	for _, i := range indexes {
		columns = append(columns, it.columns[i])
	}
	return columns
}
