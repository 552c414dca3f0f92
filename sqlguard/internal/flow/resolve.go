package flow

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A resolved unit remembers what the SQL says of it, which tells some units
// even where those of the columns are unknown.
type resolved struct {
	unit     units.Unit
	like     int // the one column that it is the unit of, from 1, or 0
	products int // how many went into it; a chain of CTEs can double that at each step

	tens        int  // the power of ten by which the statement scaled it
	hundredfold bool // one step of that was × 100
	// asPercent is its unit if it is scaled as a percentage is: Percent for a
	// quotient, and Points for a difference of two.
	asPercent units.Unit
}

var hundred, hundredth = units.Int(100), units.Decimal(1, -2)

// settled reads a hundred as people mean it, where the unit is unknown. A
// quotient times 100 is a percent. And nothing is counted in hundreds: x / 100
// turns cents into money, or a percent into a fraction.
func (r resolved) settled() resolved {
	switch {
	case r.unit.Known():
	case r.asPercent.Known() && r.hundredfold && (r.tens == 2 || r.unit.Factor().Equal(hundredth)):
		r.unit = r.asPercent
	case r.unit.Factor().Equal(hundred) && r.tens < 0:
		r.unit, r.like, r.tens = units.Unit{}, 0, 0
	}
	return r
}

type resolver struct {
	*Recipes
	column func(source int32) resolved
	done   map[Recipe]resolved
	err    error
}

// Resolve follows a recipe, given the column that each source is, and its unit.
func Resolve[Column comparable](book *Recipes, root Recipe, column func(source int32) Column, unit func(Column) units.Unit) (units.Unit, error) {
	if root <= firstColumn {
		return unit(column(int32(firstColumn - root))), nil
	}
	numbers := map[Column]int{}
	r := resolver{Recipes: book, done: map[Recipe]resolved{}, column: func(source int32) resolved {
		c := column(source)
		if numbers[c] == 0 {
			numbers[c] = len(numbers) + 1
		}
		return resolved{unit: unit(c), like: numbers[c]}
	}}
	result := r.resolve(root)
	if r.err != nil {
		return units.Unit{}, r.err
	}
	return result.settled().unit, nil
}

func (r *resolver) resolve(at Recipe) resolved {
	switch at {
	case unknownUnit, plainUnit:
		return resolved{}
	case countUnit:
		return resolved{unit: units.Count}
	case fractionUnit:
		return resolved{unit: units.Fraction}
	case daysUnit, hoursUnit, minutesUnit, secondsUnit:
		unit, _ := units.ParseUnit(clockNames[at])
		return resolved{unit: unit}
	}
	result, ok := r.done[at]
	if !ok && r.err == nil {
		result = r.follow(at)
		if m := result.unit.Factor().Magnitude(); m > 40 || m < -40 || result.products > 32 {
			result, r.err = resolved{}, fmt.Errorf("%w: too many factors", units.ErrMismatch)
		}
		r.done[at] = result
	}
	return result
}

func (r *resolver) follow(at Recipe) resolved {
	if at <= firstColumn {
		return r.column(int32(firstColumn - at))
	}
	s := r.steps[at-1]
	a := r.resolve(s.a)
	switch s.kind {
	case ofScale:
		return a.times(r.factors[s.b])
	case ofCalendar:
		return a.timesCalendar(r.factors[s.b])
	case ofLength:
		return a.overLength(r.factors[s.b])
	case ofPercentage:
		if a.wasCents() {
			return a
		}
		return a.times(hundred)
	case ofRemainder:
		if a.unit.Known() && a.unit != units.Percent {
			r.err = fmt.Errorf("%w: 100 less a value in %s", units.ErrMismatch, a.unit)
		}
		return a
	case ofProduct:
		a, b := a.settled(), r.resolve(s.b).settled()
		return combined(units.Product(a.unit, b.unit), a, b, 1)
	case ofQuotient:
		return quotient(a, r.resolve(s.b))
	default:
		return r.sum(s.kind, a, r.resolve(s.b))
	}
}

// times multiplies the value by a power of ten.
func (r resolved) times(factor units.Value) resolved {
	inverse, _ := one.Div(factor)
	r.unit, r.tens = r.unit.Scaled(inverse), r.tens+factor.Magnitude()
	r.hundredfold = r.hundredfold || factor.Magnitude() >= 2
	return r
}

// wasCents reports whether a /100 has just brought an amount to its whole unit.
func (r resolved) wasCents() bool {
	top, _, _ := r.unit.Per()
	return (top.Dimension() == units.Money || !top.Known()) && top.Factor().Equal(one)
}

// clockFactors convert between seconds, minutes, hours and days.
var clockFactors = []units.Value{units.Int(60), units.Int(1440), units.Int(3600), units.Int(86400)}

// timesCalendar changes only a length of time: minutes over 60 are hours, but a
// monthly fee times 12 is still money.
func (r resolved) timesCalendar(factor units.Value) resolved {
	inverse, _ := one.Div(factor)
	switch {
	case isDuration(r.unit):
		r.unit = r.unit.Scaled(inverse)
	case !r.unit.Known() && r.tens%3 == 0 && slices.ContainsFunc(clockFactors, inverse.Equal):
		r.unit, r.like, r.tens = units.Unit{}, 0, 0 // x / 60000 is minutes, and not thousands of them
	}
	return r
}

// overLength divides by a constant that is no calendar factor. Days over 30, 30.44 or
// 360 are months or years, roughly, and so no longer days.
func (r resolved) overLength(divisor units.Value) resolved {
	if isDuration(r.unit) && divisor.Cmp(units.Int(28)) >= 0 {
		r.unit, r.like = units.Unit{}, 0
	}
	return r
}

func isDuration(u units.Unit) bool {
	top, per, _ := u.Per()
	return top.Dimension() == units.Duration && (!per.Known() || per.Dimension() == units.Counted)
}

// combined returns a product, or with a sign of -1 a quotient.
func combined(unit units.Unit, a, b resolved, sign int) resolved {
	return resolved{
		unit: unit, products: a.products + b.products + 1,
		tens: a.tens + sign*b.tens, hundredfold: a.hundredfold || b.hundredfold && sign > 0,
	}
}

// quotient leaves the unit unknown where it could be a share or a rate.
func quotient(a, b resolved) resolved {
	if !a.unit.Known() && a.like == b.like && a.like != 0 {
		a.unit, b.unit = units.Count.Scaled(a.unit.Factor()), units.Count.Scaled(b.unit.Factor())
	}
	a, b = a.settled(), b.settled()
	q := combined(units.Quotient(a.unit, b.unit), a, b, -1)
	q.asPercent = units.Percent
	return q
}

func (r *resolver) sum(kind stepKind, a, b resolved) resolved {
	a, b = a.settled(), b.settled()
	combine := units.Sum
	if kind == ofDifference {
		combine = units.Difference
	}
	unit, err := combine(a.unit, b.unit)
	switch {
	case err != nil:
		r.err = err
	case a.unit.Known() && b.unit.Known() && !a.unit.Factor().Equal(b.unit.Factor()):
		// SQL adds the numbers as they stand, and converts nothing.
		r.err = fmt.Errorf("%w: %s mixed with %s", units.ErrMismatch, a.unit, b.unit)
	case kind == ofEither && a.unit.Known() != b.unit.Known() && isPureNumber(unit):
		unit = units.Unit{} // a list of figures: the revenue is no percent because the margin is one
	}
	sum := resolved{unit: unit, products: max(a.products, b.products)}
	if a.like == b.like {
		sum.like = a.like
	}
	if a.tens == b.tens {
		sum.tens, sum.hundredfold = a.tens, a.hundredfold && b.hundredfold
	}
	if a.asPercent == b.asPercent {
		sum.asPercent, _ = combine(a.asPercent, b.asPercent)
	}
	return sum
}

func isPureNumber(u units.Unit) bool {
	return slices.Contains([]units.Dimension{units.Counted, units.Share, units.ShareDifference, units.Multiple}, u.Dimension())
}
