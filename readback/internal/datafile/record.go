package datafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Objects that nest deeper than this stay JSON text.
const maxNesting = 8

// A rowBuilder spreads JSON records over columns, in the order in which their keys first appear.
type rowBuilder struct {
	columns []string
	index   map[string]int // by path, since "a_b" and "a": {"b"} are two columns

	cells []string
	types []Type
	given []bool
}

func (b *rowBuilder) build(line int, record []byte) error {
	clear(b.cells)
	clear(b.types)
	clear(b.given)
	if err := b.addObject("", record); err != nil {
		return &LineError{line, err}
	}
	return nil
}

const pathSeparator = "\x00"

func (b *rowBuilder) addObject(prefix string, object []byte) error {
	dec := json.NewDecoder(bytes.NewReader(object))
	if _, err := dec.Token(); err != nil {
		return err
	}
	var value json.RawMessage
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		if err := dec.Decode(&value); err != nil {
			return err
		}
		key, _ := token.(string)
		if value[0] == '{' && strings.Count(prefix, pathSeparator) < maxNesting {
			err = b.addObject(prefix+key+pathSeparator, value)
		} else {
			err = b.addValue(prefix+key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *rowBuilder) addValue(path string, value []byte) (err error) {
	i, known := b.index[path]
	if !known {
		if i = len(b.columns); i == MaxColumns {
			return errors.New("the records have more than 2,000 columns")
		}
		b.index[path] = i
		b.columns = append(b.columns, strings.ReplaceAll(path, pathSeparator, "_"))
		b.cells, b.types, b.given = append(b.cells, ""), append(b.types, Type{}), append(b.given, false)
	}
	if b.given[i] {
		return fmt.Errorf("the record has the key %q twice", b.columns[i])
	}
	b.given[i] = true
	switch value[0] {
	case 'n':
	case 't', 'f':
		b.cells[i], b.types[i] = Bool(value[0] == 't')
	case '"':
		err = json.Unmarshal(value, &b.cells[i])
	case '[', '{':
		var compact bytes.Buffer
		err = json.Compact(&compact, value)
		b.cells[i] = compact.String()
	default:
		b.cells[i], b.types[i] = string(value), Type{Number: true}
	}
	return err
}
