package readback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A Statement is SQL that has passed the guard, and waits for [Config.Approve].
// Its text is a model's, and has not been checked: it is for an approver, not a reader.
type Statement struct {
	// ID names it to [Turn.Decide]. It is random, and no model sees it.
	ID        string `json:"id"`
	Warehouse string `json:"warehouse"`
	// Measure is the governed measure that it computes, if any.
	Measure string `json:"measure,omitempty"`
	// Probe means that the gate wrote it: to look up a name, to show a table's
	// example values, or to test a result. A probe cannot wait, so holding refuses it.
	Probe bool `json:"probe,omitempty"`
	// SQL is the statement as it would run, and Args its parameters, less any identifiers.
	SQL    string   `json:"sql"`
	Args   []string `json:"args,omitempty"`
	Tables []string `json:"tables,omitempty"`
	// Estimate is zero unless the engine is a [sqlguard.Estimator]. It may tell
	// the size of a table beyond the viewer's scope.
	Estimate sqlguard.Estimate `json:"estimate,omitzero"`
}

// An Action is what a host does with a [Statement].
type Action string

// The actions. Any other value refuses.
const (
	// Allow runs the statement, and lets the gate read it back.
	Allow Action = "allow"
	// Refuse gives the agent the reason, and it may try another statement.
	Refuse Action = "refuse"
	// Hold ends the turn as [NeedsApproval], until [Turn.Decide].
	Hold Action = "hold"
)

// A Decision is a host's ruling on one statement.
type Decision struct {
	Action Action `json:"action"`
	// By names the person or rule that decided. Receipts and logs keep no
	// identifier, so give a user name and not an email address.
	By string `json:"by"`
	// Reason is for the model if the statement is refused, and for the approver if it is held.
	Reason string `json:"reason,omitempty"`
	// At is set by the gate.
	At time.Time `json:"at"`
}

// An Approval is a statement with a decision on it.
type Approval struct {
	Statement
	Decision
}

// A ruling is an approval as the turn keeps and saves it.
type ruling struct {
	Approval
	// Key identifies the exact statement. It depends on identifiers, so it stays under the seal.
	Key string `json:"key"`
	// Call is the tool call that made a held statement, for the agent to repeat.
	Call string `json:"call,omitempty"`
}

// Approvals lists the turn's decisions in order, but not the probes that were
// allowed. A held statement appears again once it is decided.
func (t *Turn) Approvals() []Approval {
	return approvalsOf(t.state().rulingsSoFar())
}

// Held lists the statements that wait for [Turn.Decide].
func (t *Turn) Held() []Approval {
	return approvalsOf(pending(t.state().rulingsSoFar()))
}

// Decide allows or refuses a statement of [Turn.Held]. The host must have
// authenticated the approver, and name them in By. Once none is held,
// [Turn.Answer] goes on with the question.
//
// The decision covers that very statement, with its arguments, for this turn.
// Any other goes to [Config.Approve]. An id that is not held is [ErrNotFound].
func (t *Turn) Decide(id string, d Decision) error {
	switch {
	case !t.begun():
		return errNoTurn
	case d.Action != Allow && d.Action != Refuse:
		return fmt.Errorf("%w: a held statement is allowed or refused", ErrConfig)
	case strings.TrimSpace(d.By) == "" || len(t.gate.redactor.Find(d.By)) > 0:
		return fmt.Errorf("%w: By must name the approver, and not by an identifier such as an email address", ErrConfig)
	}
	d = t.recorded(d)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range pending(t.rulings) {
		if r.ID == id {
			r.Decision = d
			t.rulings, t.calls = append(t.rulings, r), 0 // the agent starts afresh
			return nil
		}
	}
	return fmt.Errorf("%w: no such statement is held", ErrNotFound)
}

func (t *Turn) recorded(d Decision) Decision {
	if d.Action != Allow && d.Action != Hold {
		d.Action = Refuse
	}
	return Decision{d.Action, t.marks.String(cmp.Or(d.By, "host")), t.marks.String(d.Reason), time.Now().UTC()}
}

func (t *turnState) rulingsSoFar() []ruling {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.rulings)
}

// pending picks the holds that no decision has followed.
func pending(rulings []ruling) []ruling {
	var held []ruling
	for _, r := range rulings {
		held = slices.DeleteFunc(held, func(h ruling) bool { return h.ID == r.ID })
		if r.Action == Hold {
			held = append(held, r)
		}
	}
	return held
}

func approvalsOf(rulings []ruling) []Approval {
	var list []Approval
	for _, r := range rulings {
		r.Args, r.Tables = slices.Clone(r.Args), slices.Clone(r.Tables)
		list = append(list, r.Approval)
	}
	return list
}

func (t *Turn) isHeld() bool { return len(pending(t.rulingsSoFar())) > 0 }
