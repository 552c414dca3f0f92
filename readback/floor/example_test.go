package floor_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/sample"
)

func ExampleAgent() {
	ctx := context.Background()
	warehouse, err := sample.Open(ctx)
	if err != nil {
		panic(err)
	}
	defer warehouse.Close()
	gate, err := readback.New(readback.Config{Warehouse: warehouse, Catalog: sample.Catalog()})
	if err != nil {
		panic(err)
	}

	for _, question := range []string{"How many reps are there in Enterprise?", "What will revenue be?"} {
		answer, err := gate.Answer(ctx, readback.Request{Question: question}, floor.Agent)
		if err != nil {
			panic(err)
		}
		first, _, _ := strings.Cut(answer.Text(), "\n")
		fmt.Printf("%s: %s\n", answer.Stamp(), first)
	}
	// Output:
	// verified: The number of reps for Enterprise in Q1 2026 is 4.
	// cannot_verify: That asks for a forecast. I report only what the data records.
}
