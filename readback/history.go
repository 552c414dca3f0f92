package readback

import (
	"sort"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/conversation"
)

// An Exchange is an earlier question and the answer that the reader got, both redacted. It is for a
// model: the answer has its citations, so that the model goes on citing.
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
	text, whole := answer.Text(), ""
	if c := answer.shown.c; c != nil {
		text = answer.shown.withCitations()
		if answer.outcome != Withheld {
			whole = c.draft.Text
		}
	}
	t.memory.Answered(t.Redact(text), whole)
}

// withCitations is the report's text with the citations of the figures that passed.
func (r Report) withCitations() string {
	c := r.c
	var places []int
	var written []string
	for _, cited := range c.citations {
		at := c.text.shifted(cited.At)
		after := sort.Search(len(c.findings), func(i int) bool { return c.findings[i].Start >= at })
		if !cited.Unclosed && (after == 0 || !fails(c.findings[after-1])) {
			places, written = append(places, at), append(written, cited.Written)
		}
	}
	v := c.safeView(places)
	if c.turn.policy.Mode != Observe {
		v = v.without(c.findings)
	}
	var text strings.Builder
	copied := 0
	for i, at := range v.cuts {
		at = max(at, copied)
		text.WriteString(v.text[copied:at] + written[i])
		copied = at
	}
	v.text, v.assumptions = text.String()+v.text[copied:], r.Assumptions()
	return v.source()
}
