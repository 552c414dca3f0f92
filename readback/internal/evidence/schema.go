package evidence

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
)

// Unselected returns the words of each column of amounts, in the tables that c's statement read, that c is not made of.
func (c *Column) Unselected() (columns []Senses) {
	x, shared := c.Table.Index, map[language.Sense]int{}
	for _, s := range c.Table.schema() {
		senses := x.wordsOf(s.Column)
		if len(senses) > 0 && c.Table.reads(s.Table) && !slices.Contains(c.Sources, s) && !strings.HasSuffix(strings.ToLower(s.Column), "id") {
			columns, shared[senses[0]] = append(columns, senses), shared[senses[0]]+1
		}
	}
	// A prefix that many columns share, such as arr_, names none of them.
	const many = 3
	for i, senses := range columns {
		if len(senses) > 1 && shared[senses[0]] >= many {
			columns[i] = senses[1:]
		}
	}
	return columns
}

// Miscounts reports whether c counts rows that are not one for each of some things: invoices, and not customers.
func (c *Column) Miscounts(things Senses) bool {
	x, t := c.Table.Index, c.Table
	if c.Statistic != Count || c.Distinct || len(c.Sources) != 1 || x.Warehouse == nil || len(things) == 0 {
		return false
	}
	counted, schema := c.Sources[0], t.schema()
	if x.wordsOf(counted.Column).HasAny(things) && !x.wordsOf(counted.Table).HasAny(things) {
		return !x.isGrade(counted) && x.Warehouse.Repeats(t.ID, counted)
	}
	if x.wordsOf(counted.Table).HasAny(things) {
		return false
	}
	names := func(name string) bool { senses := x.wordsOf(name); return len(senses) == 1 && things.Has(senses[0]) }
	if at := slices.IndexFunc(schema, func(s Source) bool { return s.Table == counted.Table && names(s.Column) }); at >= 0 {
		return !words.IsPlural(strings.ToLower(schema[at].Column)) && !x.isGrade(schema[at]) && !c.Words.Has("quantit") && x.Warehouse.Repeats(t.ID, schema[at])
	}
	return slices.ContainsFunc(schema, func(s Source) bool { return names(s.Table) && !t.reads(s.Table) })
}

// wordsOf returns the senses of a name that may be no part of the vocabulary.
func (x *Index) wordsOf(name string) (senses Senses) {
	for _, tok := range x.Language.Name(name) {
		if tok.IsContent() && !tok.Is(language.Filler) {
			senses = senses.With(tok.Sense)
		}
	}
	return senses
}

func (t *Table) schema() []Source {
	if t.sources == nil && t.Index.Warehouse != nil {
		t.sources = t.Index.Warehouse.Schema(t.ID)
	}
	return t.sources
}

func (t *Table) reads(table string) bool {
	return slices.ContainsFunc(t.Tables, func(name string) bool { return strings.EqualFold(name[strings.LastIndex(name, ".")+1:], table) })
}

// isGrade reports whether a column is counted by its rows although its values repeat, as ratings are.
func (x *Index) isGrade(s Source) bool {
	return slices.ContainsFunc(x.Language.Name(s.Column), func(tok language.Token) bool { return tok.Is(language.Grade) })
}
