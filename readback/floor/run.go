package floor

import (
	"context"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/units"
)

// A table is a result, with its rows at hand.
type table struct {
	readback.Result
	rows [][]units.Cell
}

func (t table) column(name string) int {
	return slices.IndexFunc(t.Columns, func(c readback.Column) bool { return c.Name == name })
}

func (t table) value(row int, name string) units.Value {
	v, _ := t.rows[row][t.column(name)].Value()
	return v
}

func (s *session) run(ctx context.Context, p plan) error {
	if p.topic.figure != nil {
		return s.runPublished(ctx, p)
	}
	all, err := s.call(ctx, p, p.arguments())
	if err != nil {
		return err
	}
	switch {
	case p.mixesCurrencies(all):
		return unanswerable("The amounts may be in several currencies, which I cannot add or compare. Name the currency.")
	case p.band != nil || len(p.bounds) > 0:
		return s.runThreshold(ctx, p, all)
	case p.topic.dataset == nil:
		s.writeFacts(p, all)
	case p.namesOnly:
		s.writeNames(p, all)
	case len(p.by) == 0:
		s.writeValue(p, all, 0, p.context(""))
	case p.extreme != "":
		hasEmpty := false
		if p.order == lowest {
			hasEmpty, err = s.runEmptyGroups(ctx, p, all)
		}
		s.writeExtremes(p, all, hasEmpty)
	default:
		s.writeGroups(p, all)
	}
	return err
}

// mixesCurrencies reports whether the answer would add or rank amounts of no one currency.
func (p plan) mixesCurrencies(t table) bool {
	column := t.column(p.topic.Name)
	if column < 0 || !p.topic.unit.NeedsCurrency() {
		return false
	}
	unit, picks := t.Columns[column].Unit, p.extreme != "" || p.band != nil || len(p.bounds) > 0
	return !unit.Known() || unit.NeedsCurrency() && (picks || len(p.by) == 0)
}

func (s *session) call(ctx context.Context, p plan, args map[string]any) (table, error) {
	result, err := s.turn.Measure(ctx, p.topic.Name, args)
	if err != nil {
		return table{}, err
	}
	t := table{result, result.Rows()}
	switch isEmpty := result.Stamp == readback.StampCannotVerify; {
	case isEmpty && p.topic.dataset == nil:
		return table{}, s.noFact(ctx, p)
	case isEmpty, p.topic.dataset != nil && t.column(p.topic.Name) < 0:
		return table{}, p.noRows()
	}
	return t, nil
}

// arguments returns the call for a plan, before any threshold.
func (p plan) arguments() map[string]any {
	args := map[string]any{}
	for entity, members := range p.members {
		var keys []string
		for _, m := range members {
			keys = append(keys, m.Key.String())
		}
		if p.topic.dataset != nil {
			args[entity] = keys
		}
		for _, param := range p.topic.Params {
			if string(param.Type) == entity && p.topic.dataset == nil {
				args[param.Name] = keys[0]
			}
		}
	}
	var periods []string
	for _, asked := range p.periods {
		periods = append(periods, asked.String())
	}
	for name, list := range map[string][]string{"by": p.by, "only": p.only, "period": periods} {
		if len(list) > 0 && (name != "period" || p.topic.isDated()) {
			args[name] = list
		}
	}
	if p.order != "" && p.topic.dataset != nil {
		args["order"] = p.order
	}
	return args
}

// runThreshold calls the measure again with the threshold, so that the count
// of those that meet it has a statement of its own.
func (s *session) runThreshold(ctx context.Context, p plan, all table) error {
	bounds, err := p.boundArguments()
	if err != nil {
		return err
	}
	args := p.arguments()
	if p.band != nil {
		args["band"] = p.band.Name
	} else {
		for arg, v := range bounds {
			args[arg] = v
		}
	}
	hasEmpty := false
	if meets(units.Value{}, bounds) {
		if hasEmpty, err = s.runEmptyGroups(ctx, p, all); err != nil {
			return err
		}
	}
	// No row would read as "cannot verify", where the truth is "none".
	if noneMeets(p, all, bounds) {
		if !hasEmpty {
			s.writeNone(p, all)
		}
		return nil
	}
	some, err := s.call(ctx, p, args)
	if err != nil {
		return err
	}
	s.writeThreshold(p, all, some, bounds, hasEmpty)
	return nil
}

// noneMeets reports whether the rows show that no group meets the bounds. Rows that
// are cut show it only if they are the highest, and the highest falls short.
func noneMeets(p plan, all table, bounds map[string]units.Value) bool {
	if !all.Cut {
		return !anyRow(all, func(row int) bool { return meets(all.value(row, p.topic.Name), bounds) })
	}
	lower := maps.Clone(bounds)
	maps.DeleteFunc(lower, func(arg string, _ units.Value) bool { return arg == "below" || arg == "at_most" })
	return p.order == highest && !meets(all.value(0, p.topic.Name), lower)
}

// runEmptyGroups names the members that a filter leaves with no rows at all. They
// are missing from the result, though "the fewest lost deals" is really theirs.
func (s *session) runEmptyGroups(ctx context.Context, p plan, result table) (found bool, err error) {
	isFiltered := len(p.only)+len(p.topic.Only) > 0 || p.topic.isDated() && len(p.periods) > 0
	// An entity that is sized by these rows is made of them: a closed deal is no open deal of nought.
	if !isFiltered || isShare(p.topic.unit) || isGrain(p.by[0]) || p.topic.hasRowsOf(s.measure(s.entities[p.by[0]].Size)) {
		return false, nil
	}
	i := slices.IndexFunc(s.topics, func(t *topic) bool {
		return p.topic.hasRowsOf(t) && len(t.Only) == 0 && t.unit == units.Count && slices.Equal(t.dataset.Dimensions, p.topic.dataset.Dimensions)
	})
	if i < 0 || result.Cut {
		s.paragraph(capitalize(words.Plural(spaced(p.by[0]))) + " with no matching rows are left out.")
		return true, nil
	}
	census := plan{topic: s.topics[i], shape: shape{calendar: p.calendar, members: p.members, by: p.by}}
	everyone, err := s.call(ctx, census, census.arguments())
	if err != nil {
		return false, err
	}
	present := map[string]bool{}
	for row := range result.rows {
		present[p.rowName(result, row)] = true
	}
	var empty []string
	for row := range everyone.rows {
		if name := p.rowName(everyone, row); !present[name] {
			empty = append(empty, name)
		}
	}
	if len(empty) > 0 {
		s.paragraph("Nothing counts toward the " + p.topic.Label + p.context("") + " for " + join(empty, "or") + ".")
	}
	return len(empty) > 0, nil
}

func (t *topic) hasRowsOf(other *topic) bool {
	return other != nil && other.dataset != nil && other.dataset.SQL == t.dataset.SQL && other.dataset.Table == t.dataset.Table
}

func anyRow(t table, test func(row int) bool) bool {
	for row := range t.rows {
		if test(row) {
			return true
		}
	}
	return false
}

func meets(v units.Value, bounds map[string]units.Value) bool {
	for arg, bound := range bounds {
		order := v.Cmp(bound)
		if !map[string]bool{"above": order > 0, "at_least": order >= 0, "below": order < 0, "at_most": order <= 0}[arg] {
			return false
		}
	}
	return true
}

func (s *session) runPublished(ctx context.Context, p plan) error {
	result, err := s.turn.Published(ctx, p.topic.Name)
	if err != nil {
		return err
	}
	figure, when := p.topic.figure, ""
	if published, ok := s.calendar.Parse(figure.Period); ok {
		when = " for " + s.calendar.Words(published)
	}
	text := s.claim(s.rounded(figure.Value, figure.Step, figure.Unit), result.ID+"[0]."+figure.Name)
	s.paragraph(capitalize(figure.Label) + when + ", as published, is " + text + ".")
	if isPlain(figure.Source) {
		s.paragraph("Source: " + figure.Source)
	}
	return nil
}
