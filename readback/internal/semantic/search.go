package semantic

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/sqlguard"
)

// A Hit is something that a search found.
type Hit struct {
	// Kind is measure, published, definition, entity, table or column.
	Kind string `json:"kind"`
	// Name is "table.column" for a column.
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"`
	// Definition and Source are empty unless both are known.
	Definition string `json:"definition,omitempty"`
	Source     string `json:"source,omitempty"`
	// Comment and Values are the database's own, for a table or a column.
	Comment string   `json:"comment,omitempty"`
	Values  []string `json:"values,omitempty"`
}

// What a word is worth, by where it stands.
const (
	nameWeight       = 3.0
	synonymWeight    = 2.5
	definitionWeight = 1.0
	tableWeight      = 0.75 // a column's table
	relatedWeight    = 0.8  // of a word that a group of synonyms adds to the search
)

const (
	defaultHits    = 10
	maxSearchWords = 32
)

var fillerWords = words.Singulars("a an and are by for from how in is of on or our the to was were what which with")

// An index finds the entries that hold a word.
type index struct {
	entries  []entry
	postings map[string][]posting
}

type entry struct {
	Hit
	table   *table   // that the viewer must be able to read, if any
	viewers []string // the kinds that may see it, if not all
}

type posting struct {
	entry  int
	weight float64
}

func (c *Catalog) indexWords() *index {
	x := &index{postings: map[string][]posting{}}
	for _, m := range c.spec.Measures {
		x.add(entry{Hit: Hit{Kind: "measure", Name: m.Name, Unit: m.Unit, Definition: m.Definition, Source: m.Source}}, m.Name, append([]string{m.Label}, m.Synonyms...))
	}
	for _, f := range c.figures {
		x.add(entry{Hit: Hit{Kind: "published", Name: f.Name, Unit: f.Unit.String()}, viewers: f.viewers}, f.Name, append([]string{f.Label}, f.Synonyms...))
	}
	for _, d := range c.spec.Definitions {
		x.add(entry{Hit: Hit{Kind: "definition", Name: d.Term, Definition: d.Text, Source: d.Source}}, d.Term, d.Synonyms)
	}
	for _, e := range c.spec.Entities {
		x.add(entry{Hit: Hit{Kind: "entity", Name: e.Name}, table: c.table(e.Table)}, e.Name, e.Synonyms)
	}
	for _, t := range c.tables {
		x.addTable(t)
	}
	return x
}

func (x *index) addTable(t *table) {
	x.add(entry{Hit: Hit{Kind: "table", Name: t.Name, Definition: t.Definition, Source: t.Source, Comment: t.Comment}, table: t}, t.name, t.Synonyms)
	for _, column := range t.Columns {
		if column.personal {
			continue
		}
		hit := Hit{Kind: "column", Name: t.Name + "." + column.Name, Definition: column.Definition, Source: column.Source}
		hit.Comment, hit.Values = column.Comment, column.Values
		if column.Unit.Known() {
			hit.Unit = column.Unit.String()
		}
		x.add(entry{Hit: hit, table: t}, column.Name, column.Synonyms)
		x.post(t.name, tableWeight)
	}
}

func (x *index) add(e entry, name string, synonyms []string) {
	e.Definition, e.Source = sourced(e.Definition, e.Source)
	x.entries = append(x.entries, e)
	x.post(name, nameWeight)
	for _, synonym := range synonyms {
		x.post(synonym, synonymWeight)
	}
	x.post(e.Definition, definitionWeight)
	x.post(e.Comment, definitionWeight)
	for _, value := range e.Values {
		x.post(value, definitionWeight)
	}
}

// post files the newest entry under each word of text. A word counts for more in a short text.
func (x *index) post(text string, weight float64) {
	stems := words.Singulars(spaced(text))
	next := posting{len(x.entries) - 1, weight * (1 + 1/float64(1+len(stems)))}
	for _, word := range stems {
		list := x.postings[word]
		if last := len(list) - 1; last >= 0 && list[last].entry == next.entry {
			list[last].weight = max(list[last].weight, next.weight)
		} else {
			x.postings[word] = append(list, next)
		}
	}
}

// Search returns what best fits the words of text, among what a viewer may see.
// Rare words count for more than common ones, and names for more than synonyms
// and definitions. A limit of 0 means 10.
func (c *Catalog) Search(v sqlguard.Viewer, text string, limit int) []Hit {
	if !c.Admits(v) {
		return nil
	}
	x, scores := c.wordIndex(), map[int]float64{}
	for _, word := range c.searchWords(text) {
		list := x.postings[word.stem]
		rarity := math.Log1p(float64(len(x.entries)) / float64(len(list)))
		for _, p := range list {
			scores[p.entry] += word.weight * p.weight * rarity
		}
	}
	var found []int
	for i := range scores {
		e := &x.entries[i]
		if (e.table == nil || c.mayRead(v, e.table)) && (len(e.viewers) == 0 || slices.Contains(e.viewers, v.Kind)) {
			found = append(found, i)
		}
	}
	slices.SortFunc(found, func(i, j int) int { return cmp.Or(cmp.Compare(scores[j], scores[i]), cmp.Compare(i, j)) })
	if limit <= 0 {
		limit = defaultHits
	}
	hits := make([]Hit, min(limit, len(found)))
	for i := range hits {
		hits[i] = x.entries[found[i]].Hit
		hits[i].Values = slices.Clone(hits[i].Values)
	}
	return hits
}

type searchWord struct {
	stem   string
	weight float64
}

// searchWords returns the words of text, and then those of their synonyms.
func (c *Catalog) searchWords(text string) []searchWord {
	var found []searchWord
	add := func(stems []string, weight float64) {
		for _, stem := range stems {
			if !slices.Contains(fillerWords, stem) && !slices.ContainsFunc(found, func(w searchWord) bool { return w.stem == stem }) {
				found = append(found, searchWord{stem, weight})
			}
		}
	}
	stems := words.Singulars(spaced(text))
	stems = stems[:min(len(stems), maxSearchWords)]
	add(stems, 1)
	asked := " " + strings.Join(stems, " ") + " "
	for _, group := range c.spec.Synonyms {
		if slices.ContainsFunc(group, func(phrase string) bool { return strings.Contains(asked, " "+words.Key(phrase)+" ") }) {
			for _, phrase := range group {
				related := words.Singulars(phrase)
				add(related, relatedWeight/float64(len(related)))
			}
		}
	}
	return found
}
