package formula

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/units"
)

func (ev *evaluator) call(c Call) (Quantity, error) {
	switch c.Func {
	case Count, Distinct:
		return ev.count(c)
	case Rank, RankUp:
		return ev.rank(c)
	case Change:
		return ev.change(c.Args[0], c.Args[1])
	case Abs:
		q, err := ev.one(c.Args[0])
		q.Value = q.Value.Abs()
		return q, err
	}
	values, err := ev.present(c.Args)
	if err != nil {
		return Quantity{}, err
	}
	if c.Func == Median {
		return median(values)
	}
	result := values[0]
	for _, next := range values[1:] {
		total, err := add(result, next)
		if err != nil {
			return Quantity{}, err
		}
		switch order := inScaleOf(result, next).Cmp(result.Value); {
		case c.Func == Sum || c.Func == Avg:
			result = total
		case c.Func == Min && order < 0, c.Func == Max && order > 0:
			result = next
		}
	}
	if c.Func == Avg {
		result.Value, _ = result.Value.Div(units.Int(int64(len(values))))
	}
	return result, nil
}

func median(values []Quantity) (Quantity, error) {
	first, sizes := values[0], make([]units.Value, len(values))
	for i, q := range values {
		if _, err := add(first, q); err != nil {
			return Quantity{}, err
		}
		sizes[i] = inScaleOf(first, q)
	}
	slices.SortFunc(sizes, units.Value.Cmp)
	first.Value = sizes[len(sizes)/2].Add(sizes[(len(sizes)-1)/2]).Mul(units.Decimal(5, -1))
	return first, nil
}

// present returns the values of args that are not NULL, and fails if there is none.
func (ev *evaluator) present(args []Expr) ([]Quantity, error) {
	var values []Quantity
	for _, arg := range args {
		items, err := ev.many(arg)
		if err != nil {
			return nil, err
		}
		values = slices.Grow(values, len(items))
		for _, it := range items {
			if !it.null {
				values = append(values, it.Quantity)
			}
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("%s %w: NULL is not zero", Format(args[0], ev.data), ErrNoValue)
	}
	return values, nil
}

func (ev *evaluator) count(c Call) (Quantity, error) {
	r, ok := c.Args[0].(Ref)
	if !ok {
		return Quantity{}, fmt.Errorf("%s takes a result or a column, as in count(r1)", c.Func)
	}
	rows := eachRow(r, ev.data)
	n := len(rows)
	if r.Column != WholeRow {
		seen := map[string]bool{}
		for _, row := range rows {
			cell := ev.data.Cell(r.Table, row, r.Column)
			if cell.Kind() == units.Null || seen[cell.String()] {
				n--
			}
			seen[cell.String()] = c.Func == Distinct
		}
	}
	return Quantity{Value: ev.nudge(units.Int(int64(n)), r.Table, n), Unit: units.Count}, ev.spend(len(rows))
}

func (ev *evaluator) rank(c Call) (Quantity, error) {
	if len(c.Args) != 2 {
		return Quantity{}, fmt.Errorf("%s takes a cell, as in rank(r1[0].total)", c.Func)
	}
	subject, err := ev.one(c.Args[0])
	if err != nil {
		return Quantity{}, err
	}
	field, err := ev.present(c.Args[1:])
	if err != nil {
		return Quantity{}, err
	}
	rank := 1
	for _, rival := range field {
		gap, err := subtract(rival, subject)
		if err != nil {
			return Quantity{}, err
		}
		if sign := gap.Value.Sign(); sign != 0 && sign > 0 == (c.Func == Rank) {
			rank++
		}
	}
	return Quantity{Value: ev.nudge(units.Int(int64(rank)), rank)}, nil
}

// change is relative to the size of the old value, so that a smaller loss is a rise.
func (ev *evaluator) change(from, to Expr) (Quantity, error) {
	old, err := ev.one(from)
	if err != nil {
		return Quantity{}, err
	}
	current, err := ev.one(to)
	if err != nil {
		return Quantity{}, err
	}
	fall, err := subtract(old, current)
	if err != nil {
		return Quantity{}, err
	}
	v, ok := fall.Value.Neg().Div(old.Value.Abs())
	if !ok {
		return Quantity{}, errZeroDivisor
	}
	return Quantity{Value: v, Unit: units.Fraction}, nil
}
