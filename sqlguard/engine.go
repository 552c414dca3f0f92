package sqlguard

import (
	"context"
	"errors"
	"time"

	"github.com/readbackgo/readback-go/units"
)

var (
	// ErrUnavailable marks a failure that is not the statement's fault: a lost
	// connection, a timeout or a cancellation.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrUnchecked is what an engine returns for the zero Query, or one
	// that was checked in another dialect.
	ErrUnchecked = errors.New("the query did not come from a guard")
)

// An Engine runs checked queries on one database. The packages below this one
// each have an Engine, and any other type that keeps this contract is one too.
//
// It is safe for concurrent use, and bounds each query's time and size. It should
// hold even if the guard is wrong, through a read-only account or transaction, and
// must see that its server reads text as the [Dialect] does by default.
type Engine interface {
	Dialect() Dialect
	// Tables lists the tables and views, in the order in which the engine
	// searches schemas for a name that has none. It suits [Config.Schema].
	Tables(ctx context.Context) ([]Table, error)
	// Run runs q.SQL with its arguments, and never gives a number less exactly than
	// the database does. The error matches [ErrUnchecked] if q.Dialect is not its
	// own, as the zero Query's is not, and [ErrUnavailable] if the same query might
	// work later; if ctx ended, it matches ctx.Err too. Any other error is the
	// statement's fault, and may be shown to whoever wrote the statement.
	Run(ctx context.Context, q Query) (Result, error)
}

// A Table describes a table or a view.
type Table struct {
	Schema  string // empty where the engine has only one
	Name    string
	View    bool
	Comment string
	Columns []Column // in the order of SELECT *; none means not known

	// PrimaryKey and each of UniqueKeys list columns whose values no two rows
	// share, unless one is NULL. A view has none, and nor has a table in Trino.
	PrimaryKey  []string
	UniqueKeys  [][]string
	ForeignKeys []ForeignKey
}

// A ForeignKey says that some columns identify a row of another table.
type ForeignKey struct {
	Columns       []string
	Schema, Table string   // the other table
	References    []string // its columns, one for each of Columns
}

// A Column describes a column of a table or a result.
type Column struct {
	Name string
	Type string // as the engine spells it; empty if not known
	// Unit is set where the type fixes it: an interval arrives in seconds.
	Unit units.Unit

	// The rest describe only a table's columns.
	Comment string
	Values  []string // of an enum, in order
	Fields  []string // of a PostgreSQL composite, as "city" or "place.city"
	Virtual bool     // it is computed whenever it is read
	NotNull bool     // it is known never to be NULL
}

// A Result is what a query returned.
type Result struct {
	Columns  []Column
	Rows     [][]units.Cell
	Cut      bool     // there were more rows than the limits allow
	Warnings []string // those of [Query.Warnings], and any of the engine's own
	Scope    []string // row scopes that the engine itself enforced
}

// Limits bound the work of one query.
type Limits struct {
	Rows    int           // zero means 500
	Bytes   int           // of the whole result; zero means 16 MiB
	Timeout time.Duration // zero means 10 seconds
	// Concurrent is how many queries run at once. Others wait, for up to a minute,
	// before their Timeout starts. Zero means the size of the host's pool, if that
	// is bounded, and otherwise 8; on SQLite, 4.
	Concurrent int
}
