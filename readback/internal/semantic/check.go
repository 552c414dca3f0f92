package semantic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/sqltext"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// Check lists what lacks a unit or a definition, fails the range check, or no
// longer matches the database; faults come first. It is for the host and not
// for a viewer: it runs the measures on every row, outside any scope. The error
// is for an engine that is unavailable.
func (c *Catalog) Check(ctx context.Context, engine sqlguard.Engine) ([]catalog.Problem, error) {
	config := c.GuardConfig(engine.Dialect())
	config.Scopes = nil
	config.AllowTables = slices.DeleteFunc(config.AllowTables, func(name string) bool { return !c.exists(name) })
	config.DenyColumns = slices.DeleteFunc(config.DenyColumns, func(name string) bool {
		dot := strings.LastIndexByte(name, '.')
		return !c.exists(name[:dot]) || c.table(name[:dot]).column(name[dot+1:]) == nil
	})
	guard, err := sqlguard.New(config)
	if err != nil {
		return nil, fmt.Errorf("catalog: %w", err)
	}
	k := &checker{Catalog: c, engine: engine, config: config, guard: guard}
	k.checkNames()
	k.checkScopes()
	for _, step := range []func(context.Context) error{k.checkColumns, k.checkEntities, k.checkMeasures} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(k.problems, func(a, b catalog.Problem) int { return cmp.Compare(kindOrder[a.Kind], kindOrder[b.Kind]) })
	return k.problems, nil
}

var kindOrder = map[catalog.ProblemKind]int{catalog.Mismatch: 0, catalog.OutOfRange: 1, catalog.NoUnit: 2, catalog.NoDefinition: 3}

type checker struct {
	*Catalog
	engine   sqlguard.Engine
	config   sqlguard.Config // with no scopes
	guard    *sqlguard.Guard
	paths    map[string]string // of each "table" and "table.column" that the spec describes
	problems []catalog.Problem
}

func (c *Catalog) exists(table string) bool { return c.table(table) != nil && c.table(table).exists }

func (k *checker) add(kind catalog.ProblemKind, path, subject, message string) {
	_, line := k.spec.Position(path)
	k.problems = append(k.problems, catalog.Problem{Kind: kind, Subject: subject, Message: message, Line: line})
}

func (k *checker) query(ctx context.Context, sql string, args ...units.Cell) (sqlguard.Result, error) {
	q, err := k.guard.Check(sql, args...)
	if err != nil {
		return sqlguard.Result{}, err
	}
	return k.engine.Run(ctx, q)
}

// failed records a statement's own fault, and returns any other error.
func (k *checker) failed(ctx context.Context, err error, path, subject string) error {
	if ctx.Err() != nil || errors.Is(err, sqlguard.ErrUnavailable) {
		return fmt.Errorf("checking %s: %w", subject, err)
	}
	k.add(catalog.Mismatch, path, subject, err.Error())
	return nil
}

func item(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

const noSuchTable = "the database has no such table"

func (k *checker) checkNames() {
	k.paths = map[string]string{}
	for i, name := range k.spec.AllowTables {
		if !k.exists(name) {
			k.add(catalog.Mismatch, item("allow_tables", i), name, noSuchTable)
		}
	}
	for i, said := range k.spec.Tables {
		path, t := item("tables", i), k.table(said.Name)
		if k.paths[t.Name] = path; !t.exists {
			k.add(catalog.Mismatch, path, said.Name, noSuchTable)
			continue
		}
		for j, column := range said.Columns {
			if info := t.column(column.Name); info != nil {
				k.paths[t.Name+"."+info.Name] = item(path+".columns", j)
			} else {
				k.add(catalog.Mismatch, item(path+".columns", j), said.Name+"."+column.Name, "the table has no such column")
			}
		}
	}
	for _, key := range k.strayKeys {
		k.add(catalog.Mismatch, key.path, key.table, key.message)
	}
	for i, d := range k.spec.Definitions {
		k.checkDefinition(item("definitions", i), "term "+d.Term, d.Text, d.Source)
	}
}

func (k *checker) checkDefinition(path, subject, definition, source string) {
	if text, _ := sourced(definition, source); text == "" {
		k.add(catalog.NoDefinition, path, subject, "it has no definition with a source")
	}
}

func (k *checker) checkScopes() {
	missing := func(s sqlguard.Scope) bool { return s.Table != "*" && !k.exists(s.Table) }
	for i, scope := range k.spec.Scopes {
		path, subject := item("scopes", i), "scope of "+scope.Table+" for "+scope.Viewer
		if missing(scope) {
			k.add(catalog.Mismatch, path, subject, noSuchTable)
		}
	}
	if slices.ContainsFunc(k.spec.Scopes, missing) {
		return
	}
	config := k.config
	config.Scopes = k.spec.Scopes
	if _, err := sqlguard.New(config); err != nil {
		k.add(catalog.Mismatch, "scopes", "scopes", err.Error())
	}
}

func (k *checker) checkColumns(ctx context.Context) error {
	for _, t := range k.tables {
		if !t.exists || !t.allowed {
			continue
		}
		k.checkDefinition(k.paths[t.Name], t.Name, t.Definition, t.Source)
		for _, column := range t.public().Columns {
			subject := t.Name + "." + column.Name
			k.checkDefinition(k.paths[subject], subject, column.Definition, column.Source)
			if sqltext.IsNumeric(column.Type) && !column.Unit.Known() && column.Role != units.Key && column.Role != units.Period {
				k.add(catalog.NoUnit, k.paths[subject], subject, "it has no unit, so figures from it are taken as written")
			}
			if column.CurrencyColumn != "" && t.column(column.CurrencyColumn) == nil {
				k.add(catalog.Mismatch, k.paths[subject], subject, "the table has no column "+column.CurrencyColumn+" for its currency")
			}
			if err := k.checkRange(ctx, t, column); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *checker) checkRange(ctx context.Context, t *table, column ColumnInfo) error {
	if d := column.Unit.Dimension(); d != units.Share && d != units.ShareDifference {
		return nil // no value is out of range, so spare the scan
	}
	d, subject := dialect(k.config.Dialect), t.Name+"."+column.Name
	result, err := k.query(ctx, fmt.Sprintf("SELECT min(%[1]s), max(%[1]s) FROM %[2]s", d.quote(column.Name), k.tableSQL(d, t.Name)))
	if err != nil {
		return k.failed(ctx, err, k.paths[subject], subject)
	}
	for _, row := range result.Rows {
		k.checkValues(k.paths[subject], subject, column.Unit, row...)
	}
	return nil
}

func (k *checker) checkValues(path, subject string, u units.Unit, cells ...units.Cell) {
	var least, greatest units.Value
	for _, cell := range cells {
		if v, _ := cell.Value(); v.Cmp(least) < 0 {
			least = v
		} else if v.Cmp(greatest) > 0 {
			greatest = v
		}
	}
	if err := units.CheckRange(u, least, greatest); err != nil {
		k.add(catalog.OutOfRange, path, subject, err.Error())
	}
}

func (k *checker) access() Access {
	calendar := k.Calendar()
	calendar.Now = time.Now()
	return Access{Dialect: k.config.Dialect, Calendar: calendar, Query: k.query}
}

func (k *checker) checkEntities(ctx context.Context) error {
	for i := range k.spec.Entities {
		path, e := item("entities", i), &k.spec.Entities[i]
		members, cut, err := k.readMembers(ctx, k.access(), e, "")
		if err != nil {
			if err := k.failed(ctx, err, path, "entity "+e.Name); err != nil {
				return err
			}
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(e.Aliases)) {
			if !cut && !slices.ContainsFunc(members, func(m listed) bool { return m.Key.String() == key }) {
				k.add(catalog.Mismatch, path+".aliases."+key, "entity "+e.Name, fmt.Sprintf("no row has the key %q, which has aliases", key))
			}
		}
	}
	return nil
}

func (k *checker) checkMeasures(ctx context.Context) error {
	tried := map[*dataset]bool{}
	for i, said := range k.spec.Measures {
		path, subject, m := item("measures", i), "measure "+said.Name, k.measures[said.Name]
		k.checkDefinition(path, subject, m.Definition, m.Source)
		result, err := k.try(ctx, m, arguments{})
		if err != nil {
			if err := k.failed(ctx, err, path+".sql", subject); err != nil {
				return err
			}
			continue
		}
		k.checkResult(path, m, result)
		if m.dataset != nil && !tried[m.dataset] {
			tried[m.dataset] = true
			if err := k.checkDataset(ctx, m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *checker) checkResult(path string, m *measure, result sqlguard.Result) {
	subject := "measure " + m.Name
	column := slices.IndexFunc(result.Columns, func(c sqlguard.Column) bool { return c.Name == m.Name })
	if column < 0 {
		k.add(catalog.Mismatch, path+".sql", subject, "its statement has no column named "+m.Name)
		return
	}
	var cells []units.Cell
	for _, row := range result.Rows {
		cells = append(cells, row[column])
	}
	k.checkValues(path+".unit", subject, m.unit, cells...)
}

// checkDataset tries each way of cutting the rows of a measure that works uncut.
func (k *checker) checkDataset(ctx context.Context, m *measure) error {
	var trials []arguments
	for _, grouping := range m.groupings() {
		trials = append(trials, arguments{"by": {grouping}, "limit": {"1"}})
	}
	for _, filter := range m.dataset.filterNames() {
		trials = append(trials, arguments{"only": {filter}})
	}
	path := item("datasets", slices.IndexFunc(k.spec.Datasets, func(d catalog.Dataset) bool { return d.Name == m.From }))
	for _, args := range trials {
		if _, err := k.try(ctx, m, args); err != nil {
			return k.failed(ctx, err, path, "dataset "+m.From)
		}
	}
	return nil
}

// try runs a measure, with a value of the right type for each required parameter.
func (k *checker) try(ctx context.Context, m *measure, args arguments) (sqlguard.Result, error) {
	b := k.newBinder(k.access(), m, args)
	for _, p := range m.Params {
		b.named[p.Name] = units.Cell{} // NULL is of every type
		if value, err := ruleOf(p).Read(p.Default); err == nil && p.Default != "" && k.entities[string(p.Type)] == nil {
			b.named[p.Name] = value
		}
	}
	call, err := b.complete(ctx)
	if err != nil {
		return sqlguard.Result{}, err
	}
	return k.query(ctx, call.SQL, call.Args...)
}
