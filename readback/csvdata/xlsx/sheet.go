package xlsx

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

type workbook struct {
	*excelize.File
	from1904 bool
	formats  map[int]numberFormat // by style
	cells    int
}

// readSheet returns the rows that hold anything.
func (b *workbook) readSheet(ctx context.Context, sheet string) ([]datafile.Row, error) {
	rows, err := b.rawRows(ctx, sheet)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	merged, err := b.GetMergeCells(sheet, true)
	if err != nil {
		return nil, errUnreadable
	}
	// The library would search the merged ranges for every cell.
	if err := b.UnmergeCell(sheet, "A1", "XFD1048576"); err != nil {
		return nil, errUnreadable
	}
	for _, row := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, raw := range row.Cells {
			name, _ := excelize.CoordinatesToCellName(i+1, row.Line) // a bad name fails next
			if row.Cells[i], row.Types[i], err = b.readCell(sheet, name, raw); err != nil {
				return nil, &datafile.LineError{Line: row.Line, Err: errUnreadable}
			}
		}
	}
	for _, m := range merged {
		fillDown(rows, m)
	}
	return rows, nil
}

func (b *workbook) rawRows(ctx context.Context, sheet string) ([]datafile.Row, error) {
	source, err := b.Rows(sheet)
	if err != nil {
		return nil, errUnreadable
	}
	defer source.Close()
	var rows []datafile.Row
	for line := 1; source.Next() && ctx.Err() == nil; line++ {
		cells, err := source.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, &datafile.LineError{Line: line, Err: errUnreadable}
		}
		if b.cells += len(cells); b.cells > maxCells {
			return nil, errTooLarge
		}
		if len(cells) > 0 {
			rows = append(rows, datafile.Row{Line: line, Cells: cells, Types: make([]datafile.Type, len(cells))})
		}
	}
	if source.Error() != nil {
		return nil, errUnreadable
	}
	return rows, ctx.Err()
}

func (b *workbook) readCell(sheet, name, raw string) (string, datafile.Type, error) {
	value, isNumber := parseFinite(raw)
	if raw != "" && !isNumber {
		return raw, datafile.Type{}, nil
	}
	kind, err := b.GetCellType(sheet, name)
	switch {
	case err != nil:
		return "", datafile.Type{}, err
	case kind == excelize.CellTypeBool:
		text, typed := datafile.Bool(raw == "1")
		return text, typed, nil
	case kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset:
		return raw, datafile.Type{}, nil
	case raw == "":
		// A program may save a formula with no result. As text it spoils a sum, where NULL would pass unseen.
		formula, err := b.GetCellFormula(sheet, name)
		if formula != "" {
			formula = "=" + strings.TrimPrefix(formula, "=")
		}
		return formula, datafile.Type{}, err
	}
	format, err := b.formatOf(sheet, name)
	text, typed := format.read(value, raw, b.from1904)
	return text, typed, err
}

func parseFinite(s string) (float64, bool) {
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

func (b *workbook) formatOf(sheet, name string) (numberFormat, error) {
	id, err := b.GetCellStyle(sheet, name)
	format, known := b.formats[id]
	if known || err != nil {
		return format, err
	}
	style, err := b.GetStyle(id)
	if err == nil {
		format = formatOf(style)
	} else if id == 0 { // a workbook need have no styles
		err = nil
	}
	b.formats[id] = format
	return format, err
}

// fillDown gives each row of a merged range its label or date. An amount stays
// in the first, so that it is added once.
func fillDown(rows []datafile.Row, m excelize.MergeCell) {
	column, top, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
	_, bottom, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
	at, found := slices.BinarySearchFunc(rows, top, func(r datafile.Row, line int) int { return r.Line - line })
	if !found || column > len(rows[at].Cells) || rows[at].Types[column-1].Number {
		return
	}
	label := rows[at].Cells[column-1]
	for i := at + 1; i < len(rows) && rows[i].Line <= bottom; i++ {
		row := &rows[i]
		if short := column - len(row.Cells); short > 0 {
			row.Cells = append(row.Cells, make([]string, short)...)
		}
		row.Cells[column-1] = label
	}
}
