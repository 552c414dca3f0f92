// Package tabular lays out a host's Go values and JSON as columns and rows.
//
// A list of objects gives a row per object, and one object a single row.
// Nested objects become columns named by their path, as in price_net. A list
// inside an object gives a row per element; the object's other fields then
// form a table of their own, so that they are never counted once per row.
package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/readbackgo/readback-go/units"
)

const (
	maxColumns = 1000
	maxCells   = 2_000_000

	// Of JSON alone.
	maxBytes     = 16 << 20
	maxValues    = 1_000_000
	maxDepth     = 32
	maxTables    = 1000
	maxPathBytes = 1000
)

// ErrTooLarge is returned for data that is over a limit.
var ErrTooLarge = errors.New("the data is too large to be evidence")

// A Table has one cell per column in each row.
type Table struct {
	// Name is the path of the list that the rows came from, if it had one.
	Name    string
	Columns []string
	Rows    [][]units.Cell
}

// FromRows converts rows of Go scalars.
func FromRows(columns []string, rows [][]any) (Table, error) {
	if len(columns) > maxColumns || len(columns)*len(rows) > maxCells {
		return Table{}, ErrTooLarge
	}
	table := Table{Columns: slices.Clone(columns), Rows: make([][]units.Cell, len(rows))}
	for i, row := range rows {
		if len(row) != len(columns) {
			return Table{}, fmt.Errorf("row %d has %d cells for %d columns", i, len(row), len(columns))
		}
		cells, err := Cells(row)
		if err != nil {
			return Table{}, fmt.Errorf("row %d: %w", i, err)
		}
		table.Rows[i] = cells
	}
	return table, nil
}

// Cells converts Go scalars.
func Cells(values []any) ([]units.Cell, error) {
	cells := make([]units.Cell, len(values))
	for i, value := range values {
		if cell, ok := value.(units.Cell); ok {
			cells[i] = cell
			continue
		}
		var err error
		if cells[i], err = units.CellOf(value); err != nil {
			return nil, fmt.Errorf("value %d: %w", i, err)
		}
	}
	return cells, nil
}

// FromData converts JSON (as json.RawMessage or []byte), or any value that
// encoding/json can marshal. It gives at least one table.
func FromData(data any) ([]Table, error) {
	text, ok := data.([]byte)
	if !ok {
		var err error
		if text, err = json.Marshal(data); err != nil {
			// The cause is left out: it may quote the data.
			return nil, fmt.Errorf("a %T cannot be written as JSON", data)
		}
	}
	if len(text) > maxBytes {
		return nil, ErrTooLarge
	}
	d := &decoder{Decoder: json.NewDecoder(bytes.NewReader(text))}
	d.UseNumber()
	root, err := d.decode(0)
	if err != nil {
		return nil, err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("the JSON has text after its value")
	}
	return layOut(root)
}

// A node is a JSON value whose fields keep their order.
type node struct {
	name     string
	delim    json.Delim // '{', '[', or 0 for a scalar
	cell     units.Cell
	children []node
}

type decoder struct {
	*json.Decoder
	values int
}

func (d *decoder) decode(depth int) (node, error) {
	if d.values++; d.values > maxValues || depth > maxDepth {
		return node{}, ErrTooLarge
	}
	token, err := d.next()
	if err != nil {
		return node{}, err
	}
	delim, nests := token.(json.Delim)
	if !nests {
		cell, err := units.CellOf(token)
		return node{cell: cell}, err
	}
	parent := node{delim: delim}
	for d.More() {
		var name json.Token
		if delim == '{' {
			if name, err = d.next(); err != nil {
				return node{}, err
			}
		}
		child, err := d.decode(depth + 1)
		if err != nil {
			return node{}, err
		}
		child.name, _ = name.(string)
		parent.children = append(parent.children, child)
	}
	_, err = d.next()
	return parent, err
}

func (d *decoder) next() (json.Token, error) {
	token, err := d.Token()
	if err != nil {
		return nil, fmt.Errorf("the JSON is malformed near byte %d", d.InputOffset())
	}
	return token, nil
}
