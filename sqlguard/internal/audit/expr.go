package audit

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A value is what is known of an expression.
type value struct {
	typ    dataType
	doubts []*doubt
	// reads are all the columns that it depends on, and measures those of them that do more than choose.
	reads, measures []*column
	column          *column // if it is just that
	data            bool    // it is no constant
	aggregated      bool
	// nested means that it holds a subquery or a window, and so is more than a function of reads.
	nested bool

	statistic statistic
	// weight writes how much stands behind a mean or a rate.
	weight func(*probe) string
	// distinct is where a distinct count was taken.
	distinct *site
	// quoted is a name that SQLite took for a string.
	quoted *syntax.Name
}

// A statistic is a kind of value that cannot be added up, or averaged, like any other.
type statistic uint8

const (
	plain statistic = iota
	mean
	groupRate // a quotient of aggregates
	rowRate
	distinctCount
	rowCount
)

// with returns a copy that has more doubts.
func (v *value) with(doubts ...*doubt) *value {
	copied := *v
	copied.doubts = union(v.doubts, doubts)
	return &copied
}

// merge returns a value that is worked out from others.
func merge(parts ...*value) *value {
	v := &value{}
	for _, part := range parts {
		v.choosesBy(part)
		v.measures = union(v.measures, part.measures)
	}
	return v
}

// choosesBy notes a part that decides the value without flowing into it.
func (v *value) choosesBy(part *value) {
	v.doubts, v.reads = union(v.doubts, part.doubts), union(v.reads, part.reads)
	v.data, v.aggregated, v.nested = v.data || part.data, v.aggregated || part.aggregated, v.nested || part.nested
	if part.quoted != nil {
		v.quoted = part.quoted
	}
}

// keeps notes that the value is another's, rounded or scaled.
func (v *value) keeps(other *value) {
	v.statistic, v.weight, v.distinct = other.statistic, other.weight, other.distinct
}

// masked notes that a value which is not zero no longer clears the doubts.
func masked(doubts []*doubt) []*doubt {
	for _, d := range doubts {
		d.empties = false
	}
	return doubts
}

func (s site) expr(e *syntax.Expr) *value {
	v := s.evaluate(e)
	s.values[e] = v
	return v
}

func (s site) exprs(list []*syntax.Expr) []*value {
	values := make([]*value, len(list))
	for i, e := range list {
		values[i] = s.expr(e)
	}
	return values
}

// condition is expr for a truth, into which no column flows.
func (s site) condition(e *syntax.Expr) *value {
	v := *s.expr(e)
	v.measures = nil
	return &v
}

func (s site) evaluate(e *syntax.Expr) *value {
	switch e.Kind {
	case syntax.Number, syntax.String, syntax.Param:
		return s.constantValue(e)
	case syntax.Column:
		return s.name(e)
	case syntax.Infix:
		return s.arithmetic(e)
	case syntax.Logic:
		return s.logic(e)
	case syntax.Compare:
		return s.comparison(e)
	case syntax.Case:
		return s.choice(e)
	case syntax.Cast:
		return s.cast(e)
	case syntax.Call:
		return s.call(e)
	case syntax.Subquery, syntax.Exists:
		return s.subquery(e)
	case syntax.Prefix:
		return s.expr(e.Args[0]).like()
	default:
		return merge(s.exprs(e.Args)...)
	}
}

// like returns a value of the same kind, which is no longer just a column.
func (v *value) like() *value {
	copied := *v
	copied.column = nil
	return &copied
}

func (s site) constantValue(e *syntax.Expr) *value {
	cell := s.constant(e)
	n, isNumber := cell.Value()
	switch {
	case cell.Kind() == units.Text:
		s.literals = append(s.literals, cell.String())
		return &value{typ: text}
	case !isNumber:
		return &value{}
	case n.IsInt() && (e.Kind == syntax.Param || !strings.ContainsAny(e.Text, ".eE")):
		return &value{typ: integer}
	}
	return &value{typ: fraction}
}

// constant returns the value of a number, a string or a bound parameter, and otherwise NULL.
func (a *auditor) constant(e *syntax.Expr) units.Cell {
	switch v := a.values[e]; {
	case e.Kind == syntax.String:
		return units.TextCell(e.Text)
	case e.Kind == syntax.Number:
		if n, err := units.Parse(e.Text); err == nil {
			return units.NumberCell(n)
		}
	case e.Kind == syntax.Param && e.Index < len(a.Args):
		return a.Args[e.Index]
	case e.Kind == syntax.Column && v != nil && v.quoted != nil:
		return units.TextCell(v.quoted.Text)
	}
	return units.Cell{}
}

func (a *auditor) number(e *syntax.Expr) (units.Value, bool) {
	return a.constant(e).Value()
}

func (a *auditor) isZero(e *syntax.Expr) bool {
	n, ok := a.number(e)
	return ok && n.Sign() == 0
}

func (s site) name(e *syntax.Expr) *value {
	if v := s.reference(e); v != nil {
		return v
	}
	if name := &e.Path[0]; s.Dialect == syntax.SQLite && len(e.Path) == 1 {
		if name.Quote == '"' {
			return &value{typ: text, quoted: name}
		}
		if name.Key == "true" || name.Key == "false" {
			return &value{typ: integer}
		}
	}
	return &value{data: true, nested: true}
}

func (s site) arithmetic(e *syntax.Expr) *value {
	left, right := s.expr(e.Args[0]), s.expr(e.Args[1])
	v := merge(left, right)
	if !slices.Contains([]string{"+", "-", "*", "/", "%"}, e.Text) {
		if masked(v.doubts); e.Text == "||" {
			v.typ = text
		}
		return v
	}
	if v.typ = commonType(left.typ, right.typ); v.typ > fraction {
		v.typ = unknownType
	}
	if !right.data {
		v.keeps(left)
	} else if !left.data && e.Text != "/" {
		v.keeps(right)
	}
	switch e.Text {
	case "+", "-":
		masked(v.doubts)
		v = v.with(union(s.doubtTimeDifference(e), s.doubtQuarter(e))...)
	case "%":
		s.noteRemainder(left)
	case "*":
		s.intendRounding(e)
		v = v.with(s.doubtProductOfSums(e)...)
	case "/":
		v = s.quotient(e, v)
	}
	for _, operand := range e.Args {
		v = v.with(union(s.doubtText(operand, false), s.doubtQuoted(s.values[operand]))...)
	}
	return v
}

func (s site) cast(e *syntax.Expr) *value {
	v := s.expr(e.Args[0]).like()
	if v.typ = typeNamed(s.Dialect, e.Text); v.typ == integer {
		intendDivisions(v.doubts)
	}
	if v.typ < text {
		return v.with(s.doubtText(e.Args[0], false)...)
	}
	return v
}

func (s site) choice(e *syntax.Expr) *value {
	branches := branchesOf(e)
	v := s.oneOf(branches)
	if e.Operand != nil {
		v.choosesBy(s.condition(e.Operand))
	}
	for i := 0; i+1 < len(e.Args); i += 2 {
		v.choosesBy(s.condition(e.Args[i]))
		if e.Operand != nil {
			v = v.with(union(s.doubtSpelling(e.Operand, e.Args[i:i+1], "="), s.doubtWhenNull(e.Operand, e.Args[i]))...)
		}
	}
	if !all(branches[1:], s.isZeroOrNull) {
		masked(v.doubts)
	}
	return v
}

func (a *auditor) isZeroOrNull(e *syntax.Expr) bool { return e.Kind == syntax.Null || a.isZero(e) }

// branchesOf returns the values that a CASE or an IF may take, or nil for anything else.
func branchesOf(e *syntax.Expr) (branches []*syntax.Expr) {
	isIf := e.Kind == syntax.Call && (functionName(e) == "if" || functionName(e) == "iif")
	if e.Kind != syntax.Case && !isIf {
		return nil
	}
	for i, arg := range e.Args {
		if i%2 == 1 || i == len(e.Args)-1 {
			branches = append(branches, arg)
		}
	}
	return branches
}

// oneOf walks expressions of which the value is any one.
func (s site) oneOf(list []*syntax.Expr) *value {
	var values []*value
	for _, e := range list {
		if v := s.expr(e); e.Kind != syntax.Null {
			values = append(values, v)
		}
	}
	v := merge(values...)
	for i, part := range values {
		if i == 0 {
			v.typ = part.typ
		}
		v.typ = commonType(v.typ, part.typ)
	}
	if data := filter(values, func(part *value) bool { return part.data }); len(data) == 1 {
		v.keeps(data[0])
	}
	return v
}

func functionName(e *syntax.Expr) string { return e.Path[len(e.Path)-1].Key }

func (s site) call(e *syntax.Expr) *value {
	name := functionName(e)
	class := s.Functions[name]
	if class == builtin.Extreme && len(e.Args) > 1 && s.Dialect == syntax.SQLite {
		class = builtin.Choose
	}
	switch {
	case class.OverRows():
		return s.overRows(e, class)
	case len(e.Args) == 0:
		return &value{typ: resultTypes[name]}
	case class == builtin.If:
		return s.choice(e)
	case class == builtin.Coalesce || class == builtin.Choose:
		v := s.oneOf(e.Args)
		if !all(e.Args[1:], s.isZeroOrNull) {
			masked(v.doubts)
		}
		return v
	}
	args := s.exprs(e.Args)
	v := merge(args...)
	switch class {
	case builtin.Round:
		if v.typ = fraction; s.Dialect != syntax.SQLite && s.Dialect != syntax.Postgres {
			v.typ = args[0].typ
		}
		if v.keeps(args[0]); name != "round" && name != "ceil" && name != "ceiling" {
			intendDivisions(v.doubts)
		}
		return v
	case builtin.NullIf, builtin.Abs, builtin.Same:
		v.typ = args[0].typ
		v.keeps(args[0])
		return v
	case builtin.Remainder:
		s.noteRemainder(args[0])
	case builtin.Measure, builtin.Search, builtin.Field:
		v.typ = integer
	case builtin.Math, builtin.Power:
		v.typ = fraction
	default:
		v.typ = resultTypes[name]
	}
	masked(v.doubts)
	return v
}

// subquery walks a query within an expression. Its value depends on the outer columns that it mentions.
func (s site) subquery(e *syntax.Expr) *value {
	first := len(s.escaped)
	r := s.query(e.Query, s.within(s))
	v := &value{data: true, nested: true, doubts: r.doubts}
	if e.Kind == syntax.Subquery {
		v = v.with(r.doubtScalar()...)
	}
	for _, c := range s.escaped[first:] {
		if c.item.frame == s.frame {
			v.reads = union(v.reads, []*column{c})
		}
	}
	if e.Kind != syntax.Exists && len(r.outputs) > 0 {
		v.typ, v.measures, v.doubts = r.outputs[0].typ, v.reads, union(v.doubts, r.outputs[0].doubts)
	}
	return v
}
