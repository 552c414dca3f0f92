package answerlog_test

import (
	"context"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

func TestTheLogSaysWhoDecided(t *testing.T) {
	log := newFile(t).open(t)
	hold := func(context.Context, readback.Viewer, readback.Statement) (readback.Decision, error) {
		return readback.Decision{Action: readback.Hold, By: "policy"}, nil
	}
	gate := must(readback.New(readback.Config{Warehouse: newShop(t).engine, OnAnswer: log.Record, Approve: hold}))
	turn := ask(t, gate, ann, "q1", honest).Turn()
	if err := turn.Decide(turn.Held()[0].ID, readback.Decision{Action: readback.Allow, By: "ada"}); err != nil {
		t.Fatal(err)
	}
	answer := must(turn.Answer(t.Context(), says(byRegion, honest)))

	audited := everything(t, log)[0]
	if len(audited.Approvals) != 2 || audited.Superseded[0].Outcome != readback.NeedsApproval {
		t.Fatalf("%+v", audited)
	}
	if held, allowed := audited.Approvals[0], audited.Approvals[1]; held.By != "policy" || allowed.By != "ada" || allowed.SQL != byRegion {
		t.Errorf("%+v", audited.Approvals)
	}
	read := must(log.Get(t.Context(), ann, answerlog.Key(answer)))
	if read.Approvals != nil || read.Superseded[0].Approvals != nil || read.Findings[0].Receipt.Sources[0].Approval.By != "ada" {
		t.Errorf("the reader gets %+v", read)
	}
}
