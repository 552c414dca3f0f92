package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
	"github.com/readbackgo/readback-go/units"
)

// What this package needs of the driver's statements and rows.
type (
	statement interface {
		driver.Stmt
		driver.StmtQueryContext
		ColumnName(int) (string, error)
	}
	typedRows = driver.RowsColumnTypeDatabaseTypeName
)

var errDriver = errors.New("the driver named duckdb is not github.com/duckdb/duckdb-go/v2")

// Before it parses, DuckDB turns Unicode spaces outside quotes into plain ones.
// That pass loses track of some quoting, and then changes strings and names.
var (
	unicodeSpace = regexp.MustCompile(`[\x{a0}\x{2000}-\x{200f}\x{202f}\x{205f}\x{2060}\x{3000}\x{feff}]`)
	oddQuoting   = regexp.MustCompile(`/\*|--|\\|\$\D`)
)

func query(ctx context.Context, conn *sql.Conn, s backend.Statement, l sqlguard.Limits) (result sqlguard.Result, err error) {
	if unicodeSpace.MatchString(s.SQL) && oddQuoting.MatchString(s.SQL) {
		return result, backend.Fault("refused: DuckDB may misread a Unicode space in a statement with comments, escapes or dollar quotes")
	}
	args := s.ArgsWith(decimalArgument)
	err = conn.Raw(func(raw any) error {
		c := raw.(driver.Conn)
		// The driver builds a whole result before it gives the first row.
		capped := fmt.Sprintf(" FROM (\n%s\n) LIMIT %d", s.SQL, l.Rows+1)
		if result, err = fetch(ctx, c, "SELECT *"+capped, args, l); isUnreadableType(err) {
			var list string
			if list, err = readableList(ctx, c, s.SQL, args); err == nil {
				result, err = fetch(ctx, c, "SELECT "+list+capped, args, l)
			}
		}
		restoreNames(c, s.SQL, result.Columns)
		return err
	})
	return result, err
}

func fetch(ctx context.Context, c driver.Conn, text string, args []any, l sqlguard.Limits) (sqlguard.Result, error) {
	stmt, err := prepare(c, text)
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer stmt.Close()
	rows, err := stmt.QueryContext(ctx, backend.Positional(args))
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer rows.Close()
	return collect(rows, l)
}

// prepare takes exactly one statement. The driver's other ways in, which are
// those that database/sql uses, run every statement but the last.
func prepare(c driver.Conn, text string) (statement, error) {
	prepared, err := c.Prepare(text)
	if err != nil {
		return nil, err
	}
	stmt, ok := prepared.(statement)
	if !ok {
		prepared.Close()
		return nil, errDriver
	}
	return stmt, nil
}

func collect(rows driver.Rows, l sqlguard.Limits) (sqlguard.Result, error) {
	typed, ok := rows.(typedRows)
	if !ok {
		return sqlguard.Result{}, errDriver
	}
	names := rows.Columns()
	columns, decoders := make([]sqlguard.Column, len(names)), make([]backend.Decoder, len(names))
	for i, name := range names {
		columns[i] = sqlguard.Column{Name: name, Type: typed.ColumnTypeDatabaseTypeName(i)}
		decoders[i] = decoder(columns[i].Type)
	}
	result, err := backend.Drain(rows, backend.NewCollector(l, columns, decoders))
	backend.MarkIntervals(&result)
	return result, err
}

var renamed = regexp.MustCompile(`[_:]\d+$`)

// restoreNames undoes what a subquery does to a repeated name: total, total_1.
func restoreNames(c driver.Conn, text string, columns []sqlguard.Column) {
	if !slices.ContainsFunc(columns, func(c sqlguard.Column) bool { return renamed.MatchString(c.Name) }) {
		return
	}
	stmt, err := prepare(c, text)
	if err != nil {
		return
	}
	defer stmt.Close()
	for i, column := range columns {
		if name, err := stmt.ColumnName(i); err == nil && name == renamed.ReplaceAllString(column.Name, "") {
			columns[i].Name = name
		}
	}
}

// decimalArgument binds as a double what a double can name. The rest goes as
// text, which DuckDB casts to the type that it is compared with.
func decimalArgument(v units.Value) any {
	f, _ := v.Rat().Float64()
	if same, ok := units.FloatCell(f).Value(); ok && same.Equal(v) {
		return f
	}
	return v.String()
}

// isOutage reports whether the same statement might work another time.
func isOutage(err error) bool {
	return slices.ContainsFunc([]string{"IO Error", "Out of Memory Error", "FATAL Error", "INTERNAL Error"}, func(kind string) bool {
		return strings.HasPrefix(err.Error(), kind)
	})
}
