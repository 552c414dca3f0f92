package money

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// An amount says what currency a value is in. It is zero for most values that are no amount.
type amount struct {
	isAmount bool
	code     string          // if it is one currency
	named    sqlguard.Source // the column that names it, if it differs by row
	stored   units.Unit      // the local unit of the column that it comes from, if it has one

	rate *rate // that the value is, if it is no amount

	converted bool
	mixed     bool // it was added up over rows of several currencies
}

func (a amount) differsByRow() bool { return a.code == "" && a.named != sqlguard.Source{} }

// A walker follows the amounts through the calculation of one output.
type walker struct {
	Statement
	output     sqlguard.Output
	asking     bool // for the columns whose values are worth a query
	mayBeMoney bool

	given map[sqlguard.Source]units.Unit // to a source, in place of the catalog's unit
	open  []sqlguard.Source              // the columns of currencies that no filter fixes
	// toConvert are amounts in minor units that a rate is applied to.
	toConvert []amount
	// byCase is the column of currencies that a CASE tests.
	byCase       sqlguard.Source
	scaledByData bool
	err          error
}

func (s Statement) walker(o sqlguard.Output) *walker { return &walker{Statement: s, output: o} }

func (w *walker) unitOf(source sqlguard.Source) units.Unit {
	if unit, ok := w.given[source]; ok {
		return unit
	}
	c := w.Column(source)
	if !w.mayBeMoney {
		// A Calculation takes a second check, which most statements can do without.
		_, isRate := w.rateIn(source)
		if w.mayBeMoney = isRate || c.Currency != ""; !w.mayBeMoney && c.isAmount() {
			_, _, w.mayBeMoney = w.currencyBeside(source)
		}
	}
	return c.Unit
}

func (w *walker) follow() amount {
	w.given = map[sqlguard.Source]units.Unit{}
	whole := slices.DeleteFunc(slices.Clone(w.Filters), func(f sqlguard.Filter) bool { return !f.Whole })
	a := w.walk(w.output.Calculation(), whole)
	if a.mixed && len(w.open) > 0 {
		w.fail(fmt.Errorf("%w, %s", errMixed, strings.TrimPrefix(w.open[0].Table+"."+w.open[0].Column, ".")))
	} else if a.mixed {
		w.fail(errMixed)
	}
	return a
}

func (w *walker) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *walker) walk(c sqlguard.Calculation, filters []sqlguard.Filter) amount {
	filters = append(slices.Clip(filters), c.Filters...)
	switch c.Op {
	case "column", "field":
		return w.column(c.Source, filters)
	case "count", "sign":
		return amount{}
	case "*", "/":
		return w.product(c, filters)
	case "": // what cannot be followed may add up anything
		return w.unknown(filters)
	}
	var a amount
	for _, arg := range c.Args {
		b := w.walk(arg, filters)
		if c.Op == "case" && b.named != (sqlguard.Source{}) && tests(arg.Filters, b.named) {
			w.byCase = b.named
		}
		a = merge(a, b, c.Op == "case" || c.Op == "coalesce")
	}
	if at := w.showing(a.named); a.differsByRow() && (c.Aggregate || c.Window) {
		a.mixed = a.mixed || c.Window || at < 0 || !w.Outputs[at].GroupKey
	}
	return a
}

func (w *walker) unknown(filters []sqlguard.Filter) (a amount) {
	for _, source := range w.output.Sources {
		a.mixed = a.mixed || w.column(source, filters).differsByRow()
	}
	return a
}

func tests(filters []sqlguard.Filter, column sqlguard.Source) bool {
	return slices.ContainsFunc(filters, func(f sqlguard.Filter) bool { return sameColumn(f.Source, column) })
}

// merge returns the sum of two amounts or, if either, the one that a row chooses.
func merge(a, b amount, either bool) amount {
	if !a.isAmount || b.converted && !a.converted {
		a, b = b, a
	}
	a.mixed, a.rate = a.mixed || b.mixed, cmp.Or(a.rate, b.rate)
	switch {
	case !b.isAmount:
	case a.converted && (either || !b.differsByRow()):
		a.mixed = a.mixed || a.code != "" && b.code != "" && a.code != b.code
		a.code = cmp.Or(a.code, b.code)
	case a.code == b.code && a.differsByRow() == b.differsByRow():
	case either && sameColumn(a.named, b.named):
		a.code = ""
	case a.code == "" && !a.differsByRow() && !a.converted: // of no known currency
		b.mixed = a.mixed
		return b
	case b.code != "" || b.differsByRow():
		a.mixed = true
	}
	return a
}

// column returns the amount that a column holds, in the rows that meet the filters.
func (w *walker) column(source sqlguard.Source, filters []sqlguard.Filter) amount {
	if r, ok := w.rateIn(source); ok {
		r.filters = filters
		return amount{rate: &r}
	}
	c := w.Column(source)
	a := amount{isAmount: c.Unit.Dimension() == units.Money || c.isAmount(), code: c.Unit.CurrencyCode()}
	named, ok := w.currencyOf(source, c)
	if !ok {
		return a
	}
	a.isAmount, a.named, a.stored = true, named, c.localUnit()
	if a.code = onlyCode(named, filters); a.code == "" {
		if held := w.Held[Key(named)]; len(held) == 1 {
			a.code = codeOf(held[0])
		}
		w.open = append(w.open, named)
	}
	unit := a.stored
	if !c.Unit.Known() && unit.Base() == local {
		unit = c.Unit // it may be in cents, which x / 100 would show
	} else if in, ok := unit.In(a.code); ok {
		unit = in
	} else if a.code != "" {
		w.fail(errNotCents)
	}
	if earlier, ok := w.given[source]; ok && earlier != unit {
		unit = a.stored
	}
	w.given[source] = unit
	return a
}

// currencyOf returns the column that names an amount's currency. One that no
// catalog gave counts only if it is seen to hold currency codes.
func (w *walker) currencyOf(source sqlguard.Source, c Column) (sqlguard.Source, bool) {
	if c.Currency != "" {
		source.Column = c.Currency
		return source, true
	}
	if !c.isAmount() {
		return source, false
	}
	named, own, ok := w.currencyBeside(source)
	if !ok || w.asking && own || c.Unit.NeedsCurrency() {
		return named, ok
	}
	// Several values make no total even if they are no codes, but "$" and "€".
	ignored := w.showing(named) < 0 && !tests(w.Filters, named)
	return named, slices.ContainsFunc(w.codes(named), isCode) || ignored && len(w.Held[Key(named)]) > 1
}

// onlyCode finds the one currency that the filters leave.
func onlyCode(column sqlguard.Source, filters []sqlguard.Filter) string {
	for _, f := range filters {
		if isEquality(f) && sameColumn(f.Source, column) {
			return codeOf(f.Values[0].String())
		}
	}
	return ""
}

func isEquality(f sqlguard.Filter) bool {
	return (f.Op == "=" || f.Op == "in") && len(f.Values) == 1 && !f.Computed
}

func (w *walker) product(c sqlguard.Calculation, filters []sqlguard.Filter) amount {
	left, right := c.Args[0], c.Args[1]
	a, b := w.walk(left, filters), w.walk(right, filters)
	if b.rate != nil && c.Op == "/" {
		b.rate.inverse = !b.rate.inverse
	}
	if b.isAmount && !a.isAmount && c.Op == "*" {
		a, b, right = b, a, left
	}
	switch {
	case a.isAmount && !b.isAmount && b.rate != nil:
		return w.convert(a, *b.rate, filters)
	case a.isAmount && b.isAmount && c.Op == "/":
		return amount{mixed: merge(a, b, false).mixed}
	case b.isAmount && c.Op == "/":
		return amount{mixed: a.mixed || b.mixed}
	case !a.isAmount:
		a.rate = cmp.Or(a.rate, b.rate)
	case c.Op == "*":
	case givesScale(right):
		w.scaledByData = true
	case !a.converted && !isMinor(a.stored) && w.couldBeAmount(right):
		return amount{mixed: a.mixed || b.mixed} // a share, perhaps
	}
	if right.Op == "case" && slices.ContainsFunc(right.Args, func(arg sqlguard.Calculation) bool { return tests(arg.Filters, a.named) }) {
		w.byCase = a.named
	}
	a.mixed = a.mixed || b.mixed
	return a
}

// couldBeAmount reports whether a value comes from a column of no known unit.
func (w *walker) couldBeAmount(c sqlguard.Calculation) bool {
	if c.Op == "count" {
		return false
	}
	return c.Source.Column != "" && !w.Column(c.Source).Unit.Known() || slices.ContainsFunc(c.Args, w.couldBeAmount)
}
