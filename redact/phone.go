package redact

const (
	minPhoneDigits = 7
	maxPhoneDigits = 15
)

// A dialled is the first groups of a number, read as a phone number.
type dialled struct {
	count, digits int
	start, end    int
	plus          bool
	bracketed     bool // its area code is in parentheses
}

func (s *scanner) phone(n *number) (hit, bool) {
	if n.digits < minPhoneDigits {
		return hit{}, false
	}
	plus := s.at(n.start()-1) == '+'
	if n.continued && s.at(n.start()-1) == '-' || n.groups[0].size() > maxPhoneDigits || !plus && s.isDate(n) {
		return hit{}, false
	}
	if n.continued && (n.count < 3 || n.separators[2] == ' ') {
		if left, _ := s.neighbour(n.start(), -1); left != "" {
			return hit{}, false // in a row of figures
		}
	}
	var d dialled
	s.readDialled(&d, n)
	if d.digits < minPhoneDigits || d.digits > maxPhoneDigits || s.inCode(d.start, d.end) {
		return hit{}, false
	}
	end := s.extensionEnd(d.end)
	if end == d.end && !s.endsCleanly(end) && (s.at(end) != ',' || n.groups[d.count-1].size() <= 3) {
		return hit{}, false
	}
	if !s.standsAsPhone(n, &d, end) {
		return hit{}, false
	}
	return hit{Phone, d.start, end}, true
}

func (s *scanner) readDialled(d *dialled, n *number) {
	d.start = n.start()
	open := s.at(d.start-1) == '(' || s.at(d.start-1) == '+' && s.at(d.start-2) == '('
	closed := n.count > 1 && n.separators[1] == ')'
	if open && closed {
		d.bracketed = true
		d.start--
	}
	if d.plus = s.at(n.start()-1) == '+' && !isDigit(s.at(n.start()-2)); d.plus {
		d.start--
	}
	for d.count < n.count && s.continuesPhone(n, d) {
		d.digits += n.groups[d.count].size()
		d.count++
	}
	d.end = n.end(d.count)
}

// continuesPhone reports whether the next group of n belongs with those in d.
func (s *scanner) continuesPhone(n *number, d *dialled) bool {
	if d.count == 0 {
		return true
	}
	g, last := n.groups[d.count], n.groups[d.count-1]
	separator, lastSeparator := n.separators[d.count], n.separators[d.count-1]
	switch separator {
	case '_', '\t':
		return false
	case '(':
		return d.count == 1 && d.digits <= 4 && n.count > 2 && n.separators[2] == ')'
	case ')':
		return d.count == 1 && d.bracketed || lastSeparator == '('
	case '/':
		return d.count <= 2 && d.digits < minPhoneDigits
	}
	if separator != ' ' && g.start-last.end == 1 || d.digits < minPhoneDigits {
		return true
	}
	if d.count == 1 && s.isE164(n, d) {
		return false
	}
	// It may be whole already: what follows a space is often a time, a count or the next number.
	whole := 10
	if first := s.groupText(n, 0); d.plus && first != "1" || first[0] == '0' && len(first) > 1 && first[1] == '0' {
		whole = 12
	} else if d.plus || first == "1" {
		whole = 11
	}
	next := s.at(g.end)
	return d.digits < whole && d.digits+g.size() <= maxPhoneDigits && g.size() > 1 && g.start-last.end == 1 &&
		(lastSeparator != '-' && lastSeparator != '.' || d.count == 2) &&
		(next != ':' && next != '/' || !isDigit(s.at(g.end+1))) && (next != '-' || !isYear(s.text[g.start:g.end]))
}

// extensionEnd passes over "x12" or " ext. 12" at i.
func (s *scanner) extensionEnd(i int) int {
	j := i
	if s.at(j) == ' ' {
		j++
	}
	switch {
	case lower(s.at(j)) == 'x':
		j++
	case lower(s.at(j)) == 'e' && lower(s.at(j+1)) == 'x' && lower(s.at(j+2)) == 't':
		if j += 3; s.at(j) == '.' {
			j++
		}
		if s.at(j) == ' ' {
			j++
		}
	default:
		return i
	}
	if end := skipDigits(s.text, j); end > j && end-j <= 6 && !isLetter(s.at(end)) {
		return end
	}
	return i
}

func (s *scanner) standsAsPhone(n *number, d *dialled, end int) bool {
	l := s.adjacentLabel(n)
	decimal := d.count == 2 && n.separators[1] == '.'
	if l.is(phoneCue) && (!decimal || d.plus) {
		return d.count > 1 || d.plus || !s.isQuantity(end)
	}
	if decimal {
		return false
	}
	if s.unmistakable(n, d) {
		return !l.is(innocentCues) || d.plus || d.bracketed
	}
	return !l.is(innocentCues) && s.suggestsPhone(n, d, end)
}

// suggestsPhone weighs a number that has neither a plain cue nor a sure shape.
func (s *scanner) suggestsPhone(n *number, d *dialled, end int) bool {
	// Bare digits need the length of a whole number, and not that of a timestamp.
	bare := d.count == 1 && !d.plus
	if bare && (d.digits < 10 || d.digits > 12 || s.text[n.start()] == '1' && d.digits != 11) {
		return false
	}
	l, after := s.adjacentLabel(n), s.cueAfter(end)
	switch {
	case after&unitCue != 0:
		return false
	case l.is(contactCue|placeCue) || after&(phoneCue|contactCue|placeCue) != 0:
		return n.groups[0].size() > 1 || !inThousands(n, d)
	case d.count == 1 && s.isE164(n, d):
		return true
	case bare:
	case s.inRow(d.start, end):
		return false
	case l.listed == Phone:
		return true
	case s.likely(n, d):
		return n.shape(d.count) != 334 || !s.label(n).near(innocentCues)
	case inThousands(n, d) || s.isRange(n, d):
		return false
	}
	l = s.label(n)
	return l.near(phoneCue|contactCue) || l.cue == 0 && l.numbered && l.linked // "my number is"
}

// unmistakable reports whether only phone numbers are written this way.
func (s *scanner) unmistakable(n *number, d *dialled) bool {
	first := s.groupText(n, 0)
	switch shape := n.shape(d.count); {
	case d.plus:
		return d.count > 1 && d.digits >= 8 && len(first) <= 3 && first[0] != '0' && !inThousands(n, d)
	case shape == 334, shape == 1334 && first == "1", shape == 3334 && first == "001":
		last := n.separators[d.count-1]
		return last == '-' || last == '.' || d.bracketed || n.separators[1] == '('
	}
	return false
}

// likely reports whether the number looks dialled, though figures sometimes do too.
func (s *scanner) likely(n *number, d *dialled) bool {
	first := s.groupText(n, 0)
	switch {
	case d.plus && (first[0] == '1' || first[0] == '7'):
		return d.digits == 11 && (d.count == 1 || !inThousands(n, d))
	case d.plus:
		return s.isE164(n, d) || first[0] != '0' && 11 <= d.digits && d.digits <= 13 // plans grow
	case d.bracketed:
		return d.digits >= 8 && len(first) >= 2 && len(first) <= 5 && !isYear(first)
	case first[0] == '0':
		long := len(first) > 2 && first[1] == '0' && first[2] != '0' && d.digits >= 12
		national := d.digits == 10 || d.digits == 11 || d.digits == 9 && d.count > 2 && n.shape(d.count) != 324
		return len(first) >= 2 && len(first) <= 5 && (long || national && first[1] != '0' && !isYear(s.groupText(n, 1)))
	}
	return n.shape(d.count) == 334 && first[0] >= '2' && s.groupText(n, 1)[0] >= '2'
}

// isRange reports whether the groups could be the ends of a range, as in 1200-1500.
func (s *scanner) isRange(n *number, d *dialled) bool {
	return d.count == 2 && !d.plus && n.separators[1] == '-' && n.groups[0].size() <= n.groups[1].size() &&
		s.groupText(n, 0)[0] != '0' && s.groupText(n, 1)[0] != '0'
}

// inThousands reports whether the groups could be those of one large figure.
func inThousands(n *number, d *dialled) bool {
	for i := 1; i < d.count; i++ {
		if n.groups[i].size() != 3 || n.separators[i] != ' ' && n.separators[i] != '.' {
			return false
		}
	}
	return n.groups[0].size() <= 3
}
