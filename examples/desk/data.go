package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// data is what the desk answers from, and what it suggests trying.
type data struct {
	engine interface {
		sqlguard.Engine
		io.Closer
	}
	catalog *catalog.Spec
	viewers []persona
	starter starter
}

// A persona is a viewer that the page can switch to.
type persona struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Questions replace the starter's.
	Questions []string `json:"questions,omitempty"`
	viewer    readback.Viewer
}

// A starter fills the empty page.
type starter struct {
	Questions []string `json:"questions,omitempty"`
	SQL       string   `json:"sql,omitempty"`
	Draft     string   `json:"draft,omitempty"`
}

func openData(ctx context.Context, path, catalogPath string) (data, error) {
	if path == "" && catalogPath != "" {
		return data{}, errors.New("-catalog describes -data, which is not given")
	}
	if path == "" {
		return openSample(ctx)
	}
	d := data{catalog: &catalog.Spec{}}
	var err error
	if catalogPath != "" {
		if d.catalog, err = catalog.Load(catalogPath); err != nil {
			return data{}, err
		}
	}
	for _, v := range d.catalog.Viewers {
		d.viewers = append(d.viewers, persona{ID: v.ID, Label: strings.TrimSuffix(v.ID+" · "+cmp.Or(v.Tenant, v.Kind), " · "), viewer: v})
	}
	if d.viewers == nil {
		d.viewers = []persona{{ID: "guest", Label: "Guest"}}
	}
	d.engine, err = sqlite.Open(path)
	return d, err
}

func openSample(ctx context.Context) (data, error) {
	spec := sample.Catalog()
	for _, table := range []string{"reps", "deals"} {
		spec.Scopes = append(spec.Scopes,
			sqlguard.Scope{Table: table, Viewer: "analyst", All: true},
			sqlguard.Scope{Table: table, Viewer: "customer", Where: "tenant = :viewer.tenant"},
			sqlguard.Scope{Table: table, Viewer: "rep", Where: "rep_id = :viewer.id"})
	}
	engine, err := sample.Open(ctx)
	return data{
		engine:  engine,
		catalog: spec,
		viewers: []persona{
			{ID: "analyst", Label: "Analyst · every tenant", viewer: readback.Viewer{ID: "analyst", Kind: "analyst"}},
			{ID: "alder", Label: "Alder · its own rows", viewer: readback.Viewer{ID: "alder", Kind: "customer", Tenant: "alder"}},
			{ID: "birch", Label: "Birch · its own rows", viewer: readback.Viewer{ID: "birch", Kind: "customer", Tenant: "birch"}},
			{
				ID: "priya", Label: "Priya Nair · one rep", viewer: readback.Viewer{ID: "REP-01", Kind: "rep", Tenant: "alder"},
				Questions: []string{"What is my open pipeline?", "How am I tracking against quota?", "Show my won revenue by month in 2025"},
			},
		},
		starter: starter{
			Questions: []string{
				"What is quota attainment by segment?",
				"Show won revenue by month in 2025",
				"Top 5 reps by open pipeline",
				"How is Priya tracking against quota?",
				"Which reps are at risk?",
				"What will revenue be next year?",
			},
			SQL:   "SELECT segment, sum(amount_usd) AS won, count(*) AS deals\nFROM deals\nWHERE stage = 'Closed Won'\nGROUP BY segment",
			Draft: "Enterprise won $19.5M across 135 deals. Mid-Market won $7.6M, and SMB won 128 deals.",
		},
	}, err
}
