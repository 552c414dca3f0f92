package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// An operand is a value that arithmetic may be tried on.
type operand struct {
	Candidate
	// column and rows are where it comes from. Column is nil for a count of rows.
	column *evidence.Column
	rows   evidence.Rows
	counts bool
}

// mostGuesses is how far from its words a formula may be sought, and mostCandidates how many are tried for one figure.
const mostGuesses, mostCandidates = 3, 3000

// Derived lists the arithmetic that the statement may mean, with just so many guesses.
func (s *Search) Derived(guesses int) (list []Candidate) {
	if s.pairs == nil {
		s.pairUp()
	}
	for _, op := range operations {
		asked := op.guesses(s.Statement)
		for _, p := range s.pairs {
			if asked == never || asked+p.guesses != guesses || !op.takes(p) || len(list) == mostCandidates {
				continue
			}
			if q, err := op.value(p.a.Quantity, p.b.Quantity); err == nil && s.isPlausible(q, p) {
				list = append(list, Candidate{Expr: op.build(p.a.Expr, p.b.Expr), Quantity: q, Guesses: guesses})
			}
		}
	}
	for _, c := range s.scaled {
		if c.Guesses == guesses {
			list = append(list, c)
		}
	}
	return list
}

// Levels is how many levels of guesses there are.
const Levels = mostGuesses + 1

type pair struct {
	a, b    operand
	guesses int
}

func areAlike(a, b operand) bool {
	if a.column == nil || b.column == nil || a.Quotient || b.Quotient {
		return a.Quotient == b.Quotient || a.Unit.Dimension() == units.Share || b.Unit.Dimension() == units.Share
	}
	return a.column.IsComparable(b.column)
}

// isPlausible rules out a share of unlike things, and money that comes from none.
func (s *Search) isPlausible(q formula.Quantity, p pair) bool {
	f := s.Statement.Figure
	switch nested := p.a.column == p.b.column && (p.a.rows.Within(p.b.rows) || p.b.rows.Within(p.a.rows)); {
	case nested && !q.Quotient && q.Unit != units.Fraction && s.Statement.Against.Statistic != evidence.Mean && !p.a.Quotient:
		return false // a whole less its part is the other rows' sum
	case nested && s.Statement.Relation == statement.Change && s.Statement.Against.Statistic == "" && !slices.Equal(p.a.rows, p.b.rows) && p.a.column != nil:
		return false // nothing changes from a part to its whole
	case (p.a.column == nil) != (p.b.column == nil) && !q.Quotient && q.Unit.Dimension() == units.Counted && (p.a.counts || p.b.counts) && !s.Statement.Subject.Picks.Has(statement.Rest):
		return false
	case p.a.column != nil && p.b.column != nil && (p.a.column.Unit.Dimension() == units.Share) != (p.b.column.Unit.Dimension() == units.Share) && q.Unit.Dimension() != units.Rate && !s.Statement.Cues.Has(language.Modal):
		return false
	case p.guesses > 0 && isCrossed(p.a, p.b):
		return false
	case f.IsRelative():
		return areAlike(p.a, p.b)
	case f.Unit.Dimension() == units.Money && p.a.column != nil && p.b.column != nil && q.Quotient:
		return !p.b.column.IsMoney() || s.Statement.Cues.Has(language.Per)
	}
	return true
}

func (s *Search) operandOf(c *evidence.Column, rows evidence.Rows, guesses int) (operand, bool) {
	var e formula.Expr = ref(c, rows)
	if len(rows) > 1 {
		e = formula.Apply(formula.Sum, e)
	}
	if len(rows) == 0 || len(rows) > 1 && !c.Adds() {
		return operand{}, false
	}
	if body := c.Table.Body; len(rows) > 1 && len(body)-len(rows) <= 1 && rows.Within(body) {
		q, ok := c.Overall(formula.Sum)
		for _, row := range body.Without(rows) {
			if left, has := c.Value(row); ok && has {
				ok = left.Unit == q.Unit
				q.Value = q.Value.Sub(left.Value)
			}
		}
		if ok {
			return operand{Candidate: Candidate{Expr: e, Quantity: q, Guesses: guesses}, column: c, rows: rows}, true
		}
	}
	return s.operand(e, c, rows, guesses)
}

func (s *Search) operand(e formula.Expr, c *evidence.Column, rows evidence.Rows, guesses int) (operand, bool) {
	q, err := formula.Eval(e, s.Index)
	return operand{Candidate{Expr: e, Quantity: q, Guesses: guesses}, c, rows, c == nil}, err == nil
}

// pairUp finds each value of the subject, and the values that it may be set against.
func (s *Search) pairUp() {
	s.pairs = []pair{}
	subjects, shown := s.subjects(), s.shown()
	for _, a := range subjects {
		own := a.Guesses
		if a.column != nil {
			own += s.columnGuess(a.column)
		}
		if own > mostGuesses {
			continue
		}
		for _, b := range slices.Concat(s.otherColumns(a, subjects), s.otherRows(a)) {
			s.pairs = append(s.pairs, pair{a, b, own + b.Guesses})
		}
		for _, b := range shown {
			s.pairs = append(s.pairs, pair{a, b, own + b.Guesses + 1}, pair{b, a, a.Guesses + b.Guesses + count(!s.Statement.Base && (a.column == nil || s.Statement.Against.Score(a.column, statement.FirmWeight) == 0))})
		}
		if whole, ok := s.acrossColumns(a); ok {
			s.pairs = append(s.pairs, pair{a, whole, own + count(!s.Statement.Cues.Has(language.Share) && !s.Statement.Against.Whole)})
		}
		s.scale(a, own)
	}
	s.pairListed()
	s.pool()
	for i, a := range shown {
		for j, b := range shown {
			if i != j {
				s.pairs = append(s.pairs, pair{a, b, max(a.Guesses, b.Guesses, count(i+j > 1 && !s.Statement.Figure.IsRelative() || i+j > 3))})
			}
		}
		s.scale(a, a.Guesses)
	}
}

// pairListed pairs the two of "the gap between A and B".
func (s *Search) pairListed() {
	st := s.Statement
	for _, m := range st.Subject.Members {
		for _, t := range s.Index.Results {
			for _, c := range s.likeliest(t) {
				if len(m.Names) != 2 {
					break
				}
				a, okA := s.operandOf(c, s.instead(t, statement.Member{Names: m.Names[:1]}), 0)
				if b, okB := s.operandOf(c, s.instead(t, statement.Member{Names: m.Names[1:]}), 0); okA && okB {
					s.pairs = append(s.pairs, pair{a, b, s.columnGuess(c)})
				}
			}
		}
	}
}

// pool offers a rate for several rows together, from the two columns that it is the quotient of.
func (s *Search) pool() {
	for _, t := range s.Index.Results {
		for _, c := range s.likeliest(t) {
			rows, _ := s.Statement.Subject.Narrow(t, statement.Near)
			if len(rows) < 2 || !Suits(s.Statement.Figure, c) {
				continue
			}
			if top, bottom := c.Parts(); top != nil {
				quotient := binary('/')(formula.Apply(formula.Sum, ref(top, rows)), formula.Apply(formula.Sum, ref(bottom, rows)))
				s.scaled = s.add(s.scaled, quotient, s.columnGuess(c))
			}
		}
	}
}

// acrossColumns returns the sum of all the columns like a's on its rows, for a result that has a column for each part.
func (s *Search) acrossColumns(a operand) (operand, bool) {
	if a.column == nil || !isShare(s.Statement) {
		return operand{}, false
	}
	var parts []formula.Expr
	for _, c := range s.likeliest(a.column.Table) {
		if c.Adds() && c.IsComparable(a.column) && c.Statistic == a.column.Statistic && !c.Classes.Has(language.Total) {
			parts = append(parts, ref(c, a.rows))
		}
	}
	if len(parts) < 3 {
		return operand{}, false
	}
	return s.operand(formula.Apply(formula.Sum, parts...), a.column, nil, 0)
}

// subjects returns the subject's value in each measure of each table that can tell it.
func (s *Search) subjects() (list []operand) {
	d := &s.Statement.Subject
	tells := func(t *evidence.Table) bool { _, narrowed := d.Narrow(t, statement.Firm); return narrowed }
	ofEach := d.Each && s.Statement.Figure.IsBound() && s.Statement.Cues.Has(language.Negation)
	told := slices.ContainsFunc(s.Index.Results, tells)
	for _, t := range s.Index.Results {
		for _, chosen := range s.selections(t) {
			guesses := chosen.guesses + count(told && !tells(t))
			for _, c := range s.likeliest(t) {
				if a, ok := s.operandOf(c, chosen.rows, guesses); ok && guesses < mostGuesses && (!ofEach || len(a.rows) == 1) {
					list = append(list, a)
				}
			}
			if a, ok := s.operand(countOf(t, chosen), nil, chosen.rows, guesses+count(!chosen.counted)); ok && len(chosen.rows) > 1 && !t.Cut {
				list = append(list, a)
			}
		}
	}
	return list
}

func (s *Search) shown() (list []operand) {
	for i, f := range s.Shown {
		if f != nil && len(f.Terms) <= 4 {
			first := f.Terms[0]
			if first.Counts() || f.Shape == Ratio || f.Shape == Change {
				first.Column = nil
			}
			list = append(list, operand{Candidate{Expr: f.Expr, Quantity: f.Quantity, Guesses: 2 * count(i >= s.Statement.OnLine)}, first.Column, first.Rows, first.Counts()})
		}
	}
	return list
}

// otherColumns returns the subject's other measures: "of quota", "per deal".
func (s *Search) otherColumns(a operand, subjects []operand) (list []operand) {
	against := &s.Statement.Against
	if len(against.Members) > 0 && !against.Members[0].IsTime() && !against.Members[0].Loose && s.Statement.Relation == statement.Change {
		return nil
	}
	for _, b := range subjects {
		sameTable := a.column == nil || b.column == nil || a.column.Table == b.column.Table
		if a.column == b.column || sameTable && !slices.Equal(a.rows, b.rows) || !sameTable && b.Guesses > a.Guesses+1 {
			continue
		}
		b.Guesses = count(!s.isBase(a, b))
		list = append(list, b)
	}
	return list
}

// isBase reports whether the statement's words point to b as what a is set against.
func (s *Search) isBase(a, b operand) bool {
	st := s.Statement
	if b.column == nil {
		return a.column != nil && (st.Subject.Statistic == evidence.Mean || len(st.Against.Words) > 0 && a.column.Table.Things.Has(st.Against.Words[0].Sense))
	}
	if st.Against.Score(b.column, statement.FirmWeight) > 0 {
		return true
	}
	if a.column == nil || slices.ContainsFunc(b.column.Table.Measures, func(c *evidence.Column) bool { return st.Against.Score(c, statement.FirmWeight) > 0 }) {
		return false
	}
	switch {
	case st.Relation == statement.Change || st.Subject.Opposite:
		return a.column.IsComparable(b.column) && (b.column.IsBaseOf(a.column) || !a.column.IsBaseOf(b.column) && len(b.column.Table.Measures) <= 3 || st.Subject.Opposite)
	case st.Subject.Statistic == evidence.Mean:
		return b.column.IsTally() && !b.column.IsMoney()
	case st.Subject.Each && !st.Figure.IsRelative():
		return st.Subject.Score(b.column, statement.NearWeight/2) > 0 && !b.column.IsMoney()
	}
	// A rate is of the nearest whole that holds its part.
	named := st.Subject.Score(a.column, statement.FirmWeight) > 0 && st.Subject.Score(b.column, statement.FirmWeight) < st.Subject.Score(a.column, statement.FirmWeight)
	holds := a.column.IsComparable(b.column) && (b.column.Classes.Has(language.Total) || named && b.Value.Cmp(a.Value) > 0)
	return st.Figure.IsRelative() && (b.column.IsBaseOf(a.column) || holds)
}

// otherRows returns the same measure on the rows that the subject may be set against.
func (s *Search) otherRows(a operand) (list []operand) {
	c, st := a.column, s.Statement
	if c == nil {
		return s.allRows(a)
	}
	t := c.Table
	add := func(c *evidence.Column, rows evidence.Rows, guesses int) {
		known := func(b operand) bool { return b.column == c && slices.Equal(b.rows, rows) && b.Guesses <= guesses }
		if (c != a.column || !slices.Equal(rows, a.rows)) && !slices.ContainsFunc(list, known) {
			if b, ok := s.operandOf(c, rows, guesses); ok {
				list = append(list, b)
			}
		}
	}
	compares := st.Relation == statement.Change || st.Figure.Unit.Dimension() == units.Multiple
	for _, m := range st.Against.Members {
		for _, twin := range c.Twins() {
			add(twin, s.instead(twin.Table, m), 0)
		}
	}
	unnamed := count(len(list) > 0)
	for _, m := range slices.Concat(st.Subject.Members, st.Subject.Others) {
		add(c, s.instead(t, m), unnamed+count(!compares))
	}
	for _, rows := range t.Earlier(a.rows) {
		add(c, rows, unnamed+count(!compares))
	}
	ranked := c.Ranked(t.Body)
	if at := slices.Index(ranked, a.rows[0]); at >= 0 && len(a.rows) == 1 {
		for pick, row := range map[statement.Picks]int{statement.Greatest: 0, statement.Least: len(ranked) - 1} {
			add(c, evidence.Rows{ranked[row]}, when((st.Against.Picks|st.Subject.Picks).Has(pick) && compares, 2))
		}
		add(c, evidence.Rows{ranked[min(at+1, len(ranked)-1)]}, unnamed+when(compares && st.Direction > 0 && st.Cues.Has(language.Outdo, language.Indefinite), 2))
	}
	ofColumn := st.Against.Score(c, statement.FirmWeight) > 0
	ofOther := !ofColumn && slices.ContainsFunc(t.Measures, func(other *evidence.Column) bool { return st.Against.Score(other, statement.FirmWeight) > 0 })
	whole := count(!isShare(st) || ofOther) * count(ofOther || !st.Against.Whole && st.Against.Statistic == "")
	for _, twin := range c.Twins() {
		for _, rows := range append(s.wider(twin.Table), twin.Table.Body, twin.Table.Totals) {
			add(twin, rows, whole+unnamed)
		}
	}
	add(c, t.Body.Without(a.rows), when(st.Against.Picks.Has(statement.Rest), 2))
	if q, ok := c.Overall(formula.Avg); ok && len(t.Body) > 1 {
		mean := Candidate{Expr: formula.Apply(formula.Avg, ref(c, t.Body)), Quantity: q, Guesses: when(st.Against.Statistic == evidence.Mean, 3)}
		list = append(list, operand{Candidate: mean, column: c, rows: t.Body})
	}
	return list
}

// allRows returns the count that a count of some rows may be a share of.
func (s *Search) allRows(a operand) []operand {
	rows := a.Expr.(formula.Call).Args[0].(formula.Ref)
	t := s.Index.Results[rows.Table]
	if b, ok := s.operand(countOf(t, selection{rows: t.Body}), nil, t.Body, 0); ok && len(a.rows) < len(t.Body) {
		return []operand{b}
	}
	return nil
}

// instead returns the subject's rows with one member in the place of its rival.
func (s *Search) instead(t *evidence.Table, m statement.Member) evidence.Rows {
	if _, ok := m.Rows(t); !ok {
		return nil
	}
	d := statement.Description{Members: []statement.Member{{Names: m.Names, Except: m.Except, Strength: statement.Firm}}}
	for _, own := range s.Statement.Subject.Members {
		own.Strength = statement.Weak
		d.Members = append(d.Members, own)
	}
	rows, _ := d.Narrow(t, statement.Weak)
	return rows
}

// scale offers a value at another length of time, its other share, and what a given figure makes of it.
func (s *Search) scale(a operand, guesses int) {
	st := s.Statement
	try := func(op byte, left, right formula.Expr, guesses int) {
		s.scaled = s.add(s.scaled, formula.Binary{Op: op, Left: left, Right: right}, guesses)
	}
	if st.Cues.Has(language.Periodic) && !st.Figure.IsRelative() && a.column != nil {
		for i, r := range recurrences {
			try(r.op, a.Expr, formula.Const{Value: units.Int(r.factor)}, guesses+count(i > 1))
		}
	}
	if a.Unit.Dimension() == units.Share && isShare(st) {
		whole, _ := units.Int(1).Div(a.Unit.Factor())
		try('-', formula.Const{Value: whole}, a.Expr, guesses+when(st.Subject.Opposite || s.namesContrast(a.column), mostGuesses+1))
	}
	for _, given := range s.Given[:min(len(s.Given), 6)] {
		k := formula.Const{Value: given.Value, Given: true, Unit: given.Unit}
		if given.IsRelative() {
			k.Value = given.Value.Mul(given.Unit.Factor())
			for _, factor := range []units.Value{k.Value, k.Value.Add(one.Value), one.Value.Sub(k.Value)} {
				try('*', a.Expr, formula.Const{Value: factor, Given: true}, guesses+1)
			}
			continue
		}
		for _, op := range []byte("-*/") {
			if !given.Value.Equal(st.Figure.Value) {
				try(op, a.Expr, k, guesses+1)
			}
		}
	}
}

// namesContrast reports whether the statement names the opposite of a column: "on time", of delays.
func (s *Search) namesContrast(c *evidence.Column) bool {
	return c != nil && slices.ContainsFunc(s.Statement.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.FirmWeight && slices.ContainsFunc(s.Index.Language.Contrasts(w.Sense), c.Has)
	})
}

// isCrossed reports whether two values of one table share neither their rows nor their column.
func isCrossed(a, b operand) bool {
	if a.column == nil || b.column == nil || a.column.Table != b.column.Table {
		return false
	}
	return a.column != b.column && len(a.rows.Intersect(b.rows)) == 0
}
