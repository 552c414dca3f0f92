// Package queue bounds how much work uses a database at once.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// DefaultSize leaves most of PostgreSQL's 100 connections to others.
const DefaultSize = 8

// maxWait keeps work from piling up behind a database that has stalled.
const maxWait = time.Minute

var errBusy = errors.New("other queries kept it busy for a minute")

// A Queue admits a fixed number of callers, in the order of their coming.
type Queue chan struct{}

// New returns a queue that admits size callers at once.
func New(size int) Queue { return make(Queue, size) }

// SizeFor returns the host's own bound on db's connections, or else [DefaultSize].
func SizeFor(db *sql.DB) int {
	if size := db.Stats().MaxOpenConnections; size > 0 {
		return size
	}
	return DefaultSize
}

// Enter waits for a place. After a nil error, the caller must call Leave.
func (q Queue) Enter(ctx context.Context) error {
	select {
	case q <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(maxWait):
		return errBusy
	}
}

// Leave gives up a place.
func (q Queue) Leave() { <-q }
