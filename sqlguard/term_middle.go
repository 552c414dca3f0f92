package sqlguard

import (
	"math"
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// Where an engine has no median, a statement sorts the rows and keeps the middle
// one or two. There are many ways to write which those are, so they are worked
// out for some numbers of rows. The arithmetic is on places, and not on figures.

// keepsMiddle reports whether the only rows of f are those in the middle, by the value x.
func (m *termMaker) keepsMiddle(f *frame, x *term) bool {
	for f != nil && f.core != nil && len(f.items) <= 2 {
		for _, condition := range syntax.Conjuncts(f.core.Where) {
			if m.isMiddleNumber(condition, x) {
				return true
			}
		}
		it := m.manyEnd(f)
		if it == nil || it.rel == nil || f.core.Where != nil {
			return false
		}
		if it.rel.limited != nil {
			return m.isMiddleOffset(it.rel, x)
		}
		if f = it.rel.frame; it.rel.grouped {
			return false
		}
	}
	return false
}

// isMiddleOffset reports whether a query's OFFSET and LIMIT keep the middle of its rows.
func (m *termMaker) isMiddleOffset(rel *relation, x *term) bool {
	q := rel.limited
	if q.Offset == nil || q.Limit == nil || rel.frame == nil || len(rel.order) == 0 || rel.order[0].output < 0 {
		return false
	}
	if !sameTerm(m.of(rel.columns[rel.order[0].output].value), x) {
		return false
	}
	p := places{termMaker: m, rows: m.countOfGroups(rel.frame).within(m.conditionsIn(rel.narrow))}
	return p.areMiddle(func() bool {
		offset := p.of(q.Offset)
		return p.place > offset && p.place <= offset+p.of(q.Limit)
	})
}

// isMiddleNumber reports whether a condition on row_number() keeps the middle rows.
func (m *termMaker) isMiddleNumber(condition *syntax.Expr, x *term) bool {
	p := places{termMaker: m}
	syntax.Walk(condition, func(e *syntax.Expr) bool {
		if m.ofExpr(e).op == "row_number" {
			p.numbering = m.written(e)
		}
		return true
	})
	if p.numbering.expr == nil || p.numbering.expr.Clauses == nil {
		return false
	}
	keys := p.numbering.expr.Clauses.Others
	at := slices.IndexFunc(keys, func(key *syntax.Expr) bool { return sameTerm(m.ofExpr(key), x) })
	if at < 0 {
		return false
	}
	f := p.numbering.frame
	p.partition, p.rows = keys[:at], m.countOfGroups(f).within(m.conditionsIn(f.narrow))
	return p.areMiddle(func() bool { return p.of(condition) == 1 })
}

// written follows a column of an inner query to the expression that made it.
func (m *termMaker) written(e *syntax.Expr) writtenValue {
	for v := m.record.values[e]; ; {
		switch o := m.record.origins[v].(type) {
		case seenValue:
			v = o.inner
		case writtenValue:
			return o
		default:
			return writtenValue{}
		}
	}
}

// places works out expressions for the row at one place, from 1, among n.
type places struct {
	*termMaker
	rows      *term        // the count that is n
	numbering writtenValue // the row_number() that is place
	partition []*syntax.Expr
	place, n  float64
}

func (p *places) areMiddle(kept func() bool) bool {
	for p.n = 4; p.n <= 7; p.n++ {
		some := false
		for p.place = 1; p.place <= p.n; p.place++ {
			if kept() {
				if some = true; math.Abs(2*p.place-p.n-1) > 1 {
					return false
				}
			}
		}
		if !some {
			return false
		}
	}
	return true
}

// of returns NaN for what it cannot follow.
func (p *places) of(e *syntax.Expr) float64 {
	w := p.written(e)
	if p.steps++; w.expr == nil || p.steps > p.budget {
		return math.NaN()
	}
	e, args := w.expr, w.expr.Args
	isWhole := p.record.values[e].Type == flow.Integer || p.record.values[e].Type == flow.BigInteger
	switch t := p.ofExpr(e); {
	case e == p.numbering.expr:
		return p.place
	case e.Kind == syntax.Call && t.op == "count" && p.countsAll(w, t):
		return p.n
	case e.Kind == syntax.Number:
		if n, err := strconv.ParseFloat(e.Text, 64); err == nil {
			return n
		}
	case e.Kind == syntax.Cast && !isWhole:
		return p.of(args[0])
	case e.Kind == syntax.Cast && p.dialect == syntax.SQLite:
		return math.Trunc(p.of(args[0]))
	case e.Kind == syntax.Call && len(args) == 1 && ofPlace[e.Path[0].Key] != nil:
		return ofPlace[e.Path[0].Key](p.of(args[0]))
	case e.Kind == syntax.Infix:
		return placeArithmetic(e.Text, p.of(args[0]), p.of(args[1]), isWhole)
	case e.Query == nil && !e.Not && (e.Kind == syntax.Compare || e.Kind == syntax.Logic):
		return placeTest(e.Text, unpack(args, p.of))
	}
	return math.NaN()
}

var ofPlace = map[string]func(float64) float64{"floor": math.Floor, "ceil": math.Ceil, "ceiling": math.Ceil, "round": math.Round, "abs": math.Abs}

func placeArithmetic(op string, a, b float64, isWhole bool) float64 {
	switch {
	case op == "+":
		return a + b
	case op == "-":
		return a - b
	case op == "*":
		return a * b
	case op == "%", op == "mod":
		return math.Mod(a, b)
	case op == "div", op == "//", op == "/" && isWhole:
		return math.Trunc(a / b)
	case op == "/":
		return a / b
	}
	return math.NaN()
}

func placeTest(op string, args []float64) float64 {
	a, rest := args[0], args[1:]
	if len(rest) == 0 || slices.ContainsFunc(args, math.IsNaN) {
		return math.NaN()
	}
	holds, known := map[string]bool{
		"=": a == rest[0], "<": a < rest[0], "<=": a <= rest[0], ">": a > rest[0], ">=": a >= rest[0],
		"in": slices.Contains(rest, a), "between": rest[0] <= a && a <= rest[len(rest)-1],
		"or": slices.Contains(args, 1), "and": !slices.Contains(args, 0),
	}[op]
	switch {
	case !known:
		return math.NaN()
	case holds:
		return 1
	}
	return 0
}

// countsAll reports whether a count is of the very rows that are being sorted.
func (p *places) countsAll(w writtenValue, count *term) bool {
	if count.window {
		over := w.expr.Clauses // nil for round(n)
		return w.frame == p.numbering.frame && over != nil && over.Filter == nil && slices.EqualFunc(over.Others, p.partition, func(a, b *syntax.Expr) bool {
			return p.record.values[a].ID == p.record.values[b].ID
		})
	}
	theirs := joined(count.rows, p.conditionsIn(w.frame.narrow))
	has := func(list []condition) func(condition) bool {
		return func(c condition) bool {
			return slices.ContainsFunc(list, func(d condition) bool {
				return c.subject == nil && d.subject == nil && p.sameFilter(c.filter, d.filter)
			})
		}
	}
	return len(p.partition) == 0 && sameTerm(p.countOfFrom(w.frame), p.rows) && every(theirs, has(p.rows.rows)) && every(p.rows.rows, has(theirs))
}

func every[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

// sameTerm reports whether two values are worked out alike, on whatever rows.
func sameTerm(a, b *term) bool {
	nodes := 0
	var same func(a, b *term) bool
	same = func(a, b *term) bool {
		nodes++
		return a == b || nodes < mostNodes && a.op == b.op && a.op != "" && a.source == b.source && a.value.Equal(b.value) &&
			slices.EqualFunc(a.args, b.args, same) && slices.EqualFunc(a.branches, b.branches, func(x, y caseBranch) bool { return same(x.value, y.value) })
	}
	return same(a, b)
}
