package judge

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

const (
	citationForm = "write the formula straight after the figure, as in 74%{=r1[0].won / r1[0].deals}"
	askFormula   = "nothing that the sentence points to has this value; if you worked it out, " + citationForm
)

var faults = map[statement.Fault]outcome{
	statement.Malformed:      {status: Unclaimed, reason: "it cannot be read as one number"},
	statement.UnknownCode:    {status: Unclaimed, reason: "the evidence and the question hold no such identifier"},
	statement.UnknownTime:    {status: WrongSubject, reason: "the evidence and the question are not about that time"},
	statement.BrokenCitation: {status: BadClaim, reason: "its citation has no closing brace; " + citationForm},
	statement.StrayCitation:  {status: BadClaim, reason: "a citation is not replaced by its value, and each figure takes one; " + citationForm},
	statement.FalseProposal:  {status: Unclaimed, reason: "{?} marks a target or a what-if, and this says what is or was; query for it, or leave it out"},
}

// telling orders the ways in which a fact of the right size may fail, the most telling first.
var telling = []Status{NotFromData, Unsound, Incomplete, Untrue, WrongDirection, WrongSubject, Disagree, ""}

// note keeps the most telling failure. One that took guesses may be a coincidence, and tells nothing.
func (v *verdict) note(o outcome, guesses int) {
	if guesses == 0 && slices.Index(telling, o.status) < slices.Index(telling, v.nearest.status) {
		v.nearest = o
	}
}

// giveUp excuses a figure that no fact bears out, or says why it fails.
func (c *check) giveUp(s *statement.Statement, v *verdict) {
	switch {
	case c.isLimit(s):
		v.excuse(s, statement.Parameter)
		return
	case s.Excuse != "":
		v.excuse(s, s.Excuse)
		return
	case c.strict:
		v.outcome = outcome{status: Unclaimed, reason: "no claim states where it comes from; " + citationForm}
		return
	}
	meant := c.onlyMeaning(s, v)
	sure := meant != nil && c.isSure(s, meant)
	if meant == nil && v.nearest.status == "" {
		v.nearest = c.inOtherUnit(s, v)
	}
	switch v.outcome = v.nearest; {
	case v.status != "":
	case meant != nil:
		v.outcome = outcome{status: c.compare(s, meant), fact: meant}
		if v.reason = c.mismatch(s, meant, v.status); !sure && v.status == Disagree {
			v.reason = "it is not " + meant.String() + "; if you worked it out, " + citationForm
		}
	default:
		v.outcome = outcome{status: Unclaimed, reason: askFormula}
	}
	if v.status == Agree { // a bound that is true of it, and false of something else that the words may mean
		v.outcome = outcome{status: Unclaimed, reason: askFormula}
	}
	if sure && (v.status == Disagree || v.status == UnitMismatch || c.isOfOtherRow(s, v, meant)) {
		c.suggest(s, v, meant)
	}
}

// isOfOtherRow reports whether a figure was surely taken from the wrong row. One that is another column's may be true, and
// only worded in a way that was misread. So may one of a row that the sentence names too, or names in translation.
func (c *check) isOfOtherRow(s *statement.Statement, v *verdict, meant *fact.Fact) bool {
	if v.status != WrongSubject || v.fact == nil || !c.Language.IsEnglish() {
		return false
	}
	taken, own := v.fact.Terms[0], meant.Terms[0]
	named := func(m statement.Member) bool { return m.InSentence && relate(taken, m) == yes }
	return taken.Column == own.Column && (own.IsCell() || s.Subject.Whole) && !slices.ContainsFunc(s.Subject.Others, named)
}

// isLimit reports whether a figure is the bound by which a fact beside it chose its rows.
func (c *check) isLimit(s *statement.Statement) bool {
	return slices.ContainsFunc(s.Nearby[:s.OnLine], func(other *statement.Statement) bool {
		f := c.factOf(other)
		return f != nil && slices.ContainsFunc(f.Terms, func(t fact.Term) bool {
			if s.Figure.Side() != 0 && t.Counts() && len(t.Rows) > 1 && (!s.Subject.Each || len(t.Rows) < len(t.Table.Body)) && slices.ContainsFunc(t.Table.Measures, func(c *evidence.Column) bool { return meets(c, t.Rows, s.Figure) }) {
				return true
			}
			return t.Where != nil && slices.ContainsFunc(t.Where.Limits, func(v units.Value) bool { return s.Figure.Equals(v, units.Unit{}) })
		})
	})
}

// onlyMeaning returns the one fact that a statement can mean, or nil. A word that the evidence
// does not explain may make it mean another, and to offer a figure then would lead a model to a false one.
func (c *check) onlyMeaning(s *statement.Statement, v *verdict) (meant *fact.Fact) {
	const most = 40
	if s.Vague || s.Figure.IsBound() || s.Figure.Range != numeral.NoRange || len(v.meant) > most || c.picksRowsInWords(s) {
		return nil
	}
	best, rivalled := -1, false
	for _, k := range v.meant {
		f, err := fact.New(c.Index, k.Expr())
		if err == nil && f.Terms[0].Column != nil && f.Terms[0].Column.MayHoldFractions() {
			return nil // 0.175 may be 17.5%
		}
		if err != nil || f.Terms[0].Column == nil || f.Shape == fact.Plain && len(s.Against.Words)+len(s.Against.Members) > 0 && !f.Terms[0].Column.IsAverage() {
			continue
		}
		if s.Figure.Form == numeral.Ordinal && f.Terms[0].Func != formula.Rank && f.Terms[0].Func != formula.RankUp && !f.Terms[0].Column.IsRank() {
			continue
		}
		if o := c.verify(s, f); o.status != Agree && o.status != WrongDirection || wrongWay(s, f) != "" && f.Shape != fact.Plain && subjectSide(s, f, true) < 0 {
			continue
		}
		score := 2*naming(s, f) + count(s.Figure.Compare(f.Quantity) != numeral.UnitMismatch && (f.Shape != fact.Plain || fact.Suits(s.Figure, f.Terms[0].Column)))
		if score > best {
			meant, best, rivalled = f, score, false
		} else if score == best && !f.Value.Abs().Equal(meant.Value.Abs()) {
			rivalled = true
		}
	}
	if rivalled || best <= 0 || best == 1 && (s.Subject.Each || s.Figure.Form == numeral.Multiple) {
		return nil
	}
	return meant
}

// isSure reports whether a statement's only meaning is firm enough to offer its value: the figure is a slip for it,
// or the words name its cell or its total. A value that the sentence gives elsewhere is not the one that is missing.
func (c *check) isSure(s *statement.Statement, f *fact.Fact) bool {
	t, written := f.Terms[0], s.Figure.Unit
	given := func(other *statement.Statement) bool { return other.Fits(f.Quantity) && !other.Figure.IsBound() }
	otherKind := written.Known() && f.Unit.Known() && s.Figure.IsAmount() && written.Dimension() != f.Unit.Dimension()
	if slices.ContainsFunc(s.Nearby[:s.OnLine], given) || otherKind || !f.Unit.Known() && written != written.Base() && s.Figure.IsAmount() || t.Column.Kind == evidence.Key {
		return false
	}
	placed := slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return m.Own && relate(t, m) == yes })
	switch {
	case s.Figure.InWords && !t.IsCell():
		return false
	case isNear(s.Figure, f.Quantity):
		return true
	case f.Shape != fact.Plain:
		return (s.Relation == statement.Change || placed && !s.Against.IsEmpty()) && s.OnLine == 0 && s.InProse && f.IsOfOneColumn()
	case t.IsCell():
		return (placed || len(t.Table.Body) == 1) && (!s.Cues.Has(language.Per, language.Periodic) || t.Column.IsAverage())
	}
	return placed || s.Subject.Statistic != ""
}

// picksRowsInWords reports whether a statement may take other rows than its names do: "through May", "the other three", "unresolved".
func (c *check) picksRowsInWords(s *statement.Statement) bool {
	d := &s.Subject
	unlisted := func(w statement.Word) bool {
		return w.Weight >= statement.ModifierWeight && strings.HasPrefix(w.Text, "un") && !c.Knows(w.Sense)
	}
	upTo := func(m statement.Member) bool { return m.Own && m.Names[0].AsOf }
	return d.Opposite || d.Picks.Has(statement.Rest) || s.Cues.Has(language.Streak) || slices.ContainsFunc(d.Words, unlisted) || slices.ContainsFunc(d.Members, upTo)
}

func (c *check) mismatch(s *statement.Statement, f *fact.Fact, status Status) string {
	if status == UnitMismatch {
		value := numeral.Format(f.Value, s.Figure.UnitFor(f.Quantity), c.Locale)
		return f.String() + " is " + value + ", which is not in the figure's unit"
	}
	if f.Shape == fact.Compound || len(f.Terms) > 2 {
		return "its formula comes to " + c.rewrite(s, f)
	}
	return f.String() + " is " + c.rewrite(s, f)
}

func (c *check) rewrite(s *statement.Statement, f *fact.Fact) string {
	value := f.Value
	if s.Direction != 0 {
		value = value.Abs()
	}
	if !s.Figure.Unit.Known() && f.Unit.Dimension() == units.Money && f.Unit != f.Unit.Base() {
		return numeral.Format(value, f.Unit, c.Locale) // bare cents would be read as dollars
	}
	return s.Figure.Rewrite(value, s.Figure.UnitFor(f.Quantity), c.Locale)
}

// suggest offers a fact's value, if it would pass in the figure's place.
func (c *check) suggest(s *statement.Statement, v *verdict, f *fact.Fact) {
	if text := c.rewrite(s, f); c.verify(s, f).status == Agree && text != s.Figure.Text {
		v.instead = []Suggestion{{Text: text, About: f.String(), From: formula.Format(f.Expr, c.Index)}}
	}
}

// inOtherUnit finds a value that would agree but for its unit.
func (c *check) inOtherUnit(s *statement.Statement, v *verdict) outcome {
	for _, k := range v.meant {
		f, err := fact.New(c.Index, k.Expr())
		if err != nil || f.Shape != fact.Plain || s.Figure.IsBound() && !isNear(s.Figure, formula.Quantity{Value: f.Value}) {
			continue
		}
		if s.Figure.Compare(f.Quantity) == numeral.UnitMismatch && s.Fits(formula.Quantity{Value: f.Value}) {
			return outcome{status: UnitMismatch, reason: c.mismatch(s, f, UnitMismatch), fact: f}
		}
	}
	for _, t := range c.Results {
		for _, column := range t.Measures {
			agrees := func(row int) bool {
				value, ok := t.Cell(row, column.Index).Value()
				return ok && s.Fits(formula.Quantity{Value: value})
			}
			if column.UnitConflict != "" && slices.ContainsFunc(t.Body, agrees) {
				return outcome{status: UnitMismatch, reason: column.UnitConflict}
			}
		}
	}
	return outcome{}
}
