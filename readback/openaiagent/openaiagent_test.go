package openaiagent

// What all adapters share is tested in package provider.

import (
	"errors"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
)

var (
	gate    = modeltest.Gate(readback.Config{})
	request = readback.Request{Question: "Hello?"}
)

func TestTheHostsParametersAreSent(t *testing.T) {
	server := modeltest.Serve(modeltest.Reply{Text: "Hello."}, modeltest.Reply{Text: "Hello."})
	defer server.Close()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("none"))
	const said = "I am ada@example.com"
	chat := Chat(client, openai.ChatCompletionNewParams{Model: "m", ReasoningEffort: "low", Messages: []openai.ChatCompletionMessageParamUnion{
		openai.DeveloperMessage("Be brief."), openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(said)}),
	}})
	responder := Responses(client, responses.ResponseNewParams{
		Model: "m", Reasoning: shared.ReasoningParam{Effort: "low"}, Instructions: openai.String("Be brief."),
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(said)},
	})
	for i, agent := range []readback.Agent{chat, responder} {
		if _, err := gate.Answer(t.Context(), request, agent); err != nil {
			t.Fatal(err, server.Refusals())
		}
		for _, want := range []string{`effort":"low"`, `Be brief.\n\nAnswer`, "I am [email-1]"} {
			if sent := server.Requests()[i]; !strings.Contains(sent, want) || strings.Contains(sent, `"store"`) {
				t.Errorf("want %s in %s", want, sent)
			}
		}
	}
}

func TestParametersThatCannotWorkAreRefused(t *testing.T) {
	var client openai.Client
	for want, agent := range map[string]readback.Agent{
		"no model":      Chat(client, openai.ChatCompletionNewParams{}),
		"several":       Chat(client, openai.ChatCompletionNewParams{N: openai.Int(2)}),
		"force":         Chat(client, openai.ChatCompletionNewParams{ToolChoice: openai.ChatCompletionToolChoiceOptionUnionParam{OfAuto: openai.String("required")}}),
		"Request.Tools": Responses(client, responses.ResponseNewParams{Tools: make([]responses.ToolUnionParam, 1)}),
		"Conversation":  Responses(client, responses.ResponseNewParams{Conversation: responses.ResponseNewParamsConversationUnion{OfString: openai.String("c")}}),
	} {
		if _, err := gate.Answer(t.Context(), request, agent); !errors.Is(err, readback.ErrConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func gather(t *testing.T, choices ...string) *chatReply {
	t.Helper()
	var r chatReply
	for _, choice := range choices {
		if _, err := r.add(`{"choices":[` + choice + `]}`); err != nil {
			t.Fatal(err)
		}
	}
	return &r
}

func TestCallsStayApartHoweverTheyAreStreamed(t *testing.T) {
	// Each piece is: index, id, name, arguments.
	for name, pieces := range map[string][]string{
		"interleaved":            {"0,a,f,[1", "1,b,f,[2", "0,,,]", "1,,,]"},
		"no index":               {",a,f,[1]", ",b,f,[2]"},
		"no index or id":         {",,f,[1]", ",,f,[2", ",,,]"},
		"one id":                 {"0,a,f,[1]", "0,a,f,[2]"},
		"one index, interleaved": {"0,a,f,[1", "0,b,f,[2", "0,a,,]", "0,b,,]"},
		"the name in each piece": {"0,a,f,[", "0,a,f,1]", "0,a,f,", "1,b,f,[2]"},
		"a new id in each piece": {"0,a,f,[1", "0,x,,]", "1,b,f,[2", "1,y,,]"},
	} {
		var choices []string
		for _, piece := range pieces {
			p := strings.Split(piece, ",")
			call := object{"id": p[1], "function": object{"name": p[2], "arguments": p[3]}}
			if p[0] != "" {
				call["index"] = p[0][0] - '0'
			}
			choices = append(choices, string(object{"delta": object{"tool_calls": []object{call}}}.JSON()))
		}
		reply, err := gather(t, append(choices, `{"finish_reason":"stop"}`)...).finish(1)
		if c := reply.Calls; err != nil || len(c) != 2 || c[0].ID == c[1].ID || c[0].Name+c[0].Arguments+c[1].Name+c[1].Arguments != "f[1]f[2]" {
			t.Errorf("%s: %v, %v", name, c, err)
		}
	}
}

func TestReasoningInPiecesGoesBackWhole(t *testing.T) {
	reply, err := gather(t,
		`{"delta":{"reasoning":"a","reasoning_details":[{"type":"reasoning.text","index":0,"text":"a","signature":""}]}}`,
		`{"delta":{"reasoning":"b","reasoning_details":[{"type":"reasoning.text","index":0,"text":"b"}]}}`,
		`{"delta":{"reasoning_details":[{"type":"reasoning.text","index":0,"signature":"s"},{"type":"reasoning.encrypted","data":"d"}]}}`,
		`{"delta":{"content":"Hi","channel":"final","extra_content":{"google":{"thought_signature":"g"}}},"finish_reason":"stop"}`,
	).finish(1)
	const want = `{"content":"Hi","extra_content":{"google":{"thought_signature":"g"}},"reasoning":"ab","reasoning_details":` +
		`[{"index":0,"signature":"s","text":"ab","type":"reasoning.text"},{"data":"d","type":"reasoning.encrypted"}],"role":"assistant"}`
	if err != nil || string(reply.Messages[0]) != want {
		t.Errorf("%s, %v", reply.Messages, err)
	}
}

func TestNothingUndoesACut(t *testing.T) {
	for _, reasons := range [][2]string{{"length", "stop"}, {"stop", "error"}, {"model_length", ""}, {"content_filter", ""}, {"", ""}} {
		r := gather(t, `{"delta":{"content":"$2"},"finish_reason":"`+reasons[0]+`"}`, `{"finish_reason":"`+reasons[1]+`"}`)
		if _, err := r.finish(1); err == nil {
			t.Errorf("%q passed for finished", reasons)
		}
	}
}
