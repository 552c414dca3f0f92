package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// addLedgers adds what each list of amounts around the statement comes to: their total, and the first less the others.
func (s *search) addLedgers() {
	st := s.Statement
	for _, group := range st.Groups {
		parts := s.partsOf(group)
		if len(parts) < 2 {
			continue
		}
		total, balance, mixed := parts[0], parts[0], false
		for _, part := range parts[1:] {
			total, balance = s.apply(add, total, part), s.apply(subtract, balance, part)
			mixed = mixed || part.worked || part.column != parts[0].column
		}
		// Cells of one column are added up as its rows.
		if mixed && total != nil && st.Figure.IsAmount() && st.Relation == statement.Level {
			s.offerDerived(total, 1)
		}
		if len(parts) > 2 && balance != nil && balance.size > 0 {
			s.offerDerived(balance, 1)
			if share := s.apply(divide, balance, parts[0]); share != nil && isShare(st) {
				s.offerDerived(share, 1)
			}
		}
	}
}

// partsOf returns the first run of a group's other figures that have facts, and are not below zero.
func (s *search) partsOf(group []*statement.Statement) (parts []*operand) {
	for _, other := range group {
		switch f := s.FactOf(other); {
		case other == s.Statement, f == nil && parts == nil:
		case f == nil, f.Value.Sign() < 0:
			return parts
		default:
			parts = append(parts, operandOf(f))
		}
	}
	return parts
}

// addRests adds what a cut result leaves of another's totals, and the quotients of those: "the other 22 deals average $105K".
func (s *search) addRests() {
	if !s.Statement.Subject.Picks.Has(statement.Rest) {
		return
	}
	for _, t := range s.Index.Results {
		var rests []*operand
		for _, other := range s.Index.Results {
			whole, _ := s.Statement.Subject.Narrow(other, statement.Weak)
			if !t.Cut || other == t || len(whole) != 1 {
				continue
			}
			for _, total := range s.likeliest(other) {
				part := s.leaf(countOf(t, selection{rows: t.Body}), nil, t.Body)
				if at := slices.IndexFunc(t.Measures, func(c *evidence.Column) bool { return slices.Contains(c.Twins(), total) }); at >= 0 {
					part = s.sum(t.Measures[at], t.Body)
				}
				if rest := s.apply(subtract, s.sum(total, whole), part); rest != nil {
					rests = append(rests, rest)
				}
			}
		}
		for _, a := range rests {
			s.offerDerived(a, 0)
			for _, b := range rests {
				if mean := s.apply(divide, a, b); a != b && mean != nil {
					s.offerDerived(mean, 0)
				}
			}
		}
	}
}
