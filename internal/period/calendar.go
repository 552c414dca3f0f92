package period

import (
	"cmp"
	"errors"
	"sync"
	"time"
)

// A Calendar says what "last month" and "Q3 FY27" mean. The zero Calendar knows
// no relative period, and its fiscal years are calendar years.
type Calendar struct {
	Now time.Time
	// Zone is where days begin. Nil means that of Now.
	Zone *time.Location
	// FiscalStart is the first month of the fiscal year. Zero means January.
	FiscalStart time.Month
	// NamedForStart names a fiscal year for the year in which it starts, not ends.
	NamedForStart bool
	// Language is a code such as "de". Its phrases are read beside the English ones.
	Language string
}

var zones sync.Map // of *time.Location, by name

// LoadZone is [time.LoadLocation], which reads a file, with a cache.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, errors.New("want an IANA time zone, such as Europe/Berlin or UTC")
	}
	zones.Store(name, zone)
	return zone, nil
}

// Location returns the zone in which days begin.
func (c Calendar) Location() *time.Location { return cmp.Or(c.Zone, c.Now.Location()) }

// Today returns the day that Now falls on.
func (c Calendar) Today() Period { return c.DayOf(c.Now) }

// DayOf returns the day that an instant falls on.
func (c Calendar) DayOf(t time.Time) Period {
	t = t.In(c.Location())
	return Days(t, t)
}

// HasFiscalYear reports whether the fiscal year differs from the calendar's.
func (c Calendar) HasFiscalYear() bool { return c.FiscalStart > time.January }

// FiscalYear returns the fiscal year that is named for a year.
func (c Calendar) FiscalYear(name int) Period {
	if c.HasFiscalYear() && !c.NamedForStart {
		name--
	}
	return monthsFrom(date(name, max(c.FiscalStart, time.January), 1), 12)
}

// FiscalYearOf returns the name of the fiscal year in which p starts.
func (c Calendar) FiscalYearOf(p Period) int {
	for name := p.From.Year - 1; ; name++ {
		if p.From.order() <= c.FiscalYear(name).To.order() {
			return name
		}
	}
}

// A length is a kind of period that recurs: a week, a fiscal quarter.
type length struct {
	days, months int
	// With neither set, a quarter or a year may be of either kind.
	fiscal, calendar bool
	// fromSunday is for a week that does not start on Monday.
	fromSunday bool
}

// around returns the period of that length which holds a day, moved on by so many lengths.
func (c Calendar) around(l length, day time.Time, moved int) Period {
	if l.months == 0 {
		since := int(day.Weekday()) + 6
		if l.fromSunday {
			since++
		}
		first := day.AddDate(0, 0, moved*l.days-since%l.days)
		return Days(first, first.AddDate(0, 0, l.days-1))
	}
	start := time.January
	if l.fiscal {
		start = max(c.FiscalStart, start)
	}
	since := int(day.Month()-start+12) % l.months
	return monthsFrom(date(day.Year(), day.Month()+time.Month(moved*l.months-since), 1), l.months)
}

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func monthsFrom(first time.Time, n int) Period { return Days(first, first.AddDate(0, n, -1)) }

// addMonths keeps to the month: a month before 31 March is the end of February.
func addMonths(day time.Time, n int) time.Time {
	end := date(day.Year(), day.Month()+time.Month(n)+1, 0)
	return date(end.Year(), end.Month(), min(day.Day(), end.Day()))
}

// Days returns the period from the date of first to that of last, each in its own zone.
func Days(first, last time.Time) Period {
	p := Period{Date{first.Year(), int(first.Month()), first.Day()}, Date{last.Year(), int(last.Month()), last.Day()}}
	if date(last.Year(), last.Month(), last.Day()+1).Day() == 1 {
		p.To.Day = lastDay
	}
	return p
}

// Start returns p's first day, at midnight in UTC.
func (p Period) Start() time.Time { return date(p.From.Year, time.Month(p.From.Month), p.From.Day) }

// End returns p's last day, at midnight in UTC.
func (p Period) End() time.Time {
	end := date(p.To.Year, time.Month(p.To.Month)+1, 0)
	return date(end.Year(), end.Month(), min(p.To.Day, end.Day()))
}
