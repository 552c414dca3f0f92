package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/readback/sample"
)

var analyst = readbacktest.Model{
	Aside: "Let me look.",
	Calls: []readbacktest.Call{readbacktest.SQL("SELECT tenant, sum(amount_usd) AS won FROM deals WHERE stage = 'Closed Won' GROUP BY tenant")},
	Write: func(rows [][]string) string {
		var lines []string
		for _, row := range rows {
			lines = append(lines, "Tenant "+row[0]+" won $"+row[1]+".")
		}
		return strings.Join(lines, " ")
	},
}

// ask runs the service over a provider on loopback, and returns its status and body.
func ask(t *testing.T, provider http.Handler, token, body string) (int, string) {
	t.Helper()
	db, err := sample.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	llm := httptest.NewServer(provider)
	defer llm.Close()
	handler, err := newService(db, model{baseURL: llm.URL, name: "test-model", timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequest(http.MethodPost, "/ask", strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response.Code, response.Body.String()
}

const question = `{"question": "How much have we won?"}`

func ending(t *testing.T, events string) (outcome, text string) {
	t.Helper()
	_, data, _ := strings.Cut(events, "event: end\ndata: ")
	var end struct {
		Answer struct{ Outcome, Text string }
	}
	if err := json.Unmarshal([]byte(data), &end); err != nil {
		t.Fatalf("no end in\n%s", events)
	}
	return end.Answer.Outcome, end.Answer.Text
}

func TestEachTenantGetsItsOwnVerifiedFigure(t *testing.T) {
	for tenant, other := range map[string]string{"alder": "birch", "birch": "alder"} {
		_, events := ask(t, analyst, "demo-"+tenant, question)
		if outcome, text := ending(t, events); outcome != "verified" || !strings.HasPrefix(text, "Tenant "+tenant+" won $") {
			t.Errorf("%s: %s %q", tenant, outcome, text)
		}
		if strings.Contains(events, other) || strings.Contains(events, "SELECT") || !strings.Contains(events, "event: tool_result") {
			t.Errorf("%s got\n%s", tenant, events)
		}
	}
}

func TestAFaultyModelShowsNoWrongFigure(t *testing.T) {
	for want, provider := range map[string]readbacktest.Model{
		"repaired": analyst.Force(readbacktest.InventFigure),
		"refused":  analyst.Always(readbacktest.MakeUpSQL),
		"verified": analyst.Always(readbacktest.BadArguments),
	} {
		_, events := ask(t, provider, "demo-alder", question)
		if outcome, _ := ending(t, events); outcome != want || strings.Contains(strings.ReplaceAll(events, ",", ""), "9876543") {
			t.Errorf("want %s, got\n%s", want, events)
		}
	}
}

func TestAProviderThatFailsGivesAnErrorEvent(t *testing.T) {
	cutOff := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"We won $12"}}]}`+"\n\n")
	})
	for _, provider := range []http.Handler{analyst.Always(readbacktest.Crash), analyst.Always(readbacktest.EndlessCalls), cutOff} {
		if _, events := ask(t, provider, "demo-alder", question); !strings.Contains(events, "event: error") || strings.Contains(events, "$12") {
			t.Errorf("got\n%s", events)
		}
	}
}

func TestBadRequests(t *testing.T) {
	if status, _ := ask(t, analyst, "stranger", question); status != http.StatusUnauthorized {
		t.Errorf("an unknown token got %d", status)
	}
	if status, _ := ask(t, analyst, "demo-alder", "{"); status != http.StatusBadRequest {
		t.Errorf("a broken body got %d", status)
	}
}
