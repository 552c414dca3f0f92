package audit

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// doubtArbitraryRows suspects an aggregate over a subquery that has a LIMIT and no ORDER BY.
func (s site) doubtArbitraryRows() (doubts []*doubt) {
	for _, it := range s.items {
		inner := it.innerFrame()
		if inner == nil || it.derived.cut == nil || it.invented || it.derived.single {
			continue
		}
		limit, _ := s.number(it.derived.cut)
		if limit.Sign() <= 0 {
			continue
		}
		d := newDoubt(ArbitraryRows, fmt.Sprintf("%s is over any %s rows, since their LIMIT has no ORDER BY", s.shown(s.aggregate), limit),
			"Add the ORDER BY, or leave out the LIMIT.")
		d.harmed = func() (bool, error) {
			p := inner.newProbe()
			return p.exists("SELECT count(*) AS " + p.newName() + " FROM (" + p.copy(inner.Span) + ") AS " + Marker + "uncut HAVING count(*) > " + limit.String())
		}
		doubts = append(doubts, d)
	}
	return doubts
}

// doubtLateLimit suspects SELECT sum(total) … ORDER BY total DESC LIMIT 10, whose LIMIT applies to the one row of the sum.
func (s site) doubtLateLimit() []*doubt {
	if s.limit == nil || s.orderBy == nil || len(s.GroupBy) > 0 || s.GroupAll || !s.isOfRow(s.orderBy[0].Expr) {
		return nil
	}
	limit, _ := s.number(s.limit)
	if limit.Sign() <= 0 {
		return nil
	}
	d := newDoubt(LateLimit, fmt.Sprintf("%s is over all the rows, since LIMIT %s applies only after it", s.shown(s.aggregate), limit),
		"Put ORDER BY and LIMIT in a subquery, and aggregate that.")
	d.presumed = true
	d.harmed = func() (bool, error) {
		p := s.newProbe()
		return p.exists("SELECT count(*) AS " + p.newName() + p.rows() + " HAVING count(*) > " + limit.String())
	}
	return []*doubt{d}
}

// isOfRow reports whether a sort key is a column of the frame's rows, or arithmetic on one.
func (f *frame) isOfRow(key *syntax.Expr) bool {
	if key != nil && key.Kind == syntax.Infix {
		return slices.ContainsFunc(key.Args, f.isOfRow)
	}
	return key != nil && key.Kind == syntax.Column && f.column(key.Path) != nil
}

// doubtLoneFigure suspects SELECT total FROM orders LIMIT 1, where nothing says whose total it is.
func (a *auditor) doubtLoneFigure() []*doubt {
	isNumber := func(c units.Cell) bool { return c.Kind() == units.Number }
	if r := a.result; r.single && r.cut != nil && a.anyCell([]int{0}, isNumber) {
		return r.doubtFirstRow("LIMIT 1 with no ORDER BY")
	}
	return nil
}

// doubtScalar suspects a subquery that stands for one value. SQLite takes its first row, however many it has.
func (r *relation) doubtScalar() []*doubt {
	if r.frame != nil && (r.frame.Dialect == syntax.SQLite || r.cut != nil) {
		return r.doubtFirstRow("a subquery with no ORDER BY")
	}
	return nil
}

// doubtFirstRow suspects one column's value in a first row that no order chose.
func (r *relation) doubtFirstRow(taker string) []*doubt {
	f := r.frame
	if f == nil || r.open || len(f.outputs) != 1 || f.outputs[0].expr == nil || !f.outputs[0].data || f.isOrdered() || f.isUniqueBy(nil) {
		return nil
	}
	d := newDoubt(ArbitraryRows, fmt.Sprintf("%s takes %s from one arbitrary row of several that differ", taker, f.shown(f.outputs[0].expr)),
		"Aggregate it, narrow the WHERE, or add ORDER BY and LIMIT 1.")
	d.routine = true
	d.harmed = func() (bool, error) {
		p := f.newProbe()
		name := p.addColumn(f, p.term(f.outputs[0]))
		return p.exists("SELECT count(*) AS " + p.newName() + " FROM (" + p.copy(f.Span) + ") AS " + Marker + "uncut HAVING count(DISTINCT " + name + ") > 1")
	}
	return []*doubt{d}
}

// isOrdered reports whether the frame has an ORDER BY, or reads a derived table whose order engines keep.
func (f *frame) isOrdered() bool {
	return f.orderBy != nil || len(f.items) == 1 && f.items[0].innerFrame() != nil && f.items[0].innerFrame().isOrdered()
}
