package datafile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

const maxRecordBytes = 16 << 20

var (
	errNoRecord   = errors.New(`this is no record; write a list such as [{"region": "West", "amount": 5}], or one record a line`)
	errLongRecord = errors.New("the record is longer than 16 MiB")
)

// ReadJSON reads records: a list of objects, or one object after another. The
// keys of a nested object become columns such as address_city, and a list stays
// JSON text. Each call of open returns the UTF-8 text from its start.
func ReadJSON(ctx context.Context, open func() io.Reader) (Table, error) {
	return readRecords(ctx, open, nil)
}

// ReadJSONDocument is ReadJSON for a file that may instead be one object around
// its records, as in {"page": 1, "data": [...]}. Each list of them is a table.
func ReadJSONDocument(ctx context.Context, open func() io.Reader) ([]Table, error) {
	lists, wrapped := newJSONReader(open()).recordLists()
	if !wrapped {
		table, err := ReadJSON(ctx, open)
		return []Table{table}, err
	}
	if len(lists) == 0 {
		return nil, &LineError{1, errNoRecord}
	}
	var tables []Table
	for _, key := range lists {
		table, err := readRecords(ctx, open, &key)
		if err != nil {
			return nil, err
		}
		table.Name, table.Notes = key, []string{fmt.Sprintf("the rows are the records under %q", key)}
		tables = append(tables, table)
	}
	return tables, nil
}

// readRecords reads the text once to learn its columns, since any record may bring a new key.
func readRecords(ctx context.Context, open func() io.Reader, under *string) (Table, error) {
	b := &rowBuilder{index: map[string]int{}}
	count := 0
	err := newJSONReader(open()).eachRecord(under, func(line int, record []byte) error {
		count++
		return cmp.Or(ctx.Err(), b.build(line, record))
	})
	if err != nil {
		return Table{}, err
	}
	if len(b.columns) == 0 {
		return Table{}, errors.New("the file is empty: it has no record with a key")
	}
	return Table{Columns: b.columns, EachRow: func(visit func(Row) error) error {
		read := 0
		return newJSONReader(open()).eachRecord(under, func(line int, record []byte) error {
			if err := b.build(line, record); err != nil {
				return err
			}
			read++
			return visit(Row{Line: line, Done: float64(read) / float64(count), Cells: b.cells, Types: b.types})
		})
	}}, nil
}

// A jsonReader holds one record at a time, and knows which line it is on.
type jsonReader struct {
	*json.Decoder
	source  *io.LimitedReader // of what the next value may take
	ahead   bytes.Buffer      // what the decoder has taken, from counted on
	counted int64
	line    int
}

func newJSONReader(text io.Reader) *jsonReader {
	r := &jsonReader{line: 1, source: &io.LimitedReader{R: text, N: maxRecordBytes}}
	r.Decoder = json.NewDecoder(io.TeeReader(r.source, &r.ahead))
	r.UseNumber()
	return r
}

// countLines brings line up to where the decoder stands, and lets it take another record's worth.
func (r *jsonReader) countLines() {
	r.source.N = maxRecordBytes
	r.line += bytes.Count(r.ahead.Next(int(r.InputOffset()-r.counted)), []byte{'\n'})
	r.counted = r.InputOffset()
}

// peek returns the first byte of the next token, or 0 at the end.
func (r *jsonReader) peek() byte {
	r.countLines()
	r.More() // reads as far as that byte
	if rest := bytes.TrimLeft(r.ahead.Bytes(), " \t\r\n"); len(rest) > 0 {
		return rest[0]
	}
	return 0
}

// fault places an error of the decoder, whose own message would quote the text.
func (r *jsonReader) fault(err error) error {
	_, invalid := errors.AsType[*json.SyntaxError](err)
	switch {
	case r.source.N == 0:
		err = errLongRecord
	case invalid:
		err = errors.New("what starts here is not valid JSON; look for NaN, a stray comma, a wrong quote, a comment or a code fence")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON stops short")
	}
	rest := r.ahead.Bytes()
	space := rest[:len(rest)-len(bytes.TrimLeft(rest, ", \t\r\n"))]
	return &LineError{r.line + bytes.Count(space, []byte{'\n'}), err}
}

func (r *jsonReader) token() (json.Token, error) {
	r.countLines()
	t, err := r.Token()
	if err != nil {
		return nil, r.fault(err)
	}
	return t, nil
}

// skip passes over the rest of a value whose first token was read.
func (r *jsonReader) skip(t json.Token) (err error) {
	for depth := 0; err == nil; t, err = r.token() {
		switch t {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			return nil
		}
	}
	return err
}

// eachMember visits the keys of an object with the first token of each value. Visit reads the rest.
func (r *jsonReader) eachMember(visit func(key string, first json.Token) error) error {
	if t, err := r.token(); err != nil || t != json.Delim('{') {
		return r.fault(errNoRecord)
	}
	for r.More() {
		key, err := r.token()
		if err != nil {
			return err
		}
		first, err := r.token()
		if err != nil {
			return err
		}
		if err := visit(fmt.Sprint(key), first); err != nil {
			return err
		}
	}
	_, err := r.token()
	return err
}

// recordLists reports whether the text is one object with more in it than plain
// values, and returns its keys that hold a list of objects.
func (r *jsonReader) recordLists() (keys []string, wrapped bool) {
	err := r.eachMember(func(key string, first json.Token) error {
		if _, nests := first.(json.Delim); nests {
			wrapped = true
		}
		if first == json.Delim('[') && r.peek() == '{' && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		return r.skip(first)
	})
	return keys, wrapped && err == nil && r.peek() == 0
}

func (r *jsonReader) eachRecord(under *string, visit func(line int, record []byte) error) error {
	if under != nil {
		return r.eachMember(func(key string, first json.Token) error {
			if key != *under || first != json.Delim('[') {
				return r.skip(first)
			}
			return r.restOfList(visit)
		})
	}
	for {
		var err error
		switch r.peek() {
		case '{':
			err = r.record(visit)
		case '[':
			if _, err = r.token(); err == nil {
				err = r.restOfList(visit)
			}
		default:
			if _, err = r.Token(); errors.Is(err, io.EOF) && r.source.N > 0 {
				return nil
			} else if err == nil {
				err = errNoRecord
			}
			return r.fault(err)
		}
		if err != nil {
			return err
		}
	}
}

func (r *jsonReader) restOfList(visit func(int, []byte) error) error {
	for r.More() {
		if err := r.record(visit); err != nil {
			return err
		}
	}
	_, err := r.token()
	return err
}

func (r *jsonReader) record(visit func(int, []byte) error) error {
	r.countLines()
	var record json.RawMessage
	if err := r.Decode(&record); err != nil {
		return r.fault(err)
	}
	r.countLines()
	line := r.line - bytes.Count(record, []byte{'\n'})
	if record[0] != '{' {
		return &LineError{line, errNoRecord}
	}
	return visit(line, record)
}
