package readback

import (
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

// redactRows gives the rows with marks for the identifiers in text cells, and
// in any cell of a column that has a key.
func (t *Turn) redactRows(read reading, keys map[int]identifierKey) [][]units.Cell {
	rows, shared := read.rows, true
	for i, row := range read.rows {
		for j, cell := range row {
			if cell.Kind() != units.Text && len(keys) == 0 {
				continue
			}
			text, found := redactCell(t.marks, read.columns[j], keys[j], cell)
			if !found {
				continue
			}
			// Only the rows that hold an identifier are copied.
			if shared {
				rows, shared = slices.Clone(rows), false
			}
			if &rows[i][0] == &row[0] {
				rows[i] = slices.Clone(row)
			}
			rows[i][j] = units.TextCell(text)
		}
	}
	return rows
}

// redactCell judges a cell under its column's name and, if it has one, its key.
func redactCell(marks *redact.Session, name string, key identifierKey, cell units.Cell) (text string, found bool) {
	var given string
	switch {
	case cell.Kind() == units.Null || cell.Kind() == units.Opaque:
	case key.hidden:
		return marks.Mark(hiddenKind, cell.String()), true
	case cell.Kind() == units.Text:
		given = cell.String()
		text = marks.Value(name, given)
		// An alias such as order_id must not pass a column's values off as harmless.
		for _, source := range key.sources {
			text = marks.Value(source, text)
		}
		if text == given && key.name != "" {
			text = marks.Value(key.name, given)
		}
	case key.name != "":
		given = key.digits(cell)
		text = marks.Value(key.name, given)
	}
	return text, text != given
}

// redactFresh is redactRows for a second read, which is seldom any different.
func (t *Turn) redactFresh(e *entry, read reading) [][]units.Cell {
	sameRow := func(a, b []units.Cell) bool { return slices.EqualFunc(a, b, units.Cell.Equal) }
	if slices.EqualFunc(read.rows, e.read.rows, sameRow) {
		return e.judged.Rows
	}
	return t.redactRows(read, e.keys)
}

var (
	// numberedName ends a column's name that says it is no quantity: account_no.
	numberedName = regexp.MustCompile(`_(number|num|no|nr|nbr)$`)
	// identifierName may also head a figure, such as the sales by card or by phone.
	identifierName = regexp.MustCompile(`(^|_)((credit|debit)?card|cc|pan|ssn|(tele)?phone|tel|fax|msisdn)(number|num|no)?$`)
)

// An identifierKey is the name that says a column holds identifiers. The
// redactor gets it as written, since that is how a host lists its AllowKeys.
type identifierKey struct {
	name, normalized string
	// sources are the names of the stored columns behind an alias.
	sources []string
	// hidden says that every value is hidden, whatever it looks like.
	hidden bool
}

func keyOf(name string) (identifierKey, bool) {
	if n := units.Normalize(name); numberedName.MatchString(n) || identifierName.MatchString(n) {
		return identifierKey{name: name, normalized: n}, true
	}
	return identifierKey{}, false
}

// identifierKeys finds the columns that their own names do not say enough of.
func (e *entry) identifierKeys(m meanings) map[int]identifierKey {
	var keys map[int]identifierKey
	for j := range e.Columns {
		if key := e.identifierKey(j, m); key.name != "" || key.hidden || key.sources != nil {
			if keys == nil {
				keys = map[int]identifierKey{}
			}
			keys[j] = key
		}
	}
	return keys
}

// identifierKey gives the name that says a column's digits may be identifiers:
// its own, or that of a column it comes from. One that has a unit, or is summed
// or counted, holds figures whatever its name.
func (e *entry) identifierKey(j int, m meanings) (key identifierKey) {
	column := e.judged.Columns[j]
	names := []string{column.Name}
	var sources []string
	if j < len(e.outputs) {
		for _, source := range e.outputs[j].Sources {
			names = append(append(names, source.Column), m.of(source).synonyms...)
			if source.Column != "" && source.Column != column.Name {
				sources = appendNew(sources, source.Column)
			}
		}
	}
	if !column.Unit.Known() && column.Role != units.Measure {
		for _, name := range names {
			if found, ok := keyOf(name); ok {
				key = found
			}
		}
	}
	isText := func(row []units.Cell) bool { return row[j].Kind() == units.Text }
	if e.recipe.Kind == QuerySource && slices.ContainsFunc(e.read.rows, isText) { // other aliases are the host's own
		key.sources = sources
	}
	key.hidden = slices.Contains(e.hidden, j)
	return key
}

// digits writes a number under the key for the redactor to judge. It
// is empty for one that can be no identifier.
func (k identifierKey) digits(cell units.Cell) string {
	const ssnDigits = 9 // no identifier is shorter, unless its column's name says so
	if v, ok := cell.Value(); !ok || !v.IsInt() || v.Sign() <= 0 {
		return ""
	}
	switch digits := cell.String(); {
	case len(digits) >= ssnDigits || numberedName.MatchString(k.normalized):
		return digits
	case len(digits) >= ssnDigits-2 && strings.HasSuffix(k.normalized, "ssn"): // a number keeps no leading zeros
		return strings.Repeat("0", ssnDigits-len(digits)) + digits
	}
	return ""
}

// redactCells redacts a statement's arguments or constants as they would be in its text.
func redactCells(marks *redact.Session, cells []units.Cell) []units.Cell {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		if text := marks.String(cell.String()); text != cell.String() {
			cells[i] = units.TextCell(text)
		}
	}
	return cells
}
