package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

const (
	maxBars   = 10
	maxPoints = 60
)

// A chart draws the column that the answer cites most. Its figures come from the rows, and are rounded as in the text.
type chart struct {
	// Series means that the labels are times. Otherwise it is a ranking.
	Series bool   `json:"series"`
	Title  string `json:"title"`
	Bars   []bar  `json:"bars"`
	// Partial means that rows are left out.
	Partial bool `json:"partial"`
}

type bar struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// Start and Size place the bar, as shares of the axis. They are only for drawing.
	Start float64 `json:"start"`
	Size  float64 `json:"size"`
	Cited bool    `json:"cited"`
	value units.Value
	row   int
}

var (
	timeLabel = regexp.MustCompile(`^(19|20)\d\d(-\d\d(-\d\d)?|-Q[1-4]|-W\d\d)?$`)
	letter    = regexp.MustCompile(`\pL`)
)

// chartOf is nil unless that column has a figure for each of several distinct labels.
func chartOf(results []readback.Result, findings []readback.Finding) *chart {
	cited := ofMostCitedColumn(citationsOf(findings))
	i := slices.IndexFunc(results, func(r readback.Result) bool { return len(cited) > 0 && r.ID == cited[0].Result })
	if i < 0 || results[i].Len() < 2 {
		return nil
	}
	result, rows, column := results[i], results[i].Rows(), cited[0].Column
	unit, labels := result.Columns[column].Unit, labelColumn(rows, column)
	if labels < 0 || unit.NeedsCurrency() {
		return nil
	}
	c := &chart{Series: true, Partial: result.Cut, Title: spaced(result.Columns[column].Name) + " by " + spaced(result.Columns[labels].Name)}
	for n, row := range rows {
		value, ok := row[column].Value()
		if !ok {
			return nil // NULL is not zero
		}
		isCited := slices.ContainsFunc(cited, func(cell citation) bool { return cell.Row == n })
		c.Bars = append(c.Bars, bar{Label: row[labels].String(), Cited: isCited, value: value, row: n})
		c.Series = c.Series && timeLabel.MatchString(row[labels].String())
	}
	c.arrange()
	written := slices.DeleteFunc(cited, func(c citation) bool {
		v, _ := rows[c.Row][column].Value()
		return !standsFor(c.text, v, unit)
	})
	for i, b := range c.Bars {
		c.Bars[i].Text = b.text(unit, written)
	}
	c.scale()
	return c
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// A citation is a cell that a finding rests on, with the finding's text.
type citation struct {
	readback.CitedCell
	text string
}

func citationsOf(findings []readback.Finding) []citation {
	var cited []citation
	for _, f := range findings {
		if f.Receipt != nil {
			for _, cell := range f.Receipt.Cells {
				cited = append(cited, citation{cell, f.Text})
			}
		}
	}
	return cited
}

// text is the bar's figure as the answer wrote it, or else rounded as the answer rounds another row's.
func (b bar) text(unit units.Unit, written []citation) string {
	if i := slices.IndexFunc(written, func(c citation) bool { return c.Row == b.row }); i >= 0 {
		return written[i].text
	}
	for _, c := range written {
		if text, ok := roundLike(c.text, b.value, unit); ok {
			return text
		}
	}
	return display(units.NumberCell(b.value), unit)
}

func ofMostCitedColumn(cited []citation) []citation {
	type column struct {
		result string
		index  int
	}
	byColumn := map[column][]citation{}
	var most []citation
	for _, cell := range cited {
		key := column{cell.Result, cell.Column}
		if byColumn[key] = append(byColumn[key], cell); len(byColumn[key]) > len(most) {
			most = byColumn[key]
		}
	}
	return most
}

// labelColumn finds a column before the figures that tells the rows apart, or -1.
// Of several it takes the wordiest: a name rather than an id.
func labelColumn(rows [][]units.Cell, figures int) int {
	best, mostLetters := -1, -1
	for column := range figures {
		distinct, letters := map[string]bool{}, 0
		for _, row := range rows {
			if cell := row[column]; cell.Kind() == units.Text || cell.Kind() == units.Time || column == 0 && timeLabel.MatchString(cell.String()) {
				distinct[cell.String()] = true
				letters += len(letter.FindAllString(cell.String(), -1))
			}
		}
		if len(distinct) == len(rows) && letters > mostLetters {
			best, mostLetters = column, letters
		}
	}
	return best
}

// arrange orders the bars, and keeps the end of a long list that the answer is about.
func (c *chart) arrange() {
	all := len(c.Bars)
	if c.Series {
		slices.SortFunc(c.Bars, func(a, b bar) int { return strings.Compare(a.Label, b.Label) })
		c.Bars = c.Bars[max(all-maxPoints, 0):]
	} else {
		slices.SortStableFunc(c.Bars, func(a, b bar) int { return b.value.Cmp(a.value) })
		if all > maxBars && c.Bars[all-1].Cited && !c.Bars[0].Cited {
			slices.Reverse(c.Bars)
		}
		c.Bars = c.Bars[:min(all, maxBars)]
	}
	c.Partial = c.Partial || len(c.Bars) < all
}

// scale puts zero on the axis, so that lengths compare.
func (c *chart) scale() {
	values := []units.Value{{}}
	for _, b := range c.Bars {
		values = append(values, b.value)
	}
	low, high := slices.MinFunc(values, units.Value.Cmp), slices.MaxFunc(values, units.Value.Cmp)
	share := func(v units.Value) float64 {
		q, _ := v.Div(high.Sub(low)) // zero if every value is
		f, _ := q.Rat().Float64()
		return f
	}
	for i, b := range c.Bars {
		c.Bars[i].Start, c.Bars[i].Size = share(low.Neg())+min(share(b.value), 0), share(b.value.Abs())
	}
}
