package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A Calculation is how a value is worked out. It sees through aliases, CTEs,
// subqueries and whatever keeps a value: round, a cast to a number,
// coalesce(x, 0), nullif, 1.0 * x.
//
// One thing has one form, however the SQL spells it:
//
//	total(x)                               sum(x)
//	sum(CASE WHEN c THEN x ELSE 0 END)     sum(x), with the Filters c
//	sum(c), count_if(c), count(*) FILTER   count(), with the Filters c
//	avg(CASE WHEN c THEN 1 ELSE 0 END)     that count / count()
//	percentile_cont(0.5)                   median(x)
//	avg(x) of the middle rows by x         middle(x), which is a median too
//	-x                                     0 - x
//
// Any other CASE is "case", with an Arg for each branch that has the branch's
// conditions as its Filters. A column of a UNION is "union", with an Arg for
// each SELECT. A cast to no number is "text", the name of a type of time, or
// "cast", and an INTERVAL is "interval" of its amount and any unit. A part of
// a JSON document is "field", with its keys as the Source's Column.
type Calculation struct {
	// Op is "column", "constant", "+", "-", "*", "/", or the name of a function
	// or another operator in lower case. It is empty for what is not known, and
	// for what lies beyond the first 256 nodes.
	Op string
	// Source is that of a column. For a count of rows it is the table whose rows
	// are counted, if that can be told: over a join, the one at the many end.
	Source Source
	Value  units.Cell // of a constant, with bound parameters resolved

	Aggregate, Window, Distinct bool
	// Recast says that the value was then rounded, cast to a number or put through
	// arithmetic such as 1.0 * x, any of which may change its digits.
	Recast bool
	// Filters are conditions that all the rows behind an aggregate or a column
	// meet, beyond those of the whole result: of its CASE, FILTER, subquery or CTE.
	// One with no Op stands for a condition that is no comparison with constants,
	// such as closed > due, or a = 1 OR b = 2.
	Filters []Filter
	Args    []Calculation
}

// Calculation returns how the column's value is worked out.
func (o Output) Calculation() Calculation {
	terms := o.unit.lineage.terms()
	if int(o.place) >= len(terms.outputs) {
		return Calculation{}
	}
	return o.unit.lineage.calculation(terms.outputs[o.place])
}

// Sides returns how the compared value is worked out, and how each constant that
// it is compared with is: the two ends of BETWEEN, or the list of IN.
func (f Filter) Sides() (compared Calculation, with []Calculation) {
	sides := f.sides
	if all := f.unit.lineage.terms().sides; sides == nil && int(f.place) < len(all) {
		sides = all[f.place]
	}
	if len(sides) == 0 {
		return Calculation{}, nil
	}
	return f.unit.lineage.calculation(sides[0]), unpack(sides[1:], f.unit.lineage.calculation)
}

// mostNodes bounds a Calculation: a chain of CTEs can double its size at each step.
const mostNodes = 256

// An unfolder copies terms, which share their parts, into one tree.
type unfolder struct {
	*lineage
	nodes int
}

func (l *lineage) calculation(t *term) Calculation {
	u := unfolder{lineage: l}
	return u.unfold(t, nil, nil)
}

// unfold hands the conditions in outer down to the nearest aggregates and
// columns. Those in told already stand on an aggregate above.
func (u *unfolder) unfold(t *term, outer, told []condition) Calculation {
	if u.nodes++; u.nodes > mostNodes {
		return Calculation{}
	}
	outer = joined(outer, t.rows)
	if b, ok := t.onlyBranch(); ok && b.value.op != opConstant {
		return u.unfold(b.value.recastIf(t.recast), joined(outer, onRows(b.when)), told)
	}
	c := Calculation{Op: t.op, Source: u.source(t.source), Value: t.value, Aggregate: t.aggregate, Window: t.window, Distinct: t.distinct, Recast: t.recast}
	switch {
	case t.aggregate || t.window:
		c.Filters, outer, told = u.filtersOf(outer, nil), nil, outer
	case t.op == opColumn:
		c.Filters = u.filtersOf(outer, told)
	}
	if len(t.args)+len(t.branches) > mostNodes {
		return Calculation{}
	}
	for _, arg := range t.args {
		c.Args = append(c.Args, u.unfold(arg, outer, told))
	}
	for _, b := range t.branches {
		arg := u.unfold(b.value, outer, told)
		arg.Filters = append(u.filtersOf(b.when, nil), arg.Filters...)
		c.Args = append(c.Args, arg)
	}
	return c
}

// onRows leaves out conditions on aggregates, such as the guard of a division.
func onRows(conditions []condition) []condition {
	return slices.DeleteFunc(slices.Clone(conditions), func(c condition) bool { return c.aggregated })
}

func (u *unfolder) filtersOf(conditions, except []condition) (filters []Filter) {
	for _, c := range conditions {
		if slices.Contains(except, c) {
			continue
		}
		if f := u.filterOf(c); !f.Whole {
			filters = append(filters, f)
		}
	}
	return filters
}

func (l *lineage) filterOf(c condition) Filter {
	if c.subject == nil {
		f := l.filter(l.filters[c.filter])
		if c.negated {
			f.Op, f.Whole = opposite(f.Op), false
		}
		return f
	}
	f := Filter{Source: l.source(c.source), sides: []*term{c.subject}, unit: unitRecipe{lineage: l}}
	if c.subject.op == opColumn { // WHEN is_won
		truth := constantTerm(1)
		if c.negated {
			truth = constantTerm(0)
		}
		f.Name, f.Op, f.Values, f.sides = f.Source.Column, "=", []units.Cell{truth.value}, append(f.sides, truth)
	}
	return f
}

func opposite(op string) string {
	for one, other := range opposites {
		if op == other {
			return one
		}
	}
	return opposites[op]
}
