package money

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A Statement is a query, and what is known of the columns that it reads.
type Statement struct {
	Outputs []sqlguard.Output
	Filters []sqlguard.Filter
	Rows    [][]units.Cell
	// Column describes a source, and Beside lists the columns of its table.
	Column func(sqlguard.Source) Column
	Beside func(sqlguard.Source) []string
	// Held has the values of some columns of currencies, by [Key], in all the
	// rows that the statement may read.
	Held map[string][]string
}

// Key names a column in [Statement.Held].
func Key(s sqlguard.Source) string { return strings.ToLower(s.Schema + "." + s.Table + "." + s.Column) }

func sameColumn(a, b sqlguard.Source) bool {
	return strings.EqualFold(a.Table, b.Table) && strings.EqualFold(a.Column, b.Column)
}

// Unit follows the sources' units through the statement. Where each row has its
// own currency, it also gives the output that names it, and otherwise -1.
func (s Statement) Unit(o sqlguard.Output) (unit units.Unit, currencyOutput int, err error) {
	w := s.walker(o)
	plain, err := o.Unit(w.unitOf)
	if !w.mayBeMoney {
		return plain, -1, err
	}
	a := w.follow()
	if unit, err = w.unit(a); cmp.Or(w.err, err) != nil {
		return units.Unit{}, -1, cmp.Or(w.err, err)
	}
	if !unit.NeedsCurrency() || a.named == (sqlguard.Source{}) {
		return unit, -1, nil
	}
	if currencyOutput = s.showing(a.named); currencyOutput < 0 {
		return units.Unit{}, -1, errNoCurrency
	}
	return unit, currencyOutput, nil
}

// Doubts returns the columns of currencies whose values, in Held, would settle an output's unit.
func (s Statement) Doubts() (doubts []sqlguard.Source) {
	for _, o := range s.Outputs {
		w := s.walker(o)
		w.asking = true
		if _, _ = o.Unit(w.unitOf); !w.mayBeMoney {
			continue
		}
		a := w.follow()
		if w.err == nil && !w.rescaled() && (a.named == sqlguard.Source{} || s.showing(a.named) >= 0) {
			continue
		}
		for _, source := range w.open {
			if source.Table != "" && !slices.Contains(doubts, source) {
				doubts = append(doubts, source)
			}
		}
	}
	return doubts
}

// showing returns the output that is a column itself, or -1.
func (s Statement) showing(column sqlguard.Source) int {
	return slices.IndexFunc(s.Outputs, func(o sqlguard.Output) bool {
		return len(o.Sources) == 1 && sameColumn(o.Sources[0], column) && o.Aggregate == ""
	})
}

// codes returns the values that a column of currencies is known to have.
func (s Statement) codes(column sqlguard.Source) []string {
	if held, ok := s.Held[Key(column)]; ok {
		return held
	}
	if at := s.showing(column); at >= 0 {
		return Distinct(s.Rows, at)
	}
	var codes []string
	for _, f := range s.Filters {
		if sameColumn(f.Source, column) {
			codes = append(codes, textsOf(f.Values)...)
		}
	}
	return codes
}

func textsOf(cells []units.Cell) (texts []string) {
	for _, cell := range cells {
		texts = append(texts, cell.String())
	}
	return texts
}

// currencyBeside finds the column that names an amount's currency: one of its
// own table, or else one that the statement shows or filters by.
func (s Statement) currencyBeside(amount sqlguard.Source) (currency sqlguard.Source, own, ok bool) {
	names := s.Beside(amount)
	if i := currencyAmong(amount.Column, names); i >= 0 {
		amount.Column = names[i]
		return amount, true, true
	}
	var sources []sqlguard.Source
	names = nil
	add := func(source sqlguard.Source) {
		if !slices.Contains(sources, source) && !anyOf(wordsOf(source.Table), []string{"fx", "exchange", "rates"}) {
			sources, names = append(sources, source), append(names, source.Column)
		}
	}
	for _, o := range s.Outputs {
		if len(o.Sources) == 1 {
			add(o.Sources[0])
		}
	}
	for _, f := range s.Filters {
		add(f.Source)
	}
	if i := currencyAmong(amount.Column, names); i >= 0 {
		return sources[i], false, true
	}
	return sqlguard.Source{}, false, false
}
