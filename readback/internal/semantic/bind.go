package semantic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

// A Call is a measure with its arguments bound: a statement for the guard, and
// what is known of its result.
type Call struct {
	// Title says what the result is about: "open pipeline, for Sarah Chen, Q1 2026".
	Title string
	SQL   string
	Args  []units.Cell
	// Units, Roles and Terms describe result columns, by name. Terms are a
	// column's other names. A column that is not listed follows the SQL.
	Units map[string]units.Unit
	Roles map[string]units.Role
	Terms map[string][]string
	// Definition is the measure's, if it has a source.
	Definition  string
	Assumptions []string
	// Assumed holds the numbers among the arguments.
	Assumed []units.Value
	Filters []CallFilter
}

// A CallFilter is a condition that a call's arguments put on its result.
type CallFilter struct {
	Column string
	Op     string // =, in, between, <, <=, > or >=
	Values []units.Cell
	Unit   units.Unit
}

// Bind validates the arguments of a measure, and returns the statement that
// computes it. Equal calls give equal statements. [Catalog.MeasureSchema]
// describes the arguments: each is a Go scalar, a json.Number or a slice of
// them. One that names a member is looked up, as by [Catalog.Lookup].
func (c *Catalog) Bind(ctx context.Context, a Access, name string, args map[string]any) (Call, error) {
	m := c.measures[name]
	if m == nil {
		names := make([]string, len(c.spec.Measures))
		for i, m := range c.spec.Measures {
			names[i] = m.Name
		}
		return Call{}, fmt.Errorf("measure %w: %s", ErrNotFound, argument.OneOf(names))
	}
	given, err := readArguments(args, c.argumentNames(m))
	if err != nil {
		return Call{}, err
	}
	b := c.newBinder(a, m, given)
	assumptions, _ := ctx.Value(assumptionsKey{}).([]string)
	b.assume(assumptions...)
	if err := b.bindParams(ctx); err != nil {
		return Call{}, err
	}
	return b.complete(ctx)
}

type assumptionsKey struct{}

// Assuming adds to the assumptions of each measure that is bound in the context.
// It is for what only the whole answer shows, and no single call.
func Assuming(ctx context.Context, assumptions []string) context.Context {
	return context.WithValue(ctx, assumptionsKey{}, assumptions)
}

// A binder builds one Call.
type binder struct {
	*statement
	catalog *Catalog
	access  Access
	measure *measure
	args    arguments
	call    Call
	title   []string
	// instants is nil unless the dates have an offset, and the turn's zone is not UTC.
	instants *instants
}

func (c *Catalog) newBinder(a Access, m *measure, args arguments) *binder {
	b := &binder{statement: newStatement(a.Dialect), catalog: c, access: a, measure: m, args: args, title: []string{m.Label}}
	b.call = Call{Units: map[string]units.Unit{}, Roles: map[string]units.Role{}, Terms: map[string][]string{}}
	b.call.Definition, _ = sourced(m.Definition, m.Source)
	b.describe(m)
	return b
}

// complete builds the statement, once the parameters have their values.
func (b *binder) complete(ctx context.Context) (Call, error) {
	sql := b.embeddable(b.measure.SQL)
	if b.measure.dataset != nil {
		var err error
		if sql, err = b.aggregate(ctx); err != nil {
			return Call{}, err
		}
	}
	b.call.SQL, b.call.Args = b.finish(sql)
	b.call.Title = strings.Join(b.title, ", ")
	return b.call, nil
}

// describe records a measure that is a column of the result.
func (b *binder) describe(m *measure) {
	b.call.Terms[m.Name] = append([]string{m.Label}, m.Synonyms...)
	if m.Unit != textUnit {
		b.call.Roles[m.Name] = units.Measure
	}
	// A local currency is the source column's, so it has to follow the SQL.
	if m.Unit != textUnit && !m.unit.NeedsCurrency() {
		b.call.Units[m.Name] = m.unit
	}
	b.assume(m.Assumptions...)
}

func (b *binder) assume(assumptions ...string) {
	for _, assumption := range assumptions {
		if assumption = strings.TrimSpace(assumption); assumption != "" && !slices.Contains(b.call.Assumptions, assumption) {
			b.call.Assumptions = append(b.call.Assumptions, assumption)
		}
	}
}

func (b *binder) bindParams(ctx context.Context) error {
	for _, p := range b.measure.Params {
		cell, err := b.args.cell(p)
		if err != nil {
			return err
		}
		if cell.Kind() == units.Null {
			return badArgument(p.Name, errors.New("it is required"))
		}
		if b.catalog.entities[string(p.Type)] != nil {
			keys, err := b.members(ctx, string(p.Type), []string{cell.String()})
			if err != nil {
				return err
			}
			b.named[p.Name] = keys[0]
			continue
		}
		b.named[p.Name] = cell
		b.call.Filters = append(b.call.Filters, CallFilter{Column: p.Name, Op: "=", Values: []units.Cell{cell}})
		if v, ok := cell.Value(); ok {
			b.call.Assumed = append(b.call.Assumed, v)
		}
	}
	return nil
}

// members looks names up, records them as a filter, and returns their keys in order.
func (b *binder) members(ctx context.Context, entity string, names []string) ([]units.Cell, error) {
	var members []Member
	for _, name := range names {
		member, err := b.catalog.Lookup(ctx, b.access, entity, name)
		if err != nil {
			return nil, err
		}
		members = append(members, member)
	}
	slices.SortFunc(members, compareMembers)
	members = slices.CompactFunc(members, Member.Is)
	var keys, labelCells []units.Cell
	var labels []string
	for _, member := range members {
		keys, labels = append(keys, member.Key), append(labels, member.Label)
		labelCells = append(labelCells, units.TextCell(member.Label))
	}
	b.title = append(b.title, "for "+strings.Join(labels, " and "))
	b.filterOn(entity, labelCells)
	return keys, nil
}

func (b *binder) filterOn(column string, values []units.Cell) {
	op := "in"
	if len(values) == 1 {
		op = "="
	}
	b.call.Filters = append(b.call.Filters, CallFilter{Column: column, Op: op, Values: values})
}
