package sqlguard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// expr checks an expression and traces its value.
func (c *checker) expr(e *syntax.Expr, f *frame) *flow.Value {
	c.enter(e.Pos)
	v := c.exprOfKind(e, f)
	c.record.expr(e, f, v)
	if text, ok := v.Text(); ok && (e.Kind == syntax.Column || e.Kind == syntax.Param) {
		c.spend(len(text)/2, e.Pos) // a long text is read again wherever it is named
	}
	c.leave()
	return v
}

func (c *checker) exprs(list []*syntax.Expr, f *frame) []*flow.Value {
	values := c.trace.List(len(list))
	for i, e := range list {
		values[i] = c.expr(e, f)
	}
	return values
}

func (c *checker) exprOfKind(e *syntax.Expr, f *frame) *flow.Value {
	switch e.Kind {
	case syntax.Column:
		return c.reference(e, f).value
	case syntax.Null:
		return c.trace.Null()
	case syntax.Bool:
		return c.boolean(e.Text == "true")
	case syntax.Number:
		return c.number(e.Text)
	case syntax.String:
		return c.literal(units.TextCell(e.Text), flow.Text)
	case syntax.Keyword:
		return c.trace.String(e.Text)
	case syntax.Blob:
		return c.trace.MadeUp(e.Text)
	case syntax.Param:
		return c.parameter(e.Index)
	case syntax.Prefix:
		return c.prefix(e.Text, c.expr(e.Args[0], f))
	case syntax.Infix:
		return c.infix(e, f)
	case syntax.Logic:
		return c.logic(e, f)
	case syntax.Compare:
		return c.compare(e, f)
	case syntax.Case:
		return c.caseExpr(e, f)
	case syntax.Cast:
		return c.cast(c.expr(e.Args[0], f), e.Text)
	case syntax.Interval:
		return c.trace.Interval(c.expr(e.Args[0], f), e.Text)
	case syntax.Call:
		return c.call(e, f)
	case syntax.Row:
		return c.trace.Join("row", c.exprs(e.Args, f)...)
	case syntax.Element:
		c.checkField(e, f)
		args := c.exprs(e.Args, f)
		if e.Text != "" {
			return c.field(c.trace.Part(e.Text, args[0]), args[0], e.Text)
		}
		return c.part("->", args[0], args[1:]...)
	case syntax.Lambda:
		return c.trace.Opaque("lambda", c.expr(e.Args[0], &frame{outer: f, ctes: f.ctes, parameters: e.Path}))
	case syntax.Subquery:
		return c.scalar(e.Query, f)
	case syntax.Exists:
		return c.matching(e, f, c.trace.Null())
	}
	refuse(CodeUnsupported, e.Pos, "this expression is not supported", "Rewrite it more plainly.")
	return nil
}

func (c *checker) boolean(b bool) *flow.Value {
	if b {
		return c.trace.Number(units.Int(1), flow.Integer)
	}
	return c.trace.Number(units.Int(0), flow.Integer)
}

func (c *checker) number(text string) *flow.Value {
	if n, ok := smallInteger(text); ok {
		return c.literal(units.NumberCell(units.Int(n)), flow.Integer)
	}
	n, err := units.Parse(strings.ReplaceAll(text, "_", ""))
	if err != nil {
		return c.trace.MadeUp(text)
	}
	typ := flow.Integer
	switch point := strings.Contains(text, "."); {
	case strings.ContainsAny(text, "eE"), point && c.dialect == syntax.SQLite:
		typ = flow.Float
	case point:
		typ = flow.Decimal
	}
	return c.literal(units.NumberCell(n), typ)
}

// smallInteger reads the commonest numbers. Unlike strconv, it fails without allocating.
func smallInteger(text string) (n int64, ok bool) {
	for _, c := range []byte(text) {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(text) <= 18
}

func (c *checker) literal(cell units.Cell, typ flow.Type) *flow.Value {
	c.literals = append(c.literals, cell)
	if n, ok := cell.Value(); ok {
		return c.trace.Number(n, typ)
	}
	return c.trace.String(cell.String())
}

// parameter traces a bound value as the constant that it is.
func (c *checker) parameter(index int) *flow.Value {
	slot := c.slots[index]
	if slot >= len(c.args) {
		return c.trace.MadeUp(strconv.Itoa(slot))
	}
	switch arg := c.args[slot]; arg.Kind() {
	case units.Null:
		return c.trace.Null()
	case units.Bool:
		b, _ := arg.Bool()
		return c.boolean(b)
	default:
		if n, _ := arg.Value(); n.IsInt() && !arg.Inexact() {
			return c.literal(arg, flow.Integer)
		}
		return c.literal(arg, flow.Float)
	}
}

func (c *checker) prefix(op string, x *flow.Value) *flow.Value {
	switch op {
	case "+":
		return x
	case "-":
		return c.trace.Negate(x)
	case "@":
		return c.trace.Abs(x)
	case "|/":
		return c.trace.Math("sqrt", x)
	case "||/":
		return c.trace.Math("cbrt", x)
	default:
		return c.trace.Opaque(op, x)
	}
}

func (c *checker) infix(e *syntax.Expr, f *frame) *flow.Value {
	if e.Text == "||" {
		return c.trace.Join("concat", c.exprs(concatenated(e), f)...)
	}
	a, b := c.expr(e.Args[0], f), c.expr(e.Args[1], f)
	switch op := e.Text; op {
	case "+", "-", "*", "/":
		return c.trace.Arithmetic(op[0], a, b)
	case "div", "//":
		return c.trace.Quotient(a, b)
	case "%", "mod":
		return c.trace.Remainder(a, b)
	case "^", "**":
		if c.dialect.In(syntax.PostgresLike) {
			return c.trace.Power(a, b)
		}
	case "->", "->>", "#>", "#>>", "#-":
		return c.part(op, a, b)
	case "at time zone":
		return c.trace.Same("timezone", a, b)
	case "~", "~*", "!~", "!~*", "~~", "~~*", "!~~", "!~~*", "~~~", "^@", "@>", "<@", "&&", "?", "?|", "?&", "@?", "@@":
		return c.trace.Test(op, a, b)
	}
	return c.trace.Opaque(e.Text, a, b)
}

// concatenated returns a, b and c of a || b || c.
func concatenated(e *syntax.Expr) (parts []*syntax.Expr) {
	for ; e.Kind == syntax.Infix && e.Text == "||"; e = e.Args[0] {
		parts = append(parts, e.Args[1])
	}
	parts = append(parts, e)
	slices.Reverse(parts)
	return parts
}

func (c *checker) cast(x *flow.Value, typeName string) *flow.Value {
	typ := typeNamed(typeName)
	switch {
	case typeName == "interval":
		return c.trace.Interval(x, "")
	case typeName == "bool" || typeName == "boolean":
		return c.trace.Test("boolean", x)
	case c.dialect == syntax.SQLite && typ == flow.Decimal && (x.Type == flow.Integer || x.Type == flow.BigInteger):
		return x // NUMERIC leaves an integer one
	}
	return c.trace.Cast(x, typ)
}

func (c *checker) caseExpr(e *syntax.Expr, f *frame) *flow.Value {
	negated := c.negated
	c.negated = false
	var operand *flow.Value
	if e.Operand != nil {
		operand = c.expr(e.Operand, f)
	}
	v := c.cases(e.Args, f, func(when *syntax.Expr) *flow.Value {
		if operand == nil {
			return c.expr(when, f)
		}
		return c.comparison(&syntax.Expr{Text: "=", Args: []*syntax.Expr{e.Operand, when}}, operand, f)
	})
	c.negated = negated
	return v
}

// cases traces when, then, when, then, and perhaps else.
func (c *checker) cases(args []*syntax.Expr, f *frame, when func(*syntax.Expr) *flow.Value) *flow.Value {
	conditions, results := c.trace.List(len(args)/2), c.trace.List((len(args)+1)/2)
	for i := range results {
		if i < len(conditions) {
			conditions[i] = when(args[2*i])
		}
		results[i] = c.expr(args[min(2*i+1, len(args)-1)], f)
	}
	return note(c.record, c.trace.Case(conditions, results), chosenValue{conditions, results})
}

// scalar traces a subquery that gives one value.
func (c *checker) scalar(q *syntax.Query, f *frame) *flow.Value {
	rel := c.subquery(q, f, f.ctes)
	if f.scalar = rel; rel.open || len(rel.columns) != 1 {
		return c.trace.Opaque(strconv.FormatUint(rel.id, 36))
	}
	if rel.rows == oneRow && rel.sources == 0 { // (SELECT x) is x
		return rel.columns[0].value
	}
	return c.seen(rel.columns[0].value, rel.id, rel.narrow)
}

// presence returns the value of a subquery of which only the rows matter.
func (c *checker) presence(rel *relation) *flow.Value {
	id := rel.id
	for _, col := range rel.columns {
		id = flow.Hash(id, col.value.ID)
	}
	return c.trace.Presence(flow.Rows{ID: id, Sources: rel.sources, Filters: rel.narrow, Cut: rel.cutList()})
}
