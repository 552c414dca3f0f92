package audit

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtMatchedKeys suspects the two columns of a = b, or of a IN (SELECT b …).
func (s site) doubtMatchedKeys(e *syntax.Expr) []*doubt {
	left := s.values[e.Args[0]].column
	switch {
	case e.Text == "in" && e.Query != nil:
		return s.doubtJoinKeys(left, s.onlyColumn(e.Query))
	case e.Text == "=" && !e.Not && len(e.Args) == 2:
		return s.doubtJoinKeys(left, s.values[e.Args[1]].column)
	}
	return nil
}

// doubtJoinKeys suspects bikes.id = rentals.customer_id. The declared keys say that the
// two number different things, so they match only by chance. Either may be nil.
func (a *auditor) doubtJoinKeys(left, right *column) []*doubt {
	left, right = left.stored(), right.stored()
	if !left.isNumberedKey() || !right.isNumberedKey() || left.declared.root() == right.declared.root() {
		return nil
	}
	if left.key == right.key && left.key != "id" {
		return nil // one name for both is a key that was not declared
	}
	d := newDoubt(WrongJoin, fmt.Sprintf("%s and %s identify different things, so they match only by chance", left.label(), right.label()),
		"Join along the tables' foreign keys.")
	for _, pair := range [][2]*column{{left, right}, {right, left}} {
		used, other := pair[0], pair[1]
		i := slices.IndexFunc(used.item.columns, func(c *column) bool {
			return c.isNumberedKey() && c.isReadable() && c.declared.root() == other.declared.root()
		})
		if i < 0 {
			continue
		}
		link := used.item.columns[i]
		d.Remedy, d.presumed = fmt.Sprintf("Match %s with %s.", link.label(), other.label()), true
		d.harmed = func() (bool, error) {
			p := a.tableProbe()
			return p.exists("SELECT 1 AS " + p.newName() + p.table(used.item) + " WHERE " + p.column(link) + " <> " + p.column(used))
		}
		return []*doubt{d}
	}
	// With no foreign key between them, one table may extend the other under the same numbers.
	if left.declared.root().Referenced && right.declared.root().Referenced && len(left.declared.References)+len(right.declared.References) > 0 {
		return []*doubt{d}
	}
	return nil
}

// stored follows a column through derived tables to a described table's, or returns nil.
func (c *column) stored() *column {
	for c != nil && c.inner.value != nil {
		c = c.inner.column
	}
	if c == nil || c.declared == nil {
		return nil
	}
	return c
}

// isNumberedKey reports whether a stored column is an integer that identifies the rows of one table.
func (c *column) isNumberedKey() bool {
	if c == nil || c.declared == nil || c.typ != integer || len(c.declared.References) > 1 {
		return false
	}
	return len(c.declared.References) == 1 || slices.Equal(c.item.at(c.item.table.Primary), []*column{c})
}

// root returns the column at which a chain of foreign keys ends.
func (c *Column) root() *Column {
	for seen := []*Column{c}; len(c.References) > 0 && !slices.Contains(seen, c.References[0]); seen = append(seen, c) {
		c = c.References[0]
	}
	return c
}

func (c *column) label() string { return c.item.label() + "." + c.name }
