package readback_test

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/readbacktest"
	"github.com/readbackgo/readback-go/redact"
)

const storedCatalog = `version: 1
definitions: [{term: big deal, text: A deal of $5000 or more., source: Handbook}]
published: [{name: customers, value: 412, unit: count, source: Annual report}]
entities: [{name: account, table: deals, key: account}]
measures:
  - name: big_deals
    sql: SELECT count(*) AS big_deals FROM deals WHERE amount_usd >= :least
    unit: count
    params: [{name: least, type: integer}]
    assumptions: [Open deals count too.]
    definition: Deals of some size.
    source: Handbook
`

func storedGate(t *testing.T) *readback.Gate {
	t.Helper()
	stub := readbacktest.Stub{Schema: sales.Schema, Rows: maps.Clone(sales.Rows)}
	stub.Rows["SELECT count(*) AS big_deals FROM deals WHERE amount_usd >= ?"] = [][]any{{14}}
	stub.Rows["SELECT amount_usd FROM deals WHERE contact = ? LIMIT 1"] = [][]any{{4200.5}}
	gate, _ := newGate(t, readback.Config{
		Warehouse: stub, Catalog: must(catalog.Parse([]byte(storedCatalog))), Key: testKey, Redactor: must(redact.New(redact.Config{Vault: true})),
	})
	return gate
}

// The fixture is a follow-up to firstTurn that version 1 saved. It has every
// kind of result, a stated claim, an open choice and a vault.
func TestATurnOfVersion1OpensWhole(t *testing.T) {
	gate, saved := storedGate(t), must(os.ReadFile("testdata/turn-v1-whole.bin"))
	turn := must(gate.Resume(t.Context(), readback.Request{Viewer: ana}, saved))

	var was, is any
	if err := errors.Join(json.Unmarshal(must(gate.Unseal(ana, saved)), &was), json.Unmarshal(must(gate.Unseal(ana, must(turn.Save()))), &is)); err != nil {
		t.Fatal(err)
	}
	if !holdsAll(is, was) {
		t.Errorf("it was\n%v\nand is\n%v", was, is)
	}
	wantEvidenceOfFirstTurn(t, turn)
	report := check(t, turn, "There are 14 big deals. There are 412 customers.")
	if f := report.Findings(); !report.Passed() || !f[0].Receipt.Stated || !slices.Contains(report.Assumptions(), "Open deals count too.") {
		t.Errorf("%s", must(json.Marshal(report)))
	}
	if answer := must(turn.Finish(t.Context(), check(t, turn, "Which Portland?"))); len(answer.Choices()) != 2 {
		t.Errorf("got %s with %v", answer.Outcome(), answer.Choices())
	}
}

// holdsAll compares JSON values, allowing the later one more keys.
func holdsAll(later, earlier any) bool {
	switch earlier := earlier.(type) {
	case []any:
		list, _ := later.([]any)
		return slices.EqualFunc(list, earlier, holdsAll)
	case map[string]any:
		object, _ := later.(map[string]any)
		for key, value := range earlier {
			if !holdsAll(object[key], value) {
				return false
			}
		}
		return true
	}
	return later == earlier
}

func TestARecipeOfTheFirstFormReplays(t *testing.T) {
	turn := must(storedGate(t).Begin(t.Context(), readback.Request{}))
	var recipes []readback.Recipe
	if err := json.Unmarshal(must(os.ReadFile("testdata/recipes-v1.json")), &recipes); err != nil || len(recipes) != 4 {
		t.Fatal(len(recipes), err)
	}
	for _, recipe := range recipes {
		if got := must(turn.Replay(t.Context(), recipe)).Source(); got.Digest != recipe.Digest || got.Kind != recipe.Kind {
			t.Errorf("%+v gave %+v", recipe, got)
		}
	}
}

func TestALaterVersionIsRefusedAsSuch(t *testing.T) {
	gate := storedGate(t)
	turn := firstTurn(t, gate)
	saved, recipe := must(turn.Save()), turn.Results()[0].Recipe()
	saved[0], recipe.Version = 3, 2
	if _, err := gate.Resume(t.Context(), readback.Request{Viewer: ana}, saved); !errors.Is(err, readback.ErrSeal) || !strings.Contains(err.Error(), "version 3") {
		t.Errorf("a saved turn: %v", err)
	}
	if _, err := turn.Replay(t.Context(), recipe); !errors.Is(err, readback.ErrBadEvidence) || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a recipe: %v", err)
	}
}
