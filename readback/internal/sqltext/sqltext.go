// Package sqltext writes names and parameters in each dialect, for the
// statements that the library composes itself, and knows their types.
package sqltext

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// Name quotes the name of a schema, table or column.
func Name(d sqlguard.Dialect, name string) string {
	mark := `"`
	// SQLite takes a name in double quotes for a string if there is no such column.
	if d == sqlguard.MySQL || d == sqlguard.SQLite {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// Placeholder returns the mark for the nth argument, from 1.
func Placeholder(d sqlguard.Dialect, n int) string {
	if d == sqlguard.Postgres || d == sqlguard.DuckDB {
		return "$" + strconv.Itoa(n)
	}
	return "?"
}

var numericType = regexp.MustCompile(`(?i)^\W*(unsigned )?(u?(tiny|small|medium|big|huge)?int(eger|\d+)?|(small|big)?serial|dec(imal)?|numeric|number|real|float\d*|double|money)\b`)

// IsNumeric reports whether a column's declared type holds numbers.
func IsNumeric(columnType string) bool { return numericType.MatchString(columnType) }
