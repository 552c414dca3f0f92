package sqlguard

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A prover shows that a condition cannot fail, on any row. It knows a short list
// of forms, and takes all else to be able to. Even a constant must be safe: an
// engine that works out 1/0 only when some row gets that far tells of that row.
type prover struct {
	*checker
	frames      map[*syntax.Select]block
	definitions map[*relation]*cte
	uses        map[int]int // how often each argument is named
	nesting     int
	steps       int
}

func newProver(c *checker) *prover {
	p := &prover{checker: c, frames: map[*syntax.Select]block{}, definitions: map[*relation]*cte{}, uses: map[int]int{}}
	seen := map[*cteList]bool{}
	for _, b := range c.blocks {
		p.frames[b.Select] = b
		for list := b.frame.ctes; list != nil && !seen[list]; list = list.outer {
			seen[list] = true
			for _, def := range list.byKey {
				p.definitions[def.rel] = def
			}
		}
	}
	for _, slot := range c.slots {
		p.uses[slot]++
	}
	return p
}

// exhausted bounds the work. Past the bound nothing is proved, and the barriers stay.
func (p *prover) exhausted(steps int) bool {
	const most = 200_000
	p.steps += steps
	return p.steps > most
}

// A place is where an expression stands.
type place struct {
	frame    *frame
	inJoin   bool // in ON, which sees only some of the frame's tables
	inHaving bool // where a name may mean an alias before a column
}

func (p *prover) cannotFail(e *syntax.Expr, at place) bool {
	switch {
	case e == nil:
		return true
	case e.Collated || p.exhausted(1):
		return false
	case e.Kind == syntax.Logic:
		return all(e.Args, func(arg *syntax.Expr) bool { return p.cannotFail(arg, at) })
	case e.Kind == syntax.Exists:
		_, ok := p.simpleSubquery(e.Query)
		return ok
	case e.Kind == syntax.Compare:
		return p.comparisonCannotFail(e, at)
	}
	value := p.operand(e, at)
	return value.family == booleans || value.family != fallible && p.dialect == syntax.SQLite || value.family == integers
}

func (p *prover) comparisonCannotFail(e *syntax.Expr, at place) bool {
	left := p.operand(e.Args[0], at)
	if left.family == fallible || e.Quantified || e.Operand != nil {
		return false
	}
	switch e.Text {
	case "like":
		// A pattern fails if it is too long, or ends in its escape character.
		pattern := p.operand(e.Args[1], at)
		plain := pattern.family == literals && len(pattern.text) <= longestSetting && !strings.Contains(pattern.text, `\`)
		return plain && (left.family == texts || p.dialect == syntax.SQLite)
	case "=", "<", "<=", ">", ">=", "between", "in", "is null":
		if e.Query != nil {
			first, ok := p.simpleSubquery(e.Query)
			return ok && p.comparable(left, first)
		}
		return all(e.Args[1:], func(arg *syntax.Expr) bool { return p.comparable(left, p.operand(arg, at)) })
	}
	return false
}

// simpleSubquery reports whether nothing in a subquery can fail but its conditions,
// which are judged with those of every other SELECT. It returns its first column.
func (p *prover) simpleSubquery(q *syntax.Query) (first operand, ok bool) {
	b, ok := p.onlyBlock(q)
	if !ok || q.With != nil || q.Limit != nil || q.Offset != nil {
		return operand{}, false
	}
	hasClauses := len(b.orders)+len(b.GroupBy)+len(b.Others) > 0 || b.Having != nil
	if hasClauses || !all(b.frame.items, func(it *item) bool { return it.table != nil && !it.table.view }) {
		return operand{}, false
	}
	for i, entry := range b.Items {
		if entry.Star != nil {
			return operand{}, len(b.Items) == 1 // as in EXISTS
		}
		e := entry.Expr
		if p.isExtreme(e) {
			e = e.Args[0]
		}
		value := p.operand(e, place{frame: b.frame})
		if value.family == fallible {
			return operand{}, false
		}
		if i == 0 && value.family != literals {
			first = operand{family: value.family, computed: value.computed}
		}
	}
	return first, true
}

// extremeOf returns the value of (SELECT max(x) FROM t), which has exactly one row.
func (p *prover) extremeOf(q *syntax.Query) operand {
	first, ok := p.simpleSubquery(q)
	if !ok || len(q.Terms[0].Select.Items) != 1 {
		return operand{}
	}
	b, _ := p.onlyBlock(q)
	if e := b.Items[0].Expr; e == nil || !p.isExtreme(e) || len(p.candidates(b.frame, e.Args[0].Path)) == 0 {
		return operand{}
	}
	return first
}

func (p *prover) onlyBlock(q *syntax.Query) (block, bool) {
	b, ok := p.frames[q.Terms[0].Select]
	return b, ok && len(q.Terms) == 1
}

// builtinClass returns the class of a call's function, or 0 if it is not the engine's own.
func (c *checker) builtinClass(e *syntax.Expr) builtin.Class {
	if e.Kind != syntax.Call || len(e.Path) != 1 || c.vouched[e.Path[0].Key] {
		return 0
	}
	return c.functions[e.Path[0].Key]
}

// isAggregate reports whether e sums up a group. A window function does not, and nor does SQLite's max(a, b).
func (p *prover) isAggregate(e *syntax.Expr) bool {
	class := p.builtinClass(e)
	scalar := class == builtin.Extreme && len(e.Args) > 1
	return class.OverRows() && !scalar && !isWindow(e)
}

func isWindow(e *syntax.Expr) bool { return e.Clauses != nil && e.Clauses.Over.End > 0 }

// isExtreme recognises min or max of a column.
func (p *prover) isExtreme(e *syntax.Expr) bool {
	return p.builtinClass(e) == builtin.Extreme && len(e.Args) == 1 && e.Clauses == nil && e.Args[0].Kind == syntax.Column
}

// candidates returns the items of one frame that a column's name may belong to.
func (p *prover) candidates(f *frame, path []syntax.Name) (found []*item) {
	last := len(path) - 1
	p.steps += len(f.items)
	for _, it := range f.items {
		if last == 0 && !p.lacks(it, path[0].Key) || last == 1 && it.key == path[0].Key {
			found = append(found, it)
		}
	}
	return found
}

func (p *prover) lacks(it *item, key string) bool { return !it.open() && p.find(it, key) < 0 }

// aliasNamed returns the entry of the select list that e may stand for, or nil.
func (p *prover) aliasNamed(f *frame, e *syntax.Expr) *syntax.Expr {
	if e.Kind != syntax.Column || len(e.Path) != 1 {
		return nil
	}
	p.steps += len(f.list)
	if i := slices.IndexFunc(f.list, func(entry syntax.Item) bool { return entry.Alias.Key == e.Path[0].Key }); i >= 0 {
		return f.list[i].Expr
	}
	return nil
}

// named resolves a column's name, where every engine would resolve it alike.
func (p *prover) named(e *syntax.Expr, at place) operand {
	for f := at.frame; f != nil && len(e.Path) <= 2 && e.Text == ""; f = f.outer {
		found := p.candidates(f, e.Path)
		alias := p.aliasNamed(f, e)
		switch {
		case len(found) > 1, at.inJoin && len(found) == 1 && p.visible(f.outer, e.Path):
			return operand{}
		case len(found) == 1 && (alias == nil || !at.inHaving && f == at.frame):
			return p.columnOf(found[0], e.Path[len(e.Path)-1].Key)
		case len(found) == 1, alias != nil, f.outer != nil && f.ctes != f.outer.ctes:
			return operand{} // SQLite resolves a CTE's outer names where it is used
		}
	}
	return operand{}
}

func (p *prover) visible(f *frame, path []syntax.Name) bool {
	for ; f != nil; f = f.outer {
		if len(p.candidates(f, path)) > 0 {
			return true
		}
	}
	return false
}

func isColumn(e *syntax.Expr, key string) bool {
	return e.Kind == syntax.Column && !e.Collated && e.Path[len(e.Path)-1].Key == key
}

// columnOf describes an item's column. That of a view is the view's own
// expression, which may fail; that of a derived table is followed into it.
func (p *prover) columnOf(it *item, key string) operand {
	i := p.find(it, key)
	switch {
	case i < 0 || it.renames != nil || p.exhausted(1):
		return operand{}
	case it.table != nil && it.table.view:
		return operand{}
	case it.table != nil:
		return operand{family: it.table.columns[i].family, table: it}
	}
	b, ok := p.source(it)
	if !ok || len(b.Items) == 0 {
		return operand{}
	}
	e := &syntax.Expr{Kind: syntax.Column, Path: []syntax.Name{{Key: key}}}
	switch {
	case !slices.ContainsFunc(b.Items, isStar):
		e = b.Items[i].Expr
	case len(b.Items) > 1:
		return operand{}
	case b.Items[0].Star.Table != nil:
		e.Path = append(slices.Clone(b.Items[0].Star.Table), e.Path[0])
	}
	if p.readsOnlyAggregates(e, b.frame) || isWindow(e) {
		return operand{family: totals, computed: true}
	}
	if value := p.operand(e, place{frame: b.frame}); !value.constant {
		return operand{family: value.family, computed: value.computed}
	}
	return operand{}
}

// source returns the one SELECT behind a derived table or a CTE.
func (p *prover) source(it *item) (block, bool) {
	if it.from.Query != nil {
		return p.onlyBlock(it.from.Query)
	}
	if def := p.definitions[it.rel]; def != nil && def.Columns == nil && def.Added == nil {
		return p.onlyBlock(def.Query)
	}
	return block{}, false
}
