package conformance

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/guardtest"
)

// queue starts far more endless queries than a server has connections.
func (s suite) queue(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var crowd sync.WaitGroup
	for range 200 {
		crowd.Go(func() {
			if _, err := s.engine.Run(ctx, Endless(s.Dialect, "queued_marker")); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want it to run or wait until it is cancelled", err)
			}
		})
	}
	Await(t, "a full queue", func() bool {
		brief, stop := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer stop()
		_, err := s.engine.Run(brief, guardtest.Unchecked(s.Dialect, "SELECT 7"))
		return errors.Is(err, context.DeadlineExceeded)
	})
	if s.Running != nil && s.Running(t, "queued_marker") > 8 {
		t.Error("more than eight queries run at once")
	}
	cancel()
	crowd.Wait()
	s.awaitRunning(t, "queued_marker", 0)
	if got := Rows(t, s.engine, "SELECT 7"); got != "7" {
		t.Errorf("the next query gave %s", got)
	}
}

// NotOpened checks that no method of an engine's zero value panics, and that each which reads gives an error.
func NotOpened(t *testing.T, e sqlguard.Engine) {
	t.Helper()
	engine := reflect.ValueOf(e)
	args := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(guardtest.Unchecked(e.Dialect(), "SELECT 1"))}
	for _, name := range []string{"Run", "Tables", "Estimate", "Schemas", "Warnings", "Close"} {
		method := engine.MethodByName(name)
		if !method.IsValid() {
			continue
		}
		if out := method.Call(args[:method.Type().NumIn()]); len(out) == 2 {
			if err, _ := out[1].Interface().(error); !errors.Is(err, sqlguard.ErrUnavailable) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}
