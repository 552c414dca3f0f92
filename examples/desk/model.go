package main

import (
	"context"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/answerlog"
	"github.com/readbackgo/readback-go/readback/provider"
	_ "github.com/readbackgo/readback-go/readback/provider/anthropic"
)

// A model is the one that answers first. The zero model is none.
type model provider.Model

func modelFrom(getenv func(string) string, name string, patience time.Duration) (model, error) {
	m, err := provider.Open(provider.Config{Model: name, System: "Answer in a few plain sentences, or a short list.", Timeout: patience, Getenv: getenv})
	return model(m), err
}

// reminded is an agent that is told what the log holds of the conversation.
func reminded(agent readback.Agent, earlier []answerlog.Entry) readback.Agent {
	return func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		for _, e := range earlier {
			attempt.History = append(attempt.History, readback.Exchange{Question: e.Question, Answer: withCitations(e.Answer)})
		}
		return agent(ctx, attempt)
	}
}

// withCitations puts back the formulas that the model cited, so that it goes on citing.
func withCitations(a answerlog.Answer) string {
	text := a.Draft()
	for _, f := range slices.Backward(a.Findings) {
		if end := f.Shown.End; f.Receipt != nil && f.Receipt.Stated && f.Pointer == "" && end <= len(text) {
			text = text[:end] + "{=" + f.Receipt.From + "}" + text[end:]
		}
	}
	return text
}
