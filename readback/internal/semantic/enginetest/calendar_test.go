package enginetest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
)

var instantTypes = map[string]string{"sqlite3": "TEXT", "mysql": "TIMESTAMP NULL"}

// visits are on either side of Berlin's midnight, in summer and in winter.
func visits(driver string) string {
	form := map[string]string{"sqlite3": "('%sZ')", "mysql": "(convert_tz('%s', '+00:00', @@time_zone))", "trino": "(TIMESTAMP '%s UTC')"}[driver]
	if form == "" {
		form = "(TIMESTAMPTZ '%s+00')"
	}
	var rows []string
	for _, utc := range []string{"2025-09-30 21:30:00", "2025-09-30 22:30:00", "2025-11-30 22:30:00", "2025-11-30 23:30:00"} {
		rows = append(rows, fmt.Sprintf(form, utc))
	}
	return "INSERT INTO visits VALUES " + strings.Join(rows, ", ")
}

func testCalendar(t *testing.T, engine sqlguard.Engine) {
	spec, err := catalog.Parse([]byte(`version: 1
as_of: 2025-01-02
datasets: [{name: days, table: orders, date: placed}, {name: months, table: orders, year: yr, month: mo}, {name: visits, table: visits, date: seen}]
measures:
  - {name: orders, from: days, sql: count(*), unit: count}
  - {name: entries, from: months, sql: count(*), unit: count}
  - {name: visits, from: visits, sql: count(*), unit: count}`))
	if err != nil {
		t.Fatal(err)
	}
	gate, err := readback.New(readback.Config{Warehouse: engine, Catalog: spec})
	if err != nil {
		t.Fatal(err)
	}
	april, berlin := readback.Calendar{FiscalYearStart: time.April}, readback.Calendar{TimeZone: "Europe/Berlin"}
	for _, c := range []struct {
		calendar readback.Calendar
		measure  string
		args     args
		want     string
	}{
		{april, "orders", args{"period": "yesterday", "by": "day"}, "[[2025-01-01 1]]"},
		{april, "orders", args{"period": "2024-12-01..2025-02-01", "by": "week"}, "[[2025-W01 2] [2025-W05 1]]"},
		{april, "orders", args{"by": "fiscal_year"}, "[[FY2024 2] [FY2025 4]]"},
		{april, "entries", args{"period": "this fiscal year", "by": "fiscal_quarter"}, "[[FY2025-Q1 1] [FY2025-Q3 1] [FY2025-Q4 2]]"},
		{readback.Calendar{FiscalYearStart: time.February, FiscalYearNamedForStart: true}, "orders", args{"period": "FY24-Q4", "by": "fiscal_quarter"}, "[[FY2024-Q4 2]]"},
		{april, "entries", args{"period": "year to date"}, "[[1]]"},
		{april, "entries", args{"period": "last 30 days"}, "only for whole months"},
		{april, "orders", args{"period": "3/4/2024"}, "want one such as"},
		{april, "visits", args{"by": "month"}, "[[2025-09 2] [2025-11 2]]"},
		{berlin, "visits", args{"by": "day"}, "[[2025-09-30 1] [2025-10-01 1] [2025-11-30 1] [2025-12-01 1]]"},
		{berlin, "visits", args{"period": "2025-10..2025-11", "by": "week"}, "[[2025-W40 1] [2025-W48 1]]"},
		{berlin, "orders", args{"period": "2024-12", "by": "day"}, "[[2024-12-31 1]]"},
		{readback.Calendar{TimeZone: "Asia/Tokyo"}, "visits", args{"by": "month"}, "[[2025-10 2] [2025-12 2]]"},
	} {
		turn, err := gate.Begin(t.Context(), readback.Request{Calendar: c.calendar})
		if err != nil {
			t.Fatal(err)
		}
		result, err := turn.Measure(t.Context(), c.measure, c.args)
		if got := fmt.Sprint(result.Rows(), err); !strings.Contains(got, c.want) {
			t.Errorf("%s%v in %v = %s, want %s", c.measure, c.args, c.calendar, got, c.want)
		}
	}
}
