package csvdata

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
)

// A date is a cell that reads as one, in ISO 8601, under some order of day and month.
type date struct {
	readings
	shortYear bool
}

// A dateReader remembers the days and times that it has read, since a column repeats them.
type dateReader struct {
	days   memo[date]
	clocks memo[string]
}

// A memo holds a bounded number of a function's results.
type memo[T any] map[string]T

func (m *memo[T]) get(s string, read func(string) T) T {
	const most = 1 << 12
	v, known := (*m)[s]
	if !known {
		if *m == nil || len(*m) == most {
			*m = memo[T]{}
		}
		key := strings.Clone(s) // a cell keeps its whole row alive
		v = read(key)
		(*m)[key] = v
	}
	return v
}

func isDate(s string) bool {
	_, ok := new(dateReader).read(s)
	return ok
}

func (r *dateReader) read(s string) (date, bool) {
	const shortest, longest = len("1/2/24"), 60
	if isEarlyISODay(s) || isISOTime(s) {
		return date{readings: readings{s, s}}, true
	}
	if len(s) < shortest || len(s) > longest || !strings.ContainsFunc(s, unicode.IsDigit) {
		return date{}, false
	}
	day, clock := cutClock(s)
	d := r.days.get(day, readDay)
	if clock == "" || d.readings == (readings{}) {
		return d, d.readings != readings{}
	}
	clock = r.clocks.get(clock, readClock)
	for i, day := range d.readings {
		if day != "" {
			d.readings[i] = day + clock
		}
	}
	return d, clock != ""
}

// isEarlyISODay is a quick test for the days that every month has.
func isEarlyISODay(s string) bool {
	if len(s) != len(time.DateOnly) || s[4] != '-' || s[7] != '-' {
		return false
	}
	upTo := func(field string, most int) bool {
		n := int(field[0]-'0')*10 + int(field[1]-'0')
		return allDigits(field) && 0 < n && n <= most
	}
	return allDigits(s[:4]) && upTo(s[5:7], 12) && upTo(s[8:], 28)
}

func isISOTime(s string) bool {
	layout := time.RFC3339
	switch {
	case len(s) < len(time.DateTime) || s[4] != '-' || s[13] != ':':
		return false
	case s[10] == ' ':
		layout = time.DateTime
	}
	_, err := time.Parse(layout, s)
	return err == nil
}

// cutClock splits a cell before its time of day, which keeps a T.
func cutClock(s string) (day, clock string) {
	before, _, found := strings.Cut(s, ":")
	if !found {
		return s, ""
	}
	before = strings.TrimSuffix(strings.TrimRight(before, "0123456789"), "T")
	return strings.TrimRight(strings.TrimSuffix(before, " at "), ", "), s[len(before):]
}

var (
	weekday    = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	threeParts = regexp.MustCompile(`^([\pL\d]+)[-/. ,]+([\pL\d]+)[-/. ,]+(\d+)$`)
	// Versions, such as 1.2.10, and three plain numbers.
	notDate = regexp.MustCompile(`^(\d\.\d\d?|\d\d\.\d)\.\d\d$|^\d\d?[ ,]+\d+[ ,]+\d+$`)
)

func readDay(s string) date {
	if _, err := time.Parse(time.DateOnly, s); err == nil {
		return date{readings: readings{s, s}}
	}
	if notDate.MatchString(s) {
		return date{}
	}
	prose, later, shortYear := asProse(weekday.ReplaceAllString(s, ""))
	text := words.Split(prose)
	found := period.Find(text)
	if len(found) != 1 || found[0].First != 0 || found[0].Last != len(text)-1 {
		return date{}
	}
	d := date{shortYear: shortYear}
	first, _ := strconv.Atoi(text[0].Text)
	numeric := !strings.ContainsFunc(prose, unicode.IsLetter) && first <= 31
	for _, p := range found[0].Readings {
		day := time.Date(p.From.Year+later, time.Month(p.From.Month), p.From.Day, 0, 0, 0, 0, time.UTC)
		if !p.IsDay() || !p.HasYear() || day.Day() != p.From.Day {
			continue
		}
		if !numeric || p.From.Day == first {
			d.readings[dayFirst] = day.Format(time.DateOnly)
		}
		if !numeric || p.From.Month == first {
			d.readings[monthFirst] = day.Format(time.DateOnly)
		}
	}
	if numeric && strings.Contains(s, ".") && d.readings[dayFirst] != "" {
		d.readings[monthFirst] = "" // points go with the day first
	}
	return d
}

// asProse rewrites the forms that only exports use, such as 01-feb-24 and
// 31/12/9999, as package period reads them. The true year is so many years later.
func asProse(s string) (prose string, later int, shortYear bool) {
	m := threeParts.FindStringSubmatch(s)
	if m == nil {
		return s, 0, false
	}
	first, second, last := m[1], m[2], m[3]
	if len(first) == 4 && allDigits(first) {
		if month := period.MonthNamed(second); month != 0 {
			second = strconv.Itoa(month)
		}
		first, later = ordinaryYear(first)
		return first + "-" + second + "-" + last, later, false
	}
	if year, err := time.Parse("06", last); err == nil {
		last, shortYear = strconv.Itoa(year.Year()), true
	} else if len(last) == 4 {
		last, later = ordinaryYear(last)
	}
	if month := period.MonthNamed(first); month != 0 {
		return fmt.Sprint(time.Month(month), " ", second, " ", last), later, shortYear
	}
	if month := period.MonthNamed(second); month != 0 {
		return fmt.Sprint(first, " ", time.Month(month), " ", last), later, shortYear
	}
	return first + "/" + second + "/" + last, later, shortYear
}

// ordinaryYear returns a year that prose may name, and that has the same calendar.
func ordinaryYear(digits string) (ordinary string, later int) {
	const cycle, start = 400, 1600
	year, _ := strconv.Atoi(digits)
	return strconv.Itoa(start + year%cycle), year - start - year%cycle
}

var clockPattern = regexp.MustCompile(`(?i)^T?(\d{1,2}):(\d\d)(:\d\d(?:\.\d+)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$`)

// readClock returns what follows the day in ISO 8601, keeping a T where one was written, or "".
func readClock(s string) string {
	m := clockPattern.FindStringSubmatch(s)
	if m == nil {
		return ""
	}
	hour, _ := strconv.Atoi(m[1])
	if half := strings.ToLower(m[4]); half != "" {
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	if hour >= 24 || m[2] >= "60" {
		return ""
	}
	lead, zone := " ", strings.Replace(strings.ToUpper(m[5]), "UTC", "Z", 1)
	if s[0] == 'T' {
		lead = "T"
	}
	return fmt.Sprintf("%s%02d:%s%s%s", lead, hour, m[2], m[3], zone)
}

// Spreadsheets count days from the end of 1899. These are 1954 and 2119.
const firstSerial, lastSerial = 20_000, 80_000

func serialDay(n int) string {
	return time.Date(1899, 12, 30+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}
