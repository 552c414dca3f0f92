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
	if f.Shape == fact.Ratio && len(f.Terms) == 2 && t.Column != nil && s.Figure.IsRelative() && isDenied(s, t.Column) {
		return "and the sentence speaks of what is left"
	}
	if f.Shape != fact.Plain || t.Column == nil || t.Counts() || t.Table.SQL == "" {
		return ""
	}
	return cmp.Or(otherState(s, t), notLeftOut(s, t.Column), otherDate(s, t.Column), otherQuantifier(s, t.Column))
}

// otherState finds "completed visits" and "cash payments", where the rows have a status or a method, and the statement takes others.
func otherState(s *statement.Statement, t fact.Term) string {
	c, all := t.Column, slices.Concat(s.Subject.Words, s.Against.Words)
	isState := func(w statement.Word) bool { return w.Weight >= statement.FirmWeight && w.Classes.Has(language.State) }
	several := len(slices.DeleteFunc(slices.Clone(all), func(w statement.Word) bool { return !isState(w) })) > 1
	for _, w := range all {
		if s.Subject.Opposite || s.Subject.Without.Has(w.Sense) || c.Lineage.Has(w.Sense) || c.BaseWords.Has(w.Sense) || t.Table.Words.Has(w.Sense) {
			continue
		}
		if isState(w) && !several && c.IsFreeOf(w.Text) || w.Weight >= statement.ModifierWeight && s.Vague && !t.Table.Index.Knows(w.Sense) && c.KeepsOtherThan(w.Text) {
			return "and its statement does not keep to what is " + w.Text
		}
	}
	return ""
}

// notLeftOut finds "not counting staff", where the statement keeps only staff, or does not ask.
func notLeftOut(s *statement.Statement, c *evidence.Column) string {
	if slices.ContainsFunc(s.Subject.Without, c.TakesIn) || isDenied(s, c) {
		return "and its statement does not leave out what the sentence does"
	}
	return ""
}

// isDenied reports whether a column counts what the sentence says its things are not.
func isDenied(s *statement.Statement, c *evidence.Column) bool {
	return s.Subject.Opposite && c.Words.HasAny(s.Subject.Without) && !c.IsRemainder()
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
