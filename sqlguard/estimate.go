package sqlguard

import "context"

// An Estimator is an [Engine] that can ask its planner what a query would take.
// Every engine below this package is one, but for SQLite.
type Estimator interface {
	// Estimate plans q and does not run it. Its errors are as for [Engine.Run].
	Estimate(ctx context.Context, q Query) (Estimate, error)
}

// An Estimate is a planner's guess, and only as good as the tables' statistics.
// What the engine does not say is zero.
type Estimate struct {
	// Rows is the most that one step of the plan handles, such as a scan or a join.
	// Trino counts only scans.
	Rows int64 `json:"rows,omitempty"`
	// Bytes is how much it reads. Only Trino says.
	Bytes int64 `json:"bytes,omitempty"`
	// Cost is in the planner's own units. Only PostgreSQL says.
	Cost int64 `json:"cost,omitempty"`
}
