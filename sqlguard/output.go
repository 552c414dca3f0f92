package sqlguard

import "github.com/readbackgo/readback-go/units"

// A Source is a column of a table. Table is empty where the guard has no schema
// and the column could belong to several; Column is empty for the rows
// themselves, as in count(*).
type Source struct {
	Schema, Table, Column string
}

// An Origin says whether a value is evidence.
type Origin uint8

const (
	// Untraced means that the guard cannot tell.
	Untraced Origin = iota
	// FromData means that the value depends on the tables, and that no constant
	// reaches it but neutral ones and those in Output.Constants.
	FromData
	// MadeUp means that the statement could have chosen the value. Text that is
	// MadeUp ('0-30 days', 'Total') can still label a row.
	MadeUp
)

func (o Origin) String() string {
	switch o {
	case FromData:
		return "from_data"
	case MadeUp:
		return "made_up"
	default:
		return "untraced"
	}
}

// An Output says where one column of a result comes from.
type Output struct {
	Name    string   // its alias or column name, else its text
	Sources []Source // the columns that flow into its value; not those that only choose rows
	// Aggregate is the last aggregate or window function applied, in lower case.
	// It is empty if there is none, or if two aggregates are combined.
	Aggregate string
	Window    bool // it was computed over a window, so it may repeat or accumulate down the rows
	GroupKey  bool // the rows are grouped by it
	Partial   bool // it aggregates rows that an inner LIMIT or a sample cut short
	// Filters choose the rows behind this column and not the whole result: those
	// of its CASE, its FILTER, its subquery or its branch of a UNION.
	Filters []Filter
	Origin  Origin
	// Constants scale or offset the value and are not neutral: the 0.25 of
	// sum(x) * 0.25. They are assumptions. Each is as written, without its sign.
	Constants []units.Value

	unit  unitRecipe
	place int32 // among the outputs of the result and its branches
}

// Unit follows the sources' units through the SQL: sum(x) keeps x's unit, count
// counts, x/1e6 is in millions, and 100*a/b of like things is a percent. It
// returns units.ErrMismatch where the SQL mixes units that do not mix. An
// unknown unit is the zero Unit. A key inside JSON is asked for as a column of
// that name would be.
func (o Output) Unit(of func(Source) units.Unit) (units.Unit, error) {
	return o.unit.resolve(of)
}

// A Filter is a comparison of data with constants.
type Filter struct {
	Source    Source // the first column that the compared value reads
	Name      string // the column or alias as written, if the value is just that
	Aggregate string // as in Output
	// Function is the function applied last, as in strftime('%Y', d) = '2024'.
	// For EXTRACT and date_part it is the field: "year".
	Function string
	// Op is one of =, <>, <, <=, >, >=, in, not in, between, not between, like,
	// not like, matches, not matches, is null and is not null, with the data on
	// its left and any NOT applied.
	Op     string
	Values []units.Cell // with bound parameters resolved
	// Computed means that the other side is an expression, such as
	// date('now', '-30 days') or (SELECT max(closed) FROM deals), and that Values
	// are only the constants in it.
	Computed bool
	// Whole means that every row behind the result meets the filter.
	Whole bool

	unit  unitRecipe
	place int32 // among the statement's filters, unless it has sides of its own
	sides []*term
}

// Unit returns the unit of the compared value, and so of Values. See Output.Unit.
func (f Filter) Unit(of func(Source) units.Unit) (units.Unit, error) {
	return f.unit.resolve(of)
}
