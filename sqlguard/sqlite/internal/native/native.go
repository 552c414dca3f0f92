package native

// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"unsafe"

	_ "github.com/mattn/go-sqlite3" // links SQLite
)

// VFS is the file system that a connection must name for its temporary files to be metered.
const VFS = "readback"

// The errors of work that used up its [Budget].
var (
	ErrMemory = errors.New("out of memory")
	ErrDisk   = errors.New("out of room for temporary files")
)

var errNotMetered = errors.New("SQLite's memory cannot be bounded: the program replaced its allocator, or started it before main")

// A Budget is how many bytes one piece of work may hold at once.
type Budget struct{ Memory, Disk int64 }

// Run calls work, whose calls into SQLite fail once they exceed b or ctx ends.
// It must make them on its own goroutine.
func Run(ctx context.Context, b Budget, work func() error) error {
	return run(ctx, b, func(*C.readback_budget) error { return work() })
}

func run(ctx context.Context, b Budget, work func(*C.readback_budget) error) error {
	budget := &C.readback_budget{memory: C.int64_t(b.Memory), disk: C.int64_t(b.Disk)}
	var pinner runtime.Pinner
	pinner.Pin(budget)
	defer pinner.Unpin()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.readback_enter(budget)
	defer C.readback_enter(nil)
	defer context.AfterFunc(ctx, func() { C.readback_stop(budget) })()

	// Some functions give NULL when an allocation fails, so work's own word is not enough.
	switch err := work(budget); {
	case ctx.Err() != nil:
		return ctx.Err()
	case budget.out_of_memory != 0:
		return ErrMemory
	case budget.out_of_disk != 0:
		return ErrDisk
	default:
		return err
	}
}

// Charge counts bytes of Go's memory against the budget of the current [Run], and
// reports whether they fit. A negative number gives them back.
func Charge(bytes int) bool { return C.readback_charge(C.int64_t(bytes)) != 0 }

// A Conn is SQLite's handle of a connection. It is valid until the driver closes that.
type Conn struct{ db *C.sqlite3 }

var registerVFS = sync.OnceValue(func() C.int { return C.readback_register_vfs() })

// Open calls open, which must open one connection through the driver, and sets that up.
func Open(b Budget, open func() error) (c Conn, err error) {
	err = run(context.Background(), b, func(budget *C.readback_budget) error {
		if registerVFS() != C.SQLITE_OK || C.readback_expect_open() != C.SQLITE_OK {
			return errors.New("SQLite could not be set up")
		}
		if err := open(); err != nil {
			return err
		}
		if c.db = budget.opened; c.db == nil || budget.metered == 0 {
			return errNotMetered
		}
		return nil
	})
	return c, err
}

// Newest describes the statement that was prepared last, which must still be open.
func (c Conn) Newest() (programSize, columns int) {
	stmt := C.sqlite3_next_stmt(c.db, nil)
	return int(C.sqlite3_stmt_status(stmt, C.SQLITE_STMTSTATUS_MEMUSED, 0)), int(C.sqlite3_column_count(stmt))
}

//export readbackFullTextSQL
func readbackFullTextSQL(argc C.int, argv, declaration, scan **C.char) C.int {
	var args []string
	for _, arg := range unsafe.Slice(argv, argc) {
		args = append(args, C.GoString(arg))
	}
	// The module and the database come before the table's name.
	table, ok := parseFullText(args[2], args[3:])
	if !ok {
		return 0
	}
	*declaration, *scan = C.CString(table.declaration()), C.CString(table.scan())
	return 1
}
