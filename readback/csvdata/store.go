package csvdata

import (
	"context"
	"database/sql"
	"errors"

	"github.com/readbackgo/readback-go/readback/internal/scratch"
)

// store makes the table, and reads the rows again to fill it.
func (t *table) store(ctx context.Context, tx *sql.Tx) error {
	definitions := make([]scratch.Column, len(t.columns))
	for i, c := range t.columns {
		definitions[i] = scratch.Column{Name: c.name, Type: c.sqlType}
	}
	batch, err := scratch.NewBatch(ctx, tx, t.name, definitions)
	if err != nil {
		return t.errorf(0, "", "making its table: %w", err)
	}
	values := make([]any, len(t.columns))
	err = t.eachRow(ctx, 1, func(r record) error {
		if t.leftOut[r.ordinal] || t.isAside(r) {
			return nil
		}
		for i, c := range t.columns {
			var ok bool
			if values[i], ok = c.value(r.cell(c.index), r.typeOf(c.index)); !ok {
				return errors.New(t.at(r.line, c.name).String() + ": the file changed while it was being read")
			}
			c.hasNull = c.hasNull || values[i] == nil
		}
		return batch.Add(values)
	})
	if err != nil {
		return err
	}
	t.progress(1)
	return batch.Flush()
}
