package flow

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

var one = units.Int(1)

// calendarFactors convert between units of time.
var calendarFactors = []units.Value{
	units.Int(60), units.Int(24), units.Int(7), units.Int(12), units.Int(365), units.Decimal(36525, -2),
	units.Int(3600), units.Int(86400), units.Int(604800), units.Int(31536000), units.Int(31557600),
	units.Int(1440), units.Int(10080), units.Int(525600), units.Int(168), units.Int(8760),
}

// neutralScale splits a neutral factor into a power of ten and a calendar
// factor, which is 0 if there is none.
func neutralScale(n units.Value) (tens int, calendar units.Value, ok bool) {
	if n = n.Abs(); !n.IsInt() { // first, as the other tests are slow on 1/365
		if inverse, _ := one.Div(n); slices.ContainsFunc(calendarFactors, inverse.Equal) {
			return 0, n, true
		}
	}
	if tens = n.Magnitude(); n.Shift(-tens).Equal(one) {
		return tens, units.Value{}, true
	}
	if slices.ContainsFunc(calendarFactors, n.Equal) {
		return 0, n, true
	}
	for _, tens := range []int{3, 6} { // milliseconds and microseconds
		if seconds := n.Shift(-tens); seconds.Equal(units.Int(60)) || seconds.Equal(units.Int(3600)) || seconds.Equal(units.Int(86400)) {
			return tens, seconds, true
		}
	}
	return 0, units.Value{}, false
}

func (v *Value) neutral() bool {
	n, ok := v.Number()
	if ok && v.constants == 0 {
		_, _, ok = neutralScale(n)
		return ok
	}
	return false
}

func (v *Value) scaled() bool { return v.tens != 0 || !v.calendar.IsZero() || v.has(assumes) }

// report makes n one of v's constants.
func (t *Tracer) report(v *Value, n units.Value) {
	t.constants = append(t.constants, n.Abs())
	v.constants, v.marks = t.Union(v.constants, Item(int32(len(t.constants)-1))), v.marks|assumes
}

// assume records that the constant or choice c reaches v. If nobody could tell
// from the statement what c is, as with length('...'), v is made up.
func (t *Tracer) assume(v, c *Value) {
	switch {
	case c.kind == nothing:
	case c.constants != 0 && !c.has(lettered):
		v.constants, v.marks = t.Union(v.constants, c.constants), v.marks|assumes
	case c.has(numbered):
		t.report(v, c.number)
	case v.kind >= data:
		v.kind = madeUp
	default:
		v.marks |= lettered // so that it makes up whatever it reaches later
	}
}

// settle reports what only looked neutral a step at a time. Tenfold is no change
// of unit but an assumption (x * 0.1), and so is 12 / 100, or 7 * 12.
func (t *Tracer) settle(v *Value) *Value {
	if v.kind != data || !v.has(plusOne) && v.calendar.IsZero() && v.tens != 1 && v.tens != -1 {
		return v
	}
	v = t.copyOf(t.settleCalendar(v))
	if v.has(plusOne) {
		v.marks &^= plusOne
		t.report(v, one)
	}
	if v.tens == 1 || v.tens == -1 {
		t.report(v, one.Shift(v.tens))
		t.dropTens(v)
	}
	return v
}

func (t *Tracer) settleCalendar(v *Value) *Value {
	if v.kind != data || v.calendar.IsZero() {
		return v
	}
	v = t.copyOf(v)
	factor := v.calendar
	v.calendar = units.Value{}
	_, _, neutral := neutralScale(factor)
	switch {
	case factor.Equal(one):
	case v.tens == 1 || v.tens == -1 || v.tens == -2 && !v.has(inCents):
		t.report(v, factor.Shift(v.tens))
		t.dropTens(v)
	case v.tens == -4 && v.has(inCents): // cents / 100 * 12 / 100
		t.report(v, factor.Shift(-2))
		v.unit, v.tens = t.scaledUnit(ofScale, v.unit, hundred), -2
	case !neutral:
		t.report(v, factor)
	}
	return v
}

// dropTens takes v's power of ten back out of its unit.
func (t *Tracer) dropTens(v *Value) {
	v.unit, v.tens = t.scaledUnit(ofScale, v.unit, one.Shift(-v.tens)), 0
}

// fold does arithmetic on two constants. Its constants are the operands where a
// question would name those (the 0.25 of 1 + 0.25), and else the result.
func (t *Tracer) fold(v *Value, op byte, a, b *Value) {
	const mostFolds = 16 // bounds the digits
	v.unit, v.folds = plainUnit, min(a.folds+b.folds+1, mostFolds)
	x, xKnown := a.Number()
	y, yKnown := b.Number()
	if !xKnown || !yKnown || v.folds == mostFolds {
		t.foldUnknown(v, op, a, b)
		return
	}
	v.setNumber(t.calculate(op, x, y, v.Type))
	switch scaling := op == '*' || op == '/'; {
	case scaling && (a.neutral() || b.neutral()):
	case !scaling && (a.is(1) || a.is(100)) && b.constants == 0 && !b.is(1) && y.Abs().Cmp(x) < 0:
		t.assume(v, b)
	case !a.neutral() && !b.neutral() && (scaling || a.ID != b.ID) && a.folds+b.folds == 0:
		t.assume(v, a)
		t.assume(v, b)
	case !scaling:
		v.constants = 0
	default:
		t.assume(v, a)
		t.assume(v, b)
	}
}

func (t *Tracer) foldUnknown(v *Value, op byte, a, b *Value) {
	if a.has(temporal) != b.has(temporal) {
		v.marks |= temporal // now() - interval '30 days'
	}
	for _, c := range []*Value{a, b} {
		if harmless := c.has(temporal) && v.has(temporal) || c.is(1) || op == '/' && c.is(100); !harmless {
			t.assume(v, c)
		}
	}
}

func (t *Tracer) calculate(op byte, x, y units.Value, typ Type) units.Value {
	switch op {
	case '+':
		return x.Add(y)
	case '-':
		return x.Sub(y)
	case '*':
		return x.Mul(y)
	}
	quotient, _ := x.Div(y)
	if typ.integer() {
		return truncate(quotient)
	}
	return quotient
}

func truncate(n units.Value) units.Value {
	whole := n.Round(0)
	if whole.Abs().Cmp(n.Abs()) > 0 {
		return whole.Sub(units.Int(int64(n.Sign())))
	}
	return whole
}
