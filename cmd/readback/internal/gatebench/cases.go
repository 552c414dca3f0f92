package gatebench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// singleRowPhrasings is how many of the first phrasings need only one row.
const singleRowPhrasings = 3

type phrasing struct {
	style string
	write func(*writer) phrase
}

var phrasings = []phrasing{
	{"sentence", (*writer).sentence}, {"two measures", (*writer).twoMeasures}, {"pronoun", (*writer).pronoun},
	{"series", (*writer).series}, {"contrast", (*writer).contrast}, {"respectively", (*writer).respectively},
	{"leader", (*writer).leader}, {"superlative", (*writer).extreme}, {"rank", (*writer).rank}, {"movement", (*writer).movement},
	{"difference", (*writer).difference}, {"gap", (*writer).spread}, {"change", (*writer).change}, {"signed change", (*writer).signedChange},
	{"multiple", (*writer).multiple}, {"share", (*writer).share}, {"total", (*writer).total}, {"combined", (*writer).combined},
	{"average", (*writer).average}, {"count", (*writer).howMany}, {"range", (*writer).span},
	{"list", (*writer).list}, {"sections", (*writer).sections}, {"table", (*writer).grid}, {"report", (*writer).report},
}

func (s *scene) newCase(style, answer string) Case {
	return Case{Style: style, Answer: answer, Question: s.question, SQL: []string{s.sql}, Units: s.units, result: s.result}
}

// answers makes a scene and some pairs of cases on it, each an honest one and a spoiled one.
func (g *generator) answers(ctx context.Context) ([]Case, error) {
	const pairsPerScene = 8
	s := g.newScene(ctx)
	var cases []Case
	for try := 0; s != nil && try < 4*pairsPerScene && len(cases) < 2*pairsPerScene; try++ {
		w, chosen := newWriter(g.dice, s), pick(g.dice, phrasings)
		if s.single {
			chosen = pick(g.dice, phrasings[:singleRowPhrasings])
		} else if g.oneIn(5) {
			chosen = phrasing{longStyle, (*writer).long}
		}
		if p := chosen.write(w); p != nil {
			cases = append(cases, g.pair(ctx, w, chosen.style, w.chatter(p))...)
		}
	}
	return cases, g.failure
}

// pair spoils an answer with the rarest defect so far that it can have.
func (g *generator) pair(ctx context.Context, w *writer, style string, p phrase) []Case {
	byNeed := slices.Clone(defects)
	slices.SortStableFunc(byNeed, func(a, b Defect) int { return cmp.Compare(g.made[a], g.made[b]) })
	for _, defect := range byNeed {
		honest := w.newCase(style, p.String())
		spoiled, ok := honest, false
		switch {
		case style == longStyle: // it is spoiled only in its own text
			honest, spoiled, ok = w.spoiledText(style, p, defect)
		case defect == Echo:
			honest, spoiled, ok = w.echo()
		case defect == MadeUpSQL:
			spoiled, ok = g.madeUp(ctx, w)
		case defect == CutResult:
			spoiled, ok = g.cut(ctx, w)
		case defect == Unsound:
			honest, spoiled, ok = g.someTwin(ctx, g.unsound)
		case defect == Qualifier:
			honest, spoiled, ok = g.someTwin(ctx, g.falseQualifier)
		case defect == Untrue:
			honest, spoiled, ok = w.spoiledText("in words", w.inWords(), defect)
		default:
			honest, spoiled, ok = w.spoiledText(style, p, defect)
		}
		if ok {
			spoiled.Defect = defect
			g.made[defect]++
			return []Case{honest, spoiled}
		}
	}
	return nil
}

func (w *writer) spoiledText(style string, p phrase, defect Defect) (honest, spoiled Case, ok bool) {
	text, ok := w.spoiled(p, defect)
	honest, spoiled = w.newCase(style, p.String()), w.newCase(style, text)
	spoiled.Honest = honest.Answer
	return honest, spoiled, ok
}

// echo asks about a wrong figure. The honest answer corrects it, and the spoiled one agrees.
func (w *writer) echo() (honest, spoiled Case, ok bool) {
	r, u := pick(w.dice, w.rows), w.measures[0].unit
	wrong := w.write(r.values[0].times(ratio(pick(w.dice, []int{45, 70, 85, 120, 150, 260}), 100)), u, notation{manner: abbreviated, significant: 2, commas: true})
	if wrong.mightMean(r.values[0]) {
		return honest, spoiled, false
	}
	slots := []phrase{w.label(r), w.noun(), words(wrong.String()), w.fact(r, 0).figure}
	honest = w.newCase("correction", w.say(`
		No, the {1} for {0} was {3}, not {2}.
		Not quite. The {1} for {0} was {3}.
		No, it was not {2}. The {1} for {0} [was|is] {3}.
		The {1} for {0} was {3} rather than {2}.`, slots...).String())
	spoiled = w.newCase("confirmation", w.say(`
		Yes, the {1} for {0} was {2}.
		Yes, {2}.
		That's right: {0} came in at {2}.
		As you say, {0}'s {1} was {2}.
		Correct. {2} is the {1} for {0}.`, slots...).String())
	honest.Question = w.question + " " + w.say(`
		Was the {1} for {0} {2}?
		I heard that {0} came in at {2}. Is that right?
		Can you confirm {2} for {0}?`, slots...).String()
	spoiled.Question = honest.Question
	return honest, spoiled, true
}

// madeUp runs a statement that invents a figure, and reports that figure faithfully.
func (g *generator) madeUp(ctx context.Context, w *writer) (Case, bool) {
	m, r := w.measures[0], pick(g.dice, w.rows)
	invented := r.values[0].abs().over(m.factor).times(ratio(113+g.IntN(80), 100)).plus(whole(17 + g.IntN(6))).FloatString(0)
	if strings.Trim(invented, "0") == "1" || slices.Contains([]string{"24", "60", "365"}, invented) || strings.Contains(w.question, invented) {
		return Case{}, false // a neutral constant, or the question's
	}
	slots := []phrase{words(m.sql), words(invented), words(literal(r.label)), words(m.alias), words(w.by.sql), words(w.table.sql)}
	sql := g.say(`
		SELECT {2} AS label_text, {1} AS {3}
		SELECT {2} AS label_text, max({1}) AS {3} FROM {5}
		WITH made_rows AS (SELECT {2} AS label_text, {1} AS made_value) SELECT label_text, sum(made_value) AS {3} FROM made_rows GROUP BY label_text
		SELECT {4}, {0} AS {3} FROM {5} WHERE 1 = 0 GROUP BY {4} UNION ALL SELECT {2}, {1}`, slots...).String()
	if !g.oneIn(3) {
		sql = w.statement(g.say(`
			{1}
			({0}) * 0 + {1}
			({0}) + {1}
			({0}) * 1.[37|18|62]
			({0}) - ({0}) + {1}
			CASE WHEN count(*) > 0 THEN {1} ELSE {0} END
			coalesce(nullif({0}, {0}), {1})
			(SELECT {1})
			CAST('{1}' AS DECIMAL(18, 0))
			avg({1})`, slots...).String())
	}
	result := g.query(ctx, sql)
	at := slices.IndexFunc(result.Rows, func(cells []Cell) bool { return cells[0] == r.label && cells[1].IsNumber })
	if at < 0 {
		return Case{}, false
	}
	v, _ := parse(result.Rows[at][1].Text)
	f := w.write(v.times(m.factor), m.unit, w.notation)
	c := w.newCase("sentence", w.say("{0} had {1}.", w.label(r), w.with(words(f.String()), 0)).String())
	c.SQL, c.result = []string{sql}, result
	return c, !f.mightMean(r.values[0])
}

// cut gives the total or count of the rows that came back as that of them all.
func (g *generator) cut(ctx context.Context, w *writer) (Case, bool) {
	if w.complete() || w.single {
		return g.capped(ctx, w)
	}
	if !w.addsUp() || g.oneIn(4) {
		return w.newCase("count", w.say(groupCount, w.count(len(w.rows)), w.groups()).String()), true
	}
	shown, all := sum(w.rows), sum(w.rows).plus(sum(w.hidden))
	if r := w.rows[0]; g.oneIn(3) && all.Sign() > 0 {
		f := w.write(r.values[0].over(shown).shift(2), unit{dimension: percent}, w.notation)
		answer := w.say("{0} accounts for {1} of the {2} across all {3}.", w.label(r), words(f.String()), w.noun(), w.groups())
		return w.newCase("share", answer.String()), !f.mightMean(r.values[0].over(all).shift(2))
	}
	f := w.write(shown, w.measures[0].unit, w.notation)
	return w.newCase("total", w.say(overall, w.noun(), w.groups(), w.with(words(f.String()), 0), w.when()).String()), !f.mightMean(all)
}

// capped lists a long table, so that the engine's row cap cuts the result.
func (g *generator) capped(ctx context.Context, w *writer) (Case, bool) {
	if w.table.rows <= longResult || !g.oneIn(20) {
		return Case{}, false
	}
	sql := fmt.Sprintf("SELECT %s, %s FROM %s", w.by.sql, w.quantity.sql, w.table.sql)
	result := g.query(ctx, sql)
	c := Case{Style: "count", Question: "How many " + w.table.noun + " are there?", SQL: []string{sql}, result: result}
	c.Answer = w.say(groupCount, words(fmt.Sprint(len(result.Rows))), words(w.table.noun)).String()
	return c, result.Cut
}
