package readback

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/units"
)

// Measure computes a governed measure of the catalog within the viewer's scope.
// The arguments are validated and bound, and one that does not fit is
// [ErrArguments]. Beside its own parameters, a measure over a dataset takes: each
// dimension, with names of members to keep; only, with named filters; period; by,
// with dimensions or month, quarter or year; above, at_least, below and at_most,
// or band; order, as highest or lowest; and limit.
//
// With no row, or a column that has no value, the result is stamped
// [StampCannotVerify]. A name that is ambiguous fails as in [Turn.Lookup].
func (t *Turn) Measure(ctx context.Context, name string, args map[string]any) (Result, error) {
	arguments, err := json.Marshal(args)
	if err != nil {
		return Result{}, fmt.Errorf("%w: they cannot be written as JSON", ErrArguments)
	}
	return t.gather(ctx, Recipe{Kind: MeasureSource, Name: name, Arguments: arguments})
}

// A boundMeasure is a measure's statement, and what the catalog says of its
// result. It is saved with a turn, so that "this month" keeps its meaning.
type boundMeasure struct {
	Title       string                `json:"title"`
	SQL         string                `json:"sql"`
	Args        []units.Cell          `json:"args,omitempty"`
	Units       map[string]units.Unit `json:"units,omitempty"`
	Roles       map[string]units.Role `json:"roles,omitempty"`
	Terms       map[string][]string   `json:"terms,omitempty"`
	Definition  string                `json:"definition,omitempty"`
	Assumptions []string              `json:"assumptions,omitempty"`
	Assumed     []units.Value         `json:"assumed,omitempty"`
	Filters     []boundFilter         `json:"filters,omitempty"`
}

type boundFilter struct {
	Column string       `json:"column"`
	Op     string       `json:"op"`
	Values []units.Cell `json:"values"`
	Unit   units.Unit   `json:"unit,omitzero"`
}

func (t *Turn) bind(ctx context.Context, w *semantic.Warehouse, recipe Recipe) (*boundMeasure, error) {
	var args map[string]any
	decoder := json.NewDecoder(bytes.NewReader(recipe.Arguments))
	decoder.UseNumber()
	if len(recipe.Arguments) > 0 && decoder.Decode(&args) != nil {
		return nil, fmt.Errorf("%w: they must be one JSON object", ErrArguments)
	}
	for name, arg := range args {
		if mark, ok := arg.(string); ok {
			args[name] = t.original(mark)
		}
	}
	call, err := w.Catalog().Bind(ctx, t.access(w), recipe.Name, args)
	if err != nil {
		return nil, t.catalogError(err)
	}
	b := &boundMeasure{
		Title: call.Title, SQL: call.SQL, Args: call.Args, Units: call.Units, Roles: call.Roles, Terms: call.Terms,
		Definition: call.Definition, Assumptions: call.Assumptions, Assumed: call.Assumed,
	}
	for _, f := range call.Filters {
		b.Filters = append(b.Filters, boundFilter{f.Column, f.Op, f.Values, f.Unit})
	}
	return b, nil
}

func (t *Turn) planMeasure(w *semantic.Warehouse, b *boundMeasure) (plan, error) {
	query, err := t.guard(w, b.SQL, b.Args)
	if err != nil {
		return plan{}, err
	}
	return plan{warehouse: w, query: query, describe: func(e *entry) {
		t.analyze(e, b.SQL, query, t.meanings(w.Catalog(), nil))
		t.describeMeasure(e, b)
	}}, nil
}

func (t *Turn) describeMeasure(e *entry, b *boundMeasure) {
	e.measure = b
	e.setTitle(t.marks.String(b.Title))
	for _, assumption := range b.Assumptions {
		e.Assumptions, e.Stamp = append(e.Assumptions, t.marks.String(assumption)), StampAssumption
	}
	if len(e.read.rows) == 0 || emptyColumns(e.read) > 0 {
		e.Stamp = StampCannotVerify
	}
	e.judged.Assumed, e.judged.OriginsOf = b.Assumed, nil
	e.judged.Quotable = strings.Join(append([]string{b.Definition}, e.Assumptions...), "\n")
	for _, f := range b.Filters {
		e.judged.Filters = append(e.judged.Filters, evidence.Filter{Column: f.Column, Op: f.Op, Values: redactCells(t.marks, f.Values), Unit: f.Unit})
	}
	for i, name := range e.read.columns {
		// The host's SQL is trusted, constants and all.
		origin := e.origin(i)
		origin.MadeUp, origin.Constants, origin.Terms = "", nil, appendNew(origin.Terms, b.Terms[name]...)
		if unit, ok := b.Units[name]; ok && !unit.NeedsCurrency() {
			e.setUnit(i, unit)
			origin.UnitConflict = ""
		}
		e.judged.Columns[i].Role = cmp.Or(b.Roles[name], e.judged.Columns[i].Role)
		if b.Definition != "" && strings.EqualFold(name, e.recipe.Name) {
			e.Columns[i].Definition = b.Definition
		}
	}
}

// sortedRows orders rows that have no order, so that the same call gives the same bytes.
func sortedRows(rows [][]units.Cell) [][]units.Cell {
	return slices.SortedFunc(slices.Values(rows), func(a, b []units.Cell) int {
		return slices.CompareFunc(a, b, compareCells)
	})
}

func compareCells(a, b units.Cell) int {
	v, isNumber := a.Value()
	if w, ok := b.Value(); ok && isNumber {
		return v.Cmp(w)
	}
	return cmp.Or(cmp.Compare(a.Kind(), b.Kind()), cmp.Compare(a.String(), b.String()))
}
