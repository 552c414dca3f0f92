package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
)

func init() {
	register(command{
		name:    "ask",
		args:    "QUESTION",
		summary: "Answer a question from the catalog's measures, with no model",
		example: `readback ask --data sales.db --catalog catalog.yaml --viewer REP-02 "What is my open pipeline?"`,
		setup:   setupAsk,
	})
}

func setupAsk(flags *flag.FlagSet) action {
	src := source.Declare(flags)
	viewer := flags.String("viewer", "", viewerUsage)
	var req readback.Request
	declareCalendar(flags, &req.Calendar)
	asJSON := flags.Bool("json", false, "print the answer as JSON")
	return func(ctx context.Context, std Streams, args []string) error {
		if req.Question = strings.TrimSpace(strings.Join(args, " ")); req.Question == "" {
			return errors.New("give a question")
		}
		answer, err := ask(ctx, src, *viewer, req, std.Err)
		if err != nil {
			return err
		}
		out := askOutput{answer.Outcome(), answer.Stamp(), answer.Checked(), answer.Text(), answer.Assumptions(), answer.Choices(), receiptsOf(answer)}
		if *asJSON {
			err = writeJSON(std.Out, out)
		} else {
			out.print(std.Out)
		}
		if err == nil && out.Outcome == readback.Refused {
			return errRejected
		}
		return err
	}
}

func ask(ctx context.Context, src *source.Flags, viewerID string, req readback.Request, messages io.Writer) (readback.Answer, error) {
	warehouse, err := src.OpenOrSample(ctx, messages)
	if err != nil {
		return readback.Answer{}, err
	}
	defer warehouse.Close()
	if req.Viewer, err = askViewer(warehouse, viewerID, messages); err != nil {
		return readback.Answer{}, err
	}
	gate, err := readback.New(readback.Config{Warehouse: warehouse.Engine, Catalog: warehouse.Catalog, MeasuresOnly: true, Repairs: readback.NoRepair})
	if err != nil {
		return readback.Answer{}, err
	}
	return gate.Answer(ctx, req, floor.Agent)
}

// askViewer gives a viewer that the catalog does not list no kind, and so no rows under any scope.
func askViewer(warehouse *source.Warehouse, id string, messages io.Writer) (readback.Viewer, error) {
	spec := warehouse.Catalog
	if spec == nil || len(spec.Measures)+len(spec.Published)+len(spec.Definitions) == 0 {
		return readback.Viewer{}, errors.New("answers come from a catalog's measures, and there are none: add some to the file that --catalog names ('readback catalog init' starts one)")
	}
	viewer, err := warehouse.Viewer(id)
	switch {
	case len(spec.Scopes) > 0 && viewer.Kind == "":
		fmt.Fprintln(messages, "The catalog has row scopes: give --viewer one of the ids that it lists under viewers.")
		return readback.Viewer{ID: id}, nil
	case len(spec.Viewers) == 0:
		return readback.Viewer{ID: id}, nil
	}
	return viewer, err
}

type askOutput struct {
	Outcome     readback.Outcome  `json:"outcome"`
	Stamp       readback.Stamp    `json:"stamp"`
	Checked     bool              `json:"checked"`
	Text        string            `json:"text"`
	Assumptions []string          `json:"assumptions,omitempty"`
	Choices     []readback.Choice `json:"choices,omitempty"`
	Receipts    []askReceipt      `json:"receipts"`
}

// An askReceipt is that of one figure, or only the source of an answer that has none.
type askReceipt struct {
	Text string `json:"text,omitempty"`
	*readback.Receipt
	Sources []readback.Source `json:"sources"`
}

func receiptsOf(answer readback.Answer) []askReceipt {
	receipts := []askReceipt{}
	for _, f := range answer.Findings() {
		if f.Receipt != nil {
			receipts = append(receipts, askReceipt{f.Text, f.Receipt, f.Receipt.Sources})
		}
	}
	if results := answer.Turn().Results(); len(receipts) == 0 && len(results) > 0 {
		receipts = append(receipts, askReceipt{Sources: []readback.Source{results[len(results)-1].Source()}})
	}
	// Without the time, the same question on the same data prints the same bytes.
	for _, r := range receipts {
		for i := range r.Sources {
			r.Sources[i].AsOf = time.Time{}
		}
	}
	return receipts
}

func (a askOutput) print(w io.Writer) {
	var b strings.Builder
	if a.Stamp != readback.StampCannotVerify && !a.Checked {
		fmt.Fprintf(&b, "%s\n\noutcome: nothing to check\n", a.Text)
	} else {
		fmt.Fprintf(&b, "%s\n\noutcome: %s\nstamp: %s\n", a.Text, a.Outcome, a.Stamp)
	}
	if len(a.Receipts) > 0 {
		b.WriteString("receipts:\n")
	}
	var sources []readback.Source
	for _, r := range a.Receipts {
		if r.Receipt != nil {
			fmt.Fprintf(&b, "  %s = %s\n", r.Text, r.From)
		}
		for _, s := range r.Sources {
			if !slices.ContainsFunc(sources, func(other readback.Source) bool { return other.Result == s.Result }) {
				sources = append(sources, s)
			}
		}
	}
	for _, s := range sources {
		fmt.Fprintf(&b, "  %s: %s\n", s.Result, s.Title)
		for _, line := range [][2]string{
			{"sql", strings.ReplaceAll(s.SQL, "\n", "\n      ")}, {"args", strings.Join(s.Args, ", ")}, {"scope", strings.Join(s.Scope, "; ")}, {"digest", s.Digest},
		} {
			if line[1] != "" {
				fmt.Fprintf(&b, "    %s: %s\n", line[0], line[1])
			}
		}
	}
	fmt.Fprint(w, printable(b.String()))
}
