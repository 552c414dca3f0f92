package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

func (s site) logic(e *syntax.Expr) *value {
	v := merge(s.exprs(e.Args)...)
	if v.typ = integer; e.Text != "and" {
		masked(v.doubts)
	}
	if e.Text == "or" {
		return v.with(union(s.doubtPrecedence(e), s.doubtTautology(e))...)
	}
	return v
}

func (s site) comparison(e *syntax.Expr) *value {
	args := s.exprs(e.Args)
	v := merge(args...)
	masked(v.doubts)
	// A quotient that is compared with a whole number is a bucket, as in id / 100 = 3.
	if !slices.ContainsFunc(args, func(arg *value) bool { return arg.typ == fraction && !arg.data }) {
		v.doubts = filter(v.doubts, func(d *doubt) bool { return d.Pattern != IntegerDivision })
	}
	if len(args) == 2 && s.isZero(e.Args[1]) { // repeats and units do not change a sign
		v.doubts = filter(v.doubts, func(d *doubt) bool { return d.Pattern != FanOut && d.Pattern != TimeArithmetic })
	}
	if e.Query != nil {
		v.choosesBy(s.subquery(e))
	}
	if !args[0].data && (!v.data || e.Args[0].Kind == syntax.Column && e.Text != "=") {
		v = v.with(s.doubtQuoted(args[0])...)
	}
	op := e.Text
	if op == "like" && len(e.Args) == 2 && strings.Contains(s.operator(e), "ilike") {
		op = "ilike"
	}
	if v = v.with(s.doubtSpelling(e.Args[0], e.Args[1:], op)...); e.Not {
		masked(v.doubts)
	}
	if c := args[0].column; c != nil && e.Text == "is null" {
		c.nullTested = true
	}
	v = v.with(slices.Concat(s.doubtNull(e), s.doubtPlaceholder(e), s.doubtTextOrder(e), s.doubtMatchedKeys(e), s.doubtLastDay(e), s.doubtWeekday(e), s.doubtSelfComparison(e), s.doubtBareDate(e))...)
	v.typ, v.measures, v.quoted = integer, nil, nil
	return v
}

// operator returns the start of a comparison's operator, which the tree gives only in a standard form.
func (a *auditor) operator(e *syntax.Expr) string {
	return strings.ToLower(a.SQL[e.Pos:min(len(a.SQL), e.Pos+len("not ilike"))])
}

// doubtNull suspects x = NULL, and NOT IN a list that may hold NULL.
func (s site) doubtNull(e *syntax.Expr) []*doubt {
	hasNull := slices.ContainsFunc(e.Args[1:], func(arg *syntax.Expr) bool { return arg.Kind == syntax.Null })
	operator := s.operator(e)
	isNullSafe := strings.HasPrefix(operator, "<=>") || strings.HasPrefix(operator, "is")
	subject := e.Args[0]
	var d *doubt
	switch {
	case e.Text == "in" && e.Not && (hasNull || e.Query != nil):
		d = newDoubt(NullComparison, "NOT IN is never true, because its list holds a NULL", "Use NOT EXISTS, or keep NULL out of the list with IS NOT NULL.")
		d.empties = true
		if e.Query != nil && s.selectsNoNull(e.Query) {
			d.harmed = func() (bool, error) { return false, nil }
			break
		}
		d.harmed = func() (bool, error) {
			return s.anyRow(func(p *probe) string { return p.text(e) + " IS NULL AND " + p.text(subject) + " IS NOT NULL" })
		}
	case hasNull && !isNullSafe:
		d = s.doubtEqualsNull(subject, e.Not)
	default:
		return nil
	}
	d.presumed = hasNull
	return []*doubt{d}
}

func (s site) doubtEqualsNull(subject *syntax.Expr, negated bool) *doubt {
	test := " IS NULL"
	if negated {
		test = " IS NOT NULL"
	}
	d := newDoubt(NullComparison, "comparing "+s.shown(subject)+" with NULL is never true", "Write"+test+".")
	d.presumed = true
	d.harmed = func() (bool, error) { return s.anyRow(func(p *probe) string { return p.text(subject) + test }) }
	return d
}

// doubtWhenNull suspects CASE x WHEN NULL.
func (s site) doubtWhenNull(operand, when *syntax.Expr) []*doubt {
	if when.Kind != syntax.Null {
		return nil
	}
	return []*doubt{s.doubtEqualsNull(operand, false)}
}

// onlyColumn returns the column that a subquery selects, or nil if it selects anything else.
func (a *auditor) onlyColumn(q *syntax.Query) *column {
	core := q.Terms[0].Select
	if len(q.Terms) > 1 || core == nil {
		return nil
	}
	if len(core.Items) != 1 || core.Items[0].Expr == nil {
		return nil
	}
	return a.values[core.Items[0].Expr].column
}

// selectsNoNull reports whether a subquery's column is declared NOT NULL, or is tested in its WHERE.
func (s site) selectsNoNull(q *syntax.Query) bool {
	c, core := s.onlyColumn(q), q.Terms[0].Select
	if c == nil {
		return false
	}
	if c.isNotNull() && len(core.From) == 1 {
		return true
	}
	return slices.ContainsFunc(conjuncts(core.Where), func(e *syntax.Expr) bool {
		return e.Kind == syntax.Compare && s.values[e.Args[0]].column == c && (e.Text != "is null" || e.Not)
	})
}

// doubtPrecedence suspects stage = 'won' AND region = 'West' OR region = 'East',
// where the alternatives for one column stand side by side and AND takes only one of them.
func (s site) doubtPrecedence(or *syntax.Expr) []*doubt {
	if len(or.Args) < 2 {
		return nil
	}
	first, last := or.Args[0], or.Args[len(or.Args)-1]
	var lone *syntax.Expr
	var others []*syntax.Expr
	if rest := or.Args[1:]; s.isBareAnd(first) && s.areAlternatives(append(slices.Clone(rest), first.Args[len(first.Args)-1])) {
		lone, others = last, first.Args[:len(first.Args)-1]
	} else if rest := or.Args[:len(or.Args)-1]; s.isBareAnd(last) && s.areAlternatives(append(slices.Clone(rest), last.Args[0])) {
		lone, others = first, last.Args[1:]
	} else {
		return nil
	}
	d := newDoubt(Precedence, fmt.Sprintf("AND binds before OR, so %s does not apply to the rows with %s", s.shown(others[0]), s.shown(lone)),
		"Use IN, or add parentheses.")
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			var skipped []string
			for _, e := range others {
				skipped = append(skipped, p.text(e))
			}
			return p.text(lone) + " AND " + oneIf(strings.Join(skipped, " AND ")) + " = 0"
		})
	}
	return []*doubt{d}
}

// isBareAnd reports whether e is an AND with no parentheses of its own.
func (s site) isBareAnd(e *syntax.Expr) bool {
	return e.Kind == syntax.Logic && e.Text == "and" && e.End == e.Args[len(e.Args)-1].End
}

// areAlternatives reports whether each condition compares one and the same value with a constant.
func (s site) areAlternatives(list []*syntax.Expr) bool {
	return all(list, func(e *syntax.Expr) bool {
		if e.Kind != syntax.Compare || e.Not || len(e.Args) != 2 {
			return false
		}
		return (e.Text == "=" || e.Text == "like") && !s.values[e.Args[1]].data && s.spelling(e.Args[0]) == s.spelling(list[0].Args[0])
	})
}

// doubtQuoted finds fault with a "name" that SQLite took for a string, where a column is needed.
func (f *frame) doubtQuoted(v *value) []*doubt {
	if v.quoted == nil || v.data || !strings.ContainsFunc(v.quoted.Text, unicode.IsLetter) {
		return nil
	}
	return []*doubt{newDoubt(MisspeltColumn, fmt.Sprintf("there is no column %q, so SQLite takes it for a piece of text", v.quoted.Text),
		"Check the name against the table's columns.")}
}
