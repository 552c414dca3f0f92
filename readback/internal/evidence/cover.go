package evidence

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/units"
)

// spansOf returns the days that some conditions admit, for each column that they compare.
// A year's column and a month's give one span.
func spansOf(conditions []condition) (spans []period.Period) {
	var columns []string
	for _, c := range conditions {
		if !dated(c.Days) {
			continue
		}
		i := slices.IndexFunc(spans, func(p period.Period) bool { return refines(p, c.Days) })
		if same := slices.Index(columns, c.Column); same >= 0 {
			i = same
		}
		switch {
		case i < 0:
			spans, columns = append(spans, c.Days), append(columns, c.Column)
		case refines(spans[i], c.Days) && spans[i].From.Year != spans[i].To.Year:
		case spans[i].Overlaps(c.Days):
			spans[i] = spans[i].Meet(c.Days)
		default:
			spans[i] = spans[i].Hull(c.Days)
		}
	}
	return spans
}

// Span returns the period that c alone is about, if its filters or its name give one.
func (c *Column) Span() (period.Period, bool) {
	if spans := spansOf(c.conditions); len(spans) > 0 {
		return spans[0], true
	}
	return c.named, dated(c.named)
}

// Span returns the period that t's filters keep, if its rows have no times of their own.
func (t *Table) Span() (period.Period, bool) {
	if spans := spansOf(t.conditions); len(spans) == 1 && !t.IsDated() {
		return spans[0], true
	}
	return period.Period{}, false
}

// isNamedFor reports whether c's name gives a period, or its year where nothing else could narrow it.
func (c *Column) isNamedFor(p period.Period) bool {
	return dated(c.named) && (c.named.Same(p) || c.Table.SQL == "" && p.HasYear() && c.named.Contains(p))
}

func (c *Column) timeStanding(n *Name) Standing {
	span, ok := c.Span()
	switch {
	case !ok:
		return Unrestricted
	case slices.ContainsFunc(n.Periods, func(p period.Period) bool { return p.Same(span) || c.isNamedFor(p) }):
		return Only
	case slices.ContainsFunc(n.Periods, span.Overlaps):
		return Among
	}
	return Absent
}

// Covers reports whether the rows behind a column, or with nil behind any, are those of a time.
// A filter need not end where the time does, if the data ends first.
func (t *Table) Covers(c *Column, n *Name) bool {
	conditions := t.conditions
	if c != nil {
		conditions = slices.Concat(conditions, c.conditions)
	}
	unclear := func(f Filter) bool { return f.UnclearDays || f.Partial && dated(f.Days) && !t.isOfAColumn(f) }
	if slices.ContainsFunc(t.Filters, unclear) || c != nil && slices.ContainsFunc(n.Periods, c.isNamedFor) {
		return true
	}
	spans, byRows := spansOf(conditions), t.Place(n).Standing == InRows
	if dated(t.title) && spans == nil {
		return slices.ContainsFunc(n.Periods, func(p period.Period) bool {
			return t.title.Overlaps(p) && (n.AsOf || byRows || p.Contains(t.title) || t.title.To.Year > t.title.From.Year)
		})
	}
	if spans == nil && (byRows || n.AsOf) {
		return byRows || t.endsBy(n.Periods[0])
	}
	if spans == nil {
		spans = []period.Period{period.Always}
	}
	if len(spans) == 1 && !byRows && n.Outside.HasYear() && !n.Outside.IsDay() && n.Outside.Contains(period.Period{From: spans[0].From, To: spans[0].From}) {
		return false
	}
	for _, span := range spans {
		// All the time up to March is not as of June.
		asOf := n.AsOf && (span.From != period.Always.From || span.Overlaps(n.Periods[0]) || span.To == n.Periods[0].Preceding().To)
		for _, asked := range n.Periods {
			if t.coincides(span, asked, conditions, byRows || c != nil && len(spansOf(c.conditions)) > 0 && !asked.HasYear()) || (asOf || endsAt(span, asked)) && span.Overlaps(asked) {
				return true
			}
		}
	}
	return false
}

// endsBy reports whether a statement with no time filter may show how things stood in a period: some time column has nothing later.
func (t *Table) endsBy(p period.Period) bool {
	if !p.HasYear() || t.IsDated() || p.Following().Compare(t.Index.Calendar.Today()) >= 0 {
		return true
	}
	extents := t.extents(nil)
	return extents == nil || slices.ContainsFunc(extents, func(extent period.Period) bool {
		return !extent.Overlaps(period.Period{From: p.Following().From, To: period.Always.To})
	})
}

func (t *Table) isOfAColumn(f Filter) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool {
		return slices.ContainsFunc(c.Filters, func(own Filter) bool { return own.Days == f.Days })
	})
}

// endsAt reports whether span is all the time up to the end of a period, as for a balance.
func endsAt(span, p period.Period) bool {
	return span.From == period.Always.From && span.To == p.In(span.To.Year).To
}

// coincides reports whether a filter's days and a period hold the same data. With byRows the filter may hold more.
func (t *Table) coincides(span, asked period.Period, conditions []condition, byRows bool) bool {
	// July of every year is July 2026 only if the data has no other.
	anyYear := !span.HasYear() && asked.HasYear() && len(spansOf(conditions)) == 1 && !t.IsDated()
	if byRows && (span.Contains(asked) || !span.HasYear() && asked.WholeYears()) {
		return true
	}
	if span.Same(asked) && (!anyYear || t.extents(conditions) == nil) {
		return true
	}
	extents := t.extents(conditions)
	if extents == nil {
		if span == period.Always {
			// Nothing says when the rows are from, unless they have a month.
			return asked.WholeYears() || !slices.ContainsFunc(t.schema(), func(s Source) bool { return t.reads(s.Table) && strings.EqualFold(s.Column, "month") })
		}
		extents = []period.Period{{From: period.Always.From, To: t.Index.Calendar.Today().To}}
	}
	return slices.ContainsFunc(extents, func(extent period.Period) bool {
		if !extent.Overlaps(span) || !extent.Overlaps(asked) {
			return false
		}
		kept := extent.Meet(span.In(extent.To.Year))
		if !span.HasYear() && extent.From.Year != extent.To.Year {
			return false
		}
		wanted := extent.Meet(asked.In(kept.To.Year))
		return kept == wanted
	})
}

// extents asks the data for the first and last day of the time columns that some conditions compare, or else of each behind t.
func (t *Table) extents(conditions []condition) (extents []period.Period) {
	ranges := t.rangesBy(-1, -1)
	compared := slices.DeleteFunc(slices.Clone(ranges), func(r Range) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool { return dated(c.Days) && strings.EqualFold(c.Column, r.Column) })
	})
	if len(compared) > 0 {
		ranges = compared
	}
	for _, r := range ranges {
		ends := []units.Cell{r.Least, r.Greatest}
		if isNumber(r.Least) && !strings.Contains(strings.ToLower(r.Column), "year") {
			continue
		}
		if periods := t.Index.Calendar.Column(ends); periods != nil && dated(periods[0]) && dated(periods[1]) {
			extents = append(extents, periods[0].Hull(periods[1]))
		}
	}
	return extents
}

// Excludes reports whether t's only time filter leaves out all of a time, and t has no times of its own.
func (t *Table) Excludes(n *Name) bool {
	spans := spansOf(t.conditions)
	return len(spans) == 1 && !t.IsDated() && !n.AsOf && !slices.ContainsFunc(n.Periods, spans[0].Overlaps)
}
