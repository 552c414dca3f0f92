package mysql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// These names compare without case, though tables that differ only in case can
// exist. A join would also be slow: the server builds each side in full.
const (
	listColumns = `SELECT table_schema, table_name, false, '', column_name, column_type, column_comment,
		extra LIKE 'VIRTUAL%%', is_nullable = 'NO', IF(data_type = 'enum', column_type, ''), '' FROM information_schema.columns
		WHERE table_schema IN (%s) AND privileges LIKE '%%select%%' AND extra NOT LIKE '%%INVISIBLE%%'
		ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), ordinal_position`
	listTables = `SELECT table_schema, table_name, table_type = 'VIEW', IF(table_type = 'VIEW', '', COALESCE(table_comment, ''))
		FROM information_schema.tables WHERE table_schema IN (%s)`
	listSchemas = `SELECT DISTINCT table_schema FROM information_schema.tables
		WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1`
)

// Tables lists the tables, views and columns that the account may read.
func (e *Engine) Tables(ctx context.Context) (tables []sqlguard.Table, err error) {
	marks, args := backend.Placeholders(e.server.Schemas)
	err = e.inSession(ctx, func(ctx context.Context, c *session) error {
		if tables, err = backend.Tables(ctx, c, sqlguard.MySQL, e.server.Schemas, fmt.Sprintf(listColumns, marks), args...); err != nil {
			return err
		}
		if err := backend.Describe(ctx, c, tables, fmt.Sprintf(listTables, marks), args...); err != nil {
			return err
		}
		return e.addKeys(ctx, c, tables)
	})
	if err != nil {
		return nil, fmt.Errorf("mysql: list tables: %w", err)
	}
	return tables, nil
}

// Schemas lists the databases in which the account can see a table.
func (e *Engine) Schemas(ctx context.Context) (names []string, err error) {
	err = e.inSession(ctx, func(ctx context.Context, c *session) error {
		names, err = backend.Strings(ctx, c, listSchemas)
		return err
	})
	return names, err
}

// inspect settles the schemas, and finds what the operator should be told.
func (e *Engine) inspect(ctx context.Context, c *session) (err error) {
	if len(e.server.Schemas) == 0 {
		if e.server.Schemas, err = backend.Strings(ctx, c, "SELECT DATABASE() FROM DUAL WHERE DATABASE() IS NOT NULL"); err != nil {
			return err
		}
	}
	if len(e.server.Schemas) == 0 {
		return backend.NoSchema(ctx, c, "the connection names no database", listSchemas)
	}
	grants, err := backend.Strings(ctx, c, "SHOW GRANTS")
	if privilege := beyondReading(grants); privilege != "" {
		e.server.Warnings = append(e.server.Warnings, backend.CanWrite("it has "+privilege))
	}
	return err
}

var (
	columnList = regexp.MustCompile(" \\((`[^`]*`|[^)])*\\)")
	privileges = regexp.MustCompile(`^GRANT ([A-Z_, ]+?) ON `)
)

// beyondReading returns the first privilege that does more than read. It
// returns no other part of a grant, which can hold a password's hash.
func beyondReading(grants []string) string {
	for _, grant := range grants {
		match := privileges.FindStringSubmatch(columnList.ReplaceAllString(grant, ""))
		if match == nil {
			continue // a role: its own grants are listed too
		}
		for privilege := range strings.SplitSeq(match[1], ", ") {
			if !slices.Contains([]string{"USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES"}, privilege) {
				return privilege
			}
		}
	}
	return ""
}
