package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

func (s suite) keys(t *testing.T) {
	if s.Dialect == sqlguard.Trino {
		t.Skip("Trino has no keys")
	}
	s.Exec(t,
		"CREATE TABLE keyed_orders (shop INTEGER, num INTEGER, code VARCHAR(9) NOT NULL, note VARCHAR(9), PRIMARY KEY (num, shop), UNIQUE (code))",
		"CREATE INDEX keyed_notes ON keyed_orders (note)",
		`CREATE TABLE keyed_lines (id INTEGER PRIMARY KEY, of_shop INTEGER, of_order INTEGER,
			FOREIGN KEY (of_order, of_shop) REFERENCES keyed_orders (num, shop))`,
	)
	defer s.Exec(t, "DROP TABLE keyed_lines", "DROP TABLE keyed_orders")
	if s.Dialect == sqlguard.SQLite || s.Dialect == sqlguard.Postgres {
		s.Exec(t,
			"CREATE UNIQUE INDEX keyed_some ON keyed_orders (note) WHERE shop = 1",
			"CREATE UNIQUE INDEX keyed_computed ON keyed_orders (shop, lower(note))",
		)
	}
	tables, err := s.engine.Tables(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, table := range tables {
		if !strings.HasPrefix(table.Name, "keyed_") {
			continue
		}
		got = append(got, fmt.Sprint(table.Name, table.PrimaryKey, table.UniqueKeys))
		for _, key := range table.ForeignKeys {
			got = append(got, fmt.Sprint(key.Columns, key.Table, key.References, key.Schema == table.Schema))
		}
	}
	if columns := s.table(t, "keyed_orders").Columns; !columns[2].NotNull || columns[3].NotNull {
		t.Errorf("only the first of %+v is NOT NULL", columns[2:])
	}
	want := []string{"keyed_lines[id] []", "[of_order of_shop]keyed_orders[num shop] true", "keyed_orders[num shop] [[code]]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
