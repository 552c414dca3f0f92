package readback_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/readbackgo/readback-go/readback"
)

func ExampleTurn_Decide() {
	ctx := context.Background()
	gate := must(readback.New(readback.Config{
		Warehouse: sales,
		Approve: func(_ context.Context, _ readback.Viewer, s readback.Statement) (readback.Decision, error) {
			if s.Estimate.Rows > 1e8 || slices.Contains(s.Tables, "deals") {
				return readback.Decision{Action: readback.Hold, By: "policy"}, nil
			}
			return readback.Decision{Action: readback.Allow, By: "policy"}, nil
		},
	}))
	turn := must(gate.Begin(ctx, readback.Request{Question: "How much did each segment win?"}))
	fmt.Println(must(turn.Answer(ctx, analyst.Answer)).Outcome())

	// To wait for a person, Save the turn here and Resume it later.
	for _, held := range turn.Held() {
		fmt.Println(held.SQL)
		if err := turn.Decide(held.ID, readback.Decision{Action: readback.Allow, By: "ada"}); err != nil {
			log.Fatal(err)
		}
	}
	answer := must(turn.Answer(ctx, analyst.Answer))
	fmt.Println(answer.Plain())
	fmt.Println("approved by", answer.Findings()[0].Receipt.Sources[0].Approval.By)
	// Output:
	// needs_approval
	// SELECT segment, sum(amount_usd) AS won, count(*) AS deals FROM deals GROUP BY segment
	// Enterprise won $2.05M. SMB won $275,000.
	// approved by ada
}
