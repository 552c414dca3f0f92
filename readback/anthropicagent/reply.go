package anthropicagent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// finished are the reasons that say a reply is whole.
var finished = []anthropic.StopReason{anthropic.StopReasonEndTurn, anthropic.StopReasonToolUse, anthropic.StopReasonStopSequence}

// A reply gathers a message from its events.
type reply struct {
	message anthropic.Message
	// blocks maps the stream's index to the latest block that had it. Some gateways give every block the same.
	blocks map[int64]int64
	// arguments are each call's, as written. The client turns broken ones into
	// "{}", with which a measure would run unfiltered.
	arguments map[int64]string
	stopped   bool
}

func (r *reply) add(event anthropic.MessageStreamEventUnion) error {
	if event.Type == "content_block_start" {
		r.blocks[event.Index] = int64(len(r.message.Content))
	}
	if block, begun := r.blocks[event.Index]; begun {
		event.Index = block
	}
	r.arguments[event.Index] += event.Delta.PartialJSON
	r.stopped = r.stopped || event.Type == "message_stop"
	return r.message.Accumulate(event)
}

func (r *reply) tokens() int64 {
	u := r.message.Usage
	return u.InputTokens + u.CacheCreationInputTokens + u.CacheReadInputTokens + u.OutputTokens
}

func (r *reply) finish() (toolloop.Reply, error) {
	out := toolloop.Reply{Tokens: r.tokens()}
	switch reason := r.message.StopReason; {
	case reason == anthropic.StopReasonRefusal:
		return out, toolloop.ErrRefused
	case !slices.Contains(finished, reason):
		return out, toolloop.CutOff(string(reason))
	case !r.stopped:
		return out, toolloop.CutOff("")
	}
	var content []json.RawMessage
	for i, block := range r.message.Content {
		switch block.Type {
		case "text":
			if out.Text += block.Text; strings.TrimSpace(block.Text) == "" {
				continue // the API writes blank blocks, but refuses to be sent one
			}
		case "tool_use":
			arguments := cmp.Or(r.arguments[int64(i)], string(block.Input))
			out.Calls = append(out.Calls, toolloop.Call{ID: block.ID, Name: block.Name, Arguments: arguments})
		}
		content = append(content, json.RawMessage(block.RawJSON()))
	}
	message, err := json.Marshal(object{"role": "assistant", "content": content})
	out.Messages = []json.RawMessage{message}
	return out, err
}
