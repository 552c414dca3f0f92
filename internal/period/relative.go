package period

import (
	"slices"
	"time"
)

// relative reads a period that is counted from today.
func (c *cursor) relative() []Period {
	if c.Now.IsZero() {
		return nil
	}
	m, ok := c.phrase("relative")
	if !ok {
		return nil
	}
	if short, ok := abbreviations[m.meaning]; ok {
		m = short
	}
	if c.namesPart(m) {
		return nil
	}
	c.isRelative = true
	today := c.Today().Start()
	if m.month != 0 {
		return nearbyMonth(m, today)
	}
	var found []Period
	for _, l := range c.usages(m.length) {
		found = append(found, c.countedFrom(today, m.meaning, l, m.n)...)
	}
	return found
}

// abbreviations are the meanings that have their slots filled already.
var abbreviations = map[string]match{
	"today":           {meaning: "this", length: lengths["day"]},
	"yesterday":       {meaning: "last", length: lengths["day"]},
	"tomorrow":        {meaning: "next", length: lengths["day"]},
	"two days ago":    {meaning: "ago", length: lengths["day"], n: 2},
	"week to date":    {meaning: "to date", length: lengths["week"]},
	"month to date":   {meaning: "to date", length: lengths["month"]},
	"quarter to date": {meaning: "to date", length: lengths["quarter"]},
	"year to date":    {meaning: "to date", length: lengths["year"]},
	"fiscal to date":  {meaning: "to date", length: lengths["fiscal_year"]},
	"twelve months":   {meaning: "past", length: lengths["month"], n: 12},
	"this year":       {meaning: "this", length: lengths["year"]},
	"last year":       {meaning: "last", length: lengths["year"]},
	"next year":       {meaning: "next", length: lengths["year"]},
}

// namesPart reports whether a phrase goes on to name what it is the end of: "the last week of March".
func (c *cursor) namesPart(m match) bool {
	ahead := *c
	if m.meaning != "last" && m.meaning != "past" || ahead.named(c.book.links) == 0 {
		return false
	}
	_, ok := ahead.phrase("whole")
	return ok || ahead.month() != 0 || ahead.try(func() bool { _, ok := ahead.anyYear(); return ok }) || ahead.partOfYear() != nil
}

// usages lists what people mean by a length, the likeliest first.
func (c Calendar) usages(l length) []length {
	other := l
	switch {
	case l.days == 7:
		other.fromSunday = true
	case l.fiscal || l.calendar || l.months <= 1 || !c.HasFiscalYear():
		return []length{l}
	case l.months == 12:
		other.fiscal = true
	default:
		l.fiscal = true
	}
	return []length{l, other}
}

func (c Calendar) countedFrom(today time.Time, meaning string, l length, n int) []Period {
	current := c.around(l, today, 0)
	soFar := Days(current.Start(), today)
	switch meaning {
	case "this":
		return []Period{current, soFar}
	case "to date":
		found := []Period{soFar, current}
		if today.After(current.Start()) {
			found = append(found, Days(current.Start(), today.AddDate(0, 0, -1)))
		}
		return found
	case "last":
		return []Period{c.around(l, today, -1)}
	case "next":
		return []Period{c.around(l, today, 1)}
	case "ago":
		return []Period{c.around(l, today, -n)}
	case "complete":
		return []Period{c.around(l, today, -max(n, 1)).Hull(c.around(l, today, -1))}
	case "past":
		return c.past(today, l, max(n, 1))
	case "coming":
		return c.coming(today, l, max(n, 1))
	}
	return nil
}

// past lists the readings of "the last 3 months": the whole months before this
// one, those that end with this one, and the days since the same date then.
func (c Calendar) past(today time.Time, l length, n int) []Period {
	then := addMonths(today, -n*l.months).AddDate(0, 0, -n*l.days)
	rolling := []Period{Days(then.AddDate(0, 0, 1), today), Days(then, today.AddDate(0, 0, -1)), Days(then, today)}
	whole := []Period{c.around(l, today, -n).Hull(c.around(l, today, -1))}
	if n > 1 {
		first := c.around(l, today, 1-n)
		whole = append(whole, first.Hull(c.around(l, today, 0)), Days(first.Start(), today))
	}
	if l.months == 0 || n == 1 {
		return slices.Concat(rolling, whole)
	}
	return slices.Concat(whole, rolling)
}

func (c Calendar) coming(today time.Time, l length, n int) []Period {
	then := addMonths(today, n*l.months).AddDate(0, 0, n*l.days)
	return []Period{
		Days(today, then), Days(today.AddDate(0, 0, 1), then), Days(today, then.AddDate(0, 0, -1)),
		c.around(l, today, 1).Hull(c.around(l, today, n)),
	}
}

// nearbyMonth reads "last March", which in June may be this year's or last year's.
func nearbyMonth(m match, today time.Time) []Period {
	in := func(years int) Period { return Months(today.Year()+years, m.month, m.month) }
	switch month := time.Month(m.month); {
	case m.meaning == "last" && month < today.Month():
		return []Period{in(0), in(-1)}
	case m.meaning == "last":
		return []Period{in(-1)}
	case m.meaning == "next" && month > today.Month():
		return []Period{in(0), in(1)}
	case m.meaning == "next":
		return []Period{in(1)}
	}
	return []Period{in(0)}
}

// relativeYear reads the end of "March last year" and "Q3 of this fiscal year".
func (c *cursor) relativeYear() (namedYear, bool) {
	if c.Now.IsZero() {
		return namedYear{}, false
	}
	start := c.at
	m, _ := c.phrase("relative")
	if short, ok := abbreviations[m.meaning]; ok {
		m = short
	}
	moved, ok := map[string]int{"last": -1, "this": 0, "next": 1}[m.meaning]
	year := namedYear{n: c.Today().From.Year + moved, fiscal: m.length.fiscal, relative: true}
	if year.fiscal {
		year.n = c.FiscalYearOf(c.Today()) + moved
	}
	if !ok || m.length.months != 12 {
		c.at = start
		return namedYear{}, false
	}
	return year, true
}
