// Package datafile is what a file format hands to the loader of package
// csvdata: tables of rows of text. It also reads JSON records as such a table.
package datafile

import (
	"context"
	"fmt"
	"io"
)

// A Format reads one kind of file.
type Format struct {
	Extensions []string // in lower case, as ".xlsx"; they pick files out of a folder
	Magic      string   // the first bytes of every such file; if empty, the extension decides
	Read       func(context.Context, *io.SectionReader) ([]Table, error)
}

// A Table is a file, or one sheet of it.
type Table struct {
	Name string // tells it from the file's other tables
	Main bool   // the others are only covers and lists, so this one goes by the file's name
	// Columns is nil where the header is one of the rows, as in a spreadsheet.
	Columns []string
	// EachRow visits the rows from the first, and stops at an error. A row is
	// valid until the next, and visit may change it.
	EachRow func(visit func(Row) error) error
	Notes   []string // what was left out
}

// A Row holds each cell as text, which is empty for no value.
type Row struct {
	Line  int     // from 1
	Done  float64 // how much of the table has been read, from 0 to 1
	Cells []string
	Types []Type // one for each cell, or nil in a format that has only text
}

// A Type is what a format knows of a cell. The zero Type is text that a person
// may have typed, which the loader interprets.
type Type struct {
	Number bool   // the cell is a number with a decimal point, as JSON writes one
	Unit   string // of that number, if known
}

// Bool returns a truth value as SQLite has it.
func Bool(b bool) (string, Type) {
	if b {
		return "1", Type{Number: true}
	}
	return "0", Type{Number: true}
}

// MaxColumns is as many as SQLite allows a table.
const MaxColumns = 2000

// A LineError is a fault on one line of a file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }
