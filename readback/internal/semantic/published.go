package semantic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A Figure is a [catalog.Published] value, ready to be evidence.
type Figure struct {
	Name, Label    string
	Synonyms       []string
	Period, Source string
	// Step is what Value was rounded to: nothing finer is known. Both are in Unit.
	Value, Step units.Value
	Unit        units.Unit

	viewers []string
}

func (c *Catalog) figureOf(p catalog.Published) Figure {
	f := Figure{
		Name: p.Name, Label: cmp.Or(p.Label, spaced(p.Name)), Synonyms: p.Synonyms, Period: p.Period, Source: p.Source,
		Step: lastDigit(p.Value), viewers: p.Viewers,
	}
	// The spec was validated, so these cannot fail.
	f.Value, _ = units.Parse(p.Value)
	f.Unit, _ = c.rules.ParseUnit(p.Unit)
	if p.Rounding != "" {
		f.Step, _ = units.Parse(p.Rounding)
	}
	return f
}

// lastDigit returns what the last written digit of a decimal is worth.
func lastDigit(decimal string) units.Value {
	digits, exponent, hasExponent := strings.Cut(strings.ToLower(decimal), "e")
	_, fraction, _ := strings.Cut(digits, ".")
	step := units.Int(1)
	if hasExponent {
		step, _ = units.Parse("1e" + exponent)
	}
	return step.Shift(-len(fraction))
}

// PublishedValues returns the published values that a viewer may see.
func (c *Catalog) PublishedValues(v sqlguard.Viewer) []Figure {
	return slices.DeleteFunc(clone(c.figures), func(f Figure) bool {
		return !c.Admits(v) || len(f.viewers) > 0 && !slices.Contains(f.viewers, v.Kind)
	})
}

// Published returns a published value by its name, or by a label or synonym
// that only it has. One that the viewer may not see is [ErrNotFound].
func (c *Catalog) Published(v sqlguard.Viewer, name string) (Figure, error) {
	var names []string
	var fitting []Figure
	fits := func(other string) bool { return termKey(other) == termKey(name) }
	for _, f := range c.PublishedValues(v) {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		if fits(f.Name) || fits(f.Label) || slices.ContainsFunc(f.Synonyms, fits) {
			fitting = append(fitting, f)
		}
		names = append(names, f.Name)
	}
	if len(fitting) != 1 {
		return Figure{}, fmt.Errorf("published value %w: %s", ErrNotFound, argument.OneOf(names))
	}
	return fitting[0], nil
}
