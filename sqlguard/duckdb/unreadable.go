package duckdb

import (
	"context"
	"database/sql/driver"
	"fmt"
	"regexp"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// unreadable matches the types for which the driver fails a whole result.
var unreadable = regexp.MustCompile(`\b(VARIANT|TIME_NS)\b`)

func isUnreadableType(err error) bool {
	return err != nil && strings.Contains(err.Error(), "unsupported data type")
}

// readableList returns a select list over a statement's columns, with those of such
// a type as text. One that is nested in another becomes bytes, and so stays opaque.
func readableList(ctx context.Context, c driver.Conn, text string, args []any) (string, error) {
	described, err := fetch(ctx, c, "DESCRIBE SELECT * FROM (\n"+text+"\n)", args, sqlguard.Limits{Rows: 1 << 20, Bytes: 1 << 30})
	list := make([]string, len(described.Rows))
	for i, row := range described.Rows {
		name, typ := backend.QuoteName(row[0].String()), row[1].String()
		switch unreadable.FindString(typ) {
		case "":
			list[i] = name
		case typ:
			list[i] = fmt.Sprintf("CAST(%s AS VARCHAR) AS %[1]s", name)
		default:
			list[i] = fmt.Sprintf("encode(CAST(%s AS VARCHAR)) AS %[1]s", name)
		}
	}
	return strings.Join(list, ", "), err
}
