package semantic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

const periodExamples = "2026, 2026-Q1, 2026-03, 2026-03-01..2026-03-15, FY27-Q3 or last month"

// Groupings returns what a measure over d can be grouped by: its dimensions, and then
// the grains that its dates allow. A name of the host's own hides the grain.
func Groupings(d *catalog.Dataset, m catalog.Measure) []string {
	groupings := slices.Clone(d.Dimensions)
	for _, g := range period.Grains {
		isKnown := d.Date != "" || d.Year != "" && !g.InDays()
		if name := string(g); isKnown && name != m.Name && !slices.Contains(slices.Concat(d.Dimensions, m.Parts), name) {
			groupings = append(groupings, name)
		}
	}
	return groupings
}

func (b *binder) periods() ([]period.Period, error) {
	var periods []period.Period
	for _, text := range b.args["period"] {
		p, ok := b.access.Calendar.Parse(text)
		if !ok {
			return nil, badArgument("period", errors.New("want one such as "+periodExamples))
		}
		if b.measure.dataset.Year != "" {
			if p, ok = b.access.Calendar.InMonths(p); !ok {
				return nil, badArgument("period", errors.New("the measure is known only for whole months"))
			}
		}
		periods = append(periods, p)
	}
	slices.SortFunc(periods, func(p, q period.Period) int { return cmp.Or(p.Compare(q), p.End().Compare(q.End())) })
	return slices.Compact(periods), nil
}

func (b *binder) narrowToPeriods(ctx context.Context, s *selection) error {
	periods, err := b.periods()
	if err != nil {
		return err
	}
	calendar := b.access.Calendar
	if fixed, ok := calendar.Parse(b.measure.dataset.Period); ok {
		if slices.ContainsFunc(periods, func(p period.Period) bool { return !calendar.Means(p, fixed) }) {
			return badArgument("period", fmt.Errorf("the measure is known only for %s", fixed))
		}
		b.title = append(b.title, calendar.Words(fixed))
		return nil
	}
	if len(periods) > 0 || slices.ContainsFunc(b.args["by"], b.isGrain) {
		if err := b.findInstants(ctx); err != nil {
			return err
		}
	}
	var conditions []string
	for _, p := range periods {
		conditions = append(conditions, b.during(p))
		b.title = append(b.title, calendar.Words(p))
	}
	if len(conditions) > 0 {
		s.where = append(s.where, "("+strings.Join(conditions, " OR ")+")")
	}
	return nil
}

func (b *binder) isGrain(name string) bool {
	return slices.Contains(period.Grains, period.Grain(name)) && !slices.Contains(b.measure.dataset.Dimensions, name)
}

// during returns the condition that a row lies in p. It leaves the columns
// bare where it can, so that an index on them can be used.
func (b *binder) during(p period.Period) string {
	d := b.measure.dataset
	from, until := p.Start(), p.End().AddDate(0, 0, 1)
	const between = "%[1]s >= %[2]s AND %[1]s < %[3]s"
	switch {
	case d.Date == "":
		return b.duringMonths(p)
	case b.instants != nil:
		return fmt.Sprintf(between, b.inUTC(b.column(d.Date)), b.midnight(from), b.midnight(until))
	}
	day := func(t time.Time) string { return b.bind(units.TimeCell(t.Format(time.DateOnly))) }
	return fmt.Sprintf(between, b.column(d.Date), day(from), day(until))
}

func (b *binder) duringMonths(p period.Period) string {
	year, month := b.column(b.measure.dataset.Year), b.column(b.measure.dataset.Month)
	number := func(n int) string { return b.bind(units.NumberCell(units.Int(int64(n)))) }
	within := func(column string, first, last int) string {
		if first == last {
			return column + " = " + number(first)
		}
		return column + " BETWEEN " + number(first) + " AND " + number(last)
	}
	var conditions []string
	for y := p.From.Year; y <= p.To.Year; y++ {
		part := p.Meet(period.Years(y, y))
		if !part.WholeYears() {
			conditions = append(conditions, within(year, y, y)+" AND "+within(month, part.From.Month, part.To.Month))
			continue
		}
		first := y
		for p.Contains(period.Years(y+1, y+1)) {
			y++
		}
		conditions = append(conditions, within(year, first, y))
	}
	return strings.Join(conditions, " OR ")
}

// groupByTime adds a column of periods, each written so that [period.Calendar.Parse] reads it.
func (b *binder) groupByTime(s *selection, grain period.Grain) {
	position := s.add(b.dialect, b.periodLabel(grain), string(grain))
	s.groupBy, s.sortBy = append(s.groupBy, position), append(s.sortBy, position)
	s.where = append(s.where, b.column(cmp.Or(b.measure.dataset.Date, b.measure.dataset.Month))+" IS NOT NULL")
	b.call.Roles[string(grain)] = units.Period
}

func (b *binder) periodLabel(grain period.Grain) string {
	d := b.measure.dataset
	var date, year, month string
	if d.Date != "" {
		date = b.wallClock(b.column(d.Date))
		year, month = "substr("+b.asText(date)+", 1, 4)", "substr("+b.asText(date)+", 6, 2)"
	} else {
		year, month = b.asText(b.column(d.Year)), "substr("+b.asText("100 + "+b.column(d.Month))+", 2, 2)"
	}
	switch grain {
	case period.Daily:
		return "substr(" + b.asText(date) + ", 1, 10)"
	case period.Weekly:
		return b.isoWeek(date)
	case period.Monthly:
		return b.concat(year, "'-'", month)
	case period.Quarterly:
		return b.concat(year, quarterOf(month, time.January))
	case period.FiscalQuarterly:
		return b.concat("'FY'", b.fiscalYear(year, month), quarterOf(month, max(b.access.Calendar.FiscalStart, time.January)))
	case period.FiscalYearly:
		return b.concat("'FY'", b.fiscalYear(year, month))
	default:
		return year
	}
}

// quarterOf returns "-Q1" to "-Q4" for a month of two digits.
func quarterOf(month string, start time.Month) string {
	sql := "CASE"
	for q := range 3 {
		nth := func(n int) int { return (int(start)-1+3*q+n)%12 + 1 }
		sql += fmt.Sprintf(" WHEN %s IN ('%02d', '%02d', '%02d') THEN '-Q%d'", month, nth(0), nth(1), nth(2), q+1)
	}
	return sql + " ELSE '-Q4' END"
}

func (b *binder) fiscalYear(year, month string) string {
	c, integer := b.access.Calendar, "INTEGER"
	if b.is(sqlguard.MySQL) {
		integer = "SIGNED"
	}
	shift := "+ CASE WHEN %s >= '%02d' THEN 1 ELSE 0 END"
	switch {
	case !c.HasFiscalYear():
		return year
	case c.NamedForStart:
		shift = "- CASE WHEN %s < '%02d' THEN 1 ELSE 0 END"
	}
	return b.asText("CAST(" + year + " AS " + integer + ") " + fmt.Sprintf(shift, month, c.FiscalStart))
}

// isoWeek returns a date's week as 2026-W05.
func (d dialect) isoWeek(date string) string {
	switch sqlguard.Dialect(d) {
	case sqlguard.SQLite:
		return "strftime('%G-W%V', " + date + ")"
	case sqlguard.DuckDB:
		return "strftime(CAST(" + date + " AS DATE), '%G-W%V')"
	case sqlguard.Postgres:
		return "to_char(CAST(" + date + ` AS DATE), 'IYYY-"W"IW')`
	default:
		return "date_format(CAST(" + date + " AS DATE), '%x-W%v')"
	}
}
