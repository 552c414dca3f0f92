package redact

import "strings"

// isPlainFigure passes quickly over what most digits are: a small number, the
// decimals of one, the end of a date or time, or one of a row.
func (s *scanner) isPlainFigure(i, end int) bool {
	before, after := s.at(i-1), s.at(end)
	follows, size := isDigit(s.at(i-2)), end-i
	switch {
	case isLetter(before) || isLetter(after):
		return false
	case before == '$', follows && before == '.':
		return true
	case size >= minBareAccountDigits:
		return size < 10 && s.standsAlone(i, end)
	case after == ':':
		return follows && before == ':' || size <= 2 && before != ':' && isDigit(s.at(end+1))
	case before == ':' && !follows || before == '%':
		return false
	case s.isLastGroup(end):
		return size < minAccountDigits || follows || s.standsAlone(i, end)
	case after == '.' && before != '+' && before != ':':
		return s.isLastGroup(skipDigits(s.text, end+1)) // a decimal
	case follows && before == '/' && after == '/' && size <= 2:
		return s.endsInYear(end)
	case follows && before == ' ' && after == ' ':
		return s.continuesRow(i, end)
	}
	return follows && before == '-' && size != 4
}

// endsInYear reports whether four last digits follow the slash at i, as in 02/15/2019.
func (s *scanner) endsInYear(i int) bool {
	end := skipDigits(s.text, i+1)
	return end-i == len("/2019") && !isLetter(s.at(end)) && s.isLastGroup(end)
}

// isLastGroup reports whether no more digits are joined to those that end at i.
func (s *scanner) isLastGroup(i int) bool {
	return !isSeparator[s.at(i)] || !isDigit(s.at(i+1)) && !isSeparator[s.at(i+1)]
}

// continuesRow reports whether digits between two numbers are too deep in a
// row to start anything. A card may follow one number of four digits, or any others.
func (s *scanner) continuesRow(i, end int) bool {
	left, edge := s.neighbour(i, -1)
	switch {
	case end-i != 4 || isYear(s.text[i:end]):
		return left != ""
	case !isFigureOfFour(left):
		return false
	}
	further, _ := s.neighbour(edge, -1)
	return further != ""
}

// standsAlone reports whether one group of digits follows a word that is no
// cue. Under ten digits, only a cue could make it an identifier.
func (s *scanner) standsAlone(i, end int) bool {
	if s.at(i-1) != ' ' || !s.isLastGroup(end) {
		return false
	}
	for limit := max(s.floor, i-lookback); s.at(i-1) == ' '; {
		start := s.wordStart(limit, i-1)
		if start == i-1 {
			return false
		}
		if class := s.cueAt(start, i-1); class&fillerCue == 0 {
			return class&(identifierCues|numberedCue) == 0
		}
		i = start
	}
	return false
}

// uuid returns the end of the UUID whose first digit is at i.
func (s *scanner) uuid(i int) (int, bool) {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	start := i
	for i-start < 8 && isHex(s.at(start-1)) {
		start--
	}
	if s.at(start+8) != '-' || s.at(start+13) != '-' || isAlnum(s.at(start+len(shape))) {
		return 0, false
	}
	for k := range len(shape) {
		if c := s.at(start + k); shape[k] == '-' && c != '-' || shape[k] == 'x' && !isHex(c) {
			return 0, false
		}
	}
	return start + len(shape), true
}

// endsColour reports whether text ends with a terminal's colour code, such as ESC[1;31m.
func endsColour(text string) bool {
	code, ok := strings.CutSuffix(text[max(len(text)-maxWordBytes, 0):], "m")
	return ok && strings.HasSuffix(strings.TrimRight(code, "0123456789;"), "\x1b[")
}

// inFigure reports whether n is part of an amount, a decimal or an exponent.
func (s *scanner) inFigure(n *number) bool {
	i := n.start()
	if s.at(i-1) == '.' && (isDigit(s.at(i-2)) || n.count == 1 && !isLetter(s.at(i-2)) && s.at(i-2) != '.') {
		return true
	}
	if (s.at(i-1) == '+' || s.at(i-1) == '-') && lower(s.at(i-2)) == 'e' && isDigit(s.at(i-3)) {
		return true
	}
	if s.at(i-1) == '-' {
		i--
	}
	if c := s.at(i - 1); c < 0x80 {
		return c == '$'
	}
	return strings.ContainsRune(currencySigns, lastRune(s.text[s.floor:i]))
}
