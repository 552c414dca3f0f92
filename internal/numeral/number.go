// Package numeral finds the numbers in a text as a person would read them, says
// whether each agrees with a value, and writes figures that do.
//
// Every digit of a text, but the ² of m², lies inside some [Number]. Dates, clock times, scores
// and codes come out as separate unsigned numbers, and so do the parts of a
// malformed group. Whether a number states a quantity at all is for the caller
// to judge. The words of each language are data, in lang/.
package numeral

import "github.com/readbackgo/readback-go/units"

// A Number is a quantity at its place in a text.
type Number struct {
	Start, End int // sign, currency, digits, scale and unit; not the qualifier
	Lead       int // where a qualifier before it starts, else Start
	Quantity

	Range   RangeEnd
	Glued   bool // touches letters that are no unit or scale: Q1, 9E, OPP-008
	Article bool // a bare "ein", "un" or "una", which more often means "a" than "one"
	Per     bool // the base of a rate that is stated elsewhere, or the top of a scale: "per 1,000", "4.2/5"

	prefixed bool // its currency stands before it
	yearLike bool // four bare digits that could be a year
	cue      kind // what the word before it could signal
}

// A Quantity is what a number says: all that it takes to judge it against a value.
type Quantity struct {
	// Value is signed and has its scale applied: "20%" is 20, "half" 0.5, "twice"
	// 2 and "third" 3. A Vague number runs from Value up to Value + Step.
	Value units.Value
	// Step is what the last written digit is worth, scale applied.
	Step units.Value
	// Unit is the likeliest meaning of what was written, without its scale: "$2M"
	// is usd. Agrees knows the other meanings, such as other dollars.
	Unit units.Unit

	word  *term      // the unit's word, or a scale that could be a unit
	per   units.Unit // the hours of "$5 per hour"
	scale int64      // the product of its scale words, or 0
	hedge trait      // of the qualifier's word

	calledExact bool

	Form      Form
	Qualifier Qualifier
	Sign      Sign
	InWords   bool
	Scaled    bool // written with k, M, million...
}

// Form is the way in which a number is expressed.
type Form uint8

// The forms.
const (
	Digits    Form = iota // a plain amount, in digits or words
	Ordinal               // "2nd", "third"
	Fraction              // "a third", "½", "one in four"
	Multiple              // "3.5x", "doubled"
	Vague                 // "dozens", "double-digit"
	Malformed             // has no sure value, and agrees with nothing
)

// A Qualifier is a hedge or a bound.
type Qualifier uint8

// The qualifiers. A denied bound is its opposite: "not more than" is AtMost.
const (
	Exact Qualifier = iota
	About
	Over
	AtLeast
	Under
	AtMost
	Nearly
	JustOver
	JustUnder
)

var qualifierNames = []string{"exact", "about", "over", "at_least", "under", "at_most", "nearly", "just_over", "just_under"}

func (q Qualifier) String() string { return qualifierNames[q] }

// denied returns what q means after "not".
func (q Qualifier) denied() Qualifier {
	switch q {
	case Over:
		return AtMost
	case AtLeast:
		return Under
	case Under:
		return AtLeast
	case AtMost:
		return Over
	default:
		return q
	}
}

// Sign is how a number's sign was written.
type Sign uint8

// The signs.
const (
	Unsigned Sign = iota
	Plus
	Minus
	// Parenthesized is a loss in a ledger and an aside in a sentence, so Value
	// stays positive, and the span leaves the brackets out.
	Parenthesized
)

// RangeEnd says which end of a range a number is.
type RangeEnd uint8

// The ends. A RangeFrom is always followed by its RangeTo.
const (
	NoRange RangeEnd = iota
	RangeFrom
	RangeTo
)

var one, tenThousand = units.Int(1), units.Int(10_000)

// multiply applies a scale word. A dozen or a hundred is still counted in ones.
func (n *Quantity) multiply(scale int64) {
	by := units.Int(scale)
	if scale >= 1000 || n.Step.Cmp(one) < 0 {
		n.Step = n.Step.Mul(by)
	}
	n.Value = n.Value.Mul(by)
	n.Scaled = n.Scaled || scale >= 1000
	n.scale = max(n.scale, 1) * scale
}

func (n *Quantity) setUnit(w *term) { n.Unit, n.word = w.units[0], w }

func (n *Quantity) hasUnit() bool { return n.Unit != units.Unit{} }

func (n *Quantity) isMoney() bool { return n.hasUnit() && n.Unit.Dimension() == units.Money }

// isBare reports whether n is a plain amount with no unit or scale.
func (n *Quantity) isBare() bool { return n.Form == Digits && !n.hasUnit() && n.scale == 0 }

func quotient(a, b units.Value) units.Value {
	q, _ := a.Div(b)
	return q
}
