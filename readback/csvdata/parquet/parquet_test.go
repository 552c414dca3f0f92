package parquet_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/internal/datatest"
	"github.com/readbackgo/readback-go/readback/csvdata/parquet"
)

var options = csvdata.Options{Formats: []csvdata.Format{parquet.Format}}

// PyArrow wrote both files: types with zstd and two row groups, spark with INT96 and integer decimals.
func TestTypes(t *testing.T) {
	w, err := csvdata.Open(t.Context(), "testdata", options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for table, want := range map[string]string{
		"types": "region|n|price|rate|day|at|clock|paid|zip|address_city / " +
			"'West'|4294967295|1.234|0.1|'2026-01-31'|'2026-03-01 08:30:00.25Z'|'08:05:00'|1|'00501'|'Lyon' / " +
			"'Zoë'|0|-20.5|NULL|'1960-02-01'|'1969-12-31 23:59:59Z'|NULL|0|'10001'|NULL / " +
			"NULL|NULL|NULL|2|NULL|NULL|NULL|NULL|NULL|NULL",
		"spark": "at|price / '2026-03-01 08:30:00.25'|1.25 / '1969-12-31 23:59:59'|-3 / NULL|NULL",
	} {
		if got, err := datatest.Dump(t.Context(), w, "SELECT * FROM "+table); err != nil || got != want {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
	if notes := fmt.Sprint(w.Notes()); !strings.Contains(notes, `"tags" were left out`) {
		t.Errorf("notes %s", notes)
	}
}

func TestDamageIsAnError(t *testing.T) {
	whole, err := os.ReadFile("testdata/types.parquet")
	if err != nil {
		t.Fatal(err)
	}
	overwritten := slices.Clone(whole)
	copy(overwritten[4:], strings.Repeat("\xff", 200))
	for _, content := range [][]byte{whole[:4], whole[:len(whole)/2], overwritten} {
		path := filepath.Join(t.TempDir(), "t.parquet")
		if err := os.WriteFile(path, content, 0o400); err != nil {
			t.Fatal(err)
		}
		_, err := csvdata.Open(t.Context(), path, options)
		if _, ok := errors.AsType[*csvdata.Error](err); !ok || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%d bytes: %v", len(content), err)
		}
	}
}
