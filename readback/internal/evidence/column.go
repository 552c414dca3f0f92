package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// A Kind says what a column's cells are for.
type Kind uint8

// The kinds.
const (
	Measure Kind = iota
	Text         // words that name their row
	Key          // numbers that name their row
	Time
)

// A Column is one of a table, with its coordinates.
type Column struct {
	Origin
	Table *Table
	Index int
	Name  string
	Kind  Kind
	// Unit is the declared one, or else the one that its name gives.
	Unit units.Unit
	// Words are those of its own name, and Lineage those of its sources and filters.
	Words, Lineage Senses
	// BaseWords are those of what a ratio is of.
	BaseWords Senses
	// Classes are those of the words in its name.
	Classes language.Classes

	money      bool
	conditions []condition
	// named is the period in its name, as with won_2024.
	named   period.Period
	periods []period.Period
	numbers [][]formula.Quantity
}

func (t *Table) newColumn(index int) *Column {
	x, declared := t.Index, t.Result.Columns[index]
	c := &Column{Table: t, Index: index, Name: declared.Name, Unit: declared.Unit}
	if index < len(t.Origins) {
		c.Origin = t.Origins[index]
	}
	c.addName(c.Name)
	if len(t.Body) < len(t.All) {
		c.addName(t.Cell(0, index).String())
	}
	for _, f := range c.Filters {
		c.conditions = append(c.conditions, x.newCondition(f))
		c.Lineage = c.Lineage.With(c.conditions[len(c.conditions)-1].kept...)
	}
	for _, s := range c.Base {
		c.BaseWords = c.BaseWords.With(x.sourceWords(s)...)
	}
	for _, term := range c.Terms {
		c.Lineage = c.Lineage.With(x.senses(x.Language.Name(term)).Without(c.BaseWords)...)
	}
	for _, s := range c.Sources {
		if source := (&Column{Table: t}); !dated(c.named) && len(c.Sources) == 1 {
			source.addName(s.Column)
			c.named = source.named
		}
		c.Lineage = c.Lineage.With(x.sourceWords(s)...)
	}
	if c.Kind = c.classify(); !c.Unit.Known() && c.Kind == Measure && c.Statistic != Ratio && c.Unit == (units.Unit{}) {
		c.Unit = c.unitInName()
	}
	c.money = c.holdsMoney()
	return c
}

func (x *Index) sourceWords(s Source) Senses {
	if s.Column == "" {
		return x.senses(x.Language.Name(s.Table))
	}
	return x.senses(x.Language.Name(s.Column))
}

func (c *Column) addName(name string) {
	x := c.Table.Index
	tokens := x.Language.Name(name)
	if strings.ContainsAny(name, "±+Δ") && len(tokens) == 0 {
		tokens = x.Language.Name("change")
	}
	if strings.Contains(name, "%") {
		tokens = append(tokens, x.Language.Name("percent")...)
	}
	list := make([]words.Word, len(tokens))
	for i, tok := range tokens {
		list[i], c.Classes = tok.Word, c.Classes.Union(tok.Classes)
		list[i].Case = words.Title // in a name, "may" is a month
		if year, ok := strings.CutPrefix(tok.Text, "y"); ok && tok.Kind == words.Mixed && (len(year) == 2 || len(year) == 4) {
			list[i].Text, list[i].Kind = ("20" + year)[len(year)-2:], words.Digits // y24, y2024
		}
	}
	if found := x.Calendar.Find(list); len(found) == 1 && len(found[0].Readings) > 0 && !found[0].Relative {
		c.named = found[0].Readings[0]
		tokens = slices.Delete(tokens, found[0].First, found[0].Last+1)
	}
	c.Words = c.Words.With(x.senses(tokens)...)
	if len(tokens) >= len("DAU") {
		var initials []byte
		for _, tok := range tokens {
			initials = append(initials, tok.Text[0])
		}
		c.Lineage = c.Lineage.With(x.senses(x.Language.Name(string(initials)))...)
	}
}

// OriginAt returns how one row's cell was computed.
func (c *Column) OriginAt(row int) *Origin {
	if c.Table.OriginsOf != nil {
		if origins := c.Table.OriginsOf(row); c.Index < len(origins) {
			return &origins[c.Index]
		}
	}
	return &c.Origin
}

// Has reports whether a word is in the column's name or lineage.
func (c *Column) Has(s language.Sense) bool { return c.Words.Has(s) || c.Lineage.Has(s) }

func (c *Column) classify() Kind {
	const sample = 24
	t, declared := c.Table, c.Table.Result.Columns[c.Index]
	filled, labels := 0, 0
	for _, row := range t.Body[:min(len(t.Body), sample)] {
		if cell := t.Cell(row, c.Index); !formula.IsBlank(cell) {
			filled++
			if cell.Kind() == units.Bool || cell.Kind() == units.Text && isLabel(cell.String(), t.Index.Locale) {
				labels++
			}
		}
	}
	switch {
	case (declared.Role == units.Measure || declared.Unit.Known()) && labels == 0 && !c.GroupKey:
		return Measure
	case c.readPeriods():
		return Time
	case labels > 0 && 2*labels >= filled, c.MadeUp != "" && c.GroupKey:
		return Text
	case c.GroupKey && c.Index > 0 && (declared.Unit.Known() || c.classesOfSources().Has(language.Money)):
		return Measure // an amount of the row's own, such as a quota
	case declared.Role == units.Key || declared.Role == units.Period || c.GroupKey:
		return Key
	}
	name := t.Index.Language.Name(c.Name)
	if last := len(name) - 1; c.Statistic == "" && (last == 0 && name[0].Is(language.Key) || last > 0 && name[last].Text == "id") {
		return Key
	}
	return Measure
}

// isLabel reports whether text has a letter outside its numbers and their units.
func isLabel(text string, locale numeral.Locale) bool {
	hasLetter := func(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
	if !strings.ContainsAny(text, "0123456789") {
		return hasLetter(text)
	}
	at := 0
	for _, n := range numeral.Scan(text, locale) {
		if n.Glued || n.InWords || n.Start >= at && hasLetter(text[at:n.Start]) {
			return true
		}
		at = n.End
	}
	return hasLetter(text[at:])
}

// unitInName returns the one unit of time, length or mass in a name such as days_open.
func (c *Column) unitInName() (found units.Unit) {
	if c.Classes.Has(language.Per, language.Share, language.Change, language.Good) || c.Words.Has("cost") || len(c.Constants) > 0 {
		return units.Unit{}
	}
	for _, tok := range c.Table.Index.Language.Name(c.Name) {
		u, err := units.ParseUnit(tok.Text)
		if err != nil || !tok.IsPlural() || tok.Spells("pounds", "tons") {
			continue
		}
		if found.Known() || !slices.Contains([]units.Dimension{units.Duration, units.Length, units.Mass}, u.Dimension()) {
			return units.Unit{}
		}
		found = u
	}
	return found
}

// IsMoney reports whether the column holds money, by its unit or, if it has none, by its name.
func (c *Column) IsMoney() bool { return c.money }

func (c *Column) holdsMoney() bool {
	if top, _, _ := c.Unit.Per(); top.Known() {
		return top.Dimension() == units.Money
	}
	return c.Statistic != Count && (c.Classes.Has(language.Money) || c.Statistic != Ratio && c.classesOfSources().Has(language.Money))
}

// IsAverage reports whether each cell is itself a mean or a rate.
func (c *Column) IsAverage() bool {
	switch c.Statistic {
	case Mean, Median, Ratio, Change:
		return true
	case "":
		return c.Classes.Has(language.Average, language.Median, language.Per)
	}
	return false
}

// Adds reports whether a sum of the column's cells means something.
func (c *Column) Adds() bool {
	switch c.Unit.Dimension() {
	case units.Multiple, units.Rate, units.ShareDifference:
		return false
	case units.Share:
		return c.holdsPartsOfOne()
	}
	return c.Kind == Measure && !c.IsAverage() && c.Statistic != Min && c.Statistic != Max
}

// holdsPartsOfOne tells shares of one whole, which add up, from rates of many.
func (c *Column) holdsPartsOfOne() bool {
	var total units.Value
	for _, row := range c.Table.Body {
		q, _ := c.Value(row)
		total = total.Add(q.Value)
	}
	return !c.Words.Has("rat") && total.Mul(c.Unit.Factor()).Cmp(units.Decimal(101, -2)) <= 0
}

// Value returns the first number in a cell.
func (c *Column) Value(row int) (formula.Quantity, bool) {
	numbers, err := c.Table.Index.Numbers(c.Table.ID, row, c.Index)
	if err != nil || len(numbers) == 0 {
		return formula.Quantity{}, false
	}
	return numbers[0], true
}

// Ranked returns the rows that hold a number, the largest first.
func (c *Column) Ranked(rows Rows) []int {
	ranked := rows.Where(func(row int) bool { _, ok := c.Value(row); return ok })
	slices.SortStableFunc(ranked, func(a, b int) int {
		x, _ := c.Value(a)
		y, _ := c.Value(b)
		return y.Value.Cmp(x.Value)
	})
	return ranked
}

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
		return x.Warehouse.Repeats(t.ID, counted)
	}
	if x.wordsOf(counted.Table).HasAny(things) {
		return false
	}
	names := func(name string) bool { senses := x.wordsOf(name); return len(senses) == 1 && things.Has(senses[0]) }
	if at := slices.IndexFunc(schema, func(s Source) bool { return s.Table == counted.Table && names(s.Column) }); at >= 0 {
		return strings.HasSuffix(strings.ToLower(schema[at].Column), "id") && !c.Words.Has("quantit") && x.Warehouse.Repeats(t.ID, schema[at])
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

// IsTally reports whether the column is known to add up, so that a figure with no row named means its total.
func (c *Column) IsTally() bool {
	known := c.Statistic == Sum || c.Statistic == Count || c.Unit.Dimension() == units.Counted || c.IsMoney()
	return known && c.Adds()
}

// IsComparable reports whether two columns may hold amounts of one kind.
func (c *Column) IsComparable(other *Column) bool {
	if _, err := units.Difference(c.Unit, other.Unit); err != nil {
		return false
	}
	notMoney := func(c *Column) bool { return !c.money && (c.Unit.Known() || c.Statistic == Count || c.Table.SQL == "") }
	if c.money && notMoney(other) || other.money && notMoney(c) {
		return false
	}
	return c.IsAverage() == other.IsAverage() || c.Unit.Dimension() == units.Duration && c.Unit == other.Unit
}

// Parts returns the two columns whose quotient c is on every row, as a rate beside its counts is.
func (c *Column) Parts() (top, bottom *Column) {
	const sample, widest = 4, 12
	t := c.Table
	if !c.IsAverage() && c.Unit.Dimension() != units.Share && !c.Classes.Has(language.Share) || len(t.Measures) > widest {
		return nil, nil
	}
	for _, top := range t.Measures {
		for _, bottom := range t.Measures {
			differs := func(row int) bool { return !c.isQuotient(row, top, bottom) }
			if top.Adds() && bottom.Adds() && top != bottom && !slices.ContainsFunc(t.Body[:min(len(t.Body), sample)], differs) {
				return top, bottom
			}
		}
	}
	return nil, nil
}

// isQuotient allows for rounding, and for a percentage.
func (c *Column) isQuotient(row int, top, bottom *Column) bool {
	own, _ := c.Value(row)
	a, _ := top.Value(row)
	b, _ := bottom.Value(row)
	q, ok := a.Value.Div(b.Value)
	near := func(v units.Value) bool { return v.Sub(own.Value).Abs().Mul(units.Int(50)).Cmp(own.Value.Abs()) < 0 }
	return ok && (near(q) || near(q.Shift(2)))
}

// Twins returns c, and the columns of other results that measure the same.
func (c *Column) Twins() []*Column {
	twins := []*Column{c}
	for _, t := range c.Table.Index.Results {
		for _, other := range t.Measures {
			sameSource := len(c.Sources) > 0 && slices.Equal(c.Sources, other.Sources) && c.Statistic == other.Statistic
			if t != c.Table && c.IsComparable(other) && (sameSource || c.Words.HasAny(other.Words) || len(t.Body) == 1 && other.Classes.Has(language.Total) && c.IsMoney() != (other.Statistic == Count)) {
				twins = append(twins, other)
			}
		}
	}
	return twins
}

// NamesItsRow reports whether the number in a text cell is part of a name, as in "Route 66", or one that a statement wrote.
func (c *Column) NamesItsRow(row int) bool {
	tokens := c.Table.Index.Language.Split(c.Table.Cell(row, c.Index).String())
	first := slices.IndexFunc(tokens, func(tok language.Token) bool { return tok.Kind == words.Digits || tok.Kind == words.Mixed })
	return first < 0 || first > 0 && tokens[first-1].Case != words.Lower
}

// HasNegatives reports whether any cell is below zero.
func (c *Column) HasNegatives() bool {
	return slices.ContainsFunc(c.Table.Body, func(row int) bool { q, _ := c.Value(row); return q.Value.Sign() < 0 })
}

// classesOfSources returns those of the words in the names of c and its source columns.
func (c *Column) classesOfSources() language.Classes {
	classes := c.Classes
	for _, s := range c.Sources {
		for _, tok := range c.Table.Index.Language.Name(s.Column) {
			classes = classes.Union(tok.Classes)
		}
	}
	return classes
}

// HoldsChanges reports whether each cell is already a change or a difference.
func (c *Column) HoldsChanges() bool {
	return c.Statistic == Difference || c.Statistic == Change || c.classesOfSources().Has(language.Flow, language.Up, language.Down, language.Gap, language.Bad) || c.HasNegatives() ||
		c.Table.SQL == "" && !c.Unit.Known()
}

// IsPeriodic reports whether each cell may be an amount for a length of time: by its name, its arithmetic or its row.
func (c *Column) IsPeriodic() bool {
	return c.Recurs || c.classesOfSources().Has(language.Periodic, language.TimeNoun) || c.Table.dates != nil || spansOf(c.Table.conditions) != nil || c.Table.SQL == ""
}

// IsRemainder reports whether c is what is left of something, by its name or its filters.
func (c *Column) IsRemainder() bool {
	return c.Classes.Has(language.Remainder, language.Negation, language.Gap) || len(c.Sources) > 1 ||
		slices.ContainsFunc(c.conditions, func(kept condition) bool { return kept.negated || kept.labels == nil })
}

// IsFreeOf reports whether the data has a word as a value of a column that c's statement neither filters nor groups by.
func (c *Column) IsFreeOf(word string) bool {
	t := c.Table
	if len(t.Filters) > 0 || len(c.Filters) > 0 || len(t.Body) != 1 || t.HasLabels() || t.SQL == "" {
		return false
	}
	found := t.Find(word)
	return len(found) > 0 && found[0].Column != "" && !t.AllHave(c, nil, &Name{Text: word})
}

// Shows reports whether the greatest (1) or the least (-1) of all c's values is sure to be among its rows.
// A host's rows that come in order are taken to have been sorted before they were cut.
func (c *Column) Shows(end int) bool {
	t := c.Table
	switch {
	case !t.Cut:
		return true
	case t.SQL != "":
		return t.Order != nil && t.Order.Column == c.Index && t.Order.Descending == (end > 0)
	}
	ranked := c.Ranked(t.Body)
	if end < 0 {
		slices.Reverse(ranked)
	}
	return len(ranked) >= 3 && slices.IsSorted(ranked)
}

// Quality is 1 for a column of which more is better, -1 for the reverse, and 0 if that is not known.
func (c *Column) Quality() int {
	switch {
	case c == nil:
		return 0
	case c.Classes.Has(language.Bad):
		return -1
	case c.Classes.Has(language.Good):
		return 1
	}
	return 0
}

// Marker returns the word that sets c apart from an actual, current amount: "target", "previous". It is empty for most columns.
func (c *Column) Marker() language.Token {
	for _, tok := range c.Table.Index.Language.Name(c.Name) {
		if tok.Is(language.Benchmark, language.Previous, language.Idiom) || tok.Text == "last" {
			return tok
		}
	}
	return language.Token{}
}

// IsBaseOf reports whether c is what other is measured against: its target, or its value at an earlier time.
func (c *Column) IsBaseOf(other *Column) bool {
	p, dated := c.Span()
	if q, ok := other.Span(); ok && dated {
		return p.Compare(q) < 0
	}
	return c.Marker().Text != "" && other.Marker().Text == ""
}

// IsRank reports whether the column holds places, of which the highest is the least number.
func (c *Column) IsRank() bool { return c.Words.Has("position") }

// NamedStatistic returns the statistic that c's name gives, for a column whose making is not known.
func (c *Column) NamedStatistic() Statistic {
	switch {
	case c.Classes.Has(language.Median):
		return Median
	case c.Classes.Has(language.Average):
		return Mean
	case c.Classes.Has(language.Most) && !c.Classes.Has(language.Least, language.Outdo):
		return Max
	}
	return ""
}

// IsDeduction reports whether c's rows were chosen for being losses or discounts, which are said without their sign.
func (c *Column) IsDeduction() bool {
	return slices.ContainsFunc(slices.Concat(c.Table.conditions, c.conditions), func(kept condition) bool {
		return !kept.negated && slices.ContainsFunc(kept.labels, func(l *Label) bool {
			return slices.ContainsFunc(c.Table.Index.Language.Split(l.Text), func(tok language.Token) bool { return tok.Is(language.Loss) })
		})
	})
}
