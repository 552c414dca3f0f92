// Package mysql runs guarded queries on MySQL or MariaDB, through the host's
// own [*sql.DB] from github.com/go-sql-driver/mysql.
//
// It is the second line of defence, and holds even for SQL that no guard saw:
//
//   - a second, independent parser reads the text, and can only refuse it;
//   - the text is prepared, so the server takes only one statement;
//   - it runs in a read-only transaction that is never committed;
//   - the server ends it at the timeout and the row cap, and it is killed if
//     the context is cancelled;
//   - sql_mode, character set and time zone (UTC) are fixed. Of the server's
//     sql_mode, only ONLY_FULL_GROUP_BY is kept.
//
// A rollback does not undo settings, variables or locks, so each query's
// connection is closed rather than returned to the pool.
//
// A read-only transaction does not stop everything on these servers; grants
// do. Give the engine an account that can only SELECT. [Engine.Warnings] says
// if it has more.
//
// DECIMAL and unsigned integers arrive exact. Zero dates and binary strings are
// opaque cells, which are never evidence.
package mysql

import (
	"context"
	"database/sql"
	"slices"
	"sync"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// An Engine runs queries on one server. It is safe for concurrent use.
type Engine struct {
	settings
	builtIn sync.Map // the names of the functions that the server is known to have
}

type settings struct{ server backend.Server }

// An Option changes how [Open] sets up an engine.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(l sqlguard.Limits) Option {
	return func(s *settings) { s.server.Limits = l }
}

// WithSchemas names the databases whose tables are listed. A name without a
// database is looked for in the first. The default is the connection's own.
func WithSchemas(names ...string) Option {
	return func(s *settings) { s.server.Schemas = slices.Clone(names) }
}

// Open returns an engine that takes connections from db, which stays the
// caller's to close. It contacts the server to learn what the account may do.
func Open(ctx context.Context, db *sql.DB, options ...Option) (*Engine, error) {
	e := new(Engine)
	backend.Apply(&e.settings, options)
	if err := e.server.Open(ctx, sqlguard.MySQL, db, func(ctx context.Context) error { return e.inSession(ctx, e.inspect) }); err != nil {
		return nil, err
	}
	return e, nil
}

// Dialect returns [sqlguard.MySQL].
func (e *Engine) Dialect() sqlguard.Dialect { return sqlguard.MySQL }

// Warnings returns what opening found that the operator should know, such as
// that the account can write.
func (e *Engine) Warnings() []string { return slices.Clone(e.server.Warnings) }

// Run runs q and returns its rows, up to the limits.
func (e *Engine) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return backend.Run(ctx, sqlguard.MySQL, q, e.run)
}

func (e *Engine) run(ctx context.Context, s backend.Statement) (result sqlguard.Result, err error) {
	if err := secondReading(s.SQL); err != nil {
		return result, err
	}
	err = e.inSession(ctx, func(ctx context.Context, c *session) error {
		if err := e.checkCalls(ctx, c, s); err != nil {
			return err
		}
		result, err = c.query(ctx, s.SQL, s.Args, e.server.Limits)
		return err
	})
	return result, err
}
