package cli

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readbackgo/readback-go/internal/terminal"
)

const (
	// maxInputBytes bounds a line of --jsonl, and a file that a flag names.
	maxInputBytes = 16 << 20
	// maxInputValues bounds its JSON, where two bytes can take a hundred once decoded.
	maxInputValues = 2_000_000
	// maxLogBytes bounds what redact and scan hold at once, as a redacting writer does.
	maxLogBytes = 64 << 20
)

// A textInput is the one text that a subcommand judges: its argument, a file or standard input.
type textInput struct {
	noun  string // "answer"
	file  string
	jsonl bool
}

// declareText adds --file and --jsonl. Keys are those of a line.
func declareText(flags *flag.FlagSet, noun, keys string) *textInput {
	t := &textInput{noun: noun}
	flags.StringVar(&t.file, "file", "", "read the "+noun+" from this `file`, not from the argument or standard input")
	flags.BoolVar(&t.jsonl, "jsonl", false, "answer each "+keys+" line of standard input with a line of JSON")
	return t
}

var fileName = regexp.MustCompile(`(?i)^\S+\.(txt|md|markdown|sql)$`)

// read returns the text, which is empty with --jsonl.
func (t *textInput) read(ctx context.Context, stdin io.Reader, args []string) (string, error) {
	switch {
	case t.jsonl && (len(args) > 0 || t.file != ""):
		return "", fmt.Errorf("--jsonl reads standard input, and takes no other %s", t.noun)
	case t.jsonl:
		return "", nil
	case len(args) > 1:
		return "", fmt.Errorf("got %d arguments; put the whole %s in single quotes", len(args), t.noun)
	case len(args) == 1 && t.file != "":
		return "", fmt.Errorf("give the %s as an argument or with --file, not both", t.noun)
	case t.file != "" && t.file != "-":
		return readTextFile(t.file)
	case len(args) == 1 && args[0] != "-":
		// Checked as text, a file's name has no wrong number and would pass.
		if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() || fileName.MatchString(args[0]) {
			return "", fmt.Errorf("%q looks like a file; to read it, use --file", args[0])
		}
		return args[0], nil
	case len(args) == 0 && t.file == "" && terminal.Is(stdin):
		return "", fmt.Errorf("give the %s as an argument, with --file or on standard input", t.noun)
	}
	return readText(untilDone(ctx, stdin))
}

func readTextFile(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readText(f)
}

// readText keeps UTF-8 byte for byte, so that offsets hold. It decodes the
// UTF-16 that PowerShell writes.
func readText(r io.Reader) (string, error) {
	raw, err := io.ReadAll(&boundedReader{Reader: r, limit: maxInputBytes})
	text := string(raw)
	if err == nil && (strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")) {
		text, _, err = transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text)
	}
	return text, err
}

// A boundedReader fails once it has read past its limit, where io.LimitReader would end quietly.
type boundedReader struct {
	io.Reader
	limit, read int
}

func (r *boundedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p[:min(len(p), r.limit+1-r.read)])
	if r.read += n; r.read > r.limit {
		return 0, tooLong("the input", r.limit)
	}
	return n, err
}

// decodeJSON is json.Unmarshal for a bounded number of values.
func decodeJSON(data []byte, into any) error {
	commas, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			commas++
		}
	}
	if commas >= maxInputValues {
		return errors.New("it has more than 2 million values")
	}
	return json.Unmarshal(data, into)
}

func tooLong(what string, limit int) error {
	return fmt.Errorf("%s is longer than %d MiB", what, limit>>20)
}

// untilDone lets a signal end a read that is waiting for input.
func untilDone(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
		stop()
	}()
	return r
}
