//go:build cgo

package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"os"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
	"github.com/readbackgo/readback-go/sqlguard/sqlite/internal/native"
)

const maxLength = 1 << 20

// connLimits lowers SQLite's own limits.
var connLimits = map[int]int{
	sqlite3.SQLITE_LIMIT_ATTACHED:       0, // also stops VACUUM INTO
	sqlite3.SQLITE_LIMIT_LENGTH:         maxLength,
	sqlite3.SQLITE_LIMIT_SQL_LENGTH:     maxLength,
	sqlite3.SQLITE_LIMIT_WORKER_THREADS: 0, // a budget is one thread's
}

// lengthLimit returns the longest value that a compiled statement may handle.
// SQLite looks for an interrupt only in loops, and each instruction between two
// may read a whole value. So the larger the program, the shorter its values.
// And a result row is copied whole, before the limit on a result sees it.
func lengthLimit(programSize, columns int) int {
	const fullLengthUpTo, maxRow = 32 << 10, 64 << 20
	return min(int(maxLength*fullLengthUpTo/int64(max(programSize, fullLengthUpTo))), maxRow/max(columns, 1))
}

type connector struct {
	path, uri string
	memory    int64
}

func (connector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

func (k connector) Connect(context.Context) (driver.Conn, error) {
	info, err := os.Stat(k.path) // before it is opened, so that a file that replaces it is noticed
	if err != nil {
		return nil, err
	}
	file := fileState{path: k.path, info: info}
	c, err := k.connect(file, k.uri)
	// To read a file in WAL mode, SQLite makes two more beside it. Where it cannot, and
	// there is no log to miss, it can read the file as one that never changes.
	failure, _ := errors.AsType[sqlite3.Error](err)
	if file.frozen = failure.Code == sqlite3.ErrCantOpen || failure.Code == sqlite3.ErrReadonly; file.frozen && file.isWhole() {
		return k.connect(file, k.uri+"&immutable=1")
	}
	return c, err
}

func (k connector) connect(file fileState, uri string) (driver.Conn, error) {
	// The rest of the memory is for the copies that Go makes of the rows.
	c := &conn{file: file, budget: native.Budget{Memory: k.memory / 2, Disk: k.memory - 1}}
	var err error
	c.handle, err = native.Open(c.budget, func() error {
		opened, err := k.Driver().Open(uri + "&vfs=" + native.VFS)
		if err != nil {
			return err
		}
		c.SQLiteConn = opened.(*sqlite3.SQLiteConn)
		return c.lockDown()
	})
	if err != nil {
		if c.SQLiteConn != nil {
			c.Close()
		}
		return nil, err
	}
	return c, nil
}

// A conn is a locked-down connection.
type conn struct {
	*sqlite3.SQLiteConn
	file   fileState
	handle native.Conn
	budget native.Budget

	shadows       map[string]bool // by name, in lower case
	schemaVersion string          // that shadows was made for

	readingSchema bool // the statement is this package's own
	running       bool // it is compiled, so what is compiled now is a virtual table's own
	sawSelect     bool // the authorizer was asked about a SELECT
}

// ResetSession has the pool replace a connection to a file that is no longer at its path.
func (c *conn) ResetSession(context.Context) error {
	if !c.file.isCurrent() {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) lockDown() error {
	if err := registerMath(c.SQLiteConn); err != nil {
		return err
	}
	// This fails if the file is no database.
	if _, err := c.Exec("SELECT 1 FROM sqlite_schema LIMIT 0", nil); err != nil {
		return err
	}
	for limit, value := range connLimits {
		c.SetLimit(limit, value)
	}
	c.RegisterAuthorizer(func(action int, first, second, _ string) int {
		c.sawSelect = c.sawSelect || action == sqlite3.SQLITE_SELECT
		if c.readingSchema || c.permitted(action, first, second) {
			return sqlite3.SQLITE_OK
		}
		return sqlite3.SQLITE_DENY
	})
	return nil
}

// withinBudget calls work, and blames the statement if it needs more than the budget.
func (c *conn) withinBudget(ctx context.Context, work func() error) error {
	err := native.Run(ctx, c.budget, work)
	if c.file.frozen && !c.file.isCurrent() {
		return errChanged
	}
	if errors.Is(err, native.ErrMemory) || errors.Is(err, native.ErrDisk) {
		return backend.Fault(err.Error() + ": the statement holds too much at once; filter or aggregate sooner")
	}
	return err
}

// actionRecursive is SQLITE_RECURSIVE, which the driver does not name.
const actionRecursive = 33

// permitted is the authorizer. What first and second hold depends on the action.
func (c *conn) permitted(action int, first, second string) bool {
	switch action {
	case sqlite3.SQLITE_SELECT, actionRecursive:
		return true
	case sqlite3.SQLITE_READ:
		return !hasAnyPrefix(first, "sqlite_", "pragma_") && (c.running || !c.shadows[strings.ToLower(first)])
	case sqlite3.SQLITE_PRAGMA:
		return c.running && first == "data_version" // which FTS5 asks
	case sqlite3.SQLITE_FUNCTION:
		// These reach past the data: to the build, the process or its files.
		return !hasAnyPrefix(second, "sqlite_", "load_extension", "fts3_tokenizer", "auth")
	}
	return false
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			return true
		}
	}
	return false
}

// isOutage reports whether the same statement might work another time.
func isOutage(err error) bool {
	var failure sqlite3.Error
	if !errors.As(err, &failure) {
		return !backend.IsFault(err)
	}
	switch failure.Code {
	case sqlite3.ErrBusy, sqlite3.ErrLocked, sqlite3.ErrNomem, sqlite3.ErrInterrupt, sqlite3.ErrIoErr,
		sqlite3.ErrCorrupt, sqlite3.ErrFull, sqlite3.ErrCantOpen, sqlite3.ErrProtocol:
		return true
	}
	return false
}
