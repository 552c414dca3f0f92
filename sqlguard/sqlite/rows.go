//go:build cgo

package sqlite

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
	"github.com/readbackgo/readback-go/units"
)

// query runs a statement that is not this package's own.
func (c *conn) query(ctx context.Context, s backend.Statement, l sqlguard.Limits) (sqlguard.Result, error) {
	if err := c.findShadows(ctx); err != nil {
		return sqlguard.Result{}, err
	}
	return c.first(ctx, s, l)
}

// own runs a statement that reads the schema.
func (c *conn) own(ctx context.Context, text string, args ...any) ([][]units.Cell, error) {
	c.readingSchema = true
	defer func() { c.readingSchema = false }()
	result, err := c.first(ctx, backend.Statement{SQL: text, Args: args}, sqlguard.Limits{Rows: math.MaxInt, Bytes: math.MaxInt})
	return result.Rows, err
}

// first runs the first statement of s. (The driver's Query would run them all.)
func (c *conn) first(ctx context.Context, s backend.Statement, l sqlguard.Limits) (sqlguard.Result, error) {
	c.sawSelect = false
	stmt, err := c.PrepareContext(ctx, s.SQL)
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer stmt.Close()
	if !c.sawSelect && !c.readingSchema { // the driver crashes on an empty statement
		return sqlguard.Result{}, backend.Fault("refused: the statement is not a query")
	}
	if stmt.NumInput() != len(s.Args) {
		return sqlguard.Result{}, backend.Fault(fmt.Sprintf("the statement has %d parameters and %d arguments", stmt.NumInput(), len(s.Args)))
	}
	c.running = true
	c.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, lengthLimit(c.handle.Newest()))
	defer func() {
		c.running = false
		c.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxLength)
	}()
	rows, err := stmt.(*sqlite3.SQLiteStmt).QueryContext(ctx, backend.Positional(s.Args))
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer rows.Close()
	return collect(rows.(*sqlite3.SQLiteRows), l)
}

func collect(rows *sqlite3.SQLiteRows, l sqlguard.Limits) (sqlguard.Result, error) {
	names, declared := rows.Columns(), rows.DeclTypes()
	columns := make([]sqlguard.Column, len(names))
	decoders := make([]backend.Decoder, len(names))
	for i, name := range names {
		columns[i] = sqlguard.Column{Name: name, Type: strings.ToUpper(declared[i])}
		decoders[i] = backend.Scalar
		if strings.Contains(declared[i], "date") || strings.Contains(declared[i], "time") {
			decoders[i] = maybeTime
		}
	}
	// The driver converts by declared type, and so turns 'Q3' in a DATE column
	// into the year 1, and 7 in a BOOLEAN into true. This is its own list.
	clear(declared)

	return backend.Drain(rows, backend.NewCollector(l, columns, decoders))
}

// timeLayouts are the spellings that SQLite's date functions read.
var timeLayouts = []string{
	time.DateOnly, time.DateTime, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04", "2006-01-02T15:04",
}

// maybeTime decodes a column declared as a date, which can hold anything.
func maybeTime(v any) units.Cell {
	if text, ok := v.(string); ok {
		for _, layout := range timeLayouts {
			if len(text) < len(layout)-len("07:00") {
				continue
			}
			if _, err := time.Parse(layout, text); err == nil {
				return units.TimeCell(text)
			}
		}
	}
	return backend.Scalar(v)
}

const (
	listTables = `SELECT name, type FROM sqlite_schema
		WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`
	// Hidden 1 is a virtual table's own column; 2 is a virtual generated column, and 3 a stored one.
	listColumns = `SELECT name, type, hidden, "notnull" FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid`
)

func (c *conn) tables(ctx context.Context) ([]sqlguard.Table, error) {
	if err := c.findShadows(ctx); err != nil {
		return nil, err
	}
	listed, err := c.own(ctx, listTables)
	if err != nil {
		return nil, err
	}
	var tables []sqlguard.Table
	for _, row := range listed {
		if c.shadows[strings.ToLower(row[0].String())] {
			continue
		}
		columns, err := c.own(ctx, listColumns, row[0].String())
		if err != nil {
			if isOutage(err) {
				return nil, err
			}
			continue
		}
		table := sqlguard.Table{Name: row[0].String(), View: row[1].String() == "view"}
		for _, column := range columns {
			table.Columns = append(table.Columns, sqlguard.Column{
				Name: column[0].String(), Type: column[1].String(), Virtual: column[2].String() == "2", NotNull: column[3].String() == "1",
			})
		}
		tables = append(tables, table)
	}
	return tables, c.addKeys(ctx, tables)
}
