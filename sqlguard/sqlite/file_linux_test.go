package sqlite_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/conformance"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAReplacedFileIsReadAfresh(t *testing.T) {
	dir := t.TempDir()
	path, next := filepath.Join(dir, "a.db"), filepath.Join(dir, "b.db")
	createFile(t, path, "CREATE TABLE t AS SELECT 1 AS n").Close()
	createFile(t, next, "CREATE TABLE t AS SELECT 2 AS n").Close()
	e := openFile(t, path, sqlguard.Limits{})
	before := conformance.Rows(t, e, "SELECT n FROM t")
	must(t, os.Rename(next, path))
	if after := conformance.Rows(t, e, "SELECT n FROM t"); before != "1" || after != "2" {
		t.Errorf("got %s and then %s", before, after)
	}
}

func TestAnRTreeIsReadOnANewConnection(t *testing.T) {
	e := openScript(t, "CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (7, 1, 2); ANALYZE", sqlguard.Limits{})
	if got := conformance.Rows(t, e, "SELECT id FROM boxes WHERE low < 5"); got != "7" {
		t.Errorf("got %s", got)
	}
}

func TestAWALFileInAReadOnlyFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.db")
	createFile(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 1 AS n").Close()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	readOnly := func(work func()) {
		must(t, os.Chmod(dir, 0o555))
		defer func() { must(t, os.Chmod(dir, 0o755)) }()
		if os.Geteuid() == 0 { // whom no permission binds
			must(t, syscall.Seteuid(65534))
			defer func() { must(t, syscall.Seteuid(0)) }()
		}
		work()
	}
	var e sqlguard.Engine
	read := func(want string) {
		if got := conformance.Rows(t, e, "SELECT sum(n) FROM t"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	readOnly(func() {
		e = openFile(t, path, sqlguard.Limits{})
		read("1")
	})
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Fatalf("the folder was written: %v", entries)
	}
	// The owner writes, and for now its commit is only in the log.
	createFile(t, path, "PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)")
	readOnly(func() { read("3") })
}
