package langchain_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback/budget"
	"github.com/readbackgo/readback-go/readback/langchain"
)

// billed is a model that greets, and reports these counts.
type billed struct {
	llms.Model
	counts map[string]any
}

func (b billed) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: "Hello.", StopReason: "stop", GenerationInfo: b.counts}}}, nil
}

func TestABudgetCountsWhatEachProviderReports(t *testing.T) {
	for _, c := range []struct {
		counts  map[string]any
		answers int
	}{
		{map[string]any{"TotalTokens": 100, "PromptTokens": 90}, 3},
		{map[string]any{"TotalTokens": int32(100)}, 3},
		{map[string]any{"InputTokens": 30, "OutputTokens": 10, "CacheReadInputTokens": 60}, 3},
		{nil, 1}, // the prompt and tools alone are more than the budget
	} {
		agent := budget.Daily{Tokens: 300, Store: new(budget.Memory)}.Limit(langchain.Agent(billed{counts: c.counts}, langchain.Config{}))
		for i := range c.answers + 1 {
			if _, err := gate.Answer(t.Context(), request, agent); errors.Is(err, budget.ErrSpent) != (i == c.answers) {
				t.Errorf("%v, turn %d: %v", c.counts, i, err)
			}
		}
	}
}
