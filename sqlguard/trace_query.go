package sqlguard

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// query traces a query. If it is the body of a CTE, def is that CTE.
func (c *checker) query(q *syntax.Query, outer *frame, ctes *cteList, def *cte) *relation {
	c.enter(q.Terms[0].Pos)
	negated := c.negated
	if c.negated = false; q.With != nil {
		ctes = c.with(q, outer, ctes)
	}
	var rel *relation
	if first := q.Terms[0]; len(q.Terms) == 1 && first.Select != nil {
		rel = c.selectCore(first.Select, q.OrderBy, outer, ctes)
	} else {
		rel = c.compound(q, outer, ctes, def)
	}
	if q.Limit != nil || q.Offset != nil {
		c.limit(q, rel, &frame{outer: outer, ctes: ctes})
	}
	c.negated = negated
	c.leave()
	return rel
}

func (c *checker) subquery(q *syntax.Query, outer *frame, ctes *cteList) *relation {
	rel := c.query(q, outer, ctes, nil)
	c.noteInner(rel)
	return rel
}

func (c *checker) noteInner(rel *relation) {
	if n := rel.limit.rows; n > 0 && len(c.innerLimits) < 64 && !slices.Contains(c.innerLimits, n) {
		c.innerLimits = append(c.innerLimits, n)
	}
}

func (c *checker) limit(q *syntax.Query, rel *relation, f *frame) {
	if rel.limited = q; q.Offset != nil {
		rel.limit.offset = c.rowCount(q.Offset, rel, f)
	}
	if q.Limit != nil {
		n := c.rowCount(q.Limit, rel, f)
		if unlimited := q.Limit.Kind == syntax.Null || c.dialect == syntax.SQLite && isNegative(q.Limit); !unlimited {
			if rel.limit.set {
				n = min(n, rel.limit.rows)
			}
			rel.limit.set, rel.limit.rows = true, max(n, 0)
		}
	}
	if rel.rows != oneRow && (rel.limit.set || rel.limit.offset != 0) {
		rel.cut = true
	}
}

func isNegative(e *syntax.Expr) bool {
	return e.Kind == syntax.Prefix && e.Text == "-" && e.Args[0].Kind == syntax.Number && strings.Trim(e.Args[0].Text, "0.") != ""
}

// rowCount returns the number of a LIMIT or OFFSET, or -1 if it is not plain.
func (c *checker) rowCount(e *syntax.Expr, rel *relation, f *frame) int {
	v := c.expr(e, f)
	rel.id = flow.Hash(rel.id, v.ID)
	if number, ok := v.Number(); ok && number.IsInt() && number.Sign() >= 0 {
		if n, ok := number.Int64(); ok && n < math.MaxInt32 {
			return int(n)
		}
		return math.MaxInt32
	}
	return -1
}

// compound traces a query that is not one plain SELECT.
func (c *checker) compound(q *syntax.Query, outer *frame, ctes *cteList, def *cte) *relation {
	var branches []*relation
	id, byName := uint64(0), false
	for i, term := range q.Terms {
		if recur := c.mayRecur(def, q.Terms, i); recur && def.self == nil {
			def.self = c.recurring(def, c.union(branches, false, term.Pos))
		}
		rel := c.term(term, outer, ctes)
		id, byName = flow.Hash(flow.HashText(id, term.Op), rel.id), byName || term.ByName
		if term.Op != "except" { // whose right side only takes rows away
			branches = append(branches, rel)
		}
	}
	rel := c.union(branches, byName, q.Terms[0].Pos)
	if last := q.Terms[len(q.Terms)-1]; last.Op != "" {
		rel.isSet, rel.limited = !last.All, nil
	}
	if rel.id = id; def != nil && def.recurs && len(branches) > 1 {
		c.recursion(def, rel)
	}
	if slices.ContainsFunc(q.Terms, func(t *syntax.Term) bool { return t.Op == "intersect" }) {
		rel.branches = nil
	}
	if q.OrderBy != nil {
		c.compoundOrder(q.OrderBy, rel, &frame{outer: outer, ctes: ctes})
	}
	return rel
}

// compoundOrder traces the ORDER BY of a UNION, which sees the result's columns.
// SQLite also lets it repeat an expression of a branch.
func (c *checker) compoundOrder(orders []syntax.Order, rel *relation, f *frame) {
	result := c.copyOf(rel)
	result.open, result.rest = true, nil
	f.items, f.anyQualifier = []*item{{rel: result, from: &syntax.From{}}}, true
	c.orderBy(orders, f, rel)
}

func (c *checker) term(t *syntax.Term, outer *frame, ctes *cteList) *relation {
	switch {
	case t.Select != nil:
		return c.selectCore(t.Select, nil, outer, ctes)
	case t.Query != nil:
		return c.subquery(t.Query, outer, ctes)
	}
	f := &frame{outer: outer, ctes: ctes}
	rel := c.relations.New()
	if rel.rows = oneRow; len(t.Rows) > 1 {
		rel.rows = inventedRows
	}
	for _, row := range t.Rows {
		if len(row.Args) != len(t.Rows[0].Args) {
			refuse(CodeSyntax, row.Pos, "the rows of VALUES differ in length", "Give each row the same columns.")
		}
	}
	for i := range t.Rows[0].Args {
		values := c.trace.List(len(t.Rows))
		for j, row := range t.Rows {
			values[j] = c.expr(row.Args[i], f)
		}
		name := valuesColumn(c.dialect, i)
		col := column{name: name, key: name, value: c.trace.Stack(values, false)}
		rel.columns, rel.id = c.columns.Append(rel.columns, col), flow.Hash(rel.id, col.value.ID)
	}
	return rel
}

func valuesColumn(d syntax.Dialect, i int) string {
	switch d {
	case syntax.MySQL:
		return "column_" + strconv.Itoa(i)
	case syntax.DuckDB:
		return "col" + strconv.Itoa(i)
	case syntax.Trino:
		return "_col" + strconv.Itoa(i)
	default:
		return "column" + strconv.Itoa(i+1)
	}
}

func (c *checker) union(branches []*relation, byName bool, pos int) *relation {
	if len(branches) == 1 {
		return c.copyOf(branches[0])
	}
	rel := c.relations.New()
	rel.branches, rel.columns = branches, c.columns.Copy(branches[0].columns...)
	for _, b := range branches {
		c.spend(4*len(rel.columns), pos)
		rel.open = rel.open || b.open || len(b.columns) != len(branches[0].columns) && !byName
		rel.sources, rel.cut = c.trace.Union(rel.sources, b.sources), rel.cut || b.cut
		if b.rows != dataRows {
			rel.rows = inventedRows
		}
		if byName {
			rel.branches = nil
			c.addColumnsByName(rel, b, pos)
		}
	}
	for i := range rel.columns {
		col, values := &rel.columns[i], c.trace.List(len(branches))
		for j, b := range branches {
			at := i
			if byName {
				at = slices.IndexFunc(b.columns, func(other column) bool { return other.key == col.key })
			}
			switch {
			case rel.open:
				values[j] = c.trace.Opaque(col.key)
			case at < 0:
				values[j] = c.trace.Null()
			default:
				values[j] = c.seen(b.columns[at].value, b.id, b.narrow)
			}
		}
		col.value, col.from = note(c.record, c.trace.Stack(values, rel.rows == dataRows), stackedValue{values}), nil
	}
	return rel
}

func (c *checker) addColumnsByName(rel, branch *relation, pos int) {
	for _, col := range branch.columns {
		if c.spend(2*len(rel.columns), pos); !slices.ContainsFunc(rel.columns, func(other column) bool { return other.key == col.key }) {
			rel.columns = c.columns.Append(rel.columns, col)
		}
	}
}
