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

// withoutValues takes some numbers out of a tool's prose, so that an answer cannot quote them. Those that are names stay.
func withoutValues(text string, values []units.Value, locale numeral.Locale) string {
	var out strings.Builder
	done := 0
	for _, n := range numeral.Scan(text, locale) {
		if n.Start >= done && slices.ContainsFunc(values, n.Value.Equal) && !isCode(text, n) {
			out.WriteString(text[done:n.Start] + "(as asked)")
			done = n.End
		}
	}
	return out.String() + text[done:]
}

// isCode reports whether a number is a year, or part of a code such as "A7".
func isCode(text string, n numeral.Number) bool {
	year, _ := strconv.Atoi(text[n.Start:n.End])
	return period.IsYear(year) || n.Glued && !n.Unit.Known() && !n.Scaled
}

// label matches a text that names a thing by a plain number.
var label = regexp.MustCompile(`^(` + strings.Join([]string{
	`\pL+ #?\d+`, // week 12
	`(\S*\p{Lu}\S* )+#?\d+,?( \S*[\p{Lu}\d]\S*)*`, // iPhone 15 Pro
	`\d+( \S*[\p{Lu}\d]\S*){2,}`,                  // 10 Downing Street
	`\S+( [\d:.+Z-]+)?`,                           // 2024-03-15 09:30
}, "|") + `)$`)

// withoutEchoes takes a request's numbers out of each column of a JSON reply whose every text
// repeats one, as a message or a summary does. Left there, "900 refunds" would pass as a row's name.
func withoutEchoes(rows [][]units.Cell, asked []units.Value, locale numeral.Locale) [][]units.Cell {
	if len(rows) == 0 || len(asked) == 0 {
		return rows
	}
	cleaned := func(cell units.Cell) string {
		if text := cell.String(); cell.Kind() != units.Text || isLabel(text, locale) {
			return text
		}
		return withoutValues(cell.String(), asked, locale)
	}
	out := make([][]units.Cell, len(rows))
	for i, row := range rows {
		out[i] = slices.Clone(row)
	}
	for j := range rows[0] {
		if !slices.ContainsFunc(rows, func(row []units.Cell) bool { return cleaned(row[j]) == row[j].String() }) {
			for _, row := range out {
				row[j] = units.TextCell(cleaned(row[j]))
			}
		}
	}
	return out
}

// isLabel reports whether a text's numbers name something, or the text is one number, which [echo.columns] deals with.
func isLabel(text string, locale numeral.Locale) bool {
	numbers := numeral.Scan(text, locale)
	if len(numbers) == 1 && numbers[0].Start == 0 && numbers[0].End == len(text) {
		return true
	}
	return label.MatchString(text) && !slices.ContainsFunc(numbers, func(n numeral.Number) bool { return n.Qualifier != numeral.Exact })
}
