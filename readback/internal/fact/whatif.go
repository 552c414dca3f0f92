package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// addWhatIfs adds what would be so if one thing were different: at another row's rate, or with one amount added to another.
func (s *search) addWhatIfs() {
	if !s.Statement.Context.Has(language.Modal, language.Supposing) {
		return
	}
	for _, t := range s.Index.Results {
		var named []evidence.Rows
		for _, m := range slices.Concat(s.Statement.Subject.Members, s.Statement.Subject.Others) {
			if rows := s.instead(t, m); len(rows) == 1 && len(named) < 3 && !slices.ContainsFunc(named, rows.Within) {
				named = append(named, rows)
			}
		}
		for _, own := range named {
			s.addTowardsTarget(t, own)
			for _, other := range named {
				if !own.Within(other) {
					s.addAtRateOf(t, own, other)
				}
			}
		}
	}
}

// addAtRateOf adds what some rows would have at the rate of others, and how far that is from what they have: "23 fewer late orders".
func (s *search) addAtRateOf(t *evidence.Table, own, other evidence.Rows) {
	for _, part := range s.likeliest(t) {
		for _, base := range s.likeliest(t) {
			rate, actual := s.valueOf(part, other), s.valueOf(part, own)
			if part.Adds() {
				rate = s.apply(divide, rate, s.sum(base, other))
			}
			if part == base || !base.Adds() || rate == nil || actual == nil || !isRate(rate) {
				continue
			}
			if !part.Adds() {
				actual = s.apply(multiply, s.sum(base, own), actual)
			}
			if supposed := s.apply(multiply, s.sum(base, own), rate); supposed != nil && actual != nil {
				s.offerDerived(supposed, s.columnGuess(part)+count(s.Statement.Relation == statement.Change))
				s.offerWorked(binary('-')(supposed.expr(), actual.expr()), supposed, when(s.Statement.Relation == statement.Change, never)+s.columnGuess(part))
			}
		}
	}
}

// addTowardsTarget sets the sum of two amounts against their target: "winning both would put him at 89%".
func (s *search) addTowardsTarget(t *evidence.Table, own evidence.Rows) {
	columns := s.likeliest(t)
	for _, target := range columns {
		for i, a := range columns {
			for _, b := range columns[:i] {
				if !target.IsBaseOf(a) || !target.IsBaseOf(b) || !a.IsComparable(target) {
					continue
				}
				if both, goal := s.apply(add, s.sum(b, own), s.sum(a, own)), s.sum(target, own); both != nil && goal != nil {
					s.pair(both, goal, 1, divide, subtract)
				}
			}
		}
	}
}

// offerWorked offers a formula that is the same sort of thing as a value.
func (s *search) offerWorked(e formula.Expr, like *operand, guesses int) {
	if o := s.leaf(e, like.column, like.rows); o != nil {
		o.kind = like.kind
		s.offerDerived(o, guesses)
	}
}
