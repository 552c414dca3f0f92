package sqlguard

import (
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/bypass"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A Query is one SELECT that a Guard accepted, and what the guard learned of
// it. It is immutable, and each method returns a copy. The zero Query never runs.
type Query struct {
	sql     string
	args    []units.Cell
	dialect Dialect
	viewer  Viewer
	scope   []string

	guard      *Guard
	scopeTexts []syntax.Span // where sql holds the host's own conditions

	warnings    []string
	limit       rowLimit
	innerLimits []int
	lineage     lineage
}

// A rowLimit is a LIMIT, FETCH or OFFSET clause.
type rowLimit struct {
	set          bool
	rows, offset int
}

func init() {
	bypass.NewQuery = func(d Dialect, v Viewer, sql string, args []units.Cell) Query {
		return Query{dialect: d, viewer: v, sql: sql, args: args}
	}
}

// SQL returns the statement as it runs: with scopes applied, and without the
// semicolon and comments around it. It is empty for the zero Query.
func (q Query) SQL() string { return q.sql }

// Args returns the values to bind to SQL's parameters, by position: those given
// to Check, and the viewer's that a scope uses.
func (q Query) Args() []units.Cell { return slices.Clone(q.args) }

// DriverArgs is Args as database/sql and pgx take them: nil, bool, int64 or
// string. Any other number is its digits, or on SQLite the nearest float64.
func (q Query) DriverArgs() []any {
	return unpack(q.args, func(arg units.Cell) any {
		v, isNumber := arg.Value()
		n, isInt := v.Int64()
		truth, isBool := arg.Bool()
		switch {
		case arg.Kind() == units.Null:
			return nil
		case isBool:
			return truth
		case isNumber && isInt:
			return n
		case isNumber && q.dialect == SQLite:
			nearest, _ := v.Rat().Float64()
			return nearest
		case isNumber:
			return v.String()
		}
		return arg.String()
	})
}

// Dialect returns the dialect that the statement was checked in.
func (q Query) Dialect() Dialect { return q.dialect }

// Viewer returns the viewer given to CheckFor.
func (q Query) Viewer() Viewer {
	v := q.viewer
	v.Attributes = maps.Clone(v.Attributes)
	return v
}

// Scope describes the row scopes applied, one a table, as "deals: rep_id =
// :viewer.id". It holds none of the viewer's values.
func (q Query) Scope() []string { return slices.Clone(q.scope) }

// Tables returns the tables and views that the statement names, each once, as
// "table" or "schema.table". With Config.Schema they are spelled as there.
func (q Query) Tables() []string { return unpack(q.lineage.tables, tableName.String) }

// Warnings describes arithmetic that may be true to the SQL and wrong for a
// reader: integer division, and Trino's decimal scale.
func (q Query) Warnings() []string { return slices.Clone(q.warnings) }

// Constants returns every number and text written in the statement or bound to it.
func (q Query) Constants() []units.Cell { return slices.Clone(q.lineage.constants) }

// Filters returns every comparison of data with constants, wherever it stands.
func (q Query) Filters() []Filter {
	l := q.lineage
	return unpack(l.filters, l.filter)
}

// Outputs describes the result's columns, in order. What it says of a UNION
// holds for the rows of every branch. It returns nil if the columns cannot be
// counted: a * over a table that Config.Schema does not describe.
func (q Query) Outputs() []Output {
	l := q.lineage
	if l.outputs != nil && len(l.outputs) == 0 {
		return []Output{} // PostgreSQL's SELECT FROM t
	}
	return unpack(l.outputs, l.output)
}

// Limit returns the LIMIT that bounds the result, if there is one. A limit that
// is not a plain number, or whose rows are filtered afterwards, is reported as 0,
// which every result fills.
func (q Query) Limit() (n int, ok bool) { return q.limit.rows, q.limit.set }

// Offset returns how many leading rows the result skips, or -1 if it skips a
// number that is not plain.
func (q Query) Offset() int { return q.limit.offset }

// InnerLimits returns the plain LIMITs of subqueries and CTEs, each once: the 3
// of a total of the top three. [Output.Partial] tells which columns one cut short.
func (q Query) InnerLimits() []int { return slices.Clone(q.innerLimits) }

// Order returns the terms of the result's ORDER BY.
func (q Query) Order() []Order {
	return unpack(q.lineage.order, func(t sortTerm) Order {
		return Order{Output: int(t.output), Source: q.lineage.sourceAt(t.source), Descending: t.descending}
	})
}

// An Order is one term of ORDER BY.
type Order struct {
	Output     int    // the index of the result column, or -1 if it is not one
	Source     Source // the first column that the term reads
	Descending bool
}
