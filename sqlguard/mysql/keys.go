package mysql

import (
	"context"
	"fmt"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// MariaDB shows table_constraints only to an account that can do more than SELECT.
const (
	listUniqueKeys = `SELECT table_schema, table_name, index_name, IF(index_name = 'PRIMARY', 'primary', 'unique'),
		COALESCE(column_name, ''), '', '', '' FROM information_schema.statistics
		WHERE table_schema IN (%s) AND non_unique = 0
		ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), index_name, seq_in_index`
	listForeignKeys = `SELECT table_schema, table_name, constraint_name, 'foreign', column_name,
		referenced_table_schema, referenced_table_name, referenced_column_name FROM information_schema.key_column_usage
		WHERE table_schema IN (%s) AND referenced_table_name IS NOT NULL
		ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), constraint_name, ordinal_position`
)

func (e *Engine) addKeys(ctx context.Context, c *session, tables []sqlguard.Table) error {
	marks, args := backend.Placeholders(e.server.Schemas)
	for _, statement := range []string{listUniqueKeys, listForeignKeys} {
		if err := backend.ReadKeys(ctx, c, tables, fmt.Sprintf(statement, marks), args...); err != nil {
			return err
		}
	}
	return nil
}
