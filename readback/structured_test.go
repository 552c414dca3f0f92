package readback_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
)

// structuredTurn has the segments as r1, and two years' revenue as r2.
func structuredTurn(t testing.TB, req readback.Request) *readback.Turn {
	t.Helper()
	turn := must(must(readback.New(readback.Config{Warehouse: sales})).Begin(t.Context(), req))
	must(turn.Query(t.Context(), wonSQL))
	must(turn.Record(readback.Evidence{
		Columns: []string{"year", "revenue"}, Rows: [][]any{{2023, 1500}, {2024, 1875}}, Units: map[string]string{"revenue": "usd"},
	}))
	return turn
}

func structuredCases() []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/structured.txt")))), "\n\n")[1:]
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestStructuredCases(t *testing.T) {
	judge := func(format readback.Format, want string) {
		draft := unmark.Replace(want)
		report := check(t, structuredTurn(t, readback.Request{Format: format}), draft)
		got := draft
		for _, f := range slices.Backward(report.Findings()) {
			if !f.OK() {
				got = got[:f.Start] + "«" + got[f.Start:f.End] + "»" + got[f.End:]
			}
		}
		if got != want || report.Problem() != "" {
			t.Errorf("as %s\n got %s\nwant %s\n%s", format, got, want, report.Feedback())
		}
		if format == readback.JSON && !json.Valid([]byte(report.Withheld())) {
			t.Errorf("withheld, it is no JSON: %s", report.Withheld())
		}
	}
	for _, c := range structuredCases() {
		if c[0] == '{' || c[0] == '[' {
			judge(readback.JSON, c)
			c = "```json\n" + c + "\n```"
		}
		if !strings.Contains(c, `\u003e`) { // a citation's escapes are read only in a JSON draft
			judge(readback.Markdown, c)
		}
	}
}

func FuzzJSONDraft(f *testing.F) {
	for _, c := range structuredCases() {
		f.Add(unmark.Replace(c))
	}
	asJSON, asMarkdown := structuredTurn(f, readback.Request{Format: readback.JSON}), structuredTurn(f, readback.Request{})
	f.Fuzz(func(t *testing.T, draft string) {
		report := check(t, asJSON, draft)
		if shown := report.Withheld(); report.Problem() == "" && !json.Valid([]byte(shown)) {
			t.Errorf("no JSON: %s", shown)
		}
		_, _ = report.Markdown(), report.HTML()
		check(t, asMarkdown, "```\n"+draft+"\n```").Withheld()
	})
}

func TestAPointerShowsNoKeyThatFailed(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON, Policy: &readback.Policy{Mode: readback.Withhold}})
	answer := must(turn.Answer(t.Context(), says(`{"rows": {"up $9M": {"segment": "SMB", "won": 275000}}}`)))
	if written := string(must(json.Marshal(answer))); strings.Contains(written, "9M") || !strings.Contains(written, `"pointer":"/rows"`) {
		t.Error(written)
	}
}

func TestAFigureIsNotTakenForAnIdentifierByItsKey(t *testing.T) {
	const draft = `{"account_balance": 12345678, "phone_sales": 5551234567, "card_spend": 411111111, "rate": 0.4111111111111111, "accounts": 123456789}`
	gate, _ := newGate(t, readback.Config{})
	turn := must(gate.Begin(t.Context(), readback.Request{Format: readback.JSON}))
	must(turn.Record(readback.Evidence{Data: []byte(draft)}))
	if report := check(t, turn, draft); report.Text() != draft {
		t.Errorf("got %s\n%s", report.Withheld(), report.Feedback())
	}
}

func TestJSONFindingsHavePointers(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON, Skip: []string{"/confidence", "/rows/*/id"}})
	report := check(t, turn, `{"confidence": 0.9, "rows": [{"id": 71, "segment": "SMB", "won/usd": 9}], "note": "SMB won $275K."}`)
	var got []string
	for _, f := range report.Findings() {
		got = append(got, f.Pointer+" "+f.Rule)
	}
	if want := []string{"/confidence skipped", "/rows/0/id skipped", "/rows/0/won~1usd ", "/note "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(report.Feedback(), "At /rows/0/won~1usd") {
		t.Errorf("feedback: %s", report.Feedback())
	}
}

func TestInvalidJSONSaysWhere(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON})
	for draft, want := range map[string]string{
		"{\"é\": \"5{=r1[0].won}\",\n \"won\": 2,050}": "line 2, column 11",
		`{"won": 1`:                          "column 10, it ends too soon",
		`{"segment": "SMB", "Segment": "x"}`: "column 20, an object has the same key twice",
		"Here it is: {}":                     "column 1,",
		strings.Repeat("[", 99) + strings.Repeat("]", 99): "nests",
	} {
		if report := check(t, turn, draft); report.Passed() || report.Withheld() != "" || !strings.Contains(report.Problem(), want) {
			t.Errorf("%s: %q", draft, report.Problem())
		}
	}
}

func TestBadFormatsAreRefused(t *testing.T) {
	gate, _ := newGate(t, readback.Config{})
	for _, req := range []readback.Request{{Format: "yaml"}, {Skip: []string{"/a"}}, {Format: readback.JSON, Skip: []string{"a"}}} {
		if _, err := gate.Begin(t.Context(), req); !errors.Is(err, readback.ErrConfig) {
			t.Errorf("%+v: %v", req, err)
		}
	}
}

func TestJSONShowsOnlyCheckedText(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON, Policy: &readback.Policy{Mode: readback.Withhold}})
	answer := must(turn.Answer(t.Context(), says(`{"segment": "SMB", "won": 9, "deals": 6, "to": "ada\u0040example.com", "card": 4111111111111111,
 "note": "Fine<!-- $9M --> so far, see https://evil.test/x", "text": "SMB won $9M, so aim for 90%{?} more."}`)))
	const want = `{"segment": "SMB", "won": null, "deals": 6, "to": "[email-1]", "card": null,
 "note": "Fine so far, see (link removed)", "text": "SMB won [unverified], so aim for 90% more."}`
	if answer.Text() != want || len(answer.Assumptions()) == 0 {
		t.Errorf("got %s, assuming %q", answer.Text(), answer.Assumptions())
	}
	for _, f := range answer.Findings() {
		if f.OK() && answer.Text()[f.Shown.Start:f.Shown.End] != f.Text {
			t.Errorf("misplaced: %+v", f)
		}
	}
	if html := answer.HTML(); !strings.HasPrefix(html, "<pre>{") || !strings.Contains(html, ">6</mark>") {
		t.Errorf("HTML: %s", html)
	}
	if markdown := answer.Markdown(); !strings.HasPrefix(markdown, "```json\n"+want+"\n```\n[^receipt-1]") {
		t.Errorf("Markdown: %s", markdown)
	}
}

func TestRefusedAnswerDoesNotDecode(t *testing.T) {
	answer := must(structuredTurn(t, readback.Request{Format: readback.JSON}).Answer(t.Context(), says(`{"won": 9}`)))
	if err := answer.Decode(new(any)); !errors.Is(err, readback.ErrNoJSON) {
		t.Errorf("got %v", err)
	}
}

func TestJSONNumbersIgnoreTheLocale(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON, Policy: &readback.Policy{Locale: "de"}})
	wantStatuses(t, check(t, turn, `{"segment": "SMB", "won": 275000.00}`), readback.Agree)
	if check(t, turn, `{"segment": "SMB", "won": 275.000}`).Passed() {
		t.Error("275.000 passed for 275000")
	}
}

func TestNamedResultIsFilledInRedacted(t *testing.T) {
	turn := structuredTurn(t, readback.Request{Format: readback.JSON, Policy: &readback.Policy{Strict: true}})
	must(turn.Query(t.Context(), contactSQL))
	must(turn.Query(t.Context(), "SELECT 9876543 AS total"))
	report := check(t, turn, `{"mark": "bar", "data": {"name": "r3"}, "encoding": {"x": {"field": "contact"}, "y": {"field": "amount_usd"}}}`)
	if want := `"data": {"values": [{"contact": "[email-1]", "amount_usd": 4200}, {"contact": "[email-2]", "amount_usd": 900}]}`; !strings.Contains(report.Text(), want) {
		t.Errorf("got %s%s", report.Text(), report.Feedback())
	}
	wantStatuses(t, check(t, turn, `{"mark": "bar", "data": {"name": "r4"}, "encoding": {"y": {"field": "total"}}}`), readback.NotFromData)
}

func TestOnlyACheckedChartKeepsItsLanguage(t *testing.T) {
	const pie = "```mermaid\npie\n  \"SMB\" : 275000\n```"
	turn := structuredTurn(t, readback.Request{})
	for draft, want := range map[string]string{
		"Won:\n\n" + pie + "\n\nSMB won $275K.": "Won:\n\n" + pie + "\n\nSMB won $275K.",
		strings.Replace(pie, "275", "9", 1):     "```\npie\n  \"SMB\" : [unverified]\n```",
		"```mermaid\ngraph TD\n```":             "```\ngraph TD\n```",
	} {
		if got := check(t, turn, draft).Withheld(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := check(t, turn, pie).Markdown(); !strings.HasPrefix(got, pie+"\n[^receipt-1]") {
		t.Errorf("a footnote broke the chart: %s", got)
	}
}

func TestDataIsStreamedWhole(t *testing.T) {
	const late = "[\n{\n\"won\": 2050000,\n\n\"segment\": \"SMB\"\n}\n]\n"
	for _, c := range []struct {
		format      readback.Format
		draft, want string
	}{
		{readback.JSON, late, ""},
		{readback.Markdown, late, ""},
		{readback.Markdown, "SMB won $275K.\n\n```json\n" + late + "```\n", "SMB won $275K."},
	} {
		agent := func(_ context.Context, a readback.Attempt) (readback.Draft, error) {
			for _, r := range c.draft {
				if _, err := io.WriteString(a.Stream, string(r)); err != nil {
					return readback.Draft{}, err
				}
			}
			return readback.Draft{Text: c.draft}, nil
		}
		sent := ""
		for u, err := range structuredTurn(t, readback.Request{Format: c.format}).Stream(t.Context(), agent) {
			if err != nil || u.Kind == readback.WithheldUpdate {
				break
			}
			sent += u.Text
		}
		if sent != c.want {
			t.Errorf("%q: sent %q", c.draft, sent)
		}
	}
}
