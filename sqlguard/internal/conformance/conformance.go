// Package conformance is the one test suite that every engine passes. An
// engine's tests describe a live database as a [Target], and call [Run].
package conformance

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
	"github.com/readbackgo/readback-go/units"
)

// A Target is an empty database, and what is particular to its dialect.
type Target struct {
	Dialect sqlguard.Dialect
	// Open opens an engine. Its account should be able to write, so that it is
	// the engine's defences that hold, and not the grants.
	Open func(*testing.T, sqlguard.Limits) sqlguard.Engine
	// Exec runs statements as an administrator.
	Exec func(t *testing.T, statements ...string)
	// Running counts the statements at work whose text holds the marker. It is
	// nil for an engine in this process.
	Running func(t *testing.T, marker string) int
	// Catalog lists the engine's functions, and whether each is steady: free of
	// side effects and chance, as far as the engine says.
	Catalog func(*testing.T) map[string]bool
	// Syntax is a query that uses each allowed function that is part of the
	// grammar, and so not in the catalog.
	Syntax string
	// Absent names the allowed functions of other versions and builds.
	Absent []string

	Refused []string // statements to refuse, besides the standard ones
	Values  []Value
	Samples int // how many statements each generated test runs
}

// A Value is an expression, and the cell that it must arrive as.
type Value struct {
	SQL  string
	Kind units.Kind
	Want string // not compared for an opaque cell
}

// patient keeps a busy machine from timing out what is not a test of timeouts.
var patient = sqlguard.Limits{Timeout: 2 * time.Minute}

type suite struct {
	Target
	engine sqlguard.Engine
}

// Run fills the target's database and tests its engine.
func Run(t *testing.T, target Target) {
	target.Exec(t, fixture()...)
	s := suite{target, target.Open(t, patient)}
	t.Run("Schema", s.schema)
	t.Run("Refusals", s.refusals)
	t.Run("Values", s.values)
	t.Run("Arguments", s.arguments)
	t.Run("RowCap", s.rowCap)
	t.Run("Timeout", s.timeout)
	t.Run("Cancel", s.cancel)
	if target.Dialect != sqlguard.Trino { // a small cluster queues queries itself
		t.Run("Queue", s.queue)
	}
	t.Run("Functions", s.functions)
	t.Run("Lexing", s.lexing)
	t.Run("Division", s.division)
	t.Run("Estimates", s.estimates)
	t.Run("Scopes", s.scopes)
	t.Run("Staleness", s.staleness)
	t.Run("Comments", s.comments)
	t.Run("VirtualColumns", s.virtualColumns)
	t.Run("IndexedScopes", s.indexedScopes)
	t.Run("Keys", s.keys)
	t.Run("Audit", s.audit)
}

// fixture gives the statements that make the tables, in SQL that all five read.
// The tables named own_* are a copy that holds only the tenant acme's rows.
// Other tenants' rows hold what would make a careless statement fail.
func fixture() []string {
	var thousand []string
	for n := range 1000 {
		thousand = append(thousand, fmt.Sprintf("(%d)", n))
	}
	return []string{
		"CREATE TABLE thousand (n INTEGER)",
		"INSERT INTO thousand VALUES " + strings.Join(thousand, ", "),
		"CREATE TABLE reps (rep INTEGER, tenant VARCHAR(20), name VARCHAR(20))",
		"INSERT INTO reps VALUES (1, 'acme', 'Ana'), (2, 'acme', 'Bo'), (3, 'zenith', 'secret rep'), (4, 'acme', 'Cy')",
		"CREATE TABLE deals (id INTEGER, tenant VARCHAR(20), rep INTEGER, amount DECIMAL(12,2), code VARCHAR(20), closed DATE)",
		`INSERT INTO deals (id, tenant, rep, amount, code) VALUES
			(1, 'acme', 1, 1200.50, '10'), (2, 'zenith', 3, 9000.00, 'secret one'), (3, 'acme', 2, 300.25, '20'),
			(4, 'acme', 3, 75.00, '10'), (5, 'zenith', 1, 0.00, 'secret two'), (6, 'acme', 1, NULL, '30')`,
		"CREATE VIEW big_deals AS SELECT id, amount FROM deals WHERE amount > 1000",
		"CREATE TABLE own_reps AS SELECT * FROM reps WHERE tenant = 'acme'",
		"CREATE TABLE own_deals AS SELECT * FROM deals WHERE tenant = 'acme'",
	}
}

// unguarded runs text as if the guard had let it through.
func (s suite) unguarded(t *testing.T, text string, args ...units.Cell) (sqlguard.Result, error) {
	return s.engine.Run(t.Context(), guardtest.Unchecked(s.Dialect, text, args...))
}

// Rows runs text on e with no guard, and returns its rows as "a, b; c, d".
func Rows(t *testing.T, e sqlguard.Engine, text string, args ...units.Cell) string {
	t.Helper()
	r, err := e.Run(t.Context(), guardtest.Unchecked(e.Dialect(), text, args...))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return Format(r)
}

// Format returns a result's rows as "a, b; c, d".
func Format(r sqlguard.Result) string {
	var rows []string
	for _, row := range r.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.String())
		}
		rows = append(rows, strings.Join(cells, ", "))
	}
	return strings.Join(rows, "; ")
}

func (s suite) guard(t *testing.T, scopes ...sqlguard.Scope) *sqlguard.Guard {
	t.Helper()
	tables, err := s.engine.Tables(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g, err := sqlguard.New(sqlguard.Config{Dialect: s.Dialect, Schema: tables, Scopes: scopes})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func (s suite) guarded(t *testing.T, g *sqlguard.Guard, text string, args ...units.Cell) sqlguard.Result {
	t.Helper()
	q, err := g.Check(text, args...)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	r, err := s.engine.Run(t.Context(), q)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}
