package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
)

const pageSize = 50

type historyPage struct {
	Items []historyItem `json:"items"`
	// Older means that there are answers before the last item's time.
	Older bool `json:"older"`
}

type historyItem struct {
	Key      string           `json:"key"`
	Question string           `json:"question"`
	At       time.Time        `json:"at"`
	Outcome  readback.Outcome `json:"outcome"`
	Stamp    readback.Stamp   `json:"stamp"`
	Checked  bool             `json:"checked"`
}

func (d *desk) history(w http.ResponseWriter, r *http.Request, viewer readback.Viewer) error {
	var filter answerlog.Filter
	if before := r.FormValue("before"); before != "" && filter.Before.UnmarshalText([]byte(before)) != nil {
		return problem{http.StatusBadRequest, "The request is malformed."}
	}
	page := historyPage{Items: []historyItem{}}
	for e, err := range d.log.List(r.Context(), viewer, filter) {
		if err != nil {
			return err
		}
		// A page never ends between two answers of one instant, since the next would skip the second.
		if n := len(page.Items); n >= pageSize && e.At.Before(page.Items[n-1].At) {
			page.Older = true
			break
		}
		page.Items = append(page.Items, historyItem{e.Key, e.Question, e.At, e.Outcome, e.Stamp, e.Checked()})
	}
	writeJSON(w, http.StatusOK, page)
	return nil
}

// reopen shows a stored answer as today's data judges it, so that an old figure never passes for a current one.
func (d *desk) reopen(w http.ResponseWriter, r *http.Request, viewer readback.Viewer) error {
	e, err := d.entry(r.Context(), viewer, r.PathValue("key"))
	if err != nil {
		return err
	}
	today, err := e.Recheck(r.Context(), d.gate, viewer)
	if err != nil {
		return err
	}
	c := &card{
		Key: e.Key, Question: e.Question, Draft: e.Draft(), Outcome: e.Outcome, Stamp: e.Stamp, Author: e.Author,
		Assumptions: e.Assumptions, Choices: e.Choices, At: e.At, Today: today.Verdict,
	}
	if e.Stamp != readback.StampCannotVerify {
		c.Changed = today.Changed != nil
	}
	c.Checked = e.Checked()
	writeJSON(w, http.StatusOK, c.showing(today.HTML, today.Findings, today.Results))
	return nil
}

func (d *desk) entry(ctx context.Context, viewer readback.Viewer, key string) (answerlog.Entry, error) {
	e, err := d.log.Get(ctx, viewer, key)
	if errors.Is(err, answerlog.ErrNotFound) {
		return e, problem{http.StatusNotFound, "That answer is not in this viewer's history."}
	}
	return e, err
}
