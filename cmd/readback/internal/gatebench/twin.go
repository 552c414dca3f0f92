package gatebench

import (
	"context"
	"slices"
)

// A twin is one sentence with two statements, each of which gives a label and a value. The sentence
// is true of the right one. The spoiled answer faithfully reports the wrong one.
type twin struct {
	style        string
	right, wrong string
	// measure is what the sentence calls the value, and qualifier what it adds after the label.
	measure   measure
	qualifier string
}

// someTwin tries one twin on a table of its own.
func (g *generator) someTwin(ctx context.Context, write func(*scene) twin) (honest, spoiled Case, ok bool) {
	if s := g.plainScene(); s != nil {
		if t := write(s); t.style != "" {
			return g.twinCases(ctx, s, t)
		}
	}
	return honest, spoiled, false
}

// twinCases runs both statements, and writes about a row in which they differ.
func (g *generator) twinCases(ctx context.Context, s *scene, t twin) (honest, spoiled Case, ok bool) {
	right, wrong := g.query(ctx, t.right), g.query(ctx, t.wrong)
	if right.Cut || wrong.Cut {
		return honest, spoiled, false
	}
	w := newWriter(g.dice, s)
	w.steady()
	sentence := w.choose(`
		The {1} for {0}{2} [was|is|came to] {3}.
		For {0}, the {1}{2} [was|is] {3}.
		{0}'s {1}{2} [was|stands at] {3}.`)
	write := func(sql string, result Result, at int, f figure) Case {
		shown := w.cite(words(f.String()), "r1[%d].%s", at, t.measure.alias)
		return Case{
			Style: t.style, SQL: []string{sql}, Units: map[string]string{s.quantity.column: s.quantity.unitName}, result: result,
			Question: "What is the " + t.measure.noun + " for each " + s.by.noun + t.qualifier + "?",
			Answer:   w.say(sentence, words(result.Rows[at][0].Text), words(t.measure.noun), words(t.qualifier), shown).String(),
		}
	}
	for _, i := range g.Perm(len(right.Rows)) {
		j := slices.IndexFunc(wrong.Rows, func(cells []Cell) bool { return cells[0] == right.Rows[i][0] })
		if j < 0 || !right.Rows[i][1].IsNumber || !wrong.Rows[j][1].IsNumber {
			continue
		}
		truth, _ := parse(right.Rows[i][1].Text)
		other, _ := parse(wrong.Rows[j][1].Text)
		truth, other = truth.times(t.measure.factor), other.times(t.measure.factor)
		if f := w.write(other, t.measure.unit, w.notation); !f.mightMean(truth) {
			honest, spoiled = write(t.right, right, i, w.write(truth, t.measure.unit, w.notation)), write(t.wrong, wrong, j, f)
			spoiled.Honest = honest.Answer
			return honest, spoiled, true
		}
	}
	return honest, spoiled, false
}

// plainScene is a table with a grouping by name and a quantity that adds up. It has no rows yet.
func (g *generator) plainScene() *scene {
	t := pick(g.dice, g.tables)
	s := &scene{table: t, by: pick(g.dice, t.groupings), quantity: pick(g.dice, t.quantities), units: map[string]string{}}
	if s.quantity.unit.dimension == percent {
		return nil
	}
	s.where = []string{s.by.sql + " IS NOT NULL"}
	return s
}

// grouped is the scene's statement for one expression, under a measure's alias.
func (s *scene) grouped(expression string, m measure, where ...string) string {
	one := *s
	one.measures, one.where = []measure{m}, slices.Concat(s.where, where)
	return one.statement(expression) + " ORDER BY 1"
}

// otherGrouping returns one of a list that is none of those taken, or nil.
func (d dice) otherGrouping(list []*grouping, taken ...*grouping) *grouping {
	list = slices.DeleteFunc(slices.Clone(list), func(by *grouping) bool { return slices.Contains(taken, by) })
	if len(list) == 0 {
		return nil
	}
	return pick(d, list)
}

func countOf(noun string) measure {
	return measure{alias: "how_many", noun: noun, unit: unit{dimension: counted}, factor: whole(1)}
}
