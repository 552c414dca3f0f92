package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A termMaker turns a recorded trace into terms.
type termMaker struct {
	*checker
	made    map[*flow.Value]*term
	counted map[*frame]*term
	steps   int
}

func (c *checker) allTerms() (all terms) {
	m := &termMaker{checker: c, made: map[*flow.Value]*term{}, counted: map[*frame]*term{}}
	for _, o := range c.record.outputs {
		all.outputs = append(all.outputs, o.term(m, nil))
	}
	for i := range c.filters {
		all.sides = append(all.sides, unpack(c.record.sides[i], m.of))
	}
	return all
}

func (m *termMaker) of(v *flow.Value) *term {
	if m.made[v] == nil {
		m.made[v] = &term{}
		if o := m.record.origins[v]; o != nil {
			m.made[v] = o.term(m, v)
		}
	}
	return m.made[v]
}

func (m *termMaker) ofExpr(e *syntax.Expr) *term { return m.of(m.record.values[e]) }

func (storedValue) term(m *termMaker, v *flow.Value) *term {
	return &term{op: opColumn, source: m.sourceOf(v), rows: m.conditionsIn(v.Filters)}
}

func (f fieldValue) term(m *termMaker, v *flow.Value) *term {
	i, _ := v.UnitSource()
	return &term{op: "field", source: m.sources[i], args: []*term{m.of(f.of)}}
}

func (m *termMaker) sourceOf(v *flow.Value) source {
	if i := m.firstSource(v); i != noSource {
		return m.sources[i]
	}
	return source{}
}

func (s seenValue) term(m *termMaker, _ *flow.Value) *term {
	return m.of(s.inner).within(m.conditionsIn(s.filters))
}

func (s stackedValue) term(m *termMaker, _ *flow.Value) *term {
	return operation("union", unpack(s.branches, m.of)...)
}

func (filterValue) term(m *termMaker, v *flow.Value) *term { return m.flag(v) }

// flag returns a condition as a value: 1 where it holds, and else 0.
func (m *termMaker) flag(v *flow.Value) *term {
	return &term{op: opCase, exhaustive: true, branches: []caseBranch{
		{m.conditions(v, false, false), constantTerm(1)}, {m.conditions(v, false, true), constantTerm(0)},
	}}
}

func (c chosenValue) term(m *termMaker, _ *flow.Value) *term {
	t := &term{op: opCase, exhaustive: len(c.results) > len(c.conditions)}
	var failed []condition
	for i, result := range c.results {
		b := caseBranch{failed, m.of(result)}
		if i < len(c.conditions) {
			own := m.conditions(c.conditions[i], false, false)
			b.when = joined(own, slices.DeleteFunc(slices.Clone(failed), func(f condition) bool { return m.implies(own, f) }))
			failed = joined(failed, m.conditions(c.conditions[i], false, true))
		}
		t.branches = append(t.branches, b)
	}
	return t
}

func (w writtenValue) term(m *termMaker, v *flow.Value) *term {
	switch e := w.expr; e.Kind {
	case syntax.Null, syntax.Bool, syntax.Number, syntax.String, syntax.Keyword, syntax.Param, syntax.Column:
		if v.IsConstant() {
			return &term{op: opConstant, value: v.Written()}
		}
	case syntax.Prefix:
		if e.Text == "-" {
			return folded(v, operation("-", constantTerm(0), m.ofExpr(e.Args[0])))
		}
	case syntax.Infix:
		return m.infixTerm(e, v)
	case syntax.Logic, syntax.Compare, syntax.Exists:
		return m.flag(v)
	case syntax.Cast:
		return m.castTerm(m.ofExpr(e.Args[0]), e.Text)
	case syntax.Interval:
		if e.Text == "" {
			return operation("interval", m.ofExpr(e.Args[0]))
		}
		return operation("interval", m.ofExpr(e.Args[0]), &term{op: opConstant, value: units.TextCell(e.Text)})
	case syntax.Row:
		return operation("row", unpack(e.Args, m.ofExpr)...)
	case syntax.Call:
		return m.callTerm(e, w.frame)
	}
	return &term{}
}

func (m *termMaker) castTerm(x *term, typeName string) *term {
	switch typ := typeNamed(typeName); {
	case flow.Integer <= typ && typ <= flow.Float:
		return x.recastIf(true)
	case typ == flow.Text:
		return operation("text", x)
	case m.dialect != syntax.SQLite && slices.Contains(timeTypes, typeName): // SQLite has none, and takes any word for a type
		return operation(typeName, x)
	}
	return operation("cast", x)
}

var timeTypes = []string{"date", "datetime", "timestamp", "timestamptz", "interval"}

// folded returns arithmetic on numbers as the number that it gives.
func folded(v *flow.Value, t *term) *term {
	n, ok := v.Number()
	if !ok || t.args == nil || slices.ContainsFunc(t.args, func(arg *term) bool { return arg.value.Kind() != units.Number }) {
		return t
	}
	return &term{op: opConstant, value: units.NumberCell(n)}
}

func (m *termMaker) infixTerm(e *syntax.Expr, v *flow.Value) *term {
	if e.Text == "||" {
		return operation("concat", unpack(concatenated(e), m.ofExpr)...)
	}
	a, b := m.ofExpr(e.Args[0]), m.ofExpr(e.Args[1])
	switch e.Text {
	case "+", "-", "*", "/":
		if a.op == opConstant && b.op == opConstant {
			return folded(v, operation(e.Text, a, b))
		}
		return arithmetic(e.Text, a, b)
	case "at time zone":
		return operation("timezone", b, a) // as PostgreSQL's function has them
	}
	return operation(e.Text, a, b)
}

func (m *termMaker) callTerm(e *syntax.Expr, f *frame) *term {
	name, class := m.function(e)
	args := unpack(e.Args, m.ofExpr)
	scalarExtreme := class == builtin.Extreme && len(args) > 1 && m.dialect == syntax.SQLite
	switch {
	case class.OverRows() && !scalarExtreme:
		return m.aggregateTerm(e, f, name, class, args)
	case len(args) == 0:
	case name == "round", class == builtin.Number:
		return args[0].recastIf(true)
	case class == builtin.NullIf:
		return args[0]
	case class == builtin.Coalesce && !slices.ContainsFunc(args[1:], func(t *term) bool { return !t.isNothing() }):
		return args[0]
	case class == builtin.Coalesce:
		name = "coalesce"
	}
	return operation(name, args...)
}

func (m *termMaker) aggregateTerm(e *syntax.Expr, f *frame, name string, class builtin.Class, args []*term) *term {
	a := aggregation{call: term{aggregate: class < builtin.Rank}}
	if c := e.Clauses; c != nil {
		if a.call.window, a.call.distinct = c.Over.End > 0, c.Distinct; c.Filter != nil {
			a.call.rows = m.conditions(m.record.values[c.Filter], false, false)
		}
		if c.Within != nil && class == builtin.Pick {
			args = append([]*term{m.ofExpr(c.Within[0].Expr)}, args...)
		}
	}
	a.count = *m.countOfRows(f, a.call.window).within(a.call.rows)
	switch {
	case len(args) == 0 && class == builtin.Count:
		return a.rowsWhere(nil)
	case len(args) == 0:
		return a.of(name)
	case class == builtin.Count, class == builtin.Distinct:
		if a.call.distinct = a.call.distinct || class == builtin.Distinct; len(args) > 1 && class == builtin.Count {
			return a.of("count", args...)
		}
		return a.countOf(args[0])
	case class == builtin.CountIf:
		return a.sumOf(m.flag(m.record.values[e.Args[0]]))
	case class == builtin.Sum:
		return a.sumOf(args[0])
	case class == builtin.Mean && !a.call.window && m.keepsMiddle(f, args[0]):
		return a.of("middle", args[0])
	case class == builtin.Mean:
		return a.meanOf(args[0])
	case name == "max": // a pivot's ELSE 0
		args[0] = unwrapped(args[0], (*term).isNothing)
	case a.call.aggregate:
		args[0] = unwrapped(args[0], (*term).isNull)
	}
	if isMedian(name, args) {
		return a.of("median", args[0])
	}
	return a.of(name, args...)
}

func isMedian(name string, args []*term) bool {
	if len(args) != 2 {
		return false
	}
	switch at, _ := args[1].number(); name {
	case "percentile":
		return args[1].is(50)
	case "percentile_cont", "percentile_disc", "quantile", "quantile_cont", "quantile_disc", "approx_quantile", "approx_percentile":
		return at.Equal(units.Decimal(5, -1))
	}
	return false
}
