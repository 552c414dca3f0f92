// Package dbt reads what a dbt project says of a database's tables: descriptions,
// keys and relationships, from its manifest or else from its schema files.
package dbt

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Project is the relations that dbt builds or reads.
type Project struct {
	// From is the file or folder that was read.
	From      string
	relations []*relation
}

// A relation is a model, a seed, a snapshot or a source's table.
type relation struct {
	name          string // as ref() has it, or "source.table"
	version       string
	superseded    bool // a later version is what ref() means
	isSource      bool
	schema, table string
	description   string
	columns       []column

	primaryKey []string
	uniqueKeys [][]string
	notNull    []string
	references []reference
}

// A column has the same keys in a manifest and in a schema file.
type column struct {
	Name, Description string
	Meta              map[string]any
	Config            struct{ Meta map[string]any }
	Constraints       []constraint
}

type constraint struct {
	Type      string
	Columns   []string
	To        string
	ToColumns []string `json:"to_columns" yaml:"to_columns"`
}

type reference struct {
	columns   []string
	to        string // ref('orders'), source('app', 'orders'), or once compiled a table's name
	toColumns []string
}

// arguments are those of the data tests that tell of keys.
type arguments struct {
	Column      string   `json:"column_name" yaml:"column_name"`
	Combination []string `json:"combination_of_columns" yaml:"combination_of_columns"`
	To, Field   string
	Model       string
}

// A testConfig can let a data test pass though some rows break it.
type testConfig struct {
	Severity, Where string
	ErrorIf         string `json:"error_if" yaml:"error_if"`
	Enabled         any    // false, or Jinja
}

func (c testConfig) holdsForEveryRow() bool {
	mustPass := slices.Contains([]string{"", "error"}, strings.ToLower(c.Severity)) && (c.Enabled == nil || c.Enabled == true)
	return mustPass && c.Where == "" && slices.Contains([]string{"", "!=0", ">0"}, strings.ReplaceAll(c.ErrorIf, " ", ""))
}

// Read reads a manifest, a schema file or a project's folder. In a folder it
// prefers the manifest, where dbt has resolved all aliases and Jinja.
func Read(path string) (*Project, error) {
	for _, name := range []string{"target/manifest.json", "manifest.json"} {
		if _, err := os.Stat(filepath.Join(path, name)); err == nil {
			path = filepath.Join(path, name)
			break
		}
	}
	p := &Project{From: path}
	read := p.readSchemaFiles
	if strings.EqualFold(filepath.Ext(path), ".json") {
		read = p.readManifest
	}
	if err := read(path); err != nil {
		return nil, fmt.Errorf("dbt: %w", err)
	}
	if len(p.relations) == 0 {
		return nil, fmt.Errorf("dbt: %s describes no model, seed, snapshot or source", path)
	}
	return p, nil
}

func (r *relation) addColumn(c column) {
	r.columns = append(r.columns, c)
	for _, k := range c.Constraints {
		k.Columns = []string{c.Name}
		r.addConstraint(k)
	}
}

func (r *relation) addConstraint(k constraint) {
	switch k.Type {
	case "primary_key":
		r.primaryKey = append(r.primaryKey, k.Columns...)
	case "unique":
		r.uniqueKeys = append(r.uniqueKeys, k.Columns)
	case "not_null":
		r.notNull = append(r.notNull, k.Columns...)
	case "foreign_key":
		r.references = append(r.references, reference{k.Columns, k.To, k.ToColumns})
	}
}

// addTest notes what a data test shows, if it is one of keys. Its name has no package.
func (r *relation) addTest(name string, a arguments, c testConfig) {
	switch {
	case !c.holdsForEveryRow():
	case name == "unique", name == "not_null":
		r.addConstraint(constraint{Type: name, Columns: []string{a.Column}})
	case name == "unique_combination_of_columns":
		r.addConstraint(constraint{Type: "unique", Columns: a.Combination})
	case name == "relationships":
		r.references = append(r.references, reference{[]string{a.Column}, a.To, []string{a.Field}})
	}
}

var (
	refCall    = regexp.MustCompile(`\bref\(\s*(?:['"][^'"]+['"]\s*,\s*)?['"]([^'"]+)['"]\s*(?:,\s*v(?:ersion)?\s*=\s*['"]?([^'")\s]+))?`)
	sourceCall = regexp.MustCompile(`\bsource\(\s*['"]([^'"]+)['"]\s*,\s*['"]([^'"]+)['"]`)
)

// find returns the one relation that a reference names, or nil.
func (p *Project) find(to string) *relation {
	table := unquoted(to[strings.LastIndexByte(to, '.')+1:])
	fits := func(r *relation) bool { return r.table == table }
	if m := sourceCall.FindStringSubmatch(to); m != nil {
		fits = func(r *relation) bool { return r.isSource && r.name == m[1]+"."+m[2] }
	} else if m := refCall.FindStringSubmatch(to); m != nil {
		fits = func(r *relation) bool {
			return r.name == m[1] && (m[2] == "" && !r.superseded || m[2] != "" && m[2] == r.version)
		}
	}
	i := slices.IndexFunc(p.relations, fits)
	if i < 0 || slices.ContainsFunc(p.relations[i+1:], fits) {
		return nil
	}
	return p.relations[i]
}

func unquoted(name string) string { return strings.Trim(name, "\"`") }
