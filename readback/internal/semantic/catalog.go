package semantic

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A Catalog is a [catalog.Spec] joined to a warehouse's tables. Make one with [New].
type Catalog struct {
	spec   catalog.Spec
	schema []sqlguard.Table
	rules  *units.Rules
	// matched remembers what the rules say of names that are no table's, such as aliases.
	matched matchCache

	tables      []*table
	tableByName map[string]*table // by "table" and "schema.table", in lower case
	viewerKinds map[string]bool   // those that have a scope
	strayKeys   []strayKey

	entities  map[string]*catalog.Entity
	measures  map[string]*measure
	figures   []Figure
	aliases   map[string][]string // by each folded name of a member
	terms     func() map[string][]catalog.Definition
	wordIndex func() *index
}

// An Access reads the warehouse for one viewer.
type Access struct {
	Dialect  sqlguard.Dialect
	Viewer   sqlguard.Viewer
	Calendar period.Calendar
	// Query checks a statement with the viewer's scopes, and runs it.
	Query func(ctx context.Context, sql string, args ...units.Cell) (sqlguard.Result, error)
	// Offer has the turn ask its reader to choose. It returns the error that a look-up would.
	Offer func(error) error
}

// New checks spec and joins it to the engine's tables. Either may be nil, and
// both are copied. Each fault is a *[catalog.SpecError]. What the spec says of a table
// or column that does not exist is no fault: [Catalog.Check] lists it.
func New(spec *catalog.Spec, tables []sqlguard.Table) (*Catalog, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	c := &Catalog{schema: clone(tables)}
	if spec != nil {
		c.spec = clone(*spec)
	}
	var err error
	c.rules, err = units.NewRules(units.RulesConfig{Units: c.spec.Units, Rules: c.spec.Rules, NoDefaults: c.spec.NoDefaultRules})
	if err != nil {
		return nil, c.ruleFault(err)
	}
	c.resolve()
	if err := c.joinTables(); err != nil {
		return nil, c.ruleFault(err)
	}
	c.declareKeys()
	c.terms, c.wordIndex = sync.OnceValue(c.indexTerms), sync.OnceValue(c.indexWords)
	return c, nil
}

func (c *Catalog) ruleFault(err error) error {
	if fault, ok := errors.AsType[*units.RuleError](err); ok {
		file, line := c.spec.Position(fault.Path)
		return &catalog.SpecError{File: file, Line: line, Path: fault.Path, Err: fault.Err}
	}
	return err
}

// GuardConfig returns the guard's settings: the tables, the personal columns and the scopes.
func (c *Catalog) GuardConfig(dialect sqlguard.Dialect) sqlguard.Config {
	config := sqlguard.Config{
		Dialect: dialect, Schema: c.schema, AllowTables: c.spec.AllowTables, Functions: c.spec.Functions, Scopes: c.spec.Scopes,
	}
	for _, t := range c.spec.Tables {
		for _, column := range t.Columns {
			if column.Personal {
				config.DenyColumns = append(config.DenyColumns, t.Name+"."+column.Name)
			}
		}
	}
	return clone(config)
}

// Spec returns a copy of the spec, to join to other tables.
func (c *Catalog) Spec() *catalog.Spec { return new(clone(c.spec)) }

// HasTables reports whether the engine listed any table.
func (c *Catalog) HasTables() bool { return len(c.schema) > 0 }

// Description returns what the warehouse is about.
func (c *Catalog) Description() string { return c.spec.Description }

// Rules returns the unit rules, which also know the host's own units.
func (c *Catalog) Rules() *units.Rules { return c.rules }

// Calendar returns what the spec says of the calendar. Now is its as_of, or zero.
func (c *Catalog) Calendar() period.Calendar {
	calendar := period.Calendar{FiscalStart: c.spec.FiscalYearStart, NamedForStart: c.spec.FiscalYearNamedForStart}
	// The spec was validated, so these fail only where it says nothing.
	calendar.Now, _ = time.Parse(time.DateOnly, c.spec.AsOf)
	if c.spec.TimeZone != "" {
		calendar.Zone, _ = period.LoadZone(c.spec.TimeZone)
	}
	return calendar
}

// Viewer returns the viewer that the spec lists under an ID.
func (c *Catalog) Viewer(id string) (sqlguard.Viewer, bool) {
	i := slices.IndexFunc(c.spec.Viewers, func(v sqlguard.Viewer) bool { return v.ID == id })
	if i < 0 {
		return sqlguard.Viewer{}, false
	}
	return clone(c.spec.Viewers[i]), true
}

// Admits reports whether a viewer may see anything: either there are no
// scopes, or some scope is for the viewer's kind.
func (c *Catalog) Admits(v sqlguard.Viewer) bool {
	return len(c.viewerKinds) == 0 || c.viewerKinds[v.Kind]
}

// Restricts reports whether a scope hides some rows from a viewer.
func (c *Catalog) Restricts(v sqlguard.Viewer) bool {
	return slices.ContainsFunc(c.spec.Scopes, func(s sqlguard.Scope) bool { return s.Viewer == v.Kind && !s.All })
}

// Measures returns the governed measures, with their labels filled in.
func (c *Catalog) Measures() []catalog.Measure { return clone(c.spec.Measures) }

// Definitions returns the glossary.
func (c *Catalog) Definitions() []catalog.Definition { return clone(c.spec.Definitions) }

// Datasets returns the datasets.
func (c *Catalog) Datasets() []catalog.Dataset { return clone(c.spec.Datasets) }

// Entities returns the entities, with their labels filled in.
func (c *Catalog) Entities() []catalog.Entity { return clone(c.spec.Entities) }

// Synonyms returns the groups of words that mean the same anywhere.
func (c *Catalog) Synonyms() [][]string { return clone(c.spec.Synonyms) }

// Aliases returns the other names that the spec gives a member, known by its
// key or by one of those names.
func (c *Catalog) Aliases(value string) []string {
	return slices.DeleteFunc(slices.Clone(c.aliases[words.Fold(value)]), func(name string) bool {
		return strings.EqualFold(name, value)
	})
}

// Holds reports whether name is that of a table, a column, a measure, a term
// or an alias. A bare number never is.
func (c *Catalog) Holds(name string) bool {
	if c.aliases[words.Fold(name)] == nil && c.terms()[termKey(name)] == nil {
		return false
	}
	_, err := units.Parse(name)
	return err != nil
}

// spaced returns an identifier as words.
func spaced(name string) string { return strings.ReplaceAll(units.Normalize(name), "_", " ") }
