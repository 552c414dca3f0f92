package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A tally is a sum or a count of the frame's rows, with its condition taken apart from what it adds up.
type tally struct {
	site
	class     builtin.Class
	distinct  bool
	condition *syntax.Expr // nil if it takes every row
	measure   *syntax.Expr // nil if each row counts as one
}

// tallyOf reads an aggregate of the site's frame, or returns nil for anything else.
func (s site) tallyOf(call *syntax.Expr) *tally {
	if !slices.Contains(s.aggregates, call) || len(call.Args) > 1 {
		return nil
	}
	s.aggregate = call
	t := &tally{site: s, class: s.Functions[functionName(call)], distinct: call.Clauses != nil && call.Clauses.Distinct, condition: filterOf(call)}
	if !slices.Contains([]builtin.Class{builtin.Sum, builtin.Count, builtin.CountIf, builtin.Mean}, t.class) {
		return nil
	}
	if len(call.Args) == 0 {
		return t
	}
	arg := s.unscaled(call.Args[0])
	switch branches := branchesOf(arg); {
	case t.condition != nil:
	case arg.Kind == syntax.Compare || arg.Kind == syntax.Logic:
		t.condition = arg
		return t
	case branches != nil && len(arg.Args) <= 3 && arg.Operand == nil && all(branches[1:], s.isZeroOrNull):
		t.condition, arg = arg.Args[0], branches[0]
	}
	if s.values[arg].data {
		t.measure = arg
	}
	return t
}

// column returns the column that is all that the tally adds up or counts, or nil.
func (t *tally) column() *column {
	if t.measure == nil {
		return nil
	}
	return t.values[t.measure].column
}

// doubtBase suspects a quotient whose divisor is not over the rows that it should be.
func (s site) doubtBase(e *syntax.Expr) []*doubt {
	dividend, divisor := s.unscaled(e.Args[0]), s.unscaled(e.Args[1])
	part, whole := s.tallyOf(dividend), s.tallyOf(divisor)
	switch {
	case part == nil || part.class == builtin.Mean:
		return nil
	case whole == nil:
		return s.doubtOnlyGroup(e, dividend, divisor)
	case whole.condition != nil || whole.class == builtin.Mean:
		return nil
	case whole.class == builtin.Count && (part.class == builtin.Count || part.measure == nil):
		return slices.Concat(part.doubtFilteredBase(e, whole), part.doubtMatchedBase(e, whole), part.doubtMixedBase(whole))
	}
	return part.doubtFilteredBase(e, whole)
}

// doubtFilteredBase suspects the share of rows with region = 'West', WHERE region = 'West'.
func (t *tally) doubtFilteredBase(share *syntax.Expr, whole *tally) []*doubt {
	if t.condition == nil || t.spelling(t.measure) != t.spelling(whole.measure) || t.distinct != whole.distinct {
		return nil
	}
	var repeated []*syntax.Expr
	for _, e := range conjuncts(t.condition) {
		// Two ? are spelled alike, and may differ.
		same := filter(conjuncts(t.Where), func(w *syntax.Expr) bool {
			return t.spelling(w) == t.spelling(e) && !strings.Contains(t.source(w), "?")
		})
		if same == nil {
			return nil
		}
		repeated = union(repeated, same)
	}
	d := newDoubt(WrongBase, fmt.Sprintf("%s is the whole on any data, since WHERE keeps only the rows with %s", t.shown(share), t.shown(t.condition)),
		"Take that condition out of WHERE, so that the base has the other rows too.")
	d.presumed = true
	d.harmed = func() (bool, error) {
		p := t.newProbe()
		for _, e := range repeated {
			p.replace(e.Span, " 1 = 1")
		}
		return p.exists("SELECT 1 AS " + p.newName() + p.rows(oneIf(p.text(t.condition))+" = 0"))
	}
	return []*doubt{d}
}

// doubtFilteredShare is doubtFilteredBase for avg(CASE WHEN region = 'West' THEN 1 ELSE 0 END).
func (s site) doubtFilteredShare() []*doubt {
	if t := s.tallyOf(s.aggregate); t != nil && t.measure == nil {
		return t.doubtFilteredBase(s.aggregate, t)
	}
	return nil
}

// doubtOnlyGroup suspects count(*) / sum(count(*)) OVER (), where WHERE leaves one group.
func (s site) doubtOnlyGroup(share, part, whole *syntax.Expr) []*doubt {
	isTotal := whole.Kind == syntax.Call && isWindow(whole) && len(whole.Clauses.Others)+len(s.Others) == 0 && functionName(whole) == "sum"
	if !isTotal || len(whole.Args) != 1 || s.spelling(whole.Args[0]) != s.spelling(part) {
		return nil
	}
	d := newDoubt(WrongBase, s.shown(share)+" is the whole on any data, since WHERE leaves the window only one group",
		"Work out every group's share in a subquery, and filter that.")
	d.intended = func() bool { return s.correlated || len(s.groups) == 0 || !s.isUniqueBy(nil) }
	return []*doubt{d}
}

// joinOf returns a column of a stored table, and the one of another that it is joined to. It returns nil unless there is just one such pair.
func (f *frame) joinOf(it *item) (own, other *column) {
	pairs := filter(f.equalities, func(eq equality) bool {
		return eq.column.item == it && len(eq.from) == 1 && eq.from[0].item != it && eq.from[0].item.frame == f
	})
	// Those that are joined to it later do not decide which of its rows match.
	if earlier := filter(pairs, func(eq equality) bool { return slices.Index(f.items, eq.from[0].item) < slices.Index(f.items, it) }); earlier != nil {
		pairs = earlier
	}
	if len(pairs) != 1 || it.table == nil || pairs[0].from[0].item.table == nil {
		return nil, nil
	}
	return pairs[0].column, pairs[0].from[0]
}

// doubtMatchedBase suspects count(refunds.id) / count(*) over an inner join, which has only the orders with a refund.
func (t *tally) doubtMatchedBase(share *syntax.Expr, whole *tally) []*doubt {
	counted, base := t.column(), whole.column()
	if counted == nil || t.condition != nil || t.distinct != whole.distinct || whole.measure != nil && base == nil {
		return nil
	}
	d := newDoubt(WrongBase, "", "")
	var own, other *column
	d.intended = func() bool {
		if own, other = t.joinOf(counted.item); own == nil || own.item.optional || other.item.optional {
			return true
		}
		if t.distinct {
			return counted != own || base != other
		}
		return counted != own && !counted.isNotNull() || base != nil && base != other && (base.item != other.item || !base.isNotNull())
	}
	d.harmed = func() (bool, error) {
		d.Message = fmt.Sprintf("%s is the whole on any data, since the join drops the rows of %s that have no match in %s", t.shown(share), other.item.label(), own.item.label())
		d.Remedy = "LEFT JOIN " + own.item.label() + ", and count DISTINCT keys."
		p := t.tableProbe()
		return p.exists(fmt.Sprintf("SELECT 1 AS %s%s WHERE NOT EXISTS (SELECT 1%s WHERE %s = %s)", p.newName(), p.table(other.item), p.table(own.item), p.column(own), p.column(other)))
	}
	return []*doubt{d}
}

// doubtMixedBase suspects count(fees.id) / count(*) over a one-to-many LEFT JOIN, whose rows are neither all orders nor all fees.
func (t *tally) doubtMixedBase(whole *tally) []*doubt {
	items := t.itemsOf(t.values[t.aggregate].reads)
	if whole.measure != nil || len(items) != 1 || !items[0].optional {
		return nil
	}
	d := newDoubt(FanOut, "", "")
	var own, other *column
	d.intended = func() bool { own, other = t.joinOf(items[0]); return own == nil || items[0].undoing() != nil }
	d.harmed = func() (bool, error) {
		if repeated, err := whole.repeatsRowsOf(d, other.item, builtin.Count, nil); !repeated {
			return false, err
		}
		return whole.anyRow(func(p *probe) string { return p.column(own) + " IS NULL" })
	}
	return []*doubt{d}
}
