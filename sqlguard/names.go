package sqlguard

import (
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// reference resolves a column's name.
func (c *checker) reference(e *syntax.Expr, f *frame) *column {
	path := e.Path
	c.spend(1, e.Pos)
	if e.Text == "*" {
		return c.wholeRow(c.itemNamed(f, path), e.Pos)
	}
	if c.dialect == syntax.Trino && !c.trusted && isHiddenColumn(path[len(path)-1].Key) {
		refuse(CodeSystemTable, e.Pos, "a connector's hidden columns describe its files", "Use the table's own columns.")
	}
	// The longest qualifier that names an item wins. What follows the column are its fields.
	for at := min(len(path)-1, 3); at > 0; at-- {
		if it := c.findItem(f, path[:at]); it != nil {
			return c.fields(c.qualified(f, it, path[at-1].Key, &path[at]), path[at+1:])
		}
	}
	if f.anyQualifier && c.dialect.In(syntax.SQLite|syntax.DuckDB) {
		path = path[len(path)-1:]
	}
	if len(path) > 1 && !c.dialect.In(syntax.DuckDB|syntax.Trino) {
		return c.unresolved(f, path)
	}
	return c.fields(c.unqualified(f, &path[0]), path[1:])
}

// isHiddenColumn recognizes Trino's "$path" and "$file_size", but not an alias such as "$ won".
func isHiddenColumn(name string) bool {
	return len(name) > len("$usd") && name[0] == '$' && 'a' <= name[1] && name[1] <= 'z'
}

func (c *checker) fields(col *column, fields []syntax.Name) *column {
	for i := range fields {
		field := &fields[i]
		c.doubt("", field)
		col = c.column(field.Text, field.Key, c.field(c.trace.Part(field.Key, col.value), col.value, field.Text))
	}
	return col
}

// findItem returns the item that a qualifier names, or nil.
func (c *checker) findItem(f *frame, qualifier []syntax.Name) *item {
	last := len(qualifier) - 1
	for ; f != nil; f = f.outer {
		c.work += len(f.items)
		for _, it := range f.items {
			if it.key != qualifier[last].Key || last > 0 && (it.table == nil || it.from != nil && it.from.Alias.Present()) {
				continue
			}
			if last > 0 && c.dialect.In(syntax.DuckDB|syntax.Trino) && c.findItem(f, qualifier[:1]) != nil {
				return nil // t.t.x is a field of t's column t
			}
			if last > 0 && it.scoped { // the subquery in its place is in no schema
				c.edits = append(c.edits, edit{Span: syntax.Span{Start: qualifier[0].Start, End: qualifier[last].Start}, before: " "})
			}
			return it
		}
	}
	return nil
}

func (c *checker) itemNamed(f *frame, qualifier []syntax.Name) *item {
	it := c.findItem(f, qualifier)
	if it == nil {
		refuseQualifier(f, qualifier)
	}
	if c.dialect == syntax.MySQL { // aliases that differ in case may differ
		c.doubt("", &qualifier[len(qualifier)-1])
	}
	return it
}

func refuseQualifier(f *frame, qualifier []syntax.Name) {
	var names []string
	for ; f != nil; f = f.outer {
		for _, it := range f.items {
			if it.key != "" && shown(syntax.Name{Text: it.key}) == it.key {
				names = append(names, it.key)
			}
		}
	}
	refuse(CodeUnknownTable, qualifier[0].Start, "FROM has no table or alias "+shown(qualifier...),
		suggest(qualifier[len(qualifier)-1].Text, names, "Add it to FROM."))
}

func (c *checker) qualified(f *frame, it *item, qualifier string, name *syntax.Name) *column {
	i := c.find(it, name.Key)
	if i < 0 || it.table == nil || c.dialect == syntax.MySQL {
		c.doubt(qualifier, name)
	}
	switch {
	case i >= 0:
		return c.columnAt(f, it, i, name.Start)
	case it.open() && (c.dialect != syntax.Postgres || !strings.HasPrefix(name.Key, "pg_")), c.hasRowID(it, name):
		return c.column(name.Text, name.Key, c.guess(f, it, name, true))
	}
	// Even with no schema: PostgreSQL would read f.pg_sleep as the call pg_sleep(f).
	refuseUnknown(&frame{items: []*item{it}}, *name)
	return nil
}

func (c *checker) hasRowID(it *item, name *syntax.Name) bool {
	return it.table != nil && !it.scoped && c.dialect.In(syntax.SQLite|syntax.DuckDB) && isRowID(name.Key)
}

func (c *checker) unqualified(f *frame, name *syntax.Name) *column {
	for at := f; at != nil; at = at.outer {
		col := c.known(at, name)
		if col == nil || at != f {
			c.doubt("", name)
		}
		if col == nil {
			col = c.uncertain(at, name)
		}
		if col != nil {
			return col
		}
	}
	return c.notAColumn(f, name)
}

// known looks among the columns that a frame's items are known to have, or returns nil.
func (c *checker) known(f *frame, name *syntax.Name) (col *column) {
	for i := range f.parameters {
		if f.parameters[i].Key == name.Key {
			c.doubt("", name)
			return c.column("", "", c.trace.Opaque(name.Key))
		}
	}
	c.work += len(f.items)
	for _, it := range f.items {
		i := c.find(it, name.Key)
		switch {
		case i < 0 && it.open():
			c.doubt(it.key, name)
		case i < 0:
		case col == nil:
			col = c.columnAt(f, it, i, name.Start)
		case it.from == nil || it.from.Join == syntax.Right || it.from.Join == syntax.Full:
			// The column of USING may come from either side.
			other := c.columnAt(f, it, i, name.Start)
			col.value, col.from = c.either(col.value, other.value), nil
		case it.table != nil:
			c.columnAt(f, it, i, name.Start) // it must not be denied either
		}
	}
	return col
}

// either returns a column of USING, which is the same on both sides.
func (c *checker) either(left, right *flow.Value) *flow.Value {
	return note(c.record, c.trace.Choose("using", left, right), seenValue{inner: left})
}

// uncertain looks among a frame's aliases, and its items of unknown columns, or returns nil.
func (c *checker) uncertain(f *frame, name *syntax.Name) (col *column) {
	var candidate *item
	candidates := 0
	for _, it := range f.items {
		if it.open() || c.hasRowID(it, name) {
			if candidates++; candidate == nil {
				candidate = it
			}
		}
	}
	if col = c.aliased(f, name); col != nil && (candidate == nil || f.aliases == aliasesFirst || !col.value.IsData()) {
		return col
	}
	if candidate == nil || c.isSQLiteLiteral(name) {
		return nil
	}
	col = c.column(name.Text, name.Key, c.guess(f, candidate, name, candidates == 1))
	// If it may be another item's, or an outer query's, it is no better than theirs.
	for _, it := range f.items {
		if it != candidate && it.rel != nil && it.open() && it.rel.rest == nil && (it.every == nil || !it.every.IsData()) {
			col.value = c.trace.Opaque("either", col.value)
		}
	}
	for outer := f.outer; outer != nil; outer = outer.outer {
		if other := c.known(outer, name); other != nil && !other.value.IsData() {
			col.value = c.trace.Opaque("either", col.value, other.value)
		}
	}
	return col
}

// isSQLiteLiteral reports whether a name that no known column has is more likely
// a value: TRUE, or "9,000".
func (c *checker) isSQLiteLiteral(name *syntax.Name) bool {
	if c.dialect != syntax.SQLite {
		return false
	}
	if name.Quote == 0 {
		return name.Key == "true" || name.Key == "false"
	}
	return name.Quote == '"' && !c.trusted && !flow.CouldBeName(name.Text)
}

func (c *checker) aliased(f *frame, name *syntax.Name) *column {
	if f.aliases == noAliases {
		return nil
	}
	c.work += len(f.list) / 4
	for i := range f.list {
		if alias := &f.list[i].Alias; alias.Key == name.Key && alias.Present() {
			if col := c.selected(f, i); col.value != nil {
				return &c.columns.Copy(*col)[0]
			}
			return nil
		}
	}
	return nil
}

// notAColumn reads a name that is no column's.
func (c *checker) notAColumn(f *frame, name *syntax.Name) *column {
	if c.dialect == syntax.SQLite {
		switch {
		case name.Quote == 0 && (name.Key == "true" || name.Key == "false"):
			return c.column("", "", c.boolean(name.Key == "true"))
		case name.Quote == '"' && !c.trusted:
			return c.column("", "", c.literal(units.TextCell(name.Text), flow.Text))
		}
	}
	path := []syntax.Name{*name}
	if it := c.findItem(f, path); it != nil && c.dialect.In(syntax.PostgresLike|syntax.SQLite) {
		return c.wholeRow(it, name.Start)
	}
	return c.unresolved(f, path)
}

func (c *checker) wholeRow(it *item, pos int) *column {
	c.checkWholeRow(it, pos)
	v := c.trace.Opaque(it.key)
	if it.table != nil {
		v = c.trace.Column(c.source(it.place, ""), 0, it.seed)
	}
	return c.column(it.key, it.key, v)
}

// unresolved leaves a name to the engine, where the guard has no schema to judge it by.
func (c *checker) unresolved(f *frame, path []syntax.Name) *column {
	last := len(path) - 1
	switch {
	case last > 0 && (c.hasSchema || c.restricted() || c.dialect == syntax.Postgres):
		refuseQualifier(f, path[:last])
	case c.hasSchema || c.trusted:
		refuseUnknown(f, path[0])
	}
	return c.column(path[last].Text, path[last].Key, c.trace.Opaque(path[last].Key))
}

func refuseUnknown(f *frame, name syntax.Name) {
	var names []string
	for ; f != nil; f = f.outer {
		for _, it := range f.items {
			for i := range it.width() {
				text, _ := it.nameAt(i)
				if it.table != nil && !it.table.columns[i].denied || it.table == nil && shown(syntax.Name{Text: text}) == text {
					names = append(names, text)
				}
			}
		}
	}
	remedy := suggest(name.Text, names, "Add its table to FROM.")
	if name.Quote == '"' {
		remedy += " Text goes in single quotes."
	}
	refuse(CodeUnknownColumn, name.Start, "there is no column "+shown(name), remedy)
}
