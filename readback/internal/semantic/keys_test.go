package semantic_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestDeclaredKeysReachTheGuard(t *testing.T) {
	spec, err := catalog.Parse([]byte(`version: 1
tables:
  - name: Orders
    unique_keys: [[store_id, PLACED], [gone]]
    foreign_keys: [{columns: [store_id], table: stores}, {columns: [yr], table: years}]
  - {name: stores, primary_key: [store_id]}
`))
	if err != nil {
		t.Fatal(err)
	}
	c, err := semantic.New(spec, shopTables)
	if err != nil {
		t.Fatal(err)
	}
	stores, orders := shopTables[0], shopTables[1]
	stores.PrimaryKey, orders.UniqueKeys = []string{"store_id"}, [][]string{{"store_id", "placed"}}
	orders.ForeignKeys = []sqlguard.ForeignKey{{Columns: []string{"store_id"}, Table: "stores", References: []string{"store_id"}}}
	if got, want := c.GuardConfig(sqlguard.SQLite).Schema, []sqlguard.Table{stores, orders}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMalformedKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"unique_keys: [[]]":                                            "want a list of columns",
		"foreign_keys: [{columns: [a]}]":                               "table is missing",
		"foreign_keys: [{table: u}]":                                   "columns is missing",
		"foreign_keys: [{table: u, columns: [a], references: [a, b]}]": "one for each",
	} {
		if _, err := catalog.Parse([]byte("version: 1\ntables: [{name: t, " + keys + "}]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
