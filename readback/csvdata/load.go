package csvdata

import (
	"cmp"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/readbackgo/readback-go/readback/internal/datafile"
)

var (
	csvExtensions  = []string{".csv", ".tsv"}
	jsonExtensions = []string{".json", ".jsonl", ".ndjson"}
)

// otherFormats are told by their first bytes, where no [Format] reads them.
var otherFormats = map[string]string{
	"PK\x03\x04":       "an Excel workbook or a zip archive",
	"\xd0\xcf\x11\xe0": "an Excel workbook in the old format, or with a password",
	"PAR1":             "a Parquet file",
	"%PDF":             "a PDF",
	"SQLite format 3":  "a SQLite database",
	"\xff\xfe\x00\x00": "UTF-32 text",
	"\x00\x00\xfe\xff": "UTF-32 text",
}

// A loader puts files into a warehouse.
type loader struct {
	into    *Warehouse
	tx      *sql.Tx
	opts    Options
	formats []datafile.Format
	taken   map[string]string // the file that made each table, by its name in lower case
}

func newLoader(into *Warehouse, tx *sql.Tx, opts Options) *loader {
	l := &loader{into: into, tx: tx, opts: opts, taken: map[string]string{}}
	for _, format := range opts.Formats {
		l.formats = append(l.formats, format())
	}
	return l
}

func (l *loader) note(place Place, message string) {
	l.into.notes = append(l.into.notes, Note{place, message})
}

// leaveOut makes a note of a fault in a file, and returns any other error.
func (l *loader) leaveOut(err error) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	l.note(fault.Place, "left out: "+fault.Err.Error())
	return nil
}

func (l *loader) loadPath(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return l.loadFolder(ctx, path)
	}
	return l.loadFile(ctx, path)
}

func (l *loader) loadFolder(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	extensions := slices.Concat(csvExtensions, jsonExtensions)
	for _, format := range l.formats {
		extensions = append(extensions, format.Extensions...)
	}
	var plainCSV, others []string
	for _, e := range entries {
		switch path := filepath.Join(dir, e.Name()); {
		case strings.HasPrefix(e.Name(), "."), strings.HasPrefix(e.Name(), "~$"): // macOS and Office leave these beside a file
		case e.IsDir():
			l.note(Place{File: path}, "left out: a folder within the folder is not read")
		case slices.Contains(csvExtensions, strings.ToLower(filepath.Ext(path))):
			plainCSV = append(plainCSV, path)
		case slices.Contains(extensions, extension(path)):
			others = append(others, path)
		default:
			l.note(Place{File: path}, "left out: its name does not end in "+strings.Join(extensions, ", "))
		}
	}
	for _, path := range plainCSV {
		if err := l.loadFile(ctx, path); err != nil {
			return err
		}
	}
	// These may be settings, or the workbooks that the CSV files were saved from.
	var firstFault error
	for _, path := range others {
		fault := l.loadFile(ctx, path)
		if err := l.leaveOut(fault); err != nil {
			return err
		}
		firstFault = cmp.Or(firstFault, fault)
	}
	if len(l.taken) > 0 {
		return nil
	}
	return cmp.Or[error](firstFault, &Error{Place{File: dir}, fmt.Errorf("the folder has no %s file", strings.Join(extensions, ", "))})
}

func withoutGzip(path string) string {
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(path, ext)
	}
	return path
}

func extension(path string) string { return strings.ToLower(filepath.Ext(withoutGzip(path))) }

func tableName(path string) string {
	base := filepath.Base(withoutGzip(path))
	return clean(strings.TrimSuffix(base, filepath.Ext(base)))
}

func (l *loader) loadFile(ctx context.Context, path string) error {
	place := Place{File: path}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return &Error{place, errors.New("a pipe or device cannot be read twice; save it as a file")}
	}
	file, err := os.Open(path)
	if err != nil {
		return &Error{place, errors.Unwrap(err)}
	}
	defer file.Close()
	if startsWith(file, "\x1f\x8b") {
		plain, err := os.CreateTemp("", "readback-")
		if err != nil {
			return err
		}
		defer os.Remove(plain.Name())
		defer plain.Close()
		if err := gunzip(ctx, plain, file); err != nil {
			return cmp.Or(ctx.Err(), placed(place, fmt.Errorf("unpacking it: %w", err)))
		}
		file = plain
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	tables, err := l.tablesIn(ctx, place, io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return cmp.Or(ctx.Err(), placed(place, err))
	}
	return l.loadTables(ctx, tables)
}

func startsWith(file io.ReaderAt, magic string) bool {
	head := make([]byte, len(magic))
	n, _ := file.ReadAt(head, 0) // a failing file fails again when it is read
	return string(head[:n]) == magic
}

func gunzip(ctx context.Context, to io.Writer, from io.Reader) error {
	r, err := gzip.NewReader(from)
	for err == nil {
		if _, err = io.CopyN(to, r, 1<<20); errors.Is(err, io.EOF) {
			return nil
		}
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// tablesIn picks the reader for a file.
func (l *loader) tablesIn(ctx context.Context, place Place, raw *io.SectionReader) ([]*table, error) {
	for _, format := range l.formats {
		if startsWith(raw, format.Magic) {
			sources, err := format.Read(ctx, raw)
			return l.newTables(place, sources...), err
		}
	}
	for magic, what := range otherFormats {
		if startsWith(raw, magic) {
			return nil, fmt.Errorf("this is %s; save it as CSV in UTF-8", what)
		}
	}
	text := newTextFile(raw, l.opts.Encoding)
	tables, err := l.tablesInText(ctx, place, text)
	for _, t := range tables {
		if t.assumedEncoding = text.assumed; text.assumed {
			t.notef(0, "", "the text is not UTF-8, so it was read as Windows-1252")
		}
	}
	return tables, err
}

func (l *loader) tablesInText(ctx context.Context, place Place, text textFile) ([]*table, error) {
	open := func() io.Reader {
		r, _ := text.open()
		return transform.NewReader(r, encoding.UTF8Validator) // encoding/json would replace a bad byte
	}
	switch ext := extension(place.File); {
	case ext == ".json":
		sources, err := datafile.ReadJSONDocument(ctx, open)
		return l.newTables(place, sources...), err
	case slices.Contains(jsonExtensions, ext):
		source, err := datafile.ReadJSON(ctx, open)
		return l.newTables(place, source), err
	}
	file := &csvFile{text: text}
	tables := l.newTables(place, datafile.Table{EachRow: file.eachRow})
	tables[0].csv = file
	return tables, nil
}

func (l *loader) newTables(place Place, sources ...datafile.Table) []*table {
	var tables []*table
	for _, source := range sources {
		t := &table{place: place, name: tableName(place.File), source: source, opts: l.opts}
		if len(sources) > 1 {
			t.place.Sheet = source.Name
		}
		if len(sources) > 1 && !source.Main {
			t.name += "_" + clean(source.Name)
		}
		for _, note := range source.Notes {
			l.note(place, note)
		}
		tables = append(tables, t)
	}
	return tables
}

// loadTables loads the tables of one file. Among several, one that cannot be
// read, such as a cover sheet, is left out.
func (l *loader) loadTables(ctx context.Context, tables []*table) error {
	var faults []error
	for _, t := range tables {
		if err := l.loadTable(ctx, t); err != nil {
			faults = append(faults, err)
		} else if len(tables) > 1 {
			l.note(t.place, fmt.Sprintf("this is the table %q", t.name))
		}
	}
	for _, fault := range faults {
		if len(faults) == len(tables) || l.leaveOut(fault) != nil {
			return fault
		}
	}
	return nil
}

func (l *loader) loadTable(ctx context.Context, t *table) error {
	key := strings.ToLower(t.name)
	if other, taken := l.taken[key]; taken {
		return t.errorf(0, "", "%q makes a table of the same name; rename one", other)
	}
	if err := t.read(ctx); err != nil {
		return cmp.Or(ctx.Err(), placed(t.place, err))
	}
	if err := t.store(ctx, l.tx); err != nil {
		return err
	}
	l.taken[key] = filepath.Base(t.place.File)
	l.into.notes = append(l.into.notes, t.notes...)
	l.into.rules = append(l.into.rules, t.unitRules()...)
	l.into.doubts = append(l.into.doubts, t.doubts...)
	for _, c := range t.columns {
		l.into.filled[[2]string{t.name, c.name}] = !c.hasNull
	}
	return nil
}

// placed returns a reader's error as an *[Error].
func placed(place Place, err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	if at, ok := errors.AsType[*datafile.LineError](err); ok {
		place.Line, err = at.Line, at.Err
	}
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = ErrEncoding
	}
	return &Error{place, err}
}
