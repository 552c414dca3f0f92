package lcagents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/tools/sqldatabase"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

// Database is the turn's warehouse, for chains.NewSQLDatabaseChain. To pick one
// of several, pass [readback.Turn.In].
//
// Its Engine sends each statement through the guard and the viewer's scope, and
// the rows become evidence. The error of a refused one is a *sqlguard.Refusal.
// It shows a model no sample rows, which would count as evidence for any answer.
func Database(turn *readback.Turn) (*sqldatabase.SQLDatabase, error) {
	turn, err := turn.In("") // fails unless the turn was begun
	if err != nil {
		return nil, err
	}
	warehouses := turn.Warehouses()
	switch {
	case len(warehouses) == 0:
		return nil, fmt.Errorf("%w: the turn has no warehouse", readback.ErrNotFound)
	case !slices.ContainsFunc(turn.Tools(), func(t readback.Tool) bool { return t.Name == "run_sql" }):
		return nil, readback.ErrMeasuresOnly
	}
	if turn, err = turn.In(warehouses[0].Name()); err != nil {
		return nil, err
	}
	database, err := sqldatabase.NewSQLDatabase(engine{turn, (*semantic.Warehouse)(warehouses[0])}, nil)
	if err != nil {
		return nil, err
	}
	database.SampleRowsNumber = 0
	return database, nil
}

type engine struct {
	turn      *readback.Turn
	warehouse *semantic.Warehouse
}

func (e engine) Dialect() string { return string(e.warehouse.Dialect()) }

// Close leaves the warehouse open: it is the host's.
func (engine) Close() error { return nil }

func (e engine) Query(ctx context.Context, query string, args ...any) (columns []string, rows [][]string, err error) {
	result, err := e.turn.Query(ctx, query, args...)
	if err != nil {
		return nil, nil, err
	}
	for _, column := range result.Columns {
		columns = append(columns, column.Name)
	}
	for _, cells := range result.Rows() {
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String()
		}
		rows = append(rows, row)
	}
	return columns, rows, nil
}

func (e engine) tables() []semantic.TableInfo {
	if c, viewer := e.warehouse.Catalog(), e.turn.Viewer(); c.Admits(viewer) {
		return c.Tables(viewer)
	}
	return nil
}

func (e engine) TableNames(context.Context) ([]string, error) {
	var names []string
	for _, table := range e.tables() {
		names = append(names, table.Name)
	}
	return names, nil
}

// TableInfo is a CREATE TABLE for a model to read, with units and definitions as comments.
func (e engine) TableInfo(_ context.Context, name string) (string, error) {
	for _, table := range e.tables() {
		if table.Name != name {
			continue
		}
		lines := []string{"CREATE TABLE " + table.Name + " (" + comment(table.Definition)}
		for i, column := range table.Columns {
			line, unit := strings.TrimRight("  "+column.Name+" "+column.Type, " "), ""
			if i < len(table.Columns)-1 {
				line += ","
			}
			if column.Unit.Known() {
				unit = "unit: " + column.Unit.String() + "."
			}
			lines = append(lines, line+comment(unit+" "+column.Definition))
		}
		return strings.Join(append(lines, ")"), "\n"), nil
	}
	return "", sqldatabase.ErrTableNotFound
}

func comment(text string) string {
	if words := strings.Fields(text); len(words) > 0 {
		return " -- " + strings.Join(words, " ")
	}
	return ""
}
