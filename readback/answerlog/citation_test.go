package answerlog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

func TestACitedAnswerIsStoredCleanAndJudgedAgain(t *testing.T) {
	const raiseEast = "UPDATE deals SET amount_usd = 1500 WHERE region = 'East'"
	for _, draft := range []string{
		`West closed 63%{=r1["West"].won / sum(r1.won)} of the total.`,
		"The median region closed $950{=median(r1.won)}.",
		"Only 1{=count(r1[won > 1000])} region closed over $1,000.",
		"If East grew 15%{?}, it would close $805{=r1[1].won * 1.15}.",
		"| Region | Share |\n|---|---|\n| West | 63%{=r1[0].won / sum(r1.won)} |\n| East | 37% |",
		"West closed the most.",
		"West won more than East.",
	} {
		t.Run(draft, func(t *testing.T) {
			log, shop := newFile(t).open(t), newShop(t)
			gate := shop.gate(log, nil)
			if answer := ask(t, gate, ann, "", draft); answer.Outcome() != readback.Verified {
				t.Fatal(answer.Reports()[0].Feedback())
			}
			e := everything(t, log)[0]
			if stored := string(must(json.Marshal(e))); strings.Contains(stored, "{=") || strings.Contains(stored, "{?") {
				t.Errorf("stored %s", stored)
			}
			if check := must(e.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.Holds || strings.Contains(check.HTML, "{") {
				t.Errorf("with no change: %+v", check)
			}
			must(shop.Exec(raiseEast))
			if check := must(e.Recheck(t.Context(), gate, ann)); check.Verdict != answerlog.Fails {
				t.Errorf("once East leads: %+v", check)
			}
		})
	}
}
