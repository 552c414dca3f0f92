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
	if c.at > 1 && c.text[c.at-1].Text == "/" && !c.peek().Spaced && c.text[c.at-2].Kind == words.Digits && len(c.text[c.at-2].Text) < 4 {
		return nil
	}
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
		ok = ok && !c.try(func() bool { return c.mark("/") && c.peek().Kind == words.Digits }) // 10/25/50/75 is a list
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

// days reads a day of the month, or a run of them: 3–5, 3 to 5. The date starts at the given word.
func (c *cursor) days(start int) (first, last int, ok bool) {
	afterMonth := c.at > start
	if first, ok = c.dayOfMonth(); !ok {
		return 0, 0, false
	}
	ranged := c.try(func() (ok bool) {
		dashed := c.mark("-")
		if !dashed && !c.runsOn(start, afterMonth) {
			return false
		}
		last, ok = c.dayOfMonth()
		ahead := *c
		return ok && last > first && (dashed || !afterMonth || !c.insideNumber() && !c.beforePlural() && ahead.month() == 0)
	})
	if !ranged {
		last = first
	}
	return first, last, true
}

// runsOn reads the "to" of a run of days. After a month it needs its "from": "from 3 on May 5 to 12" has no run.
func (c *cursor) runsOn(start int, afterMonth bool) bool {
	c.mark(".") // 1. bis 14. Dezember
	link, ok := c.phrase("run")
	c.take(c.peek().Text == "the")
	opener := c.phraseAt(start-1, "before a run")
	if opener == "" && start > 0 && c.text[start-1].Text == "the" {
		opener = c.phraseAt(start-2, "before a run")
	}
	return ok && (link.meaning == opener || link.meaning == "to" && !afterMonth)
}

// loneDay reads the "15th" of "on the 15th", and not of "on the 15th floor". It has a
// reading only after "on", if the sentence has just named a month.
func (c *cursor) loneDay() (found []Period, ok bool) {
	if c.at < 2 || c.text[c.at-1].Text != "the" || c.peek().Kind != words.Mixed {
		return nil, false
	}
	cue := c.phraseAt(c.at-2, "before a day")
	day, ok := c.dayOfMonth()
	next := c.peek()
	ends := c.at == len(c.text) || next.Kind == words.Mark && (next.Spaced || next.Text != "-") || c.phraseAt(c.at, "after a day") != ""
	if !ok || cue == "" || !ends {
		return nil, false
	}
	if month := c.lastNamed; cue == "on" && month.From.Year == month.To.Year && month.From.Month == month.To.Month {
		found = readings(Day(month.From.Year, month.From.Month, day))
	}
	return found, true
}

// endOf reads "the end of 2024" as that year. At its end is also in its last month, and on its last day.
func (c *cursor) endOf() []Period {
	m, ok := c.phrase("end")
	if !ok {
		return nil
	}
	found := c.period()
	if len(found) == 0 || m.meaning != "at" {
		return found
	}
	end := found[0].To
	if found[0].From.Month != end.Month && end.Day == lastDay {
		found = append(found, Months(end.Year, end.Month, end.Month))
	}
	for day := end.Day; day > 0; day-- {
		if p, ok := Day(end.Year, end.Month, day); ok {
			return append(found, p)
		}
	}
	return found
}

func (c Calendar) dayRun(y namedYear, month, first, last int) []Period {
	year := c.yearOf(month, y)
	from, fromOK := Day(year, month, first)
	to, toOK := Day(year, month, last)
	return readings(from.Hull(to), fromOK && toOK)
}

// dayFirstDate reads 31 March 2026, 31. März and 31st of March.
func (c *cursor) dayFirstDate() []Period {
	first, last, ok := c.days(c.at)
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
	start := c.at
	month := c.month()
	if month == 0 {
		return nil
	}
	var found []Period
	dated := c.try(func() bool {
		first, last, ok := c.days(start)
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
