// Package fact turns a formula, or a description, into facts: values with their coordinates. It knows nothing of words.
package fact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/units"
)

// A Fact is what a formula comes to, and the cells that it rests on.
type Fact struct {
	Expr formula.Expr
	formula.Quantity
	Shape Shape
	Terms []Term
	// Order is the sign of a comparison's first side less its base.
	Order int
	// Ends are the values of those two.
	Ends [2]units.Value
}

// A Shape says what a formula does last, whatever its spelling: a/b - 1 is a Change.
type Shape uint8

// The shapes.
const (
	Plain Shape = iota // one cell, or one function of a column
	Difference
	Ratio
	Change
	Compound // anything else
)

// A Term is some cells of one column, and the function that takes them, if any.
type Term struct {
	Table *evidence.Table
	// Column is nil where rows are only counted.
	Column *evidence.Column
	Rows   evidence.Rows
	Func   formula.Func
	Where  *formula.Where
	// Base marks what is subtracted or divided by.
	Base bool
}

// New evaluates a formula.
func New(x *evidence.Index, e formula.Expr) (*Fact, error) {
	q, err := formula.Eval(e, x)
	if err != nil {
		return nil, err
	}
	f := &Fact{Expr: e, Quantity: q}
	var side, base formula.Expr
	if f.Shape, side, base = shapeOf(e); base == nil {
		f.Terms = termsOf(x, e, false)
		return f, nil
	}
	f.Terms = append(termsOf(x, side, false), termsOf(x, base, true)...)
	a, errA := formula.Eval(side, x)
	b, errB := formula.Eval(base, x)
	if gap, err := formula.Combine('-', a, b); errA == nil && errB == nil && err == nil {
		f.Order, f.Ends = gap.Value.Sign(), [2]units.Value{a.Value, b.Value}
	}
	return f, nil
}

func termsOf(x *evidence.Index, e formula.Expr, base bool) (terms []Term) {
	for _, t := range formula.Terms(e) {
		table := x.Results[t.Table]
		term := Term{Table: table, Rows: t.Rows, Func: t.Func, Where: t.Where, Base: base}
		if t.Rows == nil {
			term.Rows = table.All
		}
		if t.Column != formula.WholeRow {
			term.Column = table.Columns[t.Column]
		}
		terms = append(terms, term)
	}
	return terms
}

// shapeOf also returns the two sides of a comparison.
func shapeOf(e formula.Expr) (shape Shape, side, base formula.Expr) {
	switch e := e.(type) {
	case formula.Call:
		switch {
		case e.Func == formula.Abs:
			return shapeOf(e.Args[0])
		case e.Func == formula.Change:
			return Change, e.Args[1], e.Args[0]
		case slices.ContainsFunc(e.Args, func(arg formula.Expr) bool { _, ok := arg.(formula.Ref); return !ok }):
			return Compound, nil, nil
		}
	case formula.Binary:
		return shapeOfBinary(e)
	}
	return Plain, nil, nil
}

func shapeOfBinary(e formula.Binary) (shape Shape, side, base formula.Expr) {
	constantLeft, constantRight := formula.IsConstant(e.Left), formula.IsConstant(e.Right)
	data := e.Left
	if constantLeft {
		data = e.Right
	}
	switch {
	case constantLeft == constantRight && e.Op == '-':
		return Difference, e.Left, e.Right
	case constantLeft == constantRight && e.Op == '/':
		if shape, side, base := shapeOf(e.Left); shape == Difference && sameExpr(base, e.Right) {
			return Change, side, base
		}
		return Ratio, e.Left, e.Right
	case constantLeft == constantRight:
	case e.Op == '*' || e.Op == '/' && constantRight:
		if shape, side, base = shapeOf(data); shape != Plain || restates(e) {
			return shape, side, base
		}
	case e.Op == '-':
		if shape, side, base := shapeOf(data); shape == Ratio && constantRight {
			return Change, side, base
		}
	}
	return Compound, nil, nil
}

// restates reports whether a constant only changes the unit: cents / 100, seconds / 60.
func restates(e formula.Binary) bool {
	c, ok := e.Right.(formula.Const)
	sixties, _ := c.Value.Div(units.Int(60))
	return ok && !c.Given && (c.Value.Equal(units.Decimal(1, c.Value.Magnitude())) && c.Value.Magnitude() != 1 || sixties.IsInt())
}

func sameExpr(a, b formula.Expr) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

// IsCell reports whether the term is one cell.
func (t Term) IsCell() bool { return t.Column != nil && len(t.Rows) == 1 && !t.Counts() }

// Counts reports whether the term counts rows or values, and reads no amount.
func (t Term) Counts() bool { return t.Func == formula.Count || t.Func == formula.Distinct }

// Recipe is a key that is the same for one formula on any row.
func (f *Fact) Recipe() string {
	var key strings.Builder
	fmt.Fprint(&key, f.Shape)
	for _, t := range f.Terms {
		column, rows := -1, "other"
		if t.Column != nil {
			column = t.Column.Index
		}
		if t.Table != f.Terms[0].Table || slices.Equal(t.Rows, f.Terms[0].Rows) {
			rows = "own"
		} else if len(t.Rows) > 1 {
			rows = "many"
		}
		fmt.Fprint(&key, " ", t.Table.ID, column, rows, t.Base)
	}
	return key.String()
}

// String describes the cells of a term, as in "won for Enterprise".
func (t Term) String() string {
	name := fmt.Sprintf("the rows of r%d", t.Table.ID+1)
	if t.Column != nil {
		name = t.Column.Name
	}
	if t.Func != "" && !t.IsCell() {
		name = "the " + phrases[t.Func] + " of " + name
	}
	const most = 3
	var rows []string
	for _, row := range t.Rows {
		if label := t.Table.RowName(row); label != "" && len(t.Rows) <= most && (len(t.Rows) < len(t.Table.Body) || t.IsCell()) {
			rows = append(rows, label)
		}
	}
	if rows == nil {
		return name
	}
	return name + " for " + strings.Join(rows, " and ")
}

var phrases = map[formula.Func]string{
	formula.Sum: "total", formula.Avg: "mean", formula.Median: "median", formula.Min: "least", formula.Max: "greatest",
	formula.Count: "count", formula.Distinct: "distinct count", formula.Rank: "rank", formula.RankUp: "rank from the bottom",
}

// String describes a fact, for a reason or a suggestion.
func (f *Fact) String() string {
	base := slices.IndexFunc(f.Terms, func(t Term) bool { return t.Base })
	if base < 0 {
		return f.Terms[0].String()
	}
	link := map[Shape]string{Difference: " less ", Ratio: " over ", Change: " against "}[f.Shape]
	return f.Terms[0].String() + link + f.Terms[base].String()
}

// Period returns the one period that a term is of, by its column or its first row.
func (t Term) Period() (period.Period, bool) {
	if t.Column != nil {
		if span, ok := t.Column.Span(); ok {
			return span, true
		}
	}
	if len(t.Rows) > 0 && len(t.Rows) < len(t.Table.Body) {
		return t.Table.Period(t.Rows[0])
	}
	// One statement may have been run for each of several periods.
	if t.Column != nil && slices.ContainsFunc(t.Column.Twins()[1:], func(twin *evidence.Column) bool { return twin.Name == t.Column.Name }) {
		return t.Table.Span()
	}
	return period.Period{}, false
}

// IsCircular reports whether a formula only comes back to one of its own terms, as a - b + b and a * (b / a) do.
func (f *Fact) IsCircular() bool {
	return (len(f.Terms) > 2 || f.Shape == Compound && len(f.Terms) > 1) && slices.ContainsFunc(f.Terms, func(t Term) bool {
		if !t.IsCell() {
			return false
		}
		q, _ := t.Column.Value(t.Rows[0])
		return q.Value.Equal(f.Value)
	})
}

// IsOfOneColumn reports whether all its terms are of the same column.
func (f *Fact) IsOfOneColumn() bool {
	return !slices.ContainsFunc(f.Terms, func(t Term) bool { return t.Column != f.Terms[0].Column })
}

// Complement returns the share that f takes from a whole, as in 1 - a/b or 100 - rate, or nil.
func (f *Fact) Complement() *Fact {
	b, ok := f.Expr.(formula.Binary)
	if whole, isConstant := b.Left.(formula.Const); !ok || b.Op != '-' || !isConstant || whole.Given {
		return nil
	}
	share, _ := New(f.Terms[0].Table.Index, b.Right)
	return share
}

// AsChange returns 1 - a/b as the change from b to a, whose size it is, and any other fact as it is.
func (f *Fact) AsChange() *Fact {
	share := f.Complement()
	if share == nil || share.Shape != Ratio {
		return f
	}
	share.Shape, share.Expr, share.Quantity = Change, f.Expr, f.Quantity
	return share
}

// IsNudged reports whether a formula adds or takes away under a hundredth of a value. Among many small cells, one will mend any slip in its last digits.
func (f *Fact) IsNudged() bool {
	b, ok := f.Expr.(formula.Binary)
	return ok && (b.Op == '+' || b.Op == '-') && slices.ContainsFunc([]formula.Expr{b.Left, b.Right}, func(side formula.Expr) bool {
		q, err := formula.Eval(side, f.Terms[0].Table.Index)
		return err == nil && q.Unit.Factor().Equal(f.Unit.Factor()) && q.Value.Abs().Shift(2).Cmp(f.Value.Abs()) < 0
	})
}
