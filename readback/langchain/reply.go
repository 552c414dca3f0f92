package langchain

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// ErrCutOff means that a model's reply stopped early: at its token limit, by a
// content filter, or with its stream. "$2.05M" cut to "$2" is another number,
// so no such reply becomes a draft, and its tool calls do not run.
var ErrCutOff = errors.New("langchain: the model's reply was cut off")

// finishedReasons are the stop reasons of a whole reply, in lower case. Any other may mean a part of one.
var finishedReasons = []string{
	"stop", "tool_calls", "function_call", // OpenAI, Mistral
	"eos", "eos_token", // servers with OpenAI's API
	"end_turn", "tool_use", "stop_sequence", // Anthropic
	"finishreasonstop",                // Google
	"finish", "complete", "endoftext", // Titan, Cohere and AI21 on Bedrock
}

// A reply is all the choices of a response: Anthropic gives one for each block.
type reply struct {
	text  string
	calls []llms.ToolCall
	// function is a call in OpenAI's older form, which only a host's own loop asks for.
	function   *llms.FunctionCall
	stopReason string
}

func choices(response *llms.ContentResponse) []*llms.ContentChoice {
	if response == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(response.Choices), func(c *llms.ContentChoice) bool { return c == nil })
}

func replyOf(response *llms.ContentResponse) reply {
	var r reply
	for _, choice := range choices(response) {
		r.text, r.stopReason = r.text+choice.Content, choice.StopReason
		if r.function == nil {
			r.function = choice.FuncCall
		}
		for _, call := range choice.ToolCalls {
			if call.FunctionCall == nil {
				continue
			}
			if call.Type = "function"; call.ID == "" { // Google gives none
				call.ID = "call_" + rand.Text()
			}
			r.calls = append(r.calls, call)
		}
	}
	return r
}

func cutOff(response *llms.ContentResponse) bool {
	return slices.ContainsFunc(choices(response), func(c *llms.ContentChoice) bool {
		if c.StopReason == "" {
			return givesReasons(c)
		}
		return !slices.Contains(finishedReasons, strings.ToLower(c.StopReason))
	})
}

// givesReasons tells the OpenAI and Anthropic clients, by counts that only they
// report, from those that never give a stop reason. They return a stream that broke off as a success.
func givesReasons(c *llms.ContentChoice) bool {
	_, anthropic := c.GenerationInfo["CacheCreationInputTokens"]
	return anthropic || fromOpenAI(c)
}

func fromOpenAI(c *llms.ContentChoice) bool {
	_, ok := c.GenerationInfo["PromptAudioTokens"]
	return ok
}

// lostReason spots a stream that ran to its end, but whose stop reason the OpenAI
// client overwrote with that of the usage chunk. The reply may be whole, or not.
func lostReason(response *llms.ContentResponse) bool {
	return slices.ContainsFunc(choices(response), func(c *llms.ContentChoice) bool {
		return fromOpenAI(c) && c.StopReason == "" && c.GenerationInfo["TotalTokens"] != 0
	})
}

// textTo is a streaming function that writes only prose.
func textTo(w io.Writer) func(context.Context, []byte) error {
	return func(_ context.Context, chunk []byte) error {
		if isToolCallDelta(chunk) {
			return nil
		}
		_, err := w.Write(chunk)
		return err
	}
}

// isToolCallDelta spots the JSON that the OpenAI client streams for a piece of a tool call.
func isToolCallDelta(chunk []byte) bool {
	var deltas []struct{ Function *struct{} }
	return bytes.HasPrefix(chunk, []byte("[{")) && json.Unmarshal(chunk, &deltas) == nil && deltas[0].Function != nil
}
