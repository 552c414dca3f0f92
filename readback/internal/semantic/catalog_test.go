package semantic_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

var (
	owner = sqlguard.Viewer{ID: "ada", Kind: "owner", Attributes: map[string]string{"currency": "EUR"}}
	clerk = sqlguard.Viewer{ID: "1", Kind: "clerk"}
)

func table(name string, columns ...string) sqlguard.Table {
	t := sqlguard.Table{Name: name}
	for _, column := range columns {
		t.Columns = append(t.Columns, sqlguard.Column{Name: column, Type: "INTEGER"})
	}
	return t
}

var shopTables = []sqlguard.Table{
	table("stores", "store_id", "city", "phone", "rent"),
	table("orders", "order_id", "store_id", "placed", "yr", "mo", "total", "refunded", "margin", "note"),
}

func shopFile(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/catalogs/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func shop(t testing.TB) *semantic.Catalog {
	t.Helper()
	spec, err := catalog.Parse([]byte(shopFile(t)))
	if err != nil {
		t.Fatal(err)
	}
	c, err := semantic.New(spec, shopTables)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestGoValuesAreCheckedAndCopied(t *testing.T) {
	spec := &catalog.Spec{Measures: []catalog.Measure{{Name: "n", SQL: "SELECT count(*) AS n FROM t", Unit: "heaps", Synonyms: []string{"size"}}}}
	if _, err := semantic.New(spec, nil); !errors.Is(err, units.ErrUnknownUnit) || !strings.Contains(err.Error(), "measures[0].unit") {
		t.Errorf("got %v", err)
	}
	spec.Units = []units.Definition{{Name: "heaps"}}
	c, err := semantic.New(spec, nil)
	if err != nil {
		t.Fatal(err)
	}
	spec.Measures[0].Synonyms[0], c.Measures()[0].Synonyms[0] = "changed", "changed"
	if got := c.Measures()[0].Synonyms[0]; got != "size" || spec.Measures[0].Label != "" {
		t.Errorf("the catalog shares its spec: %q, %q", got, spec.Measures[0].Label)
	}
}

func TestColumns(t *testing.T) {
	c := shop(t)
	for name, want := range map[string]string{
		"orders.total": "usd_cents measure What the customer paid.", "ORDERS.Margin": "fraction measure ", "stores.rent": "eur measure ",
		"orders.store_id": "unknown key ", "orders.note": "unknown  ", ".wait_ms": "milliseconds measure ", "other.margin": "fraction measure ",
	} {
		table, column, _ := strings.Cut(name, ".")
		info, err := c.Column(table, column)
		if got := fmt.Sprint(info.UnitFor(owner), " ", info.Role, " ", info.Definition); err != nil || got != want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
	if rent, _ := c.Column("stores", "rent"); !rent.UnitFor(clerk).NeedsCurrency() {
		t.Errorf("a viewer with no currency has rent in %s", rent.UnitFor(clerk))
	}
}

func TestOnlyADefinitionWithASourceIsQuoted(t *testing.T) {
	c := shop(t)
	for term, want := range map[string]string{"Big Orders": "at least $10", "takings": "not refunded", "orders.total": "customer paid", "total": "customer paid"} {
		if d, err := c.Define(term); err != nil || !strings.Contains(d.Text, want) || d.Source == "" {
			t.Errorf("Define(%q) = %+v, %v", term, d, err)
		}
	}
	for term, want := range map[string]error{"note": semantic.ErrNoDefinition, "churn": semantic.ErrNoDefinition, "phone": semantic.ErrNotFound, "": semantic.ErrNotFound} {
		if d, err := c.Define(term); !errors.Is(err, want) || d.Text != "" {
			t.Errorf("Define(%q) = %+v, %v", term, d, err)
		}
	}
	if all := fmt.Sprint(c.Search(owner, "note churn hearsay", 0), c.Tables(owner)); strings.Contains(all, "earsay") {
		t.Errorf("a definition with no source is shown: %s", all)
	}
}

func TestSearch(t *testing.T) {
	c := shop(t)
	for text, want := range map[string]string{
		"takings": "revenue", "what did customers pay? amount": "orders.total", "branches": "store", "returned share": "refund_share", "StoreRent": "stores.rent",
	} {
		if hits := c.Search(owner, text, 3); len(hits) == 0 || len(hits) > 3 || hits[0].Name != want {
			t.Errorf("Search(%q) = %v, want %s first", text, hits, want)
		}
	}
	if hits := slices.Concat(c.Search(owner, "phone", 0), c.Search(clerk, "market", 0), c.Search(sqlguard.Viewer{}, "revenue", 0)); len(hits) > 0 {
		t.Errorf("found what may not be seen: %v", hits)
	}
}

func TestPublishedValuesObeyTheViewer(t *testing.T) {
	c := shop(t)
	if f, err := c.Published(owner, "Market size"); err != nil || fmt.Sprint(f.Value, f.Step, f.Unit) != "4300000 100000 usd" {
		t.Errorf("got %+v, %v", f, err)
	}
	if f, err := c.Published(clerk, "satisfaction"); err != nil || f.Step.String() != "0.1" {
		t.Errorf("got %+v, %v", f, err)
	}
	if _, err := c.Published(clerk, "market_size"); !errors.Is(err, semantic.ErrNotFound) || len(c.PublishedValues(sqlguard.Viewer{})) > 0 {
		t.Errorf("got %v", err)
	}
}

// oneStore answers every look-up with one store, and stands for an engine where only the SQL matters.
var oneStore = semantic.Access{Dialect: sqlguard.Postgres, Viewer: owner, Query: func(context.Context, string, ...units.Cell) (sqlguard.Result, error) {
	return sqlguard.Result{Rows: [][]units.Cell{{units.NumberCell(units.Int(1)), units.TextCell("Coeur d'Alene")}}}, nil
}}

func TestArgumentsAreBoundAndNeverSpliced(t *testing.T) {
	const hostile = "x'; DROP TABLE orders; --"
	call, err := shop(t).Bind(t.Context(), oneStore, "big_orders", map[string]any{"since": "2024-01-01", "note": hostile})
	if err != nil || strings.Contains(call.SQL, "DROP") || fmt.Sprint(call.Args) != "[1000 2024-01-01 "+hostile+"]" || !strings.Contains(call.SQL, "':kept'") {
		t.Errorf("got %s %v, %v", call.SQL, call.Args, err)
	}
	call, err = shop(t).Bind(t.Context(), oneStore, "revenue", map[string]any{"store": "coeur d'alene", "above": 5})
	if err != nil || strings.Contains(call.SQL, "Alene") || fmt.Sprint(call.Args) != "[1 5]" {
		t.Errorf("got %s %v, %v", call.SQL, call.Args, err)
	}
}

func TestBadArgumentsAreRefusedWithoutBeingQuoted(t *testing.T) {
	c := shop(t)
	for measure, calls := range map[string][]map[string]any{
		"big_orders": {
			{}, {"since": "secret"}, {"since": "2024-02-30"}, {"since": []string{"2024-01-01", "2024-01-02"}}, {"since": "2024-01-01", "secret": 1},
			{"since": "2024-01-01", "cents": 1.5}, {"since": "2024-01-01", "cents": -1}, {"since": "2024-01-01", "note": map[string]any{"secret": 1}},
			{"since": "2024-01-01", "note": "secret\x00"},
		},
		"revenue": {
			{"by": "secret"}, {"by": []string{"store", "store"}}, {"only": "secret"}, {"period": "secret"}, {"period": "2024-13"}, {"period": "2025..2024"},
			{"order": "secret"}, {"limit": 0}, {"limit": "1; secret"}, {"above": "secret"}, {"band": "secret"},
		},
		"refund_share": {{"band": "secret"}, {"band": "leaky", "below": 1}},
	} {
		for _, args := range calls {
			if _, err := c.Bind(t.Context(), oneStore, measure, args); !errors.Is(err, semantic.ErrArguments) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s%v: %v", measure, args, err)
			}
		}
	}
	if _, err := c.Bind(t.Context(), oneStore, "profit", nil); !errors.Is(err, semantic.ErrNotFound) {
		t.Errorf("an unknown measure: %v", err)
	}
}

func TestStarterReadsBack(t *testing.T) {
	odd := table("null", "Net Sales (USD)", "a: b", "#x", "true", "contact_email", "größe", "two\nlines", "~", "qty")
	tables := append([]sqlguard.Table{odd, {Schema: "a", Name: "t"}, {Schema: "b", Name: "t"}}, shopTables...)
	spec, err := catalog.Parse(catalog.Starter(tables))
	if err != nil {
		t.Fatal(err)
	}
	for i, column := range spec.Tables[0].Columns {
		if column.Name != odd.Columns[i].Name || column.Personal != (column.Name == "contact_email") || (column.Unit == "usd") != (i == 0) {
			t.Errorf("column %d is %+v", i, column)
		}
	}
	if len(spec.Tables) != len(tables) || spec.Tables[0].Name != "null" || spec.Tables[2].Name != "b.t" {
		t.Errorf("got %+v", spec.Tables)
	}
}

// Allocations stand in for time, which a test cannot measure steadily.
func TestWorkIsLinearInTheTables(t *testing.T) {
	allocations := func(n int) float64 {
		tables := make([]sqlguard.Table, n)
		for i := range tables {
			tables[i] = table(fmt.Sprint("t", i), "id", "amount_usd", fmt.Sprint("c", i))
		}
		return testing.AllocsPerRun(1, func() {
			spec, err := catalog.Parse(catalog.Starter(tables))
			c, _ := semantic.New(spec, tables)
			if hits := c.Search(owner, "t7 amount", 1); err != nil || hits[0].Name != "t7.amount_usd" && hits[0].Name != "t7" {
				t.Fatal(hits, err)
			}
		})
	}
	if small, large := allocations(100), allocations(1000); large > 11*small {
		t.Errorf("ten times the tables take %.1f times the allocations", large/small)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(shopFile(f))
	f.Fuzz(func(t *testing.T, file string) {
		spec, err := catalog.Parse([]byte(file))
		if fault, ok := errors.AsType[*catalog.SpecError](err); err != nil && (!ok || fault.Line < 1) {
			t.Fatalf("no line in %v", err)
		}
		if c, err := semantic.New(spec, shopTables); err == nil {
			for _, m := range c.Measures() {
				if call, err := c.Bind(t.Context(), oneStore, m.Name, nil); err == nil && !strings.HasPrefix(call.Title, m.Label) {
					t.Fatalf("bound %s for %s", call.Title, m.Name)
				}
			}
		}
	})
}
