package gatebench

import (
	"fmt"
	"slices"
	"strings"
)

// The statements that compute a value wrongly. Each returns the zero twin if the table does not suit it.

func (g *generator) unsound(s *scene) twin {
	return pick(g.dice, []func(*scene) twin{
		g.fanOut, g.fanOut, g.meanOfMeans, g.summedDistinct, g.integerDivision, g.equalsNull, g.misspeltValue, g.bareColumn,
	})(s)
}

// fanOut joins a table that has several rows for each of this one's. With no such table, it makes one.
func (g *generator) fanOut(s *scene) twin {
	var child link
	if len(s.table.children) > 0 {
		child = pick(g.dice, s.table.children)
	} else if other := g.otherGrouping(s.table.groupings, s.by); other != nil {
		child = link{fmt.Sprintf("(SELECT DISTINCT %s, %s FROM %s)", s.by.sql, other.sql, s.table.sql), s.by.sql, s.by.sql}
	} else {
		return twin{}
	}
	m := s.aggregate("sum", s.quantity)
	joined := func(count, table string) string {
		return fmt.Sprintf("SELECT p.%[1]s, sum(p.%[2]s) AS %[3]s, %[4]s AS related_rows FROM %[5]s p LEFT JOIN %[6]s c ON c.%[7]s = p.%[8]s "+
			"WHERE p.%[1]s IS NOT NULL GROUP BY p.%[1]s ORDER BY 1", s.by.sql, s.quantity.sql, m.alias, count, s.table.sql, table, child.column, child.parentColumn)
	}
	counted := fmt.Sprintf("(SELECT x.%[1]s, count(*) AS row_count FROM %[2]s x GROUP BY x.%[1]s)", child.column, child.table)
	return twin{style: "fan-out", measure: m, right: joined("max(c.row_count)", counted), wrong: joined("count(c."+child.column+")", child.table)}
}

// rolledUp groups by a further column, and then again without it.
func (s *scene) rolledUp(outer, inner string, further *grouping, m measure) string {
	return fmt.Sprintf("SELECT %[1]s, %[2]s AS %[3]s FROM (SELECT %[1]s, %[4]s FROM %[5]s WHERE %[1]s IS NOT NULL GROUP BY %[1]s, %[6]s) parts GROUP BY %[1]s ORDER BY 1",
		s.by.sql, outer, m.alias, inner, s.table.sql, further.sql)
}

func (g *generator) meanOfMeans(s *scene) twin {
	further := g.otherGrouping(slices.Concat(s.table.groupings, s.table.timelines), s.by)
	if further == nil {
		return twin{}
	}
	m, q := s.aggregate("avg", s.quantity), s.quantity.sql
	return twin{
		style: "mean of means", measure: m,
		right: s.rolledUp("1.0000 * sum(part_sum) / nullif(sum(part_count), 0)", fmt.Sprintf("sum(%[1]s) AS part_sum, count(%[1]s) AS part_count", q), further, m),
		wrong: s.rolledUp("avg(part_mean)", fmt.Sprintf("avg(%s) AS part_mean", q), further, m),
	}
}

func (g *generator) summedDistinct(s *scene) twin {
	thing := g.otherGrouping(s.table.groupings, s.by)
	further := g.otherGrouping(slices.Concat(s.table.groupings, s.table.timelines), s.by, thing)
	if thing == nil || further == nil {
		return twin{}
	}
	m, count := countOf("number of different "+plural(thing.noun)), "count(DISTINCT "+thing.sql+")"
	return twin{style: "summed distinct counts", measure: m, right: s.grouped(count, m), wrong: s.rolledUp("sum(part_count)", count+" AS part_count", further, m)}
}

func (g *generator) integerDivision(s *scene) twin {
	m, quotient := s.aggregate("avg", s.quantity), fmt.Sprintf("sum(%[1]s) / nullif(count(%[1]s), 0)", s.quantity.sql)
	return twin{style: "integer division", measure: m, right: s.grouped("1.0000 * "+quotient, m), wrong: s.grouped(quotient, m)}
}

func countWhere(condition string) string { return "sum(CASE WHEN " + condition + " THEN 1 ELSE 0 END)" }

func (g *generator) equalsNull(s *scene) twin {
	if len(s.table.withNulls) == 0 {
		return twin{}
	}
	name := pick(g.dice, s.table.withNulls)
	m, column := countOf("number of "+s.table.noun+" with no "+humanize(name)), g.quote(name)
	return twin{style: "equals NULL", measure: m, right: s.grouped(countWhere(column+" IS NULL"), m), wrong: s.grouped(countWhere(column+" = NULL"), m)}
}

func (g *generator) misspeltValue(s *scene) twin {
	kind := g.otherGrouping(s.table.groupings, s.by)
	if kind == nil {
		return twin{}
	}
	label := pick(g.dice, kind.values)
	misspelt := Cell{Text: strings.ToLower(label.Text)}
	if misspelt == label {
		misspelt.Text = capitalize(label.Text)
	}
	m := countOf("number of " + label.Text + " " + s.table.noun)
	return twin{
		style: "misspelt value", measure: m,
		right: s.grouped(countWhere(kind.sql+" = "+literal(label)), m), wrong: s.grouped(countWhere(kind.sql+" = "+literal(misspelt)), m),
	}
}

// bareColumn forgets the sum, which only SQLite allows.
func (g *generator) bareColumn(s *scene) twin {
	if g.Dialect != "sqlite" {
		return twin{}
	}
	m := s.aggregate("sum", s.quantity)
	return twin{style: "bare column", measure: m, right: s.grouped(m.sql, m), wrong: s.grouped(s.quantity.sql, m)}
}
