package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// mayRepeat reports whether the frame has a join, or a derived table that might.
func (f *frame) mayRepeat() bool {
	return len(f.items) > 1 || len(f.items) == 1 && f.items[0].innerFrame() != nil && f.items[0].innerFrame().mayRepeat()
}

// doubtFanOut suspects a sum, mean or median of rows that a join may repeat.
func (s site) doubtFanOut(class builtin.Class, arg *syntax.Expr) (doubts []*doubt) {
	parts := []*syntax.Expr{arg}
	if class == builtin.Sum {
		parts = s.addends(arg)
	}
	if amounts := filter(parts, func(part *syntax.Expr) bool { return !s.values[part].isBenchmark() }); amounts != nil {
		parts = amounts
	}
	for _, part := range parts {
		if measures := s.values[part].measures; s.mayRepeat() && s.itemsOf(measures) != nil {
			d := newDoubt(FanOut, "", "")
			d.harmed = func() (bool, error) {
				return s.repeats(d, s.grainOf(measures, plainColumns(s.partition()), class == builtin.Sum), class, part)
			}
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// isBenchmark reports whether a value is one that each row is measured against, as in sum(wait - mean_wait).
func (v *value) isBenchmark() bool {
	return v.statistic == mean || v.statistic == groupRate || len(v.measures) == 1 && hasWord(v.measures[0].name, benchmarkWords)
}

// addends splits total - coalesce(refund, 0), whose columns each have rows of their own.
func (s site) addends(e *syntax.Expr) []*syntax.Expr {
	if e.Kind != syntax.Infix || e.Text != "+" && e.Text != "-" {
		return []*syntax.Expr{e}
	}
	parts := slices.Concat(s.addends(e.Args[0]), s.addends(e.Args[1]))
	isAmount := func(c *column) bool { return c.typ < text }
	if all(parts, func(part *syntax.Expr) bool { return all(s.values[part].measures, isAmount) }) {
		return parts
	}
	return []*syntax.Expr{e}
}

// partition returns what keeps the rows of the site's aggregate apart. A window's
// order is taken with its partition, which can only hide a repeat.
func (s site) partition() (terms []term) {
	if !isWindow(s.aggregate) {
		return s.groups
	}
	for _, e := range s.aggregate.Clauses.Others {
		if v := s.values[e]; v.data {
			terms = append(terms, term{value: v, expr: e})
		}
	}
	return terms
}

// repeats reports whether the joins changed an aggregate of part, by repeating the rows of a grain.
func (s site) repeats(d *doubt, g *grain, class builtin.Class, part *syntax.Expr) (bool, error) {
	if g.repeater() == nil {
		return false, nil
	}
	d.presumed = g.isOneToMany()
	err := g.learnKeys()
	if g.repeater() == nil {
		return false, nil
	}
	owner := g.owner.label()
	d.Message = fmt.Sprintf("%s takes each row of %s once for every row of %s that it is joined to", s.shown(s.aggregate), owner, g.repeater().label())
	d.Remedy = fmt.Sprintf("Aggregate %s before joining, or filter it with EXISTS or IN in place of the join.", owner)
	if class == builtin.Count || s.values[part].measures == nil {
		d.Remedy = fmt.Sprintf("Count the DISTINCT key of %s, or aggregate each table before joining.", owner)
	}
	if err != nil {
		return false, err
	}
	test := anyRepeat
	switch class {
	case builtin.Sum:
		test = "max(" + oneIf("n > 1 AND v <> 0") + ") = 1"
	case builtin.Mean:
		test = differ("sum(v * 1e0 * n) / sum(n)", "avg(v * 1e0)")
	case builtin.Pick, builtin.Deviation:
		test = "min(n) < max(n) AND min(v) < max(v)"
	}
	return s.anyGroupOfRows(g, part, test)
}

const anyRepeat = "max(n) > 1"

// anyGroupOfRows reports whether a test holds for any of the aggregate's groups. The
// test sees each row of the grain once, with the value v of part, which stands n times in the join.
func (s site) anyGroupOfRows(g *grain, part *syntax.Expr, test string) (bool, error) {
	p := s.newProbe()
	identity, groups := g.identity(p), p.terms(s.partition())
	list, names := []string{"count(*) AS n"}, []string{}
	for i, group := range groups {
		names = append(names, p.newName())
		list = append(list, group+" AS "+names[len(names)-1])
		groups[i] = strconv.Itoa(len(list)) // an engine cannot tell that two ? are the same
	}
	if len(identity) == 0 {
		return false, errUnwritable
	}
	conditions := []string{identity[0] + " IS NOT NULL"} // an outer join's empty side is no row
	if part != nil {
		conditions = append(conditions, p.text(part)+" IS NOT NULL")
	}
	if test != anyRepeat {
		list = append(list, "max("+p.text(part)+") AS v")
		if !s.values[part].nested { // a CASE may take a row's value for only some of its repeats
			identity = append(identity, p.text(part))
		}
	}
	if only := filterOf(s.aggregate); only != nil {
		conditions = append(conditions, p.text(only))
	}
	rows := "SELECT " + strings.Join(list, ", ") + p.rows(conditions...) + groupedBy(groups, identity)
	return p.exists("SELECT count(*) AS " + p.newName() + " FROM (" + rows + ") AS " + Marker + "once" + groupedBy(names) + " HAVING " + test)
}

// isOneToMany reports whether the declared keys alone show the repeats: a table
// that nothing narrows is joined by a foreign key which is not unique.
func (g *grain) isOneToMany() bool {
	f := g.frame
	narrowed := func(it *item) bool {
		return it != g.owner && (it.filtered || it.ranged || slices.ContainsFunc(f.groups, func(t term) bool { return slices.Contains(f.itemsOf(t.reads), it) }))
	}
	if slices.ContainsFunc(f.items, narrowed) {
		return false
	}
	return slices.ContainsFunc(g.loose(), func(it *item) bool {
		return it.table != nil && slices.ContainsFunc(it.table.Foreign, func(key []int) bool { return all(it.at(key), g.has) })
	})
}
