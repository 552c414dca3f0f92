package limits

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

var statements = []excess{
	{"Statement", "long", guarding(func() string { return "SELECT 1" + repeat(",1", 32*mib) }), "too_large"},
	{"Statement", "stars that double", guarding(func() string {
		return "WITH t0 AS (SELECT 1), " + numbered(60, "t^ AS (SELECT *, * FROM t#)", ", ") + " SELECT * FROM t60"
	}), "too_large"},
	{"Nesting in a statement", "parentheses", guarding(func() string { return "SELECT " + repeat("(", 250*kib) }), "too_deep"},
	{"Nesting in a statement", "subqueries", guarding(func() string { return repeat("SELECT * FROM (", 16*kib) }), "too_deep"},
	{"Nesting in a statement", "signs", guarding(func() string { return "SELECT " + repeat("- ", 120*kib) + "1" }), "too_deep"},
	{"Nesting in a statement", "one chain", guarding(func() string { return "SELECT 1" + repeat("+1", 120*kib) }), "too_deep"},
	{"Padding", "printf", guarding(func() string { return "SELECT printf('%999999999d', 1)" }), "function"},
	{"Padding", "zeroblob", guarding(func() string { return "SELECT zeroblob(999999999)" }), "function"},
}

const (
	counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	// large has one row, with a text of half a MiB.
	large = "WITH RECURSIVE d(s, i) AS (SELECT 'x', 0 UNION ALL SELECT s || s, i + 1 FROM d WHERE i < 19), large AS (SELECT s FROM d WHERE i = 19) "
)

var results = []excess{
	{"Result", "endless rows", running(counting+"SELECT i FROM n", 0), "500 rows, cut"},
	{"Result", "large rows", running(large+"SELECT s FROM large, deals", 0), "32 rows, cut"},
	{"Time of a query", "endless", running(counting+"SELECT count(*) FROM n", 100*time.Millisecond), "unavailable"},
	{"Value in SQLite", "doubled for ever", running("WITH RECURSIVE d(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM d) SELECT max(s) FROM d", 0), "too big"},
	{"Value in SQLite", "1,900 aggregates", running(large+"SELECT "+numbered(1900, "max(s || #)", ", ")+" FROM large", 0), "too big"},
	{"Value in SQLite", "1,900 columns", running(large+"SELECT s"+repeat(", s", 1900)+" FROM large", 0), "too big"},
	{"Search in SQLite", "ltrim", running(large+"SELECT ltrim(s, s) FROM large", 0), "too long to search"},
	{"Memory in SQLite", "medians", running(counting+"SELECT "+numbered(50, "median(i + #)", ", ")+" FROM n", hangDeadline), "out of memory"},
	{"Memory in SQLite", "temporary files", running(counting+", "+large[len("WITH RECURSIVE "):]+"SELECT s || n.i FROM large CROSS JOIN n ORDER BY 1", hangDeadline), "temporary files"},
}

func guarding(statement func() string) func(*testing.T) any {
	return func(*testing.T) any {
		_, err := must(sqlguard.New(sqlguard.Config{Dialect: sqlguard.SQLite})).Check(statement())
		if refusal, ok := errors.AsType[*sqlguard.Refusal](err); ok {
			return refusal.Code
		}
		return err
	}
}

func running(statement string, timeout time.Duration) func(*testing.T) any {
	return func(t *testing.T) any {
		db := must(sample.Open(t.Context(), sqlite.WithLimits(sqlguard.Limits{Timeout: timeout})))
		result, err := db.Run(t.Context(), must(must(sqlguard.New(sqlguard.Config{Dialect: db.Dialect()})).Check(statement)))
		if err == nil && result.Cut {
			return fmt.Sprint(len(result.Rows), " rows, cut")
		}
		return err
	}
}
