package readback

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/tabular"
	"github.com/readbackgo/readback-go/units"
)

const echoed = "the tool only repeats it from its own request"

// paging matches the names under which a reply gives its request's settings, even those left to their defaults.
var paging = regexp.MustCompile(`(?i)(^|_)(page_?(size|number)|per_?page|max_?(results|rows|items)|top_?k)$|` +
	`^((meta|paging|pagination)_)?(limit|offset|page)$`)

// An echo is the numbers that a model passed to a host's tool, by the argument's name. A reply that repeats one does not bear it out.
type echo map[string][]units.Value

func echoOf(arguments json.RawMessage, locale numeral.Locale) echo {
	e := echo{}
	tables, _ := tabular.FromData([]byte(arguments))
	if tables == nil { // the tool may still have made something of them
		e[""] = valuesIn(units.TextCell(strings.ReplaceAll(string(arguments), ",", " ")), locale)
	}
	for _, table := range tables {
		for _, row := range table.Rows {
			for j, cell := range row {
				name := units.Normalize(table.Columns[j])
				e[name] = append(e[name], valuesIn(cell, locale)...)
			}
		}
	}
	return e
}

func valuesIn(cell units.Cell, locale numeral.Locale) (values []units.Value) {
	if v, ok := cell.Value(); ok {
		return []units.Value{v}
	}
	if cell.Kind() == units.Text {
		for _, n := range numeral.Scan(cell.String(), locale) {
			values = append(values, n.Value)
		}
	}
	return values
}

// columns lists those of a reply's table that hold nothing but its request. Paged means that the reply has further tables.
func (e echo) columns(table tabular.Table, paged bool, locale numeral.Locale) (list []int) {
	if e == nil {
		return nil
	}
	for j, column := range table.Columns {
		var values []units.Value
		for _, row := range table.Rows {
			values = append(values, valuesIn(row[j], locale)...)
		}
		isSetting := paged && len(table.Rows) == 1 && paging.MatchString(column)
		if isSetting || len(values) > 0 && !slices.ContainsFunc(values, func(v units.Value) bool { return !e.has(column, v) }) {
			list = append(list, j)
		}
	}
	return list
}

// has reports whether a column's value is an argument's. Under another name, a single digit is taken for chance.
func (e echo) has(column string, v units.Value) bool {
	column = units.Normalize(column)
	n, whole := v.Int64()
	isDigit := whole && n >= 0 && n < 10
	for name, values := range e {
		if slices.ContainsFunc(values, v.Equal) && (!isDigit || strings.HasSuffix(column, name)) {
			return true
		}
	}
	return false
}

// values lists the numbers of all the arguments, in order.
func (e echo) values() (all []units.Value) {
	for _, values := range e {
		all = append(all, values...)
	}
	slices.SortFunc(all, units.Value.Cmp)
	return all
}

// withoutValues takes some numbers out of a tool's prose, so that an answer cannot quote them. Years and codes stay.
func withoutValues(text string, values []units.Value, locale numeral.Locale) string {
	var out strings.Builder
	done := 0
	for _, n := range numeral.Scan(text, locale) {
		year, _ := strconv.Atoi(text[n.Start:n.End])
		isName := period.IsYear(year) || n.Glued && !n.Unit.Known() && !n.Scaled
		if n.Start >= done && !isName && slices.ContainsFunc(values, n.Value.Equal) {
			out.WriteString(text[done:n.Start] + "(as asked)")
			done = n.End
		}
	}
	return out.String() + text[done:]
}
