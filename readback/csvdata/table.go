package csvdata

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
	"github.com/readbackgo/readback-go/units"
)

const (
	// More rows than this below a table are no remarks.
	maxRemarks    = 100
	rowsPerReport = 4096
)

// A table is read twice, to learn its columns and then to store them, so that
// its size does not matter.
type table struct {
	place           Place
	name            string
	source          datafile.Table
	csv             *csvFile // nil for another format
	assumedEncoding bool
	opts            Options

	header  header
	columns []*column
	rows    int          // of data
	leftOut map[int]bool // totals and remarks, by ordinal
	notes   []Note
	doubts  []doubt
}

func (t *table) at(line int, column string) Place {
	return Place{File: t.place.File, Sheet: t.place.Sheet, Line: line, Column: column}
}

func (t *table) errorf(line int, column, format string, args ...any) error {
	return &Error{t.at(line, column), fmt.Errorf(format, args...)}
}

func (t *table) notef(line int, column, format string, args ...any) {
	t.notes = append(t.notes, Note{t.at(line, column), fmt.Sprintf(format, args...)})
}

// isSheet reports whether people laid the rows out, with a header and perhaps titles and remarks.
func (t *table) isSheet() bool { return t.source.Columns == nil }

// read learns all that store needs.
func (t *table) read(ctx context.Context) error {
	if err := t.readHeader(); err != nil {
		return err
	}
	if len(t.header.names) > datafile.MaxColumns {
		return t.errorf(t.header.lastLine(), "", "the table has more than 2,000 columns")
	}
	notes := len(t.notes)
	err := t.survey(ctx)
	if errors.Is(err, csv.ErrBareQuote) {
		t.csv.looseQuotes, t.notes = true, t.notes[:notes] // as in: 5" disk
		err = t.survey(ctx)
	}
	if err != nil {
		return err
	}
	return t.settleColumns()
}

func (t *table) readHeader() error {
	if !t.isSheet() {
		for _, name := range t.source.Columns {
			t.header.names = append(t.header.names, clean(name))
		}
		return nil
	}
	head, err := t.head()
	if err != nil {
		return err
	}
	if err = t.findHeader(head); t.csv != nil {
		t.csv.firstLine = t.header.lastLine()
	}
	return err
}

var errEnoughRows = errors.New("enough rows")

func (t *table) head() ([]record, error) {
	if t.csv != nil {
		return t.csv.sniff()
	}
	var rows []record
	var tidy tidier
	err := t.source.EachRow(func(row datafile.Row) error {
		if r := tidy.record(row); !r.isDecoration() {
			rows = append(rows, r.clone())
		}
		if len(rows) == headRows {
			return errEnoughRows
		}
		return nil
	})
	if errors.Is(err, errEnoughRows) {
		err = nil
	}
	return rows, err
}

// eachRow visits the rows below the header that hold anything. The pass, 0 or 1, is for progress.
func (t *table) eachRow(ctx context.Context, pass float64, visit func(record) error) error {
	tidy, headerLine := tidier{assumedEncoding: t.assumedEncoding}, t.header.lastLine()
	return t.source.EachRow(func(row datafile.Row) error {
		if tidy.count%rowsPerReport == 0 {
			t.progress((pass + row.Done) / 2)
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		switch r := tidy.record(row); {
		case r.garbled:
			return t.errorf(r.line, "", "%w", ErrEncoding)
		case r.line <= headerLine, t.isSheet() && r.isDecoration():
			return nil
		default:
			return visit(r)
		}
	})
}

func (t *table) progress(done float64) {
	if t.opts.Progress != nil {
		t.opts.Progress(t.place.File, done)
	}
}

// isAside reports whether a row among the data is a comment, or the header again.
func (t *table) isAside(r record) bool {
	return t.isSheet() && (r.isComment(len(t.header.names)) || t.header.isRepeatedBy(r))
}

// survey shows each column its cells. Rows that may be remarks wait until more
// data follows them, and rows that may be totals until the file ends.
func (t *table) survey(ctx context.Context) error {
	t.nameColumns()
	t.rows, t.leftOut = 0, map[int]bool{}
	var (
		remarks []record
		asides  tally
		totals  = totalFinder{columns: t.columns}
		width   = countFunc(t.header.names, isFilled)
	)
	err := t.eachRow(ctx, 0, func(r record) error {
		switch {
		case t.isAside(r):
			asides.add(r.line)
			return nil
		case t.isSheet() && len(remarks) < maxRemarks && r.isFootnote(width, len(remarks) > 0):
			remarks = append(remarks, r.clone())
			return nil
		}
		if err := t.observe(remarks...); err != nil {
			return err
		}
		if remarks = nil; totals.hold(r, t.rows) {
			return nil
		}
		return t.observe(r)
	})
	if err != nil {
		return err
	}
	if asides.n > 0 {
		t.notef(asides.line, "", "%s left out, as comments or the header repeated", plural(asides.n, "row was", "rows were"))
	}
	if err := t.settleTotals(&totals); err != nil {
		return err
	}
	t.leaveOut(remarks, "as remarks below the table")
	return nil
}

func (t *table) leaveOut(rows []record, why string) {
	for _, r := range rows {
		t.leftOut[r.ordinal] = true
	}
	if len(rows) > 0 {
		t.notef(rows[0].line, "", "%s left out, %s", plural(len(rows), "row was", "rows were"), why)
	}
}

func (t *table) observe(rows ...record) error {
	for _, r := range rows {
		if err := t.checkWidth(r); err != nil {
			return err
		}
		for _, c := range t.columns {
			c.observe(r.cell(c.index), r.typeOf(c.index), r.line)
		}
		t.rows++
	}
	return nil
}

func (t *table) checkWidth(r record) error {
	names := t.header.names
	shared := min(len(names), len(r.cells))
	if slices.ContainsFunc(r.cells[shared:], isFilled) || slices.ContainsFunc(names[shared:], isFilled) {
		return t.errorf(r.line, "", "the row has %s, but the header on line %d has %d; a cell that holds the separator needs quotes",
			plural(len(r.cells), "cell", "cells"), t.header.lastLine(), len(names))
	}
	return nil
}

func (t *table) nameColumns() {
	t.columns = nil
	taken := map[string]bool{}
	for i, written := range t.header.names {
		base := strings.Join(strings.Fields(written), " ")
		if base == "" {
			base = fmt.Sprintf("column_%d", i+1)
		}
		name := base
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		if name != base {
			t.notef(t.header.lastLine(), name, "renamed, because an earlier column has its name")
		}
		taken[strings.ToLower(name)] = true
		asText := slices.ContainsFunc(t.opts.Text, func(s string) bool {
			return strings.EqualFold(s, name) || strings.EqualFold(s, t.name+"."+name)
		})
		t.columns = append(t.columns, &column{index: i, name: name, unnamed: written == "", asText: asText, nulls: t.opts.Null})
	}
}

func (t *table) unitRules() []units.Rule {
	exactly := func(name string) string { return "^" + units.Normalize(name) + "$" } // which leaves no sign to escape
	var rules []units.Rule
	for _, c := range t.columns {
		if c.convert != nil && c.unit != "" {
			rules = append(rules, units.Rule{Table: exactly(t.name), Column: exactly(c.name), Unit: c.unit})
		}
	}
	return rules
}
