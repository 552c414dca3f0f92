package a2aserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/readbackgo/readback-go/readback"
)

const maxQuestionBytes = 1 << 20

type agent struct {
	gate          *readback.Gate
	agents        []readback.Agent
	logger        *slog.Logger
	conversations conversations
}

// A caller is who sent a message.
type caller struct {
	// ctx is the HTTP request's. The SDK's own outlives a client that hangs up.
	ctx     context.Context
	request readback.Request
}

type callerKey struct{}

func (a *agent) execute(ctx context.Context, in *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a.reply(ctx.Value(callerKey{}).(caller), in))
	}
}

func (a *agent) reply(from caller, in *a2asrv.ExecutorContext) (a2a.Event, error) {
	req := from.request
	var err error
	if req.Question, err = questionOf(in.Message); err != nil {
		return nil, err
	}
	req.ID = cmp.Or(req.ID, in.Message.ID)
	key := keyOf(req.Viewer, in.ContextID)
	answer, err := a.answer(from.ctx, req, a.conversations.last(key))
	if err != nil {
		return nil, a.failure(err)
	}
	a.conversations.keep(key, answer)
	message, err := messageOf(answer)
	if err != nil {
		return nil, a.failure(err)
	}
	message.ContextID = in.ContextID
	return message, nil
}

func questionOf(message *a2a.Message) (string, error) {
	var lines []string
	for _, part := range message.Parts {
		if part == nil {
			continue
		}
		text, ok := part.Content.(a2a.Text)
		if !ok {
			return "", fmt.Errorf("a question is text alone: %w", a2a.ErrUnsupportedContentType)
		}
		lines = append(lines, string(text))
	}
	question := strings.TrimSpace(strings.Join(lines, "\n"))
	if question == "" || len(question) > maxQuestionBytes {
		return "", fmt.Errorf("the question is empty, or longer than 1 MiB: %w", a2a.ErrInvalidParams)
	}
	return question, nil
}

// answer follows up the last answer, or goes on with its turn if that was held and is asked again.
func (a *agent) answer(ctx context.Context, req readback.Request, last readback.Answer) (readback.Answer, error) {
	req.Earlier = last.Turn()
	turn, err := a.begin(ctx, req)
	if err != nil {
		return readback.Answer{}, err
	}
	if last.Outcome() == readback.NeedsApproval && last.Turn().Question() == turn.Question() {
		turn = last.Turn()
	}
	return turn.Answer(ctx, a.agents...)
}

func (a *agent) begin(ctx context.Context, req readback.Request) (*readback.Turn, error) {
	turn, err := a.gate.Begin(ctx, req)
	if err == nil && turn.Policy().Mode == readback.Observe {
		return nil, fmt.Errorf("%w: the Observe mode would let unchecked text out", readback.ErrConfig)
	}
	return turn, err
}

// failure keeps the cause from the client, since a provider's error may quote the model.
func (a *agent) failure(err error) error {
	if !errors.Is(err, context.Canceled) {
		a.logger.Error("a2aserver: no answer", "error", err)
	}
	return a2a.ErrInternalError
}
