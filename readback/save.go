package readback

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/conversation"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// savedTurn is what a seal holds. Keys may be added; any other change needs a new version of the seal.
type savedTurn struct {
	Question string          `json:"question"`
	Calendar Calendar        `json:"calendar,omitzero"`
	Marks    json.RawMessage `json:"marks"`
	Results  []savedResult   `json:"results"`
	Stated   []Claim         `json:"stated,omitempty"`
	Choices  []Choice        `json:"choices,omitempty"`
	Members  []Choice        `json:"members,omitempty"`
	Calls    int             `json:"calls,omitempty"`
	Rulings  []ruling        `json:"rulings,omitempty"`

	Conversation conversation.State `json:"conversation,omitzero"`
}

// A savedResult has the rows and how they were got. What they mean is worked
// out anew, by the guard and catalog of the gate that opens it.
type savedResult struct {
	Dropped  bool           `json:"dropped,omitempty"`
	Carried  bool           `json:"carried,omitempty"`
	Changed  bool           `json:"changed,omitempty"`
	Recipe   Recipe         `json:"recipe,omitzero"`
	Host     *hostSpec      `json:"host,omitempty"`
	Measure  *boundMeasure  `json:"measure,omitempty"`
	Columns  []Column       `json:"columns,omitempty"`
	Rows     [][]units.Cell `json:"rows,omitempty"`
	Cut      bool           `json:"cut,omitempty"`
	At       time.Time      `json:"at,omitzero"`
	Warnings []string       `json:"warnings,omitempty"`
	Scope    []string       `json:"scope,omitempty"`
	Approval ruling         `json:"approval,omitzero"`
	// Audit is kept because it is of the data as it was then.
	Audit *sqlguard.Audit `json:"audit,omitempty"`
	// Currencies are those that the warehouse held for the statement.
	Currencies map[string][]string `json:"currencies,omitempty"`
	// Hidden lists the columns that were made from identifiers.
	Hidden []int `json:"hidden,omitempty"`
	// Assumed are the constants that an earlier question gave.
	Assumed []units.Value `json:"assumed,omitempty"`
}

var errNoKey = fmt.Errorf("%w: saved turns need Config.Key", ErrConfig)

// Save seals the turn's question, evidence and approvals with [Config.Key], for
// [Gate.Resume] in this or another process. The bytes are encrypted and bound
// to the viewer, so they may be kept anywhere. They do not expire.
func (t *Turn) Save() ([]byte, error) {
	if !t.begun() {
		return nil, errNoTurn
	}
	if t.gate.sealer == nil {
		return nil, errNoKey
	}
	plain, err := json.Marshal(t.saved())
	if err != nil {
		return nil, fmt.Errorf("readback: saving the turn: %w", err)
	}
	return t.gate.sealer.Seal(t.viewer, plain), nil
}

func (t *Turn) saved() savedTurn {
	t.mu.Lock()
	defer t.mu.Unlock()
	saved := savedTurn{Question: t.question, Marks: t.marks.Save(), Stated: t.stated, Choices: t.choices, Members: t.members, Calls: t.calls}
	saved.Rulings, saved.Calendar = t.rulings, t.Calendar()
	for _, e := range t.entries {
		saved.Results = append(saved.Results, e.saved())
	}
	saved.Conversation = t.memory.Load()
	return saved
}

func (e *entry) saved() savedResult {
	s := savedResult{
		Dropped: e.dropped, Carried: e.carried, Changed: e.Changed, Recipe: e.recipe, Host: e.host, Measure: e.measure,
		Rows: e.read.rows, Cut: e.read.cut, At: e.read.at, Warnings: e.engine.Warnings, Scope: e.engine.Scope,
		Assumed: e.judged.Assumed, Approval: e.approval, Audit: e.soundness.saved(), Currencies: e.currencies, Hidden: e.hidden,
	}
	for i, name := range e.read.columns {
		s.Columns = append(s.Columns, Column{Name: name})
		if i < len(e.engine.Columns) {
			s.Columns[i].Unit = e.engine.Columns[i].Unit
		}
	}
	return s
}

// Resume opens a saved turn. The request gives the viewer, which must be the
// one that it was saved for, and the policy, warehouses and tools. With no
// question it goes on with the same turn and its calendar, and with one it begins a follow-up.
//
// Each statement passes the guard again, and one that no longer does is
// dropped. A Refetch cannot be saved: numbers from such evidence are
// [Unavailable] until the host records it again.
func (g *Gate) Resume(ctx context.Context, req Request, saved []byte) (*Turn, error) {
	t, err := g.newTurn(ctx, req)
	if err != nil {
		return nil, err
	}
	if req.Earlier != nil {
		return nil, fmt.Errorf("%w: a saved turn has its own earlier turn", ErrConfig)
	}
	if g.sealer == nil {
		return nil, errNoKey
	}
	plain, err := g.sealer.Open(req.Viewer, saved)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSeal, err)
	}
	var s savedTurn
	if json.Unmarshal(plain, &s) != nil {
		return nil, ErrSeal
	}
	if t.marks, err = g.redactor.Resume(s.Marks); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSeal, err)
	}
	if err := t.setCalendar(req.Calendar.or(s.Calendar)); err != nil {
		return nil, err
	}
	t.question, t.stated, t.choices, t.members, t.calls = s.Question, s.Stated, s.Choices, s.Members, s.Calls
	t.rulings = s.Rulings
	for _, result := range s.Results {
		t.add(t.restore(ctx, result, nil))
	}
	t.memory.Store(s.Conversation)
	if req.Question == "" {
		return t, nil
	}
	req.Earlier = t
	return g.Begin(ctx, req)
}

// restore makes an entry for this turn, from a result of another. One that this
// turn could not have gathered keeps only its id.
func (t *Turn) restore(ctx context.Context, s savedResult, fetch refetch) *entry {
	e, err := t.rebuild(ctx, s, fetch)
	if err != nil {
		e = t.newEntry(Recipe{}, reading{})
		e.dropped, e.carried = true, true
		return e
	}
	e.carried, e.Changed, e.approval = s.Carried, s.Changed, s.Approval
	e.judged.Assumed = slices.Concat(e.judged.Assumed, missingFrom(e.judged.Assumed, s.Assumed))
	return e
}

func missingFrom(have, want []units.Value) []units.Value {
	return slices.DeleteFunc(slices.Clone(want), func(v units.Value) bool { return slices.ContainsFunc(have, v.Equal) })
}

func (t *Turn) rebuild(ctx context.Context, s savedResult, fetch refetch) (*entry, error) {
	in, err := t.In(s.Recipe.Warehouse)
	if err != nil || s.Dropped {
		return nil, ErrNotFound
	}
	result := sqlguard.Result{Rows: s.Rows, Cut: s.Cut, Warnings: s.Warnings, Scope: s.Scope}
	for _, column := range s.Columns {
		result.Columns = append(result.Columns, sqlguard.Column{Name: column.Name, Unit: column.Unit})
	}
	if s.Host != nil {
		if s.Host.Refetched && fetch == nil {
			fetch = func(context.Context) (reading, error) { return reading{}, errors.New("the host must record it again") }
		}
		return in.hostEntry(s.Recipe, *s.Host, readingOf(sqlguard.Query{}, result, s.At), fetch)
	}
	w, err := in.warehouse()
	if err != nil {
		return nil, err
	}
	if !s.Recipe.runs() {
		return in.quote(w, s.Recipe)
	}
	if s.Measure != nil && w.Catalog().MeasureSchema(s.Recipe.Name) == nil {
		return nil, ErrNotFound
	}
	p, err := in.plan(w, s.Recipe, s.Measure)
	if err != nil {
		return nil, err
	}
	p.currencies = s.Currencies
	p.hidden = s.Hidden
	e := in.entryOf(p, s.Recipe, result, s.At)
	in.audit(ctx, e, p, s.Audit)
	return e, nil
}
