package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// Estimate plans q. DuckDB counts a scan's rows after its filter.
func (e *Engine) Estimate(ctx context.Context, q sqlguard.Query) (sqlguard.Estimate, error) {
	return backend.Estimate(ctx, sqlguard.DuckDB, q, func(ctx context.Context, s backend.Statement) (sqlguard.Estimate, error) {
		return inTransaction(ctx, e, func(ctx context.Context, conn *sql.Conn) (estimate sqlguard.Estimate, err error) {
			err = conn.Raw(func(raw any) error {
				estimate, err = explain(ctx, raw.(driver.Conn), s)
				return err
			})
			return estimate, err
		})
	})
}

func explain(ctx context.Context, c driver.Conn, s backend.Statement) (sqlguard.Estimate, error) {
	stmt, err := prepare(c, "EXPLAIN (FORMAT JSON) SELECT * FROM (\n"+s.SQL+"\n)")
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	defer stmt.Close()
	rows, err := stmt.QueryContext(ctx, backend.Positional(s.ArgsWith(decimalArgument)))
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	defer rows.Close()
	keyAndPlan := make([]driver.Value, 2)
	if err := rows.Next(keyAndPlan); err != nil {
		return sqlguard.Estimate{}, err
	}
	roots, err := backend.DecodePlan[[]planNode](fmt.Sprint(keyAndPlan[1]))
	return sqlguard.Estimate{Rows: backend.Whole(planNode{Children: roots}.mostRows())}, err
}

type planNode struct {
	Name     string
	Children []planNode
	Info     struct {
		Rows float64 `json:"Estimated Cardinality,string"`
	} `json:"extra_info"`
}

func (n planNode) mostRows() float64 {
	most, product := n.Info.Rows, 1.0
	for _, child := range n.Children {
		rows := child.mostRows()
		most, product = max(most, rows), product*rows
	}
	if n.Name == "CROSS_PRODUCT" { // it has no estimate of its own
		return max(most, product)
	}
	return most
}
