package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func TestAStatementHasABudgetAndTheHostHasNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	host := createFile(t, path, "CREATE TABLE t (x)")
	e, err := sqlite.Open(path, sqlite.WithMemory(16<<20), sqlite.WithLimits(sqlguard.Limits{Timeout: time.Minute}))
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	const wide = "printf('%1000d', i)"
	for text, want := range map[string]string{
		"SELECT " + strings.Repeat("max(printf('%900000d', 1) || random()), ", 12) + "1": "out of memory",
		endless + "SELECT median(i) FROM n":                                              "out of memory",
		endless + "SELECT " + wide + " FROM n ORDER BY 1":                                "temporary files",
		endless + "SELECT count(DISTINCT " + wide + ") FROM n":                           "temporary files",
	} {
		_, err := unguarded(e, text)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, sqlguard.ErrUnavailable) {
			t.Errorf("%.90s: got %v, want %q", text, err, want)
		}
	}
	sorted := func(rows int) string {
		return fmt.Sprintf("%sSELECT count(*) FROM (SELECT %s FROM (SELECT i FROM n LIMIT %d) GROUP BY 1)", endless, wide, rows)
	}
	if got := conformance.Rows(t, e, sorted(5000)); got != "5000" {
		t.Errorf("a sort that spills within the budget gave %s", got)
	}
	for _, text := range []string{sorted(40000), "SELECT length(randomblob(300000000 / 4))", "SELECT instr(zeroblob(90000), zeroblob(90000))"} {
		if err := host.QueryRow(text).Scan(new(int)); err != nil {
			t.Errorf("on the host's connection, %.60s: %v", text, err)
		}
	}
}

// over selects from endless rows, each with a text s of size repeats of unit.
func over(unit string, size int, expression string) string {
	return fmt.Sprintf("%s, big AS MATERIALIZED (SELECT replace(printf('%%%ds', ''), ' ', '%s') AS s) SELECT max(%s) FROM big CROSS JOIN n",
		endless, size, unit, strings.ReplaceAll(expression, "$s", "iif(i, s, 0)"))
}

// Left to SQLite, most of these would go on for minutes after an interrupt.
var slowStatements = map[string]string{
	"ltrim":        over("a", 500_000, "ltrim($s, replace(s, 'a', 'b') || 'a')"),
	"short ltrim":  over("a", 500_000, "ltrim($s, printf('%130s', '') || 'a')"),
	"instr":        over("a", 1_000_000, "instr($s, substr(s, 500000) || 'b')"),
	"like":         over("a", 1_000_000, strings.Repeat("($s LIKE '%' || substr(s, 1, 60) || 'b%') + ", 8)+"1"),
	"many parses":  over("1", 900_000, "(SELECT 0"+strings.Repeat(" + s", 140)+" + i)"),
	"more parses":  over("1", 200_000, "(SELECT 0"+strings.Repeat(" + s", 400)+" + i)"),
	"most parses":  over("1", 8000, "max(i"+strings.Repeat(", 0"+strings.Repeat(" + s", 500), 40)+")"),
	"json lookups": over("1,", 250_000, "json_extract('[' || $s || '1]'"+strings.Repeat(", '$[#-1]'", 120)+")"),
	"sort":         endless + "SELECT random() FROM n ORDER BY 1",
}

// overrun returns how long a statement keeps the engine's one place after its deadline.
func overrun(tb testing.TB, e *sqlite.Engine, text string) time.Duration {
	ctx, cancel := context.WithTimeout(tb.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := e.Run(ctx, guardtest.Unchecked(sqlguard.SQLite, text)); !errors.Is(err, context.DeadlineExceeded) && !strings.Contains(fmt.Sprint(err), "too long to search") {
		tb.Fatalf("got %v", err)
	}
	returned := time.Now()
	ctx, cancel = context.WithTimeout(tb.Context(), 20*time.Second) // no measure of speed
	defer cancel()
	if _, err := e.Run(ctx, guardtest.Unchecked(sqlguard.SQLite, "SELECT 1")); err != nil {
		tb.Fatalf("the next statement: %v", err)
	}
	return time.Since(returned)
}

func TestWorkStopsAtTheDeadline(t *testing.T) {
	for name, text := range slowStatements {
		t.Run(name, func(t *testing.T) {
			overrun(t, openScript(t, "CREATE TABLE t (x)", sqlguard.Limits{Concurrent: 1}), text)
		})
	}
}

func BenchmarkOverrun(b *testing.B) {
	for name, text := range slowStatements {
		b.Run(name, func(b *testing.B) {
			e := openScript(b, "CREATE TABLE t (x)", sqlguard.Limits{Concurrent: 1})
			var worst time.Duration
			for b.Loop() {
				worst = max(worst, overrun(b, e, text))
			}
			b.ReportMetric(worst.Seconds(), "s-late")
		})
	}
}

func TestBoundedFunctionsGiveSQLitesOwnResults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	host := createFile(t, path, `CREATE TABLE v (x);
		INSERT INTO v VALUES (NULL), (''), ('a'), ('Éa%a'), ('_A%'), ('[a-c]*'), (11), (1.10), (x'6161'), ('61 61'), ('a' || char(0) || 'b')`)
	e := openFile(t, path, sqlguard.Limits{})
	for _, call := range []string{
		"trim(a.x, b.x)", "ltrim(a.x, b.x)", "rtrim(a.x, b.x)", "trim(a.x)", "instr(a.x, b.x)", "replace(a.x, b.x, a.x)", "unhex(a.x, b.x)",
		"a.x LIKE b.x", "a.x LIKE b.x ESCAPE 'a'", "a.x GLOB b.x",
		"json_array(json_patch(json_object('a', quote(a.x)), json_object('b', quote(b.x))))", "jsonb_patch('{}', json_object('b', quote(b.x)))",
	} {
		text := "SELECT group_concat(quote(" + call + ")) FROM v a, v b"
		var want string
		if err := host.QueryRow(text).Scan(&want); err != nil {
			t.Fatal(err)
		}
		if got := conformance.Rows(t, e, text); got != want {
			t.Errorf("%s gave\n%s, want\n%s", call, got, want)
		}
	}
	if _, err := unguarded(e, "SELECT 'a' LIKE 'a' ESCAPE 'xy'"); err == nil || !strings.Contains(err.Error(), "single character") {
		t.Errorf("got %v, want SQLite's own error", err)
	}
}

func BenchmarkLike(b *testing.B) {
	const text = "SELECT count(*) FROM t WHERE x LIKE '%er 77%'"
	path := filepath.Join(b.TempDir(), "test.db")
	host := createFile(b, path, "CREATE TABLE t AS "+endless+"SELECT 'customer ' || i AS x FROM n LIMIT 200000")
	e := openFile(b, path, sqlguard.Limits{})
	var own, bounded time.Duration
	for b.Loop() {
		start := time.Now()
		err := host.QueryRow(text).Scan(new(int))
		own += time.Since(start)
		start = time.Now()
		if _, failed := unguarded(e, text); err != nil || failed != nil {
			b.Fatal(err, failed)
		}
		bounded += time.Since(start)
	}
	b.ReportMetric(float64(bounded)/float64(own), "x-driver")
}
