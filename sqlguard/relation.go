package sqlguard

import (
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A relation is what a query gives.
type relation struct {
	columns []column
	// open means that it has other columns too, which cannot be listed. They are
	// those of rest, if that is set, and otherwise unknown.
	open bool
	rest *item

	frame    *frame // if it is one SELECT
	id       uint64
	rows     rowKind
	sources  flow.Set // the tables
	narrow   flow.Set // the filters that all its rows meet
	grouped  bool
	cut      bool // a LIMIT or a sample left rows out
	limit    rowLimit
	order    []sortTerm
	branches []*relation // of a UNION
	// limited is its query, if that has a LIMIT or an OFFSET.
	limited *syntax.Query
	// isSet means that a UNION, INTERSECT or EXCEPT left no two rows alike.
	isSet bool
}

// cutList reports whether the rows are some of a longer list. The first row alone
// is rather a look-up: the top rep.
func (r *relation) cutList() bool { return r.cut && r.limit.rows != 1 }

// A rowKind says who decides how many rows there are.
type rowKind uint8

const (
	dataRows     rowKind = iota
	oneRow               // there is one, whatever the data
	repeatedRows         // the data's, each as often as the statement likes
	inventedRows         // the statement, for some or all of them
)

type column struct {
	name, key string
	value     *flow.Value
	groupKey  bool
	// from and at say which column of a derived table this is, if it is just that.
	from *relation
	at   int
}

// An item is one entry of a FROM clause: a table, or else a relation.
type item struct {
	key     string
	table   *table
	place   int32 // of table, from 1, among those read
	rel     *relation
	every   *flow.Value   // for a function, the value of any column
	renames []syntax.Name // of the first columns
	from    *syntax.From
	id      uint64
	seed    uint64 // differs between mentions of one table
	using   []string
	scoped  bool
	narrow  flow.Set // the filters of its outer join
	// linked means that its rows are matched to the data's or grouped by, and so
	// do not merely repeat them.
	linked bool
}

// A frame holds the names that one SELECT can see.
type frame struct {
	outer *frame
	ctes  *cteList
	items []*item
	core  *syntax.Select
	keys  []*flow.Value // of GROUP BY
	// scalar is the last subquery that was traced for its one value.
	scalar *relation

	list         []syntax.Item
	selected     []*column // for each of list, once its tracing has begun
	aliases      aliasUse
	parameters   []syntax.Name // of a lambda
	anyQualifier bool          // a qualifier may be that of a branch of the UNION

	rows       flow.Rows
	narrow     flow.Set // the filters that the rows of its FROM and WHERE meet
	aggregated bool
	impossible bool    // a condition never holds
	matchesCut bool    // its rows are those that match a list which a LIMIT cut
	multiplies bool    // the select list gives as many rows as it likes for each
	touched    []*item // the items with invented rows that were read since it was emptied
}

// An aliasUse says whether a clause sees the select list's aliases.
type aliasUse uint8

const (
	noAliases aliasUse = iota
	aliasesLast
	aliasesFirst // before the guess that a table of unknown columns has the name
)

func (it *item) width() int {
	if it.table != nil {
		return len(it.table.columns)
	}
	return len(it.rel.columns)
}

func (it *item) open() bool {
	if it.table != nil {
		return it.table.columns == nil
	}
	return it.rel.open
}

func (it *item) nameAt(i int) (name, key string) {
	switch {
	case i < len(it.renames):
		return it.renames[i].Text, it.renames[i].Key
	case it.table != nil:
		return it.table.columns[i].name, it.table.columns[i].key
	default:
		return it.rel.columns[i].name, it.rel.columns[i].key
	}
}

// find returns the index of an item's column, or -1.
func (c *checker) find(it *item, key string) int {
	if it.table != nil && it.table.columns == nil {
		return -1
	}
	if it.table != nil && it.renames == nil {
		if i, ok := it.table.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range it.width() {
		if _, k := it.nameAt(i); k == key {
			c.work += i / 4
			return i
		}
	}
	c.work += it.width() / 4
	return -1
}

// source notes a mention of a column, and returns its index.
func (c *checker) source(table int32, column string) int32 {
	c.sources = append(c.sources, source{column, table})
	return int32(len(c.sources) - 1)
}

// rowsOfTable returns the source that stands for the rows of an item's table.
func (c *checker) rowsOfTable(it *item) flow.Set { return flow.Item(c.source(it.place, "")) }

func (c *checker) column(name, key string, v *flow.Value) *column {
	col := c.columns.New()
	col.name, col.key, col.value = name, key, v
	return col
}

// stored returns the value of a table's column.
func (c *checker) stored(table int32, name string, typ flow.Type, seed uint64) *flow.Value {
	v := c.trace.Column(c.source(table, name), typ, seed)
	if namesCents(name) {
		v.InCents()
	}
	return note(c.record, v, storedValue{})
}

// columnAt returns a column of an item, if it may be read.
func (c *checker) columnAt(f *frame, it *item, i, pos int) *column {
	col := c.columns.New()
	col.name, col.key = it.nameAt(i)
	if it.table != nil {
		stored := &it.table.columns[i]
		if stored.denied && !c.trusted {
			refuseColumn(syntax.Name{Span: syntax.Span{Start: pos}, Text: stored.name})
		}
		col.value = c.stored(it.place, stored.name, stored.typ, flow.Hash(it.seed, uint64(i)))
		col.value.Filters = it.narrow
		return col
	}
	if it.rel.rows >= repeatedRows {
		f.touched = c.itemLists.Append(f.touched, it)
	}
	col.value = c.seen(it.rel.columns[i].value, it.seed, c.trace.Union(it.rel.narrow, it.narrow))
	col.groupKey, col.from, col.at = it.rel.columns[i].groupKey, it.rel, i
	return col
}

// guess returns a column of an item whose columns are not all known.
func (c *checker) guess(f *frame, it *item, name *syntax.Name, onlyCandidate bool) *flow.Value {
	if it.table != nil {
		var place int32
		if onlyCandidate {
			place = it.place
		}
		return c.stored(place, name.Text, 0, flow.HashText(it.seed, name.Key))
	}
	if it.rel.rows >= repeatedRows {
		f.touched = c.itemLists.Append(f.touched, it)
	}
	v := it.every
	switch {
	case it.rel.rest != nil:
		v = c.guess(f, it.rel.rest, name, onlyCandidate)
	case v == nil:
		v = c.trace.Opaque(name.Key)
	}
	return c.seen(v, flow.HashText(it.seed, name.Key), it.rel.narrow)
}
