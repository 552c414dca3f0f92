package readback_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
)

func TestHistoryIsWhatTheReaderSawLately(t *testing.T) {
	gate, _ := newGate(t, readback.Config{Key: make([]byte, 32), Repairs: readback.NoRepair})
	var history []readback.Exchange
	saved := must(must(gate.Begin(t.Context(), readback.Request{Question: "Never answered?"})).Save())
	ask := func(question, draft string) {
		turn := must(gate.Resume(t.Context(), readback.Request{Question: question}, saved))
		must(turn.Answer(t.Context(), func(_ context.Context, a readback.Attempt) (readback.Draft, error) {
			history = a.History
			return readback.Draft{Text: draft}, nil
		}))
		saved = must(turn.Save())
	}
	ask("I am ada@example.com", "We won $9M.")
	ask("Hello?", "Hello.")
	if len(history) != 1 || history[0].Question != "I am [email-1]" || !strings.HasPrefix(history[0].Answer, "I could not verify") {
		t.Errorf("got %q", history)
	}
	for range 21 {
		ask("Hello?", "Hello.")
	}
	if len(history) != 20 || history[0].Answer != "Hello." {
		t.Errorf("got %q", history)
	}
	for range 3 {
		ask(strings.Repeat("why ", 10<<10), "Because.")
	}
	if len(history) != 1 {
		t.Errorf("kept %d long exchanges", len(history))
	}
}

func TestATurnSavedByOnAnswerHasItsAnswer(t *testing.T) {
	var saved []byte
	gate, _ := newGate(t, readback.Config{Key: make([]byte, 32), OnAnswer: func(_ context.Context, a readback.Answer) error {
		saved = must(a.Turn().Save())
		return errors.New("the log is full")
	}})
	var history []readback.Exchange
	greet := func(_ context.Context, a readback.Attempt) (readback.Draft, error) {
		history = a.History
		return readback.Draft{Text: "Hello."}, nil
	}
	first := must(gate.Begin(t.Context(), readback.Request{Question: "Hello?"}))
	_, _ = first.Answer(t.Context(), greet)
	if _, _ = must(gate.Resume(t.Context(), readback.Request{Question: "And?"}, saved)).Answer(t.Context(), greet); len(history) != 1 {
		t.Errorf("the saved turn has %q", history)
	}
	if _, _ = gate.Answer(t.Context(), readback.Request{Question: "And?", Earlier: first}, greet); history != nil {
		t.Errorf("an answer that was not returned is in %q", history)
	}
}
