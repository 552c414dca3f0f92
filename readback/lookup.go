package readback

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/sqlguard"
	"github.com/readbackgo/readback-go/units"
)

// maxMembers bounds the looked-up names that a conversation remembers.
const maxMembers = 256

// A Choice is a member of an entity that a name means, or could mean.
type Choice struct {
	// Name is the name as it was looked up: "Portland".
	Name   string `json:"name"`
	Entity string `json:"entity"` // "airport"
	Key    string `json:"key"`    // "PWM"
	Label  string `json:"label"`  // "Portland, ME"
	// Question is the one to ask if the reader picks this member. Only [Answer.Choices] sets it.
	Question string `json:"question,omitempty"`
}

// Lookup finds the one member of an entity that a name means, among those that
// the viewer may see. An empty entity stands for all of them.
//
// If several fit, the error is a *[AmbiguousError]. Unless a query then
// settles it, the turn's outcome is [NeedsChoice].
func (t *Turn) Lookup(ctx context.Context, entity, name string) (Choice, error) {
	w, err := t.warehouse()
	if err != nil {
		return Choice{}, err
	}
	member, err := w.Catalog().Lookup(ctx, t.access(w), entity, t.original(name))
	if err != nil {
		return Choice{}, t.catalogError(err)
	}
	choice := t.choiceOf(name, member)
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.choices, func(c Choice) bool { return c.Entity == choice.Entity && c.Key == choice.Key }) {
		t.choices = nil
	}
	t.remember(choice)
	return choice, nil
}

// access lets the catalog read within the viewer's scope.
func (t *Turn) access(w *semantic.Warehouse) semantic.Access {
	return semantic.Access{
		Dialect: w.Dialect(), Viewer: t.Viewer(), Calendar: t.calendar, Offer: t.catalogError,
		Query: func(ctx context.Context, sql string, args ...units.Cell) (sqlguard.Result, error) {
			query, err := t.guard(w, sql, args)
			if err != nil {
				return sqlguard.Result{}, err
			}
			return t.runAside(ctx, w, query, false)
		},
	}
}

// catalogError redacts an error of the catalog, and notes the candidates of an ambiguous name.
func (t *Turn) catalogError(err error) error {
	ambiguous, ok := errors.AsType[*semantic.AmbiguousError](err)
	if !ok {
		return t.redactError(err)
	}
	var choices []Choice
	for _, member := range ambiguous.Candidates {
		choices = append(choices, t.choiceOf(ambiguous.Name, member))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.choices = appendNew(slices.Clip(t.choices), choices...)
	t.remember(choices...)
	return &AmbiguousError{choices}
}

func (t *Turn) choiceOf(name string, m semantic.Member) Choice {
	return Choice{Name: t.marks.String(name), Entity: m.Entity, Key: t.marks.String(m.Key.String()), Label: t.marks.String(m.Label)}
}

// remember needs t.mu to be held.
func (t *Turn) remember(members ...Choice) {
	t.members = appendNew(slices.Clip(t.members), members...)
	t.members = t.members[max(len(t.members)-maxMembers, 0):]
}

func (t *Turn) knownMembers() []Choice {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.members
}

func (t *Turn) openChoices() []Choice {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.choices
}

// settleChoices notes that the agent went on to query, and so has chosen.
func (t *Turn) settleChoices() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.choices = nil
}

// allows reports whether the host, a catalog or a look-up holds an identifier.
func (t *Turn) allows(identifier string) bool {
	if t.policy.allows(identifier) || slices.ContainsFunc(t.warehouses, func(w *semantic.Warehouse) bool { return w.Catalog().Holds(identifier) }) {
		return true
	}
	if _, err := units.Parse(identifier); err == nil {
		return false // a numeric key exempts no quantity
	}
	return slices.ContainsFunc(t.knownMembers(), func(m Choice) bool {
		return strings.EqualFold(m.Key, identifier) || strings.EqualFold(m.Label, identifier) ||
			slices.Contains(strings.Fields(m.Label), identifier)
	})
}

// aliases gives the other names of a value: the catalog's, and those that a look-up paired it with.
func (t *Turn) aliases(value string) []string {
	var names []string
	for _, w := range t.warehouses {
		names = appendNew(names, w.Catalog().Aliases(value)...)
	}
	for _, m := range t.knownMembers() {
		if m.Key == value && m.Label != value {
			names = appendNew(names, m.Label)
		} else if m.Label == value && m.Key != value {
			names = appendNew(names, m.Key)
		}
	}
	return names
}
