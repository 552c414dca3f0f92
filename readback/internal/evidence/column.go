package evidence

import (
	"regexp"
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
	ranked    []int
	parts     *[2]*Column
	negatives *bool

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

	money, adds bool
	conditions  []condition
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
		c.Lineage = c.Lineage.With(x.senses(x.Name(term)).Without(c.BaseWords)...)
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
	if s.Column == "" || s.Column == "id" {
		return x.senses(x.Name(s.Table))
	}
	return x.senses(x.Name(s.Column))
}

func (c *Column) addName(name string) {
	x := c.Table.Index
	tokens := slices.Clone(x.Name(name))
	if strings.ContainsAny(name, "±+Δ") && len(tokens) == 0 {
		tokens = slices.Clone(x.Name("change"))
	}
	if strings.Contains(name, "%") {
		tokens = append(tokens, x.Name("percent")...)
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
		c.Lineage = c.Lineage.With(x.senses(x.Name(string(initials)))...)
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
	case c.GroupKey && c.Index > 0 && declared.Role != units.Key && !c.Classes.Has(language.Key) && t.Columns[0].namesEachRow():
		return Measure
	case declared.Role == units.Key || declared.Role == units.Period || c.GroupKey:
		return Key
	}
	name := t.Index.Name(c.Name)
	if last := len(name) - 1; c.Statistic == "" && (last == 0 && name[0].Is(language.Key) || last > 0 && (name[last].Spells("id", "no") || name[0].Spells("no", "number") && name[1].Text == "in")) {
		return Key
	}
	return Measure
}

func (c *Column) namesEachRow() bool {
	rows := c.Table.Body
	return c.Kind == Text && len(rows) > 1 && len(c.Groups(rows)) == len(rows)
}

var version = regexp.MustCompile(`^\d{1,2}\.\d{1,2}\.\d{1,2}$`)

// isLabel reports whether text has a letter outside its numbers and their units.
func isLabel(text string, locale numeral.Locale) bool {
	hasLetter := func(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
	if !strings.ContainsAny(text, "0123456789") {
		return hasLetter(text)
	}
	if version.MatchString(text) {
		return true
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
	if c.Classes.Has(language.Share, language.Change, language.Good) || c.Words.Has("cost") || len(c.Constants) > 0 {
		return units.Unit{}
	}
	for _, tok := range c.Table.Index.Name(c.Name) {
		if tok.Is(language.Per) {
			break // hours_per_job is in hours
		}
		u, err := units.ParseUnit(tok.Text)
		if err != nil || !tok.IsPlural() && !tok.Spells("km", "kg") || tok.Spells("pounds", "tons") {
			continue
		}
		if found.Known() || !slices.Contains([]units.Dimension{units.Duration, units.Length, units.Mass}, u.Dimension()) {
			return units.Unit{}
		}
		found = u
	}
	return found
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
	if !slices.Equal(rows, c.Table.Body) {
		return c.rank(rows)
	}
	if c.ranked == nil {
		c.ranked = c.rank(rows)
	}
	return slices.Clone(c.ranked)
}

func (c *Column) rank(rows Rows) []int {
	ranked := rows.Where(func(row int) bool { _, ok := c.Value(row); return ok })
	slices.SortStableFunc(ranked, func(a, b int) int { return c.Compare(b, a) })
	return ranked
}

// Compare orders two rows by their numbers.
func (c *Column) Compare(a, b int) int {
	x, _ := c.Value(a)
	y, _ := c.Value(b)
	return x.Value.Cmp(y.Value)
}

// NamesItsRow reports whether the number in a text cell is part of a name, as in "Route 66", or one that a statement wrote.
func (c *Column) NamesItsRow(row int) bool {
	tokens := c.Table.Index.Language.Split(c.Table.Cell(row, c.Index).String())
	first := slices.IndexFunc(tokens, func(tok language.Token) bool { return tok.Kind == words.Digits || tok.Kind == words.Mixed })
	return first < 0 || first > 0 && tokens[first-1].Case != words.Lower
}

// HasNegatives reports whether any cell is below zero.
func (c *Column) HasNegatives() bool {
	if c.negatives == nil {
		found := c.Kind == Measure && slices.ContainsFunc(c.Table.Body, func(row int) bool { q, _ := c.Value(row); return q.Value.Sign() < 0 })
		c.negatives = &found
	}
	return *c.negatives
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

// IsConstant reports whether some rows all have one value.
func (c *Column) IsConstant(rows Rows) bool {
	first := c.Table.Cell(rows[0], c.Index)
	return !slices.ContainsFunc(rows, func(row int) bool { return !c.Table.Cell(row, c.Index).Equal(first) })
}

// Groups splits rows by their value in the column.
func (c *Column) Groups(rows Rows) []Rows {
	return rows.groupedBy(func(row int) string { return c.Table.Cell(row, c.Index).String() })
}
