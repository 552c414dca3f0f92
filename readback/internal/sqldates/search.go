package sqldates

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
)

// A day is counted from 1970.
type day int

const secondsPerDay = 86400

func dayOf(year int, month time.Month, date int) day {
	return day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

func (d day) time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// A filter that admits the days of these years has no bound on that side.
const farPast, farFuture = 1800, 2300

// mostYears bounds those whose every day is tried.
const mostYears = 12

// A span is the days that a filter admits.
type span struct {
	period.Period
	whole bool // it admits all of its first and last day
}

// search returns the zero span, and false, unless the days are one run.
func (c *comparison) search(r reading) (span, bool) {
	if c.op != "between" {
		return searcher{c, r}.search()
	}
	from, to := c.ends()
	a, aOK := from.search(r)
	b, bOK := to.search(r)
	if !aOK || !bOK || !a.Overlaps(b.Period) {
		return span{}, false
	}
	return span{a.Meet(b.Period), a.whole && b.whole}, true
}

// ends returns the two comparisons of a BETWEEN.
func (c *comparison) ends() (from, to comparison) {
	from, to = *c, *c
	from.op, from.with, to.op, to.with = ">=", c.with[:1], "<=", c.with[1:]
	return from, to
}

type searcher struct {
	*comparison
	reading
}

// admitted counts the times of a day that pass, or is -1 if it cannot tell.
func (s searcher) admitted(d day) (n int) {
	for _, since := range s.times {
		switch passes, ok := s.holds(s.at(d, since)); {
		case !ok:
			return -1
		case passes:
			n++
		}
	}
	return n
}

func (s searcher) search() (span, bool) {
	years := s.years()
	if len(years) == 0 {
		leap, ok := s.withinYear(2024)
		if common, _ := s.withinYear(2025); !ok || common != leap {
			return span{}, false
		}
		return leap, true
	}
	if len(years) > mostYears {
		return span{}, false
	}
	samples := s.samples(years)
	i, j, ok := s.runAmong(samples)
	if !ok {
		return span{}, false
	}
	found := span{period.Always, true}
	if i > 0 {
		first := s.edge(samples[i], samples[i-1])
		found.From, found.whole = period.Days(first.time(), first.time()).From, s.admitted(first) == len(s.times)
	}
	if j < len(samples)-1 {
		last := s.edge(samples[j], samples[j+1])
		found.To, found.whole = period.Days(last.time(), last.time()).To, found.whole && s.admitted(last) == len(s.times)
	}
	return found, true
}

// withinYear returns the days of one year that pass, without the year.
func (s searcher) withinYear(year int) (span, bool) {
	days := appendDays(nil, dayOf(year, 1, 1), dayOf(year, 12, 31))
	i, j, ok := s.runAmong(days)
	if !ok {
		return span{}, false
	}
	p := period.Days(days[i].time(), days[j].time())
	p.From.Year, p.To.Year = 0, 0
	return span{p, s.admitted(days[i])+s.admitted(days[j]) == 2*len(s.times)}, true
}

func appendDays(days []day, first, last day) []day {
	for d := first; d <= last; d++ {
		days = append(days, d)
	}
	return days
}

// samples lists, in order, enough days to show whether those that pass are one run.
func (s searcher) samples(years []int) (days []day) {
	if s.subject.column != nil && s.storage != asLabel && slices.Contains([]string{"<", "<=", ">", ">="}, s.op) {
		return []day{dayOf(farPast, 1, 1), dayOf(farFuture, 1, 1)}
	}
	for month := time.January; month <= time.December; month++ {
		days = append(days, dayOf(farPast, month, 15), dayOf(farFuture, month, 15))
	}
	for _, year := range years {
		days = appendDays(days, dayOf(year, 1, -7), dayOf(year+1, 1, 7))
	}
	slices.Sort(days)
	return slices.Compact(days)
}

// runAmong returns the places of the first and last day that pass, if all between them do.
func (s searcher) runAmong(days []day) (first, last int, ok bool) {
	for i, d := range days {
		switch n := s.admitted(d); {
		case n < 0, n > 0 && ok && last < i-1:
			return 0, 0, false
		case n > 0 && !ok:
			first, last, ok = i, i, true
		case n > 0:
			last = i
		}
	}
	return first, last, ok
}

// edge returns the last day that passes, going from one that does to one that does not.
func (s searcher) edge(in, out day) day {
	for max(in-out, out-in) > 1 {
		if middle := (in + out) / 2; s.admitted(middle) > 0 {
			in = middle
		} else {
			out = middle
		}
	}
	return in
}

var yearInText = regexp.MustCompile(`(?:^|\D)(\d{4})|(?i:fy ?)(\d\d)\b`)

// years lists those that the filter's constants name.
func (c *comparison) years() (years []int) {
	for _, v := range slices.Concat(c.with, c.inSubject) {
		if t, ok := v.asMoment(); ok {
			years = append(years, t.time.Year())
		} else if m := yearInText.FindStringSubmatch(v.String()); m != nil && v.kind != interval {
			year, _ := strconv.Atoi(m[1] + m[2])
			if m[1] == "" {
				year += 2000
			}
			if years = append(years, year); c.storage == asLabel && c.Calendar.HasFiscalYear() {
				years = append(years, year-1, year+1)
			}
		}
	}
	for i, year := range years {
		years[i] = min(max(year, farPast+2), farFuture-2)
	}
	slices.Sort(years)
	return slices.Compact(years)
}
