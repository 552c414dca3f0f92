package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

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
func (c *Column) Adds() bool { return c.adds }

func (c *Column) addsUp() bool {
	switch c.Unit.Dimension() {
	case units.Multiple, units.Rate, units.ShareDifference, units.Temperature:
		return false
	case units.Share:
		return c.holdsPartsOfOne()
	}
	read := c.Statistic == "" && c.Classes.Has(language.Gauge)
	if len(c.Table.Measures) == 1 && c.Table.IsDated() {
		read = read || slices.ContainsFunc(c.Table.Index.Language.Split(c.Table.Title), func(tok language.Token) bool { return tok.Is(language.Gauge, language.Average) })
	}
	return c.Kind == Measure && !read && !c.IsAverage() && c.Statistic != Min && c.Statistic != Max
}

// holdsPartsOfOne tells shares of one whole, which add up, from rates of many.
func (c *Column) holdsPartsOfOne() bool {
	var total units.Value
	for _, row := range c.Table.Body {
		q, _ := c.Value(row)
		total = total.Add(q.Value.Mul(c.Unit.Factor()))
	}
	mayBePart := c.Words.Has("shar") || c.Table.Cut && !c.Classes.Has(language.Good, language.Bad)
	return !c.Words.Has("rat") && total.Cmp(units.Decimal(101, -2)) <= 0 && (mayBePart || total.Cmp(units.Decimal(98, -2)) >= 0)
}

// IsTally reports whether the column is known to add up, so that a figure with no row named means its total.
func (c *Column) IsTally() bool {
	known := c.Statistic == Sum || c.Statistic == Count || c.Unit.Dimension() == units.Counted || c.IsMoney()
	return known && c.Adds()
}

// IsComparable reports whether two columns may hold amounts of one kind.
func (c *Column) IsComparable(other *Column) bool {
	if c.Unit != other.Unit {
		if _, err := units.Difference(c.Unit, other.Unit); err != nil {
			return false
		}
	}
	notMoney := func(c *Column) bool {
		return !c.money && (c.Unit.Known() || c.Statistic == Count || c.Words.Has("quantit") || c.Table.SQL == "")
	}
	if c.money && notMoney(other) || other.money && notMoney(c) {
		return false
	}
	return c.IsAverage() == other.IsAverage() || c.Unit.Dimension() == units.Duration && c.Unit == other.Unit
}

// Parts returns the two columns whose quotient c is on every row, as a rate beside its counts is.
func (c *Column) Parts() (top, bottom *Column) {
	if c.parts == nil {
		c.parts = new([2]*Column)
		c.parts[0], c.parts[1] = c.findParts()
	}
	return c.parts[0], c.parts[1]
}

func (c *Column) findParts() (top, bottom *Column) {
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
			isItsTotal := len(t.Body) == 1 && other.Classes.Has(language.Total) && c.IsMoney() != (other.Statistic == Count)
			alike := sameSource || c.Words.HasAny(other.Words) || isItsTotal
			if t != c.Table && c.IsComparable(other) && alike {
				twins = append(twins, other)
			}
		}
	}
	return twins
}

// classesOfSources returns those of the words in the names of c and its source columns.
func (c *Column) classesOfSources() language.Classes {
	classes := c.Classes
	for _, s := range c.Sources {
		classes = classes.Union(c.Table.Index.classesOf(s.Column))
	}
	return classes
}

// classesOf returns those of the words in a name.
func (x *Index) classesOf(name string) (classes language.Classes) {
	for _, tok := range x.Name(name) {
		classes = classes.Union(tok.Classes)
	}
	return classes
}

// HoldsChanges reports whether each cell is already a change or a difference.
func (c *Column) HoldsChanges() bool {
	return c.Statistic == Difference || c.Statistic == Change || c.classesOfSources().Has(language.Flow, language.Up, language.Down, language.Gap) ||
		!c.Classes.Has(language.Share) && c.classesOfSources().Has(language.Bad) || c.HasNegatives() ||
		c.Table.SQL == "" && !c.Unit.Known() || c.Unit.Dimension() == units.Duration && len(c.Sources) > 1
}

// IsPeriodic reports whether each cell may be an amount for a length of time: by its name, its arithmetic or its row.
func (c *Column) IsPeriodic() bool {
	return c.classesOfSources().Has(language.Periodic, language.TimeNoun) || c.Table.dates != nil || spansOf(c.Table.conditions) != nil || c.Table.SQL == ""
}

// IsRemainder reports whether c is what is left of something, by its name or its filters.
func (c *Column) IsRemainder() bool {
	return c.Classes.Has(language.Remainder, language.Negation, language.Gap) || len(c.Sources) > 1 ||
		slices.ContainsFunc(c.conditions, func(kept condition) bool { return kept.negated || kept.labels == nil })
}

// IsFreeOf reports whether a word is a status in c's own table, and some of the rows behind c have another.
func (c *Column) IsFreeOf(word string) bool {
	t := c.Table
	if c.Statistic == Count && len(c.Sources) == 1 && c.Sources[0].Column != "" && !t.Index.isIdentity(c.Sources[0]) {
		return false // count(fee) may skip just the rows that have another
	}
	return slices.ContainsFunc(c.labelsBeside(), func(s Source) bool {
		return t.Index.classesOf(s.Column).Has(language.Status) && !t.isLabelledBy(s) && slices.Contains(t.Find(word), s) && !t.AllHave(c, nil, &Name{Text: word})
	})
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
	for _, tok := range c.Table.Index.Name(c.Name) {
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

// IsExtreme reports whether each cell is itself the greatest (1) or the least (-1) of some values. With 0 it may be either.
func (c *Column) IsExtreme(end int) bool {
	own := cmp.Or(c.Statistic, c.NamedStatistic())
	return c.Classes.Has(language.Most) && c.Classes.Has(language.Least) || own == Max && end >= 0 || own == Min && end <= 0
}

// HoldsNumbers reports whether a column of text has a number on each row, as "Wembley 81,000" does.
func (c *Column) HoldsNumbers() bool {
	return c.Table.SQL == "" && len(c.Ranked(c.Table.Body))*4 > len(c.Table.Body)*3
}

// IsOppositeOf reports whether two columns are of outcomes that rule each other out, as won and lost do.
func (c *Column) IsOppositeOf(other *Column) bool {
	return c.Statistic == other.Statistic && c.Classes.Has(language.Good) != other.Classes.Has(language.Good) && other.Classes.Has(language.Loss, language.Bad, language.Good) &&
		slices.ContainsFunc(c.Words, func(w language.Sense) bool { return other.Words.HasAny(c.Table.Index.Language.Contrasts(w)) })
}

// IsCostOf reports whether c is what other's income cost, so that their difference is a profit.
func (c *Column) IsCostOf(other *Column) bool {
	return c.Table == other.Table && c.money && other.money && c.Words.Has("cost") && !other.Words.Has("cost") && other.Marker().Text == "" && !other.Words.Has("profit")
}

// Per returns the length of time that each cell is an amount for, as monthly_rent is for a month, or "".
func (c *Column) Per() language.Sense {
	x, names := c.Table.Index, []string{c.Name}
	if len(c.Sources) == 1 && !c.Recurs && c.Statistic == "" && c.Constants == nil {
		names = []string{c.Sources[0].Column, c.Name} // whatever its alias
	}
	for _, name := range names {
		for _, tok := range x.Name(name) {
			if length := x.Language.LengthOf(tok); length != "" && tok.Is(language.Periodic) {
				return length
			}
		}
	}
	return ""
}

// SumsThings reports whether c adds up a column that is named for what it counts, as seats and litres are.
func (c *Column) SumsThings() bool {
	return !c.money && !c.Unit.Known() && c.Statistic == Sum && len(c.Sources) == 1 && strings.EqualFold(c.Name, c.Sources[0].Column) && words.IsPlural(strings.ToLower(c.Name))
}

// MayHoldFractions reports whether c is a stored rate or share that has no unit, and lies between 0 and 1.
func (c *Column) MayHoldFractions() bool {
	stored := len(c.Sources) == 1 && c.Constants == nil && c.Unit == (units.Unit{}) && c.Statistic != Ratio && c.Statistic != Sum && c.Statistic != Count
	return stored && c.Table.Index.classesOf(c.Sources[0].Column).Has(language.Share) && !slices.ContainsFunc(c.Table.Body, func(row int) bool {
		q, _ := c.Value(row)
		return q.Value.Abs().Cmp(units.Int(1)) > 0
	})
}
