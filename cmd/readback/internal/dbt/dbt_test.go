package dbt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/cmd/readback/internal/dbt"
	"github.com/readbackgo/readback-go/sqlguard"
)

func table(schema, name, columns string) sqlguard.Table {
	t := sqlguard.Table{Schema: schema, Name: name}
	for column := range strings.FieldsSeq(columns) {
		t.Columns = append(t.Columns, sqlguard.Column{Name: column})
	}
	return t
}

// The manifest is what "dbt parse" of dbt-core 1.11 wrote for testdata/shop, less dbt's own macros and the maps of parents.
func TestAManifestAndItsSchemaFilesAgree(t *testing.T) {
	tables := []sqlguard.Table{
		table("prod", "customers", "CUSTOMER_ID contact nickname"),
		table("prod", "fct_orders", "order_id customer_id payment_id status"),
		table("prod", "order_lines", "order_id line sku"),
		table("prod", "countries", "code"),
		table("prod", "stg_payments", "id"),
		table("prod", "app_payments", "id"),
		table("raw", "app_payments", "id"),
	}
	want := []string{
		`customers "One row for each customer." [CUSTOMER_ID] [] [] [CUSTOMER_ID: The customer's number. contact: Where receipts go. (personal)]`,
		`fct_orders "One row for each order." [order_id] [] [{[customer_id] customers [CUSTOMER_ID]} {[payment_id] raw.app_payments [id]}] ` +
			"[status: Where the order stands:\n\"placed\" until it ships.]",
		`order_lines "" [order_id line] [[order_id sku]] [{[order_id] fct_orders [order_id]}] []`,
		`countries "ISO countries." [] [] [] []`,
		` "" [] [] [] []`,
		` "" [] [] [] []`,
		`raw.app_payments "One row for each payment, as the app wrote it." [id] [] [] []`,
	}
	for _, path := range []string{"testdata/manifest.json", "testdata", "testdata/shop"} {
		p, err := dbt.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, said := range p.Describe(tables) {
			var columns []string
			for _, c := range said.Columns {
				if c.Personal {
					c.Definition += " (personal)"
				}
				if c.Definition != "" {
					columns = append(columns, c.Name+": "+c.Definition)
				}
			}
			slices.Sort(columns)
			if got := fmt.Sprintf("%s %q %v %v %v %v", said.Name, said.Definition, said.PrimaryKey, said.UniqueKeys, said.ForeignKeys, columns); got != want[i] {
				t.Errorf("%s:\n\tgot  %s\n\twant %s", path, got, want[i])
			}
		}
	}
}

func TestWhatIsNoProject(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct{ content, want string }{
		"catalog.json": {`{"nodes": {"model.a": {"columns": {"x": {"name": "x"}}}}}`, "describes no model"},
		"list.json":    {`[]`, "not a manifest"},
		"broken.yml":   {"models:\n  - name: [", "broken.yml: yaml: line"},
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := dbt.Read(path); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
