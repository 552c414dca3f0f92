package openaiagent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/toolloop"
)

// Responses returns an agent on the Responses API. The parameters need only a
// Model. Their Instructions come before the turn's, and their Input opens each
// conversation. Each request holds the whole conversation, so Store may be false.
func Responses(client openai.Client, params responses.ResponseNewParams, options ...Option) readback.Agent {
	c := toolloop.Config{API: responder{client.Responses, params}, Model: params.Model, Params: params, Opening: params.Input.OfInputItemList}
	if text := params.Input.OfString; text.Valid() {
		c.Opening = []json.RawMessage{toolloop.Message("user", text.Value)}
	}
	switch choice := params.ToolChoice; {
	case len(params.Tools) > 0:
		c.Problem = toolloop.OwnTools
	case choice.OfToolChoiceMode.Value == responses.ToolChoiceOptionsRequired || choice.OfFunctionTool != nil:
		c.Problem = toolloop.ForcedCall
	case !param.IsOmitted(params.Conversation):
		c.Problem = "the parameters name a Conversation, which every viewer would share: use readback.Request.Earlier"
	}
	return newAgent(c, options)
}

type responder struct {
	service responses.ResponseService
	params  responses.ResponseNewParams
}

func (r responder) Send(ctx context.Context, request toolloop.Request) (toolloop.Reply, error) {
	params := r.params
	params.Instructions = openai.String(strings.TrimSpace(params.Instructions.Value + "\n\n" + request.System))
	params.Input, params.Tools = responses.ResponseNewParamsInputUnion{}, nil
	for _, item := range request.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, param.Override[responses.ResponseInputItemUnionParam](item))
	}
	for _, tool := range request.Tools {
		spec := function(tool)
		spec["type"], spec["strict"] = "function", false // strict would make every argument required
		params.Tools = append(params.Tools, param.Override[responses.ToolUnionParam](spec.JSON()))
	}
	if request.Streamed {
		return r.stream(ctx, params, request)
	}
	params.StreamOptions = responses.ResponseNewParamsStreamOptions{} // refused without a stream
	response, err := r.service.New(ctx, params)
	if err != nil || response == nil {
		return toolloop.Reply{}, cmp.Or(err, toolloop.CutOff(""))
	}
	reply, err := replyOf(*response)
	return reply, cmp.Or(err, request.Received(response.RawJSON(), reply.Text))
}

func (r responder) stream(ctx context.Context, params responses.ResponseNewParams, request toolloop.Request) (toolloop.Reply, error) {
	var response responses.Response
	var items []responses.ResponseOutputItemUnion
	err := toolloop.Each(r.service.NewStreaming(ctx, params), func(event responses.ResponseStreamEventUnion) error {
		var text string
		switch event.Type {
		case "response.output_text.delta":
			text = event.Delta
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			response = event.Response
		case "error":
			return toolloop.CutOff(cmp.Or(event.Code, "error"))
		}
		return request.Received(event.RawJSON(), text)
	})
	if len(items) >= len(response.Output) { // some servers leave the last event's output empty
		response.Output = items
	}
	reply, unfinished := replyOf(response)
	return reply, cmp.Or(err, unfinished)
}

func replyOf(response responses.Response) (toolloop.Reply, error) {
	reply := toolloop.Reply{Tokens: response.Usage.TotalTokens}
	if response.Status != responses.ResponseStatusCompleted {
		return reply, toolloop.CutOff(cmp.Or(response.IncompleteDetails.Reason, string(response.Error.Code), string(response.Status)))
	}
	var answer, commentary []string
	for _, item := range response.Output {
		reply.Messages = append(reply.Messages, json.RawMessage(item.RawJSON()))
		text, err := textOf(item)
		switch {
		case err != nil:
			return reply, err
		case item.Type == "function_call":
			call := item.AsFunctionCall()
			reply.Calls = append(reply.Calls, toolloop.Call{ID: call.CallID, Name: call.Name, Arguments: call.Arguments})
		case item.Type == "message" && item.Phase == "commentary":
			commentary = append(commentary, text)
		case item.Type == "message":
			answer = append(answer, text)
		}
	}
	reply.Text = cmp.Or(strings.Join(answer, "\n\n"), strings.Join(commentary, "\n\n"))
	return reply, nil
}

func textOf(item responses.ResponseOutputItemUnion) (string, error) {
	if item.Status == "incomplete" {
		return "", toolloop.CutOff(item.Status)
	}
	if item.Type != "message" {
		return "", nil
	}
	var text strings.Builder
	for _, part := range item.AsMessage().Content {
		if part.Type == "refusal" {
			return "", toolloop.ErrRefused
		}
		text.WriteString(part.Text)
	}
	return text.String(), nil
}

func (responder) Results(calls []toolloop.Call, outputs []string) []json.RawMessage {
	items := make([]json.RawMessage, len(calls))
	for i, call := range calls {
		items[i] = object{"type": "function_call_output", "call_id": call.ID, "output": outputs[i]}.JSON()
	}
	return items
}
