package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// The search is not widened once so many formulas have been tried for a figure, and stops at so many for an answer.
const mostPerFigure, mostTried = 3_000, 2_000_000

// mostGuesses is how far the search is widened, a guess at a time.
const mostGuesses = 4

// A doubt is a fact that holds, with the chance that it does so by accident.
type doubt struct {
	outcome
	chance float64
	// likeliest means that the words fit no other fact better, and few as well.
	likeliest bool
	// unnamed means that it is of other rows than the words point to.
	unnamed bool
}

// byDescription tries the cells and aggregates that the words point to.
func (c *check) byDescription(s *statement.Statement, v *verdict) {
	if !c.strict && c.finder.Work <= mostTried {
		c.try(s, v, c.finder.Values(s))
	}
}

// byArithmetic goes on to arithmetic and to guesses. It tries again only if the figures around have gained facts.
func (c *check) byArithmetic(s *statement.Statement, v *verdict) {
	known := 1
	for _, other := range s.Nearby {
		known += count(c.factOf(other) != nil)
	}
	for _, group := range s.Groups {
		known += count(!slices.ContainsFunc(group, func(other *statement.Statement) bool { return other != s && c.factOf(other) == nil }))
	}
	if c.strict || known == v.known || s.Excuse == statement.Denied || s.Excuse == statement.Parameter {
		return
	}
	if v.known == 0 {
		c.findMisplaced(s, v)
	}
	if v.known = known; c.namesCell(s, v) {
		return
	}
	// A table or a list can bear out a formula that one figure cannot.
	least := 2 + count(!s.InProse && len(s.Series) > 0)
	for guesses := 1; guesses <= mostGuesses && c.finder.Work <= mostTried; guesses++ {
		before := c.finder.Work
		candidates := c.finder.Candidates(s, guesses)
		if c.try(s, v, candidates); v.status != "" || c.finder.Work-before > mostPerFigure || guesses >= least && isCrowded(s, candidates) {
			return
		}
	}
}

// byBestFit accepts a formula that chance might explain, if the words fit no other better and few as well.
func (c *check) byBestFit(s *statement.Statement, v *verdict) {
	c.byArithmetic(s, v)
	for _, d := range v.doubtful {
		if v.status == "" && d.likeliest {
			v.outcome, v.method = d.outcome, ByWords
		}
	}
}

// try verifies each candidate whose value fits, the fewest guesses first.
func (c *check) try(s *statement.Statement, v *verdict, candidates []fact.Candidate) {
	v.doubtful = nil
	possible := c.possibleFacts(s, candidates)
	if v.meant = candidates; len(candidates) > 0 && candidates[len(candidates)-1].Guesses > 0 {
		v.meant = candidates[:slices.IndexFunc(candidates, func(k fact.Candidate) bool { return k.Guesses > 0 })]
	}
	for _, k := range candidates {
		o, ok := c.tryOne(s, k)
		switch {
		case !ok:
			continue
		case o.status != Agree:
			v.note(o, k.Guesses)
			continue
		case k.Guesses == 0 && (!s.Figure.IsBound() || c.isTight(s, v, o.fact, k.OfSize)):
			v.outcome, v.method = o, ByWords
			return
		}
		r := c.rivalsOf(s, k, o.fact, candidates, possible)
		switch d := (doubt{o, r.chance(s.Figure), r.leaveLikeliest(s.Figure, o.fact), r.slip == ofAnother}); {
		case r.slip == ofAnother && o.fact.Shape == fact.Plain:
			v.doubtful = append(v.doubtful, d)
		case r.slip == ofAnother, v.misplaced && (r.better > 0 || k.Guesses > 1) && o.fact.Shape != fact.Plain: // another row's or column's value is never rescued
		case d.chance <= mostChance && r.slip == noSlip:
			v.outcome, v.method = o, ByValue
			return
		default:
			v.doubtful = append(v.doubtful, d)
		}
	}
}

func (c *check) tryOne(s *statement.Statement, k fact.Candidate) (outcome, bool) {
	if !k.Fits {
		return outcome{}, false
	}
	f, err := fact.New(c.Index, k.Expr())
	if err != nil || isAccident(s, f, k.Guesses) {
		return outcome{}, false
	}
	return c.verify(s, f), true
}

// isAccident reports whether a fact could give a figure only by a quirk: of rounding, of sign, or of a formula that undoes itself or barely moves a value.
func isAccident(s *statement.Statement, f *fact.Fact, guesses int) bool {
	n, c := s.Figure, f.Terms[0].Column
	if n.InWords && n.IsPlain() && n.Qualifier == numeral.Exact && s.Subject.Statistic != evidence.Mean && !f.Value.IsInt() {
		return true // "four suppliers" is no rounding of 3.8
	}
	if f.Shape == fact.Plain {
		return false
	}
	asked := c != nil && s.Subject.Score(c, statement.FirmWeight) > 0 && (n.IsRelative() || len(s.Against.Words) > 0)
	roundsToZero := n.Is(0) && !n.IsBound() && (!f.Value.IsZero() || (f.Shape == fact.Ratio || !f.IsOfOneColumn()) && !asked)
	deducted := f.Shape == fact.Ratio && c != nil && c.IsDeduction()
	unsigned := s.Relation == statement.Level && n.Value.Sign() > 0 && guesses > 0 && !deducted
	return f.IsCircular() || guesses > 1 && f.IsNudged() || roundsToZero || unsigned && f.Value.Sign() < 0
}

// isTight reports whether a bound, which is true of many values, is near this one or true of all that the words may mean.
func (c *check) isTight(s *statement.Statement, v *verdict, own *fact.Fact, ofSize bool) bool {
	if isNear(s.Figure, own.Quantity) {
		return true
	}
	t := own.Terms[0]
	if total := t.Func == formula.Sum && own.Shape == fact.Plain && len(t.Rows) == len(t.Table.Body); total && !s.Subject.Whole && len(s.Limits)+s.OnLine > 0 {
		return false
	}
	return !slices.ContainsFunc(v.meant, func(other fact.Candidate) bool {
		if other.Fits || ofSize && !other.OfSize && s.Figure.Form != numeral.Multiple {
			return false
		}
		f, err := fact.New(c.Index, other.Expr())
		return err == nil && s.Figure.Compare(f.Quantity) == numeral.Disagree && conflict(s, f) == "" && naming(s, f) >= naming(s, own)
	})
}

// findMisplaced looks for the figure among all the cells.
func (c *check) findMisplaced(s *statement.Statement, v *verdict) {
	if fact.Width(s.Figure) > 0.05 || s.Relation == statement.Change {
		return
	}
	for _, cell := range c.finder.Cells(s) {
		f, _ := fact.New(c.Index, cell)
		v.misplaced = true
		if o := c.verify(s, f); o.status != Agree {
			v.note(o, 0)
		} else if v.nearest.status == "" {
			v.nearest = outcome{status: WrongSubject, reason: "that is " + f.String() + ", which the sentence does not name", fact: f}
		}
	}
}

// byRange passes both ends of a range that holds the one value which the words describe.
func (c *check) byRange(s *statement.Statement, v *verdict) {
	lower := s
	if i := slices.IndexFunc(s.Nearby, func(other *statement.Statement) bool { return other.Upper == s }); i >= 0 {
		lower = s.Nearby[i]
	}
	if lower.Upper == nil || c.strict || lower.Cues.Has(language.Ranging) || lower.Subject.Statistic != evidence.Mean && (c.isExtreme(lower) || c.isExtreme(lower.Upper)) {
		return
	}
	for _, k := range c.finder.Held(lower.Upper) {
		f, err := fact.New(c.Index, k.Expr())
		if err != nil {
			continue
		}
		size := f.Value
		if lower.Direction != 0 {
			size = size.Abs()
		}
		if lower.Figure.Holds(lower.Upper.Figure.Number, size, lower.Upper.Figure.UnitFor(f.Quantity)) != numeral.Agree {
			continue
		}
		if o := c.verify(lower.Upper, f); o.status == Agree {
			v.outcome, v.method = o, ByWords
			return
		}
	}
}

// isExtreme reports whether one end of a range is the least or the greatest of several values, so that the other must be too.
func (c *check) isExtreme(s *statement.Statement) bool {
	f := c.factOf(s)
	if f != nil && f.Terms[0].IsCell() && slices.Contains([]evidence.Statistic{evidence.Min, evidence.Max}, f.Terms[0].Column.Statistic) {
		return true
	}
	return f != nil && len(f.Terms[0].Table.Body) > 1 && !slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return m.Own })
}

// namesCell reports whether the words can mean only one cell, so that no search can rescue a figure which is not its value.
func (c *check) namesCell(s *statement.Statement, v *verdict) bool {
	if len(v.meant) > 4 || s.Figure.IsRelative() || s.Figure.IsBound() {
		return false
	}
	return slices.ContainsFunc(v.meant, func(k fact.Candidate) bool {
		f, err := fact.New(c.Index, k.Expr())
		if err != nil || !k.Near || f.Shape != fact.Plain || !f.Terms[0].IsCell() || len(c.Results) > 1 {
			return false
		}
		rows, placed := s.Subject.Narrow(f.Terms[0].Table, statement.Firm)
		return placed && len(rows) == 1 && isPinned(s, f.Terms[0].Column) && !c.isShown(s, f) && conflict(s, f) == ""
	})
}
