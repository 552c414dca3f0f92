// Package parquet lets package csvdata read Parquet files:
//
//	csvdata.Open(ctx, "sales.parquet", csvdata.Options{Formats: []csvdata.Format{parquet.Format}})
//
// The fields of a struct become columns such as address_city. Lists and maps are
// left out, with a note. In an error or note, the line is the row's number.
//
// The rows are copied into SQLite. To query large files where they lie, use package sqlguard/duckdb.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

// Format goes in csvdata.Options.Formats.
func Format() datafile.Format {
	return datafile.Format{Extensions: []string{".parquet"}, Magic: "PAR1", Read: read}
}

// The library's own errors may quote a value.
var errUnreadable = errors.New("the Parquet file is damaged, cut short or encrypted")

// guarded calls the library, which panics at some kinds of damage.
func guarded(call func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errUnreadable
		}
	}()
	if call() != nil {
		return errUnreadable
	}
	return nil
}

type table struct {
	file    *parquet.File
	columns []column // one for each leaf of the schema
	width   int
}

type column struct {
	index int // in the row
	read  cellReader
}

func read(_ context.Context, source *io.SectionReader) ([]datafile.Table, error) {
	t := &table{}
	out := datafile.Table{EachRow: t.eachRow}
	err := guarded(func() (err error) {
		if t.file, err = parquet.OpenFile(source, source.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		for _, path := range t.file.Schema().Columns() {
			leaf, _ := t.file.Schema().Lookup(path...)
			c := column{len(out.Columns), readerOf(leaf.Node.Type())}
			if leaf.MaxRepetitionLevel > 0 || c.read == nil {
				c.read = nil
				out.Notes = append(out.Notes, fmt.Sprintf("lists, maps and values of unknown types in the column %q were left out", path[0]))
			} else {
				out.Columns = append(out.Columns, strings.Join(path, "_"))
			}
			t.columns = append(t.columns, c)
		}
		return nil
	})
	if t.width = len(out.Columns); err == nil && t.width == 0 {
		err = errors.New("the file has no column of plain values")
	}
	out.Notes = slices.Compact(out.Notes)
	return []datafile.Table{out}, err
}

func (t *table) eachRow(visit func(datafile.Row) error) error {
	row := datafile.Row{Cells: make([]string, t.width), Types: make([]datafile.Type, t.width)}
	for _, group := range t.file.RowGroups() {
		if err := t.eachRowOf(group, &row, visit); err != nil {
			return err
		}
	}
	if int64(row.Line) != t.file.NumRows() {
		return errUnreadable
	}
	return nil
}

func (t *table) eachRowOf(group parquet.RowGroup, row *datafile.Row, visit func(datafile.Row) error) error {
	var rows parquet.Rows
	if err := guarded(func() error { rows = group.Rows(); return nil }); err != nil {
		return err
	}
	defer rows.Close()
	batch := make([]parquet.Row, 64)
	for more := true; more; {
		n := 0
		err := guarded(func() (err error) {
			if n, err = rows.ReadRows(batch); errors.Is(err, io.EOF) || err == nil && n == 0 {
				more, err = false, nil
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, values := range batch[:n] {
			if err := guarded(func() error { t.fill(row, values); return nil }); err != nil {
				return err
			}
			if err := visit(*row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *table) fill(row *datafile.Row, values parquet.Row) {
	row.Line++
	row.Done = float64(row.Line) / float64(t.file.NumRows())
	clear(row.Cells)
	clear(row.Types)
	for _, v := range values {
		if c := t.columns[v.Column()]; c.read != nil && !v.IsNull() {
			row.Cells[c.index], row.Types[c.index] = c.read(v)
		}
	}
}
