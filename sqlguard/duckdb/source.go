package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// The names of the instance's own database, and of one attached from a file.
const (
	inMemory = "memory"
	attached = "readback_data"
)

// plainCSV leaves DuckDB only the types to guess, and from the whole file. Left
// to itself it skips lines that do not fit, picks a reading of 03/04/2026, and
// rounds a late 1.5 into a column of integers.
const plainCSV = `hive_partitioning = false, header = true, skip = 0, comment = '', quote = '"', escape = '"',
	dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d %H:%M:%S', sample_size = -1`

// A reader is the function that reads a kind of file, and its settings.
type reader struct{ function, settings string }

var readers = map[string]reader{
	".parquet": {"read_parquet", "hive_partitioning = false"},
	".csv":     {"read_csv", "delim = ',', " + plainCSV},
	".tsv":     {"read_csv", "delim = '\t', " + plainCSV},
}

// A source is what an engine is opened on.
type source struct {
	catalog string
	setUp   []string // statements that make its tables
	files   []string // quoted; what queries will need to open
}

func findSource(path string) (source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return source{}, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return source{}, errors.Unwrap(err)
	case info.IsDir():
		return folderSource(path)
	case readerOf(path) != reader{}:
		return filesSource([]string{path})
	}
	attach := fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, READ_ONLY)", quote(path), attached)
	return source{catalog: attached, setUp: []string{attach}}, nil
}

func readerOf(path string) reader { return readers[strings.ToLower(filepath.Ext(path))] }

func folderSource(dir string) (source, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return source{}, err
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && readerOf(name) != (reader{}) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if len(paths) == 0 {
		return source{}, errors.New("the folder holds no Parquet or CSV file")
	}
	return filesSource(paths)
}

func filesSource(paths []string) (source, error) {
	s := source{catalog: inMemory}
	taken := map[string]string{}
	for _, path := range paths {
		file := filepath.Base(path)
		table := strings.TrimSuffix(file, filepath.Ext(file))
		if other, ok := taken[strings.ToLower(table)]; ok {
			return source{}, fmt.Errorf("%s and %s would be the same table", other, file)
		}
		taken[strings.ToLower(table)] = file
		if strings.ContainsAny(path, "*?[") {
			return source{}, fmt.Errorf("%s: DuckDB would read *, ? or [ in its path as a pattern", file)
		}
		s.files = append(s.files, quote(path))
		r := readerOf(path)
		s.setUp = append(s.setUp, fmt.Sprintf("CREATE VIEW %s AS FROM %s(%s, %s)", backend.QuoteName(table), r.function, quote(path), r.settings))
	}
	return s, nil
}

// checkSeparators refuses a file that was read as one column because its
// separator is another.
func (e *Engine) checkSeparators(ctx context.Context) error {
	tables, err := e.Tables(ctx)
	for _, t := range tables {
		if len(t.Columns) == 1 && strings.ContainsAny(t.Columns[0].Name, ",;|\t") {
			return fmt.Errorf("%s: a .csv file must be separated by commas, and a .tsv file by tabs", t.Name)
		}
	}
	return err
}

// lockDown returns the statements that shut an instance in with its files.
func (e *Engine) lockDown(files []string) []string {
	return []string{
		"SET GLOBAL TimeZone = 'UTC'",
		"SET GLOBAL Calendar = 'gregorian'",
		"SET temp_directory = " + quote(e.scratch),
		fmt.Sprintf("SET memory_limit = '%dB'", e.local.Memory),
		"SET enable_external_file_cache = false", // a re-read must see the file as it is now
		"SET allow_community_extensions = false",
		"SET allowed_paths = [" + strings.Join(files, ", ") + "]",
		"SET enable_external_access = false",
		"SET lock_configuration = true",
	}
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
