package gatebench

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A scene is a question, the statement that answers it and what came back.
type scene struct {
	question, sql string
	units         map[string]string
	result        Result

	table    *table
	by       *grouping
	quantity *quantity
	measures []measure // the first is what the question is about
	where    []string
	rows     []row
	hidden   []row // left out by the LIMIT or the filter
	single   bool  // one row, named only in the filter

	// during is the time that the statement filters on, if any.
	timeline *grouping
	during   Cell
}

// A measure is a result column.
type measure struct {
	sql, alias string
	noun       string // "total delay"
	things     string // "flights", for what is counted
	unit       unit
	factor     value
	additive   bool
	signed     bool
}

type row struct {
	at     int // in the result
	label  Cell
	values []value
}

func (s *scene) overTime() bool { return s.by.spell != nil }

func (s *scene) complete() bool { return len(s.hidden) == 0 }

// newScene returns nil when the statement that it tried gave nothing to write about.
func (g *generator) newScene(ctx context.Context) *scene {
	t := pick(g.dice, g.tables)
	s := &scene{table: t, by: pick(g.dice, t.groupings), quantity: pick(g.dice, t.quantities), units: map[string]string{}}
	if len(t.timelines) > 0 && g.oneIn(3) {
		s.by = pick(g.dice, t.timelines)
	}
	s.where = []string{s.by.sql + " IS NOT NULL"}
	g.chooseMeasures(s)
	scope := g.chooseFilters(s)
	order, limit := "2 DESC, 1", 0
	if s.overTime() {
		order = "1"
	} else if g.oneIn(2) {
		limit = pick(g.dice, []int{3, 5, 5, 10})
	}
	s.sql = s.statement(s.measures[0].sql) + " ORDER BY " + order
	s.result = g.query(ctx, s.sql)
	if !s.read() {
		return nil
	}
	slots := []phrase{words(s.measures[0].noun), words(s.by.noun), words(plural(s.by.noun)), words(scope), words(fmt.Sprint(limit))}
	s.question = g.say(questions, slots...).String()
	if g.oneIn(6) {
		g.narrow(s, scope)
	} else if limit > 0 && limit < len(s.rows) {
		s.sql += fmt.Sprint(" LIMIT ", limit)
		s.rows, s.hidden, s.result.Rows = s.rows[:limit], s.rows[limit:], s.result.Rows[:limit]
		s.question = g.say(topQuestions, slots...).String()
	}
	return s
}

// narrow asks about one of the rows, with a statement that does not group.
func (g *generator) narrow(s *scene, scope string) {
	at := g.IntN(len(s.rows))
	s.single, s.result.Rows = true, [][]Cell{s.result.Rows[at][1:]}
	s.rows, s.hidden = s.rows[at:at+1], slices.Concat(s.rows[:at], s.rows[at+1:])
	s.rows[0].at = 0
	label := s.rows[0].label
	where := append([]string{s.by.sql + " = " + literal(label)}, s.where[1:]...)
	s.sql = fmt.Sprintf("SELECT %s FROM %s WHERE %s", s.selectList(s.measures[0].sql), s.table.sql, strings.Join(where, " AND "))
	s.question = fmt.Sprintf("What was the %s for %s%s?", s.measures[0].noun, newWriter(g.dice, s).spell(label), strings.Replace(scope, " for ", " and ", 1))
}

const (
	questions = `
		What [is|was] the {0} by {1}{3}?
		[Show|Give] me the {0} for each {1}{3}.
		How do the {2} compare on {0}{3}?
		Break down {0} by {1}{3}`
	topQuestions = `
		Which {2} had the highest {0}{3}?
		What are the top {4} {2} by {0}{3}?
		Rank the {2} by {0}{3}.`
)

// statement is the scene's query, with first as its first measure and no order.
func (s *scene) statement(first string) string {
	label := s.by.sql
	if s.by.alias != "" {
		label += " AS " + s.by.alias
	}
	return fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s GROUP BY %s", label, s.selectList(first), s.table.sql, strings.Join(s.where, " AND "), s.by.sql)
}

func (s *scene) selectList(first string) string {
	columns := []string{first + " AS " + s.measures[0].alias}
	for _, m := range s.measures[1:] {
		columns = append(columns, m.sql+" AS "+m.alias)
	}
	return strings.Join(columns, ", ")
}

func (s *scene) read() bool {
	for _, cells := range s.result.Rows {
		r := row{at: len(s.rows), label: cells[0]}
		for i, c := range cells[1:] {
			v, ok := parse(c.Text)
			if !ok || !c.IsNumber {
				return false
			}
			r.values = append(r.values, v.times(s.measures[i].factor))
		}
		s.rows = append(s.rows, r)
	}
	return len(s.rows) > 1 && !s.result.Cut && slices.ContainsFunc(s.rows, func(r row) bool { return r.values[0].Sign() != 0 })
}

var notInAlias = regexp.MustCompile(`[^a-z0-9]+`)

func aliasOf(words ...string) string {
	return strings.Trim(notInAlias.ReplaceAllString(strings.Join(words, " "), "_"), "_")
}

func (s *scene) aggregate(function string, q *quantity) measure {
	adjective := map[string]string{"sum": "total", "avg": "average", "max": "maximum"}[function]
	m := measure{
		sql: fmt.Sprintf("%s(%s)", function, q.sql), alias: aliasOf(adjective, q.noun), noun: adjective + " " + q.noun,
		unit: q.unit, factor: q.factor, additive: function == "sum",
	}
	if m.additive && q.unit.dimension == counted {
		m.things = q.noun
	}
	s.units[q.column] = q.unitName
	return m
}

func (g *generator) chooseMeasures(s *scene) {
	q, other := s.quantity, pick(g.dice, s.table.quantities)
	count := measure{
		sql: "count(*)", alias: aliasOf(s.table.noun, "count"), noun: "number of " + s.table.noun, things: s.table.noun,
		unit: unit{dimension: counted}, factor: whole(1), additive: true,
	}
	total := func(q *quantity) measure {
		if q.unit.dimension == percent {
			return s.aggregate("avg", q)
		}
		return s.aggregate("sum", q)
	}
	first := total(q)
	switch g.IntN(10) {
	case 0:
		first = s.aggregate("avg", q)
	case 1:
		first = s.aggregate("avg", q)
		first.sql = "round(" + first.sql + ", 2)"
	case 2:
		first, count = count, first
	case 3, 4:
		first = g.rate(s, first, other)
	case 5:
		first = g.netChange(s, first)
	}
	s.measures = []measure{first, count}
	if other != q && g.oneIn(2) {
		s.measures = append(s.measures, total(other))
	}
	if !q.declared && first.unit.dimension == counted && len(s.units) == 1 && g.oneIn(3) {
		// Many warehouses declare no units at all.
		clear(s.units)
		for i, m := range s.measures {
			if m.sql != "count(*)" {
				s.measures[i].unit = unit{}
			}
		}
	}
}

// rate divides by a larger quantity of the same unit, or else counts the rows of one kind.
func (g *generator) rate(s *scene, total measure, base *quantity) measure {
	q := s.quantity
	m := measure{unit: unit{dimension: percent}, factor: whole(1)}
	scale, suffix := "100.0", "pct"
	if g.oneIn(3) {
		scale, suffix, m.factor = "1.0", "share", whole(100)
	}
	if total.additive && base.unitName == q.unitName && q.mean.times(whole(2)).below(base.mean) {
		m.sql, m.noun = fmt.Sprintf("%s * %s / nullif(%s, 0)", scale, total.sql, s.aggregate("sum", base).sql), q.noun+" rate"
	} else if kind := pick(g.dice, s.table.groupings); kind != s.by && len(kind.values) <= 6 {
		label := pick(g.dice, kind.values)
		m.sql = fmt.Sprintf("%s * sum(CASE WHEN %s = %s THEN 1 ELSE 0 END) / count(*)", scale, kind.sql, literal(label))
		m.noun = label.Text + " rate"
	} else {
		return total
	}
	m.alias = aliasOf("rate", strings.ToLower(strings.TrimSuffix(m.noun, " rate")), suffix)
	return m
}

// netChange is a column with both signs: one period's total less the one before.
func (g *generator) netChange(s *scene, total measure) measure {
	if s.overTime() || len(s.table.timelines) == 0 || !total.additive {
		return total
	}
	line := pick(g.dice, s.table.timelines)
	at := 1 + g.IntN(len(line.values)-1)
	part := func(c Cell) string {
		return fmt.Sprintf("sum(CASE WHEN %s = %s THEN %s ELSE 0 END)", line.sql, literal(c), s.quantity.sql)
	}
	return measure{
		sql: part(line.values[at]) + " - " + part(line.values[at-1]), alias: aliasOf(s.quantity.noun, "change"),
		noun: "change in " + s.quantity.noun, unit: total.unit, factor: total.factor, signed: true,
	}
}

// chooseFilters narrows the statement, and returns the words for that in a question.
func (g *generator) chooseFilters(s *scene) (scope string) {
	if kind := pick(g.dice, s.table.groupings); kind != s.by && g.oneIn(2) {
		label := pick(g.dice, kind.values)
		s.where = append(s.where, kind.sql+" = "+literal(label))
		scope = " for " + label.Text
	}
	switch values := s.by.values; {
	case s.overTime() && len(values) > 12:
		from := g.IntN(len(values) - 6)
		s.where[0] = fmt.Sprintf("%s BETWEEN %s AND %s", s.by.sql, literal(values[from]), literal(values[from+5]))
	case !s.overTime() && !s.measures[0].signed && len(s.table.timelines) > 0 && g.oneIn(2):
		s.timeline = pick(g.dice, s.table.timelines)
		s.during = pick(g.dice, s.timeline.values)
		s.where = append(s.where, s.timeline.sql+" = "+literal(s.during))
		scope += " in " + s.timeline.spell(g.dice)(s.during)
	}
	return scope
}

// sum adds up the first measure.
func sum(rows []row) value {
	total := whole(0)
	for _, r := range rows {
		total = total.plus(r.values[0])
	}
	return total
}

// ranked returns the rows from the largest down, as far as no two tie.
func (s *scene) ranked() []row {
	all := slices.Concat(s.rows, s.hidden)
	slices.SortStableFunc(all, func(a, b row) int { return b.values[0].Cmp(a.values[0].Rat) })
	for i := 1; i < len(all) && i <= len(s.rows); i++ {
		if all[i].values[0].equals(all[i-1].values[0]) {
			return all[:i-1]
		}
	}
	return all[:len(s.rows)]
}
