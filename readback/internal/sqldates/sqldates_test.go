package sqldates_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/sqldates"
	"github.com/readbackgo/readback-go/sqlguard"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reader(dialect sqlguard.Dialect, table sqlguard.Table, calendar period.Calendar) sqldates.Reader {
	return sqldates.Reader{Calendar: calendar, Clock: calendar.Now, Dialect: dialect, Column: func(s sqlguard.Source) sqldates.Column {
		for _, column := range table.Columns {
			if column.Name == s.Column {
				return sqldates.Column{Type: column.Type}
			}
		}
		return sqldates.Column{IsTime: s.Column == "day"}
	}}
}

var (
	now   = time.Date(2025, 12, 20, 15, 0, 0, 0, time.UTC)
	typed = sqlguard.Table{Columns: []sqlguard.Column{
		{Name: "d", Type: "DATE"}, {Name: "ts", Type: "TIMESTAMP"}, {Name: "tz", Type: "TIMESTAMP(3) WITH TIME ZONE"},
	}}
)

func daysOf(dialect sqlguard.Dialect, calendar period.Calendar, filter string) string {
	query, err := must(sqlguard.New(sqlguard.Config{Dialect: dialect})).Check("SELECT 1 FROM events WHERE " + filter)
	if err != nil || len(query.Filters()) == 0 {
		return fmt.Sprint("no filter: ", err)
	}
	p, err := reader(dialect, typed, calendar).Days(query.Filters()[0])
	switch {
	case errors.Is(err, sqldates.ErrNoTime):
		return "no time"
	case err != nil:
		return "unclear"
	}
	return fmt.Sprintf("%d-%d-%d %d-%d-%d", p.From.Year, p.From.Month, p.From.Day, p.To.Year, p.To.Month, p.To.Day)
}

func TestDays(t *testing.T) {
	for _, c := range []struct {
		dialect            sqlguard.Dialect
		zone, filter, want string
	}{
		{"trino", "", "d >= date_add('month', -1, date_trunc('month', current_date))", "2025-11-1 9999-12-31"},
		{"trino", "", "d < current_date + INTERVAL -'20' DAY", "1-1-1 2025-11-29"},
		{"trino", "", "date_diff('day', d, current_date) <= 7", "2025-12-13 9999-12-31"},
		{"trino", "", "format_datetime(ts, 'yyyy-MM') = '2024-02'", "2024-2-1 2024-2-31"},
		{"trino", "Asia/Tokyo", "date(tz AT TIME ZONE 'Asia/Tokyo') = DATE '2025-11-01'", "2025-11-1 2025-11-1"},
		{"trino", "Asia/Tokyo", "tz < TIMESTAMP '2025-12-01 00:00:00 Asia/Tokyo'", "1-1-1 2025-11-31"},
		{"duckdb", "", "strftime(d, '%Y-%m') = '2024-06'", "2024-6-1 2024-6-31"},
		{"duckdb", "", "d >= today() - INTERVAL 1 WEEK", "2025-12-13 9999-12-31"},
		{"duckdb", "", "date_diff('day', ts, now()) < 1", "2025-12-20 9999-12-31"},

		// Columns of no known type.
		{"sqlite", "", "closed BETWEEN '2025-01-01' AND '2025-01-31'", "2025-1-1 2025-1-31"},
		{"sqlite", "America/New_York", "paid_at < '2025-12-01 05:00:00'", "1-1-1 2025-11-31"},
		{"postgres", "Asia/Tokyo", "date_trunc('month', paid_at AT TIME ZONE 'Asia/Tokyo') = '2025-11-01'", "2025-11-1 2025-11-31"},
		{"sqlite", "", "month = 'June'", "0-6-1 0-6-31"},
		{"sqlite", "", "month IN ('Jan', 'Feb')", "0-1-1 0-2-31"},
		{"sqlite", "", "month = '06'", "0-6-1 0-6-31"},
		{"sqlite", "", "quarter = 'Q3'", "0-7-1 0-9-31"},
		{"sqlite", "", "quarter = 'Q3 2024'", "2024-7-1 2024-9-31"},
		{"sqlite", "", "year = '2024'", "2024-1-1 2024-12-31"},
		{"sqlite", "", "fiscal_year = 2025", "2024-4-1 2025-3-31"},
		{"sqlite", "", "fiscal_year = 'FY25'", "2024-4-1 2025-3-31"},
		{"sqlite", "", "fiscal_quarter = 'FY26-Q1'", "2025-4-1 2025-6-31"},

		// A time with no zone may be local. One that is converted to another zone is not the turn's.
		{"postgres", "Asia/Tokyo", "ts >= '2025-11-01'", "2025-11-1 9999-12-31"},
		{"sqlite", "Europe/Berlin", "strftime('%Y-%m', ts, '+9 hours') = '2025-11'", "2025-10-31 2025-11-31"},
		{"sqlite", "", "strftime('%Y-%m', ts, '+9 hours') = '2025-11'", "2025-11-1 2025-11-31"},

		{"sqlite", "", "year IN (2022, 2024)", "unclear"},
		{"sqlite", "", "month IN (12, 1)", "unclear"},
		{"sqlite", "", "year <> 2024", "unclear"},
		{"sqlite", "", "quarter >= 'Q3 2024'", "unclear"},
		{"sqlite", "", "day = 15", "unclear"},
		{"sqlite", "", "strftime('%w', d) IN ('0', '6')", "unclear"},
		{"sqlite", "", "d BETWEEN '2025-02-01' AND '2025-01-01'", "unclear"},
		{"sqlite", "", "d >= (SELECT date(max(d), '-30 days') FROM events)", "unclear"},
		{"sqlite", "", "d >= date('now', 'localtime')", "unclear"},
		{"sqlite", "", "d >= date('now', '-1 week')", "unclear"},
		{"sqlite", "", "d >= date('now') - 30", "unclear"},
		{"sqlite", "", "d >= '2025'", "unclear"},
		{"sqlite", "", "coalesce(closed, opened) >= '2025-01-01'", "unclear"},
		{"sqlite", "", "CAST(closed AS date) >= '2025-01-01'", "unclear"},
		{"sqlite", "", "d <> '2025-01-01'", "unclear"},
		{"mysql", "", "d >= curdate() - 30", "unclear"},

		{"sqlite", "", "amount > 2024", "no time"},
		{"sqlite", "", "amount >= 1735689600", "no time"},
		{"sqlite", "", "stage LIKE '2024%'", "no time"},
		{"sqlite", "", "substr(code, 1, 4) = '2024'", "no time"},
		{"sqlite", "", "visits_per_month = 6", "no time"},
		{"sqlite", "", "d IS NULL", "no time"},
		{"sqlite", "", "julianday(closed) - julianday(opened) > 30", "no time"},
		{"sqlite", "", "amount = (SELECT max(amount) FROM events)", "no time"},
	} {
		calendar := period.Calendar{Now: now, FiscalStart: time.April}
		if c.zone != "" {
			calendar.Zone = must(time.LoadLocation(c.zone))
		}
		if got := daysOf(c.dialect, calendar, c.filter); got != c.want {
			t.Errorf("%s: got %s, want %s", c.filter, got, c.want)
		}
	}
}

// FuzzDays holds that no filter panics, and that no period runs backwards.
func FuzzDays(f *testing.F) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/engines.txt")))) {
		f.Add(line)
	}
	guard := must(sqlguard.New(sqlguard.Config{Dialect: sqlguard.DuckDB}))
	f.Fuzz(func(t *testing.T, filter string) {
		query, _ := guard.Check("SELECT 1 FROM events WHERE " + filter)
		for _, f := range query.Filters() {
			if p, err := reader("", typed, period.Calendar{Now: now}).Days(f); err == nil && !p.Overlaps(p) {
				t.Errorf("got %v", p)
			}
		}
	})
}

func BenchmarkDays(b *testing.B) {
	for name, filter := range map[string]string{"bound": "d >= '2025-01-01'", "format": "strftime('%Y-%m', d) = '2025-01'"} {
		f := must(must(sqlguard.New(sqlguard.Config{Dialect: sqlguard.SQLite})).Check("SELECT 1 FROM events WHERE " + filter)).Filters()[0]
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(reader(sqlguard.SQLite, typed, period.Calendar{Now: now}).Days(f))
			}
		})
	}
}
