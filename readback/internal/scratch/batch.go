package scratch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Batch fills a new table many rows to a statement, which costs far less than one each.
type Batch struct {
	one, many *sql.Stmt
	width     int
	values    []any
	bytes     int // of the text in values
}

const (
	batchValues = 512
	batchBytes  = 1 << 20
)

// NewBatch makes a table. Its last rows are written by [Batch.Flush].
func NewBatch(ctx context.Context, tx *sql.Tx, name string, columns []Column) (*Batch, error) {
	one, err := CreateTable(ctx, tx, name, columns)
	if err != nil {
		return nil, err
	}
	rows, row := max(1, batchValues/len(columns)), "(?"+strings.Repeat(",?", len(columns)-1)+")"
	many, err := tx.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s VALUES %s%s", quote(name), row, strings.Repeat(","+row, rows-1)))
	if err != nil {
		return nil, err
	}
	return &Batch{one: one, many: many, width: len(columns), values: make([]any, 0, rows*len(columns))}, nil
}

// Add takes a copy of one row. It watches no context, which would cost a goroutine a statement.
func (b *Batch) Add(row []any) error {
	b.values = append(b.values, row...)
	for _, v := range row {
		text, _ := v.(string)
		b.bytes += len(text)
	}
	if len(b.values) < cap(b.values) && b.bytes < batchBytes {
		return nil
	}
	return b.Flush()
}

// Flush writes the rows that are waiting.
func (b *Batch) Flush() error {
	values := b.values
	b.values, b.bytes = b.values[:0], 0
	insert, size := b.one, b.width
	if len(values) == cap(values) {
		insert, size = b.many, len(values)
	}
	for args := range slices.Chunk(values, size) {
		if err := run(insert, args); err != nil {
			return err
		}
	}
	return nil
}

// run is Exec by way of Query, for which the driver binds all values in one call into C.
func run(insert *sql.Stmt, args []any) error {
	if err := insert.QueryRow(args...).Scan(); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return nil
}
