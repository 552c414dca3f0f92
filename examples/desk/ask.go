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

// maxEarlier is how many exchanges an agent is reminded of.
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
	authors, err := d.fallback(r.Context(), viewer, in.Earlier)
	if err != nil {
		return err
	}

	w.Header().Set("Content-Type", "text/event-stream")
	request := readback.Request{ID: in.ID, Question: in.Question, Viewer: viewer}
	for update, err := range d.gate.Stream(r.Context(), request, authors.agents()...) {
		var next any = update
		if err != nil {
			next = event{Kind: "error", Message: d.explain(err).message}
		} else if update.Kind == readback.EndUpdate {
			c := answerCard(update.Answer)
			c.Note = authors.note()
			next = event{Kind: "end", Card: c}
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

// fallback reminds the model, if there is one, and the floor of the answers with those keys.
func (d *desk) fallback(ctx context.Context, viewer readback.Viewer, keys []string) (*fallback, error) {
	var earlier []answerlog.Entry
	for _, key := range keys[max(len(keys)-maxEarlier, 0):] {
		e, err := d.entry(ctx, viewer, key)
		if err != nil {
			return nil, err
		}
		earlier = append(earlier, e)
	}
	f := &fallback{name: d.model.Name, floor: reminded(floor.Agent, earlier), logger: d.logger}
	if d.model.Agent != nil {
		f.model = reminded(d.model.Agent, earlier)
	}
	return f, nil
}
