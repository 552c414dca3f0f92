package audit

import (
	"slices"
	"strings"
)

// A grain is the rows that an aggregate should take once each.
type grain struct {
	closure
	// identities write expressions that together tell those rows apart.
	identities []func(*probe) []string
	owner      *item
	// hidden is an item within a derived table that may repeat them.
	hidden *item
}

// grainOf finds the rows that some columns' values belong to, within groups that fix others.
func (f *frame) grainOf(measures, fixed []*column, summed bool) *grain {
	g := &grain{closure: f.closureOf(fixed)}
	for _, it := range f.itemsOf(measures) {
		own := filter(measures, func(c *column) bool { return c.item == it })
		if inner := it.innerGrain(own, filter(it.columns, g.has), summed); inner != nil {
			g.owner, g.hidden = inner.owner, inner.repeater()
			g.identities = append(g.identities, func(p *probe) (names []string) {
				for _, expr := range inner.identity(p) {
					names = append(names, p.expose(it, expr))
				}
				return names
			})
			g.add(it)
			continue
		}
		if g.owner == nil {
			g.owner = it
		}
		g.take(it)
		if all(own, func(c *column) bool { return c.isPerUse(summed) }) {
			g.take(f.usersOf(it)...)
		}
	}
	// Rows that the statement made, or matches by a range, are periods or cases that it means to go through.
	g.take(filter(f.items, func(it *item) bool {
		return !g.items[it] && (it.invented || it.ranged && f.joinColumns(it, anyColumn) == nil)
	})...)
	return g
}

// innerGrain looks into a derived table whose own joins may have repeated some columns. It returns nil if they did not.
func (it *item) innerGrain(measures, fixed []*column, summed bool) *grain {
	f := it.innerFrame()
	if f == nil || f.grouped() || f.Distinct {
		return nil
	}
	var innerMeasures, innerFixed []*column
	for _, c := range it.columns {
		if c.inner.value != nil && slices.Contains(measures, c) {
			innerMeasures = union(innerMeasures, c.inner.measures)
		}
		if c.inner.value != nil && slices.Contains(fixed, c) {
			innerFixed = union(innerFixed, plainColumns([]term{c.inner}))
		}
	}
	if f.work += len(it.columns); f.work > maxWork {
		return nil
	}
	if g := f.grainOf(innerMeasures, innerFixed, summed); g.owner != nil && g.repeater() != nil {
		return g
	}
	return nil
}

func (g *grain) take(items ...*item) {
	for _, it := range items {
		if !g.items[it] || len(g.identities) == 0 {
			g.identities = append(g.identities, it.identity)
			g.add(it)
		}
	}
}

// repeater returns an item that may repeat the rows, or nil if keys rule that out.
func (g *grain) repeater() *item {
	if loose := g.loose(); loose != nil {
		return loose[0]
	}
	return g.hidden
}

func (g *grain) identity(p *probe) (exprs []string) {
	for _, identify := range g.identities {
		exprs = append(exprs, identify(p)...)
	}
	return exprs
}

// identity writes expressions that tell an item's rows apart. Without a key, it numbers them.
func (it *item) identity(p *probe) []string {
	const numbering = "row_number() OVER ()"
	readable := (*column).isReadable
	switch inner := it.innerFrame(); {
	case inner != nil && !inner.Distinct && it.from.Columns == nil:
		return []string{p.expose(it, numbering)}
	case it.table == nil:
		return p.columns(it.columns)
	case it.table.Primary != nil && all(it.keys[0], readable):
		return p.columns(it.keys[0])
	}
	name, list := p.newName(), p.columns(filter(it.columns, readable))
	numbered := "(SELECT " + strings.Join(list, ", ") + ", " + numbering + " AS " + name + p.table(it) + ")"
	if !it.from.Alias.Present() {
		numbered += " AS " + p.SQL[it.name.Start:it.name.End]
	}
	p.replace(it.from.Span, numbered)
	return []string{p.qualify(it, name)}
}
