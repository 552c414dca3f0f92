package structured

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/render"
	"github.com/readbackgo/readback-go/units"
)

// fills gives the rows for each place where a chart names a result: "data": {"name": "r1"}
// in Vega-Lite, and "data": "r1.won" in Chart.js. They are then judged like any others.
func (r *Reader) fills(root *node) map[*node]Edit {
	edits, size := map[*node]Edit{}, 0
	root.walk(func(chart *node) bool {
		if !isChart(chart) || chart.refusal != "" {
			return chart.refusal == ""
		}
		chart.walk(func(n *node) bool {
			f := filler{Reader: r}
			if size <= claims.MaxTextBytes && (isVegaLite(chart) && f.records(n) || isData(chart, n) && f.column(n)) {
				edits[n], size = Edit{n.start, n.end, f.out.String(), f.cited}, size+f.out.Len()
			}
			return !isData(chart, n)
		})
		return false
	})
	return edits
}

type filler struct {
	*Reader
	out   strings.Builder
	cited citation.List
}

// records writes the columns that a view draws, if data names a result that has them all.
func (f *filler) records(data *node) bool {
	id := data.get("name")
	if data.name() != "data" || id == nil || len(data.children) > 1 {
		return false
	}
	table, ok := f.Results[id.text]
	var columns []int
	data.parent.walk(func(n *node) bool {
		if n.name() == "field" {
			columns = append(columns, columnOf(table, n.text))
		}
		return n == data.parent || n.get("data") == nil
	})
	slices.Sort(columns)
	if columns = slices.Compact(columns); !ok || len(columns) == 0 || columns[0] < 0 {
		return false
	}
	f.out.WriteString(`{"values": [`)
	for i := range table.Rows {
		f.separate(i)
		f.out.WriteString("{")
		for n, j := range columns {
			f.separate(n)
			f.out.WriteString(quote(table.Columns[j].Name) + ": ")
			f.cell(id.text, i, j)
		}
		f.out.WriteString("}")
	}
	f.out.WriteString("]}")
	return true
}

// column writes the cells that a string such as "r1.won" names.
func (f *filler) column(n *node) bool {
	id, name, _ := strings.Cut(n.text, ".")
	j := columnOf(f.Results[id], name)
	if j < 0 {
		return false
	}
	f.out.WriteString("[")
	for i := range f.Results[id].Rows {
		f.separate(i)
		f.cell(id, i, j)
	}
	f.out.WriteString("]")
	return true
}

func columnOf(table claims.Table, name string) int {
	return slices.IndexFunc(table.Columns, func(c claims.Column) bool { return c.Name == name })
}

func (f *filler) separate(i int) {
	if i > 0 {
		f.out.WriteString(", ")
	}
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (f *filler) cell(id string, row, column int) {
	table := f.Results[id]
	switch cell, name := table.Rows[row][column], table.Columns[column].Name; cell.Kind() {
	case units.Null:
		f.out.WriteString("null")
	case units.Number:
		if f.out.WriteString(cell.String()); plainName.MatchString(name) && !timeKeys.covers(name) {
			f.cited = append(f.cited, citation.Citation{At: f.out.Len(), Formula: fmt.Sprintf("%s[%d].%s", id, row, name)})
		}
	default:
		f.out.WriteString(quote(render.Markdown(cell.String(), f.Links).Text))
	}
}
