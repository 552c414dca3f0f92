package readback_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
)

func TestCalendarComesFromRequestThenGateThenCatalog(t *testing.T) {
	spec := &catalog.Spec{AsOf: "2026-03-15", TimeZone: "Pacific/Kiritimati", FiscalYearStart: time.April}
	evening := time.Date(2025, 12, 20, 15, 0, 0, 0, time.UTC)
	for want, c := range map[string]struct{ gate, request readback.Calendar }{
		"Sunday 2026-03-15 (Pacific/Kiritimati). FY2026 began on 2025-04-01.": {},
		"Sunday 2026-03-15 (America/Adak). FY2025 began on 2025-04-01.":       {gate: readback.Calendar{TimeZone: "America/Adak", FiscalYearNamedForStart: true}},
		"Sunday 2025-12-21 (Asia/Tokyo).\n": {
			gate:    readback.Calendar{Now: evening, TimeZone: "UTC"},
			request: readback.Calendar{TimeZone: "Asia/Tokyo", FiscalYearStart: time.January},
		},
	} {
		gate, err := readback.New(readback.Config{NoWarehouse: true, Catalog: spec, Calendar: c.gate, Key: make([]byte, 32)})
		if err != nil {
			t.Fatal(err)
		}
		turn, err := gate.Begin(t.Context(), readback.Request{Calendar: c.request})
		if err != nil {
			t.Fatal(err)
		}
		saved, err := turn.Save()
		if err != nil {
			t.Fatal(err)
		}
		other, _ := readback.New(readback.Config{NoWarehouse: true, Key: make([]byte, 32)})
		resumed, err := other.Resume(t.Context(), readback.Request{}, saved)
		if err != nil {
			t.Fatal(err)
		}
		for _, prompt := range []string{turn.System(), resumed.System()} {
			if !strings.Contains(prompt, "Today is "+want) {
				t.Errorf("want %q in %q", want, prompt)
			}
		}
	}
}

func TestBadCalendar(t *testing.T) {
	gate, _ := readback.New(readback.Config{NoWarehouse: true})
	for _, c := range []readback.Calendar{{TimeZone: "Tokyo"}, {TimeZone: "../etc"}, {FiscalYearStart: 13}, {Now: time.Unix(1<<40, 0)}} {
		_, newErr := readback.New(readback.Config{NoWarehouse: true, Calendar: c})
		_, beginErr := gate.Begin(t.Context(), readback.Request{Calendar: c})
		if !errors.Is(newErr, readback.ErrConfig) || !errors.Is(beginErr, readback.ErrConfig) {
			t.Errorf("%v: got %v and %v", c, newErr, beginErr)
		}
	}
}
