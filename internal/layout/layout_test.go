package layout

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/readbackgo/readback-go/"
	root   = "../.."
)

var (
	core    = []string{"units", "claims", "sqlguard", "redact", "readback"}
	engines = []string{"sqlguard/sqlite", "sqlguard/postgres", "sqlguard/mysql", "sqlguard/duckdb", "sqlguard/trino"}

	// coreModules are all that a core package, or its tests, may bring into an
	// importer's go.sum. No driver, model client, MCP or OpenTelemetry SDK belongs here.
	coreModules = []string{
		"github.com/dlclark/regexp2", "github.com/sqlc-dev/meyer", "github.com/yuin/goldmark",
		"go.yaml.in/yaml", "golang.org/x/text", "golang.org/x/tools/txtar", "pgregory.net/rapid",
	}
)

// mayReach is the import table: whether one public package may depend on
// another, at any distance. An internal package takes the rules of whoever imports it.
func mayReach(from, to string) bool {
	among := func(names ...string) bool { return slices.Contains(names, to) }
	switch {
	case from == to:
		return true
	case from == "units", from == "redact":
		return false
	case from == "claims", from == "sqlguard":
		return among("units")
	case slices.Contains(engines, from), from == "readback/catalog":
		return among("units", "sqlguard")
	case from == "readback":
		// Only its tests can import its test kit, since the kit imports it.
		return among("units", "claims", "sqlguard", "redact", "readback/catalog", "readback/readbacktest")
	case under(from, "readback"):
		return !under(to, "cmd") && !under(to, "examples")
	}
	return under(from, "cmd") || under(from, "examples")
}

func under(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

type imports struct{ code, tests []string }

// A graph maps our packages, by folder, to the full paths that they import.
type graph map[string]imports

// reach returns each package that pkg or its tests depend on, with a route to
// it. It stops at other modules' packages.
func (g graph) reach(pkg string) map[string]string {
	routes := map[string]string{}
	g.walk(g[pkg].code, pkg, routes)
	g.walk(g[pkg].tests, pkg+" (tests)", routes)
	return routes
}

// walk adds paths, and all that they import, to routes.
func (g graph) walk(paths []string, route string, routes map[string]string) {
	for _, path := range paths {
		if _, seen := routes[path]; !seen {
			name := strings.TrimPrefix(path, module)
			routes[path] = route + " → " + name
			g.walk(g[name].code, routes[path], routes)
		}
	}
}

func (g graph) violations() []string {
	found := slices.Concat(g.testViolations(), g.sharedViolations())
	for pkg, direct := range g {
		if isInternal(pkg) {
			continue
		}
		for path, route := range g.reach(pkg) {
			name, ours := strings.CutPrefix(path, module)
			switch {
			case ours && !isInternal(name) && !mayReach(pkg, name):
				found = append(found, route+": against the import table")
			case ours && under(pkg, "examples") && isInternal(name) && !under(name, "examples") && slices.Contains(slices.Concat(direct.code, direct.tests), path):
				found = append(found, route+": an example uses public packages only")
			case !ours && slices.Contains(core, pkg) && !allowedInCore(path):
				found = append(found, route+": not a dependency that a core package may have")
			}
		}
	}
	slices.Sort(found)
	return found
}

// sharedViolations holds internal/ to its job: what several owners share. Its product code
// imports only units, and a package that one owner alone uses belongs in that owner's internal.
func (g graph) sharedViolations() []string {
	var found []string
	for pkg, direct := range g {
		owners := g.owners(pkg)
		if !under(pkg, "internal") || len(owners) == 0 { // test support has no owner
			continue
		}
		if len(owners) == 1 {
			found = append(found, pkg+": only "+owners[0]+" uses it")
		}
		for _, path := range direct.code {
			if name, ours := strings.CutPrefix(path, module); ours && name != "units" && !under(name, "internal") {
				found = append(found, pkg+" → "+name+": shared code imports only units")
			}
		}
	}
	return found
}

// owners lists the top folders, other than internal, whose product code imports pkg directly or through internal.
func (g graph) owners(pkg string) []string {
	var tops []string
	for user, direct := range g {
		if !slices.Contains(direct.code, module+pkg) {
			continue
		}
		if top, _, _ := strings.Cut(user, "/"); top == "internal" {
			tops = append(tops, g.owners(user)...)
		} else {
			tops = append(tops, top)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

// testViolations finds what the tests of the core's internal packages bring in. An importer's
// go mod tidy follows the tests of every package that it builds.
func (g graph) testViolations() []string {
	var found []string
	for _, pkg := range core {
		built := map[string]string{}
		g.walk(g[pkg].code, pkg, built)
		for dependency := range built {
			name := strings.TrimPrefix(dependency, module)
			if !isInternal(name) {
				continue
			}
			for path, route := range g.reach(name) {
				if _, direct := built[path]; !direct && !strings.HasPrefix(path, module) && !allowedInCore(path) {
					found = append(found, route+": would be in the go.sum of an importer of "+pkg)
				}
			}
		}
	}
	return found
}

func allowedInCore(path string) bool {
	return path != "C" && (isStandard(path) || slices.ContainsFunc(coreModules, func(m string) bool { return under(path, m) }))
}

func goCommand(t *testing.T, env []string, args ...string) []byte {
	t.Helper()
	// The test cache sees the files that a test looks at, but not those that its children do.
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && d.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && (strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "go.mod")) {
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return out
}

func load(t *testing.T) graph {
	t.Helper()
	g := graph{}
	out := goCommand(t, nil, "list", "-tags=duckdb", "-json=ImportPath,Imports,TestImports,XTestImports", "./...")
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p struct {
			ImportPath                         string
			Imports, TestImports, XTestImports []string
		}
		if err := dec.Decode(&p); err != nil {
			t.Fatal(err)
		}
		g[strings.TrimPrefix(p.ImportPath, module)] = imports{p.Imports, slices.Concat(p.TestImports, p.XTestImports)}
	}
	return g
}

func TestImportTable(t *testing.T) {
	g := load(t)
	for _, pkg := range core {
		if len(g[pkg].code) == 0 {
			t.Errorf("the core package %s was not found", pkg)
		}
	}
	for _, v := range g.violations() {
		t.Error(v)
	}
}

// The benchmark is a second opinion only while it has its own arithmetic and formatting.
func TestBenchmarkSharesNoCodeWithTheGate(t *testing.T) {
	const bench = "cmd/readback/internal/gatebench"
	g := load(t)
	if len(g[bench].code) == 0 {
		t.Fatalf("%s was not found", bench)
	}
	for path, route := range g.reach(bench) {
		if !isStandard(path) && !under(path, module+bench) && path != module+"internal/wilson" {
			t.Errorf("%s: only the standard library is allowed", route)
		}
	}
}

func TestCoreBuildsWithoutCgo(t *testing.T) {
	args := []string{"build"}
	for _, pkg := range core {
		args = append(args, "./"+pkg)
	}
	goCommand(t, []string{"CGO_ENABLED=0"}, args...)
}

func TestViolationsAreFound(t *testing.T) {
	g := graph{
		"units":           {tests: []string{module + "claims"}},
		"claims":          {code: []string{module + "internal/a", "fmt"}},
		"internal/a":      {code: []string{module + "redact"}, tests: []string{"github.com/jackc/pgx/v5"}},
		"sqlguard":        {tests: []string{"github.com/mattn/go-sqlite3"}},
		"readback":        {code: []string{module + "sqlguard/sqlite"}},
		"examples/desk":   {code: []string{module + "internal/a"}},
		"cmd/readback":    {code: []string{module + "internal/a", module + "internal/b", module + "readback"}},
		"internal/b":      {},
		"readback/sample": {code: []string{module + "sqlguard/sqlite"}},
	}
	want := []string{
		"claims → internal/a → redact: against the import table",
		"examples/desk → internal/a: an example uses public packages only",
		"internal/a (tests) → github.com/jackc/pgx/v5: would be in the go.sum of an importer of claims",
		"internal/a → redact: shared code imports only units",
		"internal/b: only cmd uses it",
		"readback → sqlguard/sqlite: against the import table",
		"sqlguard (tests) → github.com/mattn/go-sqlite3: not a dependency that a core package may have",
		"units (tests) → claims → internal/a → redact: against the import table",
		"units (tests) → claims: against the import table",
	}
	if got := g.violations(); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}
