package csvdata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

// A record is one row of a file, with its cells cleaned.
type record struct {
	line       int
	ordinal    int // among the rows of the file; several JSON records may share a line
	cells      []string
	types      []datafile.Type
	afterBlank bool
	garbled    bool
}

// A tidier makes records of a file's rows, in order.
type tidier struct {
	assumedEncoding bool
	count, lastLine int
}

func (t *tidier) record(row datafile.Row) record {
	t.count++
	r := record{line: row.Line, ordinal: t.count, cells: row.Cells, types: row.Types, afterBlank: row.Line > t.lastLine+1}
	for i, c := range r.cells {
		if !isPlain(c) {
			r.garbled = r.garbled || isGarbled(c, t.assumedEncoding)
			r.cells[i] = clean(c)
		}
	}
	if !r.isDecoration() {
		t.lastLine = r.line
	}
	return r
}

// clone returns a record that outlasts the next row.
func (r record) clone() record {
	r.cells, r.types = slices.Clone(r.cells), slices.Clone(r.types)
	return r
}

func isFilled(s string) bool { return s != "" }

func (r record) filled() int { return countFunc(r.cells, isFilled) }

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r record) typeOf(i int) datafile.Type {
	if i < len(r.types) {
		return r.types[i]
	}
	return datafile.Type{}
}

// isDecoration reports whether a row is empty, only dashes, or a code fence.
func (r record) isDecoration() bool {
	if len(r.cells) == 1 {
		return r.cells[0] == "" || strings.HasPrefix(r.cells[0], "```")
	}
	return !slices.ContainsFunc(r.cells, func(s string) bool {
		return s != "" && (!strings.ContainsRune("-–—", firstRune(s)) || strings.Trim(s, "-–—") != "")
	})
}

// isComment tells "# exported in March" from data such as "#1 seller", in a table of the given width.
func (r record) isComment(width int) bool {
	if !strings.HasPrefix(r.cells[0], "#") {
		return false
	}
	prose := strings.HasPrefix(r.cells[0], "# ")
	if len(r.cells) == width {
		return prose && r.filled() == 1
	}
	return prose || len(r.cells) == 1
}

// isFootnote reports whether a row below a table of the given width is a remark.
func (r record) isFootnote(width int, belowFootnote bool) bool {
	if width < 2 || r.cells[0] == "" || slices.ContainsFunc(r.cells[1:], isFilled) {
		return false
	}
	isProse := strings.Contains(r.cells[0], " ") && !isDate(r.cells[0])
	return belowFootnote || isProse && (r.afterBlank || len(r.cells) == 1)
}

func firstRune(s string) rune {
	for _, r := range s {
		return r
	}
	return 0
}

func countFunc[T any](list []T, match func(T) bool) int {
	n := 0
	for _, v := range list {
		if match(v) {
			n++
		}
	}
	return n
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
