package semantic

import (
	"cmp"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/units"
)

// textUnit is the Unit of a measure that is a fact, and no figure.
const textUnit = "text"

// A measure is a [catalog.Measure] with its names resolved.
type measure struct {
	*catalog.Measure
	unit    units.Unit
	dataset *dataset // nil for a whole statement
}

type dataset catalog.Dataset

func (d *dataset) isDated() bool { return d.Date != "" || d.Year != "" }

// resolve fills in the defaults of a valid spec, and indexes its parts by name.
func (c *Catalog) resolve() {
	c.viewerKinds = map[string]bool{}
	for _, scope := range c.spec.Scopes {
		c.viewerKinds[scope.Viewer] = true
	}
	for _, p := range c.spec.Published {
		c.figures = append(c.figures, c.figureOf(p))
	}
	c.resolveEntities()
	c.resolveMeasures()
}

func (c *Catalog) resolveEntities() {
	c.entities, c.aliases = map[string]*catalog.Entity{}, map[string][]string{}
	for i := range c.spec.Entities {
		e := &c.spec.Entities[i]
		e.Label = cmp.Or(e.Label, e.Key)
		c.entities[e.Name] = e
		for _, key := range slices.Sorted(maps.Keys(e.Aliases)) {
			c.addAliases(key, e.Aliases[key])
		}
	}
}

// addAliases links a key with its aliases. An alias that two members share
// leads to both keys, but neither key leads to the other.
func (c *Catalog) addAliases(key string, aliases []string) {
	c.aliases[words.Fold(key)] = append(c.aliases[words.Fold(key)], aliases...)
	for _, alias := range aliases {
		c.aliases[words.Fold(alias)] = slices.Concat(c.aliases[words.Fold(alias)], []string{key}, aliases)
	}
}

func (c *Catalog) resolveMeasures() {
	datasets := map[string]*dataset{}
	for i, d := range c.spec.Datasets {
		datasets[d.Name] = (*dataset)(&c.spec.Datasets[i])
	}
	c.measures = map[string]*measure{}
	for i := range c.spec.Measures {
		m := &measure{Measure: &c.spec.Measures[i]}
		m.Label, m.dataset = cmp.Or(m.Label, spaced(m.Name)), datasets[m.From]
		if m.Unit != textUnit {
			m.unit, _ = c.rules.ParseUnit(m.Unit) // the spec was validated
		}
		c.measures[m.Name] = m
	}
}
