package readback

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/seal"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// approve asks the host about a plan, and fails unless it may run. A recipe of no
// kind stands for a probe. The ruling is zero if the gate has no hook.
func (t *Turn) approve(ctx context.Context, p plan, recipe Recipe) (ruling, error) {
	r, decided := t.onceHeld(p)
	if !decided || !recipe.runs() {
		if t.gate.approve == nil {
			return ruling{}, nil
		}
		var err error
		if r, err = t.ask(ctx, p, recipe); err != nil {
			return ruling{}, err
		}
	}
	switch r.Action {
	case Allow:
		return r, nil
	case Hold:
		return ruling{}, ErrHeld
	}
	return ruling{}, fmt.Errorf("%w: %s", ErrNotApproved, cmp.Or(r.Reason, "no reason was given"))
}

// onceHeld finds the latest ruling on a statement that was held in this turn.
func (t *Turn) onceHeld(p plan) (ruling, bool) {
	for _, r := range slices.Backward(t.rulingsSoFar()) {
		if r.Call != "" && r.Key == p.key() {
			return r, true
		}
	}
	return ruling{}, false
}

func (t *Turn) ask(ctx context.Context, p plan, recipe Recipe) (ruling, error) {
	shown := t.statementOf(p.query.SQL(), p.query.Args())
	r := ruling{Key: p.key()}
	r.Statement = Statement{
		ID: rand.Text(), Warehouse: p.warehouse.Name(), Probe: !recipe.runs(),
		SQL: shown.sql, Args: shown.args, Tables: p.query.Tables(),
	}
	if recipe.Kind == MeasureSource {
		r.Measure = recipe.Name
	}
	var err error
	if engine, ok := p.warehouse.Engine().(sqlguard.Estimator); ok {
		// Without its estimate, a costly statement would look free.
		if r.Estimate, err = engine.Estimate(ctx, p.query); err != nil {
			return ruling{}, t.redactError(err)
		}
	}
	decision, err := t.gate.approve(ctx, t.Viewer(), r.Statement)
	if err != nil {
		decision = Decision{Action: Refuse, Reason: "the approver could not be reached"}
	}
	if r.Probe && decision.Action == Hold {
		decision.Action = Refuse
	}
	if r.Decision = t.recorded(decision); r.Action == Hold {
		r.Call = t.callOf(recipe)
	}
	t.keep(r)
	return r, nil
}

func (t *Turn) keep(r ruling) {
	t.mu.Lock()
	defer t.mu.Unlock()
	heldMeanwhile := slices.ContainsFunc(pending(t.rulings), func(h ruling) bool { return h.Key == r.Key })
	if r.Probe && r.Action == Allow || r.Action == Hold && heldMeanwhile {
		return
	}
	t.rulings = append(t.rulings, r)
}

// key is the same for two plans only if they run the same text, with the same arguments, in the same warehouse.
func (p plan) key() string {
	fields := []string{p.warehouse.Name(), p.query.SQL()}
	for _, arg := range p.query.Args() {
		fields = append(fields, fmt.Sprint(arg.Kind()), arg.String())
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(seal.Fields(fields...))))
}

// callOf words a recipe as the tool call that follows it.
func (t *Turn) callOf(recipe Recipe) string {
	if recipe.Kind == MeasureSource {
		return t.marks.String("the measure " + recipe.Name + " " + string(recipe.Arguments))
	}
	call := struct {
		SQL       string `json:"sql"`
		Params    []any  `json:"params,omitempty"`
		Warehouse string `json:"warehouse,omitempty"`
	}{SQL: t.marks.String(recipe.SQL)}
	for _, arg := range redactCells(t.marks, recipe.Args) {
		call.Params = append(call.Params, paramOf(arg))
	}
	if len(t.warehouses) > 1 {
		call.Warehouse = recipe.Warehouse
	}
	return "run_sql " + compactJSON(call)
}

// paramOf is the JSON value that run_sql reads as the cell.
func paramOf(cell units.Cell) any {
	switch cell.Kind() {
	case units.Null:
		return nil
	case units.Number, units.Bool:
		return json.RawMessage(cell.String())
	}
	return cell.String()
}

// decisionsPrompt tells an agent what became of the calls that were held.
func (t *Turn) decisionsPrompt() string {
	var prompt strings.Builder
	for _, r := range t.rulingsSoFar() {
		switch {
		case r.Call != "" && r.Action == Allow:
			prompt.WriteString("\nThis call was held, and is now approved. Make it again exactly, since any change needs a new approval: " + r.Call)
		case r.Call != "" && r.Action == Refuse:
			prompt.WriteString("\nThis call was held, and then refused: " + r.Call + "\nThe reason: " + cmp.Or(r.Reason, "none was given"))
		}
	}
	return prompt.String()
}

// forReceipt leaves out the reason, which is not for a reader.
func (r ruling) forReceipt() Decision { return Decision{Action: r.Action, By: r.By, At: r.At} }
