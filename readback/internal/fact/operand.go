package fact

import (
	"math"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// An operand is a value that arithmetic may be tried on: a leaf, which has been worked out exactly,
// or an operation on two others, of which only the unit and the rough size are known until it is near a figure.
type operand struct {
	formula.Quantity
	leaf formula.Expr
	op   *operation
	a, b *operand

	size float64
	kind kind
	// column and rows are where it mainly comes from. Column is nil for a count of rows or a quotient.
	column *evidence.Column
	rows   evidence.Rows
	// worked marks a figure of the answer that is itself arithmetic, and so is no part of its column.
	worked bool
}

func (o *operand) expr() formula.Expr {
	if o.leaf != nil {
		return o.leaf
	}
	return o.op.build(o.a.expr(), o.b.expr())
}

// A kind is the sort of thing that a value is, whether or not it has a unit.
type kind uint8

const (
	amount kind = iota // of something that is not known
	money
	tally
	share
	quotient // like over like: a share, a multiple, or so many for each
)

func kindOf(c *evidence.Column) kind {
	switch {
	case c == nil:
		return tally
	case c.Unit.Dimension() == units.Share, c.Unit.Dimension() == units.ShareDifference:
		return share
	case c.Unit.Dimension() == units.Multiple:
		return quotient
	case !c.Unit.Known() && c.Classes.Has(language.Share):
		return share
	case c.IsMoney():
		return money
	case !c.Unit.Known() && c.Statistic == evidence.Ratio:
		return quotient
	case c.Unit.Known(), c.Statistic == evidence.Count, len(c.Words) == 1 && c.Classes.Has(language.TimeNoun):
		return tally
	}
	return amount
}

// suits reports whether a figure is written as this sort of thing.
func (k kind) suits(f *statement.Figure) bool {
	switch written := f.Unit.Dimension(); {
	case f.Rate:
		return k != money
	case f.IsRelative():
		return k == share || k == quotient
	case written == units.ShareDifference:
		return k != money && k != tally
	case written == units.Money:
		return k == money || k == amount || k == quotient
	}
	return k != money && k != share
}

// Suits reports whether a column holds the sort of thing that a figure is written as.
func Suits(f *statement.Figure, c *evidence.Column) bool {
	_, converts := f.Restate(one.Value, c.Unit)
	return kindOf(c).suits(f) && (converts || f.IsRelative() || f.Unit.Dimension() == units.Money)
}

// leaf works a formula out, and returns nil if it has no value.
func (f *Finder) leaf(e formula.Expr, c *evidence.Column, rows evidence.Rows) *operand {
	q, err := formula.Eval(e, f.Index)
	if err != nil {
		return nil
	}
	return &operand{Quantity: q, leaf: e, size: rough(q.Value), kind: kindOf(c), column: c, rows: rows}
}

// operandOf makes a leaf of a figure's fact.
func operandOf(f *Fact) *operand {
	t := f.Terms[0]
	o := &operand{Quantity: f.Quantity, leaf: f.Expr, size: rough(f.Value), kind: kindOf(t.Column), column: t.Column, rows: t.Rows, worked: f.Shape != Plain}
	switch divides := f.Shape == Ratio || f.Shape == Change; {
	case divides && (o.kind != money || f.Shape == Change || kindOf(f.Terms[len(f.Terms)-1].Column) == money):
		o.kind, o.column = quotient, nil
	case divides:
		o.column = nil
	case t.Counts():
		o.kind, o.column = tally, nil
	}
	return o
}

// cells is a key for some rows of a column.
type cells struct {
	column *evidence.Column
	hash   uint64
}

func hashOf(rows evidence.Rows) (hash uint64) {
	for _, row := range rows {
		hash = (hash + uint64(row) + 1) * 0x9E3779B97F4A7C15 //nolint:gosec // a row is never negative
		hash ^= hash >> 29
	}
	return hash
}

// remember returns what a map has for a key, and makes it the first time.
func remember[K comparable, V any](known *map[K]V, key K, work func() V) V {
	v, ok := (*known)[key]
	if !ok {
		if v = work(); *known == nil {
			*known = map[K]V{}
		}
		(*known)[key] = v
	}
	return v
}

// sum returns a column's cell on one row or its total on several, and nil if it has none.
func (f *Finder) sum(c *evidence.Column, rows evidence.Rows) *operand {
	if len(rows) == 0 || len(rows) > 1 && !c.Adds() {
		return nil
	}
	return f.valueOf(c, rows)
}

// valueOf is like sum, and gives a rate or a mean for several rows together too.
func (f *Finder) valueOf(c *evidence.Column, rows evidence.Rows) *operand {
	return remember(&f.values, cells{c, hashOf(rows)}, func() *operand {
		switch {
		case len(rows) == 0:
			return nil
		case len(rows) == 1:
			return f.leaf(ref(c, rows), c, rows)
		case c.Adds():
			return f.leaf(formula.Apply(formula.Sum, ref(c, rows)), c, rows)
		}
		return f.pooled(c, rows)
	})
}

// pooled works from the two columns that c is the quotient of, or else weights it by a count.
func (f *Finder) pooled(c *evidence.Column, rows evidence.Rows) *operand {
	if top, bottom := c.Parts(); top != nil {
		return f.apply(divide, f.sum(top, rows), f.sum(bottom, rows))
	}
	at := slices.IndexFunc(c.Table.Measures, func(weight *evidence.Column) bool { return weight.Statistic == evidence.Count })
	if at < 0 || !c.IsAverage() && c.Kind != evidence.Key {
		return nil
	}
	weights := ref(c.Table.Measures[at], rows)
	return f.leaf(binary('/')(formula.Apply(formula.Sum, binary('*')(ref(c, rows), weights)), formula.Apply(formula.Sum, weights)), c, rows)
}

func ref(c *evidence.Column, rows evidence.Rows) formula.Ref {
	if len(rows) == len(c.Table.All) && len(rows) > 1 {
		rows = nil
	}
	return formula.Ref{Table: c.Table.ID, Rows: rows, Column: c.Index}
}

type unit struct {
	units.Unit
	quotient bool
}

// A signature is an operation on two units, and a result what comes of it.
type signature struct {
	op   *operation
	a, b unit
}

type result struct {
	unit
	// scale restates the second value in the first one's unit. It is 0 if the units cannot be reconciled.
	scale float64
}

// combine applies an operation roughly, and returns false where it makes no sense.
func (f *Finder) combine(op *operation, a, b *operand) (operand, bool) {
	if f.Work++; a == nil || b == nil || b.size == 0 || !op.takes(a, b) {
		return operand{}, false
	}
	o, key := operand{op: op, a: a, b: b, rows: a.rows}, signature{op, unit{a.Unit, a.Quotient}, unit{b.Unit, b.Quotient}}
	r, known := f.results[key]
	if !known && a.size != -b.size {
		if q, err := formula.Eval(o.expr(), f.Index); err == nil {
			if r = (result{unit{q.Unit, q.Quotient}, 1}); op.alike {
				r.scale = rough(b.Unit.Factor()) / rough(a.Unit.Factor())
			}
		}
		if f.results == nil {
			f.results = map[signature]result{}
		}
		f.results[key] = r
	}
	o.Unit, o.Quotient, o.size = r.Unit, r.quotient, op.size(a.size, b.size*r.scale)
	if o.kind, o.column = op.kind(a, b), a.column; op.divides {
		o.column = nil
	}
	return o, r.scale != 0 && !math.IsInf(o.size, 0)
}

// apply is combine for a value that will be an operand itself.
func (f *Finder) apply(op *operation, a, b *operand) *operand {
	if o, ok := f.combine(op, a, b); ok {
		return &o
	}
	return nil
}

func (o *operand) isRowCount() bool { return o.column == nil && o.kind == tally && o.op == nil }

// MayBound reports whether a bound is of a column's kind, and of the size of its values: "above 4.1" is not about hundreds of orders.
func MayBound(f *statement.Figure, c *evidence.Column) bool {
	return Suits(f, c) && (f.Is(0) || f.Unit.Known() || slices.ContainsFunc(c.Table.Body, func(row int) bool {
		q, ok := c.Value(row)
		return ok && isOfSize(math.Abs(rough(q.Value)), math.Abs(rough(f.Value)))
	}))
}
