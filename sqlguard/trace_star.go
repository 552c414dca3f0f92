package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A starred column is one that * stands for.
type starred struct {
	it *item
	at int
}

// star appends the columns of * or t.* to rel.
func (c *checker) star(s *syntax.Star, pos int, f *frame, rel *relation) {
	items := f.items
	if s.Table != nil {
		items = []*item{c.itemNamed(f, s.Table)}
	}
	for _, it := range items {
		if it.open() {
			c.checkWholeRow(it, pos)
			c.openWith(rel, it)
		}
		if it.from != nil && it.from.Natural && slices.ContainsFunc(items, (*item).open) {
			rel.open = true
		}
	}
	for _, path := range s.Exclude {
		// DuckDB would bring back the other side of a column of USING.
		if len(path) > 2 || len(path) == 2 && slices.ContainsFunc(items, func(it *item) bool { return slices.Contains(it.using, path[1].Key) }) {
			refuse(CodeUnsupported, path[0].Start, "this name is not supported in EXCLUDE", "Name the columns that you need, in place of *.")
		}
	}
	replaced := make([]*flow.Value, len(s.Replace))
	for i, r := range s.Replace {
		replaced[i] = c.expr(r.Expr, f)
	}
	if rel.open && len(s.Replace)+len(s.Rename) > 0 {
		rel.rest = nil
	}
	for _, source := range c.starOrder(items, pos) {
		name, key := source.it.nameAt(source.at)
		named := func(n syntax.Name) bool { return n.Key == key }
		excluded := func(path []syntax.Name) bool {
			return named(path[len(path)-1]) && (len(path) == 1 || path[0].Key == source.it.key)
		}
		if c.spend(16+len(s.Exclude)+len(s.Replace)+len(s.Rename), pos); slices.ContainsFunc(s.Exclude, excluded) {
			continue
		}
		if t := source.it.table; t != nil && t.columns[source.at].denied && !c.trusted {
			refuseRow(source.it, pos)
		}
		col := c.columnAt(f, source.it, source.at, pos)
		if slices.ContainsFunc(items, func(it *item) bool { return slices.Contains(it.using, key) }) {
			col = c.known(f, &syntax.Name{Span: syntax.Span{Start: pos}, Text: name, Key: key})
			col.value = c.either(col.value, c.columnAt(f, source.it, source.at, pos).value)
		}
		if i := slices.IndexFunc(s.Replace, func(r syntax.Item) bool { return named(r.Alias) }); i >= 0 {
			col = c.column(name, key, replaced[i])
		}
		for i := 0; i < len(s.Rename); i += 2 {
			if named(s.Rename[i]) {
				col.name, col.key = s.Rename[i+1].Text, s.Rename[i+1].Key
			}
		}
		rel.columns = c.columns.Append(rel.columns, *col)
	}
}

// openWith records that rel has the unknown columns of an item.
func (c *checker) openWith(rel *relation, it *item) {
	if it.rel != nil {
		it = it.rel.rest
	}
	if rel.open && rel.rest != nil && it != nil {
		it = &item{table: &table{}, seed: flow.Hash(rel.rest.seed, it.seed)} // one table or the other
	} else if rel.open {
		it = nil
	}
	rel.open, rel.rest = true, it
}

// starOrder lists the columns of *. A column of USING appears once: in its place
// on the left in SQLite and DuckDB, and first in the others.
func (c *checker) starOrder(items []*item, pos int) (order []starred) {
	joinStart := 0
	for n, it := range items {
		if n > 0 && it.from.Join == syntax.Semi {
			continue
		}
		if n > 0 && it.from.Comma {
			joinStart = len(order)
		}
		c.spend((len(order)+it.width())*len(it.using)+it.width(), pos)
		if n > 0 && len(it.using) > 0 && !c.dialect.In(syntax.SQLite|syntax.DuckDB) {
			slices.SortStableFunc(order[joinStart:], func(a, b starred) int { return usingRank(it, a) - usingRank(it, b) })
		}
		before := len(order)
		for i := range it.width() {
			if _, key := it.nameAt(i); n == 0 || !slices.Contains(it.using, key) {
				order = append(order, starred{it, i})
			}
		}
		if c.dialect == syntax.MySQL && n > 0 && len(it.using) > 0 && it.from.Join == syntax.Right {
			refuse(CodeUnsupported, pos, "* over a RIGHT JOIN with USING is not supported", "Name the columns, or join with ON.")
		}
		c.work += (len(order) - before) * len(items)
	}
	return order
}

func usingRank(join *item, s starred) int {
	_, key := s.it.nameAt(s.at)
	if i := slices.Index(join.using, key); i >= 0 {
		return i
	}
	return len(join.using)
}
