package audit

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// SQLite and MySQL read text as the number that it starts with, or as 0. The other engines refuse.
const lenient = syntax.SQLite | syntax.MySQL

// A textPattern is the same test of text, as SQLite's GLOB and as MySQL's REGEXP.
type textPattern struct{ glob, regexp string }

var (
	anyDigit = textPattern{"*[0-9]*", "[0-9]"}
	isoDate  = textPattern{"[0-9][0-9][0-9][0-9]-[0-9][0-9]*", "^[0-9]{4}-[0-9]{2}"}
	// These have digits after the point where reading stops: $5, 1,200 or 1 200.
	lostDigits   = textPattern{"*[^0-9.eE+ -]*[0-9]*", "[^0-9.eE+ -].*[0-9]"}
	spacedDigits = textPattern{"*[0-9] [0-9]*", "[0-9] [0-9]"}
)

func (p *probe) matches(e *syntax.Expr, pattern textPattern) string {
	if p.Dialect == syntax.SQLite {
		return "(" + p.text(e) + " GLOB '" + pattern.glob + "')"
	}
	return "(" + p.text(e) + " REGEXP '" + pattern.regexp + "')"
}

// doubtText suspects text where a number is needed. Text with no digit reads as 0, which changes only a mean.
func (s site) doubtText(e *syntax.Expr, averaged bool) []*doubt {
	v := s.values[e]
	if !s.Dialect.In(lenient) || !v.data || v.typ != text || isDatePart(e) {
		return nil
	}
	d := newDoubt(TextAsNumber, s.shown(e)+" is text, and some of it is read as another number: '1,200' as 1, and '$5' or 'n/a' as 0",
		"Remove separators and symbols with replace(), and leave out what is no number.")
	d.routine = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			test := fmt.Sprintf("(%s OR %s) AND NOT %s", p.matches(e, lostDigits), p.matches(e, spacedDigits), p.matches(e, isoDate))
			if averaged {
				test += " OR NOT " + p.matches(e, anyDigit)
			}
			return "(" + test + ")"
		})
	}
	return []*doubt{d}
}

// isDatePart recognizes strftime('%m', d) and substr(d, 6, 2).
func isDatePart(e *syntax.Expr) bool {
	if e.Kind != syntax.Call {
		return false
	}
	if name := functionName(e); name != "substr" && name != "substring" {
		return name == "strftime" || name == "date_format"
	}
	return len(e.Args) == 3 && (e.Args[2].Text == "2" || e.Args[2].Text == "4")
}

// isStoredText reports whether a value is a column of text, in an engine that also reads that as numbers.
func (s site) isStoredText(v *value) bool {
	return s.Dialect.In(lenient) && v.column != nil && v.typ == text
}

// doubtTextExtreme suspects the min or max of numbers that are stored as text, by which '9' exceeds '10'.
func (s site) doubtTextExtreme(arg *syntax.Expr) []*doubt {
	if !s.isStoredText(s.values[arg]) || isWindow(s.aggregate) {
		return nil
	}
	d := newDoubt(TextAsNumber, s.shown(s.aggregate)+" compares numbers as text, by which '9' exceeds '10'", "Cast the column to a number first.")
	d.intended = func() bool {
		return !s.anyCell(d.Columns, func(c units.Cell) bool {
			_, err := units.Parse(c.String())
			return c.Kind() == units.Text && err == nil
		})
	}
	d.harmed = func() (bool, error) {
		return s.anyGroup(func(p *probe) string {
			return fmt.Sprintf("%[1]s(%[2]s) + 0 <> %[1]s(%[2]s + 0)", functionName(s.aggregate), p.text(arg))
		})
	}
	return []*doubt{d}
}

// doubtTextOrder suspects text > 100. SQLite compares a column of text with '100',
// and takes any other text, such as strftime's, to exceed every number.
func (s site) doubtTextOrder(e *syntax.Expr) []*doubt {
	subject, bounds := e.Args[0], e.Args[1:]
	v := s.values[subject]
	isNumber := func(bound *syntax.Expr) bool { _, ok := s.number(bound); return ok }
	isOrder := slices.Contains([]string{"<", "<=", ">", ">=", "between"}, e.Text) && len(bounds) > 0 && all(bounds, isNumber)
	if s.Dialect != syntax.SQLite || !isOrder || v.typ < text || !v.data {
		return nil
	}
	d := newDoubt(TextAsNumber, s.shown(e)+" compares text with a number, and not by its value", "Cast the text to a number first.")
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			test := p.text(e) + " <> (" + p.text(subject) + " + 0 " + p.copy(syntax.Span{Start: e.Pos, End: bounds[len(bounds)-1].End}) + ")"
			if s.isStoredText(v) { // day >= 2025 does compare a date with '2025'
				test += " AND NOT " + p.matches(subject, isoDate)
			}
			return test
		})
	}
	return []*doubt{d}
}

// doubtTimeDifference suspects one date minus another. MySQL subtracts their digits, and SQLite their years.
func (s site) doubtTimeDifference(e *syntax.Expr) []*doubt {
	later, earlier := e.Args[0], e.Args[1]
	a, b := s.values[later], s.values[earlier]
	if e.Text != "-" || a.typ < text || b.typ < text {
		return nil
	}
	var d *doubt
	var test func(p *probe) string
	switch {
	case s.Dialect == syntax.MySQL && a.typ.isTime() && b.typ.isTime():
		d = newDoubt(TimeArithmetic, s.shown(e)+" subtracts digits: 5 February less 5 January is 100", "Use datediff() or timestampdiff().")
		right := "time_to_sec(timediff(%s, %s))"
		if a.typ == date || b.typ == date {
			right = "datediff(%s, %s)"
		}
		d.presumed = true
		test = func(p *probe) string { return p.text(e) + " <> " + fmt.Sprintf(right, p.text(later), p.text(earlier)) }
	case s.Dialect == syntax.SQLite && a.data && b.data && !isDatePart(later):
		d = newDoubt(TimeArithmetic, s.shown(e)+" subtracts only the years that the dates start with", "Subtract their julianday() values.")
		test = func(p *probe) string {
			return p.matches(later, isoDate) + " AND " + p.text(later) + " <> " + p.text(earlier)
		}
	default:
		return nil
	}
	d.harmed = func() (bool, error) { return s.anyRow(test) }
	return []*doubt{d}
}

var bareDate = regexp.MustCompile(`^(19|20)\d\d-(0\d|1[0-2])-[0-3]\d$`)

// doubtBareDate finds fault with a date that lacks its quotes, and so is a subtraction.
func (s site) doubtBareDate(e *syntax.Expr) (doubts []*doubt) {
	for _, side := range e.Args {
		if side.Text == "-" && bareDate.MatchString(s.shown(side)) {
			doubts = append(doubts, newDoubt(TimeArithmetic, s.shown(side)+" is a subtraction, and no date", "Put the date in quotes."))
		}
	}
	return doubts
}

// doubtTimeSum suspects MySQL's sum or mean of times, which takes 01:30:00 for 13000.
func (s site) doubtTimeSum(arg *syntax.Expr) []*doubt {
	if s.Dialect != syntax.MySQL || !s.values[arg].typ.isTime() {
		return nil
	}
	d := newDoubt(TimeArithmetic, s.shown(s.aggregate)+" adds up digits: it takes 01:30:00 for 13000", "Convert with time_to_sec() or unix_timestamp() first.")
	d.presumed = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string { return p.text(arg) + " + 0 <> time_to_sec(" + p.text(arg) + ")" })
	}
	return []*doubt{d}
}
