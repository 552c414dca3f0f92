package e2e

import (
	"context"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/sample"
)

func TestAHeldMeasureIsAnsweredOnceApproved(t *testing.T) {
	db := must(sample.Open(t.Context()))
	defer db.Close()
	gate := must(readback.New(readback.Config{
		Warehouse: db, Catalog: sample.Catalog(), Key: make([]byte, 32),
		Approve: func(_ context.Context, _ readback.Viewer, s readback.Statement) (readback.Decision, error) {
			if s.Probe {
				return readback.Decision{Action: readback.Allow}, nil
			}
			return readback.Decision{Action: readback.Hold}, nil
		},
	}))
	held := must(gate.Answer(t.Context(), readback.Request{Question: "What is Priya Nair's open pipeline?"}, floor.Agent)).Turn()
	if got := held.Approvals(); len(got) != 1 || got[0].Measure != "open_pipeline" {
		t.Fatalf("%+v", got)
	}
	turn := must(gate.Resume(t.Context(), readback.Request{}, must(held.Save())))
	must(0, turn.Decide(turn.Held()[0].ID, readback.Decision{Action: readback.Allow, By: "ada"}))
	if answer := must(turn.Answer(t.Context(), floor.Agent)); answer.Outcome() != readback.Verified {
		t.Errorf("%s: %s", answer.Outcome(), answer)
	}
}

func TestARefusedProbeLeavesAJoinUnproven(t *testing.T) {
	const sql = "SELECT count(d.deal_id) AS deals FROM deals d JOIN reps r ON r.rep_id = d.rep_id"
	db := must(sample.Open(t.Context()))
	defer db.Close()
	for _, probes := range []readback.Action{readback.Allow, readback.Hold} {
		gate := must(readback.New(readback.Config{
			Warehouse: db,
			Approve: func(_ context.Context, _ readback.Viewer, s readback.Statement) (readback.Decision, error) {
				if s.Probe {
					return readback.Decision{Action: probes}, nil
				}
				return readback.Decision{Action: readback.Allow}, nil
			},
		}))
		turn := must(gate.Begin(t.Context(), readback.Request{}))
		deals := must(turn.Query(t.Context(), sql)).Rows()[0][0].String()
		report := must(turn.Check(t.Context(), readback.Draft{Text: "There are " + deals + " deals."}))
		if report.Passed() != (probes == readback.Allow) || turn.Held() != nil {
			t.Errorf("probes get %s: %+v after %+v", probes, report.Findings(), turn.Approvals())
		}
	}
}
