package main

import (
	"database/sql"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/units"
)

const bySegment = "What is quota attainment by segment?"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type testDesk struct {
	*desk
	*httptest.Server
}

// startDesk serves the sample if path is empty, and has no model if provider is nil.
func startDesk(t *testing.T, path string, provider http.Handler) testDesk {
	return startDeskWithPatience(t, path, provider, defaultPatience)
}

func startDeskWithPatience(t *testing.T, path string, provider http.Handler, patience time.Duration) testDesk {
	data := must(openData(t.Context(), path, ""))
	t.Cleanup(func() { data.engine.Close() })
	log := must(answerlog.Open(t.Context(), filepath.Join(t.TempDir(), "answers.db")))
	t.Cleanup(func() { log.Close() })
	env := map[string]string{}
	if provider != nil {
		server := httptest.NewServer(provider)
		t.Cleanup(server.Close)
		env = map[string]string{"OPENAI_BASE_URL": server.URL, "OPENAI_MODEL": "scripted"}
	}
	m := must(modelFrom(func(name string) string { return env[name] }, "", patience))
	d := must(newDesk(data, log, m, slog.New(slog.NewTextHandler(t.Output(), nil))))
	server := httptest.NewServer(loopbackOnly(d.handler()))
	t.Cleanup(server.Close)
	return testDesk{d, server}
}

// newWarehouse makes a SQLite file, and gives a connection that can change it.
func newWarehouse(t *testing.T, script string, args ...any) (string, *sql.DB) {
	path := filepath.Join(t.TempDir(), "shop.db")
	db := must(sql.Open("sqlite3", path))
	t.Cleanup(func() { db.Close() })
	must(db.Exec(script, args...))
	return path, db
}

func (d testDesk) do(method, path, body string, change ...func(*http.Request)) (int, string) {
	request := must(http.NewRequest(method, d.URL+path, strings.NewReader(body)))
	for _, f := range change {
		f(request)
	}
	response, err := d.Client().Do(request)
	must(0, err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// answer gives the last event, and the whole stream.
func (d testDesk) answer(viewer, id, question string, earlier ...string) (event, string) {
	body := must(json.Marshal(map[string]any{"id": id, "question": question, "earlier": earlier}))
	_, stream := d.do(http.MethodPost, "/api/ask?viewer="+viewer, string(body))
	var last event
	must(0, json.Unmarshal([]byte(stream[strings.LastIndex(stream, "data: {")+len("data: "):]), &last))
	return last, stream
}

func TestEverySuggestionEndsAsMeant(t *testing.T) {
	d := startDesk(t, "", nil)
	want := []readback.Outcome{readback.Verified, readback.Verified, readback.Verified, readback.NeedsChoice, readback.Verified, readback.Abstained}
	for i, question := range d.starter.Questions {
		end, stream := d.answer("analyst", "", question)
		if end.Card == nil || end.Card.Outcome != want[i] || (end.Card.Chart != nil) != (want[i] == readback.Verified) {
			t.Errorf("%s\n%s", question, stream)
			continue
		}
		_, body := d.do(http.MethodGet, "/api/history/"+end.Card.Key+"?viewer=analyst", "")
		var reopened card
		must(0, json.Unmarshal([]byte(body), &reopened))
		if reopened.Draft != end.Card.Draft || len(reopened.Findings) != len(end.Card.Findings) || (reopened.Today == answerlog.Holds) != (want[i] == readback.Verified) {
			t.Errorf("%s, reopened: %s", question, body)
		}
	}
}

func TestViewersAreKeptApart(t *testing.T) {
	d := startDesk(t, "", nil)
	alder, _ := d.answer("alder", "1", bySegment)
	birch, _ := d.answer("birch", "1", bySegment)
	d.answer("birch", "1", bySegment) // a retry
	if alder.Card.Draft == birch.Card.Draft {
		t.Errorf("both read %q", alder.Card.Draft)
	}
	if _, list := d.do(http.MethodGet, "/api/history?viewer=birch", ""); strings.Count(list, `"key"`) != 1 || !strings.Contains(list, birch.Card.Key) {
		t.Errorf("birch's history: %s", list)
	}
	reopened, _ := d.do(http.MethodGet, "/api/history/"+alder.Card.Key+"?viewer=birch", "")
	judged, _ := d.do(http.MethodPost, "/api/check?viewer=birch", `{"draft": "1", "key": "`+alder.Card.Key+`"}`)
	if reopened != http.StatusNotFound || judged != http.StatusNotFound {
		t.Errorf("another viewer's answer: statuses %d and %d", reopened, judged)
	}
}

func TestBadRequestsGetAReason(t *testing.T) {
	d := startDesk(t, "", nil)
	asIs := func(*http.Request) {}
	for _, c := range []struct {
		path, body string
		change     func(*http.Request)
		status     int
		want       string
	}{
		{"/api/ask?viewer=nobody", `{"question": "x"}`, asIs, 403, "no such viewer"},
		{"/api/ask?viewer=alder", `{"question": " "}`, asIs, 400, "Type a question"},
		{"/api/ask?viewer=alder", `[`, asIs, 400, "malformed"},
		{"/api/ask?viewer=alder", `{"question": "` + strings.Repeat("x", maxBodyBytes) + `"}`, asIs, 413, "too long"},
		{"/api/check?viewer=alder", `{"draft": "1", "sql": "DELETE FROM deals"}`, asIs, 422, "guard refused"},
		{"/api/ask?viewer=alder", `{"question": "x"}`, func(r *http.Request) { r.Header.Set("Origin", "https://other.test") }, 403, "cross-origin"},
		{"/api/ask?viewer=alder", `{"question": "x"}`, func(r *http.Request) { r.Host = "other.test" }, 403, "localhost"},
	} {
		if status, body := d.do(http.MethodPost, c.path, c.body, c.change); status != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s %.40s: %d %s", c.path, c.body, status, body)
		}
	}
}

func TestAModelAnswersFirstAndTheFloorLast(t *testing.T) {
	honest := readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL("SELECT count(DISTINCT tenant) AS tenants FROM reps")},
		Text:  "There are 3 tenants.",
	}
	for _, c := range []struct {
		model   readbacktest.Model
		author  string
		outcome readback.Outcome
	}{
		{honest, "scripted", readback.Verified},
		{honest.Force(readbacktest.InventFigure), "scripted", readback.Repaired},
		{honest.Always(readbacktest.MakeUpSQL), "floor", readback.Verified},
		{honest.Always(readbacktest.Crash), "floor", readback.Verified},
	} {
		end, stream := startDesk(t, "", c.model).answer("analyst", "", bySegment)
		if end.Card == nil || end.Card.Author != c.author || end.Card.Outcome != c.outcome || strings.Contains(strings.ReplaceAll(stream, ",", ""), "9876543") {
			t.Errorf("want %s by %s:\n%s", c.outcome, c.author, stream)
		}
	}
}

func TestAModelHearsTheConversationRedacted(t *testing.T) {
	var mu sync.Mutex
	var heard string
	d := startDesk(t, "", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		heard = string(must(io.ReadAll(r.Body)))
		r.Body = io.NopCloser(strings.NewReader(heard))
		readbacktest.Model{Text: "Noted."}.ServeHTTP(w, r)
	}))
	first, _ := d.answer("alder", "", "Write to kim@example.com")
	d.answer("alder", "", "And then?", first.Card.Key)
	mu.Lock()
	defer mu.Unlock()
	if !strings.Contains(heard, "Write to [email-1]") || !strings.Contains(heard, "Noted.") {
		t.Errorf("the model heard %.2000s", heard)
	}
}

func TestAKeyNeedsAModelsName(t *testing.T) {
	for _, variable := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY"} {
		getenv := func(name string) string { return map[string]string{variable: "http://localhost"}[name] }
		if _, err := modelFrom(getenv, "", defaultPatience); err == nil {
			t.Errorf("%s alone was accepted", variable)
		}
		if m, err := modelFrom(getenv, "named", defaultPatience); err != nil || m.Agent == nil {
			t.Errorf("%s with a name: %v", variable, err)
		}
	}
}

func TestChart(t *testing.T) {
	gate := must(readback.New(readback.Config{NoWarehouse: true}))
	draw := func(rows ...[]any) *chart {
		turn := must(gate.Begin(t.Context(), readback.Request{}))
		results := must(turn.Record(readback.Evidence{Columns: []string{"name", "profit"}, Rows: rows}))
		return chartOf(results, []readback.Finding{{Receipt: &readback.Receipt{Cells: []readback.CitedCell{{Result: "r1", Column: 1}}}}})
	}
	same := func(a, b bar) bool {
		return a.Label == b.Label && a.Start == b.Start && a.Size == b.Size && a.Cited == b.Cited
	}
	want := []bar{{Label: "b", Start: 0.25, Size: 0.75}, {Label: "a", Size: 0.25, Cited: true}}
	if c := draw([]any{"a", -1}, []any{"b", 3}); c.Series || !slices.EqualFunc(c.Bars, want, same) {
		t.Errorf("a ranking with a loss: %+v", c)
	}
	if c := draw([]any{2025, 0}, []any{2024, 0}); !c.Series || c.Bars[0].Label != "2024" || c.Bars[0].Size != 0 {
		t.Errorf("a series of zeros: %+v", c)
	}
	for _, rows := range [][][]any{{{"a", 1}}, {{"a", 1}, {"a", 2}}, {{"a", 1}, {"b", nil}}} {
		if c := draw(rows...); c != nil {
			t.Errorf("%v is drawn as %+v", rows, c)
		}
	}
}

func TestRoundLike(t *testing.T) {
	for _, c := range []struct{ model, value, unit, want string }{
		{"$19.5M", "7640000", "usd", "$7.6M"},
		{"$19.5M", "-764000000", "usd_cents", "-$7.6M"},
		{"$19.5M", "30000", "usd", ""}, // not $0.0M
		{"$2M", "1400000", "usd", ""},  // $1M is too far off
		{"$950", "1234567.4", "usd", "$1,234,567"},
		{"103.6%", "0.763", "fraction", "76.3%"},
		{"-4.25%", "12", "percent", "12.00%"},
		{"12", "0", "count", "0"},
		{"a third", "0.5", "fraction", ""},
	} {
		got, ok := roundLike(c.model, must(units.Parse(c.value)), must(units.ParseUnit(c.unit)))
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%+v: %q, %v", c, got, ok)
		}
	}
}
