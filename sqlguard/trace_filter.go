package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A test is the comparison that a filter came from.
type test struct {
	subject uint64 // the ID of the compared value
	expr    *syntax.Expr
}

// A narrowing is the last condition that was wholly told by its filters.
type narrowing struct {
	expr  *syntax.Expr
	value *flow.Value
}

// condition traces WHERE and its like, and returns the filters that every row meets.
func (c *checker) condition(e *syntax.Expr, f *frame) (narrow flow.Set) {
	if e == nil {
		return 0
	}
	if e.Kind == syntax.Logic && e.Text == "and" {
		for _, part := range e.Args {
			narrow = c.trace.Union(narrow, c.condition(part, f))
		}
		return narrow
	}
	v := c.expr(e, f)
	f.rows.ID = flow.Hash(f.rows.ID, v.ID)
	f.impossible = f.impossible || v.IsNothing()
	f.matchesCut = f.matchesCut || e.Kind == syntax.Compare && e.Query != nil && v.Partial()
	for e.Kind == syntax.Logic && e.Text == "not" {
		e = e.Args[0]
	}
	if c.narrowing.expr == e {
		return c.narrowing.value.Filters
	}
	return 0
}

func (c *checker) logic(e *syntax.Expr, f *frame) *flow.Value {
	if e.Text == "not" {
		c.negated = !c.negated
		v := c.expr(e.Args[0], f)
		c.negated = !c.negated
		return c.trace.Not(v)
	}
	before := len(c.filters)
	v := c.trace.Test(e.Text, c.exprs(e.Args, f)...)
	if e.Text != "or" || c.negated || !c.sameEqualities(e.Args, before) {
		return v
	}
	in := &c.filters[before]
	in.op, in.values.end = "in", int32(len(c.compared))
	c.record.merged(before, len(c.filters))
	clear(c.filters[before+1:])
	c.filters, c.tests = c.filters[:before+1], c.tests[:before+1]
	return c.narrowedBy(e, c.lastFilterOf(v))
}

// sameEqualities reports whether the terms are x = 1, x = 2 and so on, given
// the index of the first filter among them.
func (c *checker) sameEqualities(terms []*syntax.Expr, first int) bool {
	filters, tests := c.filters[first:], c.tests[first:]
	if len(terms) != len(filters) {
		return false
	}
	for i := range filters {
		if tests[i] != (test{tests[0].subject, terms[i]}) || filters[i].op != "=" || filters[i].computed {
			return false
		}
	}
	return true
}

// lastFilterOf returns a condition as told by the latest filter.
func (c *checker) lastFilterOf(condition *flow.Value) *flow.Value {
	c.narrowing = narrowing{value: c.trace.Filtered(condition, flow.Item(int32(len(c.filters)-1)))}
	return note(c.record, c.narrowing.value, filterValue(len(c.filters)-1))
}

// narrowedBy notes that v is e's value.
func (c *checker) narrowedBy(e *syntax.Expr, v *flow.Value) *flow.Value {
	if c.narrowing.value == v {
		c.narrowing.expr = e
		if e.Query == nil {
			c.tests[len(c.tests)-1].expr = e
		}
	}
	return v
}

// matching traces IN or EXISTS of a subquery.
func (c *checker) matching(e *syntax.Expr, f *frame, subject *flow.Value) *flow.Value {
	rel := c.subquery(e.Query, f, f.ctes)
	v := c.negate(e.Not, c.trace.Test(e.Text, subject, c.presence(rel)))
	if e.Kind == syntax.Compare && e.Text != "in" {
		return c.trace.Filtered(v, 0)
	}
	return c.matched(e, v, rel)
}

func (c *checker) compare(e *syntax.Expr, f *frame) *flow.Value {
	touched, literals, filters := len(f.touched), len(c.literals), len(c.filters)
	subject := c.expr(e.Args[0], f)
	var v *flow.Value
	if len(e.Args) == 2 && subject.IsConstant() && mirrored[e.Text] != "" {
		written := c.literals[literals:]
		data := c.expr(e.Args[1], f)
		v = c.trace.Compare(e.Text, e.Not, subject, data)
		v = c.filtered(v, e.Args[1], data, mirrored[e.Text], e.Not, []*flow.Value{subject}, written)
	} else {
		v = c.comparison(e, subject, f)
	}
	if v.ReadsData() && !e.Not && len(c.filters) == filters {
		for _, it := range f.touched[min(touched, len(f.touched)):] {
			it.linked = true
		}
	}
	if c.narrowing.value != v && c.isLookup(e, f) {
		return c.matched(e, v, f.scalar)
	}
	return c.narrowedBy(e, v)
}

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// comparison traces a comparison whose left side is subject.
func (c *checker) comparison(e *syntax.Expr, subject *flow.Value, f *frame) *flow.Value {
	others, literals := e.Args[1:], len(c.literals)
	if len(others) == 1 && others[0].Kind == syntax.Row && others[0].Text == "array" && e.Text == "in" {
		others = others[0].Args
	}
	values := c.exprs(others, f)
	written := c.literals[literals:]
	if e.Operand != nil {
		c.expr(e.Operand, f)
	}
	var v *flow.Value
	switch {
	case e.Query != nil:
		return c.matching(e, f, subject)
	case len(values) == 1:
		v = c.trace.Compare(e.Text, e.Not, subject, values[0])
	default:
		operands := append(append(c.trace.List(len(values) + 1)[:0], subject), values...)
		v = c.negate(e.Not, c.trace.Test(e.Text, operands...))
	}
	return c.filtered(v, e.Args[0], subject, e.Text, e.Not, values, written)
}

func (c *checker) negate(not bool, v *flow.Value) *flow.Value {
	if not {
		return c.trace.Not(v)
	}
	return v
}

var opposites = map[string]string{
	"=": "<>", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in", "between": "not between",
	"like": "not like", "matches": "not matches", "is null": "is not null",
}

// filtered records a comparison as a filter, if it sets data against constants.
func (c *checker) filtered(v *flow.Value, e *syntax.Expr, subject *flow.Value, op string, not bool, values []*flow.Value, written []units.Cell) *flow.Value {
	varies := func(v *flow.Value) bool { return !v.IsConstant() && !isExtremeFor(subject, v) }
	if !subject.ReadsData() || slices.ContainsFunc(values, varies) {
		return v
	}
	if not != c.negated {
		op = opposites[op]
	}
	c.filters, c.tests = append(c.filters, filter{}), append(c.tests, test{subject: subject.ID})
	f, start := &c.filters[len(c.filters)-1], len(c.compared)
	f.source, f.aggregate, f.function, f.op, f.unit = c.firstSource(subject), subject.Aggregate, subject.Function, op, subject.Unit()
	f.place = int32(len(c.filters) - 1)
	c.record.compared(int(f.place), subject, values)
	if e.Kind == syntax.Column {
		f.name = e.Path[len(e.Path)-1].Text
	}
	f.computed = slices.ContainsFunc(values, (*flow.Value).IsComputed)
	if f.computed {
		c.spend(4*len(written), e.Pos)
		c.compared = append(c.compared, written...)
	} else {
		for _, value := range values {
			c.compared = append(c.compared, value.Written())
		}
	}
	f.values = runFrom(start, c.compared)
	return c.lastFilterOf(v)
}

// isExtremeFor reports whether a bound comes from the first or last of the data,
// as in closed > (SELECT max(closed) FROM deals) - 30. It picks rows as a constant does.
func isExtremeFor(subject, bound *flow.Value) bool {
	return !subject.Aggregated() && (bound.Aggregate == "max" || bound.Aggregate == "min")
}

// firstSource prefers a column to the rows of a table.
func (c *checker) firstSource(v *flow.Value) int32 {
	first := int32(noSource)
	for item := range c.trace.Items(v.Sources) {
		if c.sources[item].column != "" {
			return item
		}
		if first == noSource {
			first = item
		}
	}
	return first
}
