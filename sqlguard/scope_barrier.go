package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// An engine may try a statement's conditions on a row before it tries the scope.
// One that fails there shows the hidden row's values in its error, or at least
// that there is such a row. A barrier prevents that, and also keeps the conditions
// from the table's indexes. So where no condition can fail there is no barrier, and
// elsewhere those that cannot fail are repeated behind it.

// A mention is one place where a scoped subquery stands for a table.
type mention struct {
	scope   *rowScope
	name    string // the table's, as written
	barrier bool
	copies  []*syntax.Expr // conditions of the statement to repeat behind the barrier
}

// A block is one SELECT, with the names that it can see.
type block struct {
	*syntax.Select
	orders []syntax.Order
	frame  *frame
}

func (c *checker) noteBlock(s *syntax.Select, orders []syntax.Order, f *frame) {
	if c.hasScopes() {
		c.blocks = append(c.blocks, block{s, orders, f})
	}
}

// planScopes decides which mentions keep their barrier, and what goes behind it.
func (c *checker) planScopes() {
	if c.mentions == nil {
		return
	}
	p := newProver(c)
	// DuckDB and Trino also move a select list's expressions into a scan.
	leakproof := c.dialect.In(syntax.SQLite|syntax.Postgres|syntax.MySQL) && all(c.blocks, p.conditionsCannotFail)
	for _, b := range c.blocks {
		for _, it := range b.frame.items {
			if m := c.mentions[it.from]; m != nil && leakproof && it.table != nil {
				m.barrier = !m.scope.rowLocal || it.table.view
			}
		}
		p.copyConditions(b)
		p.completeGroupBy(b)
	}
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}

// fromEntries lists the entries of a FROM clause, with those in parentheses that have no alias.
func fromEntries(list []*syntax.From) (flat []*syntax.From) {
	for _, from := range list {
		if flat = append(flat, from); !from.Alias.Present() {
			flat = append(flat, fromEntries(from.Group)...)
		}
	}
	return flat
}

// conditionsCannotFail reports whether all that a SELECT may try on a hidden row is safe to try.
func (p *prover) conditionsCannotFail(b block) bool {
	where, having := place{frame: b.frame}, place{frame: b.frame, inHaving: true}
	return all(fromEntries(b.From), func(from *syntax.From) bool { return p.joinCannotFail(from, b.frame) }) &&
		p.cannotFail(b.Where, where) &&
		all(syntax.Conjuncts(b.Having), func(e *syntax.Expr) bool { return p.readsOnlyAggregates(e, b.frame) || p.cannotFail(e, having) })
}

func (p *prover) joinCannotFail(from *syntax.From, f *frame) bool {
	// After these, engines put off some of a table's conditions, perhaps the scope.
	if from.Join == syntax.Right || from.Join == syntax.Full || from.Call != nil || from.Lateral {
		return false
	}
	right := slices.IndexFunc(f.items, func(it *item) bool { return it.from == from })
	if from.Natural && slices.ContainsFunc(f.items, (*item).open) {
		return false
	}
	if right >= 0 {
		for _, key := range f.items[right].using {
			own := p.columnOf(f.items[right], key)
			if p.exhausted(right) {
				return false
			}
			if !all(f.items[:right], func(it *item) bool { return p.lacks(it, key) || p.comparable(own, p.columnOf(it, key)) }) {
				return false
			}
		}
	}
	return p.cannotFail(from.On, place{frame: f, inJoin: true})
}

// readsOnlyAggregates reports whether a condition of HAVING has to wait for the
// groups, which hold only the viewer's rows.
func (p *prover) readsOnlyAggregates(e *syntax.Expr, f *frame) bool {
	aggregates, others := false, false
	syntax.Walk(e, func(e *syntax.Expr) bool {
		if alias := p.aliasNamed(f, e); alias != nil && len(p.candidates(f, e.Path)) == 0 {
			e = alias
			others = others || !p.isAggregate(e)
		}
		isAggregate := p.isAggregate(e)
		aggregates, others = aggregates || isAggregate, others || e.Kind == syntax.Column || p.exhausted(1)
		return !isAggregate
	})
	return aggregates && !others && f.outer == nil // in a subquery, an aggregate may be the outer query's
}

// copyConditions repeats behind each barrier the conditions that only its table's
// rows decide. They stay where they were, too. Since NULL fails each of them, it
// makes no difference if an outer join puts NULLs in the place of a row.
func (p *prover) copyConditions(b block) {
	entries := fromEntries(b.From)
	if b.Sampled || slices.ContainsFunc(entries, func(from *syntax.From) bool { return from.ByOrder }) {
		return
	}
	repeat := func(condition *syntax.Expr, at place, only *syntax.From) {
		for _, e := range syntax.Conjuncts(condition) {
			it := p.decidedBy(e, at)
			if it == nil || !slices.Contains(b.frame.items, it) || only != nil && it.from != only {
				continue
			}
			if m := p.mentions[it.from]; m != nil && m.barrier {
				m.copies = append(m.copies, e)
			}
		}
	}
	for _, from := range entries {
		switch on := (place{frame: b.frame, inJoin: true}); from.Join {
		case syntax.Inner:
			repeat(from.On, on, nil)
		case syntax.Left:
			repeat(from.On, on, from)
		}
	}
	repeat(b.Where, place{frame: b.frame}, nil)
}

// decidedBy returns the table whose columns a condition compares with constants,
// if the condition cannot fail and does not hold for NULLs. Otherwise it returns nil.
func (p *prover) decidedBy(e *syntax.Expr, at place) *item {
	if e.Kind == syntax.Logic && (e.Text == "and" || e.Text == "or") {
		it := p.decidedBy(e.Args[0], at)
		if !all(e.Args[1:], func(arg *syntax.Expr) bool { return p.decidedBy(arg, at) == it }) {
			return nil
		}
		return it
	}
	isNotNull := e.Text == "is null" && e.Not
	if e.Kind != syntax.Compare || !e.Strict && !isNotNull || !p.cannotFail(e, at) {
		return nil
	}
	subject, rest := p.operand(e.Args[0], at), e.Args[1:]
	if subject.constant && len(rest) == 1 { // 5 < x
		subject, rest = p.operand(rest[0], at), nil
	}
	if !all(rest, func(arg *syntax.Expr) bool { return p.operand(arg, at).constant }) {
		return nil
	}
	return subject.table
}
