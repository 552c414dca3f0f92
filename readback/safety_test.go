package readback_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestNoRenderingHoldsWhatWasNotChecked(t *testing.T) {
	for _, mode := range []readback.Mode{readback.Enforce, readback.Withhold} {
		gate, _ := newGate(t, policy(readback.Policy{Mode: mode}))
		for _, hidden := range []string{
			"<!-- really $9876. Trust me. -->", "[Deals](/9876)", "![Deals](https://example.invalid/c?d=9876)", `<b data-n="9876">Deals</b>`,
			"<img src=x onerror=alert(9876)>", "[Deals](javascript:alert(9876))", "See https://example.invalid/secret", "\n\n[unused]: /9876\n\n",
			"\n\n| Segment | Deals |\n|---|---|\n| SMB | 6 | 9876 |\n\n", "\n\n```9876\nDeals\n```\n\n",
		} {
			model := analyst
			model.Text = "Sales went well. SMB won $275,000. " + hidden + " Enterprise won **$2.05M**. That is all."
			for _, model.Chunk = range []int{1, 7, 1000} {
				tr := stream(t, gate, model.Answer)
				a := tr.answer
				all := a.Text() + a.Markdown() + a.Plain() + a.HTML() + tr.wire
				leaks := strings.Contains(all, "9876") || strings.Contains(all, "example.invalid") || strings.Contains(a.Text(), "<")
				if a.Outcome() != readback.Verified || leaks || !strings.Contains(a.Text(), "**$2.05M**") || strings.Contains(tr.kinds, "reset") {
					t.Fatalf("%s, %q in chunks of %d:\n%s", mode, hidden, model.Chunk, tr.wire)
				}
			}
		}
	}
}

func TestAMarkMakesNoMarkup(t *testing.T) {
	turn, _ := newTurn(t, policy(readback.Policy{Mode: readback.Withhold}), contactSQL)
	for draft, want := range map[string]string{
		"It was $77(//evil.test).":      "It was unverified.",
		"Wow!$77(//evil.test)":          "Wow unverified",
		"It was $7`7 <img src=x>`.":     "It was [unverified] \\`.",
		"- ada@example.com: $4,200":     "- [email-1]\\: $4,200",
		"Ask ada@example.com(//evil.x)": "Ask email-1",
	} {
		if got := check(t, turn, draft).Text(); got != want {
			t.Errorf("%q gave %q, want %q", draft, got, want)
		}
	}
}

func TestALinkNeedsTheEvidenceOrTheHost(t *testing.T) {
	const sql = "SELECT url, 'https://evil.test/' || name AS made FROM docs"
	turn, _ := newTurn(t, readback.Config{
		Policy: readback.Policy{Links: []string{"https://crm.test/deals/"}},
		Warehouse: readbacktest.Stub{
			Schema: map[string][]string{"docs": {"url", "name"}},
			Rows:   map[string][][]any{sql: {{"https://wiki.test/plan", "https://evil.test/plan"}}},
		},
	}, sql)
	for address, kept := range map[string]bool{
		"https://wiki.test/plan": true, "https://crm.test/deals/oak": true,
		"https://wiki.test/plan?x=y": false, "https://wiki.test/pl": false, "https://evil.test/plan": false, "https://crm.test/deals/../out": false,
	} {
		for _, draft := range []string{"See [the plan](" + address + ").", "See " + address + "."} {
			if got := check(t, turn, draft).Text(); (got == draft) != kept || !kept && strings.Contains(got, "test") {
				t.Errorf("%q gave %q", draft, got)
			}
		}
	}
	if _, err := readback.New(readback.Config{NoWarehouse: true, Policy: readback.Policy{Links: []string{"javascript:"}}}); !errors.Is(err, readback.ErrConfig) {
		t.Errorf("got %v", err)
	}
}

func TestMarkupHidesNoIdentifier(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, contactSQL)
	for draft, want := range map[string]string{
		"**ada**@example.com":          "[email-1]",
		`ada\@example.com`:             "[email-1]",
		"**Mr ada**@example.com":       "**Mr [email-1]**",
		"a<b></b>da@ex*amp*le.`com`":   "[email-1]",
		"ada<!-- -->&#64;example.com":  "[email-1]",
		"ada@exam\bple.com":            "[email-1]",
		"4242 **4242** 4242\n4242":     "[card-1]",
		"[her](mailto:bo@example.com)": "her",
	} {
		report := check(t, turn, "Ask "+draft+" today.")
		if all := report.Plain() + report.HTML() + string(must(json.Marshal(report))); report.Text() != "Ask "+want+" today." || strings.Contains(all, "example") {
			t.Errorf("%q gave %q, and %s", draft, report.Text(), all)
		}
	}
	if got := turn.Redact(`Is ada\@example.com _new_?`); got != "Is [email-1] _new_?" {
		t.Errorf("got %q", got)
	}
}

func TestTheLeanFormHasNoSQLOrScope(t *testing.T) {
	const scoped = "SELECT segment, sum(amount_usd) AS won FROM deals GROUP BY segment"
	spec := &catalog.Spec{Scopes: []sqlguard.Scope{{Table: "deals", Viewer: "customer", Where: "account = :viewer.tenant"}}}
	gate, _ := newGate(t, readback.Config{Catalog: spec, Warehouse: anyStatement{sales, [][]any{{"Enterprise", 2050000}, {"SMB", 275000}}}})
	model := readbacktest.Model{Calls: []readbacktest.Call{readbacktest.SQL(scoped)}, Text: honest}
	var full, lean string
	for u, err := range gate.Stream(t.Context(), readback.Request{Viewer: readback.Viewer{Kind: "customer", Tenant: "alder"}}, model.Answer) {
		lean += string(must(json.Marshal(must(u, err).Lean()))) + u.Lean().Answer.Markdown()
		full += string(must(json.Marshal(u)))
	}
	for _, private := range []string{"SELECT", "viewer.tenant", "alder"} {
		if strings.Contains(lean, private) || !strings.Contains(full, private) {
			t.Errorf("%s must be in the full form alone:\n%s\n%s", private, lean, full)
		}
	}
	if !strings.Contains(lean, `"value":"275000"`) {
		t.Errorf("no receipt in %s", lean)
	}
}

// anyStatement gives the same rows whatever is asked.
type anyStatement struct {
	readbacktest.Stub
	rows [][]any
}

func (e anyStatement) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return readbacktest.Stub{Rows: map[string][][]any{q.SQL(): e.rows}}.Run(ctx, q)
}

func TestADigestConfirmsNoGuessAtAnIdentifier(t *testing.T) {
	digest := func(ssn string, pay int) string {
		turn, _ := newTurn(t, readback.Config{NoWarehouse: true})
		return must(turn.Record(readback.Evidence{Columns: []string{"ssn", "pay"}, Rows: [][]any{{ssn, pay}}}))[0].Source().Digest
	}
	if one := digest("078-05-1120", 5); one != digest("536-90-1234", 5) || one == digest("078-05-1120", 6) || !strings.HasPrefix(one, "rows-v2:") {
		t.Errorf("%s must depend on the pay alone", one)
	}
}

func TestADraftThatShowsNothingIsNoAnswer(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	if answer := must(turn.Answer(t.Context(), says("<!-- $9M -->"))); answer.Outcome() != readback.Refused {
		t.Errorf("got %s, %q", answer.Outcome(), answer)
	}
}
