package dburl

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func mustOpen(t *testing.T, url string, want sqlguard.Dialect, warnings int) {
	t.Helper()
	e, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := e.Tables(t.Context()); err != nil || e.Dialect() != want || len(e.Warnings()) != warnings {
		t.Errorf("got a %s engine, warnings %q, %v", e.Dialect(), e.Warnings(), err)
	}
	if err := e.Close(); err != nil {
		t.Error(err)
	}
	if _, err := e.Tables(t.Context()); err == nil {
		t.Error("a closed engine still works")
	}
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for name, content := range map[string]string{"empty.db": "", "deals.csv": "a\n1\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, url := range []string{"sqlite:empty.db", "sqlite://empty.db", "SQLite://" + filepath.Join(dir, "empty.db")} {
		mustOpen(t, url, sqlguard.SQLite, 0)
	}
	if _, err := Open(t.Context(), "sqlite:missing.db"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: got %v", err)
	}
	if slices.Contains(sql.Drivers(), "duckdb") {
		mustOpen(t, "duckdb:.", sqlguard.DuckDB, 0)
	} else if _, err := Open(t.Context(), "duckdb:."); err == nil || !strings.Contains(err.Error(), "-tags duckdb") {
		t.Errorf("without the driver: got %v", err)
	}
}

func TestPostgres(t *testing.T) {
	url := testserver.StartPostgres(t).NewDatabase(t)
	mustOpen(t, url, sqlguard.Postgres, 1)

	e, err := Open(t.Context(), url+"&readback_timeout=90s")
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	guard, _ := sqlguard.New(sqlguard.Config{Dialect: sqlguard.Postgres, Functions: []string{"current_setting"}})
	q, err := guard.Check("SELECT current_setting('statement_timeout')")
	if err != nil {
		t.Fatal(err)
	}
	if r, err := e.Run(t.Context(), q); err != nil || r.Rows[0][0].String() != "90s" {
		t.Errorf("the server's timeout is %v, %v", r.Rows, err)
	}
}

func TestMySQL(t *testing.T) {
	server := testserver.StartMariaDB(t)
	account, _, _ := strings.Cut(server.DSN, "@")
	mustOpen(t, "mysql://"+account+"@"+server.Addr+"/test?timeout=5s", sqlguard.MySQL, 1)
	user, password, _ := strings.Cut(account, ":")
	t.Setenv("MYSQL_PWD", password)
	mustOpen(t, "mariadb://"+user+"@"+server.Addr+"/test", sqlguard.MySQL, 1)
}

// hangingUp returns the address of a server that drops every connection.
func hangingUp(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			conn.Close()
		}
	}()
	return l.Addr().String()
}

func TestNoErrorHoldsASecret(t *testing.T) {
	dead := hangingUp(t)
	echo := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, "wrong: "+password, http.StatusUnauthorized)
	}))
	defer echo.Close()
	echoing := echo.Listener.Addr().String() + "/c/s?SSLVerification=NONE"
	for url, want := range map[string]string{
		"postgres://u:hunter2@" + dead + "/d":                 "unavailable",
		"postgres://u@" + dead + "/d?password=hunter2":        "unavailable",
		"mysql://u:hunter2@" + dead + "/d":                    "unavailable",
		"postgres://u@" + dead + "/d?password=hunter2&port=x": "port",
		"mysql://u:hunter2@" + dead + "/d?tls=nonsense":       "nonsense",
		"trino+https://u:hunter2@" + dead + "/c/s":            "unavailable",
		"mysql://u:hunter2@" + dead + "/d?readback_timeout=9": "length of time",
		"trino://u:hunter2@" + dead + "/c/s":                  "TLS",
		"trino+https://u:hunter2@" + echoing:                  "wrong: xxxxx",
		`trino+https://u:hunter2%22%5C@` + echoing:            "wrong: xxxxx",
		"postgres://u:hunter2%zz@" + dead + "/d":              "malformed",
		"postgres://" + dead + "/hunter2@" + dead + "/d":      "malformed",
		"postgres://" + dead + "#hunter2@" + dead + "/d":      "malformed",
		"mysql://u:hunter2@/d":                                "needs a host",
		"sqlite://u:hunter2@x/d":                              "takes a path",
		"oracle://u:hunter2@" + dead:                          "starts with",
		"u:hunter2@tcp(" + dead + ")/d":                       "starts with",
		"password=hunter2":                                    "starts with",
	} {
		_, err := Open(t.Context(), url)
		if message := fmt.Sprintf("%+v", err); strings.Contains(message, "hunter") || !strings.Contains(message, want) {
			t.Errorf("%s: got %s, want %q and no secret", url, message, want)
		}
		if errors.Is(err, sqlguard.ErrUnavailable) != (want == "unavailable") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestPostgresBehindPgBouncer(t *testing.T) {
	server := testserver.StartPostgres(t)
	url := strings.Replace(server.NewDatabase(t), server.Addr, server.StartPooler(t), 1)
	guard, _ := sqlguard.New(sqlguard.Config{Dialect: sqlguard.Postgres})
	for range 4 { // each client meets what those before it left on the pooler's connections
		e, err := Open(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		if _, err := e.Tables(t.Context()); err != nil {
			t.Fatal(err)
		}
		for n := range int64(3) {
			q, _ := guard.Check("SELECT abs(1 / $1::int)", units.NumberCell(units.Int(n)))
			if _, err := e.Run(t.Context(), q); (n == 0) != strings.Contains(fmt.Sprint(err), "by zero") || n > 0 && err != nil {
				t.Fatalf("dividing by %d: %v", n, err)
			}
		}
	}
}
