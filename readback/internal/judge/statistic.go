package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

const noMedian = "which is not computed as a median; select the rows, and cite median() of them"

// otherStatistic finds a sum that is called an average, a level that is called a change, and the like.
func otherStatistic(s *statement.Statement, f *fact.Fact) string {
	if how := otherArithmetic(s, f); how != "" {
		return how
	}
	t := f.Terms[0]
	if f.Shape != fact.Plain || t.Column == nil || s.Figure == nil || t.Counts() {
		return ""
	}
	c, actual := t.Column, t.Column.Statistic
	if !t.IsCell() {
		actual = evidence.Statistic(t.Func)
	} else if actual == "" {
		actual = c.NamedStatistic()
	}
	extreme := t.IsCell() && (actual == evidence.Min || actual == evidence.Max)
	summed := actual == evidence.Sum || actual == evidence.Count
	noMean := summed || extreme || actual == evidence.Median && s.Subject.Has("averag", statement.FirmWeight)
	ungrouped := len(t.Table.Body) == 1 && !t.Table.HasLabels()
	switch said := s.Subject.Statistic; {
	case said == evidence.Median && (summed || extreme || actual == evidence.Mean):
		return noMedian
	case said == evidence.Mean && noMean && !c.Classes.Has(language.Per, language.Periodic) && !s.Subject.Picks.Has(statement.Greatest|statement.Least):
		return "which is not computed as an average"
	case said == evidence.Mean && s.Figure.IsBound() && c.IsTally() && actual != evidence.Mean && slices.ContainsFunc(t.Table.Measures, (*evidence.Column).IsAverage):
		return "which is not computed as an average"
	case said == evidence.Sum && actual == evidence.Mean && t.IsCell() && !s.Context.Has(language.Average, language.Per) && s.Subject.Has("total", statement.FirmWeight):
		return "and not a total"
	case said == evidence.Sum && extreme && s.Subject.Has("total", statement.FirmWeight) && !c.Lineage.Has("total") && !s.Context.Has(language.Most, language.Least) && s.Subject.Picks == 0:
		return "and not a total"
	case extreme && actual == evidence.Max && c.Kind == evidence.Measure && s.Subject.Picks.Has(statement.Latest) && !s.Context.Has(language.Most):
		return "which is the greatest, and not the latest"
	case ungrouped && t.IsCell() && isOtherEnd(s, c):
		return "which is from the other end"
	case s.Subject.Size > 1 && t.Table.InnerLimit > 1 && s.Subject.Top != 0 && s.Subject.Size != t.Table.InnerLimit && ungrouped:
		return fmt.Sprintf("which takes %d rows and not %d", t.Table.InnerLimit, s.Subject.Size)
	case s.Relation == statement.Change && s.Direction != 0 && !c.HoldsChanges() && (actual != evidence.Count || len(s.Against.Members) > 0 || s.Cues.Has(language.More, language.Less, language.By)):
		return "which is a level, and not a change"
	case actual == evidence.Mean && t.IsCell() && !s.Context.Has(language.Average) && (hasOwnExtreme(s, t.Table) || boundsEachThing(s, t.Table)):
		return "which is an average, and not the greatest or the least"
	case isCalledExtreme(s) && isShortOfExtreme(s, f):
		return "which is not the greatest or the least"
	case isOtherLength(s, c):
		return "which is for another length of time"
	case actual == evidence.Sum && t.IsCell() && isOfOneThing(s, t.Table):
		return "which is a total, and not one row's"
	case actual == evidence.Sum && ungrouped && (s.Subject.Each || isPerThing(s, c)) && !s.Figure.IsBound():
		return "which is the total, and not each one's"
	case summed && s.Cues.Has(language.Periodic) && len(s.Against.Words) > 0 && !c.IsPeriodic():
		return "which is the total, and not a rate"
	}
	return ""
}

// otherArithmetic is the part of otherStatistic that applies to a formula of any shape.
func otherArithmetic(s *statement.Statement, f *fact.Fact) string {
	t, said := f.Terms[0], s.Subject.Statistic
	isAmount := s.Figure != nil && s.Relation == statement.Level && !s.Figure.IsRelative()
	calledTotal := t.Func == formula.Avg && said == evidence.Sum
	switch {
	case isOtherGrain(s, f):
		return "which is for another length of time"
	case isMeanOfAll(f) && !s.Context.Has(language.Average, language.Per) && (calledTotal || isCalledEnd(s, t.Table)):
		return "which is an average, and the sentence does not say so"
	case isSizeOfMove(s, f):
		return "which is a change, and not a level"
	case isAmount && said == evidence.Median && f.Shape != fact.Plain && t.Func == formula.Sum:
		return noMedian
	}
	return ""
}

// isMeanOfAll reports whether a fact is one mean for a whole result, so that there is no other to rank it against.
func isMeanOfAll(f *fact.Fact) bool {
	t, last := f.Terms[0], f.Terms[len(f.Terms)-1]
	if t.Column == nil || len(t.Table.Body) > 1 || t.Table.HasLabels() || t.Table.IsDated() || t.Table.InnerLimit > 0 {
		return f.Shape == fact.Plain && t.Func == formula.Avg && len(t.Rows) == len(t.Table.Body) && len(t.Rows) > 1
	}
	overCount := f.Shape == fact.Ratio && len(f.Terms) == 2 && t.Column.Statistic == evidence.Sum && last.Column != nil && last.Column.Statistic == evidence.Count
	return overCount && t.Column.IsMoney() || f.Shape == fact.Plain && t.Column.Statistic == evidence.Mean
}

// isCalledEnd reports whether a figure is called the largest, the peak or the like, in a word that the evidence does not use.
func isCalledEnd(s *statement.Statement, t *evidence.Table) bool {
	return s.Subject.Top == 0 && slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.FirmWeight && w.Classes.Has(language.Most, language.Least) && !w.Classes.Has(language.Unranked) && !t.Index.Knows(w.Sense)
	})
}

// isSizeOfMove finds "sales fell to $5", where they fell by $5.
func isSizeOfMove(s *statement.Statement, f *fact.Fact) bool {
	if s.Relation != statement.Reached && s.Relation != statement.Origin || f.Shape != fact.Difference || !isOfOneMeasure(f) {
		return false
	}
	return s.Direction != 0 && laterSide(f.Terms[0], f.Terms[1]) != 0 && (naming(s, f) > 0 || !s.Vague) && !s.Context.Has(language.Gap, language.Change, language.Flow)
}

// isOtherEnd finds "the lowest rate" for a maximum, or for the first row in falling order.
func isOtherEnd(s *statement.Statement, c *evidence.Column) bool {
	said := func(superlatives ...string) bool {
		return slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
			return w.Weight >= statement.FirmWeight && slices.Contains(superlatives, w.Text)
		})
	}
	end := count(said("highest", "largest", "biggest")) - count(said("lowest", "smallest"))
	switch d := &s.Subject; {
	case end == 0, d.Top != 0, d.Picks.Has(statement.Greatest) == d.Picks.Has(statement.Least):
		return false
	case c.Table.Cut:
		return c.Table.Order != nil && c.Shows(-end)
	case end > 0:
		return c.Statistic == evidence.Min
	}
	return c.Statistic == evidence.Max
}

// isPerThing finds "$5 per deal" for a sum over deals.
func isPerThing(s *statement.Statement, c *evidence.Column) bool {
	return s.Cues.Has(language.Per) && !c.Classes.Has(language.Per) && slices.ContainsFunc(c.Table.Things, func(w sense) bool { return s.Against.Has(w, statement.FirmWeight) })
}

// isOtherLength finds monthly_rent given as "$4,200 a year".
func isOtherLength(s *statement.Statement, c *evidence.Column) bool {
	return s.Per != "" && len(s.Against.Words) > 0 && c.Per() != "" && c.Per() != s.Per
}

// isOtherGrain finds a mean of monthly totals that is given as a day's.
func isOtherGrain(s *statement.Statement, f *fact.Fact) bool {
	if s.Per == "" || s.Per == "month" || !isMeanOfRows(f) {
		return false
	}
	t := f.Terms[0]
	months, _ := units.ParseUnit("months")
	return t.Column.Per() == "" && t.Column.IsTally() && t.Table.Periods(t.Rows, months) > 1
}

// isMeanOfRows reports whether a fact is avg(x), or sum(x) over a count or over the number of its rows.
func isMeanOfRows(f *fact.Fact) bool {
	t, last := f.Terms[0], f.Terms[len(f.Terms)-1]
	overCount := f.Shape == fact.Ratio && t.Func == formula.Sum && last.Counts()
	divided, ok := f.Expr.(formula.Binary)
	switch {
	case !ok:
		return overCount || f.Shape == fact.Plain && t.Func == formula.Avg
	case divided.Op != '/' || t.Func != formula.Sum:
		return false
	}
	by, _ := divided.Right.(formula.Const)
	return overCount && !formula.IsConstant(divided.Right) || by.Value.Equal(units.Int(int64(len(t.Rows))))
}

// isOfOneThing reports whether a figure comes straight after "the largest deal was", where the rows add up deals.
func isOfOneThing(s *statement.Statement, t *evidence.Table) bool {
	words := s.Subject.Words
	if len(words) < 2 || words[1].Weight < statement.FirmWeight || strings.HasSuffix(words[0].Text, "s") {
		return false
	}
	superlative := words[1].Classes.Has(language.Most, language.Least)
	return superlative && t.Things.Has(words[0].Sense) && !t.IsGroupedBy(words[0].Sense)
}

// boundsEachThing finds "no ticket took over 6 hours" and "tickets take at most 6 hours", where a row has many tickets.
func boundsEachThing(s *statement.Statement, t *evidence.Table) bool {
	isThing := func(w statement.Word) bool {
		return w.Weight >= statement.NounWeight && t.Things.Has(w.Sense) && !t.IsGroupedBy(w.Sense)
	}
	rows, _ := s.Subject.Narrow(t, statement.Firm)
	bounds := s.Figure.Qualifier == numeral.AtMost || s.Figure.Side() != 0 && (s.Subject.Each || s.Cues.Has(language.Every))
	return bounds && len(rows) == 1 && slices.ContainsFunc(s.Subject.Words, isThing)
}

// otherSide finds "35 are over $100", where the statement counts those under it.
func otherSide(s *statement.Statement, f *fact.Fact) string {
	t := f.Terms[0]
	if f.Shape != fact.Plain || len(s.Limits) != 1 || s.OnLine != 1 || s.Context.Has(language.Negation, language.Rest) || s.Limits[0].Figure.Side() == 0 {
		return ""
	}
	limit := s.Limits[0].Figure
	suits := func(c *evidence.Column) bool { return fact.Suits(limit, c) }
	if t.Where != nil && slices.ContainsFunc(t.Where.Limits, limit.Supplies) && slices.ContainsFunc(t.Table.Measures, suits) &&
		!slices.ContainsFunc(t.Table.Measures, func(c *evidence.Column) bool { return meets(c, t.Rows, limit) }) {
		return "whose rows are on the other side of " + limit.Text
	}
	how := ""
	for _, filter := range t.Table.Filters {
		if v, ok := filter.Bound(); ok && limit.Equals(v, filter.Unit) {
			if how = limit.Differs(filter); how == "" {
				break
			}
		}
	}
	return how
}

// meets reports whether a column is within a bound on all of some rows.
func meets(c *evidence.Column, rows evidence.Rows, limit *statement.Figure) bool {
	return fact.MayBound(limit, c) && !slices.ContainsFunc(rows, func(row int) bool {
		q, ok := c.Value(row)
		return !ok || limit.Compare(q) != numeral.Agree
	})
}

// endOf is 1 for a word such as "highest", -1 for "lowest", and 0 for any other.
func endOf(w statement.Word) int {
	return count(w.Classes.Has(language.Most)) - count(w.Classes.Has(language.Least))
}

// isCalledExtreme reports whether a figure comes straight after "a high of" or the like.
func isCalledExtreme(s *statement.Statement) bool {
	words := s.Subject.Words
	return len(words) > 0 && words[0].Weight >= statement.ModifierWeight && words[0].Classes.Has(language.Most, language.Least)
}

// isShortOfExtreme reports whether a reading is called the high or the low of some rows, of which another is beyond it.
func isShortOfExtreme(s *statement.Statement, f *fact.Fact) bool {
	t, end := f.Terms[0], 0
	for _, w := range s.Subject.Words {
		if w.Weight >= statement.FirmWeight && !strings.HasSuffix(w.Text, "s") && !t.Table.Index.Knows(w.Sense) {
			end += endOf(w)
		}
	}
	if end == 0 || f.Shape != fact.Plain || !t.IsCell() || !t.Table.IsDated() {
		return false
	}
	rows, _ := s.Subject.Narrow(t.Table, statement.Weak)
	return rows.Has(t.Rows[0]) && slices.ContainsFunc(rows, func(row int) bool { return t.Column.Compare(row, t.Rows[0])*end > 0 })
}

// hasOwnExtreme reports whether a figure is called the highest or the lowest, and each row has a column for that.
func hasOwnExtreme(s *statement.Statement, t *evidence.Table) bool {
	return slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
		end := endOf(w)
		return end != 0 && w.Weight >= statement.ModifierWeight && slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.IsExtreme(end) })
	})
}
