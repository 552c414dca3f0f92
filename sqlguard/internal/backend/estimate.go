package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/readbackgo/readback-go/sqlguard"
)

// Estimate hands q to plan if a guard accepted it for this dialect.
func Estimate(ctx context.Context, d sqlguard.Dialect, q sqlguard.Query, plan func(context.Context, Statement) (sqlguard.Estimate, error)) (sqlguard.Estimate, error) {
	var estimate sqlguard.Estimate
	_, err := Run(ctx, d, q, func(ctx context.Context, s Statement) (_ sqlguard.Result, err error) {
		estimate, err = plan(ctx, s)
		return sqlguard.Result{}, err
	})
	return estimate, err
}

// DecodePlan reads the JSON that EXPLAIN gave.
func DecodePlan[T any](text string) (plan T, err error) {
	if json.Unmarshal([]byte(text), &plan) != nil {
		err = fmt.Errorf("%w: its plan cannot be read", sqlguard.ErrUnavailable)
	}
	return plan, err
}

// Whole rounds a planner's figure up. One too large for an int64 is the largest, and NaN is zero.
func Whole(figure float64) int64 {
	switch {
	case figure >= math.MaxInt64:
		return math.MaxInt64
	case figure > 0:
		return int64(math.Ceil(figure))
	}
	return 0
}
