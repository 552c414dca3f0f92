package readback

import (
	"cmp"
	"fmt"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
)

// A Calendar says what "last month" and "Q3 FY27" mean. A field that a request
// leaves zero comes from the gate's Calendar, and then from the default
// warehouse's catalog.
type Calendar struct {
	// Now is the time that relative periods are counted from. Zero means the
	// catalog's as_of, or else the start of the turn.
	Now time.Time `json:"now,omitzero"`
	// TimeZone is an IANA name such as "Asia/Tokyo". Days begin, and timestamps
	// are read, in that zone. Empty means the zone of Now, if it is given, or UTC.
	TimeZone string `json:"time_zone,omitempty"`
	// FiscalYearStart is the first month of the fiscal year. Zero means January.
	FiscalYearStart time.Month `json:"fiscal_year_start,omitempty"`
	// FiscalYearNamedForStart says that FY27 starts in 2027. Otherwise it ends then.
	FiscalYearNamedForStart bool `json:"fiscal_year_named_for_start,omitempty"`
}

// or fills c's zero fields from d.
func (c Calendar) or(d Calendar) Calendar {
	if c.Now.IsZero() {
		c.Now = d.Now
	}
	c.TimeZone = cmp.Or(c.TimeZone, d.TimeZone)
	c.FiscalYearStart = cmp.Or(c.FiscalYearStart, d.FiscalYearStart)
	c.FiscalYearNamedForStart = c.FiscalYearNamedForStart || d.FiscalYearNamedForStart
	return c
}

// resolve validates c, and fills its zero fields from a catalog's calendar.
func (c Calendar) resolve(catalog period.Calendar) (period.Calendar, error) {
	if c.FiscalYearStart < 0 || c.FiscalYearStart > time.December {
		return period.Calendar{}, fmt.Errorf("%w: the fiscal year starts in a month from 1 to 12", ErrConfig)
	}
	if !c.Now.IsZero() && !period.IsYear(c.Now.Year()) {
		return period.Calendar{}, fmt.Errorf("%w: the calendar's time is not between the years 1500 and 2199", ErrConfig)
	}
	resolved := period.Calendar{
		Now: c.Now, Zone: catalog.Zone,
		FiscalStart:   cmp.Or(c.FiscalYearStart, catalog.FiscalStart, time.January),
		NamedForStart: c.FiscalYearNamedForStart || catalog.NamedForStart,
	}
	if c.TimeZone != "" {
		var err error
		if resolved.Zone, err = period.LoadZone(c.TimeZone); err != nil {
			return period.Calendar{}, fmt.Errorf("%w: time zone %.40q: %w", ErrConfig, c.TimeZone, err)
		}
	}
	zone := cmp.Or(resolved.Zone, time.UTC)
	switch asOf := catalog.Now; {
	case !c.Now.IsZero():
		zone = cmp.Or(resolved.Zone, c.Now.Location())
	case asOf.IsZero():
		resolved.Now = time.Now()
	default: // a date, which is the same in any zone
		resolved.Now = time.Date(asOf.Year(), asOf.Month(), asOf.Day(), 12, 0, 0, 0, zone)
	}
	resolved.Now = resolved.Now.In(zone)
	return resolved, nil
}

func (t *Turn) setCalendar(given Calendar) (err error) {
	t.calendar, err = given.or(t.gate.calendar).resolve(t.catalog().Calendar())
	t.calendar.Language = t.policy.locale.Language()
	return err
}

// Calendar is the turn's own, with what the gate, the catalog and the clock added.
func (t *Turn) Calendar() Calendar {
	c := t.state().calendar
	own := Calendar{Now: c.Now, FiscalYearStart: c.FiscalStart, FiscalYearNamedForStart: c.NamedForStart}
	if c.Zone != nil {
		own.TimeZone = c.Zone.String()
	}
	return own
}

// calendarPrompt is the system prompt's line on the calendar. It changes once a day, so that a prompt can be cached.
func (t *Turn) calendarPrompt() string {
	c := t.calendar
	zone := c.Now.Location().String()
	if c.Zone == nil && zone != "UTC" {
		zone = c.Now.Format("UTC-07:00")
	}
	line := "- Today is " + c.Now.Format("Monday 2006-01-02") + " (" + zone + ")."
	if c.HasFiscalYear() {
		name := c.FiscalYearOf(c.Today())
		line += fmt.Sprintf(" FY%d began on %s.", name, c.FiscalYear(name).Start().Format(time.DateOnly))
	}
	return line + "\n"
}
