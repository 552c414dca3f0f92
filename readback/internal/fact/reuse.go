package fact

import (
	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// Reuse rewrites the formula of another figure of the series for this statement's rows.
func (s *Search) Reuse(model *statement.Statement, f *Fact) (list []Candidate) {
	for _, shiftAll := range []bool{false, true} {
		fits := true
		e := formula.Rewrite(f.Expr, func(r formula.Ref) formula.Ref {
			t := s.Index.Results[r.Table]
			from, _ := model.Subject.Narrow(t, statement.Near)
			to, _ := s.Statement.Subject.Narrow(t, statement.Near)
			switch {
			case len(r.Rows) != 1 || len(from) != 1:
			case r.Rows[0] == from[0] && len(to) > 0:
				r.Rows = to
			case shiftAll && len(to) == 1:
				r.Rows = []int{r.Rows[0] + to[0] - from[0]}
				fits = fits && t.All.Has(r.Rows[0])
			}
			return r
		})
		if fits {
			list = s.add(list, summed(e), 0)
		}
	}
	return list
}

// summed adds up each reference that has come to be several cells, as it does in a row of totals.
func summed(e formula.Expr) formula.Expr {
	switch e := e.(type) {
	case formula.Ref:
		if len(e.Rows) > 1 {
			return formula.Apply(formula.Sum, e)
		}
	case formula.Binary:
		return formula.Binary{Op: e.Op, Left: summed(e.Left), Right: summed(e.Right)}
	case formula.Call:
		if e.Func == formula.Change {
			return formula.Apply(e.Func, summed(e.Args[0]), summed(e.Args[1]))
		}
	}
	return e
}
