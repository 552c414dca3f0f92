package toolloop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/budget"
	"github.com/readbackgo/readback-go/readback/internal/conversation"
)

const (
	defaultTimeout = 2 * time.Minute
	// A reply that trickles without end is stopped after so many timeouts, or bytes.
	replyTimeouts = 10
	maxReplyBytes = 64 << 20
	bytesPerToken = 4
)

// ErrRefused is the error of a model that declined to reply.
var ErrRefused = errors.New("the model refused")

// CutOff is the error of a reply that did not finish. "$2.05M" cut to "$2" is
// another number, so no such reply becomes a draft, and its calls do not run.
func CutOff(reason string) error {
	return fmt.Errorf("the model's reply was cut off: %.40s", cmp.Or(reason, "it ended early"))
}

// send makes one request, within the budget and the time limits.
func (a agent) send(ctx context.Context, t conversation.Transcript, attempt readback.Attempt) (Reply, error) {
	meter := budget.MeterOf(ctx)
	if err := meter.Check(ctx); err != nil {
		return Reply{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(a.timeout, func() { stop(fmt.Errorf("the model's server was silent for %s", a.timeout)) })
	defer silence.Stop()

	request := Request{System: t.System, Messages: t.Messages, Tools: attempt.Tools, Metered: meter != nil}
	request.Streamed = attempt.Stream != nil && attempt.Stream != io.Discard
	began, received, written := time.Now(), 0, 0
	request.Received = func(event, text string) (err error) {
		received, written = received+len(event), written+max(len(text), bytesPerToken)
		if received > maxReplyBytes || time.Since(began)/replyTimeouts > a.timeout {
			return CutOff("it went on without end")
		}
		silence.Stop() // a write checks the text, which is not the server's time
		defer silence.Reset(a.timeout)
		if request.Streamed && text != "" {
			_, err = io.WriteString(attempt.Stream, text)
		}
		return err
	}
	reply, err := a.api.Send(ctx, request)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if reply.Tokens <= 0 && received > 0 { // or a server that gives no count would be free
		reply.Tokens = int64(request.size()+written) / bytesPerToken
	}
	return reply, cmp.Or(err, meter.Spend(ctx, reply.Tokens))
}

func (r Request) size() int {
	size := len(r.System)
	for _, message := range r.Messages {
		size += len(message)
	}
	for _, tool := range r.Tools {
		size += len(tool.Description) + len(tool.Schema)
	}
	return size
}

// Events is what the loop needs of an SDK's stream.
type Events[E any] interface {
	Next() bool
	Current() E
	Err() error
	Close() error
}

// Each passes a stream's events to a function until either fails, and closes the stream.
func Each[E any](events Events[E], handle func(E) error) error {
	defer events.Close()
	for events.Next() {
		if err := handle(events.Current()); err != nil {
			return err
		}
	}
	return events.Err()
}
