package csvdata

import (
	"slices"
	"strconv"
	"strings"
)

// headRows is how many rows are searched for the header.
const headRows = 200

// A header is the row or two that name the columns.
type header struct {
	rows  []record
	names []string
}

func (h header) lastLine() int {
	if len(h.rows) == 0 {
		return 0
	}
	return h.rows[len(h.rows)-1].line
}

// isRepeatedBy reports whether a row is the header again, as where files were joined.
func (h header) isRepeatedBy(r record) bool {
	return len(h.names) > 1 && slices.ContainsFunc(h.rows, func(own record) bool { return slices.Equal(own.cells, r.cells) })
}

// findHeader takes the header from the first rows of a file.
func (t *table) findHeader(rows []record) error {
	if len(rows) == 0 {
		return t.errorf(0, "", "the file is empty")
	}
	first := fullestAboveData(rows)
	if first < 0 {
		return t.errorf(rows[0].line, "", "the table has no header; add a row of column names")
	}
	last := first
	if first > 0 && isGroupRow(rows[first-1], rows[first]) {
		first--
	} else if isSubheader(rows[first], rows[first+1:]) {
		last++
	}
	t.header = header{rows[first : last+1], rows[first].cells}
	if first > 0 {
		t.notef(rows[first].line, "", "this is the header; the %s above it left out", plural(first, "row was", "rows were"))
	}
	if last > first {
		t.header.names = joinNames(rows[first], rows[last])
		t.notef(rows[last].line, "", "this row was read as part of the header, and the columns' names join both rows")
	}
	return nil
}

// fullestAboveData returns the index of the fullest row above the first row of data, or -1.
func fullestAboveData(rows []record) int {
	widest := 0
	for _, r := range rows {
		widest = max(widest, r.filled())
	}
	best, slack := -1, 0
	for i, r := range rows {
		if r.isTitle(widest) {
			continue
		}
		if holdsData(r, rows[i+1:]) && (best >= 0 && rows[best].filled()*2 > widest || !namesNumbers(r, rows[i+1:])) {
			if r.filled()*2 > widest || best >= 0 && r.continues(rows[best], widest) {
				break
			}
			continue
		}
		if best < 0 || r.filled() > rows[best].filled()+slack || rows[best].isCommentAbove(r, rows[i+1:]) {
			best = i
			if r.filled() > 2 && r.filled() == len(r.cells)-1 {
				slack = 1 // a header may leave one column unnamed
			}
		}
	}
	return best
}

// isTitle spots a title, or "Exported: today", above rows of the given width.
func (r record) isTitle(width int) bool {
	return r.filled() < min(2, width) || r.filled() <= 2 && strings.HasSuffix(r.cell(0), ":")
}

// continues reports whether r stands directly below a header of its own shape.
func (r record) continues(header record, widest int) bool {
	return !r.afterBlank && len(r.cells) == len(header.cells) && header.filled()*2 > widest
}

// isCommentAbove tells "# by Ann, in March" above a header from the header "# id,name".
func (r record) isCommentAbove(next record, below []record) bool {
	return strings.HasPrefix(r.cells[0], "#") && len(r.cells[0]) > 1 && wordsAboveValues(next, below) > 0
}

// holdsData reports whether a row has a number or date. Years and dates can
// also name columns, above values of another kind.
func holdsData(r record, below []record) bool {
	var next record
	if len(below) > 0 {
		next = below[0]
	}
	for i, c := range r.cells {
		switch {
		case isYear(c):
			if i == 0 || isYear(next.cell(i)) && !hasYearRun(r) {
				return true
			}
		case isDate(c):
			if i > 0 && r.filled() == 2 || isDate(next.cell(i)) {
				return true
			}
		case isNumber(c):
			return true
		}
	}
	return false
}

func isYear(s string) bool {
	return len(s) == 4 && allDigits(s) && s >= "1800" && s <= "2100"
}

// hasYearRun reports whether all cells after the first are years, as in a wide table's header.
func hasYearRun(r record) bool {
	return len(r.cells) > 2 && countFunc(r.cells[1:], isYear) == len(r.cells)-1
}

// namesNumbers reports whether a row is a header though it has numbers: its
// words stand above numbers too, or it counts 0, 1, 2 above rows that do not.
func namesNumbers(r record, below []record) bool {
	if len(below) == 0 {
		return false
	}
	if words := wordsAboveValues(r, below); words >= 2 && words >= countFunc(r.cells, isValue) {
		return true
	}
	run := evenRun(r)
	if run < 2 || slices.ContainsFunc(below, func(b record) bool { return evenRun(b) == run }) {
		return false
	}
	const beyondChance = 4
	hasFraction := func(s string) bool { return isNumber(s) && strings.ContainsAny(s, ".,%") }
	return run >= beyondChance || run > 2 && slices.ContainsFunc(below[0].cells, hasFraction)
}

// evenRun returns how many numbers a row has, if they are whole and rise in even steps, and else 0.
func evenRun(r record) int {
	var run []int
	for _, c := range r.cells {
		if n, err := strconv.Atoi(c); err == nil {
			run = append(run, n)
		} else if isValue(c) {
			return 0
		}
	}
	for i := 1; i < len(run); i++ {
		if step := run[i] - run[i-1]; step <= 0 || step != run[1]-run[0] {
			return 0
		}
	}
	return len(run)
}

func isValue(s string) bool { return isNumber(s) || isDate(s) }

// holdsValues reports whether a column of these rows has numbers or dates, and no words.
func holdsValues(rows []record, column int) bool {
	found := false
	for _, r := range rows {
		if c := r.cell(column); isValue(c) {
			found = true
		} else if c != "" && !isMissing(c) {
			return false
		}
	}
	return found
}

// wordsAboveValues counts the cells of a row that are words at the head of numbers or dates.
func wordsAboveValues(r record, below []record) int {
	n := 0
	for i, c := range r.cells {
		if c != "" && !isMissing(c) && !isValue(c) && holdsValues(below, i) {
			n++
		}
	}
	return n
}

// isGroupRow reports whether the names of a header need the row above: one is
// missing that the upper row has, or they repeat under each of its groups.
func isGroupRow(upper, lower record) bool {
	if lower.afterBlank || upper.filled() < 2 || strings.HasSuffix(upper.cell(0), ":") {
		return false
	}
	for i, name := range lower.cells {
		if name == "" && upper.cell(i) != "" && len(upper.cells) == len(lower.cells) || name != "" && slices.Contains(lower.cells[:i], name) {
			return true
		}
	}
	return false
}

// isSubheader reports whether the first of the rows below a header gives units
// or further names. A row of data with an odd or empty cell must not pass for one.
func isSubheader(header record, below []record) bool {
	if len(below) < 2 || slices.ContainsFunc(below[0].cells, isValue) {
		return false
	}
	r, data := below[0], below[1:]
	overValues := wordsAboveValues(r, data)
	if first := r.cell(0); first != "" && first != header.cell(0) {
		bracketed := countFunc(r.cells, func(s string) bool { return strings.HasPrefix(s, "(") || strings.HasPrefix(s, "[") })
		return overValues > 0 && (bracketed >= overValues || overValues > 1 && holdsValues(data, 0))
	}
	if slices.ContainsFunc(data, func(d record) bool { return d.cell(0) == "" }) {
		return false
	}
	return overValues > 0 || holdsValues(data, 0) && namesUnlikeData(header, r, data)
}

// namesUnlikeData reports whether a row names a column that the header leaves
// unnamed, or gives several columns a word that their data never has.
func namesUnlikeData(header, r record, data []record) bool {
	for i, c := range r.cells {
		if c == "" || isMissing(c) {
			continue
		}
		recurs := slices.ContainsFunc(data, func(d record) bool { return slices.Contains(d.cells, c) })
		if header.cell(i) == "" || !recurs && slices.Contains(r.cells[:i], c) {
			return true
		}
	}
	return false
}

// joinNames names each column by both rows. An upper name spans the empty cells to its right.
func joinNames(upper, lower record) []string {
	names := make([]string, max(len(upper.cells), len(lower.cells)))
	group := ""
	for i := range names {
		if upper.cell(i) != "" || lower.cell(i) == "" {
			group = upper.cell(i)
		}
		if names[i] = group; lower.cell(i) != group && !isMissing(lower.cell(i)) {
			names[i] = strings.TrimSpace(group + " " + lower.cell(i))
		}
	}
	return names
}
