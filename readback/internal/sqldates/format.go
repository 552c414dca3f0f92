package sqldates

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A directive is a part of a format, and what it writes.
type directive struct {
	name  string
	write func(time.Time) string
}

func layout(goLayout string) func(time.Time) string {
	return func(t time.Time) string { return t.Format(goLayout) }
}

func numbered(field string) func(time.Time) string {
	return func(t time.Time) string { return strconv.Itoa(fields[field](t)) }
}

func twoDigits(n int) string { return strconv.Itoa(100 + n)[1:] }

func isoYear(t time.Time) string {
	year, _ := t.ISOWeek()
	return strconv.Itoa(year)
}

func isoWeek(t time.Time) string {
	_, week := t.ISOWeek()
	return twoDigits(week)
}

// In each list, a name comes before any that it starts with.
var (
	strftimeDirectives = []directive{
		{"%Y", layout("2006")}, {"%m", layout("01")}, {"%d", layout("02")}, {"%j", layout("002")}, {"%F", layout(time.DateOnly)},
		{"%H", layout("15")}, {"%M", layout("04")}, {"%S", layout("05")}, {"%B", layout("January")}, {"%b", layout("Jan")},
		{"%G", isoYear}, {"%V", isoWeek},
		{"%W", func(t time.Time) string { return twoDigits((t.YearDay() + 7 - isoWeekday(t)) / 7) }},
		{"%w", numbered("dow")}, {"%u", numbered("isodow")},
		{"%s", func(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }},
	}
	mysqlDirectives = []directive{
		{"%Y", layout("2006")}, {"%m", layout("01")}, {"%c", layout("1")}, {"%d", layout("02")}, {"%e", layout("2")},
		{"%H", layout("15")}, {"%i", layout("04")}, {"%s", layout("05")}, {"%M", layout("January")}, {"%b", layout("Jan")},
		{"%x", isoYear}, {"%v", isoWeek}, {"%w", numbered("dow")},
	}
	pictureDirectives = []directive{
		{"YYYY", layout("2006")}, {"yyyy", layout("2006")}, {"MM", layout("01")}, {"mm", layout("01")}, {"DDD", layout("002")}, {"DD", layout("02")}, {"dd", layout("02")},
		{"HH24", layout("15")}, {"MI", layout("04")}, {"SS", layout("05")}, {"FMMonth", layout("January")}, {"Mon", layout("Jan")},
		{"IYYY", isoYear}, {"IW", isoWeek}, {"ID", numbered("isodow")}, {"D", numbered("dayofweek")},
		{`"Q"`, func(time.Time) string { return "Q" }}, {`"W"`, func(time.Time) string { return "W" }},
		{"Q", numbered("quarter")},
	}
	jodaDirectives = []directive{{"yyyy", layout("2006")}, {"MM", layout("01")}, {"dd", layout("02")}}
)

// strftime has the format first in SQLite, and either way round in DuckDB.
func strftime(c call) value {
	if !strings.Contains(c.arg(0).text, "%") {
		return c.format(strftimeDirectives)
	}
	t := modifying(func(t value) value { return t })(call{c.Reader, c.args[1:]})
	return call{c.Reader, []value{t, c.args[0]}}.format(strftimeDirectives)
}

// format lays out the first argument by the second.
func (c call) format(directives []directive) value {
	return c.on(0, func(t value) value {
		var b strings.Builder
		lettersStand := directives[0].name[0] == '%'
	next:
		for rest := c.arg(1).text; rest != ""; {
			for _, d := range directives {
				if after, ok := strings.CutPrefix(rest, d.name); ok {
					b.WriteString(d.write(t.time))
					rest = after
					continue next
				}
			}
			if rest[0] == '%' || !lettersStand && unicode.IsLetter(rune(rest[0])) {
				return value{}
			}
			b.WriteByte(rest[0])
			rest = rest[1:]
		}
		return textValue(b.String())
	})
}
