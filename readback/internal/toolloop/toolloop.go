// Package toolloop is the agent that the SDK adapters share. It runs a model's
// calls and keeps its messages in the turn. An adapter adds only the wire format.
package toolloop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/briefing"
	"github.com/readbackgo/readback-go/readback/internal/conversation"
)

// A Call is a model's call of a tool.
type Call = conversation.Call

// An API is one provider's wire format.
type API interface {
	// Send gets one reply. With an error, only the reply's Tokens count.
	Send(context.Context, Request) (Reply, error)
	// Results writes the messages that answer a reply's calls.
	Results(calls []Call, outputs []string) []json.RawMessage
}

// A Request is what the loop adds to the host's parameters.
type Request struct {
	System   string
	Messages []json.RawMessage
	Tools    readback.Tools
	// Streamed says that a reader waits for the text, and Metered that a budget applies.
	Streamed, Metered bool
	// Received must be called with each event or whole reply, and the answer's text in it.
	Received func(event, text string) error
}

// A Reply is one finished message of the model.
type Reply struct {
	// Messages go back to the model as they are.
	Messages []json.RawMessage
	Text     string
	Calls    []Call
	// Tokens is zero if the server gave no count.
	Tokens int64
}

// Config describes an agent.
type Config struct {
	API   API
	Model string
	// Params are the host's, and Opening the list of messages among them.
	Params, Opening any
	// Timeout is how long the server may be silent. Zero means two minutes.
	Timeout time.Duration
	// Problem, if not empty, says why the parameters cannot work.
	Problem string
}

// Problems that every API's parameters can have.
const (
	OwnTools   = "the parameters have tools: list them in readback.Request.Tools, so that they can run"
	ForcedCall = "the parameters force a tool call, so the model could never answer"
)

// Agent returns the loop. It keeps no state, so one may serve many turns at once.
func Agent(c Config) readback.Agent {
	a, err := newAgent(c)
	if err != nil {
		err = fmt.Errorf("%w: %w", readback.ErrConfig, err)
		return func(context.Context, readback.Attempt) (readback.Draft, error) { return readback.Draft{}, err }
	}
	return a.draft
}

type agent struct {
	api             API
	model           string
	params, opening json.RawMessage
	timeout         time.Duration
}

func newAgent(c Config) (a agent, err error) {
	if c.Problem != "" {
		return agent{}, errors.New(c.Problem)
	}
	if c.Model == "" {
		return agent{}, errors.New("the parameters name no model")
	}
	a = agent{api: c.API, model: c.Model, timeout: c.Timeout}
	if a.timeout <= 0 {
		a.timeout = defaultTimeout
	}
	if a.params, err = json.Marshal(c.Params); err == nil {
		a.opening, err = json.Marshal(c.Opening)
	}
	return a, err
}

func (a agent) draft(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
	memory := conversation.Of.(func(*readback.Turn) *conversation.Memory)(attempt.Turn)
	t := a.begin(memory.Load().Transcript, attempt)
	keep := func(stage conversation.Stage) {
		t.Stage, t.Results = stage, ids(attempt.Turn.Results())
		memory.Keep(t)
	}
	for {
		// The turn's ceiling on calls ends the loop, with an error from a tool.
		if err := a.runCalls(ctx, &t, attempt.Tools); err != nil {
			keep(conversation.Calling)
			return readback.Draft{}, err
		}
		reply, err := a.send(ctx, t, attempt)
		if err != nil {
			return readback.Draft{}, err
		}
		if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
			reply.Messages = []json.RawMessage{Message("assistant", briefing.NoAnswer)}
		}
		t.Messages, t.Calls = append(t.Messages, reply.Messages...), reply.Calls
		if len(t.Calls) == 0 {
			t.Draft = reply.Text
			keep(conversation.Drafted)
			return readback.Draft{Text: reply.Text, Author: a.model}, nil
		}
	}
}

// runCalls answers the calls that are still open. It takes them in order, so
// that results get the same ids each time, and a claim can name a result of the same reply.
func (a agent) runCalls(ctx context.Context, t *conversation.Transcript, tools readback.Tools) error {
	if len(t.Calls) == 0 {
		return nil
	}
	for _, call := range t.Calls[len(t.Outputs):] {
		output, err := tools.Call(ctx, call.Name, json.RawMessage(call.Arguments))
		if err != nil {
			return err
		}
		t.Outputs = append(t.Outputs, output)
	}
	t.Messages = append(t.Messages, a.api.Results(t.Calls, t.Outputs)...)
	t.Calls, t.Outputs = nil, nil
	return nil
}
