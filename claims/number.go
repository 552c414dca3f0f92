package claims

import (
	"errors"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/units"
)

// The most that [Numbers] reads.
const (
	MaxTextBytes = 1 << 20
	MaxNumbers   = numeral.MaxNumbers // 20,000
)

// ErrTooLong is the error for a text over [MaxTextBytes] or [MaxNumbers].
var ErrTooLong = errors.New("the text is over 1 MiB, or has over 20,000 numbers")

// A Number is a quantity that a reader of a text would see.
type Number struct {
	// Text is the number's sign, currency, digits, scale and unit as they were
	// given, with any markup among them. It leaves out a qualifier.
	Text string
	// Start and End are the offsets of Text, in bytes.
	Start, End int

	read numeral.Quantity
}

// Numbers returns every number that a reader of the Markdown text would see, in
// order. That includes those that state no quantity, such as years and the digits
// of a code. It takes time in proportion to the text's length, and its only error
// is [ErrTooLong].
func Numbers(text string, l Locale) ([]Number, error) {
	if len(text) > MaxTextBytes {
		return nil, ErrTooLong
	}
	var found []numeral.Number
	var doc *prose.Doc
	if prose.Plain(text) {
		found = numeral.Append(make([]numeral.Number, 0, 8), text, l.locale)
	} else {
		doc = prose.Read(text)
		found = numeral.AppendDoc(make([]numeral.Number, 0, 32), doc, l.locale)
	}
	if len(found) > MaxNumbers {
		return nil, ErrTooLong
	}
	numbers := make([]Number, len(found))
	for i := range found {
		start, end := found[i].Start, found[i].End
		if doc != nil {
			start, end = doc.Source(start, end)
		}
		n := &numbers[i]
		n.Text, n.Start, n.End, n.read = text[start:end], start, end, found[i].Quantity
	}
	return numbers, nil
}

// Value returns the number with its sign and scale applied: "$1.2M" is 1200000,
// "20%" is 20, "half" is 0.5 and "third" is 3. For "dozens" it is the least that
// could be meant. A figure in parentheses is positive: see [Number.Parenthesized].
//
// It returns false if no value can be told, as for 1e999999 or digits that HTML
// may hide. Such a number agrees with nothing.
func (n Number) Value() (units.Value, bool) {
	if !n.readable() {
		return units.Value{}, false
	}
	return n.read.Value, true
}

func (n Number) readable() bool { return n.read.Form != numeral.Malformed && !n.read.Step.IsZero() }

// Precision returns what the last written digit is worth: 100000 for "$1.2M".
func (n Number) Precision() units.Value {
	if n.read.Form == numeral.Vague {
		return n.read.Value.Abs()
	}
	return n.read.Step
}

// Unit returns the likeliest meaning of the unit that was written, or that a
// table's header gives. It is the zero Unit if there is none.
func (n Number) Unit() units.Unit { return n.read.Unit }

// Parenthesized reports whether the number stands alone in parentheses, which
// makes it negative in a ledger and an aside in a sentence.
func (n Number) Parenthesized() bool { return n.read.Sign == numeral.Parenthesized }

// A Qualifier is the hedge or bound that a number is given with.
type Qualifier string

// The qualifiers.
const (
	Exact     Qualifier = "exact"
	About     Qualifier = "about"      // roughly, ~
	Over      Qualifier = "over"       // more than, >
	AtLeast   Qualifier = "at_least"   // no less than, 500+, dozens
	Under     Qualifier = "under"      // less than, <
	AtMost    Qualifier = "at_most"    // no more than, up to
	Nearly    Qualifier = "nearly"     // almost
	JustOver  Qualifier = "just_over"  // slightly more than
	JustUnder Qualifier = "just_under" // a little less than
)

// Qualifier returns the number's hedge or bound.
func (n Number) Qualifier() Qualifier { return Qualifier(n.read.Qualifier.String()) }
