package csvdata

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

// A csvFile is delimited text.
type csvFile struct {
	text        textFile
	separator   rune
	firstLine   int // of the table; a title above it may quote as it likes
	looseQuotes bool
}

// sniff finds the separator, and returns the first rows.
func (f *csvFile) sniff() ([]record, error) {
	const headSize = 1 << 18
	text, _ := f.text.open()
	head, err := io.ReadAll(io.LimitReader(text, headSize))
	if err != nil {
		return nil, err
	}
	if line, _, _ := strings.Cut(string(head), "\n"); strings.Count(line, "\x00") > len(line)/4 {
		return nil, &datafile.LineError{Line: 1, Err: errZeroBytes}
	}
	var rows []record
	f.separator, rows = chooseSeparator(string(head), len(head) < headSize)
	return rows, nil
}

var errZeroBytes = fmt.Errorf("%w: it has zero bytes, as UTF-16 with no byte-order mark has", ErrEncoding)

func (f *csvFile) eachRow(visit func(datafile.Row) error) error {
	text, raw := f.text.open()
	rows := newRowReader(text, f.separator, f.looseQuotes)
	done := 0.0
	for n := 0; ; n++ {
		row, err := rows.next()
		if err != nil {
			bad, malformed := errors.AsType[*csv.ParseError](err)
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case malformed && bad.Line < f.firstLine:
				continue
			case malformed:
				return &datafile.LineError{Line: bad.StartLine, Err: bad.Err}
			}
			return &datafile.LineError{Line: rows.lastLine + 1, Err: err}
		}
		if f.looseQuotes && row.Line > f.firstLine && rows.lastLine > row.Line {
			return &datafile.LineError{Line: row.Line, Err: errOpenQuote}
		}
		if n%rowsPerReport == 0 {
			read, _ := raw.Seek(0, io.SeekCurrent) // cannot fail on a section
			done = float64(read) / float64(f.text.raw.Size())
		}
		row.Done = done
		if err := visit(row); err != nil {
			return err
		}
	}
}

// maxRowBytes keeps a quote that is never closed from drawing the whole file into memory.
const maxRowBytes = 2 << 20

var (
	errLongRow   = errors.New("the row is longer than 2 MiB; is a quote left open?")
	errOpenQuote = errors.New("a quote is not closed on its line, and others stand bare; write each quote in a cell twice")
)

// A rowReader reads rows of a bounded size.
type rowReader struct {
	csv      *csv.Reader
	source   *io.LimitedReader // of what the next row may take
	lastLine int
}

func newRowReader(r io.Reader, separator rune, looseQuotes bool) *rowReader {
	source := &io.LimitedReader{R: r}
	c := csv.NewReader(source)
	c.Comma, c.FieldsPerRecord, c.LazyQuotes, c.ReuseRecord = separator, -1, looseQuotes, true
	c.TrimLeadingSpace = separator != '\t' // it would swallow empty cells between tabs
	return &rowReader{csv: c, source: source}
}

func (r *rowReader) next() (datafile.Row, error) {
	r.source.N = maxRowBytes
	cells, err := r.csv.Read()
	if r.source.N == 0 {
		err = errLongRow
	}
	if err != nil {
		return datafile.Row{}, err
	}
	line, _ := r.csv.FieldPos(0)
	last, _ := r.csv.FieldPos(len(cells) - 1)
	r.lastLine = last + strings.Count(cells[len(cells)-1], "\n")
	return datafile.Row{Line: line, Cells: cells}, nil
}

var separatorLine = regexp.MustCompile(`(?i)^"?sep=(.)"?\r?\n`)

// chooseSeparator picks the separator that cuts the first rows most evenly, and returns those rows.
func chooseSeparator(head string, whole bool) (separator rune, rows []record) {
	candidates := []rune{'\t', ';', ',', '|'}
	if m := separatorLine.FindStringSubmatch(head); m != nil {
		candidates, head = []rune(m[1]), "\n"+head[len(m[0]):]
	}
	bestRows, bestWidth := -1, 0
	for _, c := range candidates {
		sample := firstRecords(head, c, whole)
		width, n := commonWidth(sample)
		if n > bestRows || n == bestRows && width > bestWidth {
			separator, rows, bestRows, bestWidth = c, sample, n, width
		}
	}
	if bestWidth == 0 || bestRows*2 < len(rows) && len(rows) > 4*bestRows+8 || isOneColumn(rows, separator) {
		return noSeparator, firstRecords(head, noSeparator, whole)
	}
	return separator, rows
}

// noSeparator reads each line as one cell.
const noSeparator = '\x1f'

// isOneColumn spots a single name above numbers whose commas are not separators.
func isOneColumn(rows []record, separator rune) bool {
	return separator == ',' && len(rows) > 1 && len(rows[0].cells) == 1 && !slices.ContainsFunc(rows[1:], func(r record) bool {
		return !isNumber(strings.Join(r.cells, ","))
	})
}

func firstRecords(head string, separator rune, whole bool) []record {
	var rows []record
	var tidy tidier
	for r := newRowReader(strings.NewReader(head), separator, true); len(rows) < headRows; {
		row, err := r.next()
		if err != nil {
			if !whole && errors.Is(err, io.EOF) && len(rows) > 1 {
				rows = rows[:len(rows)-1] // it may stop short
			}
			break
		}
		if rec := tidy.record(row); !rec.isDecoration() {
			rows = append(rows, rec.clone())
		}
	}
	return rows
}

// commonWidth returns the most frequent number of cells above one, and how many rows have it.
func commonWidth(rows []record) (width, n int) {
	seen := map[int]int{}
	for _, r := range rows {
		if w := len(r.cells); w > 1 && !strings.HasPrefix(r.cells[0], "# ") {
			if seen[w]++; seen[w] > n || seen[w] == n && w > width {
				width, n = w, seen[w]
			}
		}
	}
	return width, n
}
