package cli

import (
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// A loggedShop has a warehouse, and three answers about it in a log.
type loggedShop struct {
	data string
	db   *sql.DB
	keys []string
}

const hostileQuestion = "And East?\x1b[2J\u009b"

func newLoggedShop(t *testing.T, log *answerlog.Log) loggedShop {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s := loggedShop{data: filepath.Join(t.TempDir(), "shop.db")}
	var err error
	s.db, err = sql.Open("sqlite3", s.data)
	check(err)
	t.Cleanup(func() { s.db.Close() })
	_, err = s.db.Exec(`CREATE TABLE deals (region TEXT, won_usd INTEGER); INSERT INTO deals VALUES ('West', 1200), ('East', 700)`)
	check(err)
	engine, err := sqlite.Open(s.data)
	check(err)
	defer engine.Close()
	gate, err := readback.New(readback.Config{Warehouse: engine, OnAnswer: log.Record})
	check(err)
	for _, turn := range [][3]string{
		{"ann", "What did West win?", "For kim@example.com: West won $1,200."},
		{"bob@example.com", hostileQuestion, "East won $700."},
		{"ann", "And in all?", "West won $9,876."},
	} {
		request := readback.Request{Viewer: readback.Viewer{ID: turn[0]}, Question: turn[1]}
		answer, err := gate.Answer(t.Context(), request, func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
			_, err := a.Turn.Query(ctx, "SELECT region, won_usd FROM deals")
			return readback.Draft{Text: turn[2]}, err
		})
		check(err)
		s.keys = append(s.keys, answerlog.Key(answer))
	}
	return s
}

func TestLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answers.db")
	log, err := answerlog.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close() // the service is still running
	shop := newLoggedShop(t, log)
	run := func(args ...string) invocation {
		got := invoke(t, "", append(append([]string{"log"}, args...), "--log", path)...)
		if strings.ContainsAny(got.out, "\x1b\u009b") || strings.Contains(got.out, "@example") {
			t.Errorf("%q printed a control or an identifier: %q", args, got.out)
		}
		return got
	}

	for flags, want := range map[string]int{
		"": 3, "--limit 1": 1, "--viewer ann": 2, "--viewer bob@example.com": 1, "--tenant other": 0,
		"--outcome refused": 1, "--since 1h": 3, "--before 2001-01-01": 0,
	} {
		if got := run(strings.Fields("list --json " + flags)...); got.status != exitPassed || strings.Count(got.out, "\n") != want {
			t.Errorf("list %s: want %d lines, got %+v", flags, want, got)
		}
	}
	run("list").expect(t, exitPassed, shop.keys[0][:10], "What did West win?", "refused")
	run("show", shop.keys[0][:8]).expect(t, exitPassed, "West won [$1,200 ✓]", "SELECT region, won_usd FROM deals", "read back")
	run("show", shop.keys[2]).expect(t, exitPassed, "could not verify", "✗ $9,876")

	var second answerlog.Entry
	if err := json.Unmarshal([]byte(strings.Split(run("export").out, "\n")[1]), &second); err != nil || second.Question != hostileQuestion {
		t.Errorf("exported %+v, %v", second, err)
	}

	run("check", "--data", shop.data).expect(t, exitRejected, "holds 1, fails 0, unchecked 1, no figures 1", "give --viewer")
	run("check", "--data", shop.data, "--viewer", "bob@example.com").expect(t, exitPassed, "holds 1")
	if _, err := shop.db.Exec("UPDATE deals SET won_usd = 1350 WHERE region = 'West'"); err != nil {
		t.Fatal(err)
	}
	run("check", "--data", shop.data, shop.keys[0]).expect(t, exitRejected, "fails 1", "stale", "$1,350")
	run("check", "--data", shop.data, "--json", shop.keys[0]).expect(t, exitRejected, `"verdict":"fails"`)

	run("show").expect(t, exitUsage, "give one key")
	run("show", "zzz").expect(t, exitUsage, "no answer")
	run("list", "--outcome", "nope").expect(t, exitUsage, "verified")
	run("list", "--since", "March").expect(t, exitUsage, "24h")
	invoke(t, "", "log", "list", "--log", shop.data).expect(t, exitUsage, "not an answer log")
	invoke(t, "", "log", "list", "--log", path+"x").expect(t, exitUsage, "answers.dbx")
	if _, err := os.Stat(path + "x"); err == nil {
		t.Error("listing made a log")
	}
}

func TestLogInPostgres(t *testing.T) {
	url := testserver.StartPostgres(t).NewDatabase(t)
	db, err := sql.Open("pgx", url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	invoke(t, "", "log", "list", "--log", url).expect(t, exitUsage, "not an answer log")
	log, err := answerlog.OpenPostgres(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	shop := newLoggedShop(t, log)
	invoke(t, "", "log", "check", "--log", url, "--data", shop.data, shop.keys[0][:8]).expect(t, exitPassed, "holds 1")
}

func TestLogCallsNothingVerifiedThatWasNotChecked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answers.db")
	log, err := answerlog.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	gate, err := readback.New(readback.Config{NoWarehouse: true, OnAnswer: log.Record})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := gate.Answer(t.Context(), readback.Request{}, func(context.Context, readback.Attempt) (readback.Draft, error) {
		return readback.Draft{Text: "Sales are strong."}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"log", "list"}, {"log", "show", answerlog.Key(answer)}} {
		if got := invoke(t, "", append(args, "--log", path)...); strings.Contains(got.out, "verified") || !strings.Contains(got.out, "nothing to check") {
			t.Errorf("%s: %+v", args, got)
		}
	}
}
