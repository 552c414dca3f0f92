package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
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
		return []evidenceTable{{records: json.RawMessage(text)}}, nil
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
