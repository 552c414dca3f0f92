package openaiagent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// Chat returns an agent on the Chat Completions API. The parameters need only a
// Model. Their Messages, such as a system prompt, open each conversation.
func Chat(client openai.Client, params openai.ChatCompletionNewParams, options ...Option) readback.Agent {
	c := toolloop.Config{API: chat{client.Chat.Completions, params}, Model: params.Model, Params: params, Opening: params.Messages}
	switch choice := params.ToolChoice; {
	case len(params.Tools)+len(params.Functions) > 0:
		c.Problem = toolloop.OwnTools
	case choice.OfAuto.Value == "required" || choice.OfFunctionToolChoice != nil:
		c.Problem = toolloop.ForcedCall
	case params.N.Value > 1:
		c.Problem = "the parameters ask for several replies"
	}
	return newAgent(c, options)
}

type chat struct {
	service openai.ChatCompletionService
	params  openai.ChatCompletionNewParams
}

func (c chat) Send(ctx context.Context, request toolloop.Request) (toolloop.Reply, error) {
	params := c.params
	params.Messages, params.Tools = nil, nil
	for _, message := range withSystem(request.Messages, request.System) {
		params.Messages = append(params.Messages, param.Override[openai.ChatCompletionMessageParamUnion](message))
	}
	for _, tool := range request.Tools {
		spec := object{"type": "function", "function": function(tool)}.JSON()
		params.Tools = append(params.Tools, param.Override[openai.ChatCompletionToolUnionParam](spec))
	}
	var reply chatReply
	err := c.read(ctx, params, request, func(chunk string) error {
		text, err := reply.add(chunk)
		return cmp.Or(err, request.Received(chunk, text))
	})
	if err != nil {
		return toolloop.Reply{Tokens: reply.tokens}, err
	}
	return reply.finish(len(request.Messages))
}

// read passes on each chunk of the reply. One that is not streamed is a single chunk.
func (c chat) read(ctx context.Context, params openai.ChatCompletionNewParams, request toolloop.Request, add func(string) error) error {
	if !request.Streamed {
		params.StreamOptions = openai.ChatCompletionStreamOptionsParam{} // refused without a stream
		completion, err := c.service.New(ctx, params)
		if err != nil || completion == nil {
			return err
		}
		return add(completion.RawJSON())
	}
	if request.Metered && !params.StreamOptions.IncludeUsage.Valid() {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	return toolloop.Each(c.service.NewStreaming(ctx, params), func(chunk openai.ChatCompletionChunk) error { return add(chunk.RawJSON()) })
}

// withSystem joins the turn's prompt to the host's, since many local models take only one.
func withSystem(messages []json.RawMessage, prompt string) []json.RawMessage {
	var first struct{ Role, Content string }
	if json.Unmarshal(messages[0], &first) == nil && (first.Role == "system" || first.Role == "developer") {
		return slices.Concat([]json.RawMessage{toolloop.Message(first.Role, first.Content+"\n\n"+prompt)}, messages[1:])
	}
	return slices.Concat([]json.RawMessage{toolloop.Message("system", prompt)}, messages)
}

func (chat) Results(calls []toolloop.Call, outputs []string) []json.RawMessage {
	messages := make([]json.RawMessage, len(calls))
	for i, call := range calls {
		messages[i] = object{"role": "tool", "tool_call_id": call.ID, "content": outputs[i]}.JSON()
	}
	return messages
}
