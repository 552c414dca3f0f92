package readback_test

import (
	"context"
	"fmt"
	"log"

	"github.com/readbackgo/readback-go/readback"
)

// A model's structured output reaches a Go struct only once its figures have passed.
func ExampleAnswer_Decode() {
	ctx := context.Background()
	gate, err := readback.New(readback.Config{Warehouse: sales})
	if err != nil {
		log.Fatal(err)
	}
	turn, err := gate.Begin(ctx, readback.Request{
		Question: "How much did each segment win?",
		Format:   readback.JSON,
		Skip:     []string{"/confidence"},
	})
	if err != nil {
		log.Fatal(err)
	}

	// This model gives SMB the wrong figure, and mends it when told.
	model := func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		const reply = `{"summary": "Enterprise won $2.05M.", "confidence": 0.9,
			"segments": [{"won": 2050000, "segment": "Enterprise"}, {"won": %d, "segment": "SMB"}]}`
		if a.Number > 1 {
			return readback.Draft{Text: fmt.Sprintf(reply, 275000)}, nil
		}
		_, err := a.Turn.Query(ctx, wonSQL)
		return readback.Draft{Text: fmt.Sprintf(reply, 2050000)}, err
	}
	answer, err := turn.Answer(ctx, model)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range answer.Reports()[0].Findings() {
		if !f.OK() {
			fmt.Println("the first draft failed at", f.Pointer)
		}
	}

	var dashboard struct {
		Summary  string
		Segments []struct {
			Segment string
			Won     int64
		}
	}
	if err := answer.Decode(&dashboard); err != nil {
		log.Fatal(err) // ErrNoJSON if it was refused: show answer.Text()
	}
	fmt.Printf("%s: %+v\n", answer.Outcome(), dashboard)
	// Output:
	// the first draft failed at /segments/1/won
	// repaired: {Summary:Enterprise won $2.05M. Segments:[{Segment:Enterprise Won:2050000} {Segment:SMB Won:275000}]}
}
