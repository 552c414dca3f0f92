package readback

import (
	"context"
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/units"
)

// Published makes evidence of a value that the catalog publishes.
func (t *Turn) Published(ctx context.Context, name string) (Result, error) {
	return t.gather(ctx, Recipe{Kind: PublishedSource, Name: name})
}

// Define makes evidence of the catalog's definition of a term, measure, table or
// column, so that an answer may quote the numbers in it. The result has one
// row: term, definition and source. A term that has no definition with a source
// is [ErrNoDefinition].
func (t *Turn) Define(ctx context.Context, term string) (Result, error) {
	return t.gather(ctx, Recipe{Kind: DefinitionSource, Name: term})
}

// quote makes evidence of what the catalog itself holds.
func (t *Turn) quote(w *semantic.Warehouse, recipe Recipe) (*entry, error) {
	switch {
	case recipe.Kind != PublishedSource && recipe.Kind != DefinitionSource:
		return nil, fmt.Errorf("%w: a recipe of kind %.32q cannot be replayed", ErrBadEvidence, recipe.Kind)
	case !w.Catalog().Admits(t.viewer):
		return nil, errNotAdmitted
	case recipe.Kind == PublishedSource:
		return t.published(w, recipe)
	}
	return t.definition(w, recipe)
}

var errNotAdmitted = fmt.Errorf("%w: this viewer may see nothing in the warehouse", ErrNotFound)

func (t *Turn) published(w *semantic.Warehouse, recipe Recipe) (*entry, error) {
	figure, err := w.Catalog().Published(t.viewer, recipe.Name)
	if err != nil {
		return nil, t.catalogError(err)
	}
	read := reading{columns: []string{figure.Name}, rows: [][]units.Cell{{units.NumberCell(figure.Value)}}}
	e := t.newEntry(recipe, read)
	e.setTitle(strings.TrimSuffix(figure.Label+", "+figure.Period, ", ") + ", published in " + figure.Source)
	e.setUnit(0, figure.Unit)
	e.judged.Columns[0].Role = units.Measure
	*e.origin(0) = evidence.Origin{Terms: append([]string{figure.Label}, figure.Synonyms...), Step: figure.Step}
	e.Warnings = []string{"It was published rounded to " + figure.Step.String() + ": nothing finer is known."}
	return e, nil
}

func (t *Turn) definition(w *semantic.Warehouse, recipe Recipe) (*entry, error) {
	d, err := w.Catalog().Define(recipe.Name)
	if err != nil {
		return nil, t.catalogError(err)
	}
	row := []units.Cell{units.TextCell(d.Term), units.TextCell(d.Text), units.TextCell(d.Source)}
	e := t.newEntry(recipe, reading{columns: []string{"term", "definition", "source"}, rows: [][]units.Cell{row}})
	e.setTitle("definition of " + d.Term)
	for i := range row { // its numbers may be quoted, but back no figure
		e.origin(i).MadeUp = "it is the wording of a definition"
	}
	e.judged.Quotable = e.judged.Rows[0][1].String() + "\n" + e.judged.Rows[0][2].String()
	return e, nil
}
