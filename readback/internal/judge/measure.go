package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

type sense = language.Sense

// naming says how well a statement's firm words name the columns of a fact.
func naming(s *statement.Statement, f *fact.Fact) (score int) {
	for _, w := range s.Subject.Words {
		if w.Weight >= statement.FirmWeight && slices.ContainsFunc(f.Terms, func(t fact.Term) bool { return answersTo(t, w.Sense) }) {
			score += w.Weight + count(slices.ContainsFunc(f.Terms, func(t fact.Term) bool { return t.Column != nil && t.Column.Words.Has(w.Sense) }))
		}
	}
	return score
}

// answersTo reports whether a word is among a term's coordinates.
func answersTo(t fact.Term, s sense) bool {
	if t.Column == nil || t.Counts() {
		return t.Table.Things.Has(s) || t.Table.Words.Has(s)
	}
	return t.Column.Has(s) || t.Table.SQL != "" && t.Table.Words.Has(s) || len(t.Rows) > 0 && t.Table.RowHas(t.Rows[0], s)
}

// otherMeasure finds a column that the words name better than the fact's.
func otherMeasure(s *statement.Statement, f *fact.Fact) string {
	own, first := naming(s, f), f.Terms[0]
	if rival := comparedInstead(s, f); rival != nil {
		return speaksOf(rival)
	}
	_, placed := s.Subject.Narrow(first.Table, statement.Firm)
	for _, t := range first.Table.Index.Results {
		rows, narrowed := s.Subject.Narrow(t, statement.Near)
		if len(rows) == 0 || placed && !narrowed {
			continue // that result cannot tell the subject from others
		}
		if t != first.Table && s.Subject.Statistic != "" && evidence.Statistic(first.Func) == s.Subject.Statistic {
			continue // another result may hold the same statistic, ready made
		}
		for _, rival := range t.Measures {
			if slices.ContainsFunc(f.Terms, func(term fact.Term) bool { return term.Column == rival }) || !competes(s, f, rival) {
				continue
			}
			term := fact.Term{Table: t, Column: rival}
			if t == first.Table {
				term.Rows = first.Rows
			}
			score := naming(s, &fact.Fact{Terms: []fact.Term{term}})
			if beats(s, f, rival, score-own) && (t == first.Table || own == 0) && (f.Shape != fact.Plain || !isGivenBeside(s, term, first.Column)) {
				return speaksOf(rival)
			}
		}
	}
	return ""
}

// beats reports whether a rival, which the words name so much better than a fact, is the column that they mean.
func beats(s *statement.Statement, f *fact.Fact, rival *evidence.Column, lead int) bool {
	own := f.Terms[0].Column
	switch {
	case f.Terms[0].Counts():
		return rival.Words.HasAny(s.Subject.Counted()) && !f.Terms[0].Table.Things.HasAny(s.Subject.Counted())
	case f.Shape != fact.Plain:
		return lead > 0 && naming(s, f) == 0 && s.Against.Score(rival, statement.FirmWeight) == 0 && !rival.IsBaseOf(own)
	case s.Base && naming(s, f) > 0:
		return false
	case own != nil && (isWhatIsCounted(s, own, rival) || isNarrowerCount(s, own, rival)):
		return false
	case own != nil && lead >= 0 && own.Table == rival.Table && isOtherSort(s, own, rival):
		return true
	case lead >= statement.NearWeight:
		return true
	case own == nil:
		return false
	case s.Figure.IsPlain() && own.Unit.Known() && !fact.Suits(s.Figure, own) && isNamed(s, rival, lead):
		return true
	case lead >= 0 && !own.Unit.Known() && rival.Unit.Known() && !rival.IsMoney() && rival.Unit == s.Figure.Unit && !s.Figure.IsRelative():
		return true
	case lead < 0 || own.Table != rival.Table:
		return false
	case lead > 0: // they differ only in their own names
		return !slices.ContainsFunc(own.Words, func(w sense) bool { return s.Subject.Has(w, statement.NearWeight/2) })
	}
	marker := own.Marker()
	if marker.Text != "" && rival.Marker().Text == "" && own.IsComparable(rival) && s.Relation != statement.Origin && !s.Base {
		if s.InProse && marker.Is(language.Benchmark) && !s.Subject.Picks.Has(statement.Other) {
			return !s.Cues.Has(language.Benchmark, language.Versus) && s.Subject.HasFirmWords()
		}
		return !s.Subject.Has(marker.Sense, statement.NearWeight/2) && !s.Context.Has(language.Benchmark, language.Previous, language.Versus, language.Latest)
	}
	return s.Subject.Score(rival, statement.FirmWeight) > 0 && isPlainer(s, rival, own)
}

// competes reports whether a column could have given the figure in the place of the fact's own.
func competes(s *statement.Statement, f *fact.Fact, rival *evidence.Column) bool {
	own := f.Terms[0].Column
	switch {
	case s.Figure == nil:
		return false
	case f.Shape == fact.Plain && rival.Statistic == evidence.Count && !s.Figure.Value.IsInt() && len(s.Subject.Counted()) == 0:
		return false // "4.46 on urgent requests" is no count of them
	case f.Shape == fact.Plain && f.Terms[0].Func != formula.Rank && f.Terms[0].Func != formula.RankUp:
		if own != nil && s.Figure.Unit.Dimension() == units.Duration && own.Unit.Dimension() == units.Duration && rival.Unit.Dimension() != units.Duration {
			return false
		}
		return fact.Suits(s.Figure, rival) && (own == nil || rival.IsAverage() == own.IsAverage() || !rival.IsAverage() == (s.Subject.Statistic == "" || s.Subject.Statistic == evidence.Sum))
	}
	return own != nil && !f.Terms[0].Counts() && own.Table == rival.Table && own.IsComparable(rival) && len(f.Terms) <= 2
}

// isPlainer reports whether the words name all of a rival, and leave out what sets the other column apart: berths, and not occupied_berths.
func isPlainer(s *statement.Statement, rival, own *evidence.Column) bool {
	said := func(w sense) bool { return s.Subject.Has(w, statement.ContextWeight) }
	if len(rival.Words) == 0 || len(rival.Words.Without(own.Words)) > 0 {
		return false
	}
	if own.Classes.Has(language.Total) {
		return false // "Other" is no plainer than "Total"
	}
	extra := own.Words.Without(rival.Words)
	if slices.ContainsFunc(own.Lineage.Without(rival.Lineage), func(w sense) bool { return s.Subject.Has(w, statement.FirmWeight) }) {
		return false
	}
	return len(extra) > 0 && !slices.ContainsFunc(extra, said) && !slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.ModifierWeight && !own.Table.Index.Knows(w.Sense)
	})
}

// otherKind finds a word that the column's lineage rules out: "lost" of won deals, "customers" of invoices.
func otherKind(s *statement.Statement, f *fact.Fact) string {
	t := f.Terms[0]
	c := t.Column
	if f.Shape != fact.Plain || c == nil || t.Counts() || len(t.Rows) == 0 {
		return ""
	}
	if s.Subject.Opposite {
		if s.Figure != nil && s.Figure.IsRelative() && c.Statistic == evidence.Ratio && !c.IsRemainder() {
			return "and the sentence speaks of what is left"
		}
		return unselected(s, c)
	}
	x := t.Table.Index
	made := func(w sense) bool {
		return c.Lineage.Has(w) || c.BaseWords.Has(w) || t.Table.SQL != "" && t.Table.Words.Has(w) || t.Table.RowHas(t.Rows[0], w)
	}
	said := func(w sense) bool { return s.Subject.Has(w, statement.FirmWeight) }
	for _, w := range s.Subject.Words {
		isVerb := w.Sense == "cost" && w.Text != "costs" || w.Text == "opened"
		isFlag := c.Words.Has(w.Sense) && c.Filters != nil && (len(c.Filters[0].Values) == 0 || c.Filters[0].Values[0].Kind() == units.Number)
		counts := w.Counted && c.Statistic == evidence.Count && w.Classes.Has(language.Money) // "64 bookings" are no revenue
		if w.Weight < statement.FirmWeight || made(w.Sense) || isVerb || isFlag || counts {
			continue
		}
		for _, other := range x.Language.Contrasts(w.Sense) {
			isOther := made(other) && !t.Table.IsOfRecords() || c.Words.Has(other)
			mayBeDerived := c.Words.Has(w.Sense) && (c.Statistic == evidence.Change || c.Statistic == evidence.Ratio || c.Statistic == evidence.Difference || c.Statistic == "" || len(c.Sources) > 1)
			ingredient := !c.Words.Has(other) && len(c.Sources) > 1 && slices.ContainsFunc(c.Words, said) // a margin is made from cost
			if isOther && !said(other) && !ingredient && !mayBeDerived {
				return "which is not " + w.Text
			}
		}
	}
	return unselected(s, c)
}

// unselected finds a column or a table of the warehouse that the words name, where they name nothing that c is made of.
func unselected(s *statement.Statement, c *evidence.Column) string {
	if len(c.Sources) != 1 || c.Kind == evidence.Key || c.IsAverage() || c.Statistic == evidence.Difference || !c.Table.Index.Language.IsEnglish() {
		return ""
	}
	// What was sold is counted once for each sale.
	eachTime := s.Subject.Has("sel", statement.NearWeight/2)
	if nouns := s.Subject.Counted(); len(nouns) > 0 && !eachTime && c.Miscounts(nouns) {
		return "which counts rows of another kind than the sentence names; count those, with DISTINCT if they repeat"
	}
	if s.Cues.Has(language.Distinct) && c.Repeats() {
		return "which counts rows, and not different values"
	}
	said := func(w sense) bool { return s.Subject.Has(w, statement.NearWeight/2) }
	// What a customer spent, or losing one would cost, is our revenue.
	ofAnother := slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return !m.IsTime() && m.Strength > statement.Weak }) &&
		slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
			return w.Text == "spent" || w.Text == "cost" && s.Cues.Has(language.Modal)
		})
	for _, column := range c.Unselected() {
		if ofAnother && column.Has("cost") {
			continue
		}
		named := !slices.ContainsFunc(column, func(w sense) bool {
			return !s.Subject.Has(w, statement.NounWeight) || c.Table.Words.Has(w) || w == "quantit" || w == "total"
		})
		saysOwn := slices.ContainsFunc(c.Lineage.Without(column), said) || c.Table.Words.HasAny(c.Words) && slices.ContainsFunc(c.Words, said)
		// In "ticket revenue of $90" the tickets only say what was paid for.
		isGoods := c.IsMoney() && s.Figure != nil && s.Figure.Unit.Dimension() == units.Money && !slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool {
			return column.Has(w.Sense) && w.Classes.Has(language.Money)
		})
		if named && len(column.Without(c.Lineage)) > 0 && !saysOwn && !isGoods && (c.Statistic != evidence.Count || len(column) == 1 && column.HasAny(s.Subject.Counted()) && column[0] != "revenu") {
			return "which is made from another column than the one that the sentence names"
		}
	}
	return ""
}

// isNamed reports whether firm words name a rival, by its own name where they name the other column better.
func isNamed(s *statement.Statement, rival *evidence.Column, lead int) bool {
	said := func(w sense) bool { return s.Subject.Has(w, statement.FirmWeight) }
	return slices.ContainsFunc(rival.Words, said) || lead >= 0 && s.Subject.Score(rival, statement.FirmWeight) > 0
}

// comparedInstead returns the column that a change or a share is said to be of, if its formula takes only another.
func comparedInstead(s *statement.Statement, f *fact.Fact) *evidence.Column {
	own := f.Terms[0].Column
	if own == nil || f.Shape == fact.Plain || !f.IsOfOneColumn() || f.Terms[0].Counts() || s.Figure == nil || !s.Figure.IsRelative() {
		return nil
	}
	named := func(c *evidence.Column, least int) bool {
		return slices.ContainsFunc(c.Words, func(w sense) bool { return s.Subject.Has(w, least) || s.Against.Has(w, least) })
	}
	at := slices.IndexFunc(own.Table.Measures, func(c *evidence.Column) bool { return c.IsMoney() && c.Adds() && named(c, statement.FirmWeight) })
	if at < 0 || own.IsMoney() || own.IsAverage() || named(own, statement.NearWeight) {
		return nil
	}
	return own.Table.Measures[at]
}

func speaksOf(rival *evidence.Column) string {
	return "and the sentence speaks of " + rival.Name + "; name beside the figure what it measures"
}

// isGivenBeside reports whether another figure of the sentence gives a rival's cell under the rival's name, so that this one is of something else.
func isGivenBeside(s *statement.Statement, rival fact.Term, own *evidence.Column) bool {
	if !rival.IsCell() || own == nil || s.Relation != statement.Level {
		return false
	}
	q, ok := rival.Column.Value(rival.Rows[0])
	return ok && slices.ContainsFunc(s.Nearby[:s.OnLine], func(other *statement.Statement) bool {
		return !other.Figure.IsBound() && other.Fits(q) && other.Subject.Score(rival.Column, statement.FirmWeight) >= other.Subject.Score(own, statement.FirmWeight)
	})
}

// isNarrowerCount reports whether a column counts some of a rival's things, and the clause says which: "186 reviews got a reply".
func isNarrowerCount(s *statement.Statement, own, rival *evidence.Column) bool {
	said := func(w sense) bool { return s.Subject.Has(w, statement.NearWeight) }
	counted := rival.Statistic == evidence.Count && rival.Filters == nil && rival.Words.HasAny(s.Subject.Counted()) && !s.Base
	if !counted || own.Table != rival.Table || !own.IsTally() || own.IsMoney() {
		return false
	}
	sumsFlags := own.Statistic == evidence.Sum && !own.SumsThings() && !own.Unit.Known()
	countsSome := own.Filters != nil || own.Statistic == evidence.Count && !own.Distinct || sumsFlags
	return countsSome && slices.ContainsFunc(own.Words.Without(rival.Words), said)
}

// isWhatIsCounted reports whether a column is named for the figure's noun, where the words name only a rival's sources
// or its events: "45,131 litres were delivered" does not count deliveries.
func isWhatIsCounted(s *statement.Statement, own, rival *evidence.Column) bool {
	nouns := s.Subject.Counted()
	if !own.Words.HasAny(nouns) {
		return false
	}
	said := func(w sense) bool { return s.Subject.Has(w, statement.FirmWeight) }
	sumsAll, countsAll := own.Statistic == evidence.Sum && own.Filters == nil, rival.Statistic == evidence.Count && rival.Filters == nil
	return !slices.ContainsFunc(rival.Words, said) || sumsAll && countsAll && !rival.Words.HasAny(nouns)
}

// isOtherSort finds "£444" for a sum of seats, and "29,160 visitors" for a cost, where a rival is of the figure's sort.
func isOtherSort(s *statement.Statement, own, rival *evidence.Column) bool {
	if s.Figure.Unit.Dimension() == units.Money {
		return rival.IsMoney() && own.SumsThings() && s.Subject.Score(own, statement.FirmWeight) == 0
	}
	nouns := s.Subject.Counted()
	return len(nouns) > 0 && own.IsMoney() && !own.Words.HasAny(nouns) && rival.IsTally() && !rival.IsMoney()
}
