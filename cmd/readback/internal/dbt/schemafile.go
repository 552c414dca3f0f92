package dbt

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An entry is a model, a seed, a snapshot or a source's table in a schema file.
type entry struct {
	Name, Description, Identifier string
	Config                        struct{ Alias, Materialized string }
	Constraints                   []constraint
	Tests                         tests `yaml:",inline"`
	Columns                       []struct {
		Column column `yaml:",inline"`
		Tests  tests  `yaml:",inline"`
	}
}

// tests go by two names. Each is a name, or a name with its arguments and settings.
type tests struct {
	Tests     []yaml.Node
	DataTests []yaml.Node `yaml:"data_tests"`
}

// Folders and files of a project that hold no schema file of its own.
var (
	otherFolders = []string{"target", "logs", "dbt_packages", "dbt_modules", "node_modules", "venv"}
	otherFiles   = []string{"dbt_project", "profiles", "packages", "package-lock", "dependencies", "selectors"}
)

var (
	docsBlock = regexp.MustCompile(`(?s)\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs\s*-?%\}`)
	docCall   = regexp.MustCompile(`\{\{-?\s*doc\((?:\s*['"]\w+['"]\s*,)?\s*['"](\w+)['"]\s*\)\s*-?\}\}`)
)

func (p *Project) readSchemaFiles(root string) error {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	docs := map[string]string{}
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch ext := filepath.Ext(path); {
		case err != nil:
			return err
		case d.IsDir() && path != root && (d.Name()[0] == '.' || slices.Contains(otherFolders, d.Name())):
			return fs.SkipDir
		case d.IsDir():
		case ext == ".md":
			content, err := os.ReadFile(path)
			for _, m := range docsBlock.FindAllStringSubmatch(string(content), -1) {
				docs[m[1]] = strings.TrimSpace(m[2])
			}
			return err
		case (ext == ".yml" || ext == ".yaml") && !slices.Contains(otherFiles, strings.TrimSuffix(d.Name(), ext)):
			return p.readSchemaFile(path)
		}
		return nil
	})
	for _, r := range p.relations {
		r.description = rendered(r.description, docs)
		for i := range r.columns {
			r.columns[i].Description = rendered(r.columns[i].Description, docs)
		}
	}
	return err
}

// rendered puts docs blocks in their places. A description with any other Jinja is dropped.
func rendered(description string, docs map[string]string) string {
	description = docCall.ReplaceAllStringFunc(description, func(call string) string {
		return cmp.Or(docs[docCall.FindStringSubmatch(call)[1]], call)
	})
	if strings.Contains(description, "{{") || strings.Contains(description, "{%") {
		return ""
	}
	return description
}

func (p *Project) readSchemaFile(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file struct {
		Models, Seeds, Snapshots []entry
		Sources                  []struct {
			Name, Schema string
			Tables       []entry
		}
	}
	if err := yaml.Unmarshal(content, &file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, e := range slices.Concat(file.Models, file.Seeds, file.Snapshots) {
		if e.Config.Materialized != "ephemeral" {
			p.relations = append(p.relations, e.relation())
		}
	}
	for _, source := range file.Sources {
		for _, e := range source.Tables {
			r := e.relation()
			r.isSource, r.name, r.schema = true, source.Name+"."+e.Name, cmp.Or(source.Schema, source.Name)
			p.relations = append(p.relations, r)
		}
	}
	return nil
}

func (e entry) relation() *relation {
	r := &relation{name: e.Name, table: cmp.Or(e.Config.Alias, e.Identifier, e.Name), description: e.Description}
	for _, c := range e.Columns {
		r.addColumn(c.Column)
		c.Tests.addTo(r, c.Column.Name)
	}
	for _, k := range e.Constraints {
		r.addConstraint(k)
	}
	e.Tests.addTo(r, "")
	return r
}

// testBody holds arguments and settings where either an older or a newer dbt has them.
type testBody struct {
	Older       arguments  `yaml:",inline"`
	OlderConfig testConfig `yaml:",inline"`
	Arguments   *arguments
	Config      testConfig
}

func (t tests) addTo(r *relation, columnName string) {
	for _, test := range slices.Concat(t.Tests, t.DataTests) {
		byName := map[string]testBody{}
		if test.Kind == yaml.ScalarNode {
			byName[test.Value] = testBody{}
		} else if test.Decode(&byName) != nil {
			continue // a test of the project's own may take anything
		}
		for name, body := range byName {
			a := *cmp.Or(body.Arguments, &body.Older)
			if a.Column = cmp.Or(a.Column, body.Older.Column, columnName); body.OlderConfig.holdsForEveryRow() {
				r.addTest(name[strings.LastIndexByte(name, '.')+1:], a, body.Config)
			}
		}
	}
}
