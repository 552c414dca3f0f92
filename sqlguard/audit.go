package sqlguard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard/internal/audit"
	"github.com/readbackgo/readback-go/sqlguard/internal/syntax"
	"github.com/readbackgo/readback-go/units"
)

// An Audit says which columns a statement computed wrongly.
type Audit struct {
	Faults []Fault `json:"faults,omitempty"`
	// Checks say, in a line each, what else was suspected and how it was settled.
	Checks []string `json:"checks,omitempty"`
}

// A Fault is a pattern of valid SQL that changed a result.
type Fault struct {
	// Code names the pattern, as docs/soundness.md lists them: "fan_out", "integer_division".
	Code string `json:"code"`
	// Columns are the indexes of the result's columns that it affects.
	Columns []int `json:"columns"`
	// Message and Remedy may quote the statement, and values that its viewer may read.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Unweighted marks a mean of means or of rates, which is right if it is called that.
	Unweighted bool `json:"unweighted,omitempty"`
	// Rounded marks an integer division whose results are right to the nearest whole number.
	Rounded bool `json:"rounded,omitempty"`
}

// These bound the queries of one audit.
const (
	maxAuditQueries = 24
	maxAuditTime    = 30 * time.Second
)

// Audit looks for faults in how q computed its result: a sum over rows that a
// join repeated, an integer division that dropped a remainder, and their like.
//
// Keys and the result decide what they can. For the rest it runs up to 24 queries
// on e, within 30 seconds, each through q's guard and for q's viewer. A check
// that they cannot finish is a fault, with the code "unfinished". If e is nil it
// runs none, and reports only what is wrong on nearly any data.
func (q Query) Audit(ctx context.Context, e Engine, result Result) Audit {
	written := q.lineage.retrace
	if written == nil {
		return Audit{}
	}
	g := written.guard
	statement, err := new(syntax.Parser).Parse(g.dialect, written.sql)
	if err != nil {
		return Audit{} // it was parsed once before
	}
	s := audit.Statement{
		Dialect: g.dialect, SQL: written.sql, Query: statement.Query, Params: statement.Params,
		Args: written.argsOf(statement.Params), Functions: g.functions, Table: g.auditTable, Rows: result.Rows,
	}
	for _, column := range result.Columns {
		s.Columns = append(s.Columns, column.Name)
	}
	if e != nil {
		ctx, cancel := context.WithTimeout(ctx, maxAuditTime)
		defer cancel()
		s.Probe = written.prober(ctx, e)
	}
	return auditOf(audit.Run(s))
}

// argsOf returns the argument of each parameter, or nil if none were given.
func (r *retrace) argsOf(params []syntax.Token) []units.Cell {
	if len(r.args) == 0 {
		return nil
	}
	c := checker{Guard: r.guard, walk: walk{sql: r.sql, args: r.args}}
	c.numberParameters(params)
	return unpack(c.slots, func(slot int) units.Cell { return r.args[slot] })
}

func (r *retrace) prober(ctx context.Context, e Engine) func(string, []units.Cell) ([][]units.Cell, error) {
	left := maxAuditQueries
	return func(sql string, args []units.Cell) ([][]units.Cell, error) {
		if left--; left < 0 {
			return nil, audit.ErrUnfinished
		}
		probe, err := r.guard.CheckFor(r.viewer, sql, args...)
		if err != nil {
			return nil, err
		}
		result, err := e.Run(ctx, probe)
		switch {
		case err != nil && (errors.Is(err, ErrUnavailable) || ctx.Err() != nil):
			left = 0 // the next would wait as long
			return nil, audit.ErrUnfinished
		case err != nil:
			return nil, err
		case len(result.Columns) == 0 || !strings.HasPrefix(result.Columns[0].Name, audit.Marker):
			return nil, audit.ErrNoProbe // a stub, which gives the same rows for any query
		}
		return result.Rows, nil
	}
}

var outcomeLines = map[audit.Outcome]string{
	audit.ClearedByKeys:   "Ruled out by keys: %s.",
	audit.ClearedByResult: "Ruled out by the result: %s.",
	audit.ClearedByQuery:  "Ruled out by a query: %s.",
	audit.Undecided:       "Not checked: %s.",
}

func auditOf(findings []audit.Finding) (a Audit) {
	for _, f := range findings {
		switch f.Outcome {
		case audit.Faulty:
			a.Faults = append(a.Faults, Fault{f.Code, f.Columns, f.Message, f.Remedy, f.Pattern == audit.MeanOfMeans, f.Rounded})
		case audit.Unfinished:
			a.Faults = append(a.Faults, Fault{
				Code: "unfinished", Columns: f.Columns, Message: "the check for " + f.Topic + " could not be finished",
				Remedy: "Run the statement again, on fewer rows or in simpler parts.",
			})
		default:
			if line := fmt.Sprintf(outcomeLines[f.Outcome], f.Topic); !slices.Contains(a.Checks, line) {
				a.Checks = append(a.Checks, line)
			}
		}
	}
	return a
}
