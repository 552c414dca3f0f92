package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// WithUnits returns a copy of spec, which may be nil, in which the columns of
// these names have these units in every table.
func WithUnits(spec *catalog.Spec, byColumn map[string]string) *catalog.Spec {
	if len(byColumn) == 0 {
		return spec
	}
	out := copyOf(spec)
	out.Rules = append(rulesFor(byColumn), out.Rules...)
	out.Tables = slices.Clone(out.Tables)
	for i, t := range out.Tables {
		out.Tables[i].Columns = slices.Clone(t.Columns)
		for j, c := range t.Columns {
			for name, unit := range byColumn {
				if strings.EqualFold(name, c.Name) {
					c.Unit, c.Currency, c.Role = unit, "", units.Measure
					out.Tables[i].Columns[j] = c
				}
			}
		}
	}
	return out
}

func copyOf(spec *catalog.Spec) *catalog.Spec {
	if spec == nil {
		return &catalog.Spec{}
	}
	return new(*spec)
}

func rulesFor(byColumn map[string]string) []units.Rule {
	var rules []units.Rule
	for _, column := range slices.Sorted(maps.Keys(byColumn)) {
		rules = append(rules, units.Rule{Column: "^" + units.Normalize(column) + "$", Unit: byColumn[column]})
	}
	return rules
}

// Viewer returns the catalog's viewer with that id, or for "" the zero Viewer.
func (w *Warehouse) Viewer(id string) (sqlguard.Viewer, error) {
	var known []string
	for _, v := range copyOf(w.Catalog).Viewers {
		if v.ID == id {
			return v, nil
		}
		known = append(known, v.ID)
	}
	if id == "" {
		return sqlguard.Viewer{}, nil
	}
	return sqlguard.Viewer{}, fmt.Errorf("the catalog has no viewer %q; it lists %q", id, known)
}
