package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// likeliest returns the measures that arithmetic is tried on.
func (s *search) likeliest(t *evidence.Table) []*evidence.Column {
	if len(t.Measures) <= mostColumns {
		return t.Measures
	}
	columns := slices.Clone(t.Measures)
	slices.SortStableFunc(columns, func(a, b *evidence.Column) int {
		return s.score(b, statement.ContextWeight) - s.score(a, statement.ContextWeight)
	})
	return columns[:mostColumns]
}

// score says how well all the statement's words of at least a weight name a column.
func (s *search) score(c *evidence.Column, weight int) int {
	return s.Statement.Subject.Score(c, weight) + s.Statement.Against.Score(c, weight)
}

// passesOver reports whether the statement's firm words name some column, and none of its words names c.
func (s *search) passesOver(c *evidence.Column) bool {
	named := func(other *evidence.Column) bool {
		return s.score(other, statement.FirmWeight) > 0
	}
	return c.Kind != evidence.Measure || s.score(c, statement.NearWeight) == 0 && slices.ContainsFunc(c.Table.Measures, named)
}

// isShownBeside reports whether another figure of the sentence or row comes from c.
func (s *search) isShownBeside(c *evidence.Column) bool {
	return slices.ContainsFunc(s.shown[:s.Statement.OnLine], func(f *Fact) bool { return f != nil && f.Terms[0].Column == c })
}

// columnGuess is 0 for the columns that the statement names best, or that the figure beside it comes from.
func (s *search) columnGuess(c *evidence.Column) int {
	return remember(&s.guessed, c, func() int {
		if s.Statement.Subject.Has("profit", statement.NearWeight) && !s.Index.Knows("profit") && slices.ContainsFunc(c.Table.Measures, c.IsCostOf) {
			return 0
		}
		if model := s.versus(); model != nil {
			return count(model.Shape != Plain || model.Terms[0].Column != c && !c.IsBaseOf(model.Terms[0].Column))
		}
		if !c.IsMoney() && s.speaksOfMoney(c) {
			return 1 + count(s.isOutscored(c))
		}
		return count(s.isOutscored(c)) * (1 + count(s.passesOver(c)))
	})
}

// versus returns the fact of the 10 in "10 versus 14", which the 14 is measured like.
func (s *search) versus() *Fact {
	st := s.Statement
	if st.Figure == nil || !st.Subject.Picks.Has(statement.Other) {
		return nil
	}
	at := slices.IndexFunc(st.Nearby[:st.OnLine], func(other *statement.Statement) bool {
		return other.Start < st.Start && other.Figure.Unit == st.Figure.Unit
	})
	if at >= 0 && s.shown[at] != nil && s.shown[at].Terms[0].Column != nil {
		return s.shown[at]
	}
	return nil
}

func (s *search) isOutscored(c *evidence.Column) bool {
	st := s.Statement
	rivals := func(beats func(rival *evidence.Column) bool) bool {
		return slices.ContainsFunc(c.Table.Measures, beats)
	}
	named := func(c *evidence.Column) bool {
		return slices.ContainsFunc(c.Words, func(w language.Sense) bool { return st.Subject.Has(w, statement.FirmWeight) })
	}
	switch marker := c.Marker(); {
	case isShare(st) && st.Against.Score(c, statement.FirmWeight) > 0 && marker.Text == "": // "11% of bookings" may be a share of their total
		return rivals(func(rival *evidence.Column) bool {
			return rival.Adds() && s.score(rival, statement.FirmWeight) > s.score(c, statement.FirmWeight)
		})
	case marker.Text != "" && !st.Subject.Has(marker.Sense, statement.FirmWeight):
		return rivals(func(rival *evidence.Column) bool { return c != rival && rival.IsComparable(c) })
	case st.Relation == statement.Change && st.Figure.IsRelative() && rivals(named):
		return !named(c) || rivals(func(rival *evidence.Column) bool {
			return st.Subject.Score(rival, statement.FirmWeight) > st.Subject.Score(c, statement.FirmWeight)
		})
	case !st.Aside && s.isShownBeside(c) && !s.passesOver(c):
		return false
	}
	score := func(c *evidence.Column) int {
		n := st.Subject.Score(c, statement.ContextWeight)
		if i := slices.IndexFunc(s.shown[:st.OnLine], func(f *Fact) bool { return f != nil && f.Terms[0].Column == c }); i >= 0 {
			n += max(statement.NearWeight+2-i*count(st.Aside), 1)
		}
		return n
	}
	own := score(c)
	return rivals(func(rival *evidence.Column) bool {
		isBase := rival.IsBaseOf(c) || st.Against.Score(rival, statement.FirmWeight) > st.Against.Score(c, statement.FirmWeight)
		competes := rival.IsAverage() == c.IsAverage() && (rival.IsComparable(c) || st.Figure.IsRelative())
		return score(rival) > own && !isBase && competes
	})
}

// baseGuess is 0 if the statement's words point to b as what a is set against.
func (s *search) baseGuess(a, b measure) int {
	st := s.Statement
	against := func(c *evidence.Column) bool { return st.Against.Score(c, statement.FirmWeight) > 0 }
	ofRows := slices.ContainsFunc(st.Against.Members, func(m statement.Member) bool {
		rows, _ := m.Rows(a.table)
		return len(rows) > 0
	})
	switch {
	case ofRows && st.Relation == statement.Change:
		return 2
	case b.column == nil:
		perRow := st.Subject.Statistic == evidence.Mean || len(st.Against.Words) > 0 && b.table.Things.Has(st.Against.Words[0].Sense)
		return when(perRow && a.table == b.table, 2)
	case against(b.column):
		return count(a.table != b.table && slices.ContainsFunc(a.table.Measures, func(c *evidence.Column) bool { return c != a.column && against(c) }))
	case a.column == nil:
		return 1
	case slices.ContainsFunc(b.table.Measures, against):
		return 2
	}
	return count(!s.isUsualBase(a.column, b.column))
}

// isUsualBase reports whether b is what a is set against when no more is said.
func (s *search) isUsualBase(a, b *evidence.Column) bool {
	st := s.Statement
	switch {
	case st.Subject.Has("profit", statement.NearWeight) && a.IsCostOf(b):
		return true
	case st.Subject.Opposite:
		return a.IsComparable(b)
	case st.Relation == statement.Change:
		return a.IsComparable(b) && (b.IsBaseOf(a) || !a.IsBaseOf(b) && len(b.Table.Measures) <= 3 && a.Table == b.Table)
	case st.Subject.Statistic == evidence.Mean:
		return b.IsTally() && !b.IsMoney()
	case st.Subject.Each && !st.Figure.IsRelative():
		return !b.IsMoney()
	}
	if len(a.Table.Rows) == 0 || len(b.Table.Rows) == 0 {
		return false
	}
	// A rate is of the nearest whole that holds its part.
	named := st.Subject.Score(b, statement.FirmWeight) < st.Subject.Score(a, statement.FirmWeight)
	x, _ := a.Value(0)
	y, _ := b.Value(0)
	holds := a.IsComparable(b) && (b.Classes.Has(language.Total) || named && y.Value.Cmp(x.Value) > 0)
	return st.Figure.IsRelative() && (b.IsBaseOf(a) || holds)
}

// speaksOfMoney reports whether a share is said to be of money that no column is named for, as bookings are, where c's table has some.
func (s *search) speaksOfMoney(c *evidence.Column) bool {
	st := s.Statement
	return st.Figure != nil && isShare(st) && slices.ContainsFunc(c.Table.Measures, (*evidence.Column).IsMoney) && slices.ContainsFunc(st.Against.Words, s.isUnnamedMoney)
}
