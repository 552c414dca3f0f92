package readback

import "github.com/readbackgo/readback-go/readback/internal/conversation"

// An Exchange is an earlier question and the answer that the reader got, both redacted.
type Exchange struct{ Question, Answer string }

func init() {
	conversation.Of = func(t *Turn) *conversation.Memory { return &t.state().memory }
}

func (t *Turn) history() []Exchange {
	var history []Exchange
	for _, e := range t.memory.Load().Earlier {
		history = append(history, Exchange(e))
	}
	return history
}

// keepAnswer keeps an answer for the turn that follows.
func (t *Turn) keepAnswer(answer Answer) {
	var shown string
	if answer.shown.c != nil && answer.outcome != Withheld {
		shown = answer.shown.c.draft.Text
	}
	t.memory.Answered(t.Redact(answer.Text()), shown)
}
