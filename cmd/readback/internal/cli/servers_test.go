package cli

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/testserver"
)

func TestCheckAndEvalGateOnServers(t *testing.T) {
	for name, start := range map[string]func(*testing.T) (driver, dsn, url string){
		"postgres": func(t *testing.T) (string, string, string) {
			url := testserver.StartPostgres(t).NewDatabase(t)
			return "pgx", url, url
		},
		"mysql": func(t *testing.T) (string, string, string) {
			server := testserver.StartMariaDB(t)
			account, _, _ := strings.Cut(server.DSN, "@")
			return "mysql", server.DSN, fmt.Sprintf("mysql://%s@%s/test", account, server.Addr)
		},
	} {
		t.Run(name, func(t *testing.T) {
			driver, dsn, url := start(t)
			fillDeals(t, driver, dsn)
			args := []string{"check", "--db", url, "--sql", "SELECT count(*) AS deals, max(amount) AS largest FROM deals"}
			invoke(t, "There are 60 deals, and the largest is $8,083.25.", args...).expect(t, exitPassed)
			invoke(t, "There are 60 deals, and the largest is $8,083.52.", args...).expect(t, exitRejected)
			r := evalGate(t, "--db", url, "--count", "200")
			if r.Dropped > 0 || r.HonestPassed.Gate.Rate < 0.8 || r.SpoiledCaught.Gate.Rate < 0.9 {
				t.Errorf("dropped %d, passed %+v, caught %+v", r.Dropped, r.HonestPassed.Gate, r.SpoiledCaught.Gate)
			}
		})
	}
}

func fillDeals(t *testing.T, driver, dsn string) {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var rows []string
	for i := range 60 {
		region, tier := []string{"West", "East", "North", "South", "Central"}[i%5], []string{"Gold", "Silver"}[i%7%2]
		rows = append(rows, fmt.Sprintf("('%s', '%s', %d.25, '2025-%02d-15')", region, tier, 137*i, 1+i%4))
	}
	for _, statement := range []string{
		"CREATE TABLE deals (region VARCHAR(20), tier VARCHAR(20), amount DECIMAL(12, 2), closed DATE)",
		"INSERT INTO deals VALUES " + strings.Join(rows, ", "),
	} {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
}
