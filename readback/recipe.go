package readback

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/redact"
	"github.com/readbackgo/readback-go/units"
)

// A Recipe says how to get a result again, in any process: see [Turn.Replay].
// It holds no rows, and survives JSON without loss.
type Recipe struct {
	// Version is zero for the first form of a recipe. Replay refuses one that it does not know.
	Version   int        `json:"version,omitempty"`
	Kind      SourceKind `json:"kind"`
	Warehouse string     `json:"warehouse,omitempty"`
	// SQL and Args are a statement as its author wrote it, less any identifiers.
	SQL  string       `json:"sql,omitempty"`
	Args []units.Cell `json:"args,omitempty"`
	// Name is a measure's, with its Arguments; or a published value's, or a defined term.
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Redacted means that it depended on an identifier, which was removed. It
	// would now ask another question, and so cannot be replayed.
	Redacted bool `json:"redacted,omitempty"`
	// Digest is that of the rows that it gave.
	Digest string `json:"digest,omitempty"`
}

func (r Recipe) runs() bool { return r.Kind == QuerySource || r.Kind == MeasureSource }

// Recipe says how to get the result again.
func (r Result) Recipe() Recipe {
	if r.of == nil {
		return Recipe{}
	}
	recipe := r.of.recipe
	recipe.SQL, recipe.Args = r.of.marks.String(recipe.SQL), redactCells(r.of.marks, recipe.Args)
	if len(recipe.Arguments) > 0 {
		recipe.Arguments, _ = r.of.marks.JSON(slices.Clone(recipe.Arguments)) // the measure has accepted them
	}
	recipe.Redacted, recipe.Digest = r.of.usesIdentifier(), r.of.digest()
	return recipe
}

// usesIdentifier reports whether the recipe holds one, or a mark that was bound as its original.
func (e *entry) usesIdentifier() bool {
	values := []string{string(e.recipe.Arguments)}
	for _, arg := range e.recipe.Args {
		values = append(values, arg.String())
	}
	isBound := func(mark redact.Span) bool { _, ok := e.marks.Original(mark.Mark); return ok }
	return e.marks.String(e.recipe.SQL) != e.recipe.SQL || slices.ContainsFunc(values, func(text string) bool {
		return e.marks.String(text) != text || slices.ContainsFunc(redact.Marks(text), isBound)
	})
}

// Replay follows a recipe, and makes the rows the turn's next result. It trusts
// nothing in it: the guard and the viewer's scope apply as to a new query. If
// the rows no longer have the recipe's digest, a number that disagrees with
// them is [Stale]. The host's own evidence cannot be replayed, nor can a
// recipe that is Redacted.
func (t *Turn) Replay(ctx context.Context, recipe Recipe) (Result, error) {
	in, err := t.In(recipe.Warehouse)
	if err != nil {
		return Result{}, err
	}
	if recipe.Version != 0 {
		return Result{}, fmt.Errorf("%w: this release does not read a recipe of version %d", ErrBadEvidence, recipe.Version)
	}
	if recipe.Redacted {
		return Result{}, fmt.Errorf("%w: the recipe lost an identifier to redaction", ErrBadEvidence)
	}
	recipe.Args, recipe.Arguments = slices.Clone(recipe.Args), slices.Clone(recipe.Arguments)
	return in.gather(ctx, recipe)
}

// gather follows a recipe in the current warehouse. Every result but the host's comes through here.
func (t *Turn) gather(ctx context.Context, recipe Recipe) (result Result, err error) {
	done := t.watchGather(ctx, recipe)
	defer func() { done(result, err) }()
	w, err := t.warehouse()
	if err != nil {
		return Result{}, err
	}
	recipe.Warehouse = w.Name()
	var e *entry
	if recipe.runs() {
		e, err = t.execute(ctx, w, recipe)
	} else {
		e, err = t.quote(w, recipe)
	}
	if err != nil {
		return Result{}, err
	}
	e.Changed = recipe.Digest != "" && !e.hasDigest(recipe.Digest)
	t.add(e)
	if recipe.runs() {
		t.settleChoices()
	}
	return e.result(), nil
}
