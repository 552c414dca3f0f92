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

// A list of schemas is bound as JSON, which every driver can send. A domain is given
// as its base type. A collation is named if text under it cannot be matched by LIKE.
const listColumns = `
WITH RECURSIVE domains (id, base, modifier) AS (
  SELECT oid, typbasetype, typtypmod FROM pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT d.id, t.typbasetype, t.typtypmod FROM domains d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd'
), bases AS (
  SELECT d.* FROM domains d JOIN pg_type t ON t.oid = d.base AND t.typtype <> 'd'
)
SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), coalesce(about_table.description, ''), a.attname,
  format_type(t.oid, coalesce(b.modifier, a.atttypmod)) || coalesce(' COLLATE ' || quote_ident(l.collname), ''),
  coalesce(about_column.description, ''), a.attgenerated = 'v', a.attnotnull,
  CASE WHEN t.typtype = 'e' THEN (
    SELECT coalesce(string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder), '') FROM pg_enum WHERE enumtypid = t.oid
  ) ELSE '' END,
  CASE WHEN t.typtype = 'c' THEN (
    WITH RECURSIVE fields (path, type) AS (
      SELECT NULL::text COLLATE "C", t.oid
      UNION ALL
      SELECT concat_ws('.', f.path, part.attname), part.atttypid FROM fields f JOIN pg_type whole ON whole.oid = f.type
      JOIN pg_attribute part ON part.attrelid = whole.typrelid AND part.attnum > 0 AND NOT part.attisdropped
    ) SELECT coalesce(string_agg(quote_literal(path), ',' ORDER BY path), '') FROM fields
  ) ELSE '' END
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN bases b ON b.id = a.atttypid
JOIN pg_type t ON t.oid = coalesce(b.base, a.atttypid)
LEFT JOIN pg_collation l ON l.oid = a.attcollation AND NOT l.collisdeterministic
LEFT JOIN pg_description about_table ON (about_table.classoid, about_table.objoid, about_table.objsubid) = (c.tableoid, c.oid, 0)
LEFT JOIN pg_description about_column ON (about_column.classoid, about_column.objoid, about_column.objsubid) = (c.tableoid, c.oid, a.attnum)
WHERE n.nspname IN (SELECT json_array_elements_text($1::text::json))
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND c.relname NOT IN ('readback_answers', 'readback_log_version')
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
ORDER BY n.nspname, c.relname, a.attnum`

const listSchemas = `
SELECT DISTINCT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT') ORDER BY 1`

// Schemas lists the schemas in which the role may read a table.
func (e *Engine) Schemas(ctx context.Context) (names []string, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		names, err = backend.Strings(ctx, tx, listSchemas)
		return err
	})
	return names, err
}

// Tables lists the tables, views and columns that the role may read. Partitions
// are left out, and so is whatever [WithRowSecurity] does not protect.
func (e *Engine) Tables(ctx context.Context) (tables []sqlguard.Table, err error) {
	err = e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		// The planner overrates this listing, and would spend seconds compiling it.
		if _, err := tx.ExecContext(ctx, "SET LOCAL jit = off"); err != nil {
			return err
		}
		if tables, _, err = e.tables(ctx, tx); err != nil {
			return err
		}
		if e.security != nil && len(tables) == 0 { // a guard with no list of tables would allow the unprotected ones
			return backend.Fault("no table is under row-level security or named as shared")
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
	tables, err = backend.Tables(ctx, tx, sqlguard.Postgres, e.server.Schemas, listColumns, jsonList(e.server.Schemas))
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

const listExtensionSchemas = `
SELECT DISTINCT n.nspname FROM pg_extension x JOIN pg_namespace n ON n.oid = x.extnamespace WHERE n.nspname <> 'pg_catalog' ORDER BY 1`

// listUnusableTypes finds the readable columns whose type's operators are in a schema that the role may not use.
const listUnusableTypes = `
SELECT DISTINCT 'a column of type ' || t.typname || ' compares as plain text until the role is granted USAGE on schema ' || n.nspname
FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace JOIN pg_attribute a ON a.atttypid = t.oid
WHERE t.typtype = 'b' AND t.typcategory = 'S' AND NOT has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(a.attrelid, a.attnum, 'SELECT')`

// inspect settles the schemas, and finds what the operator should be told.
func (e *Engine) inspect(ctx context.Context, tx *sql.Tx) (err error) {
	if len(e.server.Schemas) == 0 {
		e.server.Schemas, err = backend.Strings(ctx, tx, "SELECT s FROM unnest(current_schemas(false)) s WHERE s !~ '^pg_'")
		if err != nil {
			return err
		}
	}
	if len(e.server.Schemas) == 0 {
		return backend.NoSchema(ctx, tx, "the role can use no schema on its search path", listSchemas)
	}
	if e.watchesClient, err = canWatchClient(ctx, tx); err != nil {
		return err
	}
	if e.extensions, err = backend.Strings(ctx, tx, listExtensionSchemas); err != nil {
		return err
	}
	if e.server.Warnings, err = backend.Strings(ctx, tx, listUnusableTypes); err != nil {
		return err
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
