package readback

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/tabular"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// Evidence is data from the host's own tools. The host vouches that it is true,
// and that the turn's viewer may see it. Set Columns and Rows, or Data.
type Evidence struct {
	// Title says what the rows are about. An answer may use its names and times.
	Title string
	// Columns name the cells of Rows, and may repeat. A cell is nil, a Go
	// scalar, a json.Number, a big number or a time.Time. Text may hold a
	// number, as in "$ 5,686".
	Columns []string
	Rows    [][]any
	// Data is JSON, as json.RawMessage or []byte, or any value that
	// encoding/json can marshal. A list gives a row for each element, and an
	// object one row. A nested object gives columns such as price_net, and a
	// nested list a result of its own.
	Data any
	// Units maps a column's name to a unit such as "usd_cents" or "percent".
	// With SQL, it names the statement's source columns. Other columns follow
	// the catalog's unit rules.
	Units map[string]string
	// Cut says that rows are missing, so that no total or count holds.
	Cut bool

	// SQL is the statement that the host ran to get the rows, and Args its
	// parameters. The gate does not run it, but traces each column through it,
	// so that units, filters and made-up values are judged as for its own.
	SQL  string
	Args []any
	// Dialect is the statement's. If it is empty, the statement is read against
	// the tables of the turn's warehouse.
	Dialect sqlguard.Dialect

	// Refetch, if set, gets the data again for the read-back. Of its result,
	// only Columns, Rows, Data and Cut are used.
	Refetch func(context.Context) (Evidence, error)
}

// hostSpec is what the host said of its rows.
type hostSpec struct {
	Title   string            `json:"title,omitempty"`
	Units   map[string]string `json:"units,omitempty"`
	Dialect sqlguard.Dialect  `json:"dialect,omitempty"`
	// Quoted marks a tool's prose, whose numbers may be repeated.
	Quoted bool `json:"quoted,omitempty"`
	// Echoed lists the columns that only repeat a tool's request, and Asked the numbers of that request, for a tool's prose.
	Echoed []int         `json:"echoed,omitempty"`
	Asked  []units.Value `json:"asked,omitempty"`
	// Refetched marks rows that had a second read, which cannot be saved.
	Refetched bool `json:"refetched,omitempty"`
}

// Record makes the host's own data evidence. It gives one result, or for Data
// with nested lists, one for each.
func (t *Turn) Record(evidence Evidence) ([]Result, error) {
	if !t.begun() {
		return nil, errNoTurn
	}
	return t.record(evidence, nil)
}

func (t *Turn) record(evidence Evidence, request echo) ([]Result, error) {
	entries, err := t.hostEntries(evidence, request)
	if err != nil {
		return nil, t.redactError(fmt.Errorf("%w: %w", ErrBadEvidence, err))
	}
	t.add(entries...)
	results := make([]Result, len(entries))
	for i, e := range entries {
		results[i] = e.result()
	}
	return results, nil
}

// hostEntries has a request only for the reply of a host's tool.
func (t *Turn) hostEntries(evidence Evidence, request echo) ([]*entry, error) {
	tables, err := evidence.tables()
	if err != nil {
		return nil, err
	}
	args, err := tabular.Cells(evidence.Args)
	if err != nil {
		return nil, fmt.Errorf("arguments: %w", err)
	}
	recipe := Recipe{Kind: HostSource, SQL: evidence.SQL, Args: args}
	if t.current != nil {
		recipe.Warehouse = t.current.Name()
	}
	entries := make([]*entry, len(tables))
	for i, table := range tables {
		spec := hostSpec{
			Title: strings.TrimSpace(evidence.Title + " " + table.Name), Units: maps.Clone(evidence.Units),
			Dialect: evidence.Dialect, Refetched: evidence.Refetch != nil,
			Echoed: request.columns(table, len(tables) > 1, t.policy.locale),
		}
		spec.Quoted, spec.Asked = request != nil && evidence.Data == nil, request.values()
		read := reading{table.Columns, table.Rows, evidence.Cut, time.Now().UTC()}
		if entries[i], err = t.hostEntry(recipe, spec, read, refetcher(evidence.Refetch, table.Name)); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (e Evidence) tables() ([]tabular.Table, error) {
	switch {
	case e.Data != nil && (e.Columns != nil || e.Rows != nil):
		return nil, errors.New("set Columns and Rows, or Data, but not both")
	case e.Data != nil:
		return tabular.FromData(e.Data)
	case len(e.Columns) == 0:
		return nil, errors.New("it has neither Columns nor Data")
	}
	table, err := tabular.FromRows(e.Columns, e.Rows)
	return []tabular.Table{table}, err
}

type refetch func(context.Context) (reading, error)

// refetcher reads again the one table of that name.
func refetcher(fetch func(context.Context) (Evidence, error), name string) refetch {
	if fetch == nil {
		return nil
	}
	return func(ctx context.Context) (reading, error) {
		evidence, err := fetch(ctx)
		if err != nil {
			return reading{}, err
		}
		tables, err := evidence.tables()
		read := reading{cut: evidence.Cut, at: time.Now().UTC()}
		for _, table := range tables {
			if table.Name == name {
				read.columns, read.rows = table.Columns, table.Rows
			}
		}
		return read, err
	}
}

func (t *Turn) hostEntry(recipe Recipe, spec hostSpec, read reading, fetch refetch) (*entry, error) {
	given, err := t.parseUnits(spec.Units)
	if err != nil {
		return nil, err
	}
	query, err := t.traceHostStatement(recipe, spec.Dialect, len(read.columns))
	if err != nil {
		return nil, err
	}
	prepare := func(read reading) reading {
		read.cut = read.cut || fillsLimit(query, len(read.rows))
		if !spec.Quoted {
			read.rows = withoutEchoes(read.rows, spec.Asked, t.policy.locale)
		}
		return read
	}
	e := t.newEntry(recipe, prepare(read))
	e.host, e.fetch = &spec, fetch
	e.setTitle(t.marks.String(spec.Title))
	meanings := t.meanings(t.catalog(), given)
	if recipe.SQL == "" {
		meanings.describeByName(e)
	} else {
		e.ran, e.Warnings = t.statementOf(recipe.SQL, recipe.Args), query.Warnings()
		t.analyze(e, recipe.SQL, query, meanings)
		t.auditUnaided(e, query)
	}
	t.redactByMeaning(e)
	if spec.Quoted {
		e.judged.Quotable = withoutValues(e.judged.Rows[0][0].String(), spec.Asked, t.policy.locale)
		e.judged.Rows = [][]units.Cell{{units.TextCell(e.judged.Quotable)}}
	}
	for _, j := range spec.Echoed {
		e.origin(j).MadeUp = echoed
	}
	if fetch != nil {
		e.again = func(ctx context.Context, _ *Turn) (reading, error) {
			read, err := fetch(ctx)
			return prepare(read), err
		}
	}
	return e, nil
}

func (t *Turn) parseUnits(names map[string]string) (map[string]units.Unit, error) {
	parsed := make(map[string]units.Unit, len(names))
	for column, name := range names {
		unit, err := t.catalog().Rules().ParseUnit(name)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", column, err)
		}
		parsed[strings.ToLower(column)] = unit
	}
	return parsed, nil
}

// traceHostStatement analyzes a statement that has already run, so without scopes or allow-lists.
func (t *Turn) traceHostStatement(recipe Recipe, dialect sqlguard.Dialect, columns int) (sqlguard.Query, error) {
	var guard *sqlguard.Guard
	var err error
	switch {
	case recipe.SQL == "":
		return sqlguard.Query{}, nil
	case dialect != "":
		guard, err = sqlguard.New(sqlguard.Config{Dialect: dialect})
	case t.current != nil:
		guard, err = t.current.Tracer()
	default:
		err = errors.New("with no warehouse, SQL needs its Dialect")
	}
	if err != nil {
		return sqlguard.Query{}, err
	}
	query, err := guard.Check(recipe.SQL, recipe.Args...)
	if n := len(query.Outputs()); err == nil && n > 0 && columns > 0 && n != columns {
		err = fmt.Errorf("the statement has %d columns, and the rows have %d", n, columns)
	}
	return query, err
}
