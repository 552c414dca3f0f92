package backend

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"math"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
)

// grace is how long a client outwaits a server's own timeout, which is the
// tidier of the two, and how long it spends stopping an abandoned query.
const grace = 2 * time.Second

// ServerDeadline bounds the client's side of a query that a server times too.
func ServerDeadline(ctx context.Context, l sqlguard.Limits) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(l.Timeout, math.MaxInt64-grace)+grace)
}

// CleanUp gives a short time for work that must be done even if ctx has ended.
func CleanUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), grace)
}

// Discard closes conn without returning it to its pool.
func Discard(conn *sql.Conn) {
	_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // it returns that error
}

// Types maps the name of a column's type, in upper case, to its decoder.
type Types func(name string) Decoder

// Read collects rows up to the limits. It leaves closing them to the caller,
// since some drivers read all that is left when they do.
func Read(ctx context.Context, rows *sql.Rows, l sqlguard.Limits, types Types) (sqlguard.Result, error) {
	described, err := rows.ColumnTypes()
	if err != nil {
		return sqlguard.Result{}, err
	}
	n := len(described)
	columns, decoders := make([]sqlguard.Column, n), make([]Decoder, n)
	values, targets := make([]any, n), make([]any, n)
	for i, column := range described {
		columns[i] = sqlguard.Column{Name: column.Name(), Type: strings.ToUpper(column.DatabaseTypeName())}
		decoders[i], targets[i] = types(columns[i].Type), &values[i]
	}
	c := NewCollector(l, columns, decoders)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return sqlguard.Result{}, err
		}
		if !Add(c, values) {
			break
		}
	}
	if err := rows.Err(); err != nil {
		return sqlguard.Result{}, err
	}
	// A driver may report a cancelled query as one that has no more rows.
	if err := ctx.Err(); err != nil {
		return sqlguard.Result{}, err
	}
	MarkIntervals(&c.Result)
	return c.Result, nil
}

// MarkIntervals says of each interval column that its numbers are seconds.
func MarkIntervals(r *sqlguard.Result) {
	for i, column := range r.Columns {
		if column.Type == "INTERVAL" || column.Type == "INTERVAL DAY TO SECOND" {
			r.Columns[i].Unit = Seconds
		}
	}
}

// A Querier is a connection or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Strings runs a statement of an engine's own that returns one column of text.
func Strings(ctx context.Context, q Querier, statement string, args ...any) ([]string, error) {
	rows, err := q.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		var s string
		if err := rows.Scan(&s); err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, rows.Err()
}

// Placeholders returns "?, ?, ?" and the arguments for a list of names.
func Placeholders(names []string) (string, []any) {
	args := make([]any, len(names))
	for i, name := range names {
		args[i] = name
	}
	return strings.TrimPrefix(strings.Repeat(", ?", len(names)), ", "), args
}

// QuoteName quotes an identifier in the standard way.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// CanWrite words the warning that every server engine gives on opening.
func CanWrite(evidence string) string {
	return "this account can do more than read (" + evidence + "); use one that can only SELECT"
}
