package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/sqlguard"
)

// A pasted draft is judged against the rows behind a stored answer, or else those of a statement.
type pasted struct{ Draft, Key, SQL string }

func (d *desk) checkDraft(w http.ResponseWriter, r *http.Request, viewer readback.Viewer) error {
	var in pasted
	if err := readJSON(r, &in); err != nil {
		return err
	}
	if strings.TrimSpace(in.Draft) == "" {
		return problem{http.StatusBadRequest, "Paste a draft first."}
	}
	turn, err := d.gather(r.Context(), viewer, in)
	if err != nil {
		return err
	}
	report, err := turn.Check(r.Context(), readback.Draft{Text: in.Draft})
	if err != nil {
		return err
	}
	if report.Problem() != "" {
		return problem{http.StatusUnprocessableEntity, "The draft cannot be judged: " + report.Problem()}
	}
	c := &card{Outcome: readback.Refused, Stamp: report.Stamp(), Checked: report.Checked(), Assumptions: report.Assumptions()}
	if report.Passed() {
		c.Outcome = readback.Verified
	}
	findings := report.Findings()
	writeJSON(w, http.StatusOK, c.showing(markUp(in.Draft, findings), findings, turn.Results()))
	return nil
}

func (d *desk) gather(ctx context.Context, viewer readback.Viewer, in pasted) (*readback.Turn, error) {
	request := readback.Request{Viewer: viewer}
	var recipes []readback.Recipe
	if in.Key != "" {
		e, err := d.entry(ctx, viewer, in.Key)
		if err != nil {
			return nil, err
		}
		request.Question = e.Question
		for _, result := range e.Results {
			result.Digest = "" // the draft is new, so a wrong figure in it is not merely stale
			recipes = append(recipes, result.Recipe)
		}
	} else if strings.TrimSpace(in.SQL) != "" {
		recipes = []readback.Recipe{{Kind: readback.QuerySource, SQL: in.SQL}}
	}
	turn, err := d.gate.Begin(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, recipe := range recipes {
		if _, err := turn.Replay(ctx, recipe); err != nil {
			return nil, statementProblem(err)
		}
	}
	return turn, nil
}

func statementProblem(err error) error {
	if refusal, ok := errors.AsType[*sqlguard.Refusal](err); ok {
		return problem{http.StatusUnprocessableEntity, "The guard refused the statement: " + refusal.Error()}
	}
	if errors.Is(err, sqlguard.ErrUnavailable) {
		return problem{http.StatusServiceUnavailable, "The data could not be reached in time."}
	}
	return problem{http.StatusUnprocessableEntity, "The statement failed: " + err.Error()}
}

// markUp gives the draft back to its author as pasted, failing numbers and all.
// A report renders only what a reader may see.
func markUp(draft string, findings []readback.Finding) string {
	var b strings.Builder
	at := 0
	for i, f := range findings {
		if f.Start >= at {
			fmt.Fprintf(&b, `%s<mark data-finding="%d">%s</mark>`, html.EscapeString(draft[at:f.Start]), i, html.EscapeString(draft[f.Start:f.End]))
			at = f.End
		}
	}
	return "<p>" + b.String() + html.EscapeString(draft[at:]) + "</p>"
}
