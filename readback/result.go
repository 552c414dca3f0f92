package readback

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback/internal/digest"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// A Result is rows that an answer may cite. Changing it does not change the turn's evidence.
type Result struct {
	// ID is how a claim names it: "r1".
	ID      string
	Title   string
	Columns []Column
	// Cut means that it filled the row cap or its LIMIT. Its cells hold, but it
	// supports no total or count.
	Cut bool
	// Stamp is [StampCannotVerify] if the data has no value to give.
	Stamp       Stamp
	Assumptions []string
	// Warnings name figures that may be true to the SQL and wrong for a reader.
	Warnings []string
	// Changed means that [Turn.Replay] found other rows than its recipe's.
	Changed bool

	of *entry
}

// Len is the number of rows.
func (r Result) Len() int {
	if r.of == nil {
		return 0
	}
	return len(r.of.judged.Rows)
}

// Rows returns a copy of the rows, with identifiers redacted.
func (r Result) Rows() [][]units.Cell {
	rows := make([][]units.Cell, r.Len())
	for i := range rows {
		rows[i] = slices.Clone(r.of.judged.Rows[i])
	}
	return rows
}

// An entry is a result as the turn keeps it. It does not change once added.
type entry struct {
	Result
	// judged has the redacted rows, and read the rows as they came.
	judged evidence.Result
	read   reading
	recipe Recipe
	// outputs say where the columns come from, if a statement was traced.
	outputs []sqlguard.Output
	ran     statement
	// currencies are the values that the warehouse gave for columns of currencies.
	currencies map[string][]string
	// hidden lists the columns that were made from identifiers.
	hidden []int
	keys   map[int]identifierKey
	// weekdays are what the numbers in its columns of weekdays stand for.
	weekdays []map[string]time.Weekday
	// approval is zero if the gate had no hook.
	approval ruling
	// filters are the statement's, with their values as they ran.
	filters []sqlguard.Filter
	digest  func() string
	marks   *redact.Session
	// again reads the rows once more, for a turn. It is nil if they cannot be.
	again func(context.Context, *Turn) (reading, error)
	// engine is what the engine said beside the rows, for a saved turn.
	engine sqlguard.Result
	// host and fetch are set for the host's own evidence, and measure for a measure's.
	fetch     refetch
	host      *hostSpec
	measure   *boundMeasure
	soundness soundness
	// carried marks a result of an earlier turn, and dropped one too old to keep.
	carried, dropped bool
}

// A reading is what one read of a source gave.
type reading struct {
	columns []string
	rows    [][]units.Cell
	cut     bool
	at      time.Time
}

// A statement is SQL as it ran, for a receipt.
type statement struct {
	sql         string
	args, scope []string
}

// newEntry makes evidence of a reading whose columns have no unit or origin yet.
func (t *Turn) newEntry(recipe Recipe, read reading) *entry {
	e := &entry{recipe: recipe, read: read, marks: t.marks}
	e.Cut, e.Stamp = read.cut, StampVerified
	e.judged.Rows, e.judged.Cut = t.redactRows(read, nil), read.cut
	for _, name := range read.columns {
		name = t.marks.String(name)
		e.Columns = append(e.Columns, Column{Name: name})
		e.judged.Columns = append(e.judged.Columns, claims.Column{Name: name})
	}
	if len(read.rows) > 0 && emptyColumns(read) == len(read.columns) {
		e.Stamp = StampCannotVerify
	}
	e.digest = sync.OnceValue(func() string { return digest.Of(read.columns, read.rows, e.judged.Rows, read.cut) })
	return e
}

// redactByMeaning is the last step of making an entry, since it needs to know what the columns mean.
func (t *Turn) redactByMeaning(e *entry) {
	for _, j := range e.hidden {
		e.Warnings = appendNew(e.Warnings, fmt.Sprintf("Column %q is hidden, since it is made from identifiers. Select them whole, or count them.", e.Columns[j].Name))
	}
	if e.keys = e.identifierKeys(t.meanings(t.catalog(), nil)); e.keys != nil {
		e.judged.Rows = t.redactRows(e.read, e.keys)
	}
}

// hasDigest also takes the digest of the rows before redaction, which is what earlier releases stored.
func (e *entry) hasDigest(d string) bool {
	return d == e.digest() || d == digest.Of(e.read.columns, e.read.rows, e.read.rows, e.read.cut)
}

func (e *entry) setTitle(title string) { e.Title, e.judged.Title = title, title }

func (e *entry) setUnit(column int, unit units.Unit) {
	e.Columns[column].Unit, e.judged.Columns[column].Unit = unit, unit
}

func (e *entry) origin(column int) *evidence.Origin {
	if e.judged.Origins == nil {
		e.judged.Origins = make([]evidence.Origin, len(e.Columns))
	}
	return &e.judged.Origins[column]
}

func (e *entry) result() Result {
	r := e.Result
	r.Columns, r.Assumptions, r.Warnings = slices.Clone(r.Columns), slices.Clone(r.Assumptions), slices.Clone(r.Warnings)
	r.of = e
	return r
}

// emptyColumns counts the columns that have no value in any row.
func emptyColumns(read reading) int {
	count := 0
	for j := range read.columns {
		if !slices.ContainsFunc(read.rows, func(row []units.Cell) bool { return !isEmpty(row[j]) }) {
			count++
		}
	}
	return count
}

func isEmpty(cell units.Cell) bool {
	return cell.Kind() == units.Null || cell.Kind() == units.Text && strings.TrimSpace(cell.String()) == ""
}

// onlyUnverifiable reports whether a turn sought evidence, and the data had none to give.
func onlyUnverifiable(entries []*entry) bool {
	sought := false
	for _, e := range entries {
		if e.carried || e.recipe.Kind == DefinitionSource {
			continue
		}
		if e.Stamp != StampCannotVerify {
			return false
		}
		sought = true
	}
	return sought
}
