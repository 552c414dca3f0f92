package evidence

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// Unselected returns the words of each column of amounts, in the tables that c's statement read, that c is not made of.
func (c *Column) Unselected() (columns []Senses) {
	x, shared := c.Table.Index, map[language.Sense]int{}
	for _, s := range c.Table.schema() {
		senses := x.wordsOf(s.Column)
		if last := len(senses) - 1; last > 0 && isCurrency(senses[last]) {
			senses = senses[:last] // nobody says the usd of discount_usd
		}
		if len(senses) > 0 && c.Table.reads(s.Table) && !slices.Contains(c.Sources, s) && !c.Table.isLabelledBy(s) && !strings.HasSuffix(strings.ToLower(s.Column), "id") {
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

func isCurrency(word language.Sense) bool {
	u, err := units.ParseUnit(string(word))
	return err == nil && u.Dimension() == units.Money
}

// Miscounts reports whether c counts rows that are not one for each of some things: invoices, and not customers.
func (c *Column) Miscounts(things Senses) bool {
	x, t := c.Table.Index, c.Table
	if c.Statistic != Count || len(c.Sources) != 1 || x.Warehouse == nil || len(things) == 0 {
		return false
	}
	counted, schema := c.Sources[0], t.schema()
	names := func(name string) bool { senses := x.wordsOf(name); return len(senses) == 1 && things.Has(senses[0]) }
	if c.Distinct { // the keys of one table, given as the rows of another
		own := x.wordsOf(strings.TrimSuffix(counted.Column, "_id"))
		isTable := slices.ContainsFunc(schema, func(s Source) bool { return slices.Equal(x.wordsOf(s.Table), own) })
		return isTable && !own.HasAny(things) && slices.ContainsFunc(schema, func(s Source) bool { return names(s.Table) })
	}
	if x.wordsOf(counted.Column).HasAny(things) && !x.wordsOf(counted.Table).HasAny(things) {
		return !x.classesOf(counted.Column).Has(language.Grade, language.State) && c.Repeats()
	}
	if x.wordsOf(counted.Table).HasAny(things) {
		return false
	}
	if strings.HasSuffix(strings.ToLower(counted.Column), "_id") && len(t.Tables) == 1 {
		return c.Repeats()
	}
	if at := slices.IndexFunc(schema, func(s Source) bool { return s.Table == counted.Table && names(s.Column) && x.isIdentity(s) }); at >= 0 {
		return x.Warehouse.Repeats(t.ID, schema[at])
	}
	return slices.ContainsFunc(schema, func(s Source) bool { return names(s.Table) && !t.reads(s.Table) })
}

// Name splits a column's or table's name once, since each candidate fact asks about the same schema. Callers only read the tokens.
func (x *Index) Name(name string) []language.Token {
	tokens, ok := x.nameTokens[name]
	if !ok {
		tokens = x.Language.Name(name)
		x.nameTokens[name] = tokens
	}
	return tokens
}

// wordsOf returns the senses of a name that may be no part of the vocabulary.
func (x *Index) wordsOf(name string) (senses Senses) {
	for _, tok := range x.Name(name) {
		if tok.IsContent() && !tok.Is(language.Filler) {
			senses = senses.With(tok.Sense)
		}
	}
	return senses
}

func (t *Table) schema() []Source {
	if t.sources == nil && t.Index.Warehouse != nil {
		t.sources, t.labelSources = t.Index.Warehouse.Schema(t.ID)
	}
	return t.sources
}

func (t *Table) reads(table string) bool {
	return slices.ContainsFunc(t.Tables, func(name string) bool { return strings.EqualFold(name[strings.LastIndex(name, ".")+1:], table) })
}

// isIdentity reports whether a column says which thing a row is of, as customer_id and country do, and refund_eur and closed_on do not.
func (x *Index) isIdentity(s Source) bool {
	name := x.Name(s.Column)
	if len(name) == 0 || name[0].Is(language.Money, language.Grade) || name[0].IsPlural() || name[0].IsPast() {
		return false
	}
	return len(name) == 1 || name[len(name)-1].Is(language.Key) || name[len(name)-1].Text == "name"
}

// Dates returns the words for the time columns that c's statement picks rows by, and for the others of c's own table.
func (c *Column) Dates() (used, unused Senses) {
	t, x := c.Table, c.Table.Index
	event := func(column string) Senses {
		if name := x.Name(column); len(name) == 2 && name[1].Spells("on", "at", "date") {
			return Senses{name[0].Sense}
		}
		return nil
	}
	for _, f := range slices.Concat(t.Filters, c.Filters) {
		if dated(f.Days) || f.UnclearDays {
			used = used.With(event(f.Column)...)
		}
	}
	if used == nil || t.IsDated() {
		return nil, nil
	}
	for _, s := range c.labelsBeside() {
		unused = unused.With(event(s.Column).Without(used)...)
	}
	return used, unused
}

// labelsBeside returns the text and time columns of the tables that c is made from.
func (c *Column) labelsBeside() []Source {
	c.Table.schema()
	return slices.DeleteFunc(slices.Clone(c.Table.labelSources), func(s Source) bool {
		return !slices.ContainsFunc(c.Sources, func(own Source) bool { return own.Table == s.Table })
	})
}

// Repeats reports whether c counts the values of a column, some of them more than once.
func (c *Column) Repeats() bool {
	w := c.Table.Index.Warehouse
	return c.Statistic == Count && !c.Distinct && w != nil && len(c.Sources) == 1 && c.Sources[0].Column != "" && w.Repeats(c.Table.ID, c.Sources[0])
}

// KeepsOtherThan reports whether a word is a value of a column that c's statement keeps to other values of.
func (c *Column) KeepsOtherThan(word string) bool {
	return slices.ContainsFunc(slices.Concat(c.Table.conditions, c.conditions), func(kept condition) bool {
		has := func(s Source) bool { return strings.EqualFold(s.Column, kept.Column) }
		return kept.Op == "=" && kept.labels != nil && !strings.EqualFold(kept.Column, "name") && slices.ContainsFunc(c.Table.Find(word), has) && !c.Table.AllHave(c, nil, &Name{Text: word})
	})
}

// TakesIn reports whether a word names a mark on the rows, such as is_staff or left_on, that c's statement asks for.
// A flag that the statement does not ask about lets them in too.
func (c *Column) TakesIn(word language.Sense) bool {
	t, asked := c.Table, false
	for _, f := range slices.Concat(t.Filters, c.Filters) {
		if t.Index.wordsOf(f.Column).Has(word) || slices.ContainsFunc(f.Values, func(v units.Cell) bool { return t.Index.wordsOf(v.String()).Has(word) }) {
			set := f.Op == "=" && len(f.Values) == 1 && slices.Contains([]string{"1", "true"}, f.Values[0].String())
			if asked = true; !f.Partial && (set || f.Op == "is not null") {
				return true
			}
		}
	}
	return !asked && c.Statistic != Difference && slices.ContainsFunc(t.schema(), func(s Source) bool {
		isOwn := slices.ContainsFunc(c.Sources, func(own Source) bool { return own.Table == s.Table && own != s })
		return isOwn && strings.HasPrefix(s.Column, "is_") && t.Index.wordsOf(s.Column).Has(word) && !t.IsGroupedBy(word)
	})
}

func (t *Table) isLabelledBy(s Source) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind != Measure && slices.Contains(c.Sources, s) })
}

// FindUnder returns the source columns of labels that a word names, and that have a text.
func (x *Index) FindUnder(column language.Sense, text string) (found []Source) {
	for _, t := range x.Results {
		t.schema()
		for _, s := range t.labelSources {
			if t.reads(s.Table) && slices.Equal(x.wordsOf(s.Column), Senses{column}) && slices.Contains(t.Find(text), s) {
				found = append(found, s)
			}
		}
	}
	return found
}
