package units_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/readbackgo/readback-go/units"
)

var defaults, _ = units.NewRules(units.RulesConfig{})

func TestDefaultRules(t *testing.T) {
	for want, columns := range map[string]string{
		"money_cents measure":  "refund_cents, AmountCents, price_per_unit_cents",
		"usd measure":          "amount_usd, Revenue (USD), cost_per_day_usd",
		"usd_cents measure":    "fee_usd_cents, fee_cents_usd",
		"usd_millions measure": "revenue_usd_m, Revenue (millions of USD), revenue_m_usd",
		"eur measure":          "Umsatz (€)",
		"percent measure":      "discount_pct, Margin %, pct_late, debt_to_income_pct, percent",
		"points measure":       "gap_pct_points, change_pp",
		"bps measure":          "spread_bps",
		"ratio measure":        "price_to_income, median_price_to_income, debtToEquity, current_ratio",
		"milliseconds measure": "latency_ms, Milliseconds, p95LatencyMs",
		"minutes measure":      "avg_min, first_reply_min, resp_min, delay_min",
		"grams measure":        "weight_g, Protein (g)",
		"kwh measure":          "energy_kwh, kwh",
		"celsius measure":      "temp_c, temperature_celsius",
		"fahrenheit measure":   "max_fahrenheit",
		"tb measure":           "storage_tb",
		"m2 measure":           "floor_m2, sqm, lot_sq_m",
		"sqft measure":         "living_sqft",
		"days measure":         "days_to_close, cycle_days",
		"count measure":        "order_count, num_orders, count(customer_id)",
		"unknown measure":      "median_income, bytes_per_sec, cost_per_day, eur_to_usd, bandwidth_bps, sales_crore_inr, orders/day, price_kwh, rent_sqm",
		"unknown key":          "id, rep_id, CustomerID, zip_code, flight_number",
		"unknown time":         "year, fiscal_year, Month, close_date, created_at, created_at_ms",
		"unknown ": "rate, margin, paid, valid, discount, percentile, ship_to_city, time_to_close, year_to_date, " +
			"sales_last_year, orders_30_days, lines_of_code, price_min, retention_m2, pts_g, accents, items, ms, account, days",
	} {
		for column := range strings.SplitSeq(columns, ", ") {
			m, err := defaults.Match("t", column)
			if got := m.Unit.String() + " " + m.Role.String(); err != nil || got != want {
				t.Errorf("%s is %q by %q, %v; want %q", column, got, m.Rule.Column, err, want)
			}
		}
	}
}

// rulesFile has every key of version 1, which must always be read.
const rulesFile = `version: 1
units:
  - name: gallons
  - {name: barrels, equals: 42 gallons}
rules:
  - {column: _to_, unit: ratio}
  - {column: ^total$, table: ^invoices$, unit: local_cents, currency: currency_code}
  - {column: _income$, unit: usd}
  - {column: ^output$, unit: barrels}
  - {column: _pct$}
  - {column: ^cost_center$, role: key}
no_default_rules: false
`

func TestRulesFromAFile(t *testing.T) {
	rules, err := units.ParseRules([]byte(rulesFile))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"Invoices", "Total", "local_cents"}, {"orders", "total", "unknown"}, {"", "net_income", "usd"},
		{"", "output", "barrels"}, {"", "win_pct", "unknown"}, {"", "wait_ms", "milliseconds"},
	} {
		if m, _ := rules.Match(c[0], c[1]); m.Unit.String() != c[2] {
			t.Errorf("%v: got %s", c, m.Unit)
		}
	}
	matches, _ := rules.Explain("", "price_to_income")
	if len(matches) != 4 || matches[0].Index != 0 || matches[1].Index != 2 || matches[1].Default || !matches[2].Default {
		t.Errorf("Explain = %+v", matches)
	}
	barrels, _ := rules.ParseUnit("barrels_per_day")
	gallons, _ := rules.ParseUnit("gallons_per_hour")
	if got, err := units.Convert(units.Int(4), barrels, gallons); err != nil || got.String() != "7" {
		t.Errorf("4 barrels a day are %v gallons an hour, %v", got, err)
	}
}

func TestAFaultInARuleFileGivesItsLine(t *testing.T) {
	for _, c := range []struct {
		old, new, cause string
		line            int
	}{
		{"_income$", "(income", "missing closing )", 8},
		{"unit: usd", "unit: dollars", `unknown unit "dollars"`, 8},
		{"unit: usd", "units: usd", `unknown key "units"`, 8},
		{"unit: usd", "role: label", `unknown role "label"`, 8},
		{"unit: usd", "unit: usd, unit: eur", "already given", 8},
		{"unit: local_cents", "unit: usd", "goes with a local unit", 7},
		{"42 gallons", "42 litres", "unknown unit", 4},
		{"42 gallons", "0 gallons", "positive number", 4},
		{"name: gallons", "name: hours", "already a unit", 3},
		{"version: 1", "version: 2", "not version 2", 1},
		{"version: 1", "newer: true\nversion: 2", "not version 2", 2},
		{"version: 1", "", "must start with", 1},
		{"{column: _pct$}", "{unit: usd}", "needs a column pattern", 10},
		{"  - {column: _pct$}", "\t- x", "not tabs", 10},
		{"version: 1", "version:\u00a01", "no-break space", 1},
	} {
		_, err := units.ParseRules([]byte(strings.Replace(rulesFile, c.old, c.new, 1)))
		var fault *units.RuleError
		if !errors.As(err, &fault) || fault.Line != c.line || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("with %q: %v; want %q on line %d", c.new, err, c.cause, c.line)
		}
	}
}

func TestASlowPatternTimesOut(t *testing.T) {
	rules, err := units.NewRules(units.RulesConfig{Rules: []units.Rule{{Column: `^(a|aa|a?)+\1b$`, Unit: "usd"}}, Timeout: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	column := strings.Repeat("a", 200) + "_b"
	if m, err := rules.Match("", column); !errors.Is(err, units.ErrSlowPattern) || m != (units.Match{}) || strings.Contains(err.Error(), column) {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestAnySpellingOfANameMatchesAlike(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("net price per income usd cents pct year last days count")), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		name := words.Draw(t, "words")
		snake, camel := strings.Join(name, "_"), ""
		for _, word := range name {
			camel += strings.ToUpper(word[:1]) + word[1:]
		}
		for _, spelling := range []string{camel, snake, "_" + snake, snake + "_", strings.Join(name, "__"), strings.ToUpper(snake), " " + strings.Join(name, " - ")} {
			if got := units.Normalize(spelling); got != snake {
				t.Fatalf("Normalize(%q) = %q", spelling, got)
			}
		}
		first, _ := defaults.Match("", camel)
		all, _ := defaults.Explain("", snake)
		if first != append(all, units.Match{})[0] {
			t.Fatalf("%s: Match gives %+v, and Explain %+v", snake, first, all)
		}
	})
}

func TestCheckRange(t *testing.T) {
	for line, want := range map[string]string{
		"fraction 0 35":    "35 is out of range for the unit fraction: is it percent?",
		"fraction -35 0.5": "-35 is out of range for the unit fraction: is it percent?",
		"percent 0 50000":  "50000 is out of range for the unit percent",
		"fraction 0 1.3":   "", "percent 0 0.35": "", "bps 0 3500": "", "usd 0 1e12": "", "unknown 0 35": "",
	} {
		f, got := strings.Fields(line), ""
		if err := units.CheckRange(unit(f[0]), value(f[1]), value(f[2])); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestAHostMayDefineItsOwnEnergy(t *testing.T) {
	rules, err := units.ParseRules([]byte("version: 1\nunits:\n  - {name: kwh}\nrules:\n  - {column: ^used$, unit: kwh}\n"))
	if err != nil {
		t.Fatal(err)
	}
	if m, err := rules.Match("t", "used"); err != nil || m.Unit.Dimension() != units.Other {
		t.Errorf("got %v, %v", m.Unit.Dimension(), err)
	}
}
