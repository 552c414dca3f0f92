package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/flow"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func (m *termMaker) conditionsIn(filters flow.Set) (list []condition) {
	for i := range m.trace.Items(filters) {
		if list = append(list, m.filterCondition(i, false)); len(list) == mostConditions {
			break
		}
	}
	return list
}

func (m *termMaker) filterCondition(i int32, negated bool) condition {
	f := &m.filters[i]
	c := condition{filter: i, negated: negated, aggregated: f.aggregate != ""}
	if f.source != noSource {
		c.source = m.sources[f.source]
	}
	return c
}

// conditions returns what all the rows meet for which v is true, or false if
// negated. Under a NOT, the trace has already turned v's filters round.
func (m *termMaker) conditions(v *flow.Value, underNot, negated bool) []condition {
	subject := &term{}
	var shared []condition
	switch o := m.record.origins[v].(type) {
	case filterValue:
		return []condition{m.filterCondition(int32(o), underNot != negated)}
	case seenValue:
		return m.conditions(o.inner, false, negated)
	case writtenValue:
		switch e := o.expr; {
		case e.Kind == syntax.Logic && e.Text == "not":
			return m.conditions(m.record.values[e.Args[0]], !underNot, !negated)
		case e.Kind == syntax.Logic && (e.Text == "and" && !negated || e.Text == "or" && negated):
			return m.allConditions(e.Args, underNot, negated)
		case e.Query != nil && underNot == negated: // rows that match a subquery share its filters
			shared = m.conditionsIn(v.Filters)
		}
	case storedValue:
		subject = m.of(v)
	}
	return joined([]condition{{subject: subject, source: m.sourceOf(v), negated: negated, aggregated: v.Aggregated()}}, shared)
}

func (m *termMaker) allConditions(parts []*syntax.Expr, underNot, negated bool) (all []condition) {
	for _, part := range parts {
		// A chain of CTEs can name one condition twice at each step.
		if m.steps++; m.steps > m.budget {
			return []condition{{subject: &term{}}}
		}
		all = joined(all, m.conditions(m.record.values[part], underNot, negated))
	}
	return all
}

// implies reports whether a branch's own conditions make it needless to say that
// an earlier branch's failed: stage = 'lost', after stage = 'won'.
func (m *termMaker) implies(own []condition, failed condition) bool {
	isEquality := func(c condition) bool {
		return c.subject == nil && (m.filters[c.filter].op == "=" || m.filters[c.filter].op == "in")
	}
	return failed.negated && isEquality(failed) && slices.ContainsFunc(own, func(c condition) bool {
		return !c.negated && isEquality(c) && m.tests[c.filter].subject == m.tests[failed.filter].subject
	})
}
