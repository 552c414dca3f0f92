package backend

import (
	"context"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A KeyColumn is one column of a key. Those of one key come together, in its order.
type KeyColumn struct {
	Schema, Table string
	Key           string // tells a table's keys apart
	Kind          string // "primary", "unique" or "foreign"
	Column        string // empty for an expression
	// These say what a foreign key's column refers to.
	ToSchema, ToTable, ToColumn string
}

// ReadKeys runs a statement whose columns are the fields of [KeyColumn], and adds the keys to tables.
func ReadKeys(ctx context.Context, q Querier, tables []sqlguard.Table, statement string, args ...any) error {
	rows, err := q.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var columns []KeyColumn
	for rows.Next() {
		var c KeyColumn
		if err := rows.Scan(&c.Schema, &c.Table, &c.Key, &c.Kind, &c.Column, &c.ToSchema, &c.ToTable, &c.ToColumn); err != nil {
			return err
		}
		columns = append(columns, c)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	AddKeys(tables, columns)
	return ctx.Err()
}

// AddKeys adds keys to tables. It leaves out a key with a table or column that
// is not listed, since the account may not read that.
func AddKeys(tables []sqlguard.Table, columns []KeyColumn) {
	byName := indexTables(tables)
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && columns[n].key() == columns[0].key() {
			n++
		}
		byName.add(columns[:n])
		columns = columns[n:]
	}
}

func (c KeyColumn) key() [4]string { return [4]string{c.Schema, c.Table, c.Kind, c.Key} }

type tablesByName map[[2]string]*sqlguard.Table

func indexTables(tables []sqlguard.Table) tablesByName {
	byName := make(tablesByName, len(tables))
	for i, t := range tables {
		byName[[2]string{t.Schema, t.Name}] = &tables[i]
	}
	return byName
}

func (tables tablesByName) add(key []KeyColumn) {
	t, other := tables[[2]string{key[0].Schema, key[0].Table}], tables[[2]string{key[0].ToSchema, key[0].ToTable}]
	var own, references []string
	for _, c := range key {
		own, references = append(own, spelling(t, c.Column)), append(references, spelling(other, c.ToColumn))
	}
	if slices.Contains(own, "") {
		return
	}
	switch key[0].Kind {
	case "primary":
		t.PrimaryKey = own
	case "unique":
		t.UniqueKeys = append(t.UniqueKeys, own)
	case "foreign":
		if !slices.Contains(references, "") {
			t.ForeignKeys = append(t.ForeignKeys, sqlguard.ForeignKey{Columns: own, Schema: other.Schema, Table: other.Name, References: references})
		}
	}
}

// spelling returns a column's name as its table has it, or "" if either is missing.
func spelling(t *sqlguard.Table, name string) (found string) {
	if t == nil {
		return ""
	}
	for _, c := range t.Columns {
		if c.Name == name {
			return name
		}
		if strings.EqualFold(c.Name, name) {
			found = c.Name
		}
	}
	return found
}
