package conformance

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A grammar expands each {rule} of a text by a random one of its alternatives.
type grammar map[string][]string

func (g grammar) expand(r *rand.Rand, text string) string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return text
	}
	rule, after, _ := strings.Cut(rest, "}")
	return before + g.expand(r, g[rule][r.IntN(len(g[rule]))]) + g.expand(r, after)
}

// scopedQueries reads @deals and @reps in every position that a table can take.
// Some conditions fail on a hidden row, if the engine ever tries one.
var scopedQueries = grammar{
	"query": {
		"SELECT {value} FROM {deals} d WHERE {condition}",
		"SELECT count(*), sum(d.amount), max(d.code) FROM {deals} d WHERE {condition}",
		"SELECT r.name, count(d.id) FROM @reps r {join} {deals} d ON d.rep = r.rep AND {condition} GROUP BY r.name",
		"SELECT d.id, r.name FROM {deals} d {join} @reps r USING (rep) WHERE {condition}",
		"SELECT r.name, (SELECT count(*) FROM {deals} d WHERE d.rep = r.rep AND {condition}) FROM @reps r",
		"SELECT r.name FROM @reps r WHERE NOT EXISTS (SELECT 1 FROM {deals} d WHERE d.rep = r.rep AND {condition})",
		"WITH picked AS (SELECT d.rep FROM {deals} d WHERE {condition}) SELECT rep FROM picked {set} SELECT rep FROM @reps",
		"SELECT d.tenant, count(*) FROM {deals} d GROUP BY d.tenant HAVING max({value}) >= (SELECT min(rep) FROM @reps)",
	},
	"deals": {
		"@deals", "@deals", "(SELECT * FROM @deals)", "(SELECT * FROM {deals} d WHERE {condition})",
		"(SELECT * FROM @deals UNION ALL SELECT * FROM @deals)",
	},
	"value": {"d.id", "d.amount", "d.id + (SELECT count(*) FROM @deals)", "CASE WHEN {condition} THEN d.id ELSE d.rep END"},
	"condition": {
		"d.amount > 100", "d.tenant <> 'acme'", "(d.id > 3 OR 1 = 1)", "d.code LIKE 'secret%'",
		"CAST(d.code AS DECIMAL(9)) > 10", "9000 / d.amount > 10",
		"d.id BETWEEN 2 AND 5", "d.code IS NULL", "d.rep NOT IN (2, 3)", "'20' <= d.code", "d.code IS NOT NULL", "({condition} AND {condition})",
		"d.rep IN (SELECT rep FROM @reps)", "({condition} OR {condition})", "NOT ({condition})",
	},
	"join": {"JOIN", "LEFT JOIN", "RIGHT JOIN"},
	"set":  {"UNION", "UNION ALL", "EXCEPT", "INTERSECT"},
}

// scopes compares what a viewer gets with a copy that holds only their rows.
func (s suite) scopes(t *testing.T) {
	open := s.guard(t)
	scoped := s.guard(t,
		sqlguard.Scope{Table: "deals", Viewer: "member", Where: "tenant = :viewer.tenant"},
		sqlguard.Scope{Table: "reps", Viewer: "member", Where: "tenant = :viewer.tenant"})
	acme := sqlguard.Viewer{ID: "1", Kind: "member", Tenant: "acme"}
	seenBy := func(v sqlguard.Viewer, text string) string {
		q, err := scoped.CheckFor(v, text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		r, err := s.engine.Run(t.Context(), q)
		if err != nil {
			t.Fatalf("%s: %v", q.SQL(), err)
		}
		return inAnyOrder(r)
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range s.Samples {
		text := scopedQueries.expand(random, "{query}")
		want := inAnyOrder(s.guarded(t, open, strings.ReplaceAll(text, "@", "own_")))
		if got := seenBy(acme, strings.ReplaceAll(text, "@", "")); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if got := seenBy(sqlguard.Viewer{ID: "1", Kind: "member", Tenant: `x\' OR ''='`}, "SELECT id FROM deals"); got != "" {
		t.Errorf("a tenant with SQL in its name sees deals %s", got)
	}
	for text, v := range map[string]sqlguard.Viewer{
		"SELECT * FROM big_deals": acme,
		"SELECT * FROM deals":     {},
		"SELECT * FROM reps":      {ID: "1", Kind: "stranger", Tenant: "acme"},
	} {
		if _, err := scoped.CheckFor(v, text); err == nil {
			t.Errorf("%s was accepted for %+v", text, v)
		}
	}
}

func inAnyOrder(r sqlguard.Result) string {
	rows := strings.Split(Format(r), "; ")
	slices.Sort(rows)
	return strings.Join(rows, "; ")
}
