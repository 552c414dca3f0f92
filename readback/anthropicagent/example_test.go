package anthropicagent_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/anthropicagent"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
)

func Example() {
	defer modeltest.Environment("ANTHROPIC")() // a scripted server stands in for the vendor's
	ctx, gate := context.Background(), modeltest.Gate(readback.Config{})

	agent := anthropicagent.Messages(anthropic.NewClient(), anthropic.MessageNewParams{
		Model: os.Getenv("ANTHROPIC_MODEL"), MaxTokens: 16_000,
	})
	answer, err := gate.Answer(ctx, readback.Request{Question: "What did each segment win?"}, agent)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(answer.Plain())
	// Output: Enterprise won $2.05M. SMB won $275,000.
}

func TestTheManualShowsTheExample(t *testing.T) { modeltest.CheckManual(t) }
