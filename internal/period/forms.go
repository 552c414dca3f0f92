package period

import (
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
)

func readings(p Period, ok bool) []Period {
	if !ok {
		return nil
	}
	return []Period{p}
}

// yearFirstDate reads 2026-03-31, with or without a time of day.
func (c *cursor) yearFirstDate() []Period {
	year, ok := c.year()
	if !ok || !c.mark("-/.") {
		return nil
	}
	month, ok := c.number("", 2, 1, 12)
	if !ok || !c.mark("-/.") {
		return nil
	}
	dayText, hour, stamped := strings.Cut(c.peek().Text, "t")
	day, ok := c.number("", 2, 1, lastDay, "t"+hour)
	if stamped && len(dayText) == 2 {
		c.restOfClock()
	} else {
		c.clock(true)
	}
	p, exists := Day(year, month, day)
	return readings(p, ok && exists)
}

// numericDate reads 3/31/2026, 31.03.2026 and 03/2026.
func (c *cursor) numericDate() []Period {
	padded := len(c.peek().Text) == 2
	first, ok := c.number("", 2, 1, lastDay)
	slash, dotted := c.peek().Text == "/", c.peek().Text == "."
	if !ok || !c.mark("-/.") {
		return nil
	}
	if year, ok := c.year(); ok {
		return readings(Months(year, first, first), slash && padded && first <= 12)
	}
	second, ok := c.number("", 2, 1, lastDay)
	if !ok || !c.mark("-/.") {
		return nil
	}
	year, ok := c.year()
	if !ok && slash {
		year, ok = c.shortYear("")
	}
	if !ok {
		return nil
	}
	c.clock(true)
	monthFirst, dayFirst := readings(Day(year, first, second)), readings(Day(year, second, first))
	switch {
	case first == second:
	case monthFirst == nil || dotted && dayFirst != nil: // where dates have dots, the day leads
		c.order, monthFirst = dayComesFirst, nil
	case dayFirst == nil:
		c.order = monthComesFirst
	default:
		c.order = eitherComesFirst
	}
	return append(monthFirst, dayFirst...)
}

// days reads a day of the month, or a run of them: 3–5.
func (c *cursor) days() (first, last int, ok bool) {
	if first, ok = c.dayOfMonth(); !ok {
		return 0, 0, false
	}
	ranged := c.try(func() (ok bool) {
		if c.mark("-") {
			last, ok = c.dayOfMonth()
		}
		return ok && last > first
	})
	if !ranged {
		last = first
	}
	return first, last, true
}

func (c Calendar) dayRun(y namedYear, month, first, last int) []Period {
	year := c.yearOf(month, y)
	from, fromOK := Day(year, month, first)
	to, toOK := Day(year, month, last)
	return readings(from.Hull(to), fromOK && toOK)
}

// dayFirstDate reads 31 March 2026, 31. März and 31st of March.
func (c *cursor) dayFirstDate() []Period {
	first, last, ok := c.days()
	if !ok {
		return nil
	}
	_ = c.mark(".-") || c.named(c.book.links) != 0
	month := c.month()
	year := c.trailingYear()
	if month == 0 || year.n == 0 && c.beforePlural() {
		return nil
	}
	return c.dayRun(year, month, first, last)
}

// monthFirstDate reads March, March 2026 and March 31, 2026.
func (c *cursor) monthFirstDate() []Period {
	month := c.month()
	if month == 0 {
		return nil
	}
	var found []Period
	dated := c.try(func() bool {
		first, last, ok := c.days()
		if !ok || c.insideNumber() {
			return false
		}
		year := c.trailingYear()
		found = c.dayRun(year, month, first, last)
		return found != nil && (year.n != 0 || !c.beforePlural())
	})
	if dated {
		return found
	}
	var year namedYear
	c.try(func() bool {
		comma := c.peek().Text == ","
		year = c.trailingYear()
		if comma && c.beforePlural() {
			year = namedYear{}
		}
		return year.n != 0
	})
	return []Period{Months(c.yearOf(month, year), month, month)}
}

// beforePlural reports whether the next word is something counted: "in March 12 deals closed".
func (c *cursor) beforePlural() bool {
	w := c.peek()
	return w.Kind == words.Letters && w.Case == words.Lower && words.IsPlural(w.Text)
}

// clock reads 3pm and 3:30 p.m., and 14:30 after a date or before a zone.
// Elsewhere 14:30 may as well be a duration.
func (c *cursor) clock(afterDate bool) bool {
	return c.try(func() bool {
		glued := c.peek().Kind == words.Mixed
		if _, ok := c.number("", 2, 0, 24, "am", "pm"); !ok || glued {
			return ok
		}
		minutes := c.restOfClock()
		last := c.text[c.at-1].Text
		return c.meridiem() || minutes && (afterDate || last == "utc" || strings.HasSuffix(last, "m"))
	})
}

// restOfClock reads what follows the hour: ":30:00.5+02:00".
func (c *cursor) restOfClock() (found bool) {
	for c.try(func() bool {
		marks := ":"
		if found {
			marks = ":.+-"
		}
		return c.mark(marks) && c.take(!c.peek().Spaced && c.peek().Kind != words.Mark && c.peek().Text[0] <= '9')
	}) {
		found = true
	}
	c.take(found && c.peek().Text == "utc")
	return found
}

func (c *cursor) meridiem() bool {
	return c.named(meridiems) != 0 || c.try(func() bool {
		return c.take(c.peek().Text == "a" || c.peek().Text == "p") && c.mark(".") && c.take(c.peek().Text == "m")
	})
}
