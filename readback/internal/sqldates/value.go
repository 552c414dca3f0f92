package sqldates

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/units"
)

type kind uint8

const (
	invalid kind = iota
	number
	text
	moment
	interval
)

// A value is what an expression gives. Its numbers count days and seconds, and are no figures.
type value struct {
	kind   kind
	number float64
	text   string
	time   time.Time // in UTC if it has no zone
	length length

	isDay, zoned bool // of a moment
}

// A length is an interval.
type length struct{ months, days, seconds int }

func numberValue[N int | int64 | float64](n N) value { return value{kind: number, number: float64(n)} }

func textValue(s string) value { return value{kind: text, text: s} }

func dateValue(t time.Time) value { return value{kind: moment, time: midnight(wall(t)), isDay: true} }

func valueOf(cell units.Cell) value {
	const longest = 100
	if n, ok := cell.Value(); ok {
		f, _ := n.Rat().Float64()
		return numberValue(f)
	}
	if s := cell.String(); cell.Kind() != units.Null && len(s) <= longest {
		return textValue(s)
	}
	return value{}
}

// wall returns what the clock shows, with no zone.
func wall(t time.Time) time.Time { return inZone(t, time.UTC) }

// inZone returns the instant at which a zone's clock shows what t does.
func inZone(t time.Time, zone *time.Location) time.Time {
	year, month, date := t.Date()
	hour, minute, second := t.Clock()
	return time.Date(year, month, date, hour, minute, second, t.Nanosecond(), zone)
}

func midnight(t time.Time) time.Time {
	year, month, date := t.Date()
	return time.Date(year, month, date, 0, 0, 0, 0, t.Location())
}

// with returns a moment of v's sort at another time.
func (v value) with(t time.Time) value {
	v.time, v.isDay = t, v.isDay && t.Equal(midnight(t))
	return v
}

func (v value) String() string {
	switch {
	case v.kind == number:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	case v.kind == moment && v.isDay:
		return v.time.Format(time.DateOnly)
	case v.kind == moment:
		return v.time.Format(time.DateTime)
	}
	return v.text
}

func (v value) asNumber() (float64, bool) {
	if v.kind != text {
		return v.number, v.kind == number
	}
	n, err := strconv.ParseFloat(v.text, 64)
	return n, err == nil
}

// isDate reports whether v is a time, or is written as one.
func (v value) isDate() bool {
	_, ok := v.asMoment()
	return ok && v.kind != number && (v.kind == moment || strings.Contains(v.text, "-"))
}

func (v value) startsWithYear() bool {
	s := v.String()
	year, err := strconv.Atoi(s[:min(4, len(s))])
	return err == nil && period.IsYear(year)
}

// The days from the start of the Julian period to 1970, and bounds on the numbers that stand for times.
const (
	julianEpoch             = 2440587.5
	leastJulian, mostJulian = 2.3e6, 2.6e6
	leastUnix, mostUnix     = 1e8, 1e10
)

// isInstantNumber reports whether v could be a Julian day, or a Unix time in seconds or milliseconds.
func (v value) isInstantNumber() bool {
	n, _ := v.asNumber()
	return leastJulian < n && n < mostJulian || leastUnix < n && n < 1000*mostUnix
}

// asMoment reads a text or a number as engines do where they want a time.
func (v value) asMoment() (value, bool) {
	if v.kind == text && len(v.text) >= len(time.DateOnly) && v.text[4] == '-' {
		return parseMoment(v.text)
	}
	n, ok := v.asNumber()
	switch {
	case !ok:
		return v, v.kind == moment
	case !v.isInstantNumber():
		t, err := time.Parse("20060102", v.String())
		return dateValue(t), err == nil
	case n < mostJulian:
		n = (n - julianEpoch) * secondsPerDay
	case n > mostUnix:
		n /= 1000
	}
	return value{kind: moment, time: time.Unix(int64(math.Round(n)), 0).UTC(), zoned: true}, true
}

var momentText = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(\S+)?)?$`)

func parseMoment(s string) (value, bool) {
	m := momentText.FindStringSubmatch(s)
	if m == nil {
		return value{}, false
	}
	zone, ok := zoneNamed(cmp.Or(m[4], "UTC"))
	if !ok {
		return value{}, false
	}
	t, err := time.ParseInLocation(time.DateTime, m[1]+" "+cmp.Or(m[2], "00:00")+cmp.Or(m[3], ":00"), zone)
	return value{kind: moment, time: t.UTC(), isDay: m[2] == "", zoned: m[4] != ""}, err == nil
}

// zoneNamed reads an IANA name, or an offset such as +09:00.
func zoneNamed(name string) (*time.Location, bool) {
	if strings.EqualFold(name, "UTC") || name == "Z" {
		return time.UTC, true
	}
	if strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-") {
		for _, layout := range []string{"-07:00", "-07", "-0700"} {
			if t, err := time.Parse(layout, name); err == nil {
				_, offset := t.Zone()
				return time.FixedZone("", offset), true
			}
		}
		return nil, false
	}
	zone, err := period.LoadZone(name)
	return zone, err == nil && name != "" && name != "Local"
}

// compare orders two values, converting one as engines do.
func compare(a, b value) (order int, ok bool) {
	if a.kind == interval || b.kind == interval {
		x, xOK := a.asInterval()
		y, yOK := b.asInterval()
		return cmp.Compare(x.inSeconds(), y.inSeconds()), xOK && yOK
	}
	if a.kind == moment || b.kind == moment {
		x, xOK := a.asMoment()
		if y, yOK := b.asMoment(); xOK && yOK {
			return x.time.Compare(y.time), true
		}
	} else if a.kind == number || b.kind == number {
		x, xOK := a.asNumber()
		y, yOK := b.asNumber()
		return cmp.Compare(x, y), xOK && yOK
	}
	return strings.Compare(a.String(), b.String()), a.kind != invalid && (b.kind == text || a.kind == text)
}
