package readback

import (
	"context"
	"iter"
	"sort"
	"strings"
)

// An UpdateKind says what an [Update] holds. It suits the event field of a server-sent event.
type UpdateKind string

// The kinds of update.
const (
	// ToolCallUpdate says that a tool was called. It ends the text before it,
	// which was the model thinking aloud, and is no part of the answer.
	ToolCallUpdate UpdateKind = "tool_call"
	// ToolResultUpdate says that the call has ended, with a preview of any rows.
	ToolResultUpdate UpdateKind = "tool_result"
	// TextUpdate has checked text to append, with its findings.
	TextUpdate UpdateKind = "text"
	// WithheldUpdate says that text failed the check. In the [Withhold] mode it
	// has that text to append, without its failing numbers.
	WithheldUpdate UpdateKind = "withheld"
	// ResetUpdate takes back all the text so far, as before a repair, or to
	// write it again without markup that is not safe.
	ResetUpdate UpdateKind = "reset"
	// EndUpdate has the answer, and is the last. The text since the last reset
	// or tool call is now the answer's.
	EndUpdate UpdateKind = "end"
)

// An Update is one step of a streamed answer. Send the reader its JSON, or that of [Update.Lean].
type Update struct {
	Kind UpdateKind `json:"kind"`
	// Text is a piece of [Answer.Text].
	Text string `json:"text,omitempty"`
	// Findings are placed by their Shown span within this update's Text.
	Findings []Finding `json:"findings,omitempty"`
	// Tool is the tool's name, and Call pairs a call with its result.
	Tool string `json:"tool,omitempty"`
	Call int    `json:"call,omitempty"`
	// Failed marks a tool call that was refused.
	Failed   bool      `json:"failed,omitempty"`
	Previews []Preview `json:"previews,omitempty"`
	Answer   Answer    `json:"answer,omitzero"`
}

// A Preview is the first rows of a result. One with made-up figures has only its id.
type Preview struct {
	Result  string     `json:"result"`
	Title   string     `json:"title,omitempty"`
	SQL     string     `json:"sql,omitempty"`
	Columns []Column   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
	// Len is how many rows the result has.
	Len int  `json:"len"`
	Cut bool `json:"cut,omitempty"`
}

// Stream is [Gate.Begin] and then [Turn.Stream].
func (g *Gate) Stream(ctx context.Context, req Request, agents ...Agent) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		turn, err := g.Begin(ctx, req)
		if err != nil {
			yield(Update{}, err)
			return
		}
		turn.Stream(ctx, agents...)(yield)
	}
}

// Stream is [Turn.Answer] with updates on the way. What an agent writes to
// [Attempt.Stream] is released a sentence or table row at a time, once its
// numbers pass. The verdict is that of a check of the whole draft.
//
// The sequence ends with an [EndUpdate] or an error. Leaving the loop cancels
// the agent's context, and waits for it to return.
func (t *Turn) Stream(ctx context.Context, agents ...Agent) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		updates := make(chan Update)
		var err error
		var panicked any
		go func() {
			defer close(updates)
			defer func() { panicked = recover() }()
			err = t.streamTo(ctx, updates, agents)
		}()
		defer func() {
			cancel()
			for range updates { //nolint:revive // waits for the agent
			}
			if panicked != nil {
				panic(panicked) // in the caller's goroutine, as under Answer
			}
		}()
		for update := range updates {
			if !yield(update, nil) {
				return
			}
		}
		if err != nil {
			yield(Update{}, err)
		}
	}
}

func (t *Turn) streamTo(ctx context.Context, updates chan<- Update, agents []Agent) error {
	out := &outlet{updates: updates}
	defer out.closeDraft()
	answer, err := t.answer(ctx, agents, out)
	if err != nil {
		out.reset()
		return err
	}
	out.finish(answer)
	return nil
}

// An outlet sends a stream's updates, and knows what the reader has been shown.
// While a draft is open it is used only under that draft's lock.
type outlet struct {
	updates chan<- Update
	draft   *liveDraft
	// shown is the text sent since the last reset or tool call.
	shown strings.Builder
	// dirty means that a reset would take something back.
	dirty bool
	calls int
}

func (o *outlet) send(u Update) {
	o.shown.WriteString(u.Text)
	o.dirty = o.dirty || u.Text != "" || u.Kind == WithheldUpdate
	o.updates <- u
}

// sendText sends a text whose findings are placed in it.
func (o *outlet) sendText(text string, findings []Finding) {
	u := Update{Kind: TextUpdate, Text: text, Findings: forReader(findings)}
	for _, f := range findings {
		if !f.OK() && text[f.Shown.Start:f.Shown.End] == withheldMark {
			u.Kind = WithheldUpdate
		}
	}
	if text != "" {
		o.send(u)
	}
}

// sendRejection says that text failed and will not be shown.
func (o *outlet) sendRejection(report Report) {
	if report.Passed() || report.c.turn.policy.Mode != Enforce {
		return
	}
	u := Update{Kind: WithheldUpdate}
	for _, f := range report.c.findings {
		if fails(f) {
			u.Findings = append(u.Findings, report.c.finding(f))
		}
	}
	u.Findings = forReader(u.Findings)
	o.send(u)
}

func (o *outlet) reset() {
	if o.dirty {
		o.send(Update{Kind: ResetUpdate})
	}
	o.shown.Reset()
	o.dirty = false
}

func (o *outlet) closeDraft() {
	if o.draft != nil {
		o.draft.close()
	}
}

// catchUp sends what the reader lacks of text, which is the start of a view of c.
// If later markup has changed how earlier text is written, that is taken back first.
func (o *outlet) catchUp(text string, c *reportData, v view) {
	if !strings.HasPrefix(text, o.shown.String()) {
		o.reset()
	}
	from := o.shown.Len()
	var findings []Finding
	var spans []span
	first := sort.Search(len(v.spans), func(i int) bool { return v.spans[i].start >= from })
	for i := first; i < len(v.spans) && v.spans[i].end <= len(text); i++ {
		if s := v.spans[i]; s.start < s.end {
			findings, spans = append(findings, c.finding(c.findings[i])), append(spans, span{s.start - from, s.end - from})
		}
	}
	place(findings, text[from:], spans)
	o.sendText(text[from:], findings)
}

// finish sends what the reader still lacks of the answer.
func (o *outlet) finish(answer Answer) {
	if answer.sentence != "" {
		o.reset()
	}
	v := answer.view()
	o.catchUp(v.source(), answer.shown.c, v)
	o.send(Update{Kind: EndUpdate, Answer: answer})
}
