package readback

import (
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestPeriodOfAFilter(t *testing.T) {
	gate, err := New(Config{NoWarehouse: true, Calendar: Calendar{Now: time.Date(2025, 12, 20, 15, 0, 0, 0, time.UTC)}})
	if err != nil {
		t.Fatal(err)
	}
	turn, err := gate.Begin(t.Context(), Request{})
	if err != nil {
		t.Fatal(err)
	}
	query, err := turn.traceHostStatement(Recipe{SQL: `SELECT 1 FROM invoices
		WHERE paid_at >= date('now', 'start of month') AND day = 15 AND total > 2025`}, sqlguard.SQLite, 1)
	if err != nil {
		t.Fatal(err)
	}
	filters := query.Filters()
	if got, ok := turn.periodOf(filters[0]); !ok || got != period.Months(2025, 11, 11).Following() {
		t.Errorf("this month on is %v, %v", got, ok)
	}
	for i, want := range []bool{false, true, false} {
		if got := turn.hasUnclearPeriod(filters[i]); got != want {
			t.Errorf("filter %d is unclear: %v", i, got)
		}
	}
}
