package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A measure has a value on any rows of a table: a column, arithmetic on columns, or a formula that the answer has shown.
type measure struct {
	table *evidence.Table
	// column is set for one that is just a column.
	column *evidence.Column
	// on returns nil where it has no value.
	on func(evidence.Rows) *operand
	// guesses are those that it takes as the figure itself, and compared those that it takes as one side of a comparison.
	guesses, compared int
	// sample is one of its values, which shows what sort of thing it is.
	sample *operand
}

// measures lists those that the statement may be about.
func (s *search) measures() (list []measure) {
	for _, t := range s.Index.Results {
		list = slices.Concat(list, s.columnsOf(t), s.sharesOf(t))
	}
	for i, m := range list {
		if list[i].sample = m.on(m.table.Body); list[i].sample == nil {
			list[i].sample = m.on(m.table.Body[:min(len(m.table.Body), 1)])
		}
	}
	for _, a := range list {
		for _, b := range list {
			if a.column != b.column && a.compared <= s.maxGuesses {
				list = append(list, s.between(a, b)...)
			}
		}
	}
	for _, t := range s.Index.Results {
		list = append(list, s.acrossColumns(t)...)
	}
	return append(list, s.shownRecipes()...)
}

// columnsOf returns a table's own measures, and the number of its rows.
func (s *search) columnsOf(t *evidence.Table) (list []measure) {
	for _, c := range s.likeliest(t) {
		on := func(rows evidence.Rows) *operand { return s.valueOf(c, rows) }
		list = append(list, measure{table: t, column: c, on: on, guesses: s.columnGuess(c), compared: s.columnGuess(c)})
	}
	for _, c := range t.Columns {
		if c.Kind == evidence.Key && s.Statement.Subject.Statistic == evidence.Mean {
			list = append(list, measure{table: t, on: func(rows evidence.Rows) *operand { return s.valueOf(c, rows) }, guesses: 0, compared: never})
		}
	}
	rows := func(rows evidence.Rows) *operand {
		if len(rows) < 2 {
			return nil
		}
		return s.leaf(countOf(t, selection{rows: rows}), nil, rows)
	}
	return append(list, measure{table: t, on: once(rows), guesses: never, compared: 1})
}

// between returns the arithmetic on two measures of the same rows: "of quota", "per deal".
func (s *search) between(a, b measure) (list []measure) {
	guesses := a.compared + s.baseGuess(a, b)
	partner := b.on
	if b.table != a.table {
		partner = func(rows evidence.Rows) *operand { return b.on(s.counterpart(a.table, rows, b.table)) }
	}
	for _, op := range operations {
		m := measure{table: a.table, guesses: guesses + s.operationGuess(op), compared: never}
		if (op == partOfBoth || op == add) && a.column != nil && b.column != nil && a.column.IsOppositeOf(b.column) {
			m.guesses = a.compared + s.operationGuess(op) // won and lost make a whole
		}
		if op == divide || op == subtract {
			m.compared = 2*guesses + 1 + count(op == subtract) + count(a.table != b.table)
		}
		if op == subtract && s.isOfAChange() {
			m.compared = guesses // "65% of the growth"
		}
		if min(m.guesses, m.compared) > s.maxGuesses || a.sample == nil || b.sample == nil || !op.takes(a.sample, b.sample) {
			continue
		}
		if op == add && !s.Statement.Base && (s.namesContrast(a.column) || s.namesContrast(b.column)) {
			m.guesses += 2 // "won" is not won and lost
		}
		// The two orders of a sum are one formula.
		if either := op == add || op == multiply; either && a.compared == b.compared && a.sample.size < b.sample.size {
			continue
		}
		if f := s.Statement.Figure; !op.kind(a.sample, b.sample).suits(f) && (f.Unit.Known() || f.IsRelative()) {
			m.guesses = never
		}
		m.on = func(rows evidence.Rows) *operand { return s.apply(op, a.on(rows), partner(rows)) }
		list = append(list, m)
	}
	return list
}

// counterpart returns the rows of another table that are about the same things as some of t's.
func (s *search) counterpart(t *evidence.Table, rows evidence.Rows, other *evidence.Table) evidence.Rows {
	return remember(&s.joined, join{t, other, hashOf(rows)}, func() evidence.Rows {
		matched, ok := t.Join(rows, other)
		if !ok {
			matched, _ = s.Statement.Subject.Narrow(other, statement.Weak)
		}
		return matched
	})
}

type join struct {
	from, to *evidence.Table
	rows     uint64
}

// once makes a measure work out each of its values only once.
func once(on func(evidence.Rows) *operand) func(evidence.Rows) *operand {
	var known map[uint64]*operand
	return func(rows evidence.Rows) *operand {
		return remember(&known, hashOf(rows), func() *operand { return on(rows) })
	}
}

// operationGuess is 0 for an operation that the words ask for. It is less for one that a like figure in the sentence was made by.
func (s *search) operationGuess(op *operation) int {
	return remember(&s.asked, op, func() int {
		st := s.Statement
		guesses := op.guesses(st)
		for i, f := range s.shown[:st.OnLine] {
			if same := f != nil && f.Shape == op.shape && f.Shape != Compound; same && st.Nearby[i].Figure.Unit == st.Figure.Unit {
				return max(guesses-1, 0)
			}
		}
		return guesses
	})
}

// acrossColumns returns the sum of a result's like columns and each one's share of it, for a result that has a column for each part.
func (s *search) acrossColumns(t *evidence.Table) (list []measure) {
	var seen []*evidence.Column
	for _, first := range s.likeliest(t) {
		parts := slices.DeleteFunc(slices.Clone(s.likeliest(t)), func(c *evidence.Column) bool {
			return !c.Adds() || !c.IsComparable(first) || c.Statistic != first.Statistic || c.Classes.Has(language.Total)
		})
		if len(parts) < 3 || slices.Contains(seen, first) {
			continue
		}
		seen = append(seen, parts...)
		whole := func(rows evidence.Rows) *operand {
			var cells []formula.Expr
			for _, c := range parts {
				cells = append(cells, ref(c, rows))
			}
			return s.leaf(formula.Apply(formula.Sum, cells...), first, rows)
		}
		st := s.Statement
		whole = once(whole)
		list = append(list, measure{table: t, on: whole, guesses: when(st.Subject.Whole || st.Base, 1), compared: when(st.Subject.Whole, 2) + 1})
		for _, c := range parts {
			guesses := s.columnGuess(c) + divide.guesses(st) + when(st.Cues.Has(language.Share), 1)
			list = append(list, measure{table: t, on: func(rows evidence.Rows) *operand { return s.apply(divide, s.sum(c, rows), whole(rows)) }, guesses: guesses, compared: never})
		}
	}
	return list
}

// shownRecipes returns the formulas of the figures around the statement, for use on other rows.
func (s *search) shownRecipes() (list []measure) {
	var seen []string
	for i, f := range s.shown {
		if f != nil && f.Shape != Plain && !slices.Contains(seen, f.Recipe()) {
			st, model := s.Statement, s.Statement.Nearby[i]
			parallel := i < st.OnLine && (model.Figure.Unit == st.Figure.Unit || f == s.versus()) && (model.Relation == statement.Change) == (st.Relation == statement.Change)
			seen, list = append(seen, f.Recipe()), append(list, s.recipes(model, count(!parallel)+count(i >= st.OnLine))...)
			list = append(list, s.onTotals(f)...)
		}
	}
	return list
}

// recipes turns a figure's formula into measures: one that moves only its own rows, and one that moves the rows beside them too.
func (s *search) recipes(model *statement.Statement, guesses int) (list []measure) {
	f := s.FactOf(model)
	t, own := f.Terms[0].Table, f.Terms[0].Rows
	if named, _ := model.Subject.Narrow(t, statement.Near); len(named) == 1 {
		own = named
	}
	for _, shift := range []bool{false, true} {
		on := func(rows evidence.Rows) *operand {
			moved := formula.Rewrite(f.Expr, func(r formula.Ref) formula.Ref { return s.move(r, t, own, rows, shift) })
			o := s.leaf(summed(moved), nil, rows)
			if len(rows) == 0 || o == nil {
				return nil
			}
			shown := operandOf(f)
			o.kind, o.column = shown.kind, shown.column
			return o
		}
		if beside := slices.ContainsFunc(f.Terms, func(term Term) bool { return term.IsCell() && !slices.Equal(term.Rows, own) }); !shift || beside {
			list = append(list, measure{table: t, on: once(on), guesses: guesses, compared: max(guesses-1, 0)})
		}
	}
	return list
}

// move rewrites a reference of a formula for t's rows from, so that it is for the rows to.
func (s *search) move(r formula.Ref, t *evidence.Table, from, to evidence.Rows, shift bool) formula.Ref {
	other := s.Index.Results[r.Table]
	if other != t {
		from, _ = t.Join(from, other)
		to, _ = t.Join(to, other)
	}
	switch {
	case len(to) == 0:
	case slices.Equal(r.Rows, from), r.Rows == nil && len(from) == len(other.All):
		r.Rows, r.Where = to, nil
	case shift && len(r.Rows) == 1 && len(from) == 1 && len(to) == 1:
		if r.Rows = []int{r.Rows[0] + to[0] - from[0]}; !other.All.Has(r.Rows[0]) {
			r.Rows = []int{}
		}
	}
	return r
}

// summed adds up each reference that has come to be several cells, as it does in a row of totals.
func summed(e formula.Expr) formula.Expr {
	switch e := e.(type) {
	case formula.Ref:
		if len(e.Rows) > 1 {
			return formula.Apply(formula.Sum, e)
		}
	case formula.Binary:
		return formula.Binary{Op: e.Op, Left: summed(e.Left), Right: summed(e.Right)}
	case formula.Call:
		if e.Func == formula.Change {
			return formula.Apply(e.Func, summed(e.Args[0]), summed(e.Args[1]))
		}
	}
	return e
}

func (s *search) isOfAChange() bool {
	return slices.ContainsFunc(s.Statement.Against.Words, func(w statement.Word) bool {
		return w.Classes.Has(language.Up, language.Down, language.Change, language.Gap) && !s.Index.Knows(w.Sense)
	})
}

// sharesOf returns each total's share of its column, for a figure that says by how many points a share moved.
func (s *search) sharesOf(t *evidence.Table) (list []measure) {
	st := s.Statement
	for _, c := range s.likeliest(t) {
		if c.Adds() && st.Figure.Unit.Dimension() == units.ShareDifference && st.Context.Has(language.Share) {
			on := func(rows evidence.Rows) *operand { return s.apply(divide, s.sum(c, rows), s.sum(c, t.Body)) }
			list = append(list, measure{table: t, column: c, on: on, guesses: never, compared: s.columnGuess(c)})
		}
	}
	return list
}

// onTotals moves a formula on one row to each result of one row that has the same columns: the whole's rate, beside those of the top 5.
func (s *search) onTotals(f *Fact) (list []measure) {
	own := f.Terms[0].Table
	for _, t := range s.Index.Results {
		found := t != own && len(t.Body) == 1
		moved := formula.Rewrite(f.Expr, func(r formula.Ref) formula.Ref {
			at := slices.IndexFunc(t.Columns, func(c *evidence.Column) bool {
				return r.Table == own.ID && r.Single() && c.Name == own.Columns[r.Column].Name
			})
			found = found && at >= 0 && slices.Equal(r.Rows, f.Terms[0].Rows)
			return formula.Cell(t.ID, 0, at)
		})
		if !found {
			continue
		}
		if o := s.leaf(moved, nil, t.Body); o != nil {
			o.kind = operandOf(f).kind
			d := &s.Statement.Subject
			list = append(list, measure{table: t, on: func(evidence.Rows) *operand { return o }, guesses: when(d.Whole || d.Statistic == evidence.Mean, 1), compared: never})
		}
	}
	return list
}
