// Package duckdb runs guarded queries on a DuckDB file, or on a folder of
// Parquet and CSV files.
//
// DuckDB makes a program many times larger, so this package does not link it.
// Import the driver beside it:
//
//	import _ "github.com/duckdb/duckdb-go/v2"
//
// It is the second line of defence, and holds even for SQL that no guard saw:
//
//   - the text is prepared as a subquery under a LIMIT, so DuckDB takes only
//     one statement, only a query, and stops at the row cap;
//   - it runs in a read-only transaction, on a connection of its own;
//   - no file can be opened but those that the engine was opened on, no
//     extension can be loaded, and no setting changed;
//   - a statement is interrupted at its deadline. The time zone is UTC.
//
// DECIMAL, HUGEINT and the unsigned types arrive exact, and an interval as a
// number of seconds. NaN, the infinities and nested values are opaque cells,
// which are never evidence.
package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/readbackgo/readback-go/internal/queue"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// An Engine is a private DuckDB instance. It is safe for concurrent use.
type Engine struct {
	settings
	db      *sql.DB
	catalog string // the database that holds the tables
	scratch string // the folder that large sorts and joins spill to
}

type settings struct{ local backend.Local }

// An Option changes how [Open] sets up an engine.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(l sqlguard.Limits) Option {
	return func(s *settings) { s.local.Limits = l }
}

// WithMemory sets how many bytes DuckDB may use before it spills to disk. The
// default is 2 GiB.
func WithMemory(bytes int64) Option {
	return func(s *settings) { s.local.Memory = bytes }
}

// Open opens path, which is a DuckDB file, a Parquet or CSV file, or a folder
// of Parquet and CSV files. Each such file is a table, named after it, and is
// read afresh by every query. Nothing at path is ever written.
func Open(ctx context.Context, path string, options ...Option) (*Engine, error) {
	e := &Engine{settings: settings{backend.Local{Memory: 2 << 30}}}
	backend.Apply(&e.settings, options)
	if err := e.local.Open(sqlguard.DuckDB, path, queue.DefaultSize, func() error { return e.open(ctx, path) }); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engine) open(ctx context.Context, path string) (err error) {
	if !slices.Contains(sql.Drivers(), "duckdb") {
		return errors.New(`the driver is not linked: import _ "github.com/duckdb/duckdb-go/v2"`)
	}
	source, err := findSource(path)
	if err != nil {
		return err
	}
	if e.db, err = sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false"); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			e.Close()
		}
	}()
	e.db.SetMaxIdleConns(0) // a connection costs little, and a new one has no state
	if e.scratch, err = os.MkdirTemp("", "readback-duckdb-"); err != nil {
		return err
	}
	e.catalog = source.catalog
	for _, step := range slices.Concat(source.setUp, e.lockDown(source.files)) {
		if _, err := e.db.ExecContext(ctx, step); err != nil {
			return err
		}
	}
	if e.catalog == inMemory {
		return e.checkSeparators(ctx)
	}
	return nil
}

// Close stops the instance and removes its scratch files.
func (e *Engine) Close() error {
	if e.db == nil {
		return backend.ErrNotOpened
	}
	return errors.Join(e.db.Close(), os.RemoveAll(e.scratch))
}

// Dialect returns [sqlguard.DuckDB].
func (e *Engine) Dialect() sqlguard.Dialect { return sqlguard.DuckDB }

// Run runs q and returns its rows, up to the limits.
func (e *Engine) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return backend.Run(ctx, sqlguard.DuckDB, q, e.run)
}

func (e *Engine) run(ctx context.Context, s backend.Statement) (sqlguard.Result, error) {
	return inTransaction(ctx, e, func(ctx context.Context, conn *sql.Conn) (sqlguard.Result, error) {
		return query(ctx, conn, s, e.local.Limits)
	})
}

const listColumns = `
SELECT c.schema_name, c.table_name, v.view_oid IS NOT NULL AND NOT ?, coalesce(t.comment, v.comment, ''),
  c.column_name, c.data_type, coalesce(c.comment, ''), contains(coalesce(t.sql, ''), 'GENERATED ALWAYS') AND c.column_default IS NOT NULL,
  NOT c.is_nullable, if(c.data_type LIKE 'ENUM(%)', c.data_type, ''), ''
FROM duckdb_columns() c LEFT JOIN duckdb_views() v ON v.view_oid = c.table_oid AND v.database_oid = c.database_oid
LEFT JOIN duckdb_tables() t ON t.table_oid = c.table_oid AND t.database_oid = c.database_oid
WHERE c.database_name = current_database() AND NOT c.internal
ORDER BY c.schema_name <> 'main', c.schema_name, c.table_name, c.column_index`

// Tables lists the tables and views.
func (e *Engine) Tables(ctx context.Context) ([]sqlguard.Table, error) {
	tables, err := inTransaction(ctx, e, func(ctx context.Context, conn *sql.Conn) ([]sqlguard.Table, error) {
		// The views that stand for files are tables to everyone else.
		tables, err := backend.Tables(ctx, conn, sqlguard.DuckDB, nil, listColumns, e.catalog == inMemory)
		if err != nil {
			return nil, err
		}
		return tables, backend.ReadKeys(ctx, conn, tables, listKeys)
	})
	if err != nil {
		return nil, fmt.Errorf("duckdb: list tables: %w", err)
	}
	return tables, nil
}

// inTransaction calls work in a read-only transaction, which closing the
// connection rolls back. It returns at the deadline even if DuckDB is still
// planning, which the driver cannot interrupt.
func inTransaction[T any](ctx context.Context, e *Engine, work func(context.Context, *sql.Conn) (T, error)) (T, error) {
	if err := backend.Enter(ctx, e.local.Queue); err != nil {
		var zero T
		return zero, err
	}
	ctx, cancel := context.WithTimeout(ctx, e.local.Limits.Timeout)
	defer cancel()
	value, err := backend.Await(ctx, func() (zero T, err error) {
		defer e.local.Queue.Leave()
		conn, err := e.db.Conn(ctx)
		if err != nil {
			return zero, backend.Unavailable(err)
		}
		defer conn.Close()
		if _, err := conn.ExecContext(ctx, "USE "+e.catalog+".main; BEGIN TRANSACTION READ ONLY"); err != nil {
			return zero, err
		}
		return work(ctx, conn)
	})
	return value, backend.Classify(ctx, err, isOutage)
}
