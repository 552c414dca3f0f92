// Package formula is the small language in which a claim says where a number
// comes from: cells of results, and exact arithmetic over them with units.
package formula

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// Data is the evidence that a formula refers to. Tables count from 0.
type Data interface {
	Tables() int
	Rows(table int) int
	Columns(table int) []string
	Cell(table, row, column int) units.Cell
	// Numbers returns the numbers that a cell holds: text may hold several.
	Numbers(table, row, column int) ([]Quantity, error)
}

// A Quantity is a value in a unit.
type Quantity struct {
	Value units.Value
	Unit  units.Unit
	// Quotient marks one unknown unit over another, which may well be a fraction.
	Quotient bool
}

// An Expr is a Ref, Const, Binary or Call.
type Expr interface{ isExpr() }

// A Ref is some cells of one column.
type Ref struct {
	Table int
	// Rows is nil for all of them.
	Rows []int
	// Column is WholeRow where rows are only counted.
	Column int
	// Part picks one of the numbers in a text cell, from 0.
	Part int
	// Where is set if conditions chose the rows.
	Where *Where
}

// WholeRow is the Column of a Ref that names none.
const WholeRow = -1

// A Const is a number that is written in the formula.
type Const struct {
	Value units.Value
	// Given marks an amount that the question or a proposal supplies, in Unit.
	// It is never a change of scale, even if it is 10 or 100.
	Given bool
	Unit  units.Unit
}

// A Binary applies one of + - * / ^.
type Binary struct {
	Op          byte
	Left, Right Expr
}

// A Call applies a function.
type Call struct {
	Func Func
	Args []Expr
}

// A Func is a function's name.
type Func string

// The functions.
const (
	Sum      Func = "sum"
	Avg      Func = "avg"
	Median   Func = "median"
	Min      Func = "min"
	Max      Func = "max"
	Count    Func = "count"
	Distinct Func = "count_distinct"
	Rank     Func = "rank"     // 1 is largest
	RankUp   Func = "rank_asc" // 1 is smallest
	Change   Func = "change"
	Abs      Func = "abs"
)

func (Ref) isExpr()    {}
func (Const) isExpr()  {}
func (Binary) isExpr() {}
func (Call) isExpr()   {}

// Cell returns a reference to one cell.
func Cell(table, row, column int) Ref { return Ref{Table: table, Rows: []int{row}, Column: column} }

// Apply returns a call.
func Apply(f Func, args ...Expr) Expr { return Call{f, args} }

// Single reports whether r is one cell.
func (r Ref) Single() bool { return len(r.Rows) == 1 && r.Column != WholeRow }

// Equal reports whether r and other are the same cells.
func (r Ref) Equal(other Ref) bool {
	return r.Table == other.Table && r.Column == other.Column && r.Part == other.Part &&
		(r.Rows == nil) == (other.Rows == nil) && slices.Equal(r.Rows, other.Rows)
}

// A Term is a reference, and the function of many cells that takes it, if any.
type Term struct {
	Ref
	Func Func
}

// Terms returns the distinct references of e, from left to right.
func Terms(e Expr) []Term { return appendTerms(nil, e, "") }

func appendTerms(terms []Term, e Expr, within Func) []Term {
	switch e := e.(type) {
	case Ref:
		if e.Single() && within != Count && within != Distinct {
			within = ""
		}
		if !slices.ContainsFunc(terms, func(t Term) bool { return t.Func == within && t.Equal(e) }) {
			terms = append(terms, Term{e, within})
		}
	case Binary:
		terms = appendTerms(appendTerms(terms, e.Left, within), e.Right, within)
	case Call:
		if e.Func != Change && e.Func != Abs {
			within = e.Func
		}
		for _, arg := range e.Args {
			terms = appendTerms(terms, arg, within)
		}
	}
	return terms
}

// Rewrite returns e with each reference, or each constant, replaced.
func Rewrite[Leaf Ref | Const](e Expr, replace func(Leaf) Leaf) Expr {
	if leaf, ok := e.(Leaf); ok {
		return any(replace(leaf)).(Expr)
	}
	switch e := e.(type) {
	case Binary:
		return Binary{e.Op, Rewrite(e.Left, replace), Rewrite(e.Right, replace)}
	case Call:
		args := make([]Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = Rewrite(arg, replace)
		}
		return Call{e.Func, args}
	}
	return e
}
