package e2e

import (
	"path/filepath"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

func TestWhatAStatementCounts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "subscriptions.db")
	must(connect(t, "sqlite3", path).Exec(`
		CREATE TABLE plans (code TEXT PRIMARY KEY, name TEXT);
		CREATE TABLE subscriptions (id INTEGER PRIMARY KEY, account_id INTEGER, plan TEXT REFERENCES plans (code), started_on TEXT, ended_on TEXT);
		INSERT INTO plans VALUES ('T', 'Team'), ('E', 'Enterprise');
		INSERT INTO subscriptions VALUES (1, 1, 'T', '2024-01-07', '2024-06-01'), (2, 1, 'E', '2024-06-02', NULL), (3, 2, 'T', '2024-01-14', NULL),
			(4, 3, 'T', '2024-01-08', '2024-03-01'), (5, 3, 'T', '2024-04-01', NULL), (6, 4, 'E', '2024-01-21', NULL)`))
	engine := must(sqlite.Open(path))
	t.Cleanup(func() { engine.Close() })
	gate := must(readback.New(readback.Config{Warehouse: engine}))
	const count = "SELECT count(*) AS accounts FROM subscriptions s "
	const byWeekday = "SELECT strftime('%w', started_on) AS dow, count(*) AS subscriptions FROM subscriptions GROUP BY 1"
	for _, c := range []struct {
		sql, answer string
		want        readback.Status
	}{
		{count, "There are 6 accounts.", readback.WrongSubject},
		{count + "WHERE ended_on IS NULL", "There are 4 accounts.", readback.Agree},
		{count + "JOIN plans p ON p.code = s.plan WHERE p.name = 'Enterprise'", "Enterprise has 2 accounts.", readback.Agree},
		{count + "JOIN plans p ON p.code = s.plan WHERE p.name = 'Team'", "Team has 4 accounts.", readback.WrongSubject},
		{count + "WHERE account_id IN (SELECT account_id FROM subscriptions WHERE ended_on IS NULL)", "There are 6 accounts.", readback.WrongSubject},
		{byWeekday, "Sunday had 4 subscriptions.", readback.Agree},
		{byWeekday, "Monday had 4 subscriptions.", readback.Disagree},
	} {
		turn := must(gate.Begin(t.Context(), readback.Request{}))
		must(turn.Query(t.Context(), c.sql))
		wantStatus(t, turn, c.answer, c.want)
	}
}
