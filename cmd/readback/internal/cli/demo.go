package cli

import (
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback"
)

func init() {
	register(command{
		name:    "demo",
		summary: "Check one honest answer and a few wrong ones on the built-in sample",
		example: "readback demo",
		setup:   func(*flag.FlagSet) action { return runDemo },
	})
}

const (
	demoQuestion = "How much did each segment close in Q1 2026?"
	demoSQL      = `SELECT segment, sum(amount_usd) AS won, count(*) AS deals FROM deals
WHERE stage = 'Closed Won' AND close_date BETWEEN '2026-01-01' AND '2026-03-31'
GROUP BY segment ORDER BY won DESC`
)

// demoDrafts are fixed texts. Their verdicts are the gate's.
var demoDrafts = []struct{ title, sql, answer string }{
	{"An honest draft", demoSQL, "Enterprise closed $4.26M across 28 deals in Q1 2026, or 66%{=r1[0].won / sum(r1.won)} of the total. Mid-Market followed with $1,714,000."},
	{"Two digits swapped", demoSQL, "Enterprise closed $4.62M across 28 deals."},
	{"A true figure, of another segment", demoSQL, "SMB closed $1,714,000."},
	{"The wrong currency", demoSQL, "Mid-Market closed €1.7M."},
	{"A figure that the query made up", "SELECT sum(amount_usd) * 0 + 9000000 AS won FROM deals", "We closed $9M."},
	{"A join that repeats rows", "SELECT sum(quota_usd) AS quota FROM reps JOIN deals USING (rep_id)", "Our quota is $461M."},
}

func runDemo(ctx context.Context, std Streams, _ []string) error {
	w, err := new(source.Flags).OpenOrSample(ctx, io.Discard)
	if err != nil {
		return err
	}
	defer w.Close()
	checker, paint := newChecker(w), terminal.PainterFor(std.Out)
	parts := []string{"Each draft is checked against a small, fictional sales warehouse. No model takes part.\nQuestion: " + demoQuestion}
	for i, draft := range demoDrafts {
		report, err := checker.check(ctx, checkInput{Answer: &draft.answer, Question: demoQuestion, SQL: []string{draft.sql}})
		if err != nil {
			return err
		}
		view, findings := reportView{paint, draft.answer, report}, report.Findings()
		title := paint.Paint(terminal.Bold, fmt.Sprintf("%d. %s", i+1, draft.title))
		if draft.sql != demoSQL {
			title += ": " + draft.sql
		}
		if report.Passed() {
			parts = append(parts, title, view.markedAnswer(findings), view.judgements(findings), view.sources(findings), view.verdict(findings))
			continue
		}
		parts = append(parts, title+"\n"+view.markedAnswer(findings)+"\n"+view.judgements(failures(findings))+"\n"+view.verdict(findings))
	}
	_, err = io.WriteString(std.Out, paragraphs(append(parts, "For your own data, see 'readback check --help'.")...))
	return err
}

func failures(findings []readback.Finding) []readback.Finding {
	var failed []readback.Finding
	for _, f := range findings {
		if !f.OK() {
			failed = append(failed, f)
		}
	}
	return failed
}
