package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// judgeWords judges a superlative, a comparison, a trend or a denial. It holds if any reading of it does, and
// fails if all are contradicted. If its subject or its measure is not clear it cannot fail, and so gets no finding.
func (c *check) judgeWords(s *statement.Statement, v *verdict) {
	if s.Vague {
		return
	}
	var shown *fact.Fact
	if s.Evidence != nil {
		if shown = c.factOf(s.Evidence); shown == nil {
			return
		}
	}
	readings := c.finder.Tests(s, shown)
	if len(readings) == 0 {
		return
	}
	at := slices.IndexFunc(readings, func(t fact.Test) bool { return t.Holds != s.Negated && !t.Cut })
	test := readings[max(at, 0)]
	f, err := fact.New(c.Index, test.Expr)
	if err != nil || slices.ContainsFunc(f.Terms, isDoubtful) {
		return
	}
	fault, time := unsound(s, f), ""
	if fault == "" {
		time = otherTime(s, f)
	}
	switch {
	case fault != "":
		v.status, v.reason = Unsound, fault
	case time != "":
		v.status, v.reason = WrongSubject, "the rows are not those of "+time
	case at >= 0:
		v.status = Agree
	case s.Relation == statement.None && slices.ContainsFunc(c.Results, func(t *evidence.Table) bool { return len(t.Rows) == 0 }):
		return
	case slices.ContainsFunc(readings, func(t fact.Test) bool { return t.Holds != s.Negated }):
		v.status, v.reason = Incomplete, "its result was cut, and is not sorted so as to show it; order by that column, or aggregate in SQL"
	default:
		v.status, v.reason = Untrue, "the rows say otherwise: see "+formula.Format(test.Expr, c.Index)+", "+f.String()
	}
	v.fact, v.method = f, ByWords
	if figure := c.verdicts[s.Evidence]; figure != nil && v.status != Agree {
		if figure.status, figure.reason = v.status, v.reason; s.Relation == statement.Trend {
			figure.status = WrongDirection
		}
	}
}

// isDoubtful reports whether a term can neither bear words out nor contradict them.
func isDoubtful(t fact.Term) bool {
	return t.Column != nil && t.Column.Kind == evidence.Measure && (t.Column.MadeUp != "" || t.Column.Caveat != evidence.NoCaveat)
}

// otherTime returns the time of "East won the most in 2025", if the statement that ranks them takes in other times.
func otherTime(s *statement.Statement, f *fact.Fact) string {
	t := f.Terms[0]
	if s.Relation == statement.Trend || t.Table.SQL == "" || t.Table.IsDated() || !f.IsOfOneColumn() {
		return ""
	}
	for _, m := range s.Subject.Members {
		if isOwnTime := m.Own && m.IsTime() && !m.Except; isOwnTime && len(m.Names) == 1 && !t.Table.Covers(t.Column, m.Names[0]) {
			return m.Text()
		}
	}
	return ""
}

// holdsOfOthers finds "only Leeds is over 80%" where another is too, and "all but Leeds are" where Leeds is.
func holdsOfOthers(s *statement.Statement, f *fact.Fact) string {
	t, d := f.Terms[0], &s.Subject
	if s.Figure.Side() == 0 || f.Shape != fact.Plain || t.Column == nil || t.Counts() {
		return ""
	}
	within := func(rows evidence.Rows) bool { return len(rows) > 0 && meets(t.Column, rows, s.Figure) }
	own, _ := d.Narrow(t.Table, statement.Firm)
	if d.Each && within(d.Excepted(t.Table)) || d.Only && len(own) == 1 && slices.ContainsFunc(t.Table.Body.Without(own).Each(), within) {
		return "it is true of rows that the sentence leaves out too"
	}
	return ""
}
