package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// mayBeMissing reports whether a column, which may be nil, is a stored one that can hold NULL itself.
func (c *column) mayBeMissing() bool {
	stored := c.stored()
	return stored != nil && !stored.declared.NotNull && !stored.item.optional && !c.item.optional
}

// placeholders are what a column says in place of NULL. Whoever leaves one out means to leave out NULL too.
var placeholders = []string{"", "none", "null", "unknown", "n a", "na", "unspecified", "unassigned"}

func isPlaceholder(c units.Cell) bool {
	return c.Kind() == units.Text && slices.Contains(placeholders, words.Fold(c.String()))
}

// doubtExcludedNulls suspects an aggregate WHERE industry <> 'Food', which also leaves out the rows with no industry.
func (s site) doubtExcludedNulls(arg *syntax.Expr) (doubts []*doubt) {
	for _, e := range filter(s.rowConditions(), s.excludesValues) {
		subject := e.Args[0]
		d := newDoubt(NullDropped, fmt.Sprintf("%s also leaves out the rows where %s is NULL", s.shown(e), s.shown(subject)),
			fmt.Sprintf("Add OR %[1]s IS NULL to keep them, or AND %[1]s IS NOT NULL if that is meant.", s.shown(subject)))
		d.routine = true
		d.intended = func() bool {
			c := s.values[subject].column
			isName := all(e.Args[1:], func(value *syntax.Expr) bool { return s.constant(value).Kind() == units.Text })
			return !c.mayBeMissing() || !isName && !c.isReference() || c.nullTested || hasWord(c.name, outcomeWords) || s.isBy(c)
		}
		d.harmed = func() (bool, error) {
			p := s.newProbe()
			p.replace(e.Span, " "+p.text(subject)+" IS NULL")
			var counted []string
			if arg != nil {
				counted = append(counted, p.text(arg)+" IS NOT NULL")
			}
			return p.exists("SELECT 1 AS " + p.newName() + p.rows(counted...))
		}
		doubts = append(doubts, d)
	}
	return doubts
}

// rowConditions returns those of the frame's WHERE, and of the derived tables whose rows it reads as they are.
func (f *frame) rowConditions() []*syntax.Expr {
	conditions := conjuncts(f.Where)
	for _, it := range filter(f.items, isRequired) {
		// A whole that is longer than its SELECT has an ORDER BY or a LIMIT.
		if inner := it.innerFrame(); inner != nil && !inner.grouped() && inner.whole == inner.Span {
			conditions = union(conditions, conjuncts(inner.Where))
		}
	}
	return conditions
}

// isBy reports whether the frame selects, aggregates or groups by a stored column.
func (f *frame) isBy(c *column) bool {
	return slices.ContainsFunc(slices.Concat(f.outputs, f.groups), func(t term) bool {
		return slices.ContainsFunc(t.reads, func(read *column) bool { return read.stored() == c.stored() })
	})
}

// doubtPlaceholder suspects ended = 'NULL', or an empty text, where the data has NULL itself.
func (s site) doubtPlaceholder(e *syntax.Expr) []*doubt {
	if !isEquality(e) || !isPlaceholder(s.constant(e.Args[1])) || !s.values[e.Args[0]].column.mayBeMissing() {
		return nil
	}
	c := s.values[e.Args[0]].column
	d := newDoubt(NullComparison, fmt.Sprintf("%s is never %s: a missing one is NULL", s.shown(e.Args[0]), s.literal(e.Args[1])), "Write IS NULL.")
	d.routine, d.empties = true, true
	d.intended = func() bool { return c.nullTested }
	d.harmed = func() (bool, error) {
		p, stored := s.tableProbe(), c.stored()
		name := p.column(stored)
		return p.exists(fmt.Sprintf("SELECT count(*) AS %s%s HAVING count(*) > count(%s) AND max(%s) = 0",
			p.newName(), p.table(stored.item), name, oneIf(name+" = "+p.text(e.Args[1]))))
	}
	return []*doubt{d}
}

// excludesValues recognizes x <> 'a', x NOT IN (7, 8), x NOT LIKE 'a%' and x <> (SELECT …).
func (a *auditor) excludesValues(e *syntax.Expr) bool {
	isExclusion := e.Kind == syntax.Compare && e.Not && e.Strict && e.Text != "between"
	return isExclusion && e.Args[0].Kind == syntax.Column && all(e.Args[1:], func(value *syntax.Expr) bool {
		cell := a.constant(value)
		if n, isNumber := cell.Value(); isNumber {
			return n.Sign() > 0 // a key of 0 stands for none
		}
		return cell.Kind() == units.Text && !isPlaceholder(cell) || value.Kind == syntax.Subquery
	})
}

// isReference reports whether a column, which may be nil, is a foreign key or is named like one.
func (c *column) isReference() bool {
	stored := c.stored()
	return stored != nil && (stored.declared.References != nil || hasWord(stored.name, []string{"id"}))
}

// doubtNullAddend suspects sum(total - discount), which loses the whole total of a row with no discount.
func (s site) doubtNullAddend(arg *syntax.Expr) []*doubt {
	missing := s.optionalAddends(arg, false)
	if missing == nil || len(s.values[arg].measures) < 2 || isWindow(s.aggregate) {
		return nil
	}
	d := newDoubt(NullDropped, fmt.Sprintf("%s loses the whole of each row where %s is NULL", s.shown(s.aggregate), s.shownAny(missing)),
		"Write coalesce(x, 0) for a value that may be missing, or filter on IS NOT NULL if that is meant.")
	d.routine = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			var zeros []edit
			for _, e := range missing {
				zeros = append(zeros, edit{Span: e.Span, text: " coalesce(" + p.text(e) + ", 0)"})
			}
			return p.text(arg) + " IS NULL AND " + p.textWith(arg, zeros...) + " <> 0"
		})
	}
	return []*doubt{d}
}

// optionalAddends returns the columns that some arithmetic adds or takes away, and whose NULL means none.
// In actual - budget it means not known.
func (s site) optionalAddends(e *syntax.Expr, isAdded bool) (found []*syntax.Expr) {
	if e.Kind != syntax.Infix || !slices.Contains([]string{"+", "-", "*", "/"}, e.Text) {
		return nil
	}
	isAdded = isAdded || e.Text == "+" || e.Text == "-"
	for i, operand := range e.Args {
		c := s.values[operand].column
		switch {
		case c == nil:
			found = append(found, s.optionalAddends(operand, isAdded)...)
		case !isAdded || c.typ >= text || e.Text == "/" && i == 1:
		case (c.item.optional || c.mayBeMissing()) && c.isNoneIfNull(e.Text):
			found = append(found, operand)
		}
	}
	return found
}

// isNoneIfNull reports whether a NULL in an operand means none: in a discount, or in an amount that is added.
func (c *column) isNoneIfNull(operator string) bool {
	if hasWord(c.name, extraWords) || c.item.optional && hasWord(c.item.label(), extraWords) {
		return true
	}
	return operator == "+" && (c.item.optional || !hasWord(c.name, measurementWords))
}

func (a *auditor) shownAny(list []*syntax.Expr) string {
	var names []string
	for _, e := range list {
		names = append(names, a.shown(e))
	}
	return strings.Join(names, " or ")
}

// zeroDefault returns the x of coalesce(x, 0), or nil.
func (a *auditor) zeroDefault(e *syntax.Expr) *syntax.Expr {
	if e.Kind == syntax.Call && a.Functions[functionName(e)] == builtin.Coalesce && len(e.Args) == 2 && a.isZero(e.Args[1]) {
		return e.Args[0]
	}
	return nil
}

// doubtCoalescedMean suspects avg(coalesce(rating, 0)).
func (s site) doubtCoalescedMean(arg *syntax.Expr) []*doubt {
	if x := s.zeroDefault(s.unscaled(arg)); x != nil {
		return s.doubtUnmeasured(s.aggregate, x)
	}
	return nil
}

// doubtCoalescedLeast suspects min(coalesce(rating, 0)).
func (s site) doubtCoalescedLeast(arg *syntax.Expr) []*doubt {
	if functionName(s.aggregate) != "min" {
		return nil
	}
	doubts := s.doubtCoalescedMean(arg)
	for _, d := range doubts {
		d.Message, d.Remedy = s.shown(s.aggregate)+" takes a missing value for 0", "Leave out coalesce(), since min() skips NULL."
	}
	return doubts
}

// doubtMeanOverAll suspects sum(rating) / count(*).
func (s site) doubtMeanOverAll(e *syntax.Expr) []*doubt {
	sum, count := s.unscaled(e.Args[0]), s.unscaled(e.Args[1])
	isPlain := func(call *syntax.Expr, class builtin.Class, args int) bool {
		return slices.Contains(s.aggregates, call) && s.Functions[functionName(call)] == class && len(call.Args) == args && filterOf(call) == nil
	}
	if !isPlain(sum, builtin.Sum, 1) || !isPlain(count, builtin.Count, 0) {
		return nil
	}
	s.aggregate = sum
	return s.doubtUnmeasured(e, s.unscaled(sum.Args[0]))
}

// doubtUnmeasured suspects a mean that takes a missing measurement for 0. A missing discount is 0.
func (s site) doubtUnmeasured(mean, x *syntax.Expr) []*doubt {
	c := s.values[x].column
	if !c.mayBeMissing() || isWindow(s.aggregate) || !hasWord(c.name, measurementWords) || hasWord(c.name, extraWords) {
		return nil
	}
	d := newDoubt(NullAsValue, fmt.Sprintf("%s averages in a 0 for each row that has no %s", s.shown(mean), c.name),
		fmt.Sprintf("Write avg(%[1]s), which skips them. If none does mean 0, write sum(coalesce(%[1]s, 0)) * 1.0 / count(*).", s.shown(x)))
	d.routine = true
	d.harmed = func() (bool, error) { return s.anyRow(func(p *probe) string { return p.text(x) + " IS NULL" }) }
	return []*doubt{d}
}

// unscaled takes off casts, nullif and constant factors: 1.0 * CAST(x AS REAL) is x.
func (a *auditor) unscaled(e *syntax.Expr) *syntax.Expr {
	isScaling := e.Kind == syntax.Infix && (e.Text == "*" || e.Text == "/")
	switch {
	case e.Kind == syntax.Cast, isScaling && !a.values[e.Args[1]].data:
		return a.unscaled(e.Args[0])
	case e.Kind == syntax.Call && a.Functions[functionName(e)] == builtin.NullIf && len(e.Args) == 2:
		return a.unscaled(e.Args[0])
	case isScaling && e.Text == "*" && !a.values[e.Args[0]].data:
		return a.unscaled(e.Args[1])
	}
	return e
}

// doubtNullFirst suspects ORDER BY rent LIMIT 1, where the engine sorts NULL before every value.
func (a *auditor) doubtNullFirst() []*doubt {
	f, q := a.result.frame, a.Query
	if f == nil || q.OrderBy == nil || q.Limit == nil || q.Limit.Text != "1" {
		return nil
	}
	order := q.OrderBy[0]
	isFirst := a.Dialect.In(lenient) && !order.Descending || a.Dialect == syntax.Postgres && order.Descending
	if order.Expr == nil || !isFirst || len(a.Rows) == 0 || strings.Contains(strings.ToLower(a.SQL[order.Expr.End:]), "nulls") {
		return nil
	}
	d := newDoubt(NullAsValue, "the row comes first only because it has no value to sort by", "Leave out the rows where that is NULL.")
	switch i := f.outputOf(order.Expr); {
	case i >= 0 && !a.result.open && a.anyCell([]int{i}, isNull):
		d.harmed = func() (bool, error) { return f.hasValue(f.outputs[i]) }
	case i < 0 && order.Expr.Kind == syntax.Column && f.column(order.Expr.Path).mayBeMissing():
		d.routine = true
		d.harmed = func() (bool, error) {
			if missing, err := (site{frame: f}).anyRow(func(p *probe) string { return p.text(order.Expr) + " IS NULL" }); !missing {
				return false, err
			}
			return f.hasValue(term{expr: order.Expr})
		}
	default:
		return nil
	}
	return []*doubt{d}
}

func isNull(c units.Cell) bool { return c.Kind() == units.Null }

// hasValue reports whether a term is other than NULL in any of the frame's rows, before its LIMIT.
func (f *frame) hasValue(t term) (bool, error) {
	p := f.newProbe()
	name := p.addColumn(f, oneIf(p.term(t)+" IS NOT NULL"))
	return p.exists("SELECT 1 AS " + p.newName() + " FROM (" + p.copy(f.Span) + ") AS " + Marker + "uncut WHERE " + name + " = 1")
}

// outputOf returns the index of the output that a sort key stands for, or -1.
func (f *frame) outputOf(key *syntax.Expr) int {
	if n, err := strconv.Atoi(key.Text); key.Kind == syntax.Number && err == nil && n <= len(f.outputs) {
		return n - 1
	}
	return slices.IndexFunc(f.outputs, func(o term) bool {
		return key.Kind == syntax.Column && len(key.Path) == 1 && o.key == key.Path[0].Key || f.spelling(o.expr) == f.spelling(key)
	})
}

// doubtSkippedRows suspects count(composer) AS tracks, which is named for all the rows and skips some.
func (s site) doubtSkippedRows(arg *syntax.Expr) []*doubt {
	if arg == nil || isWindow(s.aggregate) {
		return nil
	}
	c := s.values[arg].column
	if !c.mayBeMissing() || s.namedTable() != c.item || len(s.countedWords()) != len(nameWords(c.item.label())) {
		return nil
	}
	d := newDoubt(SkippedRows, fmt.Sprintf("%s skips the rows where %s is NULL", s.shown(s.aggregate), s.shown(arg)),
		fmt.Sprintf("Write count(*), or say that these are the rows with a %s.", c.name))
	d.routine = true
	d.harmed = func() (bool, error) { return s.anyRow(func(p *probe) string { return p.text(arg) + " IS NULL" }) }
	return []*doubt{d}
}
