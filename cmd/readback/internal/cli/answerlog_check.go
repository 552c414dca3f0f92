package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

func setupLogCheck(flags *flag.FlagSet) action {
	s, data := declareLogFilter(flags, 0), source.Declare(flags)
	asJSON := flags.Bool("json", false, "print each verdict as a line of JSON")
	return func(ctx context.Context, std Streams, args []string) error {
		warehouse, err := data.OpenOrSample(ctx, std.Err)
		if err != nil {
			return err
		}
		defer warehouse.Close()
		gate, err := readback.New(readback.Config{Warehouse: warehouse.Engine, Catalog: warehouse.Catalog})
		if err != nil {
			return err
		}
		c := logChecker{gate: gate, warehouse: warehouse, viewerID: s.viewer, out: std.Out, json: *asJSON, tally: map[answerlog.Verdict]int{}}
		if len(args) == 0 {
			return c.finish(s.each(ctx, func(e answerlog.Entry) error { return c.check(ctx, e) }))
		}
		e, err := s.one(ctx, args)
		if err != nil {
			return err
		}
		return c.finish(c.check(ctx, e))
	}
}

type logChecker struct {
	gate      *readback.Gate
	warehouse *source.Warehouse
	viewerID  string
	out       io.Writer
	json      bool
	tally     map[answerlog.Verdict]int
}

// A logVerdict is a line of log check --json.
type logVerdict struct {
	Key      string `json:"key"`
	Question string `json:"question"`
	answerlog.Recheck
	// Problem says why nothing could be checked.
	Problem string `json:"problem,omitempty"`
}

func (c *logChecker) check(ctx context.Context, e answerlog.Entry) error {
	check, err := e.Recheck(ctx, c.gate, c.viewerOf(e))
	v := logVerdict{Key: e.Key, Question: e.Question, Recheck: check}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, readback.ErrOtherViewer):
		v.Verdict, v.Problem = answerlog.Unchecked, "its viewer holds an identifier, which is not stored: give --viewer, or list the viewer in the catalog"
	case err != nil:
		v.Verdict, v.Problem = answerlog.Unchecked, err.Error()
	}
	c.tally[v.Verdict]++
	if c.json {
		return writeJSONLine(c.out, v)
	}
	_, err = io.WriteString(c.out, describeVerdict(terminal.PainterFor(c.out), v))
	return err
}

// viewerOf is the stored viewer, unless redaction changed it and the flags or the catalog have the original.
func (c *logChecker) viewerOf(e answerlog.Entry) readback.Viewer {
	stored, named := readback.Viewer(e.Viewer), readback.Viewer(e.Viewer)
	named.ID = c.viewerID
	candidates := []readback.Viewer{named}
	if c.warehouse.Catalog != nil {
		candidates = append(candidates, c.warehouse.Catalog.Viewers...)
	}
	if i := slices.IndexFunc(candidates, e.IsFor); i >= 0 {
		return candidates[i]
	}
	return stored
}

func (c *logChecker) finish(err error) error {
	if err != nil && len(c.tally) == 0 {
		return err
	}
	if !c.json {
		fmt.Fprintf(c.out, "\nholds %d, fails %d, unchecked %d, no figures %d\n",
			c.tally[answerlog.Holds], c.tally[answerlog.Fails], c.tally[answerlog.Unchecked], c.tally[answerlog.NoFigures])
	}
	if err == nil && c.tally[answerlog.Fails]+c.tally[answerlog.Unchecked] > 0 {
		return errRejected
	}
	return err
}
