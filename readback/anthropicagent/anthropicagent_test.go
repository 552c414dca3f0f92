package anthropicagent

// What all adapters share is tested in package provider.

import (
	"errors"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
)

func TestParametersAreSentOrRefused(t *testing.T) {
	server := modeltest.Serve(modeltest.Reply{Text: "Hello."})
	defer server.Close()
	client := anthropic.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("none"))
	ask := func(params anthropic.MessageNewParams) error {
		_, err := modeltest.Gate(readback.Config{}).Answer(t.Context(), readback.Request{Question: "Hello?"}, Messages(client, params))
		return err
	}
	for want, params := range map[string]anthropic.MessageNewParams{
		"no model":      {MaxTokens: 1},
		"MaxTokens":     {Model: "m"},
		"Request.Tools": {Tools: make([]anthropic.ToolUnionParam, 1)},
		"force":         {ToolChoice: anthropic.ToolChoiceParamOfTool("run_sql")},
	} {
		if err := ask(params); !errors.Is(err, readback.ErrConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := ask(anthropic.MessageNewParams{
		Model: "m", MaxTokens: 128_000, Thinking: anthropic.ThinkingConfigParamOfEnabled(2048),
		System:   []anthropic.TextBlockParam{{Text: "Be brief.", CacheControl: anthropic.NewCacheControlEphemeralParam()}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("I am ada@example.com"))},
	}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"budget_tokens":2048`, `"cache_control"`, "Be brief.", "I am [email-1]"} {
		if sent := server.Requests()[0]; !strings.Contains(sent, want) {
			t.Errorf("want %s in %s", want, sent)
		}
	}
}
