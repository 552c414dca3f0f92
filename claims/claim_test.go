package claims_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/units"
)

func ExampleClaim_Eval() {
	usd, _ := units.ParseUnit("usd")
	months := claims.Table{
		Columns: []claims.Column{{Name: "month"}, {Name: "won", Unit: usd}},
		Rows: [][]units.Cell{
			{units.TextCell("2026-01"), units.NumberCell(units.Int(800))},
			{units.TextCell("2026-02"), units.NumberCell(units.Int(1000))},
			{units.TextCell("2026-03"), {}},
		},
	}
	for _, from := range []string{"sum(r1.won)", "change(r1[0].won, r1[1].won)", "r1[2].won"} {
		if value, unit, err := (claims.Claim{From: from}).Eval(months); errors.Is(err, claims.ErrBadClaim) {
			fmt.Println(err)
		} else {
			fmt.Println(value, unit)
		}
	}
	// Output:
	// 1800 usd
	// 0.25 fraction
	// bad claim: r1[2].won holds no number: NULL is not zero
}

func claimTable(t testing.TB) claims.Table {
	var table claims.Table
	for _, column := range [][2]string{{"name", ""}, {"won", "usd"}, {"fee", "usd_cents"}, {"paid", "eur"}, {"deals", "count"}, {"win rate", "percent"}, {"wait", "minutes"}, {"note", ""}, {"note", ""}} {
		unit, err := units.ParseUnit(column[1])
		if err != nil {
			t.Fatal(err)
		}
		table.Columns = append(table.Columns, claims.Column{Name: column[0], Unit: unit})
	}
	for _, values := range [][]any{
		{"a", 0.1, 250, 7, 4, 50, 90, "9 / 400", math.NaN()},
		{"b", 0.2, 50, 8, 0, 42.5, 30, "(1,200)", nil},
		{"b", 0.7, nil, 9, 1, 10, 0},
	} {
		var row []units.Cell
		for _, v := range values {
			cell, err := units.CellOf(v)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

var evaluations = map[string]string{
	"r1[0].won + r1[1].won":                "0.3 usd",
	"r1[0].won + r1[0].fee":                "2.6 usd",
	"SUM(r1[*].WON)":                       "1 usd",
	"sum(r1[1:].won)":                      "0.9 usd",
	"avg(r1.fee)":                          "150 usd_cents",
	"max(r1[0,1].won) - min(r1.won)":       "0.1 usd",
	"sum(r1.won * r1.deals)":               "1.1 usd",
	"count(r1)":                            "3 count",
	"count(r1.fee)":                        "2 count",
	"count_distinct(r1.name)":              "2 count",
	"rank(r1[0].won)":                      "3 unknown",
	"rank_asc(r1[0].won)":                  "1 unknown",
	"change(r1[1].won, r1[0].won)":         "-0.5 fraction",
	"100 * r1[0].won / r1[1].won":          "50 percent",
	"r1[0].won / r1[0].deals":              "0.025 usd_per_count",
	`r1[0]."win rate" - r1[1]["win rate"]`: "7.5 points",
	"r1[0].wait / 60":                      "1.5 hours",
	"round(-r1[0].won, 0)":                 "-0.1 usd",
	"r1[0].7#2":                            "400 unknown",
	"r1[1][7]":                             "-1200 unknown",
	"r1[0].won / r1[1].deals":              "divides by zero",
	"r1[2].fee + 1":                        "NULL is not zero",
	"r1[0].8":                              "holds no number",
	"r1[0].name":                           "holds no number",
	"r1[3].won":                            "no row 3 in r1, which has 3",
	"r2[0].won":                            "no result r2",
	"r1[0].lost":                           "no such column",
	"r1[0].note":                           "several columns",
	"r1.won":                               "is 3 cells",
	"r1[0].won * 1e99999":                  "too large",
	"r1[0].won * 1e999 * 1e999 * 1e999":    "too large",
	"stddev(r1.won)":                       "unknown function",
	"r1[0].won r1[1].won":                  "expected an operator at byte 10",
	"":                                     "expected a cell",
	strings.Repeat("(", 99) + "r1[0].won":  "nested",
	strings.Repeat("1+", 3000) + "r1[0].a": "over 4096 bytes",
}

func TestEval(t *testing.T) {
	table := claimTable(t)
	for from, want := range evaluations {
		value, unit, err := claims.Claim{From: from}.Eval(table)
		if got := fmt.Sprint(value, unit); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s = %s, %v; want %s", from, got, err, want)
		}
	}
}

func TestEvalKeepsCurrenciesApart(t *testing.T) {
	for _, from := range []string{"r1[0].won + r1[0].paid", "r1[0].won / r1[0].paid", "max(r1[0].won, r1[0].paid)", "r1[0].won - r1[0].wait"} {
		if _, _, err := (claims.Claim{From: from}).Eval(claimTable(t)); !errors.Is(err, units.ErrMismatch) {
			t.Errorf("%s: got %v", from, err)
		}
	}
}

func FuzzEval(f *testing.F) {
	for from := range evaluations {
		f.Add(from)
	}
	table := claimTable(f)
	f.Fuzz(func(t *testing.T, from string) {
		value, _, err := claims.Claim{From: from}.Eval(table)
		if err != nil {
			return
		}
		bracketed, _, err := claims.Claim{From: "(" + from + ")"}.Eval(table)
		if err == nil && !bracketed.Equal(value) {
			t.Errorf("%q is %s, and %s in brackets", from, value, bracketed)
		}
	})
}
