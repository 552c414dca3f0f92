package sqlguard

import (
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// selectCore traces one SELECT in the order that its clauses apply, because an
// aggregate's value depends on the rows that the earlier ones leave.
func (c *checker) selectCore(s *syntax.Select, orders []syntax.Order, outer *frame, ctes *cteList) *relation {
	f, rel := c.frames.New(), c.relations.New()
	f.outer, f.ctes, f.core, rel.frame = outer, ctes, s, f
	c.fromClause(s.From, f)
	c.noteBlock(s, orders, f)

	f.list, f.selected, f.aliases = s.Items, c.columnLists.Make(len(s.Items)), aliasesLast
	rel.narrow = c.trace.Union(c.joinConditions(s.From, f), c.condition(s.Where, f))
	f.aliases = aliasesFirst
	var keys []*flow.Value
	if s.GroupBy != nil || s.GroupAll {
		keys = c.groupBy(s, f)
	}
	f.keys = keys
	c.rowsOf(f, rel)
	if f.narrow = rel.narrow; f.impossible {
		rel.rows = inventedRows
	}
	// The total of each of the top three is whole, and that of all three is not.
	rel.cut = rel.cut || s.Sampled || f.matchesCut && len(keys) == 0 && !s.GroupAll
	f.rows.Sources, f.rows.Cut = rel.sources, rel.cut
	f.rows.Invented, f.rows.Repeated = rel.rows == inventedRows || rel.rows == oneRow, rel.rows == repeatedRows

	c.selectList(s, f, rel)
	rel.narrow = c.trace.Union(rel.narrow, c.trace.Union(c.condition(s.Having, f), c.condition(s.Qualify, f)))
	for _, e := range s.Others {
		f.rows.ID = flow.Hash(f.rows.ID, c.expr(e, f).ID)
	}
	rel.id = f.rows.ID
	if orders != nil {
		c.orderBy(orders, f, rel)
	}
	c.group(s, f, rel, keys)
	if rel.grouped && len(f.items) == 1 && f.items[0].rel != nil && f.items[0].rel.branches != nil {
		rel.narrow = c.trace.Union(rel.narrow, c.sharedFilters(f.items[0].rel))
	}
	if f.multiplies {
		rel.rows = inventedRows
		rel.open = rel.open || c.dialect == syntax.DuckDB && len(rel.columns) > 1 // unnest of a struct gives several columns
	}
	if !rel.grouped && len(f.items) == 1 && f.items[0].rel != nil {
		c.passThrough(f.items[0].rel, rel)
		if s.Where != nil || s.Distinct {
			rel.limit.rows = 0 // the result no longer shows whether that LIMIT was filled
		}
	}
	return rel
}

// groupBy returns the IDs of the keys.
func (c *checker) groupBy(s *syntax.Select, f *frame) (keys []*flow.Value) {
	f.touched = f.touched[:0]
	keys = c.trace.List(len(s.GroupBy))[:0]
	for _, e := range s.GroupBy {
		var v *flow.Value
		if i, ok := ordinal(e, len(s.Items)); ok && !slices.ContainsFunc(s.Items[:i+1], isStar) {
			v = c.selected(f, i).value
		}
		if v == nil {
			v = c.expr(e, f)
		}
		keys, f.rows.ID = append(keys, v), flow.Hash(f.rows.ID, v.ID)
	}
	for _, it := range f.touched {
		it.linked = true
	}
	for _, it := range f.items {
		it.linked = it.linked || s.GroupAll
	}
	return keys
}

func isStar(item syntax.Item) bool { return item.Star != nil }

// ordinal returns the index that the 2 of ORDER BY 2 stands for.
func ordinal(e *syntax.Expr, columns int) (int, bool) {
	if e.Kind != syntax.Number {
		return 0, false
	}
	n, err := strconv.Atoi(e.Text)
	return n - 1, err == nil && 1 <= n && n <= columns
}

func (c *checker) selectList(s *syntax.Select, f *frame, rel *relation) {
	rel.columns = c.columns.Make(len(s.Items))[:0]
	for i := range s.Items {
		if item := &s.Items[i]; item.Star != nil {
			c.star(item.Star, item.Start, f, rel)
		} else {
			rel.columns = c.columns.Append(rel.columns, *c.selected(f, i))
			rel.open = rel.open || item.Expr.Kind == syntax.Column && item.Expr.Text == "*" // (t.*)
		}
	}
}

// beingTraced stands for an entry of the select list within itself. It is never changed.
var beingTraced column

// selected traces an entry of the select list once, when it or its alias is first
// needed. Within the entry itself the value is nil.
func (c *checker) selected(f *frame, i int) *column {
	if f.selected[i] != nil {
		return f.selected[i]
	}
	item, aliases, negated := &f.list[i], f.aliases, c.negated
	if f.selected[i], f.aliases, c.negated = &beingTraced, noAliases, false; c.dialect == syntax.DuckDB {
		f.aliases = aliasesLast
	}
	var col *column
	if item.Expr.Kind == syntax.Column {
		col = c.reference(item.Expr, f)
	} else {
		col = c.column("", "", c.expr(item.Expr, f))
	}
	switch {
	case item.Alias.Present():
		c.checkAlias(&item.Alias)
		if col.name, col.key = item.Alias.Text, item.Alias.Key; item.Bare && item.Expr.Kind == syntax.Column && c.denied != nil {
			c.doubts = append(c.doubts, doubt{name: item.Alias, alias: true})
		}
	case col.name == "":
		col.name = c.sql[item.Start:item.End]
		col.key = c.implicitKey(item.Expr, col.name)
	}
	f.selected[i], f.aliases, c.negated = col, aliases, negated
	return col
}

// implicitKey returns the name by which an outer query can read a column with no alias.
func (c *checker) implicitKey(e *syntax.Expr, text string) string {
	switch {
	case c.dialect == syntax.Trino || len(text) > 256:
		return ""
	case c.dialect == syntax.MySQL && e.Kind == syntax.String:
		return syntax.Key(c.dialect, e.Text)
	case c.dialect != syntax.Postgres:
		return syntax.Key(c.dialect, text)
	}
	for e.Kind == syntax.Cast {
		e = e.Args[0]
	}
	if e.Kind == syntax.Column || e.Kind == syntax.Call {
		return e.Path[len(e.Path)-1].Key
	}
	return "?column?"
}

func (c *checker) group(s *syntax.Select, f *frame, rel *relation, keys []*flow.Value) {
	rel.grouped = f.aggregated || len(keys) > 0 || s.GroupAll
	if s.Distinct {
		rel.id++
	}
	if !rel.grouped && !s.Distinct {
		return
	}
	c.spend(len(keys)*len(rel.columns)/4, 0)
	for i := range rel.columns {
		col := &rel.columns[i]
		col.groupKey = s.GroupAll && !col.value.Aggregated() || !rel.grouped && col.groupKey ||
			slices.ContainsFunc(keys, func(key *flow.Value) bool { return key.ID == col.value.ID })
		if s.Distinct || col.groupKey {
			rel.id = flow.Hash(rel.id, col.value.ID)
		}
	}
	if rel.grouped && len(keys) == 0 && !s.GroupAll {
		rel.rows, rel.cut = oneRow, false
	}
}

// passThrough keeps what is known of a derived table whose rows are the result's.
func (c *checker) passThrough(inner, rel *relation) {
	rel.limit = inner.limit
	if inner.branches == nil || rel.open {
		return
	}
	for _, b := range inner.branches {
		c.spend(4*len(rel.columns), 0)
		through := c.copyOf(b)
		through.columns, through.branches = c.columns.Copy(rel.columns...), nil
		for i := range through.columns {
			if col := &through.columns[i]; col.from == inner && !b.open && col.at < len(b.columns) {
				col.value = b.columns[col.at].value
			}
		}
		rel.branches = append(rel.branches, through)
	}
}

func (c *checker) orderBy(orders []syntax.Order, f *frame, rel *relation) {
	rel.order = nil
	for _, o := range orders {
		at, v := c.sortKey(o.Expr, f, rel)
		if v == nil {
			continue
		}
		if rel.id = flow.Hash(rel.id, v.ID); o.Descending {
			rel.id++
		}
		if rel.open {
			at = -1
		}
		rel.order = c.sortTerms.Append(rel.order, sortTerm{int32(at), c.firstSource(v), o.Descending})
	}
}

// sortKey returns a term of ORDER BY, and the result column that it is, or -1.
func (c *checker) sortKey(e *syntax.Expr, f *frame, rel *relation) (int, *flow.Value) {
	if e == nil { // ORDER BY ALL
		if len(rel.columns) == 0 {
			return -1, nil
		}
		return 0, rel.columns[0].value
	}
	if i, ok := ordinal(e, len(rel.columns)); ok {
		return i, rel.columns[i].value
	}
	c.spend(len(rel.columns)/2, e.Pos)
	if e.Kind == syntax.Column && len(e.Path) == 1 && e.Text == "" {
		if i := slices.IndexFunc(rel.columns, func(col column) bool { return col.key == e.Path[0].Key }); i >= 0 {
			if c.denied != nil && !c.namesItself(f, e.Path[0].Key) {
				c.doubt("", &e.Path[0]) // in (name) or name COLLATE x, some engines prefer the table's column
			}
			return i, rel.columns[i].value
		}
	}
	v := c.expr(e, f)
	return slices.IndexFunc(rel.columns, func(col column) bool { return col.value.ID == v.ID }), v
}

// namesItself reports whether the select list has a column under its own name.
func (c *checker) namesItself(f *frame, key string) bool {
	return slices.ContainsFunc(f.list, func(item syntax.Item) bool {
		e := item.Expr
		return e != nil && e.Kind == syntax.Column && !item.Alias.Present() && e.Path[len(e.Path)-1].Key == key
	}) && !slices.ContainsFunc(f.items, func(it *item) bool {
		return it.table != nil && c.guards(it.table) && c.denies(it.table, key)
	})
}
