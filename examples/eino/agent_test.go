package eino_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"github.com/readbackgo/readback-go/examples/eino"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

const wonSQL = "SELECT segment, sum(amount_usd) AS won FROM deals GROUP BY segment"

var sales = readbacktest.Stub{
	Schema: map[string][]string{"deals": {"segment", "amount_usd"}},
	Rows:   map[string][][]any{wonSQL: {{"Enterprise", 2050000}, {"SMB", 275000}}},
}

// scripted stands in for a model. It queries, miscopies a figure, and mends it when told.
type scripted struct {
	model.ToolCallingChatModel
	finishReason string
}

func (s scripted) WithTools([]*schema.ToolInfo) (model.ToolCallingChatModel, error) { return s, nil }

func (s scripted) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	reply := &schema.Message{Role: schema.Assistant, ResponseMeta: &schema.ResponseMeta{FinishReason: s.finishReason}}
	switch last := messages[len(messages)-1]; {
	case last.Role == schema.Tool:
		reply.Content = "SMB won $257,000."
	case strings.Contains(last.Content, "was not shown") && messages[len(messages)-3].Role == schema.Tool:
		reply.Content = "SMB won $275,000."
	default:
		call := readbacktest.SQL(wonSQL)
		reply.ToolCalls = []schema.ToolCall{{ID: "call_1", Function: schema.FunctionCall{Name: call.Tool, Arguments: call.Arguments}}}
	}
	return reply, nil
}

func Example() {
	gate, err := readback.New(readback.Config{Warehouse: sales})
	if err != nil {
		log.Panic(err)
	}
	answer, err := gate.Answer(context.Background(), readback.Request{Question: "What did SMB win?"}, eino.Agent(scripted{finishReason: "stop"}))
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(answer.Outcome(), "-", answer.Plain())
	// Output: repaired - SMB won $275,000.
}

func TestACutOffReplyAndAToolsErrorAreErrors(t *testing.T) {
	gate, err := readback.New(readback.Config{Warehouse: sales})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := gate.Answer(t.Context(), readback.Request{}, eino.Agent(scripted{finishReason: "length"})); err == nil {
		t.Error("a cut-off reply was taken")
	}
	held := readback.Tool{Name: "run_sql", Schema: []byte("{}"), Call: func(context.Context, json.RawMessage) (string, error) { return "", readback.ErrHeld }}
	if _, err := eino.Agent(scripted{})(t.Context(), readback.Attempt{Number: 1, Tools: readback.Tools{held}}); !errors.Is(err, readback.ErrHeld) {
		t.Errorf("got %v", err)
	}
}
