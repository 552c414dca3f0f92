package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// A Where is the conditions that chose some rows: pct < 70 and region = "West".
type Where struct {
	Text string
	// Limits are the numbers that cells were compared with.
	Limits []units.Value
}

// A Reread is Data that was read a second time. A formula's positions are still those of the first read.
type Reread interface {
	Data
	// FirstRows returns how many rows the first read had.
	FirstRows(table int) int
	// RowNow returns where a row of the first read is, and false if it is gone.
	RowNow(table, first int) (int, bool)
}

// selection reads what follows "[": positions, labels or conditions. It returns nil for all rows.
func (p *parser) selection(table int) ([]int, *Where) {
	if p.accept("]") != 0 {
		return nil, nil
	}
	defer p.require("]")
	switch {
	case p.accept("*") != 0:
		return nil, nil
	case p.at < len(p.text) && (p.text[p.at] == ':' || isDigit(rune(p.text[p.at]))):
		return p.positions(table), nil
	case p.labelFollows():
		return p.labelled(table), nil
	}
	return p.conditions(table)
}

// positions reads "0", "0,2" or "0:3".
func (p *parser) positions(table int) (rows []int) {
	count := p.data.Rows(table)
	again, reread := p.data.(Reread)
	if reread {
		count = again.FirstRows(table)
	}
	missing := fmt.Sprintf("row %%d in r%d, which has %d, counted from 0", table+1, count)
	for more := true; more; more = p.accept(",") != 0 {
		first, ranged := 0, p.accept(":") != 0
		if !ranged {
			first = p.index(0, count-1, missing)
			ranged = p.accept(":") != 0
		}
		end := first + 1
		if ranged {
			if end = count; p.at < len(p.text) && p.text[p.at] != ']' {
				end = p.index(first+1, count, missing)
			}
		}
		for row := first; row < end && p.err == nil; row++ {
			rows = append(rows, row)
		}
		slices.Sort(rows)
		rows = slices.Compact(rows)
	}
	for i := 0; reread && i < len(rows); i++ {
		now, ok := again.RowNow(table, rows[i])
		if !ok {
			p.fail(fmt.Errorf("row %d of r%d is gone", rows[i], table+1))
		}
		rows[i] = now
	}
	return rows
}

// labelFollows tells r1["West"] from r1["win rate" > 5].
func (p *parser) labelFollows() bool {
	ahead := *p
	ahead.word()
	return ahead.accept(",]") != 0
}

// word reads a quoted text or a bare name.
func (p *parser) word() string {
	if quote := p.accept("\"'`"); quote != 0 {
		return p.quoted(string(quote))
	}
	return p.run(isNamePart)
}

// labelled reads `"West", "East"`: the rows in which some cell is one of those.
func (p *parser) labelled(table int) (rows []int) {
	for more := true; more && p.err == nil; more = p.accept(",") != 0 {
		label, before := p.word(), len(rows)
		for row := range p.data.Rows(table) {
			for column := range p.data.Columns(table) {
				if strings.EqualFold(p.data.Cell(table, row, column).String(), label) {
					rows = append(rows, row)
				}
			}
		}
		if len(rows) == before {
			p.fail(fmt.Errorf("no row of r%d has that label; copy it whole from the result", table+1))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// comparisons maps each operator to the outcomes of a comparison that meet it. The longer come first.
var comparisons = []struct {
	op     string
	orders []int
}{
	{"<=", []int{-1, 0}}, {">=", []int{0, 1}}, {"<>", []int{-1, 1}}, {"!=", []int{-1, 1}},
	{"==", []int{0}}, {"=", []int{0}}, {"<", []int{-1}}, {">", []int{1}},
}

// conditions reads comparisons of a row's cells, joined by "and".
func (p *parser) conditions(table int) ([]int, *Where) {
	start, where := p.at, &Where{}
	rows := eachRow(Ref{Table: table}, p.data)
	c := condition{p, table, where}
	for more := true; more && p.err == nil; more = p.keyword("and") {
		left, orders, right := c.sum(c.column), p.comparison(), c.sum(c.operand)
		if p.err != nil {
			break
		}
		rows = slices.DeleteFunc(rows, func(row int) bool {
			order, ok := compare(left(row), right(row))
			return !ok || !slices.Contains(orders, order)
		})
	}
	where.Text = strings.TrimSpace(p.text[start:p.at])
	return rows, where
}

func (p *parser) keyword(word string) bool {
	ahead := *p
	if !strings.EqualFold(ahead.run(isNamePart), word) {
		return false
	}
	*p = ahead
	return true
}

func (p *parser) comparison() []int {
	p.skipSpace()
	for _, c := range comparisons {
		if strings.HasPrefix(p.text[p.at:], c.op) {
			p.at += len(c.op)
			return c.orders
		}
	}
	p.expected(`a comparison, as in r1[deals > 5] or r1[region = "West"],`)
	return nil
}

// cell reads text such as "$ 5,686" as its number, unless it has several, as a date does.
func (p *parser) cell(table, row, column int) units.Cell {
	cell := p.data.Cell(table, row, column)
	if numbers, err := p.data.Numbers(table, row, column); err == nil && len(numbers) == 1 && !strings.ContainsFunc(cell.String(), isLetter) {
		return units.NumberCell(numbers[0].Value)
	}
	return cell
}

func isLetter(r rune) bool { return isNamePart(r) && !isDigit(r) }

// compare returns false where either side is NULL, as SQL does.
func compare(a, b units.Cell) (order int, ok bool) {
	x, isNumber := a.Value()
	if y, ok := b.Value(); ok && isNumber {
		return x.Cmp(y), true
	}
	return cmp.Compare(strings.ToLower(a.String()), strings.ToLower(b.String())), !IsBlank(a) && !IsBlank(b)
}
