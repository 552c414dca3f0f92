package readback

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// judgedFilters tells the judge what some of the statement's filters keep. With own, they are those of a figure.
func (a analysis) judgedFilters(filters []sqlguard.Filter, own bool) []evidence.Filter {
	var judged []evidence.Filter
	for _, f := range filters {
		unit, _ := f.Unit(func(s sqlguard.Source) units.Unit { return a.meanings.of(s).unit })
		days, err := a.dates.Days(f)
		filter := evidence.Filter{
			Column: cmp.Or(f.Source.Column, f.Name), Aggregate: f.Aggregate, Unit: unit,
			Partial: !f.Whole, Op: f.Op, Values: redactCells(a.turn.marks, f.Values),
			Days: a.withYear(days, f.Source), UnclearDays: errors.Is(err, sqldates.ErrUnclear),
		}
		if filter.UnclearDays && (f.Whole || own) {
			if weekdays := a.dates.Weekdays(f); weekdays != nil {
				judged = append(judged, byWeekday(filter, weekdays)...)
				continue
			}
		}
		judged = append(judged, filter)
	}
	return judged
}

// byWeekday restates a filter on the number of a weekday by the names of the days that it keeps, and of those that it leaves out.
func byWeekday(f evidence.Filter, kept []time.Weekday) []evidence.Filter {
	in := evidence.Filter{Column: "weekday", Partial: f.Partial, Op: "in"}
	out := evidence.Filter{Column: "weekday", Partial: f.Partial, Op: "not in"}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := units.TextCell(day.String()); slices.Contains(kept, day) {
			in.Values = append(in.Values, name)
		} else {
			out.Values = append(out.Values, name)
		}
	}
	return []evidence.Filter{out, in}
}

// withYear gives a month or a quarter its year, if the other filters on its column leave it only one up to today.
func (a analysis) withYear(days period.Period, column sqlguard.Source) period.Period {
	if days == (period.Period{}) || days.HasYear() {
		return days
	}
	span := period.Always
	for _, f := range a.filters {
		if f.Whole && f.Source == column {
			if bound, err := a.dates.Days(f); err == nil && bound.HasYear() {
				span = span.Meet(bound)
			}
		}
	}
	if span.To == period.Always.To {
		span.To = a.turn.calendar.Today().To
	}
	first := span.From.Year
	if !span.Overlaps(days.In(first)) {
		first++
	}
	if span.WholeYears() || !span.Overlaps(days.In(first)) || span.Overlaps(days.In(first+1)) {
		return days
	}
	return days.In(first)
}
