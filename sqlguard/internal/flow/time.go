package flow

import (
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// Now returns the current time.
func (t *Tracer) Now() *Value {
	v := t.from("now")
	v.kind, v.Type, v.unit, v.marks = constant, Time, plainUnit, temporal|clock
	v.probe.fill(t.probeOf(v)[0])
	return v
}

// Interval returns a length of time, given its amount or a text such as '30 days'.
func (t *Tracer) Interval(amount *Value, unit string) *Value {
	if n, ok := leadingAmount(amount); ok {
		amount = t.Number(n, 0)
	}
	v := t.copyOf(amount)
	v.ID, v.Type, v.marks = HashText(amount.ID, unit+amount.text), 0, v.marks&^lettered
	return v
}

// leadingAmount reads the 30 of '-30 days'.
func leadingAmount(v *Value) (units.Value, bool) {
	amount, _, _ := strings.Cut(strings.TrimSpace(v.text), " ")
	if amount = strings.TrimRight(amount, "abcdefghijklmnopqrstuvwxyz"); v.kind != constant || v.has(temporal) {
		return units.Value{}, false
	}
	return numberIn(amount)
}

// ticksOf has the functions that give a time as a number.
var ticksOf = map[string]Recipe{
	"julianday": daysUnit, "julian": daysUnit, "to_days": daysUnit,
	"unixepoch": secondsUnit, "unix_timestamp": secondsUnit, "to_unixtime": secondsUnit, "epoch": secondsUnit, "to_seconds": secondsUnit,
}

var clockNames = map[Recipe]string{daysUnit: "day", hoursUnit: "hour", minutesUnit: "minute", secondsUnit: "second"}

// Moment returns a time, or a number that stands for one, made from the
// arguments: converted, built from fields, or moved by an amount. If whole, it
// loses nothing of a single argument.
func (t *Tracer) Moment(name string, typ Type, whole bool, args ...*Value) *Value {
	if len(args) == 0 {
		args = []*Value{t.Now()}
	}
	v := t.from(name, args...)
	v.Type, v.Function, v.marks = typ, name, v.marks&^(lettered|numeral)|temporal
	if v.ticks = ticksOf[name]; name == "epoch" && args[0].has(spanned) {
		v.unit, v.ticks = secondsUnit, unknownUnit
	}
	var only *Value // the one argument that is data
	times, moved, settings := 0, false, false
	for i, arg := range args {
		amount, isAmount := leadingAmount(arg)
		switch {
		case arg.kind >= data:
			only, times = arg, times+1
		case arg.has(temporal):
			if strings.EqualFold(arg.text, "now") {
				v.marks |= clock
			}
		case isAmount || arg.has(numbered):
			if !isAmount {
				amount = arg.number
			}
			if moved = true; amount.Abs().Cmp(one) > 0 && (i > 0 || len(args) > 1) {
				t.report(v, amount)
			}
		default:
			settings = true
		}
	}
	if times == 1 && v.kind == data {
		if v.Aggregate = only.Aggregate; !settings && (whole || moved) {
			shift := 0.0
			if moved {
				shift = lane(v.ID)
			}
			v.probe = t.computed(t.probeOf(only).apply(func(f float64) float64 { return f + shift }))
		}
	}
	if v.kind == flag || v.kind == choice {
		v.kind = madeUp
	}
	return v
}

// Clock returns a time laid out by a format, which may also hold text of its own.
func (t *Tracer) Clock(name string, time []*Value, format *Value) *Value {
	text, ok := format.Pattern()
	v := t.Moment(name, Text, text == "%s" || text == "%J", time...)
	if v.ID = Hash(v.ID, format.ID); text != "%s" && text != "%J" && v.kind > constant {
		v.probe.randomize(v.ID)
	}
	switch text {
	case "%s":
		v.ticks = secondsUnit
	case "%J":
		v.ticks = daysUnit
	}
	if len(text) > 2 {
		v.marks |= built
	}
	switch {
	case !ok:
		v.kind = max(v.kind, untraced)
	case strings.ContainsAny(text, "0123456789") || len(text) > 8:
		own := timeFiller.ReplaceAllString(placeholders.ReplaceAllString(text, "_"), "")
		if marksOfText(own)&numeral != 0 {
			v.kind = madeUp
		}
	}
	return v
}

// Elapsed returns the time between two times.
func (t *Tracer) Elapsed(name string, a, b *Value, unit ...*Value) *Value {
	v := t.Arithmetic('-', t.Moment("", Time, true, a), t.Moment("", Time, true, b))
	if v.kind == nothing {
		return v
	}
	if v.Type, v.Function = Integer, name; name == "age" || name == "timediff" {
		v.Type = 0
	}
	if len(unit) > 0 && v.kind == data { // days and months between two times are not proportional
		v.ID = Hash(v.ID, unit[0].ID)
		v.probe.randomize(v.ID)
		for recipe, name := range clockNames {
			if strings.EqualFold(strings.TrimRight(unit[0].text, "sS"), name) {
				v.unit = recipe
			}
		}
	} else if name == "datediff" {
		v.unit = daysUnit
	}
	return v
}
