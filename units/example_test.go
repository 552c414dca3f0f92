package units_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/readbackgo/readback-go/units"
)

func ExampleValue() {
	tenth, _ := units.Parse("0.1")
	third, _ := units.Int(1).Div(units.Int(3))
	fmt.Println(tenth.Add(tenth).Add(tenth), third.Mul(units.Int(3)), third.Round(2))
	// Output: 0.3 1 0.33
}

func ExampleCellOf() {
	for _, v := range []any{0.1, "12", nil, math.NaN(), struct{}{}} {
		cell, err := units.CellOf(v)
		fmt.Println(cell.Kind(), cell, errors.Is(err, errors.ErrUnsupported))
	}
	// Output:
	// number 0.1 false
	// text 12 false
	// null NULL false
	// opaque NaN false
	// null NULL true
}

func ExampleUnit_In() {
	amount, _ := units.ParseUnit("local_minor")
	fmt.Println(amount.In("EUR"))
	fmt.Println(amount.In("JPY"))
	// Output:
	// eur_cents true
	// jpy true
}

func ExampleNewRules() {
	rules, err := units.NewRules(units.RulesConfig{
		Units: []units.Definition{{Name: "seats"}},
		Rules: []units.Rule{{Column: `^capacity$`, Unit: "seats"}},
	})
	if err != nil {
		panic(err)
	}
	for _, column := range []string{"Capacity", "fareCents", "margin"} {
		match, _ := rules.Match("flights", column)
		fmt.Println(column, match.Unit)
	}
	// Output:
	// Capacity seats
	// fareCents money_cents
	// margin unknown
}

func ExampleRuleError() {
	_, err := units.ParseRules([]byte("version: 1\nrules:\n  - {column: _fee$, unit: dollarz}\n"))
	if fault, ok := errors.AsType[*units.RuleError](err); ok {
		fmt.Println(fault.Line, fault.Path, errors.Is(err, units.ErrUnknownUnit))
	}
	// Output: 3 rules[0].unit true
}

func ExampleConvert() {
	cents, _ := units.ParseUnit("usd_cents")
	dollars, _ := units.ParseUnit("USD")
	fmt.Println(units.Convert(units.Int(205), cents, dollars))

	_, err := units.Convert(units.Int(5), units.Percent, units.Points)
	fmt.Println(errors.Is(err, units.ErrMismatch), err)
	// Output:
	// 2.05 <nil>
	// true units do not match: percent and points
}

func ExampleQuotient() {
	dollars, _ := units.ParseUnit("USD")
	share := units.Quotient(dollars, dollars)
	fmt.Println(share, share.Scaled(units.Decimal(1, -2)), units.Quotient(dollars, units.Count))
	// Output: fraction percent usd_per_count
}

func ExampleRules_Explain() {
	rules, err := units.ParseRules([]byte(`
version: 1
no_default_rules: true
rules:
  - {column: _to_, unit: ratio}
  - {column: _income$, unit: usd}
`))
	if err != nil {
		panic(err)
	}
	matches, _ := rules.Explain("homes", "PriceToIncome")
	fmt.Printf("%s wins by %s, and shadows %s\n", matches[0].Unit, matches[0].Rule.Column, matches[1].Rule.Column)
	// Output: ratio wins by _to_, and shadows _income$
}

func ExampleCheckRange() {
	err := units.CheckRange(units.Fraction, units.Int(0), units.Int(35))
	fmt.Println(errors.Is(err, units.ErrRange), err)
	// Output: true 35 is out of range for the unit fraction: is it percent?
}
