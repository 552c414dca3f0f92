// Package evidence turns results and their lineage into tables of dimensions
// and measures, with the coordinates of each. It knows nothing of the answer.
package evidence

import (
	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/units"
)

// A Result is a table with what is known of how it was made.
type Result struct {
	// Table.Cut is set when the rows filled the cap or the statement's LIMIT.
	claims.Table
	// Origins has one entry per column, or none.
	Origins []Origin
	// OriginsOf gives one row's origins, where they differ by row. It may be nil.
	OriginsOf func(row int) []Origin
	// SQL is the statement as its author wrote it, so that an answer may quote it.
	SQL string
	// Tables are the names of the tables that it read.
	Tables []string
	// Filters are its comparisons with constants, or a measure's arguments.
	Filters []Filter
	// Limit is its LIMIT, and InnerLimit the one that chose the rows which it adds up. Each is 0 if there is none.
	Limit, InnerLimit int
	// Order is its first sort key, if that is a result column.
	Order *Order
	// Assumed are constants that the host vouches for, such as a measure's arguments.
	Assumed []units.Value
	// Quotable is a definition whose numbers may be repeated in its own words.
	Quotable string
}

// An Order is a sort key.
type Order struct {
	Column     int
	Descending bool
}

// A Source is a column of a table in the warehouse, or with no Column its rows.
type Source struct{ Table, Column string }

// A Statistic is the last thing that was done to a value.
type Statistic string

// The statistics. A value that was only read, or whose making is not known, has none.
const (
	Sum        Statistic = "sum"
	Count      Statistic = "count"
	Mean       Statistic = "avg"
	Median     Statistic = "median"
	Min        Statistic = "min"
	Max        Statistic = "max"
	Ratio      Statistic = "ratio"
	Difference Statistic = "difference"
	Change     Statistic = "change" // a difference over a base
)

// A Caveat is what a sentence must own up to, for a faulty value to hold.
type Caveat uint8

// The caveats.
const (
	NoCaveat   Caveat = iota
	Unweighted        // it is a mean of means or of rates
	SomeRows          // it counts only the rows that have some value
)

// An Origin says how a statement computed one column.
type Origin struct {
	// Sources flow into the value, or of a ratio into its top. Base flows into its bottom.
	Sources, Base []Source
	// Terms are the column's other names: its source columns and their synonyms.
	Terms     []string
	Statistic Statistic
	// Distinct marks a count of distinct values.
	Distinct bool
	// GroupKey is set for a column that the statement groups by.
	GroupKey bool
	// Filters narrow this column alone, or the top of its ratio. For a label they are the conditions of its CASE.
	Filters []Filter
	// MadeUp is why the values do not come from data, or cannot be traced to it.
	MadeUp string
	// Unsound is how the statement computed the column wrongly, with the remedy.
	// A fault in the choice of rows is on every column.
	Unsound string
	// Caveat is set where that fault leaves the value true of something else.
	Caveat Caveat
	// UnitConflict is why the column's unit cannot be reconciled.
	UnitConflict string
	// Unit is that of one row, where the branches of a UNION give the column several.
	Unit units.Unit
	// Partial means that it aggregates rows that an inner LIMIT had cut.
	Partial bool
	// Constants scale or offset the values, and are not neutral.
	Constants []units.Value
	// Recurs means that a calendar factor turned it into an amount for another length of time: x * 12.
	Recurs bool
	// Step is set where the cells were themselves rounded, to that step.
	Step units.Value
}

// A Filter compares a column, or an aggregate of one, with constants.
type Filter struct {
	Column    string
	Aggregate string
	// Partial means that some rows behind the result need not meet it.
	Partial bool
	// Unit is that of the compared expression.
	Unit units.Unit
	// Op is one of = <> < <= > >= between, in, like, is null, or one of those with "not".
	Op     string
	Values []units.Cell
	// Days are those that it admits, if it picks rows by time.
	Days period.Period
	// UnclearDays means that it picks rows by time, and which could not be worked out.
	UnclearDays bool
}

// A Warehouse answers questions about the data behind a result, within the viewer's scope.
type Warehouse interface {
	// Schema lists every table with its columns of amounts and keys, and apart from them those of text and times.
	Schema(result int) (amounts, labels []Source)
	// Ranges gives the least and greatest value of each text and time column, among the rows
	// that meet the result's plain filters: for each value of a result column, or for all if by is negative.
	// The filters of the result column at of apply too, unless that is negative.
	Ranges(result, by, of int) []Range
	// Repeats reports whether two rows of a table have one value in a column. In doubt it says yes.
	Repeats(result int, column Source) bool
	// Find returns the columns in which a text is a value, or a word of one. In doubt it returns one with no name.
	Find(result int, text string) []Source
	// Keeps reports whether some row that meets the result's plain filters has a text. In doubt it says yes.
	Keeps(result int, text string) bool
}

// A Range is the least and greatest value of a source column, on the rows that have Key.
type Range struct {
	Key             units.Cell
	Column          string
	Least, Greatest units.Cell
}
