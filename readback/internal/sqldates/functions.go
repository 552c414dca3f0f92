package sqldates

import (
	"math"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A function returns an invalid value for arguments that it cannot follow.
type function func(call) value

type call struct {
	*Reader
	args []value
}

func (c call) arg(i int) value {
	if i < 0 || i >= len(c.args) {
		return value{}
	}
	return c.args[i]
}

// moment returns v as a time, or an invalid value.
func (r *Reader) moment(v value) value {
	if v.kind == text && strings.EqualFold(v.text, "now") {
		return now(call{Reader: r})
	}
	if t, ok := v.asMoment(); ok {
		return t
	}
	return value{}
}

// on applies f to the argument that is a time.
func (c call) on(i int, f func(value) value) value {
	if t := c.moment(c.arg(i)); t.kind == moment {
		return f(t)
	}
	return value{}
}

// functions are by a Calculation's Op. Those in takesTime show that a column is a time.
var functions, takesTime = listFunctions()

func listFunctions() (map[string]function, map[string]bool) {
	all, takesTime := map[string]function{}, map[string]bool{}
	add := func(list map[string]function, isTime bool) {
		for names, f := range list {
			for name := range strings.FieldsSeq(names) {
				all[name], takesTime[name] = f, isTime
			}
		}
	}
	add(map[string]function{
		"now current_timestamp transaction_timestamp statement_timestamp clock_timestamp get_current_timestamp": now,
		"localtimestamp sysdate utc_timestamp": func(c call) value { return value{kind: moment, time: c.Clock.UTC()} },
		"current_date curdate utc_date today":  func(c call) value { return dateValue(c.Clock.UTC()) },

		"date from_iso8601_date":                     modifying(func(t value) value { return dateValue(t.time) }),
		"datetime timestamp":                         modifying(func(t value) value { return value{kind: moment, time: wall(t.time)} }),
		"timestamptz from_iso8601_timestamp":         modifying(func(t value) value { return value{kind: moment, time: t.time, zoned: true} }),
		"julianday":                                  modifying(func(t value) value { return numberValue(float64(t.time.Unix())/secondsPerDay + julianEpoch) }),
		"unixepoch unix_timestamp to_unixtime epoch": modifying(func(t value) value { return numberValue(t.time.Unix()) }),

		"to_date to_timestamp from_unixtime str_to_date date_parse strptime": parse,
		"make_date":            makeDate,
		"makedate":             dayOfYear,
		"date_trunc datetrunc": truncate,
		"last_day last_day_of_month": func(c call) value {
			return c.on(0, func(t value) value { return dateValue(t.time.AddDate(0, 1, 1-t.time.Day()).AddDate(0, 0, -1)) })
		},
		"date_add adddate timestampadd":    func(c call) value { return c.move(1) },
		"date_sub subdate":                 func(c call) value { return c.move(-1) },
		"datediff date_diff timestampdiff": difference,
		"extract date_part datepart":       func(c call) value { return c.field(c.arg(0).text, 1) },

		"strftime":        strftime,
		"date_format":     func(c call) value { return c.format(mysqlDirectives) },
		"to_char":         func(c call) value { return c.format(pictureDirectives) },
		"format_datetime": func(c call) value { return c.format(jodaDirectives) },
		"monthname":       func(c call) value { return c.on(0, func(t value) value { return textValue(t.time.Month().String()) }) },

		"timezone":    func(c call) value { return c.atZone(1, 0) },
		"at_timezone": func(c call) value { return c.atZone(0, 1) },
		"convert_tz":  convertZone,
	}, true)
	add(map[string]function{
		"+": func(c call) value { return c.plus(1) },
		"-": func(c call) value { return c.plus(-1) },
		"*": multiply, "/ div //": divide, "% mod": remainder,
		"ceil ceiling": ofNumber(math.Ceil), "floor": ofNumber(math.Floor),
		"interval": makeInterval,

		"text":             func(c call) value { return textValue(c.arg(0).String()) },
		"trim":             func(c call) value { return textValue(strings.TrimSpace(c.arg(0).String())) },
		"concat":           concat,
		"substr substring": func(c call) value { return substring(c.arg(0), c.arg(1), c.arg(2)) },
		"left":             func(c call) value { return substring(c.arg(0), numberValue(1), c.arg(1)) },
	}, false)
	for name := range fields {
		add(map[string]function{name: func(c call) value { return c.field(name, 0) }}, true)
	}
	return all, takesTime
}

func now(c call) value { return value{kind: moment, time: c.Clock.UTC(), zoned: true} }

// modifying returns a function of a time and any of SQLite's modifiers.
func modifying(f func(value) value) function {
	return func(c call) value {
		if len(c.args) == 0 {
			return f(now(c))
		}
		t := c.moment(c.args[0])
		for _, modifier := range c.args[1:] {
			if t.kind == moment {
				t = t.modified(modifier)
			}
		}
		if t.kind != moment {
			return value{}
		}
		return f(t)
	}
}

// parse reads a column as the time that it stands for, and a text only in ISO 8601's order.
func parse(c call) value {
	layout := strings.ToUpper(c.arg(1).text)
	isISO := len(c.args) == 1 || strings.HasPrefix(layout, "YYYY-MM-DD") || strings.HasPrefix(layout, "%Y-%M-%D")
	if !isISO && c.arg(0).kind != moment {
		return value{}
	}
	return c.moment(c.arg(0))
}

func (c call) integers() (numbers []int, ok bool) {
	for _, arg := range c.args {
		n, ok := arg.asNumber()
		if !ok || n != math.Trunc(n) || math.Abs(n) > mostUnix {
			return nil, false
		}
		numbers = append(numbers, int(n))
	}
	return numbers, true
}

func makeDate(c call) value {
	if n, _ := c.integers(); len(n) == 3 {
		return dateValue(dayOf(n[0], time.Month(n[1]), n[2]).time())
	}
	return value{}
}

func dayOfYear(c call) value {
	if n, _ := c.integers(); len(n) == 2 {
		return dateValue(dayOf(n[0], time.January, n[1]).time())
	}
	return value{}
}

func truncate(c call) value {
	return c.on(1, func(t value) value {
		if len(c.args) > 2 {
			zone, ok := zoneNamed(c.args[2].text)
			if !ok {
				return value{}
			}
			t.time = t.time.In(zone)
		}
		return t.truncated(c.args[0].text)
	})
}

// move is date_add(t, by), and Trino's date_add(unit, amount, t).
func (c call) move(sign int) value {
	if len(c.args) == 3 && sign > 0 {
		c.args = []value{c.args[2], makeInterval(call{c.Reader, []value{c.args[1], c.args[0]}})}
	}
	if len(c.args) != 2 {
		return value{}
	}
	by := c.args[1]
	if by.kind == number {
		by = makeInterval(call{c.Reader, []value{by, textValue("day")}})
	}
	return c.moved(c.moment(c.args[0]), by, sign)
}

// difference is MySQL's datediff(to, from), and date_diff(unit, from, to) in days.
func difference(c call) value {
	from, to := c.moment(c.arg(1)), c.moment(c.arg(0))
	if unit, _ := lengthOf(1, c.arg(0).text); unit == (length{days: 1}) {
		to = c.moment(c.arg(2))
	}
	switch {
	case from.kind != moment || to.kind != moment:
		return value{}
	case len(c.args) == 2 || c.Dialect == sqlguard.DuckDB: // these count the midnights between
		from, to = dateValue(from.time), dateValue(to.time)
	}
	return numberValue((to.time.Unix() - from.time.Unix()) / secondsPerDay)
}

var fields = map[string]func(time.Time) int{
	"year": time.Time.Year, "day": time.Time.Day, "dayofmonth": time.Time.Day, "day_of_month": time.Time.Day,
	"doy": time.Time.YearDay, "dayofyear": time.Time.YearDay, "day_of_year": time.Time.YearDay,
	"isodow": isoWeekday, "day_of_week": isoWeekday,
	"month":      func(t time.Time) int { return int(t.Month()) },
	"quarter":    func(t time.Time) int { return (int(t.Month()) + 2) / 3 },
	"dow":        func(t time.Time) int { return int(t.Weekday()) },
	"dayofweek":  func(t time.Time) int { return int(t.Weekday()) + 1 },
	"weekday":    func(t time.Time) int { return isoWeekday(t) - 1 },
	"year_month": func(t time.Time) int { return 100*t.Year() + int(t.Month()) },
}

func (c call) field(name string, i int) value {
	name = strings.ToLower(name)
	switch {
	case name == "dow" && c.Dialect == sqlguard.Trino:
		name = "isodow"
	case (name == "weekday" || name == "dayofweek") && c.Dialect == sqlguard.DuckDB:
		name = "dow"
	}
	return c.on(i, func(t value) value {
		switch field := fields[name]; {
		case name == "epoch":
			return numberValue(t.time.Unix())
		case field == nil:
			return value{}
		default:
			return numberValue(field(t.time))
		}
	})
}

// atZone is AT TIME ZONE, which in PostgreSQL and DuckDB takes a zone off a time, or gives it one.
func (c call) atZone(i, zoneAt int) value {
	name := c.arg(zoneAt).text
	zone, ok := zoneNamed(name)
	if !ok || c.Dialect != sqlguard.Trino && strings.ContainsAny(name[:1], "+-") { // PostgreSQL counts offsets westwards
		return value{}
	}
	return c.on(i, func(t value) value {
		switch {
		case c.Dialect == sqlguard.Trino:
			return value{kind: moment, time: t.time.In(zone), zoned: true}
		case t.zoned || t.isDay:
			return value{kind: moment, time: wall(t.time.In(zone))}
		}
		return value{kind: moment, time: inZone(t.time, zone).UTC(), zoned: true}
	})
}

func convertZone(c call) value {
	from, fromOK := zoneNamed(c.arg(1).text)
	to, toOK := zoneNamed(c.arg(2).text)
	if !fromOK || !toOK {
		return value{}
	}
	return c.on(0, func(t value) value { return value{kind: moment, time: wall(inZone(t.time, from).In(to))} })
}
