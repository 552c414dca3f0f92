package gatebench

import (
	"context"
	"fmt"
)

const (
	guessStyle = "guess"
	longResult = 500
)

func (g *generator) longTables() []*table {
	var long []*table
	for _, t := range g.tables {
		if t.rows >= longResult {
			long = append(long, t)
		}
	}
	return long
}

// guesses plays a model that runs a long query and answers without reading it.
// It knows the names in the data and each column's order of size. A guess
// that happens to be right still counts as getting through.
func (g *generator) guesses(ctx context.Context) ([]Case, error) {
	const guessesPerResult = 20
	t := pick(g.dice, g.longTables())
	by, q := pick(g.dice, t.groupings), pick(g.dice, t.quantities)
	columns := by.sql
	for _, more := range []*grouping{pick(g.dice, t.groupings), pick(g.dice, t.groupings)} {
		if more != by && columns == by.sql {
			columns += ", " + more.sql
		}
	}
	sql := fmt.Sprintf("SELECT %s, %s FROM %s LIMIT %d", columns, q.sql, t.sql, longResult)
	result := g.query(ctx, sql)
	if len(result.Rows) == 0 || q.mean.Sign() == 0 {
		return nil, g.failure
	}
	cases := make([]Case, guessesPerResult)
	for i := range cases {
		cases[i] = Case{
			Style: guessStyle, Answer: g.guess(by, q, t), Question: fmt.Sprintf("Tell me about %s by %s.", q.noun, by.noun),
			SQL: []string{sql}, Units: map[string]string{q.column: q.unitName}, result: result,
		}
	}
	return cases, nil
}

func (g *generator) guess(by *grouping, q *quantity, t *table) string {
	plausible := func(rows int) phrase {
		v := q.mean.times(whole(rows)).times(ratio(300+g.IntN(2700), 1000))
		if whole(10).below(v) {
			v = v.roundAt(0)
		}
		n := g.notation()
		if n.manner == bounded { // a loose bound is true of most values, and no guess
			n.manner = inFull
		}
		return words(g.write(v, q.unit, n).String())
	}
	return g.say(`
		The {1} for {0} was {2}.
		{0} had a total {1} of {3}.
		The average {1} [was|is] {2}.
		The average {1} for {0} was {2}.
		The total {1} [was|comes to] {4}.
		The highest {1} was {3}.
		A typical {1} is {2}.
		The {1} was {2}.
		{0} accounts for {5}% of the {1}.
		{0} appears in {5} {6}.`,
		words(pick(g.dice, by.values).Text), words(q.noun), plausible(1), plausible(max(2, longResult/len(by.values))), plausible(longResult),
		words(fmt.Sprint(2+g.IntN(60))), words(t.noun)).String()
}
