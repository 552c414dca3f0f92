package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/readbackgo/readback-go/redact"
)

func init() {
	register(command{
		name:    "redact",
		args:    "[FILE...]",
		summary: "Replace cards, emails, phones and other identifiers with marks",
		example: "echo 'Orders for pat@example.com' | readback redact",
		setup:   setupRedact,
	})
}

func setupRedact(flags *flag.FlagSet) action {
	rules := declareRedactFlags(flags)
	asJSON := flags.Bool("json", false, "print the text and its spans as one JSON object")
	lines := flags.Bool("jsonl", false, `answer each {"id", "text"} line of standard input with a line of JSON`)
	documents := flags.Bool("keep-json", false, "the input is JSON or JSON Lines: keep it valid")
	return func(ctx context.Context, std Streams, paths []string) error {
		redactor, err := rules.redactor()
		switch {
		case err != nil:
			return err
		case *lines && (len(paths) > 0 || *documents), *asJSON && *documents:
			return errors.New("choose one of --json, --jsonl and --keep-json; --jsonl takes no files")
		case *lines:
			return serveLines(ctx, std, func(in redactLine) (redaction, error) {
				if in.Text == nil {
					return redaction{}, errors.New(`the line has no "text"`)
				}
				return redactionOf(redactor.Session(), *in.Text), nil
			})
		}
		filter := redactText
		if *asJSON {
			filter = redactWithSpans
		} else if *documents {
			filter = redactDocuments
		}
		if len(paths) == 0 {
			paths = []string{"-"}
		}
		session := redactor.Session()
		for _, path := range paths {
			err := readLog(ctx, std, path, func(text io.Reader) error { return filter(session, std.Out, text) })
			if err != nil {
				return errors.New(redactor.String(err.Error()))
			}
		}
		return nil
	}
}

type redactLine struct {
	Text *string `json:"text"`
}

type redaction struct {
	Text  string         `json:"text"`
	Spans []redactedSpan `json:"spans"`
}

type redactedSpan struct {
	Kind  redact.Kind `json:"kind"`
	Start int         `json:"start"`
	End   int         `json:"end"`
}

func redactionOf(session *redact.Session, text string) redaction {
	clean, spans := session.Redact(text)
	r := redaction{clean, make([]redactedSpan, len(spans))}
	for i, s := range spans {
		r.Spans[i] = redactedSpan{s.Kind, s.Start, s.End}
	}
	return r
}

func redactText(session *redact.Session, out io.Writer, in io.Reader) error {
	w := session.Writer(out)
	if _, err := io.Copy(w, in); err != nil {
		return err
	}
	return w.Close()
}

func redactWithSpans(session *redact.Session, out io.Writer, in io.Reader) error {
	text, err := io.ReadAll(&boundedReader{Reader: in, limit: maxLogBytes})
	if err != nil {
		return err
	}
	return writeJSONLine(out, redactionOf(session, string(text)))
}

func redactDocuments(session *redact.Session, out io.Writer, in io.Reader) error {
	text := bufio.NewReader(in)
	if start, _ := text.Peek(len(utf8BOM)); string(start) == utf8BOM {
		_, _ = text.Discard(len(utf8BOM)) // just peeked
	}
	bounded := &boundedReader{Reader: text, limit: maxLogBytes}
	decoder := json.NewDecoder(bounded)
	for count := 1; ; count++ {
		bounded.read = 0 // the limit is for each value
		var document json.RawMessage
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if _, bad := errors.AsType[*json.SyntaxError](err); bad || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("value %d is not valid JSON", count)
		}
		if err == nil {
			document, err = session.JSON(document)
		}
		if err == nil {
			_, err = out.Write(append(document, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

// redactFlags are the flags that say what to find.
type redactFlags struct {
	config     redact.Config
	patterns   repeated
	valuesPath string
}

func declareRedactFlags(flags *flag.FlagSet) *redactFlags {
	f := new(redactFlags)
	flags.Func("kinds", "find only these `kinds`, of card,email,phone,ssn,iban,ip,account; or none", func(list string) error {
		f.config.Kinds = append([]redact.Kind{}, f.config.Kinds...) // nil would mean all
		for kind := range strings.SplitSeq(list, ",") {
			if kind = strings.TrimSpace(kind); kind != "none" {
				f.config.Kinds = append(f.config.Kinds, redact.Kind(kind))
			}
		}
		return nil
	})
	// Checked later: an error from here would quote the argument.
	flags.Var(&f.patterns, "pattern", "also find `kind=regexp`; may be repeated")
	flags.Var((*repeated)(&f.config.Allow), "allow", "leave this `identifier`, or every address @domain, alone; may be repeated")
	flags.StringVar(&f.valuesPath, "values", "", "also find the values in this `file`, one a line, as kind \"planted\"")
	return f
}

func (f *redactFlags) redactor() (*redact.Redactor, error) {
	config := f.config
	for _, arg := range f.patterns {
		kind, expr, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, errors.New(`--pattern wants kind=regexp, such as 'badge=EMP-\d{6}'`)
		}
		config.Patterns = append(config.Patterns, redact.Pattern{Kind: redact.Kind(kind), Regexp: expr})
	}
	if f.valuesPath != "" {
		var err error
		if config.Values, err = readPlanted(f.valuesPath); err != nil {
			return nil, fmt.Errorf("--values: %w", err)
		}
	}
	return redact.New(config)
}

func readPlanted(path string) ([]redact.Value, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := decodeLog(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(&boundedReader{Reader: text, limit: maxInputBytes})
	if err != nil {
		return nil, err
	}
	var values []redact.Value
	for _, line := range strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' || r == '\ufeff' }) {
		if line = strings.TrimSpace(line); line != "" {
			values = append(values, redact.Value{Kind: "planted", Text: asUTF8(line)})
		}
	}
	if len(values) == 0 {
		return nil, errors.New("the file lists no value")
	}
	return values, nil
}
