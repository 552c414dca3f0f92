package csvdata

import (
	"fmt"
	"math"
	"slices"

	"github.com/readbackgo/readback-go/internal/words"
)

// exceedsData reports whether a row has a number above all others of its column, as a total has.
func (f *totalFinder) exceedsData(c *candidate) bool {
	for i, column := range f.columns {
		for mark, v := range c.values[i] {
			if column.numbers.n > 0 && v > column.shapes[mark].greatest {
				return true
			}
		}
	}
	return false
}

// fitsBeyondChance rules out one row that equals the next, and small counts that happen to add up.
func (f *totalFinder) fitsBeyondChance(c *candidate) bool {
	const small = 100
	large := slices.ContainsFunc(c.values, func(v [2]float64) bool { return max(math.Abs(v[0]), math.Abs(v[1])) >= small })
	return (c.run > 1 || c.fit == nearFit) && (large || f.exceedsData(c))
}

// isClosing reports whether a candidate is the total below the last row: one that adds up, or has no figures.
func (f *totalFinder) isClosing(c *candidate, rows int) bool {
	if c.label < words.BareTotal || c.rows < rows {
		return false
	}
	hasFigures := slices.ContainsFunc(c.cells, isNumber)
	return c.fit == exactFit && (c.run > 1 || rows == 1) || !hasFigures && c.filled() < len(f.columns)
}

// labelMarksTotals reports whether the rows with one kind of label are totals, and not data with such a name.
func (f *totalFinder) labelMarksTotals(group []*candidate, l words.Total, rows int) bool {
	alike := slices.DeleteFunc(slices.Clone(group), func(c *candidate) bool { return c.label != l || f.isClosing(c, rows) })
	if l == words.PlainTotal || l == words.BareTotal && slices.ContainsFunc(alike, f.exceedsData) {
		return true
	}
	fitting := countFunc(alike, func(c *candidate) bool { return c.fit == exactFit || c.fit == nearFit && l != words.HintOfTotal })
	return fitting*3 >= len(alike)*2 && slices.ContainsFunc(alike, f.fitsBeyondChance)
}

// verdict says which of the candidates that share a label's column are totals.
// Where only some add up, leaving those out would make a filter on the label
// wrong: they all stay, and one is returned as the suspect.
func (f *totalFinder) verdict(group []*candidate, rows int) (isTotal func(*candidate) bool, suspect *candidate) {
	var marks [words.PlainTotal + 1]bool
	for l := words.HintOfTotal; l <= words.PlainTotal; l++ {
		marks[l] = f.labelMarksTotals(group, l, rows)
	}
	for _, c := range group {
		if marks[c.label] && (c.fit != exactFit || f.overflow) && !f.isClosing(c, rows) {
			return func(c *candidate) bool { return f.isClosing(c, rows) }, c
		}
	}
	return func(c *candidate) bool { return marks[c.label] || f.isClosing(c, rows) }, nil
}

// settleTotals leaves out the rows that are totals, and shows the columns the rest.
func (t *table) settleTotals(f *totalFinder) error {
	f.match(t.rows)
	groups := make([][]*candidate, len(f.columns))
	for _, c := range f.candidates {
		groups[c.column] = append(groups[c.column], c)
	}
	var totals, kept []record
	for i, group := range groups {
		isTotal, suspect := f.verdict(group, t.rows)
		var named tally
		for _, c := range group {
			if isTotal(c) {
				totals = append(totals, c.record)
			} else if kept = append(kept, c.record); c.label >= words.BareTotal {
				named.add(c.line)
			}
		}
		switch name := f.columns[i].name; {
		case suspect != nil:
			const why = "it was kept, since it does not match their sum; a statement that adds rows up must choose them by this column"
			cause := fmt.Errorf("%w: %s", ErrTotalRow, why)
			t.notef(suspect.line, name, "%v", cause)
			t.doubts = append(t.doubts, doubt{table: t.name, place: t.at(suspect.line, name), cause: cause, spoils: addsUpRegardless})
		case named.n > 0:
			t.notef(named.line, name, "a row labelled as a total was kept, since it is no sum of others; a sum will count it")
		}
	}
	slices.SortFunc(totals, func(a, b record) int { return a.ordinal - b.ordinal })
	t.leaveOut(totals, "as totals of other rows")
	return t.observe(kept...)
}
