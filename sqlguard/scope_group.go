package sqlguard

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// completeGroupBy lets a scoped table's primary key stand for its other columns.
// PostgreSQL allows that of a table and not of a subquery, so they are added to GROUP BY.
func (p *prover) completeGroupBy(b block) {
	if p.dialect != syntax.Postgres || b.GroupEnd == 0 {
		return
	}
	var added strings.Builder
	for _, it := range b.frame.items {
		if !it.scoped || it.table == nil || it.renames != nil || len(it.table.primaryKey) == 0 {
			continue
		}
		p.spend(len(p.sql)*len(b.frame.items)/64, b.GroupEnd)
		keys := p.groupKeys(b, it)
		if !all(it.table.primaryKey, func(i int) bool { return keys[i] }) {
			continue
		}
		qualifier := p.mentions[it.from].name
		if it.from.Alias.Present() {
			qualifier = p.text(it.from.Alias.Span)
		}
		used, unsure := p.readOutsideAggregates(b, it)
		for i, column := range it.table.columns {
			if wanted := used[i] || unsure && column.family != fallible; wanted && !keys[i] && !column.denied {
				added.WriteString(", " + qualifier + `."` + strings.ReplaceAll(column.name, `"`, `""`) + `"`)
			}
		}
	}
	if added.Len() > 0 {
		// The edit is empty, so it may lie where another ends, but within none.
		p.edits = append(p.edits, edit{Span: syntax.Span{Start: b.GroupEnd, End: b.GroupEnd}, before: added.String() + " "})
	}
}

// groupKeys returns the columns of a table that GROUP BY names, by index.
func (p *prover) groupKeys(b block, it *item) map[int]bool {
	keys := map[int]bool{}
	for _, e := range b.GroupBy {
		if i, ok := ordinal(e, len(b.Items)); ok && !slices.ContainsFunc(b.Items[:i+1], isStar) {
			e = b.Items[i].Expr
		} else if alias := p.aliasNamed(b.frame, e); alias != nil && len(p.candidates(b.frame, e.Path)) == 0 {
			e = alias
		}
		if e.Kind == syntax.Column && !e.Collated && slices.Equal(p.candidates(b.frame, e.Path), []*item{it}) {
			keys[p.find(it, e.Path[len(e.Path)-1].Key)] = true
		}
	}
	return keys
}

// readOutsideAggregates returns the columns of a table that a SELECT reads once its
// rows are grouped. With a subquery there, it is unsure of the others.
func (p *prover) readOutsideAggregates(b block, it *item) (used map[int]bool, unsure bool) {
	used = map[int]bool{}
	note := func(e *syntax.Expr) bool {
		if e.Kind == syntax.Column && slices.Contains(p.candidates(b.frame, e.Path), it) {
			used[p.find(it, e.Path[len(e.Path)-1].Key)] = true
		}
		unsure = unsure || e.Query != nil
		return !p.isAggregate(e)
	}
	for _, entry := range b.Items {
		syntax.Walk(entry.Expr, note)
		if star := entry.Star; star != nil && (star.Table == nil || star.Table[len(star.Table)-1].Key == it.key) {
			for i := range it.table.columns {
				used[i] = true
			}
		}
	}
	for _, o := range b.orders {
		syntax.Walk(o.Expr, note)
	}
	for _, e := range append([]*syntax.Expr{b.Having}, b.Others...) {
		syntax.Walk(e, note)
	}
	return used, unsure
}
