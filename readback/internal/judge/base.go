package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// strayTerm finds a cell in a formula that is neither the subject's nor what the subject is set against.
func strayTerm(s *statement.Statement, f *fact.Fact) string {
	if len(f.Terms) > 2 {
		return ""
	}
	named := slices.Concat(s.Subject.Members, s.Subject.Others, s.Against.Members)
	for _, m := range s.Subject.Members {
		own := slices.IndexFunc(f.Terms, func(t fact.Term) bool { return relate(t, m) == yes })
		for _, t := range f.Terms {
			if m.Strength < statement.Firm || own < 0 || !t.IsCell() || relate(t, m) != no {
				continue
			}
			mentioned := slices.ContainsFunc(named, func(other statement.Member) bool {
				return relate(t, other) == yes && relate(f.Terms[own], other) != yes
			})
			twin := slices.ContainsFunc(f.Terms, func(other fact.Term) bool {
				return other.Column != nil && relate(other, m) == yes && (slices.Contains(other.Column.Twins(), t.Column) || other.Table == t.Table && t.Column.IsBaseOf(other.Column))
			})
			compared := slices.ContainsFunc(s.Against.Members, func(other statement.Member) bool { return relate(t, other) == yes })
			otherRate := !twin && !compared && f.Shape == fact.Ratio && !m.IsTime()
			unusual := !twin || m.IsTime() && !isUsualBase(s, f, f.Terms[own], t)
			if otherRate || !mentioned && unusual {
				return "and the sentence does not speak of " + t.Table.RowName(t.Rows[0])
			}
		}
	}
	return ""
}

// isUsualBase reports whether a period is one that another is compared with when no more is said.
func isUsualBase(s *statement.Statement, f *fact.Fact, own, base fact.Term) bool {
	picks := s.Subject.Picks | s.Against.Picks
	if picks.Has(statement.Greatest|statement.Least|statement.Earliest) || s.Relation != statement.Change && f.Shape != fact.Change || len(own.Rows) == 0 || slices.Equal(own.Rows, base.Rows) && own.Table == base.Table {
		return true
	}
	usual := func(of, rows evidence.Rows) bool {
		earlier := own.Table.Earlier(of)
		return slices.ContainsFunc(earlier[:max(len(earlier)-1, 0)], func(e evidence.Rows) bool { return slices.Equal(e, rows) })
	}
	return usual(own.Rows, base.Rows)
}

// otherBase finds a share, a multiple or a change that is the wrong way up.
func otherBase(s *statement.Statement, f *fact.Fact) string {
	c := f.Terms[0].Column
	switch {
	case s.Figure == nil:
	case isOtherShare(s, f):
		return "which is what that share leaves"
	case f.Shape == fact.Ratio && s.Relation == statement.Change && s.Direction != 0 && s.Figure.Unit == units.Percent && isOfOneMeasure(f):
		return "which is a ratio, and not a change; cite change(old, new)"
	case f.Shape == fact.Change && !isYearOnYear(s, f):
		return "which is not against the year before"
	case f.Shape == fact.Change && f.IsOfOneColumn() && s.Against.Picks == statement.Least && f.Terms[1].IsCell() && slices.Index(c.Ranked(c.Table.Body), f.Terms[1].Rows[0]) < len(c.Table.Body)-1:
		return "which is not from the least"
	case f.Shape == fact.Ratio && len(f.Terms) == 3 && f.Terms[0].IsCell() && f.Terms[2].IsCell() && laterSide(f.Terms[2], f.Terms[1]) > 0 && laterSide(f.Terms[0], f.Terms[1]) > 0 && s.Relation == statement.Change:
		return "which takes the later value as its base"
	case f.Shape == fact.Change && s.Relation == statement.Change && subjectSide(s, f, true) < 0,
		f.Shape == fact.Ratio && subjectSide(s, f, s.Figure.Form == numeral.Multiple && s.Against.IsEmpty() && s.OnLine == 0) < 0:
		return "which is the wrong way round"
	case f.Shape == fact.Ratio && len(f.Terms) == 2 && f.Terms[1].Column != nil && s.Cues.Has(language.Per):
		base := f.Terms[1].Column
		for _, rival := range base.Table.Measures {
			if rival != c && rival.IsComparable(base) && s.Against.Score(rival, statement.NearWeight) > s.Against.Score(base, statement.NearWeight) && s.Against.Score(rival, statement.FirmWeight) > 0 {
				return "and the sentence is per " + rival.Name
			}
		}
	case f.Shape == fact.Ratio && len(f.Terms) == 2 && f.Terms[1].Column != nil && s.Figure.IsRelative():
		return otherWhole(s, f.Terms[0], f.Terms[1])
	case f.Shape == fact.Plain && c != nil && c.Statistic == evidence.Ratio:
		for _, w := range s.Against.Words {
			if c.Lineage.Has(w.Sense) && !c.BaseWords.Has(w.Sense) && !s.Subject.Has(w.Sense, statement.FirmWeight) && slices.ContainsFunc(c.BaseWords, func(base sense) bool { return !c.Lineage.Has(base) }) && w.Classes.Has(language.Benchmark, language.Money) {
				return "which has " + w.Text + " on top, and not as its base"
			}
		}
	}
	return ""
}

// isOtherShare finds 1 - refunded / orders, given as the share that was refunded.
func isOtherShare(s *statement.Statement, f *fact.Fact) bool {
	share, d := f.Complement(), &s.Subject
	if share == nil || s.Relation != statement.Level || d.Opposite || d.Picks.Has(statement.Rest) || s.Context.Has(language.Negation, language.Except, language.Nothing) {
		return false
	}
	part, whole := share.Terms[0], share.Terms[len(share.Terms)-1]
	ofPart := func(m statement.Member) bool {
		return m.Own && !m.Except && relate(part, m) == yes && relate(whole, m) == unsaid
	}
	names := func(w statement.Word) bool {
		return w.Weight >= statement.ModifierWeight && w.Classes.Has(language.State, language.Bad) && part.Column != nil && part.Column.Words.Has(w.Sense)
	}
	return part.Column != nil && part.Column == whole.Column && slices.ContainsFunc(d.Members, ofPart) || slices.ContainsFunc(d.Words, names)
}

// isOfOneMeasure reports whether a fact sets one column against itself, or against its own for another period, on rows apart.
func isOfOneMeasure(f *fact.Fact) bool {
	a, b := f.Terms[0], f.Terms[len(f.Terms)-1]
	if len(f.Terms) != 2 || a.Column == nil || b.Column == nil {
		return false
	}
	return a.Column == b.Column && !a.Rows.Intersect(b.Rows).Any() || a.Column != b.Column && slices.Equal(a.Column.Words, b.Column.Words) && laterSide(a, b) != 0
}

// isYearOnYear is false for a change that is called "year over year", between two periods that are not a year apart.
func isYearOnYear(s *statement.Statement, f *fact.Fact) bool {
	said := func(w statement.Word) bool {
		return w.Weight >= statement.FirmWeight && w.Classes.Has(language.Change) && (w.Text == "year" || w.Text == "yoy")
	}
	p, okA := f.Terms[0].Period()
	q, okB := f.Terms[len(f.Terms)-1].Period()
	return !okA || !okB || !p.HasYear() || !slices.ContainsFunc(s.Subject.Words, said) || p.From.Month == q.From.Month && p != q
}

// otherWhole finds a share that is of something else than the words after its "of" name.
func otherWhole(s *statement.Statement, part, whole fact.Term) string {
	base := whole.Column
	left := s.Subject.Opposite && s.Cues.Has(language.Remainder) && base.Classes.Has(language.Benchmark)
	if left && part.Column != nil {
		return "and the sentence speaks of what is left"
	}
	own := s.Against.Score(base, statement.FirmWeight)
	// A row's own rate is over another column, and not over the total of its own.
	ofTotal := base == part.Column && part.IsCell() && whole.Func == formula.Sum && own == 0 && !s.Against.Whole && len(base.Table.Measures) > 1
	said := func(w sense) bool { return s.Subject.Has(w, statement.FirmWeight) }
	if ofTotal && said("rat") && slices.ContainsFunc(base.Words, said) && base.Table.HasLabels() && !base.Table.Things.HasAny(base.Words) {
		return "which is its share of the total, and not its own rate"
	}
	for _, rival := range base.Table.Measures {
		named := s.Against.Score(rival, statement.FirmWeight) > own && (len(s.Against.Words) > 1 || !s.Against.Has("total", 0)) && rival.Adds() && (rival != part.Column || s.Against.Whole)
		byName := !slices.ContainsFunc(s.Against.Words, func(w statement.Word) bool {
			return base.Has(w.Sense) && !rival.Has(w.Sense) || base.Words.Has(w.Sense)
		})
		if named && (own == 0 || byName || rival.IsMoney() && !base.IsMoney()) && (s.Subject.Score(base, statement.FirmWeight) == 0 || ofTotal && !base.IsMoney()) {
			return "and the sentence speaks of a share of " + rival.Name
		}
	}
	return ""
}

// crossed finds arithmetic on one row's cell and another row's cell of another column, where no word asks for the other row.
func crossed(s *statement.Statement, f *fact.Fact) string {
	if len(f.Terms) != 2 || slices.ContainsFunc(s.Against.Members, func(m statement.Member) bool { return !m.Loose }) {
		return ""
	}
	a, b := f.Terms[0], f.Terms[1]
	if !a.IsCell() || !b.IsCell() {
		return ""
	}
	if a.Table != b.Table {
		return crossedTables(f, a, b)
	}
	_, dated := a.Period()
	if dated && !s.Figure.IsRelative() && (f.Shape != fact.Ratio) || a.Column == b.Column || a.Rows[0] == b.Rows[0] {
		return ""
	}
	if own, ok := b.Column.Value(a.Rows[0]); !ok || f.Shape != fact.Ratio && f.Shape != fact.Difference {
		return ""
	} else if other, _ := b.Column.Value(b.Rows[0]); own.Value.Equal(other.Value) {
		return ""
	}
	return "which takes its two cells from different rows"
}

// crossedTables finds the cats' visits over the dogs' number, where the second result has a row for cats too.
func crossedTables(f *fact.Fact, a, b fact.Term) string {
	name := a.Table.RowName(a.Rows[0])
	same := b.Table.Body.Where(func(row int) bool { return b.Table.RowName(row) == name })
	if f.Shape != fact.Ratio || name == "" || len(same) == 0 || same.Has(b.Rows[0]) {
		return ""
	}
	return "which takes its two cells from different rows"
}
