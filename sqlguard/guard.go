package sqlguard

import (
	"errors"
	"fmt"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A Guard checks statements. It is immutable, and safe for concurrent use. The
// zero Guard refuses everything.
type Guard struct {
	name          Dialect
	dialect       syntax.Dialect
	functions     map[string]builtin.Class
	hostFunctions map[string]bool
	vouched       map[string]bool // all of Config.Functions, even those with a built-in one's name

	tables    map[string][]*table // by folded name
	listed    []*table
	hasSchema bool
	allowList bool
	// denied holds folded column names by folded table name, or "" for every table.
	denied map[string]map[string]bool

	viewerKinds map[string]bool // nil if there are no scopes
	scopeReads  map[string]bool // the folded names of tables that scopes read
}

// New checks a Config and prepares a Guard. It keeps no reference to the Config.
func New(c Config) (*Guard, error) {
	g := &Guard{name: c.Dialect, dialect: syntax.DialectNamed(string(c.Dialect))}
	if g.dialect == 0 {
		return nil, fmt.Errorf("sqlguard: unknown dialect %q: want sqlite, postgres, mysql, duckdb or trino", c.Dialect)
	}
	g.functions, g.hostFunctions = builtin.Functions(g.dialect), map[string]bool{}
	g.vouched = map[string]bool{}
	for _, name := range c.Functions {
		key := syntax.LowerASCII(name)
		if g.vouched[key] = true; g.functions[key] == 0 {
			g.functions[key], g.hostFunctions[key] = builtin.Opaque, true
		}
	}
	g.addSchema(c.Schema)
	if err := errors.Join(g.allow(c.AllowTables), g.deny(c.DenyColumns), g.addScopes(c.Scopes)); err != nil {
		return nil, fmt.Errorf("sqlguard: %w", err)
	}
	g.describeForAudit(c.Schema)
	return g, nil
}

// Check accepts a statement that is one SELECT within the guard's rules. The
// error is a [*Refusal]. Args are the values of its parameters, by position; if
// there are none, it is checked without them. A guard with scopes refuses every
// statement here: see [Guard.CheckFor].
func (g *Guard) Check(sql string, args ...units.Cell) (Query, error) {
	return g.CheckFor(Viewer{}, sql, args...)
}

// CheckFor is Check for a viewer. If the guard has scopes, the Query reads only
// the viewer's rows, and the viewer needs a known Kind and an ID or a Tenant.
func (g *Guard) CheckFor(v Viewer, sql string, args ...units.Cell) (q Query, err error) {
	c := newChecker(g, sql)
	defer c.release()
	defer c.keepOffset(&err)
	defer catchRefusal(&err)
	c.viewer, c.args = v, args
	c.check(&q)
	return q, nil
}
