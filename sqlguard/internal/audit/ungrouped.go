package audit

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtUngrouped suspects each column that is neither grouped by nor aggregated.
// SQLite and MySQL give that of any one row; the other engines refuse it.
func (f *frame) doubtUngrouped(r *relation) {
	if !f.grouped() || !f.Dialect.In(syntax.SQLite|syntax.MySQL) || f.picksExtremeRow() {
		return
	}
	k := f.closureOf(plainColumns(f.groups))
	for _, part := range f.ungrouped(f.Having) {
		if !all(part.reads, k.has) {
			r.doubts = union(r.doubts, []*doubt{site{frame: f, clause: inGroup}.doubtVaries(part)})
		}
	}
	for i, o := range f.outputs {
		parts := []term{o}
		if o.expr != nil {
			parts = f.ungrouped(o.expr)
		}
		for _, part := range parts {
			if all(part.reads, k.has) {
				continue
			}
			d := site{frame: f}.doubtVaries(part)
			// A label from any one row misnames every figure beside it.
			if !o.aggregated && o.typ == text {
				r.doubts = union(r.doubts, []*doubt{d})
			} else {
				r.outputs[i].value = r.outputs[i].with(d)
			}
		}
	}
}

// picksExtremeRow reports whether SQLite takes such columns from the row of the only min or max.
func (f *frame) picksExtremeRow() bool {
	spellings := map[string]bool{}
	for _, e := range f.aggregates {
		if f.Functions[functionName(e)] == builtin.Extreme {
			spellings[f.spelling(e)] = true
		}
	}
	return f.Dialect == syntax.SQLite && len(spellings) == 1
}

// ungrouped returns the largest parts of an expression that are worked out for a row, and not grouped by.
func (f *frame) ungrouped(e *syntax.Expr) (parts []term) {
	v := f.values[e]
	switch {
	case v == nil || len(v.reads) == 0 || f.isAmong(e, f.groups) || slices.Contains(f.aggregates, e):
		return nil
	case !v.aggregated && !v.nested && !f.onlyUsesGroups(e):
		return []term{{value: v, expr: e}}
	}
	for _, arg := range e.Args {
		parts = append(parts, f.ungrouped(arg)...)
	}
	return parts
}

// onlyUsesGroups reports whether an expression reads its columns only within those that are grouped by.
func (f *frame) onlyUsesGroups(e *syntax.Expr) bool {
	if v := f.values[e]; v == nil || len(v.reads) == 0 || f.isAmong(e, f.groups) {
		return true
	}
	return e.Kind != syntax.Column && e.Operand == nil && all(e.Args, f.onlyUsesGroups)
}

func (s site) doubtVaries(part term) *doubt {
	name := part.name
	if part.expr != nil {
		name = s.shown(part.expr)
	}
	d := newDoubt(Ungrouped, name+" is neither grouped by nor aggregated, so it comes from one arbitrary row of several that differ",
		"Add it to GROUP BY, aggregate it, or leave it out.")
	d.harmed = func() (bool, error) {
		if fixed, err := s.groupsByKeyOf(part.reads); fixed || err != nil {
			return false, err
		}
		return s.anyRow(func(p *probe) string { return "count(DISTINCT " + p.term(part) + ") > 1" })
	}
	return d
}

// groupsByKeyOf reports whether some columns are of one joined table that declares no key, and
// the groups fix its row. To ask that table alone costs less than to run the statement again.
func (f *frame) groupsByKeyOf(columns []*column) (bool, error) {
	items := f.itemsOf(columns)
	if len(f.items) < 2 || len(items) != 1 || items[0].table == nil || items[0].table.Primary != nil {
		return false, nil
	}
	k := f.closureOf(plainColumns(f.groups))
	key := filter(items[0].columns, func(c *column) bool { return k.has(c) && c.isNotNull() })
	if key == nil {
		return false, nil
	}
	repeats, err := items[0].repeats(key)
	return !repeats && err == nil, err
}
