package langchain

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback/budget"
)

const bytesPerToken = 4

// generateMetered calls the model within the context's budget, if it has one.
func generateMetered(ctx context.Context, model llms.Model, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	meter := budget.MeterOf(ctx)
	if err := meter.Check(ctx); err != nil {
		return nil, err
	}
	response, err := model.GenerateContent(ctx, messages, options...)
	if meter == nil || len(choices(response)) == 0 {
		return response, err
	}
	tokens := reportedTokens(choices(response)[0].GenerationInfo)
	if tokens <= 0 {
		var sent llms.CallOptions
		for _, option := range options {
			option(&sent)
		}
		traffic, _ := json.Marshal([]any{messages, sent.Tools, replyOf(response).text}) // an estimate may miss a part
		tokens = int64(len(traffic)) / bytesPerToken
	}
	return response, cmp.Or(err, meter.Spend(ctx, tokens))
}

// reportedTokens reads the counts under the names that OpenAI's, Google's and Anthropic's clients give them.
func reportedTokens(info map[string]any) int64 {
	sum := func(names ...string) (total int64) {
		for _, name := range names {
			switch n := info[name].(type) {
			case int:
				total += int64(n)
			case int32:
				total += int64(n)
			}
		}
		return total
	}
	return cmp.Or(sum("TotalTokens"), sum("InputTokens", "OutputTokens", "CacheCreationInputTokens", "CacheReadInputTokens"))
}
