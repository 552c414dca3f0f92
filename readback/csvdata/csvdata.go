// Package csvdata opens data files, as people save them, as a read-only SQLite
// warehouse: one table per file, named after it. It reads CSV, JSON and JSON
// Lines, plain or gzipped; the packages below it add Excel and Parquet. The
// files are only read; the tables live in a temporary file until Close.
//
// It works out the encoding (UTF-8, UTF-16 with a byte-order mark, or
// Windows-1252), the separator (comma, semicolon, tab or bar), where the header
// is, which rows are totals of others, and each column's type:
//
//   - Numbers may have thousands separators, a decimal comma, a currency, unit
//     or scale, or parentheses for a negative. Each reads back with the value
//     that was written, to at least 15 digits.
//   - Dates in the usual spellings become ISO 8601 text, which sorts and compares.
//   - Codes with leading zeros, and everything else, stay text.
//   - An empty cell is NULL, and so is a mark such as "n/a" among numbers or dates.
//
// Nothing is guessed silently. What could be read two ways, such as 01/02/2024
// or 1.234 with nothing else in the file to settle it, is an [Error] that names
// the line and the fix. An odd cell, such as "16a" among numbers, does not stop
// the load: its column is kept as text, and [Warehouse.Run] refuses to sort it
// or compute with it. What was left out or changed, such as a title or a
// subtotal, is a [Note]. Neither quotes a cell, which might be an identifier.
//
// A CSV file may be of any size, with rows of up to 2 MiB and 2,000 columns.
// Like any SQLite engine, the package needs a C compiler.
package csvdata

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/net/html/charset"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
	"github.com/readbackgo/readback-go/readback/internal/scratch"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
	"github.com/readbackgo/readback-go/units"
)

// Options settle what a file leaves open. The zero value suits most files.
type Options struct {
	// Decimal is the decimal mark, '.' or ',', of columns whose own values do
	// not show it.
	Decimal rune
	// Dates is the order of day and month in columns whose own values do not
	// show it.
	Dates DateOrder
	// Text lists columns to keep as written, each "column" or "table.column".
	// They may be sorted as text, and no label in them marks a total.
	Text []string
	// Null lists more words, like "n/a", that mean no value among numbers or dates.
	Null []string
	// Encoding names the encoding of text with no byte-order mark, such as
	// "windows-1251" or "utf-16le". Empty means UTF-8 or Windows-1252.
	Encoding string
	// Formats are the further kinds of file to read: xlsx.Format, parquet.Format.
	Formats []Format
	// Limits bound each query. Zero means the engine's defaults.
	Limits sqlguard.Limits
	// Progress, if set, is called now and then with how much of a file is
	// loaded, from 0 to 1.
	Progress func(file string, done float64)
}

// A Format is a kind of file that needs a library of its own. Each package below this one has one.
type Format func() datafile.Format

// A DateOrder says how to read 01/02/2024.
type DateOrder uint8

// The zero DateOrder leaves the order to the file.
const (
	DayFirst   DateOrder = iota + 1 // 1 February
	MonthFirst                      // 2 January
)

// Causes of an [Error] that an option can remove.
var (
	ErrDecimalMark = errors.New("a number could have a decimal mark or a thousands separator") // set Options.Decimal
	ErrDateOrder   = errors.New("a date could have the day or the month first")                // set Options.Dates
	ErrMixedColumn = errors.New("a value is unlike the rest of its column")                    // mend it, or set Options.Null or Options.Text
	ErrTotalRow    = errors.New("a row seems to be a total of others")                         // remove it, or set Options.Text
	ErrEncoding    = errors.New("the text is not all in one expected encoding")                // save it as UTF-8, or set Options.Encoding
)

// A Place is where in the files something was found.
type Place struct {
	File   string
	Sheet  string // empty unless the file holds several tables
	Line   int    // from 1; 0 for the file as a whole
	Column string // empty for the whole line
}

func (p Place) String() string {
	s := p.File
	if p.Sheet != "" {
		s += fmt.Sprintf(", sheet %q", p.Sheet)
	}
	if p.Line > 0 {
		s += fmt.Sprintf(", line %d", p.Line)
	}
	if p.Column != "" {
		s += fmt.Sprintf(", column %q", p.Column)
	}
	return s
}

// An Error is a file, or a column of one, that cannot be read without guessing.
type Error struct {
	Place Place
	Err   error
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// A Note is a decision that the files' owner should hear of.
type Note struct {
	Place   Place
	Message string
}

func (n Note) String() string { return n.Place.String() + ": " + n.Message }

// A Warehouse is a read-only [sqlguard.Engine] on the loaded tables. It is safe
// for parallel use.
type Warehouse struct {
	engine *scratch.Database
	notes  []Note
	rules  []units.Rule
	doubts []doubt
	guard  *sqlguard.Guard // traces statements for the doubts
	// filled marks the columns that have no NULL, by table and name.
	filled map[[2]string]bool
}

// Open loads a file, or the files of a folder. The caller must close the
// Warehouse. A fault in a file is an *[Error]. In a folder, a file that is not
// CSV and holds no table is left out with a [Note].
func Open(ctx context.Context, path string, opts Options) (*Warehouse, error) {
	if !slices.Contains([]rune{0, '.', ','}, opts.Decimal) || opts.Dates > MonthFirst {
		return nil, errors.New("csvdata: Options.Decimal must be '.' or ',', and Options.Dates DayFirst or MonthFirst")
	}
	if known, _ := charset.Lookup(opts.Encoding); known == nil && opts.Encoding != "" {
		return nil, fmt.Errorf("csvdata: no encoding is named %q; try one such as windows-1251, shift_jis or utf-16le", opts.Encoding)
	}
	w := &Warehouse{filled: map[[2]string]bool{}}
	var err error
	w.engine, err = scratch.Build(ctx, func(tx *sql.Tx) error {
		return newLoader(w, tx, opts).loadPath(ctx, path)
	}, sqlite.WithLimits(opts.Limits))
	if err != nil {
		return nil, err
	}
	tables, err := w.Tables(ctx)
	if err == nil {
		w.guard, err = sqlguard.New(sqlguard.Config{Dialect: w.Dialect(), Schema: tables})
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Notes returns what was left out or changed while loading.
func (w *Warehouse) Notes() []Note { return slices.Clone(w.notes) }

// UnitRules returns the units that cells were written with: percent for 12%,
// eur for 12 €. Add them to the catalog's rules, since the cells now hold bare numbers.
func (w *Warehouse) UnitRules() []units.Rule { return slices.Clone(w.rules) }

// Dialect is SQLite's.
func (w *Warehouse) Dialect() sqlguard.Dialect { return sqlguard.SQLite }

// Tables lists one table for each file or sheet.
func (w *Warehouse) Tables(ctx context.Context) ([]sqlguard.Table, error) {
	tables, err := w.engine.Tables(ctx)
	for _, t := range tables {
		for i, c := range t.Columns {
			t.Columns[i].NotNull = w.filled[[2]string{t.Name, c.Name}]
		}
	}
	return tables, err
}

// Run runs a query that a guard accepted. The error is an *[Error] if an odd
// cell or a row of totals would make the result wrong.
func (w *Warehouse) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	if err := w.checkDoubts(q); err != nil {
		return sqlguard.Result{}, err
	}
	return w.engine.Run(ctx, q)
}

// Close closes the engine and deletes the temporary file.
func (w *Warehouse) Close() error { return w.engine.Close() }
