package providertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

// OpenAI is the Chat Completions format, which Ollama also serves.
var OpenAI = Provider{"openai", openAIClient, readOpenAI, wholeOpenAI, streamOpenAI}

var openAIUsage = object{"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}

func openAIClient(url string, c *http.Client) (llms.Model, error) {
	return openai.New(openai.WithBaseURL(url), openai.WithToken("test"), openai.WithModel("scripted"), openai.WithHTTPClient(c))
}

func readOpenAI(body []byte) (Request, error) {
	var wire struct {
		Stream   bool
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role, Content string
			ToolCallID    string                      `json:"tool_call_id"`
			ToolCalls     []struct{ ID, Type string } `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	r := Request{Stream: wire.Stream}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	var open []string
	for _, m := range wire.Messages {
		switch i := slices.Index(open, m.ToolCallID); {
		case m.Role == "tool" && i >= 0:
			open, r.Results = slices.Delete(open, i, i+1), append(r.Results, m.Content)
		case m.Role == "tool" || len(open) > 0:
			return r, errors.New("each tool call must be followed by its result")
		case m.Role == "system":
			r.System += m.Content
		case m.Content != "":
			r.Said = append(r.Said, m.Content)
		}
		for _, call := range m.ToolCalls {
			if open = append(open, call.ID); call.ID == "" || call.Type != "function" {
				return r, errors.New("a tool call needs an id and a type")
			}
		}
	}
	if len(open) > 0 {
		return r, errors.New("a tool call has no result")
	}
	return r, nil
}

func openAICall(ids string, i int, name, arguments string) object {
	return object{"index": i, "id": fmt.Sprint(ids, i), "type": "function", "function": object{"name": name, "arguments": arguments}}
}

func wholeOpenAI(r Reply, ids string) object {
	var calls []object
	for i, call := range r.Calls {
		calls = append(calls, openAICall(ids, i, call.Name, call.Arguments))
	}
	message := object{"role": "assistant", "content": r.Text, "reasoning_content": r.Thinking, "tool_calls": calls}
	choice := object{"index": 0, "message": message, "finish_reason": r.stopReason("stop", "tool_calls", "length")}
	return object{"object": "chat.completion", "choices": []object{choice}, "usage": openAIUsage}
}

func streamOpenAI(r Reply, ids string, send func(string, any), pause func()) {
	chunk := func(delta object, finish any) {
		send("", object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	chunk(object{"role": "assistant", "reasoning_content": r.Thinking}, nil)
	for _, piece := range pieces(r.Text) {
		chunk(object{"content": piece}, nil)
	}
	if pause(); r.Dropped {
		return
	}
	for i, call := range r.Calls {
		chunk(object{"tool_calls": []object{openAICall(ids, i, call.Name, "")}}, nil)
		for _, piece := range pieces(call.Arguments) {
			chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	chunk(object{}, r.stopReason("stop", "tool_calls", "length"))
	last := []object{}
	if r.UsageInChoice {
		last = append(last, object{"index": 0, "delta": object{}})
	}
	send("", object{"object": "chat.completion.chunk", "choices": last, "usage": openAIUsage})
	send("", "[DONE]")
}
