package sqlguard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// A rowScope is a Scope, cut at its parameters. With no pieces it allows every row.
type rowScope struct {
	description string
	pieces      []string // one more than fields
	fields      []string // "id", "tenant" or an attribute
	general     bool     // it came from a rule for every table
	rowLocal    bool     // it reads only its own row, so an engine applies it as it scans the table
}

// everyTable is the Table of a Scope that covers all that it fits.
const everyTable = "*"

func (g *Guard) addScopes(scopes []Scope) error {
	if len(scopes) > 0 {
		g.viewerKinds, g.scopeReads = map[string]bool{}, map[string]bool{}
	}
	for _, general := range []bool{false, true} { // a table's own rule comes first
		for _, s := range scopes {
			if general != (s.Table == everyTable) {
				continue
			}
			if err := g.addScope(s); err != nil {
				return fmt.Errorf("the scope of table %q for viewer %q: %w", s.Table, s.Viewer, err)
			}
		}
	}
	return nil
}

func (g *Guard) addScope(s Scope) error {
	switch {
	case blank(s.Viewer):
		return errors.New("it names no kind of viewer")
	case s.All != blank(s.Where):
		return errors.New("it needs either Where or All")
	}
	if g.viewerKinds[s.Viewer] = true; s.Table == everyTable {
		return g.addGeneralScope(s)
	}
	t, err := g.configured(s.Table)
	if err != nil {
		return err
	}
	if t.scopes[s.Viewer] != nil {
		return errors.New("there are two")
	}
	rule, err := g.parseScope(t, s)
	t.setScope(s.Viewer, rule)
	return err
}

// addGeneralScope gives a rule to each table that has its columns. A view gets
// none, since its row for one tenant may be worked out from the rows of all.
func (g *Guard) addGeneralScope(s Scope) error {
	if !g.hasSchema {
		return errors.New("it needs a Schema")
	}
	fits, misfit := false, errors.New("there is no table with known columns")
	for _, t := range g.listed {
		if t.view || t.columns == nil {
			continue
		}
		rule, err := g.parseScope(t, s)
		var refusal *Refusal
		if errors.As(err, &refusal) && refusal.Code == CodeUnknownColumn {
			misfit = err
			continue
		}
		switch earlier := t.scopes[s.Viewer]; {
		case err != nil:
			return err
		case earlier == nil:
			rule.general = true
			t.setScope(s.Viewer, rule)
		case earlier.general:
			return fmt.Errorf("two such rules fit %s: give it one of its own", t)
		}
		fits = true
	}
	if !fits {
		return fmt.Errorf("it fits no table: %w", misfit)
	}
	return nil
}

func (t *table) setScope(kind string, s *rowScope) {
	if t.scopes == nil {
		t.scopes = map[string]*rowScope{}
	}
	t.scopes[kind] = s
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// parseScope resolves the condition's names now. One that its own table lacks
// would be looked for in the viewer's statement, which could supply it.
func (g *Guard) parseScope(t *table, scope Scope) (s *rowScope, err error) {
	if scope.All {
		return &rowScope{description: t.String() + ": all rows"}, nil
	}
	where := scope.Where
	c := newChecker(g, where)
	defer c.release()
	defer catchRefusal(&err)
	c.trusted = true
	statement, condition, syntaxErr := c.parser.ParseCondition(g.dialect, where)
	if syntaxErr != nil {
		refuse(syntaxRefusals[syntaxErr.Problem].code, syntaxErr.Pos, syntaxErr.Message,
			"Write one condition, with :viewer.id, :viewer.tenant or :viewer.NAME as its parameters.")
	}
	s = &rowScope{description: t.String() + ": " + where[statement.Start:statement.End]}
	at := statement.Start
	for _, p := range statement.Params {
		field, ok := strings.CutPrefix(where[p.Start:p.End], ":viewer.")
		if !ok || field == "" {
			return nil, errors.New("its parameters must be :viewer.id, :viewer.tenant or :viewer.NAME")
		}
		s.pieces, s.fields, at = append(s.pieces, where[at:p.Start]), append(s.fields, field), p.End
	}
	s.pieces = append(s.pieces, where[at:statement.End])

	c.slots = make([]int, len(statement.Params))
	c.expr(condition, &frame{items: []*item{{table: t, key: syntax.Key(g.dialect, t.name)}}})
	for _, read := range c.read {
		g.scopeReads[fold(read.name)] = true
	}
	s.rowLocal = true
	syntax.Walk(condition, func(e *syntax.Expr) bool {
		s.rowLocal = s.rowLocal && e.Query == nil && (e.Kind != syntax.Call || c.builtinClass(e) != 0)
		return true
	})
	return s, nil
}

// Readable lists the tables that have a scope for a kind of viewer, as "table" or
// "schema.table". It shows what a rule for "*" covers.
func (g *Guard) Readable(kind string) (names []string) {
	for _, t := range g.listed {
		if t.scopes[kind] != nil {
			names = append(names, t.String())
		}
	}
	return names
}

func (v *Viewer) field(name string) string {
	switch name {
	case "id":
		return v.ID
	case "tenant":
		return v.Tenant
	default:
		return v.Attributes[name]
	}
}

func (c *checker) hasScopes() bool { return c.viewerKinds != nil && !c.trusted }

const askTheHost = "No other statement will help: tell the reader that this data is not available to them."

func (c *checker) checkViewer() {
	if c.hasScopes() && (!c.viewerKinds[c.viewer.Kind] || blank(c.viewer.ID) && blank(c.viewer.Tenant)) {
		refuse(CodeScope, 0, "the viewer is not known", askTheHost)
	}
}

// applyScope replaces a table with the viewer's rows of it.
func (c *checker) applyScope(t *table, from *syntax.From) (replaced bool) {
	if !c.hasScopes() {
		return false
	}
	s := t.scopes[c.viewer.Kind]
	if s == nil {
		refuse(CodeScope, from.Start, "this viewer may not read the table "+shown(from.Table...), c.suggestTables(from.Table))
	}
	if !slices.Contains(c.scoped, s.description) {
		c.scoped = append(c.scoped, s.description)
	}
	if s.pieces == nil {
		return false
	}
	if from.Sampled {
		refuse(CodeUnsupported, from.Start, "this table cannot be sampled", "Remove TABLESAMPLE.")
	}
	for _, field := range s.fields {
		if blank(c.viewer.field(field)) {
			refuse(CodeScope, from.Start, "the viewer has no "+field, askTheHost)
		}
	}
	c.edits = append(c.edits, c.scopeEdit(s, from))
	if from.Hint.End > 0 {
		c.edits = append(c.edits, edit{Span: from.Hint, before: " "})
	}
	return true
}

func (c *checker) scopeEdit(s *rowScope, from *syntax.From) edit {
	name := from.Table[len(from.Table)-1]
	e := edit{
		Span:    from.Span,
		before:  "(SELECT * FROM " + c.text(from.Written) + " WHERE ",
		mention: &mention{scope: s, name: c.text(name.Span), barrier: true},
		after:   ")",
	}
	if c.mentions == nil {
		c.mentions = map[*syntax.From]*mention{}
	}
	c.mentions[from] = e.mention
	if !from.Parenthesize && !from.Alias.Present() {
		e.after += " AS " + e.mention.name
	}
	if from.Whole && !from.Parenthesize {
		e.before = "SELECT * FROM " + e.before
	}
	return e
}

func (c *checker) text(s syntax.Span) string { return c.sql[s.Start:s.End] }

// renamed returns another name for a CTE that could stand in for a table, or "".
// Renamed, it cannot feed a scope's condition, and if the engine resolves a name
// otherwise than the guard did, it finds no table in the CTE's place.
func (c *checker) renamed(name *syntax.Name) string {
	const prefix = "readback_cte_"
	folded := fold(name.Key)
	if !c.hasScopes() || c.hasSchema && c.tables[folded] == nil && !c.scopeReads[folded] && !strings.HasPrefix(folded, prefix) {
		return ""
	}
	renamed := " " + prefix + strconv.Itoa(name.Start) + " "
	c.edits = append(c.edits, edit{Span: name.Span, before: renamed})
	return renamed
}

// checkAlias refuses the names with which SQLite would let a statement redefine
// the TRUE or FALSE in a scope's condition.
func (c *checker) checkAlias(name *syntax.Name) {
	if c.dialect == syntax.SQLite && c.hasScopes() && (name.Key == "true" || name.Key == "false") {
		refuse(CodeUnsupported, name.Start, "TRUE and FALSE cannot be aliases", "Choose another alias.")
	}
}
