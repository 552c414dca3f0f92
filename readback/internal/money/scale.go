package money

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// isMinor reports whether a unit's size depends on its currency.
func isMinor(u units.Unit) bool { return u.NeedsCurrency() && u.Base() != local }

// givesScale reports whether a divisor is the data's own size of a minor unit.
func givesScale(c sqlguard.Calculation) bool {
	return c.Op == "power" || c.Op == "pow" || c.Op == "^" || c.Source.Column != "" && anyOf(wordsOf(c.Source.Column), scaleWords)
}

// rescaled reports whether the unit depends on which currencies there are.
func (w *walker) rescaled() bool { return len(w.toConvert) > 0 || w.byCase != sqlguard.Source{} }

// unit returns that of the output, which is the amount a.
func (w *walker) unit(a amount) (units.Unit, error) {
	hasCase := w.byCase != sqlguard.Source{}
	if hasCase && slices.ContainsFunc(w.output.Constants, isRate) { // the statement's own rates, which are assumptions
		w.toConvert, w.err = append(w.toConvert, a), nil
		a = amount{isAmount: true, converted: true}
	}
	factor, rescaled, err := w.sameForAll(a)
	switch {
	case err != nil:
		return units.Unit{}, err
	case rescaled:
		return a.whole().Scaled(factor), nil
	}
	if w.scaledByData || a.converted {
		w.forgetCurrencies()
	}
	unit, err := w.output.Unit(w.unitOf)
	switch {
	case err != nil || !a.isAmount:
		return unit, err
	case unit.Known() && (unit.Dimension() != units.Money || !a.converted):
		return inCurrency(unit, a.code)
	case !a.converted && !a.stored.Known():
		return unit, nil
	case a.differsByRow() && isMinor(a.stored) && !w.scaledByData: // a column of no known unit has left only the scale
		return a.stored.Base().Scaled(unit.Factor()), nil
	}
	return a.whole().Scaled(unit.Factor()), nil
}

func isRate(constant units.Value) bool {
	return !constant.Shift(-constant.Magnitude()).Equal(units.Int(1))
}

// whole returns the unit of one dollar, or of whatever the currency is.
func (a amount) whole() units.Unit {
	if a.converted && a.code == "" {
		return anyMoney
	}
	unit, _ := local.In(a.code)
	return unit
}

func inCurrency(unit units.Unit, code string) (units.Unit, error) {
	named, ok := unit.In(code)
	if !ok && code != "" {
		return units.Unit{}, errNotCents
	}
	return named, nil
}

// forgetCurrencies leaves each amount only its scale, or none if the data gives that.
func (w *walker) forgetCurrencies() {
	for source, unit := range w.given {
		if unit.Dimension() != units.Money {
			continue
		}
		if w.given[source] = (units.Unit{}); !w.scaledByData {
			w.given[source] = units.Unit{}.Scaled(unit.Factor())
		}
	}
}

// sameForAll checks arithmetic that must suit the minor unit of each currency in
// the data. If a CASE brings them to one scale, it returns that.
func (w *walker) sameForAll(a amount) (factor units.Value, rescaled bool, err error) {
	if len(w.toConvert) > 0 {
		a = w.toConvert[0]
	}
	if !w.rescaled() || w.scaledByData || !isMinor(a.stored) || !a.differsByRow() {
		return factor, false, nil
	}
	hasCase := w.byCase != sqlguard.Source{}
	codes := w.codes(a.named)
	if _, asked := w.Held[Key(a.named)]; !asked && w.showing(a.named) < 0 {
		codes = nil // those of its filters may not be all
	}
	for i, code := range codes {
		stored, ok := a.stored.In(code)
		own, _ := stored.Factor().Div(scaleOf(w.output.Calculation(), a.named, code))
		switch {
		case !ok && isCode(code):
			return factor, false, errNotCents
		case !ok, i > 0 && !own.Equal(factor), !hasCase && !stored.Factor().Equal(a.stored.Factor()):
			return factor, false, errMinorDiffer
		}
		factor = own
	}
	if len(codes) == 0 {
		return factor, false, errMinorDiffer
	}
	return factor, hasCase, nil
}

// scaleOf returns the power of ten by which a calculation multiplies the amounts of one currency.
func scaleOf(c sqlguard.Calculation, named sqlguard.Source, code string) units.Value {
	one := units.Int(1)
	n, isNumber := c.Value.Value()
	switch {
	case isNumber && !n.IsZero() && !isRate(n) && (n.Magnitude() >= 2 || n.Magnitude() <= -2):
		return n
	case len(c.Args) == 0:
		return one
	case c.Op == "*":
		return scaleOf(c.Args[0], named, code).Mul(scaleOf(c.Args[1], named, code))
	case c.Op == "/":
		quotient, _ := scaleOf(c.Args[0], named, code).Div(scaleOf(c.Args[1], named, code))
		return quotient
	}
	taken := slices.IndexFunc(c.Args, func(arg sqlguard.Calculation) bool {
		return !slices.ContainsFunc(arg.Filters, func(f sqlguard.Filter) bool { return sameColumn(f.Source, named) && excludes(f, code) })
	})
	return scaleOf(c.Args[max(taken, 0)], named, code)
}

func excludes(f sqlguard.Filter, code string) bool {
	listed := slices.ContainsFunc(f.Values, func(v units.Cell) bool { return cmp.Or(codeOf(v.String()), "?") == codeOf(code) })
	return listed == (f.Op == "<>" || f.Op == "not in")
}
