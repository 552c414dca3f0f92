package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// compare says whether a cited fact has the size of its figure.
func (c *check) compare(s *statement.Statement, f *fact.Fact) Status {
	if cell, ok := f.Expr.(formula.Ref); ok && cell.Single() {
		if numbers, _ := c.Numbers(cell.Table, cell.Rows[0], cell.Column); s.Figure.StartsRun(numbers[cell.Part:]) {
			return Agree
		}
	}
	switch mismatch := s.Figure.Compare(f.Quantity) == numeral.UnitMismatch; {
	case s.Fits(f.Quantity):
		return Agree
	case s.Figure.Form == numeral.Fraction && f.Shape == fact.Ratio && s.Fits(inverse(f.Quantity)):
		return Agree // "1 in 70" cites its 70
	case s.Figure.Unit.Dimension() == units.Duration && (mismatch && f.Shape != fact.Plain || f.Shape == fact.Compound) && s.Fits(formula.Quantity{Value: f.Value}):
		return Agree // months of runway are money over money, and days over 30.4 are months
	case mismatch:
		return UnitMismatch
	}
	return Disagree
}

func inverse(q formula.Quantity) formula.Quantity {
	q.Value, _ = units.Int(1).Div(q.Value)
	return q
}

// isNear reports whether a value is within a tenth of a figure, or a quarter of one as round as "double".
func isNear(f *statement.Figure, q formula.Quantity) bool {
	v, ok := f.Restate(q.Value.Abs(), f.UnitFor(q))
	return ok && v.Sub(f.Value.Abs()).Abs().Mul(units.Int(int64(10-6*count(f.InWords && f.IsRelative())))).Cmp(f.Value.Abs()) <= 0
}

// tooFine fails a figure that has more digits than its cell was rounded to.
func tooFine(s *statement.Statement, f *fact.Fact) string {
	c, n := f.Terms[0].Column, s.Figure
	if c == nil || len(f.Terms) > 1 || n.Qualifier != numeral.Exact || n.Form != numeral.Digits {
		return ""
	}
	if step, ok := n.Restate(c.Step, c.Unit); ok && n.Precision().Cmp(step) < 0 {
		return fmt.Sprintf("%s is known only to the nearest %s", f, c.Step)
	}
	return ""
}

// otherMoney fails "25 cents each" for euros over a column that has no unit, whose quotient has none either.
func otherMoney(s *statement.Statement, f *fact.Fact) string {
	c := f.Terms[0].Column
	if f.Shape != fact.Ratio || len(f.Terms) != 2 || f.Unit.Known() || c == nil || c.Unit.Dimension() != units.Money || s.Figure.Unit.Dimension() != units.Money {
		return ""
	}
	if s.Fits(formula.Quantity{Value: f.Value, Unit: c.Unit}) {
		return ""
	}
	return fmt.Sprintf("%s is in %s", f, c.Unit)
}

// wrongWay fails a figure whose sign, or whose word of direction, is not the fact's.
func wrongWay(s *statement.Statement, f *fact.Fact) string {
	said := s.Direction
	switch s.Figure.Sign {
	case numeral.Minus:
		said = -1
	case numeral.Plus:
		said = 1
	case numeral.Parenthesized:
		said = cmp.Or(-count(s.Figure.Ledger), said*count(s.Relation != statement.Origin))
	default:
		if s.Relation == statement.Origin || s.Relation == statement.Reached {
			said = 0
		} else if s.ByQuality {
			said *= f.Terms[0].Column.Quality()
		}
	}
	if actual, known := direction(s, f, said); known && actual != 0 && actual != said {
		return map[int]string{1: "the value is positive, or a rise", -1: "the value is negative, or a fall"}[actual]
	}
	return ""
}

// direction returns the sign that a fact gives the statement's subject, and false where either sign may be said.
func direction(s *statement.Statement, f *fact.Fact, said int) (sign int, known bool) {
	signed := s.Figure.Sign == numeral.Minus || s.Figure.Sign == numeral.Plus
	if f.Shape == fact.Difference || f.Shape == fact.Change {
		side := subjectSide(s, f, true)
		if side == 0 && (f.Shape == fact.Change && s.Relation == statement.Change || signed) {
			side = 1
		}
		supposed := s.Claims != nil && s.Context.Has(language.Modal) && len(s.Against.Members) == 0
		return side * f.Order, said != 0 && !supposed && (!s.Subject.Opposite || f.Shape == fact.Change) && (s.Relation == statement.Change || signed || len(f.Terms) == 2 && f.Terms[0].Column != f.Terms[1].Column)
	}
	c := f.Terms[0].Column
	if f.Value.Sign() < 0 {
		impliesLoss := s.Context.Has(language.Loss, language.Down, language.Less) || c != nil && c.IsDeduction()
		signless := s.Figure.Sign == numeral.Parenthesized || f.Shape == fact.Compound || s.Figure.IsBound()
		return -1, said > 0 || said == 0 && !impliesLoss && !signless
	}
	inLedger := !s.InProse && c != nil && c.IsMoney()
	if level := f.Shape != fact.Compound && s.Relation != statement.Change; level && s.Figure.Sign == numeral.Minus && !inLedger {
		return 1, true // only a ledger writes a deduction with a minus
	}
	// A column of losses, or of days behind, holds a fall as a positive number.
	if c == nil || f.Value.Sign() > 0 && c.HasNegatives() && f.Shape != fact.Plain {
		return 0, false
	}
	if c.Classes.Has(language.Loss, language.Down, language.Less, language.Bad) && !c.Classes.Has(language.Change, language.Profit) {
		return -1, said > 0 && s.Relation == statement.Change && c.Classes.Has(language.Less, language.Down)
	}
	holdsBoth := c.Classes.Has(language.Change, language.Profit) || c.HasNegatives()
	return 1, said < 0 && (holdsBoth || signed)
}

// subjectSide returns 1 if the statement is about a comparison's first side, -1 if it is about the base, and 0 if it does not say.
// The first sign of it decides. Only for a change do the order of time and the kinds of column count.
func subjectSide(s *statement.Statement, f *fact.Fact, change bool) int {
	base := slices.IndexFunc(f.Terms, func(t fact.Term) bool { return t.Base })
	if base <= 0 {
		return 0
	}
	about := func(m statement.Member) int {
		is := func(t fact.Term) bool { return relate(t, m) == yes }
		return count(slices.ContainsFunc(f.Terms[:base], is)) - count(slices.ContainsFunc(f.Terms[base:], is))
	}
	var votes []int
	for _, m := range s.Against.Members {
		votes = append(votes, -about(m))
	}
	for _, m := range s.Subject.Members {
		if m.Strength == statement.Firm && !m.IsTime() && (change) {
			votes = append(votes, about(m))
		}
	}
	a, b := f.Terms[0].Column, f.Terms[base].Column
	if a != nil && b != nil && len(f.Terms) == 2 {
		named := s.Against.Score(b, statement.FirmWeight) - s.Against.Score(a, statement.FirmWeight)
		votes = append(votes, named*count(change || a.IsBaseOf(b)))
	}
	if change {
		votes = append(votes, laterSide(f.Terms[0], f.Terms[base]))
	}
	if change && a != nil && b != nil && len(f.Terms) == 2 {
		votes = append(votes, count(b.IsBaseOf(a))-count(a.IsBaseOf(b)))
		if a != b && !s.Cues.Has(language.Flow) {
			votes = append(votes, s.Subject.Score(a, statement.FirmWeight)-s.Subject.Score(b, statement.FirmWeight))
		}
		if a.IsComparable(b) {
			votes = append(votes, (a.Quality()-b.Quality())*count(len(s.Against.Words) == 0))
		}
	}
	for _, m := range s.Subject.Members {
		votes = append(votes, about(m)*count(change && !m.IsTime() && (m.Strength == statement.Near && (len(s.Subject.Others) == 0 || s.Cues.Has(language.Pronoun)) || s.Against.Picks.Has(statement.Rest))))
	}
	return max(min(cmp.Or(votes...), 1), -1)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// laterSide returns 1 if a is of a later period than b, and -1 if of an earlier one.
func laterSide(a, b fact.Term) int {
	p, okA := a.Period()
	q, okB := b.Period()
	if !okA || !okB {
		return 0
	}
	return p.Compare(q)
}

// movesAgainst reports whether "rose from 9 to 5" has its own figures against it.
func movesAgainst(from, to *statement.Statement) bool {
	start, err := units.Convert(from.Figure.Value, from.Figure.Unit, to.Figure.Unit)
	return err == nil && !from.ByQuality && from.Figure.Form != numeral.Ordinal && to.Figure.Value.Cmp(start)*from.Direction < 0
}

// exceedsItsBase finds "415 of 280 customers".
func exceedsItsBase(part, base *statement.Statement) bool {
	return part.Figure.IsPlain() && base.Figure.IsPlain() && base.Start-part.End < len("** of the ") && part.Start < base.Start &&
		part.Figure.Value.Cmp(base.Figure.Value) > 0 && !base.Context.Has(language.Benchmark)
}
