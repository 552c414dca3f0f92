package floor

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// context restates what narrows a plan, starting with subject if there is one:
// " for Delta in July 2024". It leaves out what the rows themselves will name.
func (p plan) context(subject string) string {
	text := ""
	if len(p.only) > 0 {
		text = " (" + spaced(join(p.only, "and")) + " only)"
	}
	if about := p.about(subject); len(about) > 0 {
		text += " for " + join(about, "and")
	}
	return text + p.when()
}

func (p plan) about(subject string) []string {
	var about []string
	if subject != "" {
		about = append(about, subject)
	}
	entities := slices.Sorted(maps.Keys(p.members))
	if p.topic.dataset != nil {
		entities = p.topic.dataset.Dimensions
	}
	for _, entity := range entities {
		var labels []string
		for _, m := range p.members[entity] {
			labels = append(labels, escape(m.Label))
		}
		switch isGrouped := slices.Contains(p.by, entity); {
		case len(labels) == 0, isGrouped && p.extreme == "":
		case len(labels) > 1 && !isGrouped:
			about = append(about, join(labels, "and")+" combined")
		case len(about) > 0:
			about = append(about, "the "+spaced(entity)+" "+join(labels, "and"))
		default:
			about = append(about, join(labels, "and"))
		}
	}
	return about
}

// when names the plan's period, unless its rows will, and which date of a row counted.
func (p plan) when() string {
	isOverTime := slices.ContainsFunc(p.by, isGrain)
	text := p.during()
	switch {
	case p.namesOnly && (len(p.periods) == 0 || !p.topic.isDated()):
		return ""
	case !p.topic.isDated() || len(p.periods) == 0 && !isOverTime:
		return text
	case isOverTime && p.extreme == "" && len(p.periods) != 1:
		text = ""
	case !isOverTime && len(p.periods) > 1:
		text += " combined"
	}
	if date := spaced(units.Normalize(p.topic.dataset.Date)); strings.HasSuffix(date, " date") && isPlain(date) {
		text += " (by " + date + ")"
	}
	return text
}

// during names the period of the plan's figures. It is "" where the catalog gives them none.
func (p plan) during() string {
	var periods []string
	for _, asked := range p.periods {
		periods = append(periods, p.calendar.Words(asked.Period))
	}
	if !p.topic.isDated() {
		fixed, ok := p.fixedPeriod()
		if !ok {
			return ""
		}
		periods = []string{p.calendar.Words(fixed)}
	}
	switch {
	case len(periods) == 0:
		return " over all time"
	case len(periods) == 1 && strings.Contains(periods[0], " to "):
		return " from " + periods[0]
	case p.topic.isDated() && p.periods[0].IsDay():
		return " on " + join(periods, "and")
	}
	return " in " + join(periods, "and")
}

func (p plan) fixedPeriod() (period.Period, bool) {
	switch {
	case p.topic.figure != nil:
		return p.calendar.Parse(p.topic.figure.Period)
	case p.topic.dataset != nil:
		return p.calendar.Parse(p.topic.dataset.Period)
	}
	return period.Period{}, false
}

// rowName names a row by its groups: "Delta, July 2024".
func (p plan) rowName(t table, row int) string {
	var names []string
	for _, dimension := range p.by {
		name := t.rows[row][t.column(dimension)].String()
		if whole, ok := p.calendar.Parse(name); ok && isGrain(dimension) {
			if !period.Grain(dimension).IsFiscal() {
				name = p.calendar.Words(whole)
			}
			if len(p.periods) > 0 && !slices.ContainsFunc(p.periods, func(s span) bool { return s.Contains(whole) }) {
				name += " (in part)"
			}
		}
		names = append(names, escape(name))
	}
	return strings.Join(names, ", ")
}

// writeValue writes one row as a sentence, and then its parts.
func (s *session) writeValue(p plan, t table, row int, context string) {
	text := "The " + p.topic.Label + context + verbFor(p.topic.Label) + s.cell(t, row, t.column(p.topic.Name)) + "."
	for _, part := range p.topic.parts {
		text += " The " + part.Label + p.during() + verbFor(part.Label) + s.cell(t, row, t.column(part.Name)) + "."
	}
	s.paragraph(text)
}

func (s *session) writeRows(p plan, t table, rows int) {
	for row := range rows {
		s.item(p.rowName(t, row) + ": " + s.cell(t, row, t.column(p.topic.Name)))
	}
	if rows == len(t.rows) {
		s.writeCut(t)
	}
}

func (s *session) writeCut(t table) {
	if t.Cut {
		s.paragraph("There are more rows than I can show.")
	}
}

func (s *session) writeGroups(p plan, t table) {
	if len(t.rows) == 1 && len(p.by) == 1 && !isGrain(p.by[0]) {
		s.writeValue(p, t, 0, p.context(p.rowName(t, 0)))
	} else {
		s.paragraph(capitalize(p.topic.Label) + p.context("") + ", by " + spaced(join(p.by, "and")) + ":")
		s.writeRows(p, t, len(t.rows))
	}
	if len(t.rows) == 2 && len(p.by) == 1 && (len(p.members[p.by[0]]) == 2 || len(p.periods) == 2 || len(p.periods) == 1 && isGrain(p.by[0])) {
		s.writeDifference(p, t)
	}
	s.writeAbsent(p, t)
}

func (s *session) writeDifference(p plan, t table) {
	larger, smaller, name := 0, 1, p.topic.Name
	if t.value(0, name).Cmp(t.value(1, name)) < 0 {
		larger, smaller = 1, 0
	}
	unit := t.Columns[t.column(name)].Unit
	unit, err := units.Difference(unit, unit)
	gap := t.value(larger, name).Sub(t.value(smaller, name))
	if err != nil || gap.IsZero() || unit.NeedsCurrency() {
		return
	}
	if points, err := units.Convert(gap, unit, units.Points); err == nil && unit.Dimension() == units.ShareDifference {
		gap, unit = points, units.Points
	}
	s.paragraph("The difference is " + s.claim(s.figure(gap, unit), cellName(t, larger, name)+" - "+cellName(t, smaller, name)) + ".")
}

// writeAbsent names the members that were asked about and have no row.
func (s *session) writeAbsent(p plan, t table) {
	var absent []string
	for _, dimension := range p.by {
		for _, m := range p.members[dimension] {
			if !anyRow(t, func(row int) bool { return t.rows[row][t.column(dimension)].String() == m.Label }) {
				absent = append(absent, escape(m.Label))
			}
		}
	}
	for _, asked := range p.periods {
		column := t.column(string(asked.grain()))
		isListed := func(row int) bool {
			named, _ := p.calendar.Parse(t.rows[row][column].String())
			return named.Overlaps(asked.Period)
		}
		if column >= 0 && len(p.periods) > 1 && !anyRow(t, isListed) {
			absent = append(absent, "some of the periods that you asked about")
			break
		}
	}
	if len(absent) > 0 && !t.Cut {
		s.paragraph("The data has no matching rows for " + join(absent, "or") + ".")
	}
}

// writeExtremes writes the first rows, and any that tie with the last of them.
func (s *session) writeExtremes(p plan, t table, ofTheRest bool) {
	rows, name := min(p.count, len(t.rows)), p.topic.Name
	for rows < len(t.rows) && t.value(rows, name).Equal(t.value(rows-1, name)) {
		rows++
	}
	among := ""
	if ofTheRest {
		among = ", of the rest"
	}
	s.paragraph(capitalize(p.order) + " " + p.topic.Label + p.context("") + ", by " + spaced(p.by[0]) + among + ":")
	s.writeRows(p, t, rows)
}

// writeThreshold lists the groups that meet a threshold, with their count and out of how many, where those are known.
func (s *session) writeThreshold(p plan, all, some table, bounds map[string]units.Value, ofTheRest bool) {
	noun, be, have := words.Plural(spaced(p.by[0])), "are", "have"
	if len(some.rows) == 1 {
		be, have = "is", "has"
	}
	var subject string
	switch {
	case some.Cut:
		subject = "More " + noun + " than I can count"
	case len(all.rows) == 1 && !ofTheRest && !p.counts:
		subject = p.rowName(some, 0)
	case all.Cut || ofTheRest:
		if len(some.rows) == 1 {
			noun = spaced(p.by[0])
		}
		if ofTheRest {
			noun = "other " + noun
		}
		subject = s.countOf(some, p) + " " + noun
	default:
		subject = s.countOf(some, p) + " of " + s.countOf(all, p) + " " + noun
	}
	predicate := have
	if p.band != nil {
		predicate = be + " " + spaced(p.band.Name) + ", with"
	}
	s.paragraph(subject + " " + predicate + " " + p.topic.Label + " " + s.condition(bounds, p.topic.unit) + p.context("") + ":")
	s.writeRows(p, some, len(some.rows))
}

func (s *session) countOf(t table, p plan) string {
	return s.claim(strconv.Itoa(len(t.rows)), "count("+t.ID+"."+p.topic.Name+")")
}

// condition writes thresholds: "below 70%".
func (s *session) condition(bounds map[string]units.Value, u units.Unit) string {
	var parts []string
	for _, arg := range []string{"above", "at_least", "below", "at_most"} {
		if v, ok := bounds[arg]; ok {
			parts = append(parts, spaced(arg)+" "+numeral.Format(v, u, s.locale))
		}
	}
	return join(parts, "and")
}

// writeNone answers a threshold that nothing meets, and shows what there is instead.
func (s *session) writeNone(p plan, all table) {
	verdict := "meets that threshold"
	if p.band != nil {
		verdict = "is " + spaced(p.band.Name)
	}
	switch members := p.members[p.by[0]]; {
	case len(members) == 1 && p.band != nil:
		s.paragraph(escape(members[0].Label) + " is not " + spaced(p.band.Name) + ".")
	case len(members) == 1:
		s.paragraph(escape(members[0].Label) + " does not meet that threshold.")
	case len(members) > 1:
		s.paragraph("None of them " + verdict + ".")
	default:
		s.paragraph("None. No " + spaced(p.by[0]) + " " + verdict + ".")
	}
	if len(all.rows) > maxListed && p.order != "" {
		p.count = 1
		s.writeExtremes(p, all, false)
		return
	}
	s.writeGroups(p, all)
}

func (s *session) writeNames(p plan, t table) {
	noun := spaced(p.by[0])
	if p.counts && !t.Cut {
		s.paragraph("The number of " + words.Plural(noun) + p.context("") + " is " + s.countOf(t, p) + ".")
		return
	}
	if len(t.rows) == 1 {
		s.paragraph("The " + noun + p.context("") + " is " + strings.TrimSuffix(p.rowName(t, 0), ".") + ".")
		return
	}
	s.paragraph(capitalize(words.Plural(noun)) + p.context("") + ":")
	for row := range t.rows {
		s.item(p.rowName(t, row))
	}
	s.writeCut(t)
}

// writeFacts writes the result of a whole statement: the measure's column, with
// the others to name each row if there are several.
func (s *session) writeFacts(p plan, t table) {
	value := t.column(p.topic.Name)
	if value < 0 {
		value = len(t.Columns) - 1
	}
	if len(t.rows) == 1 {
		s.paragraph("The " + p.topic.Label + p.context("") + " is: " + s.cell(t, 0, value))
		return
	}
	s.paragraph(capitalize(p.topic.Label) + p.context("") + ":")
	for row := range t.rows {
		var names []string
		for column := range t.Columns {
			if column != value {
				names = append(names, s.cell(t, row, column))
			}
		}
		s.item(strings.TrimPrefix(strings.Join(names, ", ")+": ", ": ") + s.cell(t, row, value))
	}
	s.writeCut(t)
}
