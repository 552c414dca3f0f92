package dbt

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
)

const source = "dbt"

// Describe returns what the project says of each of tables, in their order. The
// entry of one that it does not know has no Name. What names a column or a table
// that the database lacks is left out.
func (p *Project) Describe(tables []sqlguard.Table) []catalog.Table {
	places := p.match(tables)
	said := make([]catalog.Table, len(tables))
	for r, i := range places {
		t := &said[i]
		t.Name = nameOf(tables, i)
		t.Definition, t.Source = sourced(r.description)
		for _, c := range r.columns {
			if name := spelled(tables[i], []string{c.Name}); name != nil {
				described := catalog.Column{Name: name[0], Personal: c.isPersonal()}
				described.Definition, described.Source = sourced(c.Description)
				t.Columns = append(t.Columns, described)
			}
		}
		t.PrimaryKey, t.UniqueKeys = r.keys(tables[i])
		for _, ref := range r.references {
			other, found := places[p.find(ref.to)]
			if !found {
				continue
			}
			key := catalog.ForeignKey{Columns: spelled(tables[i], ref.columns), Table: nameOf(tables, other), References: spelled(tables[other], ref.toColumns)}
			same := func(k catalog.ForeignKey) bool { return k.Table == key.Table && slices.Equal(k.Columns, key.Columns) }
			if key.Columns != nil && len(key.References) == len(key.Columns) && !slices.ContainsFunc(t.ForeignKeys, same) {
				t.ForeignKeys = append(t.ForeignKeys, key)
			}
		}
	}
	return said
}

// match finds the table of each relation. A model is built in another schema for each
// developer, so where the schemas differ its name is enough, if only one table has it.
func (p *Project) match(tables []sqlguard.Table) map[*relation]int {
	places, taken := map[*relation]int{}, map[int]bool{}
	for _, fits := range []func(*relation, sqlguard.Table) bool{
		func(r *relation, t sqlguard.Table) bool {
			return r.schema != "" && strings.EqualFold(r.schema, t.Schema)
		},
		func(r *relation, _ sqlguard.Table) bool { return !r.isSource },
		func(_ *relation, t sqlguard.Table) bool { return t.Schema == "" },
	} {
		for _, r := range p.relations {
			var found []int
			for i, t := range tables {
				if !taken[i] && strings.EqualFold(t.Name, r.table) && fits(r, t) {
					found = append(found, i)
				}
			}
			if _, placed := places[r]; !placed && len(found) == 1 {
				places[r], taken[found[0]] = found[0], true
			}
		}
	}
	return places
}

// nameOf gives a table's schema only where an earlier table has its name.
func nameOf(tables []sqlguard.Table, i int) string {
	t := tables[i]
	if slices.ContainsFunc(tables[:i], func(earlier sqlguard.Table) bool { return strings.EqualFold(earlier.Name, t.Name) }) {
		return t.Schema + "." + t.Name
	}
	return t.Name
}

// keys takes the first unique key with no NULLs for the primary one, unless a constraint names that.
func (r *relation) keys(t sqlguard.Table) (primary []string, unique [][]string) {
	primary = spelled(t, r.primaryKey)
	mayBeNull := func(name string) bool { return !slices.Contains(r.notNull, name) }
	for _, names := range r.uniqueKeys {
		key := spelled(t, names)
		switch same := func(other []string) bool { return slices.Equal(other, key) }; {
		case key == nil || same(primary) || slices.ContainsFunc(unique, same):
		case primary == nil && !slices.ContainsFunc(names, mayBeNull):
			primary = key
		default:
			unique = append(unique, key)
		}
	}
	return primary, unique
}

// spelled returns columns' names as a table has them, or nil if it lacks one.
func spelled(t sqlguard.Table, names []string) (found []string) {
	for _, name := range names {
		i := slices.IndexFunc(t.Columns, func(c sqlguard.Column) bool { return strings.EqualFold(c.Name, unquoted(name)) })
		if i < 0 {
			return nil
		}
		found = append(found, t.Columns[i].Name)
	}
	return found
}

func sourced(description string) (definition, from string) {
	if definition = strings.TrimSpace(description); definition == "" {
		return "", ""
	}
	return definition, source
}

// isPersonal reads the marks that projects commonly put in meta.
func (c column) isPersonal() bool {
	return slices.ContainsFunc([]string{"pii", "contains_pii"}, func(key string) bool { return c.Meta[key] == true || c.Config.Meta[key] == true })
}
