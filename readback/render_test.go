package readback_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/sqlguard"
)

func TestRenderings(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	report := check(t, turn, "# Sales <script>x()</script>\n\n1. SMB won **$275**,000 & [more](http://example.com/77).\n\n"+
		"| Segment | Deals |\n|---|---|\n| SMB | `6` |\n")
	wantStatuses(t, report, readback.Exempt, readback.Agree, readback.Agree)

	html := report.HTML()
	for _, want := range []string{
		`<ol><li value="1">SMB won <mark data-status="agree" data-finding="1" title="r1[1].won = 275000 usd">$275,000</mark> &amp; more.</li></ol>`,
		`<table><tr><th>Segment</th><th>Deals</th></tr><tr><td>SMB</td><td><mark data-status="agree" data-finding="2"`,
	} {
		if !strings.Contains(html, want) || strings.Contains(html, "<script") || strings.Contains(html, "77") {
			t.Errorf("HTML lacks %s:\n%s", want, html)
		}
	}
	if plain := report.Plain(); !strings.HasSuffix(plain, "\n\n1. SMB won $275,000 & more.\n\nSegment | Deals\nSMB | 6") {
		t.Errorf("plain: %q", plain)
	}
	for _, want := range []string{",000[^receipt-1] &", "`6`[^receipt-2] |", "\n[^receipt-1]: `r1[1].won` = 275000 usd. r1 (query) `" + wonSQL + "`, read again."} {
		if !strings.Contains(report.Markdown(), want) {
			t.Errorf("Markdown lacks %s:\n%s", want, report.Markdown())
		}
	}
}

func TestPlainHasNoControlCharacters(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, wonSQL)
	report := check(t, turn, "SMB won $27\b5,000. Good\x1b[K\u009bK&#27;[K&#8;&#13;news,\tall\x7f told.")
	if got, want := report.Plain(), "SMB won $275,000. Good[KK[K news,\tall told."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryRenderingListsAssumptions(t *testing.T) {
	gate, _ := newGate(t, readback.Config{})
	turn := must(gate.Begin(t.Context(), readback.Request{Question: "What would we get if 25% closes?"}))
	must(turn.Record(readback.Evidence{SQL: "SELECT sum(amount_usd) * 0.25 AS expected FROM deals", Columns: []string{"expected"}, Rows: [][]any{{500}}}))
	report := check(t, turn, "We expect $500.")
	if report.Stamp() != readback.StampAssumption {
		t.Fatalf("got %s", must(json.Marshal(report)))
	}
	for _, text := range []string{report.Text(), report.Plain(), report.Markdown(), report.HTML(), report.Withheld(), string(must(json.Marshal(report)))} {
		if !strings.Contains(text, report.Assumptions()[0]) {
			t.Errorf("no assumption in %s", text)
		}
	}
}

func TestSpansSurviveRedactionAndWithholding(t *testing.T) {
	const draft = "😀 Dear someone.long@example.com: Enterprise won $2.4M. SMB won €275,000 from 6 deals."
	turn, _ := newTurn(t, policy(readback.Policy{Mode: readback.Withhold}), wonSQL)
	report := check(t, turn, draft)
	text := report.Text()
	if text != "😀 Dear [email-1]: Enterprise won [unverified]. SMB won [unverified] from 6 deals." {
		t.Fatalf("got %q", text)
	}
	for _, f := range report.Findings() {
		want := f.Text
		if !f.OK() {
			want = "[unverified]"
		}
		inBrowser := string(utf16.Decode(utf16.Encode([]rune(text))[f.Shown.StartUTF16:f.Shown.EndUTF16]))
		if text[f.Shown.Start:f.Shown.End] != want || inBrowser != want || f.Status != readback.Exempt && draft[f.Start:f.End] != f.Text {
			t.Errorf("misplaced: %+v", f)
		}
	}
}

func TestNoIdentifierLeaves(t *testing.T) {
	gate, _ := newGate(t, readback.Config{})
	turn := must(gate.Begin(t.Context(), readback.Request{Question: "What did bo@example.com pay?"}))
	result := must(turn.Query(t.Context(), contactSQL))
	_, err := turn.Query(t.Context(), `SELECT deals."bo@example.com" FROM deals`)
	if !errors.As(err, new(*sqlguard.Refusal)) {
		t.Fatal(err)
	}
	report := check(t, turn, "bo@example.com paid $900.")
	swapped := check(t, turn, "[email-1] paid $4,200.")
	if report.Text() != "[email-1] paid $900." || swapped.Passed() {
		t.Errorf("got %q and %q", report, swapped)
	}
	all := fmt.Sprintf("%s %v %#v %+v %v %s %s %s", turn.Question(), result.Rows(), result, turn, err,
		must(json.Marshal(report)), must(json.Marshal(swapped)), swapped.Feedback())
	if strings.Contains(all, "example.com") {
		t.Errorf("leaked: %s", all)
	}

	plain, _ := newTurn(t, readback.Config{NoRedaction: true}, contactSQL)
	if text := check(t, plain, "bo@example.com paid $900.").Text(); text != "bo@example.com paid $900." {
		t.Errorf("with no redaction: %q", text)
	}
}

func TestAFigureCannotPoseAsAMark(t *testing.T) {
	turn, _ := newTurn(t, readback.Config{}, contactSQL)
	for text, passes := range map[string]bool{"Ask [email-2].": true, "Revenue was [account-900000].": false} {
		if check(t, turn, text).Passed() != passes {
			t.Errorf("%q passing is not %v", text, passes)
		}
	}
}

func TestJSONForms(t *testing.T) {
	turn, _ := newTurn(t, policy(readback.Policy{Mode: readback.Withhold}), wonSQL)
	report := check(t, turn, wrong)
	var decoded struct {
		Version        int
		Verdict, Stamp string
		Findings       []readback.Finding
	}
	if err := json.Unmarshal(must(json.Marshal(report)), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded.Version != 1 || decoded.Verdict != "reject" || decoded.Stamp != "cannot_verify" ||
		decoded.Findings[0].Text != "$2.4M" || decoded.Findings[1].Receipt.Sources[0].Columns[0].Unit.String() != "usd" {
		t.Errorf("got %+v", decoded)
	}
	answer := string(must(json.Marshal(must(turn.Finish(t.Context(), report)))))
	if strings.Contains(answer, "2.4M") || !strings.Contains(answer, `"outcome":"withheld"`) || !strings.Contains(answer, `"status":"disagree"`) {
		t.Errorf("an answer's JSON is not fit for a reader: %s", answer)
	}
}
