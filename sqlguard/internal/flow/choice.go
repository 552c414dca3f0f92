package flow

import (
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// Test returns the truth of a condition on the operands.
func (t *Tracer) Test(op string, operands ...*Value) *Value {
	v := t.from(op, operands...)
	v.marks &= reads | partial | windowed | recursive | aggregated
	v.Type, v.unit, v.constants = Integer, plainUnit, 0
	if v.kind = flag; v.has(reads) {
		v.probe.weigh(v.ID)
	} else {
		v.kind = constant
		v.probe.fill(0.5)
	}
	return v
}

// Compare is Test for an operator that holds or fails when both sides are one
// value, as in x = x.
func (t *Tracer) Compare(op string, not bool, a, b *Value) *Value {
	v := t.Test(op, a, b)
	if a.kind == data && b.kind == data && t.sameProbe(a, b) {
		v.kind, v.marks = constant, v.marks&^reads
	}
	x, xKnown := a.Number()
	if y, yKnown := b.Number(); xKnown && yKnown && op != "like" && op != "matches" {
		c, truth := x.Cmp(y), int64(0)
		if c == 0 && op != "<" && op != ">" || c < 0 && op[0] == '<' || c > 0 && op[0] == '>' {
			truth = 1
		}
		v.setNumber(units.Int(truth))
	}
	if not {
		return t.Not(v)
	}
	return v
}

// Not returns the opposite of a condition.
func (t *Tracer) Not(x *Value) *Value {
	v := t.Test("not", x)
	if x.kind == flag {
		v.probe = t.computed(t.probeOf(x).apply(func(f float64) float64 { return 1 - f }))
	} else if x.is(0) || x.is(1) {
		v.setNumber(one.Sub(x.number))
	}
	return v
}

// Filtered returns a condition with exactly these filters.
func (t *Tracer) Filtered(condition *Value, filters Set) *Value {
	v := t.copyOf(condition)
	v.Filters = filters
	return v
}

// Case returns one of results, as conditions decide. A result beyond the last
// condition is the ELSE.
func (t *Tracer) Case(conditions, results []*Value) *Value {
	when := t.Test("case", conditions...)
	v := t.merge("case", when.ID, results, len(results) == len(conditions))
	fixed := false
	for i, condition := range conditions {
		fixed = fixed || condition.IsConstant()
		if !results[i].IsNothing() {
			v.Filters = t.Union(v.Filters, condition.Filters)
		}
	}
	if v.marks |= when.marks; v.kind == flag || v.kind == choice {
		v.Sources = t.Union(v.Sources, when.Sources)
	}
	for _, result := range results {
		// The statement, not the data, decides whether this constant is the value.
		if fixed && result.kind == constant && (v.kind == data || v.kind == flag) {
			v.kind = madeUp
		}
	}
	return v
}

// Choose returns one of the values, as COALESCE and GREATEST do.
func (t *Tracer) Choose(name string, values ...*Value) *Value {
	v := t.merge(name, 0, values, false)
	if v.kind == flag && !v.has(reads) {
		v.kind, v.marks = choice, v.marks|numeral
	}
	if name != "coalesce" || v.kind != data {
		return v
	}
	if values[0].kind == constant {
		v.kind = madeUp
	}
	if last := values[len(values)-1]; last.kind == constant {
		if len(values) == 2 {
			v.probe = values[0].probe
		}
		if last.is(1) || last.is(-1) {
			v.marks |= plusOne
		}
	}
	return v
}

// NullIf returns x, or NULL where it equals y.
func (t *Tracer) NullIf(x, y *Value) *Value {
	if !x.IsConstant() && t.sameProbe(x, y) {
		return t.Null()
	}
	return t.Same("nullif", x, y)
}

// Stack returns the column that a UNION or VALUES makes of the values. Where
// fromData, each stands for rows of a table.
func (t *Tracer) Stack(values []*Value, fromData bool) *Value {
	if len(values) == 1 {
		return values[0]
	}
	v := t.merge("union", 0, values, false)
	for _, value := range values {
		if !value.has(numbered) {
			continue
		}
		// A 0 that only pads a column, or a 1 that only marks a row, is gone once it is summed.
		v.marks |= padded
		if v.kind == data && !value.is(0) {
			v.kind = madeUp
		}
	}
	if v.kind == flag && fromData {
		v.marks |= reads
	} else if v.kind == flag && !v.has(reads) {
		v.kind, v.marks = choice, v.marks|numeral
	}
	if v.kind == choice {
		v.marks &^= padded
	}
	return v
}

// merge returns a value that is any one of values, or else NULL if orNull.
func (t *Tracer) merge(op string, seed uint64, values []*Value, orNull bool) *Value {
	var some []*Value
	if some = t.settleAll(values); len(some) == 0 {
		return t.Null()
	}
	v := t.from(op, some...)
	v.ID = Hash(v.ID, seed)
	orNull = orNull || len(some) < len(values)
	if v.kind == constant && !orNull && allAlike(some) {
		return t.copyOf(some[0])
	}
	for i, value := range values { // the place of a NULL tells two CASEs apart
		if value.kind == nothing {
			v.ID = Hash(v.ID, uint64(i))
		}
	}
	t.blend(v, some, orNull)
	v.Type, v.unit = commonType(some), plainUnit
	switch {
	case v.kind == data:
		t.mergeData(v, some, op == "union" || op == "case")
	case v.kind < data:
		t.mergeConstants(v, some)
	}
	return v
}

// settleAll returns the values that are not NULL.
func (t *Tracer) settleAll(values []*Value) []*Value {
	some := t.lists.Make(len(values))[:0]
	for _, value := range values {
		if value.kind != nothing {
			some = append(some, t.settle(value))
		}
	}
	return some
}

func allAlike(values []*Value) bool {
	for _, value := range values {
		if value.ID != values[0].ID {
			return false
		}
	}
	return true
}

func commonType(values []*Value) Type {
	typ := values[0].Type
	for _, value := range values {
		if value.Type != typ && (!value.Type.numeric() || !typ.numeric()) {
			return 0
		}
		typ = max(typ, value.Type)
	}
	return typ
}

// blend mixes the probes, so that a choice among equals is equal to them.
func (t *Tracer) blend(v *Value, values []*Value, orNull bool) {
	var sum, total, weight probe
	if orNull {
		total.weigh(v.ID)
	}
	for n, value := range values {
		weight.weigh(Hash(v.ID, uint64(n)))
		for i, lane := range t.probeOf(value) {
			sum[i] += weight[i] * lane
			total[i] += weight[i]
		}
	}
	mean := combine('/', &sum, &total)
	t.setProbe(v, mean)
}

func (v *Value) isBit() bool { return v.is(0) || v.is(1) || v.is(-1) }

func (t *Tracer) mergeData(v *Value, values []*Value, byRow bool) {
	first, step := true, ofSum
	if byRow {
		step = ofEither
	}
	for _, value := range values {
		switch {
		case value.kind == data && first:
			v.unit, v.tens, v.Aggregate, v.Function, first = value.unit, value.tens, value.Aggregate, value.Function, false
			v.marks |= value.marks & (temporal | figure | shifted)
		case value.kind == data:
			v.unit, v.marks = t.combinedUnit(step, v.unit, value.unit), v.marks|value.marks&(figure|shifted)
			if v.Function = ""; value.Aggregate != v.Aggregate {
				v.Aggregate = ""
			}
		case value.isBit(), value.kind == flag && !value.scaled():
		case value.isTime():
			if !value.has(clock) && !strings.EqualFold(value.text, "now") {
				v.marks |= dated
			}
		case value.Type == Text && !value.has(numeral):
			if len(value.text) > 1 || value.kind == choice {
				v.marks |= built
			}
		default:
			v.kind = madeUp
		}
	}
	if v.kind == data {
		v.marks &^= numeral
	}
}

// isTime reports whether v is a fixed time, and not a number taken from one.
func (v *Value) isTime() bool { return v.kind == constant && v.has(temporal) && !v.Type.numeric() }

// mergeConstants makes a flag of 0s and 1s, or of 0s and 100s, and else a choice.
func (t *Tracer) mergeConstants(v *Value, values []*Value) {
	bits, hundreds := true, true
	for _, value := range values {
		bits = bits && (value.isBit() || value.kind == flag && !value.scaled())
		hundreds = hundreds && (value.is(0) || value.is(100))
	}
	if bits || hundreds {
		if v.kind, v.marks = flag, v.marks&^numeral; !bits {
			v.tens = 2
		}
		return
	}
	v.kind = choice
	for _, value := range values {
		if value.Type != Text || value.has(numbered) {
			v.marks |= numeral
		}
		if value.kind != flag && !value.isBit() && (value.Type != Text || value.has(numbered)) {
			t.assume(v, value)
		} else if value.scaled() && value.kind == flag {
			v.marks |= lettered
		}
	}
}

// Recurring returns a column of a recursive CTE as its own step reads it.
func (t *Tracer) Recurring(anchor *Value) *Value {
	v := t.copyOf(anchor)
	if v.marks = v.marks&^numbered | recursive; v.kind <= constant {
		v.kind, v.text = madeUp, "" // a counter
	}
	return v
}

// Recursion returns a column of a recursive CTE. What a step computes from
// earlier steps depends on how often it ran, which the statement may choose.
func (t *Tracer) Recursion(column *Value, carried bool) *Value {
	v := t.copyOf(column)
	if v.marks &^= recursive; column.has(recursive) && !carried && v.kind < untraced {
		v.kind = untraced
		if v.has(temporal) && column.kind == data {
			v.kind = data // a calendar that starts in the data
		}
	}
	return v
}
