package semantic

import (
	"context"
	"fmt"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/sqlguard"
)

// instants is the range of a date column whose values have an offset. Every
// engine's session is in UTC, and not all know zones by name, so the statement
// spells out the offsets of the turn's zone.
type instants struct{ first, last time.Time }

// findInstants asks whether the dataset's dates are instants, if the answer matters.
func (b *binder) findInstants(ctx context.Context) error {
	if b.measure.dataset.Date == "" || b.access.Calendar.Location() == time.UTC {
		return nil
	}
	sql, args := b.finish(fmt.Sprintf("SELECT min(%[1]s), max(%[1]s) FROM %[2]s", b.column(b.measure.dataset.Date), b.rows()))
	result, err := b.access.Query(ctx, sql, args...)
	if err != nil || len(result.Rows) == 0 {
		return err
	}
	first, firstOK := period.Instant(result.Rows[0][0].String())
	last, lastOK := period.Instant(result.Rows[0][1].String())
	if firstOK && lastOK {
		b.instants = &instants{first, last}
	}
	return nil
}

// inUTC makes instants comparable. SQLite keeps them as text, each with its own offset.
func (d dialect) inUTC(column string) string {
	if d.is(sqlguard.SQLite) {
		return "datetime(" + column + ")"
	}
	return column
}

func (d dialect) timestamp(t time.Time) string {
	literal := "'" + t.UTC().Format(time.DateTime) + "'"
	if d.is(sqlguard.SQLite) {
		return literal
	}
	return "TIMESTAMP " + literal
}

// midnight returns the instant at which a day begins in the turn's zone.
func (b *binder) midnight(day time.Time) string {
	t := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, b.access.Calendar.Location())
	if t.Day() != day.Day() { // the clocks skip midnight
		_, t = t.ZoneBounds()
	}
	return b.timestamp(t)
}

// wallClock returns the date column as the clocks of the turn's zone show it.
func (b *binder) wallClock(column string) string {
	if b.instants == nil {
		return column
	}
	minutes := b.offsetMinutes(b.inUTC(column))
	switch {
	case b.is(sqlguard.SQLite):
		return "datetime(" + column + ", (" + minutes + ") || ' minutes')"
	case b.is(sqlguard.MySQL):
		return "(" + column + " + INTERVAL (" + minutes + ") MINUTE)"
	}
	return "(" + column + " + (" + minutes + ") * INTERVAL '1' MINUTE)"
}

func (b *binder) offsetMinutes(column string) string {
	// A placeholder date such as 9999-12-31 must not bring thousands of changes of the clocks.
	const yearsBack, yearsAhead = 40, 10
	now := b.access.Calendar.Now
	at, last := b.instants.first.AddDate(0, 0, -1), b.instants.last.AddDate(0, 0, 1)
	if earliest := now.AddDate(-yearsBack, 0, 0); at.Before(earliest) {
		at = earliest
	}
	cases := ""
	for {
		at = at.In(b.access.Calendar.Location())
		_, offset := at.Zone()
		if _, at = at.ZoneBounds(); !at.IsZero() && at.Before(last) && at.Year() <= now.Year()+yearsAhead {
			cases += fmt.Sprintf(" WHEN %s < %s THEN %d", column, b.timestamp(at), offset/60)
			continue
		}
		if cases == "" {
			return fmt.Sprint(offset / 60)
		}
		return fmt.Sprintf("CASE%s ELSE %d END", cases, offset/60)
	}
}
