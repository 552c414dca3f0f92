package formula

import (
	"errors"
	"slices"

	"github.com/readbackgo/readback-go/units"
)

var errMadeUp = errors.New("the formula's value does not depend on the data")

// A Constant is a number in a formula that changes what the value says.
type Constant struct {
	Value units.Value
	// Scales tells a factor or divisor from an amount that is added or taken away.
	Scales bool
	// Multiplies marks a factor that stands alone: the 5 of x * 5, and not that of x * (5 / 100).
	Multiplies bool
}

// Constants returns the constants of e, but for those that only restate its
// value: 1 - x, x * 100, minutes / 60. It fails if any part of e stands in for
// data without following it.
func Constants(e Expr, d Data) ([]Constant, error) {
	if IsConstant(e) {
		return nil, errMadeUp
	}
	var found []Constant
	var parts []Expr
	switch e := e.(type) {
	case Call:
		switch e.Func {
		case Count, Distinct:
		case Change:
			return Constants(Binary{'-', e.Args[1], e.Args[0]}, d)
		default:
			parts = e.Args
		}
	case Binary:
		if !followsData(e, d) {
			return nil, errMadeUp
		}
		switch {
		case IsConstant(e.Left):
			found, parts = constantsIn(e, e.Left, e.Right, d), []Expr{e.Right}
		case IsConstant(e.Right):
			found, parts = constantsIn(e, e.Right, e.Left, d), []Expr{e.Left}
		default:
			parts = []Expr{e.Left, e.Right}
		}
	}
	for _, part := range parts {
		more, err := Constants(part, d)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// constantsIn lists those of b's constant side.
func constantsIn(b Binary, side, other Expr, d Data) (found []Constant) {
	data, _ := (&evaluator{data: d}).many(other)
	scales := b.Op != '+' && b.Op != '-'
	Rewrite(side, func(c Const) Const {
		_, alone := side.(Const)
		if !alone && c.Value.Equal(units.Int(1)) { // 1 - 0.25, ^ (1/4)
			return c
		}
		if c.Given || len(data) == 0 || !isNeutral(c.Value, b.Op, data[0].Quantity, other) {
			found = append(found, Constant{c.Value, scales, alone && b.Op == '*'})
		}
		return c
	})
	return found
}

// IsConstant reports whether e reads no cell.
func IsConstant(e Expr) bool {
	switch e := e.(type) {
	case Ref:
		return false
	case Binary:
		return IsConstant(e.Right) && IsConstant(e.Left)
	case Call:
		return !slices.ContainsFunc(e.Args, func(arg Expr) bool { return !IsConstant(arg) })
	}
	return true
}

// followsData reports whether e's value moves when its cells do, as x*0 and x/x do not.
func followsData(e Expr, d Data) bool {
	plain, err := (&evaluator{data: d}).many(e)
	moved, movedErr := (&evaluator{data: d, nudged: true}).many(e)
	return err == nil && movedErr == nil &&
		!slices.EqualFunc(plain, moved, func(a, b item) bool { return a.Value.Equal(b.Value) })
}

func isNeutral(v units.Value, op byte, data Quantity, of Expr) bool {
	one, dimension := v.Abs().Equal(units.Int(1)), data.Unit.Dimension()
	switch op {
	case '-':
		whole := one || v.Equal(units.Int(100)) && dimension != units.Counted
		return whole && (dimension == units.Share || dimension == units.Unknown || dimension == units.Multiple || countsRows(of))
	case '+':
		return v.IsZero() || one && countsRows(of) // count + 1 - rank
	case '^':
		return false
	}
	if v.Cmp(units.Int(1)) <= 0 {
		return one
	}
	if op == '*' {
		v, _ = units.Int(1).Div(v)
	}
	return rescales(v, data.Unit)
}

func countsRows(e Expr) bool {
	return !slices.ContainsFunc(Terms(e), func(t Term) bool { return t.Func != Count && t.Func != Rank })
}

// timeScales turn one unit of time into another.
var timeScales = []int64{60, 24, 7, 12, 365, 168, 1440, 3600, 86400, 60_000, 3_600_000, 86_400_000}

func isTimeScale(v units.Value) bool {
	inverse, _ := units.Int(1).Div(v.Abs())
	return slices.ContainsFunc(timeScales, func(n int64) bool { return v.Abs().Equal(units.Int(n)) || inverse.Equal(units.Int(n)) })
}

func isPowerOfTen(v units.Value) bool { return v.Equal(units.Decimal(1, v.Magnitude())) }
