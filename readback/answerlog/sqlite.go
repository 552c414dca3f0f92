package answerlog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	_ "github.com/mattn/go-sqlite3" // the default store

	"github.com/readbackgo/readback-go/internal/queue"
)

// lockWait is how long a write waits for another process.
const lockWait = 10 * time.Second

var sqliteDialect = dialect{
	migrations: [][]string{firstSchema("TEXT", "TEXT", "TEXT")},
	hasLog:     `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'readback_log_version'`,
}

// Open opens the log in a SQLite file, and makes the file, readable by its owner
// alone, if there is none. A database that holds something else is [ErrNotALog].
// It needs cgo.
func Open(ctx context.Context, path string, options ...Option) (*Log, error) {
	l := newLog(sqliteDialect, options)
	if err := l.openFile(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the answer log %s: %w", path, err), l.Close())
	}
	return l, nil
}

func (l *Log) openFile(ctx context.Context, path string) error {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && !l.readOnly {
		err = createPrivate(path)
	}
	if err != nil {
		return err
	}
	uri, err := l.fileURI(path)
	if err != nil {
		return err
	}
	if l.db, err = sql.Open("sqlite3", uri); err != nil {
		return err
	}
	l.file, l.queue = new(logFile), queue.New(1)
	// Writers then queue in Go, where they heed their contexts, and not on SQLite's lock.
	l.db.SetMaxOpenConns(1)
	if err := l.refuseOtherData(ctx); err != nil {
		return err
	}
	if err := l.prepare(ctx); err != nil || l.readOnly {
		return err
	}
	if err := l.useWAL(ctx); err != nil {
		return err
	}
	return l.file.watch(ctx, l.db)
}

// A logFile is the files that a commit goes to. SQLite goes on writing to one that was deleted.
type logFile struct{ opened map[string]fs.FileInfo }

func (f *logFile) watch(ctx context.Context, db *sql.DB) error {
	// SQLite's name for the file has its links resolved. The read opens the write-ahead log.
	var path string
	err := db.QueryRowContext(ctx, `SELECT file FROM pragma_database_list, readback_log_version WHERE name = 'main'`).Scan(&path)
	if err != nil {
		return err
	}
	f.opened = map[string]fs.FileInfo{}
	for _, name := range []string{path, path + "-wal"} {
		if f.opened[name], err = os.Stat(name); err != nil {
			return err
		}
	}
	return nil
}

// stillThere returns an error if a file no longer has its name.
func (f *logFile) stillThere() error {
	if f == nil {
		return nil
	}
	for name, opened := range f.opened {
		if now, err := os.Stat(name); err != nil || !os.SameFile(opened, now) {
			return fmt.Errorf("%s was deleted or moved while the log was open; open the log again", name)
		}
	}
	return nil
}

// createPrivate never opens a file that exists: closing it would drop the locks
// that SQLite holds on it in this process.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func (l *Log) fileURI(path string) (string, error) {
	path, err := filepath.Abs(path)
	query := url.Values{
		"mode": {"rw"}, "_synchronous": {"FULL"}, "_txlock": {"immediate"}, "_secure_delete": {"on"},
		"_busy_timeout": {strconv.FormatInt(lockWait.Milliseconds(), 10)},
	}
	if l.readOnly {
		query.Set("mode", "ro")
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return uri.String(), err
}

// refuseOtherData keeps the log out of a warehouse, where a query could read every viewer's answers.
func (l *Log) refuseOtherData(ctx context.Context) error {
	const query = `SELECT count(*) > 0 AND sum(name = 'readback_log_version') = 0 FROM sqlite_schema`
	var other bool
	if err := l.db.QueryRowContext(ctx, query).Scan(&other); err != nil || !other {
		return err
	}
	return ErrNotALog
}

// useWAL lets another process read while this one writes. SQLite does not wait
// for the lock that the switch needs.
func (l *Log) useWAL(ctx context.Context) error {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(10 * time.Millisecond) {
		_, err := l.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if err == nil || !strings.Contains(err.Error(), "locked") || time.Now().After(deadline) {
			return err
		}
	}
}
