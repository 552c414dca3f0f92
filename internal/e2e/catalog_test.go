package e2e

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

func answersFromTheCatalog(t *testing.T, db database) {
	type calls = []readbacktest.Call
	one := func(tool, arguments string) calls { return calls{{Tool: tool, Arguments: arguments}} }
	cases := map[string]struct {
		calls   calls
		text    string
		outcome readback.Outcome
		stamp   readback.Stamp
		shows   string
	}{
		"measure":         {one("won", `{"rep": "Nair"}`), "Priya Nair won $120,000.", readback.Verified, readback.StampVerified, "$120,000"},
		"another subject": {one("won", `{"rep": "Nair"}`), "Tom Okafor won $120,000.", readback.Refused, readback.StampCannotVerify, "could not verify"},
		"assumption":      {one("forecast", `{}`), "The forecast is $90,000.", readback.Verified, readback.StampAssumption, "rate of 40%"},
		"stored fact":     {one("loss_reason", `{"account": "Fulcrum"}`), "It was a budget freeze.", readback.Verified, readback.StampVerified, "freeze"},
		"empty cell":      {one("loss_reason", `{"account": "Ironbridge"}`), "It was the price.", readback.Abstained, readback.StampCannotVerify, "no value"},
		"published":       {one("published", `{"name": "annual_revenue"}`), "Annual revenue was $12.4M in 2025.", readback.Verified, readback.StampVerified, "$12.4M"},
		"too precise":     {one("published", `{"name": "annual_revenue"}`), "Annual revenue was exactly $12,400,000.", readback.Refused, readback.StampCannotVerify, "could not"},
		"definition":      {one("describe", `{"name": "stalled deal"}`), "A stalled deal has had no activity for 45 days.", readback.Verified, readback.StampVerified, "45"},
		"found by search": {one("search_catalog", `{"query": "stalled"}`), "It is a deal with no activity for 45 days.", readback.Verified, readback.StampVerified, "45"},
		"misquoted":       {one("describe", `{"name": "stalled deal"}`), "A stalled deal has had no activity for 60 days.", readback.Refused, readback.StampCannotVerify, "could not"},
		"ambiguous":       {one("lookup", `{"name": "Priya"}`), "Is that REP-01 or REP-02?", readback.NeedsChoice, readback.StampCannotVerify, "REP-01"},
		"guessed":         {one("won", `{"rep": "Priya"}`), "Priya won $120,000.", readback.NeedsChoice, readback.StampCannotVerify, "Which do you mean?"},
		"then chosen": {
			append(one("lookup", `{"name": "Priya"}`), readbacktest.SQL("SELECT sum(amount_usd) AS won FROM deals WHERE rep_id = 'REP-02'")),
			"Priya Raman won $35,000.", readback.Verified, readback.StampVerified, "$35,000",
		},
	}
	gate := db.gate(readback.Config{})
	for name, c := range cases {
		answer := must(gate.Answer(t.Context(), readback.Request{Viewer: alder}, readbacktest.Model{Calls: c.calls, Text: c.text}.Answer))
		if answer.Outcome() != c.outcome || answer.Stamp() != c.stamp || !strings.Contains(answer.Text(), c.shows) {
			t.Errorf("%s: %s, %s, %q\n%s", name, answer.Outcome(), answer.Stamp(), answer, answer.Reports()[0].Feedback())
		}
		if (len(answer.Choices()) == 2) != (c.outcome == readback.NeedsChoice) {
			t.Errorf("%s: the choices are %v", name, answer.Choices())
		}
	}
}

func aMeasureIsReplayedAndResumed(t *testing.T, db database) {
	config := readback.Config{MeasuresOnly: true, Key: bytes.Repeat([]byte("k"), 32)}
	first := db.begin(t, config, "")
	result := must(first.Measure(t.Context(), "won", map[string]any{"by": []string{"rep"}}))
	if _, err := first.Measure(t.Context(), "won", map[string]any{"tenant": "birch"}); !errors.Is(err, readback.ErrArguments) {
		t.Errorf("an unknown argument: %v", err)
	}
	if again := must(db.begin(t, config, "").Replay(t.Context(), result.Recipe())); again.String() != result.String() {
		t.Errorf("the same call gave\n%s\n%s", result, again)
	}
	other := must(db.gate(config).Begin(t.Context(), readback.Request{Viewer: birch}))
	if theirs := must(other.Replay(t.Context(), result.Recipe())); strings.Contains(theirs.String(), "Priya") {
		t.Errorf("a recipe carried its viewer's scope: %s", theirs)
	}

	resumed := must(db.gate(config).Resume(t.Context(), readback.Request{Viewer: alder}, must(first.Save())))
	wantStatus(t, resumed, "Priya Raman won $35,000.", readback.Agree)
	must(db.writer.Exec(raiseSMB))
	wantStatus(t, resumed, "Priya Raman won $35,000.", readback.Stale)
}
