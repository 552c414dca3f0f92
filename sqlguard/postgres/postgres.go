// Package postgres runs guarded queries on PostgreSQL, through the host's own
// [*sql.DB] or pgx pool.
//
// It is the second line of defence, and holds even for SQL that no guard saw:
//
//   - the text is prepared as a subquery under a LIMIT, so the server takes
//     only one statement, only a query, and stops at the row cap;
//   - it runs in a read-only transaction that is always rolled back;
//   - the server ends it at the timeout, or when the context is cancelled;
//   - string syntax, search path, time zone (UTC) and output styles are fixed
//     for the transaction, whatever the connection's settings are;
//   - a call of a built-in function never reaches a user's overload of it.
//
// A query can still call any function that its role may, so give the engine a
// role that can only SELECT. [Engine.Warnings] says if it has more.
//
// NUMERIC and money arrive exact, and an interval as a number of seconds. NaN,
// the infinities and bytea are opaque cells, which are never evidence.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// An Engine runs queries on one database. It is safe for concurrent use.
type Engine struct {
	settings
	ownsDB        bool
	watchesClient bool
	extensions    []string // the schemas that hold extensions
}

type settings struct {
	server   backend.Server
	security *rowSecurity // nil unless the host's policies are in use
}

// An Option changes how [Open] and [OpenPool] set up an engine.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(l sqlguard.Limits) Option {
	return func(s *settings) { s.server.Limits = l }
}

// WithSchemas names the schemas whose tables are listed, in the order in which
// they are searched. The default is the connection's search path. The schemas of
// extensions are searched last, for their operators and functions.
func WithSchemas(names ...string) Option {
	return func(s *settings) { s.server.Schemas = slices.Clone(names) }
}

// Open returns an engine that borrows connections from db, which stays the
// caller's to close. It contacts the server to learn what the role may do.
func Open(ctx context.Context, db *sql.DB, options ...Option) (*Engine, error) {
	e := new(Engine)
	backend.Apply(&e.settings, options)
	if err := e.server.Open(ctx, sqlguard.Postgres, db, func(ctx context.Context) error { return e.inTransaction(ctx, e.inspect) }); err != nil {
		return nil, err
	}
	return e, nil
}

// OpenPool is [Open] for a pgx pool, which stays the caller's to close.
func OpenPool(ctx context.Context, pool *pgxpool.Pool, options ...Option) (*Engine, error) {
	if pool == nil {
		return nil, errors.New("postgres: open: the pool is nil")
	}
	db := stdlib.OpenDBFromPool(pool)
	db.SetMaxOpenConns(int(pool.Config().MaxConns))
	e, err := Open(ctx, db, options...)
	if err != nil {
		db.Close()
		return nil, err
	}
	e.ownsDB = true
	return e, nil
}

// Close releases what [OpenPool] made, and never the caller's database or pool.
// After [Open] it does nothing.
func (e *Engine) Close() error {
	if e.ownsDB {
		return e.server.DB.Close()
	}
	return nil
}

// Dialect returns [sqlguard.Postgres].
func (e *Engine) Dialect() sqlguard.Dialect { return sqlguard.Postgres }

// Warnings returns what opening found that the operator should know, such as
// that the role can write.
func (e *Engine) Warnings() []string { return slices.Clone(e.server.Warnings) }

// Run runs q and returns its rows, up to the limits.
func (e *Engine) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return backend.Run(ctx, sqlguard.Postgres, q, e.run)
}

func (e *Engine) run(ctx context.Context, s backend.Statement) (result sqlguard.Result, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		scope, err := e.security.enter(ctx, tx, s.Viewer)
		if err != nil {
			return err
		}
		text, err := pinCalls(ctx, tx, s)
		if err != nil {
			return err
		}
		result, err = e.query(ctx, tx, text, asText(s.Args))
		result.Scope = scope
		return err
	})
	return result, err
}

func (e *Engine) query(ctx context.Context, tx *sql.Tx, text string, args []any) (sqlguard.Result, error) {
	var moneyScale int
	if err := tx.QueryRowContext(ctx, "SELECT scale(0::money::numeric)").Scan(&moneyScale); err != nil {
		return sqlguard.Result{}, err
	}
	// A cursor would cap the rows too, but rules out parallel plans. Preparing
	// means one statement, whichever protocol the host's driver prefers.
	stmt, err := tx.PrepareContext(ctx, e.capped(text))
	if err != nil {
		return sqlguard.Result{}, err
	}
	defer stmt.Close()
	rows, err := stmt.QueryContext(ctx, args...) //nolint:rowserrcheck // Read checks it
	if err != nil {
		return sqlguard.Result{}, backend.WrongArguments(err)
	}
	defer rows.Close()
	return backend.Read(ctx, rows, e.server.Limits, types(moneyScale))
}
