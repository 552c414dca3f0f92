package fact

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A Test is one reading of a statement in words, held against the rows.
type Test struct {
	// Expr gives the value that settles it.
	Expr  formula.Expr
	Holds bool
	// Cut means that it holds of the rows at hand, and that rows which were cut may contradict it.
	Cut bool
}

// Tests lists the readings of a statement in words. Shown is the fact of the figure that it is made with, or nil.
func (s *Search) Tests(shown *Fact) (tests []Test) {
	st := s.Statement
	for _, c := range s.measured(shown) {
		direction := st.Direction
		if st.ByQuality {
			direction *= c.Quality()
		}
		isTime := c.Unit.Dimension() == units.Duration || c.Classes.Has(language.TimeNoun)
		leadsInFaults := st.Relation == statement.Extreme && st.Cues.Has(language.Outdo, language.Trail) && c.Quality() < 0
		if c.IsRank() || leadsInFaults || isTime && st.Cues.Has(language.Outdo) {
			direction = 0 // the first place has the least number
		}
		switch st.Relation {
		case statement.Extreme:
			tests = append(tests, s.extreme(c, direction, shown)...)
		case statement.Comparison:
			tests = append(tests, s.comparison(c, direction)...)
		case statement.Trend:
			tests = append(tests, s.trend(c, direction, shown)...)
		case statement.Majority:
			tests = append(tests, s.majority(c)...)
		case statement.None:
			tests = append(tests, s.none(c)...)
		}
	}
	return tests
}

// measured returns the columns that a statement in words may be about: those that it names best,
// with its figure's. If it names none and has no figure, it may be about any.
func (s *Search) measured(shown *Fact) (columns []*evidence.Column) {
	st, best := s.Statement, 0
	for _, t := range s.Index.Results {
		for _, c := range t.Measures {
			score := st.Subject.Score(c, statement.FirmWeight)
			if st.Relation == statement.Comparison && c.Classes.Has(language.Benchmark) && st.Against.Score(c, statement.FirmWeight) > 0 {
				continue
			}
			if score > best {
				columns, best = nil, score
			}
			if score == best {
				columns = append(columns, c)
			}
		}
	}
	if money := slices.DeleteFunc(slices.Clone(columns), func(c *evidence.Column) bool { return !c.IsMoney() }); len(money) > 0 && st.Subject.Has("earn", statement.FirmWeight) {
		columns = money
	}
	if shown == nil {
		if best == 0 && st.Relation == statement.None {
			return nil
		}
		return columns
	}
	own := shown.Terms[0].Column
	if shown.Shape != Plain || own == nil || shown.Terms[0].Counts() {
		return nil // it ranks by something that no column holds
	}
	if best == 0 && !st.Apart || best > 0 && slices.Contains(columns, own) {
		return []*evidence.Column{own}
	}
	return append(columns, own)
}

func (s *Search) ownMembers(t *evidence.Table) (members []statement.Member) {
	for _, m := range s.Statement.Subject.Members {
		if rows, ok := m.Rows(t); ok && m.Strength > statement.Weak && len(rows) > 0 {
			members = append(members, m)
		}
	}
	return members
}

// extreme tests "SMB led". Each member in turn is the subject, and the others say among whom.
func (s *Search) extreme(c *evidence.Column, direction int, shown *Fact) (tests []Test) {
	t := c.Table
	test := func(subject, field evidence.Rows) {
		ranked := c.Ranked(field)
		for _, end := range []int{1, -1} {
			if len(ranked) == 0 || direction == -end {
				continue
			}
			at, function := ranked[0], formula.Max
			if end < 0 {
				at, function = ranked[len(ranked)-1], formula.Min
			}
			best, _ := c.Value(at)
			holds := slices.ContainsFunc(subject, func(row int) bool { q, ok := c.Value(row); return ok && q.Value.Equal(best.Value) })
			opposed := c.Statistic == evidence.Min && end > 0 || c.Statistic == evidence.Max && end < 0
			tests = append(tests, Test{formula.Apply(function, ref(c, field)), holds && (!opposed || len(field) > 1), !c.Shows(end) && !s.Statement.Cues.Has(language.Shown)})
		}
	}
	own := cmp.Or(c.Statistic, c.NamedStatistic())
	eitherEnd := c.Classes.Has(language.Most) && c.Classes.Has(language.Least)
	thatEnd := own == evidence.Max && direction >= 0 || own == evidence.Min && direction <= 0
	if shown != nil && (eitherEnd || thatEnd) {
		return nil // each row has its own "largest invoice"
	}
	members := s.ownMembers(t)
	if shown != nil && shown.Terms[0].Table == t && shown.Terms[0].IsCell() {
		field, _ := s.Statement.Subject.Narrow(t, statement.Weak)
		if own := shown.Terms[0].Rows; len(field) > 1 && own.Within(field) || len(members) == 0 {
			test(own, field.Union(own))
		}
	}
	for _, m := range members {
		var rest statement.Description
		rest.Members = slices.DeleteFunc(slices.Clone(s.Statement.Subject.Members), func(other statement.Member) bool { return slices.Equal(other.Names, m.Names) })
		subject, _ := m.Rows(t)
		if len(m.Names) > 1 {
			return nil
		}
		for _, strength := range []statement.Strength{statement.Near, statement.Weak} {
			field, _ := rest.Narrow(t, strength)
			if own := subject.Intersect(field); len(own) > 1 && c.Adds() && len(m.Names) == 1 {
				tests = append(tests, s.leadsInTotal(c, m, own, field, direction)...)
			}
			if len(field) > 1 || t.Cut {
				test(subject, field)
			}
		}
	}
	return tests
}

// leadsInTotal compares the sum of a member's rows with that of each other label of its column.
func (s *Search) leadsInTotal(c *evidence.Column, m statement.Member, own, field evidence.Rows, direction int) []Test {
	total, ok := s.operandOf(c, own, 0)
	holds := map[int]bool{1: ok, -1: ok}
	for _, rows := range c.Table.GroupsLike(m.Names[0], field) {
		if other, ok := s.operandOf(c, rows, 0); ok {
			holds[other.Value.Cmp(total.Value)] = false
		}
	}
	return []Test{{Expr: total.Expr, Holds: holds[direction] && direction != 0 || direction == 0 && (holds[1] || holds[-1]), Cut: c.Table.Cut}}
}

// comparison tests "Canada sold more than the USA", "SMB trails the others" and "every rep reached quota".
func (s *Search) comparison(c *evidence.Column, direction int) (tests []Test) {
	st, t := s.Statement, c.Table
	own, narrowed := st.Subject.Narrow(t, statement.Near)
	if direction == 0 || len(own) == 0 {
		return nil
	}
	versus := func(a operand, b operand, ok bool) {
		if gap, err := formula.Combine('-', a.Quantity, b.Quantity); ok && err == nil {
			tests = append(tests, Test{Expr: binary('-')(a.Expr, b.Expr), Holds: gap.Value.Sign() == direction})
		}
	}
	if base := s.earlierColumn(c); base != nil && len(st.Against.Members) > 0 {
		return s.againstColumn(c, base, own, true, direction)
	}
	a, whole := s.operandOf(c, own, 0)
	for _, m := range st.Against.Members {
		if b, ok := s.operandOf(c, s.instead(t, m), 0); ok && len(own) > 1 && (st.Subject.Each || st.Universal) {
			return s.eachAgainst(c, own.Without(b.rows), b, direction)
		} else if whole && narrowed && len(m.Names) == 1 && !slices.Equal(b.rows, own) {
			versus(a, b, ok)
		}
	}
	if len(st.Against.Members) > 0 {
		return tests
	}
	if st.Against.Picks.Has(statement.Rest) && narrowed && !st.Cues.Has(language.Total) {
		return s.extreme(c, direction, nil)
	}
	for _, target := range t.Measures {
		if target == c || !c.IsComparable(target) || !target.Classes.Has(language.Benchmark) || st.Against.Score(target, statement.FirmWeight) == 0 {
			continue
		}
		tests = append(tests, s.againstColumn(c, target, own, narrowed, direction)...)
	}
	return tests
}

// againstColumn compares a column with its target, or with its twin for an earlier period. To reach a target is enough.
func (s *Search) againstColumn(c, base *evidence.Column, own evidence.Rows, together bool, direction int) []Test {
	st, gaps := s.Statement, binary('-')(ref(c, own), ref(base, own))
	meeting := own.Where(func(row int) bool { return order(c, base, row) != -direction })
	a, okA := s.operandOf(c, own, 0)
	switch b, okB := s.operandOf(base, own, 0); {
	case len(own) == 0:
	case st.Subject.Each: // "no rep has": the negation is of "some rep has"
		return []Test{{Expr: formula.Apply(formula.Max, gaps), Holds: len(meeting) > 0}}
	case st.Universal:
		return []Test{{Expr: formula.Apply(formula.Min, gaps), Holds: len(meeting) == len(own), Cut: c.Table.Cut}}
	case len(own) == 1:
		return []Test{{Expr: gaps, Holds: len(meeting) == 1}}
	case together && okA && okB:
		return []Test{{Expr: binary('-')(a.Expr, b.Expr), Holds: a.Value.Cmp(b.Value) == direction}}
	}
	return nil
}

// earlierColumn returns the column that c is set against, in a result that has a column for each period.
func (s *Search) earlierColumn(c *evidence.Column) *evidence.Column {
	st := s.Statement
	own, dated := c.Span()
	isOther := func(m statement.Member) bool {
		return m.IsTime() && m.Strength > statement.Weak && c.Standing(m.Names[0]) == evidence.Absent
	}
	if !dated || slices.ContainsFunc(st.Subject.Members, isOther) {
		return nil
	}
	var found []*evidence.Column
	for _, base := range c.Table.Measures {
		span, ok := base.Span()
		asked := !slices.ContainsFunc(st.Against.Members, func(m statement.Member) bool { return base.Standing(m.Names[0]) != evidence.Only })
		if ok && asked && span.Compare(own) < 0 && slices.Equal(base.Words, c.Words) {
			found = append(found, base)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// trend tests "wins fell in March", "grew every month" and "climbed to $2.3M".
func (s *Search) trend(c *evidence.Column, direction int, shown *Fact) (tests []Test) {
	st, t := s.Statement, c.Table
	own, _ := st.Subject.Narrow(t, statement.Weak)
	if base := s.earlierColumn(c); base != nil && direction != 0 && st.Evidence == nil && st.Subject.Score(c, statement.FirmWeight) > 0 {
		near, narrowed := st.Subject.Narrow(t, statement.Near)
		return s.againstColumn(c, base, near, narrowed || !st.Universal, direction)
	}
	if st.Universal {
		own, _ = st.Subject.Narrow(t, statement.Near)
		for _, since := range st.Against.Members {
			rows, _ := since.Rows(t)
			own = own.Intersect(rows)
		}
	}
	step := func(from, to evidence.Rows) (Test, bool) {
		a, okA := s.operandOf(c, to, 0)
		b, okB := s.operandOf(c, from, 0)
		return Test{Expr: binary('-')(a.Expr, b.Expr), Holds: a.Value.Cmp(b.Value) == direction}, okA && okB
	}
	inOrder := t.InTimeOrder(own)
	dated := slices.ContainsFunc(s.ownMembers(t), statement.Member.IsTime)
	switch {
	case direction == 0 || len(inOrder) == 0 || st.Evidence != nil && st.Evidence.From != nil:
	case shown != nil && shown.Terms[0].Column == c && shown.Terms[0].IsCell():
		// "Climbed to" holds if the value was ever on the other side.
		for _, row := range t.InTimeOrder(t.Body) {
			if shown.Terms[0].Rows[0] == row {
				break
			}
			if test, ok := step(evidence.Rows{row}, shown.Terms[0].Rows); ok {
				tests = append(tests, test)
			}
		}
		if slices.Reverse(tests); st.Context.Has(language.Previous) && st.Context.Has(language.Versus) && !st.Subject.Has("year", statement.NearWeight/2) {
			tests = tests[:min(len(tests), 1)]
		}
	case st.Universal && !t.HasLabels() && len(inOrder) > 1:
		for i := 1; i < len(inOrder); i++ {
			if test, ok := step(evidence.Rows{inOrder[i-1]}, evidence.Rows{inOrder[i]}); ok && (!test.Holds || i == len(inOrder)-1) {
				return []Test{test}
			}
		}
	case dated && !st.Universal && shown == nil:
		earlier := t.Earlier(own)
		for _, m := range st.Against.Members {
			earlier = []evidence.Rows{s.instead(t, m)}
		}
		for _, rows := range earlier[:min(len(earlier), 1+count(st.Cues.Has(language.Previous)))] {
			if test, ok := step(rows, own); ok {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func (s *Search) majority(c *evidence.Column) []Test {
	own, narrowed := s.Statement.Subject.Narrow(c.Table, statement.Firm)
	part, ok := s.operandOf(c, own, 0)
	whole, adds := s.operandOf(c, c.Table.Body, 0)
	if !narrowed || !ok || !adds || len(own) == len(c.Table.Body) {
		return nil
	}
	return []Test{{binary('/')(part.Expr, whole.Expr), part.Value.Mul(units.Int(2)).Cmp(whole.Value) > 0, c.Table.Cut}}
}

// none tests "no jobs failed": a count that the words name in full is zero. The statement's own "no" is its negation.
func (s *Search) none(c *evidence.Column) []Test {
	d := &s.Statement.Subject
	own, _ := d.Narrow(c.Table, statement.Near)
	for _, w := range d.Words {
		named := c.Has(w.Sense) || c.Table.Words.Has(w.Sense) || c.Table.Things.Has(w.Sense)
		inRow := len(own) > 0 && c.Table.RowHas(own[0], w.Sense)
		if w.Weight >= statement.NounWeight && len(w.Text) > 1 && !named && !inRow {
			return nil
		}
	}
	for _, m := range d.Members {
		kept := c.Table.Place(m.Names[0]).Standing == evidence.Only || m.IsTime() && m.Strength > statement.Weak && c.Table.Covers(c, m.Names[0])
		if _, ok := m.Rows(c.Table); !ok && m.Strength > statement.Weak && !kept {
			return nil
		}
	}
	if total, ok := s.operandOf(c, own, 0); ok && c.Adds() {
		return []Test{{Expr: total.Expr, Holds: total.Value.IsZero(), Cut: c.Table.Cut && len(own) > 1}}
	}
	return nil
}

// eachAgainst tests "every shop sold more than York", and "some did" for a statement that says that none did.
func (s *Search) eachAgainst(c *evidence.Column, rows evidence.Rows, base operand, direction int) []Test {
	if len(base.rows) != 1 || len(rows) == 0 || len(rows) < len(c.Table.Body)-1 {
		return nil
	}
	meeting := rows.Where(func(row int) bool {
		q, ok := c.Value(row)
		return ok && q.Value.Cmp(base.Value) == direction
	})
	holds := len(meeting) == len(rows) || s.Statement.Subject.Each && len(meeting) > 0
	return []Test{{Expr: base.Expr, Holds: holds, Cut: c.Table.Cut && s.Statement.Universal}}
}
