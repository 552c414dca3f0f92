package semantic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

// maxGroupings bounds how many dimensions one call may group by.
const maxGroupings = 3

var (
	orderParam = catalog.Param{Name: "order", Type: catalog.Text, Values: []string{"highest", "lowest"}, Description: "Which values come first."}
	limitParam = catalog.Param{Name: "limit", Type: catalog.Integer, Min: "1", Description: "The most rows to return."}
)

func (m *measure) groupings() []string { return Groupings((*catalog.Dataset)(m.dataset), *m.Measure) }

// A selection is the inner SELECT of an aggregate.
type selection struct {
	columns, names []string // in step
	where          []string
	groupBy        []string // positions
	sortBy         []string // positions that put the groups in a fixed order
}

// add appends a column, and returns its position.
func (s *selection) add(d dialect, expr, name string) string {
	s.columns, s.names = append(s.columns, expr+" AS "+d.quote(name)), append(s.names, d.quote(name))
	return strconv.Itoa(len(s.columns))
}

// aggregate returns the SQL of a call of a measure over a dataset.
func (b *binder) aggregate(ctx context.Context) (string, error) {
	var s selection
	if err := b.applyBand(); err != nil {
		return "", err
	}
	if err := b.narrow(ctx, &s); err != nil {
		return "", err
	}
	if err := b.group(&s); err != nil {
		return "", err
	}
	position := s.add(b.dialect, b.embeddable(b.measure.SQL), b.measure.Name)
	for _, name := range b.measure.Parts {
		part := b.catalog.measures[name]
		s.add(b.dialect, b.embeddable(part.SQL), name)
		b.describe(part)
	}
	sql := "SELECT " + strings.Join(s.columns, ", ") + " FROM " + b.rows() + clause("WHERE", " AND ", s.where) + clause("GROUP BY", ", ", s.groupBy)
	bounds, err := b.bounds()
	if err != nil {
		return "", err
	}
	if len(bounds) == 0 && len(s.groupBy) > 0 {
		bounds = []string{b.quote(b.measure.Name) + " IS NOT NULL"}
	}
	if len(bounds) > 0 {
		sql = "SELECT " + strings.Join(s.names, ", ") + " FROM (" + sql + ") AS grouped" + clause("WHERE", " AND ", bounds)
	}
	ending, err := b.orderAndLimit(position, s.sortBy)
	return sql + ending, err
}

func clause(keyword, separator string, terms []string) string {
	if len(terms) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(terms, separator)
}

func (b *binder) rows() string {
	d := b.measure.dataset
	if d.Table != "" {
		return b.catalog.tableSQL(b.dialect, d.Table)
	}
	return "(" + b.embeddable(d.SQL) + ") AS " + b.quote(d.Name)
}

func (b *binder) column(name string) string {
	return b.catalog.columnSQL(b.dialect, b.measure.dataset.Table, name)
}

// applyBand replaces the band argument by those that it stands for.
func (b *binder) applyBand() error {
	name, given, err := b.args.single("band", "")
	if err != nil || !given {
		return err
	}
	i := slices.IndexFunc(b.measure.Bands, func(band catalog.Band) bool { return band.Name == name })
	if i < 0 {
		return badArgument("band", errors.New(argument.OneOf(b.measure.bandNames())))
	}
	band := b.measure.Bands[i]
	for j, bound := range [...]string{band.Above, band.AtLeast, band.Below, band.AtMost} {
		arg := argument.Comparisons[j].Arg
		if b.args[arg] != nil {
			return badArgument(arg, errors.New("it cannot go with band"))
		}
		if bound != "" {
			b.args[arg] = []string{bound}
		}
	}
	if len(b.args["by"]) == 0 {
		b.args["by"] = []string{band.By}
	}
	b.title = append(b.title, spaced(band.Name))
	b.assume(band.Assumption)
	return nil
}

// narrow adds the conditions on rows: named filters, members and periods.
func (b *binder) narrow(ctx context.Context, s *selection) error {
	d := b.measure.dataset
	for _, name := range b.args["only"] {
		if !slices.Contains(d.filterNames(), name) {
			return badArgument("only", errors.New(argument.OneOf(d.filterNames())))
		}
	}
	for _, f := range d.Filters {
		if always := slices.Contains(b.measure.Only, f.Name); always || slices.Contains(b.args["only"], f.Name) {
			s.where = append(s.where, "("+b.embeddable(f.SQL)+")")
			if !always {
				b.title = append(b.title, spaced(f.Name))
			}
		}
	}
	for _, entity := range d.Dimensions {
		if len(b.args[entity]) == 0 {
			continue
		}
		keys, err := b.members(ctx, entity, b.args[entity])
		if err != nil {
			return err
		}
		marks := make([]string, len(keys))
		for i, key := range keys {
			marks[i] = b.bind(key)
		}
		s.where = append(s.where, b.column(b.catalog.entities[entity].Key)+" IN ("+strings.Join(marks, ", ")+")")
	}
	return b.narrowToPeriods(ctx, s)
}

func (b *binder) group(s *selection) error {
	by, groupings := b.args["by"], b.measure.groupings()
	for i, name := range by {
		if !slices.Contains(groupings, name) || slices.Index(by, name) < i || i >= maxGroupings {
			return badArgument("by", fmt.Errorf("up to %d, each once: %s", maxGroupings, argument.OneOf(groupings)))
		}
		if b.isGrain(name) {
			b.groupByTime(s, period.Grain(name))
		} else {
			b.groupByEntity(s, b.catalog.entities[name])
		}
		b.title = append(b.title, "by "+spaced(name))
	}
	return nil
}

func (b *binder) groupByEntity(s *selection, e *catalog.Entity) {
	keyName := e.Name
	if e.Label != e.Key {
		// A member whose name is spelled in two ways is still one group.
		label := "coalesce(max(" + b.column(e.Label) + "), " + b.asText(b.column(e.Key)) + ")"
		s.sortBy = append(s.sortBy, s.add(b.dialect, label, e.Name))
		keyName += argument.KeySuffix
	}
	position := s.add(b.dialect, b.column(e.Key), keyName)
	s.groupBy, s.sortBy = append(s.groupBy, position), append(s.sortBy, position)
	s.where = append(s.where, b.column(e.Key)+" IS NOT NULL")
	b.call.Roles[e.Name], b.call.Roles[keyName] = units.Key, units.Key
	b.call.Terms[e.Name] = slices.Clone(e.Synonyms)
}

// bounds returns the conditions on the measure's value.
func (b *binder) bounds() ([]string, error) {
	var conditions []string
	for _, comparison := range argument.Comparisons {
		bound, err := b.args.cell(catalog.Param{Name: comparison.Arg, Type: catalog.Number})
		if err != nil {
			return nil, err
		}
		if v, given := bound.Value(); given {
			conditions = append(conditions, b.quote(b.measure.Name)+" "+comparison.Op+" "+b.bind(bound))
			b.call.Assumed = append(b.call.Assumed, v)
			b.call.Filters = append(b.call.Filters, CallFilter{b.measure.Name, comparison.Op, []units.Cell{bound}, b.measure.unit})
		}
	}
	return conditions, nil
}

func (b *binder) orderAndLimit(valuePosition string, sortBy []string) (string, error) {
	order, err := b.args.cell(orderParam)
	if err != nil {
		return "", err
	}
	limit, err := b.args.cell(limitParam)
	if err != nil {
		return "", err
	}
	switch order.String() {
	case "highest":
		sortBy = slices.Insert(sortBy, 0, valuePosition+" DESC")
	case "lowest":
		sortBy = slices.Insert(sortBy, 0, valuePosition)
	}
	sql := clause("ORDER BY", ", ", sortBy)
	if n, given := limit.Value(); given {
		// Not every engine takes a parameter here. These digits are the parsed number's own.
		sql += " LIMIT " + n.String()
	}
	return sql, nil
}

func (m *measure) bandNames() []string {
	names := make([]string, len(m.Bands))
	for i, band := range m.Bands {
		names[i] = band.Name
	}
	return names
}

func (d *dataset) filterNames() []string {
	names := make([]string, len(d.Filters))
	for i, f := range d.Filters {
		names[i] = f.Name
	}
	return names
}
