package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/internal/tabular"
)

const handlePurpose = "handle"

// A handle says how to bring one thing that a model was shown into another
// turn. Keys may be added to its JSON; any other change needs a new sealPrefix.
type handle struct {
	// Result is rows, which claims name as r1, r2 and so on.
	Result *readback.Recipe `json:"r,omitempty"`
	// Lookup pairs a name with its key, so that an answer may use either.
	Lookup *lookupArguments `json:"l,omitempty"`
	// Definitions were shown in passing, and have numbers that an answer may quote.
	Definitions []readback.Recipe `json:"d,omitempty"`
}

type lookupArguments struct {
	Warehouse string `json:"warehouse,omitempty"`
	Entity    string `json:"entity,omitempty"`
	Name      string `json:"name"`
}

// addHandles seals what a tool's call left in its turn into the tool's output.
func (c *caller) addHandles(out *output, turn *readback.Turn, tool string, arguments json.RawMessage) error {
	var aside handle
	for _, result := range turn.Results() {
		recipe, err := exactRecipe(result, arguments)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(out.results, func(r object) bool { return r.text("id") == result.ID })
		if i < 0 {
			aside.Definitions = append(aside.Definitions, recipe)
			continue
		}
		// Every call's result is its turn's r1: that id would only mislead.
		delete(out.results[i], "id")
		if err := c.setHandle(out.results[i], handle{Result: &recipe}); err != nil {
			return err
		}
	}
	if tool == lookupTool && (!out.failed() || len(out.candidates) > 0) {
		if err := json.Unmarshal(arguments, &aside.Lookup); err != nil {
			return err
		}
	}
	if aside.Lookup == nil && aside.Definitions == nil {
		return nil
	}
	return c.setHandle(out.fields, aside)
}

func (c *caller) setHandle(in object, h handle) error {
	sealed, err := c.sealer.seal(handlePurpose, c.request.Viewer, h)
	if err != nil {
		return err
	}
	return in.set("handle", sealed)
}

// exactRecipe puts back what the client sent. A result's own recipe is redacted,
// and a statement with a mark in place of an address selects other rows.
func exactRecipe(result readback.Result, arguments json.RawMessage) (readback.Recipe, error) {
	recipe := result.Recipe()
	recipe.Redacted = false
	switch recipe.Kind {
	case readback.MeasureSource:
		recipe.Arguments = arguments
	case readback.QuerySource:
		var sent struct {
			SQL    string `json:"sql"`
			Params []any  `json:"params"`
		}
		err := decodeExactly(arguments, &sent)
		if err == nil {
			recipe.SQL = sent.SQL
			recipe.Args, err = tabular.Cells(sent.Params)
		}
		return recipe, err
	}
	return recipe, nil
}

// replayResult makes the handle's rows, if it has any, the turn's next result.
func (h handle) replayResult(ctx context.Context, turn *readback.Turn) error {
	if h.Result == nil {
		return nil
	}
	_, err := turn.Replay(ctx, *h.Result)
	return err
}

// replayAside brings back the rest.
func (h handle) replayAside(ctx context.Context, turn *readback.Turn) error {
	for _, definition := range h.Definitions {
		if _, err := turn.Replay(ctx, definition); err != nil {
			return err
		}
	}
	if h.Lookup == nil {
		return nil
	}
	in, err := turn.In(h.Lookup.Warehouse)
	if err != nil {
		return err
	}
	_, err = in.Lookup(ctx, h.Lookup.Entity, h.Lookup.Name)
	if _, ambiguous := errors.AsType[*readback.AmbiguousError](err); ambiguous {
		return nil // the draft may be asking which is meant
	}
	return err
}
