package source

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
)

func open(t *testing.T, args ...string) (*Warehouse, error) {
	t.Helper()
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := Declare(set)
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	w, err := flags.OpenOrSample(t.Context(), t.Output())
	if err == nil {
		t.Cleanup(func() { w.Close() })
	}
	return w, err
}

func TestEachKindOfData(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	if err := os.WriteFile(filepath.Join(dir, "shops.csv"), []byte("shop,sales\nLyon,5\n"), 0o400); err != nil {
		t.Fatal(err)
	}
	expect := func(firstTable string, args ...string) {
		t.Helper()
		w, err := open(t, args...)
		if err != nil {
			t.Fatal(args, err)
		}
		if tables, err := w.Engine.Tables(t.Context()); err != nil || tables[0].Name != firstTable {
			t.Errorf("%q: %v, %v", args, tables, err)
		}
	}
	expect("deals")
	sampleFile, _ := filepath.Glob(filepath.Join(temp, "*", "*.db"))
	expect("deals", "--data", sampleFile[0])
	expect("deals", "--db", "sqlite:"+sampleFile[0])
	expect("shops", "--data", dir)
	expect("shops", "--data", filepath.Join(dir, "shops.csv"))
	if _, err := open(t, "--data", t.TempDir()); err == nil || !strings.Contains(err.Error(), "no .csv") {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestGivenUnitsOutrankTheCatalogAndWrittenOnesDoNot(t *testing.T) {
	spec := &catalog.Spec{Tables: []catalog.Table{{Name: "t", Columns: []catalog.Column{{Name: "a", Unit: "usd"}, {Name: "b", Unit: "usd"}}}}}
	file := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(file, []byte("a,b,Net Cents,wait_seconds\n1,2 €,3 €,4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w, err := (&Flags{Data: file}).openCSV(t.Context(), spec, t.Output())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	changed := WithUnits(w.Catalog, map[string]string{"A": "gbp", "wait_seconds": "hours"})
	want := map[string]string{"a": "gbp", "b": "usd", "Net Cents": "eur", "wait_seconds": "hours"}
	gate, err := readback.New(readback.Config{Warehouse: w.Engine, Catalog: changed})
	if err != nil {
		t.Fatal(err)
	}
	turn, err := gate.Begin(t.Context(), readback.Request{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := turn.Query(t.Context(), "SELECT * FROM t")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, column := range result.Columns {
		got[column.Name] = column.Unit.String()
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if spec.Tables[0].Columns[0].Unit != "usd" || spec.Rules != nil {
		t.Errorf("the original changed: %+v", spec)
	}
}
