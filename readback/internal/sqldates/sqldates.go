// Package sqldates works out which days a statement's filter admits.
//
// It does not match patterns of SQL. It evaluates the filter as the engine
// would, with a time in place of the column, and looks for the first and last
// day that pass. So any mix of the functions that it knows is understood.
package sqldates

import (
	"errors"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/sqlguard"
)

var (
	// ErrNoTime is for a filter that does not pick rows by their time.
	ErrNoTime = errors.New("the filter is not about time")
	// ErrUnclear is for one that does, where the days cannot be worked out, are
	// not one run (weekends, two separate months), or are none.
	ErrUnclear = errors.New("the filter's days cannot be worked out")
)

// A Reader reads the filters of one engine, whose sessions run in UTC.
type Reader struct {
	// Calendar gives the zone in which days begin, and the fiscal year.
	Calendar period.Calendar
	// Clock is what now() gives.
	Clock   time.Time
	Dialect sqlguard.Dialect
	// Column says what is known of a column beyond its name.
	Column func(sqlguard.Source) Column
}

// A Column is what a schema and a catalog say of one.
type Column struct {
	Type   string // as the engine spells it
	IsTime bool
}

// Days returns the days of which the filter admits any part. A bound on one side
// runs to the end of [period.Always], and a filter on the month alone has no year.
func (r Reader) Days(f sqlguard.Filter) (period.Period, error) {
	c, err := r.compile(f)
	if err != nil {
		return period.Period{}, err
	}
	// Of the ways in which the column may hold its times, the statement's author
	// meant the one that gives whole days.
	var first span
	readings := c.readings()
	for i, reading := range readings {
		found, ok := c.search(reading)
		if ok && (found.Period == period.Always || found.Period == period.Years(0, 0)) {
			return period.Period{}, ErrNoTime
		}
		if ok && found.whole {
			return found.Period, nil
		}
		if i == 0 {
			first = found
		}
	}
	// With no zone of the host's, one that the statement converts to stands.
	if c.convertsZone && r.Calendar.Zone == nil && r.Calendar.Now.Location() == time.UTC {
		readings[0].times = []time.Duration{12 * time.Hour}
		first, _ = c.search(readings[0])
	}
	if first == (span{}) {
		return period.Period{}, ErrUnclear
	}
	return first.Period, nil
}

// A reading is one way in which a column may hold the times of a day.
type reading struct {
	// zone is where the day begins, or UTC if the column holds local times.
	zone *time.Location
	// times are those of the day that are tried. A date has only midnight.
	times []time.Duration
	zoned bool
}

// A bound at midnight admits one instant of a day that it means to leave out.
var endsOfDay = []time.Duration{time.Second, 24*time.Hour - 2*time.Second}

// readings lists those that the column's type allows, the likeliest first.
func (c *comparison) readings() []reading {
	zone := c.Calendar.Zone
	if zone == nil {
		zone = c.Calendar.Now.Location()
	}
	var (
		dates    = reading{time.UTC, []time.Duration{0}, false}
		instants = reading{zone, endsOfDay, true}
		inUTC    = reading{zone, endsOfDay, false}
		local    = reading{time.UTC, endsOfDay, false}
	)
	isEquality := slices.Contains([]string{"=", "in"}, c.op) && c.subject.column != nil
	switch {
	case c.storage == asDate, c.storage == asLabel, isEquality:
		return []reading{dates}
	case c.storage == asInstant:
		return []reading{instants}
	case c.storage == asTimestamp:
		return []reading{inUTC, local}
	case c.convertsZone:
		return []reading{instants, inUTC}
	case c.hasTimeOfDay:
		return []reading{inUTC, local}
	}
	return []reading{dates}
}

// at returns the value that the column has at a time of a day.
func (r reading) at(d day, since time.Duration) value {
	if since == 0 {
		return dateValue(d.time())
	}
	year, month, date := d.time().Date()
	return value{kind: moment, time: time.Date(year, month, date, 0, 0, int(since.Seconds()), 0, r.zone).UTC(), zoned: r.zoned}
}
