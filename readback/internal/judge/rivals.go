package judge

import (
	"math"
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// How likely it may be that an arbitrary figure would have matched a formula. A formula that is found by its value is held to
// mostChance. One that the words fit best is held to mostAmongBest, and one that they fit nearly best to mostWeighed.
const mostChance, mostAmongBest, mostWeighed = 0.025, 0.25, 0.08

// guessWeight is how many times likelier a value is to be the one meant, for each guess fewer that it takes.
const guessWeight = 3

// A slip says whether a fact may have been written in mistake for one that the words fit better.
type slip uint8

const (
	noSlip    slip = iota
	ofWhole        // it is one row's, and the words name no row: only its place in a table or list can bear it out
	ofAnother      // it is the same formula on other rows, or on another column
)

// rivals are the other values, of about a figure's size, that it may have been meant for.
type rivals struct {
	// better counts those that the words fit better, and level those that they fit as well.
	better, level int
	// weighed counts them all by guessWeight.
	weighed float64
	slip    slip
}

func (r rivals) chance(f *statement.Figure) float64 {
	return float64(1+r.level+r.better) * fact.Odds(f)
}

// leaveLikeliest reports whether the words single a fact out, where the figure has too few digits to do so.
func (r rivals) leaveLikeliest(f *statement.Figure, own *fact.Fact) bool {
	alone := r.better == 0 && r.level <= 1
	switch {
	case r.slip != noSlip:
		return false
	case f.IsBound():
		return alone && isNear(f, own.Quantity)
	}
	return alone || r.better == 0 && r.chance(f) <= mostAmongBest || (1+r.weighed)*fact.Odds(f) <= mostWeighed
}

// possibleFacts returns a function that gives a candidate's fact, or nil if the statement conflicts with it or a figure nearby has already given it.
func (c *check) possibleFacts(s *statement.Statement, candidates []fact.Candidate) func(int) *fact.Fact {
	known := map[int]*fact.Fact{}
	return func(i int) *fact.Fact {
		f, ok := known[i]
		if !ok {
			if f, _ = fact.New(c.Index, candidates[i].Expr()); f != nil && (c.isShown(s, f) || conflict(s, f) != "") {
				f = nil
			}
			known[i] = f
		}
		return f
	}
}

// rivalsOf weighs a candidate against those that take no more guesses.
func (c *check) rivalsOf(s *statement.Statement, k fact.Candidate, own *fact.Fact, candidates []fact.Candidate, possible func(int) *fact.Fact) (r rivals) {
	most := max(mostAmongBest/fact.Odds(s.Figure), 2) // any more, and nothing but a series could bear it out
	t, seen := own.Terms[0], map[float64]bool{}
	if isOfUnnamedRow(s, own) && s.Subject.Picks == 0 && s.Subject.Stranger == "" && c.Language.IsEnglish() {
		r.slip = ofWhole
	}
	if k.Guesses > 0 && isShortOfExtreme(s, own) {
		r.slip = ofAnother
	}
	for i, other := range candidates {
		if other.Guesses > k.Guesses || float64(r.better+r.level) > min(most, 60) || r.slip == ofAnother {
			break
		}
		if other.Fits || seen[other.Step] && other.Guesses > 0 {
			continue
		}
		f := possible(i)
		if f == nil {
			continue
		}
		whole := len(f.Terms[0].Rows) == len(t.Table.Body)
		if other.Guesses < k.Guesses && (other.Guesses == 0 || whole) && isSlip(s, f, own) {
			r.slip = ofAnother - slip(count(whole && len(t.Rows) == 1))
		}
		if other.Near && !seen[other.Step] {
			seen[other.Step] = true
			r.better, r.level = r.better+count(other.Guesses < k.Guesses), r.level+count(other.Guesses == k.Guesses)
			r.weighed += math.Pow(guessWeight, float64(k.Guesses-other.Guesses))
		}
	}
	if translated := !c.Language.IsEnglish() && s.Subject.HasFirmWords(); r.slip == ofWhole && t.IsCell() && (translated || t.Table.IsUnlabelled(t.Rows[0])) {
		r.slip = noSlip
	}
	return r
}

// isShown reports whether another figure of the sentence, or of the prose before it, has a fact's value.
func (c *check) isShown(s *statement.Statement, f *fact.Fact) bool {
	for i, other := range s.Nearby {
		if shown := c.factOf(other); shown != nil && (i < s.OnLine || other.InProse) && shown.Value.Abs().Equal(f.Value.Abs()) {
			return true
		}
	}
	return false
}

// isSlip reports whether a fact is what one gets by mistaking the rows, the column or the kind of comparison of the one that is meant.
func isSlip(s *statement.Statement, meant, own *fact.Fact) bool {
	a, b := meant.Terms[0], own.Terms[0]
	_, placed := s.Subject.Narrow(a.Table, statement.Near)
	switch {
	case meant.Shape == fact.Plain && own.Shape != fact.Plain:
		return a.Column != nil && (placed || s.Subject.Whole) && isPinned(s, a.Column)
	case meant.Shape == own.Shape && own.Shape != fact.Plain && a.Table == b.Table && slices.Equal(a.Rows, b.Rows) && meant.IsOfOneColumn() && !own.IsOfOneColumn():
		return s.Relation == statement.Change && len(own.Terms) == 2 || s.Figure.Form == numeral.Multiple && !s.Vague && !s.Context.Has(language.Per, language.Average, language.Share)
	case a.Table != b.Table || len(meant.Terms) != len(own.Terms) || a.Counts() || b.Counts():
		return false
	case meant.Shape == fact.Change && own.Shape == fact.Ratio:
		return a.Column == b.Column && slices.Equal(a.Rows, b.Rows) && slices.Equal(meant.Terms[1].Rows, own.Terms[1].Rows)
	case meant.Shape != own.Shape:
		return false
	case own.Shape == fact.Plain:
		subtotal := len(b.Rows) > 1 && !placed && (s.Vague && !s.Context.Has(language.Total, language.Whole) || s.Relation == statement.Origin || s.Relation == statement.Reached) // the words may pick its rows in a way that was not read
		subtotal = subtotal || isOfLabelled(s, b)
		return a.Column == b.Column && !mayBeMeant(s, b) && !subtotal || slices.Equal(a.Rows, b.Rows) && fact.Suits(s.Figure, a.Column) && (s.Subject.Score(a.Column, statement.FirmWeight) > 0 || s.Subject.Picks.Has(statement.Other) && !s.Subject.HasFirmWords())
	}
	sameColumns := slices.EqualFunc(meant.Terms, own.Terms, func(a, b fact.Term) bool { return a.Column == b.Column })
	return sameColumns && (placed || s.Subject.Whole) && !slices.Equal(a.Rows, b.Rows)
}

// isPinned reports whether the words name a column, and ask for no arithmetic on it.
func isPinned(s *statement.Statement, c *evidence.Column) bool {
	d := &s.Subject
	asksRate := (d.Statistic == evidence.Mean || d.Each || s.Context.Has(language.Per)) && !c.IsAverage()
	asksMore := s.Relation != statement.Level || s.Cues.Has(language.Loss, language.Between) || !s.Against.IsEmpty() || d.Opposite
	unnamed := func(w statement.Word) bool {
		return w.Weight >= statement.NounWeight && !c.Has(w.Sense) && !c.Table.Things.Has(w.Sense)
	}
	named := d.Score(c, statement.FirmWeight) > 0 && (!s.Vague || !slices.ContainsFunc(d.Words, unnamed))
	return named && !asksRate && !asksMore && fact.Suits(s.Figure, c)
}

// isOfUnnamedRow reports whether a fact is one cell of a row that nothing around the statement names.
func isOfUnnamedRow(s *statement.Statement, f *fact.Fact) bool {
	t := f.Terms[0]
	return f.Shape == fact.Plain && t.IsCell() && len(t.Table.Body) > 1 && !t.Rows.Within(namedRows(&s.Subject, t.Table).Union(t.Table.Totals))
}

// isCrowded reports whether so many values are near a figure that one more guess could only find a coincidence.
func isCrowded(s *statement.Statement, candidates []fact.Candidate) bool {
	steps := map[float64]bool{}
	for _, k := range candidates {
		if k.Near {
			steps[k.Step] = true
		}
	}
	return len(steps) > 4 && float64(len(steps))*fact.Odds(s.Figure) > mostWeighed
}

// mayBeMeant reports whether a cell is of a row that the sentence names, in a table whose rows a sentence does not single out by one name.
func mayBeMeant(s *statement.Statement, t fact.Term) bool {
	_, narrowed := s.Subject.Narrow(t.Table, statement.Firm)
	if !t.IsCell() || t.Table.SQL != "" || t.Column.IsTally() {
		return false
	}
	return t.Table.IsOfRecords() && narrowed || slices.ContainsFunc(slices.Concat(s.Subject.Members, s.Subject.Others), func(m statement.Member) bool {
		rows, _ := m.Rows(t.Table)
		return (m.InSentence || m.Own) && len(rows) <= len(m.Names) && t.Rows.Within(rows)
	})
}
