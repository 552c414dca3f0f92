package redact

import "slices"

const (
	minCardDigits = 12
	maxCardDigits = 19
)

// An issuer's cards start with four digits from first to last.
type issuer struct {
	first, last int
	lengths     []int
}

var (
	from14 = []int{14, 15, 16, 17, 18, 19}
	from16 = []int{16, 17, 18, 19}
)

var issuers = []issuer{
	{4000, 4999, []int{13, 16, 18, 19}},     // Visa
	{5100, 5599, []int{16}},                 // Mastercard
	{2221, 2720, []int{16}},                 // Mastercard
	{3400, 3499, []int{15}},                 // American Express
	{3700, 3799, []int{15}},                 // American Express
	{3000, 3099, from14},                    // Diners Club
	{3600, 3699, from14},                    // Diners Club
	{3800, 3999, from14},                    // Diners Club
	{3500, 3599, from16},                    // JCB, RuPay
	{3100, 3199, []int{16, 19}},             // JCB, T-Union
	{3337, 3337, []int{16}},                 // JCB
	{2200, 2205, from16},                    // Mir, BORICA
	{6000, 6599, from16},                    // Discover, UnionPay, RuPay, Elo, Hipercard
	{8100, 8299, from16},                    // UnionPay, RuPay
	{5000, 5099, []int{16, 18, 19}},         // Maestro, Dankort, Verve, Elo
	{5600, 5899, []int{16, 18, 19}},         // Maestro, Uzcard
	{6700, 6799, []int{16, 18, 19}},         // Maestro
	{6759, 6763, []int{12, 13, 14, 15, 17}}, // Maestro
	{8600, 8600, []int{16}},                 // Uzcard
	{napas, napas, []int{16, 19}},           // Napas
	{9792, 9792, []int{16}},                 // Troy
	{9860, 9860, []int{16}},                 // Humo
}

// napas is the prefix of Vietnam's own cards, not all of which have a check digit.
const napas = 9704

// cardShapes are the ways of grouping a card that need no cue.
var cardShapes = []int{4444, 465, 464, 44443, 4443, 4442, 44441, 44442, 4441, 445, 4333, 4447, 88}

func (s *scanner) card(n *number) (hit, bool) {
	if s.at(n.start()-1) == '+' && s.at(n.start()-2) <= ' ' && !s.adjacentLabel(n).is(cardCue) {
		return hit{}, false
	}
	switch size := n.groups[0].size(); {
	case size >= minCardDigits:
		return s.cardOf(n, 1)
	case size == 4 && n.groups[1].size() >= 3 && !isYear(s.groupText(n, 0)):
		uniform := n.uniform()
		// Four groups go first: a fifth is more often a security code than more card.
		for _, count := range [...]int{4, 3, 5} {
			if count <= uniform && slices.Contains(cardShapes, n.shape(count)) || count == 4 && n.inLooseFours() {
				if h, ok := s.cardOf(n, count); ok {
					return h, true
				}
			}
		}
	case n.shape(2) == 88:
		return s.cardOf(n, 2)
	}
	if n.continued || !s.adjacentLabel(n).is(cardCue) {
		return hit{}, false
	}
	return s.cardOf(n, n.uniform()) // after its cue, any grouping will do
}

// cardOf matches the first count groups of n.
func (s *scanner) cardOf(n *number, count int) (hit, bool) {
	if size := n.digitsIn(count); size < minCardDigits || size > maxCardDigits {
		return hit{}, false
	}
	digits := make([]byte, 0, maxCardDigits)
	for i := range count {
		digits = append(digits, s.groupText(n, i)...)
	}
	valid := luhn(digits) || atoi(digits[:4]) == napas && issued(digits)
	return hit{Card, n.start(), n.end(count)}, valid && s.standsAsCard(n, count, digits)
}

// inLooseFours allows spaces and hyphens to mix in a card typed by hand.
func (n *number) inLooseFours() bool {
	return n.shape(4) == 4444 && !slices.ContainsFunc(n.separators[1:4], func(c byte) bool { return c != ' ' && c != '-' })
}

// standsAsCard weighs the setting of the first count groups, which make a valid number.
func (s *scanner) standsAsCard(n *number, count int, digits []byte) bool {
	start, end := n.start(), n.end(count)
	if s.isPercentSign(end) || s.at(end) == '.' && isDigit(s.at(end+1)) && !s.isPointZero(end) {
		return false
	}
	shaped := count == 1 || slices.Contains(cardShapes, n.shape(count))
	l := s.label(n)
	if l.is(cardCue) && (count == 1 || count == n.uniform() || shaped && issued(digits)) {
		return true
	}
	// No amount runs to fifteen digits, so "the balance of" is about a card.
	// And a row of figures has a heading: "orders: ", not "how many orders ".
	innocent := l.is(innocentCues) && (!l.linked || len(digits) < 15) && (count == 1 || l.colon || l.worded)
	if !shaped || innocent || l.is(accountCue) && l.numbered && !issued(digits) {
		return false
	}
	if !issued(digits) {
		// Timestamps of our era start with 1, and may well stand near the word "card".
		return (l.near(cardCue) || l.listed == Card) && (digits[0] != '1' || len(digits) == 15) && count == n.uniform() && !s.isQuantity(end)
	}
	switch {
	case l.near(cardCue):
		return true
	case s.isQuantity(end), s.inHash(n, end):
		return false
	case count == 1:
		return true
	case isBlank(n.separators[1]):
		return !s.inRowOfFours(start, end)
	}
	return !s.inCode(start, end) || s.at(end) == '-' && s.startsCard(end+1)
}

// inHash reports whether the letters that touch n make it part of a hash or token.
func (s *scanner) inHash(n *number, end int) bool {
	start := n.start() - len(n.glued)
	word := 0
	for i := start; i < n.start(); i++ {
		if !isHex(s.text[i]) {
			word++
		}
	}
	after := end
	for ; isLetter(s.at(after)) && after-end < maxWordBytes; after++ {
		if !isHex(s.text[after]) {
			word++
		}
	}
	if start == n.start() && after == end {
		return false
	}
	return word == 0 || isDigit(s.at(start-1)) || isDigit(s.at(after))
}

// inRowOfFours tells a row of figures from a spaced card with a year, an expiry,
// another card or numbers of other lengths beside it.
func (s *scanner) inRowOfFours(start, end int) bool {
	left, _ := s.neighbour(start, -1)
	right, rightEdge := s.neighbour(end, 1)
	return isFigureOfFour(left) || isFigureOfFour(right) && !isExpiry(right) && !s.startsCard(rightEdge-len(right))
}

func isFigureOfFour(digits string) bool { return len(digits) == 4 && !isYear(digits) }

// isExpiry reports whether digits read as MMYY.
func isExpiry(digits string) bool {
	return len(digits) == 4 && atoi(digits[:2]) <= 12 && atoi(digits[2:]) >= 20 && atoi(digits[2:]) < 50
}

// startsCard reports whether the grouped digits from i on begin with a card.
func (s *scanner) startsCard(i int) bool {
	var buffer [maxCardDigits]byte
	digits := buffer[:0]
	for ; len(digits) < maxCardDigits && (isDigit(s.at(i)) || (isBlank(s.at(i)) || s.at(i) == '-') && isDigit(s.at(i+1))); i++ {
		if isDigit(s.text[i]) {
			digits = append(digits, s.text[i])
			if len(digits) >= minCardDigits && !isDigit(s.at(i+1)) && luhn(digits) && issued(digits) {
				return true
			}
		}
	}
	return false
}

func issued(digits []byte) bool {
	prefix := atoi(digits[:4])
	for _, i := range issuers {
		if i.first <= prefix && prefix <= i.last && slices.Contains(i.lengths, len(digits)) {
			return true
		}
	}
	return false
}

func luhn(digits []byte) bool {
	doubled := [10]int{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}
	sum := 0
	for i := len(digits) - 1; i >= 0; i -= 2 {
		sum += int(digits[i] - '0')
		if i > 0 {
			sum += doubled[digits[i-1]-'0']
		}
	}
	return sum%10 == 0 && sum > 0
}
