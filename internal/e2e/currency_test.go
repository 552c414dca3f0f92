package e2e

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
)

var billing = []string{
	"CREATE TABLE invoices (tenant TEXT, customer TEXT, currency TEXT, amount INTEGER, fee_cents INTEGER, paid INTEGER, seats INTEGER, price_usd INTEGER)",
	`INSERT INTO invoices VALUES
		('alder', 'Norvik', 'USD',   900, 1250, 72000, 2, 30), ('alder', 'Quill', 'EUR', 400, 800, 5000, 3, 50),
		('alder', 'Sakura', 'JPY', 48000,  700, 16000, 4, 20), ('birch', 'Moss',  'EUR', 150, 310, 1100, 1, 10),
		('birch', 'Fern',   'EUR',   270,  420, 2300,  5, 70)`,
	"CREATE TABLE fx_rates (currency TEXT, rate_to_usd DECIMAL(9, 4), per_usd DECIMAL(9, 4), rate DECIMAL(9, 4), exponent INTEGER)",
	"INSERT INTO fx_rates VALUES ('USD', 1, 1, 1, 2), ('EUR', 1.25, 0.8, 0.8, 2), ('JPY', 0.01, 100, 100, 0)",
}

// Only paid has a unit from the catalog.
const billingCatalog = `version: 1
tables: [{name: invoices, columns: [{name: paid, unit: local_minor, currency: currency}]}]
scopes:
  - {table: invoices, viewer: customer, where: "tenant = :viewer.tenant"}
  - {table: fx_rates, viewer: customer, all: true}`

func loadBilling(t *testing.T, db *sql.DB) {
	for _, statement := range billing {
		must(db.Exec(statement))
	}
	t.Cleanup(func() {
		must(db.Exec("DROP TABLE invoices"))
		must(db.Exec("DROP TABLE fx_rates"))
	})
}

func amountsAreInTheirOwnCurrency(t *testing.T, db database) {
	loadBilling(t, db.writer)
	gate := must(readback.New(readback.Config{Warehouse: db.engine, Catalog: must(catalog.Parse([]byte(billingCatalog))), Key: make([]byte, 32)}))
	const joined = " FROM invoices i JOIN fx_rates r ON r.currency = i.currency"
	for _, c := range []struct {
		viewer           readback.Viewer
		sql              string
		honest, mistaken string // figures, with a | between two
	}{
		{alder, "SELECT sum(amount) AS total FROM invoices", "", "$49,300|49,300"},
		{birch, "SELECT sum(amount) AS total FROM invoices", "€420", "$420"},
		{birch, "SELECT sum(amount) / 100.0 AS total FROM invoices", "€4.20", "$4.20"},
		{birch, "SELECT sum(fee_cents) AS total FROM invoices", "€7.30", "$7.30|€730"},
		{alder, "SELECT sum(amount) AS total FROM invoices WHERE customer = 'Quill'", "€400", "$400"},
		{alder, "SELECT sum(amount) AS total FROM invoices WHERE currency IN ('USD', 'EUR')", "", "$1,300|€1,300"},
		{alder, "SELECT sum(CASE WHEN currency = 'EUR' THEN amount END) AS total FROM invoices", "€400", "$400"},
		{alder, "SELECT sum(CASE WHEN currency = 'EUR' THEN amount END) + sum(CASE WHEN currency = 'USD' THEN amount END) AS total FROM invoices", "", "€1,300|$1,300"},
		{alder, "SELECT sum(amount) / count(*) AS total FROM invoices WHERE seats < 4", "", "$650|650"},
		{alder, "SELECT amount AS total FROM invoices WHERE seats > 3", "", "$48,000"},
		{alder, "SELECT sum(price_usd) AS total FROM invoices", "$100", "€100"},
		{alder, "SELECT sum(CASE WHEN currency = 'EUR' THEN amount * 1.1 ELSE amount END) AS total FROM invoices WHERE seats < 4", "$1,340", "$1,300"},
		{alder, "SELECT sum(seats) AS total FROM invoices", "9", ""},

		{alder, "SELECT currency, sum(paid) AS total FROM invoices WHERE seats > 3 GROUP BY currency", "¥16,000", "¥160"},
		{alder, "SELECT currency, sum(paid) AS total FROM invoices WHERE seats < 3 GROUP BY currency", "$720", "$72,000"},
		{alder, "SELECT currency, sum(paid) / 100.0 AS total FROM invoices WHERE seats > 3 GROUP BY currency", "", "¥160"},
		{alder, "SELECT currency, sum(paid * seats) / 100.0 AS total FROM invoices WHERE seats < 3 GROUP BY currency", "$1,440", "$14.40|€1,440"},
		{alder, "SELECT currency, sum(paid * seats) AS total FROM invoices WHERE seats > 3 GROUP BY currency", "¥64,000", "¥640"},
		{alder, "SELECT currency, CASE WHEN currency = 'JPY' THEN paid ELSE paid / 100.0 END AS total FROM invoices WHERE seats < 3", "$720", "$7.20"},
		{alder, "SELECT currency, CASE WHEN currency = 'EUR' THEN paid ELSE paid / 100.0 END AS total FROM invoices WHERE seats > 3", "", "¥160"},
		{alder, "SELECT i.currency, paid / power(10, exponent) AS total" + joined + " WHERE seats < 3", "$720", "$7.20"},
		{alder, "SELECT currency, fee_cents AS total FROM invoices WHERE seats > 3", "", "¥7|¥700"},
		{alder, "SELECT sum(fee_cents) / 100.0 AS total FROM invoices WHERE currency = 'JPY'", "", "¥7"},

		{alder, "SELECT sum(amount * rate_to_usd) AS total" + joined, "$1,880", "€1,880"},
		{alder, "SELECT sum(amount / per_usd) AS total" + joined, "$1,880", "€1,880"},
		{alder, "SELECT sum(seats * (1.0 / per_usd) * amount) AS total" + joined, "$5,220", "€5,220"},
		{alder, "SELECT sum(amount * per_usd) AS total" + joined, "", "$4,801,220"},
		{alder, "SELECT i.currency, sum(amount) * max(rate_to_usd) AS total" + joined + " WHERE seats = 3 GROUP BY i.currency", "$500", "€500"},
		{alder, "SELECT sum(CASE WHEN i.currency = 'USD' THEN amount ELSE amount / rate END) AS total" + joined, "$1,880", "€1,880"},
		{alder, "SELECT sum(price_usd) * (SELECT rate FROM fx_rates WHERE currency = 'EUR') AS total FROM invoices", "€80", "$80"},
		{alder, "SELECT sum(amount) * (SELECT rate_to_usd FROM fx_rates WHERE currency = 'EUR') AS total FROM invoices", "", "$61,625"},
		{birch, "SELECT sum(paid * rate_to_usd) / 100.0 AS total" + joined, "$42.50", "€42.50|$0.43"},
		{alder, "SELECT sum(paid * rate_to_usd) / 100.0 AS total" + joined, "", "$784.10"},
		{alder, "SELECT sum(paid / power(10, exponent) * rate_to_usd) AS total" + joined, "$942.50", "$9.43|€942.50"},
	} {
		turn := must(gate.Begin(t.Context(), readback.Request{Viewer: c.viewer, Question: "What is the total, with the euro at 1.1?"}))
		must(turn.Query(t.Context(), c.sql))
		resumed := must(gate.Resume(t.Context(), readback.Request{Viewer: c.viewer}, must(turn.Save())))
		for figure := range strings.FieldsFuncSeq(c.honest+"|"+c.mistaken, func(r rune) bool { return r == '|' }) {
			for _, turn := range []*readback.Turn{turn, resumed} {
				report := must(turn.Check(t.Context(), readback.Draft{Text: "The total is " + figure + "."}))
				if report.Passed() != (figure == c.honest) {
					t.Errorf("%s, for %s: %s passed: %v\n%s", c.sql, c.viewer.Tenant, figure, report.Passed(), report.Feedback())
					break
				}
			}
		}
	}
}
