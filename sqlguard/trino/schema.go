package trino

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

const listColumns = `
SELECT c.table_schema, c.table_name, t.table_type = 'VIEW', '', c.column_name, c.data_type, coalesce(c.comment, ''), false,
  c.is_nullable = 'NO', '', ''
FROM information_schema.columns c
JOIN information_schema.tables t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema IN (%[1]s) AND t.table_schema IN (%[1]s)
ORDER BY c.table_schema, c.table_name, c.ordinal_position`

const listComments = `
SELECT schema_name, table_name, false, comment FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name IN (%s) AND comment IS NOT NULL`

// Tables lists the tables and views that the user may see.
func (e *Engine) Tables(ctx context.Context) (tables []sqlguard.Table, err error) {
	marks, args := backend.Placeholders(e.server.Schemas)
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		tables, err = backend.Tables(ctx, tx, sqlguard.Trino, e.server.Schemas, fmt.Sprintf(listColumns, marks), append(args, args...)...)
		return err
	})
	if err == nil {
		err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
			return backend.Describe(ctx, tx, tables, fmt.Sprintf(listComments, marks), args...)
		})
		if isAnswer(err) { // the tables are still worth having, and this user may not be allowed the system catalog
			err = nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("trino: list tables: %w", err)
	}
	return tables, nil
}

// Schemas lists the catalog's schemas that the user may see.
func (e *Engine) Schemas(ctx context.Context) (names []string, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		names, err = backend.Strings(ctx, tx, "SELECT schema_name FROM information_schema.schemata WHERE schema_name <> 'information_schema' ORDER BY 1")
		return err
	})
	return names, err
}

// isAnswer reports whether the cluster itself failed a statement, and so is up.
func isAnswer(err error) bool {
	_, answered := errors.AsType[*client.ErrTrino](err)
	return answered
}

// inspect settles the schemas, and finds what the operator should be told.
func (e *Engine) inspect(ctx context.Context) error {
	var sample []string
	err := e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		var catalog, schema sql.NullString
		if err := tx.QueryRowContext(ctx, "SELECT current_catalog, current_schema").Scan(&catalog, &schema); err != nil {
			return err
		}
		if len(e.server.Schemas) == 0 && schema.Valid {
			e.server.Schemas = []string{schema.String}
		}
		if !catalog.Valid || len(e.server.Schemas) == 0 {
			return backend.Fault("the connection must name a catalog and a schema")
		}
		sample, err = backend.Strings(ctx, tx, `SELECT min(table_name) FROM information_schema.tables
			WHERE table_schema = ? AND table_type = 'BASE TABLE' HAVING count(*) > 0`, e.server.Schemas[0])
		return err
	})
	if err != nil || len(sample) == 0 {
		return err
	}
	// Trino cannot list what access control allows, but validating a statement
	// asks it, and runs nothing.
	table := backend.QuoteName(e.server.Schemas[0]) + "." + backend.QuoteName(sample[0])
	ctx, cancel := backend.ServerDeadline(ctx, e.server.Limits)
	defer cancel()
	_, err = e.server.DB.ExecContext(ctx, fmt.Sprintf("EXPLAIN (TYPE VALIDATE) INSERT INTO %[1]s SELECT * FROM %[1]s", table))
	switch err = backend.Classify(ctx, err, isOutage); {
	case err == nil:
		e.server.Warnings = append(e.server.Warnings, backend.CanWrite("access control lets it insert into "+table))
	case errors.Is(err, sqlguard.ErrUnavailable) && !isAnswer(err): // one table may be unreadable
		return err
	}
	return nil
}
