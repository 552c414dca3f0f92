package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/audit"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func (g *Guard) auditTable(path []syntax.Name) *audit.Table {
	if t := g.findTable(path); t != nil && t.columns != nil {
		return &t.audited
	}
	return nil
}

// describeForAudit gives each table its columns and keys as an audit needs them.
func (g *Guard) describeForAudit(schema []Table) {
	byName := map[tableName]*table{}
	for i, described := range schema {
		t := g.listed[i]
		byName[t.tableName] = t
		t.audited.Primary = g.places(t, described.PrimaryKey)
		for _, key := range described.UniqueKeys {
			t.audited.Unique = append(t.audited.Unique, g.places(t, key))
		}
		for j, c := range described.Columns {
			notNull := c.NotNull || slices.Contains(t.audited.Primary, j)
			t.audited.Columns = append(t.audited.Columns, audit.Column{Name: c.Name, Type: c.Type, Denied: t.columns[j].denied, NotNull: notNull})
		}
	}
	for i, described := range schema {
		t := g.listed[i]
		for _, foreign := range described.ForeignKeys {
			key := g.places(t, foreign.Columns)
			if key == nil {
				continue
			}
			t.audited.Foreign = append(t.audited.Foreign, key)
			other := byName[tableName{foreign.Schema, foreign.Table}]
			if other == nil || len(key) > 1 {
				continue
			}
			if to := g.places(other, foreign.References); len(to) == 1 {
				own, target := &t.audited.Columns[key[0]], &other.audited.Columns[to[0]]
				own.References, target.Referenced = append(own.References, target), true
			}
		}
	}
}

// places returns the indexes of some columns, or nil if one is not listed.
func (g *Guard) places(t *table, names []string) (key []int) {
	for _, name := range names {
		i, ok := t.index[syntax.Key(g.dialect, name)]
		if !ok {
			return nil
		}
		key = append(key, i)
	}
	return key
}
