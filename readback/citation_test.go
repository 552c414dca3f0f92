package readback_test

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

const (
	citedDraft = "😀 Enterprise won **$186K**{=r1[0].won / r1[0].deals} per deal. Ask ada@example.com. Aim for 90% {?}.\n\n" +
		"| Segment | Share of won |\n|---|---|\n| Enterprise | 88%{=r1[\"Enterprise\"].won / sum(r1.won)} |\n| SMB | 12% |"
	miscitedDraft = "SMB won $275,000{=r1[1].won}. Enterprise won $190K{=r1[0].won / r1[0].deals} per deal. SMB had 6 deals."
	wideDraft     = "SMB won $275,000｛=r1[1].won｝. Enterprise won $190K｛＝r1[0].won ／ r1[0].deals｝ per deal."
	wrappedDraft  = "SMB won $45.8K{=r1[1].won\n/ r1[1].deals} per deal. Enterprise won $190K{=r1[0].won\n- r1[0].deals} per deal."
	unclosedDraft = "SMB won $275,000{=r1[1].won\n\nEnterprise won $2.05M."
)

var everyMode = []readback.Mode{readback.Enforce, readback.Withhold, readback.Observe}

func hasCitation(text string) bool {
	return strings.Contains(text, "{=") || strings.Contains(text, "{?") || strings.ContainsAny(text, "｛｝") || strings.Contains(text, ".deals}")
}

func TestNoRenderingShowsACitation(t *testing.T) {
	for _, mode := range everyMode {
		gate, _ := newGate(t, readback.Config{Policy: readback.Policy{Mode: mode}, Repairs: readback.NoRepair})
		for draft, passes := range map[string]bool{citedDraft: true, miscitedDraft: false, unclosedDraft: false, wideDraft: false, wrappedDraft: false} {
			model := analyst
			model.Text = draft
			a := must(gate.Answer(t.Context(), readback.Request{}, model.Answer))
			r := a.Reports()[0]
			if r.Passed() != passes {
				t.Errorf("%s: %q: passed is %v\n%s", mode, draft, !passes, r.Feedback())
			}
			for i, text := range []string{
				a.Text(), a.Plain(), a.Markdown(), a.HTML(), string(must(json.Marshal(a))),
				r.Text(), r.Plain(), r.Markdown(), r.HTML(), r.Withheld(),
			} {
				if hasCitation(text) {
					t.Errorf("%s, rendering %d: %s", mode, i, text)
				}
			}
			for _, f := range r.Findings() {
				if draft[f.Start:f.End] != f.Text && f.Text != "email-1" {
					t.Errorf("%s: %q is placed at %q of the draft", mode, f.Text, draft[f.Start:f.End])
				}
			}
			for _, f := range a.Findings() {
				if shown := a.Text()[f.Shown.Start:f.Shown.End]; f.Status == readback.Agree && shown != f.Text {
					t.Errorf("%s: %q is placed at %q of the text", mode, f.Text, shown)
				}
			}
		}
	}
}

// writesInTwo streams a draft in two writes.
func writesInTwo(draft string, at int) readback.Agent {
	return func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		_, err := a.Turn.Query(ctx, wonSQL)
		for _, part := range []string{draft[:at], draft[at:]} {
			if err == nil {
				_, err = io.WriteString(a.Stream, part)
			}
		}
		return readback.Draft{Text: draft}, err
	}
}

func TestAStreamCutAtAnyByteShowsNoCitation(t *testing.T) {
	for _, mode := range everyMode {
		gate, _ := newGate(t, readback.Config{Policy: readback.Policy{Mode: mode}, Repairs: readback.NoRepair})
		for _, draft := range []string{citedDraft, miscitedDraft, unclosedDraft, wideDraft, wrappedDraft} {
			want := stream(t, gate, writesInTwo(draft, 0)).shown
			for at := range len(draft) {
				if testing.Short() && at%7 > 0 {
					continue
				}
				tr := stream(t, gate, writesInTwo(draft, at))
				sent := strings.Join(tr.texts, "")
				takenBack := (draft == citedDraft || mode == readback.Withhold) && strings.Contains(tr.kinds, "reset")
				if strings.ContainsAny(sent, "{}｛｝") || strings.Contains(sent, "r1") || tr.shown != want || takenBack {
					t.Fatalf("%s, cut at %d: sent %q (%s), want %q", mode, at, tr.texts, tr.kinds, want)
				}
			}
		}
	}
}

func TestABrokenCitationRejects(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	for _, broken := range []string{"{=r1[1].won", "{=r1[1].won)", "{=}", "{=won}", "{=r1[1].won +}", "{=r9[0].won}", "{?"} {
		report := check(t, turn, "SMB won $275,000"+broken)
		if f := report.Findings(); report.Passed() || f[0].Status != readback.BadClaim || f[0].Reason == "" {
			t.Errorf("%q: %+v", broken, f)
		}
	}
	if report := check(t, turn, "Sales went well{=r1[0].won, and SMB won $9M."); report.Passed() {
		t.Errorf("the rest of a line was dropped from %q", report.Text())
	}
}

func TestBracesInCodeReachTheReader(t *testing.T) {
	for _, mode := range everyMode {
		gate, _ := newGate(t, policy(readback.Policy{Mode: mode}))
		const code = " Try `/deals{?page}` or `{=SUM(won)}`.\n\n```\nWHERE { ?s ?p ?o }\n```"
		model := analyst
		model.Text, model.Chunk = "SMB won $275,000{=r1[1].won}."+code, 1
		if tr := stream(t, gate, model.Answer); tr.shown != "SMB won $275,000."+code || strings.Contains(tr.kinds, "reset") {
			t.Errorf("%s: %q after%s", mode, tr.shown, tr.kinds)
		}
	}
}

func TestTheReadbackToolReturnsTheTextToShow(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	tools := turn.Tools()
	for draft, want := range map[string]string{"SMB won $45.8K{=r1[1].won / r1[1].deals} per deal.": "SMB won $45.8K per deal.", miscitedDraft: ""} {
		var out struct{ Verdict, Text string }
		reply := must(tools[len(tools)-1].Call(t.Context(), must(json.Marshal(map[string]string{"draft": draft}))))
		if err := json.Unmarshal([]byte(reply), &out); err != nil || out.Text != want || (out.Verdict == "pass") != (want != "") {
			t.Errorf("%q gave %s", draft, reply)
		}
	}
}

func TestAWideOrWrappedCitationCounts(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	for _, draft := range []string{wideDraft, wrappedDraft} {
		if f := check(t, turn, draft).Findings(); len(f) != 2 || f[0].Receipt == nil || !f[0].Receipt.Stated || f[1].OK() {
			t.Errorf("%q: %+v", draft, f)
		}
	}
}

func TestAFollowUpShowsTheModelItsCitations(t *testing.T) {
	for _, c := range []struct {
		mode        readback.Mode
		draft, want string
	}{
		{readback.Enforce, citedDraft, strings.NewReplacer("ada@example.com", "[email-1]", " {?}", "{?}").Replace(citedDraft)},
		{readback.Withhold, miscitedDraft, "SMB won $275,000{=r1[1].won}. Enterprise won [unverified] per deal. SMB had 6 deals."},
		{readback.Enforce, miscitedDraft, "I could not verify"},
	} {
		gate, _ := newGate(t, readback.Config{Key: make([]byte, 32), Policy: readback.Policy{Mode: c.mode}, Repairs: readback.NoRepair})
		first := must(gate.Answer(t.Context(), readback.Request{Question: "What did we win?"}, readbacktest.Model{Calls: analyst.Calls, Text: c.draft}.Answer))
		var history []readback.Exchange
		next := must(gate.Resume(t.Context(), readback.Request{Question: "And SMB?"}, must(first.Turn().Save())))
		answer := must(next.Answer(t.Context(), func(_ context.Context, a readback.Attempt) (readback.Draft, error) {
			history = a.History
			return readback.Draft{Text: "SMB won $45.8K{=r1[1].won / r1[1].deals} per deal."}, nil
		}))
		if len(history) != 1 || !strings.HasPrefix(history[0].Answer, c.want) || answer.Text() != "SMB won $45.8K per deal." {
			t.Errorf("after %q came %q", history, answer.Text())
		}
	}
}
