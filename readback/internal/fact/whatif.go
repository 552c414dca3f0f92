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
	s.addOneMore()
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
	bases := s.basesFor(t)
	for _, part := range s.likeliest(t) {
		for _, base := range bases {
			baseOn := func(rows evidence.Rows) *operand {
				if base.Table != t {
					rows, _ = t.Join(rows, base.Table)
				}
				return s.sum(base, rows)
			}
			rate, actual := s.valueOf(part, other), s.valueOf(part, own)
			if part.Adds() {
				rate = s.apply(divide, rate, baseOn(other))
			}
			if part == base || !base.Adds() || rate == nil || actual == nil || !isRate(rate) {
				continue
			}
			if !part.Adds() {
				actual = s.apply(multiply, baseOn(own), actual)
			}
			if supposed := s.apply(multiply, baseOn(own), rate); supposed != nil && actual != nil {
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

// addOneMore adds what each shown share of a count would be with one more in its whole: "one more loss would make it 75%".
func (s *search) addOneMore() {
	st := s.Statement
	if !isShare(st) || !st.Context.Has(language.More, language.Change) {
		return
	}
	for _, f := range s.shown {
		if f == nil {
			continue
		}
		if quotient, ok := f.Expr.(formula.Binary); ok && f.Shape == Ratio && quotient.Op == '/' && kindOf(f.Terms[0].Column) != money {
			whole := binary('+')(quotient.Right, one)
			s.offerWorked(binary('/')(quotient.Left, whole), operandOf(f), 1)
			s.offerWorked(binary('/')(binary('+')(quotient.Left, one), whole), operandOf(f), 1)
		}
	}
}

// basesFor returns the columns of t, and of the results that share its labels.
func (s *search) basesFor(t *evidence.Table) (list []*evidence.Column) {
	for _, other := range s.Index.Results {
		if _, joined := t.Join(nil, other); other == t || joined {
			list = append(list, s.likeliest(other)...)
		}
	}
	return list
}
