package readback_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

func call(t *testing.T, turn *readback.Turn, tool, arguments string) string {
	t.Helper()
	output := must(turn.Tools().Call(t.Context(), tool, json.RawMessage(arguments)))
	if !json.Valid([]byte(output)) {
		t.Errorf("%s gave %s", tool, output)
	}
	return output
}

func TestToolList(t *testing.T) {
	for want, config := range map[string]readback.Config{
		"warehouses search_catalog describe lookup run_sql published readback": {},
		"warehouses search_catalog describe lookup published readback":         {MeasuresOnly: true},
		"readback": {NoWarehouse: true},
	} {
		turn, _ := newTurn(t, config)
		var names []string
		for _, tool := range turn.Tools() {
			names = append(names, tool.Name)
			if !json.Valid(tool.Schema) || !json.Valid(tool.OutputSchema) || tool.Description == "" {
				t.Errorf("%s is incomplete", tool.Name)
			}
		}
		// English takes about four bytes a token, so three is a safe bound for 600 tokens.
		if got := strings.Join(names, " "); got != want || len(turn.System()) > 3*600 {
			t.Errorf("got %s, and a prompt of %d bytes", got, len(turn.System()))
		}
	}
}

func TestToolOutputs(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{})
	for _, c := range []struct{ tool, arguments, want string }{
		{"run_sql", readbacktest.SQL(wonSQL).Arguments, `{"results":[{"id":"r1","columns":["segment","won","deals"],"units":["","usd","count"],"rows":[["Enterprise","2050000","11"],`},
		{"run_sql", readbacktest.SQL("SELECT 9876543 AS total").Arguments, "is no evidence"},
		{"run_sql", `{"sql": "SELECT segmnt FROM deals"}`, `"code":"unknown_column"`},
		{"run_sql", `{"sql": 5}`, `\"sql\" has the wrong type`},
		{"run_sql", `{"sql": "SELECT 1", "viewer": "boss"}`, `unknown field \"viewer\"`},
		{"run_sql", `[`, "one JSON object"},
		{"run_sql", `{"sql": "SELECT 1", "warehouse": "other"}`, "no warehouse is named"},
		{"sql", `{}`, "The tools are: warehouses,"},
		{"warehouses", ``, `"dialect":"sqlite","tables":["deals"]`},
		{"search_catalog", `{"query": "amount"}`, "deals.amount_usd"},
		{"describe", `{"name": "churn"}`, `"error"`},
		{"published", `{}`, `{"names":[]}`},
		{"readback", `{"draft": "` + wrong + `"}`, `"verdict":"reject"`},
		{"readback", `{"draft": "` + honest + `"}`, `{"text":"` + honest + `","verdict":"pass"}`},
	} {
		if got := call(t, turn, c.tool, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%s %s\n got %s\nwant %s", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestAResultSaysWhenItIsCut(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{})
	for sql, cut := range map[string]bool{"LIMIT 2": true, "LIMIT 3": false, "LIMIT 3 OFFSET 1": true} {
		evidence := readback.Evidence{SQL: "SELECT amount_usd FROM deals " + sql, Columns: []string{"amount_usd"}, Rows: [][]any{{1}, {2}}}
		if result := must(turn.Record(evidence))[0]; result.Cut != cut || strings.Contains(result.String(), `"cut":true`) != cut {
			t.Errorf("%s: %s", sql, result)
		}
	}
}

func TestClaimsStatedThroughTheTool(t *testing.T) {
	turn, _ := newTurn(t, policy(readback.Policy{Strict: true}), wonSQL)
	const draft = "SMB won $275,000."
	call(t, turn, "readback", `{"claims": [{"text": "$275,000", "from": "r1[7].won"}]}`)
	wantStatuses(t, check(t, turn, draft), readback.BadClaim)
	wantStatuses(t, check(t, turn, draft, readback.Claim{Text: "$275,000", From: "r1[1].won"}), readback.Agree)
	call(t, turn, "readback", `{"claims": [{"text": "$275,000", "from": "r1[1].won"}]}`)
	wantStatuses(t, check(t, turn, draft), readback.Agree)
}

func TestParallelCallsShareTheCeiling(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{MaxCalls: 5})
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() { call(t, turn, "run_sql", readbacktest.SQL(wonSQL).Arguments) })
	}
	group.Wait()
	var ids []string
	for _, result := range turn.Results() {
		ids = append(ids, result.ID)
	}
	if !slices.Equal(ids, []string{"r1", "r2", "r3", "r4", "r5"}) {
		t.Errorf("got %v", ids)
	}
	var err error
	for i := 0; i < 10 && err == nil; i++ {
		_, err = turn.Tools().Call(t.Context(), "no_such_tool", nil)
	}
	if !errors.Is(err, readback.ErrTooManyCalls) {
		t.Errorf("unknown tools can be called for ever: %v", err)
	}
}

func TestAHostToolBecomesEvidence(t *testing.T) {
	gate, _ := newGate(t, readback.Config{NoWarehouse: true})
	calls := 0
	returns := func(output string, err error) func(context.Context, json.RawMessage) (string, error) {
		return func(context.Context, json.RawMessage) (string, error) { calls++; return output, err }
	}
	turn := must(gate.Begin(t.Context(), readback.Request{Tools: []readback.Tool{
		{Name: "tickets", ReadOnly: true, Call: returns(`{"open_tickets": 12, "owner": "ada@example.com"}`, nil)},
		{Name: "terms", Call: returns("Refunds take 14 days.", nil)},
		{Name: "broken", Call: returns("", errors.New("no access for ada@example.com"))},
	}}))
	outputs := call(t, turn, "tickets", "{}") + call(t, turn, "terms", "{}") + call(t, turn, "broken", "{}")
	if strings.Contains(outputs, "example.com") || !strings.Contains(outputs, `"error":"no access for [email-1]"`) {
		t.Errorf("got %s", outputs)
	}
	if report := check(t, turn, "There are 12 open tickets. Refunds take 14 days."); !report.Passed() || calls != 4 {
		t.Errorf("after %d calls, of which one is the read-back: %s", calls, report.Feedback())
	}
	if check(t, turn, "There are 13 open tickets.").Passed() {
		t.Error("a wrong figure passed")
	}

	for _, tool := range []readback.Tool{{Name: "readback", Call: returns("", nil)}, {Name: "a b", Call: returns("", nil)}, {Name: "silent"}} {
		if _, err := gate.Begin(t.Context(), readback.Request{Tools: []readback.Tool{tool}}); !errors.Is(err, readback.ErrConfig) {
			t.Errorf("%q: %v", tool.Name, err)
		}
	}
}
