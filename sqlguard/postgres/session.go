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
	ctx, leave, err := e.server.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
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
	// Session locks are the one thing a query can take that outlives a rollback. They are
	// released in a chained transaction, since outside one a pooler may change the session.
	_, err := tx.ExecContext(ctx, "ROLLBACK AND CHAIN; SELECT pg_catalog.pg_advisory_unlock_all()")
	if errors.Join(err, tx.Rollback()) != nil {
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

// watchClient has the server end a query whose client has gone. A request to
// cancel is lost if it arrives between the steps that start the query.
const watchClient = "SET LOCAL client_connection_check_interval = 500"

// canWatchClient tries that setting, which old versions and Windows lack.
func canWatchClient(ctx context.Context, tx *sql.Tx) (bool, error) {
	_, refused := tx.ExecContext(ctx, "SAVEPOINT trial; "+watchClient)
	_, err := tx.ExecContext(ctx, "ROLLBACK TO trial")
	return refused == nil, err
}

func (e *Engine) setUp() string {
	set := fmt.Sprintf("%sSET LOCAL statement_timeout = %d", fixedSettings, min(e.server.Limits.Timeout.Milliseconds(), 1<<31-1))
	if e.watchesClient {
		set += "; " + watchClient
	}
	if len(e.server.Schemas) == 0 {
		return set
	}
	var path []string
	// Without its own operators, an extension's type is cast to one that has them: citext would compare as text.
	for _, schema := range slices.Concat(e.server.Schemas, e.extensions) {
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
