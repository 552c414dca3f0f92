package conformance

import (
	"fmt"
	"slices"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

const moods = `ENUM('glad', 'it''s fine, (mostly)')`

var commentOn = []string{"COMMENT ON TABLE noted IS 'One row a visit.'", "COMMENT ON COLUMN noted.cents IS 'Before tax.'"}

var commented = map[sqlguard.Dialect][]string{
	sqlguard.Postgres: append([]string{"CREATE TYPE mood AS " + moods, "CREATE TABLE noted (cents INTEGER, felt mood)"}, commentOn...),
	sqlguard.DuckDB:   append([]string{"CREATE TABLE noted (cents INTEGER, felt " + moods + ")"}, commentOn...),
	sqlguard.Trino:    append([]string{"CREATE TABLE noted (cents INTEGER, felt VARCHAR)"}, commentOn...),
	sqlguard.MySQL:    {"CREATE TABLE noted (cents INTEGER COMMENT 'Before tax.', felt " + moods + ") COMMENT 'One row a visit.'"},
}

// comments checks that what a database says of its tables is listed with them.
func (s suite) comments(t *testing.T) {
	if commented[s.Dialect] == nil {
		t.Skip("this engine has no comments or enums")
	}
	s.Exec(t, commented[s.Dialect]...)
	defer s.Exec(t, "DROP TABLE noted")
	table := s.table(t, "noted")
	got := fmt.Sprintf("%q %q %q", table.Comment, table.Columns[0].Comment, table.Columns[1].Values)
	want := `"One row a visit." "Before tax." ["glad" "it's fine, (mostly)"]`
	if s.Dialect == sqlguard.Trino {
		want = `"One row a visit." "Before tax." []`
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if view := s.table(t, "big_deals"); view.Comment != "" {
		t.Errorf("a view has the comment %q", view.Comment)
	}
}

func (s suite) virtualColumns(t *testing.T) {
	if s.Dialect == sqlguard.Postgres || s.Dialect == sqlguard.Trino {
		t.Skip("not in every version of this engine")
	}
	s.Exec(t, "CREATE TABLE doubled (n INTEGER, twice INTEGER GENERATED ALWAYS AS (2 * n) VIRTUAL)")
	defer s.Exec(t, "DROP TABLE doubled")
	if columns := s.table(t, "doubled").Columns; columns[0].Virtual || !columns[1].Virtual {
		t.Errorf("got %+v", columns)
	}
}

func (s suite) table(t *testing.T, name string) sqlguard.Table {
	t.Helper()
	tables, err := s.engine.Tables(t.Context())
	i := slices.IndexFunc(tables, func(t sqlguard.Table) bool { return t.Name == name })
	if i < 0 {
		t.Fatalf("no table %s: %v", name, err)
	}
	return tables[i]
}
