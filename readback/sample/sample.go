// Package sample is a small, fictional sales warehouse for demonstrations and
// tests. A seeded generator writes it, so it is the same on every machine.
//
// It has two tables:
//
//	reps   rep_id, rep_name, email, tenant, region, segment, manager, quota_usd, hire_date
//	deals  deal_id, tenant, rep_id, account_name, contact_email, segment, region, product_line,
//	       stage, amount_usd, discount_pct, seats, created_date, close_date, loss_reason
//
// The tenants are alder, birch and cedar. A quota is for the first quarter of
// 2026. Deals closed between 2025-01-01 and [AsOf]; an open deal's close_date
// is the day on which it is expected to close.
//
// The data is awkward on purpose. Two reps are called Priya and two Tom, the
// email columns hold identifiers to redact, and some lost deals have no
// loss_reason.
//
// It runs on SQLite, and so needs a C compiler. A later release may add tables,
// columns and measures, but keeps the figures that are here.
package sample

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/readbackgo/readback-go/readback/internal/scratch"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/sqlite"
)

// AsOf is the day on which the sample's books were last updated.
const AsOf = "2026-03-15"

// A Warehouse is a read-only [sqlguard.Engine] on a private copy of the sample.
// It is safe for parallel use.
type Warehouse struct{ engine *scratch.Database }

// Open writes the sample to a temporary file and opens it. The caller must close it.
func Open(ctx context.Context, opts ...sqlite.Option) (*Warehouse, error) {
	engine, err := scratch.Build(ctx, func(tx *sql.Tx) error {
		for _, t := range generate() {
			if err := t.write(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}, opts...)
	if err != nil {
		return nil, fmt.Errorf("sample: %w", err)
	}
	return &Warehouse{engine}, nil
}

// Dialect is SQLite's.
func (w *Warehouse) Dialect() sqlguard.Dialect { return sqlguard.SQLite }

// Tables lists deals and reps.
func (w *Warehouse) Tables(ctx context.Context) ([]sqlguard.Table, error) {
	return w.engine.Tables(ctx)
}

// Run runs a query that a guard accepted.
func (w *Warehouse) Run(ctx context.Context, q sqlguard.Query) (sqlguard.Result, error) {
	return w.engine.Run(ctx, q)
}

// Close closes the engine and deletes the temporary file.
func (w *Warehouse) Close() error { return w.engine.Close() }

type table struct {
	name    string
	columns []scratch.Column
	rows    [][]any
}

func (t table) write(ctx context.Context, tx *sql.Tx) error {
	insert, err := scratch.CreateTable(ctx, tx, t.name, t.columns)
	if err != nil {
		return err
	}
	for _, row := range t.rows {
		if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return nil
}
