package postgres_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
)

var byTenant = sqlguard.Config{Scopes: []sqlguard.Scope{{Table: "*", Viewer: "member", Where: "tenant = :viewer.tenant"}}}

func TestWhatTheDatabaseDefines(t *testing.T) {
	dsn := testserver.StartPostgres(t).NewDatabase(t)
	conformance.Admin{DB: conformance.Connect(t, "pgx", dsn)}.Run(t,
		"CREATE EXTENSION citext", "CREATE SCHEMA shop",
		"CREATE DOMAIN whole AS integer", "CREATE DOMAIN seats AS whole",
		"CREATE TYPE point2 AS (lat numeric, lon numeric)", "CREATE TYPE address AS (city text, at point2)",
		"CREATE TABLE shop.users (id int PRIMARY KEY, tenant text, email citext, seats seats, home address, note text, prefs json)",
		"INSERT INTO shop.users VALUES (1, 'acme', 'Ann@Example.com', 7, ('Leeds', (53.8, -1.5)), 'PG_VERSION', '{}')",
		"CREATE FUNCTION shop.lower(integer) RETURNS text LANGUAGE sql RETURN 'overload'",
		"CREATE FUNCTION shop.round(integer) RETURNS integer LANGUAGE sql RETURN 9000",
		`CREATE FUNCTION shop."coalesce"(integer) RETURNS integer LANGUAGE sql RETURN 9000`,
		`CREATE FUNCTION shop."substring"(integer, integer) RETURNS integer LANGUAGE sql RETURN 9000`,
		"CREATE FUNCTION shop.city(text) RETURNS text LANGUAGE sql RETURN 'overload'",
		"CREATE ROLE reader LOGIN PASSWORD 'reader'", "REVOKE USAGE ON SCHEMA public FROM PUBLIC",
		"GRANT USAGE ON SCHEMA shop TO reader", "GRANT SELECT ON shop.users TO reader")
	e := openDB(t, dsn, postgres.WithSchemas("shop"))

	conformance.Expect(t, e, sqlguard.Config{}, map[string]string{
		"SELECT count(*) FROM users WHERE email = 'ann@example.com'": "1",
		"SELECT replace(email, 'ann', 'bo') FROM users":              "bo@Example.com",
		"SELECT seats / 2 FROM users":                                "3, with a warning",

		"SELECT round(id), coalesce(id), substring(note FROM 4) FROM users": "1, 1, VERSION",
		"SELECT lower(id) FROM users":                                       "failed: postgres: ERROR: function pg_catalog.lower(integer) does not exist...",
		`SELECT"coalesce"(id) FROM users`:                                   "failed: postgres: ERROR: function pg_catalog.coalesce(integer)...",
		"SELECT substring(id, 1) FROM users":                                "failed: postgres: ERROR: function pg_catalog.substring(integer, integer)...",

		"SELECT (home).city, ((u.home).at).lat, (home).at.lon FROM users u": "Leeds, 53.8, -1.5",
		"SELECT (note).pg_read_file FROM users":                             "refused: ...",
		"SELECT (note).city FROM users":                                     "refused: ...",
		"SELECT (home).city FROM (SELECT note AS home FROM users) u":        "refused: ...",
		"SELECT (home).city.city FROM users":                                "refused: ...",
	})
	conformance.Expect(t, e, sqlguard.Config{Functions: []string{"round"}}, map[string]string{"SELECT round(id) FROM users": "9000"})
	hostsOwn := sqlguard.Config{Scopes: []sqlguard.Scope{{Table: "users", Viewer: "member", Where: "round(id) = 9000"}}}
	conformance.Expect(t, e, hostsOwn, map[string]string{"SELECT round(id) FROM users": "1"})
	conformance.Expect(t, e, byTenant, map[string]string{
		"SELECT note, count(prefs) FROM users GROUP BY id ORDER BY seats":                       "PG_VERSION, 1",
		"SELECT id AS n, (SELECT u.note), rank() OVER (ORDER BY email) FROM users u GROUP BY 1": "1, PG_VERSION, 1",
		"SELECT id AS n, note FROM users GROUP BY n HAVING seats > 1":                           "1, PG_VERSION",
		"SELECT note FROM users GROUP BY ROLLUP (id)":                                           "failed: ...",
		"SELECT note FROM users GROUP BY tenant":                                                "failed: ...",
	})

	if names, err := e.Schemas(t.Context()); !slices.Equal(names, []string{"shop"}) {
		t.Errorf("got the schemas %q, %v", names, err)
	}
	warnings := openDB(t, as("reader", dsn), postgres.WithSchemas("shop")).Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0], "citext") {
		t.Errorf("a role that cannot see citext's operators is told %q", warnings)
	}
}

func TestScopesKeepPartitionPruning(t *testing.T) {
	dsn := testserver.StartPostgres(t).NewDatabase(t)
	admin := conformance.Admin{DB: conformance.Connect(t, "pgx", dsn)}
	admin.Run(t, "CREATE TABLE sales (tenant text, day date, qty int) PARTITION BY RANGE (day)",
		"CREATE TABLE sales_old PARTITION OF sales FOR VALUES FROM (MINVALUE) TO ('2020-01-01')",
		"CREATE TABLE sales_new PARTITION OF sales FOR VALUES FROM ('2020-01-01') TO (MAXVALUE)")
	config := byTenant
	config.Dialect = sqlguard.Postgres
	config.Schema, _ = openDB(t, dsn).Tables(t.Context())
	g, err := sqlguard.New(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, where := range []string{"day > '2024-01-01'", "day > current_date - 2", "day > '2024-01-01' AND 1 / qty > 0"} {
		q, err := g.CheckFor(sqlguard.Viewer{Kind: "member", Tenant: "acme"}, "SELECT sum(qty) FROM sales WHERE "+where)
		if err != nil {
			t.Fatal(err)
		}
		var plan string
		err = admin.QueryRow("EXPLAIN (FORMAT JSON) "+q.SQL(), q.DriverArgs()...).Scan(&plan)
		if !strings.Contains(plan, "sales_new") || strings.Contains(plan, "sales_old") {
			t.Errorf("%s: %s, %v", where, plan, err)
		}
	}
}

func TestVersion18(t *testing.T) {
	dsn := testserver.StartPostgres18(t).NewDatabase(t)
	newest := target(t, dsn, func(t *testing.T, options ...postgres.Option) *postgres.Engine { return openDB(t, dsn, options...) })
	newest.Absent, newest.Samples = []string{"unaccent"}, 30
	newest.Syntax = strings.Replace(newest.Syntax, "SELECT", "SELECT "+sinceVersion16+",", 1)
	newest.Syntax = strings.Replace(newest.Syntax, "FROM deals", "FROM deals, json_table('1', '$' COLUMNS (n int))", 1)
	conformance.Run(t, newest)

	newest.Exec(t, "CREATE TABLE docs (n int, doc jsonb, twice int GENERATED ALWAYS AS (10 / n) VIRTUAL, tenant text)",
		`INSERT INTO docs (n, doc, tenant) VALUES (1, '{"a": 2.5, "lines": [{"qty": 2}, {"qty": 3}]}', 'acme'), (0, '{}', 'zenith')`,
		"CREATE INDEX ON docs (n)")
	conformance.Expect(t, openDB(t, dsn), byTenant, map[string]string{
		"SELECT " + sinceVersion16 + " FROM docs":                                                                     `1, [1], true, [1], 1, 1, [1], [1], { "a" : 1 }`,
		"SELECT date_add(TIMESTAMPTZ '2026-01-31Z', INTERVAL '1 month'), any_value(n) FROM docs":                      "2026-02-28T00:00:00Z, 1",
		"SELECT json_value(doc, '$.a ? (@ > $least)' PASSING n AS least RETURNING numeric NULL ON EMPTY) FROM docs":   "2.5",
		"SELECT sum(qty), max(i) FROM docs, json_table(doc, '$.lines[*]' AS l COLUMNS (i FOR ORDINALITY, qty int)) t": "5, 2",
		"SELECT count(*) FROM docs WHERE twice > 1":                                                                   "1",
	})
}

const sinceVersion16 = `json_value('[1]'::jsonb, '$[0]'), json_query('1'::jsonb, '$' WITH WRAPPER), json_exists('1'::jsonb, '$' FALSE ON ERROR),
	json_array(1, NULL ABSENT ON NULL), json_scalar(1), json_serialize('1'), json('[1]'), json_arrayagg(1), json_objectagg('a' VALUE 1)`

func TestBehindAPooler(t *testing.T) {
	server := testserver.StartPostgres(t)
	dsn := server.NewDatabase(t)
	e := openDB(t, strings.Replace(dsn, server.Addr, server.StartPooler(t), 1)+"&default_query_exec_mode=exec")
	conformance.Rows(t, e, "SELECT pg_advisory_lock(1)")
	admin := conformance.Admin{DB: conformance.Connect(t, "pgx", dsn)}
	if admin.Count(t, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") > 0 {
		t.Error("a lock outlived its query")
	}
}
