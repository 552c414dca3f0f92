package dbt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
)

// A node is an entry of a manifest's nodes or sources.
type node struct {
	Type                      string `json:"resource_type"`
	Name, Schema, Description string
	Alias, Identifier         string
	Source                    string `json:"source_name"`
	Version                   any    // a number, a text or null
	Latest                    any    `json:"latest_version"`
	Columns                   map[string]column
	Constraints               []constraint
	Config                    struct {
		testConfig
		Materialized string
	}

	AttachedTo string `json:"attached_node"`
	Test       struct {
		Name   string
		Kwargs json.RawMessage // a test of the project's own may take anything
	} `json:"test_metadata"`
}

func (p *Project) readManifest(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest struct{ Nodes, Sources map[string]node }
	if err := json.Unmarshal(content, &manifest); err != nil {
		return fmt.Errorf("%s is not a manifest: %w", path, err)
	}
	nodes := map[string]node{}
	maps.Copy(nodes, manifest.Nodes)
	maps.Copy(nodes, manifest.Sources)
	ids, byID := slices.Sorted(maps.Keys(nodes)), map[string]*relation{}
	for _, id := range ids {
		n := nodes[id]
		if slices.Contains([]string{"model", "seed", "snapshot", "source"}, n.Type) && n.Config.Materialized != "ephemeral" {
			byID[id] = n.relation()
			p.relations = append(p.relations, byID[id])
		}
	}
	for _, id := range ids {
		n := nodes[id]
		var a arguments
		if n.Type != "test" || json.Unmarshal(n.Test.Kwargs, &a) != nil {
			continue
		}
		tested := byID[n.AttachedTo]
		if n.AttachedTo == "" { // as for a source
			tested = p.find(a.Model)
		}
		if tested != nil {
			tested.addTest(n.Test.Name, a, n.Config.testConfig)
		}
	}
	return nil
}

func (n node) relation() *relation {
	r := &relation{name: n.Name, schema: n.Schema, table: cmp.Or(n.Alias, n.Identifier, n.Name), description: n.Description}
	if r.isSource = n.Type == "source"; r.isSource {
		r.name = n.Source + "." + n.Name
	}
	if n.Version != nil {
		r.version = fmt.Sprint(n.Version)
		r.superseded = r.version != fmt.Sprint(n.Latest)
	}
	for _, name := range slices.Sorted(maps.Keys(n.Columns)) {
		r.addColumn(n.Columns[name])
	}
	for _, k := range n.Constraints {
		r.addConstraint(k)
	}
	return r
}
