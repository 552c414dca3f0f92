package trino_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/trino"
	"github.com/readbackgo/readback-go/units"
)

var values = []conformance.Value{
	{SQL: "DECIMAL '12345678901234567890123456789.123456789'", Kind: units.Number, Want: "12345678901234567890123456789.123456789"},
	{SQL: "REAL '0.1'", Kind: units.Number, Want: "0.1"},
	{SQL: "0.1e0 + 0.2e0", Kind: units.Number, Want: "0.30000000000000004"},
	{SQL: "TINYINT '7'", Kind: units.Number, Want: "7"},
	{SQL: "nan()", Kind: units.Opaque},
	{SQL: "-infinity()", Kind: units.Opaque},
	{SQL: "X'31'", Kind: units.Opaque},
	{SQL: "ARRAY[1]", Kind: units.Opaque},
	{SQL: "INTERVAL '2 03:00:00.001' DAY TO SECOND", Kind: units.Number, Want: "183600.001"},
	{SQL: "INTERVAL -'25' HOUR", Kind: units.Number, Want: "-90000"},
	{SQL: "INTERVAL -'14' MONTH", Kind: units.Text, Want: "-14 months"},
	{SQL: "DATE '2026-03-31'", Kind: units.Time, Want: "2026-03-31"},
	{SQL: "TIMESTAMP '2026-03-08 02:30:00.25'", Kind: units.Time, Want: "2026-03-08T02:30:00.25"},
	{SQL: "TIMESTAMP '2026-03-31 23:30:00 -05:00'", Kind: units.Time, Want: "2026-04-01T04:30:00Z"},
	{SQL: "current_timezone()", Kind: units.Text, Want: "UTC"},
	{SQL: "true", Kind: units.Bool, Want: "true"},
}

func open(t *testing.T, dsn string, l sqlguard.Limits) *trino.Engine {
	t.Helper()
	e, err := trino.Open(t.Context(), conformance.Connect(t, "trino", dsn), trino.WithLimits(l))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var patient = sqlguard.Limits{Timeout: 2 * time.Minute}

// TestTrino holds every test that needs the cluster, which is slow to start.
func TestTrino(t *testing.T) {
	cluster := testserver.StartTrinoWithHive(t)
	dsn := "http://admin@" + cluster.Addr + "/memory/default?timezone=America/New_York"
	admin := conformance.Admin{DB: conformance.Connect(t, "trino", dsn)}
	target := conformance.Target{
		Dialect: sqlguard.Trino,
		Open:    func(t *testing.T, l sqlguard.Limits) sqlguard.Engine { return open(t, dsn, l) },
		Exec:    admin.Run,
		Running: func(t *testing.T, marker string) int {
			return admin.Count(t, `SELECT count(*) FROM system.runtime.queries
				WHERE state NOT IN ('FINISHED', 'FAILED') AND query NOT LIKE 'EXECUTE%' AND strpos(query, ?) > 0`, marker)
		},
		Catalog: func(t *testing.T) map[string]bool { return listFunctions(t, admin) },
		Syntax: `SELECT coalesce(1, 2), nullif(1, 2), if(true, 1), try(1), format('%s', 1), position('a' IN 'a'), grouping(n),
			current_time, current_timestamp, localtime, localtimestamp, extract(YEAR FROM current_date),
			json_array(1), json_object('a': 1), json_exists('1', 'lax $'), json_query('1', 'lax $'), json_value('1', 'lax $')
			FROM unnest(ARRAY[1]) t (n) GROUP BY n`,
		Absent: []string{"great_circle_distance", "to_char", "to_date", "to_timestamp"}, // in plugins that tests do not load
		Refused: []string{
			"SET SESSION query_max_run_time = '1d'",
			"USE tpch.tiny",
			"CREATE SCHEMA extra",
			"EXPLAIN ANALYZE INSERT INTO deals SELECT * FROM deals",
			"/* SELECT */ EXECUTE IMMEDIATE 'DROP TABLE deals'",
		},
		Values:  values,
		Samples: 8,
	}
	conformance.Run(t, target)

	t.Run("SixMillionRows", func(t *testing.T) { testSixMillionRows(t, cluster, admin) })
	t.Run("AnUnreadableTable", func(t *testing.T) { testAnUnreadableTable(t, cluster, admin) })
	t.Run("LostConnection", func(t *testing.T) {
		conformance.LostConnection(t, target, cluster.Addr, func(addr string) sqlguard.Engine {
			return open(t, strings.Replace(dsn, cluster.Addr, addr, 1), sqlguard.Limits{Timeout: 5 * time.Second})
		})
	})
	t.Run("The transaction is read-only", func(t *testing.T) {
		err := open(t, dsn, patient).RunAnyStatement(t.Context(), "INSERT INTO deals SELECT * FROM deals")
		if err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("Accounts", func(t *testing.T) {
		if got := open(t, dsn, patient).Warnings(); len(got) != 1 {
			t.Errorf("an administrator: got the warnings %q", got)
		}
		if got := open(t, strings.Replace(dsn, "admin", "reader", 1), patient).Warnings(); len(got) != 0 {
			t.Errorf("a reader: got the warnings %q", got)
		}
		_, err := trino.Open(t.Context(), conformance.Connect(t, "trino", "http://admin@"+cluster.Addr))
		if err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
			t.Errorf("no catalog: got %v", err)
		}
	})
}

func listFunctions(t *testing.T, admin conformance.Admin) map[string]bool {
	rows, err := admin.Query("SHOW FUNCTIONS")
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	catalog := map[string]bool{}
	for rows.Next() {
		var name, arguments string
		var deterministic bool
		var skip any
		if err := rows.Scan(&name, &skip, &arguments, &skip, &deterministic, &skip); err != nil {
			t.Fatal(err)
		}
		// One that takes a lambda is as steady as the lambda.
		catalog[strings.ToLower(name)] = deterministic || strings.Contains(arguments, "function(")
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return catalog
}
