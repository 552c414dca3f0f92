package sqlguard

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A doubt is a name that the guard could not bind for certain to an allowed
// column. Engines differ in where they look next (an outer query, the place
// where a CTE is used, a whole row), so it must not be the name of any denied
// column, or row with one, among the tables that the statement reads.
type doubt struct {
	qualifier string // "" if there is none
	name      syntax.Name
	alias     bool // it seems to be an alias, unless a word before it was a keyword
}

func (c *checker) doubt(qualifier string, name *syntax.Name) {
	if c.denied != nil {
		c.doubts = append(c.doubts, doubt{qualifier: qualifier, name: *name})
	}
}

func (c *checker) checkDoubts() {
	for _, d := range c.doubts {
		d.qualifier = fold(d.qualifier)
		for _, it := range c.guarded {
			c.spend(1+len(it.table.columns), d.name.Start)
			alias := fold(it.key)
			if !d.alias && fold(d.name.Key) == alias {
				refuseRow(it, d.name.Start)
			}
			if d.qualifier != "" && d.qualifier != alias {
				continue
			}
			if c.denies(it.table, d.name.Text) || isRowID(d.name.Key) {
				refuseColumn(d.name)
			}
			if c.dialect == syntax.Postgres && d.qualifier != "" && builtin.TakesRow(d.name.Key) {
				refuseRow(it, d.name.Start)
			}
		}
	}
}

// checkSearch refuses MATCH beside a denied column: its pattern can name any column, as in 'salary:9*'.
func (c *checker) checkSearch(pos int) {
	if pos > 0 && len(c.guarded) > 0 {
		refuse(CodeColumn, pos, "MATCH can search every column, and some may not be read", "Use LIKE on the columns that you need.")
	}
}

// isRowID reports whether a name may be another for a table's primary key.
func isRowID(key string) bool {
	return key == "rowid" || key == "_rowid_" || key == "oid" || key == "_rowid"
}

func refuseColumn(name syntax.Name) {
	refuse(CodeColumn, name.Start, "the column "+shown(name)+" may not be read", "Leave it out. If you mean something else of that name, qualify or rename it.")
}

func refuseRow(it *item, pos int) {
	remedy := "Name the columns that you need."
	var allowed []string
	for _, column := range it.table.columns {
		if !column.denied {
			allowed = append(allowed, column.name)
		}
	}
	if len(allowed) > 0 {
		remedy = "Name the columns that you need, from: " + strings.Join(allowed[:min(len(allowed), 40)], ", ") + "."
	}
	refuse(CodeColumn, pos, "this takes every column of "+shown(syntax.Name{Text: it.table.name})+", and some may not be read", remedy)
}

// checkWholeRow refuses to take all of an item if some of it is denied.
func (c *checker) checkWholeRow(it *item, pos int) {
	if it.table != nil && !c.trusted && c.guards(it.table) {
		refuseRow(it, pos)
	}
}
func (g *Guard) deny(entries []string) error {
	for _, entry := range entries {
		if g.denied == nil {
			g.denied = map[string]map[string]bool{}
		}
		parts := strings.Split(fold(entry), ".")
		last := len(parts) - 1
		name, column, schema := "", parts[last], strings.Join(parts[:max(0, last-1)], ".")
		if last > 0 {
			name = parts[last-1]
		}
		if g.denied[name] == nil {
			g.denied[name] = map[string]bool{}
		}
		g.denied[name][column] = true
		if found := g.denyIn(schema, name, column); column == "" || g.hasSchema && !found {
			return fmt.Errorf("DenyColumns: no column %q in the schema", entry)
		}
	}
	return nil
}

// denyIn marks a column of the tables whose columns are known.
func (g *Guard) denyIn(schema, name, column string) (found bool) {
	tables := g.tables[name]
	if name == "" {
		tables = g.listed
	}
	for _, t := range tables {
		if schema != "" && fold(t.schema) != schema && !g.inSchema(t, schema) {
			continue
		}
		found = found || t.columns == nil
		for i := range t.columns {
			if fold(t.columns[i].name) == column {
				t.columns[i].denied, t.hasDenied, found = true, true, true
			}
		}
	}
	return found
}

// guards reports whether t has, or may have, denied columns.
func (g *Guard) guards(t *table) bool {
	return t.hasDenied || g.denied != nil && t.columns == nil && (g.denied[""] != nil || g.denied[fold(t.name)] != nil)
}

// denies reports whether a name may mean a denied column of t.
func (g *Guard) denies(t *table, name string) bool {
	folded := fold(name)
	if t.columns != nil {
		return slices.ContainsFunc(t.columns, func(c tableColumn) bool { return c.denied && fold(c.name) == folded })
	}
	// Beyond ASCII, only these engines know which names they take to be the same.
	unsure := g.dialect.In(syntax.MySQL|syntax.Trino) && len(name) != utf8.RuneCountInString(name)
	return unsure || g.denied[""][folded] || g.denied[fold(t.name)][folded]
}
