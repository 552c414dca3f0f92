package readback

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// soundness is what an audit found in the statement of a result. A governed measure has none.
type soundness struct {
	sqlguard.Audit
	// probed means that the audit could run queries. Any other is worked out anew when a turn is resumed.
	probed bool
}

// audit looks for faults in a statement that the gate ran, unless saved has them already.
func (t *Turn) audit(ctx context.Context, e *entry, p plan, saved *sqlguard.Audit) {
	switch {
	case e.measure != nil:
	case saved != nil:
		t.markFaults(e, soundness{*saved, true})
	case t.policy.Mode == Observe: // it makes no extra query
		t.auditUnaided(e, p.query)
	default:
		engine := probeEngine{p.warehouse.Engine(), t, p.warehouse}
		t.markFaults(e, soundness{p.query.Audit(ctx, engine, e.read.result()), true})
	}
}

// auditUnaided finds the faults that take no query to find.
func (t *Turn) auditUnaided(e *entry, query sqlguard.Query) {
	t.markFaults(e, soundness{Audit: query.Audit(context.Background(), nil, e.read.result())})
}

func (s soundness) saved() *sqlguard.Audit {
	if !s.probed {
		return nil
	}
	return &s.Audit
}

func (r reading) result() sqlguard.Result {
	result := sqlguard.Result{Rows: r.rows}
	for _, name := range r.columns {
		result.Columns = append(result.Columns, sqlguard.Column{Name: name})
	}
	return result
}

// A probeEngine runs an audit's queries as the turn's own, so that the host's hooks see them.
type probeEngine struct {
	sqlguard.Engine
	turn      *Turn
	warehouse *semantic.Warehouse
}

func (p probeEngine) Run(ctx context.Context, query sqlguard.Query) (sqlguard.Result, error) {
	return p.turn.runAside(ctx, p.warehouse, query, false)
}

// markFaults tells the judge which columns are no evidence.
func (t *Turn) markFaults(e *entry, s soundness) {
	e.soundness = s
	for _, fault := range s.Faults {
		for _, column := range fault.Columns {
			origin := e.origin(column)
			switch {
			case fault.Rounded: // 77 for 77.1 supports "77%", and not "77.0%"
				origin.Step = units.Int(1)
			case origin.Unsound == "" || origin.Caveat != evidence.NoCaveat && caveatOf(fault) == evidence.NoCaveat:
				origin.Unsound, origin.Caveat = t.marks.String(fault.Message+". "+fault.Remedy), caveatOf(fault)
			}
		}
	}
}

func caveatOf(fault sqlguard.Fault) evidence.Caveat {
	switch {
	case fault.Unweighted:
		return evidence.Unweighted
	case fault.Code == "skipped_rows":
		return evidence.SomeRows
	}
	return evidence.NoCaveat
}

// faultNotes tell a model of the faults before it writes.
func (e *entry) faultNotes() (notes []string) {
	for _, fault := range e.soundness.Faults {
		subject := "This result is no evidence"
		if len(fault.Columns) < len(e.Columns) {
			var names []string
			for column, c := range e.Columns {
				if slices.Contains(fault.Columns, column) {
					names = append(names, fmt.Sprintf("%q", c.Name))
				}
			}
			subject = "Do not use " + strings.Join(names, " or ")
		}
		if fault.Rounded || caveatOf(fault) != evidence.NoCaveat {
			subject = "Take care"
		}
		notes = appendNew(notes, e.marks.String(subject+": "+fault.Message+". "+fault.Remedy))
	}
	return notes
}
