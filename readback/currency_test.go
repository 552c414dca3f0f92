package readback_test

import (
	"encoding/json"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestAColumnDoesNotStandInForTheViewersCurrency(t *testing.T) {
	spec := must(catalog.Parse([]byte("version: 1\nrules: [{column: ^budget$, unit: local, currency: viewer.currency}]")))
	turn, _ := newTurn(t, readback.Config{Catalog: spec})
	must(turn.Record(readback.Evidence{Columns: []string{"currency", "budget"}, Rows: [][]any{{"EUR", 70}}}))
	wantStatuses(t, check(t, turn, "The budget is €70."), readback.UnitMismatch)
}

func TestTheCurrencyOfAHostsRows(t *testing.T) {
	const owed = `[{"customer": "Norvik", "ccy": "USD", "amount": 900, "invoices": 3}, {"customer": "Alder", "ccy": "EUR", "amount": 400, "invoices": 4}]`
	for _, c := range []struct {
		evidence         readback.Evidence
		honest, mistaken string
	}{
		{readback.Evidence{Data: json.RawMessage(owed)}, "Alder owes €400.", "Alder owes $400."},
		{readback.Evidence{Data: json.RawMessage(owed)}, "There are 7 invoices in total.", "The total amount is 1,300."},
		{readback.Evidence{Data: json.RawMessage(`{"in": "GBP", "revenue": 70}`)}, "Revenue is £70.", "Revenue is $70."},
		{readback.Evidence{Data: json.RawMessage(`{"airport": "BOB", "revenue": 70}`)}, "Revenue is $70.", "Revenue is $71."},
		{readback.Evidence{Data: json.RawMessage(`{"currency": "JPY", "amount_minor": 5000}`)}, "The amount is ¥5,000.", "The amount is ¥50."},
		{readback.Evidence{Data: json.RawMessage(`{"currency": "USD", "fee": 5, "fee_currency": "EUR"}`)}, "The fee is €5.", "The fee is $5."},
		{readback.Evidence{Data: json.RawMessage(`{"fee_cents": {"net": 1250}}`)}, "The net fee is $12.50.", "The net fee is $1,250."},
		{
			readback.Evidence{Data: json.RawMessage(`{"currency": "KWD", "paid": 5250}`), Units: map[string]string{"paid": "local_minor"}},
			"They paid KWD 5.250.", "They paid KWD 52.50.",
		},
		{readback.Evidence{
			SQL: "SELECT sum((meta->>'fee_cents')::int) AS fees FROM orders", Dialect: sqlguard.Postgres,
			Columns: []string{"fees"}, Rows: [][]any{{1250}},
		}, "Fees are $12.50.", "Fees are $1,250."},
		{readback.Evidence{
			SQL: "SELECT currency, sum(amount) AS owed FROM invoices GROUP BY 1", Dialect: sqlguard.Postgres,
			Columns: []string{"currency", "owed"}, Rows: [][]any{{"EUR", 400}},
		}, "They owe €400.", "They owe $400."},
	} {
		turn, _ := newTurn(t, readback.Config{NoWarehouse: true})
		must(turn.Record(c.evidence))
		if report := check(t, turn, c.honest); !report.Passed() {
			t.Errorf("%s was rejected: %s", c.honest, report.Feedback())
		}
		if check(t, turn, c.mistaken).Passed() {
			t.Errorf("%s passed", c.mistaken)
		}
	}
}
