package csvdata

import (
	"math"

	"github.com/readbackgo/readback-go/internal/words"
)

// A boundary is a place between rows of data, with the sums of all above it.
type boundary struct {
	rows int
	sums [][2]float64 // by column and decimal convention
}

// A candidate is a row that may be a total.
type candidate struct {
	record
	boundary
	label  words.Total
	column int          // of the label
	values [][2]float64 // as sums
	fit    fit
	run    int // how many rows it adds up
}

// A fit is how well a row matches the sums of others.
type fit uint8

const (
	noFit   fit = iota
	nearFit     // as a total of rounded or outdated figures would
	exactFit
)

// A totalFinder holds back the rows that may be totals, until the file shows which of them add up.
type totalFinder struct {
	columns    []*column
	candidates []*candidate
	bytes      int
	overflow   bool // there were more than it can hold
}

// hold reports whether it kept a row, which stands below so many rows of data.
func (f *totalFinder) hold(r record, rows int) bool {
	const maxBytes, bytesPerCell = 16 << 20, 64
	l, column := f.labelOf(r)
	if l == words.NoTotal {
		return false
	}
	if f.overflow = f.bytes > maxBytes; f.overflow {
		return false
	}
	c := &candidate{record: r.clone(), boundary: f.boundary(rows), label: l, column: column, values: make([][2]float64, len(f.columns))}
	for i, column := range f.columns {
		f.bytes += bytesPerCell + len(r.cell(i))
		n, _ := column.numberReader.read(r.cell(i), r.typeOf(i))
		for mark, reading := range n.readings {
			c.values[i][mark], _ = parsePlain(reading)
		}
	}
	f.candidates = append(f.candidates, c)
	return true
}

func (f *totalFinder) labelOf(r record) (best words.Total, column int) {
	hasText := false
	for i, c := range f.columns {
		cell := r.cell(i)
		// "2024 Total" and "Total 2024" have a letter at one end, as numbers and dates have not.
		if cell == "" || isDigit(cell[len(cell)-1]) && !isLetter(cell[0]) {
			continue
		}
		hasText = hasText || c.numbers.n == 0
		if l := words.TotalOf(cell); l > best && !c.asText {
			best, column = l, i
		}
	}
	if best == words.NoTotal && !hasText && r.cell(0) == "" && f.columns[0].words.n+f.columns[0].dates.n > 0 {
		return words.HintOfTotal, 0
	}
	return best, column
}

func (f *totalFinder) boundary(rows int) boundary {
	b := boundary{rows, make([][2]float64, len(f.columns))}
	for i, c := range f.columns {
		b.sums[i] = [2]float64{c.shapes[0].sum, c.shapes[1].sum}
	}
	return b
}

// match tries each candidate against the rows between it and another, above or below, or either end of the table.
func (f *totalFinder) match(rows int) {
	const window = 64
	start, end := boundary{0, make([][2]float64, len(f.columns))}, f.boundary(rows)
	// A firm named Total is part of the total below it.
	unmatched := boundary{0, make([][2]float64, len(f.columns))}
	for k, c := range f.candidates {
		c.try(start, true)
		c.try(end, true)
		c.try(unmatched, false)
		for j := max(0, k-window); j < min(len(f.candidates), k+window); j++ {
			c.try(f.candidates[j].boundary, j == k-1 || j == k+1)
		}
		if c.fit != exactFit {
			unmatched.rows--
			for i, v := range c.values {
				unmatched.sums[i][0] -= v[0]
				unmatched.sums[i][1] -= v[1]
			}
		}
	}
}

// try compares a candidate with the rows from it to a boundary. Only a likely boundary can give a near fit.
func (c *candidate) try(to boundary, likely bool) {
	run, direction := c.rows-to.rows, 1.0
	if run < 0 {
		run, direction = -run, -1
	}
	if run == 0 || c.fit == exactFit && c.run > 1 {
		return
	}
	var numbers, exact, near int
	for i, values := range c.values {
		off := math.Inf(1)
		for mark, v := range values {
			if v != 0 {
				off = min(off, math.Abs(direction*(c.sums[i][mark]-to.sums[i][mark])/v-1))
			}
		}
		if values != [2]float64{} {
			numbers++
		}
		if off <= 1e-3 { // allows for figures that were rounded for display
			exact++
		}
		if off <= 0.05 {
			near++
		}
	}
	// Rates and years do not add up. But one row may equal another in a column or two by chance.
	needed := 1
	if c.label < words.BareTotal || run == 1 {
		needed = max(1, (numbers+1)/2)
	}
	switch {
	case exact >= needed:
		c.fit, c.run = exactFit, run
	case near >= needed && likely && run > 1:
		c.fit = max(c.fit, nearFit)
	}
}
