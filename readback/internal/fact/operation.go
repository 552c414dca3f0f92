package fact

import (
	"cmp"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// never is the number of guesses for an operation that a statement rules out.
const never = 99

// when is 0 if the statement asks for an operation, and else the guesses that it takes.
func when(asked bool, otherwise int) int {
	if asked {
		return 0
	}
	return otherwise
}

// aggregates are the operations on one column's cells.
var aggregates = []struct {
	function formula.Func
	guesses  func(*statement.Statement, *evidence.Column) int
}{
	{formula.Sum, func(s *statement.Statement, c *evidence.Column) int {
		// Readings over time, of which nothing says that they add up, are summed only when the words ask.
		readings := c.Table.IsDated() && c.Table.SQL == "" && s.Figure.IsBound()
		return when(c.Adds() && (!readings || s.Subject.Whole), never)
	}},
	{formula.Avg, func(s *statement.Statement, c *evidence.Column) int {
		perRow := s.Cues.Has(language.Periodic, language.Per) || len(s.Against.Words) > 0 && !s.Figure.IsRelative()
		return when(s.Subject.Statistic == evidence.Mean || perRow && c.Adds(), when(s.Context.Has(language.Average), never)+1)
	}},
	{formula.Median, func(s *statement.Statement, _ *evidence.Column) int {
		return when(s.Subject.Statistic == evidence.Median, never)
	}},
	{formula.Max, func(s *statement.Statement, _ *evidence.Column) int {
		return when(s.Subject.Picks.Has(statement.Greatest), never)
	}},
	{formula.Min, func(s *statement.Statement, _ *evidence.Column) int {
		return when(s.Subject.Picks.Has(statement.Least), never)
	}},
}

// An operation is arithmetic on a value and its partner.
type operation struct {
	build func(a, b formula.Expr) formula.Expr
	size  func(a, b float64) float64
	// alike means that both must be amounts of one kind, and apart that they may not be of one column.
	alike, apart, divides bool
	// shape is that of the facts that it makes.
	shape   Shape
	guesses func(*statement.Statement) int
}

func binary(op byte) func(a, b formula.Expr) formula.Expr {
	return func(a, b formula.Expr) formula.Expr { return formula.Binary{Op: op, Left: a, Right: b} }
}

func isShare(s *statement.Statement) bool {
	return s.Figure.IsRelative() && s.Relation != statement.Change
}

var one = formula.Const{Value: units.Int(1)}

// operations is all the arithmetic that is ever inferred.
var operations = []*operation{divide, subtract, change, partOfBoth, remainder, add, multiply}

var divide = &operation{
	build: binary('/'), size: func(a, b float64) float64 { return a / b }, divides: true, shape: Ratio,
	guesses: func(s *statement.Statement) int {
		if moved := s.Direction != 0 || s.Figure.Sign == numeral.Plus; moved && s.Relation == statement.Change && s.Figure.Form != numeral.Multiple {
			return when(!s.Figure.IsRelative(), never) + 2
		}
		asksRate := s.Subject.Statistic == evidence.Mean || s.Subject.Each || s.Cues.Has(language.Per, language.Share)
		if s.Figure.IsPlain() && !asksRate && !s.Cues.Has(language.Periodic) {
			return 2 // a quotient is seldom whole
		}
		return when(isShare(s) || s.Figure.Form == numeral.Multiple || asksRate || len(s.Against.Words) > 0, 1)
	},
}

var subtract = &operation{
	build: binary('-'), size: func(a, b float64) float64 { return a - b }, alike: true, shape: Difference,
	guesses: func(s *statement.Statement) int {
		if isShare(s) || s.Figure.Form == numeral.Multiple {
			return never
		}
		differs := s.Relation == statement.Change || s.Direction != 0 || s.Figure.Sign == numeral.Minus && !s.InProse || s.Figure.Unit.Dimension() == units.ShareDifference
		return when(differs || s.Subject.Opposite || s.Subject.Picks.Has(statement.Rest) && s.Definite || s.Cues.Has(language.Flow, language.Gap, language.Between), 1)
	},
}

var change = &operation{
	build: func(a, b formula.Expr) formula.Expr { return formula.Apply(formula.Change, b, a) },
	size:  func(a, b float64) float64 { return (a - b) / b }, alike: true, divides: true, shape: Change,
	guesses: func(s *statement.Statement) int {
		return when(s.Figure.IsRelative(), never) + when(s.Relation == statement.Change || s.Figure.Sign == numeral.Minus, 2)
	},
}

// partOfBoth is won / (won + lost).
var partOfBoth = &operation{
	build: func(a, b formula.Expr) formula.Expr { return binary('/')(a, binary('+')(a, b)) },
	size:  func(a, b float64) float64 { return a / (a + b) }, alike: true, apart: true, divides: true, shape: Compound,
	guesses: func(s *statement.Statement) int { return when(isShare(s), never) + when(s.Cues.Has(language.Share), 1) },
}

// remainder is the share that a part leaves of its whole.
var remainder = &operation{
	build: func(a, b formula.Expr) formula.Expr { return binary('-')(one, binary('/')(a, b)) },
	size:  func(a, b float64) float64 { return 1 - a/b }, alike: true, divides: true, shape: Compound,
	guesses: func(s *statement.Statement) int {
		return when(isShare(s), never) + when(s.Subject.Opposite || s.Subject.Has("profit", statement.NearWeight), when(s.Vague || !s.Subject.HasFirmWords(), never)+2)
	},
}

var add = &operation{
	build: binary('+'), size: func(a, b float64) float64 { return a + b }, alike: true, apart: true, shape: Compound,
	guesses: func(s *statement.Statement) int {
		if s.Relation == statement.Change && s.Direction != 0 {
			return never
		}
		return when(s.Subject.Whole || s.Base, 1)
	},
}

var multiply = &operation{
	build: binary('*'), size: func(a, b float64) float64 { return a * b }, apart: true, shape: Compound,
	guesses: func(s *statement.Statement) int { return when(!s.Figure.IsRelative(), never) + 2 },
}

// takes rules out arithmetic that means nothing: dollars less deals, dollars times dollars.
func (op *operation) takes(a, b *operand) bool {
	switch {
	case op.apart && a.column == b.column && a.column != nil && a.op == nil && a.rows.Intersect(b.rows).Any():
		return false
	case op == multiply:
		priced := func(o *operand) bool { return o.kind == money && o.column != nil && o.column.Statistic == "" }
		return a.column != b.column && (a.kind != b.kind || a.kind == amount) && (isRate(a) || isRate(b) || a.kind == amount || b.kind == amount || priced(a) || priced(b))
	case op == change && (a.kind == quotient || b.kind == quotient) && a.column == nil && a.rows.Intersect(b.rows).Any():
		return false
	case op.alike:
		return areAlike(a, b) && (op == subtract || op == change || !isRate(a))
	}
	return a.kind != share && b.kind != share && a.kind != quotient && b.kind != quotient || areAlike(a, b) && a.column == b.column && (a.column != nil || a.op != nil && b.op != nil) || b.kind == quotient && a.kind == money
}

func isRate(o *operand) bool {
	return o.kind == share || o.kind == quotient || o.column == nil && o.kind != tally || o.column != nil && o.column.IsAverage()
}

func areAlike(a, b *operand) bool {
	if a.column != nil && b.column != nil {
		return a.column.IsComparable(b.column)
	}
	if a.isRowCount() != b.isRowCount() && a.column != nil != (b.column != nil) {
		other := cmp.Or(a.column, b.column)
		return (other.Statistic == evidence.Count || other.Unit.Dimension() == units.Counted) && len(other.Table.Body) == 1
	}
	relative := func(k kind) bool { return k == share || k == quotient }
	return isRate(a) == isRate(b) && (a.kind == b.kind || relative(a.kind) && relative(b.kind) || a.kind == amount || b.kind == amount)
}

// kind returns the sort of thing that the operation makes of two values.
func (op *operation) kind(a, b *operand) kind {
	switch {
	case op.divides && areAlike(a, b):
		return quotient
	case op == multiply && b.kind == money, op == multiply && (a.kind == share || a.kind == quotient):
		return b.kind
	}
	return a.kind
}

// A recurrence turns an amount for one length of time into one for another.
type recurrence struct {
	op     byte
	factor int64
	per    language.Sense
}

var recurrences = []recurrence{
	{'*', 12, "year"}, {'/', 12, "month"}, {'/', 365, "day"}, {'/', 366, "day"}, {'/', 52, "week"},
	{'/', 7, "day"}, {'*', 365, "year"}, {'*', 52, "year"}, {'*', 4, "year"}, {'/', 3, "month"},
	{'/', 4, "quarter"}, {'/', 30, "day"}, {'/', 31, "day"},
}

// IsCalendarFactor reports whether v is how many of one length of time there are in another.
func IsCalendarFactor(v units.Value) bool {
	for _, n := range []int64{2, 3, 4, 6, 7, 12, 13, 24, 28, 30, 31, 52, 60, 90, 91, 92, 365, 366} {
		if v.Equal(units.Int(n)) {
			return true
		}
	}
	return v.Equal(units.Decimal(304, -1)) || v.Equal(units.Decimal(3044, -2)) || v.Equal(units.Decimal(36525, -2))
}
