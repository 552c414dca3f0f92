package postgres

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// Estimate plans q as [Engine.Run] would run it. PostgreSQL counts a scan's rows
// after its filter, so Cost is the better guide.
func (e *Engine) Estimate(ctx context.Context, q sqlguard.Query) (sqlguard.Estimate, error) {
	return backend.Estimate(ctx, sqlguard.Postgres, q, e.estimate)
}

func (e *Engine) estimate(ctx context.Context, s backend.Statement) (sqlguard.Estimate, error) {
	var text string
	err := e.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := e.security.enter(ctx, tx, s.Viewer); err != nil {
			return err
		}
		pinned, err := pinCalls(ctx, tx, s)
		if err != nil {
			return err
		}
		stmt, err := tx.PrepareContext(ctx, "EXPLAIN (FORMAT JSON) "+e.capped(pinned))
		if err != nil {
			return err
		}
		defer stmt.Close()
		if err := stmt.QueryRowContext(ctx, asText(s.Args)...).Scan(&text); err != nil {
			return backend.WrongArguments(err)
		}
		return nil
	})
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	plans, err := backend.DecodePlan[[1]struct{ Plan planNode }](text)
	root := plans[0].Plan
	return sqlguard.Estimate{Rows: backend.Whole(root.mostRows()), Cost: backend.Whole(root.Cost)}, err
}

type planNode struct {
	Rows  float64 `json:"Plan Rows"`
	Cost  float64 `json:"Total Cost"`
	Plans []planNode
}

func (n planNode) mostRows() float64 {
	most := n.Rows
	for _, child := range n.Plans {
		most = max(most, child.mostRows())
	}
	return most
}

// capped makes text a subquery that stops one row past the cap.
func (e *Engine) capped(text string) string {
	return fmt.Sprintf("SELECT * FROM (\n%s\n) AS capped LIMIT %d", text, e.server.Limits.Rows+1)
}

// asText converts args in place. As text, a value suits whichever type the server infers for it.
func asText(args []any) []any {
	for i, arg := range args {
		if arg != nil {
			args[i] = fmt.Sprint(arg)
		}
	}
	return args
}
