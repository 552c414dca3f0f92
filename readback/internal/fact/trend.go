package fact

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// A point is a measure's value in one period.
type point struct {
	period.Period
	value *operand
}

// periodColumns returns c and its twins in time order, in a result that has a column for each period.
func (s *search) periodColumns(c *evidence.Column) (columns []*evidence.Column) {
	if c == nil {
		return nil
	}
	for _, other := range c.Table.Measures {
		if _, dated := other.Span(); dated && slices.Equal(other.Words, c.Words) {
			columns = append(columns, other)
		}
	}
	slices.SortStableFunc(columns, func(a, b *evidence.Column) int { return count(b.IsBaseOf(a)) - count(a.IsBaseOf(b)) })
	return columns
}

// timeline returns a measure's values on some rows, earliest first.
func (s *search) timeline(m measure, rows evidence.Rows) (points []point) {
	if columns := s.periodColumns(m.column); len(columns) > 1 {
		for _, c := range columns {
			span, _ := c.Span()
			points = append(points, point{span, s.valueOf(c, rows)})
		}
		return points
	}
	for inOrder := m.table.InTimeOrder(rows); len(inOrder) > 0; {
		p, _ := m.table.Period(inOrder[0])
		n := 1
		for ; n < len(inOrder); n++ {
			if q, _ := m.table.Period(inOrder[n]); q != p {
				break
			}
		}
		points, inOrder = append(points, point{p, m.on(evidence.Sorted(inOrder[:n]))}), inOrder[n:]
	}
	return points
}

// trend tests "wins fell in March", "grew every month", "rose in every region" and "climbed to $2.3M".
func (s *search) trend(m measure, direction int, shown *Fact) []Test {
	st, t := s.Statement, m.table
	if st.Evidence != nil && st.Evidence.From != nil {
		return nil // its own two figures show it
	}
	labelled := statement.Description{Members: slices.DeleteFunc(slices.Clone(st.Subject.Members), statement.Member.IsTime)}
	moves := func(rows evidence.Rows) []Test { return s.moves(s.timeline(m, rows), direction, shown) }
	own, narrowed := labelled.Narrow(t, statement.Near)
	if at := slices.IndexFunc(t.Columns, func(c *evidence.Column) bool { return c.Kind == evidence.Text }); at >= 0 && s.isQuantified() {
		return s.quantified(t, t.Columns[at].Groups(own), moves)
	}
	if weak, _ := labelled.Narrow(t, statement.Weak); !narrowed && len(weak) < len(own) {
		return slices.Concat(moves(weak), moves(own))
	}
	return moves(own)
}

// moves returns a test for each step along a timeline that the statement may mean.
func (s *search) moves(points []point, direction int, shown *Fact) (tests []Test) {
	st := s.Statement
	step := func(from, to int) []Test {
		if from < 0 || from >= to {
			return nil
		}
		return s.versusTest(points[to].value, points[from].value, direction)
	}
	first, last, dated := within(points, st.Subject.Members)
	since, until, based := within(points, st.Against.Members)
	if at := slices.IndexFunc(points, func(p point) bool { return shown != nil && p.value != nil && sameExpr(p.value.expr(), shown.Expr) }); at >= 0 {
		first, last, dated = at, at, true
	}
	switch {
	case first < 0 || since < 0:
		return nil
	case dated && len(st.Subject.Members) > 0 && len(st.Subject.Members[0].Names) > 1 && (st.Steady || st.Cues.Has(language.Each)):
		return s.everyStep(points, max(first-1, 0), last, step) // "in both May and June"
	case st.Steady:
		return s.everyStep(points, cmp.Or(since, first*count(!based && first < last)), last, step)
	case based:
		return slices.Concat(step(since, last), step(until, last), step(since, last-count(!dated && s.isUnfinished(points[last].Period))))
	case dated && first == last && (shown == nil || shown.Terms[0].Table.SQL != "" && !st.Same && !st.Cues.Has(language.Until) && !st.Context.Has(language.Previous)):
		yearAgo := slices.IndexFunc(points, func(p point) bool {
			return p.From.Month == points[last].From.Month && p.From.Year == points[last].From.Year-1
		})
		return slices.Concat(step(last-1, last), step(yearAgo, last))
	}
	// It does not say from when, so any earlier value will do.
	for to := last; to >= first; to-- {
		for from := to - 1; from >= 0 && (from == to-1 || to == last && !st.Context.Has(language.Previous)); from-- {
			tests = append(tests, step(from, to)...)
		}
	}
	return tests
}

// everyStep returns the first step that goes the other way, or else the last. A period that is not over may be left out.
func (s *search) everyStep(points []point, first, last int, step func(from, to int) []Test) (tests []Test) {
	for to := first + 1; to <= last; to++ {
		if to == last && len(tests) > 0 && s.isUnfinished(points[to].Period) {
			break
		}
		if tests = step(to-1, to); len(tests) > 0 && !tests[0].Holds {
			break
		}
	}
	return tests
}

func (s *search) isUnfinished(p period.Period) bool {
	return p.HasYear() && p.Contains(s.Index.Calendar.Today())
}

// within returns the first and the last point of the time that some members name: all if they name none, and -1 if it has no point.
func within(points []point, members []statement.Member) (first, last int, named bool) {
	at := slices.IndexFunc(members, func(m statement.Member) bool { return m.IsTime() && m.Strength > statement.Weak })
	if at < 0 {
		return min(0, len(points)-1), len(points) - 1, false
	}
	first = -1
	for i, p := range points {
		names := members[at].Names
		if slices.ContainsFunc(names, func(n *evidence.Name) bool {
			return p.Overlaps(n.Periods[0]) || len(names) == 1 && slices.ContainsFunc(n.Periods, p.Overlaps)
		}) {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	return first, last, true
}

// addSteps adds how far a column moved from one period to the next, on average.
func (s *search) addSteps() {
	st := s.Statement
	if st.Per == "" || !st.Cues.Has(language.Up, language.Down, language.Change) {
		return
	}
	for _, t := range s.Index.Results {
		rows, _ := st.Subject.Narrow(t, statement.Firm)
		inOrder := t.InTimeOrder(rows)
		if len(inOrder) < 3 || len(inOrder) > mostRows || t.HasLabels() {
			continue
		}
		for _, c := range s.likeliest(t) {
			step := func(from, to int) *operand {
				return s.apply(subtract, s.sum(c, evidence.Rows{inOrder[to]}), s.sum(c, evidence.Rows{inOrder[from]}))
			}
			if whole := step(0, len(inOrder)-1); whole != nil {
				steps := countOf(t, selection{rows: evidence.Sorted(inOrder[1:])})
				s.offerWorked(binary('/')(whole.expr(), steps), whole, s.columnGuess(c))
			}
		}
	}
}
