package sqlguard_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-dev/meyer/ast"
	"github.com/sqlc-dev/meyer/parser"

	"github.com/readbackgo/readback-go/sqlguard"
)

func addSeeds(f *testing.F) {
	for _, name := range []string{"statements.txt", "denied.txt", "lineage.txt"} {
		for _, c := range readCases(f, name) {
			f.Add(c.sql)
		}
	}
}

// FuzzCheck holds that no text panics any guard, that a refusal is well formed,
// and that the SQL which would run is accepted in its turn.
func FuzzCheck(f *testing.F) {
	addSeeds(f)
	f.Add("SELECT amount.round(2) FROM deals")
	audited, err := os.ReadFile("internal/conformance/audit.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(audited)) {
		if fields := strings.SplitN(line, " | ", 3); len(fields) == 3 {
			f.Add(fields[2])
		}
	}
	guards := map[*sqlguard.Guard]*sqlguard.Guard{}
	for _, d := range dialects {
		plain, scoped := newGuard(f, sqlguard.Config{Dialect: d}), restricted(d, schema)
		scoped.Scopes = []sqlguard.Scope{{Table: "deals", Viewer: "rep", Where: "rep_id = :viewer.id"}, {Table: "reps", Viewer: "rep", All: true}}
		// Only a guard that has the schema can tell DuckDB's x.f(y) from a function of a schema x.
		guards[plain], guards[newGuard(f, scoped)] = plain, newGuard(f, sqlguard.Config{Dialect: d, Schema: schema})
	}
	f.Fuzz(func(t *testing.T, sql string) {
		for g, plain := range guards {
			q, err := g.CheckFor(rep, sql)
			if r, ok := err.(*sqlguard.Refusal); ok { //nolint:errorlint // it must be the Refusal itself
				if r.Offset < 0 || r.Offset > len(sql) || r.Message == "" || strings.Contains(r.Message, "guard failed") || r.Remedy == "" || q.SQL() != "" {
					t.Fatalf("%#v", r)
				}
				continue
			}
			for _, o := range q.Outputs() {
				_, _ = o.Unit(unitOfColumn)
				formula(o.Calculation())
			}
			q.Audit(t.Context(), agreeable{}, sqlguard.Result{Columns: make([]sqlguard.Column, len(q.Outputs()))})
			if _, err := plain.Check(q.SQL()); err != nil && codeOf(err) != "too_deep" {
				t.Fatalf("%s accepted, but not as it runs: %s: %v", q.Dialect(), q.SQL(), err)
			}
		}
	})
}

// FuzzAgainstMeyer holds that what the guard accepts is, in SQLite's own grammar,
// one SELECT over the same tables, or a syntax error.
func FuzzAgainstMeyer(f *testing.F) {
	addSeeds(f)
	g := newGuard(f, sqlguard.Config{Dialect: sqlguard.SQLite})
	f.Fuzz(func(t *testing.T, sql string) {
		q, err := g.Check(sql)
		if err != nil {
			return
		}
		for _, text := range []string{sql, q.SQL()} {
			statements, err := parser.ParseString(text)
			if err != nil {
				continue
			}
			if len(statements) != 1 {
				t.Fatalf("meyer reads %d statements", len(statements))
			}
			if _, ok := statements[0].(*ast.SelectStmt); !ok {
				t.Fatalf("meyer reads a %T", statements[0])
			}
			if got, want := nameSet(q.Tables()), nameSet(meyerTables(statements[0], nil)); !slices.Equal(got, want) {
				t.Fatalf("the guard reads tables %q, and meyer %q", got, want)
			}
		}
	})
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}

func nameSet(names []string) []string {
	for i := range names {
		names[i] = lowerASCII(names[i])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func meyerTables(node ast.Node, ctes []string) (tables []string) {
	var name *ast.QualifiedName
	switch n := node.(type) {
	case *ast.SelectStmt:
		for i := 0; n.With != nil && i < len(n.With.CTEs); i++ {
			ctes = append(slices.Clip(ctes), lowerASCII(n.With.CTEs[i].Name.Name))
		}
	case *ast.TableRef:
		if !n.HasArgs {
			name = n.Name
		}
	case *ast.InExpr:
		if !n.HasArgs {
			name = n.Table
		}
	}
	switch {
	case name != nil && name.Schema != nil:
		tables = append(tables, name.Schema.Name+"."+name.Name.Name)
	case name != nil && !slices.Contains(ctes, lowerASCII(name.Name.Name)):
		tables = append(tables, name.Name.Name)
	}
	for _, child := range node.Children() {
		tables = append(tables, meyerTables(child, ctes)...)
	}
	return tables
}
