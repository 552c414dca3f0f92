package main

import (
	"context"
	"encoding/json"

	"github.com/readbackgo/readback-go/readback"
)

// agent is the whole loop, for one question. The gate bounds its tool calls,
// checks its draft, and calls it again with feedback if a number fails.
func (m model) agent() readback.Agent {
	var messages []message
	return func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		if a.Number == 1 {
			messages = []message{{Role: "system", Content: a.System}, {Role: "user", Content: a.Question}}
		} else {
			messages = append(messages, message{Role: "user", Content: a.Feedback})
		}
		for {
			reply, err := m.complete(ctx, messages, a.Tools, a.Stream)
			if err != nil {
				return readback.Draft{}, err
			}
			if messages = append(messages, reply); len(reply.ToolCalls) == 0 {
				return readback.Draft{Text: reply.Content, Author: m.name}, nil
			}
			for _, call := range reply.ToolCalls {
				output, err := a.Tools.Call(ctx, call.Function.Name, json.RawMessage(call.Function.Arguments))
				if err != nil {
					return readback.Draft{}, err
				}
				messages = append(messages, message{Role: "tool", ToolCallID: call.ID, Content: output})
			}
		}
	}
}
