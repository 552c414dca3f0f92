package semantic

import (
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A dialect writes the few pieces of SQL in which the engines differ.
type dialect sqlguard.Dialect

func (d dialect) is(other sqlguard.Dialect) bool { return sqlguard.Dialect(d) == other }

func (d dialect) quote(name string) string { return sqltext.Name(sqlguard.Dialect(d), name) }

func (d dialect) placeholder(n int) string { return sqltext.Placeholder(sqlguard.Dialect(d), n) }

func (d dialect) asText(expr string) string {
	if d.is(sqlguard.MySQL) {
		return "CAST(" + expr + " AS CHAR)"
	}
	return "CAST(" + expr + " AS VARCHAR)"
}

func (d dialect) concat(exprs ...string) string {
	if d.is(sqlguard.MySQL) {
		return "concat(" + strings.Join(exprs, ", ") + ")"
	}
	return strings.Join(exprs, " || ")
}

// tableSQL returns a table's name, spelled as the engine spells it.
func (c *Catalog) tableSQL(d dialect, name string) string {
	t := c.table(name)
	switch {
	case t == nil:
		return d.quote(name)
	case t.Name != t.name:
		return d.quote(t.schema) + "." + d.quote(t.name)
	}
	return d.quote(t.name)
}

// columnSQL returns a column's name, spelled as the engine spells it if the table has it.
func (c *Catalog) columnSQL(d dialect, table, name string) string {
	if t := c.table(table); t != nil && t.column(name) != nil {
		name = t.column(name).Name
	}
	return d.quote(name)
}

// A statement collects the arguments of SQL whose parameters have names.
type statement struct {
	dialect
	named map[string]units.Cell
}

func newStatement(d sqlguard.Dialect) *statement {
	return &statement{dialect(d), map[string]units.Cell{}}
}

// bind returns a parameter that stands for value. No Param starts with an underscore.
func (s *statement) bind(value units.Cell) string {
	name := "_" + strconv.Itoa(len(s.named))
	s.named[name] = value
	return ":" + name
}

// finish returns sql with the engine's own placeholders, and their arguments in order.
func (s *statement) finish(sql string) (string, []units.Cell) {
	var args []units.Cell
	sql = argument.Replace(sql, s.is(sqlguard.MySQL), func(name string) string {
		value, ok := s.named[name]
		if !ok {
			return ":" + name // for the guard to refuse
		}
		args = append(args, value)
		// PostgreSQL would give it the type of the other operand, which may be an integer.
		if v, ok := value.Value(); ok && !v.IsInt() && s.is(sqlguard.Postgres) {
			return "CAST(" + s.placeholder(len(args)) + " AS numeric)"
		}
		return s.placeholder(len(args))
	})
	return sql, args
}

// embeddable returns the host's SQL without comments or a closing semicolon.
func (d dialect) embeddable(sql string) string {
	sql = argument.Replace(sql, d.is(sqlguard.MySQL), func(name string) string { return ":" + name })
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(sql), ";"))
}
