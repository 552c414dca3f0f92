package readback

import (
	"errors"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// periodOf returns the days, in the turn's zone, that one filter of a statement
// on the turn's current warehouse admits. See [sqldates.Reader.Days].
func (t *Turn) periodOf(f sqlguard.Filter) (period.Period, bool) {
	days, err := t.dates().Days(f)
	return days, err == nil
}

// hasUnclearPeriod reports whether a filter picks rows by time, and periodOf cannot say which.
func (t *Turn) hasUnclearPeriod(f sqlguard.Filter) bool {
	_, err := t.dates().Days(f)
	return errors.Is(err, sqldates.ErrUnclear)
}

func (t *Turn) dates() sqldates.Reader {
	r := sqldates.Reader{Calendar: t.calendar, Clock: t.calendar.Now, Column: func(source sqlguard.Source) sqldates.Column {
		info, _ := t.catalog().Column(tableOf(source), source.Column) // a slow rule is reported with the column's unit
		return sqldates.Column{Type: info.Type, IsTime: info.Role == units.Period}
	}}
	if t.current != nil {
		// An engine's now() is the real time, whatever the calendar says.
		r.Dialect, r.Clock = t.current.Dialect(), time.Now()
	}
	return r
}
