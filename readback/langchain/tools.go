package langchain

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"github.com/readbackgo/readback-go/readback"
)

const (
	// floatDigits is how many digits always survive a float64.
	floatDigits   = 15
	roundedNumber = `{"error":"A number in the arguments has too many digits to arrive intact. Send it as a string."}`
)

// RunCalls runs the tool calls of a response in order, and returns the messages
// to append before the model is called again: for each call, one AI message and
// one result. It returns none if the response has no calls.
//
// Refusals and bad arguments are results, for the model to act on. An error
// means that the loop should stop.
func RunCalls(ctx context.Context, tools readback.Tools, response *llms.ContentResponse) ([]llms.MessageContent, error) {
	if cutOff(response) {
		return nil, ErrCutOff
	}
	return runCalls(ctx, tools, replyOf(response).calls)
}

// runCalls keeps the order, so that a claim can name a result of the same reply.
func runCalls(ctx context.Context, tools readback.Tools, calls []llms.ToolCall) ([]llms.MessageContent, error) {
	var messages []llms.MessageContent
	for _, call := range calls {
		output, err := runCall(ctx, tools, *call.FunctionCall)
		if err != nil {
			return nil, err
		}
		if decodeObject(call.FunctionCall.Arguments) == nil { // providers refuse to be sent these back
			call.FunctionCall = &llms.FunctionCall{Name: call.FunctionCall.Name, Arguments: "{}"}
		}
		result := llms.ToolCallResponse{ToolCallID: call.ID, Name: call.FunctionCall.Name, Content: output}
		messages = append(messages,
			llms.MessageContent{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{call}},
			llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{result}})
	}
	return messages, nil
}

func runCall(ctx context.Context, tools readback.Tools, call llms.FunctionCall) (string, error) {
	if mayBeRounded(decodeObject(call.Arguments)) {
		_, err := tools.Call(ctx, "", nil) // runs nothing, but counts towards the ceiling
		return roundedNumber, err
	}
	return tools.Call(ctx, call.Name, json.RawMessage(call.Arguments))
}

// mayBeRounded finds a number that could be what a float64 left of another.
// The Anthropic and Google clients pass arguments through one, and a long id
// would come out as its neighbour's.
func mayBeRounded(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			if mayBeRounded(member) {
				return true
			}
		}
	case []any:
		for _, item := range v {
			if mayBeRounded(item) {
				return true
			}
		}
	case json.Number:
		f, _ := v.Float64()
		if written, _ := json.Marshal(f); string(written) != v.String() {
			return false // no float64 is written so
		}
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', -1, 64), "e")
		return math.Abs(f) >= 1<<53 || f != math.Trunc(f) && len(mantissa)-len(".") > floatDigits
	}
	return false
}

// decodeObject keeps numbers exact. It returns nil for all but a JSON object.
func decodeObject(text string) map[string]any {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&object) != nil {
		return nil
	}
	return object
}
