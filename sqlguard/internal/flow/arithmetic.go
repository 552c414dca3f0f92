package flow

import (
	"math"

	"github.com/readbackgo/readback-go/units"
)

// Arithmetic returns a op b, for + - * and /.
func (t *Tracer) Arithmetic(op byte, a, b *Value) *Value {
	if a.kind == nothing || b.kind == nothing {
		return t.Null()
	}
	scaling := op == '*' || op == '/'
	switch {
	case !scaling:
		a, b = t.settle(a), t.settle(b)
	case a.kind == data && b.kind == data:
		a, b = t.settleCalendar(a), t.settleCalendar(b)
	}
	v := t.from(string(op), a, b)
	v.Type = t.typeOf(op, a, b)
	lanes := combine(op, t.probeOf(a), t.probeOf(b))
	finite := t.setProbe(v, lanes)
	switch {
	case v.kind >= untraced:
	case v.kind == constant:
		t.fold(v, op, a, b)
	case v.kind == choice:
		t.chosen(v, a, b)
	case scaling:
		t.multiply(v, op, a, b)
	default:
		if t.add(v, op, a, b); op == '-' && a.ticks != unknownUnit && a.ticks == b.ticks {
			v.unit = a.ticks
		}
	}
	if v.kind == data || v.kind == flag {
		size := t.probeOf(v).size()
		if !scaling {
			size = max(t.probeOf(a).size(), t.probeOf(b).size())
		}
		both := !a.IsConstant() && !b.IsConstant()
		if finite && both && t.probeOf(v).flat(size) || v.has(lettered) && !v.has(temporal) || v.tens > 18 || v.tens < -18 {
			v.kind = madeUp
		}
	}
	return v
}

func (t *Tracer) typeOf(op byte, a, b *Value) Type {
	if !a.Type.numeric() || !b.Type.numeric() {
		if a.Type == Float || b.Type == Float {
			return Float
		}
		return 0
	}
	typ := max(a.Type, b.Type)
	if op != '/' {
		return typ
	}
	varies := !a.IsConstant() || !b.IsConstant()
	switch {
	case typ.integer() && !t.Truncates:
		return Float
	case typ.integer():
		t.Truncated = t.Truncated || varies && !b.is(1) || !varies && !divides(b, a)
	case typ == Decimal && t.KeepsScale:
		t.Rounded = t.Rounded || !b.is(1)
	}
	return typ
}

func divides(b, a *Value) bool {
	quotient, _ := a.number.Div(b.number)
	return quotient.IsInt()
}

// chosen is arithmetic among choices, flags and constants, which gives another choice.
func (t *Tracer) chosen(v, a, b *Value) {
	v.unit, v.marks = plainUnit, v.marks|numeral
	for _, o := range []*Value{a, b} {
		if o.kind != flag && !o.is(1) && !o.is(100) {
			t.assume(v, o)
		}
	}
}

func (t *Tracer) multiply(v *Value, op byte, a, b *Value) {
	v.marks |= figure
	switch {
	case b.kind == constant || b.kind == choice:
		t.scale(v, a, b, op == '/')
	case (a.kind == constant || a.kind == choice) && op == '*':
		t.scale(v, b, a, false)
	case a.kind == constant || a.kind == choice:
		inverse := t.copyOf(b)
		inverse.tens, inverse.unit, inverse.marks = -b.tens, unknownUnit, b.marks&^plusOne
		t.scale(v, inverse, a, false)
	default:
		t.product(v, op, a, b)
	}
}

// scale makes v the value x times, or over, the constant c.
func (t *Tracer) scale(v, x, c *Value, over bool) {
	v.unit, v.tens, v.calendar, v.Aggregate = x.unit, x.tens, x.calendar, x.Aggregate
	v.marks |= x.marks & (shifted | plusOne | percented)
	if c.is(1) {
		v.marks |= x.marks & temporal
	}
	switch {
	case c.is(0):
		v.kind = madeUp
	case c.neutral() && !isTenth(x, c, over):
		t.scaleNeutrally(v, c.number, over)
		if x.tens == -2 && x.calendar.IsZero() && !v.calendar.IsZero() {
			v.marks |= inCents
		}
	case c.neutral() && over:
		tenth, _ := one.Div(c.number)
		t.report(v, tenth)
	default:
		t.assume(v, c)
		v.marks &^= plusOne
		if n, ok := c.Number(); ok && !over && n.Cmp(units.Int(2)) >= 0 {
			v.marks |= percented
		} else if ok && over && v.kind == data {
			v.unit = t.scaledUnit(ofLength, v.unit, n)
		}
	}
	switch {
	case v.kind != data || !v.has(percented) || v.tens != -2:
	case x.tens == -2: // x / 100 * 25 is a quarter of x, unless x is in cents
		v.unit, v.tens = t.step(ofPercentage, v.unit, 0), 0
	default: // x * 25 / 100 is a quarter of x, not x in hundreds
		t.dropTens(v)
		v.marks &^= percented
	}
	if over && v.Type.integer() && !c.is(1) {
		v.marks |= coarse
	}
}

// isTenth reports whether a power of ten is a figure and no change of scale: the
// 0.1 of x * 0.1, or a 10 once x has been scaled down. Any other 10 may yet be
// undone, as in round(x * 10) / 10, and is left to settle.
func isTenth(x, c *Value, over bool) bool {
	n := c.number.Abs()
	if x.kind != data || !n.Equal(units.Int(10)) && !n.Equal(units.Decimal(1, -1)) {
		return false
	}
	return x.tens <= -2 || x.tens == 0 && !over && !n.IsInt()
}

func (t *Tracer) scaleNeutrally(v *Value, factor units.Value, over bool) {
	tens, calendar, _ := neutralScale(factor)
	if over {
		tens = -tens
		calendar, _ = one.Div(calendar)
	}
	if v.tens += tens; tens != 0 && v.kind == data {
		v.unit = t.scaledUnit(ofScale, v.unit, one.Shift(tens))
	}
	if calendar.IsZero() {
		return
	}
	if v.kind == data {
		v.unit = t.scaledUnit(ofCalendar, v.unit, calendar)
	}
	if !v.calendar.IsZero() {
		calendar = calendar.Mul(v.calendar)
	}
	if v.calendar = calendar; calendar.Magnitude() > 12 || calendar.Magnitude() < -12 {
		v.kind = madeUp
	}
}

// product multiplies or divides two values that each depend on data.
func (t *Tracer) product(v *Value, op byte, a, b *Value) {
	step, sign := ofProduct, 1
	if op == '/' {
		step, sign = ofQuotient, -1
	}
	v.tens = a.tens + sign*b.tens
	v.unit = t.combinedUnit(step, a.unit, b.unit)
	for i, o := range []*Value{a, b} {
		if o.kind != flag || v.kind != data {
			continue
		}
		if i == 1 {
			o = &Value{tens: sign * o.tens, calendar: o.calendar}
		}
		if v.calendar = o.calendar; o.tens != 0 {
			v.unit = t.scaledUnit(ofScale, v.unit, one.Shift(o.tens))
		}
	}
	if v.kind == flag && (!a.calendar.IsZero() || !b.calendar.IsZero()) {
		v.kind = madeUp
	}
	if a.Aggregate == "" || b.Aggregate == "" {
		v.Aggregate = a.Aggregate + b.Aggregate
	}
}

func (t *Tracer) add(v *Value, op byte, a, b *Value) {
	switch {
	case b.kind == constant || b.kind == choice:
		t.offset(v, op, a, b, false)
	case a.kind == constant || a.kind == choice:
		t.offset(v, op, b, a, true)
	default:
		t.sum(v, op, a, b)
	}
}

// offset makes v the value x plus or less the constant c.
func (t *Tracer) offset(v *Value, op byte, x, c *Value, constantFirst bool) {
	v.unit, v.tens, v.calendar, v.Aggregate = x.unit, x.tens, x.calendar, x.Aggregate
	v.marks |= x.marks&(temporal|figure|shifted|plusOne) | shifted
	fresh := !x.has(shifted) && c.constants == 0
	switch {
	case c.is(0):
		v.marks = v.marks&^shifted | x.marks&shifted
	case c.has(temporal):
		t.sinceTime(v, op, x, c)
	case op == '-' && fresh && (c.is(1) && (x.tens == 0 || x.tens == -2) || c.is(100) && x.tens == 2):
	case v.kind == flag:
		v.kind = madeUp
	case op == '-' && fresh && c.is(100) && constantFirst && x.tens == 0 && x.Aggregate != "count" && x.Aggregate != "sum":
		v.unit = t.step(ofRemainder, x.unit, 0)
	case c.is(1) && fresh && op == '+' && x.has(temporal): // both ends of a span of days
	case c.is(1) && fresh && op == '+':
		v.marks |= plusOne
	case x.has(coarse) && !x.has(temporal) && c.number.Magnitude() >= 2, drowns(c, x):
		v.kind = madeUp
	default:
		t.assume(v, c)
	}
}

// drowns reports whether x was scaled down so far that c is all that shows.
func drowns(c, x *Value) bool {
	magnitude := c.number.Magnitude()
	return x.tens < 0 && (magnitude >= 3 && magnitude-x.tens >= 9 || magnitude-x.tens >= 12)
}

// sinceTime combines data with a fixed time. The time is a parameter, as it is in
// a filter, unless it only serves as a large number.
func (t *Tracer) sinceTime(v *Value, op byte, x, c *Value) {
	v.marks, v.unit = v.marks&^(shifted|lettered|numeral)|temporal, unknownUnit
	switch {
	case v.kind == flag, x.has(figure) && !x.has(temporal) && c.Type != Time:
		v.kind = madeUp
	case c.Type.numeric() && (op == '+' || !x.has(temporal) && !c.has(clock)):
		v.kind = madeUp
	}
}

// sum adds or subtracts two values that each depend on data.
func (t *Tracer) sum(v *Value, op byte, a, b *Value) {
	step := ofSum
	if op == '-' {
		step, v.marks = ofDifference, v.marks|spanned
	}
	v.unit = t.combinedUnit(step, a.unit, b.unit)
	v.marks |= (a.marks | b.marks) & (temporal | figure)
	if op == '-' && a.has(dated) != b.has(dated) && (a.has(temporal) || b.has(temporal) || !v.has(figure)) {
		v.marks &^= dated // the time is a parameter of a span that the data starts or ends
	}
	if a.tens == b.tens {
		v.tens = a.tens
	}
	if a.Aggregate == "sum" && b.Aggregate == "sum" && op == '+' {
		v.Aggregate = a.Aggregate
	}
	// x + x + x scales x with no constant to show for it.
	repeats := proportional(t.probeOf(a), t.probeOf(b)) && (!v.has(assumes) || a.ID == b.ID)
	if repeats || a.kind == flag && a.scaled() || b.kind == flag && b.scaled() {
		v.kind = madeUp
	}
}

// Negate returns -x.
func (t *Tracer) Negate(x *Value) *Value {
	v := t.copyOf(x)
	v.ID, v.probe = HashText(x.ID, "-"), t.computed(t.probeOf(x).apply(func(f float64) float64 { return -f }))
	if v.text = ""; x.has(numbered) {
		v.setNumber(x.number.Neg())
		if x.Type != Text {
			v.marks |= x.marks & literal
		}
	}
	return v
}

// Quotient returns a / b without its fraction, as the statement asks by name.
func (t *Tracer) Quotient(a, b *Value) *Value {
	truncates, truncated := t.Truncates, t.Truncated
	t.Truncates = true
	v := t.Arithmetic('/', a, b)
	t.Truncates, t.Truncated = truncates, truncated
	v.marks |= coarse
	return v
}

// Remainder returns a % b.
func (t *Tracer) Remainder(a, b *Value) *Value {
	a = t.settle(a)
	v := t.from("%", a, b)
	v.Type, v.unit, v.marks = a.Type, a.unit, v.marks|coarse|a.marks&temporal
	switch {
	case v.kind >= untraced:
	case a.kind != data, b.is(1), proportional(t.probeOf(a), t.probeOf(b)):
		v.kind = madeUp
	case b.kind != data && !b.neutral():
		t.assume(v, b)
	}
	return v
}

// Power returns a to the power of b. A square or a root is no assumption.
func (t *Tracer) Power(a, b *Value) *Value {
	if n, ok := b.number.Int64(); ok && a.kind == constant && b.kind == constant && 1 <= n && n <= 12 {
		v := a
		for range n - 1 {
			v = t.Arithmetic('*', v, a)
		}
		return v
	}
	v := t.from("power", a, b)
	v.Type, v.marks = Float, v.marks|figure
	var lanes probe
	for i := range lanes {
		lanes[i] = math.Pow(t.probeOf(a)[i], t.probeOf(b)[i])
	}
	exponent, known := b.Number()
	root, _ := one.Div(exponent)
	switch {
	case v.kind >= untraced:
	case b.is(0), a.is(1), a.is(0), a.kind == flag, a.kind != data && b.kind == flag:
		v.kind = madeUp
	case a.is(10) && b.unit <= firstColumn && !b.has(figure): // a scale that the data holds
	case a.kind != data:
		t.assume(v, a)
	case known && (b.is(2) || root.IsInt() && root.Magnitude() < 2):
		t.setProbe(v, lanes)
	case b.kind != data:
		t.assume(v, b)
	}
	return v
}

// invertible functions are followed, so that exp(ln(x)) / x is seen to cancel.
var invertible = map[string]func(float64) float64{"sqrt": math.Sqrt, "cbrt": math.Cbrt, "ln": math.Log, "exp": math.Exp}

// Math returns a function of numbers whose unit is not known.
func (t *Tracer) Math(name string, args ...*Value) *Value {
	v := t.from(name, args...)
	v.Type, v.marks = Float, v.marks|figure
	if len(args) == 0 { // pi()
		return t.Number(units.Decimal(314159265358979, -14), Float)
	}
	if f := invertible[name]; f != nil {
		t.setProbe(v, t.probeOf(args[0]).apply(f))
	}
	for i, arg := range args {
		base := name == "log" && i == 0 && len(args) == 2
		if (arg.kind == constant || arg.kind == choice) && !base {
			t.assume(v, arg)
		}
	}
	if v.kind == flag || v.kind == data && v.has(lettered) {
		v.kind = madeUp
	}
	return v
}

// Abs returns x without its sign.
func (t *Tracer) Abs(x *Value) *Value {
	v := t.Same("abs", x)
	if v.probe = t.computed(t.probeOf(x).apply(math.Abs)); x.has(numbered) {
		v.setNumber(x.number.Abs())
	}
	return v
}

// Round returns x rounded in some way, to the places that settings give.
func (t *Tracer) Round(name string, x *Value, settings ...*Value) *Value {
	v := t.Same(name, x, settings...)
	if x.kind == constant && !x.number.IsInt() {
		v.marks, v.constants = v.marks&^numbered|lettered, 0
	}
	if len(settings) > 0 {
		if places, ok := settings[0].Number(); !ok && !settings[0].has(temporal|lettered) || places.Sign() < 0 {
			if v.marks |= coarse; x.kind == constant {
				v.kind = madeUp
			}
		}
	}
	return v
}
