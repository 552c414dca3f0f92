package period

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/words"
)

// A Grain is a kind of period that figures are grouped by. Weeks start on Monday.
type Grain string

// The grains.
const (
	Daily           Grain = "day"
	Weekly          Grain = "week"
	Monthly         Grain = "month"
	Quarterly       Grain = "quarter"
	Yearly          Grain = "year"
	FiscalQuarterly Grain = "fiscal_quarter"
	FiscalYearly    Grain = "fiscal_year"
)

// Grains lists them all. Those of the calendar come first, the shortest first.
var Grains = []Grain{Daily, Weekly, Monthly, Quarterly, Yearly, FiscalQuarterly, FiscalYearly}

// IsFiscal reports whether g follows the fiscal year.
func (g Grain) IsFiscal() bool { return lengths[string(g)].fiscal }

// InDays reports whether g needs dates that give the day.
func (g Grain) InDays() bool { return lengths[string(g)].days > 0 }

// Around returns the period of a grain in which p starts.
func (c Calendar) Around(g Grain, p Period) Period { return c.around(lengths[string(g)], p.Start(), 0) }

// GrainOf returns the first grain of which p is one period, or "".
func (c Calendar) GrainOf(p Period) Grain {
	if i := slices.IndexFunc(Grains, func(g Grain) bool { return c.Around(g, p) == p }); i >= 0 {
		return Grains[i]
	}
	return ""
}

// IsMonths reports whether p is one or more whole months.
func (p Period) IsMonths() bool { return p.From.Day == 1 && p.To.Day == lastDay }

// InMonths returns p as whole months, for data that gives no days. A period that
// ends today runs on to the end of this month. It is false if p still splits one.
func (c Calendar) InMonths(p Period) (Period, bool) {
	if p.To == c.Today().To && !p.IsDay() {
		p.To.Day = lastDay
	}
	return p, p.IsMonths()
}

// Means reports whether asked is the period held, or all of it that has come so far.
func (c Calendar) Means(asked, held Period) bool {
	return asked == held || asked == Period{held.From, c.Today().To} && held.Contains(asked) && !asked.IsDay()
}

// Parse reads a text that is one period and no more: what [Period.String] writes,
// or a phrase that [Calendar.Find] knows, in its likeliest reading. Two periods
// that ".." joins are the first, the last and all between.
func (c Calendar) Parse(text string) (Period, bool) {
	from, to, isRange := strings.Cut(text, "..")
	first, ok := c.parseOne(from)
	if !ok || !isRange {
		return first, ok
	}
	last, ok := c.parseOne(to)
	return Period{first.From, last.To}, ok && first.From.order() <= last.To.order()
}

func (c Calendar) parseOne(text string) (Period, bool) {
	list := words.Split(text)
	found := c.Find(list)
	if len(found) != 1 || found[0].First != 0 || found[0].Last != len(list)-1 || strings.Contains(text, ":") {
		return Period{}, false
	}
	p, ok := found[0].Likeliest()
	return p, ok && p.HasYear()
}

// Likeliest returns the first reading. It is false for a time of day, and for a
// date such as 3/4/2026, where neither is the likelier.
func (m Mention) Likeliest() (Period, bool) {
	if len(m.Readings) == 0 || m.order == eitherComesFirst {
		return Period{}, false
	}
	return m.Readings[0], true
}

// String writes p as 2026, 2026-Q1, 2026-03 or 2026-03-15, or as two months or days that ".." joins.
func (p Period) String() string {
	return p.write("2006-01", "..", fmt.Sprintf("%d-Q%d", p.From.Year, p.To.Month/3))
}

// Words returns p as a sentence gives it: "March 2026", "Q1 2026", "2026-03-02 to
// 2026-03-08". A fiscal name is added in brackets.
func (c Calendar) Words(p Period) string {
	text := p.write("January 2006", " to ", fmt.Sprintf("Q%d %d", p.To.Month/3, p.From.Year))
	switch name := c.FiscalYearOf(p); {
	case !c.HasFiscalYear():
	case p == c.FiscalYear(name):
		return fmt.Sprintf("%s (FY%d)", text, name)
	case p == c.Around(FiscalQuarterly, p):
		return fmt.Sprintf("%s (Q%d FY%d)", text, (p.From.Month-int(c.FiscalStart)+12)%12/3+1, name)
	}
	return text
}

func (p Period) write(monthLayout, to, quarter string) string {
	layout := time.DateOnly
	if p.IsMonths() {
		layout = monthLayout
	}
	switch (Calendar{}).GrainOf(p) {
	case Yearly:
		return p.Start().Format("2006")
	case Quarterly:
		return quarter
	case Daily, Monthly:
		return p.Start().Format(layout)
	default:
		return p.Start().Format(layout) + to + p.End().Format(layout)
	}
}
