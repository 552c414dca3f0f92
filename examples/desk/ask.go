package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/readback/floor"
)

// maxEarlier is how many exchanges a model is reminded of.
const maxEarlier = 6

// An event is one that the desk adds to the gate's own updates: "end" or "error".
type event struct {
	Kind    string `json:"kind"`
	Card    *card  `json:"card,omitempty"`
	Message string `json:"message,omitempty"`
}

// ask streams an answer as server-sent events.
func (d *desk) ask(w http.ResponseWriter, r *http.Request, viewer readback.Viewer) error {
	var in struct {
		// ID is the same when the page tries again, so the log keeps one row.
		ID, Question string
		// Earlier has the keys of the conversation so far.
		Earlier []string
	}
	if err := readJSON(r, &in); err != nil {
		return err
	}
	if strings.TrimSpace(in.Question) == "" {
		return problem{http.StatusBadRequest, "Type a question first."}
	}
	agents, err := d.agents(r.Context(), viewer, in.Earlier)
	if err != nil {
		return err
	}

	w.Header().Set("Content-Type", "text/event-stream")
	request := readback.Request{ID: in.ID, Question: in.Question, Viewer: viewer}
	for update, err := range d.gate.Stream(r.Context(), request, agents...) {
		var next any = update
		if err != nil {
			next = event{Kind: "error", Message: d.explain(err).message}
		} else if update.Kind == readback.EndUpdate {
			next = event{Kind: "end", Card: answerCard(update.Answer)}
		}
		if !send(w, next) {
			break
		}
	}
	return nil
}

// send reports whether the browser is still there.
func send(w http.ResponseWriter, v any) bool {
	data, err := json.Marshal(v)
	if err == nil {
		_, err = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	return err == nil && http.NewResponseController(w).Flush() == nil
}

// agents are tried in order. The floor answers if there is no model, or if the model fails.
func (d *desk) agents(ctx context.Context, viewer readback.Viewer, keys []string) ([]readback.Agent, error) {
	if d.model.Agent == nil {
		return []readback.Agent{floor.Agent}, nil
	}
	var earlier []answerlog.Entry
	for _, key := range keys[max(len(keys)-maxEarlier, 0):] {
		e, err := d.entry(ctx, viewer, key)
		if err != nil {
			return nil, err
		}
		earlier = append(earlier, e)
	}
	agent := d.model.agent(earlier)
	logged := func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		draft, err := agent(ctx, attempt)
		if err != nil && ctx.Err() == nil {
			d.logger.Warn("the model failed, so the floor answers", "error", err)
		}
		return draft, err
	}
	return []readback.Agent{logged, floor.Agent}, nil
}
