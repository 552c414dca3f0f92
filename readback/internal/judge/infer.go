package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// hopeless is where so many values are so near a figure that no further guess could rule chance out.
const hopeless = 3

// A doubt is a fact that holds, with the chance that it does so by accident.
type doubt struct {
	outcome
	chance float64
}

// byDescription tries the cells and aggregates that the words point to.
func (c *check) byDescription(s *statement.Statement, v *verdict) {
	if c.strict || c.tried > mostTried {
		return
	}
	described := slices.DeleteFunc(c.search(s).Direct(), func(k fact.Candidate) bool { return k.Guesses > 0 })
	c.try(s, v, described, &odds{})
}

// byArithmetic goes on to arithmetic and to guesses, the fewest guesses first.
func (c *check) byArithmetic(s *statement.Statement, v *verdict) {
	if c.strict || c.tried > mostTried || s.Excuse == statement.Denied || s.Excuse == statement.Parameter {
		return
	}
	search, tally := c.search(s), &odds{}
	direct := search.Direct()
	v.doubtful, v.meant = nil, nil
	c.findMisplaced(s, v)
	v.misplaced = v.misplaced || c.isPinned(s, direct)
	for guesses := 0; guesses < fact.Levels && v.status == ""; guesses++ {
		level := slices.DeleteFunc(slices.Clone(direct), func(k fact.Candidate) bool { return k.Guesses != guesses })
		if guesses == 0 || !v.misplaced {
			level = append(level, search.Derived(guesses)...)
		}
		if c.try(s, v, level, tally); float64(len(tally.pending)+len(tally.nearby))*width(s.Figure) > hopeless {
			return
		}
	}
}

// byNeighbours tries again for a figure whose line has since gained facts.
func (c *check) byNeighbours(s *statement.Statement, v *verdict) {
	if slices.ContainsFunc(s.Nearby, func(other *statement.Statement) bool {
		return c.factOf(other) != nil && (other.Start > s.Start || c.verdicts[other].method == BySeries) && c.verdicts[other].fact.Shape != fact.Plain
	}) {
		c.byArithmetic(s, v)
	}
}

// try verifies each candidate whose value fits. All of them have taken the same number of guesses.
func (c *check) try(s *statement.Statement, v *verdict, candidates []fact.Candidate, tally *odds) {
	c.tried += len(candidates)
	for _, k := range candidates {
		if tally.add(s.Figure, k); k.Guesses == 0 {
			v.meant = append(v.meant, k)
		}
	}
	for _, k := range candidates {
		o, ok := c.tryOne(s, k)
		switch {
		case !ok:
		case o.status != Agree:
			v.note(o, k.Guesses)
		case k.Guesses == 0 && (!s.Figure.IsBound() || c.isTight(s, v, k)):
			v.outcome, v.method = o, ByWords
			return
		case c.chance(s, tally) <= mostChance:
			v.outcome, v.method = o, ByValue
			return
		default:
			v.doubtful = append(v.doubtful, doubt{o, c.chance(s, tally)})
		}
	}
}

func (c *check) tryOne(s *statement.Statement, k fact.Candidate) (outcome, bool) {
	startsRun := s.Figure.Parts != nil && k.Value.Equal(s.Figure.Value) && !k.Unit.Known()
	if !startsRun && !fits(s, k.Quantity) {
		return outcome{}, false
	}
	f, err := fact.New(c.Index, k.Expr)
	if err != nil || s.Figure.Is(0) && !k.Value.IsZero() && f.Shape != fact.Plain && !s.Figure.IsBound() {
		return outcome{}, false
	}
	if unsigned := s.Relation == statement.Level && s.Figure.Value.Sign() > 0; unsigned && k.Guesses > 0 && k.Value.Sign() < 0 && f.Shape == fact.Difference {
		return outcome{}, false
	}
	if product, ok := k.Expr.(formula.Binary); ok && product.Op == '*' && len(f.Terms) > 2 {
		return outcome{}, false // a * (b / a) is only b
	}
	if oneSided := len(f.Terms) == 1 || f.Shape == fact.Compound; oneSided && f.Shape != fact.Plain && s.Figure.Sign == numeral.Minus && k.Value.Sign() > 0 {
		return outcome{}, false
	}
	if k.Also != nil {
		if also, err := formula.Eval(k.Also, c.Index); err != nil || !fits(s, also) {
			return outcome{}, false
		}
	}
	return c.verify(s, f), true
}

// isTight reports whether a bound, which is true of many values, is near this one or true of all that the words may mean.
func (c *check) isTight(s *statement.Statement, v *verdict, k fact.Candidate) bool {
	if isNear(s.Figure, k.Quantity) {
		return true
	}
	if reached := s.Figure.Qualifier == numeral.AtMost && s.Subject.Picks.Has(statement.Greatest); reached && !s.Cues.Has(language.Negation) {
		return false // "up to 12" says that 12 was reached
	}
	own, _ := fact.New(c.Index, k.Expr)
	if t := own.Terms[0]; t.Func == formula.Sum && own.Shape == fact.Plain && !s.Subject.Whole && len(t.Rows) == len(t.Table.Body) && len(s.Limits)+s.OnLine > 0 {
		return false
	}
	return !slices.ContainsFunc(v.meant, func(other fact.Candidate) bool {
		if s.Figure.Compare(other.Quantity) != numeral.Disagree || fits(s, other.Quantity) {
			return false
		}
		f, err := fact.New(c.Index, other.Expr)
		return err == nil && conflict(s, f) == "" && naming(s, f) >= naming(s, own)
	})
}

// findMisplaced looks for the figure among all the cells.
func (c *check) findMisplaced(s *statement.Statement, v *verdict) {
	const mostCells = 5000
	if width(s.Figure) > 0.05 || s.Relation == statement.Change {
		return
	}
	for _, t := range c.Results {
		for _, column := range t.Measures {
			for i := 0; i < len(t.Body) && i*len(t.Measures) < mostCells && fact.Suits(s.Figure, column); i++ {
				if q, ok := column.Value(t.Body[i]); !ok || s.Figure.Compare(q) != numeral.Agree {
					continue
				}
				f, _ := fact.New(c.Index, formula.Cell(t.ID, t.Body[i], column.Index))
				v.misplaced = v.misplaced || width(s.Figure) < 0.01
				if o := c.verify(s, f); o.status != Agree {
					v.note(o, 0)
				} else if v.nearest.status == "" {
					v.nearest = outcome{status: WrongSubject, reason: "that is " + f.String() + ", which the sentence does not name", fact: f}
				}
			}
		}
	}
}

// byRange passes both ends of a range that holds the one value which the words describe.
func (c *check) byRange(s *statement.Statement, v *verdict) {
	lower := s
	if i := slices.IndexFunc(s.Nearby, func(other *statement.Statement) bool { return other.Upper == s }); i >= 0 {
		lower = s.Nearby[i]
	}
	if lower.Upper == nil || c.strict || c.isExtreme(lower) || c.isExtreme(lower.Upper) {
		return
	}
	for _, k := range c.search(lower.Upper).Held() {
		size := k.Value
		if lower.Direction != 0 {
			size = size.Abs()
		}
		if lower.Figure.Holds(lower.Upper.Figure.Number, size, lower.Upper.Figure.UnitFor(k.Quantity)) != numeral.Agree {
			continue
		}
		if f, err := fact.New(c.Index, k.Expr); err == nil {
			if o := c.verify(lower.Upper, f); o.status == Agree {
				v.outcome, v.method = o, ByWords
				return
			}
		}
	}
}

// isExtreme reports whether one end of a range is the least or the greatest of several values, so that the other must be too.
func (c *check) isExtreme(s *statement.Statement) bool {
	f := c.factOf(s)
	return f != nil && len(f.Terms[0].Table.Body) > 1 && !slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return m.Own })
}

// isPinned reports whether the words name one cell by its row and its column, and ask for no arithmetic.
func (c *check) isPinned(s *statement.Statement, direct []fact.Candidate) bool {
	if s.Vague || s.Relation != statement.Level || !s.Against.IsEmpty() || s.Subject.Opposite {
		return false
	}
	return s.Subject.Statistic == "" && slices.ContainsFunc(direct, func(k fact.Candidate) bool {
		cell, isCell := k.Expr.(formula.Ref)
		if !isCell || k.Guesses > 0 {
			return false
		}
		column := c.Results[cell.Table].Columns[cell.Column]
		named := !slices.ContainsFunc(s.Subject.Words, func(w statement.Word) bool { return w.Weight >= statement.NounWeight && !column.Has(w.Sense) })
		if !named || s.Subject.Score(column, statement.FirmWeight) == 0 || !fact.Suits(s.Figure, column) {
			return false
		}
		f, err := fact.New(c.Index, cell)
		return err == nil && conflict(s, f) == ""
	})
}
