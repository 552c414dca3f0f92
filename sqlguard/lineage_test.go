package sqlguard_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func verdict(o sqlguard.Output) string {
	if o.Origin != sqlguard.FromData {
		return "no evidence"
	}
	text := "data"
	for _, c := range o.Constants {
		text += " " + c.String()
	}
	return text
}

func last(outputs []sqlguard.Output) sqlguard.Output {
	if len(outputs) == 0 {
		return sqlguard.Output{}
	}
	return outputs[len(outputs)-1]
}

func TestOrigin(t *testing.T) {
	for _, c := range readCases(t, "lineage.txt") {
		q, err := newGuard(t, sqlguard.Config{Dialect: c.dialect, Schema: schema}).Check(c.sql)
		if got := verdict(last(q.Outputs())); err != nil || got != c.want {
			t.Errorf("%s\n\tgot %s, %v; want %s", c.sql, got, err, c.want)
		}
	}
}

func TestNothingIsLaunderedByHavingNoSchema(t *testing.T) {
	for _, c := range readCases(t, "lineage.txt") {
		q, err := newGuard(t, sqlguard.Config{Dialect: c.dialect}).Check(c.sql)
		if got := verdict(last(q.Outputs())); err != nil || c.want == "no evidence" && got != c.want {
			t.Errorf("%s\n\tgot %s, %v", c.sql, got, err)
		}
	}
}

func TestAYearOfCentsIsNoPercentage(t *testing.T) {
	q, err := newGuard(t, sqlguard.Config{Dialect: sqlguard.SQLite}).Check("SELECT sum(mrr_cents) * 12 / 100.0 FROM plans")
	if got := verdict(last(q.Outputs())); err != nil || got != "data" {
		t.Errorf("got %s, %v", got, err)
	}
}

func number(n int64) units.Cell { return units.NumberCell(units.Int(n)) }

func TestBoundParametersAreConstants(t *testing.T) {
	for _, c := range []struct {
		sql, want string
		args      []units.Cell
	}{
		{"SELECT ? FROM deals", "no evidence", []units.Cell{number(9000000)}},
		{"SELECT sum(amount) * ? + ? FROM deals", "no evidence", []units.Cell{number(0), number(9000000)}},
		{"SELECT sum(amount) * ?2 FROM deals WHERE id > ?1", "data 3", []units.Cell{number(0), number(3)}},
		{"SELECT sum(amount) / :k FROM deals WHERE id > :k", "data", []units.Cell{number(1000)}},
		{"postgres: SELECT coalesce(sum(amount), $1) FROM deals", "no evidence", []units.Cell{units.TextCell("9000000")}},
	} {
		if got := verdict(last(check(t, c.sql, c.args...).Outputs())); got != c.want {
			t.Errorf("%s: got %s, want %s", c.sql, got, c.want)
		}
	}
}

func TestOutputsOfARow(t *testing.T) {
	const union = `SELECT 'Real', sum(amount) FROM deals WHERE stage = 'won' UNION ALL SELECT 'Target', 9000000`
	text := units.TextCell
	for _, c := range []struct {
		sql  string
		row  []units.Cell
		want string
	}{
		{union, []units.Cell{text("Real"), number(5)}, "data"},
		{union, []units.Cell{text("Target"), number(9000000)}, "no evidence"},
		{"WITH u(k, v) AS (" + union + ") SELECT k, v FROM u ORDER BY 2", []units.Cell{text("Real"), number(5)}, "data"},
		{"SELECT sum(amount) FROM deals UNION SELECT 9000000", []units.Cell{number(5)}, "data"},
		{"SELECT sum(amount) FROM deals UNION SELECT 9000000", []units.Cell{number(9000000)}, "no evidence"},
		{"SELECT sum(amount) FROM deals UNION SELECT 4500000 * 2", []units.Cell{number(9000000)}, "no evidence"},
		{"SELECT stage, sum(amount) FROM deals GROUP BY 1 UNION SELECT 'Target', 42", []units.Cell{text("won"), number(5)}, "data"},
		{"SELECT stage, sum(amount) FROM deals GROUP BY 1 UNION SELECT 'Target', 42", []units.Cell{text("Target"), number(42)}, "no evidence"},
		{"SELECT count(*) + 9000000 FROM deals WHERE stage = 'none'", []units.Cell{number(9000000)}, "no evidence"},
		{"SELECT count(*) + 9000000 FROM deals", []units.Cell{number(9000060)}, "no evidence"},
		{"SELECT (count(*) + 9000000) / 1e6 FROM deals WHERE id < 0", []units.Cell{number(9)}, "no evidence"},
		{"SELECT printf('$%,d', count(*) + 9000000) FROM deals WHERE id < 0", []units.Cell{text("$9,000,000")}, "no evidence"},
		{"SELECT quota * 0.25 FROM reps", []units.Cell{number(250000)}, "data 0.25"},
		{"SELECT count(*) * 9000000 FROM deals WHERE id = 1", []units.Cell{number(9000000)}, "no evidence"},
		{"SELECT sum(amount) + 9000000 FROM deals", []units.Cell{number(13311000)}, "data 9000000"},
	} {
		if got := verdict(last(check(t, c.sql).OutputsOf(c.row))); got != c.want {
			t.Errorf("%s, row %v: got %s, want %s", c.sql, c.row, got, c.want)
		}
	}
	branch := check(t, union).OutputsOf([]units.Cell{text("Real"), number(5)})
	if got := describeFilters(branch[1].Filters); got != "stage = [won]" {
		t.Errorf("the branch's filters are %q", got)
	}
}

func unitOfColumn(s sqlguard.Source) units.Unit {
	u, _ := units.ParseUnit(map[string]string{
		"amount": "usd", "cost": "usd", "quota": "usd", "price": "usd_cents", "salary": "eur", "discount": "percent", "minutes": "minutes",
		"manager": "ms",
	}[s.Column])
	return u
}

func TestUnit(t *testing.T) {
	for expr, want := range map[string]string{
		"sum(amount) AS percent":                    "usd",
		"round(avg(coalesce(amount, 0)), 2)":        "usd",
		"count(amount)":                             "count",
		"sum(CASE WHEN id > 3 THEN 1 ELSE 0 END)":   "count",
		"sum(CASE WHEN id > 3 THEN cost END)":       "usd",
		"sum(amount * (id > 3))":                    "usd",
		"sum(amount) / 1e6":                         "usd_millions",
		"sum(price) / 100.0":                        "usd",
		"sum(amount) * 0.25":                        "usd",
		"sum(amount) * 0.1":                         "usd",
		"sum(amount) * 25 / 100":                    "usd",
		"sum(amount) / 100.0 * 25":                  "usd",
		"sum(amount) * 12":                          "usd",
		"sum(amount) * 12 / 100":                    "usd",
		"sum(amount) - 5000":                        "usd",
		"sum(amount * (1 - discount / 100.0))":      "usd",
		"sum(amount * discount / 100)":              "usd",
		"sum(minutes) / 60.0":                       "hours",
		"sum(amount) / count(*)":                    "usd_per_count",
		"1.0 * sum(cost) / sum(amount)":             "fraction",
		"100.0 * sum(cost) / sum(amount)":           "percent",
		"100.0 * sum(cost) / (sum(amount) * 1.1)":   "percent",
		"100.0 * sum(cost) * 3 / sum(amount)":       "percent",
		"(sum(amount) * 1.0 / sum(cost) - 1) * 100": "percent",
		"100 - 100.0 * sum(cost) / sum(amount)":     "percent",
		"100 - avg(discount)":                       "percent",
		"avg(id > 3)":                               "fraction",
		"100.0 * sum(id > 3) / count(*)":            "percent",
		"avg(CASE WHEN id > 3 THEN 100 ELSE 0 END)": "percent",
		"100.0 * max(id) / sum(id)":                 "percent",
		"max(discount) - min(discount)":             "points",
		"amount + minutes":                          "mismatch",
		"amount + price":                            "mismatch",
		"amount + salary":                           "mismatch",
		"coalesce(amount, salary)":                  "mismatch",
		"sum(price) / 100.0 * 12":                   "usd",
		"sum(price) / 100.0 * 12 / 100":             "usd",
		"sum(price) / 100.0 * 3":                    "usd",
		"sum(price) / 100.0 * 10":                   "usd",
		"sum(price) / 100.0 * 25 / 100":             "usd",
		"sum(price) / 100.0 * 0.1":                  "usd",
		"sum(price) * 0.1 / 100":                    "usd",
		"sum(price) / 100.0 / 10":                   "usd",
		"sum(price) * 0.1":                          "usd_cents",
		"sum(price * id) / 100.0 * 3":               "unknown",
		"round(1000.0 * cost / amount) / 10":        "percent",
		"avg(manager) / 60000.0":                    "minutes",
		"avg(manager) / 1000.0 / 60":                "minutes",

		"sum(json_extract(doc, '$.price')) / 100.0": "usd",
		"sum(CAST(doc ->> 'price' AS integer))":     "usd_cents",
		"doc -> '$[0]' ->> 'price'":                 "usd_cents",
		"doc -> 'price' ->> 'tier'":                 "unknown",

		// id and rep_id have no unit.
		"1.0 * sum(id) / sum(rep_id)":                     "unknown",
		"1.0 * sum(amount) / sum(rep_id)":                 "unknown",
		"100.0 * sum(id) / sum(rep_id)":                   "percent",
		"100.0 * sum(id) / count(*)":                      "percent",
		"100.0 * sum(price) / sum(id)":                    "percent",
		"sum(price) / 100.0 / sum(id) * 100":              "percent",
		"(1.0 * id / rep_id - 1) * 100":                   "percent",
		"100 * avg(1.0 * id / amount)":                    "percent",
		"100 * (1.0 * id / rep_id - 1.0 * id / cost)":     "points",
		"100.0 * id / rep_id - 100.0 * id / cost":         "points",
		"sum(price) / sum(id)":                            "unknown*0.01",
		"sum(id) / 100.0":                                 "unknown",
		"sum(id) / 100.0 * 12":                            "unknown",
		"sum(id) / 100.0 * 25":                            "unknown",
		"sum(id) * 25 / 100.0":                            "unknown",
		"sum(id) * 0.1":                                   "unknown",
		"sum(id) / 1000.0":                                "unknown_thousands",
		"sum(amount * (1 - id / 100.0)) / 1000":           "unknown_thousands",
		"avg(id) / 60000.0":                               "unknown",
		"avg(id) / 1000.0 / 60":                           "unknown",
		"(SELECT sum(id) UNION ALL SELECT avg(discount))": "unknown",

		"100 - amount": "mismatch",
	} {
		got, err := last(check(t, "SELECT "+expr+" FROM deals JOIN reps USING (rep_id)").Outputs()).Unit(unitOfColumn)
		wanted, _ := units.ParseUnit(want)
		if got != wanted || errors.Is(err, units.ErrMismatch) != (want == "mismatch") {
			t.Errorf("%s: got %v, %v; want %s", expr, got, err, want)
		}
	}
}

func describeFilters(filters []sqlguard.Filter) string {
	var parts []string
	for _, f := range filters {
		text := fmt.Sprintf("%s %s %s %s %v", f.Aggregate, f.Function, f.Source.Column, f.Op, f.Values)
		if f.Computed {
			text += " computed"
		}
		if f.Whole {
			text += " whole"
		}
		parts = append(parts, strings.Join(strings.Fields(text), " "))
	}
	return strings.Join(parts, "; ")
}

func TestFilters(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT 1 FROM deals WHERE stage = 'won' AND 5 < amount":                                       "stage = [won] whole; amount > [5] whole",
		"SELECT 1 FROM deals WHERE NOT amount >= -5 AND stage NOT LIKE 'C%'":                           "amount < [-5] whole; stage not like [C%] whole",
		"SELECT 1 FROM deals WHERE stage = 'a' OR stage = 'b'":                                         "stage in [a b] whole",
		"SELECT 1 FROM deals WHERE stage = 'a' OR amount BETWEEN 1 AND 2":                              "stage = [a]; amount between [1 2]",
		"SELECT 1 FROM deals WHERE NOT (stage = 'a' AND id = 1) AND note IS NOT NULL":                  "stage <> [a]; id <> [1]; note is not null [] whole",
		"SELECT 1 FROM deals WHERE strftime('%Y', closed) = '2024' AND amount > cost":                  "strftime closed = [2024] whole",
		"SELECT 1 FROM deals WHERE closed >= date('now', '-30 days')":                                  "closed >= [now -30 days] computed whole",
		"SELECT 1 FROM deals WHERE closed > (SELECT date(max(closed), '-7 days') FROM deals)":          "closed > [-7 days] computed whole",
		`SELECT 1 FROM deals WHERE stage = "won"`:                                                      "stage = [won] whole",
		"SELECT sum(amount) AS s FROM deals GROUP BY stage HAVING s > 9":                               "sum amount > [9] whole",
		"WITH w AS (SELECT * FROM deals WHERE stage = 'won') SELECT count(*) FROM w":                   "stage = [won] whole",
		"SELECT 1 FROM reps r LEFT JOIN deals d ON d.rep_id = r.rep_id AND stage = 'won'":              "stage = [won]",
		"SELECT 1 FROM deals WHERE rep_id IN (SELECT rep_id FROM reps WHERE region = 'W')":             "region = [W] whole",
		"SELECT 1 FROM deals WHERE rep_id NOT IN (SELECT rep_id FROM reps WHERE region = 'W')":         "region <> [W] whole",
		"SELECT 1 FROM reps WHERE rep_id NOT IN (SELECT rep_id FROM deals WHERE stage = 'won')":        "stage = [won]",
		"SELECT 1 FROM deals WHERE amount > (SELECT avg(quota) FROM reps WHERE region = 'W')":          "region = [W]",
		"SELECT CASE stage WHEN 'a' THEN 1 END FROM deals":                                             "stage = [a]",
		"postgres: SELECT 1 FROM deals WHERE extract(YEAR FROM closed) = ANY (ARRAY[1, 2])":            "year closed in [1 2] whole",
		"postgres: SELECT 1 FROM deals WHERE closed >= DATE '2024-01-01' AND id <> '3'::int":           "closed >= [2024-01-01] whole; id <> [3] whole",
		"SELECT 1 FROM (SELECT sum(cost) FROM deals WHERE id = 1), (SELECT 1 FROM deals WHERE id = 2)": "id = [1]; id = [2]",
	} {
		if got := describeFilters(check(t, sql).Filters()); got != want {
			t.Errorf("%s\n\tgot  %s\n\twant %s", sql, got, want)
		}
	}
}

func TestAColumnsOwnFilters(t *testing.T) {
	q := check(t, `SELECT sum(CASE WHEN stage = 'won' THEN amount ELSE 0 END), count(*) FILTER (WHERE stage = ?),
		(SELECT sum(quota) FROM reps WHERE region = 'W'), sum(CASE WHEN stage = 'x' THEN 0 ELSE cost END), sum(d.amount)
		FROM deals d WHERE id > 3`, units.TextCell("lost"))
	for i, want := range []string{"stage = [won]", "stage = [lost]", "region = [W]", "", ""} {
		if got := describeFilters(q.Outputs()[i].Filters); got != want {
			t.Errorf("column %d: got %q, want %q", i, got, want)
		}
	}
	q = check(t, `SELECT count(d.id), sum(quota) FROM reps r LEFT JOIN deals d ON d.rep_id = r.rep_id AND stage = 'won'`)
	if o := q.Outputs(); describeFilters(o[0].Filters) != "stage = [won]" || o[1].Filters != nil {
		t.Errorf("the filter of an outer join: got %+v", o)
	}
}

func TestOutputs(t *testing.T) {
	q := check(t, `WITH w AS (SELECT region AS r, amount - cost AS margin FROM deals JOIN reps USING (rep_id))
		SELECT r, round(sum(margin), 2) AS m, count(*), sum(sum(margin)) OVER () FROM w GROUP BY 1 ORDER BY m DESC LIMIT 3 OFFSET 1`)
	var got []string
	for _, o := range q.Outputs() {
		got = append(got, fmt.Sprintf("%s %v %s key=%t window=%t", o.Name, o.Sources, o.Aggregate, o.GroupKey, o.Window))
	}
	want := []string{
		"r [{ reps region}]  key=true window=false",
		"m [{ deals amount} { deals cost}] sum key=false window=false",
		"count(*) [{ deals } { reps }] count key=false window=false",
		"sum(sum(margin)) OVER () [{ deals amount} { deals cost}] sum key=false window=true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	n, limited := q.Limit()
	if got := fmt.Sprint(q.Tables(), n, limited, q.Offset(), q.Order(), q.Constants()); got != "[deals reps] 3 true 1 [{1 { deals amount} true}] [2 1 3]" {
		t.Errorf("got %s", got)
	}
}

func TestLimits(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT sum(amount) FROM deals":                                                          "0 false false",
		"SELECT id FROM deals LIMIT -1":                                                          "0 false false",
		"SELECT id FROM deals LIMIT (SELECT count(*) FROM reps)":                                 "0 true false",
		"SELECT * FROM (SELECT id FROM deals LIMIT 3) WHERE id > 1":                              "0 true false",
		"mysql: SELECT id FROM deals LIMIT 5, 10":                                                "10 true false",
		"postgres: SELECT id FROM deals FETCH FIRST ROW ONLY":                                    "1 true false",
		"SELECT * FROM (SELECT id FROM deals LIMIT 3) ORDER BY 1":                                "3 true false",
		"SELECT sum(amount) FROM (SELECT amount FROM deals LIMIT 3)":                             "0 false true",
		"SELECT count(*) FROM deals WHERE id IN (SELECT id FROM deals LIMIT 42)":                 "0 false true",
		"SELECT count(*) FROM deals WHERE rep_id = (SELECT rep_id FROM reps ORDER BY 1 LIMIT 1)": "0 false false",
		"trino: SELECT count(*) FROM deals TABLESAMPLE BERNOULLI (10)":                           "0 false true",
	} {
		q := check(t, sql)
		n, ok := q.Limit()
		if got := fmt.Sprint(n, ok, last(q.Outputs()).Partial); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func TestInnerLimits(t *testing.T) {
	q := check(t, `WITH a AS (SELECT id FROM deals LIMIT 3) SELECT count(*) FROM a, (SELECT 1 FROM reps LIMIT 3)
		WHERE id IN (SELECT id FROM deals LIMIT 42) LIMIT 5`)
	if got := q.InnerLimits(); !slices.Equal(got, []int{3, 42}) {
		t.Errorf("got %v", got)
	}
}

func TestStarOrderFollowsTheDialect(t *testing.T) {
	const sql = "SELECT * FROM (SELECT id, rep_id FROM deals) d JOIN payroll USING (rep_id)"
	for dialect, want := range map[string]string{"sqlite": "id rep_id salary", "postgres": "rep_id id salary"} {
		var names []string
		for _, o := range check(t, dialect+": "+sql).Outputs() {
			names = append(names, o.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s", dialect, got)
		}
	}
}

func TestWarnings(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT sum(cost) / sum(amount) FROM deals":                    "7/2",
		"SELECT sum(stage = 'won') / count(*) * 100.0 FROM deals":      "7/2",
		"SELECT a / 1000 FROM (SELECT max(amount) AS a FROM deals)":    "7/2",
		"SELECT amount * (25 / 100) FROM deals":                        "7/2",
		"postgres: SELECT 100 * count(closed) / count(*) FROM deals":   "7/2",
		"trino: SELECT sum(amount) / count(*) FROM deals":              "DOUBLE",
		"trino: SELECT 1.0 * sum(cost) / sum(amount) FROM deals":       "0.3",
		"trino: SELECT avg(price) FROM deals":                          "0.3",
		"SELECT 100.0 * sum(cost) / sum(amount) FROM deals":            "",
		"SELECT cast(cost AS REAL) / amount, avg(cost) / 2 FROM deals": "",
		"SELECT total(cost) / count(*), discount / 100 FROM deals":     "",
		"postgres: SELECT cost::numeric / amount FROM deals":           "",
		"duckdb: SELECT cost / amount, cost // amount FROM deals":      "",
		"mysql: SELECT cost / amount, cost DIV amount FROM deals":      "",
		"trino: SELECT cast(cost AS DOUBLE) / amount FROM deals":       "",
		"trino: SELECT 1e0 * cost / amount, avg(amount) FROM deals":    "",
	} {
		got := strings.Join(check(t, sql).Warnings(), "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q in it", sql, got, want)
		}
	}
}
