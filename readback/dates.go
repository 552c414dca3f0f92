package readback

import (
	"time"

	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// dates reads the filters of a statement as days in the turn's zone.
func (t *Turn) dates(dialect sqlguard.Dialect) sqldates.Reader {
	r := sqldates.Reader{Calendar: t.calendar, Clock: t.calendar.Now, Dialect: dialect, Column: func(source sqlguard.Source) sqldates.Column {
		info, _ := t.catalog().Column(tableOf(source), source.Column) // a slow rule is reported with the column's unit
		return sqldates.Column{Type: info.Type, IsTime: info.Role == units.Period}
	}}
	if t.current != nil {
		r.Clock = time.Now() // an engine's now() is the real time, whatever the calendar says
	}
	return r
}
