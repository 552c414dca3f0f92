// Package trino runs guarded queries on a Trino cluster, through the host's own
// [*sql.DB] from github.com/trinodb/trino-go-client. The cluster does the work;
// only a result's first rows reach this process.
//
// It is the second line of defence, and holds even for SQL that no guard saw:
//
//   - the protocol takes one statement, and it must begin as a query does;
//   - it runs in a read-only transaction that is always rolled back;
//   - the cluster ends it at the timeout and the row cap, and it is cancelled
//     if the context is;
//   - the catalog, schema and time zone (UTC) are fixed.
//
// A connector's table functions can pass SQL on to another database, so give
// the engine a user that access control lets only read. [Engine.Warnings] says
// if it may insert.
//
// DECIMAL arrives exact, and a day-to-second interval as a number of seconds.
// NaN, the infinities and nested values are opaque cells, never evidence.
package trino

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"slices"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// An Engine runs queries on one catalog. It is safe for concurrent use.
type Engine struct {
	settings
}

type settings struct{ server backend.Server }

// An Option changes how [Open] sets up an engine.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(l sqlguard.Limits) Option {
	return func(s *settings) { s.server.Limits = l }
}

// WithSchemas names the schemas whose tables are listed. A name without a
// schema is looked for in the first. The default is the connection's schema.
func WithSchemas(names ...string) Option {
	return func(s *settings) { s.server.Schemas = slices.Clone(names) }
}

// Open returns an engine that borrows connections from db, which stays the
// caller's to close, and whose DSN must name a catalog. It contacts the cluster
// to learn what the user may do.
func Open(ctx context.Context, db *sql.DB, options ...Option) (*Engine, error) {
	e := new(Engine)
	backend.Apply(&e.settings, options)
	if err := e.server.Open(ctx, sqlguard.Trino, db, e.inspect); err != nil {
		return nil, err
	}
	return e, nil
}

// Dialect returns [sqlguard.Trino].
func (e *Engine) Dialect() sqlguard.Dialect { return sqlguard.Trino }

// Warnings returns what opening found that the operator should know, such as
// that the user can write.
func (e *Engine) Warnings() []string { return slices.Clone(e.server.Warnings) }

// Run runs q and returns its rows, up to the limits.
func (e *Engine) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return backend.Run(ctx, sqlguard.Trino, q, e.run)
}

func (e *Engine) run(ctx context.Context, s backend.Statement) (sqlguard.Result, error) {
	var isQuery bool
	if s.SQL, isQuery = capRows(s.SQL, e.server.Limits.Rows+1); !isQuery {
		return sqlguard.Result{}, backend.Fault("refused: the statement is not a query")
	}
	return e.query(ctx, s)
}

func (e *Engine) query(ctx context.Context, s backend.Statement) (result sqlguard.Result, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		args := append(arguments(s), sql.Named("X-Trino-Time-Zone", "UTC"), sql.Named("X-Trino-Schema", e.server.Schemas[0]))
		rows, err := tx.QueryContext(ctx, s.SQL, args...) //nolint:rowserrcheck // Read checks it
		if err != nil {
			return err
		}
		defer rows.Close() // cancels the query if it has more
		result, err = backend.Read(ctx, rows, e.server.Limits, decoder)
		return err
	})
	return result, err
}

// inTransaction calls work in a read-only transaction under the timeout. The
// driver forgets session properties when it reuses a connection.
func (e *Engine) inTransaction(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	ctx, leave, err := e.server.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	tx, err := e.server.DB.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return backend.Classify(ctx, err, isOutage)
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("SET SESSION query_max_run_time = '%dms'", e.server.Limits.Timeout.Milliseconds()))
	if err == nil {
		err = work(ctx, tx)
	}
	err = backend.Classify(ctx, err, isOutage)
	// The driver rolls back with no deadline, and retries a lost cluster for
	// minutes. A transaction that is left expires there, having written nothing.
	rolledBack := make(chan error, 1)
	go func() { rolledBack <- tx.Rollback() }()
	select {
	case <-rolledBack:
	case <-ctx.Done():
	}
	return err
}

// unreadableTable are a connector's errors that last as long as the table does.
var unreadableTable = []string{"UNSUPPORTED_TABLE_TYPE", "HIVE_UNSUPPORTED_FORMAT", "HIVE_INVALID_METADATA", "HIVE_VIEW_TRANSLATION_ERROR"}

// isOutage reports whether the same statement might work another time.
func isOutage(err error) bool {
	if failure, ok := errors.AsType[*client.ErrTrino](err); ok {
		if slices.Contains(unreadableTable, failure.ErrorName) {
			return false
		}
		return failure.ErrorType != "USER_ERROR" || slices.Contains([]string{"USER_CANCELED", "ADMINISTRATIVELY_KILLED", "ABANDONED_QUERY"}, failure.ErrorName)
	}
	if failure, ok := errors.AsType[*client.ErrQueryFailed](err); ok {
		return failure.StatusCode != http.StatusUnauthorized && failure.StatusCode != http.StatusForbidden
	}
	return !backend.IsFault(err)
}
