package sqlguard_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// agreeable answers every probe with a row, or else fails. The audits on real engines are in internal/conformance.
type agreeable struct {
	sqlguard.Engine
	err  error
	runs *int
}

func (a agreeable) Run(context.Context, sqlguard.Query) (sqlguard.Result, error) {
	if a.runs != nil {
		*a.runs++
	}
	return sqlguard.Result{Columns: []sqlguard.Column{{Name: "readback_1"}}, Rows: [][]units.Cell{{units.NumberCell(units.Int(0))}}}, a.err
}

func auditCodes(t *testing.T, e sqlguard.Engine, sql string) string {
	t.Helper()
	number := func(name string) sqlguard.Column { return sqlguard.Column{Name: name, Type: "INTEGER"} }
	g := newGuard(t, sqlguard.Config{Dialect: sqlguard.SQLite, Schema: []sqlguard.Table{
		{Name: "invoices", Columns: []sqlguard.Column{number("id"), number("total"), {Name: "state", Type: "TEXT"}}, PrimaryKey: []string{"id"}},
		{
			Name: "lines", Columns: []sqlguard.Column{number("invoice"), number("place")},
			ForeignKeys: []sqlguard.ForeignKey{{Columns: []string{"invoice"}, Table: "invoices", References: []string{"id"}}},
		},
	}})
	q, err := g.Check(sql)
	if err != nil {
		t.Fatal(err)
	}
	audit := q.Audit(t.Context(), e, sqlguard.Result{Columns: make([]sqlguard.Column, len(q.Outputs()))})
	found := audit.Checks
	for _, f := range audit.Faults {
		found = append(found, f.Code)
	}
	return strings.Join(found, " ")
}

const invoiceTotals = "SELECT sum(total) FROM invoices JOIN lines ON invoice = id"

func TestAuditWithNoEngine(t *testing.T) {
	for sql, want := range map[string]string{
		invoiceTotals:                      "fan_out",
		invoiceTotals + " WHERE place = 1": "Not checked: rows repeated by a join.",
		"SELECT sum(place) FROM invoices JOIN lines ON invoice = id": "Ruled out by keys: rows repeated by a join.",
		"SELECT count(*) FROM invoices WHERE total = NULL":           "null_comparison",
		"SELECT count(iif(total > 5, 1, 0)) FROM invoices":           "counted_zeros",
		`SELECT sum("totl") FROM invoices`:                           "misspelt_column",
		"SELECT total / 3 FROM invoices":                             "Not checked: a remainder dropped by integer division.",
	} {
		if got := auditCodes(t, nil, sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestAnAuditThatCannotFinishIsAFault(t *testing.T) {
	const division, filter = "SELECT total / 3 FROM invoices", "SELECT total FROM invoices WHERE state <> 'paid'"
	for _, c := range []struct {
		err       error
		sql, want string
	}{
		{sqlguard.ErrUnavailable, division, "unfinished"},
		{sqlguard.ErrUnavailable, filter, "unfinished"},
		{sqlguard.ErrUnchecked, division, "unfinished"},
		{sqlguard.ErrUnchecked, filter, "Not checked: a filter value that the data spells otherwise."},
	} {
		if got := auditCodes(t, agreeable{err: c.err}, c.sql); got != c.want {
			t.Errorf("%s, with %v: got %q, want %q", c.sql, c.err, got, c.want)
		}
	}
}

func TestAnAuditBoundsItsQueries(t *testing.T) {
	var columns []string
	for n := range 40 {
		columns = append(columns, fmt.Sprint("1.0 * (total / ", n+2, ")"))
	}
	runs := 0
	got := auditCodes(t, agreeable{runs: &runs}, "SELECT "+strings.Join(columns, ", ")+" FROM invoices")
	if unfinished := strings.Count(got, "unfinished"); runs != 24 || unfinished != 16 {
		t.Errorf("%d queries left %d checks unfinished", runs, unfinished)
	}
}
