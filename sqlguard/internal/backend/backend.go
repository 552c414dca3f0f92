// Package backend holds what the engines have in common: admitting a query,
// the limits, telling an outage from a faulty statement, and exact cells.
package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/internal/queue"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/bypass"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// A Statement is what an engine needs of a Query.
type Statement struct {
	SQL    string
	Args   []any
	Cells  []units.Cell // the same arguments, exactly
	Viewer sqlguard.Viewer

	query sqlguard.Query
}

// BuiltinCalls returns the calls in SQL that the guard took for the engine's own functions, in order.
func (s Statement) BuiltinCalls() ([]*syntax.Expr, error) {
	calls, err := bypass.BuiltinCalls.(func(sqlguard.Query) ([]*syntax.Expr, error))(s.query)
	if err != nil {
		return nil, Fault("refused: with its scopes, " + err.Error())
	}
	return calls, nil
}

// Run hands q to run if a guard accepted it for this dialect.
func Run(ctx context.Context, d sqlguard.Dialect, q sqlguard.Query, run func(context.Context, Statement) (sqlguard.Result, error)) (sqlguard.Result, error) {
	if q.SQL() == "" {
		return sqlguard.Result{}, fmt.Errorf("%s: %w", d, sqlguard.ErrUnchecked)
	}
	if q.Dialect() != d {
		return sqlguard.Result{}, fmt.Errorf("%s: %w: it was read as %s", d, sqlguard.ErrUnchecked, q.Dialect())
	}
	result, err := run(ctx, Statement{SQL: q.SQL(), Args: q.DriverArgs(), Cells: q.Args(), Viewer: q.Viewer(), query: q})
	if err != nil {
		return sqlguard.Result{}, fmt.Errorf("%s: %w", d, err)
	}
	result.Warnings = slices.Concat(q.Warnings(), result.Warnings)
	return result, nil
}

// Limits returns l with the defaults in place of zeros.
func Limits(l sqlguard.Limits) (sqlguard.Limits, error) {
	if min(l.Rows, l.Bytes, l.Concurrent) < 0 || l.Timeout < 0 {
		return l, errors.New("a limit is negative")
	}
	if l.Rows == 0 {
		l.Rows = 500
	}
	if l.Bytes == 0 {
		l.Bytes = 16 << 20
	}
	if l.Timeout == 0 {
		l.Timeout = 10 * time.Second
	}
	// Engines ask for one row more than the cap, and servers read 0 ms as no limit.
	l.Rows = min(l.Rows, 1<<31-2)
	l.Timeout = max(l.Timeout, time.Millisecond)
	return l, nil
}

// ErrNotOpened is what the zero value of an engine returns.
var ErrNotOpened = fmt.Errorf("%w: the engine did not come from Open", sqlguard.ErrUnavailable)

// Enter waits for a place in an engine's queue, which is nil if it was never opened.
func Enter(ctx context.Context, q queue.Queue) error {
	if q == nil {
		return ErrNotOpened
	}
	if err := q.Enter(ctx); err != nil {
		return Unavailable(err)
	}
	return nil
}

// Unavailable marks err as an outage or a timeout, not a statement's fault.
func Unavailable(err error) error {
	if errors.Is(err, sqlguard.ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", sqlguard.ErrUnavailable, err)
}

// Classify returns err as an engine reports it. Once ctx has ended, that is
// the cause, whatever the driver made of it. Otherwise outage decides.
func Classify(ctx context.Context, err error, outage func(error) bool) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return Unavailable(ctx.Err())
	case outage(err):
		return Unavailable(err)
	}
	return err
}

var errPanicked = fmt.Errorf("%w: the driver panicked", sqlguard.ErrUnavailable)

// Await returns what work does, unless ctx ends first. It is for work that
// cannot always be interrupted, which then finishes in the background.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		// A panic here is beyond the host's recover. Its value is left out, as it may quote the data.
		err := errPanicked
		defer func() {
			_ = recover()
			done <- err
		}()
		value, err = work()
	}()
	select {
	case <-ctx.Done():
		return zero, ctx.Err()
	case err := <-done:
		if err != nil {
			return zero, err
		}
		return value, nil
	}
}

// A Fault is an error of the statement, found by an engine's Go code.
type Fault string

func (f Fault) Error() string { return string(f) }

// IsFault reports whether err wraps a [Fault].
func IsFault(err error) bool {
	var f Fault
	return errors.As(err, &f)
}
