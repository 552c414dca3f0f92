// Package audit finds the columns that a valid statement computes wrongly.
//
// One walk of the syntax tree notes each suspect pattern as a doubt, which
// flows with its value to the result's columns. Each doubt that gets there is
// then settled: by the tables' keys, by the result itself, or by a probe, which
// is a small query put together from pieces of the statement's own text.
package audit

import (
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A Statement is one that the guard accepted, with its result.
type Statement struct {
	Dialect   syntax.Dialect
	SQL       string
	Query     *syntax.Query
	Params    []syntax.Token
	Args      []units.Cell // one for each of Params, or none
	Functions map[string]builtin.Class
	// Table returns nil for a table that is not described.
	Table func(path []syntax.Name) *Table

	Columns []string
	Rows    [][]units.Cell

	// Probe runs a query. It is nil if none may be run.
	Probe func(sql string, args []units.Cell) ([][]units.Cell, error)
}

// A Table is what an audit needs of a table. Its keys are indexes of Columns.
type Table struct {
	Columns []Column
	Primary []int
	Unique  [][]int
	Foreign [][]int
}

// A Column is a column of a Table.
type Column struct {
	Name, Type      string
	Denied, NotNull bool
	// References are the columns that it alone is a foreign key to, and Referenced means that it is one of those.
	References []*Column
	Referenced bool
}

// Marker starts every name that a probe makes up, and so each of its result's columns.
const Marker = "readback_"

var (
	// ErrUnfinished is what Probe returns if it ran out of time or of queries.
	ErrUnfinished = errors.New("the check did not finish")
	// ErrNoProbe is what Probe returns if the engine is one that answers no queries of its own.
	ErrNoProbe    = errors.New("no query can be run")
	errUnwritable = errors.New("the query cannot be written")
)

// A Pattern is a way for a statement to go wrong.
type Pattern struct {
	Code  string
	Topic string // how a receipt names it
}

// The patterns.
var (
	FanOut            = Pattern{"fan_out", "rows repeated by a join"}
	WrongJoin         = Pattern{"wrong_join", "a join of keys that identify different things"}
	OuterJoin         = Pattern{"outer_join", "the unmatched rows of a LEFT JOIN"}
	MeanOfMeans       = Pattern{"mean_of_means", "a mean of means or rates"}
	AddedUp           = Pattern{"added_up", "distinct counts, means or rates added up"}
	AddedLevels       = Pattern{"added_up", "a level added up over time"}
	WrongBase         = Pattern{"wrong_base", "a share whose base lacks the other rows"}
	DistinctValues    = Pattern{"distinct_values", "equal values dropped by DISTINCT"}
	CountedZeros      = Pattern{"counted_zeros", "rows that a condition fails to leave out"}
	IntegerDivision   = Pattern{"integer_division", "a remainder dropped by integer division"}
	Ungrouped         = Pattern{"ungrouped_column", "a column outside GROUP BY"}
	NullComparison    = Pattern{"null_comparison", "a comparison with NULL"}
	NullDropped       = Pattern{"null_dropped", "rows lost to a NULL"}
	SkippedRows       = Pattern{"skipped_rows", "a count that skips NULL"}
	NullAsValue       = Pattern{"null_as_value", "a NULL taken for a value"}
	LastDay           = Pattern{"last_day", "a range of times that loses its last day"}
	ArbitraryRows     = Pattern{"arbitrary_rows", "rows picked with no ORDER BY"}
	LateLimit         = Pattern{"late_limit", "a LIMIT that comes after the aggregate"}
	ConstantCondition = Pattern{"constant_condition", "a condition that no row, or every row, meets"}
	Precedence        = Pattern{"precedence", "OR beside AND without parentheses"}
	MisspeltValue     = Pattern{"misspelt_value", "a filter value that the data spells otherwise"}
	MisspeltColumn    = Pattern{"misspelt_column", "a quoted name that is no column"}
	TextAsNumber      = Pattern{"text_as_number", "text taken for numbers"}
	TimeArithmetic    = Pattern{"time_arithmetic", "dates or times taken for numbers"}
)

// An Outcome is how a doubt was settled.
type Outcome uint8

// The outcomes.
const (
	ClearedByKeys Outcome = iota
	ClearedByResult
	ClearedByQuery
	Undecided  // it needs a query, and none may be run
	Unfinished // its query failed, or ran out of time
	Faulty
)

// A Finding is a settled doubt.
type Finding struct {
	Pattern
	Outcome         Outcome
	Columns         []int
	Message, Remedy string
	// Rounded means that each cell is the right value, to the nearest whole number.
	Rounded bool
}

// repeats reports whether a finding says no more than another, as those of a UNION's branches may.
func (f Finding) repeats(other Finding) bool {
	return f.Pattern == other.Pattern && f.Outcome == other.Outcome && f.Message == other.Message && slices.Equal(f.Columns, other.Columns)
}

// A doubt is a pattern that may have done harm.
type doubt struct {
	Finding
	// harmed settles it, and may fill in the finding. Nil means that it is a fault on any data.
	harmed func() (bool, error)
	// presumed makes it a fault if no query can settle it.
	presumed bool
	// routine means that most sound statements raise it too, so that a probe which is refused counts for nothing.
	routine bool
	// empties means that its harm would leave only zeros and NULLs in its columns.
	empties bool
	// refuted reports whether the result shows that it did no harm. It may be nil.
	refuted func() bool
	// intended reports whether the rest of the statement shows that it is meant. It may be nil.
	intended func() bool
}

type auditor struct {
	Statement
	values  map[*syntax.Expr]*value
	aliases []edit // each use of an alias in the SELECT that gives it
	// escaped lists each mention of a column from within a subquery.
	escaped []*column
	// remainders are the columns under a %, and buckets the texts that rows are grouped by.
	remainders []*column
	buckets    []string
	literals   []string
	sought     map[filterKey][]*syntax.Expr
	result     *relation

	work    int
	answers map[string]answer
	asked   int
}

// Run audits a statement.
func Run(s Statement) []Finding {
	a := &auditor{Statement: s, values: map[*syntax.Expr]*value{}, answers: map[string]answer{}, sought: map[filterKey][]*syntax.Expr{}}
	a.result = a.query(s.Query, scope{})
	a.result.doubts = slices.Concat(a.result.doubts, a.doubtNullFirst(), a.doubtLoneFigure())
	var doubts []*doubt
	for i := range s.Columns {
		for _, d := range a.doubtsOf(i) {
			if d.Columns = append(d.Columns, i); len(d.Columns) == 1 {
				doubts = append(doubts, d)
			}
		}
	}
	var findings []Finding
	for _, d := range doubts {
		if d.intended == nil || !d.intended() {
			d.Outcome = a.settle(d)
			if !slices.ContainsFunc(findings, d.repeats) {
				findings = append(findings, d.Finding)
			}
		}
	}
	return findings
}

func (a *auditor) doubtsOf(column int) []*doubt {
	r := a.result
	if !r.open && len(r.outputs) == len(a.Columns) {
		return union(r.doubts, r.outputs[column].doubts)
	}
	doubts := r.doubts
	for _, o := range r.outputs {
		if o.name == "" || strings.EqualFold(o.name, a.Columns[column]) {
			doubts = union(doubts, o.doubts)
		}
	}
	return doubts
}

func (a *auditor) settle(d *doubt) Outcome {
	if d.harmed == nil {
		return Faulty
	}
	hasValue := func(c units.Cell) bool { return !isEmpty(c) }
	if d.empties && a.anyCell(d.Columns, hasValue) || d.refuted != nil && d.refuted() {
		return ClearedByResult
	}
	before := a.asked
	switch harmed, err := d.harmed(); {
	case harmed, err != nil && d.presumed:
		return Faulty
	case errors.Is(err, ErrNoProbe), err != nil && d.routine && !errors.Is(err, ErrUnfinished):
		return Undecided
	case err != nil:
		return Unfinished
	case a.asked > before:
		return ClearedByQuery
	}
	return ClearedByKeys
}

func (a *auditor) anyCell(columns []int, test func(units.Cell) bool) bool {
	return slices.ContainsFunc(a.Rows, func(row []units.Cell) bool {
		return slices.ContainsFunc(columns, func(i int) bool { return i < len(row) && test(row[i]) })
	})
}

func isEmpty(c units.Cell) bool {
	v, isNumber := c.Value()
	truth, isBool := c.Bool()
	return c.Kind() == units.Null || isNumber && v.Sign() == 0 || isBool && !truth
}

func newDoubt(p Pattern, message, remedy string) *doubt {
	return &doubt{Finding: Finding{Pattern: p, Message: message, Remedy: remedy}}
}

// union joins two lists that each have no repeats, and changes neither.
func union[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), filter(b, func(x T) bool { return !slices.Contains(a, x) })...)
}

func filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, x := range list {
		if keep(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !test(x) })
}
