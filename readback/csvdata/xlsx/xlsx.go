// Package xlsx lets package csvdata read Excel workbooks:
//
//	csvdata.Open(ctx, "sales.xlsx", csvdata.Options{Formats: []csvdata.Format{xlsx.Format}})
//
// A workbook with one sheet of data is a table named after the file. With
// several, each is a table such as sales_March. Hidden sheets are left out.
//
// A number is the value that the cell holds, however it is shown, and a formula
// is the result that was saved with it. A workbook is read in memory, and may
// unpack to 64 MiB.
package xlsx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

const (
	maxUnpacked = 64 << 20
	maxCells    = 5_000_000 // a few far-flung cells make a vast sheet
)

var errTooLarge = errors.New("the workbook is too large to read in memory; save it as CSV")

// Format goes in csvdata.Options.Formats.
func Format() datafile.Format {
	return datafile.Format{Extensions: []string{".xlsx", ".xlsm"}, Magic: "PK\x03\x04", Read: read}
}

// The library's own errors may quote a cell.
var errUnreadable = errors.New("this is a damaged Excel workbook, or another kind of zip archive; save it as .xlsx or CSV")

func read(ctx context.Context, file *io.SectionReader) (tables []datafile.Table, err error) {
	defer func() {
		if recover() != nil {
			tables, err = nil, errUnreadable
		}
	}()
	if err := checkSize(file); err != nil {
		return nil, err
	}
	// With the limits equal, the library writes no temporary files.
	f, err := excelize.OpenReader(file, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, errUnreadable
	}
	defer f.Close()
	properties, err := f.GetWorkbookProps()
	if err != nil || f.SheetCount == 0 {
		return nil, errUnreadable
	}
	book := workbook{File: f, from1904: properties.Date1904 != nil && *properties.Date1904, formats: map[int]numberFormat{}}
	var notes []string
	var wide []int // the tables with more than one column
	for _, name := range f.GetSheetList() {
		if visible, _ := f.GetSheetVisible(name); !visible {
			notes = append(notes, fmt.Sprintf("the hidden sheet %q was left out", name))
			continue
		}
		rows, err := book.readSheet(ctx, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(rows, func(r datafile.Row) bool { return len(r.Cells) > 1 }) {
			wide = append(wide, len(tables))
		}
		if len(rows) > 0 {
			tables = append(tables, datafile.Table{Name: name, EachRow: eachRow(rows)})
		}
	}
	if len(tables) == 0 {
		return nil, errors.New("the workbook is empty, but for any hidden sheets")
	}
	if len(wide) == 1 {
		tables[wide[0]].Main = true
	}
	tables[0].Notes = notes
	return tables, nil
}

func checkSize(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errUnreadable
	}
	left := uint64(maxUnpacked)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return errTooLarge
		}
		left -= part.UncompressedSize64
	}
	return nil
}

// eachRow visits rows padded to one width, as a spreadsheet would save them in CSV.
func eachRow(rows []datafile.Row) func(func(datafile.Row) error) error {
	width := len(slices.MaxFunc(rows, func(a, b datafile.Row) int { return len(a.Cells) - len(b.Cells) }).Cells)
	return func(visit func(datafile.Row) error) error {
		cells := make([]string, width)
		for i, row := range rows {
			clear(cells[copy(cells, row.Cells):])
			row.Cells, row.Done = cells, float64(i)/float64(len(rows))
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	}
}
