package formula

import "github.com/readbackgo/readback-go/units"

// A side is one half of a comparison, as it comes out on each row.
type side func(row int) units.Cell

// A condition reads the sides of comparisons on one table: deals, "West", (won - quota) / quota.
type condition struct {
	*parser
	table int
	where *Where
}

// sum takes the way to read its first operand, since a quoted word is a column on the left and a text on the right.
func (c condition) sum(first func() side) side {
	s := c.product(first)
	for op := c.accept("+-"); op != 0; op = c.accept("+-") {
		s = c.combine(op, s, c.product(c.operand))
	}
	return s
}

func (c condition) product(first func() side) side {
	s := c.grouped(first)
	for op := c.accept("*/"); op != 0; op = c.accept("*/") {
		s = c.combine(op, s, c.grouped(c.operand))
	}
	return s
}

func (c condition) grouped(operand func() side) side {
	if c.accept("(") == 0 {
		return operand()
	}
	defer c.nest()()
	defer c.require(")")
	return c.sum(operand)
}

func (c condition) column() side {
	column := c.parser.column(c.table)
	return func(row int) units.Cell { return c.cell(c.table, row, column) }
}

func (c condition) operand() side {
	var fixed units.Cell
	switch negative := c.accept("-") != 0; {
	case c.at == len(c.text):
		c.expected("a value")
	case negative || c.text[c.at] == '.' || isDigit(rune(c.text[c.at])):
		limit := c.constant().Value
		if negative {
			limit = limit.Neg()
		}
		fixed, c.where.Limits = units.NumberCell(limit), append(c.where.Limits, limit)
	case c.text[c.at] == '"' || c.text[c.at] == '\'':
		fixed = units.TextCell(c.word())
	default:
		return c.column()
	}
	return func(int) units.Cell { return fixed }
}

// combine gives NULL, which meets no condition, for what is no number and for a division by zero.
func (c condition) combine(op byte, left, right side) side {
	if c.rowSteps++; c.rowSteps > maxRowSteps {
		c.fail(errTooMuchWork)
	}
	return func(row int) units.Cell {
		x, xOK := left(row).Value()
		y, yOK := right(row).Value()
		result, err := Combine(op, Quantity{Value: x}, Quantity{Value: y})
		if !xOK || !yOK || err != nil {
			return units.Cell{}
		}
		return units.NumberCell(result.Value)
	}
}
