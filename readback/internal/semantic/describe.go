package semantic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

const (
	exampleRows       = 50
	examplesPerColumn = 3
	maxExampleBytes   = 80
)

// Describe returns a table with examples of each column's values, from rows
// that the viewer may see, if a has a Query. A table that the viewer may not read is [ErrNotFound].
func (c *Catalog) Describe(ctx context.Context, a Access, name string) (TableInfo, error) {
	t := c.table(name)
	if !c.mayRead(a.Viewer, t) {
		return TableInfo{}, fmt.Errorf("table %w: search for its name", ErrNotFound)
	}
	info := t.public()
	c.describeKeys(&info, a.Viewer, t)
	if len(info.Columns) == 0 || a.Query == nil {
		return info, nil
	}
	d := dialect(a.Dialect)
	names := make([]string, len(info.Columns))
	for i, column := range info.Columns {
		names[i] = d.quote(column.Name)
	}
	sample, err := a.Query(ctx, fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(names, ", "), c.tableSQL(d, name), exampleRows))
	if err != nil {
		return TableInfo{}, err
	}
	for i := range info.Columns {
		info.Columns[i].Unit = info.Columns[i].UnitFor(a.Viewer)
		info.Columns[i].Examples = examples(sample.Rows, i)
	}
	return info, nil
}

// describeKeys leaves out the keys that would name a column or a table that the viewer may not read.
func (c *Catalog) describeKeys(info *TableInfo, v sqlguard.Viewer, t *table) {
	keys := clone(*c.engineTable(t.Name))
	if t.shows(keys.PrimaryKey) {
		info.PrimaryKey = keys.PrimaryKey
	}
	info.UniqueKeys = slices.DeleteFunc(keys.UniqueKeys, func(key []string) bool { return !t.shows(key) })
	for _, key := range keys.ForeignKeys {
		if other := c.referenced(key); c.mayRead(v, other) && t.shows(key.Columns) && other.shows(key.References) {
			info.ForeignKeys = append(info.ForeignKeys, KeyInfo{key.Columns, other.Name, key.References})
		}
	}
}

func (c *Catalog) referenced(key sqlguard.ForeignKey) *table {
	return c.table(strings.TrimPrefix(key.Schema+"."+key.Table, "."))
}

func (t *table) shows(columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return t.column(name) == nil || t.column(name).personal })
}

func examples(rows [][]units.Cell, column int) []string {
	var found []string
	for _, row := range rows {
		cell := row[column]
		text := cell.String()
		if cell.Kind() == units.Null || cell.Kind() == units.Opaque || text == "" || len(text) > maxExampleBytes {
			continue
		}
		if len(found) < examplesPerColumn && !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	return found
}
