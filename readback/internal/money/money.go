// Package money says which currency a result's amounts are in, where that is
// named by another column or changed by an exchange rate.
package money

import (
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// Each error is a reason why a column's figures are no evidence, with a remedy.
var (
	errMixed       = errors.New("it combines amounts in several currencies: group or filter by the currency")
	errNoCurrency  = errors.New("the currency of its amounts is not known: select the column that names it")
	errNotCents    = errors.New("it is said to be in cents, and its currency's minor unit is not a hundredth: it needs the unit local_minor")
	errMinorDiffer = errors.New("it treats currencies alike whose minor units differ: give the amounts as they are stored, by currency")
	errBackwards   = errors.New("it applies an exchange rate the wrong way round, or to another currency")
)

var anyMoney, local, localCents, localMinor = unit("money"), unit("local"), unit("local_cents"), unit("local_minor")

func unit(name string) units.Unit {
	u, _ := units.ParseUnit(name)
	return u
}

// A Column is what a catalog says of one.
type Column struct {
	Name string
	Unit units.Unit
	Role units.Role
	// Currency is the column that names each row's currency.
	Currency string
	// OfViewer means that the currency is the viewer's, whatever a column says.
	OfViewer bool
}

// isAmount reports whether c holds money whose currency a column beside it would give.
func (c Column) isAmount() bool {
	if c.Unit.Known() {
		return c.Currency == "" && !c.OfViewer && (c.Unit.NeedsCurrency() || c.Unit.Base() == anyMoney)
	}
	return c.Role != units.Key && c.Role != units.Period && namesAmount(c.Name)
}

// localUnit returns the unit of an amount, once it has a column of currencies.
func (c Column) localUnit() units.Unit {
	switch {
	case c.Unit.NeedsCurrency():
		return c.Unit
	case c.Unit == anyMoney.Scaled(localCents.Factor()):
		return localCents
	case c.Unit == units.Unit{} && slices.Contains(wordsOf(c.Name), "minor"):
		return localMinor
	}
	return local.Scaled(c.Unit.Factor())
}

// InRows returns the columns of rows that no statement explains, each amount
// with the column that names its currency.
func InRows(columns []Column, rows [][]units.Cell) []Column {
	if !slices.ContainsFunc(columns, Column.isAmount) {
		return columns
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		_, isNamed := namesCurrency(c.Name)
		switch {
		case isNamed && slices.ContainsFunc(Distinct(rows, i), isCode):
			names[i] = c.Name
		case len(rows) > 0 && isCode(rows[0][i].String()) && couldOnlyBeCurrencies(Distinct(rows, i)):
			names[i] = "currency"
		}
	}
	found := slices.Clone(columns)
	for i, c := range columns {
		if at := currencyAmong(c.Name, names); at >= 0 && at != i && c.isAmount() {
			found[i].Unit, found[i].Currency = c.localUnit(), columns[at].Name
		}
	}
	return found
}

func isCode(text string) bool { return codeOf(text) != "" }

// couldOnlyBeCurrencies tells currencies from airports and tickers, some of which are spelled alike.
func couldOnlyBeCurrencies(codes []string) bool {
	return anyOf(codes, []string{"USD", "EUR", "GBP", "JPY"}) && !slices.ContainsFunc(codes, func(code string) bool { return !isCode(code) })
}

// MostCodes is more than there are currencies.
const MostCodes = 200

// Distinct returns the first MostCodes values of a column, in capitals.
func Distinct(rows [][]units.Cell, column int) (codes []string) {
	for _, row := range rows {
		code := strings.ToUpper(strings.TrimSpace(row[column].String()))
		if !slices.Contains(codes, code) {
			if codes = append(codes, code); len(codes) == MostCodes {
				break
			}
		}
	}
	return codes
}
