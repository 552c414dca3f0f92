package postgres

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// A list of schemas is bound as JSON, which every driver can send.
const listColumns = `
SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), a.attname, format_type(a.atttypid, a.atttypmod)
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE n.nspname IN (SELECT json_array_elements_text($1::text::json))
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
ORDER BY n.nspname, c.relname, a.attnum`

// Tables lists the tables, views and columns that the role may read. Partitions
// are left out, and so is whatever [WithRowSecurity] does not protect.
func (e *Engine) Tables(ctx context.Context) (tables []sqlguard.Table, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if tables, _, err = e.tables(ctx, tx); err != nil {
			return err
		}
		return backend.ReadKeys(ctx, tx, tables, listKeys, jsonList(e.server.Schemas))
	})
	if err != nil {
		return nil, fmt.Errorf("postgres: list tables: %w", err)
	}
	return tables, nil
}

// tables also returns the names of those left out for want of row security.
func (e *Engine) tables(ctx context.Context, tx *sql.Tx) (tables []sqlguard.Table, leftOut []string, err error) {
	tables, err = backend.Tables(ctx, tx, e.server.Schemas, listColumns, jsonList(e.server.Schemas))
	if err != nil || e.security == nil {
		return tables, nil, err
	}
	open, err := backend.Strings(ctx, tx, listUnprotected, jsonList(e.security.shared))
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(open)
	var kept []sqlguard.Table
	// Were a later table of the same name listed, the bare name would pass the
	// guard, and the server would read the unprotected one.
	shadowing := map[string]bool{}
	for _, t := range tables {
		name := t.Schema + "." + t.Name
		if _, found := slices.BinarySearch(open, name); found || shadowing[t.Name] {
			leftOut, shadowing[t.Name] = append(leftOut, name), true
		} else {
			kept = append(kept, t)
		}
	}
	return kept, leftOut, nil
}

func jsonList(names []string) string {
	list, _ := json.Marshal(append([]string{}, names...)) // strings always marshal
	return string(list)
}

const listPowers = `
SELECT power FROM (
  SELECT 1, 'it is a superuser' FROM pg_roles WHERE rolname = current_user AND rolsuper
  UNION ALL
  SELECT 2, 'it can change ' || c.oid::regclass FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
    AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE'))
  UNION ALL
  SELECT 3, 'it can create in schema ' || nspname FROM pg_namespace
  WHERE nspname !~ '^pg_' AND has_schema_privilege(oid, 'CREATE')
  UNION ALL
  SELECT 4, 'it can create schemas' WHERE has_database_privilege(current_database(), 'CREATE')
  UNION ALL
  SELECT 5, 'it is a member of ' || rolname FROM pg_roles
  WHERE rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend')
    AND pg_has_role(oid, 'USAGE')
) AS powers (rank, power) ORDER BY rank, power LIMIT 1`

// inspect settles the schemas, and finds what the operator should be told.
func (e *Engine) inspect(ctx context.Context, tx *sql.Tx) (err error) {
	if len(e.server.Schemas) == 0 {
		e.server.Schemas, err = backend.Strings(ctx, tx, "SELECT s FROM unnest(current_schemas(false)) s WHERE s !~ '^pg_'")
		if err != nil {
			return err
		}
	}
	if len(e.server.Schemas) == 0 {
		return backend.Fault("the role can use no schema on its search path")
	}
	powers, err := backend.Strings(ctx, tx, listPowers)
	if err != nil {
		return err
	}
	if len(powers) > 0 {
		e.server.Warnings = append(e.server.Warnings, backend.CanWrite(powers[0]))
	}
	if e.security == nil {
		return nil
	}
	if err := e.security.check(ctx, tx); err != nil {
		return err
	}
	_, leftOut, err := e.tables(ctx, tx)
	if len(leftOut) > 0 {
		e.server.Warnings = append(e.server.Warnings, "left out, as neither under row-level security nor named as shared: "+strings.Join(leftOut, ", "))
	}
	return err
}
