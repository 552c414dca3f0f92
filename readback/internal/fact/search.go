package fact

import (
	"math"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// A Candidate is a formula that a figure may come from.
type Candidate struct {
	// Guesses counts the choices of rows, column or operation that the statement's words did not make.
	Guesses int
	// Fits means that its value has the figure's size. Near means that the figure could be a slip for it:
	// it is of the right kind, and of about the figure's size or with the figure's digits.
	Fits, Near bool
	// OfSize means that it is within a small factor of the figure.
	OfSize bool
	// Step is the same for values that would be written alike.
	Step float64

	value *operand
}

// Expr returns the formula.
func (k Candidate) Expr() formula.Expr { return k.value.expr() }

// A Finder proposes formulas for the statements of one answer.
type Finder struct {
	Index *evidence.Index
	// FactOf returns what a statement has been found to rest on so far, or nil.
	FactOf func(*statement.Statement) *Fact
	// Statements are all those of the answer.
	Statements []*statement.Statement
	// Given are the question's figures and the answer's proposals.
	Given []*statement.Figure
	// Work counts the formulas that have been tried.
	Work int

	values  map[cells]*operand
	results map[signature]result
	cells   map[*evidence.Column][]*operand
}

// A search gathers the candidates of one statement.
type search struct {
	*Finder
	Statement *statement.Statement
	// shown are the facts of the statement's Nearby figures, with nil for one that has none.
	shown []*Fact
	// maxGuesses is the most that a candidate may take.
	maxGuesses int
	// written is the figure's size, and slack how far from it a value may roughly be and still agree.
	written, slack float64
	found          []Candidate

	selected map[*evidence.Table][]selection
	guessed  map[*evidence.Column]int
	scales   map[unit]float64
	joined   map[join]evidence.Rows
	asked    map[*operation]int
	partners map[cells][]partner
	holding  bool
	// lastScale saves looking up lastUnit again.
	lastUnit  unit
	lastScale float64
}

func (f *Finder) search(st *statement.Statement, maxGuesses int) *search {
	s := &search{Finder: f, Statement: st, maxGuesses: maxGuesses, shown: make([]*Fact, len(st.Nearby))}
	if st.Figure != nil {
		s.written = math.Abs(rough(st.Figure.Value))
		s.slack = Width(st.Figure) * s.written
	}
	for i, other := range st.Nearby {
		s.shown[i] = f.FactOf(other)
	}
	return s
}

// Values lists the cells, aggregates and counts that a statement's words point to.
func (f *Finder) Values(st *statement.Statement) []Candidate {
	s := f.search(st, 0)
	s.addValues()
	return s.found
}

// Candidates lists the values and the arithmetic that a statement may mean, the fewest guesses first.
// Of those that take guesses, it keeps the ones that are near the figure.
func (f *Finder) Candidates(st *statement.Statement, maxGuesses int) []Candidate {
	s := f.search(st, maxGuesses)
	s.addValues()
	s.addArithmetic()
	slices.SortStableFunc(s.found, func(a, b Candidate) int { return a.Guesses - b.Guesses })
	return s.found
}

// Reused lists what the formula of another figure of the series comes to on a statement's rows, or on the column that it names.
func (f *Finder) Reused(st, model *statement.Statement) []Candidate {
	s := f.search(st, 0)
	for _, m := range s.recipes(model, 0) {
		rows, _ := st.Subject.Narrow(m.table, statement.Near)
		s.offer(m.on(rows), 0)
	}
	if shown := f.FactOf(model); shown.IsOfOneColumn() && shown.Terms[0].Column != nil {
		for _, c := range s.likeliest(shown.Terms[0].Table) {
			if st.Subject.Score(c, statement.FirmWeight) > 0 {
				moved := formula.Rewrite(shown.Expr, func(r formula.Ref) formula.Ref { r.Column = c.Index; return r })
				s.offer(s.leaf(moved, c, shown.Terms[0].Rows), 0)
			}
		}
	}
	return s.found
}

// Held lists the single values that a range may hold: those that the words describe, and no least or greatest.
func (f *Finder) Held(st *statement.Statement) []Candidate {
	s := f.search(st, 0)
	s.holding = true
	s.addValues()
	s.addArithmetic()
	return slices.DeleteFunc(s.found, func(k Candidate) bool {
		if cell, isCell := k.value.leaf.(formula.Ref); isCell {
			named, _ := st.Subject.Narrow(f.Index.Results[cell.Table], statement.Weak)
			return len(named) > 1
		}
		call, isCall := k.value.leaf.(formula.Call)
		return isCall && (call.Func == formula.Min || call.Func == formula.Max || call.Func == formula.Count)
	})
}

// Cells lists the cells that have a figure's value, wherever they are.
func (f *Finder) Cells(st *statement.Statement) (cells []formula.Expr) {
	const most = 8
	s := f.search(st, 0)
	for _, t := range f.Index.Results {
		for _, c := range t.Measures {
			if !Suits(st.Figure, c) && (!st.Figure.IsPlain() || Width(st.Figure) >= 0.01) {
				continue
			}
			for _, o := range f.cellsOf(c) {
				if size := s.sizeOf(o); len(cells) < most && math.Abs(size-s.written) <= s.slack && s.fits(o, size) {
					cells = append(cells, o.leaf)
				}
			}
		}
	}
	return cells
}

func (f *Finder) cellsOf(c *evidence.Column) []*operand {
	return remember(&f.cells, c, func() (list []*operand) {
		for _, row := range c.Table.Body[:min(len(c.Table.Body), mostRows)].Each() {
			if o := f.valueOf(c, row); o != nil {
				list = append(list, o)
			}
		}
		return list
	})
}

// mostRows bounds the rows that are tried one by one, and mostColumns the columns that arithmetic is tried on.
const mostRows, mostColumns = 400, 12

// offer makes a candidate of a value, unless it takes guesses and is far from the figure.
func (s *search) offer(o *operand, guesses int) {
	if s.Work++; o == nil || guesses > s.maxGuesses {
		return
	}
	f, size := s.Statement.Figure, s.sizeOf(o)
	k := Candidate{Guesses: guesses, Step: math.Round(size / max(min(s.slack, s.written/5), 1e-9)), Fits: s.fits(o, size)}
	k.OfSize = o.kind.suits(f) && isOfSize(size, s.written)
	k.Near = k.Fits || o.kind.suits(f) && isNear(size, s.written)
	if k.Near || guesses == 0 {
		kept := *o
		k.value = &kept
		s.found = append(s.found, k)
	}
}

// fits compares exactly, once the rough size has shown that it is worth the arithmetic.
func (s *search) fits(o *operand, size float64) bool {
	if near := math.Abs(size-s.written) <= s.slack; o.leaf == nil && !near && (!s.Statement.Figure.IsBound() || !isOfSize(size, s.written)) {
		return false
	}
	q := o.Quantity
	if o.leaf == nil {
		var err error
		if q, err = formula.Eval(o.expr(), s.Index); err != nil {
			return false
		}
	}
	return s.Statement.Fits(q)
}

// sizeOf returns a value in the figure's terms, or NaN if the units cannot be reconciled.
func (s *search) sizeOf(o *operand) float64 {
	if u := (unit{o.Unit, o.Quotient}); s.lastScale == 0 || u != s.lastUnit {
		s.lastUnit, s.lastScale = u, remember(&s.scales, u, func() float64 {
			f := s.Statement.Figure
			if written, ok := f.Restate(one.Value, f.UnitFor(o.Quantity)); ok {
				return math.Abs(rough(written))
			}
			return math.NaN()
		})
	}
	return math.Abs(o.size) * s.lastScale
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
