package semantic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
)

// A strayKey is a key in the spec that does not fit the engine's tables.
type strayKey struct{ path, table, message string }

// declareKeys adds the spec's keys to the engine's, and sets aside those that do not fit.
func (c *Catalog) declareKeys() {
	// A foreign key may refer to a primary key that is declared further down.
	for _, declare := range []func(*sqlguard.Table, string, catalog.Table){c.declareUnique, c.declareForeign} {
		for i, said := range c.spec.Tables {
			if t := c.engineTable(said.Name); t != nil {
				declare(t, fmt.Sprintf("tables[%d]", i), said)
			}
		}
	}
}

func (c *Catalog) engineTable(name string) *sqlguard.Table {
	if t := c.table(name); t != nil && t.exists {
		return &c.schema[slices.Index(c.tables, t)]
	}
	return nil
}

func (c *Catalog) declareUnique(t *sqlguard.Table, path string, said catalog.Table) {
	switch key := c.keyColumns(t, path+".primary_key", said.PrimaryKey); {
	case t.PrimaryKey == nil:
		t.PrimaryKey = key
	case key != nil && !slices.Equal(key, t.PrimaryKey):
		t.UniqueKeys = append(t.UniqueKeys, key)
	}
	for i, names := range said.UniqueKeys {
		if key := c.keyColumns(t, fmt.Sprintf("%s.unique_keys[%d]", path, i), names); key != nil {
			t.UniqueKeys = append(t.UniqueKeys, key)
		}
	}
}

func (c *Catalog) declareForeign(t *sqlguard.Table, tablePath string, said catalog.Table) {
	for i, key := range said.ForeignKeys {
		path, other := fmt.Sprintf("%s.foreign_keys[%d]", tablePath, i), c.engineTable(key.Table)
		if other == nil {
			c.strayKeys = append(c.strayKeys, strayKey{path, t.Name, fmt.Sprintf("a key refers to the table %q, which the database does not have", key.Table)})
			continue
		}
		if len(key.References) == 0 {
			key.References = other.PrimaryKey
		}
		if len(key.References) != len(key.Columns) {
			c.strayKeys = append(c.strayKeys, strayKey{path, t.Name, fmt.Sprintf("%s has no primary key that fits: give references", key.Table)})
			continue
		}
		own, references := c.keyColumns(t, path, key.Columns), c.keyColumns(other, path, key.References)
		if own != nil && references != nil {
			t.ForeignKeys = append(t.ForeignKeys, sqlguard.ForeignKey{Columns: own, Schema: other.Schema, Table: other.Name, References: references})
		}
	}
}

// keyColumns spells a key's columns as the engine does. It returns nil if one is missing.
func (c *Catalog) keyColumns(t *sqlguard.Table, path string, names []string) []string {
	var key []string
	for _, name := range names {
		i := slices.IndexFunc(t.Columns, func(column sqlguard.Column) bool { return strings.EqualFold(column.Name, name) })
		if i < 0 {
			c.strayKeys = append(c.strayKeys, strayKey{path, t.Name, fmt.Sprintf("a key names the column %q, which the table does not have", name)})
			return nil
		}
		key = append(key, t.Columns[i].Name)
	}
	return key
}
