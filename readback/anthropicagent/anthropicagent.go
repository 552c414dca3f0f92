// Package anthropicagent makes a [readback.Agent] of the official Anthropic client.
//
// An agent sends the host's parameters as they are, with the turn's prompt,
// tools and messages added. It keeps the model's messages in the turn, thinking
// blocks included, so they last through repairs, follow-ups and saved turns, and
// one agent may serve many turns at once.
//
// A refusal, a reply that did not finish, a silent server and whatever the client
// fails with, after its own retries, are errors: the next agent takes over.
package anthropicagent

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// An Option adjusts an agent.
type Option struct{ timeout time.Duration }

// WithTimeout sets how long the server may be silent. The default is two minutes.
func WithTimeout(timeout time.Duration) Option { return Option{timeout} }

// Messages returns an agent on the Messages API. The parameters need only a Model
// and MaxTokens. Their System comes before the turn's, and their Messages open
// each conversation.
func Messages(client anthropic.Client, params anthropic.MessageNewParams, options ...Option) readback.Agent {
	c := toolloop.Config{API: messenger{client.Messages, params}, Model: params.Model, Params: params, Opening: params.Messages}
	for _, o := range options {
		c.Timeout = o.timeout
	}
	switch {
	case len(params.Tools) > 0:
		c.Problem = toolloop.OwnTools
	case params.ToolChoice.OfAny != nil || params.ToolChoice.OfTool != nil:
		c.Problem = toolloop.ForcedCall
	case params.MaxTokens <= 0:
		c.Problem = "the parameters need MaxTokens"
	}
	return toolloop.Agent(c)
}

type object = toolloop.Object

type messenger struct {
	service anthropic.MessageService
	params  anthropic.MessageNewParams
}

// Send always streams, since the client refuses a large MaxTokens otherwise.
func (m messenger) Send(ctx context.Context, request toolloop.Request) (toolloop.Reply, error) {
	params := m.params
	params.System = append(slices.Clip(params.System), anthropic.TextBlockParam{Text: request.System})
	params.Messages, params.Tools = nil, nil
	for _, message := range request.Messages {
		params.Messages = append(params.Messages, param.Override[anthropic.MessageParam](message))
	}
	for _, tool := range request.Tools {
		spec := object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema}.JSON()
		params.Tools = append(params.Tools, param.Override[anthropic.ToolUnionParam](spec))
	}
	r := reply{blocks: map[int64]int64{}, arguments: map[int64]string{}}
	err := toolloop.Each(m.service.NewStreaming(ctx, params), func(event anthropic.MessageStreamEventUnion) error {
		if err := r.add(event); err != nil {
			return err
		}
		return request.Received(event.RawJSON(), event.Delta.Text)
	})
	if err != nil {
		return toolloop.Reply{Tokens: r.tokens()}, err
	}
	return r.finish()
}

// Results answers all the calls in one message, as the API requires.
func (messenger) Results(calls []toolloop.Call, outputs []string) []json.RawMessage {
	blocks := make([]object, len(calls))
	for i, call := range calls {
		blocks[i] = object{"type": "tool_result", "tool_use_id": call.ID, "content": outputs[i]}
	}
	return []json.RawMessage{object{"role": "user", "content": blocks}.JSON()}
}
