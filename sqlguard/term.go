package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A term is a Calculation whose parts are shared, so that all those of a
// statement take room in proportion to its text. Terms are immutable.
type term struct {
	op     string
	source source
	value  units.Cell
	args   []*term

	aggregate, window, distinct bool
	recast                      bool

	rows       []condition // met by all the rows behind it
	branches   []caseBranch
	exhaustive bool // the CASE has an ELSE
}

const (
	opColumn   = "column"
	opConstant = "constant"
	opCase     = "case"
)

type caseBranch struct {
	when  []condition
	value *term
}

// A condition is one of the statement's filters, or else the truth of subject.
type condition struct {
	filter  int32
	subject *term
	source  source // the first that subject reads

	negated, aggregated bool
}

// mostConditions bounds those of one term.
const mostConditions = 64

// joined returns the conditions of both lists, each once.
func joined(a, b []condition) []condition {
	a = slices.Clip(a)
	for _, c := range b {
		if len(a) < mostConditions && !slices.Contains(a, c) {
			a = append(a, c)
		}
	}
	return a
}

func constantTerm(n int64) *term { return &term{op: opConstant, value: units.NumberCell(units.Int(n))} }

func operation(op string, args ...*term) *term { return &term{op: op, args: args} }

// within returns t for only the rows that meet the conditions.
func (t *term) within(conditions []condition) *term {
	if len(conditions) == 0 {
		return t
	}
	narrowed := *t
	narrowed.rows = joined(t.rows, conditions)
	return &narrowed
}

// recastIf returns t as it is after rounding or a change of numeric type.
func (t *term) recastIf(recast bool) *term {
	if !recast || t.recast || t.op == opConstant {
		return t
	}
	changed := *t
	changed.recast = true
	return &changed
}

func (t *term) number() (units.Value, bool) { return t.value.Value() }

func (t *term) equals(n units.Value) bool {
	v, ok := t.number()
	return ok && v.Equal(n)
}

func (t *term) is(n int64) bool { return t.equals(units.Int(n)) }

func (t *term) isNull() bool { return t.op == opConstant && t.value.Kind() == units.Null }

func (t *term) isNothing() bool { return t.is(0) || t.isNull() }

// onlyBranch returns the one branch of a CASE that is neither 0 nor NULL.
func (t *term) onlyBranch() (caseBranch, bool) { return t.branchExcept((*term).isNothing) }

// branchExcept returns what is left of a CASE without the branches to skip, if
// that is one value.
func (t *term) branchExcept(skip func(*term) bool) (only caseBranch, ok bool) {
	for _, b := range t.branches {
		switch n, isNumber := b.value.number(); {
		case skip(b.value):
		case !ok:
			only, ok = b, true
		case isNumber && only.value.equals(n):
			only.when = []condition{t.someBranch()}
		default:
			return caseBranch{}, false
		}
	}
	return only, ok
}

// someBranch stands for the condition that one of several branches is taken.
func (t *term) someBranch() condition {
	c := condition{subject: t}
	if when := t.branches[0].when; len(when) > 0 {
		c.source = when[0].source
	}
	return c
}

func arithmetic(op string, a, b *term) *term {
	scaling := op == "*" || op == "/"
	switch {
	case scaling && b.is(1), !scaling && b.is(0):
		return a.recastIf(true)
	case op == "*" && a.is(1), op == "+" && a.is(0):
		return b.recastIf(true)
	}
	return operation(op, a, b)
}

// An aggregation makes the terms of one call of an aggregate.
type aggregation struct {
	call  term // with no op or args
	count term // of the rows that the call sees
}

func (a aggregation) of(op string, args ...*term) *term {
	t := a.call
	if t.op, t.args = op, args; len(args) > 0 {
		t.rows = joined(t.rows, args[0].rows)
	}
	return &t
}

func (a aggregation) rowsWhere(conditions []condition) *term { return a.count.within(conditions) }

// unwrapped moves the conditions of a CASE with one branch that counts to its value.
func unwrapped(x *term, skip func(*term) bool) *term {
	for {
		b, ok := x.branchExcept(skip)
		if !ok {
			return x
		}
		x = b.value.within(x.rows).within(b.when).recastIf(x.recast)
	}
}

func (a aggregation) countOf(x *term) *term {
	x = unwrapped(x, (*term).isNull)
	neverNull := x.exhaustive && !slices.ContainsFunc(x.branches, func(b caseBranch) bool { return b.value.op != opConstant || b.value.isNull() })
	if !a.call.distinct && (neverNull || x.op == opConstant && !x.isNull()) {
		return a.rowsWhere(x.rows)
	}
	return a.of("count", x)
}

func (a aggregation) sumOf(x *term) *term {
	if x = unwrapped(x, (*term).isNothing); x.op == "*" { // amount * (stage = 'won')
		for i, factor := range x.args {
			if flag := unwrapped(factor, (*term).isNothing); flag.is(1) {
				return a.sumOf(x.args[1-i].within(x.rows).within(flag.rows))
			}
		}
	}
	if _, ok := x.number(); ok && !a.call.distinct {
		return arithmetic("*", &term{op: opConstant, value: x.value}, a.rowsWhere(x.rows))
	}
	return a.of("sum", x)
}

func (a aggregation) meanOf(x *term) *term {
	x = unwrapped(x, (*term).isNull)
	if x.op == "*" && !a.call.distinct { // 100.0 * (stage = 'won')
		for i, factor := range x.args {
			if other := x.args[1-i]; factor.op == opConstant && other.op == opCase {
				return operation("*", factor, a.meanOf(other.within(x.rows)))
			}
		}
	}
	if _, ok := x.onlyBranch(); !ok || a.call.distinct {
		return a.of("avg", x)
	}
	// The zeros add nothing, and count.
	all := a.rowsWhere(x.rows)
	if !x.exhaustive || slices.ContainsFunc(x.branches, func(b caseBranch) bool { return b.value.isNull() }) {
		all = all.within([]condition{x.someBranch()})
	}
	total := a.sumOf(x)
	if total.op == "*" {
		return operation("*", total.args[0], operation("/", total.args[1], all))
	}
	return operation("/", total, all)
}
