package sqlite_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
	"github.com/readbackgo/readback-go/units"
)

// createFile makes a database at path, and returns a connection that can write.
func createFile(t testing.TB, path, script string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path}).String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
	return db
}

func openFile(t testing.TB, path string, l sqlguard.Limits) *sqlite.Engine {
	t.Helper()
	e, err := sqlite.Open(path, sqlite.WithLimits(l))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func openScript(t testing.TB, script string, l sqlguard.Limits) *sqlite.Engine {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	createFile(t, path, script)
	return openFile(t, path, l)
}

func unguarded(e *sqlite.Engine, text string) (sqlguard.Result, error) {
	return e.Run(context.Background(), guardtest.Unchecked(sqlguard.SQLite, text))
}

func TestHoldsWithoutTheGuard(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "test.db")
	createFile(t, path, "CREATE TABLE deals (amount); INSERT INTO deals VALUES (1)")
	before, _ := os.ReadFile(path)
	e := openFile(t, path, sqlguard.Limits{})
	if _, err := e.Tables(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"DELETE FROM deals",
		"WITH x AS (SELECT 1) INSERT INTO deals SELECT * FROM x",
		"CREATE TEMP TABLE deals (amount)",
		"CREATE TEMP VIEW deals AS SELECT 9",
		"PRAGMA query_only = 0",
		"BEGIN",
		"SAVEPOINT s",
		"VACUUM",
		"VACUUM INTO '" + filepath.Join(dir, "copy.db") + "'",
		"ATTACH '" + path + "' AS again",
		"ATTACH ':memory:' AS scratch",
		"SELECT sql FROM sqlite_master",
		"SELECT count(*) FROM SQLITE_SCHEMA",
		"SELECT * FROM pragma_database_list",
		"SELECT * FROM pragma_table_xinfo('deals')",
		"SELECT load_extension('x')",
		"SELECT fts3_tokenizer('simple')",
		"SELECT length(zeroblob(2000000) || 'x')",
		"SELECT ?",
		"SELECT median('ten')", "SELECT percentile_cont(1, 50)",
		"", "-- nothing", ";", "\x00SELECT 1",
	} {
		if _, err := unguarded(e, text); err == nil || errors.Is(err, sqlguard.ErrUnavailable) {
			t.Errorf("%s: got %v, want a refusal", text, err)
		}
	}
	for _, text := range []string{"SELECT 7; DELETE FROM deals", "SELECT 7; -- note"} {
		if r, err := unguarded(e, text); err != nil || len(r.Rows) != 1 {
			t.Errorf("%s: got %v, %v; want the first statement's row", text, r.Rows, err)
		}
	}
	after, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); len(files) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the folder changed: %v", files)
	}
}

func TestCellsIgnoreDeclaredTypes(t *testing.T) {
	e := openScript(t, `CREATE TABLE t (day DATE, at TIMESTAMP, flag BOOLEAN);
		INSERT INTO t VALUES ('Q3', 1700000000, 7), ('2026-03-31', '2026-03-31 23:30:00-05:00', NULL)`, sqlguard.Limits{})
	r, err := unguarded(e, "SELECT * FROM t UNION ALL SELECT 4200000, x'00', 1e999")
	if err != nil {
		t.Fatal(err)
	}
	number := func(n int64) units.Cell { return units.NumberCell(units.Int(n)) }
	for i, want := range [][]units.Cell{
		{units.TextCell("Q3"), number(1700000000), number(7)},
		{units.TimeCell("2026-03-31"), units.TimeCell("2026-03-31 23:30:00-05:00"), {}},
		{number(4200000)},
	} {
		for j := range want {
			if got := r.Rows[i][j]; got.Kind() != want[j].Kind() || !got.Equal(want[j]) {
				t.Errorf("row %d, column %d: got %v, want %v", i, j, got, want[j])
			}
		}
	}
	if last := r.Rows[2]; last[1].Kind() != units.Opaque || last[2].Kind() != units.Opaque {
		t.Errorf("a blob and infinity gave %v", last[1:])
	}
}

func TestFunctions(t *testing.T) {
	e := openScript(t, "CREATE TABLE t (x)", sqlguard.Limits{})
	for call, want := range map[string]string{
		"floor(-1.5)": "-2.0", "ceil(9007199254740993)": "9007199254740993", "trunc('2.7')": "2.0",
		"sqrt(16)": "4.0", "sqrt(-1)": "NULL", "sqrt('inf')": "NULL", "floor(NULL)": "NULL",
		"pow(2, 10)": "1024.0", "pow(NULL, 0)": "NULL", "mod(7, 0)": "NULL", "mod(-7, 2)": "-1.0",
		"ln(0)": "NULL", "log(1000)": "3.0", "log10(1e15)": "15.0", "log(2, 8)": "3.0", "degrees(pi())": "180.0",
		"(SELECT median(value) FROM json_each('[9, 1, null, 2, 4]'))":       "3.0",
		"(SELECT percentile(value, 75) FROM json_each('[1, 2, 4]'))":        "3.0",
		"(SELECT percentile_cont(value, 1) FROM json_each('[1, 2, 4]'))":    "4.0",
		"(SELECT percentile_disc(value, 0.75) FROM json_each('[1, 2, 4]'))": "2.0",
		"(SELECT median(x) FROM t)":                                         "NULL",
		"(SELECT sum(value) FROM json_each('[1, 2]'))":                      "3",
	} {
		r, err := unguarded(e, "SELECT quote("+call+")")
		if err != nil || r.Rows[0][0].String() != want {
			t.Errorf("%s = %v, %v; want %s", call, r.Rows, err, want)
		}
	}
}

func TestByteLimitCuts(t *testing.T) {
	e := openScript(t, "CREATE TABLE t (x); INSERT INTO t VALUES (1), (2), (3)", sqlguard.Limits{Bytes: 2500})
	r, err := unguarded(e, "SELECT printf('%1000d', x) FROM t")
	if err != nil || len(r.Rows) != 2 || !r.Cut {
		t.Errorf("got %d rows, cut %t, %v; want 2, cut", len(r.Rows), r.Cut, err)
	}
}

func TestLockedFileIsUnavailable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	writer := createFile(t, path, "CREATE TABLE t (x)")
	writer.SetMaxOpenConns(1)
	e := openFile(t, path, sqlguard.Limits{Timeout: time.Second})
	for _, step := range []struct {
		writer string
		want   error
	}{{"BEGIN EXCLUSIVE", sqlguard.ErrUnavailable}, {"COMMIT", nil}} {
		if _, err := writer.Exec(step.writer); err != nil {
			t.Fatal(err)
		}
		if _, err := unguarded(e, "SELECT * FROM t"); !errors.Is(err, step.want) {
			t.Errorf("after %s: got %v, want %v", step.writer, err, step.want)
		}
	}
}

func TestTables(t *testing.T) {
	e := openScript(t, `PRAGMA journal_mode = WAL;
		CREATE TABLE "odd ""name" (id INTEGER PRIMARY KEY AUTOINCREMENT, twice INT AS (id * 2));
		CREATE TABLE gone (x); CREATE VIEW broken AS SELECT x FROM gone; DROP TABLE gone`, sqlguard.Limits{})
	tables, err := e.Tables(t.Context())
	if err != nil || len(tables) != 1 || tables[0].Name != `odd "name` || len(tables[0].Columns) != 2 {
		t.Errorf("got %+v, %v", tables, err)
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	odd := filepath.Join(dir, "50% of é?mode=rw#.db")
	createFile(t, odd, "CREATE TABLE t (x)")
	if _, err := unguarded(openFile(t, odd, sqlguard.Limits{}), "SELECT * FROM t"); err != nil {
		t.Errorf("a name with URI syntax: %v", err)
	}
	if _, err := sqlite.Open(filepath.Join(dir, "missing.db")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	text := filepath.Join(dir, "deals.csv")
	if err := os.WriteFile(text, bytes.Repeat([]byte("a,b\n"), 100), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{text: "not a database", dir: "not a file"} {
		if _, err := sqlite.Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := sqlite.Open(odd, sqlite.WithLimits(sqlguard.Limits{Rows: -1})); err == nil {
		t.Error("a negative limit was accepted")
	}
}

func TestAnEngineThatWasNotOpenedIsAnError(t *testing.T) {
	for _, e := range []*sqlite.Engine{nil, {}} {
		if _, err := e.Tables(t.Context()); !errors.Is(err, sqlguard.ErrUnavailable) || e.Close() == nil {
			t.Errorf("got %v", err)
		}
	}
}
