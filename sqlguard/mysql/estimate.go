package mysql

import (
	"context"
	"slices"
	"strconv"

	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/sqlguard/internal/backend"
)

// planLimits bound the rows of a plan, which has one for each table.
var planLimits = sqlguard.Limits{Rows: 1 << 16, Bytes: 16 << 20}

// Estimate plans q. To do so the server may itself evaluate a constant subquery.
func (e *Engine) Estimate(ctx context.Context, q sqlguard.Query) (sqlguard.Estimate, error) {
	return backend.Estimate(ctx, sqlguard.MySQL, q, e.estimate)
}

func (e *Engine) estimate(ctx context.Context, s backend.Statement) (sqlguard.Estimate, error) {
	if err := secondReading(s.SQL); err != nil {
		return sqlguard.Estimate{}, err
	}
	var plan sqlguard.Result
	err := e.inSession(ctx, func(ctx context.Context, c *session) (err error) {
		if err := e.checkCalls(ctx, c, s); err != nil {
			return err
		}
		// The table is the one format that MySQL and MariaDB share.
		plan, err = c.query(ctx, "EXPLAIN FORMAT=TRADITIONAL "+s.SQL, s.Args, planLimits)
		return err
	})
	if err != nil {
		return sqlguard.Estimate{}, err
	}
	return estimateOf(plan)
}

// estimateOf multiplies the rows of the tables that share an id, since they are joined in nested loops.
func estimateOf(plan sqlguard.Result) (sqlguard.Estimate, error) {
	counts := slices.IndexFunc(plan.Columns, func(c sqlguard.Column) bool { return c.Name == "rows" })
	if counts < 0 {
		return sqlguard.Estimate{}, backend.Unavailable(backend.Fault("its plan cannot be read"))
	}
	var most float64
	joined := map[string]float64{}
	for _, step := range plan.Rows {
		id := step[0].String()
		if rows, err := strconv.ParseFloat(step[counts].String(), 64); err == nil { // NULL where no table is read
			joined[id] = max(joined[id], 1) * rows
			most = max(most, joined[id])
		}
	}
	return sqlguard.Estimate{Rows: backend.Whole(most)}, nil
}
