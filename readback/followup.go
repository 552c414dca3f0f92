package readback

import (
	"context"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/units"

	"github.com/readbackgo/readback-go/readback/internal/seal"
)

// maxCarried bounds the evidence that a long conversation drags along.
const maxCarried = 32

// follow takes over the marks, the conversation and the latest results of an earlier turn.
func (t *Turn) follow(ctx context.Context, earlier *Turn) error {
	if !earlier.begun() {
		return errNoTurn
	}
	if seal.Identity(t.viewer) != seal.Identity(earlier.viewer) {
		return ErrOtherViewer
	}
	var err error
	if t.marks, err = t.gate.redactor.Resume(earlier.marks.Save()); err != nil {
		return fmt.Errorf("readback: carrying the redaction marks: %w", err)
	}
	t.members = earlier.knownMembers()
	t.memory.Store(earlier.memory.Load().Next(earlier.question))
	entries, asked := earlier.snapshot(), earlier.questionValues()
	for i, e := range entries {
		s := e.saved()
		s.Carried, s.Dropped = true, s.Dropped || i < len(entries)-maxCarried
		s.Assumed = slices.Concat(s.Assumed, e.constantsAmong(asked))
		t.add(t.restore(ctx, s, e.fetch))
	}
	return nil
}

// questionValues lists the constants that the question may have given to a
// statement: each number, and for "25%" also 0.25, 1.25 and 0.75.
func (t *Turn) questionValues() []units.Value {
	var values []units.Value
	for _, n := range numeral.Scan(t.question, t.policy.locale) {
		v := n.Value.Abs()
		values = append(values, v)
		if share, err := units.Convert(v, n.Unit, units.Fraction); err == nil && n.Unit.Known() {
			values = append(values, share, units.Int(1).Add(share), units.Int(1).Sub(share))
		}
	}
	return values
}

func (e *entry) constantsAmong(values []units.Value) []units.Value {
	var found []units.Value
	for _, origin := range e.judged.Origins {
		for _, constant := range origin.Constants {
			if slices.ContainsFunc(values, constant.Equal) {
				found = append(found, constant)
			}
		}
	}
	return found
}
