package readback

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/readback/internal/tabular"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// Query runs one SELECT within the viewer's scope, and makes its rows the
// turn's next result. The arguments are Go scalars, bound as parameters.
//
// The error is a *[sqlguard.Refusal] if the guard refuses the statement, and
// [ErrUnavailable] if the warehouse does not answer.
func (t *Turn) Query(ctx context.Context, sql string, args ...any) (Result, error) {
	cells, err := tabular.Cells(args)
	if err != nil {
		return Result{}, fmt.Errorf("%w: arguments: %w", ErrConfig, err)
	}
	return t.gather(ctx, Recipe{Kind: QuerySource, SQL: sql, Args: cells})
}

// A plan is a recipe that was checked, and is ready to run.
type plan struct {
	warehouse  *semantic.Warehouse
	query      sqlguard.Query
	currencies map[string][]string
	// describe fills in what the rows mean.
	describe func(*entry)
	// hidden lists the columns that were made from identifiers, once it has run.
	hidden []int
}

// plan checks a statement or, if measure is not nil, that measure's.
func (t *Turn) plan(w *semantic.Warehouse, recipe Recipe, measure *boundMeasure) (plan, error) {
	if measure != nil {
		return t.planMeasure(w, measure)
	}
	if t.gate.measuresOnly {
		return plan{}, ErrMeasuresOnly
	}
	query, err := t.guard(w, recipe.SQL, recipe.Args)
	if err != nil {
		return plan{}, err
	}
	return plan{warehouse: w, query: query, describe: func(e *entry) { t.analyze(e, recipe.SQL, query, t.meanings(w.Catalog(), nil)) }}, nil
}

// guard checks a statement for the viewer, with the originals of any marks among its arguments.
func (t *Turn) guard(w *semantic.Warehouse, sql string, args []units.Cell) (sqlguard.Query, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.Kind() == units.Text {
			args[i] = units.TextCell(t.original(arg.String()))
		}
	}
	query, err := w.Guard().CheckFor(t.viewer, sql, args...)
	if err != nil {
		return sqlguard.Query{}, t.redactError(err)
	}
	return query, nil
}

// execute plans a recipe and runs it.
func (t *Turn) execute(ctx context.Context, w *semantic.Warehouse, recipe Recipe) (*entry, error) {
	var measure *boundMeasure
	if recipe.Kind == MeasureSource {
		var err error
		if measure, err = t.bind(ctx, w, recipe); err != nil {
			return nil, err
		}
	}
	auditCtx := ctx // its queries are no part of this step
	ctx, step := t.start(ctx, queryEvent(w, false))
	p, err := t.plan(w, recipe, measure)
	var approval ruling
	if err == nil {
		approval, err = t.approve(ctx, p, recipe)
	}
	var result sqlguard.Result
	if err == nil {
		result, err = t.run(ctx, w, p.query)
	}
	step.Rows, step.Cut = len(result.Rows), result.Cut
	step.end(ctx, err)
	if err != nil {
		return nil, err
	}
	if (measure != nil || t.sortRows) && len(p.query.Order()) == 0 {
		result.Rows = sortedRows(result.Rows)
	}
	p.currencies = t.currenciesOf(auditCtx, p)
	if measure == nil { // a measure is the host's own SQL
		p.hidden = t.derivedColumns(ctx, p.query, result)
	}
	e := t.entryOf(p, recipe, result, time.Now())
	e.approval = approval
	t.audit(auditCtx, e, p, nil)
	return e, nil
}

func (t *Turn) entryOf(p plan, recipe Recipe, result sqlguard.Result, at time.Time) *entry {
	e := t.newEntry(recipe, readingOf(p.query, result, at))
	e.Warnings = appendNew(p.query.Warnings(), result.Warnings...)
	e.ran = t.statementOf(p.query.SQL(), p.query.Args())
	e.ran.scope = append(p.query.Scope(), result.Scope...)
	e.engine = sqlguard.Result{Columns: result.Columns, Cut: result.Cut, Warnings: result.Warnings, Scope: result.Scope}
	e.currencies = p.currencies
	p.describe(e)
	for i, column := range result.Columns {
		if column.Unit.Known() {
			e.setUnit(i, column.Unit)
		}
	}
	e.hidden = p.hidden
	t.redactByMeaning(e)
	e.again = func(ctx context.Context, t *Turn) (reading, error) {
		// A saved result may date from before the gate had a hook, or from another scope.
		if t.gate.approve != nil && e.approval.Key != p.key() {
			if _, err := t.approve(ctx, p, Recipe{}); err != nil {
				return reading{}, err
			}
		}
		result, err := t.runAside(ctx, p.warehouse, p.query, true)
		return readingOf(p.query, result, time.Now()), err
	}
	return e
}

// runAside runs a query whose rows do not become a new result.
func (t *Turn) runAside(ctx context.Context, w *semantic.Warehouse, query sqlguard.Query, readBack bool) (sqlguard.Result, error) {
	if !readBack {
		if _, err := t.approve(ctx, plan{warehouse: w, query: query}, Recipe{}); err != nil {
			return sqlguard.Result{}, err
		}
	}
	ctx, step := t.start(ctx, queryEvent(w, readBack))
	result, err := t.run(ctx, w, query)
	step.Rows, step.Cut = len(result.Rows), result.Cut
	step.end(ctx, err)
	return result, err
}

func (t *Turn) run(ctx context.Context, w *semantic.Warehouse, query sqlguard.Query) (sqlguard.Result, error) {
	result, err := w.Engine().Run(ctx, query)
	if err != nil {
		return sqlguard.Result{}, t.redactError(t.withoutData(err, query.SQL()))
	}
	if slices.ContainsFunc(result.Rows, func(row []units.Cell) bool { return len(row) != len(result.Columns) }) {
		return sqlguard.Result{}, fmt.Errorf("%w: the engine's rows do not fit its columns", ErrBadEvidence)
	}
	return result, nil
}

func readingOf(query sqlguard.Query, result sqlguard.Result, at time.Time) reading {
	read := reading{rows: result.Rows, cut: result.Cut || fillsLimit(query, len(result.Rows)), at: at.UTC()}
	for _, column := range result.Columns {
		read.columns = append(read.columns, column.Name)
	}
	return read
}

func fillsLimit(query sqlguard.Query, rows int) bool {
	limit, limited := query.Limit()
	return limited && rows >= limit || query.Offset() != 0
}

func (t *Turn) statementOf(sql string, args []units.Cell) statement {
	s := statement{sql: t.marks.String(sql)}
	for _, arg := range redactCells(t.marks, args) {
		s.args = append(s.args, arg.String())
	}
	return s
}
