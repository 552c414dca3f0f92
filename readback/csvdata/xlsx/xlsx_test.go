package xlsx_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/internal/datatest"
	"github.com/readbackgo/readback-go/readback/csvdata/xlsx"
)

var options = csvdata.Options{Formats: []csvdata.Format{xlsx.Format}}

// XlsxWriter wrote the report: a cover, a hidden and an empty sheet, and one with
// a title, merged cells, formats that round, formulas, a total and dates from 1904.
func TestReport(t *testing.T) {
	w, err := csvdata.Open(t.Context(), "testdata/report.xlsx", options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	const want = "region|day|amount|share|zip|paid|twice|took / " +
		"'West'|'2026-02-01'|1.234|0.125|'00501'|1|2.468|'00:00:00' / " +
		"'West'|'2026-02-03'|0.3|0.5|'10001'|0|0.6|'36:00:00' / " +
		"'East'|'2026-03-01 09:30:00'|1200|0.375|'02134'|1|2400|'72:00:00'"
	if got, err := datatest.Dump(t.Context(), w, "SELECT * FROM report"); err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if rules := w.UnitRules(); len(rules) != 2 || rules[0].Unit != "eur" || rules[1].Unit != "fraction" {
		t.Errorf("units %v", rules)
	}
	for _, note := range []string{`hidden sheet "Old"`, `sheet "Cover", line 1: left out`, `sheet "Sales", line 7: 1 row was left out`} {
		if notes := fmt.Sprint(w.Notes()); !strings.Contains(notes, note) {
			t.Errorf("notes %s, want %s", notes, note)
		}
	}
}

// openpyxl, which wrote the file, saves no results.
func TestAFormulaWithNoResultIsNotNull(t *testing.T) {
	w, err := csvdata.Open(t.Context(), "testdata/unsaved.xlsx", options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if got, err := datatest.Dump(t.Context(), w, "SELECT sum(n) AS n FROM unsaved"); got != "n / 6" {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := datatest.Dump(t.Context(), w, "SELECT sum(twice) FROM unsaved"); !errors.Is(err, csvdata.ErrMixedColumn) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestATableForEachSheet(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "sales.xlsx")
	for i, sheet := range []string{"March", "April"} {
		_, err := book.NewSheet(sheet)
		if err := errors.Join(err, book.SetSheetRow(sheet, "B2", &[]any{"rep", "n"}), book.SetSheetRow(sheet, "B3", &[]any{"Ash", i}), book.SaveAs(path)); err != nil {
			t.Fatal(err)
		}
	}
	w, err := csvdata.Open(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if got, err := datatest.Dump(t.Context(), w, "SELECT * FROM sales_March UNION ALL SELECT * FROM sales_April"); got != "rep|n / 'Ash'|0 / 'Ash'|1" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOtherArchives(t *testing.T) {
	archive := func(size uint64) []byte {
		var b bytes.Buffer
		z := zip.NewWriter(&b)
		if _, err := z.CreateRaw(&zip.FileHeader{Name: "a.txt", UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
		z.Close()
		return b.Bytes()
	}
	for want, content := range map[string][]byte{"damaged": archive(0)[:20], "another kind of zip": archive(0), "too large": archive(1 << 30)} {
		path := filepath.Join(t.TempDir(), "t.xlsx")
		if err := os.WriteFile(path, content, 0o400); err != nil {
			t.Fatal(err)
		}
		if _, err := csvdata.Open(t.Context(), path, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
