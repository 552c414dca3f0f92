package fact

import (
	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// never is the number of guesses for an operation that a statement rules out.
const never = -1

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
		if readings := c.Table.IsDated() && c.Table.SQL == "" && s.Figure.IsBound(); readings && !s.Subject.Whole {
			return never
		}
		return when(c.Adds(), never)
	}},
	{formula.Avg, func(s *statement.Statement, c *evidence.Column) int {
		perRow := s.Cues.Has(language.Periodic, language.Per) || len(s.Against.Words) > 0 && !s.Figure.IsRelative()
		return when(s.Subject.Statistic == evidence.Mean || perRow && c.Adds(), never)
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
	value func(a, b formula.Quantity) (formula.Quantity, error)
	// alike means that both must be amounts of one kind.
	alike bool
	// apart means that the two may not be parts of one column, which a selection of rows adds up.
	apart   bool
	guesses func(*statement.Statement) int
}

func binary(op byte) func(a, b formula.Expr) formula.Expr {
	return func(a, b formula.Expr) formula.Expr { return formula.Binary{Op: op, Left: a, Right: b} }
}

func combine(op byte) func(a, b formula.Quantity) (formula.Quantity, error) {
	return func(a, b formula.Quantity) (formula.Quantity, error) { return formula.Combine(op, a, b) }
}

// over returns top(a, b) / bottom(a, b).
func over(top, bottom func(a, b formula.Quantity) (formula.Quantity, error)) func(a, b formula.Quantity) (formula.Quantity, error) {
	return func(a, b formula.Quantity) (formula.Quantity, error) {
		x, err := top(a, b)
		if err != nil {
			return x, err
		}
		y, err := bottom(a, b)
		if err != nil {
			return y, err
		}
		x.Unit, y.Unit = units.Count.Scaled(x.Unit.Factor()), units.Count.Scaled(y.Unit.Factor())
		return formula.Combine('/', x, y)
	}
}

func first(a, _ formula.Quantity) (formula.Quantity, error)  { return a, nil }
func second(_, b formula.Quantity) (formula.Quantity, error) { return b, nil }

func isShare(s *statement.Statement) bool {
	return s.Figure.IsRelative() && s.Relation != statement.Change
}

// ifShare rules an operation out for any figure but a share or a multiple.
func ifShare(s *statement.Statement, guesses int) int {
	if !isShare(s) {
		return never
	}
	return guesses
}

var one = formula.Const{Value: units.Int(1)}

// operations is all the arithmetic that is ever inferred.
var operations = []operation{
	{binary('/'), combine('/'), false, false, func(s *statement.Statement) int {
		if s.Relation == statement.Change && (s.Direction != 0 || s.Figure.Sign == numeral.Plus) && s.Figure.Form != numeral.Multiple {
			return never
		}
		asksRate := s.Subject.Statistic == evidence.Mean || s.Subject.Each || s.Cues.Has(language.Per, language.Share) || len(s.Against.Words) > 0
		return when(isShare(s) || asksRate, 1)
	}},
	{binary('-'), combine('-'), true, false, func(s *statement.Statement) int {
		if s.Figure.IsRelative() && s.Relation != statement.Change || s.Figure.Form == numeral.Multiple {
			return never
		}
		return when(s.Relation == statement.Change || s.Subject.Opposite || s.Direction != 0 || s.Cues.Has(language.Flow, language.Gap, language.Between), 1)
	}},
	{func(a, b formula.Expr) formula.Expr { return formula.Apply(formula.Change, b, a) }, over(combine('-'), second), true, false, func(s *statement.Statement) int {
		if !s.Figure.IsRelative() {
			return never
		}
		return when(s.Relation == statement.Change || s.Figure.Sign == numeral.Minus, never)
	}},
	// A part of the two together: won / (won + lost).
	{func(a, b formula.Expr) formula.Expr { return binary('/')(a, binary('+')(a, b)) }, over(first, combine('+')), true, true, func(s *statement.Statement) int {
		return ifShare(s, when(s.Cues.Has(language.Share), 1))
	}},
	// What a part leaves of its whole.
	{func(a, b formula.Expr) formula.Expr { return binary('-')(one, binary('/')(a, b)) }, over(func(a, b formula.Quantity) (formula.Quantity, error) {
		return formula.Combine('-', b, a)
	}, second), true, false, func(s *statement.Statement) int {
		return ifShare(s, when(s.Subject.Opposite || s.Cues.Has(language.Profit), 2))
	}},
	{binary('+'), combine('+'), true, true, func(s *statement.Statement) int {
		if s.Relation == statement.Change && s.Direction != 0 {
			return never
		}
		return when(s.Subject.Whole || s.Base, 1)
	}},
	{binary('*'), combine('*'), false, true, func(s *statement.Statement) int {
		if s.Figure.IsRelative() {
			return never
		}
		return 2
	}},
}

// A recurrence turns an amount for one length of time into one for another.
type recurrence struct {
	op     byte
	factor int64
}

var recurrences = []recurrence{{'*', 12}, {'/', 12}, {'/', 365}, {'/', 366}, {'/', 52}, {'/', 7}, {'*', 365}, {'*', 52}, {'*', 4}, {'/', 3}, {'/', 4}, {'/', 30}, {'/', 31}}

// IsCalendarFactor reports whether v is how many of one length of time there are in another.
func IsCalendarFactor(v units.Value) bool {
	for _, n := range []int64{2, 3, 4, 6, 7, 12, 13, 24, 28, 30, 31, 52, 60, 90, 91, 92, 365, 366} {
		if v.Equal(units.Int(n)) {
			return true
		}
	}
	return v.Equal(units.Decimal(304, -1)) || v.Equal(units.Decimal(3044, -2)) || v.Equal(units.Decimal(36525, -2))
}

func (op operation) takes(p pair) bool {
	return (!op.alike || areAlike(p.a, p.b)) && (!op.apart || p.a.column != p.b.column)
}
