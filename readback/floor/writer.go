package floor

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

// A writer builds a draft in Markdown, with a claim for each figure.
type writer struct {
	text   strings.Builder
	claims []readback.Claim
	locale numeral.Locale
	inList bool
}

func (w *writer) paragraph(text string) {
	w.text.WriteString("\n\n" + text)
	w.inList = false
}

func (w *writer) item(text string) {
	if !w.inList {
		w.text.WriteByte('\n')
	}
	w.text.WriteString("\n- " + text)
	w.inList = true
}

// claim says where a figure comes from, and returns the figure.
func (w *writer) claim(figure, from string) string {
	w.claims = append(w.claims, readback.Claim{Text: figure, From: from})
	return figure
}

func cellName(t table, row int, column string) string {
	return fmt.Sprintf("%s[%d].%s", t.ID, row, column)
}

// cell writes one cell: a claimed figure, or text that stays text.
func (w *writer) cell(t table, row, column int) string {
	c := t.Columns[column]
	v, isNumber := t.rows[row][column].Value()
	switch {
	case isNumber:
		return w.claim(w.figure(v, c.Unit), cellName(t, row, c.Name))
	case t.rows[row][column].Kind() == units.Null:
		return "not recorded"
	}
	return escape(t.rows[row][column].String())
}

// figure writes a share as a percentage with a decimal, so that 40.0% lines up with 58.6%.
func (w *writer) figure(v units.Value, u units.Unit) string {
	switch d := u.Dimension(); {
	case d == units.Share:
		percent, _ := units.Convert(v, u, units.Percent) // every share does
		return w.decimals(percent, units.Percent)
	case u == units.Points:
		return w.decimals(v, u)
	case d == units.Counted && !v.IsInt(), d == units.Money && v.Abs().Cmp(units.Int(1000)) > 0:
		v = v.Round(0)
	case d == units.Duration && v.Abs().Cmp(units.Int(1)) > 0:
		v = v.Round(1)
	}
	return numeral.Format(v, u, w.locale)
}

// decimals writes v to a tenth, zero or not, or to two significant digits if it is small.
func (w *writer) decimals(v units.Value, u units.Unit) string {
	places := max(1, min(6, 1-v.Magnitude()))
	pattern := numeral.Format(units.Decimal(1, -places), u, w.locale)
	if read := numeral.Scan(pattern, w.locale); len(read) == 1 {
		return read[0].Rewrite(v.Round(places), u, w.locale)
	}
	return numeral.Format(v, u, w.locale)
}

// rounded writes a published value no more finely than the step that it was rounded to.
func (w *writer) rounded(v, step units.Value, u units.Unit) string {
	if step.Cmp(units.Int(1)) <= 0 {
		return numeral.Format(v, u, w.locale)
	}
	return "about " + numeral.Format(v, u, w.locale)
}

// escape keeps text from the data from being read as markup, or as a new line.
func escape(text string) string {
	var out strings.Builder
	for i, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*[]<>~|", r) || strings.ContainsRune("#+-_", r) && i == 0 || r == '&' && strings.Contains(text, ";") {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func isLetter(r rune) bool { return unicode.IsLetter(r) }

// isPlain reports whether text can stand in a reply that has no evidence: it has no number and no markup.
func isPlain(text string) bool {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" ,.-'’", r) }
	return !strings.ContainsFunc(text, isOdd) && len(numeral.Scan(text, numeral.Locale{})) == 0
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// verbFor returns " is " or " are ", by the head of a label: "the number of flights is", "the fees are".
func verbFor(label string) string {
	head, _, _ := strings.Cut(label, " of ")
	if word := lastWord(head); words.Singular(word) != word {
		return " are "
	}
	return " is "
}

// join lists items as a sentence does: "a, b and c".
func join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}
