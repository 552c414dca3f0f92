package formula

import (
	"errors"
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// ErrNoValue is wrapped by the error for a cell that is NULL or holds no number.
var ErrNoValue = errors.New("holds no number")

var (
	errZeroDivisor = errors.New("the formula divides by zero")
	errTooLarge    = errors.New("a number in the formula is too large or too small")
	errTooMuchWork = errors.New("the formula takes too much arithmetic")
)

// Bounds on one evaluation. Exact quotients grow as they are combined.
const (
	maxMagnitude = 2000
	maxSteps     = 2_000_000
	maxQuotients = 2000

	quotientsPerPower = 100
)

// Eval computes e. Units that cannot be reconciled give units.ErrMismatch.
func Eval(e Expr, d Data) (Quantity, error) {
	return (&evaluator{data: d}).one(e)
}

type evaluator struct {
	data             Data
	steps, quotients int
	// nudged moves every value that is read, to see whether the result follows.
	nudged bool
}

// An item is one row's quantity. SQL's aggregates skip NULL, and so do these.
type item struct {
	Quantity
	null bool
}

func (ev *evaluator) one(e Expr) (Quantity, error) {
	items, err := ev.many(e)
	switch {
	case err != nil:
		return Quantity{}, err
	case len(items) != 1:
		return Quantity{}, fmt.Errorf("%s is %d cells; name a row, or use sum, avg, min or max", Format(e, ev.data), len(items))
	case items[0].null:
		return Quantity{}, fmt.Errorf("%s %w: NULL is not zero", Format(e, ev.data), ErrNoValue)
	}
	return items[0].Quantity, nil
}

func (ev *evaluator) many(e Expr) ([]item, error) {
	switch e := e.(type) {
	case Ref:
		return ev.read(e)
	case Const:
		return []item{{Quantity: Quantity{Value: e.Value}}}, nil
	case Binary:
		return ev.binary(e)
	case Call:
		q, err := ev.call(e)
		return []item{{Quantity: q}}, err
	}
	return nil, errors.New("the formula is empty")
}

func (ev *evaluator) spend(steps int) error {
	if ev.steps += steps; ev.steps > maxSteps || ev.quotients > maxQuotients {
		return errTooMuchWork
	}
	return nil
}

// eachRow returns the rows of r.
func eachRow(r Ref, d Data) []int {
	if r.Rows != nil {
		return r.Rows
	}
	rows := make([]int, d.Rows(r.Table))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func (ev *evaluator) read(r Ref) ([]item, error) {
	if r.Column == WholeRow {
		return nil, fmt.Errorf("%s names no column", Format(r, ev.data))
	}
	rows := eachRow(r, ev.data)
	items := make([]item, len(rows))
	for i, row := range rows {
		numbers, err := ev.data.Numbers(r.Table, row, r.Column)
		switch {
		case err != nil:
			return nil, err
		case r.Part < len(numbers):
			items[i].Quantity = numbers[r.Part]
			items[i].Value = ev.nudge(items[i].Value, r.Table, row, r.Column)
		case IsBlank(ev.data.Cell(r.Table, row, r.Column)):
			items[i].null = true
		default:
			return nil, fmt.Errorf("%s %w", Format(Cell(r.Table, row, r.Column), ev.data), ErrNoValue)
		}
	}
	return items, ev.spend(len(rows))
}

// IsBlank reports whether a cell is NULL, or text that stands for no value.
func IsBlank(c units.Cell) bool {
	if c.Kind() != units.Text {
		return c.Kind() == units.Null
	}
	text := strings.Trim(c.String(), " -–—−?.")
	return text == "" || strings.EqualFold(text, "n/a")
}

func (ev *evaluator) nudge(v units.Value, place ...int) units.Value {
	if !ev.nudged {
		return v
	}
	var hash int64
	for _, n := range place {
		hash = (hash*hash + int64(n)*7919 + 104729) % 1_000_003
	}
	return v.Add(units.Decimal(hash*hash%1_000_003+1, -3))
}

func (ev *evaluator) binary(b Binary) ([]item, error) {
	left, err := ev.many(b.Left)
	if err != nil {
		return nil, err
	}
	right, err := ev.many(b.Right)
	if err != nil {
		return nil, err
	}
	if len(left) == 0 || len(right) == 0 || len(left) != len(right) && len(left) != 1 && len(right) != 1 {
		return nil, fmt.Errorf("the formula pairs %d cells with %d", len(left), len(right))
	}
	apply := operation(b)
	items := make([]item, max(len(left), len(right)))
	switch b.Op {
	case '/':
		ev.quotients += len(items)
	case '^':
		ev.quotients += quotientsPerPower * len(items)
	}
	if err := ev.spend(len(items)); err != nil {
		return nil, err
	}
	for i := range items {
		x, y := left[i%len(left)], right[i%len(right)]
		if items[i].null = x.null || y.null; items[i].null {
			continue
		}
		if items[i].Quantity, err = apply(x.Quantity, y.Quantity); err != nil {
			return nil, err
		}
		if m := items[i].Value.Magnitude(); m > maxMagnitude || m < -maxMagnitude {
			return nil, errTooLarge
		}
	}
	return items, nil
}
