package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"time"
)

// serveLines answers each JSON object on standard input with one on standard
// output, under the same id. A bad line gets an error and the run goes on.
// Out must marshal to an object with at least one key.
func serveLines[In, Out any](ctx context.Context, std Streams, handle func(In) (Out, error)) error {
	lines := bufio.NewReader(untilDone(ctx, std.In))
	for ctx.Err() == nil {
		line, readErr := readLine(lines)
		if len(line) <= maxInputBytes {
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(utf8BOM)))
		}
		if len(line) > 0 {
			if _, err := std.Out.Write(answerLine(line, handle)); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
	return ctx.Err()
}

// readLine skips the rest of a line that is over the limit, and returns its start.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= maxInputBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func answerLine[In, Out any](line []byte, handle func(In) (Out, error)) []byte {
	body, err := handleLine(line, handle)
	if err != nil {
		body, _ = json.Marshal(map[string]string{"error": err.Error()})
	}
	// JSON lets some terminal controls stand in a string; escaped, they mean the same.
	return []byte(printable(fmt.Sprintf("{\"id\":%s,%s\n", idOf(line), body[1:])))
}

// idOf finds the id even of a line that is cut short or malformed after it.
func idOf(line []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return []byte("null")
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if key == "id" {
			var id bytes.Buffer
			_ = json.Compact(&id, value) // it was just parsed
			return id.Bytes()
		}
	}
	return []byte("null")
}

func handleLine[In, Out any](line []byte, handle func(In) (Out, error)) ([]byte, error) {
	if len(line) > maxInputBytes {
		return nil, tooLong("the line", maxInputBytes)
	}
	if line[0] != '{' {
		return nil, errors.New("the line is not a JSON object")
	}
	var in In
	if err := decodeJSON(line, &in); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("%q has a JSON %s where %s belongs", wrong.Field, wrong.Value, jsonKind(wrong.Type))
		}
		if _, ok := errors.AsType[*time.ParseError](err); ok { // no other key holds a time
			return nil, errors.New(`"now" needs a date, a time of day and an offset, such as 2026-03-15T09:00:00Z`)
		}
		return nil, fmt.Errorf("reading the line: %w", err)
	}
	out, err := handle(in)
	if err != nil {
		return nil, err
	}
	return json.Marshal(out)
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	}
	return "a number"
}
