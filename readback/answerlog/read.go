package answerlog

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

// pageSize bounds a read, so that no connection is held while the caller works on an entry.
const pageSize = 128

// A Filter narrows a listing. The zero Filter gives every entry, newest first.
type Filter struct {
	// KeyPrefix is a key, or the start of one.
	KeyPrefix string
	Outcome   readback.Outcome
	// Since is inclusive, and Before exclusive.
	Since, Before time.Time
	OldestFirst   bool
}

// Get returns one of a viewer's entries, or [ErrNotFound].
func (l *Log) Get(ctx context.Context, viewer readback.Viewer, key string) (Entry, error) {
	for e, err := range l.List(ctx, viewer, Filter{KeyPrefix: key}) {
		if err != nil || e.Key == key {
			return e, err
		}
		break
	}
	return Entry{}, ErrNotFound
}

// List yields a viewer's entries. Leave the loop when you have enough. An entry
// that cannot be read yields an error, and the listing goes on.
func (l *Log) List(ctx context.Context, viewer readback.Viewer, f Filter) iter.Seq2[Entry, error] {
	var own conditions
	own.add("viewer = ?", viewerDigest(viewer))
	return func(yield func(Entry, error) bool) {
		l.scan(ctx, own, f, func(e Entry, err error) bool { return yield(e.forReader(), err) })
	}
}

// Audit is [Log.List] over every viewer's entries, with the numbers that were
// rejected. It is for operators: never serve it to a viewer.
func (l *Log) Audit(ctx context.Context, f Filter) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) { l.scan(ctx, conditions{}, f, yield) }
}

type row struct {
	key, at string
	entry   []byte
}

func (l *Log) scan(ctx context.Context, where conditions, f Filter, yield func(Entry, error) bool) {
	if strings.Trim(f.KeyPrefix, "0123456789abcdef") != "" {
		return
	}
	where.narrow(f)
	order, after := " ORDER BY answered_at DESC, key DESC", "(answered_at, key) < (?, ?)"
	if f.OldestFirst {
		order, after = " ORDER BY answered_at, key", "(answered_at, key) > (?, ?)"
	}
	for next := where; ; {
		page, err := l.page(ctx, next, order)
		if err != nil {
			yield(Entry{}, fmt.Errorf("answerlog: %w", err))
			return
		}
		for _, r := range page {
			if !yield(decode(r.key, r.entry)) {
				return
			}
		}
		if len(page) < pageSize {
			return
		}
		next = where
		next.add(after, page[pageSize-1].at, page[pageSize-1].key)
	}
}

func (l *Log) page(ctx context.Context, where conditions, order string) ([]row, error) {
	if err := l.enter(ctx); err != nil {
		return nil, err
	}
	defer l.queue.Leave()
	query := "SELECT key, answered_at, entry FROM readback_answers WHERE 1 = 1" + where.sql + order + " LIMIT " + strconv.Itoa(pageSize)
	rows, err := l.db.QueryContext(ctx, query, where.args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var page []row
	for rows.Next() {
		var r row
		if err := rows.Scan(&r.key, &r.at, &r.entry); err != nil {
			return nil, err
		}
		page = append(page, r)
	}
	return page, rows.Err()
}

// conditions is a WHERE clause with numbered parameters. A copy may be added to.
type conditions struct {
	sql  string
	args []any
}

func (c *conditions) add(condition string, args ...string) {
	for _, arg := range args {
		c.args = append(c.args[:len(c.args):len(c.args)], arg)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(c.args)), 1)
	}
	c.sql += " AND " + condition
}

func (c *conditions) narrow(f Filter) {
	if f.KeyPrefix != "" {
		c.add("key >= ? AND key < ?", f.KeyPrefix, f.KeyPrefix+"g") // keys are hexadecimal
	}
	if f.Outcome != "" {
		c.add("outcome = ?", string(f.Outcome))
	}
	if !f.Since.IsZero() {
		c.add("answered_at >= ?", instant(f.Since))
	}
	if !f.Before.IsZero() {
		c.add("answered_at < ?", instant(f.Before))
	}
}
