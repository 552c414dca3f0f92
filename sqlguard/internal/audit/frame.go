package audit

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A relation is what a query gives.
type relation struct {
	outputs []term
	open    bool     // it has other columns too, or they come in another order
	doubts  []*doubt // about which rows it has
	frame   *frame   // nil unless it is one SELECT
	// branches are the SELECTs whose rows it has: that one, or those of a UNION.
	branches []*frame
	single   bool // it has at most one row
	stored   bool // it reads a table
	// cut is the LIMIT of a query that has no ORDER BY.
	cut *syntax.Expr
}

// A term is an expression in a SELECT, or a column that a * stands for.
type term struct {
	*value
	expr      *syntax.Expr // nil for a column of a *
	name, key string
}

// A scope is what a query can see around it.
type scope struct {
	outer     *site
	ctes      []*cte
	recursive bool
}

type cte struct {
	*syntax.CTE
	relation *relation // nil within its own query
}

// A frame is one SELECT.
type frame struct {
	*auditor
	*syntax.Select
	scope
	whole   syntax.Span // with its ORDER BY and LIMIT, if it has them to itself
	orderBy []syntax.Order
	limit   *syntax.Expr
	merged  bool // DISTINCT or UNION keeps one of its rows that are equal

	items      []*item
	equalities []equality
	selected   map[int]*value // by index of Items; nil while it is being walked
	outputs    []term
	groups     []term
	aggregates []*syntax.Expr
	doubts     []*doubt // about which rows it reads
	correlated bool
}

func (f *frame) grouped() bool { return len(f.aggregates) > 0 || len(f.GroupBy) > 0 || f.GroupAll }

// An item is one entry of a FROM clause.
type item struct {
	frame   *frame
	from    *syntax.From
	name    syntax.Name // its alias, or else its table's; absent for a subquery with none
	table   *Table
	derived *relation
	columns []*column
	open    bool // its columns are not all known
	// keys are the table's, and any that a probe has found to hold.
	keys [][]*column
	// invented means that the statement made its rows, as with VALUES or unnest.
	invented bool
	// ranged means that an inequality ties it to another item, and filtered that any other condition narrows it.
	ranged, filtered bool
	// optional means that an outer join fills it with NULLs where it has no match, and unmatched that WHERE keeps only those rows.
	optional, unmatched bool
}

type column struct {
	item      *item
	name, key string
	typ       dataType
	declared  *Column // nil unless it is a described table's
	doubts    []*doubt
	inner     term // for a derived table, what it selects
	// nullTested means that the statement asks whether it IS NULL.
	nullTested bool
}

// A site is a place in a SELECT.
type site struct {
	*frame
	clause   clause
	conjunct *syntax.Expr // of WHERE or ON, the part between ANDs
	// aggregate is the call that it lies within, and top the whole item of the select list.
	aggregate *syntax.Expr
	top       *syntax.Item
}

type clause uint8

const (
	inList  clause = iota
	inRows         // FROM, WHERE or GROUP BY
	inGroup        // HAVING or QUALIFY
)

func (it *item) find(key string) *column {
	if i := slices.IndexFunc(it.columns, func(c *column) bool { return c.key == key }); i >= 0 {
		return it.columns[i]
	}
	return nil
}

// findOrAdd takes a name on trust, if the item's columns are not all known.
func (it *item) findOrAdd(name syntax.Name) *column {
	c := it.find(name.Key)
	if c == nil && it.open {
		c = &column{item: it, name: name.Text, key: name.Key}
		it.columns = append(it.columns, c)
	}
	return c
}

// label is how a message names the item.
func (it *item) label() string {
	switch {
	case it.from.Table != nil:
		return it.from.Table[len(it.from.Table)-1].Text
	case it.name.Present():
		return it.name.Text
	}
	return "the subquery"
}

// innerFrame returns the one SELECT that gives a derived table, or nil.
func (it *item) innerFrame() *frame {
	if it.derived == nil {
		return nil
	}
	return it.derived.frame
}

// reference resolves a name, or returns nil.
func (s site) reference(e *syntax.Expr) *value {
	for at := &s; at != nil; at = at.outer {
		c := at.column(e.Path)
		if c == nil && at.frame == s.frame {
			if v := s.alias(e); v != nil {
				return v
			}
		}
		if c == nil && len(e.Path) == 1 {
			if open := filter(at.items, func(it *item) bool { return it.open }); open != nil {
				c = open[0].findOrAdd(e.Path[0])
			}
		}
		if c == nil {
			continue
		}
		for inner := &s; inner.frame != at.frame; inner = inner.outer {
			inner.correlated, s.escaped = true, append(s.escaped, c)
		}
		return c.value()
	}
	return nil
}

func (f *frame) column(path []syntax.Name) *column {
	last := len(path) - 1
	for _, it := range f.items {
		if last > 0 && it.name.Key == path[last-1].Key {
			return it.findOrAdd(path[last])
		}
		if c := it.find(path[last].Key); last == 0 && c != nil {
			return c
		}
	}
	return nil
}

// alias resolves a name that the select list gives. A probe has its own select
// list, so it spells the expression out.
func (s site) alias(e *syntax.Expr) *value {
	if len(e.Path) > 1 || s.selected == nil || s.clause == inList && s.Dialect != syntax.DuckDB {
		return nil
	}
	i := slices.IndexFunc(s.Items, func(it syntax.Item) bool { return it.Alias.Present() && it.Alias.Key == e.Path[0].Key })
	if i < 0 {
		return nil
	}
	v := s.item(i)
	if v != nil {
		s.aliases = append(s.aliases, edit{Span: e.Path[0].Span, copies: s.Items[i].Expr})
	}
	return v
}

func (c *column) isNotNull() bool { return c.declared != nil && c.declared.NotNull }

func (c *column) isReadable() bool { return c.declared == nil || !c.declared.Denied }

func (c *column) value() *value {
	v := &value{typ: c.typ, doubts: c.doubts, data: true}
	if inner := c.inner.value; inner != nil {
		v.statistic, v.distinct = inner.statistic, inner.distinct
		if inner.weight != nil {
			v.weight = func(p *probe) string { return p.expose(c.item, inner.weight(p)) }
		}
	}
	v.column, v.reads, v.measures = c, []*column{c}, []*column{c}
	return v
}
