package readbacktest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/tabular"
	"github.com/readbackgo/readback-go/sqlguard"
)

// A Stub is an engine that runs nothing: it answers the statements that it was
// given rows for. It reads SQLite's dialect. Test scopes on a real engine.
type Stub struct {
	// Schema has the column names of each table.
	Schema map[string][]string
	// Rows has the rows of each statement, as Go scalars. The columns take
	// their names from the statement. Write it as it runs: with no semicolon, and
	// with backticks around any quoted name.
	Rows map[string][][]any
}

// Dialect is SQLite's.
func (Stub) Dialect() sqlguard.Dialect { return sqlguard.SQLite }

// Tables lists the schema, by name.
func (s Stub) Tables(context.Context) ([]sqlguard.Table, error) {
	var tables []sqlguard.Table
	for _, name := range slices.Sorted(maps.Keys(s.Schema)) {
		table := sqlguard.Table{Name: name}
		for _, column := range s.Schema[name] {
			table.Columns = append(table.Columns, sqlguard.Column{Name: column})
		}
		tables = append(tables, table)
	}
	return tables, nil
}

// Run returns the statement's rows, or an error if it has none.
func (s Stub) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	rows, known := s.Rows[q.SQL()]
	switch {
	case ctx.Err() != nil:
		return sqlguard.Result{}, ctx.Err()
	case q.SQL() == "":
		return sqlguard.Result{}, sqlguard.ErrUnchecked
	case !known:
		return sqlguard.Result{}, fmt.Errorf("readbacktest: the stub has no rows for %q", q.SQL())
	}
	var result sqlguard.Result
	var names []string
	for _, output := range q.Outputs() {
		names, result.Columns = append(names, output.Name), append(result.Columns, sqlguard.Column{Name: output.Name})
	}
	table, err := tabular.FromRows(names, rows)
	result.Rows = table.Rows
	return result, err
}
