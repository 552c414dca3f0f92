package provider

import (
	"cmp"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/openaiagent"
	"github.com/readbackgo/readback-go/readback/provider/internal/endpoint"
)

// connectOpenAI prefers the Responses API at OpenAI itself, whose reasoning models take tools in no other way.
func connectOpenAI(e endpoint.Endpoint) readback.Agent {
	if e.BaseURL == "" || strings.HasSuffix("."+hostOf(e.BaseURL), ".api.openai.com") {
		return connectResponses(e)
	}
	params := openai.ChatCompletionNewParams{Model: e.Model}
	if e.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(e.System))
	}
	return openaiagent.Chat(openAIClient(e), params, openaiagent.WithTimeout(e.Timeout))
}

func connectResponses(e endpoint.Endpoint) readback.Agent {
	params := responses.ResponseNewParams{Model: e.Model, Instructions: openai.String(e.System), Store: openai.Bool(false)}
	return openaiagent.Responses(openAIClient(e), params, openaiagent.WithTimeout(e.Timeout))
}

func openAIClient(e endpoint.Endpoint) openai.Client {
	base := cmp.Or(e.BaseURL, "https://api.openai.com/v1")
	return openai.NewClient(option.WithBaseURL(base), option.WithAPIKey(e.Key), option.WithHTTPClient(e.Client), option.WithMaxRetries(0))
}

// serverReason is what OpenAI's client leaves out of its error's text, such as "no such model".
func serverReason(err error) string {
	if failure, ok := errors.AsType[*openai.Error](err); ok && failure.Message != "" {
		return ": " + failure.Message
	}
	return ""
}
