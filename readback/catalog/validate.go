package catalog

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/yamlfile"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

// maxFaults bounds how many faults one error lists.
const maxFaults = 20

// A validator collects the faults of a spec.
type validator struct {
	spec   *Spec
	rules  *units.Rules
	faults []error

	entities map[string]*Entity
	datasets map[string]*Dataset
	measures map[string]*Measure
}

// Validate checks all that can be checked without a database. Each fault is a
// *[SpecError]. [Parse] and a new gate both call it.
func (s *Spec) Validate() error {
	if s == nil {
		return nil
	}
	k := &validator{spec: s}
	var err error
	if k.rules, err = units.NewRules(units.RulesConfig{Units: s.Units, Rules: s.Rules, NoDefaults: s.NoDefaultRules}); err != nil {
		if fault, ok := errors.AsType[*units.RuleError](err); ok {
			return s.fault(fault.Path, fault.Err)
		}
		return err
	}
	if v := s.Version; v != 0 {
		k.report("version", yamlfile.CheckVersion(v, fileVersion))
	}
	if _, err := time.Parse(time.DateOnly, s.AsOf); err != nil && s.AsOf != "" {
		k.failf("as_of", "want a date such as 2026-03-31")
	}
	if _, err := period.LoadZone(s.TimeZone); err != nil {
		k.report("time_zone", err)
	}
	if s.FiscalYearStart < 0 || s.FiscalYearStart > time.December {
		k.failf("fiscal_year_start", "want a month from 1 to 12")
	}
	k.scopes()
	k.describedTables()
	k.definitions()
	k.listEntities()
	k.published()
	k.listDatasets()
	k.listMeasures()
	return errors.Join(k.faults...)
}

func (s *Spec) fault(path string, err error) error {
	return &SpecError{File: s.file, Line: s.lines.Of(path), Path: path, Err: err}
}

func (k *validator) report(path string, err error) {
	if err != nil && len(k.faults) < maxFaults {
		k.faults = append(k.faults, k.spec.fault(path, err))
	}
}

func (k *validator) failf(path, format string, args ...any) {
	k.report(path, fmt.Errorf(format, args...))
}

func item(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// require reports a key of the item at path that has no value.
func (k *validator) require(path, key, value string) {
	if strings.TrimSpace(value) == "" {
		k.failf(path+"."+key, "%s is missing", key)
	}
}

// unique reports a name that is missing or already in seen, and adds it.
func (k *validator) unique(path, key, name string, seen map[string]bool) {
	k.require(path, key, name)
	if seen[strings.ToLower(name)] && name != "" {
		k.failf(path+"."+key, "%q is given twice", name)
	}
	seen[strings.ToLower(name)] = true
}

var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

// identifier is unique, for a name that also stands in SQL and JSON.
func (k *validator) identifier(path, name string, seen map[string]bool) {
	k.unique(path, "name", name, seen)
	if name != "" && !identifier.MatchString(name) {
		k.failf(path+".name", "%q is not a name of up to 48 lower-case letters, digits and underscores", name)
	}
}

func (k *validator) unit(path, name string) units.Unit {
	u, err := k.rules.ParseUnit(name)
	k.report(path+".unit", err)
	return u
}

func (k *validator) decimal(path, text string) units.Value {
	v, err := units.Parse(text)
	if err != nil {
		k.failf(path, "want a plain decimal such as 1250.5, not %q", text)
	}
	return v
}

func (k *validator) period(path, text string) {
	if _, ok := (period.Calendar{}).Parse(text); !ok && text != "" {
		k.failf(path+".period", "want a period such as 2026, 2026-Q1, 2026-03 or FY27-Q3")
	}
}

// known reports a name that is not a key of m.
func known[V any](k *validator, path, what, name string, m map[string]V) bool {
	_, ok := m[name]
	if !ok && len(k.faults) < maxFaults {
		k.failf(path, "unknown %s %q: %s", what, name, argument.OneOf(slices.Sorted(maps.Keys(m))))
	}
	return ok
}

func (k *validator) scopes() {
	kinds := map[string]bool{}
	seen := map[[2]string]bool{}
	for i, scope := range k.spec.Scopes {
		path, key := item("scopes", i), [2]string{strings.ToLower(scope.Table), scope.Viewer}
		k.require(path, "table", scope.Table)
		k.require(path, "viewer", scope.Viewer)
		if scope.All == (strings.TrimSpace(scope.Where) != "") {
			k.failf(path, `a scope needs either where or "all: true"`)
		}
		if seen[key] && scope.Table != "*" {
			k.failf(path, "%s already has a scope for %s", scope.Table, scope.Viewer)
		}
		seen[key], kinds[scope.Viewer] = true, true
	}
	ids := map[string]bool{}
	for i, viewer := range k.spec.Viewers {
		k.unique(item("viewers", i), "id", viewer.ID, ids)
		if len(kinds) > 0 {
			known(k, item("viewers", i)+".kind", "kind of viewer", viewer.Kind, kinds)
		}
	}
}

func (k *validator) describedTables() {
	tables := map[string]bool{}
	for i, t := range k.spec.Tables {
		tablePath, columns := item("tables", i), map[string]bool{}
		k.unique(tablePath, "name", t.Name, tables)
		k.keys(tablePath, t)
		for j, column := range t.Columns {
			path := item(tablePath+".columns", j)
			k.unique(path, "name", column.Name, columns)
			if k.unit(path, column.Unit).NeedsCurrency() != (column.Currency != "") {
				k.failf(path+".currency", "currency and a local unit, such as local_cents, go together")
			}
		}
	}
}

func (k *validator) definitions() {
	terms := map[string]bool{}
	for i, d := range k.spec.Definitions {
		k.unique(item("definitions", i), "term", d.Term, terms)
		k.require(item("definitions", i), "text", d.Text)
	}
	for i, group := range k.spec.Synonyms {
		if len(group) < 2 {
			k.failf(item("synonyms", i), "want a list of words that mean the same, such as [late, delayed]")
		}
	}
}

func (k *validator) listEntities() {
	k.entities = map[string]*Entity{}
	names := map[string]bool{}
	for i := range k.spec.Entities {
		path, e := item("entities", i), &k.spec.Entities[i]
		k.identifier(path, e.Name, names)
		if argument.IsReserved(e.Name) || slices.Contains(argument.Types, e.Name) {
			k.failf(path+".name", "%q has a meaning of its own in a call of a measure", e.Name)
		}
		k.require(path, "table", e.Table)
		k.require(path, "key", e.Key)
		k.entities[e.Name] = e
	}
}

func (k *validator) published() {
	names := map[string]bool{}
	for i, p := range k.spec.Published {
		path := item("published", i)
		k.identifier(path, p.Name, names)
		k.require(path, "source", p.Source)
		k.require(path, "unit", p.Unit)
		k.period(path, p.Period)
		k.unit(path, p.Unit)
		value := k.decimal(path+".value", p.Value)
		if p.Rounding == "" {
			continue
		}
		step := k.decimal(path+".rounding", p.Rounding)
		if steps, _ := value.Div(step); step.Sign() <= 0 || !steps.IsInt() {
			k.failf(path+".rounding", "%s is not rounded to %s", p.Value, p.Rounding)
		}
	}
}
