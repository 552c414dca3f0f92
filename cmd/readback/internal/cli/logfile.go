package cli

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const utf8BOM = "\ufeff"

// packedFormats start files whose text cannot be seen without unpacking them.
var packedFormats = []string{"PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd7zXZ\x00", "7z\xbc\xaf\x27\x1c", "BZh91AY", "\x04\x22\x4d\x18", "PAR1\x15", "\x1f\x8b\x08"}

// readLog hands use the text of a file, or of standard input for "-".
func readLog(ctx context.Context, std Streams, path string, use func(io.Reader) error) error {
	in := std.In
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	text, err := decodeLog(interruptible{ctx, in})
	if err == nil {
		err = use(text)
	}
	if err != nil && path != "-" {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// decodeLog unpacks gzip and turns UTF-16 and UTF-32 into UTF-8. Other bytes pass as they are.
func decodeLog(r io.Reader) (io.Reader, error) {
	text, start, err := peekStart(r)
	if err == nil && bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) {
		if r, err = gzip.NewReader(text); err == nil {
			text, start, err = peekStart(r)
		}
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(packedFormats, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }) {
		return nil, errors.New("the file is compressed or an archive: unpack it first")
	}
	if wide := wideEncoding(start); wide != nil {
		return wide.NewDecoder().Reader(text), nil
	}
	return text, nil
}

// peekStart waits for four bytes at most, so that a live log is not held up.
func peekStart(r io.Reader) (*bufio.Reader, []byte, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	if _, err := buffered.Peek(4); err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	start, err := buffered.Peek(min(buffered.Buffered(), 1024))
	return buffered, start, err
}

// wideEncoding goes by the byte order mark, else by the zero bytes that ASCII has in UTF-16.
func wideEncoding(start []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	has := func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) }
	mostly := func(side int) bool { return zeros[side] > len(start)/4 && zeros[1-side] <= zeros[side]/8 }
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case (has("\xff\xfe") || has("\xfe\xff")) && !plainAfterMark(start[2:]), mostly(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostly(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// plainAfterMark tells two stray bytes before UTF-8 from a byte order mark.
func plainAfterMark(rest []byte) bool {
	return len(rest) > 0 && bytes.IndexByte(rest, 0) < 0 && bytes.ContainsAny(rest, " \n")
}

// asUTF8 reads a line that is not UTF-8 as Windows-1252.
func asUTF8(line string) string {
	if utf8.ValidString(line) {
		return line
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(line) // every byte has a reading
	return decoded
}

// interruptible stops a long read when its context ends.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
