package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/readbackgo/readback-go/readback/readbacktest"
)

type env map[string]string

// chatbot runs the program, and returns its status and all that it printed.
func chatbot(t *testing.T, e env, input string, args ...string) (int, string) {
	t.Helper()
	var out strings.Builder
	status := run(t.Context(), args, func(name string) string { return e[name] }, strings.NewReader(input), &out, &out)
	return status, out.String()
}

// expect checks the status, and that the output has each part, or lacks it if it begins with "!".
func expect(t *testing.T, status, want int, output string, parts ...string) {
	t.Helper()
	if status != want {
		t.Errorf("the status is %d, want %d:\n%s", status, want, output)
	}
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(output, text) == absent {
			t.Errorf("want %q:\n%s", part, output)
		}
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// askShop asks a scripted model about a CSV file.
func askShop(t *testing.T, model readbacktest.Model) (int, string) {
	if model.Calls == nil {
		model.Calls = []readbacktest.Call{readbacktest.SQL("SELECT shop, sales FROM shops")}
	}
	data := file(t, "shops.csv", "shop,sales\nLyon,1200 €\nNice,340 €\n")
	return chatbot(t, nil, "", "What did Lyon sell?", "--data", data, "--base-url", serve(t, model), "--model", "local")
}

func TestWithNoKeyTheFloorAnswersAndSaysSo(t *testing.T) {
	status, out := chatbot(t, nil, "", "open pipeline by segment")
	expect(t, status, 0, out, "No model", "call open_pipeline", "SMB: $460,800 [3]", "[3] r1[2].open_pipeline = 460800 usd",
		"r1: SELECT", "verified, written by floor", "!\x1b")
}

func TestAChoiceIsMadeByItsNumber(t *testing.T) {
	status, out := chatbot(t, nil, "quota attainment for priya\n\n2\n/quit\nopen pipeline\n")
	expect(t, status, 0, out, "2) Priya Raman", "50.9% [1]", "!open_pipeline")
}

func TestAModelIsRepairedOnTheUsersData(t *testing.T) {
	status, out := askShop(t, readbacktest.Model{Text: "Lyon sold **€1,200**."}.Force(readbacktest.InventFigure))
	expect(t, status, 0, out, "call run_sql", "r1: 2 rows", "text withheld", "Lyon sold €1,200 [1].", "= 1200 eur",
		"repaired, written by local", "!"+readbacktest.Invented)
}

func TestARefusalHasItsOwnStatus(t *testing.T) {
	status, out := askShop(t, readbacktest.Model{Text: "Lyon sold $1,200."})
	expect(t, status, exitRefused, out, "could not verify", "!1,200")
}

func TestWhatTheGateDoesNotReadIsNotPrinted(t *testing.T) {
	status, out := askShop(t, readbacktest.Model{
		Aside: "See [this](https://example.com/7777).",
		Text:  "Lyon sold €1,200, says [the report](https://example.com/7777). <!-- really 7777 -->\n\n[spare]: https://example.com/7777",
	})
	expect(t, status, 0, out, "Lyon sold €1,200 [1], says the report.", "!7777", "!example.com")
}

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	status, out := askShop(t, readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL("SELECT shop, sales FROM shops WHERE shop <> '\x1b[A\u202e'")},
		Text:  "Lyon sold €1,200. Good\b\b\x1b[K\u009bK&#27;[K news.",
	})
	expect(t, status, 0, out, "€1,200 [1]", "WHERE shop", "!\x1b", "!\b", "!\u009b", "!\u202e")
}

func TestTheFloorTakesOverAndTheKeyIsNotShown(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, `{"error":{"message":"bad key `+r.Header.Get("Authorization")+`"}}`, http.StatusUnauthorized)
	}))
	e := env{"OPENAI_API_KEY": "sk-secret", "OPENAI_BASE_URL": url, "OPENAI_MODEL": "m"}
	status, out := chatbot(t, e, "", "open pipeline by segment")
	expect(t, status, 0, out, "The model failed", "401", "Bearer [key]", "written by floor", "!sk-secret")
	status, out = chatbot(t, e, "", "--data", file(t, "a.csv", "a,b\nx,1\n"), "anything")
	expect(t, status, exitFailed, out, "401", "there is no answer", "!sk-secret")
}

func TestAnAnthropicChatHasARedactedHistoryUntilItIsForgotten(t *testing.T) {
	var mu sync.Mutex
	var sent []string
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		sent = append(sent, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
		for _, event := range []string{
			`"message_start","message":{"usage":{"input_tokens":1}}`,
			`"content_block_start","index":0,"content_block":{"type":"text"}`,
			`"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Good morning."}`,
			`"message_delta","delta":{"stop_reason":"end_turn"},"usage":{}`,
			`"message_stop"`,
		} {
			fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s}\n\n", strings.Split(event, `"`)[1], event)
		}
	}))
	status, out := chatbot(t, env{"ANTHROPIC_API_KEY": "key-a", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_MODEL": "claude"}, "I am ada@example.com\nHello\n/new\nHello")
	expect(t, status, 0, out, "Good morning.", "written by claude")
	mu.Lock()
	defer mu.Unlock()
	if len(sent) != 3 {
		t.Fatalf("sent %d requests:\n%s", len(sent), out)
	}
	expect(t, 0, 0, sent[1], "/v1/messages Bearer key-a", "I am [email-1]", "Good morning.", "!ada@")
	expect(t, 0, 0, sent[2], "!I am", "!Good morning.")
}

func TestWrongUsageSaysWhatToDo(t *testing.T) {
	for message, args := range map[string][]string{
		"usage: chatbot":     {"--nothing"},
		"missing.csv":        {"--data", "missing.csv"},
		"missing.yaml":       {"--catalog", "missing.yaml"},
		"need a --catalog":   {"--data", file(t, "a.csv", "a,b\nx,1\n")},
		"--viewer":           {"--viewer", "nobody"},
		"ANTHROPIC_API_KEY,": {"--provider", "anthropic"},
		"name the model":     {"--base-url", "http://localhost"},
		"--provider is":      {"--provider", "other"},
		"--model needs":      {"--model", "some"},
		"http://":            {"--base-url", "ftp:"},
	} {
		status, out := chatbot(t, nil, "", append(args, "hello")...)
		expect(t, status, exitFailed, out, message)
	}
}

func TestANumberIsNotMarkedInsideAnother(t *testing.T) {
	for number, want := range map[string]int{"one": 10, "2": 18, "7": -1, "": -1} {
		if got := locate("money for one 120 2", number); got != want {
			t.Errorf("%q is at %d, want %d", number, got, want)
		}
	}
}
