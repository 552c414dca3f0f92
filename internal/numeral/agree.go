package numeral

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// Agreement is the outcome of comparing a number with a value.
type Agreement uint8

// The outcomes. The zero Agreement is a refusal.
const (
	Disagree Agreement = iota
	Agree
	UnitMismatch
)

// Agrees compares n with v, a value in the unit u, exactly and with its sign.
// An unknown unit on either side is taken as written. Where the writing is
// ambiguous, as "5m" or "3 points" are, u chooses among its readings.
func (n Quantity) Agrees(v units.Value, u units.Unit) Agreement {
	if n.Form == Malformed {
		return Disagree
	}
	written, _, ok := n.restate(v, u)
	switch {
	case !ok:
		return UnitMismatch
	case n.fits(written) && (!inAverageMonths(u, n.Unit) || n.Qualifier != Exact || n.near(written)):
		return Agree
	}
	if other, ok := n.otherwise(v, u); ok && n.fits(other) {
		return Agree
	}
	return Disagree
}

// Restate returns v, a value in the unit u, in the terms of n.Value. It returns
// false if the units cannot be reconciled.
func (n Quantity) Restate(v units.Value, u units.Unit) (units.Value, bool) {
	written, _, ok := n.restate(v, u)
	return written, ok
}

// Holds reports whether the range from n to end holds v, a value in the unit u.
func (n Number) Holds(end Number, v units.Value, u units.Unit) Agreement {
	low, lowOK := n.Restate(v, u)
	high, highOK := end.Restate(v, u)
	switch {
	case !lowOK || !highOK:
		return UnitMismatch
	case n.Form != Malformed && end.Form != Malformed && low.Cmp(n.Value) >= 0 && high.Cmp(end.Value) <= 0:
		return Agree
	}
	return Disagree
}

// restate also returns the unit that n is then read in, if it names one.
func (n *Quantity) restate(v units.Value, u units.Unit) (units.Value, units.Unit, bool) {
	if !n.hasUnit() {
		return n.restateBare(v, u)
	}
	meanings := []units.Unit{n.Unit}
	word := n.word
	if word != nil && len(word.units) > 0 && word.units[0] == n.Unit {
		meanings = word.units
	} else {
		word = nil
	}
	dimension := amountOf(u).Dimension()
	for _, meaning := range meanings {
		if dimension != units.Money && dimension != units.Unknown && meaning.Dimension() == units.Money {
			continue // spares trying every dollar
		}
		if written, ok := n.convert(v, u, meaning); ok {
			return written, meaning, true
		}
	}
	switch {
	case dimension == units.Other && slices.Contains([]units.Dimension{units.Area, units.Energy, units.Temperature}, n.Unit.Dimension()): // a host's own kwh
		return inOnes(v, u), units.Unit{}, true
	case word.has(counts) && (dimension == units.Counted || dimension == units.Other):
		return inOnes(v, u), units.Unit{}, true
	case word.couldScale() && n.scale == 0 && (dimension == units.Counted || dimension == units.Money): // 5m
		return n.inScale(v, u), units.Unit{}, true
	}
	return units.Value{}, units.Unit{}, false
}

// convert allows for a rate, whose "per hour" may be written or left unsaid.
func (n *Quantity) convert(v units.Value, from, to units.Unit) (units.Value, bool) {
	if from == to {
		return v, true
	}
	if top, per, isRate := from.Per(); isRate && to.Dimension() != units.Rate && per.Dimension() != units.Counted {
		if n.per.Known() {
			to = units.Quotient(to, n.per)
		} else {
			from = top
		}
	}
	if inAverageMonths(from, to) {
		v, _ = units.Convert(v, from, days)
		v, from = quotient(v, daysPerMonth), months
	}
	written, err := units.Convert(v, from, to)
	return written, err == nil
}

var daysPerMonth = units.Decimal(304375, -4)

// inAverageMonths reports whether a time by the clock is written in months or years, which have no one length.
func inAverageMonths(from, to units.Unit) bool {
	return to.Dimension() == units.Duration && to.Base() == months && from.Dimension() == units.Duration && from.Base() != months
}

func (n *Quantity) restateBare(v units.Value, u units.Unit) (units.Value, units.Unit, bool) {
	switch dimension := u.Dimension(); {
	case n.Form == Ordinal:
		return v, units.Unit{}, dimension == units.Unknown || dimension == units.Counted
	case n.word != nil && n.scale > 0 && dimension == n.word.units[0].Dimension(): // 512 B
		written, err := units.Convert(v, u, n.word.units[0])
		return written.Mul(n.word.low), units.Unit{}, err == nil
	case n.Form == Vague && (dimension == units.Share || dimension == units.ShareDifference): // double-digit growth
		return v.Mul(u.Factor()).Shift(2), units.Unit{}, true
	case n.scale >= 1000 || n.Form == Vague:
		return inOnes(v, u), units.Unit{}, true
	}
	return v, units.Unit{}, true
}

// otherwise gives a second reading where nothing settles the first: a bare
// figure for a column in thousands, or "5m" for a column of no known unit.
func (n *Quantity) otherwise(v units.Value, u units.Unit) (units.Value, bool) {
	switch {
	case u == units.Unit{} && n.word == nil:
		return v, false
	case !n.hasUnit() && n.scale < 1000 && n.Form != Ordinal && n.Form != Vague:
		return inOnes(v, u), u.Known() || u.Factor().Cmp(one) > 0
	case !u.Known() && n.word.couldScale() && n.scale == 0:
		return n.inScale(v, u), true
	}
	return v, false
}

// inScale reads the unit of n as the scale that it could also be, and holds n to the rules for one.
func (n *Quantity) inScale(v units.Value, u units.Unit) units.Value {
	n.Scaled = true
	return quotient(inOnes(v, u), n.word.low)
}

// amountOf returns what a rate is an amount of, and any other unit as it is.
func amountOf(u units.Unit) units.Unit {
	top, _, _ := u.Per()
	return top
}

// inOnes undoes the scale of a column in cents or thousands. Hours stay hours.
func inOnes(v units.Value, u units.Unit) units.Value {
	switch top := amountOf(u); top.Dimension() {
	case units.Unknown, units.Counted, units.Money, units.Other:
		return v.Mul(top.Factor())
	default:
		return v
	}
}

// fits reports whether x, in the terms of n.Value, makes n true.
func (n *Quantity) fits(x units.Value) bool {
	order := x.Cmp(n.Value)
	outward := order // away from zero
	if n.Value.Sign() < 0 {
		outward = -order
	}
	if n.Form == Vague {
		return outward >= 0 && x.Abs().Cmp(n.Value.Abs().Add(n.Step)) < 0
	}
	switch n.Qualifier {
	case Over:
		return order > 0 || order == 0 && n.hedge.has(across)
	case AtLeast:
		if n.hedge.has(reaching) {
			return n.roundsTo(x) || outward >= 0 && n.near(x)
		}
		return order >= 0
	case Under:
		return order < 0
	case AtMost:
		if n.hedge.has(reaching) {
			return n.roundsTo(x) || outward <= 0 && n.near(x)
		}
		return order <= 0
	case Nearly, JustUnder:
		return outward < 0 && n.isBeside(x)
	case JustOver:
		return outward > 0 && n.isBeside(x)
	case About:
		return n.withinHalf(x, n.roughStep()) && n.near(x)
	default:
		return order == 0 || n.roundsTo(x)
	}
}

func (n *Quantity) roundsTo(x units.Value) bool {
	if n.Form == Ordinal {
		return x.Equal(n.Value)
	}
	if !n.withinHalf(x, n.Precision()) {
		return false
	}
	oneDigit := n.Scaled && n.Value.Abs().Cmp(n.Step.Shift(1)) < 0
	coarse := oneDigit || n.Form == Fraction || n.Form == Multiple && n.InWords
	return !coarse || n.near(x)
}

// Precision is the step to which an unhedged number is taken to be rounded. It is that of the last digit,
// but 73,400 is read as 73.4K is: three digits or more before two zeros may have been rounded.
func (n *Quantity) Precision() units.Value {
	if n.Form != Digits || n.Scaled || n.calledExact || !n.Step.Equal(one) {
		return n.Step
	}
	size := n.Value.Abs()
	if size.Cmp(tenThousand) < 0 { // most figures, which this spares a division
		return n.Step
	}
	if rough := n.roughStep(); rough.Cmp(one.Shift(2)) >= 0 && size.Cmp(rough.Shift(2)) >= 0 {
		return rough
	}
	return n.Step
}

func (n *Quantity) distance(x units.Value) units.Value { return x.Sub(n.Value).Abs() }

func (n *Quantity) withinHalf(x, step units.Value) bool {
	// Comparing with both ends is cheaper than subtracting an x of many digits.
	margin := step.Mul(units.Decimal(5, -1))
	return x.Cmp(n.Value.Sub(margin)) >= 0 && x.Cmp(n.Value.Add(margin)) <= 0
}

// near reports whether n is within a tenth of x.
func (n *Quantity) near(x units.Value) bool { return n.distance(x).Shift(1).Cmp(x.Abs()) <= 0 }

// roughStep is what the last digit other than zero is worth.
func (n *Quantity) roughStep() units.Value {
	step := n.Step
	if n.Form == Fraction || n.Value.IsZero() || step.IsZero() {
		return step
	}
	for quotient(n.Value, step.Shift(1)).IsInt() {
		step = step.Shift(1)
	}
	return step
}

// isBeside reports whether x is close enough for "nearly" or "just over": within
// the last digit that is not zero, or within 1%, since 475,000 may be a round number too.
func (n *Quantity) isBeside(x units.Value) bool {
	return n.near(x) && (n.distance(x).Cmp(n.roughStep()) <= 0 || n.distance(x).Cmp(x.Abs().Shift(-2)) <= 0)
}
