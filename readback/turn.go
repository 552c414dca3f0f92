package readback

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/internal/conversation"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

const maxQuestionBytes = 1 << 20

// A Viewer is who an answer is for. The catalog's scopes decide which rows each sees.
type Viewer = sqlguard.Viewer

// A Request is one question from one viewer.
type Request struct {
	// ID is the host's name for the request. Events carry it, and a log can use
	// it to tell a retry from a new question.
	ID       string
	Question string
	// Viewer comes from the host's authentication, never from a model.
	Viewer Viewer
	// Policy, if not nil, replaces the gate's.
	Policy *Policy
	// Calendar's fields, where set, replace the gate's.
	Calendar Calendar
	// Warehouses, if not empty, replace the gate's. The first is the default.
	Warehouses []*Warehouse
	// Earlier is the turn that this question follows up, for the same viewer.
	// Its latest 32 results keep their ids, and are read again when cited.
	// Its questions and answers become [Attempt.History].
	Earlier *Turn
	// Tools are the host's own. They join the turn's tools, and what they
	// return becomes evidence, but for what only repeats the arguments. List none
	// that computes with them, such as a calculator: a made-up figure could pass through it.
	Tools []Tool
	// SortRows sorts the rows of a statement that has no ORDER BY, so that a
	// claim names the same row after [Turn.Replay]. A measure's always are.
	SortRows bool
	// Format is that of the drafts. Skip has JSON Pointers to the values of a [JSON]
	// draft that are no figures, such as "/confidence". A * stands for any key or index.
	Format Format
	Skip   []string
}

// A Turn gathers the evidence for one question, and checks drafts against it.
// It is safe for parallel use, holds no connection, and need not be closed.
// Make one with [Gate.Begin].
type Turn struct {
	*turnState
	// current is the warehouse that queries go to. It is nil if there is none.
	current *semantic.Warehouse
}

// turnState is shared by a turn and those that [Turn.In] makes of it.
type turnState struct {
	gate       *Gate
	requestID  string
	question   string
	viewer     Viewer
	policy     policy
	calendar   period.Calendar
	warehouses []*semantic.Warehouse
	hostTools  []Tool
	sortRows   bool
	form       draftForm
	marks      *redact.Session
	memory     conversation.Memory

	mu sync.Mutex
	// entries only grows, so a copy of the slice is a snapshot.
	entries []*entry
	// stated are the claims last given to the readback tool.
	stated []Claim
	// choices are the candidates of a look-up that no query has followed.
	choices []Choice
	// members are those that look-ups found, whose names an answer may use.
	members []Choice
	calls   int
	// rulings only grows, as entries does.
	rulings []ruling
	// identifiers remembers which columns hold some.
	identifiers map[sampled]bool
	// probed remembers what the warehouse said of names and times.
	probed map[string][][]units.Cell
}

var errNoTurn = fmt.Errorf("%w: the turn did not come from Gate.Begin", ErrConfig)

func (t *Turn) begun() bool { return t != nil && t.turnState != nil }

// state is empty for a turn that was never begun, such as that of the zero Answer.
func (t *Turn) state() *turnState {
	if !t.begun() {
		return &turnState{}
	}
	return t.turnState
}

// Begin starts a turn. It redacts the question, and runs no query.
func (g *Gate) Begin(ctx context.Context, req Request) (*Turn, error) {
	t, err := g.newTurn(ctx, req)
	if err != nil {
		return nil, err
	}
	if req.Earlier != nil {
		if err := t.follow(ctx, req.Earlier); err != nil {
			return nil, err
		}
	}
	t.question = t.redactDraft(req.Question).text
	return t, nil
}

func (g *Gate) newTurn(ctx context.Context, req Request) (*Turn, error) {
	switch {
	case g == nil || g.redactor == nil:
		return nil, fmt.Errorf("%w: the gate did not come from New", ErrConfig)
	case len(req.Question) > maxQuestionBytes:
		return nil, fmt.Errorf("%w: the question is longer than 1 MiB", ErrConfig)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	t := &Turn{turnState: &turnState{
		gate: g, requestID: req.ID, viewer: cloneViewer(req.Viewer), policy: g.policy,
		warehouses: *g.warehouses.Load(), hostTools: slices.Clone(req.Tools), sortRows: req.SortRows,
		marks: g.redactor.Session(),
	}}
	if req.Policy != nil {
		var err error
		if t.policy, err = newPolicy(*req.Policy); err != nil {
			return nil, err
		}
	}
	if len(req.Warehouses) > 0 {
		var err error
		if t.warehouses, err = openWarehouses(req.Warehouses); err != nil {
			return nil, err
		}
	}
	if len(t.warehouses) > 0 {
		t.current = t.warehouses[0]
	}
	var err error
	if t.form, err = formOf(req); err != nil {
		return nil, err
	}
	if err := t.setCalendar(req.Calendar); err != nil {
		return nil, err
	}
	if err := t.validateHostTools(); err != nil {
		return nil, err
	}
	return t, nil
}

func cloneViewer(v Viewer) Viewer {
	v.Attributes = maps.Clone(v.Attributes)
	return v
}

// Question is the request's question, redacted: the one to give to a model or a log.
func (t *Turn) Question() string { return t.state().question }

// Viewer is the request's viewer.
func (t *Turn) Viewer() Viewer { return cloneViewer(t.state().viewer) }

// RequestID is the request's id.
func (t *Turn) RequestID() string { return t.state().requestID }

// Policy is the request's, or else the gate's.
func (t *Turn) Policy() Policy {
	p := t.state().policy.Policy
	p.Identifiers = slices.Clone(p.Identifiers)
	return p
}

// Warehouses lists the turn's warehouses. The first is the one that queries go
// to. Each is a copy that keeps the turn in memory: tell them apart by name.
func (t *Turn) Warehouses() []*Warehouse {
	var list []*Warehouse
	for _, w := range t.state().warehouses {
		at := len(list)
		if w == t.current {
			at = 0
		}
		list = slices.Insert(list, at, (*Warehouse)(w.With(t.access(w))))
	}
	return list
}

// In returns the same turn, with its queries going to the named warehouse.
func (t *Turn) In(warehouse string) (*Turn, error) {
	if !t.begun() {
		return nil, errNoTurn
	}
	if warehouse == "" {
		return t, nil
	}
	for _, w := range t.warehouses {
		if w.Name() == warehouse {
			return &Turn{t.turnState, w}, nil
		}
	}
	return nil, fmt.Errorf("%w: no warehouse is named %.64q", ErrNotFound, t.marks.String(warehouse))
}

// Results lists the turn's evidence in order: r1, r2 and so on.
func (t *Turn) Results() []Result {
	var results []Result
	for _, e := range t.state().snapshot() {
		if !e.dropped {
			results = append(results, e.result())
		}
	}
	return results
}

// Format prints the request's id, and none of the turn's text or rows.
func (t *Turn) Format(f fmt.State, _ rune) {
	if t.begun() {
		fmt.Fprintf(f, "readback.Turn{%q}", t.requestID)
	}
}

func (t *turnState) snapshot() []*entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.entries)
}

// add numbers the entries and makes them evidence.
func (t *Turn) add(entries ...*entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range entries {
		e.ID = "r" + strconv.Itoa(len(t.entries)+1)
		t.entries = append(t.entries, e)
	}
}

// warehouse is the one that queries go to.
func (t *Turn) warehouse() (*semantic.Warehouse, error) {
	switch {
	case !t.begun():
		return nil, errNoTurn
	case t.current == nil:
		return nil, fmt.Errorf("%w: the turn has no warehouse", ErrNotFound)
	}
	return t.current, nil
}

func (t *Turn) catalog() *semantic.Catalog {
	if t.current == nil {
		return t.gate.rules
	}
	return t.current.Catalog()
}

// redactError takes identifiers out of a message that may quote a row or an argument.
func (t *Turn) redactError(err error) error {
	if message := t.marks.String(err.Error()); message != err.Error() {
		return &redactedError{message, err}
	}
	return err
}
