package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/redact"
)

func init() {
	register(command{
		name:    "scan",
		args:    "PATH...",
		summary: "Report where files hold identifiers or planted values, without showing them",
		example: "readback scan --values planted.txt logs/",
		setup:   setupScan,
	})
}

func setupScan(flags *flag.FlagSet) action {
	rules := declareRedactFlags(flags)
	asJSON := flags.Bool("json", false, `print a {"file", "line", "kind"} object a line`)
	return func(ctx context.Context, std Streams, paths []string) error {
		if len(paths) == 0 {
			return errors.New("name a file or folder to scan, or - for standard input")
		}
		redactor, err := rules.redactor()
		if err != nil {
			return err
		}
		scan := leakScan{std: std, redactor: redactor, asJSON: *asJSON}
		scan.valuesFile, _ = os.Stat(rules.valuesPath) // nil without the flag
		for _, path := range paths {
			scan.path(ctx, path, nil)
		}
		return scan.outcome(ctx)
	}
}

// A leakScan is one run of the scan command.
type leakScan struct {
	std        Streams
	redactor   *redact.Redactor
	asJSON     bool
	valuesFile os.FileInfo

	files, leaks, unread int
}

func (s *leakScan) outcome(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.unread > 0:
		return fmt.Errorf("incomplete: %d read, %d not read, %d found", s.files, s.unread, s.leaks)
	case s.files == 0:
		return errors.New("there is no file to scan")
	}
	fmt.Fprintf(s.std.Err, "files read: %d, found: %d\n", s.files, s.leaks)
	if s.leaks > 0 {
		return errRejected
	}
	return nil
}

// path scans a file or a folder. Parents are the folders it was reached through.
func (s *leakScan) path(ctx context.Context, path string, parents []os.FileInfo) {
	if ctx.Err() != nil {
		return
	}
	info, err := os.Stat(path)
	switch {
	case path == "-":
		err = s.file(ctx, path)
	case err != nil:
	case info.IsDir():
		err = s.folder(ctx, path, append(parents, info))
	case len(parents) == 0 || info.Mode().IsRegular() && !os.SameFile(info, s.valuesFile):
		err = s.file(ctx, path)
	}
	if err != nil {
		s.unread++
		fmt.Fprintln(s.std.Err, "readback scan:", s.showable(err.Error()))
	}
}

func (s *leakScan) folder(ctx context.Context, path string, trail []os.FileInfo) error {
	last := len(trail) - 1
	if slices.ContainsFunc(trail[:last], func(parent os.FileInfo) bool { return os.SameFile(parent, trail[last]) }) {
		return nil // a link back up the tree
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			s.path(ctx, filepath.Join(path, entry.Name()), trail)
		}
	}
	return err
}

// showable is for paths, which may themselves hold an identifier.
func (s *leakScan) showable(text string) string { return printable(s.redactor.String(text)) }

func (s *leakScan) file(ctx context.Context, path string) error {
	return readLog(ctx, s.std, path, func(text io.Reader) error {
		lines := bufio.NewScanner(text)
		lines.Buffer(nil, maxLogBytes)
		lines.Split(splitAnyLine())
		heading := "" // a line such as "Phone:", which labels the next
		for number := 1; lines.Scan(); number++ {
			for _, kind := range s.kindsIn(heading, lines.Text()) {
				if err := s.report(path, number, kind); err != nil {
					return err
				}
			}
			if heading = ""; bytes.HasSuffix(bytes.TrimSpace(lines.Bytes()), []byte(":")) {
				heading = lines.Text() + "\n"
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return tooLong("a line", maxLogBytes)
		}
		if lines.Err() == nil {
			s.files++
		}
		return lines.Err()
	})
}

func (s *leakScan) kindsIn(heading, line string) []redact.Kind {
	var kinds []redact.Kind
	for _, reading := range lineReadings(line) {
		for _, span := range s.redactor.Find(heading + reading) {
			if span.Start >= len(heading) && !slices.Contains(kinds, span.Kind) {
				kinds = append(kinds, span.Kind)
			}
		}
	}
	return kinds
}

// A leak is a line of scan --json.
type leak struct {
	File string      `json:"file"`
	Line int         `json:"line"`
	Kind redact.Kind `json:"kind"`
}

func (s *leakScan) report(path string, line int, kind redact.Kind) error {
	s.leaks++
	if s.asJSON {
		return writeJSONLine(s.std.Out, leak{s.redactor.String(path), line, kind})
	}
	_, err := fmt.Fprintf(s.std.Out, "%s:%d: %s\n", s.showable(path), line, kind)
	return err
}

// splitAnyLine ends a line at LF, CRLF or CR. It searches each byte once, however long the line.
func splitAnyLine() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end = searched + i
		}
		switch rest := data[end:]; {
		case len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r"): // an LF may follow
			searched = end
			return 0, nil, nil
		case bytes.HasPrefix(rest, []byte("\r\n")):
			advance = end + 2
		default:
			advance = min(end+1, len(data))
		}
		searched = 0
		return advance, data[:end], nil
	}
}

var lineEscapes = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4})+|\\["\\/nrt]|(?:%[[:xdigit:]]{2})+|&#?\w{2,8};`)

// lineReadings returns the line, and what it says once the escapes of JSON,
// URLs and HTML are undone: logs often quote a quotation.
func lineReadings(line string) []string {
	const maxNesting = 3
	// Zero bytes are what is left of UTF-16 appended to a UTF-8 log.
	readings := []string{asUTF8(strings.ReplaceAll(line, "\x00", ""))}
	if strings.Contains(line, "\x00") {
		readings = append(readings, line)
	}
	for text, depth := readings[0], 0; depth < maxNesting && strings.ContainsAny(text, `\%&+`); depth++ {
		plain := text
		if strings.Contains(text, "=") { // a query string spells a space as +
			plain = strings.ReplaceAll(text, "+", " ")
		}
		if plain = lineEscapes.ReplaceAllStringFunc(plain, undoEscape); plain == text {
			break
		}
		text = plain
		readings = append(readings, text)
	}
	return readings
}

func undoEscape(escape string) string {
	plain := escape
	switch escape[0] {
	case '\\':
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &plain) // the pattern admits only valid ones
	case '%':
		plain, _ = url.PathUnescape(escape) // likewise
	case '&':
		plain = html.UnescapeString(escape)
	}
	return plain
}
