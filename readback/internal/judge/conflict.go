package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// conflict returns how a fact is not what a statement is about, or "". It reads nothing but those two,
// and only the firm parts of the statement.
func conflict(s *statement.Statement, f *fact.Fact) string {
	for _, test := range []func(*statement.Statement, *fact.Fact) string{
		otherMeasure, otherStatistic, otherBase, notTheWhole, otherMember, strayTerm, crossed, otherKind, otherQualifier, otherSide,
	} {
		if how := test(s, f); how != "" {
			return "that is " + f.String() + ", " + how
		}
	}
	return ""
}

// An answer says whether a term is about a member.
type answer uint8

const (
	unsaid answer = iota // it is not restricted to the member, nor to another
	no
	yes
)

// relate compares a term's rows and filters with a member.
func relate(t fact.Term, m statement.Member) answer {
	if rows, ok := m.Rows(t.Table); ok && (len(rows) > 0 || !isColumns(t, m)) {
		switch {
		case t.Rows.Within(rows) && (len(t.Rows) > 0 || len(rows) > 0):
			return yes
		case len(rows) > 0 && rows.Within(t.Rows) || t.Rows.Within(t.Table.Totals):
			return unsaid
		case !isColumns(t, m):
			return no
		}
	}
	found := unsaid
	for _, n := range m.Names {
		if !m.Except && isRunFor(t, n) {
			return yes
		}
		standing := t.Table.Place(n).Standing
		if t.Column != nil && t.Column.Standing(n) != evidence.Unrestricted {
			standing = t.Column.Standing(n)
		}
		switch {
		case standing == evidence.Unrestricted || standing == evidence.Among && len(m.Names) == 1:
		case m.Except == (standing == evidence.Excluded || standing == evidence.Absent):
			return yes
		default:
			found = no
		}
	}
	return found
}

// isRunFor reports whether a term's result is one of several, and is the single row for just a period.
func isRunFor(t fact.Term, n *evidence.Name) bool {
	if !n.IsTime() || n.AsOf || len(t.Table.Index.Results) == 1 || len(t.Table.Body) != 1 {
		return false
	}
	span, ok := t.Table.Span()
	return ok && span.Same(n.Periods[0]) && (t.Column == nil || t.Column.Standing(n) == evidence.Unrestricted)
}

// isColumns reports whether a member is the term's column's own, as "won" is for sum(CASE WHEN stage = 'won' ...).
func isColumns(t fact.Term, m statement.Member) bool {
	return t.Column != nil && !m.Except && slices.ContainsFunc(m.Names, func(n *evidence.Name) bool { return t.Column.Standing(n) == evidence.Only })
}

func otherMember(s *statement.Statement, f *fact.Fact) string {
	for _, m := range s.Subject.Members {
		if m.Strength > statement.Weak && !isAbout(s, f, m) && !isForecast(s, f, m) {
			if m.Except {
				return "which does not leave out " + m.Text()
			}
			return "and not for " + m.Text()
		}
	}
	if m, ok := otherPeriod(s, f); ok {
		return "and not for " + m.Text()
	}
	for _, m := range s.Against.Members {
		named := slices.ContainsFunc(f.Terms, func(t fact.Term) bool { return relate(t, m) == yes })
		if f.Shape != fact.Plain && s.Relation != statement.Origin && !named && slices.ContainsFunc(f.Terms, func(t fact.Term) bool { return relate(t, m) == no }) {
			return "which is not set against " + m.Text()
		}
	}
	if name := s.Subject.Stranger; name != "" && !mayStandFor(s, f) && !mayBeScope(s, f) {
		return "and the evidence knows nothing of " + name
	}
	return ""
}

func isAbout(s *statement.Statement, f *fact.Fact, m statement.Member) bool {
	if a := subtracts(s, f, m); a != unsaid {
		return a == yes
	}
	answers := map[answer]bool{}
	for _, t := range f.Terms {
		a := relate(t, m)
		if a == unsaid && t.Base && answers[no] {
			continue // a share of the whole is its part's
		}
		if a == unsaid && f.Shape == fact.Plain {
			if a = holdsExtreme(s, t, f.Value, m); a == yes {
				return true
			}
		}
		ownsUp := a == yes && m.IsTime() && s.Context.Has(language.Partial) // "March so far"
		if a == no && s.Subject.Opposite && m.Own && !m.Except && t.Table.Place(m.Names[0]).Standing == evidence.Excluded {
			return true // "542 guests are not Gold"
		}
		// The time that follows a lone figure is its own.
		lone := m.Own && m.IsTime() && a == yes && isOnlyValue(f)
		if a != no && (m.Strength == statement.Firm || lone) && !m.Except && !ownsUp {
			a = confirm(f, t, m, a)
		}
		if a == unsaid && m.Except && !slices.ContainsFunc(m.Names, func(n *evidence.Name) bool { return !t.Table.LeavesOut(n) }) {
			a = yes
		}
		if a == unsaid && m.IsTime() && len(m.Names) == 1 && t.Table.Excludes(m.Names[0]) {
			a = no
		}
		answers[a] = true
	}
	if answers[yes] || m.Strength == statement.Firm || m.Except && m.Own {
		return answers[yes]
	}
	describes := m.Own && f.Shape == fact.Plain && slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.ModifierWeight && w.Classes.Has(language.State) && w.Text == m.Text()
	})
	return answers[unsaid] || !describes && (!m.Own || f.Shape != fact.Ratio) && slices.ContainsFunc(s.Subject.Others, func(other statement.Member) bool {
		rival := m.IsTime() == other.IsTime() && (!m.IsTime() || !other.Names[0].Periods[0].Contains(m.Names[0].Periods[0]))
		return rival && slices.ContainsFunc(f.Terms, func(t fact.Term) bool { return relate(t, other) == yes })
	})
}

// subtracts says whether a whole less one of its parts leaves out just the member that the sentence does.
func subtracts(s *statement.Statement, f *fact.Fact, m statement.Member) answer {
	if !m.Except || f.Shape != fact.Difference || len(f.Terms) != 2 || s.Relation != statement.Level {
		return unsaid
	}
	if m.Except = false; relate(f.Terms[0], m) != unsaid {
		return unsaid
	}
	return relate(f.Terms[1], m)
}

var ends = map[formula.Func]statement.Picks{formula.Max: statement.Greatest, formula.Min: statement.Least}

// holdsExtreme says whether the greatest or the least of all the rows is a member's own. Only a cited one can be.
func holdsExtreme(s *statement.Statement, t fact.Term, value units.Value, m statement.Member) answer {
	end, isExtreme := ends[t.Func]
	if !isExtreme || !m.Own || m.Except {
		return unsaid
	}
	isOwn := func(row int) bool { q, ok := t.Column.Value(row); return ok && q.Value.Equal(value) }
	switch rows, byRows := m.Rows(t.Table); {
	case !byRows:
		return unsaid
	case s.Claims != nil && s.Subject.Picks.Has(end) && slices.ContainsFunc(rows, isOwn):
		return yes
	}
	return no
}

// isOnlyValue reports whether a fact is the one number that the evidence has.
func isOnlyValue(f *fact.Fact) bool {
	t := f.Terms[0].Table
	return f.Shape == fact.Plain && len(t.Index.Results) == 1 && len(t.Body) == 1 && len(t.Measures) == 1
}

// confirm settles a firm member against the statement's filters and, where those do not, against the data itself.
func confirm(f *fact.Fact, t fact.Term, m statement.Member, a answer) answer {
	_, byRows := m.Rows(t.Table)
	for _, n := range m.Names {
		switch {
		case t.Counts() && !byRows && !n.IsTime() && t.Column != nil && t.Column.Kind == evidence.Time, byRows && (t.Counts() || a == unsaid && f.Shape != fact.Plain):
			return yes // the subject is one of those counted
		case t.Counts() && !byRows && n.IsTime() && slices.ContainsFunc(t.Table.Measures, func(c *evidence.Column) bool { return c.Standing(n) == evidence.Only }):
			return yes
		case n.IsTime() && (a == yes || !byRows):
			if t.Table.Covers(t.Column, n) || len(m.Names) > 1 {
				return yes
			}
			a = no
		case t.Table.Contradicts(n):
			return no
		case a == unsaid && !byRows && t.Table.AllHave(t.Column, t.Rows, n):
			return yes
		}
	}
	return a
}

// mayStandFor reports whether a name that the data does not hold may be a code of the fact's row, written out.
func mayStandFor(s *statement.Statement, f *fact.Fact) bool { return writtenOut(s, f) != nil }

func writtenOut(s *statement.Statement, f *fact.Fact) []string {
	t := f.Terms[0]
	if s.Subject.Stranger == "" || len(t.Rows) != 1 {
		return nil
	}
	if code, ok := t.Table.CodeFor(t.Rows[0], s.Subject.Stranger); ok {
		return []string{s.Subject.Stranger + " is taken to be " + code + "."}
	}
	return nil
}

// notTheWhole finds a part that is given as the whole, or as another number of rows.
func notTheWhole(s *statement.Statement, f *fact.Fact) string {
	t, d := f.Terms[0], &s.Subject
	some := t.Func == formula.Sum && len(t.Rows) < len(t.Table.Body)
	sized := d.Size > 1 && d.Size <= len(t.Table.Body) && !d.Picks.Has(statement.Rest) && len(f.Terms) <= 2
	ofTop := t.Func == formula.Sum && f.Shape == fact.Plain && d.Top != 0 && !s.Base && !d.Whole
	if (some || ofTop) && sized && t.Where == nil && len(t.Rows) != d.Size {
		return fmt.Sprintf("which takes %d rows and not %d", len(t.Rows), d.Size)
	}
	if isRowsShare(f) && d.Picks.Has(statement.Rest) && d.Size > 1 && len(t.Table.Body) > d.Size {
		return fmt.Sprintf("which takes one row and not %d", d.Size)
	}
	named := namedRows(d, t.Table)
	takesMore := len(named) > 1 && len(named) < len(t.Rows) && named.Within(t.Rows)
	if some && takesMore && d.Whole && s.Cues.Has(language.Pronoun) {
		return "which takes in rows that the sentence does not speak of"
	}
	if t.Column == nil || !d.Whole || isOfLabelled(s, t) {
		return ""
	}
	if f.Shape != fact.Plain {
		last := f.Terms[len(f.Terms)-1]
		if rows, _ := d.Narrow(t.Table, statement.Near); (some || t.Rows.Within(t.Table.Body) && t.IsCell()) && len(t.Rows) < len(rows) && isOfAll(s) && slices.Equal(t.Rows, last.Rows) {
			return "and not the whole's"
		}
		return ""
	}
	for _, dimension := range t.Column.Restrictions() {
		if dimension.HasAny(d.Across) {
			return "and its statement keeps only some of them"
		}
	}
	rows, narrowed := d.Narrow(t.Table, statement.Weak)
	if some && t.Where == nil && isOfAll(s) && len(t.Rows) < len(rows) {
		return "and not the total"
	}
	part := t.IsCell() && len(t.Table.Body) > 1 && !t.Rows.Within(t.Table.Totals) && !t.Column.Classes.Has(language.Total)
	mentioned := slices.ContainsFunc(d.Others, func(m statement.Member) bool { return relate(t, m) == yes })
	if part && !mentioned && (!narrowed || len(rows) > 1 && t.Column.IsTally()) && !d.Picks.Has(statement.Greatest|statement.Least) {
		return "and not the total"
	}
	return ""
}

// isRowsShare reports whether a fact is one cell over a total.
func isRowsShare(f *fact.Fact) bool {
	return f.Shape == fact.Ratio && len(f.Terms) == 2 && f.Terms[0].IsCell() && f.Terms[1].Func == formula.Sum
}

// namedRows returns the rows of all the names in and around a description.
func namedRows(d *statement.Description, t *evidence.Table) (named evidence.Rows) {
	for _, m := range slices.Concat(d.Members, d.Others) {
		if rows, _ := m.Rows(t); len(rows) < len(t.Body) {
			named = named.Union(rows)
		}
	}
	return named
}

// isOfAll reports whether a statement takes in the rows that the answer has not named.
func isOfAll(s *statement.Statement) bool {
	d := &s.Subject
	return d.All && d.Size == 0 && d.Picks == 0 && !s.Cues.Has(language.Shown, language.Pronoun)
}

// mayBeScope reports whether a stranger may name the whole of a table that came with no statement, where another name has placed the fact.
func mayBeScope(s *statement.Statement, f *fact.Fact) bool {
	t := f.Terms[0]
	placed := func(m statement.Member) bool {
		return (m.Own && !m.IsTime() || t.Table.IsOfRecords()) && relate(t, m) == yes
	}
	return t.Table.SQL == "" && (slices.ContainsFunc(s.Subject.Members, placed) || s.Base)
}

// otherPeriod finds November's column under a question about December, where the sentence names no time and December has a column too.
func otherPeriod(s *statement.Statement, f *fact.Fact) (statement.Member, bool) {
	d, c := &s.Subject, f.Terms[0].Column
	at := slices.IndexFunc(d.Members, statement.Member.IsTime)
	rivalled := slices.ContainsFunc(d.Others, statement.Member.IsTime)
	if at < 0 || rivalled || f.Shape != fact.Plain || c == nil || s.Relation != statement.Level || d.Picks != 0 || !s.InProse || s.Vague {
		return statement.Member{}, false
	}
	n := d.Members[at].Names[0]
	return d.Members[at], c.Standing(n) == evidence.Absent && slices.ContainsFunc(c.Table.Measures, func(twin *evidence.Column) bool {
		return twin.Standing(n) == evidence.Only && slices.Equal(twin.Words, c.Words)
	})
}

// isForecast reports whether a fact is a what-if for a time that is still to come, and so is worked out from another time.
func isForecast(s *statement.Statement, f *fact.Fact, m statement.Member) bool {
	if f.Shape != fact.Compound || !m.IsTime() || !s.Context.Has(language.Modal) {
		return false
	}
	p := m.Names[0].Periods[0]
	return p.HasYear() && p.Compare(f.Terms[0].Table.Index.Calendar.Today()) > 0
}

// isOfLabelled reports whether a term leaves out just the rows that have no label, where a word narrows the noun: "308 rated requests".
func isOfLabelled(s *statement.Statement, t fact.Term) bool {
	narrows := func(w statement.Word) bool {
		return w.Weight >= statement.ModifierWeight && strings.HasSuffix(w.Text, "ed")
	}
	if len(t.Rows) <= 1 || !slices.ContainsFunc(s.Subject.Words, narrows) {
		return false
	}
	rest := t.Table.Body.Without(t.Rows)
	return len(rest) == 1 && t.Table.IsUnlabelled(rest[0])
}
