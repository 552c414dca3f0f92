package readback_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/sqlguard"
)

var (
	approvalKey = []byte(strings.Repeat("k", 32))
	wonRequest  = readback.Request{Question: "How much did each segment win?", Viewer: readback.Viewer{ID: "u1"}}
	byAda       = readback.Decision{Action: readback.Allow, By: "ada"}
)

// An approver gives one decision, and notes what it was asked.
type approver struct {
	decision readback.Decision
	err      error
	mu       sync.Mutex
	asked    []readback.Statement
}

func (a *approver) config() readback.Config {
	return readback.Config{Key: approvalKey, Approve: func(_ context.Context, _ readback.Viewer, s readback.Statement) (readback.Decision, error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.asked = append(a.asked, s)
		return a.decision, a.err
	}}
}

func holdAll() *approver {
	return &approver{decision: readback.Decision{Action: readback.Hold, By: "cost rule", Reason: "It is large."}}
}

func runSQL(t *testing.T, turn *readback.Turn, arguments string) (string, error) {
	t.Helper()
	return turn.Tools().Call(t.Context(), "run_sql", json.RawMessage(arguments))
}

func TestAnAllowedStatementIsAskedAboutOnce(t *testing.T) {
	host := &approver{decision: readback.Decision{Action: readback.Allow, By: "cost rule", Reason: "under 5 GB"}}
	gate, warehouse := newGate(t, host.config())
	answer := must(gate.Answer(t.Context(), wonRequest, analyst.Answer))
	if len(host.asked) != 1 || host.asked[0].SQL != wonSQL || warehouse.Reads() != 2 {
		t.Fatalf("asked %+v, with %d reads", host.asked, warehouse.Reads())
	}
	got := answer.Findings()[0].Receipt.Sources[0].Approval
	if got.At.IsZero() || got != (readback.Decision{Action: readback.Allow, By: "cost rule", At: got.At}) {
		t.Errorf("the receipt has %+v", got)
	}
}

func TestWhatIsNotAllowedDoesNotRun(t *testing.T) {
	for want, host := range map[string]*approver{
		"Filter by date.":      {decision: readback.Decision{Action: readback.Refuse, Reason: "Filter by date."}},
		"no reason":            {},
		"could not be reached": {decision: byAda, err: errors.New("secret")},
	} {
		turn, warehouse := newTurn(t, host.config())
		output, err := runSQL(t, turn, readbacktest.SQL(wonSQL).Arguments)
		if err != nil || !strings.Contains(output, want) || !strings.Contains(output, `"not_approved"`) {
			t.Errorf("the model was told %s, %v", output, err)
		}
		if got := turn.Approvals(); warehouse.Reads() != 0 || got[0].Action != readback.Refuse {
			t.Errorf("%s: %d reads after %+v", want, warehouse.Reads(), got)
		}
	}
}

func TestAHeldTurnIsSavedAndResumed(t *testing.T) {
	host := holdAll()
	gate, warehouse := newGate(t, host.config())
	never := func(context.Context, readback.Attempt) (readback.Draft, error) {
		t.Error("an agent was called while the turn was held")
		return readback.Draft{}, nil
	}
	answer := must(gate.Answer(t.Context(), wonRequest, analyst.Answer, never))
	if answer.Outcome() != readback.NeedsApproval || answer.Stamp() != readback.StampCannotVerify || warehouse.Reads() != 0 {
		t.Fatalf("%#v after %d reads", answer, warehouse.Reads())
	}

	replica, _ := newGate(t, host.config())
	turn := must(replica.Resume(t.Context(), readback.Request{Viewer: wonRequest.Viewer}, must(answer.Turn().Save())))
	if again := must(turn.Answer(t.Context(), never)); again.Outcome() != readback.NeedsApproval {
		t.Fatalf("without a decision: %#v", again)
	}
	if err := turn.Decide(answer.Turn().Held()[0].ID, byAda); err != nil {
		t.Fatal(err)
	}
	answer = must(turn.Answer(t.Context(), func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		// A model that remembers nothing can copy the call from its prompt.
		_, arguments, _ := strings.Cut(a.System, "approval: run_sql ")
		_, err := a.Tools.Call(ctx, "run_sql", json.RawMessage(arguments))
		return readback.Draft{Text: honest}, err
	}))
	if answer.Outcome() != readback.Verified || len(host.asked) != 1 {
		t.Fatalf("%#v, asked %d times", answer, len(host.asked))
	}
	if by := answer.Findings()[0].Receipt.Sources[0].Approval.By; by != "ada" {
		t.Errorf("approved by %q", by)
	}

	followUp := must(replica.Resume(t.Context(), wonRequest, must(turn.Save())))
	if !check(t, followUp, honest).Passed() || len(host.asked) != 1 {
		t.Error("the approval did not cover the read-back in a follow-up")
	}
	if _, err := followUp.Query(t.Context(), wonSQL); !errors.Is(err, readback.ErrHeld) {
		t.Errorf("the approval outlasted its turn: %v", err)
	}
}

func TestAnApprovalCoversThatVeryStatement(t *testing.T) {
	const sql = "SELECT amount_usd FROM deals WHERE contact = ?"
	config := holdAll().config()
	config.Warehouse = readbacktest.Stub{Schema: sales.Schema, Rows: map[string][][]any{sql: {{4200}}}}
	turn, _ := newTurn(t, config)
	for range 2 {
		if _, err := turn.Query(t.Context(), sql, "ada@example.com"); !errors.Is(err, readback.ErrHeld) {
			t.Fatal(err)
		}
	}
	held := turn.Held()
	if len(held) != 1 || held[0].Args[0] != "[email-1]" {
		t.Fatalf("held: %+v", held)
	}
	if err := turn.Decide(held[0].ID, byAda); err != nil {
		t.Fatal(err)
	}
	if _, err := turn.Query(t.Context(), sql, "ada@example.com"); err != nil {
		t.Error(err)
	}
	for _, other := range [][2]string{{sql, "bo@example.com"}, {sql + " OR 1 = 1", "ada@example.com"}} {
		if _, err := turn.Query(t.Context(), other[0], other[1]); !errors.Is(err, readback.ErrHeld) {
			t.Errorf("%s: %v", other, err)
		}
	}
}

func TestOnlyTheHostDecides(t *testing.T) {
	gate, warehouse := newGate(t, holdAll().config())
	var updates []readback.Update
	for update, err := range gate.Stream(t.Context(), wonRequest, func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		_, _ = a.Tools.Call(ctx, "run_sql", json.RawMessage(readbacktest.SQL(wonSQL).Arguments))
		id := a.Turn.Held()[0].ID
		for _, tool := range append(a.Tools, readback.Tool{Name: "approve"}) {
			_, _ = a.Tools.Call(ctx, tool.Name, json.RawMessage(`{"id": "`+id+`", "action": "allow", "by": "ada"}`))
		}
		_, _ = a.Tools.Call(ctx, "run_sql", json.RawMessage(readbacktest.SQL(wonSQL).Arguments))
		return readback.Draft{Text: "It was approved."}, nil
	}) {
		updates = append(updates, must(update, err))
	}
	answer := updates[len(updates)-1].Answer
	if answer.Outcome() != readback.NeedsApproval || warehouse.Reads() != 0 {
		t.Fatalf("%#v after %d reads", answer, warehouse.Reads())
	}

	turn := answer.Turn()
	if finished := must(turn.Finish(t.Context(), check(t, turn, "Hello."))); finished.Outcome() != readback.NeedsApproval {
		t.Errorf("Finish gave %#v", finished)
	}
	id := turn.Held()[0].ID
	for _, bad := range []readback.Decision{{By: "ada"}, {Action: readback.Allow}, {Action: readback.Allow, By: "ada@example.com"}} {
		if err := turn.Decide(id, bad); !errors.Is(err, readback.ErrConfig) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	if err := turn.Decide(id, readback.Decision{Action: readback.Refuse, By: "ada", Reason: "Not before the close."}); err != nil {
		t.Fatal(err)
	}
	if err := turn.Decide(id, byAda); !errors.Is(err, readback.ErrNotFound) {
		t.Errorf("a second decision: %v", err)
	}
	if output, _ := runSQL(t, turn, readbacktest.SQL(wonSQL).Arguments); !strings.Contains(output, "Not before the close.") {
		t.Errorf("the model was told %s", output)
	}
}

func TestAProbeCannotWait(t *testing.T) {
	host := holdAll()
	turn, warehouse := newTurn(t, host.config())
	output := must(turn.Tools().Call(t.Context(), "describe", json.RawMessage(`{"name": "deals"}`)))
	if !strings.Contains(output, "amount_usd") || warehouse.Reads() != 0 || turn.Held() != nil {
		t.Errorf("%s, after %d reads", output, warehouse.Reads())
	}
	if len(host.asked) != 1 || !host.asked[0].Probe {
		t.Errorf("asked %+v", host.asked)
	}
}

func TestAResultThatWasNeverApprovedIsNotReadBack(t *testing.T) {
	earlier, _ := newTurn(t, readback.Config{Key: approvalKey}, wonSQL)
	gate, warehouse := newGate(t, holdAll().config())
	turn := must(gate.Resume(t.Context(), readback.Request{}, must(earlier.Save())))
	wantStatuses(t, check(t, turn, "SMB won $275,000."), readback.Unavailable)
	if warehouse.Reads() != 0 {
		t.Error("it ran")
	}
}

type estimator struct {
	sqlguard.Engine
	err error
}

func (e estimator) Estimate(context.Context, sqlguard.Query) (sqlguard.Estimate, error) {
	return sqlguard.Estimate{Rows: 17}, e.err
}

func TestTheHookGetsTheEstimateOrIsNotAsked(t *testing.T) {
	for _, failure := range []error{nil, sqlguard.ErrUnavailable} {
		host := &approver{decision: byAda}
		config := host.config()
		config.Warehouse = estimator{sales, failure}
		turn, _ := newTurn(t, config)
		if _, err := turn.Query(t.Context(), wonSQL); !errors.Is(err, failure) {
			t.Fatalf("got %v, want %v", err, failure)
		}
		if asked := len(host.asked) > 0; asked != (failure == nil) || asked && host.asked[0].Estimate.Rows != 17 {
			t.Errorf("asked %+v", host.asked)
		}
	}
}
