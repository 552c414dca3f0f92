package semantic

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// TableInfo is all that is known of a table. It has no personal columns.
type TableInfo struct {
	Name string `json:"name"` // with its schema, if a statement must give that
	View bool   `json:"view,omitempty"`
	// Definition and Source are empty unless both are known.
	Definition string   `json:"definition,omitempty"`
	Source     string   `json:"source,omitempty"`
	Synonyms   []string `json:"synonyms,omitempty"`
	// Comment is the database's own. It helps a model to write SQL, and is never evidence.
	Comment string       `json:"comment,omitempty"`
	Columns []ColumnInfo `json:"columns"`
	// The keys are set by [Catalog.Describe].
	PrimaryKey  []string   `json:"primary_key,omitempty"`
	UniqueKeys  [][]string `json:"unique_keys,omitempty"`
	ForeignKeys []KeyInfo  `json:"foreign_keys,omitempty"`
}

// KeyInfo is a foreign key.
type KeyInfo struct {
	Columns    []string `json:"columns"`
	Table      string   `json:"table"`
	References []string `json:"references"`
}

// ColumnInfo is all that is known of a column.
type ColumnInfo struct {
	Name string     `json:"name"`
	Type string     `json:"type,omitempty"`
	Unit units.Unit `json:"unit,omitzero"`
	Role units.Role `json:"role,omitzero"`
	// CurrencyColumn names the column that holds each row's currency code.
	CurrencyColumn string `json:"currency_column,omitempty"`
	// Definition and Source are empty unless both are known.
	Definition string   `json:"definition,omitempty"`
	Source     string   `json:"source,omitempty"`
	Synonyms   []string `json:"synonyms,omitempty"`
	Comment    string   `json:"comment,omitempty"`
	Values     []string `json:"values,omitempty"` // of an enum
	Fields     []string `json:"fields,omitempty"` // of a composite
	// Examples are set by [Catalog.Describe].
	Examples []string `json:"examples,omitempty"`

	currencyAttribute string
	personal          bool
}

// UnitFor returns the column's unit, in the viewer's currency if it is that.
// If the viewer has none, the unit still [units.Unit.NeedsCurrency].
func (c ColumnInfo) UnitFor(v sqlguard.Viewer) units.Unit {
	if c.currencyAttribute == "" {
		return c.Unit
	}
	u, _ := c.Unit.In(v.Attributes[c.currencyAttribute])
	return u
}

// InViewersCurrency reports whether an attribute of the viewer names the currency.
func (c ColumnInfo) InViewersCurrency() bool { return c.currencyAttribute != "" }

func (c *ColumnInfo) setUnit(u units.Unit, currency string) {
	c.Unit, c.CurrencyColumn, c.currencyAttribute = u, currency, ""
	if attribute, ok := strings.CutPrefix(currency, "viewer."); ok {
		c.CurrencyColumn, c.currencyAttribute = "", attribute
	}
}

type table struct {
	TableInfo // with the personal columns

	schema, name string
	exists       bool // in the engine, and not only in the spec
	allowed      bool
	viewerKinds  []string
	columnByName map[string]int // in lower case
}

func (t *table) column(name string) *ColumnInfo {
	if i, ok := t.columnByName[strings.ToLower(name)]; ok {
		return &t.Columns[i]
	}
	return nil
}

func (t *table) addColumn(info ColumnInfo) {
	t.columnByName[strings.ToLower(info.Name)] = len(t.Columns)
	t.Columns = append(t.Columns, info)
}

func (c *Catalog) table(name string) *table { return c.tableByName[strings.ToLower(name)] }

// tablesNamed returns every table that a name in the spec could stand for.
// Restrictions apply to them all.
type tablesNamed map[string][]*table

func (c *Catalog) joinTables() error {
	c.tableByName = make(map[string]*table, len(c.schema))
	named, match := tablesNamed{}, c.columnMatcher()
	for _, engineTable := range c.schema {
		t := c.addTable(engineTable.Schema, engineTable.Name, named)
		t.exists, t.View, t.Comment = true, engineTable.View, strings.TrimSpace(engineTable.Comment)
		for _, column := range engineTable.Columns {
			info, err := match(t.name, column.Name)
			if err != nil {
				return err
			}
			info.Comment, info.Values, info.Fields = strings.TrimSpace(column.Comment), column.Values, column.Fields
			if info.Type = column.Type; column.Unit.Known() {
				info.Unit, info.Role = column.Unit, units.Measure
			}
			t.addColumn(info)
		}
	}
	for _, said := range c.spec.Tables {
		if err := c.annotate(said, named); err != nil {
			return err
		}
	}
	for _, name := range c.spec.AllowTables {
		for _, t := range named[strings.ToLower(name)] {
			t.allowed = true
		}
	}
	for _, scope := range c.spec.Scopes {
		if t := c.table(scope.Table); t != nil {
			t.viewerKinds = append(t.viewerKinds, scope.Viewer)
		}
	}
	return nil
}

// adoptScopes learns which tables a rule for "*" covers, which only a guard can tell.
func (c *Catalog) adoptScopes(g *sqlguard.Guard) {
	for kind := range c.viewerKinds {
		for _, name := range g.Readable(kind) {
			if t := c.table(name); t != nil && !slices.Contains(t.viewerKinds, kind) {
				t.viewerKinds = append(t.viewerKinds, kind)
			}
		}
	}
}

func (c *Catalog) addTable(schema, name string, named tablesNamed) *table {
	t := &table{schema: schema, name: name, allowed: len(c.spec.AllowTables) == 0, columnByName: map[string]int{}}
	t.Name = name
	spellings := []string{name}
	if schema != "" {
		spellings = append(spellings, schema+"."+name)
		if c.table(name) != nil {
			t.Name = schema + "." + name
		}
	}
	for _, spelling := range spellings {
		key := strings.ToLower(spelling)
		named[key] = append(named[key], t)
		c.tableByName[key] = named[key][0]
	}
	c.tables = append(c.tables, t)
	return t
}

// columnMatcher returns byRules, remembering its answers, since wide
// warehouses repeat the same column names.
func (c *Catalog) columnMatcher() func(table, column string) (ColumnInfo, error) {
	if slices.ContainsFunc(c.spec.Rules, func(r units.Rule) bool { return r.Table != "" }) {
		return c.byRules
	}
	seen := map[string]ColumnInfo{}
	return func(_, column string) (info ColumnInfo, err error) {
		info, ok := seen[column]
		if !ok {
			info, err = c.byRules("", column)
			seen[column] = info
		}
		return info, err
	}
}

func (c *Catalog) byRules(table, column string) (ColumnInfo, error) {
	m, err := c.rules.Match(table, column)
	info := ColumnInfo{Name: column, Role: m.Role}
	info.setUnit(m.Unit, m.Rule.Currency)
	return info, err
}

// annotate adds what the spec says of a table.
func (c *Catalog) annotate(said catalog.Table, named tablesNamed) error {
	t := c.table(said.Name)
	if t == nil {
		t = c.addTable("", said.Name, named)
	}
	t.Synonyms = said.Synonyms
	if t.Definition, t.Source = sourced(said.Definition, said.Source); t.Definition == t.Comment {
		t.Comment = ""
	}
	for _, column := range said.Columns {
		if t.column(column.Name) == nil && !t.exists {
			info, err := c.byRules(t.name, column.Name)
			if err != nil {
				return err
			}
			t.addColumn(info)
		}
		if info := t.column(column.Name); info != nil {
			c.annotateColumn(info, column)
		}
		for _, namesake := range named[strings.ToLower(said.Name)] {
			if info := namesake.column(column.Name); info != nil && column.Personal {
				info.personal = true
			}
		}
	}
	return nil
}

func (c *Catalog) annotateColumn(info *ColumnInfo, said catalog.Column) {
	info.Synonyms = said.Synonyms
	if info.Definition, info.Source = sourced(said.Definition, said.Source); info.Definition == info.Comment {
		info.Comment = ""
	}
	if said.Unit != "" {
		u, _ := c.rules.ParseUnit(said.Unit) // the spec was validated
		info.setUnit(u, said.Currency)
		info.Role = units.Measure
	}
	if said.Role != units.NoRole {
		info.Role = said.Role
	}
	if said.Unit == "" && (said.Role == units.Key || said.Role == units.Period) {
		info.setUnit(units.Unit{}, "")
	}
}

// sourced returns a definition and its source, or neither.
func sourced(definition, source string) (string, string) {
	definition, source = strings.TrimSpace(definition), strings.TrimSpace(source)
	if definition == "" || source == "" {
		return "", ""
	}
	return definition, source
}

// Column returns what is known of a column. For a table that is not known, or
// "", the unit rules alone answer. The only error is that of a slow rule.
func (c *Catalog) Column(table, column string) (ColumnInfo, error) {
	if t := c.table(table); t != nil {
		if info := t.column(column); info != nil {
			found := *info
			found.Synonyms = slices.Clone(found.Synonyms)
			return found, nil
		}
		table = t.name
	}
	info, err := c.matched.get(table, column, c.byRules)
	return info, c.ruleFault(err)
}

// ColumnNames lists a table's columns, but for the personal ones.
func (c *Catalog) ColumnNames(table string) (names []string) {
	if t := c.table(table); t != nil {
		for _, column := range t.Columns {
			if !column.personal {
				names = append(names, column.Name)
			}
		}
	}
	return names
}

func (c *Catalog) mayRead(v sqlguard.Viewer, t *table) bool {
	return t != nil && t.exists && t.allowed && (len(c.viewerKinds) == 0 || slices.Contains(t.viewerKinds, v.Kind))
}

// Tables returns the tables that a viewer may read, in the engine's order.
func (c *Catalog) Tables(v sqlguard.Viewer) []TableInfo {
	var tables []TableInfo
	for _, t := range c.tables {
		if c.mayRead(v, t) {
			tables = append(tables, t.public())
		}
	}
	return tables
}

func (t *table) public() TableInfo {
	info := t.TableInfo
	info.Synonyms, info.Columns = slices.Clone(t.Synonyms), make([]ColumnInfo, 0, len(t.Columns))
	for _, column := range t.Columns {
		if !column.personal {
			column.Synonyms, column.Values, column.Fields = slices.Clone(column.Synonyms), slices.Clone(column.Values), slices.Clone(column.Fields)
			info.Columns = append(info.Columns, column)
		}
	}
	return info
}
