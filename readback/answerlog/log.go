package answerlog

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/readbackgo/readback-go/internal/queue"
	"github.com/readbackgo/readback-go/readback"
)

var (
	// ErrNotFound means that the viewer has no entry with that key. It does not
	// tell whether another viewer has.
	ErrNotFound = errors.New("answerlog: no such entry")
	// ErrNotALog means that the database holds no answer log, and that none was made in it.
	ErrNotALog = errors.New("answerlog: the database is not an answer log")
	// ErrVersion means that the log or an entry has a version that this release cannot read.
	ErrVersion = errors.New("answerlog: unknown version")
	// ErrDamaged means that a stored entry cannot be read.
	ErrDamaged = errors.New("answerlog: damaged entry")
)

// A Log is an open answer log. It is safe for parallel use, and several
// processes may open the same one.
type Log struct {
	db      *sql.DB
	dialect dialect
	queue   queue.Queue
	file    *logFile // nil on PostgreSQL
	settings
}

type settings struct{ readOnly bool }

// An Option changes how a log is opened.
type Option func(*settings)

// ReadOnly opens a log that exists, and neither makes, migrates nor writes one.
func ReadOnly() Option { return func(s *settings) { s.readOnly = true } }

func newLog(d dialect, options []Option) *Log {
	l := &Log{dialect: d}
	for _, option := range options {
		option(&l.settings)
	}
	return l
}

// Close closes a log's SQLite file. It leaves the host's PostgreSQL connections open.
func (l *Log) Close() error {
	if l == nil || l.file == nil {
		return nil
	}
	return l.db.Close()
}

// Record commits an answer. Give it to the gate as [readback.Config.OnAnswer].
func (l *Log) Record(ctx context.Context, answer readback.Answer) error {
	e, err := entryOf(answer)
	if err == nil {
		err = l.write(ctx, func(tx *sql.Tx) error { return l.put(ctx, tx, e) })
	}
	if err != nil {
		return fmt.Errorf("answerlog: %w", err)
	}
	return nil
}

// put leaves it to the unique key to tell a retry, so that two at once are still one row.
func (l *Log) put(ctx context.Context, tx *sql.Tx, e Entry) error {
	const (
		insert = `INSERT INTO readback_answers (answered_at, outcome, stamp, entry, key, viewer)
			VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (key) DO NOTHING`
		update = `UPDATE readback_answers SET answered_at = $1, outcome = $2, stamp = $3, entry = $4
			WHERE key = $5 AND viewer = $6`
	)
	if inserted, err := store(ctx, tx, insert, e); inserted || err != nil {
		return err
	}
	var data []byte
	err := tx.QueryRowContext(ctx, `SELECT entry FROM readback_answers WHERE key = $1`+l.dialect.lockRow, e.Key).Scan(&data)
	if err != nil {
		return err
	}
	first, err := decode(e.Key, data)
	if err != nil {
		return err
	}
	updated, err := store(ctx, tx, update, first.retried(e.Answer))
	if err == nil && !updated {
		return fmt.Errorf("%w: %s", ErrDamaged, e.Key)
	}
	return err
}

func store(ctx context.Context, tx *sql.Tx, statement string, e Entry) (bool, error) {
	data, err := json.Marshal(e)
	if err != nil {
		return false, err
	}
	result, err := tx.ExecContext(ctx, statement, instant(e.At), string(e.Outcome), string(e.Stamp), string(data), e.Key, e.ViewerDigest)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n == 1, err
}

// Prune deletes the entries that were last answered before a time, and counts them.
func (l *Log) Prune(ctx context.Context, before time.Time) (int64, error) {
	var n int64
	err := l.write(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `DELETE FROM readback_answers WHERE answered_at < $1`, instant(before))
		if err == nil {
			n, err = result.RowsAffected()
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("answerlog: %w", err)
	}
	return n, nil
}

// write runs change in a transaction that is on disk when write returns.
func (l *Log) write(ctx context.Context, change func(*sql.Tx) error) error {
	if err := l.enter(ctx); err != nil {
		return err
	}
	defer l.queue.Leave()
	if l.readOnly {
		return fmt.Errorf("%w: the log was opened read-only", readback.ErrConfig)
	}
	tx, err := l.db.BeginTx(ctx, &sql.TxOptions{Isolation: l.dialect.isolation})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing is left to undo after a commit
	if l.dialect.makeDurable != "" {
		if _, err := tx.ExecContext(ctx, l.dialect.makeDurable); err != nil {
			return err
		}
	}
	if err := change(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	return l.file.stillThere()
}

// enter waits for a place in the queue.
func (l *Log) enter(ctx context.Context) error {
	if l == nil || l.queue == nil {
		return fmt.Errorf("%w: the log did not come from Open", readback.ErrConfig)
	}
	return l.queue.Enter(ctx)
}

// instant has a fixed width, so that SQLite's order of the text is the order in time.
func instant(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }
