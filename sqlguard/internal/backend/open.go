package backend

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/readbackgo/readback-go/internal/queue"
	"github.com/readbackgo/readback-go/sqlguard"
)

// Apply gives an engine's settings each of a host's options.
func Apply[S any, O ~func(*S)](settings *S, options []O) {
	for _, option := range options {
		option(settings)
	}
}

// A Base is what every engine holds.
type Base struct {
	Limits sqlguard.Limits
	Queue  queue.Queue // nil until the engine is opened
}

// open fills in the default limits, makes the queue, and then has the engine connect.
func (b *Base) open(concurrent int, connect func() error) (err error) {
	if b.Limits, err = Limits(b.Limits); err != nil {
		return err
	}
	b.Queue = queue.New(cmp.Or(b.Limits.Concurrent, concurrent))
	return connect()
}

// A Local is what every engine that runs in this process holds.
type Local struct {
	Base
	Memory int64
}

// Open checks the settings, and then has the engine open its path. Concurrent is the default size of the queue.
func (l *Local) Open(d sqlguard.Dialect, path string, concurrent int, connect func() error) error {
	err := errors.New("the memory limit is not positive")
	if l.Memory > 0 {
		err = l.open(concurrent, connect)
	}
	if err != nil {
		return fmt.Errorf("%s: open %s: %w", d, path, err)
	}
	return nil
}

// A Server is what every engine on a host's own *sql.DB holds.
type Server struct {
	Base
	DB       *sql.DB
	Schemas  []string // in the order in which they are searched
	Warnings []string // for the operator
}

// Open checks the settings, and then has the engine inspect its server.
func (s *Server) Open(ctx context.Context, d sqlguard.Dialect, db *sql.DB, inspect func(context.Context) error) error {
	err := errors.New("the database is nil")
	if s.DB = db; db != nil {
		err = s.open(queue.SizeFor(db), func() error { return inspect(ctx) })
	}
	if err != nil {
		return fmt.Errorf("%s: open: %w", d, err)
	}
	return nil
}

// Enter waits for a place in the queue, and then starts the query's time. Leave gives up both.
func (s *Server) Enter(ctx context.Context) (_ context.Context, leave func(), _ error) {
	if err := Enter(ctx, s.Queue); err != nil {
		return nil, nil, err
	}
	ctx, cancel := ServerDeadline(ctx, s.Limits)
	return ctx, func() {
		cancel()
		s.Queue.Leave()
	}, nil
}
