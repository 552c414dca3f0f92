package numeral

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/units"
)

const suffixKinds = scaleWord | scaleMark | currencyScale | unitWord | currency | ordinalMark | multipleMark |
	andAHalf | link | hedgeAfter | perUnit | ignore

// maxScale keeps the product of a number's scale words within an int64.
const maxScale = 1e18

// A suffix is a term that follows a number.
type suffix struct {
	*term
	start, end int
	spaced     bool
}

// suffixes extends n over its scale and unit, reads a qualifier after them, and
// returns where it stopped.
func (s *scanner) suffixes(n *Number) (end int) {
	for n.Form != Malformed && (n.takesLink() || !s.closes(n.End)) {
		x := s.suffixAt(n.End)
		if x.is(link) {
			x = s.linked(n, x)
		}
		if x.term == nil || x.spaced && x.has(attached) {
			break
		}
		if x.is(hedgeAfter) && n.Qualifier == Exact && !digitAt(s.text, x.end) {
			n.Qualifier, end = x.qualifier, x.end
			break
		}
		if !s.take(n, x) {
			break
		}
		n.End, n.yearLike = max(n.End, x.end), false
	}
	s.closeNumber(n, end > 0)
	return max(end, n.End)
}

// closes is a quick way to see that no exponent, fraction or suffix starts at text[at], unless it is a link.
func (s *scanner) closes(at int) bool {
	rest := s.text[at:]
	if rest == "" {
		return true
	}
	switch rest[0] {
	case ' ':
		return s.lex.shortcuts.noSuffix(s.text, at+1) || strings.HasPrefix(rest, " (")
	case '.':
		return len(rest) == 1 || rest[1] == ' '
	case ',', ':', ';', ')':
		return true
	}
	return strings.HasPrefix(rest, "–")
}

func (s *scanner) suffixAt(from int) suffix {
	x := suffix{start: s.gap(from)}
	x.term, x.end = s.lex.forward.after(s.text, x.start, suffixKinds)
	x.spaced = x.start > from && !isHyphen(rune(s.text[from]))
	return x
}

func (n *Number) takesLink() bool { return n.Form == Fraction || n.Form == Vague || n.scale != 0 }

// linked looks past the "of a" in "a quarter of a million" and "2 millions d'euros".
func (s *scanner) linked(n *Number, x suffix) suffix {
	if !n.takesLink() {
		return suffix{}
	}
	x = s.suffixAt(x.end)
	switch {
	case x.is(scaleWord) && n.Form == Fraction:
	case x.is(unitWord) && (n.Form != Fraction || !strings.HasSuffix(s.text[:x.end], "s")): // not "a third of days"
	default:
		return suffix{}
	}
	return x
}

// take applies a suffix to n, and reports whether it belongs to it.
func (s *scanner) take(n *Number, x suffix) bool {
	if n.Form == Ordinal || n.Form == Multiple || s.standsApart(n, x) || s.isOverruled(x) {
		return false
	}
	switch {
	case x.is(scaleWord | scaleMark):
		return s.takeScale(n, x)
	case x.is(currencyScale):
		w, _ := s.lex.forward.after(s.text, x.end, currency)
		return w != nil && s.takeScale(n, x)
	case x.is(unitWord | currency):
		return s.takeUnit(n, x)
	case x.is(multipleMark):
		return s.takeMultiple(n, x)
	case x.is(andAHalf):
		return s.takePart(n, x)
	case x.is(ordinalMark) && n.Form == Fraction: // 2/3rds
		return true
	case x.is(ordinalMark) && n.isBare() && !n.InWords && n.Step.Equal(one) && !digitAt(s.text, x.end):
		n.Form = Ordinal
		return true
	case x.is(perUnit) && n.hasUnit():
		if w, _ := s.next(x.end, unitWord); w != nil && len(w.units) > 0 {
			n.per = w.units[0]
		}
	}
	return false
}

// standsApart reports whether a word only looks like a scale or unit of n.
func (s *scanner) standsApart(n *Number, x suffix) bool {
	first, _ := visibleAt(s.text, x.start)
	next, after := visibleAt(s.text, x.end)
	short := inWord(first) && utf8.RuneCountInString(s.text[x.start:x.end]) == 1
	switch {
	case x.is(currency) && x.spaced && digitValue(next) >= 0: // 11 $5
		return true
	case x.is(currency) && x.spaced && next == ' ' && digitAt(s.text, after): // 2024 USD 5
		return n.yearLike || !inWord(first) && strings.ContainsRune("$£₹¥", first) && !s.decimalComma
	case x.is(scaleMark) && inWord(first) && digitValue(next) >= 0: // 4B2
		return true
	case x.is(unitWord) && isDigit(s.text[x.end-1]) && digitValue(next) >= 0: // 1m30s has no m³
		return true
	case short && n.InWords && !x.is(scaleMark|currencyScale|multipleMark), short && n.InWords && !x.spaced:
		return true
	case !x.spaced:
		return false
	case n.Glued && inWord(first), n.yearLike && unicode.IsUpper(first) && !s.isAmountSuffix(x): // 2014 K League
		return true
	case x.is(unitWord) && !short && inWord(first) && s.hyphenated(x.end) && s.follows(n.End, ordinal): // 3 second-half goals
		return true
	case short && !n.prefixed: // 5 T-shirts, 3 M&A deals
		return (isHyphen(next) || strings.ContainsRune("&'’.", next)) && letterAt(s.text, after) || digitValue(next) >= 0
	}
	return false
}

// isAmountSuffix reports whether x shows four digits to be no year. Spanish, for one, writes 2000 M with no separator.
func (s *scanner) isAmountSuffix(x suffix) bool {
	return x.is(currency) || s.follows(x.end, currency) || x.is(scaleMark) && s.decimalComma
}

func (s *scanner) takeScale(n *Number, x suffix) bool {
	if n.hasUnit() && !n.isMoney() || x.value <= n.scale || n.scale > maxScale/x.value || n.Form == Vague {
		return false
	}
	if n.scale >= 1000 && !x.is(scaleWord) {
		return false
	}
	n.multiply(x.value)
	if len(x.units) > 0 && !n.hasUnit() {
		n.word = x.term
	}
	if n.Qualifier == Exact {
		n.Qualifier = x.qualifier
	}
	if r, end := visibleAt(s.text, x.end); r == ')' && n.Sign == Minus && strings.Contains(s.text[n.Start:n.End], "(") {
		n.End = end // $(4.2M)
	}
	return true
}

func (s *scanner) takeUnit(n *Number, x suffix) bool {
	switch {
	case x.couldScale() && n.scale == 0 && (n.isMoney() || s.follows(x.end, currency) || !x.spaced && s.follows(x.end, countedNoun) || s.moneyFollows(x.end)):
		n.multiply(x.value) // $5m, 5m users
		return true
	case len(x.units) == 0:
		return !n.hasUnit()
	case n.prefixed && x.isMoney(): // $5 CAD
		if !n.word.couldBe(x.units[0]) || len(x.units) >= len(n.word.units) {
			return s.restatesCurrency(n, x)
		}
	case n.hasUnit():
		return false
	case !x.spaced && x.end == x.start+1 && s.isPlural(n, x):
		return false
	}
	n.setUnit(x.term)
	return true
}

func (s *scanner) moneyFollows(from int) bool {
	w, _ := s.next(from, unitWord)
	return w.isMoney()
}

// restatesCurrency takes the "dollars" of "$5 dollars". Two currencies that
// contradict each other, as in "$5 euros", leave the amount unreadable.
func (s *scanner) restatesCurrency(n *Number, x suffix) bool {
	if x.couldBe(n.Unit) {
		return true
	}
	if digitAt(s.text, s.gap(x.end)) { // USD 5 EUR 6
		return false
	}
	n.Form = Malformed
	return true
}

// isPlural tells "the 1990s", "the '90s" and "two P1s" from seconds.
func (s *scanner) isPlural(n *Number, x suffix) bool {
	if s.text[x.start] != 's' {
		return false
	}
	r, _ := s.runeBefore(n.Start)
	isDecade := s.text[x.start-1] == '0' && (n.yearLike || n.Glued || r == '\'' || r == '’' || strings.HasSuffix(s.text[:n.Start], "the "))
	return isDecade || unicode.IsUpper(r)
}

var timesTerm = &term{kind: unitWord, traits: counts, units: []units.Unit{units.Ratio}}

func (s *scanner) takeMultiple(n *Number, x suffix) bool {
	if n.hasUnit() || digitAt(s.text, x.end) || !x.has(counts) && x.spaced && digitAt(s.text, s.gap(x.end)) { // 4 x 100
		return false
	}
	if x.has(counts) && n.Value.IsInt() && !s.follows(x.end, comparison) { // won three times
		if !x.spaced {
			n.End = x.end
		}
		return false
	}
	n.Form = Multiple
	n.setUnit(timesTerm)
	return true
}

// takePart adds a part of the last thing counted: "two and a half", "a million and a half", "an hour and a quarter".
func (s *scanner) takePart(n *Number, x suffix) bool {
	part, step := units.Decimal(5, -1), units.Decimal(5, -1)
	if !x.low.IsZero() {
		part, step = x.low, units.Decimal(25, -2)
	}
	if n.Form != Digits || !n.Step.IsInt() || n.yearLike || !x.low.IsZero() && s.follows(x.end, link) { // 12 and a quarter of them
		return false
	}
	whole := units.Int(max(n.scale, 1))
	n.Value, n.Step, n.Form = n.Value.Add(part.Mul(whole)), step.Mul(whole), Fraction
	return true
}

// closeNumber settles what can only be known once all of n has been read.
func (s *scanner) closeNumber(n *Number, hedged bool) {
	if n.Form == Fraction && !n.hasUnit() && n.scale == 0 && n.Value.Cmp(one) < 0 {
		n.Unit = units.Fraction
	}
	if hedged || n.End == len(s.text) || s.text[n.End] == ' ' || s.text[n.End] != '_' && !letterAt(s.text, n.End) {
		return
	}
	n.Glued = true
	// A letter O that ends a figure passes for a zero.
	if end := s.wordEnd(n.End); digitValue(rune(s.text[n.End-1])) >= 0 && end > n.End &&
		!strings.ContainsFunc(s.text[n.End:end], func(r rune) bool { return plainRune(r) != 'O' }) {
		n.End, n.Form = end, Malformed
	}
}
