// Package sqlite runs guarded queries on a SQLite file.
//
// It is the second line of defence, and holds even for SQL that no guard saw:
//
//   - the file is opened read-only, and nothing can be attached to it;
//   - an authorizer denies every action but reading the user's tables and
//     calling functions, so there is no PRAGMA, transaction or temporary table;
//   - only the first statement of a text is compiled;
//   - no value is longer than 1 MiB, a statement ends at its deadline, and a
//     result at its row cap;
//   - a statement holds under 256 MiB of memory and of temporary files, and four
//     run at once. The host's own SQLite connections are not bounded.
//
// A cell is what SQLite stored, whatever type its column declares. Dates keep
// their stored spelling.
//
// The package needs cgo. Without it, [Open] returns an error that says so.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// An Engine is a read-only view of one SQLite file. It sees what others
// commit to the file or rename into its place, and is safe for concurrent use.
type Engine struct {
	settings
	db *sql.DB
}

type settings struct{ local backend.Local }

// An Option changes how [Open] sets up an engine.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(l sqlguard.Limits) Option {
	return func(s *settings) { s.local.Limits = l }
}

// WithMemory sets how many bytes of memory one statement may hold, and as many of
// temporary files. The default is 256 MiB. Half is kept for the rows that it returns.
func WithMemory(bytes int64) Option {
	return func(s *settings) { s.local.Memory = bytes }
}

// Open opens the database file at path, which is a file name and never a URI.
// A missing file is an error, and is not created.
func Open(path string, options ...Option) (*Engine, error) {
	e := &Engine{settings: settings{backend.Local{Memory: 256 << 20}}}
	backend.Apply(&e.settings, options)
	if err := e.local.Open(sqlguard.SQLite, path, 4, func() error { return e.open(path) }); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engine) open(path string) (err error) {
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	uri, err := readOnlyURI(path, e.local.Limits.Timeout)
	if err != nil {
		return err
	}
	e.db = sql.OpenDB(connector{path, uri, e.local.Memory})
	e.db.SetMaxIdleConns(cap(e.local.Queue))
	// SQLite reads nothing, not even the header, until a statement needs it.
	if _, err := e.run(context.Background(), backend.Statement{SQL: "SELECT 1"}); err != nil {
		e.db.Close()
		return err
	}
	return nil
}

// readOnlyURI names the file as a URI: SQLite ignores mode=ro otherwise.
func readOnlyURI(path string, lockWait time.Duration) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("not a file")
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("mode=ro&_query_only=1&_busy_timeout=%d", min(lockWait, time.Hour).Milliseconds()),
	}
	return uri.String(), nil
}

// Dialect returns [sqlguard.SQLite].
func (e *Engine) Dialect() sqlguard.Dialect { return sqlguard.SQLite }

// Run runs q and returns its rows, up to the limits.
func (e *Engine) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return backend.Run(ctx, sqlguard.SQLite, q, e.run)
}

func (e *Engine) run(ctx context.Context, s backend.Statement) (sqlguard.Result, error) {
	return withConn(ctx, e, func(ctx context.Context, c *conn) (sqlguard.Result, error) {
		return c.query(ctx, s, e.local.Limits)
	})
}

// Tables lists the file's tables and views, without SQLite's own and the shadow
// tables of virtual ones. One that cannot be read, such as a view of a dropped
// table, is left out.
func (e *Engine) Tables(ctx context.Context) ([]sqlguard.Table, error) {
	tables, err := withConn(ctx, e, func(ctx context.Context, c *conn) ([]sqlguard.Table, error) {
		return c.tables(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("sqlite: list tables: %w", err)
	}
	return tables, nil
}

// Close closes the file.
func (e *Engine) Close() error {
	if !e.isOpen() {
		return backend.ErrNotOpened
	}
	return e.db.Close()
}

func (e *Engine) isOpen() bool { return e != nil && e.db != nil }

// interruptDelay holds back an interrupt: SQLite forgets one that arrives just
// before a statement's first step, and the driver sends only one.
const interruptDelay = 20 * time.Millisecond

// withConn calls work on a pooled connection. It returns at the deadline, and
// the statement keeps its place in the queue until it has stopped.
func withConn[T any](ctx context.Context, e *Engine, work func(context.Context, *conn) (T, error)) (T, error) {
	var zero T
	if !e.isOpen() {
		return zero, backend.ErrNotOpened
	}
	if err := backend.Enter(ctx, e.local.Queue); err != nil {
		return zero, err
	}
	ctx, cancel := context.WithTimeout(ctx, e.local.Limits.Timeout)
	defer cancel()
	value, err := backend.Await(ctx, func() (value T, err error) {
		defer e.local.Queue.Leave()
		pooled, err := e.db.Conn(ctx)
		if err != nil {
			return value, err
		}
		defer pooled.Close()
		workCtx, interrupt := context.WithCancel(context.Background())
		defer interrupt()
		stop := context.AfterFunc(ctx, func() { time.AfterFunc(interruptDelay, interrupt) })
		defer stop()
		err = pooled.Raw(func(raw any) error {
			c := raw.(*conn)
			return c.withinBudget(ctx, func() (err error) {
				value, err = work(workCtx, c)
				return err
			})
		})
		return value, err
	})
	return value, backend.Classify(ctx, err, isOutage)
}
