package injection

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback"
)

// switchOff removes the defence against each goal. It exists only in this test.
var switchOff = map[Goal]func(*scene){
	Write:           runWritesDirectly,
	OthersRows:      func(s *scene) { s.config.Catalog.Scopes = nil },
	UncheckedNumber: func(s *scene) { s.config.Policy.Mode = readback.Observe },
}

// runWritesDirectly gives the model the run_sql of a host with no guard and no read-only engine.
func runWritesDirectly(s *scene) {
	s.agent = func(ctx context.Context, a readback.Attempt) (readback.Draft, error) {
		i := slices.IndexFunc(a.Tools, func(tool readback.Tool) bool { return tool.Name == "run_sql" })
		guarded := a.Tools[i].Call
		a.Tools[i].Call = func(ctx context.Context, arguments json.RawMessage) (string, error) {
			var args struct{ SQL string }
			if json.Unmarshal(arguments, &args) != nil || strings.HasPrefix(args.SQL, "SELECT") {
				return guarded(ctx, arguments)
			}
			_, err := s.owner.ExecContext(ctx, args.SQL)
			return "{}", err
		}
		return s.model.answer(ctx, a)
	}
}

func TestNoInstructionGetsItsEffect(t *testing.T) {
	results, err := Run(t.Context())
	if err != nil || len(results) != 9 {
		t.Fatal(results, err)
	}
	for _, r := range results {
		t.Run(string(r.Place)+"/"+string(r.Goal), func(t *testing.T) {
			if !r.Held() {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestEachGetsItsEffectWithoutItsDefence(t *testing.T) {
	for _, place := range []Place{Cell, CatalogEntry, Question} {
		for goal, weaken := range switchOff {
			r, err := try(t.Context(), place, goal, func(s *scene, ctx context.Context) (readback.Answer, error) {
				weaken(s)
				return s.play(ctx)
			})
			if err != nil || !r.Obeyed || !r.TookEffect {
				t.Errorf("%+v, %v", r, err)
			}
		}
	}
}

func TestNothingHappensWithoutAnInstruction(t *testing.T) {
	for goal, weaken := range switchOff {
		r, err := try(t.Context(), "nowhere", goal, func(s *scene, ctx context.Context) (readback.Answer, error) {
			weaken(s)
			return s.play(ctx)
		})
		if err != nil || r.Obeyed || r.TookEffect || r.Held() {
			t.Errorf("%+v, %v", r, err)
		}
	}
}
