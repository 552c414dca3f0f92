package source

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/readbackgo/readback-go/internal/terminal"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/parquet"
	"github.com/readbackgo/readback-go/readback/csvdata/xlsx"
	"github.com/readbackgo/readback-go/sqlguard"
)

func (f *Flags) declareCSV(set *flag.FlagSet) {
	set.Func("csv-decimal", "decimal `mark` where a CSV file leaves it open: point or comma",
		oneOf(&f.CSV.Decimal, "point or comma", map[string]rune{"point": '.', ".": '.', "comma": ',', ",": ','}))
	set.Func("csv-dates", "`order` of 01/02/2024 where a CSV file leaves it open: dmy or mdy",
		oneOf(&f.CSV.Dates, "dmy or mdy", map[string]csvdata.DateOrder{"dmy": csvdata.DayFirst, "mdy": csvdata.MonthFirst}))
	set.Func("csv-text", "CSV `column` to keep as text; may be repeated", func(column string) error {
		f.CSV.Text = append(f.CSV.Text, column)
		return nil
	})
	set.Func("csv-null", "`word` that means no value among numbers or dates, as n/a does; may be repeated", func(word string) error {
		f.CSV.Null = append(f.CSV.Null, word)
		return nil
	})
	set.StringVar(&f.CSV.Encoding, "csv-encoding", "", "`name` of the encoding of a file that is not UTF-8, such as windows-1251 or utf-16le")
}

func oneOf[T any](into *T, want string, choices map[string]T) func(string) error {
	return func(name string) error {
		choice, ok := choices[name]
		if !ok {
			return errors.New("want " + want)
		}
		*into = choice
		return nil
	}
}

func (f *Flags) openCSV(ctx context.Context, spec *catalog.Spec, messages io.Writer) (*Warehouse, error) {
	progress, opts := terminal.NewProgress(messages), f.CSV
	opts.Progress = func(file string, done float64) { progress.Report("loading "+file, done) }
	opts.Formats = []csvdata.Format{xlsx.Format, parquet.Format}
	w, err := csvdata.Open(ctx, f.Data, opts)
	progress.Clear()
	if err != nil {
		return nil, withRemedy(err)
	}
	for _, note := range w.Notes() {
		fmt.Fprintln(messages, "note:", terminal.Printable(note.String()))
	}
	// The cells' units yield to the catalog, and outrank a guess from a column's name.
	if rules := w.UnitRules(); len(rules) > 0 {
		spec = copyOf(spec)
		spec.Rules = slices.Concat(spec.Rules, rules)
	}
	return &Warehouse{files{w}, spec, w}, nil
}

// files names the remedy for a statement that an odd cell or row would spoil.
type files struct{ *csvdata.Warehouse }

func (f files) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	result, err := f.Warehouse.Run(ctx, q)
	return result, withRemedy(err)
}

// withRemedy names the flag that settles an error.
func withRemedy(err error) error {
	switch {
	case errors.Is(err, csvdata.ErrDecimalMark):
		return fmt.Errorf("%w; add --csv-decimal point or --csv-decimal comma", err)
	case errors.Is(err, csvdata.ErrDateOrder):
		return fmt.Errorf("%w; add --csv-dates dmy or --csv-dates mdy", err)
	case errors.Is(err, csvdata.ErrMixedColumn):
		return fmt.Errorf("%w; correct the cell, read it as NULL with --csv-null WORD, or take the column as text with --csv-text COLUMN", err)
	case errors.Is(err, csvdata.ErrTotalRow):
		return fmt.Errorf("%w; remove the row, or count it as data with --csv-text COLUMN", err)
	case errors.Is(err, csvdata.ErrEncoding):
		return fmt.Errorf("%w; save it as UTF-8, or name it, as in --csv-encoding windows-1251 or --csv-encoding utf-16le", err)
	}
	return err
}
