package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

const (
	// defaultPatience is how long a model may be silent.
	defaultPatience = 20 * time.Second
	// floorTime is what a model that talks without end must leave of the request.
	floorTime = time.Minute
)

// A fallback gives one question to the model, and then to the floor if the model fails or its drafts do.
type fallback struct {
	name         string
	model, floor readback.Agent
	logger       *slog.Logger

	modelFailed, floorAsked bool
}

func (f *fallback) agents() []readback.Agent {
	if f.model == nil {
		return []readback.Agent{f.floor}
	}
	return []readback.Agent{f.askModel, f.askFloor}
}

func (f *fallback) askModel(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	end, _ := ctx.Deadline() // every route has one
	modelCtx, cancel := context.WithDeadline(ctx, end.Add(-floorTime))
	defer cancel()
	draft, err := f.model(modelCtx, attempt)
	if f.modelFailed = err != nil && ctx.Err() == nil; f.modelFailed {
		f.logger.Warn("the model failed, so the floor answers", "error", err)
	}
	return draft, err
}

func (f *fallback) askFloor(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	f.floorAsked = true
	return f.floor(ctx, attempt)
}

// note tells the reader why the model did not write the answer. Its error may quote it, and so stays in the terminal.
func (f *fallback) note() string {
	switch {
	case f.modelFailed:
		return "The model " + f.name + " failed or fell silent, so the catalog was asked instead. The desk’s terminal has the reason."
	case f.floorAsked:
		return "No draft of the model " + f.name + " passed the check, so the catalog was asked instead."
	}
	return ""
}
