// Package source turns the flags that name data, which the subcommands share,
// into an engine and a catalog.
package source

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/readbackgo/readback-go/cmd/readback/internal/dburl"
	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

var urlPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+]+://`)

// Flags name the data.
type Flags struct {
	Data, DB, Catalog string
	Schemas           []string
	CSV               csvdata.Options
}

// Declare adds --catalog and the flags of [DeclareData] to a set.
func Declare(set *flag.FlagSet) *Flags {
	f := DeclareData(set)
	set.StringVar(&f.Catalog, "catalog", "", "catalog `file` that says what the tables mean")
	return f
}

// DeclareData adds --data, --db, --schema and the --csv flags to a set.
func DeclareData(set *flag.FlagSet) *Flags {
	f := &Flags{}
	set.StringVar(&f.Data, "data", "", "`path` of a SQLite file, or of a CSV, Excel, Parquet or JSON file or a folder of them")
	set.StringVar(&f.DB, "db", "", "database `URL`: postgres://, mysql://, trino://, sqlite: or duckdb:")
	set.Func("schema", "`names` of the schemas to read on a server, with commas between, in place of the connection's own", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			f.Schemas = append(f.Schemas, strings.TrimSpace(name))
		}
		return nil
	})
	f.declareCSV(set)
	return f
}

// Given reports whether the flags name any data.
func (f *Flags) Given() bool { return f.Data != "" || f.DB != "" }

// A Warehouse is open data.
type Warehouse struct {
	// Engine is nil when the flags name no data.
	Engine sqlguard.Engine
	// Catalog is nil when nothing describes the data.
	Catalog *catalog.Spec
	closer  io.Closer
}

// Close releases the engine, and any temporary copy of the data.
func (w *Warehouse) Close() error {
	if w.closer == nil {
		return nil
	}
	return w.closer.Close()
}

// OpenOrSample is Open, with the sample where the flags name no data.
func (f *Flags) OpenOrSample(ctx context.Context, messages io.Writer) (*Warehouse, error) {
	w, err := f.Open(ctx, messages)
	if err != nil || w.Engine != nil {
		return w, err
	}
	fmt.Fprintln(messages, "Using the built-in sample. Name your own data with --data or --db.")
	return openSample(ctx, w.Catalog)
}

// Open opens the catalog and the data. Progress and warnings go to messages.
func (f *Flags) Open(ctx context.Context, messages io.Writer) (_ *Warehouse, err error) {
	if f.Data != "" && f.DB != "" {
		return nil, errors.New("give --data or --db, not both")
	}
	if f.Schemas != nil && f.DB == "" {
		return nil, errors.New("--schema needs --db")
	}
	var spec *catalog.Spec
	if f.Catalog != "" {
		if spec, err = catalog.Load(f.Catalog); err != nil {
			return nil, err
		}
	}
	switch {
	case f.DB != "":
		return f.openURL(ctx, spec, messages)
	case f.Data == "":
		return &Warehouse{Catalog: spec}, nil
	case urlPattern.MatchString(f.Data): // not quoted, since it may hold a password
		return nil, errors.New("--data takes a path; give a URL to --db")
	case isSQLite(f.Data):
		engine, err := sqlite.Open(f.Data)
		if err != nil {
			return nil, err
		}
		return &Warehouse{engine, spec, engine}, nil
	}
	return f.openCSV(ctx, spec, messages)
}

func (f *Flags) openURL(ctx context.Context, spec *catalog.Spec, messages io.Writer) (*Warehouse, error) {
	db, err := dburl.Open(ctx, f.DB, f.Schemas...)
	if err != nil {
		return nil, err
	}
	if err := db.CheckSchemas(ctx, f.Schemas); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	for _, warning := range db.Warnings() {
		fmt.Fprintln(messages, "warning:", terminal.Printable(warning))
	}
	return &Warehouse{db.Engine, spec, db}, nil
}

func openSample(ctx context.Context, spec *catalog.Spec) (*Warehouse, error) {
	w, err := sample.Open(ctx)
	if err != nil {
		return nil, err
	}
	if spec == nil {
		spec = sample.Catalog()
	}
	return &Warehouse{w, spec, w}, nil
}

// isSQLite goes by content, since SQLite files have no fixed extension. What
// cannot be read is left to the CSV loader to explain.
func isSQLite(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := []byte("SQLite format 3\x00")
	head := make([]byte, len(magic))
	_, err = io.ReadFull(file, head)
	return err == nil && bytes.Equal(head, magic)
}
