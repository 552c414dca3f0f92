package period

import (
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/words"
)

// A namedYear is a year as a text gives it. Its n is 0 where the text gives none.
type namedYear struct {
	n                int
	fiscal, relative bool
}

// IsYear reports whether n is in the range that is read as a year.
func IsYear(n int) bool { return firstYear <= n && n <= lastYear }

const firstYear, lastYear = 1500, 2199

func (c *cursor) year() (int, bool) { return c.number("", 4, firstYear, lastYear) }

func (c *cursor) shortYear(prefix string) (int, bool) {
	if len(c.peek().Text) != len(prefix)+2 {
		return 0, false
	}
	n, ok := c.number(prefix, 2, 0, 99)
	if n >= 70 {
		return 1900 + n, ok
	}
	return 2000 + n, ok
}

func (c *cursor) longOrShortYear(prefix string) (int, bool) {
	if year, ok := c.number(prefix, 4, firstYear, lastYear); ok {
		return year, true
	}
	return c.shortYear(prefix)
}

// anyYear reads 2026, CY26, FY26, "fiscal 2026" and FY2025-26.
func (c *cursor) anyYear() (namedYear, bool) {
	m, inWords := c.phrase("year")
	switch {
	case inWords && m.meaning == "calendar":
		return m.year, true
	case inWords && m.meaning == "fiscal from": // named for its start, whatever the host's custom
		return namedYear{n: c.FiscalYearOf(Months(m.year.n, 12, 12)), fiscal: true}, true
	}
	n, ok := m.year.n, inWords
	if !ok {
		if n, ok = c.year(); ok {
			return namedYear{n: n}, true
		}
		if n, ok = c.longOrShortYear("cy"); ok {
			return namedYear{n: n}, true
		}
		if n, ok = c.longOrShortYear("fy"); !ok {
			return namedYear{}, false
		}
	}
	spansTwo := c.HasFiscalYear() && c.try(func() bool {
		if !c.mark("-/") {
			return false
		}
		end, ok := c.longOrShortYear("")
		return ok && end == n+1
	})
	if spansTwo && !c.NamedForStart {
		n++
	}
	return namedYear{n: n, fiscal: true}, true
}

// trailingYear reads the year after a month, day or quarter.
func (c *cursor) trailingYear() (year namedYear) {
	found := c.try(func() (ok bool) {
		apart := c.take(c.peek().Text == ",")
		_ = apart || c.mark("-/_") || c.named(c.book.links) != 0
		if c.take(c.peek().Text == "'") {
			year.n, ok = c.shortYear("")
		} else if year, ok = c.anyYear(); !ok && !apart {
			year, ok = c.relativeYear()
		}
		return ok && !c.insideNumber()
	})
	if !found {
		return namedYear{}
	}
	c.isRelative = c.isRelative || year.relative
	return year
}

// wholeYear returns the days of a year that has a name.
func (c Calendar) wholeYear(y namedYear) Period {
	if y.fiscal {
		return c.FiscalYear(y.n)
	}
	return Years(y.n, y.n)
}

// yearOf returns the calendar year in which a month of y falls.
func (c Calendar) yearOf(month int, y namedYear) int {
	whole := c.wholeYear(y)
	if month < whole.From.Month {
		return whole.To.Year
	}
	return whole.From.Year
}

// partOf returns the readings of the nth stretch of so many months in a year.
// Where a host has a fiscal year, "Q3" with no year's number may be of either kind.
func (c Calendar) partOf(y namedYear, n, months int) []Period {
	in := func(year Period) Period { return monthsFrom(year.Start().AddDate(0, (n-1)*months, 0), months) }
	calendars := Months(y.n, (n-1)*months+1, n*months)
	switch {
	case !c.HasFiscalYear() || months == 1 && !y.fiscal:
		return []Period{calendars}
	case y.fiscal && y.n != 0:
		return []Period{in(c.FiscalYear(y.n))}
	case y.relative:
		moved := y.n - c.Today().From.Year
		return []Period{in(c.FiscalYear(c.FiscalYearOf(c.Today()) + moved)), calendars}
	case y.n != 0:
		return []Period{calendars}
	}
	var found []Period
	if p := in(c.FiscalYear(firstYear)); p.From.Year == p.To.Year {
		found = append(found, Months(0, p.From.Month, p.To.Month))
	} else if !c.Now.IsZero() {
		// A period that crosses New Year needs its years.
		current := c.FiscalYearOf(c.Today())
		found = append(found, in(c.FiscalYear(current)), in(c.FiscalYear(current-1)))
	}
	if !y.fiscal {
		found = append(found, calendars)
	}
	return found
}

// partOfYear reads Q1 2026, 2026-Q1, 1Q26, H2, Q3 FY27 and "first quarter of 2026".
func (c *cursor) partOfYear() []Period {
	year, ok := c.anyYear()
	if ok {
		c.mark("-/_")
	}
	fiscal := c.take(c.peek().Text == "fiscal")
	n, perYear, glued := c.part()
	if n == 0 || n > perYear {
		return nil
	}
	if glued.n != 0 {
		year = glued
	} else if year.n == 0 {
		year = c.trailingYear()
	}
	if fiscal && !year.relative {
		year.fiscal = true
	}
	return c.partOf(year, n, 12/perYear)
}

func (c *cursor) part() (n, perYear int, year namedYear) {
	for _, letter := range [...]struct {
		text    string
		perYear int
	}{{"q", 4}, {"h", 2}} {
		if n, ok := c.number(letter.text, 1, 1, letter.perYear); ok {
			return n, letter.perYear, year
		}
		if n, year = c.gluedPart(letter.text); n != 0 {
			return n, letter.perYear, year
		}
	}
	for _, letter := range c.book.sections["quarter letter"] {
		if n, ok := c.number(letter.words[0], 1, 1, 4); ok {
			return n, 4, year
		}
	}
	n = c.named(c.book.ordinals)
	c.mark("-")
	fiscal := c.take(c.peek().Text == "fiscal")
	perYear = c.named(c.book.parts)
	if fiscal {
		year = c.trailingYear()
		year.fiscal = true
	}
	return n, perYear, year
}

// gluedPart reads a part and its year that are one word: 1Q26, 2026Q1, Q3FY27, FY27Q3.
func (c *cursor) gluedPart(letter string) (int, namedYear) {
	before, after, ok := strings.Cut(c.peek().Text, letter)
	switch {
	case !ok || after == "" || c.peek().Kind != words.Mixed:
		return 0, namedYear{}
	case before == "" && strings.HasPrefix(after[1:], "fy"):
		before, after = after[:1], after[1:]
	case len(after) == 1:
		before, after = after, before
	}
	glued := c.cursorOn([]words.Word{{Text: before}, {Text: after}})
	n, isPart := glued.number("", 1, 1, 4)
	year, isYear := glued.anyYear()
	if !isYear && (letter == "q" || c.peek().Case == words.Upper) { // 1h30 is a duration
		year.n, isYear = glued.shortYear("")
	}
	if !c.take(isPart && isYear) {
		return 0, namedYear{}
	}
	return n, year
}

// years reads 2024, FY24, the 1990s, 2012–13, 2001–2004, and 2026-03, which is a month.
func (c *cursor) years() []Period {
	if strings.HasSuffix(c.peek().Text, "0s") {
		decade, ok := c.number("", 4, firstYear, lastYear, "s")
		return readings(Years(decade, decade+9), ok)
	}
	named, ok := c.anyYear()
	if !ok {
		return nil
	}
	year, first := named.n, c.wholeYear(named)
	until := func(last int) Period { return first.Hull(c.wholeYear(namedYear{n: last, fiscal: named.fiscal})) }
	var found []Period
	c.try(func() bool {
		// A hyphen is one byte: with a longer dash, 2010–11 is no month.
		hyphen := c.peek().End-c.peek().Start == 1
		if !c.mark("-/") || c.peek().Spaced {
			return false
		}
		if last, ok := c.year(); ok {
			found = readings(until(last), last >= year)
		} else if n, ok := c.number("", 2, 0, 99); ok {
			found = readings(Months(year, n, n), hyphen && !named.fiscal && 1 <= n && n <= 12)
			last := year + (n-year%100+100)%100
			found = append(found, readings(until(last), last == year+1 || found == nil && last > year && last < year+30)...)
		}
		return found != nil
	})
	if found == nil {
		found = []Period{first}
	}
	return found
}

// numberedWeek returns a week of a year by ISO 8601, whose first week holds 4 January.
func (c Calendar) numberedWeek(year, n int) []Period {
	week := c.around(lengths["week"], date(year, time.January, 4), n-1)
	inYear, _ := week.Start().ISOWeek()
	return readings(week, year != 0 && inYear == year)
}

// week reads 2026-W05, 2026W05 and W05 2026.
func (c *cursor) week() []Period {
	if before, after, ok := strings.Cut(c.peek().Text, "w"); ok && len(before) == 4 {
		glued := c.cursorOn([]words.Word{{Text: before}, {Text: "w" + after}})
		found := glued.week()
		c.take(found != nil)
		return found
	}
	year, leads := c.year()
	c.mark("-_")
	n, ok := c.number("w", 2, 1, 53)
	if !leads {
		year = c.trailingYear().n
	}
	if !ok || year == 0 {
		return nil
	}
	return c.numberedWeek(year, n)
}

// dated reads a fixed period that is put in words: "the week of March 2", 2026年3月.
func (c *cursor) dated() []Period {
	m, ok := c.phrase("dated")
	if !ok {
		return nil
	}
	if m.year.n == 0 && m.day == (Period{}) {
		m.year = c.trailingYear()
	}
	c.isRelative = m.year.relative
	switch m.meaning {
	case "day":
		return c.dayRun(m.year, m.n, m.d, m.d)
	case "month":
		return readings(Months(c.yearOf(m.n, m.year), m.n, m.n), m.n <= 12)
	case "quarter":
		return c.nthPart(m.year, m.n, 3)
	case "first half":
		return c.nthPart(m.year, 1, 6)
	case "second half":
		return c.nthPart(m.year, 2, 6)
	case "week":
		return c.numberedWeek(m.year.n, m.n)
	case "week of", "week ending":
		return c.weekBy(m)
	case "last month":
		return c.lastPart(m.year, 1)
	case "last quarter":
		return c.lastPart(m.year, 3)
	case "last half":
		return c.lastPart(m.year, 6)
	}
	return nil
}

func (c Calendar) nthPart(y namedYear, n, months int) []Period {
	if n*months > 12 {
		return nil
	}
	return c.partOf(y, n, months)
}

func (c Calendar) lastPart(y namedYear, months int) []Period {
	if y.n == 0 {
		return nil
	}
	return c.partOf(y, 12/months, months)
}

// weekBy returns the weeks that a day may stand for. With no year it has no
// weekday, and is taken as the first or last of the seven.
func (c Calendar) weekBy(m match) []Period {
	const commonYear = 2001
	first := m.day.In(commonYear).Start()
	if m.meaning == "week ending" {
		first = first.AddDate(0, 0, -6)
	}
	week := Days(first, first.AddDate(0, 0, 6))
	switch {
	case m.day.HasYear() && m.meaning == "week of":
		return []Period{week, c.around(lengths["week"], first, 0)}
	case m.day.HasYear():
		return []Period{week}
	case week.From.Year != week.To.Year:
		return []Period{m.day}
	}
	week.From.Year, week.To.Year = 0, 0
	return []Period{week}
}
