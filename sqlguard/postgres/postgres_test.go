package postgres_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/units"
)

// hostile are a connection's settings that would change what text or values mean.
const hostile = "&standard_conforming_strings=off&TimeZone=Asia/Kolkata&DateStyle=German" +
	"&IntervalStyle=iso_8601&extra_float_digits=-5"

var values = []conformance.Value{
	{SQL: "123456789012345678901234567890.123456789::numeric", Kind: units.Number, Want: "123456789012345678901234567890.123456789"},
	{SQL: "'-92233720368547758.08'::money", Kind: units.Number, Want: "-92233720368547758.08"},
	{SQL: "0.1::real", Kind: units.Number, Want: "0.1"},
	{SQL: "0.1::float8 + 0.2::float8", Kind: units.Number, Want: "0.30000000000000004"},
	{SQL: "7::smallint", Kind: units.Number, Want: "7"},
	{SQL: "'NaN'::numeric", Kind: units.Opaque},
	{SQL: "'-Infinity'::numeric", Kind: units.Opaque},
	{SQL: "'Infinity'::float8", Kind: units.Opaque},
	{SQL: "'NaN'::real", Kind: units.Opaque},
	{SQL: "'1'::bytea", Kind: units.Opaque},
	{SQL: "'infinity'::date", Kind: units.Opaque},
	{SQL: "INTERVAL '2 days 3 hours 0.000001 seconds'", Kind: units.Number, Want: "183600.000001"},
	{SQL: "INTERVAL '-1 day 1 hour'", Kind: units.Number, Want: "-82800"},
	{SQL: "INTERVAL '-0.5 seconds'", Kind: units.Number, Want: "-0.5"},
	{SQL: "INTERVAL '1 year 2 months 3 days'", Kind: units.Text, Want: "14 months 3 days"},
	{SQL: "DATE '2026-03-31'", Kind: units.Time, Want: "2026-03-31"},
	{SQL: "TIMESTAMP '2026-03-08 02:30:00.25'", Kind: units.Time, Want: "2026-03-08T02:30:00.25"},
	{SQL: "TIMESTAMPTZ '2026-03-31 23:30:00-05'", Kind: units.Time, Want: "2026-04-01T04:30:00Z"},
	{SQL: "TIMESTAMPTZ '2026-03-31 23:30:00Z'::date", Kind: units.Time, Want: "2026-03-31"},
	{SQL: "true", Kind: units.Bool, Want: "true"},
}

func target(t *testing.T, dsn string, open func(*testing.T, ...postgres.Option) *postgres.Engine) conformance.Target {
	admin := conformance.Admin{DB: conformance.Connect(t, "pgx", dsn)}
	return conformance.Target{
		Dialect: sqlguard.Postgres,
		Open:    func(t *testing.T, l sqlguard.Limits) sqlguard.Engine { return open(t, postgres.WithLimits(l)) },
		Exec:    admin.Run,
		Running: func(t *testing.T, marker string) int {
			return admin.Count(t, `SELECT count(*) FROM pg_stat_activity
				WHERE state = 'active' AND backend_type = 'client backend' AND strpos(query, $1) > 0`, marker)
		},
		Catalog: admin.Catalog(`SELECT proname, bool_and(provolatile <> 'v') FROM pg_proc
			WHERE pronamespace = 'pg_catalog'::regnamespace GROUP BY proname`),
		Syntax: `SELECT coalesce(1), greatest(1), least(1), nullif(1, 2), trim('a'), grouping(id),
			current_date, current_time, current_timestamp, localtime, localtimestamp FROM deals GROUP BY id`,
		Absent: strings.Fields(`unaccent any_value array_reverse array_sort casefold crc32 crc32c date_add date_subtract erf erfc gamma
			json json_agg_strict json_array json_arrayagg json_exists json_object_agg_strict json_object_agg_unique json_objectagg
			json_query json_scalar json_serialize json_table json_value jsonb_agg_strict jsonb_object_agg_strict
			jsonb_object_agg_unique lgamma to_bin to_oct uuid_extract_timestamp uuid_extract_version`), // an extension's, and later versions'
		Refused: []string{
			"SELECT * FROM deals FOR UPDATE",
			"SELECT set_config('transaction_read_only', 'off', true)",
			"COPY deals TO STDOUT",
			"DO 'BEGIN DELETE FROM deals; END'",
			"LISTEN news",
			"PREPARE kept AS SELECT 1",
		},
		Values:  values,
		Samples: 100,
	}
}

func openDB(t *testing.T, dsn string, options ...postgres.Option) *postgres.Engine {
	t.Helper()
	e, err := postgres.Open(t.Context(), conformance.Connect(t, "pgx", dsn), options...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func openPool(t *testing.T, dsn string, options ...postgres.Option) *postgres.Engine {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	e, err := postgres.OpenPool(t.Context(), pool, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

// as returns dsn for a role whose password is its name.
func as(role, dsn string) string {
	u, _ := url.Parse(dsn)
	u.User = url.UserPassword(role, role)
	return u.String()
}

func TestConformance(t *testing.T) {
	server := testserver.StartPostgres(t)
	for name, c := range map[string]struct {
		open     func(*testing.T, string, ...postgres.Option) *postgres.Engine
		settings string
	}{
		"DB":   {openDB, hostile},
		"Pool": {openPool, "&pool_max_conns=1&default_query_exec_mode=simple_protocol"},
	} {
		t.Run(name, func(t *testing.T) {
			dsn := server.NewDatabase(t)
			target := target(t, dsn, func(t *testing.T, options ...postgres.Option) *postgres.Engine {
				return c.open(t, dsn+c.settings, options...)
			})
			conformance.Run(t, target)
			conformance.LostConnection(t, target, server.Addr, func(addr string) sqlguard.Engine {
				return c.open(t, strings.Replace(dsn, server.Addr, addr, 1), postgres.WithLimits(sqlguard.Limits{Timeout: 2 * time.Second}))
			})
		})
	}
}

func TestLeavesNoState(t *testing.T) {
	db := conformance.Connect(t, "pgx", testserver.StartPostgres(t).NewDatabase(t)+hostile)
	db.SetMaxOpenConns(1)
	admin := conformance.Admin{DB: db}
	admin.Run(t, "CREATE TABLE deals AS SELECT 7 AS id", "CREATE TEMP TABLE deals AS SELECT 9 AS id")
	e, err := postgres.Open(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	const state = `SELECT hashtext(concat(pg_backend_pid(), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'),
		(SELECT count(*) FROM pg_largeobject_metadata), string_agg(setting, ',' ORDER BY name))) FROM pg_settings`
	before := admin.Count(t, state)
	conformance.Rows(t, e, "SELECT set_config('work_mem', '99MB', false), pg_advisory_lock(1)")
	if got := conformance.Rows(t, e, "SELECT id FROM deals"); got != "7" {
		t.Errorf("got %s from a temporary table, want 7", got)
	}
	if admin.Count(t, state) != before {
		t.Error("the connection was replaced, or its settings or locks changed")
	}
}

func TestOpen(t *testing.T) {
	dsn := testserver.StartPostgres(t).NewDatabase(t)
	conformance.Admin{DB: conformance.Connect(t, "pgx", dsn)}.Run(t,
		`CREATE SCHEMA "Sales ""EU"""`, `CREATE TABLE "Sales ""EU""".deals AS SELECT 1 AS id`,
		"CREATE TABLE deals AS SELECT 2 AS id, 3 AS pay", "CREATE TABLE private (id int)",
		"CREATE ROLE reader LOGIN PASSWORD 'reader'", "CREATE ROLE writer LOGIN PASSWORD 'writer'",
		"GRANT SELECT (id) ON deals TO reader", "GRANT UPDATE (pay) ON deals TO writer")

	for dsn, want := range map[string]string{dsn: "superuser", as("writer", dsn): "change deals", as("reader", dsn): ""} {
		if got := strings.Join(openDB(t, dsn).Warnings(), ""); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("got the warning %q, want %q", got, want)
		}
	}
	tables, err := openDB(t, as("reader", dsn)).Tables(t.Context())
	if err != nil || len(tables) != 1 || len(tables[0].Columns) != 1 {
		t.Errorf("a role that may read one column sees %+v, %v", tables, err)
	}
	e := openDB(t, dsn, postgres.WithSchemas("public", `Sales "EU"`))
	if tables, _ := e.Tables(t.Context()); len(tables) != 3 || tables[0].Schema != "public" {
		t.Errorf("two schemas list %+v", tables)
	}
	if got := conformance.Rows(t, openDB(t, dsn, postgres.WithSchemas(`Sales "EU"`, "public")), "SELECT id FROM deals"); got != "1" {
		t.Errorf("got %s, want the first schema's row", got)
	}
	_, err = postgres.Open(t.Context(), conformance.Connect(t, "pgx", as("nobody", dsn)))
	if err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
		t.Errorf("a wrong password: got %v", err)
	}
	if _, err := postgres.Open(t.Context(), nil); err == nil {
		t.Error("a nil database was accepted")
	}
}
