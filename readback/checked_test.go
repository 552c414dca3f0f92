package readback_test

import (
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
)

func TestCheckedMeansThatSomethingWasHeldAgainstEvidence(t *testing.T) {
	gate, _ := newGate(t, readback.Config{Repairs: readback.NoRepair})
	for text, want := range map[string]struct{ report, answer bool }{
		"Sales went well.":         {},
		"Aim for 90%{?}.":          {},
		honest:                     {true, true},
		"Enterprise won the most.": {true, true},
		wrong:                      {report: true}, // the reader gets a refusal
	} {
		model := analyst
		model.Text = text
		a := must(gate.Answer(t.Context(), readback.Request{}, model.Answer))
		if report := a.Reports()[0].Checked(); report != want.report || a.Checked() != want.answer {
			t.Errorf("%q: the report says %v, and the answer %v", text, report, a.Checked())
		}
	}
	if (readback.Report{}).Checked() || (readback.Answer{}).Checked() {
		t.Error("a zero value was checked")
	}
}

func TestAStatementInWordsHasItsOwnKind(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	for text, status := range map[string]readback.Status{"Enterprise won the most. SMB had 6 deals.": readback.Agree, "SMB won the most. SMB had 6 deals.": readback.Untrue} {
		report := check(t, turn, text)
		wantStatuses(t, report, status, readback.Agree)
		if f := report.Findings(); f[0].Kind != readback.StatementKind || !strings.HasSuffix(f[0].Text, " won the most") || f[1].Kind != "" {
			t.Errorf("%q: %+v", text, f)
		}
	}
}

func TestAReceiptSaysHowItsClaimWasFound(t *testing.T) {
	gate, _ := newGate(t, readback.Config{})
	for text, want := range map[string]string{
		"SMB won $275,000{=r1[1].won}.": "stated",
		"SMB won $275,000.":             "words",
		"| Segment | Index |\n|---|---|\n| Enterprise | 22,550,000{=r1[0].won * r1[0].deals} |\n| SMB | 1,650,000 |": "series",
		"For SMB that comes to $45,833.33.": "value",
	} {
		model := analyst
		model.Text = text
		a := must(gate.Answer(t.Context(), readback.Request{}, model.Answer))
		for _, findings := range [][]readback.Finding{a.Findings(), a.Lean().Findings()} {
			if len(findings) == 0 {
				t.Errorf("%q: %s", text, a.Reports()[0].Feedback())
			} else if r := findings[len(findings)-1].Receipt; r.Found != want || r.Stated != (want == "stated") {
				t.Errorf("%q: %+v, want %s", text, r, want)
			}
		}
	}
}

func TestTheSystemPromptIsUnder600Tokens(t *testing.T) {
	const bytesPerToken = 3.5 // prose takes about four, and formulas fewer
	turn, _ := newTurn(t, policy(readback.Policy{Locale: "de-CH"}))
	if prompt := turn.System(); float64(len(prompt))/bytesPerToken >= 600 || !hasCitation(prompt) {
		t.Errorf("%d bytes:\n%s", len(prompt), prompt)
	}
}
