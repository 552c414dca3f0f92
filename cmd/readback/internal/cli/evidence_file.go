package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/tabular"
)

// readEvidence reads a file of --evidence: a table, a list of tables, or records.
func readEvidence(name string) ([]evidenceTable, error) {
	text, err := readTextFile(name)
	if err != nil {
		return nil, err
	}
	if text = strings.TrimPrefix(text, utf8BOM); strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "[" + text + "]"
	}
	var items []tableKeys
	err = decodeJSON([]byte(text), &items)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:bad.Offset], "\n"), err)
	}
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, errors.New(`write a list of records, as in [{"firm": "Acme", "sales": 5}], or a table: {"columns": [], "rows": []}`)
	}
	if err != nil || len(items) == 0 {
		return nil, err
	}
	if !slices.ContainsFunc(items, tableKeys.isTable) {
		return tablesOfRecords([]byte(text))
	}
	var tables []evidenceTable
	err = json.Unmarshal([]byte(text), &tables)
	return tables, err
}

// tableKeys tell a table from a record, which may have a count named "rows".
type tableKeys struct{ Columns, Rows json.RawMessage }

func (k tableKeys) isTable() bool {
	return bytes.HasPrefix(k.Columns, []byte("[")) || bytes.HasPrefix(k.Rows, []byte("["))
}

// tablesOfRecords lays records out as the library does a host's JSON.
func tablesOfRecords(records []byte) ([]evidenceTable, error) {
	laidOut, err := tabular.FromData(records)
	var tables []evidenceTable
	for _, t := range laidOut {
		table := evidenceTable{Title: t.Name, Columns: t.Columns}
		for _, cells := range t.Rows {
			row := make([]any, len(cells))
			for i, cell := range cells {
				row[i] = cell
			}
			table.Rows = append(table.Rows, row)
		}
		tables = append(tables, table)
	}
	return tables, err
}
