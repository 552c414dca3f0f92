package openaiagent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// finished are the reasons that say a reply is whole. The last three are other servers' words for "stop".
var finished = []string{"stop", "tool_calls", "eos", "eos_token", "end_turn"}

// A chatReply gathers a reply from its chunks. The SDK's own accumulator drops
// the fields that other servers sign, and joins calls that share an index.
type chatReply struct {
	text, reasoning, reasoningContent strings.Builder
	// details are OpenRouter's reasoning, and extra is Gemini's signature.
	details []object
	extra   json.RawMessage
	calls   []*chatCall
	reason  string
	refused bool
	tokens  int64
}

type chatChunk struct {
	Choices []struct {
		// A chunk has a Delta, and a whole reply a Message.
		Delta, Message *chatDelta
		FinishReason   string `json:"finish_reason"`
	}
	Usage struct {
		Total int64 `json:"total_tokens"`
	}
}

type chatDelta struct {
	Content, Refusal, Reasoning string
	ReasoningContent            string          `json:"reasoning_content"`
	Details                     []object        `json:"reasoning_details"`
	Extra                       json.RawMessage `json:"extra_content"`
	Calls                       []chatCall      `json:"tool_calls"`
}

type chatCall struct {
	Index    int
	ID       string
	Function struct{ Name, Arguments string }
	Extra    json.RawMessage `json:"extra_content"`
}

// add takes in a chunk, and returns the text that it adds to the answer.
func (r *chatReply) add(raw string) (string, error) {
	var chunk chatChunk
	if json.Unmarshal([]byte(raw), &chunk) != nil || len(chunk.Choices) > 1 {
		return "", errors.New("the model's reply is not one chat completion")
	}
	r.tokens = max(r.tokens, chunk.Usage.Total)
	if len(chunk.Choices) == 0 {
		return "", nil
	}
	choice := chunk.Choices[0]
	if r.reason == "" || slices.Contains(finished, r.reason) { // nothing undoes a cut
		r.reason = cmp.Or(choice.FinishReason, r.reason)
	}
	delta := cmp.Or(choice.Delta, choice.Message, &chatDelta{})
	r.refused = r.refused || delta.Refusal != ""
	r.text.WriteString(delta.Content)
	r.reasoning.WriteString(delta.Reasoning)
	r.reasoningContent.WriteString(delta.ReasoningContent)
	r.extra = latest(r.extra, delta.Extra)
	for _, detail := range delta.Details {
		r.addDetail(detail)
	}
	for _, part := range delta.Calls {
		r.addCall(part, choice.Delta == nil)
	}
	return delta.Content, nil
}

func latest(old, next json.RawMessage) json.RawMessage {
	if len(next) == 0 || string(next) == "null" {
		return old
	}
	return next
}

// addDetail joins the pieces of a block of reasoning, since its signature is of the whole.
func (r *chatReply) addDetail(piece object) {
	key := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[fmt.Sprint(piece["type"])]
	block := func(o object) string { return fmt.Sprint(o["type"], o["index"]) }
	if key == "" || len(r.details) == 0 || block(r.details[len(r.details)-1]) != block(piece) {
		r.details = append(r.details, piece)
		return
	}
	last := r.details[len(r.details)-1]
	before, _ := last[key].(string)
	more, _ := piece[key].(string)
	for name, value := range piece {
		if value != nil && value != "" {
			last[name] = value
		}
	}
	last[key] = before + more
}

func (r *chatReply) addCall(part chatCall, whole bool) {
	call := r.continued(part)
	if call == nil || whole {
		r.calls = append(r.calls, &part)
		return
	}
	call.ID, call.Extra = cmp.Or(call.ID, part.ID), latest(call.Extra, part.Extra)
	call.Function.Name = cmp.Or(call.Function.Name, part.Function.Name)
	call.Function.Arguments += part.Function.Arguments
}

// continued finds the call that a piece belongs to, or nil if it begins one. The
// index is not enough: Gemini and Ollama give every call the same, or none.
func (r *chatReply) continued(part chatCall) *chatCall {
	var call *chatCall
	for _, c := range r.calls {
		namedByID := call != nil && part.ID != "" && call.ID == part.ID
		if c.Index == part.Index && (!namedByID || c.ID == part.ID) {
			call = c
		}
	}
	if call == nil || part.Function.Name == "" || call.Function.Name == "" {
		return call
	}
	otherID := part.ID != "" && call.ID != "" && part.ID != call.ID
	sameID := part.ID != "" && part.ID == call.ID
	repeatsName := sameID && part.Function.Arguments == ""
	complete := json.Valid([]byte(call.Function.Arguments))
	if otherID || part.Function.Name != call.Function.Name || complete && !repeatsName {
		return nil
	}
	return call
}

// finish makes the reply. Position, its place in the conversation, keeps made-up ids apart.
func (r *chatReply) finish(position int) (toolloop.Reply, error) {
	reply := toolloop.Reply{Text: r.text.String(), Tokens: r.tokens}
	if r.refused {
		return reply, toolloop.ErrRefused
	}
	if !slices.Contains(finished, r.reason) {
		return reply, toolloop.CutOff(r.reason)
	}
	message := object{"role": "assistant"}
	for key, text := range map[string]string{"content": reply.Text, "reasoning": r.reasoning.String(), "reasoning_content": r.reasoningContent.String()} {
		if text != "" {
			message[key] = text
		}
	}
	if r.details != nil {
		message["reasoning_details"] = r.details
	}
	var calls []object
	for i, c := range r.calls {
		if c.ID == "" || slices.ContainsFunc(r.calls[:i], func(other *chatCall) bool { return other.ID == c.ID }) {
			c.ID = fmt.Sprintf("call_%d_%d", position, i)
		}
		reply.Calls = append(reply.Calls, toolloop.Call{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
		calls = append(calls, c.toSend())
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	reply.Messages = []json.RawMessage{withExtra(message, r.extra).JSON()}
	return reply, nil
}

func (c *chatCall) toSend() object {
	function := object{"name": c.Function.Name, "arguments": c.Function.Arguments}
	if json.Unmarshal([]byte(c.Function.Arguments), &object{}) != nil {
		function["arguments"] = "{}" // servers refuse to be sent broken ones back
	}
	return withExtra(object{"id": c.ID, "type": "function", "function": function}, c.Extra)
}

func withExtra(o object, extra json.RawMessage) object {
	if latest(nil, extra) != nil {
		o["extra_content"] = extra
	}
	return o
}
