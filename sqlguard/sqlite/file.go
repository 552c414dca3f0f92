//go:build cgo

package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A fileState is a database file as a connection found it.
type fileState struct {
	path string
	info fs.FileInfo
	// frozen means that SQLite was told that the file never changes, and so takes no locks on it.
	frozen bool
}

var errChanged = errors.New("the file was written while it was being read")

// isCurrent reports whether the connection still sees what the path holds.
func (f fileState) isCurrent() bool {
	now, err := os.Stat(f.path)
	if err != nil || !os.SameFile(f.info, now) {
		return false
	}
	return !f.frozen || now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime()) && f.isWhole()
}

// isWhole reports whether no transaction lies in a file beside the database.
func (f fileState) isWhole() bool {
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return false
	}
	for _, suffix := range []string{"-wal", "-journal"} {
		if info, err := os.Stat(path + suffix); !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0) {
			return false
		}
	}
	return true
}
