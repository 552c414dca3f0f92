package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/units"
)

// A lineage is what a check found out about a statement's values. Its parts
// refer to each other by index, so that it leaves the checker's memory in a few
// copies. Query's methods unpack it into values that the caller may change.
type lineage struct {
	tables     []tableName
	sources    []source // each mention of a column or of a table's rows; then the outputs' sources
	constants  []units.Cell
	compared   []units.Cell  // the filters' values
	assumed    []units.Value // the outputs' constants
	ownFilters []int32       // the outputs' filters, by index
	filters    []filter
	outputs    []output
	order      []sortTerm
	branches   []branch
	recipes    *flow.Recipes
	retrace    *retrace
}

// A run is a range of one of a lineage's lists.
type run struct{ start, end int32 }

// runFrom returns the range from start to the end of a list.
func runFrom[T any](start int, list []T) run { return run{int32(start), int32(len(list))} }

type source struct {
	column string
	table  int32 // its place in tables, from 1, or 0 if it is not known
}

// noSource is the index of no source.
const noSource = -1

// A filter is a packed Filter.
type filter struct {
	name, aggregate, function, op string

	place, source   int32
	unit            flow.Recipe
	values          run
	computed, whole bool
}

// An output is a packed Output.
type output struct {
	name, aggregate             string
	sources, filters, constants run
	unit                        flow.Recipe
	place, tens                 int32
	origin                      Origin
	window, groupKey, partial   bool
}

// A sortTerm is a packed Order.
type sortTerm struct {
	output, source int32
	descending     bool
}

// A branch is one SELECT of a UNION.
type branch struct {
	outputs  []output
	literals []units.Cell // for each column that is a bare literal, its value; else NULL
}

// copyOf returns a copy of a list, or nil if it is empty.
func copyOf[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	copied := make([]T, len(list))
	copy(copied, list)
	return copied
}

// unpack applies f to each of a list, and returns nil if it is empty.
func unpack[T, U any](list []T, f func(T) U) []U {
	unpacked := slices.Grow([]U(nil), len(list))
	for _, packed := range list {
		unpacked = append(unpacked, f(packed))
	}
	return slices.Clip(unpacked)
}

func (l *lineage) sourceAt(i int32) Source {
	if i == noSource {
		return Source{}
	}
	return l.source(l.sources[i])
}

func (l *lineage) source(s source) Source {
	if s.table == 0 {
		return Source{Column: s.column}
	}
	t := l.tables[s.table-1]
	return Source{Schema: t.schema, Table: t.name, Column: s.column}
}

func (l *lineage) filter(f filter) Filter {
	return Filter{
		Source: l.sourceAt(f.source), Name: f.name, Aggregate: f.aggregate, Function: f.function,
		Op: f.op, Values: copyOf(l.compared[f.values.start:f.values.end]), Computed: f.computed, Whole: f.whole,
		unit: unitRecipe{l, f.unit}, place: f.place,
	}
}

func (l *lineage) output(o output) Output {
	return Output{
		Name: o.name, Aggregate: o.aggregate, Window: o.window, GroupKey: o.groupKey, Partial: o.partial, Origin: o.origin,
		Sources:   unpack(l.sources[o.sources.start:o.sources.end], l.source),
		Filters:   unpack(l.ownFilters[o.filters.start:o.filters.end], func(i int32) Filter { return l.filter(l.filters[i]) }),
		Constants: copyOf(l.assumed[o.constants.start:o.constants.end]),
		unit:      unitRecipe{l, o.unit}, place: o.place,
	}
}

// A unitRecipe gives a value's unit, once those of its sources are known.
type unitRecipe struct {
	lineage *lineage
	recipe  flow.Recipe
}

func (u unitRecipe) resolve(of func(Source) units.Unit) (units.Unit, error) {
	if u.lineage == nil {
		return units.Unit{}, nil
	}
	return flow.Resolve(u.lineage.recipes, u.recipe, u.lineage.sourceAt, of)
}
