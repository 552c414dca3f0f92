package fact

import (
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

func (t Test) holds() bool { return t.Holds }

// Tests lists the readings of a statement in words. Shown is the fact of the figure that it is made with, or nil.
func (f *Finder) Tests(st *statement.Statement, shown *Fact) (tests []Test) {
	s := f.search(st, 0)
	gauges := s.gauges(shown)
	// "The weakest" is so by a measure that is known to be good or bad, if there is one.
	if st.ByQuality && slices.ContainsFunc(gauges, func(m measure) bool { return m.column.Quality() != 0 }) {
		gauges = slices.DeleteFunc(gauges, func(m measure) bool {
			return m.column.Quality() == 0 && (m.column == nil || s.ownScore(m.column) == 0)
		})
	}
	for _, m := range gauges {
		switch direction := s.direction(m.column); st.Relation {
		case statement.Extreme:
			tests = append(tests, s.extreme(m, direction, shown)...)
		case statement.Comparison:
			tests = append(tests, s.comparison(m, direction)...)
		case statement.Trend:
			tests = append(tests, s.trend(m, direction, shown)...)
		case statement.Majority:
			tests = append(tests, s.majority(m)...)
		case statement.None, statement.All:
			tests = append(tests, s.presence(m)...)
		}
	}
	return tests
}

// versusTest compares two values exactly, and returns nothing if either is missing.
func (s *search) versusTest(a, b *operand, direction int) []Test {
	if a == nil || b == nil || direction == 0 {
		return nil
	}
	gap := binary('-')(a.expr(), b.expr())
	q, err := formula.Eval(gap, s.Index)
	if err != nil {
		return nil
	}
	if s.Statement.Same { // within a fifth, since only a plain contradiction rejects
		return []Test{{Expr: gap, Holds: q.Value.Abs().Mul(units.Int(5)).Cmp(s.exact(b).Abs()) <= 0}}
	}
	return []Test{{Expr: gap, Holds: q.Value.Sign() == direction}}
}

// quantified tests a statement on each of some groups of rows, and returns the test that settles it.
// It is false too if it holds of the rows that it makes an exception of.
func (s *search) quantified(t *evidence.Table, groups []evidence.Rows, test func(evidence.Rows) []Test) []Test {
	var holding, failing []Test
	for _, rows := range groups {
		readings := test(rows)
		if at := slices.IndexFunc(readings, Test.holds); at >= 0 {
			holding = append(holding, readings[at])
		} else if len(readings) > 0 {
			failing = append(failing, readings[0])
		}
	}
	quantifier := s.Statement.Quantifier
	switch {
	case quantifier == statement.SomeRow && holding != nil:
		return holding[:1]
	case quantifier == statement.EveryRow && failing != nil:
		return failing[:1]
	case holding == nil && failing == nil:
		return nil
	}
	settling := slices.Concat(holding, failing)[0]
	settling.Holds, settling.Cut = len(holding) > len(failing), s.isCut(t)
	if excepted := test(s.Statement.Subject.Excepted(t)); quantifier == statement.EveryRow && len(excepted) > 0 && !slices.ContainsFunc(excepted, func(t Test) bool { return !t.Holds }) {
		return []Test{{Expr: excepted[0].Expr}}
	}
	return []Test{settling}
}

func (s *search) isQuantified() bool { return s.Statement.Quantifier != statement.Together }

func (s *search) ownMembers(t *evidence.Table) (members []statement.Member) {
	for _, m := range s.Statement.Subject.Members {
		if rows, ok := m.Rows(t); ok && m.Strength > statement.Weak && len(rows) > 0 && len(rows) < len(t.All)+count(t.Cut) {
			members = append(members, m)
		}
	}
	return members
}

// without returns the subject's rows when one of its members is let go.
func (s *search) without(t *evidence.Table, m statement.Member, least statement.Strength) evidence.Rows {
	rest := statement.Description{Members: slices.Clone(s.Statement.Subject.Members)}
	rest.Members = slices.DeleteFunc(rest.Members, func(other statement.Member) bool { return slices.Equal(other.Names, m.Names) })
	rows, _ := rest.Narrow(t, least)
	return rows
}

// extreme tests "SMB led". Each member in turn is the subject, and the others say among whom.
func (s *search) extreme(m measure, direction int, shown *Fact) (tests []Test) {
	t, c := m.table, m.column
	if shown != nil && shown.Terms[0].Column.IsExtreme(direction) {
		return nil // each row has its own "largest invoice"
	}
	members := slices.DeleteFunc(s.ownMembers(t), func(m statement.Member) bool { return m.Except })
	if shown != nil && shown.Terms[0].Table == t && shown.Terms[0].IsCell() {
		field, _ := s.Statement.Subject.Narrow(t, statement.Weak)
		if own := shown.Terms[0].Rows; len(field) > 1 || len(members) == 0 {
			tests = s.leads(m, own, field.Union(own).Each(), direction)
		}
	}
	for _, member := range members {
		subject, _ := member.Rows(t)
		for _, field := range s.fields(t, member) {
			if groups := t.GroupsLike(member.Names[0], field); len(groups) > 1 && len(groups) < len(field) {
				tests = append(tests, s.leads(m, subject, groups, direction)...)
			}
			if c != nil && (len(field) > 1 && !field.Within(subject) || t.Cut) {
				tests = append(tests, s.leads(m, subject, field.Each(), direction)...)
			}
		}
	}
	if own, _ := s.Statement.Subject.Narrow(t, statement.Near); len(tests) == 0 && len(members) > 1 && c != nil && len(own) > 0 {
		return s.leads(m, own, t.Body.Each(), direction) // they all describe one row
	}
	return tests
}

// leads tests that no group of rows is beyond the subject's.
func (s *search) leads(m measure, subject evidence.Rows, groups []evidence.Rows, direction int) (tests []Test) {
	for _, end := range []int{1, -1} {
		var best *operand
		holds := false
		for _, rows := range groups {
			switch o := m.on(rows); {
			case o == nil || direction == -end:
			case best == nil || s.compare(o, best) == end:
				best, holds = o, rows.Within(subject)
			case s.compare(o, best) == 0:
				holds = holds || rows.Within(subject)
			}
		}
		if c := m.column; best != nil {
			opposed := c != nil && c.IsExtreme(-end) && !c.IsExtreme(end) && len(groups) == 1
			sorted := c != nil && c.Shows(end) || direction == 0 && (m.table.IsSortedByTime() || s.Statement.Subject.Picks.Has(statement.Latest) && m.table.Order == nil && m.table.Limit == 1)
			if passed := s.passedOver(m, subject, groups, end); holds && passed != nil {
				best, holds = passed, false
			}
			tests = append(tests, Test{best.expr(), holds && !opposed, s.isCut(m.table) && !sorted})
		}
	}
	return tests
}

// passedOver returns the value of a group that comes between the subject and the one that it is said to be followed by.
func (s *search) passedOver(m measure, subject evidence.Rows, groups []evidence.Rows, end int) *operand {
	if s.Statement.Next == nil {
		return nil
	}
	named, _ := s.Statement.Next.Rows(m.table)
	if !slices.ContainsFunc(groups, func(rows evidence.Rows) bool { return slices.Equal(rows, named) }) {
		return nil
	}
	next := m.on(named)
	for _, rows := range groups {
		if o := m.on(rows); next != nil && o != nil && !rows.Within(subject) && s.compare(o, next) == end {
			return o
		}
	}
	return nil
}

func (s *search) compare(a, b *operand) int { return s.exact(a).Cmp(s.exact(b)) }

func (s *search) exact(o *operand) units.Value {
	if o.leaf != nil {
		return o.Value
	}
	q, _ := formula.Eval(o.expr(), s.Index)
	return q.Value
}

// comparison tests "Canada sold more than the USA", "SMB trails the others" and "every rep reached quota".
func (s *search) comparison(m measure, direction int) (tests []Test) {
	st, t := s.Statement, m.table
	own, narrowed := st.Subject.Narrow(t, statement.Near)
	against := func(rows evidence.Rows) []Test {
		return s.versusTest(m.on(own), m.on(rows.Without(own)), direction)
	}
	switch named := st.Against.Members; {
	case len(own) == 0:
	case len(named) > 0 && named[0].IsTime() && len(s.periodColumns(m.column)) > 1:
		return s.trend(m, direction, nil)
	case len(named) > 0 && s.isQuantified() && len(s.instead(t, named[0])) > 1:
	case len(named) > 0 && s.isQuantified() && len(own) > 1:
		base := s.instead(t, named[0])
		tests = s.quantified(t, own.Without(base).Each(), func(rows evidence.Rows) []Test { return s.versusTest(m.on(rows), m.on(base), direction) })
		if len(tests) > 0 && m.column != nil && m.column.Shows(direction*(2*count(st.Quantifier == statement.SomeRow)-1)) {
			tests[0].Cut = false // the rows that were cut are further off still
		}
		return tests
	case len(named) > 0 && narrowed && (len(named[0].Names) == 1 || st.Cues.Has(language.Total)):
		return against(s.instead(t, named[0]))
	case len(named) > 0:
	case st.Against.Picks.Has(statement.Rest) && narrowed && !st.Cues.Has(language.Total) && len(t.Body) > 2:
		return s.extreme(m, direction, nil)
	case narrowed && (st.Against.Picks.Has(statement.Rest) || st.Against.IsEmpty() && len(t.Body) == 2):
		return against(t.Body)
	case m.column != nil:
		return s.againstColumn(m, own, narrowed, direction)
	}
	return nil
}

// againstColumn compares a measure with the column that the words set it against. To reach a target is enough.
func (s *search) againstColumn(m measure, own evidence.Rows, narrowed bool, direction int) (tests []Test) {
	st := s.Statement
	for _, base := range m.table.Measures {
		if st.Against.Score(base, statement.FirmWeight) <= st.Against.Score(m.column, statement.FirmWeight) || !m.column.IsComparable(base) {
			continue
		}
		isAlike := func(c *evidence.Column) bool { return c != base && c.IsMoney() == base.IsMoney() }
		if !isAlike(m.column) && slices.ContainsFunc(m.table.Measures, isAlike) {
			continue // a quota in dollars is not missed by the number of deals
		}
		test := func(rows evidence.Rows) []Test {
			a, b := m.on(rows), s.valueOf(base, rows)
			found := s.versusTest(a, b, direction)
			if len(found) > 0 && direction > 0 && base.Classes.Has(language.Benchmark) && s.compare(a, b) == 0 {
				found[0].Holds = !st.Negated || !st.Cues.Has(language.More)
			}
			return found
		}
		if s.isQuantified() {
			tests = append(tests, s.quantified(m.table, own.Each(), test)...)
		} else if narrowed || len(own) == 1 {
			tests = append(tests, s.exclusively(m.table, own, test)...)
		}
	}
	return tests
}

// exclusively tests the subject's rows and, after "only", that no other row passes.
func (s *search) exclusively(t *evidence.Table, own evidence.Rows, test func(evidence.Rows) []Test) []Test {
	if st := s.Statement; st.Subject.Only && !st.Negated && len(own) == 1 && !t.IsDated() {
		for _, row := range t.Body.Without(own).Each() {
			if others := test(row); slices.ContainsFunc(others, Test.holds) {
				return []Test{{Expr: others[0].Expr}}
			}
		}
	}
	return test(own)
}

func (s *search) majority(m measure) []Test {
	t := m.table
	own, narrowed := s.Statement.Subject.Narrow(t, statement.Near)
	if !narrowed || len(own) == len(t.Body) || m.column != nil && !m.column.Adds() {
		return nil
	}
	tests := s.versusTest(m.on(own), m.on(t.Body.Without(own)), 1)
	for i := range tests {
		tests[i].Cut = s.isCut(t)
	}
	return tests
}

// presence tests "no jobs failed", "none was rejected", "every clinic had no-shows" and "all are in Leeds".
func (s *search) presence(m measure) []Test {
	st, t, c := s.Statement, m.table, m.column
	for _, member := range st.Subject.Members {
		kept := t.Place(member.Names[0]).Standing == evidence.Only || c != nil && c.Standing(member.Names[0]) == evidence.Only || member.IsTime() && t.Covers(c, member.Names[0])
		if _, ok := member.Rows(t); !ok && member.Strength > statement.Weak && !kept {
			return nil
		}
	}
	isZero := func(rows evidence.Rows) []Test {
		if o := m.on(rows); o != nil {
			return []Test{{Expr: o.expr(), Holds: o.size == 0}}
		}
		return []Test{{Expr: countOf(t, selection{rows: t.Body}), Holds: true}}
	}
	own, _ := st.Subject.Narrow(t, statement.Near)
	for _, member := range st.Against.Members {
		if rows, ok := member.Rows(t); ok && len(rows) == 0 && st.Relation == statement.None {
			own = nil // it has no row
		}
	}
	named := c != nil && s.ownScore(c) > 0
	switch {
	case c != nil && !c.Adds() && len(own) > 1 && st.Relation == statement.None:
	case st.Relation == statement.None && (named || len(st.Against.Members) > 0 && len(own) < len(t.Body)):
		tests := isZero(own)
		tests[0].Cut = s.isCut(t) && len(own) > 1
		return tests
	case st.Relation == statement.None:
	case len(st.Against.Members) > 0:
		if rows, ok := st.Against.Members[0].Rows(t); ok {
			weak, _ := st.Subject.Narrow(t, statement.Weak)
			return slices.Concat(isZero(own.Without(rows)), isZero(weak.Without(rows)))
		}
	case named && (!st.Cues.Has(language.Copula) || c.Adds()):
		return s.quantified(t, own.Each(), func(rows evidence.Rows) []Test {
			return []Test{{Expr: isZero(rows)[0].Expr, Holds: !isZero(rows)[0].Holds}}
		})
	}
	return nil
}

// isCut reports whether a table lacks rows that the statement speaks of.
func (s *search) isCut(t *evidence.Table) bool {
	st := s.Statement
	asked := st.AskedTop == len(t.Body) && !st.Cues.Has(language.Whole)
	return t.Cut && !st.Context.Has(language.Shown) && st.Subject.Top == 0 && !asked
}

// fields returns the sets of rows among which a member may be said to lead: with and without the weak members, within a
// time that is named around it, and without the rows that are unfinished or have no label.
func (s *search) fields(t *evidence.Table, member statement.Member) []evidence.Rows {
	subject, _ := member.Rows(t)
	near := s.without(t, member, statement.Near)
	fields := []evidence.Rows{near, s.without(t, member, statement.Weak), s.complete(t, near).Union(subject.Intersect(near))}
	for _, other := range s.Statement.Subject.Others {
		if rows, _ := other.Rows(t); other.IsTime() && len(other.Names) == 1 && subject.Within(rows) {
			fields = append(fields, near.Intersect(rows))
		}
	}
	return fields
}
