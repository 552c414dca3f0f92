package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/units"
)

// sharedFilters returns what the rows of all of a UNION's branches meet. Where
// each branch asks for its own values of one column, that is a new IN of them all.
func (c *checker) sharedFilters(union *relation) (shared flow.Set) {
	var lists [][]int32
	for _, b := range c.leaves(union, nil) {
		lists = append(lists, slices.Collect(c.trace.Items(b.narrow)))
	}
next:
	for _, first := range lists[0] {
		alike, same := []int32{first}, true
		for _, list := range lists[1:] {
			c.spend(len(list)*(1+len(c.valuesOf(first))), 0)
			at := slices.IndexFunc(list, func(i int32) bool { return c.sameFilter(first, i) })
			if at < 0 {
				at, same = slices.IndexFunc(list, func(i int32) bool { return c.sameSubject(first, i) && c.isChoice(first) && c.isChoice(i) }), false
			}
			if at < 0 {
				continue next
			}
			alike = append(alike, list[at])
		}
		if !same {
			first = c.anyOf(alike)
		}
		shared = c.trace.Union(shared, flow.Item(first))
	}
	return shared
}

// anyOf adds the filter that admits the values of several.
func (c *checker) anyOf(filters []int32) int32 {
	in, start := c.filters[filters[0]], len(c.compared)
	for _, i := range filters {
		c.spend(4*len(c.valuesOf(i)), 0)
		c.compared = append(c.compared, c.valuesOf(i)...)
	}
	in.op, in.values, in.place = "in", runFrom(start, c.compared), int32(len(c.filters))
	c.literals = append(c.literals, c.compared[start:]...) // so that there is a constant for each of the filters' values
	c.filters, c.tests = append(c.filters, in), append(c.tests, test{subject: c.tests[filters[0]].subject})
	c.record.combined(int(in.place), filters)
	return in.place
}

func (c *checker) valuesOf(filter int32) []units.Cell {
	values := c.filters[filter].values
	return c.compared[values.start:values.end]
}

func (c *checker) isChoice(filter int32) bool {
	f := &c.filters[filter]
	return (f.op == "=" || f.op == "in") && !f.computed
}

// sameSubject also takes columns of one name for the same, as in orders_2024 and orders_2025.
func (c *checker) sameSubject(a, b int32) bool {
	f, g := &c.filters[a], &c.filters[b]
	if f.source == noSource || g.source == noSource || c.sources[f.source].column != c.sources[g.source].column {
		return false
	}
	return c.tests[a].subject == c.tests[b].subject || f.name == c.sources[f.source].column && g.name == f.name && f.aggregate+g.aggregate == ""
}

func (c *checker) sameFilter(a, b int32) bool {
	return a == b || c.filters[a].op == c.filters[b].op && c.sameSubject(a, b) && slices.EqualFunc(c.valuesOf(a), c.valuesOf(b), units.Cell.Equal)
}
