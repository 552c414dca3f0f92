package readback_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/readbackgo/readback-go/readback"
)

func TestAToolsEchoIsNoEvidence(t *testing.T) {
	for _, c := range []struct{ arguments, reply, passes, fails string }{
		{`{"limit": 10000}`, `{"limit": 10000, "total": 4200}`, "The total was $4,200.", "Revenue was $10,000."},
		{`{"min": "9000"}`, `{"query": {"revenue": 9000}, "orders": 31}`, "There were 31 orders.", "Revenue was $9,000."},
		{`{"revenue": [700, 800]}`, `[{"revenue": 700, "orders": 31}, {"revenue": 800, "orders": 2}]`, "There were 33 orders in total.", "Revenue was $1,500 in total."},
		{`{}`, `{"limit": 500, "rows": [{"region": "West", "revenue": 42}]}`, "West had revenue of 42.", "The limit was 500."},
		{`{"customer": 3}`, `{"customer": 3, "orders": 3, "limit": 5000}`, "There were 3 orders, and the limit is 5,000.", "There were 4 orders."},
		{`{"limit": 10}`, `[{"region": "West", "orders": 10}, {"region": "East", "orders": 7}]`, "West had 10 orders.", "East had 10 orders."},
		{`{"year": 2024}`, `{"year": 2024, "revenue": 4200}`, "Revenue was 4,200 in 2024.", "Revenue was 4,200 in 2023."},
		{`{"q": "900 refunds"}`, `{"query": "900 refunds", "tickets": 12}`, "There were 12 tickets.", "There were 900 refunds."},
		{`{"q": "900 Refunds"}`, `{"query": "900 Refunds", "tickets": 12}`, "There were 12 tickets.", "There were 900 Refunds."},
		{`{"min": 9000}`, `{"message": "Revenue above 9000 dollars", "orders": 31}`, "There were 31 orders.", "Revenue above 9000 dollars."},
		{`{"min": 9000}`, `{"filter": "over 9000", "orders": 31}`, "There were 31 orders.", "Revenue was over 9000."},
		{`{"n": 900}`, `[{"note": "900 refunds in West", "tickets": 12}, {"note": "900 refunds in East", "tickets": 7}]`, "There were 19 tickets in total.", "There were 900 refunds in West."},
		{`{"q": "iPhone 15"}`, `{"product": "iPhone 15 Pro 256", "orders": 31}`, "iPhone 15 Pro 256 had 31 orders.", "iPhone 15 Pro 256 had 15 orders."},
		{`{"q": "900 refunds"}`, `{"summary": "900 refunds in 3 regions", "tickets": 12}`, "There were 12 tickets.", "There were 900 refunds."},
		{`{"min": 9000}`, `{"message": "Found 31 orders above 9000 dollars", "orders": 31}`, "There were 31 orders.", "Revenue was above 9000 dollars."},
		{`{"limit": 10}`, `[{"pack": "10 eggs", "orders": 31}, {"pack": "6 eggs", "orders": 4}]`, "10 eggs had 31 orders.", "6 eggs had 31 orders."},
		{`{"day": "2024-03-15"}`, `{"day": "2024-03-15", "orders": 31}`, "There were 31 orders on 2024-03-15.", "There were 15 orders."},
		{`{"q": "900 refunds"}`, `We searched for 900 refunds and found 12 tickets.`, "It found 12 tickets.", "There were 900 refunds."},
	} {
		gate, _ := newGate(t, readback.Config{NoWarehouse: true, Key: make([]byte, 32)})
		tool := readback.Tool{Name: "search", Call: func(context.Context, json.RawMessage) (string, error) { return c.reply, nil }}
		turn := must(gate.Begin(t.Context(), readback.Request{Tools: []readback.Tool{tool}}))
		must(turn.Tools().Call(t.Context(), "search", json.RawMessage(c.arguments)))
		for _, turn := range []*readback.Turn{turn, must(gate.Resume(t.Context(), readback.Request{}, must(turn.Save())))} {
			if report := check(t, turn, c.passes); !report.Passed() {
				t.Errorf("%s: %s", c.passes, report.Feedback())
			}
			if report := check(t, turn, c.fails); report.Passed() {
				t.Errorf("%s verifies %q: %+v", c.reply, c.fails, report.Findings())
			}
		}
	}
}
