package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func isWindow(call *syntax.Expr) bool { return call.Clauses != nil && call.Clauses.Over.End > 0 }

// overRows walks an aggregate or a window function.
func (s site) overRows(e *syntax.Expr, class builtin.Class) *value {
	var clauses syntax.Clauses
	if e.Clauses != nil {
		clauses = *e.Clauses
	}
	if s.aggregate = e; !isWindow(e) {
		s.aggregates = append(s.aggregates, e)
	}
	args := e.Args
	if clauses.Within != nil {
		s.exprs(args) // so that every expression has a value
		args = []*syntax.Expr{clauses.Within[0].Expr}
	}
	v := merge(s.exprs(args)...)
	if clauses.Filter != nil {
		v.choosesBy(s.condition(clauses.Filter))
	}
	for _, key := range s.exprs(clauses.Others) {
		v.aggregated = v.aggregated || key.aggregated
	}
	var arg *syntax.Expr
	if len(args) > 0 {
		arg = args[0]
		v = v.with(s.doubtQuoted(s.values[arg])...)
	}
	if !v.aggregated {
		v = v.with(union(s.doubtAggregate(class, arg, clauses.Distinct), s.doubtRows(class, arg))...)
	}
	v.data, v.typ = true, s.aggregateType(class, arg)
	if isWindow(e) {
		v.nested = true
		masked(v.doubts)
		return v
	}
	v.aggregated = true
	switch {
	case class == builtin.Mean && arg != nil:
		v.statistic, v.weight = mean, func(p *probe) string { return "count(" + p.text(arg) + ")" }
	case class == builtin.Count && clauses.Distinct && arg != nil:
		v.statistic, v.distinct = distinctCount, &s
	case class == builtin.Count:
		v.statistic = rowCount
	}
	return v
}

func (s site) aggregateType(class builtin.Class, arg *syntax.Expr) dataType {
	switch class {
	case builtin.Count, builtin.Distinct, builtin.CountIf, builtin.Rank:
		return integer
	case builtin.Mean, builtin.Deviation, builtin.Statistic, builtin.Share:
		return fraction
	case builtin.Sum, builtin.Extreme, builtin.Shift:
		if t := resultTypes[functionName(s.aggregate)]; t != unknownType || arg == nil {
			return t
		}
		return s.values[arg].typ
	}
	return unknownType
}

// doubtRows suspects the choice of rows that a count, a sum or a mean is taken over.
func (s site) doubtRows(class builtin.Class, arg *syntax.Expr) []*doubt {
	if isWindow(s.aggregate) || !slices.Contains([]builtin.Class{builtin.Count, builtin.Sum, builtin.Mean}, class) {
		return nil
	}
	return slices.Concat(s.doubtExcludedNulls(arg), s.doubtArbitraryRows(), s.doubtLateLimit())
}

// doubtAggregate suspects the site's aggregate. Arg is nil for count(*).
func (s site) doubtAggregate(class builtin.Class, arg *syntax.Expr, distinct bool) []*doubt {
	name := functionName(s.aggregate)
	isMedian := name == "median" || strings.Contains(name, "percentile") || strings.Contains(name, "quantile")
	switch {
	case class == builtin.Count && distinct:
		return s.doubtCountedZeros(arg)
	case class == builtin.Count:
		return slices.Concat(s.doubtCountedZeros(arg), s.doubtCount(class, arg), s.doubtUnmatchedCounted(arg), s.doubtSkippedRows(arg))
	case arg == nil:
		return nil
	case class == builtin.Sum && !distinct && s.values[arg].measures == nil: // sum(CASE WHEN … THEN 1 END)
		return s.doubtCount(class, arg)
	case class == builtin.Deviation || isMedian:
		return s.doubtFanOut(class, arg)
	case class == builtin.Extreme:
		return union(s.doubtTextExtreme(arg), s.doubtCoalescedLeast(arg))
	case class != builtin.Sum && class != builtin.Mean:
		return nil
	}
	doubts := slices.Concat(s.doubtText(arg, class == builtin.Mean), s.doubtTimeSum(arg), s.doubtMergedValues(arg))
	switch {
	case distinct:
		return union(doubts, s.doubtDistinctValues(arg))
	case class == builtin.Mean:
		doubts = slices.Concat(doubts, s.doubtMeanOfMeans(arg), s.doubtAveragedZeros(arg), s.doubtCoalescedMean(arg), s.doubtMeanOfMatched(arg), s.doubtFilteredShare())
	default:
		doubts = slices.Concat(doubts, s.doubtAddedUp(arg), s.doubtUnitPrices(arg), s.doubtLevels(arg), s.doubtNullAddend(arg))
	}
	return union(doubts, s.doubtFanOut(class, arg))
}

// weightsDiffer writes a test that a group's means or rates differ, and stand for unequal amounts.
func weightsDiffer(v, weight string) string {
	weight = "CASE WHEN " + v + " IS NOT NULL THEN " + weight + " END"
	return fmt.Sprintf("min(%[1]s) < max(%[1]s) AND min(%[2]s) < max(%[2]s)", weight, v)
}

func (s site) doubtMeanOfMeans(arg *syntax.Expr) []*doubt {
	v := s.values[arg]
	if v.weight == nil || isWindow(s.aggregate) {
		return nil
	}
	d := newDoubt(MeanOfMeans, s.shown(s.aggregate)+" is a mean of rates, which gives a small one the weight of a large one",
		"For the rate of the whole, divide the sum of the numerators by the sum of the denominators. Otherwise call it the average of the rates.")
	if v.statistic == mean {
		d.Message = s.shown(s.aggregate) + " is a mean of means, which gives a small group the weight of a large one"
		d.Remedy = "For the mean of the whole, average the rows themselves. Otherwise call it the average of the groups' averages."
	}
	d.harmed = func() (bool, error) {
		return s.anyGroup(func(p *probe) string { return weightsDiffer(p.text(arg), v.weight(p)) })
	}
	return []*doubt{d}
}

// doubtAddedUp suspects a sum of means, of groups' rates or of distinct counts.
func (s site) doubtAddedUp(arg *syntax.Expr) []*doubt {
	v := s.values[arg]
	d := newDoubt(AddedUp, s.shown(s.aggregate)+" adds up means or rates, which gives neither the total nor the mean of the whole",
		"Compute it once, over all the rows.")
	// A CASE may give 0 for all but one of them.
	added := func(p *probe) string { return "nullif(" + p.text(arg) + ", 0)" }
	several := func(p *probe) string { return "count(" + added(p) + ") > 1" }
	switch {
	case isWindow(s.aggregate):
		return nil
	case v.statistic == mean:
		d.harmed = func() (bool, error) { return s.anyGroup(several) }
	case v.statistic == groupRate: // shares of one whole do add up
		d.harmed = func() (bool, error) {
			return s.anyGroup(func(p *probe) string { return weightsDiffer(added(p), v.weight(p)) })
		}
	case v.statistic == distinctCount:
		d.Message = fmt.Sprintf("%s adds up %s, so it counts again whatever is in several groups", s.shown(s.aggregate), s.shown(v.distinct.aggregate))
		d.Remedy = "Take the distinct count once, over all the rows."
		d.harmed = func() (bool, error) {
			if shared, err := v.distinct.sharedByGroups(s.groups); !shared {
				return false, err
			}
			return s.anyGroup(several)
		}
	default:
		return nil
	}
	return []*doubt{d}
}

// sharedByGroups reports whether a value of the site's distinct count is in
// several of its groups, other than those that an outer query keeps apart.
func (s site) sharedByGroups(outerGroups []term) (bool, error) {
	var kept []term
	for _, outer := range outerGroups {
		for _, c := range outer.reads {
			if c.item.innerFrame() == s.frame && c.inner.value != nil && !c.inner.aggregated {
				kept = append(kept, c.inner)
			}
		}
	}
	arg := s.aggregate.Args[0]
	kept = append(kept, term{value: s.values[arg], expr: arg})
	if s.isUniqueBy(kept) {
		return false, nil
	}
	p := s.newProbe()
	var list, names []string
	for _, expr := range p.terms(slices.Concat(kept, s.groups)) {
		names = append(names, p.newName())
		list = append(list, expr+" AS "+names[len(names)-1])
	}
	pairs := "SELECT DISTINCT " + strings.Join(list, ", ") + p.rows(p.text(arg)+" IS NOT NULL")
	return p.exists("SELECT count(*) AS " + p.newName() + " FROM (" + pairs + ") AS " + Marker + "pairs" + groupedBy(names[:len(kept)]) + " HAVING count(*) > 1")
}

// doubtDistinctValues suspects sum(DISTINCT x), which drops rows that merely have equal values.
func (s site) doubtDistinctValues(arg *syntax.Expr) []*doubt {
	if s.itemsOf(s.values[arg].measures) == nil {
		return nil
	}
	d := newDoubt(DistinctValues, s.shown(s.aggregate)+" takes only one of the rows that happen to have the same value",
		"Leave out DISTINCT. If a join repeats rows, aggregate before joining.")
	d.harmed = func() (bool, error) { return s.sharesValue(arg) }
	return []*doubt{d}
}

// doubtMergedValues suspects a sum over a UNION or SELECT DISTINCT of nothing but the amounts.
func (s site) doubtMergedValues(arg *syntax.Expr) (doubts []*doubt) {
	c := s.values[arg].column
	if c == nil || c.item.derived == nil || s.Where != nil {
		return nil
	}
	for _, f := range c.item.derived.branches {
		amount := f.onlyAmount(slices.Index(c.item.columns, c))
		if !f.merged || f.grouped() || f.limit != nil || amount == nil {
			continue
		}
		d := newDoubt(DistinctValues, fmt.Sprintf("%s takes only one of the rows that happen to have the same %s, since UNION or DISTINCT drops the others", s.shown(s.aggregate), s.shown(amount)),
			"Write UNION ALL, or select each row's key beside its value.")
		d.harmed = func() (bool, error) { return site{frame: f, aggregate: &syntax.Expr{}}.sharesValue(amount) }
		doubts = append(doubts, d)
	}
	return doubts
}

// onlyAmount returns an output that is worked out from the frame's rows, if all the others are constants. Otherwise it returns nil.
func (f *frame) onlyAmount(output int) *syntax.Expr {
	if output >= len(f.outputs) || len(filter(f.outputs, func(o term) bool { return o.data })) != 1 {
		return nil
	}
	if o := f.outputs[output]; !o.nested && f.itemsOf(o.measures) != nil {
		return o.expr
	}
	return nil
}

// sharesValue reports whether two rows in a group have the same value, other than through a join's repeats.
func (s site) sharesValue(e *syntax.Expr) (bool, error) {
	return s.anyGroupOfRows(s.grainOf(s.values[e].measures, nil, false), e, "count(nullif(v, 0)) > count(DISTINCT nullif(v, 0))")
}

// doubtCountedZeros suspects a count of a condition, which is no less a value when it is false.
func (s site) doubtCountedZeros(arg *syntax.Expr) []*doubt {
	if arg == nil {
		return nil
	}
	var failed string
	switch branches := branchesOf(arg); {
	case len(branches) > 1 && slices.ContainsFunc(branches, s.isZero):
		failed = " = 0"
	case arg.Kind == syntax.Compare || arg.Kind == syntax.Logic:
		failed = " = false"
	default:
		return nil
	}
	d := newDoubt(CountedZeros, s.shown(s.aggregate)+" also counts the rows that fail its condition, since it skips only NULL",
		"Write count(CASE WHEN … THEN 1 END), with no ELSE.")
	d.presumed = true
	d.harmed = func() (bool, error) { return s.anyRow(func(p *probe) string { return p.text(arg) + failed }) }
	return []*doubt{d}
}

// doubtAveragedZeros suspects avg(CASE WHEN stage = 'won' THEN amount ELSE 0 END). It leaves alone
// a share, whose THEN is a constant, and a CASE that tests its own value or tests for NULL.
func (s site) doubtAveragedZeros(arg *syntax.Expr) []*doubt {
	branches := branchesOf(arg)
	if len(branches) != 2 || !s.isZero(branches[1]) || arg.Operand != nil {
		return nil
	}
	when, then := arg.Args[0], s.values[branches[0]]
	picksKind := when.Kind == syntax.Compare && slices.Contains([]string{"=", "in", "like"}, when.Text) && !s.isZero(when.Args[len(when.Args)-1])
	testsOwn := slices.ContainsFunc(s.values[when].reads, func(c *column) bool { return slices.Contains(then.reads, c) })
	if len(then.measures) == 0 || !picksKind || testsOwn {
		return nil
	}
	d := newDoubt(CountedZeros, s.shown(s.aggregate)+" averages in a 0 for each row that fails its condition",
		"Leave out ELSE 0. For an amount per row of all kinds, divide a sum by count(*).")
	d.harmed = func() (bool, error) { return s.anyRow(func(p *probe) string { return oneIf(p.text(when)) + " = 0" }) }
	return []*doubt{d}
}
