//go:build cgo

package sqlite

import (
	"context"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// A foreign key names its table as it was typed, and no column where it means the primary key.
const listKeys = `
SELECT '', 'primary', name, '', '', pk FROM pragma_table_xinfo(?1) WHERE pk > 0
UNION ALL
SELECT i.name, 'unique', coalesce(c.name, ''), '', '', c.seqno
FROM pragma_index_list(?1) i, pragma_index_info(i.name) c WHERE i."unique" AND NOT i.partial AND i.origin <> 'pk'
UNION ALL
SELECT CAST(f.id AS TEXT), 'foreign', f."from", t.name,
  coalesce(f."to", (SELECT name FROM pragma_table_xinfo(t.name) WHERE pk = f.seq + 1), ''), f.seq
FROM pragma_foreign_key_list(?1) f JOIN sqlite_schema t ON t.type = 'table' AND t.name = f."table" COLLATE NOCASE
ORDER BY 2, 1, 6`

func (c *conn) addKeys(ctx context.Context, tables []sqlguard.Table) error {
	var columns []backend.KeyColumn
	for _, t := range tables {
		// A key may refer to a table that cannot be read, which is no reason to list none.
		keys, err := c.own(ctx, listKeys, t.Name)
		if err != nil && isOutage(err) {
			return err
		}
		for _, row := range keys {
			columns = append(columns, backend.KeyColumn{
				Table: t.Name, Key: row[0].String(), Kind: row[1].String(), Column: row[2].String(),
				ToTable: row[3].String(), ToColumn: row[4].String(),
			})
		}
	}
	backend.AddKeys(tables, columns)
	return nil
}
