package audit

import (
	"fmt"
	"time"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtLastDay suspects at BETWEEN '2026-01-01' AND '2026-01-31', which ends as that day begins.
func (s site) doubtLastDay(e *syntax.Expr) []*doubt {
	if e.Not || e.Query != nil || e.Text != "between" && e.Text != "<=" {
		return nil
	}
	subject, bound := e.Args[0], e.Args[len(e.Args)-1]
	c := s.values[subject].column
	last, isDay := s.day(bound)
	if c == nil || !isDay || !c.mayHaveTimes() || s.startsNextPeriod(e, last) {
		return nil
	}
	next := "'" + last.AddDate(0, 0, 1).Format(time.DateOnly) + "'"
	d := newDoubt(LastDay, fmt.Sprintf("%s has times of day, so a range up to %s leaves out that day's rows", s.shown(subject), s.shown(bound)),
		fmt.Sprintf("Write %s < %s.", s.shown(subject), next))
	if c.typ == timestamp && s.Dialect != syntax.SQLite {
		next = "DATE " + next
	}
	d.routine = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string {
			return fmt.Sprintf("%[1]s > %[2]s AND %[1]s < %[3]s", p.text(subject), p.text(bound), next)
		})
	}
	return []*doubt{d}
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
