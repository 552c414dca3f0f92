package audit

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtLastDay suspects at BETWEEN '2026-01-01' AND '2026-01-31', which ends as that day begins,
// and likewise at = '2026-01-31' and day <= '2026-01'.
func (s site) doubtLastDay(e *syntax.Expr) []*doubt {
	if e.Not || e.Query != nil || len(e.Args) < 2 || !slices.Contains([]string{"between", "<=", "="}, e.Text) {
		return nil
	}
	subject, bound := e.Args[0], e.Args[len(e.Args)-1]
	c := s.values[subject].column
	if c == nil {
		return nil
	}
	var next, finer string
	if last, isDay := s.day(bound); isDay && c.mayHaveTimes() && (e.Text == "=" || !s.startsNextPeriod(e, last)) {
		next, finer = last.AddDate(0, 0, 1).Format(time.DateOnly), "times of day"
	} else if last, err := time.Parse("2006-01", s.constant(bound).String()); err == nil && e.Text != "=" && s.isComparedAsText(c) && !hasWord(c.name, monthWords) {
		next, finer = last.AddDate(0, 1, 0).Format(time.DateOnly), "days"
	} else {
		return nil
	}
	next = "'" + next + "'"
	d := newDoubt(LastDay, fmt.Sprintf("%s has %s, so %s leaves out the rows after the very start of %s", s.shown(subject), finer, s.shown(e), s.shown(bound)),
		fmt.Sprintf("Write a range that ends in %s < %s.", s.shown(subject), next))
	if c.typ == timestamp && s.Dialect != syntax.SQLite {
		next = "DATE " + next
	}
	d.routine, d.empties = true, e.Text == "="
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			return fmt.Sprintf("%[1]s > %[2]s AND %[1]s < %[3]s", p.text(subject), p.text(bound), next)
		})
	}
	return []*doubt{d}
}

func (s site) isComparedAsText(c *column) bool {
	return c.typ == text || c.typ.isTime() && s.Dialect == syntax.SQLite
}

// mayHaveTimes reports whether a column is a timestamp, or text that its name does not call a day.
func (c *column) mayHaveTimes() bool {
	return c.typ == timestamp || c.typ == text && !hasWord(c.name, dayWords)
}

// startsNextPeriod reports whether a range is meant to stop short of its last day: at the first of a month, or from Monday to Monday.
func (s site) startsNextPeriod(e *syntax.Expr, last time.Time) bool {
	first, _ := s.day(e.Args[len(e.Args)-2])
	if first.Equal(last) {
		return false
	}
	return last.Day() == 1 || !first.IsZero() && first.Weekday() == time.Monday && last.Weekday() == time.Monday
}

// day reads '2026-01-31' or DATE '2026-01-31'.
func (a *auditor) day(e *syntax.Expr) (time.Time, bool) {
	if e.Kind == syntax.Cast {
		e = e.Args[0]
	}
	day, err := time.Parse(time.DateOnly, a.constant(e).String())
	return day, err == nil
}

// monthNumber matches the functions that number the months from 1 to 12.
var monthNumber = regexp.MustCompile(`'%m'|(?i:^\(*month\s*\(|\(\s*'?month\b)`)

// doubtQuarter finds fault with month / 3 + 1, by which March is in the second quarter and December in a fifth.
func (s site) doubtQuarter(e *syntax.Expr) []*doubt {
	quotient := e.Args[0]
	if quotient.Kind == syntax.Call && functionName(quotient) == "floor" && len(quotient.Args) == 1 {
		quotient = quotient.Args[0]
	}
	if e.Text != "+" || s.source(e.Args[1]) != "1" || quotient.Kind != syntax.Infix || quotient.Text != "/" || s.source(quotient.Args[1]) != "3" {
		return nil
	}
	if month := s.unscaled(quotient.Args[0]); month.Kind != syntax.Call || !monthNumber.MatchString(s.source(month)) {
		return nil
	}
	return []*doubt{newDoubt(TimeArithmetic, s.shown(e)+" puts each quarter's last month in the next quarter", "Take 1 from the month before dividing.")}
}
