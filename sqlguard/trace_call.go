package sqlguard

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// function returns the name and class of a call's function, if it is allowed.
func (c *checker) function(e *syntax.Expr) (string, builtin.Class) {
	path := e.Path
	if len(path) == 2 && c.dialect == syntax.Postgres && path[0].Key == "pg_catalog" {
		path = path[1:]
	}
	name := joinKeys(path)
	class := c.functions[name]
	switch {
	case c.trusted && class == 0:
		return name, builtin.Opaque
	case c.dialect == syntax.MySQL && path[0].Quote != 0 && !c.hostFunctions[name]:
		// In quotes it may be a stored function that has a built-in one's name.
		refuse(CodeFunction, e.Pos, "a function's name cannot be quoted", "Remove the quotes.")
	case name == "columns" && c.dialect == syntax.DuckDB:
		refuse(CodeUnsupported, e.Pos, "COLUMNS is not supported", "Name the columns.")
	case class == 0:
		refuse(CodeFunction, e.Pos, "the function "+shown(e.Path...)+" is not allowed in "+string(c.name),
			suggest(path[len(path)-1].Key, slices.Collect(maps.Keys(c.functions)), ""))
	}
	return name, class
}

// method returns f(x, ...) for DuckDB's x.f(...). With arguments and no schema,
// there is no telling that from a function of a schema x.
func (c *checker) method(e *syntax.Expr) *syntax.Expr {
	last := len(e.Path) - 1
	if c.dialect != syntax.DuckDB || last == 0 || len(e.Args) > 0 && !c.hasSchema || c.hostFunctions[joinKeys(e.Path)] || c.trusted {
		return e
	}
	if e.Clauses != nil && e.Clauses.Over.End > 0 { // DuckDB takes x for a schema here, and not for an argument
		refuse(CodeUnsupported, e.Pos, "a window function cannot be called with a dot", "Write f(x) OVER (...).")
	}
	call := *e
	call.Path = e.Path[last:]
	call.Args = append([]*syntax.Expr{{Kind: syntax.Column, Pos: e.Pos, Path: e.Path[:last]}}, e.Args...)
	return &call
}

func (c *checker) call(e *syntax.Expr, f *frame) *flow.Value {
	e = c.method(e)
	name, class := c.function(e)
	if class == builtin.Series && c.dialect == syntax.DuckDB && name != "generate_subscripts" && !isShortSeries(e.Args) {
		refuse(CodeFunction, e.Pos, "outside FROM, "+name+" builds a list of any size", "Call it in FROM.")
	}
	v := c.apply(e, name, class, f)
	c.record.expr(e, f, v)
	f.multiplies = f.multiplies || class == builtin.Series || class == builtin.Unnest && !v.IsData()
	return v
}

func (c *checker) apply(e *syntax.Expr, name string, class builtin.Class, f *frame) *flow.Value {
	negated := c.negated
	c.negated = false
	var v *flow.Value
	switch {
	case class == builtin.Extreme && len(e.Args) > 1 && c.dialect == syntax.SQLite && e.Clauses == nil:
		v = c.trace.Choose(name, c.exprs(e.Args, f)...)
	case class.OverRows():
		v = c.aggregate(e, name, class, f)
	case e.Clauses != nil:
		rows, others := c.over(e.Clauses, f)
		v = c.trace.Pick(name, rows, c.trace.Opaque(name, append(others, c.exprs(e.Args, f)...)...))
	case class == builtin.If && len(e.Args) > 1:
		v = c.cases(e.Args, f, func(when *syntax.Expr) *flow.Value { return c.expr(when, f) })
	default:
		args := c.exprs(e.Args, f)
		c.checkSize(e, name, class, args)
		v = c.scalarCall(name, class, args)
	}
	c.negated = negated
	return v
}

// isShortSeries reports whether a series runs between small whole numbers, or by a day or more.
func isShortSeries(args []*syntax.Expr) bool {
	isSmall := func(e *syntax.Expr) bool {
		return (e.Kind == syntax.Number || e.Kind == syntax.String) && len(e.Text) <= 4 && strings.Trim(e.Text, "0123456789") == ""
	}
	if len(args) == 3 && args[2].Kind == syntax.Interval {
		unit := strings.TrimSuffix(args[2].Text, "s")
		return isSmall(args[2].Args[0]) && slices.Contains([]string{"day", "week", "month", "quarter", "year"}, unit)
	}
	return !slices.ContainsFunc(args, func(e *syntax.Expr) bool { return !isSmall(e) })
}

// wideField matches a directive that could pad to 1,000 characters or more.
var wideField = regexp.MustCompile(`%[^a-zA-Z%]*(\*|\d{4})|\{[^}]*(\{|\d{4})`)

// checkSize refuses a call that would allocate as much as an argument asks for.
func (c *checker) checkSize(e *syntax.Expr, name string, class builtin.Class, args []*flow.Value) {
	switch {
	case c.trusted:
	case (name == "lpad" || name == "rpad") && len(args) > 1:
		if n, ok := args[1].Number(); !ok || n.Cmp(units.Int(1000)) >= 0 || !isWritten(e.Args[1]) {
			refuse(CodeFunction, e.Pos, name+" could build a text of any size", "Give it a plain length under 1000.")
		}
	case class == builtin.Print && len(args) > 0:
		if format, ok := args[0].Pattern(); !ok || !isWritten(e.Args[0]) || wideField.MatchString(format) {
			refuse(CodeFunction, e.Pos, name+" could build a text of any size", "Give it a plain format, with widths under 1000.")
		}
	}
}

func isWritten(e *syntax.Expr) bool {
	return e.Kind == syntax.Number || e.Kind == syntax.String || e.Kind == syntax.Param || e.Kind == syntax.Column && e.Path[0].Quote == '"'
}

// fewest is how many arguments a class needs. With fewer, the engine will refuse the call.
var fewest = [builtin.Sum]int{
	builtin.Coalesce: 1, builtin.Choose: 1, builtin.NullIf: 2, builtin.Same: 1, builtin.Round: 1, builtin.Abs: 1,
	builtin.Number: 1, builtin.Power: 2, builtin.Remainder: 2, builtin.Quotient: 2, builtin.Bucket: 1, builtin.Measure: 1,
	builtin.Search: 2, builtin.Part: 1, builtin.Replace: 2, builtin.Pad: 2, builtin.Print: 1, builtin.Picture: 2,
	builtin.Field: 1, builtin.Extract: 2, builtin.Clock: 1, builtin.Elapsed: 1, builtin.Interval: 1, builtin.Unnest: 1,
}

func (c *checker) scalarCall(name string, class builtin.Class, args []*flow.Value) *flow.Value {
	t := &c.trace
	if len(args) < fewest[class] {
		class = builtin.Opaque
	}
	switch class {
	case builtin.Coalesce:
		return t.Choose("coalesce", args...)
	case builtin.Choose:
		return t.Choose(name, args...)
	case builtin.NullIf:
		return t.NullIf(args[0], args[1])
	case builtin.Same:
		return t.Same(name, args[0], args[1:]...)
	case builtin.Round:
		return c.round(name, args)
	case builtin.Abs:
		return t.Abs(args[0])
	case builtin.Number:
		return t.Cast(args[0], flow.Decimal)
	case builtin.Power:
		return t.Power(args[0], args[1])
	case builtin.Remainder:
		return t.Remainder(args[0], args[1])
	case builtin.Quotient:
		return t.Quotient(args[0], args[1])
	case builtin.Math:
		return t.Math(name, args...)
	case builtin.Test:
		return t.Test(name, args...)
	case builtin.Measure, builtin.Bucket:
		return t.Measure(name, args[0], args[1:]...)
	case builtin.Search:
		return t.Measure(name, args[1], args[0])
	case builtin.Part:
		return c.part(name, args[0], args[1:]...)
	case builtin.Replace:
		if len(args) == 2 {
			return t.Part(name, args[0], args[1])
		}
		return t.Replace(name, args[0], args[2], args[1])
	case builtin.Pad:
		return t.Pad(name, args[0], args[2:]...)
	case builtin.Join:
		return t.Join(name, args...)
	case builtin.Print:
		return t.Print(name, args[0], args[1:]...)
	case builtin.Picture:
		return t.Picture(name, args[0], args[1])
	case builtin.Series:
		return t.Series(name, args...)
	case builtin.Unnest:
		return t.Unnest(name, args...)
	default:
		return c.timeCall(name, class, args)
	}
}

func (c *checker) round(name string, args []*flow.Value) *flow.Value {
	v := c.trace.Round(name, args[0], args[1:]...)
	if c.dialect == syntax.SQLite && name == "round" {
		return c.trace.Cast(v, flow.Float)
	}
	return v
}

func (c *checker) timeCall(name string, class builtin.Class, args []*flow.Value) *flow.Value {
	t, last := &c.trace, len(args)-1
	switch class {
	case builtin.Now:
		return t.Now()
	case builtin.Time:
		return t.Moment(name, flow.Time, name == "datetime", args...)
	case builtin.Instant:
		if name == "unixepoch" {
			return t.Moment(name, flow.Integer, true, args...)
		}
		return t.Moment(name, flow.Float, true, args...)
	case builtin.Field:
		return t.Moment(name, flow.Integer, false, args[0])
	case builtin.Extract:
		field, _ := args[0].Text()
		field = syntax.LowerASCII(field)
		return t.Moment(field, flow.Float, field == "epoch", args[1])
	case builtin.Clock:
		if _, formatFirst := args[0].Text(); name == "strftime" && (c.dialect == syntax.SQLite || formatFirst) {
			return t.Clock(name, args[1:], args[0])
		}
		return t.Clock(name, args[:1], args[min(1, last)])
	case builtin.Elapsed:
		if last == 0 {
			return t.Elapsed(name, t.Now(), args[0])
		}
		return t.Elapsed(name, args[last-1], args[last], args[:last-1]...)
	case builtin.Interval:
		if last == 0 {
			return t.Interval(args[0], name)
		}
	}
	return t.Opaque(name, args...)
}

// over traces a call's clauses, and returns its rows and the expressions that order them.
func (c *checker) over(clauses *syntax.Clauses, f *frame) (rows flow.Rows, others []*flow.Value) {
	rows = f.rows
	if clauses == nil {
		f.aggregated = true
		return rows, nil
	}
	if clauses.Filter != nil {
		v := c.expr(clauses.Filter, f)
		rows.ID, rows.Filters = flow.Hash(rows.ID, v.ID), v.Filters
	}
	if clauses.Distinct {
		rows.ID++
	}
	if rows.Window = clauses.Over.End > 0; rows.Window {
		rows.ID = flow.HashText(rows.ID, c.sql[clauses.Over.Start:clauses.Over.End])
		c.work += (clauses.Over.End - clauses.Over.Start) / 16
	} else {
		f.aggregated = true
	}
	others = c.exprs(clauses.Others, f)
	for _, o := range clauses.Within {
		if o.Expr != nil {
			others = append(others, c.expr(o.Expr, f))
		}
	}
	for _, v := range others {
		rows.ID = flow.Hash(rows.ID, v.ID)
	}
	return rows, others
}

func (c *checker) aggregate(e *syntax.Expr, name string, class builtin.Class, f *frame) *flow.Value {
	t := &c.trace
	aliases := f.aliases
	f.aliases = min(aliases, aliasesLast)
	args := c.exprs(e.Args, f)
	rows, others := c.over(e.Clauses, f)
	f.aliases = aliases
	if e.Clauses != nil && e.Clauses.Within != nil && class == builtin.Pick {
		args = append([]*flow.Value{others[len(others)-1]}, args...) // percentile_cont(0.5) WITHIN GROUP (ORDER BY x)
	}
	switch {
	case class == builtin.Count, class == builtin.Distinct:
		return t.Count("count", rows, class == builtin.Distinct || e.Clauses != nil && e.Clauses.Distinct, args...)
	case class == builtin.Rank, class == builtin.Share:
		return t.Rank(name, rows, class == builtin.Share, append(others, args...)...)
	case len(args) == 0:
		return t.Opaque(name)
	}
	switch class {
	case builtin.Sum:
		return t.Sum(name, rows, args[0])
	case builtin.CountIf:
		return t.Sum("count", rows, t.Test(name, args[0]))
	case builtin.Mean:
		return t.Mean("avg", rows, args[0])
	case builtin.Extreme:
		return t.Extreme(name, rows, args[0])
	case builtin.Pick:
		return t.Pick(name, rows, args[0], args[1:]...)
	case builtin.Deviation, builtin.Statistic:
		return t.Spread(name, rows, class == builtin.Deviation, args...)
	case builtin.Collect:
		return t.Collect(name, rows, t.Join(name, args...))
	case builtin.Shift:
		v := t.Pick(name, rows, args[0], args[1:]...)
		if len(args) > 2 {
			return t.Choose("coalesce", v, args[2])
		}
		return v
	default:
		return t.Pick(name, rows, t.Opaque(name, args...))
	}
}
