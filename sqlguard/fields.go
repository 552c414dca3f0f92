package sqlguard

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// checkField allows PostgreSQL's (x).f only where the schema says that x has such
// a field. Where it has none, the server calls the function f(x).
func (c *checker) checkField(e *syntax.Expr, f *frame) {
	if c.dialect != syntax.Postgres || e.Text == "" || c.trusted {
		return
	}
	field, base := e.Text, e.Args[0]
	for ; base.Kind == syntax.Element && base.Text != ""; base = base.Args[0] {
		field = base.Text + "." + field
	}
	if base.Kind != syntax.Column || base.Text != "" || !c.hasField(f, base.Path, field) {
		refuse(CodeUnsupported, e.Pos, "this is not known to be a field of a table's column",
			"Write (column).field in the SELECT that reads the table, with a field that the column has.")
	}
}

// hasField reports whether every column that a name could mean has the field.
func (c *checker) hasField(f *frame, path []syntax.Name, field string) (found bool) {
	last := len(path) - 1
	for ; f != nil; f = f.outer {
		for _, it := range f.items {
			i := c.find(it, path[last].Key)
			if c.work++; last > 0 && it.key != path[last-1].Key || i < 0 && !it.open() {
				continue
			}
			if i < 0 || it.table == nil || !slices.Contains(it.table.columns[i].fields, field) {
				return false
			}
			found = true
		}
	}
	return found
}
