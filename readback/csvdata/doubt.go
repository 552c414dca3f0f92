package csvdata

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A doubt is a fault in a table that makes only some statements wrong.
type doubt struct {
	table  string
	place  Place
	cause  error
	spoils func(q sqlguard.Query, table, column string) bool
}

// A statementError is an [Error] whose names stand bare. The gate takes what an
// engine's error quotes for data, and cuts it out; these never hold a cell.
type statementError struct{ err *Error }

func (e statementError) Error() string { return strings.ReplaceAll(e.err.Error(), `"`, "") }
func (e statementError) Unwrap() error { return e.err }

// checkDoubts refuses a statement that a doubt makes wrong.
func (w *Warehouse) checkDoubts(q sqlguard.Query) error {
	if len(w.doubts) == 0 {
		return nil
	}
	// The caller's guard may have had no schema, and so no lineage through a *.
	if traced, err := w.guard.Check(q.SQL()); err == nil {
		q = traced
	}
	for _, d := range w.doubts {
		named := func(t string) bool { return strings.EqualFold(strings.TrimPrefix(t, "main."), d.table) }
		if slices.ContainsFunc(q.Tables(), named) && d.spoils(q, d.table, d.place.Column) {
			return statementError{&Error{d.place, d.cause}}
		}
	}
	return nil
}

// computesWith reports whether a statement sorts by a column or computes with
// it, and does not just show, count, group or match it. The lineage follows the
// column through * and other names. The words show what the lineage does not
// report, such as the order of a subquery.
func computesWith(q sqlguard.Query, table, column string) bool {
	is := func(s sqlguard.Source) bool {
		return strings.EqualFold(s.Column, column) && (s.Table == "" || strings.EqualFold(s.Table, table))
	}
	counted := func(o sqlguard.Order) bool {
		return o.Output >= 0 && o.Output < len(q.Outputs()) && q.Outputs()[o.Output].Aggregate == "count"
	}
	return sqlWords(q.SQL()).useAsValue(column, "text") ||
		slices.ContainsFunc(q.Outputs(), func(o sqlguard.Output) bool {
			return !labelFunctions[o.Aggregate] && slices.ContainsFunc(o.Sources, is)
		}) ||
		slices.ContainsFunc(q.Order(), func(o sqlguard.Order) bool { return is(o.Source) && !counted(o) }) ||
		slices.ContainsFunc(q.Filters(), func(f sqlguard.Filter) bool { return is(f.Source) && !equalities[f.Op] && f.Aggregate != "count" })
}

// computesUncast is computesWith for a column of numbers held as text, which a CAST makes right.
func computesUncast(q sqlguard.Query, table, column string) bool {
	tokens := sqlWords(q.SQL())
	if slices.Contains(tokens, "cast") {
		return tokens.useAsValue(column, "text", "real", "numeric", "decimal", "double", "float")
	}
	return computesWith(q, table, column)
}

var swayedByTotals = setOf("sum|total|avg|max")

// addsUpRegardless reports whether a statement adds rows up without looking at the column that marks totals.
func addsUpRegardless(q sqlguard.Query, _, column string) bool {
	tokens := sqlWords(q.SQL())
	if slices.Contains(tokens, strings.ToLower(column)) {
		return false
	}
	for i := 1; i < len(tokens); i++ {
		if tokens[i] == "(" && swayedByTotals[tokens[i-1]] {
			return true
		}
	}
	return false
}
