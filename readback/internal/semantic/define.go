package semantic

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
)

// termKey makes "deal_value", "DealValue" and "deal values" the same.
func termKey(term string) string { return words.Key(spaced(term)) }

// Define returns the definition of a term, a measure, a table or a column
// ("column" or "table.column"), by its name or a synonym. The error wraps
// [ErrNoDefinition] if the term is known but has no definition with a source,
// or has several, and else [ErrNotFound].
func (c *Catalog) Define(term string) (catalog.Definition, error) {
	found := c.terms()[termKey(term)]
	switch {
	case found == nil:
		return catalog.Definition{}, fmt.Errorf("term %w: search for it", ErrNotFound)
	case len(found) > 1:
		terms := make([]string, len(found))
		for i, d := range found {
			terms[i] = d.Term
		}
		return catalog.Definition{}, fmt.Errorf("the term has %w of its own: %s", ErrNoDefinition, argument.OneOf(terms))
	case found[0].Text == "":
		return catalog.Definition{}, fmt.Errorf("the catalog has %w for %s", ErrNoDefinition, found[0].Term)
	}
	return clone(found[0]), nil
}

// indexTerms maps each name to the definitions that have the best claim to it:
// a glossary term's, then a measure's, a table's and a column's, and a name
// before a synonym. A known name with no definition maps to one with no Text.
func (c *Catalog) indexTerms() map[string][]catalog.Definition {
	terms, ranks := map[string][]catalog.Definition{}, map[string]int{}
	add := func(rank int, d catalog.Definition, names ...string) {
		d.Text, d.Source = sourced(d.Text, d.Source)
		for i, name := range slices.Concat(names, d.Synonyms) {
			key, rank := termKey(name), rank
			if i >= len(names) {
				rank += 10
			}
			if d.Text == "" {
				rank += 100
			}
			if best, taken := ranks[key]; !taken || rank < best {
				terms[key], ranks[key] = []catalog.Definition{d}, rank
			} else if rank == best && d.Text != terms[key][0].Text {
				terms[key] = append(terms[key], d)
			}
		}
	}
	for _, d := range c.spec.Definitions {
		add(0, d, d.Term)
	}
	for _, m := range c.spec.Measures {
		add(1, catalog.Definition{Term: m.Label, Text: m.Definition, Source: m.Source, Synonyms: m.Synonyms}, m.Name, m.Label)
	}
	for _, t := range c.tables {
		if !t.allowed {
			continue
		}
		add(2, catalog.Definition{Term: t.Name, Text: t.Definition, Source: t.Source, Synonyms: t.Synonyms}, t.Name)
		for _, column := range t.Columns {
			if name := t.Name + "." + column.Name; !column.personal {
				add(3, catalog.Definition{Term: name, Text: column.Definition, Source: column.Source, Synonyms: column.Synonyms}, name, column.Name)
			}
		}
	}
	return terms
}
