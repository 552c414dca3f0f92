package period

import (
	"slices"
	"time"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// Column returns the period that each cell of a column stands for, and the zero
// Period for a cell that stands for none. It is nil unless at least half of the
// cells that hold something are times.
//
// A date or a timestamp is its day, even the first of a month. The whole column
// decides whether 04/03/2026 has the day first, and if it cannot, such a cell is
// only its year. Numbers count if each is written as 2026, 202603 or 20260331,
// so ask only of a column that is not known to hold amounts.
func (c Calendar) Column(cells []units.Cell) []Period {
	c.Zone, c.Now = c.Location(), time.Time{} // a label that says "last month" proves no date
	all := make([]cellReadings, len(cells))
	var dayFirst, monthFirst, seasons bool
	times, others := 0, 0
	read := map[string]cellReadings{} // labels repeat, and words are slow to read
	for i, cell := range cells {
		r, known := cellReadings{}, false
		if cell.Kind() != units.Text {
			r = c.readCell(cell)
		} else if r, known = read[cell.String()]; !known {
			r = c.readCell(cell)
			read[cell.String()] = r
		}
		switch {
		case len(r.periods) > 0:
			times++
		case cell.Kind() == units.Number:
			return nil
		case cell.Kind() != units.Null && cell.String() != "":
			others++
		}
		if 2*others > len(cells) {
			return nil
		}
		all[i] = r
		dayFirst, monthFirst = dayFirst || r.order == dayComesFirst, monthFirst || r.order == monthComesFirst
		seasons = seasons || len(r.periods) == 1 && r.periods[0].isSeason()
	}
	if times == 0 || times < others {
		return nil
	}
	periods := make([]Period, len(cells))
	for i, r := range all {
		switch {
		case len(r.periods) == 0:
		case r.order == eitherComesFirst && dayFirst == monthFirst:
			periods[i] = Years(r.periods[0].From.Year, r.periods[0].From.Year)
		case r.order == eitherComesFirst && dayFirst, seasons && slices.ContainsFunc(r.periods[1:], Period.isSeason):
			periods[i] = r.periods[1]
		default:
			periods[i] = r.periods[0]
		}
	}
	return periods
}

// isSeason reports whether p is two years, as 2010-11 may be.
func (p Period) isSeason() bool { return p == Years(p.From.Year, p.From.Year+1) }

// A fieldOrder is what a date in digits shows of where its day stands.
type fieldOrder uint8

const (
	noOrder fieldOrder = iota
	dayComesFirst
	monthComesFirst
	eitherComesFirst // the readings are month first, then day first
)

type cellReadings struct {
	periods []Period
	order   fieldOrder
}

// instantLayouts are how engines and JSON write a time with its offset.
var instantLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05Z0700",
	"2006-01-02 15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 -0700",
	"2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 UTC",
}

func (c Calendar) readCell(cell units.Cell) cellReadings {
	text := cell.String()
	if kind := cell.Kind(); kind != units.Number && kind != units.Text && kind != units.Time {
		return cellReadings{}
	}
	if p, ok := c.machineTime(text); ok || cell.Kind() == units.Number {
		return cellReadings{periods: readings(p, ok)}
	}
	const longest = 80
	if len(text) > longest {
		return cellReadings{}
	}
	reader := c.cursorOn(words.Split(text))
	reader.inCell = true
	found := reader.all()
	p, ok := whole(reader.text, found)
	switch {
	case !ok:
		return cellReadings{}
	case len(found) == 1:
		return cellReadings{found[0].Readings, found[0].order}
	case slices.ContainsFunc(found, func(m Mention) bool { return m.order == eitherComesFirst }):
		p = Years(p.From.Year, p.To.Year)
	}
	return cellReadings{periods: []Period{p}}
}

// machineTime reads the forms that programs write, which most cells have.
func (c Calendar) machineTime(text string) (Period, bool) {
	var t time.Time
	var err error
	var p Period
	switch len(text) {
	case len("2006"):
		t, err = time.Parse("2006", text)
		p = monthsFrom(t, 12)
	case len("200601"):
		t, err = time.Parse("200601", text)
		p = monthsFrom(t, 1)
	case len("20060102"):
		t, err = time.Parse("20060102", text)
		p = Days(t, t)
	case len(time.DateOnly):
		t, err = time.Parse(time.DateOnly, text)
		p = Days(t, t)
	default:
		instant, ok := Instant(text)
		return c.DayOf(instant), ok
	}
	return p, err == nil && IsYear(t.Year())
}

// Instant reads a timestamp that has an offset.
func Instant(text string) (time.Time, bool) {
	if len(text) <= len("2006-01-02 15:04") || text[4] != '-' {
		return time.Time{}, false
	}
	for _, layout := range instantLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
