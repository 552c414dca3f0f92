package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// direction is the statement's for a column's numbers, or 0 if it may be either.
func (s *search) direction(c *evidence.Column) int {
	st := s.Statement
	switch {
	case st.Moved != 0:
		return st.Direction * st.Moved
	case st.Relation == statement.Extreme && c != nil && isDuration(c) && st.Direction == 0 && st.Subject.Has("slowest", 0) != st.Subject.Has("fastest", 0):
		return 2*count(st.Subject.Has("slowest", 0)) - 1
	case st.ByQuality:
		return st.Direction * c.Quality()
	case c == nil:
		return st.Direction
	case st.Relation == statement.Extreme && s.namesContrast(c), c.IsRank(), // the first place has the least number
		st.Relation == statement.Extreme && st.Cues.Has(language.Outdo, language.Trail) && c.Quality() < 0,
		st.Cues.Has(language.Outdo) && (c.Classes.Has(language.TimeNoun)):
		return 0
	}
	return st.Direction
}

// gauges returns the measures that a statement in words may be about: the columns that it names best, with its figure's.
// If it names none, it may be about any, about the quotient of two, or about the number of rows.
func (s *search) gauges(shown *Fact) (list []measure) {
	st, best := s.Statement, 0
	var columns []*evidence.Column
	timed := st.Cues.Has(language.Speed) && st.Moved == 0 && !st.Cues.Has(language.Up, language.Down) && s.hasDuration()
	for _, t := range s.Index.Results {
		for _, c := range t.Columns {
			if st.Cues.Has(language.Length) && (c.IsMoney() || c.Statistic == evidence.Count) || timed && !isDuration(c) {
				continue
			}
			if slices.ContainsFunc(st.Subject.Members, func(m statement.Member) bool {
				return m.IsTime() && m.Own && len(m.Names) == 1 && st.Relation != statement.Trend && c.Standing(m.Names[0]) == evidence.Absent
			}) {
				continue
			}
			score := s.ownScore(c)
			if c.Kind != evidence.Measure && (c.Kind != evidence.Text || score == 0 || !c.HoldsNumbers()) || score < best {
				continue
			}
			if score > best {
				columns, best = nil, score
			}
			columns = append(columns, c)
		}
	}
	columns = s.ofKind(columns, best > 0)
	if shown != nil {
		own := shown.Terms[0].Column
		if shown.Shape != Plain || own == nil || shown.Terms[0].Counts() {
			return nil // it ranks by something that no column holds
		}
		if st.Evidence.Figure.IsPlain() && (best == 0) || own.Kind == evidence.Key {
			shown = nil // a count may only describe its subject
		} else if best == 0 && !st.Apart || best > 0 && slices.Contains(columns, own) {
			columns = nil
		}
		if own.Kind != evidence.Key && shown != nil {
			columns = append(columns, own)
		}
	}
	if st.Relation == statement.Extreme && shown == nil && !st.Cues.Has(language.Degree) {
		columns = append(columns, s.rankedBy()...)
	}
	if st.Relation == statement.Extreme && st.Moved != 0 {
		return s.changesOf(columns)
	}
	if shown == nil && s.asksForQuotient() {
		for _, t := range s.Index.Results {
			list = append(list, s.quotients(t, func(a, b *evidence.Column) bool {
				isPart := a.IsComparable(b) && s.sum(a, t.Body) != nil && s.sum(b, t.Body) != nil && s.compare(s.sum(a, t.Body), s.sum(b, t.Body)) < 0
				named := slices.Contains(columns, a) || slices.Contains(columns, b) && len(t.Measures) == 2
				return named && (isPart || !b.IsMoney() && (!a.IsComparable(b) || !st.Cues.Has(language.Share)))
			})...)
		}
		if best > 0 && len(list) > 0 || st.Relation != statement.Extreme || !st.Subject.Has("shar", statement.FirmWeight) { // "the biggest share" may be of a column's total
			return list
		}
	}
	for _, c := range columns {
		list = append(list, s.numbersOf(c)...)
	}
	for _, t := range s.Index.Results {
		if shown == nil && !timed && !st.Cues.Has(language.Length) && (best == 0 || st.ByQuality || st.Direction == 0 && st.Relation == statement.Extreme || columns[0].Kind == evidence.Text) {
			list = append(list, s.unnamedGauges(t)...)
		}
	}
	return list
}

// rankedBy returns the measure that picked each result which was cut to one row. "The biggest order" is so by that.
func (s *search) rankedBy() (columns []*evidence.Column) {
	for _, t := range s.Index.Results {
		if t.Cut && len(t.Body) == 1 && t.Order != nil && t.Columns[t.Order.Column].Kind == evidence.Measure {
			columns = append(columns, t.Columns[t.Order.Column])
		}
	}
	return columns
}

// ownScore says how well the firm words name a column. A word of its own name counts for more than any of its lineage.
func (s *search) ownScore(c *evidence.Column) (score int) {
	st := s.Statement
	for _, w := range st.Subject.Words {
		if w.Weight >= statement.FirmWeight && c.Has(w.Sense) && (st.Relation != statement.Comparison || !st.Against.Has(w.Sense, statement.FirmWeight) || len(st.Against.Members) > 0) {
			score += 1 + 3*count(c.Words.Has(w.Sense)) + count(len(c.Words) == 1 && c.Table.SQL != "")
		}
	}
	switch {
	case st.Cues.Has(language.Share, language.Average, language.Per) && st.Relation != statement.Majority && slices.ContainsFunc(c.Table.Measures, (*evidence.Column).IsAverage):
		return (score + 10) * count(c.IsAverage() || c.Classes.Has(language.Share))
	case c.IsMoney() && (st.Subject.Has("earn", statement.FirmWeight) || st.Relation != statement.None && slices.ContainsFunc(st.Subject.Words, s.isUnnamedMoney)):
		return score + 6
	}
	return score
}

// numbersOf returns a column as a measure. Where a cell is text such as "9.6 (60)", its last number is another.
func (s *search) numbersOf(c *evidence.Column) []measure {
	t := c.Table
	list := []measure{{table: t, column: c, on: func(rows evidence.Rows) *operand { return s.valueOf(c, rows) }}}
	last := func(rows evidence.Rows) *operand {
		if len(rows) != 1 {
			return nil
		}
		cell := ref(c, rows)
		numbers, _ := s.Index.Numbers(t.ID, rows[0], c.Index)
		cell.Part = max(len(numbers)-1, 0)
		return s.leaf(cell, c, rows)
	}
	if len(t.Body) > 0 {
		if numbers, _ := s.Index.Numbers(t.ID, t.Body[0], c.Index); len(numbers) > 1 {
			list = append(list, measure{table: t, column: c, on: last})
		}
	}
	return list
}

func (s *search) unnamedGauges(t *evidence.Table) (list []measure) {
	if st := s.Statement; !slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.Statistic != "" }) && (st.Relation != statement.Comparison || !s.isQuantified()) {
		list = append(list, measure{table: t, on: func(rows evidence.Rows) *operand { return s.leaf(countOf(t, selection{rows: rows}), nil, rows) }})
	}
	if st := s.Statement; st.Relation <= statement.Trend && !st.Cues.Has(language.Frequency) {
		list = append(list, s.quotients(t, func(a, b *evidence.Column) bool {
			return b.Statistic == evidence.Count || a.IsComparable(b) && !st.Cues.Has(language.Degree) || st.ByQuality
		})...)
	}
	return list
}

// quotients returns those of a table's totals that make sense as a rate.
func (s *search) quotients(t *evidence.Table, isRate func(a, b *evidence.Column) bool) (list []measure) {
	for _, a := range s.likeliest(t) {
		for _, b := range s.likeliest(t) {
			if a != b && a.IsTally() && b.IsTally() && !slices.Contains(s.periodColumns(a), b) && !a.IsBaseOf(b) && isRate(a, b) {
				on := func(rows evidence.Rows) *operand { return s.apply(divide, s.sum(a, rows), s.sum(b, rows)) }
				list = append(list, measure{table: t, column: a, on: on})
			}
		}
	}
	return list
}

// asksForQuotient reports whether a statement is about a rate or a mean that no column holds.
func (s *search) asksForQuotient() bool {
	st := s.Statement
	held := slices.ContainsFunc(s.Index.Results, func(t *evidence.Table) bool {
		return slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.IsAverage() || c.Classes.Has(language.Share) })
	})
	return !held && st.Cues.Has(language.Share, language.Average, language.Per) && st.Relation != statement.Majority
}

// changesOf returns how far each column moved, in amount and in proportion, in a result that has it for two periods.
func (s *search) changesOf(columns []*evidence.Column) (list []measure) {
	st := s.Statement
	for _, c := range columns {
		if c.HoldsChanges() && c.Classes.Has(language.Flow, language.Up, language.Down) {
			return nil // the rows may be ranked by that
		}
		level := s.numbersOf(c)[0]
		for _, op := range []*operation{subtract, change} {
			if op == subtract && st.Cues.Has(language.Share) || len(s.periodColumns(c)) != 2 {
				continue
			}
			list = append(list, measure{table: c.Table, column: c, on: func(rows evidence.Rows) *operand {
				points := s.timeline(level, rows)
				return s.apply(op, points[1].value, points[0].value)
			}})
		}
	}
	return list
}

// ofKind keeps the counts for "the most common", and the other columns for "worth the most".
func (s *search) ofKind(columns []*evidence.Column, named bool) []*evidence.Column {
	st, kept := s.Statement, slices.Clone(columns)
	isCount := func(c *evidence.Column) bool { return c.Statistic == evidence.Count }
	switch {
	case !named && st.Subject.Has("number", statement.FirmWeight):
		return slices.DeleteFunc(kept, func(c *evidence.Column) bool { return c.IsMoney() || !c.IsTally() })
	case st.Cues.Has(language.Frequency) && (named || !slices.ContainsFunc(columns, (*evidence.Column).IsAverage)):
		kept = slices.DeleteFunc(kept, func(c *evidence.Column) bool { return !isCount(c) })
	case st.Subject.Has("amount", statement.FirmWeight):
		kept = slices.DeleteFunc(kept, isCount)
	}
	if len(kept) == 0 {
		return columns
	}
	return kept
}

func isDuration(c *evidence.Column) bool { return c.Unit.Dimension() == units.Duration }

func (s *search) hasDuration() bool {
	return slices.ContainsFunc(s.Index.Results, func(t *evidence.Table) bool { return slices.ContainsFunc(t.Measures, isDuration) })
}

// isUnnamedMoney reports whether a word speaks of money that no column is named for.
func (s *search) isUnnamedMoney(w statement.Word) bool {
	return w.Weight >= statement.FirmWeight && w.Classes.Has(language.Money) && !s.Index.Knows(w.Sense)
}
