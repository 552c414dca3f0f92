package budget_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/budget"
	"github.com/readbackgo/readback-go/readback/internal/modeltest"
)

var gate = modeltest.Gate(readback.Config{})

// spender is a loop of the host's own, whose one request has a fixed cost.
func spender(tokens int64) readback.Agent {
	return func(ctx context.Context, _ readback.Attempt) (readback.Draft, error) {
		return readback.Draft{Text: "Hello.", Author: "model"}, budget.MeterOf(ctx).Spend(ctx, tokens)
	}
}

func Example() {
	daily := budget.Daily{Tokens: 1000, Store: new(budget.Memory)}
	model := daily.Limit(spender(600))
	fallback := func(context.Context, readback.Attempt) (readback.Draft, error) {
		return readback.Draft{Text: "Please ask again tomorrow.", Author: "fallback", Abstain: true}, nil
	}
	for _, tenant := range []string{"alder", "alder", "alder", "birch"} {
		request := readback.Request{Question: "Hello?", Viewer: readback.Viewer{Tenant: tenant}}
		answer, err := gate.Answer(context.Background(), request, model, fallback)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(tenant, answer.Author())
	}
	// Output:
	// alder model
	// alder model
	// alder fallback
	// birch model
}

func want(t *testing.T, agent readback.Agent, outcomes ...error) {
	t.Helper()
	for i, want := range outcomes {
		if _, err := gate.Answer(t.Context(), readback.Request{}, agent); !errors.Is(err, want) {
			t.Errorf("turn %d: got %v, want %v", i, err, want)
		}
	}
}

func TestTheDayEndsAtLocalMidnight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // begins at midnight UTC
		agent := budget.Daily{Tokens: 1, Store: new(budget.Memory), Location: time.FixedZone("", -5*60*60)}.Limit(spender(1))
		want(t, agent, nil)
		for range 5 {
			time.Sleep(4 * time.Hour)
			want(t, agent, budget.ErrSpent)
			time.Sleep(20 * time.Hour)
			want(t, agent, nil)
		}
	})
}

func TestReplicasAndNestedBudgetsAllCount(t *testing.T) {
	shared := budget.Daily{Tokens: 2, Store: new(budget.Memory)}
	want(t, shared.Limit(budget.Daily{Tokens: 9, Store: new(budget.Memory)}.Limit(spender(1))), nil)
	want(t, shared.Limit(spender(math.MaxInt64)), nil, budget.ErrSpent)
}

// stalled is a store that never answers.
type stalled struct{}

func (stalled) Add(ctx context.Context, _, _ string, _ int64) (int64, error) {
	<-ctx.Done()
	return 0, ctx.Err()
}

func TestABudgetThatCannotCountAllowsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want(t, budget.Daily{Tokens: 9, Store: stalled{}}.Limit(spender(0)), context.DeadlineExceeded)
		want(t, budget.Daily{Tokens: 9}.Limit(spender(0)), readback.ErrConfig)
		want(t, budget.Daily{Store: new(budget.Memory)}.Limit(spender(0)), budget.ErrSpent)
	})
}
