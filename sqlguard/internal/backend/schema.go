package backend

import (
	"context"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// Tables reads a statement's rows, one for each column, which must come table by table:
//
//   - the schema, the table, whether it is a view, and its comment;
//   - the column, its type, its comment, whether it is virtual, and whether it is NOT NULL;
//   - SQL whose strings are an enum's values, and SQL whose strings are a composite's fields.
//
// The tables of the first of schemas are put first, and so on.
func Tables(ctx context.Context, q Querier, d sqlguard.Dialect, schemas []string, statement string, args ...any) ([]sqlguard.Table, error) {
	rows, err := q.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tables []sqlguard.Table
	for rows.Next() {
		var t sqlguard.Table
		var c sqlguard.Column
		var values, fields string
		if err := rows.Scan(&t.Schema, &t.Name, &t.View, &t.Comment, &c.Name, &c.Type, &c.Comment, &c.Virtual, &c.NotNull, &values, &fields); err != nil {
			return nil, err
		}
		c.Values, c.Fields = stringsIn(d, values), stringsIn(d, fields)
		if n := len(tables); n == 0 || tables[n-1].Name != t.Name || tables[n-1].Schema != t.Schema {
			tables = append(tables, t)
		}
		last := &tables[len(tables)-1]
		last.Columns = append(last.Columns, c)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(tables, func(a, b sqlguard.Table) int {
		return slices.Index(schemas, a.Schema) - slices.Index(schemas, b.Schema)
	})
	return tables, ctx.Err()
}

// Describe reads a statement's rows of schema, table, whether it is a view, and its comment, into tables.
func Describe(ctx context.Context, q Querier, tables []sqlguard.Table, statement string, args ...any) error {
	rows, err := q.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	byName := indexTables(tables)
	for rows.Next() {
		var read sqlguard.Table
		if err := rows.Scan(&read.Schema, &read.Name, &read.View, &read.Comment); err != nil {
			return err
		}
		if t := byName[[2]string{read.Schema, read.Name}]; t != nil {
			t.View, t.Comment = t.View || read.View, read.Comment
		}
	}
	return rows.Err()
}

// NoSchema returns the error for a connection that has no schema, with those that a statement lists.
func NoSchema(ctx context.Context, q Querier, problem, statement string) error {
	if schemas, _ := Strings(ctx, q, statement); len(schemas) > 0 { // the list only adds to the error
		problem += fmt.Sprintf("; the schemas are %q", schemas)
	}
	return Fault(problem)
}

// stringsIn returns a and b of enum('a', 'b').
func stringsIn(d sqlguard.Dialect, sql string) (found []string) {
	if sql == "" {
		return nil
	}
	tokens, _ := syntax.Tokens(syntax.DialectNamed(string(d)), sql) // none, if they are too many to read
	for _, t := range tokens {
		if t.Kind == syntax.StringToken {
			found = append(found, t.Value)
		}
	}
	return found
}
