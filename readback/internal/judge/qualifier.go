package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// otherQualifier finds a condition in the sentence that the statement did not apply, or applied otherwise.
func otherQualifier(s *statement.Statement, f *fact.Fact) string {
	t := f.Terms[0]
	if f.Shape != fact.Plain || t.Column == nil || t.Counts() || t.Table.SQL == "" {
		return ""
	}
	return cmp.Or(otherState(s, t), otherDate(s, t.Column), otherQuantifier(s, t.Column))
}

// otherState finds "completed visits", where the rows have a status and the statement takes any.
func otherState(s *statement.Statement, t fact.Term) string {
	c := t.Column
	states := slices.DeleteFunc(slices.Concat(s.Subject.Words, s.Against.Words), func(w statement.Word) bool {
		return w.Weight < statement.FirmWeight || !w.Classes.Has(language.State)
	})
	if len(states) != 1 || s.Subject.Opposite {
		return ""
	}
	if w := states[0]; !c.Lineage.Has(w.Sense) && !c.BaseWords.Has(w.Sense) && !t.Table.Words.Has(w.Sense) && c.IsFreeOf(w.Text) {
		return "and its statement does not keep to what is " + w.Text
	}
	return ""
}

// otherDate finds "closed in August", where the statement picks the rows that were opened then.
func otherDate(s *statement.Statement, c *evidence.Column) string {
	said := func(w sense) bool { return s.Subject.Has(w, statement.NearWeight/2) }
	if !slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return m.IsTime() && m.Own }) {
		return ""
	}
	used, unused := c.Dates()
	for _, w := range s.Subject.Words {
		if w.Weight >= statement.NearWeight && strings.HasSuffix(w.Text, "ed") && unused.Has(w.Sense) && len(used) > 0 && !slices.ContainsFunc(used, said) {
			return "and its statement does not pick the rows by when they were " + w.Text
		}
	}
	return ""
}

// otherQuantifier finds a count of the things that have some row of a kind, given as those that have both kinds, or none.
func otherQuantifier(s *statement.Statement, c *evidence.Column) string {
	filters := c.Table.Filters
	if !c.Distinct || len(c.Table.Tables) > 1 || slices.ContainsFunc(filters, func(f evidence.Filter) bool { return f.Aggregate != "" || f.Partial }) {
		return ""
	}
	for _, f := range filters {
		switch {
		case f.Op == "in" && len(f.Values) == 2 && s.Cues.Has(language.Each) && len(c.Table.Body) == 1:
			return "which counts those that have either, and not both"
		case f.Op == "<>" && s.Cues.Has(language.Nothing) && len(filters) == 1:
			return "which counts those that have any other, and not those that have none"
		}
	}
	return ""
}
