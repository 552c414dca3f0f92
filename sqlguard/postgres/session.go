package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// inTransaction calls work in a read-only transaction with fixed settings.
func (e *Engine) inTransaction(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	if err := backend.Enter(ctx, e.server.Queue); err != nil {
		return err
	}
	defer e.server.Queue.Leave()
	ctx, cancel := backend.ServerDeadline(ctx, e.server.Limits)
	defer cancel()
	conn, err := e.server.DB.Conn(ctx)
	if err != nil {
		return backend.Classify(ctx, err, isOutage)
	}
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		backend.Discard(conn)
		return backend.Classify(ctx, err, isOutage)
	}
	defer rollBack(ctx, conn, tx)
	if _, err = tx.ExecContext(ctx, e.setUp()); err == nil {
		err = work(ctx, tx)
	}
	return backend.Classify(ctx, err, isOutage)
}

// rollBack leaves conn as it was found, or else discards it.
func rollBack(ctx context.Context, conn *sql.Conn, tx *sql.Tx) {
	err := tx.Rollback()
	if err == nil {
		// Session locks are the one thing a query can take that outlives a rollback.
		_, err = conn.ExecContext(ctx, "SELECT pg_catalog.pg_advisory_unlock_all()")
	}
	if err != nil {
		backend.Discard(conn)
	}
}

const fixedSettings = `SET LOCAL standard_conforming_strings = on;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL transform_null_equals = off;
SET LOCAL row_security = on;
SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO, MDY';
SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 1;
`

func (e *Engine) setUp() string {
	set := fmt.Sprintf("%sSET LOCAL statement_timeout = %d", fixedSettings, min(e.server.Limits.Timeout.Milliseconds(), 1<<31-1))
	if len(e.server.Schemas) == 0 {
		return set
	}
	var path []string
	for _, schema := range e.server.Schemas {
		path = append(path, backend.QuoteName(schema))
	}
	// Unless it is named, pg_temp comes first, and its tables shadow real ones.
	return set + "; SET LOCAL search_path = " + strings.Join(path, ", ") + ", pg_temp"
}

// isOutage reports whether the same statement might work another time.
func isOutage(err error) bool {
	var failure interface{ SQLState() string } // both pgx and lib/pq have this
	if !errors.As(err, &failure) {
		return !backend.IsFault(err)
	}
	state := failure.SQLState()
	// Connection, transaction conflict, resources, lock wait, cancellation or shutdown, system.
	return slices.ContainsFunc([]string{"08", "40", "53", "55P03", "57", "58"}, func(class string) bool {
		return strings.HasPrefix(state, class)
	})
}
