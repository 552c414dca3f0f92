package numeral

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/words"
)

// MaxNumbers is how many numbers are read of one text. If it has more, one more
// is returned: the rest of the text, as [Malformed].
const MaxNumbers = 20_000

// Scan returns the numbers of a plain text, in order. It takes linear time.
func Scan(text string, l Locale) []Number { return Append(nil, text, l) }

// Append is Scan into a slice that the caller has.
func Append(numbers []Number, text string, l Locale) []Number {
	s := scanner{lex: l.lexicon(), unread: l.unreadScales(), decimalComma: l.decimalComma}
	return s.scan(numbers, text, 0)
}

// A scanner reads one block of text from left to right. It looks back only as
// far as the number before, and ahead only by a few words.
type scanner struct {
	lex          *lexicon
	unread       *unreadScales
	decimalComma bool
	columns      bool // the text is code, where a space parts columns and not thousands

	text     string
	floor    int // where the number before ended, or the block began
	splitEnd int // digits up to here belong to a malformed group
	skipTo   int // the end of the last run of numerals that was no number
	cueStart int // where the cue of the current number starts
}

// rightToLeftOverride makes text show in another order than it is stored in.
const rightToLeftOverride = "\u202e"

// scan appends the numbers of text[start:].
func (s *scanner) scan(out []Number, text string, start int) []Number {
	if strings.IndexByte(text[start:], rightToLeftOverride[2]) >= 0 && strings.Contains(text[start:], rightToLeftOverride) {
		return append(out, unreadable(start, len(text)))
	}
	s.text, s.floor = text, start
	first := len(out)
	for at := s.lex.prefilter.seek(text, start); at < len(text); at = s.lex.prefilter.seek(text, at) {
		// A number is read in the place where it will stay.
		last := len(out)
		if last == cap(out) {
			out = slices.Grow(out, last) // append alone would grow a long slice in many small steps
		}
		out = append(out, Number{})
		var before *Number
		if last > first {
			before = &out[last-1]
		}
		end, found := s.read(&out[last], before, at)
		if found {
			s.refuseUnreadScale(&out[last])
			end = max(end, out[last].End)
		}
		if !found || before != nil && s.join(out[first:last], &out[last]) {
			out = out[:last]
		} else if last >= MaxNumbers {
			return append(out[:last], unreadable(out[last].Lead, len(text)))
		}
		if at = end; found {
			s.floor = end
		}
	}
	return out
}

func unreadable(start, end int) Number {
	return Number{Start: start, Lead: start, End: end, Quantity: Quantity{Form: Malformed}}
}

// read tries for a number at text[at], and returns where to go on.
func (s *scanner) read(n, before *Number, at int) (end int, found bool) {
	switch c := s.text[at]; {
	case isDigit(c):
		return s.figure(n, before, at), true
	case isLetter(c):
		return s.words(n, before, at)
	}
	r, size := runeAt(s.text, at)
	switch {
	case r == '\u00a0', isCommonSign(r):
		return at + size, false
	case digitValue(r) >= 0:
		return s.figure(n, before, at), true
	case (r == '²' || r == '³') && s.endsLength(at):
		return at + size, false
	case isNumeral(r):
		return s.symbol(n, before, at), true
	case r >= firstHan && s.lex.grammar[numeralsInWords]:
	case !inWord(plainRune(r)), r >= utf8.RuneSelf && invisible(r):
		return at + size, false
	}
	return s.words(n, before, at)
}

const (
	numeralsInWords = "numerals in words"
	firstHan        = '一'
)

// isNumeral reports whether r is a number that is no decimal digit: ½, ², ⑦.
func isNumeral(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsNumber(r) || r == keycapTen) }

// endsLength reports whether a unit of length ends at text[at], as in "per m²".
func (s *scanner) endsLength(at int) bool {
	word := s.text[wordStart(s.text, s.floor, at):at]
	return slices.Contains([]string{"mm", "cm", "m", "km", "ft", "yd", "mi"}, word)
}

func (s *scanner) wordEnd(at int) int {
	for at < len(s.text) && isLetter(s.text[at]) {
		at++
	}
	for {
		r, end := visibleAt(s.text, at)
		if !inWord(r) {
			return at
		}
		at = end
	}
}

// gap returns where the next word starts: past any spaces, or one hyphen. A
// line break parts a number from a word unless the sentence plainly runs on.
func (s *scanner) gap(from int) int {
	if rest := s.text[from:]; len(rest) > 1 && rest[0] == ' ' && rest[1] != ' ' && printable(rest[1]) {
		return from + 1
	}
	at, broken := from, false
	for {
		r, end := visibleAt(s.text, at)
		switch {
		case isSpace(r):
			broken = broken || r == '\n'
			at = end
		case at == from && isHyphen(r) && letterAt(s.text, end):
			return end
		case broken && (!unicode.IsLower(r) || s.columns):
			return from
		default:
			return at
		}
	}
}

// next returns the wanted term that follows text[:from], if any, and its end.
func (s *scanner) next(from int, want kind) (*term, int) {
	return s.lex.forward.after(s.text, s.gap(from), want)
}

func (s *scanner) follows(from int, want kind) bool {
	w, _ := s.next(from, want)
	return w != nil
}

// hyphenated reports whether a hyphen joins text[:at] to a word.
func (s *scanner) hyphenated(at int) bool {
	r, end := visibleAt(s.text, at)
	return isHyphen(r) && letterAt(s.text, end)
}

func (s *scanner) runeBefore(at int) (r rune, start int) { return visibleBefore(s.text, s.floor, at) }

// spaceStart returns where the spaces that end at text[at] begin.
func (s *scanner) spaceStart(at int) int {
	if at-1 > s.floor && s.text[at-1] == ' ' && s.text[at-2] != ' ' && printable(s.text[at-2]) {
		return at - 1
	}
	for {
		r, start := s.runeBefore(at)
		if !isSpace(r) {
			return at
		}
		at = start
	}
}

// finish reads what follows the body of n, and returns its end.
func (s *scanner) finish(n, before *Number) int {
	end := s.suffixes(n)
	s.settle(n, before)
	return end
}

// settle applies the sign of n, and whatever else waits until all of it has been read.
func (s *scanner) settle(n, before *Number) {
	if n.Sign == Minus {
		n.Value = n.Value.Neg()
	}
	if n.Sign == Unsigned && strings.HasPrefix(s.text[n.End:], ")") && strings.HasSuffix(s.text[:n.Start], "(") {
		n.Sign = Parenthesized
	}
	if n.hedge.has(across) {
		s.settlePreposition(n, before)
	}
	isBase := !n.hasUnit() && isRateBase(n.Value) || n.isMoney() && (isRateBase(n.Value) || n.Value.Equal(one))
	n.Per = n.cue&perCue != 0 && isBase || before != nil && s.isTopScore(before, n)
	n.Article = n.Article && n.isBare() && n.Qualifier == Exact
	n.calledExact = !n.Precision().Equal(n.Step) && isCalledExact(s.text[max(n.Start-exactDistance, 0):min(n.End+exactDistance, len(s.text))])
}

// isTopScore reports whether n is the 5 of "4.2/5". In a date it is not, nor in "3/5 reps", where it counts them.
func (s *scanner) isTopScore(score, n *Number) bool {
	if score.End+1 != n.Start || s.text[score.End] != '/' || !score.isBare() || score.Glued || !n.isBare() || n.Glued {
		return false
	}
	if !slices.Contains([]string{"5", "10", "100"}, s.text[n.Start:n.End]) || score.Value.Cmp(n.Value) > 0 ||
		strings.HasSuffix(s.text[:score.Start], "/") || strings.HasPrefix(s.text[n.End:], "/") {
		return false
	}
	next, _ := foldedWord(s.text, s.gap(n.End))
	return !score.Step.IsInt() || next == "stars" || !words.IsPlural(next)
}

// exactDistance is how many bytes away "exactly" still speaks of a number.
const exactDistance = 16

// exactStems start the words for "exactly" in the languages that are read.
var exactStems = []string{"exact", "exakt", "precis", "précis", "genau", "esatt", "exat", "dokł"}

func isCalledExact(around string) bool {
	around = strings.ToLower(around)
	return slices.ContainsFunc(exactStems, func(stem string) bool { return strings.Contains(around, stem) })
}
