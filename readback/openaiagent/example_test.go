package openaiagent_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
	"github.com/readbackgo/readback-go/readback/openaiagent"
)

func Example() {
	defer modeltest.Environment("OPENAI")() // a scripted server stands in for the vendor's
	ctx, gate := context.Background(), modeltest.Gate(readback.Config{})

	agent := openaiagent.Responses(openai.NewClient(), responses.ResponseNewParams{
		Model: os.Getenv("OPENAI_MODEL"),
	})
	answer, err := gate.Answer(ctx, readback.Request{Question: "What did each segment win?"}, agent)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(answer.Plain())
	// Output: Enterprise won $2.05M. SMB won $275,000.
}

func TestTheManualShowsTheExample(t *testing.T) { modeltest.CheckManual(t) }
