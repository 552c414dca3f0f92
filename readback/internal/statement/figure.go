package statement

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/units"
)

// A Figure is a number as it is written, or several that are written as one: 2:47:45.
type Figure struct {
	numeral.Number
	Text string
	// Parts are the numbers of a race time or a ratio.
	Parts []numeral.Number
	// Place marks one that is written as a place: #1, No. 2.
	Place bool
	// Ledger marks one that is in brackets and alone in its cell, as a loss is written.
	Ledger bool
	// PerUnit marks money for each unit of money: "$1.61 per dollar spent".
	PerUnit bool
	// Rate marks so many for each hundred or thousand of something else.
	Rate bool
	// OfTotal marks a bound on a total: "spent over $1,000 in total".
	OfTotal bool
}

// IsPlain reports whether f is a bare whole number.
func (f *Figure) IsPlain() bool {
	signed := f.Sign == numeral.Minus || f.Sign == numeral.Plus
	marked := f.Unit.Known() || f.Scaled || signed || f.Parts != nil
	return f.Form == numeral.Digits && f.Value.IsInt() && f.Step.IsInt() && !marked
}

// Side is 1 for a lower bound such as "over 5", -1 for an upper one, and 0 for any other figure.
func (f *Figure) Side() int {
	switch f.Qualifier {
	case numeral.Over, numeral.AtLeast:
		return 1
	case numeral.Under, numeral.AtMost:
		return -1
	}
	return 0
}

// IsBound reports whether f is true of a wide range of values.
func (f *Figure) IsBound() bool { return f.Side() != 0 || f.Form == numeral.Vague }

// IsRelative reports whether f is a share or a multiple.
func (f *Figure) IsRelative() bool {
	if f.Form == numeral.Fraction && !f.Unit.Known() && f.Value.Cmp(units.Int(2)) < 0 {
		return true
	}
	return f.Form == numeral.Multiple || f.Unit.Dimension() == units.Share || f.Unit.Dimension() == units.Multiple
}

// IsAmount reports whether f is no share, multiple or number of points.
func (f *Figure) IsAmount() bool {
	return !f.IsRelative() && f.Unit.Dimension() != units.ShareDifference
}

// Is reports whether f's value is n.
func (f *Figure) Is(n int) bool { return f.Value.Equal(units.Int(int64(n))) }

// Equals reports whether f writes exactly v. A bare constant may be a percentage or a fraction.
func (f *Figure) Equals(v units.Value, u units.Unit) bool {
	if restated, ok := f.Restate(v, u); ok && restated.Equal(f.Value) {
		return true
	}
	restated, ok := f.Restate(v, units.Fraction)
	return !u.Known() && f.IsRelative() && ok && restated.Equal(f.Value)
}

// Supplies reports whether a constant is f, or the factor that f describes: 1.1 for "10% more", 5 for "a fifth".
func (f *Figure) Supplies(v units.Value) bool {
	one := units.Int(1)
	v = v.Abs()
	if f.Equals(v, units.Unit{}) || f.IsPlain() && f.Value.Equal(v.Shift(2)) && v.Cmp(one) < 0 {
		return true
	}
	inverse, _ := one.Div(v)
	return f.IsRelative() && (f.Equals(v.Sub(one).Abs(), units.Fraction) || f.Equals(inverse, units.Fraction) ||
		v.Cmp(one) > 0 && f.Equals(v.Sub(units.Int(100)).Abs(), units.Percent))
}

// UnitFor returns the unit in which f reads a quantity. A quotient of unknown units is a fraction to a figure that is a share.
func (f *Figure) UnitFor(q formula.Quantity) units.Unit {
	switch _, per, _ := q.Unit.Per(); {
	case f.Rate && per.Dimension() == units.Money:
		return units.Fraction.Scaled(q.Unit.Factor())
	case f.PerUnit && f.Unit.Factor().Cmp(units.Int(1)) < 0 && (q.Unit == units.Fraction || q.Quotient && q.Unit == units.Unit{}):
		return f.Unit.Base() // "44 cents on the dollar"
	case f.PerUnit && q.Unit == units.Fraction:
		return units.Unit{}
	case !q.Quotient || q.Unit.Known() && q.Unit.Dimension() != units.Rate:
		return q.Unit
	case f.IsRelative():
		return units.Fraction.Scaled(q.Unit.Factor())
	case f.Unit.Dimension() == units.ShareDifference:
		return units.Points.Scaled(q.Unit.Factor().Shift(2))
	}
	return q.Unit
}

// Compare says whether f agrees with a quantity, sign and all.
func (f *Figure) Compare(q formula.Quantity) numeral.Agreement {
	if f.Parts != nil {
		return f.compareParts(q)
	}
	unit := f.UnitFor(q)
	if bare := !f.Unit.Known() && !f.IsRelative(); bare && f.isMultiplied(q) {
		q.Value, unit = q.Value.Mul(unit.Factor()), unit.Base()
	}
	return f.Agrees(q.Value, unit)
}

// isMultiplied reports whether a count was multiplied by a power of ten, which no bare figure shows.
func (f *Figure) isMultiplied(q formula.Quantity) bool {
	counted := q.Unit.Dimension() == units.Counted || !q.Unit.Known()
	return counted && !q.Quotient && q.Unit.Factor().Cmp(units.Int(1)) < 0
}

// compareParts reads 5:10 as a duration, or 3:1 as a ratio.
func (f *Figure) compareParts(q formula.Quantity) numeral.Agreement {
	last := f.Parts[len(f.Parts)-1]
	if q.Unit.Dimension() != units.Duration {
		if len(f.Parts) == 2 && last.Value.Equal(units.Int(1)) {
			return f.Parts[0].Agrees(q.Value, q.Unit)
		}
		return numeral.Disagree
	}
	last.Value = units.Value{}
	for _, part := range f.Parts {
		last.Value = last.Value.Mul(units.Int(60)).Add(part.Value)
	}
	seconds := q.Value.Mul(q.Unit.Factor())
	if minutes, _ := seconds.Div(units.Int(60)); len(f.Parts) == 2 && last.Agrees(minutes, units.Unit{}) == numeral.Agree {
		return numeral.Agree
	}
	return last.Agrees(seconds, units.Unit{})
}

// StartsRun reports whether some numbers of a text cell start with f's parts.
func (f *Figure) StartsRun(numbers []formula.Quantity) bool {
	return f.Parts != nil && len(numbers) >= len(f.Parts) &&
		slices.EqualFunc(f.Parts, numbers[:len(f.Parts)], func(n numeral.Number, q formula.Quantity) bool { return n.Value.Equal(q.Value) })
}

// Differs says how a bound is not the filter that has its value, or returns "".
func (f *Figure) Differs(filter evidence.Filter) string {
	// Whole numbers that are small will be on some row.
	onRows := f.Value.IsInt() && f.Value.Cmp(units.Int(100)) <= 0
	switch inclusive := f.Qualifier == numeral.AtLeast || f.Qualifier == numeral.AtMost; {
	case !filter.Admits(f.Side()):
		return "and its statement keeps the rows on the other side of " + f.Text
	case inclusive && !filter.Admits(0) && onRows:
		return "and its statement leaves out the rows at just " + f.Text
	case f.OfTotal && filter.Aggregate == "":
		return "and its statement holds each row to " + f.Text + ", and not their total"
	}
	return ""
}
