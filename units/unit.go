package units

import "unique"

// A Dimension is the sort of quantity that a [Unit] measures. Units of one
// dimension need not convert: dollars and euros do not, nor do days and months.
type Dimension uint8

// The dimensions, each with its base unit.
const (
	Unknown         Dimension = iota
	Counted                   // count
	Money                     // one of the currency
	Share                     // fraction
	ShareDifference           // a difference of fractions: 100 points
	Multiple                  // ratio
	Duration                  // seconds, or months for calendar units
	Length                    // meters
	Mass                      // grams
	Data                      // bytes
	Rate                      // one base unit per another
	Other                     // a host's own base unit, or a product such as meters × grams
	Area                      // square meters
	Energy                    // watt-hours
	Temperature               // degrees Celsius or Fahrenheit, which are not converted
)

var dimensionNames = []string{
	"unknown", "count", "money", "share", "share difference", "multiple",
	"duration", "length", "mass", "data", "rate", "other", "area", "energy", "temperature",
}

// String returns the dimension's name in lower case.
func (d Dimension) String() string { return nameOf(dimensionNames, d) }

// A Unit says what a number is a number of. Units are one word in size and can
// be compared with ==. The zero Unit is unknown.
type Unit struct{ handle unique.Handle[parts] }

// parts is a unit taken apart: one term, or one term per another.
type parts struct {
	top, per term
	label    string // the name that a host gave it
}

// A term is a multiple of a base unit.
type term struct {
	base
	scale scale
}

type base struct {
	name      string
	dimension Dimension
}

// A scale is a Value in a form that == compares. The zero scale is 1.
type scale struct {
	coef  int64
	exp   int
	exact string // set instead, if the value is no small decimal
}

func scaleOf(v Value) scale {
	switch {
	case v.Equal(one):
		return scale{}
	case v.rat != nil:
		return scale{exact: v.rat.String()}
	}
	return scale{coef: v.coef, exp: v.exp}
}

func (s scale) value() Value {
	switch {
	case s.exact != "":
		rat := one.Rat()
		rat.SetString(s.exact)
		return Value{rat: rat}
	case s.coef == 0:
		return one
	}
	return Value{coef: s.coef, exp: s.exp}
}

func (b base) times(factor Value) Unit { return parts{top: term{b, scaleOf(factor)}}.unit() }

func (p parts) unit() Unit {
	if p == (parts{}) {
		return Unit{}
	}
	return Unit{unique.Make(p)}
}

func (p parts) isRate() bool { return p.per.dimension != Unknown }

func (u Unit) parts() parts {
	if u == (Unit{}) {
		return parts{}
	}
	return u.handle.Value()
}

// Known reports whether u has a dimension. An unknown unit may still have a scale.
func (u Unit) Known() bool { return u.Dimension() != Unknown }

// Dimension returns the sort of quantity that u measures.
func (u Unit) Dimension() Dimension {
	if u == (Unit{}) {
		return Unknown
	}
	if u.handle.Value().per.dimension != Unknown { // read in place, since the parts are large to copy
		return Rate
	}
	return u.handle.Value().top.dimension
}

// Factor returns how many of its dimension's base unit one u is:
// 0.01 for usd_cents and for percent, 3600 for hours.
func (u Unit) Factor() Value {
	p := u.parts()
	if p.isRate() {
		return over(p.top.scale.value(), p.per.scale.value())
	}
	return p.top.scale.value()
}

// Scaled returns the unit of x/factor, where x is in u. Dollars scaled by 1e6
// are usd_millions, minutes scaled by 60 are hours, and a [Fraction] scaled by
// 0.01 is a [Percent]. An unknown unit keeps the scale too. The factor's sign
// is ignored, and zero changes nothing.
func (u Unit) Scaled(factor Value) Unit {
	if factor = factor.Abs(); factor.IsZero() || factor.Equal(one) {
		return u
	}
	p := u.parts()
	p.label = ""
	p.top.scale = scaleOf(p.top.scale.value().Mul(factor))
	if conventional, ok := calendarConventions[p.top]; ok {
		p.top = conventional
	}
	return p.unit()
}

// Base returns the unit in which [Unit.Factor] counts: usd for usd_cents, seconds for hours.
func (u Unit) Base() Unit {
	p := u.parts()
	return parts{top: term{base: p.top.base}, per: term{base: p.per.base}}.unit()
}

// Per splits a [Rate] such as usd_per_hours into usd and hours.
// For any other unit it returns u itself and false.
func (u Unit) Per() (top, per Unit, ok bool) {
	p := u.parts()
	if !p.isRate() {
		return u, Unit{}, false
	}
	return parts{top: p.top}.unit(), parts{top: p.per}.unit(), true
}

// over divides by a scale, which is never zero.
func over(v, factor Value) Value {
	quotient, _ := v.Div(factor)
	return quotient
}
