//go:build duckdb

package duckdb_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
	"github.com/readbackgo/readback-go/units"
)

func TestWhatOnlyDuckDBHas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sales.duckdb")
	writer := conformance.Admin{DB: conformance.Connect(t, "duckdb", path)}
	writer.Run(t, "CREATE TABLE sales (tenant VARCHAR, region VARCHAR, yr INTEGER, amount INTEGER)",
		"INSERT INTO sales VALUES ('acme', 'West', 2025, 1), ('acme', 'West', 2026, 2), ('acme', 'O''East', 2026, 4), ('zenith', 'West', 2026, 8)",
		"CREATE TABLE odd AS SELECT 7 AS n, 'a'::VARIANT AS v, '12:00:00.123456789'::TIME_NS AS t, ['12:00:00'::TIME_NS] AS list")
	writer.Close()
	e := open(t, path, sqlguard.Limits{})

	const odd = "SELECT *, n FROM odd WHERE n = $1"
	r, err := e.Run(t.Context(), guardtest.Unchecked(sqlguard.DuckDB, odd, units.NumberCell(units.Int(7))))
	if err != nil {
		t.Fatal(err)
	}
	if row := r.Rows[0]; fmt.Sprint(row[:3]) != "[7 a 12:00:00.123456789]" || row[3].Kind() != units.Opaque || r.Columns[4].Name != "n" {
		t.Errorf("got %+v", r)
	}

	tables, _ := e.Tables(t.Context())
	guard, _ := sqlguard.New(sqlguard.Config{Dialect: sqlguard.DuckDB, Schema: tables})
	for _, text := range []string{
		"PIVOT sales ON yr IN (2025, 2026) USING sum(amount) GROUP BY region ORDER BY region",
		"PIVOT sales ON region IN ('O''East' AS east, West) USING sum(amount) AS total, count(*) AS n ORDER BY ALL LIMIT 2",
		"PIVOT sales ON yr IN (2026, 2027) GROUP BY tenant ORDER BY 1",
		"WITH p AS (PIVOT (SELECT region, yr, amount FROM sales) ON yr IN (2026) USING max(amount), min(amount)) FROM p ORDER BY 1",
		`SELECT p."2026" - p."2025" AS growth FROM sales PIVOT (sum(amount) FOR yr IN (2025, 2026) GROUP BY region) AS p ORDER BY 1`,
		"FROM (PIVOT sales ON yr IN (2026 AS y) USING sum(amount)) PIVOT (sum(y) FOR region IN ('West')) ORDER BY 1",
	} {
		q, err := guard.Check(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		got, err := e.Run(t.Context(), q)
		want, wantErr := e.Run(t.Context(), guardtest.Unchecked(sqlguard.DuckDB, text))
		if err != nil || wantErr != nil || fmt.Sprint(got.Columns, got.Rows) != fmt.Sprint(want.Columns, want.Rows) {
			t.Errorf("%s\n\tgot %v, %v\n\tDuckDB's own gives %v, %v", q.SQL(), got, err, want, wantErr)
		}
	}
	conformance.Expect(t, e, sqlguard.Config{Scopes: []sqlguard.Scope{{Table: "*", Viewer: "member", Where: "tenant = :viewer.tenant"}}},
		map[string]string{"PIVOT sales ON yr IN (2026) USING sum(amount) GROUP BY tenant": "acme, 6"})
}
