package evidence

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// Setting is what a turn knows beside its results.
type Setting struct {
	Locale   numeral.Locale
	Calendar period.Calendar
	// Aliases gives the other names of a value in the data. It may be nil.
	Aliases func(value string) []string
	// Warehouse may be nil.
	Warehouse Warehouse
}

// An Index is one read of a turn's results. It is a [formula.Data].
type Index struct {
	Setting
	Language language.Language
	Results  []*Table

	labels     map[string]*Label
	postings   map[language.Sense][]posting
	numbered   []*Label
	vocabulary map[language.Sense]bool
	times      []period.Period
	nameTokens map[string][]language.Token
}

// New indexes results, which are r1, r2, ... in order.
func New(setting Setting, results []Result) *Index {
	x := &Index{
		Setting: setting, Language: language.For(setting.Locale.String()),
		labels: map[string]*Label{}, postings: map[language.Sense][]posting{}, vocabulary: map[language.Sense]bool{},
		nameTokens: map[string][]language.Token{},
	}
	for i := range results {
		x.Results = append(x.Results, newTable(x, i, &results[i]))
		for _, c := range x.Results[i].Columns {
			c.adds = c.addsUp()
		}
	}
	return x
}

// Knows reports whether a word is in a title, or in the name of a column or table.
func (x *Index) Knows(s language.Sense) bool { return x.vocabulary[s] }

// senses returns those of the words that tell a name from others, and adds them to the vocabulary.
func (x *Index) senses(tokens []language.Token) Senses {
	var senses Senses
	for _, tok := range tokens {
		x.vocabulary[tok.Sense] = true
		if tok.IsContent() && !tok.Is(language.Filler, language.Average, language.Median) {
			senses = senses.With(tok.Sense)
		}
	}
	return senses
}

// Tables returns how many results there are.
func (x *Index) Tables() int { return len(x.Results) }

// Rows returns how many rows a result has.
func (x *Index) Rows(table int) int { return len(x.Results[table].Rows) }

// Columns returns the names of a result's columns.
func (x *Index) Columns(table int) []string { return x.Results[table].names }

// Cell returns NULL where a row is short.
func (x *Index) Cell(table, row, column int) units.Cell { return x.Results[table].Cell(row, column) }

// wordsOfProse is the length from which a cell is somebody's writing, and its numbers are not measurements.
const wordsOfProse = 8

var (
	errProse    = errors.New("the cell is free text, and a number in it is no evidence")
	errRedacted = errors.New("the cell is redacted, and the number in its mark is no value")

	redactionMark = regexp.MustCompile(`\[[a-z][a-z_-]*-\d+\]`)
)

// Numbers returns the numbers in a cell, with their units.
func (x *Index) Numbers(table, row, column int) ([]formula.Quantity, error) {
	t := x.Results[table]
	c := t.Columns[column]
	if c.numbers == nil {
		c.numbers = make([][]formula.Quantity, len(t.Rows))
	}
	if c.numbers[row] != nil {
		return c.numbers[row], nil
	}
	origin, unit := c.OriginAt(row), c.Unit
	if origin.UnitConflict != "" {
		return nil, fmt.Errorf("%w: %s", units.ErrMismatch, origin.UnitConflict)
	}
	if c.UnitConflict != "" {
		unit = origin.Unit
	}
	if cell := t.Cell(row, column); cell.Kind() == units.Text && strings.Count(cell.String(), " ") >= wordsOfProse {
		return nil, errProse
	} else if cell.Kind() == units.Text && redactionMark.MatchString(cell.String()) {
		return nil, errRedacted
	}
	currency := formula.CurrencyOf(t.Result.Columns[column].CurrencyColumn, t.names, t.Rows[row])
	numbers, err := formula.Read(t.Cell(row, column), unit, currency, x.Locale)
	for i := range numbers {
		numbers[i].Quotient = (origin.Statistic == Ratio || origin.Statistic == Change) && !unit.Known()
	}
	c.numbers[row] = numbers
	return numbers, err
}

// Names reports whether a word is in the own name of some column.
func (x *Index) Names(s language.Sense) bool {
	return slices.ContainsFunc(x.Results, func(t *Table) bool {
		return slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Words.Has(s) && c.conditions == nil })
	})
}
