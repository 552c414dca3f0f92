package evidence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

func dated(p period.Period) bool { return p != period.Period{} }

// A dating gives each row a period, from one column or from a year's and a month's together.
type dating struct {
	periods []period.Period
	// attribute marks a first or last date, which says nothing of when the row's amounts arose.
	attribute bool
}

// readPeriods reports whether the column holds times. A plain number is one only under a name that says so.
func (c *Column) readPeriods() bool {
	t := c.Table
	cells := make([]units.Cell, len(t.Rows))
	for row := range cells {
		cells[row] = t.Cell(row, c.Index)
	}
	name := strings.ToLower(c.Name)
	if c.periods = partsOfYear(cells, c.monthsEach(name)); c.periods != nil {
		return true
	}
	isYear := func(cell units.Cell) bool { return len(cell.String()) == len("2024") }
	mayBeYears := c.GroupKey || t.Result.Columns[c.Index].Role == units.Period || c.Classes.Has(language.TimeNoun) && !words.IsPlural(name)
	mayBeYears = mayBeYears || strings.Contains(name, "year") || !slices.ContainsFunc(cells, isNumber) && (c.Index == 0 || t.SQL != "")
	if mayBeYears || !slices.ContainsFunc(cells, isNumber) && len(t.Body) > 0 && !isYear(cells[t.Body[0]]) {
		c.periods = t.Index.Calendar.Column(cells)
	}
	return c.periods != nil
}

func isNumber(cell units.Cell) bool { return cell.Kind() == units.Number }

// partNames end the name of a column that numbers the parts of a year, by how many months each has.
var partNames = map[int][]string{
	1: {"month", "month_num", "month_number", "mon", "mo", "monat", "mois", "mes"},
	3: {"quarter", "qtr", "quartal", "trimestre", "q_num"},
}

// monthsEach returns how many months each part of a year has, if the column may number such parts. A statement may shorten the name to q or m.
func (c *Column) monthsEach(name string) int {
	for _, months := range []int{3, 1} {
		if slices.ContainsFunc(partNames[months], func(part string) bool {
			return strings.HasSuffix(name, part) && (len(part) > len("mois") || name == part || strings.HasSuffix(name, "_"+part)) || c.GroupKey && strings.HasPrefix(part, name)
		}) {
			return months
		}
	}
	if c.GroupKey && c.Statistic == "" && len(c.Sources) == 1 && strings.EqualFold(c.Sources[0].Column, "month") {
		return 1
	}
	return 0
}

func partsOfYear(cells []units.Cell, months int) []period.Period {
	if months == 0 && len(cells) > 0 {
		return nil
	}
	periods := make([]period.Period, len(cells))
	for i, cell := range cells {
		n, err := strconv.Atoi(strings.TrimSuffix(cell.String(), ".0"))
		if err != nil || n < 1 || n*months > 12 {
			return nil
		}
		periods[i] = period.Months(0, (n-1)*months+1, n*months)
	}
	return periods
}

func (t *Table) dateRows() {
	for _, c := range t.Columns {
		if c.Kind != Time || len(t.Body) == 0 {
			continue
		}
		if !slices.ContainsFunc(t.dates, func(d dating) bool { return join(d.periods, c.periods, t.Body[0]) }) {
			t.dates = append(t.dates, dating{slices.Clone(c.periods), c.Statistic == Min || c.Statistic == Max})
		}
	}
	// A title that goes on after its year, as "2016 Olympics, final" does, names an event and dates nothing.
	list := words.Split(t.Title)
	if found := t.Index.Calendar.Find(list); len(found) == 1 && len(found[0].Readings) > 0 {
		if m := found[0]; !m.Bare || m.Last == len(list)-1 && m.First > 0 {
			t.title = m.Readings[0]
		}
	}
}

// join merges b into a, if one of them holds years and the other parts of a year.
func join(a, b []period.Period, sample int) bool {
	years, parts := a, b
	if !years[sample].WholeYears() {
		years, parts = b, a
	}
	if !years[sample].WholeYears() || parts[sample].HasYear() || !dated(parts[sample]) {
		return false
	}
	for row := range a {
		if dated(parts[row]) {
			a[row] = parts[row].In(years[row].From.Year)
		} else {
			a[row] = years[row]
		}
	}
	return true
}

// Period returns a row's own period, if it has one.
func (t *Table) Period(row int) (period.Period, bool) {
	if len(t.dates) == 0 {
		return period.Period{}, false
	}
	return t.dates[0].periods[row], dated(t.dates[0].periods[row])
}

// IsDated reports whether the rows have periods of their own.
func (t *Table) IsDated() bool { return len(t.dates) > 0 }

// InTimeOrder returns the dated rows, earliest first.
func (t *Table) InTimeOrder(rows Rows) []int {
	if len(t.dates) == 0 {
		return nil
	}
	periods := t.dates[0].periods
	ordered := rows.Where(func(row int) bool { return dated(periods[row]) })
	slices.SortStableFunc(ordered, func(a, b int) int { return periods[a].Compare(periods[b]) })
	return ordered
}

func (t *Table) locateTime(n *Name) Place {
	// Beside sales_2025 and sales_2026, a year picks a column, and not the customers who joined in it.
	if isOwn := func(c *Column) bool { return c.timeStanding(n) == Only }; t.SQL != "" && slices.ContainsFunc(t.Measures, isOwn) && t.Columns[0].namesEachRow() {
		return Place{}
	}
	tests := []func(asked, row period.Period) bool{
		period.Period.Same,
		func(asked, row period.Period) bool {
			return asked.Contains(row)
		},
		// A season is named by either of its years, and a running figure is as of any of its days.
		func(asked, row period.Period) bool {
			return asked.Overlaps(row) && (n.AsOf || row.From.Year != row.To.Year)
		},
		// Each row is a year, and the statement keeps a part of every year.
		func(asked, row period.Period) bool {
			return row.WholeYears() && asked.HasYear() && row.Contains(asked) && t.keepsPartOfYears()
		},
	}
	for _, test := range tests {
		for _, asked := range n.Periods {
			rows := t.Body.Where(func(row int) bool {
				return slices.ContainsFunc(t.dates, func(d dating) bool { return dated(d.periods[row]) && test(asked, d.periods[row]) })
			})
			if len(rows) > 0 {
				return Place{InRows, rows.Union(t.labelledWith(n))}
			}
		}
	}
	if slices.ContainsFunc(t.dates, func(d dating) bool { return !d.attribute }) && !t.namesTime(n) {
		return Place{Standing: Absent}
	}
	return Place{}
}

// namesTime reports whether a time is that of the whole table or of a column, and so of no row.
func (t *Table) namesTime(n *Name) bool {
	spans := append(spansOf(t.conditions), t.title)
	for _, c := range t.Measures {
		spans = append(append(spans, c.named), spansOf(c.conditions)...)
	}
	for _, m := range t.Index.Calendar.Find(words.Split(t.Title)) {
		spans = append(spans, m.Readings...)
	}
	return slices.ContainsFunc(spans, func(span period.Period) bool { return dated(span) && slices.ContainsFunc(n.Periods, span.Same) })
}

// Times returns every period that the results name: in cells, titles, filters and columns' names.
func (x *Index) Times() []period.Period {
	if x.times != nil {
		return x.times
	}
	seen := map[period.Period]bool{{}: true}
	x.times = []period.Period{}
	add := func(periods ...period.Period) {
		for _, p := range periods {
			if !seen[p] {
				seen[p], x.times = true, append(x.times, p)
			}
		}
	}
	texts := []string{}
	for _, t := range x.Results {
		texts = append(append(texts, t.Title, t.Quotable), t.names...)
		add(spansOf(t.conditions)...)
		for _, d := range t.dates {
			add(d.periods...)
		}
		for _, c := range t.Columns {
			add(append(spansOf(c.conditions), c.named)...)
		}
		for _, f := range t.Filters {
			add(f.Days)
		}
	}
	for _, l := range x.numbered {
		texts = append(texts, l.Text)
	}
	for _, text := range texts {
		for _, m := range x.Calendar.Find(words.Split(text)) {
			add(m.Readings...)
		}
	}
	return x.times
}

// Earlier returns the rows that have the same labels as some rows of one period, and are of the period before,
// of the same period a year before, and of the first period.
func (t *Table) Earlier(rows Rows) (list []Rows) {
	own, ok := t.Period(rows[0])
	if !ok || slices.ContainsFunc(rows, func(row int) bool { p, _ := t.Period(row); return p != own }) {
		return nil
	}
	sameLabels := func(a, b int) bool {
		return !slices.ContainsFunc(t.Columns, func(c *Column) bool {
			return c.Kind == Text && !t.Cell(a, c.Index).Equal(t.Cell(b, c.Index))
		})
	}
	peers := t.Body.Where(func(row int) bool { return slices.ContainsFunc(rows, func(r int) bool { return sameLabels(row, r) }) })
	if len(peers) == len(rows) {
		peers = t.Body // the labels only describe the periods
	}
	before := t.InTimeOrder(peers.Where(func(row int) bool { p, _ := t.Period(row); return p.Compare(own) < 0 }))
	if len(before) == 0 {
		return nil
	}
	previous, _ := t.Period(before[len(before)-1])
	first, _ := t.Period(before[0])
	lastYear := own
	lastYear.From.Year--
	lastYear.To.Year--
	for _, p := range []period.Period{previous, lastYear, first} {
		if found := peers.Where(func(row int) bool { q, _ := t.Period(row); return q == p }); len(found) > 0 {
			list = append(list, found)
		}
	}
	return list
}

// Periods returns how many periods some rows are of, if each is as long as a unit of time, and else 0.
func (t *Table) Periods(rows Rows, unit units.Unit) int {
	seen := map[period.Period]bool{}
	for _, row := range rows {
		p, _ := t.Period(row)
		isMonth := p == period.Months(p.From.Year, p.From.Month, p.From.Month)
		if fits := map[string]bool{"years": p.WholeYears(), "months": isMonth, "days": p.IsDay()}; !fits[unit.String()] {
			return 0
		}
		seen[p] = true
	}
	return len(seen)
}

func (t *Table) keepsPartOfYears() bool {
	return slices.ContainsFunc(t.Filters, func(f Filter) bool { return f.UnclearDays || dated(f.Days) && !f.Days.HasYear() })
}

// IsSortedByTime reports whether the statement orders its rows by a time.
func (t *Table) IsSortedByTime() bool {
	return t.Order != nil && t.Columns[t.Order.Column].Kind == Time
}

// labelledWith returns the rows of a column of times that have no period of their own, and name one in their label: "earlier in 2025".
func (t *Table) labelledWith(n *Name) Rows {
	return t.Body.Where(func(row int) bool {
		return slices.ContainsFunc(t.Columns, func(c *Column) bool {
			return c.Kind == Time && !dated(c.periods[row]) && hasWords(t.Index.Language, t.Cell(row, c.Index).String(), n.Text)
		})
	})
}

// IsBefore reports whether both rows have a period, and a's is the earlier.
func (t *Table) IsBefore(a, b int) bool {
	p, okA := t.Period(a)
	q, okB := t.Period(b)
	return okA && okB && p.Compare(q) < 0
}
