package sqlguard_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

func scopedGuard(t *testing.T, d sqlguard.Dialect) *sqlguard.Guard {
	return newGuard(t, sqlguard.Config{Dialect: d, Schema: schema, Scopes: []sqlguard.Scope{
		{Table: "deals", Viewer: "rep", Where: "rep_id = :viewer.id -- their own"},
		{Table: "deals", Viewer: "manager", Where: "rep_id IN (SELECT rep_id FROM reps WHERE region = :viewer.region)"},
		{Table: "reps", Viewer: "manager", All: true},
	}})
}

var rep = sqlguard.Viewer{Kind: "rep", ID: "7' OR '1"}

func TestScopeRewrite(t *testing.T) {
	const own = "(SELECT * FROM deals WHERE (rep_id = "
	for _, c := range []struct{ sql, want, args string }{
		{"SELECT :a FROM deals WHERE id = ?", "SELECT ?1 FROM " + own + "?3)) AS deals WHERE id = ?2", "[1 2 7' OR '1]"},
		{"postgres: SELECT $2 FROM deals d LIMIT $1", "SELECT $2 FROM " + own + "$3)) d LIMIT $1", "[1 2 7' OR '1]"},
		{"mysql: SELECT ? FROM deals d LIMIT ?", "SELECT ? FROM " + own + "?)) d LIMIT ?", "[1 7' OR '1 2]"},
		{"duckdb: SELECT $a FROM deals d LIMIT?", "SELECT $1 FROM " + own + "$3) LIMIT 4611686018427387903) d LIMIT $2", "[1 2 7' OR '1]"},
	} {
		dialect, sql := cutDialect(c.sql)
		q, err := scopedGuard(t, dialect).CheckFor(rep, sql, number(1), number(2))
		if err != nil || q.SQL() != c.want || fmt.Sprint(q.Args()) != c.args {
			t.Errorf("%s\n\tgot %s with %v, %v", c.sql, q.SQL(), q.Args(), err)
		}
		if got := fmt.Sprint(q.Scope(), q.Tables(), q.Viewer().Kind); got != "[deals: rep_id = :viewer.id] [deals]rep" {
			t.Errorf("%s: got %s", c.sql, got)
		}
	}
}

func TestScopesFailClosed(t *testing.T) {
	g := scopedGuard(t, sqlguard.SQLite)
	for name, c := range map[string]struct {
		viewer    sqlguard.Viewer
		sql, want string
	}{
		"no viewer":         {sqlguard.Viewer{}, "SELECT 1", "scope"},
		"unknown kind":      {sqlguard.Viewer{Kind: "admin", ID: "1"}, "SELECT 1 FROM deals", "scope"},
		"blank viewer":      {sqlguard.Viewer{Kind: "manager", ID: " "}, "SELECT 1 FROM reps", "scope"},
		"missing attribute": {sqlguard.Viewer{Kind: "manager", ID: "1"}, "SELECT 1 FROM deals", "scope"},
		"another's rule":    {rep, "SELECT 1 FROM reps", "scope"},
		"no rule":           {rep, "SELECT 1 FROM deals WHERE 1 IN payroll", "scope"},
		"unbound parameter": {rep, "SELECT ?1 FROM deals", "arguments"},
		"viewer parameter":  {rep, "SELECT :viewer.id FROM deals", "syntax"},
		"redefined true":    {rep, `SELECT 0 AS "true" FROM deals`, "unsupported"},
	} {
		if _, err := g.CheckFor(c.viewer, c.sql); codeOf(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestConditionsReachAScopedTable(t *testing.T) {
	cases, err := os.ReadFile("testdata/barriers.txt")
	if err != nil {
		t.Fatal(err)
	}
	summary := table("summary", "id integer")
	summary.View = true
	behindScope := regexp.MustCompile(`WHERE \(rep_id = 0\)(?: AND (.*?))??( LIMIT \d{19}| LIMIT -1 OFFSET 0| OFFSET 0)\)`)
	for line := range strings.Lines(string(cases)) {
		statement, want, ok := strings.Cut(strings.TrimSpace(line), " => ")
		if !ok {
			continue
		}
		if strings.HasPrefix(statement, "SELECT") || strings.HasPrefix(statement, "WITH") {
			statement = "postgres: " + statement
		}
		dialect, sql := cutDialect(statement)
		g := newGuard(t, sqlguard.Config{Dialect: dialect, Schema: append(slices.Clone(schema), summary), Scopes: []sqlguard.Scope{
			{Table: "deals", Viewer: "rep", Where: "rep_id = 0"}, {Table: "*", Viewer: "rep", All: true}, {Table: "summary", Viewer: "rep", All: true},
		}})
		var args []units.Cell
		if strings.ContainsAny(sql, "?$") {
			args = append(args, units.TextCell("2026-03-01"))
		}
		q, err := g.CheckFor(rep, sql, args...)
		got := "open"
		if match := behindScope.FindStringSubmatch(q.SQL()); match != nil {
			got = cmp.Or(match[1], "nothing")
		}
		if err != nil || got != want {
			t.Errorf("%s\n\tgot %s, %v", line, q.SQL(), err)
		}
	}
}

func TestOneRuleForEveryTable(t *testing.T) {
	view := table("by_rep", "rep_id integer")
	view.View = true
	config := sqlguard.Config{Dialect: sqlguard.SQLite, Schema: append(slices.Clone(schema), view, table("rates", "rate real"))}
	general := sqlguard.Scope{Table: "*", Viewer: "rep", Where: "rep_id = :viewer.id"}
	config.Scopes = []sqlguard.Scope{general, {Table: "payroll", Viewer: "rep", Where: "salary = 0"}}
	g := newGuard(t, config)
	if got := fmt.Sprint(g.Readable("rep"), g.Readable("boss")); got != "[deals reps payroll] []" {
		t.Errorf("readable: %s", got)
	}
	q, err := g.CheckFor(rep, "SELECT 1 FROM reps, payroll")
	if got := fmt.Sprint(q.Scope()); err != nil || got != "[reps: rep_id = :viewer.id payroll: salary = 0]" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, name := range []string{"rates", "by_rep"} {
		if _, err := g.CheckFor(rep, "SELECT 1 FROM "+name); codeOf(err) != "scope" {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for want, scopes := range map[string][]sqlguard.Scope{
		"fits no table":           {{Table: "*", Viewer: "rep", Where: "tennant = :viewer.tenant"}},
		"two such rules fit reps": {general, {Table: "*", Viewer: "rep", Where: "region = :viewer.region"}},
	} {
		config.Scopes = scopes
		if _, err := sqlguard.New(config); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
