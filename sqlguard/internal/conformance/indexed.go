package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

// indexedFixture makes tables whose indexes tempt an engine to try a statement's
// conditions before the scope: none holds the tenant. Two rows in three are hidden,
// and hold what makes some expressions fail.
func indexedFixture() (statements []string) {
	var orders, buyers []string
	for id := 1; id <= 600; id++ {
		tenant, qty, code := "zenith", 0, fmt.Sprint("secret", id)
		if id%3 == 0 {
			tenant, qty, code = "acme", 1+id%7, fmt.Sprint(id%40)
		}
		orders = append(orders, fmt.Sprintf("(%d, '%s', %d, DATE '2026-03-%02d', %d, '%s')", id, tenant, 1+id%30, 1+id%28, qty, code))
		if id <= 30 {
			buyers = append(buyers, fmt.Sprintf("(%d, '%s', '%s')", id, []string{"zenith", "acme"}[id%2], []string{"secret", "7"}[id%2]))
		}
	}
	for _, prefix := range []string{"", "own_"} {
		for _, statement := range []string{
			"CREATE TABLE @orders (id INTEGER PRIMARY KEY, tenant VARCHAR(20), buyer INTEGER, placed DATE, qty INTEGER, code VARCHAR(20))",
			"CREATE TABLE @buyers (id INTEGER PRIMARY KEY, tenant VARCHAR(20), name VARCHAR(20))",
			"INSERT INTO @orders VALUES " + strings.Join(orders, ", "),
			"INSERT INTO @buyers VALUES " + strings.Join(buyers, ", "),
			"CREATE INDEX @orders_placed ON @orders (placed, qty, code)",
			"CREATE INDEX @orders_buyer ON @orders (buyer, qty, code)",
			"CREATE VIEW @ratios AS SELECT id, tenant, placed, {fails} AS ratio FROM @orders o",
		} {
			statements = append(statements, strings.ReplaceAll(statement, "@", prefix))
		}
	}
	return append(statements, "DELETE FROM own_orders WHERE tenant <> 'acme'", "DELETE FROM own_buyers WHERE tenant <> 'acme'")
}

// failsOnHiddenRows is a number in each dialect that cannot be worked out where o.qty is 0.
var failsOnHiddenRows = map[sqlguard.Dialect]string{
	sqlguard.SQLite:   "abs(o.qty - 9223372036854775807 - 1)",
	sqlguard.Postgres: "70 / o.qty",
	sqlguard.MySQL:    "exp(710 - o.qty)",
	sqlguard.DuckDB:   "CAST(o.code AS INTEGER)",
}

var indexedQueries = grammar{
	"query": {
		"SELECT o.id, {fails} FROM @orders o WHERE {where} ORDER BY {fails}, 1",
		"SELECT count(*), max({fails}) FROM @orders o WHERE {where}",
		"SELECT count({fails}) FROM @orders o WHERE {where} GROUP BY {fails}",
		"SELECT DISTINCT {fails} FROM @orders o WHERE {where}",
		"SELECT b.name, count(o.id) FROM @buyers b {join} @orders o ON o.buyer = b.id AND {where} GROUP BY b.id",
		"SELECT b.*, count(*) FROM @orders o {join} @buyers b ON o.buyer = b.id AND b.name = '7' WHERE {where} GROUP BY b.id",
		"SELECT count(*), count(x.f) FROM @buyers b LEFT JOIN (SELECT o.buyer, coalesce({fails}, 0) AS f FROM @orders o WHERE {where}) x ON x.buyer = b.id",
		"SELECT count(*) FROM (SELECT o.*, {fails} AS f FROM @orders o) o WHERE f > 0 AND {where}",
		"SELECT count(*) FROM (SELECT o.id, {fails} AS qty FROM @orders o WHERE {where}) o WHERE qty > 0",
		"WITH picked AS (SELECT * FROM @orders) SELECT count(*) FROM picked o WHERE {where}",
		"SELECT b.id, (SELECT max({fails}) FROM @orders o WHERE o.buyer = b.id AND {where}) FROM @buyers b",
		"SELECT b.id FROM @buyers b WHERE {not} EXISTS (SELECT 1 FROM @orders o WHERE o.buyer = b.id AND {where})",
		"SELECT b.id FROM @buyers b WHERE b.id {not} IN (SELECT {key} FROM @orders o WHERE {where})",
		"SELECT o.qty, o.code FROM @orders o WHERE {where} GROUP BY o.qty, o.code HAVING {fails} > 0 AND count(*) > 0",
		"SELECT (SELECT max({fails}) FROM @buyers) FROM (SELECT 1 AS x) one JOIN @orders o ON o.id = 4 GROUP BY o.id",
		"SELECT count(*) FROM @ratios o WHERE o.placed = '2026-03-05' AND o.ratio > 0",
	},
	"where": {"{safe}", "{safe}", "{safe} AND {safe}", "{fails} > 0 AND {safe}", "{safe} AND ({safe} OR {fails} > 0)"},
	"safe": {
		"o.id = 4", "o.id = 6", "o.id = 9999", "o.placed = '2026-03-05'", "o.placed BETWEEN '2026-03-01' AND '2026-03-03'", "o.buyer IN (1, 2)",
		"o.qty = 0", "o.code LIKE 's%'", "(o.buyer = 4 OR o.buyer = 7)", "o.placed < current_date", "lower(o.code) <> '3'",
		"o.code IS NULL", "o.placed = (SELECT max(placed) FROM @orders)",
	},
	"key":  {"o.buyer", "{fails}"},
	"not":  {"", "NOT"},
	"join": {"JOIN", "LEFT JOIN", "RIGHT JOIN"},
}

// indexedScopes is like scopes, where the guard lets conditions reach an index.
func (s suite) indexedScopes(t *testing.T) {
	fails, ok := failsOnHiddenRows[s.Dialect]
	if !ok {
		t.Skip("this engine has no indexes")
	}
	inDialect := strings.NewReplacer("{fails}", fails)
	if s.Dialect == sqlguard.SQLite {
		inDialect = strings.NewReplacer("{fails}", fails, "DATE '", "'")
	}
	for _, statement := range indexedFixture() {
		s.Exec(t, inDialect.Replace(statement))
	}
	defer s.Exec(t, "DROP VIEW ratios", "DROP VIEW own_ratios", "DROP TABLE orders", "DROP TABLE own_orders", "DROP TABLE buyers", "DROP TABLE own_buyers")
	open := s.guard(t)
	q, _ := open.Check("SELECT max(" + fails + ") FROM orders o")
	if _, err := s.engine.Run(t.Context(), q); err == nil || q.SQL() == "" {
		t.Fatalf("%s does not fail on a hidden row", fails)
	}
	const byTenant = "tenant = :viewer.tenant"
	scoped := s.guard(t,
		sqlguard.Scope{Table: "*", Viewer: "member", Where: byTenant}, sqlguard.Scope{Table: "ratios", Viewer: "member", Where: byTenant},
		sqlguard.Scope{Table: "*", Viewer: "partner", Where: byTenant}, sqlguard.Scope{Table: "ratios", Viewer: "partner", Where: byTenant},
		sqlguard.Scope{Table: "orders", Viewer: "partner", Where: "tenant IN (SELECT tenant FROM reps WHERE " + byTenant + ")"})
	outcome := func(g *sqlguard.Guard, kind, text string) (string, error) {
		q, err := g.CheckFor(sqlguard.Viewer{Kind: kind, Tenant: "acme"}, text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		r, err := s.engine.Run(t.Context(), q)
		return inAnyOrder(r), err
	}
	queries, random, ran := indexedQueries.with("fails", fails), rand.New(rand.NewPCG(6, 6)), 0
	for i := range 2 * s.Samples {
		text, kind := queries.expand(random, "{query}"), []string{"member", "member", "partner"}[i%3]
		want, wantErr := outcome(open, "", strings.ReplaceAll(text, "@", "own_"))
		got, err := outcome(scoped, kind, strings.ReplaceAll(text, "@", ""))
		if got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("for a %s, %s: got %.100s, %v; want %.100s, %v", kind, text, got, err, want, wantErr)
		}
		if wantErr == nil {
			ran++
		}
	}
	if ran < s.Samples*3/2 {
		t.Errorf("only %d of %d statements ran", ran, 2*s.Samples)
	}
}

func (g grammar) with(rule string, alternatives ...string) grammar {
	g = maps.Clone(g)
	g[rule] = alternatives
	return g
}
