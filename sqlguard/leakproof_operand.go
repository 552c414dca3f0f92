package sqlguard

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A family is a set of types that compare with each other without a cast that can fail.
type family uint8

const (
	fallible family = iota // working the value out, or comparing it, may fail
	nulls
	literals // text in quotes, or bound: the engine reads it as the other side's type
	integers
	decimals
	floats
	texts
	times
	booleans
	labels // UUIDs and enums
	totals // aggregates and windows, which see only the viewer's rows
)

func familyOf(d syntax.Dialect, column Column) family {
	spelled := syntax.LowerASCII(column.Type)
	name, _, _ := strings.Cut(strings.ReplaceAll(spelled, "(", " "), " ")
	switch typ := typeNamed(name); {
	case column.Virtual:
		return fallible
	case d == syntax.SQLite: // where any two values compare
		return texts
	case strings.HasSuffix(spelled, "]"), strings.Contains(spelled, " collate "):
		return fallible
	case slices.Contains([]string{"money", "time", "timetz", "hugeint"}, name):
		return fallible
	case name == "boolean":
		return booleans
	case name == "uuid" || len(column.Values) > 0:
		return labels
	case name == "citext":
		return texts
	case typ == flow.Decimal && d.In(syntax.DuckDB|syntax.Trino): // widening one to a constant's scale can overflow
		return fallible
	default:
		return families[typ]
	}
}

var families = map[flow.Type]family{
	flow.Integer: integers, flow.BigInteger: integers, flow.Decimal: decimals, flow.Float: floats, flow.Text: texts, flow.Time: times,
}

// An operand is what is known of one side of a comparison. The zero operand may fail.
type operand struct {
	family   family
	constant bool
	computed bool   // it is a function of columns
	text     string // of a literal
	table    *item  // set if it reads one column of this table, and is NULL where that is
}

func constant(f family) operand { return operand{family: f, constant: true} }

func (p *prover) comparable(a, b operand) bool {
	if a.constant && !b.constant {
		a, b = b, a
	}
	switch {
	case a.family == fallible || b.family == fallible:
		return false
	case (a.computed || b.computed) && !b.constant:
		return false // engines carry an equality's expressions over to other tables
	case p.dialect == syntax.SQLite, b.family == nulls:
		return true
	case a.family == totals:
		return isNumeric(b.family)
	case b.family == literals:
		return p.readsAs(b.text, a.family)
	case a.family == b.family:
		return a.family != labels || p.dialect == syntax.Postgres
	case b.family == booleans:
		return a.family == integers && p.dialect == syntax.MySQL
	case a.family == integers || b.family == integers:
		return isNumeric(a.family) && isNumeric(b.family)
	}
	return a.family == floats && b.family == decimals && b.constant
}

func isNumeric(f family) bool { return f == integers || f == decimals || f == floats }

// readsAs reports whether an engine takes a literal for a value of a family, or else fails before it reads a row.
func (p *prover) readsAs(text string, f family) bool {
	switch {
	case p.dialect == syntax.Postgres, f == texts, f == literals:
		return true
	case f == times:
		return isTime(text)
	}
	return p.dialect == syntax.MySQL && (f == labels || isNumeric(f) && numberFamily(text) != fallible)
}

func isTime(text string) bool {
	return text >= "1000" && slices.ContainsFunc([]string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05"}, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil && !strings.Contains(text, ",")
	})
}

var plainNumber = regexp.MustCompile(`^-?\d{1,18}(\.\d{1,12})?$`)

func numberFamily(text string) family {
	switch {
	case !plainNumber.MatchString(text):
		return fallible
	case strings.Contains(text, "."):
		return decimals
	}
	return integers
}

func (p *prover) operand(e *syntax.Expr, at place) operand {
	const deepest = 8 // which also keeps a chain of intervals within the calendar
	if e.Collated || p.nesting >= deepest || p.exhausted(1) {
		return operand{}
	}
	p.nesting++
	defer func() { p.nesting-- }()
	switch e.Kind {
	case syntax.Null:
		return constant(nulls)
	case syntax.Bool:
		return constant(booleans)
	case syntax.Number:
		return constant(numberFamily(e.Text))
	case syntax.String, syntax.Keyword:
		return operand{family: literals, constant: true, text: e.Text}
	case syntax.Param:
		return p.argument(p.slots[e.Index])
	case syntax.Prefix:
		if e.Text == "-" && e.Args[0].Kind == syntax.Number {
			return p.operand(e.Args[0], at)
		}
	case syntax.Column:
		if p.dialect == syntax.SQLite && (isColumn(e, "true") || isColumn(e, "false")) && !p.visible(at.frame, e.Path) {
			return constant(booleans)
		}
		return p.named(e, at)
	case syntax.Subquery:
		return p.extremeOf(e.Query)
	case syntax.Cast:
		return p.castToTime(e, at)
	case syntax.Infix:
		if e.Text == "+" || e.Text == "-" {
			return p.shifted(e, at)
		}
	case syntax.Call:
		return p.called(e, at)
	}
	return operand{}
}

func (p *prover) argument(slot int) operand {
	if p.uses[slot] > 1 && p.dialect.In(syntax.PostgresLike) {
		return operand{} // another use could give it a type, to which the column would be cast
	}
	switch arg := p.args[slot]; arg.Kind() {
	case units.Null:
		return constant(nulls)
	case units.Bool:
		return constant(booleans)
	case units.Number:
		n, _ := arg.Value()
		return constant(numberFamily(n.String()))
	default:
		return operand{family: literals, constant: true, text: arg.String()}
	}
}

// castToTime reads DATE '2026-03-01' and created_at::date.
func (p *prover) castToTime(e *syntax.Expr, at place) operand {
	x := p.operand(e.Args[0], at)
	isTimeType := slices.Contains([]string{"date", "datetime", "timestamp", "timestamptz"}, e.Text)
	if !isTimeType || x.family != times && (x.family != literals || !isTime(x.text)) {
		return operand{}
	}
	return x.through(times)
}

// through returns the result of a function of x that cannot fail.
func (x operand) through(result family) operand {
	return operand{family: result, constant: x.constant, computed: !x.constant, table: x.table}
}

// shortInterval matches lengths that cannot carry a time out of any engine's calendar.
var shortInterval = regexp.MustCompile(`(?i)^-?(\d{1,2} *(year|quarter)|\d{1,3} *month|\d{1,4} *(week|day|hour|minute|second))s? *$`)

// shifted reads current_date - INTERVAL '30 days', or date_sub of the same two.
func (p *prover) shifted(e *syntax.Expr, at place) operand {
	if len(e.Args) != 2 {
		return operand{}
	}
	var length string
	switch by := e.Args[1]; {
	case by.Kind == syntax.Number && p.dialect.In(syntax.PostgresLike):
		length = by.Text + " days"
	case by.Kind == syntax.Interval && (by.Args[0].Kind == syntax.Number || by.Args[0].Kind == syntax.String):
		length = by.Args[0].Text + " " + by.Text
	case by.Kind == syntax.Cast && by.Text == "interval" && by.Args[0].Kind == syntax.String:
		length = by.Args[0].Text
	}
	if from := p.operand(e.Args[0], at); from.family == times && from.constant && shortInterval.MatchString(length) {
		return from
	}
	return operand{}
}

// longestSetting bounds a pattern or a format, so that it makes nothing too large.
const longestSetting = 200

// A signature describes a function that has a result for every value of one family.
type signature struct {
	takes, gives family
	at           int // which argument is the value; any before it names a field of a time
}

var totalFunctions = map[string]signature{
	"lower": {texts, texts, 0}, "upper": {texts, texts, 0}, "trim": {texts, texts, 0}, "length": {texts, integers, 0},
	"date": {times, times, 0}, "year": {times, integers, 0}, "quarter": {times, integers, 0}, "month": {times, integers, 0},
	"date_trunc": {times, times, 1}, "extract": {times, integers, 1}, "date_part": {times, integers, 1},
}

// SQLite's functions of times and texts answer NULL to what they cannot read.
var totalInSQLite = strings.Fields("date datetime julianday unixepoch strftime lower upper trim length substr")

var clocks = strings.Fields("current_date current_timestamp localtimestamp now curdate utc_date utc_timestamp")

func (p *prover) called(e *syntax.Expr, at place) operand {
	class, name := p.builtinClass(e), e.Path[0].Key
	switch {
	case class == 0 || e.Clauses != nil:
		return operand{}
	case len(e.Args) == 0 && slices.Contains(clocks, name):
		return constant(times)
	case p.dialect == syntax.MySQL && (name == "date_add" || name == "date_sub"):
		return p.shifted(e, at)
	case class == builtin.Coalesce && len(e.Args) == 2:
		x, otherwise := p.operand(e.Args[0], at), p.operand(e.Args[1], at)
		if !x.constant && otherwise.constant && p.comparable(x, otherwise) {
			return operand{family: x.family, computed: true}
		}
	case p.dialect == syntax.SQLite && slices.Contains(totalInSQLite, name):
		return p.calledInSQLite(e, at)
	}
	s, ok := totalFunctions[name]
	if !ok || len(e.Args) != s.at+1 {
		return operand{}
	}
	fields := []string{"year", "quarter", "month", "week", "day"}
	if s.at > 0 && !slices.Contains(fields, syntax.LowerASCII(p.operand(e.Args[0], at).text)) {
		return operand{}
	}
	if x := p.operand(e.Args[s.at], at); x.family == s.takes || x.family == literals && s.takes == texts {
		return x.through(s.gives)
	}
	return operand{}
}

// calledInSQLite reads a call of which every argument but one is a short constant.
func (p *prover) calledInSQLite(e *syntax.Expr, at place) operand {
	value, result := 0, constant(texts)
	if e.Path[0].Key == "strftime" {
		value = 1
	}
	for i, arg := range e.Args {
		x := p.operand(arg, at)
		isSetting := x.constant && arg.Kind != syntax.Call && len(x.text) <= longestSetting
		if x.family == fallible || i != value && !isSetting {
			return operand{}
		}
		if i == value {
			result = x.through(texts)
		}
	}
	return result
}
