package judge

import (
	"context"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/units"
)

// Evidence is all that an answer is judged against.
type Evidence struct {
	Question string
	Locale   numeral.Locale
	// Results are r1, r2, ... in order.
	Results []Result
	// Strict infers nothing: every figure needs a stated claim.
	Strict bool
	// Allowed reports whether the host or the catalog holds an identifier. It may be nil.
	Allowed func(identifier string) bool
	// Aliases gives the other names of a value in the data. It may be nil.
	Aliases func(value string) []string
	// Holds reports whether a name from the question is a value in the data,
	// beyond these results. It may be nil.
	Holds func(name string) bool
	// Means reports whether a name stands for the one value of a result's
	// filter, as "Delta" does for carrier = 'DL'. It may be nil.
	Means func(name string, result int, f Filter) bool
	// Reread fetches a result again, and is called at most once for each. It
	// returns nil, nil for one that has no second read. It may be nil.
	Reread func(ctx context.Context, result int) (*Fresh, error)
}

// Fresh is the second read of a result.
type Fresh struct {
	Rows [][]units.Cell
	Cut  bool
}

// A Result is a table with what is known of how it was made.
type Result struct {
	// Table.Cut is set when the rows filled the cap or the statement's LIMIT.
	claims.Table
	// Origins has one entry per column, or none.
	Origins []Origin
	// OriginsOf gives one row's origins, where they differ by row. It may be nil.
	OriginsOf func(row int) []Origin
	// SQL is the statement as its author wrote it, if there was one.
	SQL string
	// Tables are the names of the tables that it read.
	Tables []string
	// Filters are its comparisons with constants, or a measure's arguments.
	Filters []Filter
	// Limit is its LIMIT, or 0.
	Limit int
	// InnerLimit is the one LIMIT that chose the rows which it adds up, or 0.
	InnerLimit int
	// Order is its first sort key, if that is a result column.
	Order *Order
	// Assumed are constants that the host vouches for, such as a measure's
	// arguments and assumptions. An answer may repeat them as parameters.
	Assumed []units.Value
	// Quotable is a definition whose numbers may be repeated in its own words.
	Quotable string
}

// An Order is a sort key.
type Order struct {
	Column     int
	Descending bool
}

// An Origin says how a statement computed one column.
type Origin struct {
	// Terms are the column's other names: its source columns and their synonyms.
	Terms []string
	// Aggregate is the outermost one, in lower case: "sum", "count", "avg".
	Aggregate string
	// GroupKey is set for a column that the statement groups by.
	GroupKey bool
	// Filters narrow this column alone, by CASE or FILTER.
	Filters []Filter
	// MadeUp is why the values do not come from data, or cannot be traced to it.
	MadeUp string
	// Unsound is how the statement computed the column wrongly, with the remedy.
	// A fault in the choice of rows is on every column.
	Unsound string
	// Unweighted means that the only fault is a mean of means or of rates, which
	// holds for a sentence that calls it one.
	Unweighted bool
	// UnitConflict is why the column's unit cannot be reconciled.
	UnitConflict string
	// Unit is that of one row, where the branches of a UNION give the column several.
	Unit units.Unit
	// Partial means that it aggregates rows that an inner LIMIT had cut.
	Partial bool
	// Constants scale or offset the values, and are not neutral.
	Constants []units.Value
	// Step is set where the cells were themselves rounded, to that step.
	Step units.Value
}

// A Filter compares a column, or an aggregate of one, with constants.
type Filter struct {
	Column    string
	Aggregate string
	// Partial means that some rows behind the result need not meet it.
	Partial bool
	// Function is the one applied to the column, or the field extracted from it.
	Function string
	// Computed means that Values are only the constants in an expression.
	Computed bool
	// Unit is that of the compared expression.
	Unit units.Unit
	// Op is one of = <> < <= > >= between, in, like, or "not " and one of the last three.
	Op     string
	Values []units.Cell
}
