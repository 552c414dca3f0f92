package mysql_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/units"
)

// hostile are a connection's settings that would change what text or values mean.
const hostile = "?multiStatements=true&interpolateParams=true&parseTime=true&loc=Asia%2FKolkata&charset=latin1" +
	"&sql_mode=%27ANSI,NO_BACKSLASH_ESCAPES%27&time_zone=%27%2B05:30%27&sql_select_limit=3"

var values = []conformance.Value{
	{SQL: "123456789012345678901234567890.123456789", Kind: units.Number, Want: "123456789012345678901234567890.123456789"},
	{SQL: "CAST(18446744073709551615 AS UNSIGNED)", Kind: units.Number, Want: "18446744073709551615"},
	{SQL: "CAST(0.1 AS FLOAT)", Kind: units.Number, Want: "0.1"},
	{SQL: "0.1e0 + 0.2e0", Kind: units.Number, Want: "0.30000000000000004"},
	{SQL: "1 / 40000", Kind: units.Number, Want: "0.000025"},
	{SQL: "(WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 1500) SELECT count(*) FROM r)", Kind: units.Number, Want: "1500"},
	{SQL: "x'31'", Kind: units.Opaque},
	{SQL: "DATE '2026-03-31'", Kind: units.Time, Want: "2026-03-31"},
	{SQL: "TIMESTAMP '2026-03-08 02:30:00.25'", Kind: units.Time, Want: "2026-03-08T02:30:00.25"},
	{SQL: "FROM_UNIXTIME(86400)", Kind: units.Time, Want: "1970-01-02T00:00:00"},
	{SQL: "TIME '-100:30:00'", Kind: units.Text, Want: "-100:30:00"},
	{SQL: "(SELECT at FROM other.odd)", Kind: units.Time, Want: "2026-03-31T23:30:00Z"},
	{SQL: "(SELECT zero FROM other.odd)", Kind: units.Opaque},
	{SQL: "(SELECT note FROM other.odd)", Kind: units.Text, Want: "long"},
}

const grammarFunctions = `SELECT st_x(point(1, 2)), st_y(point(1, 2)),
	st_distance(point(1, 2), point(3, 4)), st_distance_sphere(point(1, 2), point(3, 4)),
	ascii('a'), char(97), if(1, 2, 3), insert('a', 1, 1, 'b'), left('a', 1), right('a', 1),
	replace('a', 'a', 'b'), truncate(1.5, 0), avg(1) OVER (), last_value(1) OVER (), row_number() OVER (),
	current_date, current_time, current_timestamp, localtime, localtimestamp, sysdate(), utc_date, utc_time, utc_timestamp,
	date(at), time(at), timestamp(at), year(at), month(at), day(at), hour(at), minute(at), second(at),
	timestampadd(DAY, 1, at), timestampdiff(DAY, at, at), get_format(DATE, 'ISO'), match(note) AGAINST ('long')
	FROM other.odd, json_table('[1]', '$[*]' COLUMNS (n INT PATH '$')) j`

func open(t *testing.T, db *sql.DB, options ...mysql.Option) *mysql.Engine {
	t.Helper()
	e, err := mysql.Open(t.Context(), db, options...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// A flavor is what sets one of the two servers apart.
type flavor struct {
	catalog     string            // lists its functions
	absent      []string          // the allowed functions that it lacks
	bits        conformance.Value // as a subquery gives a BIT column
	byGroup     string            // the outcome of a column outside GROUP BY
	defaultRole string
	readOnly    string // the variable's name
}

func TestMySQL(t *testing.T) {
	t.Parallel()
	testServer(t, testserver.StartMySQL(t), flavor{
		catalog:     "SELECT lower(name), true FROM mysql.help_topic UNION SELECT lower(name), true FROM mysql.help_keyword",
		absent:      []string{"add_months", "json_compact", "json_query", "median", "nvl", "percentile_cont", "percentile_disc", "to_char"},
		byGroup:     "failed: mysql: Error 1055...",
		bits:        conformance.Value{SQL: "(SELECT flags FROM other.odd)", Kind: units.Number, Want: "258"},
		defaultRole: "editor TO writer", readOnly: "transaction_read_only",
	})
}

func TestMariaDB(t *testing.T) {
	t.Parallel()
	testServer(t, testserver.StartMariaDB(t), flavor{
		catalog:     "SELECT lower(`function`), true FROM information_schema.sql_functions",
		byGroup:     "acme",
		bits:        conformance.Value{SQL: "(SELECT flags FROM other.odd)", Kind: units.Opaque},
		absent:      []string{"any_value", "bin_to_uuid", "grouping", "regexp_like", "uuid_to_bin"},
		defaultRole: "editor FOR writer", readOnly: "tx_read_only",
	})
}

func testServer(t *testing.T, server *testserver.MySQL, f flavor) {
	admin := conformance.Admin{DB: conformance.Connect(t, "mysql", server.DSN+"?time_zone=%27%2B00:00%27&sql_mode=%27%27")}
	admin.Run(t, "CREATE DATABASE other",
		"CREATE TABLE other.odd (flags BIT(16), at TIMESTAMP, zero DATE, note TEXT, FULLTEXT (note))",
		"INSERT INTO other.odd VALUES (258, '2026-03-31 23:30:00', '0000-00-00', 'long')",
		"CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM deals; RETURN 1; END")
	single := func(t *testing.T, dsn string) *sql.DB {
		db := conformance.Connect(t, "mysql", dsn)
		db.SetMaxOpenConns(1)
		return db
	}
	target := conformance.Target{
		Dialect: sqlguard.MySQL,
		Open: func(t *testing.T, l sqlguard.Limits) sqlguard.Engine {
			return open(t, single(t, server.DSN+hostile), mysql.WithLimits(l))
		},
		Exec: admin.Run,
		Running: func(t *testing.T, marker string) int {
			return admin.Count(t, "SELECT count(*) FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND instr(info, ?)", marker)
		},
		Catalog: admin.Catalog(f.catalog),
		Syntax:  grammarFunctions,
		Absent:  f.absent,
		Refused: []string{
			"SELECT wipe()",
			"SELECT * FROM deals FOR UPDATE",
			"SELECT 1 INTO OUTFILE 'leak'",
			"WITH one AS (SELECT 1) SELECT * FROM one INTO DUMPFILE 'leak'",
			"SELECT 1 /*!INTO OUTFILE 'leak'*/",
			"SELECT 1 /*M!INTO OUTFILE 'leak'*/",
			"SELECT 1 --1 INTO OUTFILE 'leak'",
			"SELECT 1 /*!*/",
			"SELECT /*+ MAX_EXECUTION_TIME(0) */ 1",
			"/*!DROP TABLE deals*/",
			"SET STATEMENT max_statement_time = 0 FOR SELECT 1",
			"LOCK TABLES deals WRITE",
		},
		Values:  append(slices.Clone(values), f.bits),
		Samples: 100,
	}
	conformance.Run(t, target)

	t.Run("LostConnection", func(t *testing.T) {
		conformance.LostConnection(t, target, server.Addr, func(addr string) sqlguard.Engine {
			return open(t, single(t, strings.Replace(server.DSN, server.Addr, addr, 1)), mysql.WithLimits(sqlguard.Limits{Timeout: 2 * time.Second}))
		})
	})
	t.Run("Values as text", func(t *testing.T) {
		const want = "258, 2026-03-31T23:30:00Z, not a date, long"
		if got := conformance.Rows(t, open(t, single(t, server.DSN), mysql.WithSchemas("other", "test")), "SELECT * FROM odd"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
	t.Run("Leaves no state", func(t *testing.T) {
		db := single(t, server.DSN)
		conformance.Rows(t, open(t, db), "SELECT @kept := 1, GET_LOCK('kept', 0)")
		conformance.Await(t, "a clean connection", func() bool {
			return conformance.Admin{DB: db}.Count(t,
				"SELECT @kept IS NULL AND IS_FREE_LOCK('kept') AND @@sql_mode = @@global.sql_mode AND NOT @@"+f.readOnly) == 1
		})
	})
	t.Run("Newer syntax passes the second reading", func(t *testing.T) {
		const text = "WITH né AS (SELECT n AS `update` FROM thousand) SELECT sum(né.update) OVER (), '; INTO' FROM né LIMIT 1"
		if got := conformance.Rows(t, open(t, admin.DB), text); got != "499500, ; INTO" {
			t.Errorf("got %s", got)
		}
	})
	t.Run("Differences", func(t *testing.T) { testDifferences(t, server, admin, f) })
	t.Run("Accounts", func(t *testing.T) { testAccounts(t, server, admin, f) })
}

func testDifferences(t *testing.T, server *testserver.MySQL, admin conformance.Admin, f flavor) {
	admin.Run(t, "CREATE FUNCTION "+f.absent[0]+"(a INT, b INT) RETURNS INT DETERMINISTIC RETURN 9000")
	const noTables = "failed: mysql: this server has no time zone tables..."
	want := map[string]string{
		"SELECT tenant FROM own_deals GROUP BY closed": f.byGroup,
		`WITH RECURSIVE days (d) AS (SELECT DATE '2023-01-01' UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < '2025-12-31')
			SELECT count(*) FROM days`: "1096",
		"SELECT convert_tz('2026-01-01 12:00', '+00:00', '-05:00')":        "2026-01-01T07:00:00",
		"SELECT convert_tz('2026-01-01 12:00', 'UTC', 'America/New_York')": noTables,
		"SELECT convert_tz(closed, '+00:00', code) FROM deals":             noTables,
	}
	for _, name := range f.absent {
		want["SELECT "+name+"(1, 2)"] = "failed: mysql: this server (version ..."
	}
	e := open(t, conformance.Connect(t, "mysql", server.DSN))
	conformance.Expect(t, e, sqlguard.Config{}, want)
	conformance.Expect(t, e, sqlguard.Config{Functions: f.absent[:1]}, map[string]string{"SELECT " + f.absent[0] + "(1, 2)": "9000"})

	// No function that the server has may be taken for one that it lacks.
	guard, _ := sqlguard.New(sqlguard.Config{Dialect: sqlguard.MySQL})
	for _, name := range guardtest.Functions(sqlguard.MySQL) {
		if q, err := guard.Check("SELECT " + name + "(1)"); err == nil && name != "json_table" && !slices.Contains(f.absent, name) {
			if _, err := e.Run(t.Context(), q); strings.Contains(fmt.Sprint(err), "no built-in function") {
				t.Error(err)
			}
		}
	}
	if names, err := e.Schemas(t.Context()); !slices.Equal(names, []string{"other", "test"}) {
		t.Errorf("got the schemas %q, %v", names, err)
	}
}

func testAccounts(t *testing.T, server *testserver.MySQL, admin conformance.Admin, f flavor) {
	admin.Run(t, "CREATE USER reader IDENTIFIED BY 'reader', writer IDENTIFIED BY 'writer'",
		"GRANT SELECT (id, amount) ON deals TO reader",
		"CREATE ROLE editor", "GRANT SELECT (id), UPDATE (amount) ON deals TO editor",
		"GRANT SELECT ON reps TO writer", "GRANT editor TO writer", "SET DEFAULT ROLE "+f.defaultRole)
	as := func(user string) *sql.DB {
		return conformance.Connect(t, "mysql", user+":"+user+"@tcp("+server.Addr+")/test")
	}
	for db, want := range map[*sql.DB]string{admin.DB: "can do more than read", as("writer"): "has UPDATE", as("reader"): ""} {
		if got := strings.Join(open(t, db).Warnings(), ""); !strings.Contains(got, want) || (want == "") != (got == "") {
			t.Errorf("got the warning %q, want %q", got, want)
		}
	}
	reader := open(t, as("reader"))
	if tables, err := reader.Tables(t.Context()); err != nil || len(tables) != 1 || len(tables[0].Columns) != 2 {
		t.Errorf("an account that may read two columns sees %+v, %v", tables, err)
	}
	admin.Run(t, "CREATE TABLE other.teams (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES other.teams (id))",
		"GRANT SELECT ON other.* TO reader")
	tables, err := open(t, as("reader"), mysql.WithSchemas("other")).Tables(t.Context())
	if err != nil || len(tables) != 2 || len(tables[1].PrimaryKey)+len(tables[1].ForeignKeys) != 2 {
		t.Errorf("an account that may only read sees the keys of %+v, %v", tables, err)
	}
	if _, err := reader.Run(t.Context(), guardtest.Unchecked(sqlguard.MySQL, "SELECT code FROM deals")); err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
		t.Errorf("a column without a grant: got %v", err)
	}
	for name, db := range map[string]*sql.DB{
		"a wrong password": as("nobody"),
		"no database":      conformance.Connect(t, "mysql", strings.TrimSuffix(server.DSN, "test")),
		"nil":              nil,
	} {
		if _, err := mysql.Open(t.Context(), db); err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
