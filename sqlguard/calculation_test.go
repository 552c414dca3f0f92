package sqlguard_test

import (
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// formula writes a Calculation as testdata/calculations.txt has it.
func formula(c sqlguard.Calculation) string {
	var args, filters []string
	for _, arg := range c.Args {
		args = append(args, formula(arg))
	}
	text := c.Op + "(" + c.Source.Table + strings.Join(args, ", ") + ")"
	switch c.Op {
	case "":
		text = "?"
	case "column", "field":
		text = c.Source.Column
	case "constant":
		text = c.Value.String()
	case "+", "-", "*", "/":
		text = "(" + strings.Join(args, " "+c.Op+" ") + ")"
	}
	if c.Distinct {
		text += " distinct"
	}
	if c.Window {
		text += " over"
	}
	for _, f := range c.Filters {
		filters = append(filters, comparison(f))
	}
	if filters != nil {
		text += "[" + strings.Join(filters, "; ") + "]"
	}
	return text
}

func comparison(f sqlguard.Filter) string {
	if f.Op == "" {
		return f.Source.Column + "?"
	}
	compared, with := f.Sides()
	compared.Filters = nil
	text := formula(compared) + " " + f.Op
	for _, c := range with {
		text += " " + formula(c)
	}
	return text
}

func TestCalculation(t *testing.T) {
	for _, c := range readCases(t, "calculations.txt") {
		q, err := newGuard(t, sqlguard.Config{Dialect: c.dialect, Schema: schema}).Check(c.sql)
		if got := formula(last(q.Outputs()).Calculation()); err != nil || got != c.want {
			t.Errorf("%s\n\tgot %s, %v; want %s", c.sql, got, err, c.want)
		}
	}
}

func TestCalculationOfABranch(t *testing.T) {
	args := []units.Cell{units.TextCell("won"), number(3)}
	q := check(t, `SELECT 'Won', sum(amount) FROM deals WHERE stage = ? UNION ALL SELECT 'Reps', count(*) * ? FROM reps`, args...)
	clear(args)
	for label, want := range map[string]string{
		"Won": "sum(amount)[stage = won]", "Reps": "(count(reps) * 3)", "Other": "union(sum(amount)[stage = won], (count(reps) * 3))",
	} {
		if got := formula(q.OutputsOf([]units.Cell{units.TextCell(label), number(5)})[1].Calculation()); got != want {
			t.Errorf("%s: got %s, want %s", label, got, want)
		}
	}
}

func TestADeclaredKeyTellsWhoseRowsAreCounted(t *testing.T) {
	flights, carriers := table("flights", "carrier text"), table("airlines", "carrier text")
	carriers.PrimaryKey = []string{"carrier"}
	g := newGuard(t, sqlguard.Config{Dialect: sqlguard.SQLite, Schema: []sqlguard.Table{flights, carriers}})
	q, err := g.Check("SELECT count(*) FROM airlines JOIN flights USING (carrier)")
	if got := formula(last(q.Outputs()).Calculation()); err != nil || got != "count(flights)" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSides(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT 1 FROM deals WHERE date('now', '-1 month') < created":                               "created > date(now, -1 month)",
		"SELECT 1 FROM deals WHERE id = 1 OR id = 2":                                                "id in 1 2",
		"postgres: SELECT 1 FROM deals WHERE created AT TIME ZONE 'UTC' > now() - interval '1' day": "timezone(UTC, created) > (now() - interval(1, day))",
	} {
		if got := comparison(check(t, sql).Filters()[0]); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func nodes(c sqlguard.Calculation) int {
	n := 1
	for _, arg := range c.Args {
		n += nodes(arg)
	}
	return n
}

func TestACalculationIsBounded(t *testing.T) {
	for _, step := range []string{"v + v", "v AND v", "CASE WHEN v THEN v ELSE -v END"} {
		if n := nodes(last(check(t, chain(100, "SELECT "+step+" AS v FROM @")).Outputs()).Calculation()); n > 1000 {
			t.Errorf("%s: %d nodes", step, n)
		}
	}
	if got := formula(sqlguard.Output{}.Calculation()); got != "?" {
		t.Errorf("the zero Output is %s", got)
	}
}
