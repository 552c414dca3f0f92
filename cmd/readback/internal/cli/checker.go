package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/readbackgo/readback-go/cmd/readback/internal/source"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
)

// A checkInput is an answer with its evidence: one line of check --jsonl.
type checkInput struct {
	Answer   *string           `json:"answer"`
	Question string            `json:"question"`
	SQL      []string          `json:"sql"`
	Evidence []evidenceTable   `json:"evidence"`
	Units    map[string]string `json:"units"`
	Claims   []readback.Claim  `json:"claims"`
	Locale   string            `json:"locale"`
	Strict   bool              `json:"strict"`
	Viewer   string            `json:"viewer"`
	Format   readback.Format   `json:"format"`
	Skip     []string          `json:"skip"`

	Now             time.Time  `json:"now"`
	TimeZone        string     `json:"time_zone"`
	FiscalYearStart time.Month `json:"fiscal_year_start"`

	// links are the prefixes of [readback.Policy.Links].
	links []string
}

type evidenceTable struct {
	Title     string    `json:"title"`
	Columns   []string  `json:"columns"`
	Rows      exactRows `json:"rows"`
	Truncated bool      `json:"truncated"`

	// records, if set, are JSON for the library to lay out as tables.
	records json.RawMessage
}

// exactRows keeps JSON numbers as written, not as float64.
type exactRows [][]any

func (r *exactRows) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode((*[][]any)(r))
}

// A checker checks answers on one warehouse, whose Engine may be nil.
type checker struct {
	warehouse *source.Warehouse
	calendar  readback.Calendar
	// gates has one gate for each set of units, which are part of its catalog.
	gates map[string]*readback.Gate
}

func newChecker(w *source.Warehouse) *checker {
	return &checker{warehouse: w, gates: map[string]*readback.Gate{}}
}

// openChecker opens the data, if the flags name any, and tries the catalog on it.
func openChecker(ctx context.Context, flags *source.Flags, calendar readback.Calendar, messages io.Writer) (*checker, error) {
	w, err := flags.Open(ctx, messages)
	if err != nil {
		return nil, err
	}
	c := newChecker(w)
	c.calendar = calendar
	if _, err := c.gate(nil); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return c, nil
}

func (c *checker) gate(units map[string]string) (*readback.Gate, error) {
	const mostGates = 256
	key := fmt.Sprintf("%q", units)
	if gate, ok := c.gates[key]; ok {
		return gate, nil
	}
	gate, err := readback.New(readback.Config{
		Calendar:    c.calendar,
		Warehouse:   c.warehouse.Engine,
		NoWarehouse: c.warehouse.Engine == nil,
		Catalog:     source.WithUnits(c.warehouse.Catalog, units),
	})
	if bad, ok := errors.AsType[*catalog.SpecError](err); ok && len(units) > 0 {
		return nil, fmt.Errorf("the columns' units: %w", bad.Err) // the catalog alone was tried at the start
	}
	if err != nil {
		return nil, err
	}
	if len(c.gates) == mostGates {
		clear(c.gates)
	}
	c.gates[key] = gate
	return gate, nil
}

func (c *checker) check(ctx context.Context, in checkInput) (readback.Report, error) {
	if in.Answer == nil {
		return readback.Report{}, errors.New(`the line has no "answer"`)
	}
	turn, err := c.gather(ctx, in)
	if err != nil {
		return readback.Report{}, err
	}
	return turn.Check(ctx, readback.Draft{Text: *in.Answer, Claims: in.Claims})
}

// gather begins a turn, and gives it the statements' rows and then the host's tables.
func (c *checker) gather(ctx context.Context, in checkInput) (*readback.Turn, error) {
	if len(in.SQL) > 0 && c.warehouse.Engine == nil {
		return nil, errors.New("a statement needs --data or --db to run on")
	}
	gate, err := c.gate(in.Units)
	if err != nil {
		return nil, err
	}
	viewer, err := c.warehouse.Viewer(in.Viewer)
	if err != nil {
		return nil, err
	}
	calendar := readback.Calendar{Now: in.Now, TimeZone: in.TimeZone, FiscalYearStart: in.FiscalYearStart}
	policy := readback.Policy{Strict: in.Strict, Locale: in.Locale, Links: in.links}
	turn, err := gate.Begin(ctx, readback.Request{
		Question: in.Question, Viewer: viewer, Policy: &policy, Calendar: calendar, Format: in.Format, Skip: in.Skip,
	})
	if err != nil {
		return nil, err
	}
	for i, sql := range in.SQL {
		if _, err := turn.Query(ctx, sql); err != nil {
			return nil, fmt.Errorf("statement %d: %w", i+1, err)
		}
	}
	for i, table := range in.Evidence {
		evidence := readback.Evidence{Title: table.Title, Columns: table.Columns, Rows: table.Rows, Cut: table.Truncated, Units: in.Units}
		if table.records != nil {
			evidence = readback.Evidence{Data: table.records, Units: in.Units}
		}
		if _, err := turn.Record(evidence); err != nil {
			return nil, fmt.Errorf("evidence table %d: %w", i+1, err)
		}
	}
	return turn, nil
}
