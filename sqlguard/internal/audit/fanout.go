package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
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
		return !g.items[it] && (it.invented || it.ranged && f.joinColumns(it, func(*column) bool { return true }) == nil)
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
	readable := func(c *column) bool { return !c.denied }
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

var (
	priceWords = strings.Fields("price unit per")
	// These describe one use of a thing in a catalogue: a track played, a product shipped.
	extentWords = strings.Fields(`cost fee rate charge weight kg gram duration length runtime millisecond ms second minute hour
		byte distance km mile calorie credit point seat`)
	totalWords = strings.Fields("total annual budget")
)

// isPerUse reports whether a column holds for each row that refers to its own, as a
// plan's price does for each subscription. Whether its sum over those rows is
// meant then depends on the sentence.
func (c *column) isPerUse(summed bool) bool {
	switch {
	case hasWord(c.name, totalWords):
		return false
	case summed && c.item.isCatalogue() && hasWord(c.name, priceWords):
		return true
	case c.item == c.item.frame.items[0]: // the statement is about these rows, and does not look them up
		return false
	}
	return hasWord(c.name, priceWords) || c.item.isCatalogue() && hasWord(c.name, extentWords)
}

// isCatalogue tells a table of things from one of events, which have a date.
func (it *item) isCatalogue() bool {
	return !slices.ContainsFunc(it.columns, func(c *column) bool {
		isDate := c.typ.isTime() || hasWord(c.name, []string{"date", "at", "on", "day"})
		return isDate && !hasWord(c.name, []string{"release", "released", "launch", "launched", "added", "updated", "update"})
	})
}

func nameWords(name string) (list []string) {
	for _, word := range words.WithoutMarks(words.OfName(name)) {
		list = append(list, words.Singular(word.Text))
	}
	return list
}

func hasWord(name string, wanted []string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// usersOf returns the first item that is joined to another and not looked up from it.
func (f *frame) usersOf(it *item) []*item {
	users := filter(f.closureOf(nil, it).loose(), func(other *item) bool {
		return f.joinColumns(other, func(c *column) bool { return c.item == it }) != nil
	})
	return users[:min(1, len(users))]
}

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
	if class == builtin.Count {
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
	for _, group := range groups {
		names = append(names, p.newName())
		list = append(list, group+" AS "+names[len(names)-1])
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
	if c := s.aggregate.Clauses; c != nil && c.Filter != nil {
		conditions = append(conditions, p.text(c.Filter))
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

// doubtCount suspects a count over a join. That counts the rows of the table
// which the join repeats least, so it is wrong only if every table's are
// repeated, or if it is named for one whose rows are. Arg is nil for count(*).
func (s site) doubtCount(arg *syntax.Expr) []*doubt {
	if len(s.items) < 2 || isWindow(s.aggregate) {
		return nil
	}
	d := newDoubt(FanOut, "", "")
	d.harmed = func() (bool, error) {
		candidates, err := s.countedItems(arg)
		harmed := candidates != nil
		for _, it := range candidates {
			g := s.grainOf(nil, plainColumns(s.groups), false)
			g.owner, g.identities = it, append([]func(*probe) []string{it.identity}, g.identities...)
			g.add(it)
			if harmed, err = s.repeats(d, g, builtin.Count, arg); !harmed {
				break
			}
		}
		d.presumed = d.presumed && len(candidates) == 1
		return harmed, err
	}
	return []*doubt{d}
}

// countedItems returns the items whose rows a count might be of, or nil if keys show that it is of one.
func (s site) countedItems(arg *syntax.Expr) ([]*item, error) {
	var own []*item
	if arg != nil {
		own = s.itemsOf(s.values[arg].measures)
	}
	if named := s.namedItem(); named != nil && all(own, func(it *item) bool { return it == named }) {
		return []*item{named}, nil
	}
	stored := filter(s.items, func(it *item) bool { return !it.invented })
	for i, it := range stored {
		isTwin := func(other *item) bool { return other.label() == it.label() }
		if len(s.closureOf(plainColumns(s.groups), it).loose()) == 0 || slices.ContainsFunc(stored[:i], isTwin) {
			return nil, nil // a table joined to itself counts pairs
		}
	}
	var candidates []*item
	for _, it := range stored {
		k := s.closureOf(nil, it)
		if err := k.learnKeys(); err != nil {
			return nil, err
		}
		if len(k.loose()) == 0 {
			return nil, nil
		}
		if all(own, func(counted *item) bool { return k.items[counted] }) {
			candidates = append(candidates, it)
		}
	}
	return candidates, nil
}

var countWords = strings.Fields("n no num number count cnt total of distinct unique")

// namedItem returns the table that a count is named for, as in count(*) AS artists, or nil.
// A catalogue that is looked up does not count: "tracks" may be those sold.
func (s site) namedItem() *item {
	if s.top == nil || s.top.Expr != s.aggregate {
		return nil
	}
	name := filter(nameWords(s.top.Alias.Text), func(word string) bool { return !slices.Contains(countWords, word) })
	named := filter(s.items, func(it *item) bool { return it.table != nil && slices.Equal(nameWords(it.label()), name) })
	if len(named) != 1 || named[0] != s.items[0] && named[0].isCatalogue() {
		return nil
	}
	return named[0]
}
