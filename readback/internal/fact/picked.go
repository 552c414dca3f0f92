package fact

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// addPicked adds the rows of "the largest", "the latest" and "the top 3".
func (s *search) addPicked(list *selections, t *evidence.Table, within evidence.Rows) {
	d := &s.Statement.Subject
	moved := s.Statement.Relation == statement.Change || s.Statement.Figure.Form == numeral.Multiple && s.Statement.Against.IsEmpty() && !s.Statement.Cues.Has(language.From)
	if len(within) < 2 || d.Picks == 0 && d.Top == 0 && !moved && !s.isSpread() {
		return
	}
	take := func(ordered []int, fromEnd bool, guesses int) {
		n := min(max(d.Top, -d.Top, 1), len(ordered))
		if fromEnd {
			ordered = ordered[len(ordered)-n:]
		}
		rows := evidence.Sorted(ordered[:n])
		if list.add(selection{rows: rows, narrowed: true, guesses: guesses, counted: n > 1}); d.Picks.Has(statement.Rest) {
			list.add(selection{rows: within.Without(rows), guesses: guesses, counted: true})
		}
	}
	if inOrder := t.InTimeOrder(within); len(inOrder) > 1 {
		if d.Picks.Has(statement.Latest) || moved {
			take(inOrder, true, 0)
		}
		if d.Picks.Has(statement.Earliest) {
			take(inOrder, false, 0)
		}
		if d.Picks.Has(statement.Previous) {
			list.add(selection{rows: s.before(t, inOrder), narrowed: true})
			if earlier := t.Earlier(inOrder[len(inOrder)-1:]); d.Has("year", statement.NearWeight) || s.Statement.Against.Has("year", statement.NearWeight) {
				for _, rows := range earlier {
					list.add(selection{rows: rows, narrowed: true})
				}
			}
		}
	}
	for _, c := range s.likeliest(t) {
		guess := s.columnGuess(c) * count(t.Order == nil || t.Order.Column != c.Index)
		if (t.Order == nil || t.Order.Column != c.Index) && s.passesOver(c) && s.Statement.OnLine == 0 {
			continue
		}
		if d.Picks.Has(statement.Greatest) || d.Top > 0 || s.isSpread() {
			take(c.Ranked(within), false, guess)
		}
		if d.Picks.Has(statement.Least) || d.Top < 0 {
			take(c.Ranked(within), true, guess)
		}
	}
}

// before returns the row before the one that a move ends at, or else the last but one.
func (s *search) before(t *evidence.Table, inOrder []int) evidence.Rows {
	for _, m := range s.Statement.Against.Members {
		rows, _ := m.Rows(t)
		for _, shown := range s.shown[:s.Statement.OnLine] {
			if shown != nil && shown.Terms[0].Table == t && shown.Terms[0].Rows.Within(rows) {
				rows = shown.Terms[0].Rows // "Q4" of which year
			}
		}
		if at := slices.IndexFunc(inOrder, rows.Has); at > 0 {
			return evidence.Rows{inOrder[at-1]}
		}
	}
	return evidence.Rows{inOrder[len(inOrder)-2]}
}

// addLimited adds the rows that meet a bound in the sentence, and those on one side of another column.
func (s *search) addLimited(list *selections, t *evidence.Table, within evidence.Rows) {
	st := s.Statement
	if len(within) < 2 {
		return
	}
	columns := s.likeliest(t)
	for _, limit := range slices.Concat(st.Limits, s.values(), s.askedLimits()) {
		for _, c := range append(slices.Clip(columns), slices.DeleteFunc(slices.Clone(t.Columns), func(c *evidence.Column) bool { return c.Kind != evidence.Key || !c.GroupKey || !limit.Figure.IsBound() })...) {
			if rows, ok := meeting(c, within, limit); ok && !slices.ContainsFunc(columns, func(rival *evidence.Column) bool {
				_, fits := meeting(rival, within[:1], limit)
				return fits && limit.Subject.Score(rival, statement.NearWeight) > limit.Subject.Score(c, statement.NearWeight)
			}) {
				where := &formula.Where{Limits: []units.Value{limit.Figure.Value}}
				if limit.Upper != nil {
					where.Limits = append(where.Limits, limit.Upper.Figure.Value)
				}
				if len(rows) > 0 || limit.Figure.IsBound() {
					list.add(selection{rows: rows, counted: true, where: where})
				}
			}
		}
	}
	rose := count(st.Cues.Has(language.Up, language.More, language.Outdo, language.Profit, language.Attain)) - count(st.Cues.Has(language.Down, language.Less, language.Trail, language.Loss))
	if elliptic := st.Figure.InWords && !st.Subject.HasFirmWords(); rose == 0 && elliptic {
		rose = 1
	}
	if rose == 0 || !st.Figure.IsPlain() && !st.Figure.InWords || len(st.Limits) > 0 {
		return
	}
	for _, a := range columns {
		side := rose
		if st.Cues.Has(language.Quality) {
			side *= cmp.Or(a.Quality(), -1)
		}
		for _, b := range columns {
			if a == b && a.HasNegatives() || a != b && a.IsComparable(b) && (b.IsBaseOf(a) || st.Against.Score(b, statement.FirmWeight) > st.Against.Score(a, statement.FirmWeight)) {
				rows := within.Where(func(row int) bool { return order(a, b, row) == side })
				list.add(selection{rows: rows, counted: true, where: &formula.Where{}})
			}
		}
	}
}

// values returns the exact figures that may choose rows, as the 1 of "15 countries have one customer" does.
func (s *search) values() (list []*statement.Statement) {
	for i, other := range s.Statement.Nearby[:s.Statement.OnLine] {
		if s.Statement.Figure.IsPlain() && s.shown[i] == nil && other.Start > s.Statement.Start && len(other.Subject.Counted())+count(other.Figure.Is(1)) > 0 && !other.Base {
			list = append(list, other)
		}
	}
	return list
}

// meeting returns the rows whose cell is within a bound or a range, and false if the units rule the column out.
func meeting(c *evidence.Column, within evidence.Rows, limit *statement.Statement) (rows evidence.Rows, ok bool) {
	ok = Suits(limit.Figure, c) && (!limit.Figure.IsBound() || MayBound(limit.Figure, c))
	rows = within.Where(func(row int) bool {
		q, has := c.Value(row)
		outcome := limit.Figure.Compare(q)
		if limit.Upper != nil {
			outcome = limit.Figure.Holds(limit.Upper.Figure.Number, q.Value, limit.Figure.UnitFor(q))
		}
		ok = ok && outcome != numeral.UnitMismatch
		return has && outcome == numeral.Agree
	})
	return rows, ok
}

// order compares two columns on a row, or one with zero. It is 0 where either has no number.
func order(a, b *evidence.Column, row int) int {
	x, okA := a.Value(row)
	y, okB := b.Value(row)
	switch {
	case !okA || !okB:
		return 0
	case a == b:
		return x.Value.Sign()
	}
	return x.Value.Cmp(y.Value)
}

// addKeyed adds the rows whose number another figure of the sentence gives: "four or five stars", "the most common basket is 2 tracks".
func (s *search) addKeyed(list *selections, t *evidence.Table, within evidence.Rows) {
	for _, c := range t.Columns {
		together := selection{counted: true, where: &formula.Where{}}
		for i, other := range s.Statement.Nearby[:s.Statement.OnLine] {
			if c.Kind != evidence.Key || s.shown[i] != nil && s.shown[i].Terms[0].Column != c || other.Figure.IsBound() || other.Figure.IsRelative() && !Suits(other.Figure, c) {
				continue
			}
			if rows, _ := meeting(c, within, other); len(rows) > 0 {
				list.add(selection{rows: rows, narrowed: true, where: &formula.Where{Limits: []units.Value{other.Figure.Value}}})
				together.rows, together.where.Limits = together.rows.Union(rows), append(together.where.Limits, other.Figure.Value)
			}
		}
		if len(together.rows) > 1 {
			list.add(together)
		}
	}
}

// addStreaks adds each run of periods in which a measure moved one way: "three years running".
func (s *search) addStreaks(list *selections, t *evidence.Table, within evidence.Rows) {
	st := s.Statement
	way := count(st.Cues.Has(language.Up)) - count(st.Cues.Has(language.Down))
	if !st.Cues.Has(language.Streak) || way == 0 {
		return
	}
	inOrder := t.InTimeOrder(within)
	for _, c := range s.likeliest(t) {
		for start, end := 1, 1; end <= len(inOrder); end++ {
			if end < len(inOrder) && c.Compare(inOrder[end], inOrder[end-1]) == way {
				continue
			}
			if end-start > 1 {
				list.add(selection{rows: evidence.Sorted(inOrder[start:end]), counted: true, guesses: s.columnGuess(c)})
			}
			start = end + 1
		}
	}
}

// addComplete adds the rows that are left without a period that is not over, and without those that have no label.
func (s *search) addComplete(list *selections, t *evidence.Table, within evidence.Rows, narrowed bool) {
	rows := s.complete(t, within)
	if len(rows) > 1 && slices.ContainsFunc(t.Columns, func(c *evidence.Column) bool { return c.GroupKey }) {
		list.add(selection{rows: rows, narrowed: narrowed, counted: true, guesses: count(!s.Statement.Vague && !s.Statement.Subject.Has("complet", statement.NearWeight))})
	}
}

// addOneYear adds the rows that "Q3" stands for where several years have one: those of the latest, and of a year that is named around it.
func (s *search) addOneYear(list *selections, t *evidence.Table, named evidence.Rows) {
	d := &s.Statement.Subject
	at, inOrder := slices.IndexFunc(d.Members, statement.Member.IsTime), t.InTimeOrder(named)
	if at < 0 || len(inOrder) < 2 || d.Members[at].Names[0].Periods[0].HasYear() {
		return
	}
	yearOf := func(row int) int { p, _ := t.Period(row); return p.From.Year }
	year := yearOf(inOrder[len(inOrder)-1])
	for _, m := range slices.Backward(d.Others) {
		if m.IsTime() && m.Names[0].Periods[0].HasYear() {
			list.add(selection{rows: named.Where(func(row int) bool { return yearOf(row) == m.Names[0].Periods[0].From.Year }), narrowed: true})
		}
	}
	list.add(selection{rows: named.Where(func(row int) bool { return yearOf(row) == year }), narrowed: true})
}

// askedLimits returns the question's bounds, which an answer need not repeat: "How many shops sold over 50?" "Three."
func (s *search) askedLimits() (list []*statement.Statement) {
	for _, given := range s.Given {
		if given.Side() != 0 && len(s.Statement.Limits) == 0 {
			list = append(list, &statement.Statement{Figure: given})
		}
	}
	return list
}

func (s *search) complete(t *evidence.Table, within evidence.Rows) evidence.Rows {
	return within.Where(func(row int) bool {
		p, _ := t.Period(row)
		return !s.isUnfinished(p) && !t.IsUnlabelled(row)
	})
}
