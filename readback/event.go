package readback

import (
	"context"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
)

// An EventKind names a step of a turn.
type EventKind string

// The steps. Each lies within one of those above it, or stands alone.
const (
	TurnEvent    EventKind = "turn"    // all of [Turn.Answer] or [Turn.Stream]
	AttemptEvent EventKind = "attempt" // one call of an [Agent]
	ToolEvent    EventKind = "tool"
	CheckEvent   EventKind = "check"
	QueryEvent   EventKind = "query"
)

// An Event marks the start or the end of a step, for traces and metrics. It
// holds no question, answer, statement, cell or error text.
type Event struct {
	Kind EventKind
	// Done is false at the start of the step and true at its end.
	Done bool
	// Name is the tool's name or, for a query, the warehouse's. At the end of
	// an attempt or turn it is the author's.
	Name string
	// RequestID is [Request.ID].
	RequestID string
	// Attempt counts an agent's calls from 1.
	Attempt int
	// Dialect is that of a query's engine, and ReadBack marks a second read.
	Dialect  sqlguard.Dialect
	ReadBack bool

	// The rest are set at the end of a step.

	Duration time.Duration
	// Failure is empty, or one word for what went wrong: "canceled",
	// "unavailable", "not_approved", "held", "error", or the code of the guard's refusal.
	Failure string
	// Rows and Cut describe a query's result.
	Rows int
	Cut  bool
	// Statuses counts the findings of a check.
	Statuses map[Status]int
	// Stamp is that of a check or turn, and Outcome that of a turn.
	Stamp   Stamp
	Outcome Outcome
}

func queryEvent(w *semantic.Warehouse, readBack bool) Event {
	return Event{Kind: QueryEvent, Name: w.Name(), Dialect: w.Dialect(), ReadBack: readBack}
}

// A step is an Event between its start and its end.
type step struct {
	Event
	hook  func(context.Context, Event) context.Context
	began time.Time
}

func (t *Turn) start(ctx context.Context, e Event) (context.Context, *step) {
	e.RequestID = t.requestID
	s := &step{Event: e, hook: t.gate.onEvent}
	if s.hook == nil {
		return ctx, s
	}
	s.began = time.Now()
	if inner := s.hook(ctx, e); inner != nil {
		ctx = inner
	}
	return ctx, s
}

func (s *step) end(ctx context.Context, err error) {
	if s.hook != nil {
		s.Done, s.Duration, s.Failure = true, time.Since(s.began), failureOf(err)
		s.hook(ctx, s.Event)
	}
}

// TraceTool reports call as a [ToolEvent], for a tool that the host dispatches
// itself. Those of [Turn.Tools] are reported already.
func (t *Turn) TraceTool(ctx context.Context, name string, call func(context.Context) error) error {
	if !t.begun() {
		return errNoTurn
	}
	ctx, step := t.start(ctx, Event{Kind: ToolEvent, Name: name})
	err := call(ctx)
	step.end(ctx, err)
	return err
}
