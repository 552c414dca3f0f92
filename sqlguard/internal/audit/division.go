package audit

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// conversionWords name a divisor that changes a value's unit, and makes no rate of it.
var conversionWords = strings.Fields("rate fx exchange factor scale index deflator per")

// quotient completes the value of a / b.
func (s site) quotient(e *syntax.Expr, v *value) *value {
	left, right := s.values[e.Args[0]], s.values[e.Args[1]]
	converts := slices.ContainsFunc(right.measures, func(c *column) bool { return hasWord(c.name, conversionWords) })
	if left.data && right.data && !converts {
		v.statistic, v.weight = rowRate, func(p *probe) string { return p.text(e.Args[1]) }
		if v.aggregated {
			v.statistic = groupRate
		}
	}
	if right.statistic == rowCount { // sum(daily_users) / count(*) is their mean
		v.doubts = filter(v.doubts, func(d *doubt) bool { return d.Pattern != AddedUp })
	}
	if isLoadFactor(left, right) {
		v.doubts = filter(v.doubts, func(d *doubt) bool { return d.Pattern != FanOut || !slices.Contains(right.doubts, d) })
	}
	// Over a number of periods, or over another such sum, a sum of levels gives their mean.
	v.doubts = filter(v.doubts, func(d *doubt) bool { return d.Pattern != AddedLevels })
	switch v = v.with(slices.Concat(s.doubtMeanOverAll(e), s.doubtBaseOfMatched(e), s.doubtBase(e))...); {
	case s.Dialect.In(syntax.MySQL | syntax.DuckDB):
		v.typ = fraction
	case v.typ == integer, s.Dialect == syntax.SQLite && v.typ != fraction:
		return v.with(s.doubtDivision(e))
	}
	return v
}

func (s site) doubtDivision(e *syntax.Expr) *doubt {
	d := newDoubt(IntegerDivision, s.shown(e)+" divides whole numbers, and so drops the fraction: 7/2 is 3",
		"Multiply by 1.0 before dividing, or write floor() if that is meant.")
	if s.Dialect == syntax.Trino { // where 1.0 is a decimal of one place
		d.Remedy = "Cast to DOUBLE before dividing, or write floor() if that is meant."
	}
	d.intended = func() bool { return s.isBucket(e) }
	d.refuted = func() bool { return s.isColumn(e, true) && len(s.Rows) > 0 && !s.anyCell(d.Columns, isWhole) }
	compare := func(test func(whole, exact string) string) (bool, error) {
		return s.anyRow(func(p *probe) string {
			dividend, divisor := p.text(e.Args[0]), " / nullif("+p.text(e.Args[1])+", 0)"
			return test(dividend+divisor, dividend+" * 1e0"+divisor)
		})
	}
	d.harmed = func() (bool, error) {
		if s.isRounded() {
			if harmed, err := s.changesRounded(e); !harmed {
				return false, err
			}
		}
		harmed, err := compare(differ)
		if harmed && s.isColumn(e, false) {
			// Below 2 the quotient may be a ratio, whose fraction is the figure.
			far, err := compare(func(whole, exact string) string {
				return "abs(" + exact + " - " + whole + ") >= 0.5 OR abs(" + whole + ") < 2 AND " + exact + " <> " + whole
			})
			d.Rounded = err == nil && !far
		}
		return harmed, err
	}
	return d
}

// isRounded reports whether the site lies within a round() that is a whole item of the select list.
func (s site) isRounded() bool {
	return s.top != nil && s.top.Expr.Kind == syntax.Call && functionName(s.top.Expr) == "round" && len(s.top.Expr.Args) > 0
}

// changesRounded reports whether the site's item would differ if a division in it were exact.
func (s site) changesRounded(e *syntax.Expr) (bool, error) {
	return s.anyGroup(func(p *probe) string {
		exact := edit{Span: e.Span, text: "(" + p.text(e.Args[0]) + " * 1e0 / nullif(" + p.text(e.Args[1]) + ", 0))"}
		return differ(p.text(s.top.Expr), p.textWith(s.top.Expr, exact))
	})
}

// isColumn reports whether an expression is all that a column of the result holds, but perhaps for a round().
func (s site) isColumn(e *syntax.Expr, orRounded bool) bool {
	if s.top == nil || s.frame != s.result.frame {
		return false
	}
	top := s.top.Expr
	return top == e || orRounded && s.isRounded() && top.Args[0] == e
}

func isWhole(c units.Cell) bool {
	v, isNumber := c.Value()
	return isNumber && v.IsInt()
}

var calendarWords = strings.Fields("year yr month mo quarter week date age")

// isBucket reports whether a division is meant to give a whole number.
func (s site) isBucket(e *syntax.Expr) bool {
	dividend, divisor := s.values[e.Args[0]], s.values[e.Args[1]]
	spelling := s.spelling(e)
	switch {
	case slices.ContainsFunc(s.buckets, func(b string) bool { return strings.Contains(b, spelling) }):
		return true
	case divisor.data:
		return false
	case slices.ContainsFunc(dividend.reads, func(c *column) bool { return slices.Contains(s.remainders, c) }):
		return true // minutes, and the seconds that are left
	case s.roundsByOffset(e):
		return true
	case dividend.aggregated || len(dividend.reads) != 1:
		return false
	}
	c := dividend.reads[0]
	return c.typ >= text || hasWord(c.name, calendarWords)
}

func (s site) noteRemainder(dividend *value) {
	if s.clause == inList {
		s.remainders = union(s.remainders, dividend.reads)
	}
}

// roundsByOffset recognizes (month + 2) / 3, whose dividend is shifted by less than the divisor.
func (s site) roundsByOffset(e *syntax.Expr) bool {
	dividend := e.Args[0]
	if dividend.Kind != syntax.Infix || dividend.Text != "+" && dividend.Text != "-" {
		return false
	}
	offset, isOffset := s.number(dividend.Args[1])
	divisor, isDivisor := s.number(e.Args[1])
	return isOffset && isDivisor && offset.Cmp(divisor) < 0
}

// intendRounding recognizes year / 10 * 10.
func (s site) intendRounding(product *syntax.Expr) {
	for i, e := range product.Args {
		if e.Kind == syntax.Infix && e.Text == "/" && s.spelling(e.Args[1]) == s.spelling(product.Args[1-i]) {
			intendDivisions(s.values[e].doubts)
		}
	}
}

// intendDivisions notes that a value is meant to be whole.
func intendDivisions(doubts []*doubt) {
	for _, d := range doubts {
		if d.Pattern == IntegerDivision {
			d.intended = func() bool { return true }
		}
	}
}
