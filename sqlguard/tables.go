package sqlguard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/audit"
	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A table is one that the Config mentions, or that a statement names where there
// is no schema.
type table struct {
	tableName
	id         uint64
	columns    []tableColumn // nil if not known
	index      map[string]int
	view       bool
	primaryKey []int // indexes of columns
	audited    audit.Table
	allowed    bool
	hasDenied  bool
	scopes     map[string]*rowScope // by kind of viewer
}

type tableColumn struct {
	name, key string
	declared  string // its type, as the engine spells it
	typ       flow.Type
	family    family
	fields    []string
	denied    bool
	unique    bool // it alone is a declared key
}

type tableName struct{ schema, name string }

func (t tableName) String() string {
	if t.schema == "" {
		return t.name
	}
	return t.schema + "." + t.name
}

// fold is the loosest that any engine compares names.
func fold(name string) string { return strings.ToLower(name) }

func tableID(schema, key string) uint64 { return flow.HashText(flow.HashText(0, schema), key) }

func (g *Guard) addSchema(schema []Table) {
	g.tables, g.hasSchema = make(map[string][]*table, len(schema)), len(schema) > 0
	for _, described := range schema {
		t := g.addTable(described.Schema, described.Name)
		t.view = described.View
		t.index = make(map[string]int, len(described.Columns))
		for i, column := range described.Columns {
			key := syntax.Key(g.dialect, column.Name)
			isKey := func(columns []string) bool { return len(columns) == 1 && columns[0] == column.Name }
			t.columns, t.index[key] = append(t.columns, tableColumn{
				name: column.Name, key: key, declared: column.Type, typ: typeNamed(column.Type), family: familyOf(g.dialect, column), fields: slices.Clone(column.Fields),
				unique: isKey(described.PrimaryKey) || slices.ContainsFunc(described.UniqueKeys, isKey),
			}), i
			if slices.Contains(described.PrimaryKey, column.Name) {
				t.primaryKey = append(t.primaryKey, i)
			}
		}
	}
}

func (g *Guard) addTable(schema, name string) *table {
	t := &table{tableName: tableName{schema, name}, id: tableID(schema, name)}
	g.tables[fold(name)], g.listed = append(g.tables[fold(name)], t), append(g.listed, t)
	return t
}

// typeNamed reads a type as engines spell it, in a schema or in a cast.
func typeNamed(name string) flow.Type {
	name = syntax.LowerASCII(name)
	if end := strings.IndexAny(name, "( "); end >= 0 {
		name = name[:end]
	}
	switch name {
	case "int", "integer", "smallint", "tinyint", "mediumint", "int2", "int4", "serial", "signed", "unsigned":
		return flow.Integer
	case "bigint", "int8", "hugeint", "bigserial":
		return flow.BigInteger
	case "decimal", "numeric", "dec", "money":
		return flow.Decimal
	case "real", "float", "double", "float4", "float8":
		return flow.Float
	case "text", "varchar", "char", "character", "nvarchar", "nchar", "string":
		return flow.Text
	case "date", "datetime", "timestamp", "timestamptz", "time", "timetz":
		return flow.Time
	}
	return 0
}

// configured returns the table that a Config entry names. With no schema, the
// entry is all that is known of it.
func (g *Guard) configured(entry string) (*table, error) {
	schema, name := "", entry
	if dot := strings.LastIndexByte(entry, '.'); dot >= 0 && g.tables[fold(entry)] == nil {
		schema, name = entry[:dot], entry[dot+1:]
	}
	var loose *table
	for _, t := range g.tables[fold(name)] {
		inSchema := strings.EqualFold(t.schema, schema) || g.hasSchema && (schema == "" || g.inSchema(t, schema))
		switch {
		case inSchema && t.name == name:
			return t, nil
		case inSchema && loose == nil:
			loose = t
		}
	}
	switch {
	case loose != nil && (g.hasSchema || !g.dialect.In(syntax.Postgres|syntax.MySQL)):
		return loose, nil
	case g.hasSchema || name == "":
		return nil, fmt.Errorf("no table %q in the schema", entry)
	}
	return g.addTable(schema, name), nil
}

// inSchema reports whether a qualifier, as keys joined by dots, is t's.
func (g *Guard) inSchema(t *table, qualifier string) bool {
	if t.schema == "" {
		return qualifier == builtin.DefaultSchema(g.dialect)
	}
	key := syntax.Key(g.dialect, t.schema)
	return key == qualifier || g.hasSchema && strings.HasSuffix(key, "."+qualifier)
}

func (g *Guard) allow(entries []string) error {
	g.allowList = len(entries) > 0
	for _, entry := range entries {
		t, err := g.configured(entry)
		if err != nil {
			return fmt.Errorf("AllowTables: %w", err)
		}
		t.allowed = true
	}
	return nil
}

// restricted reports whether it matters which table a name means.
func (g *Guard) restricted() bool { return g.allowList || g.denied != nil || g.viewerKinds != nil }
