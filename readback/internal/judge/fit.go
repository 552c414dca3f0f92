package judge

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// assumptions returns what a fact takes for granted, or why it is not from data.
func (c *check) assumptions(s *statement.Statement, f *fact.Fact) (list []string, reason string) {
	constants, err := formula.Constants(f.Expr, c.Index)
	if err != nil {
		return nil, err.Error()
	}
	var vouched []units.Value
	for _, t := range f.Terms {
		vouched = append(vouched, t.Table.Assumed...)
		if t.Counts() && t.Table.SQL != "" && len(t.Table.Tables) == 0 {
			return nil, "the statement reads no table"
		}
		for i := 0; !t.Counts() && i < len(t.Rows) && (i == 0 || t.Table.OriginsOf != nil); i++ {
			origin := t.Column.OriginAt(t.Rows[i])
			if origin.MadeUp != "" {
				return nil, origin.MadeUp
			}
			if origin.Recurs && !speaksOfTime(s) {
				return nil, "the statement scales it to another length of time, and the sentence does not say so"
			}
			for _, v := range origin.Constants {
				if !fact.IsCalendarFactor(v) || !t.Column.Classes.Has(language.TimeNoun, language.Periodic) && !speaksOfTime(s) || v.Cmp(units.Int(28)) < 0 {
					constants = append(constants, formula.Constant{Value: v})
				}
			}
		}
	}
	for _, k := range constants {
		assumption, ok := c.account(s, k, vouched)
		if !ok {
			return nil, fmt.Sprintf("it rests on the constant %s, which is not data, not in the question, and not a proposal marked {?}", k.Value)
		}
		if given := c.supplier(k.Value); k.Multiplies && len(f.Terms) == 1 && len(constants) == 1 && given != nil && !isFactorFor(s, given, k.Value) {
			return nil, fmt.Sprintf("the factor %s is not what the sentence makes of %s", k.Value, given.Text)
		}
		if assumption != "" && !slices.Contains(list, assumption) {
			list = append(list, assumption)
		}
	}
	return list, ""
}

// isFactorFor is false for 1.1 after "fell 10%" or "would add", and for 0.1 after "would drop to".
func isFactorFor(s *statement.Statement, given *statement.Figure, factor units.Value) bool {
	step := factor.Sub(units.Int(1))
	way := count(s.Context.Has(language.Up)) - count(s.Context.Has(language.Down))
	switch isPart, isLevel := given.Equals(factor, units.Fraction), given.Equals(step.Abs(), units.Fraction); {
	case given.Unit != units.Percent || isPart == isLevel:
		return true
	case isPart:
		return s.Relation != statement.Reached
	}
	return (s.Relation != statement.Change || !s.InProse) && (way*step.Sign() >= 0 || s.Context.Has(language.More, language.Less))
}

// account says where a constant comes from, and returns false if from nowhere.
func (c *check) account(s *statement.Statement, k formula.Constant, vouched []units.Value) (assumption string, ok bool) {
	supplies := func(f *statement.Figure) bool {
		return f.Supplies(k.Value) && (!k.Multiplies || f.Unit != units.Percent || !f.Value.Equal(k.Value)) // 5% is no factor of 5
	}
	switch {
	case !k.Scales && k.Value.Equal(units.Int(1)) && s.Context.Has(language.Modal):
		return "The amount 1 is a what-if, not from the data.", true
	case k.Scales && fact.IsCalendarFactor(k.Value) && speaksOfTime(s):
		return "", true
	case slices.ContainsFunc(vouched, k.Value.Equal) || slices.ContainsFunc(c.asked, supplies):
		return "The factor or amount " + k.Value.String() + " comes from the question, not from the data.", true
	case slices.ContainsFunc(c.proposed, supplies):
		return "The factor or amount " + k.Value.String() + " is a proposal, not from the data.", true
	}
	return "", false
}

func speaksOfTime(s *statement.Statement) bool {
	cited := s.Claims != nil && s.Context.Has(language.TimeNoun)
	return cited || s.Context.Has(language.Periodic) || s.Figure != nil && s.Figure.Unit.Dimension() == units.Duration
}

// unsound returns how a fact was computed wrongly, by its statement or by its formula.
func unsound(s *statement.Statement, f *fact.Fact) string {
	for _, t := range f.Terms {
		c := t.Column
		// "The average region" and "the monthly average" own up to being a mean of rows.
		ofRows := s.Context.Has(language.Periodic) || slices.ContainsFunc(slices.Concat(s.Subject.Words, s.Against.Words), func(w statement.Word) bool {
			return w.Weight >= statement.NearWeight && (t.Table.IsGroupedBy(w.Sense) || slices.Contains([]string{"averages", "means", "rates", "unweighted", "simple"}, w.Text))
		})
		switch {
		case c == nil || t.Counts():
			if columns := t.Table.Columns; len(columns) > 0 && !slices.ContainsFunc(columns, func(c *evidence.Column) bool { return c.Unsound == "" }) {
				return columns[0].Unsound
			}
		case isOfKeys(s, c):
			return "it is arithmetic on identifiers, and not an amount"
		case c.Unsound != "" && (c.Caveat != evidence.Unweighted || !ofRows) && (c.Caveat != evidence.SomeRows || !isNarrowed(s, c)):
			return c.Unsound
		case t.Func == formula.Avg && len(t.Rows) > 1 && c.IsAverage() && f.Shape == fact.Plain && !ofRows && t.Table.HasLabels():
			return "it is a mean of the rows' own means or rates, which is not the whole's; work the whole's out from its totals"
		case t.Func == formula.Sum && len(t.Rows) > 1 && c.Distinct && (s.Cues.Has(language.Distinct) || !t.Table.HasLabels()):
			return "it adds up distinct counts, so whatever is in several rows is counted several times; count the whole in SQL"
		}
	}
	return ""
}

// isNarrowed reports whether a sentence says more of the things that a column counts than their name and the statement's filters do.
func isNarrowed(s *statement.Statement, c *evidence.Column) bool {
	return slices.ContainsFunc(slices.Concat(s.Subject.Words, s.Against.Words), func(w statement.Word) bool {
		return w.Weight >= statement.NearWeight && !c.Table.Things.Has(w.Sense) && !c.Table.Words.Has(w.Sense) && !w.Classes.Has(language.Total)
	})
}

// incomplete returns why the rows at hand cannot support a fact.
func incomplete(s *statement.Statement, f *fact.Fact) string {
	if s.Context.Has(language.Shown) || s.Subject.Top != 0 {
		return ""
	}
	for _, t := range f.Terms {
		if t.Column != nil && t.Column.Partial && !t.Counts() {
			return fmt.Sprintf("r%d adds up only the rows that a LIMIT kept; say so, as in \"the top 5\"", t.Table.ID+1)
		}
		isEnd := s.Figure != nil && s.Figure.Range != numeral.NoRange && t.Column != nil && !t.Counts() && len(namedRows(&s.Subject, t.Table)) == 0
		if isEnd && !t.Column.Shows(2*count(s.Subject.Picks.Has(statement.Greatest))-1) && t.Table.Order == nil {
			return fmt.Sprintf("r%d was cut, so it does not show the least and the greatest", t.Table.ID+1)
		}
		if t.Table.Cut && t.Func != "" && !isSorted(t) && !isListed(s, f, t) {
			return fmt.Sprintf("r%d was cut at %d rows, so it supports no total, count or extreme; aggregate in SQL, or say that this is of the rows shown",
				t.Table.ID+1, len(t.Table.Rows))
		}
	}
	return ""
}

// isSorted reports whether the rows that were cut cannot change an extreme or a rank.
func isSorted(t fact.Term) bool {
	top := t.Func == formula.Max || t.Func == formula.Rank
	return (top || t.Func == formula.Min || t.Func == formula.RankUp) && t.Column.Shows(2*count(top)-1)
}

// isListed reports whether a term takes rows that the answer picks out one by one, and claims nothing of the rest.
func isListed(s *statement.Statement, f *fact.Fact, t fact.Term) bool {
	if isOfAll(s) {
		return false
	}
	if s.Subject.Picks.Has(statement.Rest) && !f.Terms[0].Table.Cut && f.Shape != fact.Plain {
		return true // it is taken from another result's whole
	}
	if s.AskedTop == len(t.Table.Body) && !t.Base && (!t.Counts() || t.Where != nil) {
		return true
	}
	if len(t.Rows) < len(t.Table.Body) && t.Where == nil {
		return !s.Cues.Has(language.Whole) || f.Shape != fact.Plain
	}
	if t.Where != nil {
		return len(t.Rows) < len(t.Table.Body) && t.Table.Order != nil && len(t.Where.Limits) > 0
	}
	named := namedRows(&s.Subject, t.Table)
	for _, m := range slices.Concat(s.Subject.Members, s.Subject.Others) {
		if rows, _ := m.Rows(t.Table); len(m.Names) > 1 {
			named = named.Union(rows)
		}
	}
	combined := (s.Cues.Has(language.Total) && !s.Subject.Has("total", statement.FirmWeight) || f.Shape == fact.Ratio) && len(s.Nearby) >= min(len(t.Rows), 8)
	for _, m := range s.Listed {
		if rows, _ := m.Rows(t.Table); t.Counts() && t.Rows.Within(rows) && !s.Subject.Whole && s.Vague {
			return true
		}
	}
	if t.Counts() {
		return s.Definite && (f.Shape == fact.Plain && !s.Subject.Whole || s.Subject.Picks.Has(statement.Rest)) || t.Rows.Within(named)
	}
	if s.Subject.Size == len(t.Rows) || s.Cues.Has(language.Pronoun) && t.Func == formula.Avg {
		return true
	}
	return !t.Base && (t.Rows.Within(named) || combined)
}

// isOfKeys finds sum(track_id), and max(track_id) given as a count.
func isOfKeys(s *statement.Statement, c *evidence.Column) bool {
	if len(c.Sources) != 1 || c.Filters != nil {
		return false
	}
	name := c.Table.Index.Name(c.Sources[0].Column)
	adds := c.Statistic == evidence.Sum || c.Statistic == evidence.Mean
	return len(name) > 0 && name[len(name)-1].Text == "id" && (adds || c.Statistic == evidence.Max && len(s.Subject.Counted()) > 0)
}

// restsOn reports whether a figure is one of the constants of a fact's formula, or of the statement behind it.
func (c *check) restsOn(f *fact.Fact, given *statement.Figure) bool {
	constants, _ := formula.Constants(f.Expr, c.Index)
	return slices.ContainsFunc(constants, func(k formula.Constant) bool { return given.Supplies(k.Value) }) ||
		slices.ContainsFunc(f.Terms, func(t fact.Term) bool {
			return t.Column != nil && slices.ContainsFunc(t.Column.Constants, given.Supplies)
		})
}
