package conformance

import (
	"context"
	_ "embed" // for the cases
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

//go:embed audit.txt
var auditCases string

// The tables declare no keys, so that each case can run both with and without them.
var auditTables = []struct{ name, columns, rows string }{
	{"buyers", "id INTEGER, name VARCHAR(20), country VARCHAR(20), state VARCHAR(20), quota INTEGER, boss INTEGER, joined DATE", `
		(1, 'Ana', 'USA', 'CA', 100, NULL, DATE '2024-01-05'), (2, 'Bo', 'USA', 'NY', 100, 1, DATE '2024-01-06'),
		(3, 'Cy', 'Ireland', NULL, 300, 1, DATE '2024-01-07'), (4, 'Di', 'United Kingdom', NULL, 0, 2, DATE '2024-01-08')`},
	{"orders", "id INTEGER, buyer INTEGER, stage VARCHAR(20), total INTEGER, placed DATE, shipped DATE, paid VARCHAR(20), weight VARCHAR(20)", `
		(1, 1, 'Closed Won', 10, DATE '2024-01-05', DATE '2024-02-05', '1,200', '9'),
		(2, 1, 'Closed Won', 20, DATE '2024-02-01', DATE '2024-02-03', '30', '10'),
		(3, 2, 'Closed Lost', 45, DATE '2024-02-02', DATE '2024-02-04', '5', '100'),
		(4, 3, 'Cancelled', 10, DATE '2025-03-01', DATE '2025-03-02', '7', '3')`},
	{"parts", "id INTEGER, order_id INTEGER, product INTEGER, quantity INTEGER, amount INTEGER",
		"(1, 1, 1, 1, 4), (2, 1, 2, 3, 6), (3, 2, 1, 5, 20), (4, 3, 1, 10, 40), (5, 3, 3, 1, 5), (6, 4, 2, 5, 10)"},
	{"products", "id INTEGER, kind VARCHAR(20), price INTEGER, stock INTEGER", "(1, 'tool', 4, 50), (2, 'toy', 2, 60), (3, 'toy', 5, 70)"},
	{"calls", "id INTEGER, buyer INTEGER, took TIME", "(1, 1, TIME '01:30:00'), (2, 1, TIME '00:45:00'), (3, 2, TIME '00:00:20')"},
	{"visits", `id INTEGER, buyer INTEGER, began TIMESTAMP, rating INTEGER, bill INTEGER, discount INTEGER,
		unit_price INTEGER, qty INTEGER, pay_status VARCHAR(20), room VARCHAR(20)`, `
		(1, 1, TIMESTAMP '2024-01-08 09:00:00', 5, 100, 10, 50, 2, 'paid', 'EAST'),
		(2, 1, TIMESTAMP '2024-01-31 15:30:00', NULL, 80, NULL, 80, 1, 'open', 'WEST'),
		(3, 2, TIMESTAMP '2024-02-01 08:00:00', 2, 60, 5, 20, 3, NULL, 'WEST')`},
	{"shelves", "product INTEGER, week INTEGER, stock INTEGER, stock_sold INTEGER", "(1, 1, 50, 3), (1, 2, 47, 5), (2, 1, 60, 1)"},
	{"rooms", "code VARCHAR(20), id INTEGER, name VARCHAR(20), purchase_price INTEGER, price INTEGER", "('EAST', 1, 'Eastern', 900, 40), ('WEST', 2, 'Western', 700, 30)"},
}

// auditReferences are the foreign keys of the keyed runs, each to a table's id.
var auditReferences = map[string]map[string]string{
	"buyers": {"boss": "buyers"}, "orders": {"buyer": "buyers"}, "calls": {"buyer": "buyers"}, "visits": {"buyer": "buyers"},
	"parts": {"order_id": "orders", "product": "products"},
}

// auditNullable are the columns that the keyed runs do not declare NOT NULL.
var auditNullable = []string{"state", "boss", "rating", "discount", "pay_status"}

// counted is an engine that counts its queries.
type counted struct {
	sqlguard.Engine
	queries int
}

func (c *counted) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	c.queries++
	return c.Engine.Run(ctx, q)
}

func (s suite) audit(t *testing.T) {
	for _, table := range auditTables {
		if s.Dialect == sqlguard.SQLite {
			table.rows = strings.NewReplacer("DATE ", "", "TIMESTAMP ", "", "TIME ", "").Replace(table.rows)
		}
		s.Exec(t, fmt.Sprintf("CREATE TABLE %s (%s)", table.name, table.columns), fmt.Sprintf("INSERT INTO %s VALUES %s", table.name, table.rows))
		defer s.Exec(t, "DROP TABLE "+table.name)
	}
	keyless, keyed := s.guard(t), s.keyedGuard(t)
	for line := range strings.Lines(auditCases) {
		fields := strings.SplitN(strings.TrimSpace(line), " | ", 3)
		if len(fields) < 3 || line[0] == '#' || !strings.Contains(fields[0], string(s.Dialect[0])) {
			continue
		}
		want, text := strings.TrimSpace(fields[1]), fields[2]
		got, _ := s.audited(t, keyless, sqlguard.Viewer{}, text)
		if strings.Contains(got, "only_full_group_by") {
			continue // MySQL refuses a column outside GROUP BY, unless it is set up as MariaDB is
		}
		want, needsKeys := strings.CutPrefix(want, "keyed ")
		if got != strings.Replace(want, "free", "sound", 1) && !needsKeys {
			t.Errorf("%s\nwithout keys: got %s, want %s", text, got, want)
		}
		if s.Dialect == sqlguard.Trino {
			continue // keys change nothing that is particular to it, and it is slow
		}
		got, queries := s.audited(t, keyed, sqlguard.Viewer{}, text)
		if got == "sound" && want == "free" && queries == 0 {
			got = want
		}
		if got != want {
			t.Errorf("%s\nwith keys: got %s after %d queries, want %s", text, got, queries, want)
		}
	}
	s.auditInScope(t)
}

func (s suite) keyedGuard(t *testing.T) *sqlguard.Guard {
	tables, err := s.engine.Tables(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, table := range tables {
		if tables[i].PrimaryKey = []string{"id"}; table.Name == "shelves" {
			tables[i].PrimaryKey = []string{"product", "week"}
		}
		for column, other := range auditReferences[table.Name] {
			key := sqlguard.ForeignKey{Columns: []string{column}, Schema: table.Schema, Table: other, References: []string{"id"}}
			tables[i].ForeignKeys = append(tables[i].ForeignKeys, key)
		}
		for j, column := range table.Columns {
			table.Columns[j].NotNull = !slices.Contains(auditNullable, column.Name)
		}
	}
	g, err := sqlguard.New(sqlguard.Config{Dialect: s.Dialect, Schema: tables})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// auditInScope checks that a fault is one only for a viewer whose own rows it harms.
func (s suite) auditInScope(t *testing.T) {
	g := s.guard(t,
		sqlguard.Scope{Table: "orders", Viewer: "clerk", Where: "stage = :viewer.id"},
		sqlguard.Scope{Table: "parts", Viewer: "clerk", All: true})
	mark := "?"
	if s.Dialect == sqlguard.Postgres {
		mark = "$1"
	}
	const join = "SELECT sum(o.total) FROM orders o JOIN parts p ON p.order_id = o.id WHERE p.quantity > "
	for _, c := range []struct {
		viewer, sql string
		arg         units.Cell
		want        string
	}{
		{"Closed Won", join, units.NumberCell(units.Int(0)), "fan_out[0]"},
		{"Closed Won", join, units.NumberCell(units.Int(1)), "sound"},
		{"Cancelled", join, units.NumberCell(units.Int(0)), "sound"},
		{"Closed Won", "SELECT count(*) FROM orders WHERE stage = ", units.TextCell("won"), "misspelt_value[0]"},
		{"Cancelled", "SELECT count(*) FROM orders WHERE stage = ", units.TextCell("won"), "sound"},
	} {
		if got, _ := s.audited(t, g, sqlguard.Viewer{Kind: "clerk", ID: c.viewer}, c.sql+mark, c.arg); got != c.want {
			t.Errorf("%s%s, for %s: got %s, want %s", c.sql, c.arg, c.viewer, got, c.want)
		}
	}
}

// audited runs a statement, and returns its faults as "fan_out[0 1]", or else "sound".
func (s suite) audited(t *testing.T, g *sqlguard.Guard, v sqlguard.Viewer, text string, args ...units.Cell) (faults string, queries int) {
	t.Helper()
	q, err := g.CheckFor(v, text, args...)
	if err != nil {
		return err.Error(), 0
	}
	result, err := s.engine.Run(t.Context(), q)
	if err != nil {
		return err.Error(), 0
	}
	engine := &counted{Engine: s.engine}
	audit := q.Audit(t.Context(), engine, result)
	found := slices.DeleteFunc(audit.Checks, func(check string) bool { return strings.HasPrefix(check, "Ruled out") })
	for _, f := range audit.Faults {
		if f.Rounded {
			f.Code = "rounded"
		}
		found = append(found, fmt.Sprint(f.Code, f.Columns))
	}
	if len(found) == 0 {
		return "sound", engine.queries
	}
	return strings.Join(found, " "), engine.queries
}
