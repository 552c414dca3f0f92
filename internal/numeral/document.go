package numeral

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/units"
)

// ScanDoc returns the numbers of a rendered text, with spans in d.Text. A table
// cell takes the unit or scale that its column's header or row's label states,
// as in "Won ($000)"; the digits of such a statement are no numbers themselves.
func ScanDoc(d *prose.Doc, l Locale) []Number { return AppendDoc(nil, d, l) }

// AppendDoc is ScanDoc into a slice that the caller has.
func AppendDoc(out []Number, d *prose.Doc, l Locale) []Number {
	if d.Tangled {
		return append(out, unreadable(0, len(d.Text)))
	}
	s := scanner{lex: l.lexicon(), unread: l.unreadScales(), decimalComma: l.decimalComma}
	var table captions
	for i := range d.Blocks {
		b, first := &d.Blocks[i], len(out)
		s.columns = b.Kind == prose.CodeBlock && !l.decimalComma
		if out = s.scan(out, d.Text[:b.End], b.Start); len(out) > MaxNumbers {
			out[MaxNumbers].End = len(d.Text)
			break
		}
		if b.Kind == prose.Cell {
			out = out[:first+len(table.read(&s, b, out[first:]))]
		}
		if len(d.Styled) > 0 {
			doubtStyled(out[first:], d.Styled)
		}
	}
	return out
}

// doubtStyled marks the numbers of which HTML could hide or move a part.
func doubtStyled(numbers []Number, styled []int) {
	for i := range numbers {
		n := &numbers[i]
		if next, _ := slices.BinarySearch(styled, n.Start+1); next < len(styled) && styled[next] < n.End {
			n.Form = Malformed
		}
	}
}

// A caption is the unit and scale that a header gives to its cells.
type caption struct {
	unit  *term
	scale int64
}

// captions holds those of the table being read.
type captions struct {
	table   int
	columns []caption
	row     caption
}

// read notes a cell's caption or applies one to its numbers, and returns those that remain.
func (c *captions) read(s *scanner, cell *prose.Block, numbers []Number) []Number {
	if cell.Table != c.table {
		*c = captions{table: cell.Table}
	}
	if cell.Row == 0 {
		found, rest := s.caption(cell.Start, numbers, true)
		c.columns = append(c.columns, found)
		return rest
	}
	if cell.Column == 0 {
		if c.row, numbers = s.caption(cell.Start, numbers, false); c.row != (caption{}) {
			return numbers
		}
	}
	applies := c.row
	if cell.Column < len(c.columns) && c.columns[cell.Column] != (caption{}) {
		applies = c.columns[cell.Column]
	}
	if applies != (caption{}) && len(numbers) > 0 && !strings.ContainsFunc(s.text[cell.Start:numbers[0].Lead], inWord) {
		// Only the figure or range that opens a cell is the column's: not "(11 deals)" after it.
		figures := 1
		if numbers[0].Range == RangeFrom {
			figures = 2
		}
		for i := range figures {
			applies.apply(s, &numbers[i])
		}
	}
	return numbers
}

func (c caption) apply(s *scanner, n *Number) {
	r, end := visibleAt(s.text, n.End)
	inDate := n.Range == NoRange && (isDash(r) || r == '/' || r == ':') && digitAt(s.text, end)
	if n.Form != Digits || n.Glued || n.Article || inDate {
		return
	}
	if n.hasUnit() && (!n.isMoney() || c.unit != nil && !c.unit.isMoney()) {
		return // it is in another unit than its column
	}
	if c.scale > 0 && n.scale == 0 {
		n.multiply(c.scale)
	}
	if c.unit != nil && (!n.hasUnit() || n.word.couldBe(c.unit.units[0]) && len(c.unit.units) < len(n.word.units)) {
		n.setUnit(c.unit)
	}
}

// caption reads the unit and scale that a header states, and returns its other
// numbers. Outside brackets only signs, codes and scale words count, since
// "Years" or "Points" may name anything. A row's label must use brackets.
func (s *scanner) caption(start int, numbers []Number, header bool) (c caption, rest []Number) {
	rest = numbers[:0]
	bracketed, hadNumber := false, false
	for at := start; at < len(s.text); {
		r, end := visibleAt(s.text, at)
		switch {
		case len(numbers) > 0 && numbers[0].Start <= at:
			n := numbers[0]
			if !header && !bracketed || !c.takeNumber(s, &n) {
				rest, hadNumber = append(rest, n), true
			}
			numbers, end = numbers[1:], max(n.End, at)
		case r == '(' || r == '[' || r == ',' && header:
			bracketed, hadNumber = true, false
		case r == ')' || r == ']':
			bracketed = false
		default:
			if inWord(r) {
				end = s.wordEnd(at)
			}
			if header || bracketed {
				end = max(end, c.takeWord(s, at, bracketed, hadNumber))
			}
		}
		at = end
	}
	return c, append(rest, numbers...)
}

// takeNumber takes "$000", "'000s", "millions" or "per 1,000" for a statement of scale.
func (c *caption) takeNumber(s *scanner, n *Number) bool {
	text := s.text[n.Start:n.End]
	digits := strings.TrimFunc(text, func(r rune) bool { return digitValue(r) < 0 })
	switch w, end := s.lex.forward.after(s.text, n.Start, plural|scaleWord); {
	case n.Per:
		if c.unit == nil {
			c.unit = shareTerm(n.Value)
		}
		return true
	case digits == "000", digits == "1,000" && strings.HasSuffix(text, "0s"):
		c.scale = 1000
	case w != nil && w.value >= 1000 && (end == n.End || n.isMoney()) && (n.Form == Vague || n.Value.Equal(w.low)):
		c.scale = w.value
	default:
		return false
	}
	if n.isMoney() {
		c.unit = n.word
	}
	return true
}

// takeWord takes a unit or scale at text[at], and returns its end or 0.
func (c *caption) takeWord(s *scanner, at int, bracketed, hadNumber bool) int {
	w, end := s.lex.forward.after(s.text, at, scaleWord|scaleMark|currencyScale|plural|unitWord|currency|perUnit)
	if w == nil {
		return 0
	}
	next, _ := s.next(end, currency)
	switch {
	case w.is(perUnit): // the hours of "$ per hour" are not the cell's
		if _, unitEnd := s.next(end, unitWord); unitEnd > 0 && end-at != len("a") {
			return unitEnd
		}
		return 0
	case w.is(currencyScale) && (next == nil || s.gap(end) > end), w.is(scaleWord) && letterAt(s.text, end),
		w.is(scaleMark) && digitAt(s.text, end): // the code B6
		return 0
	case w.value >= 1000 && (w.is(scaleWord|plural) || c.unit.isMoney() || next != nil || bracketed && w.is(scaleMark) && s.standsAlone(at, end)):
		c.scale = w.value
	case len(w.units) == 0 || w.is(scaleMark) || c.unit != nil || hadNumber && inWord(rune(s.text[at])):
		return 0
	case w.is(currency) || !inWord(rune(s.text[at])), bracketed && s.standsAlone(at, end), w.namesMeasure(end - at):
		c.unit = w
	default:
		return 0
	}
	return end
}

// standsAlone reports whether a word ends its bracket, as in "(min)" and "(in days)" but not "(min price)".
func (s *scanner) standsAlone(at, end int) bool {
	before, _ := visibleBefore(s.text, 0, at)
	r, _ := visibleAt(s.text, s.gap(end))
	return before != '/' && (!inWord(r) || s.follows(end, perUnit|link|currency))
}

// namesMeasure reports whether a unit's word, of that length, is too plain to
// mean anything else in a header: "minutes" or "percent", but not "min" or "days".
func (w *term) namesMeasure(length int) bool {
	dimension := w.units[0].Dimension()
	return length >= len("hours") && !w.has(counts) && (dimension == units.Duration || dimension == units.Share || dimension == units.Money)
}
