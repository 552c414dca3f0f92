// Package enginetest holds the days that sqldates predicts against those that real engines select.
// It stands apart so that their drivers stay out of an importer's go.sum.
package enginetest

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/testserver"
	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/mysql"
	"github.com/readbackgo/readback-go/sqlguard/postgres"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, driver, address string) *sql.DB {
	db := must(sql.Open(driver, address))
	t.Cleanup(func() { db.Close() })
	return db
}

func TestSQLite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events.db")
	db := connect(t, "sqlite3", "file:"+path+"?_sync=OFF")
	must(db.Exec("CREATE TABLE events (d date)"))
	engine := must(sqlite.Open(path))
	defer engine.Close()
	compareWith(t, engine, db, "datetime", "datetime")
}

func TestPostgres(t *testing.T) {
	db := connect(t, "pgx", testserver.StartPostgres(t).NewDatabase(t)+"&timezone=UTC")
	compareWith(t, must(postgres.Open(t.Context(), db)), db, "timestamp", "timestamptz")
}

func TestMySQL(t *testing.T) {
	dsn := testserver.StartMySQL(t).DSN
	writer := connect(t, "mysql", dsn)
	writer.SetMaxOpenConns(1)
	must(writer.Exec("SET time_zone = '+00:00'"))
	compareWith(t, must(mysql.Open(t.Context(), connect(t, "mysql", dsn))), writer, "datetime", "timestamp NULL")
}

// load fills the table of ../testdata/engines.txt, and returns its days.
func load(db *sql.DB, zone *time.Location, timestamp, instant string) (days []time.Time) {
	must(db.Exec("DROP TABLE IF EXISTS events"))
	must(db.Exec(`CREATE TABLE events (d date, issued_on text, ts ` + timestamp + `, tz ` + instant + `, created bigint,
		date_key integer, year integer, quarter integer, month integer, ym text, period text, billing_month date)`))
	var rows []string
	end := time.Now().AddDate(0, 4, 0)
	for day := time.Date(2023, 1, 1, 0, 0, 0, 0, zone); day.Before(end); day = day.AddDate(0, 0, 1) {
		days = append(days, day)
		for _, at := range []time.Time{day.Add(time.Second), day.AddDate(0, 0, 1).Add(-2 * time.Second)} {
			rows = append(rows, fmt.Sprintf("('%[1]s', '%[1]s', '%[2]s', '%[2]s', %[3]d, %[4]s, %[5]d, %[6]d, %[7]d, '%[8]s', '%[5]d-Q%[6]d', '%[8]s-01')",
				day.Format(time.DateOnly), at.UTC().Format(time.DateTime), at.Unix(), day.Format("20060102"),
				day.Year(), (day.Month()+2)/3, day.Month(), day.Format("2006-01")))
		}
	}
	must(db.Exec("INSERT INTO events VALUES " + strings.Join(rows, ", ")))
	return days
}

func compareWith(t *testing.T, engine sqlguard.Engine, db *sql.DB, timestamp, instant string) {
	compared := 0
	for _, section := range strings.Split(string(must(os.ReadFile("../testdata/engines.txt"))), "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		engines, zoneName, _ := strings.Cut(lines[0], " | ")
		if !slices.Contains(strings.Fields(engines), string(engine.Dialect())) {
			continue
		}
		zone := must(time.LoadLocation(zoneName))
		days := load(db, zone, timestamp, instant)
		schema := must(engine.Tables(t.Context()))
		guard := must(sqlguard.New(sqlguard.Config{Dialect: engine.Dialect(), Schema: schema}))
		columns := map[string]sqldates.Column{}
		for _, column := range schema[0].Columns {
			columns[column.Name] = sqldates.Column{Type: column.Type}
		}
		column := func(s sqlguard.Source) sqldates.Column { return columns[s.Column] }
		for _, filter := range lines[1:] {
			query := must(guard.Check("SELECT min(issued_on), max(issued_on), count(DISTINCT issued_on) FROM events WHERE " + filter))
			predict := func() string {
				now := time.Now()
				r := sqldates.Reader{Calendar: period.Calendar{Now: now, Zone: zone}, Clock: now, Dialect: engine.Dialect(), Column: column}
				p, err := r.Days(query.Filters()[0])
				if err != nil {
					return err.Error()
				}
				return summary(days, p)
			}
			before := predict() // the day may end while the statement runs
			result, err := engine.Run(t.Context(), query)
			if err != nil {
				t.Fatalf("%s: %v", filter, err)
			}
			if selected := fmt.Sprint(result.Rows[0]); selected != before && selected != predict() {
				t.Errorf("%s, in %s: the engine selects %s, and not %s", filter, zone, selected, before)
			}
			compared++
		}
	}
	if t.Logf("%d filters", compared); compared == 0 {
		t.Error("no filter was compared")
	}
}

// summary gives the first, the last and the number of the days that lie in p.
func summary(days []time.Time, p period.Period) string {
	days = slices.DeleteFunc(slices.Clone(days), func(day time.Time) bool { return !p.Contains(period.Days(day, day)) })
	if len(days) == 0 {
		return "none"
	}
	return fmt.Sprintf("[%s %s %d]", days[0].Format(time.DateOnly), days[len(days)-1].Format(time.DateOnly), len(days))
}
