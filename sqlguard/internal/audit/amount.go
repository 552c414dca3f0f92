package audit

import (
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard/internal/builtin"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
)

// doubtUnitPrices suspects sum(unit_price) over rows that each have a quantity.
func (s site) doubtUnitPrices(arg *syntax.Expr) []*doubt {
	price := s.values[arg].column
	if price == nil || isWindow(s.aggregate) || !isUnitPrice(price.name) {
		return nil
	}
	quantities := filter(price.item.columns, func(c *column) bool { return c.typ < text && isQuantity(c.name) })
	if len(quantities) != 1 {
		return nil
	}
	d := newDoubt(AddedUp, s.shown(s.aggregate)+" takes the price of one unit, whatever the row's "+quantities[0].name,
		"Sum the price times the quantity.")
	d.routine = true
	d.harmed = func() (bool, error) {
		return s.anyRow(func(p *probe) string { return p.column(quantities[0]) + " <> 1 AND " + p.text(arg) + " <> 0" })
	}
	return []*doubt{d}
}

// doubtProductOfSums suspects sum(quantity) * sum(price), which charges every price for every unit.
func (s site) doubtProductOfSums(e *syntax.Expr) []*doubt {
	a, b := s.tallyOf(s.unscaled(e.Args[0])), s.tallyOf(s.unscaled(e.Args[1]))
	isSum := func(t *tally) bool { return t != nil && t.class == builtin.Sum && t.column() != nil }
	if !isSum(a) || !isSum(b) || !hasWord(a.column().name, priceWords) && !hasWord(b.column().name, priceWords) {
		return nil
	}
	d := newDoubt(AddedUp, s.shown(e)+" multiplies each row's value by those of all the other rows too", "Multiply within the sum.")
	d.presumed = true
	// A covariance has the sum of the products as well.
	d.intended = func() bool {
		return a.column() == b.column() || slices.ContainsFunc(s.aggregates, func(call *syntax.Expr) bool {
			return slices.Contains(s.values[call].measures, a.column()) && slices.Contains(s.values[call].measures, b.column())
		})
	}
	d.harmed = func() (bool, error) { return s.anyGroup(func(*probe) string { return "count(*) > 1" }) }
	return []*doubt{d}
}

// doubtLevels suspects sum(stock) over a table that has each depot's stock for each month.
func (s site) doubtLevels(arg *syntax.Expr) []*doubt {
	level := s.values[arg].column
	if level == nil || isWindow(s.aggregate) || !hasWord(level.name, levelWords) || hasWord(level.name, flowWords) {
		return nil
	}
	isPeriod := func(c *column) bool { return c.typ.isTime() || hasWord(c.name, periodWords) }
	i := slices.IndexFunc(level.item.keys, func(key []*column) bool { return slices.ContainsFunc(key, isPeriod) && all(key, (*column).isReadable) })
	if i < 0 {
		return nil
	}
	key := level.item.keys[i]
	periods, holder := filter(key, isPeriod), filter(key, func(c *column) bool { return !isPeriod(c) })
	d := newDoubt(AddedLevels, fmt.Sprintf("%s adds up a level that is recorded again for each %s", s.shown(s.aggregate), periods[len(periods)-1].name),
		"Keep to one period, such as the latest, or take the mean over the periods.")
	d.harmed = func() (bool, error) {
		if all(periods, s.closureOf(plainColumns(s.groups)).has) {
			return false, nil
		}
		p := s.newProbe()
		taken := []string{p.text(arg) + " <> 0"}
		if only := filterOf(s.aggregate); only != nil {
			taken = append(taken, p.text(only))
		}
		return p.exists("SELECT count(*) AS " + p.newName() + p.rows(taken...) + groupedBy(p.terms(s.groups), p.columns(holder)) + " HAVING count(*) > 1")
	}
	return []*doubt{d}
}
