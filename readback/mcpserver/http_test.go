package mcpserver

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

// An exchange is a request, handed straight to a handler. Its zero fields are those of a local client.
type exchange struct {
	method, host, peer, body string
	header                   map[string]string
}

func (e exchange) to(h http.Handler) *httptest.ResponseRecorder {
	r := httptest.NewRequest(cmp.Or(e.method, http.MethodPost), "/mcp", strings.NewReader(cmp.Or(e.body, listTools)))
	r.Host, r.RemoteAddr = cmp.Or(e.host, "localhost:8080"), cmp.Or(e.peer, "127.0.0.1:5000")
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range e.header {
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

type header = map[string]string

func TestWhoMayCall(t *testing.T) {
	f := newFixture(t)
	local := must(f.Handler(HTTPConfig{MaxBodyBytes: 100}))
	public := must(f.Handler(HTTPConfig{Authenticate: tenantHeader, Hosts: []string{"mcp.example"}, Origins: []string{"https://app.example"}}))
	const remote = "192.0.2.1:5000"
	for name, c := range map[string]struct {
		handler http.Handler
		exchange
		status int
	}{
		"local":             {local, exchange{}, 200},
		"local on IPv6":     {local, exchange{host: "[::1]:8080", peer: "[::1]:5000"}, 200},
		"own origin":        {local, exchange{header: header{"Origin": "http://localhost:8080"}}, 200},
		"foreign host":      {local, exchange{host: "other.example"}, 403},
		"look-alike host":   {local, exchange{host: "localhost.other.example"}, 403},
		"foreign origin":    {local, exchange{header: header{"Origin": "https://other.example"}}, 403},
		"another port":      {local, exchange{header: header{"Origin": "http://localhost:3000"}}, 403},
		"null origin":       {local, exchange{header: header{"Origin": "null"}}, 403},
		"remote, anonymous": {local, exchange{peer: remote}, 403},
		"large body":        {local, exchange{body: listTools + strings.Repeat(" ", 100)}, 413},
		"not JSON":          {local, exchange{body: "{"}, 400},
		"no stream":         {local, exchange{method: http.MethodGet}, 405},
		"authenticated":     {public, exchange{host: "MCP.example:443", peer: remote, header: header{"Tenant": "alder"}}, 200},
		"through a proxy":   {public, exchange{host: "mcp.example", header: header{"Tenant": "alder"}}, 200},
		"unauthenticated":   {public, exchange{host: "mcp.example", peer: remote}, 401},
		"unlisted host":     {public, exchange{host: "other.example", header: header{"Tenant": "alder"}}, 403},
		"listed origin":     {public, exchange{header: header{"Tenant": "alder", "Origin": "https://app.example"}}, 200},
		"unlisted origin":   {public, exchange{header: header{"Tenant": "alder", "Origin": "https://other.example"}}, 403},
		"preflight":         {public, exchange{method: http.MethodOptions, header: header{"Origin": "https://app.example"}}, 204},
	} {
		w := c.to(c.handler)
		if body := w.Body.String(); w.Code != c.status || strings.Contains(body, "run_sql") != (c.status == 200) || strings.Contains(body, "private reason") {
			t.Errorf("%s: status %d, want %d: %.200s", name, w.Code, c.status, body)
		}
		if shared := w.Header().Get("Access-Control-Allow-Origin") != ""; shared != (c.header["Origin"] == "https://app.example") {
			t.Errorf("%s: shared with the origin: %v", name, shared)
		}
	}
}

func TestTheHookNamesTheViewerOfEachRequest(t *testing.T) {
	h := must(newFixture(t, byTenant).Handler(HTTPConfig{Authenticate: tenantHeader}))
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_sql","arguments":{"sql":"SELECT DISTINCT tenant FROM reps"}}}`
	for _, tenant := range []string{"alder", "birch"} {
		if body := (exchange{body: call, header: header{"Tenant": tenant}}).to(h).Body.String(); !strings.Contains(body, `"rows":[["`+tenant+`"]]`) {
			t.Errorf("%s: %s", tenant, body)
		}
	}
}

func TestEachMessageOfABatchIsCounted(t *testing.T) {
	h := must(newFixture(t).Handler(HTTPConfig{Rate: 0.001, Burst: 2}))
	batch := "[" + listTools + "," + strings.Replace(listTools, "1", "2", 1) + "," + strings.Replace(listTools, "1", "3", 1) + "]"
	if body := (exchange{body: batch}).to(h).Body.String(); strings.Count(body, "too many requests") != 1 {
		t.Errorf("a batch of three, with a burst of two: %.300s", body)
	}
}
