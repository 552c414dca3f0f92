package money

import (
	"slices"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A rate is a column of exchange rates.
type rate struct {
	source  sqlguard.Source
	filters []sqlguard.Filter
	// codes are the currencies that it names. People quote eur_usd either way round.
	codes []string
	// top and per are those of usd_per_eur, which leaves no doubt. Either may be empty.
	top, per string
	inverse  bool // the value is 1 / rate
}

// rateIn reports whether a column holds exchange rates, by its unit or its name.
func (s Statement) rateIn(source sqlguard.Source) (rate, bool) {
	r := rate{source: source}
	unit := s.Column(source).Unit
	if top, per, ok := unit.Per(); ok {
		r.top, r.per = top.CurrencyCode(), per.CurrencyCode()
		r.codes = without([]string{r.top, r.per}, []string{""})
		return r, top.Dimension() == units.Money && per.Dimension() == units.Money
	}
	words := wordsOf(source.Column)
	if !anyOf(words, rateWords) && !anyOf(words, exchangeWords) && len(words) != 2 {
		return r, false
	}
	r.codes = codesIn(words)
	if at := slices.Index(words, "per"); at >= 0 && at < len(words)-1 {
		r.top, r.per = codeOf(words[max(at-1, 0)]), codeOf(words[at+1])
	}
	if _, isCurrency := namesCurrency(source.Column); isCurrency && !slices.Contains(words, "rate") {
		return r, false
	}
	rest := without(words, r.codes, rateWords)
	switch {
	case len(without(rest, exchangeWords)) > 0: // tax_rate
		return r, false
	case len(rest) > 0, anyOf(words, []string{"rate", "factor"}) && s.isTableOfRates(source):
		return r, true
	}
	return r, len(r.codes) > 1 || len(r.codes) == 1 && anyOf(words, []string{"rate", "to", "per"})
}

// isTableOfRates reports whether a column's table has currencies, and no amounts.
func (s Statement) isTableOfRates(source sqlguard.Source) bool {
	names := s.Beside(source)
	hasCurrency := slices.ContainsFunc(names, func(name string) bool { return anyOf(wordsOf(name), currencyWords) })
	return anyOf(wordsOf(source.Table), exchangeWords) || hasCurrency && !slices.ContainsFunc(names, namesAmount)
}

// convert returns an amount times a rate. The filters are those that both meet.
func (w *walker) convert(a amount, r rate, filters []sqlguard.Filter) amount {
	w.given[r.source] = units.Unit{}.Scaled(w.Column(r.source).Unit.Factor())
	from, to := r.per, r.top
	if r.inverse {
		from, to = to, from
	}
	if from != "" && from != a.code && (a.code != "" || a.differsByRow()) {
		w.fail(errBackwards)
	}
	if a.differsByRow() && isMinor(a.stored) {
		w.toConvert = append(w.toConvert, a)
	}
	if to == "" {
		to = w.target(a, r)
	}
	// The totals of each currency may be converted, but not one total at the rate of one.
	oneRate := slices.ContainsFunc(r.filters[len(filters):], func(f sqlguard.Filter) bool {
		of, ok := namesCurrency(f.Source.Column)
		return ok && len(of) == 0 && isEquality(f)
	})
	return amount{isAmount: true, code: to, converted: true, mixed: a.differsByRow() && oneRate}
}

// target returns the currency that a rate converts to, or "" if nothing names it.
func (w *walker) target(a amount, r rate) string {
	codes := slices.Clip(r.codes)
	for _, f := range r.filters {
		words := wordsOf(f.Source.Column)
		namesTarget := anyOf(words, []string{"to", "target", "quote", "base"}) || anyOf(words, currencyWords) && !a.differsByRow()
		if f.Source.Table == r.source.Table && isEquality(f) && namesTarget {
			codes = append(codes, codeOf(f.Values[0].String()))
		}
	}
	for _, codes := range [][]string{codes, codesIn(wordsOf(w.output.Name))} {
		if codes = slices.Compact(without(codes, []string{a.code, ""})); len(codes) == 1 {
			return codes[0]
		}
	}
	return ""
}
