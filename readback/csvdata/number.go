package csvdata

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/datafile"
	"github.com/readbackgo/readback-go/units"
)

// A convention is one of two ways to read a column: with a decimal point or a
// decimal comma, or with the day or the month first.
type convention int

const (
	decimalPoint, dayFirst   convention = 0, 0
	decimalComma, monthFirst convention = 1, 1
)

// readings holds a cell's plain form under each convention, or "" where it has none.
type readings [2]string

// A number is a cell that reads as one under some convention.
type number struct {
	readings
	// measure tells what it is a number of, even where unit cannot: "$" names no one currency.
	measure, unit string
	// impliesBare is set where a bare number in the same column is of the same unit, as with money.
	impliesBare bool
	suffix      suffix
	side        side
}

// A suffix says how far the letters after a number show it to be a quantity.
type suffix uint8

const (
	noSuffix    suffix = iota
	labelSuffix        // 5K or 12B, which may as well be a race or a seat
	firmSuffix         // 1.2M, $5K, 12 kg
)

// A side is a ledger's mark after an amount.
type side uint8

const (
	noSide side = iota
	credit
	debit
)

const longestNumber = 400

func isNumber(s string) bool {
	n, ok := new(numberReader).read(s, datafile.Type{})
	return ok && n.suffix != labelSuffix
}

// A numberReader remembers the patterns that it has read, since a column
// repeats them: $4,250.75 is read as $1,111.11 was, with its own digits.
type numberReader struct{ patterns memo[pattern] }

type pattern struct {
	number
	sameDigits bool // the readings have the pattern's digits and no others, as 1.1K's have not
}

func (r *numberReader) read(s string, typed datafile.Type) (number, bool) {
	if len(s) > longestNumber {
		return number{}, false
	}
	if typed.Number {
		return number{readings: readings{s, s}, measure: typed.Unit, unit: typed.Unit, impliesBare: true}, true
	}
	// Most numbers are like 12 or -12.50, which need no reader.
	switch whole, rest := cutDigits(strings.TrimPrefix(s, "-")); {
	case whole == "":
	case rest == "":
		return number{readings: readings{s, s}}, true
	case rest[0] != '.' || !allDigits(rest[1:]):
	case len(rest) != len(".000") || len(whole) > 3 || whole[0] == '0':
		return number{readings: readings{decimalPoint: s}}, true
	default:
		return number{readings: readings{s, strings.Replace(s, ".", "", 1)}}, true
	}
	if !strings.ContainsFunc(s, unicode.IsDigit) {
		return number{}, false
	}
	var space [32]byte
	p := r.patterns.get(string(appendPattern(space[:0], s)), readPattern)
	if p.readings == (readings{}) {
		return number{}, false
	}
	if !p.sameDigits {
		return readFormatted(s)
	}
	for i, reading := range p.readings {
		p.readings[i] = withDigits(reading, s)
	}
	return p.number, true
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// appendPattern turns every digit into 1, but for a leading zero, which rules out thousands.
func appendPattern(to []byte, s string) []byte {
	leading := true
	for _, b := range []byte(s) {
		if isDigit(b) {
			if b != '0' || !leading {
				b = '1'
			}
			leading = false
		}
		to = append(to, b)
	}
	return to
}

func readPattern(s string) pattern {
	digits := func(s string) string { return strings.Join(strings.FieldsFunc(s, isNotDigit), "") }
	n, _ := readFormatted(s)
	differs := func(reading string) bool { return reading != "" && digits(reading) != digits(s) }
	return pattern{n, !slices.ContainsFunc(n.readings[:], differs)}
}

// withDigits returns a pattern's reading with the digits of a cell.
func withDigits(reading, cell string) string {
	out, at := []byte(reading), 0
	for i, b := range out {
		if isDigit(b) {
			for !isDigit(cell[at]) {
				at++
			}
			out[i] = cell[at]
			at++
		}
	}
	return string(out)
}

// locales has one for each convention.
var locales = sync.OnceValue(func() [2]numeral.Locale {
	comma, _ := numeral.ParseLocale("nl") // a known tag
	return [2]numeral.Locale{decimalComma: comma}
})

// noCents matches the end of 12,- and 12.– and 12.
var noCents = regexp.MustCompile(`(\d)([.,][-–]{1,2}|\.)$`)

// unknownUnit matches an amount beside a word that the reader does not know, as in
// 9 pcs or R 1200.50. Room 101 and v1.2 are names.
var unknownUnit = regexp.MustCompile(`^[-(]?\d[\d.,' ]*( \pL{1,10}|[.,]\d+\pL{1,10}| ?\p{Sc})\.?\)?$|^-?[\pL\p{Sc}]{1,4}\.? ?-?\d+([,' ]\d{3}|[.,]\d\d)+$`)

// readFormatted reads a cell with separators, a sign, a currency, a scale or a unit.
func readFormatted(s string) (number, bool) {
	var n number
	s, n.side = cutSide(s)
	if whole := strings.TrimRight(s, "-–"); strings.HasSuffix(whole, ".") || strings.HasSuffix(whole, ",") {
		s = noCents.ReplaceAllString(s, "$1")
	}
	s, negative := cutMinus(s)
	if strings.HasPrefix(s, ",") {
		s = "0" + s
	}
	digits := strings.TrimRightFunc(strings.TrimLeftFunc(s, isNotDigit), isNotDigit)
	for mark, locale := range locales() {
		q, ok := wholeNumber(s, locale)
		if !ok || negative && q.Sign != numeral.Unsigned {
			continue
		}
		if negative != (n.side == debit) {
			q.Value = q.Value.Neg()
		}
		places, _ := q.Step.Places()
		if q.Scaled {
			places = max(places, 1) // so that dividing it is not an integer's division
		}
		if n.readings == (readings{}) && !n.describe(s, digits, q) {
			return number{}, false
		}
		if n.readings[mark] = q.Value.Fixed(places); !strings.ContainsAny(digits, ".,，．") {
			n.readings[decimalComma] = n.readings[mark]
			n.readings[decimalPoint] = n.readings[mark]
			break
		}
		// Prose with decimal commas may have a decimal point too. A column may not.
		if convention(mark) == decimalComma && n.readings[decimalComma] == n.readings[decimalPoint] {
			n.readings[decimalComma] = ""
		}
	}
	return n, n.readings != readings{}
}

func isNotDigit(r rune) bool { return !unicode.IsDigit(r) }

// wholeNumber returns the one exact amount that is all of a text.
func wholeNumber(s string, locale numeral.Locale) (numeral.Quantity, bool) {
	var space [2]numeral.Number
	found := numeral.Append(space[:0], s, locale)
	if len(found) != 1 || found[0].Start != 0 || found[0].End != len(s) {
		return numeral.Quantity{}, false
	}
	n := found[0]
	return n.Quantity, n.Form == numeral.Digits && n.Qualifier == numeral.Exact && !n.Glued && !n.InWords
}

// An exponent needs a sign, a small e or a decimal mark before it: 12E3 is a code.
var exponentCode = regexp.MustCompile(`^\d+E\d+$`)

// describe notes what stands around the digits of a cell, and reports whether it is a number at all.
func (n *number) describe(cell, digits string, q numeral.Quantity) bool {
	_, after, _ := strings.Cut(cell, digits)
	letters := strings.TrimSpace(after)
	money := q.Unit.Dimension() == units.Money
	switch {
	case q.Unit.Known():
		if n.measure, n.impliesBare = q.Unit.String(), money; letters != "m" || money { // 5m may be metres, minutes or millions
			n.unit = n.measure
		}
		if money && isSharedSign(q) {
			n.unit = ""
		}
	case !q.Scaled:
		n.measure = letters
	}
	if strings.ContainsFunc(letters, unicode.IsLetter) {
		n.suffix = firmSuffix
		if !money && allDigits(digits) && (letters == after || q.Scaled && len(letters) == 1) {
			n.suffix = labelSuffix
		}
	}
	return !strings.Contains(digits, "E") || !exponentCode.MatchString(cell)
}

// secondCurrencies are written with the sign of another: $, ¥, kr and Rs.
var secondCurrencies = sync.OnceValue(func() (list []units.Unit) {
	for _, code := range []string{"cad", "cny", "nok", "pkr"} {
		if u, err := units.ParseUnit(code); err == nil {
			list = append(list, u)
		}
	}
	return list
})

func isSharedSign(q numeral.Quantity) bool {
	for _, other := range secondCurrencies() {
		if other != q.Unit && q.Agrees(q.Value, other) == numeral.Agree {
			return true
		}
	}
	return false
}

func cutSide(s string) (string, side) {
	body := strings.TrimSuffix(s, ".")
	if at := len(body) - len("CR"); at > 0 && !unicode.IsLetter(rune(body[at-1])) {
		switch {
		case strings.EqualFold(body[at:], "CR"):
			return strings.TrimSpace(body[:at]), credit
		case strings.EqualFold(body[at:], "DR"):
			return strings.TrimSpace(body[:at]), debit
		}
	}
	return s, noSide
}

// cutMinus takes off a minus as ledgers write it, which in prose would be an aside or a dash.
func cutMinus(s string) (rest string, negative bool) {
	switch {
	case len(s) < 2:
		return s, false
	case s[0] == '(' && s[len(s)-1] == ')':
		return strings.TrimSpace(s[1 : len(s)-1]), true
	case s[0] == '-':
		return strings.TrimSpace(s[1:]), true
	case s[len(s)-1] == '-':
		return s[:len(s)-1], true
	}
	// 12,50- € and (12,50) €
	if at := strings.LastIndexByte(s, ' '); at > 1 && (s[at-1] == '-' || s[at-1] == ')') {
		if body, negative := cutMinus(s[:at]); negative {
			return body + s[at:], true
		}
	}
	return s, false
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

func allDigits(s string) bool {
	_, rest := cutDigits(s)
	return s != "" && rest == ""
}

// isCode reports whether digits would lose something as a number: a leading
// zero, or the plus of a phone number.
func isCode(s string) bool {
	const shortestPhone = 11
	switch {
	case len(s) > 1 && s[0] == '0':
		return allDigits(s[1:2]) && !strings.ContainsAny(s, ".,")
	case len(s) >= shortestPhone && s[0] == '+':
		return allDigits(strings.ReplaceAll(s[1:], " ", ""))
	}
	return false
}

// parsePlain returns a reading's nearest float, and whether it fits an integer.
func parsePlain(r string) (f float64, whole bool) {
	unsigned := strings.TrimPrefix(r, "-")
	digits, scale := 0.0, 0.0
	for _, b := range []byte(unsigned) {
		switch {
		case isDigit(b) && len(r) <= floatDigits:
			digits, scale = digits*10+float64(b-'0'), scale*10
		case b == '.':
			scale = 1
		default:
			f, _ = strconv.ParseFloat(r, 64) // out of range is infinite, and so too long
			_, err := strconv.ParseInt(r, 10, 64)
			return f, err == nil
		}
	}
	if len(unsigned) < len(r) {
		digits = -digits
	}
	return digits / max(scale, 1), scale == 0 // both are exact, so this rounds as ParseFloat does
}

// floatDigits is how many digits a float64 always keeps.
const floatDigits = 15

// fitsFloat reports whether a plain decimal survives being stored as f.
func fitsFloat(s string, f float64) bool {
	return f == 0 && strings.Trim(s, "-0.") == "" || significant(strconv.FormatFloat(f, 'e', -1, 64)) == significant(s)
}

func significant(s string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(s), "e")
	return strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "-0")
}
