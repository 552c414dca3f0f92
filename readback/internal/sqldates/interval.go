package sqldates

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var lengths = map[string]length{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1}, "mon": {months: 1}, "week": {days: 7}, "day": {days: 1},
	"hour": {seconds: 3600}, "minute": {seconds: 60}, "min": {seconds: 60}, "second": {seconds: 1}, "sec": {seconds: 1},
}

// lengthOf returns so many of a unit, such as DAY or 'months'.
func lengthOf(amount float64, unit string) (length, bool) {
	l, ok := lengths[strings.TrimSuffix(strings.ToLower(unit), "s")]
	if amount != math.Trunc(amount) && l.seconds > 0 { // +5.5 hours
		return length{seconds: int(amount * float64(l.seconds))}, math.Abs(amount) < mostUnix
	}
	return l.times(int(amount)), ok && amount == math.Trunc(amount) && math.Abs(amount) < mostUnix
}

func (l length) times(n int) length { return length{l.months * n, l.days * n, l.seconds * n} }

func (l length) plus(m length) length {
	return length{l.months + m.months, l.days + m.days, l.seconds + m.seconds}
}

// inSeconds takes a month for 30 days, as PostgreSQL does to compare intervals.
func (l length) inSeconds() int { return (30*l.months+l.days)*secondsPerDay + l.seconds }

func (l length) value() value { return value{kind: interval, length: l} }

var intervalPart = regexp.MustCompile(`^\s*([-+]?\d+(?:\.\d+)?)\s*([A-Za-z]+)\s*`)

// asInterval also reads a text such as '1 year -2 days'.
func (v value) asInterval() (sum length, ok bool) {
	if v.kind != text {
		return v.length, v.kind == interval
	}
	for rest := v.text; rest != ""; {
		m := intervalPart.FindStringSubmatch(rest)
		if m == nil {
			return length{}, false
		}
		amount, _ := strconv.ParseFloat(m[1], 64)
		part, known := lengthOf(amount, m[2])
		if !known {
			return length{}, false
		}
		sum, rest, ok = sum.plus(part), rest[len(m[0]):], true
	}
	return sum, ok
}

// add keeps to the month: a month before 31 March is the end of February.
func (v value) add(l length) value {
	t := v.time
	if l.months != 0 {
		first := t.AddDate(0, l.months, 1-t.Day())
		t = first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1)
	}
	return v.with(t.AddDate(0, 0, l.days).Add(time.Duration(l.seconds) * time.Second))
}

// truncated returns the start of the year, month or other unit that v lies in.
func (v value) truncated(unit string) value {
	l, ok := lengthOf(1, unit)
	t := midnight(v.time)
	switch {
	case !ok:
		return value{}
	case l.months > 0:
		t = t.AddDate(0, -(int(t.Month())-1)%l.months, 1-t.Day())
	case l.days > 0:
		t = t.AddDate(0, 0, -(isoWeekday(t)-1)%l.days)
	default:
		t = v.time.Truncate(time.Duration(l.seconds) * time.Second)
	}
	return v.with(t)
}

func isoWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// modified applies one of the modifiers of SQLite's date functions.
func (v value) modified(modifier value) value {
	name := strings.ToLower(strings.TrimSpace(modifier.text))
	if unit, ok := strings.CutPrefix(name, "start of "); ok {
		if unit != "day" && unit != "month" && unit != "year" {
			return value{}
		}
		return v.truncated(unit)
	}
	if n, ok := strings.CutPrefix(name, "weekday "); ok && len(n) == 1 && n[0]-'0' < 7 {
		return v.add(length{days: (int(n[0]-'0') - int(v.time.Weekday()) + 7) % 7})
	}
	if name == "unixepoch" || name == "auto" {
		return v
	}
	l, ok := modifier.asInterval()
	if !ok || strings.Contains(name, "week") || strings.Contains(name, "quarter") {
		return value{}
	}
	// Unlike the others, SQLite lets 31 February run over into March.
	return v.with(v.time.AddDate(0, l.months, 0)).add(length{days: l.days, seconds: l.seconds})
}
