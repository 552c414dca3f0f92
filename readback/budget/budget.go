// Package budget limits the model tokens that each tenant may use in a day.
//
//	daily := budget.Daily{Tokens: 2_000_000, Store: new(budget.Memory)}
//	answer, err := gate.Answer(ctx, request, daily.Limit(model), floor.Agent)
//
// The agents of openaiagent, anthropicagent and langchain count their tokens. A
// loop of the host's own does so through [MeterOf].
package budget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/readbackgo/readback-go/readback"
)

// ErrSpent is the error of an agent whose tenant has no tokens left today.
var ErrSpent = errors.New("budget: the day's tokens are spent")

// storeTimeout bounds each call of a store, so that a stalled one lets the next agent answer.
const storeTimeout = 5 * time.Second

// A Store counts tokens. Replicas share a budget by sharing one.
type Store interface {
	// Add adds to a tenant's count for a day, such as "2026-03-31", and returns
	// the new count. It must be atomic. Adding zero reads the count.
	Add(ctx context.Context, tenant, day string, tokens int64) (int64, error)
}

// Daily is an allowance for each tenant and day. The tenant is the viewer's:
// viewers with none share one allowance.
//
// A request is sent while any tokens are left, and its cost is known only
// afterwards. So a tenant can go over by the requests that are under way.
type Daily struct {
	// Tokens counts what a model reads and writes, cached or not. Zero allows none.
	Tokens int64
	Store  Store
	// Location is where the day ends at midnight. Nil means UTC.
	Location *time.Location
}

// Limit returns the agent with its tokens counted. Once they are spent it fails
// with [ErrSpent], so that the next agent answers. It also fails if the store does.
func (d Daily) Limit(agent readback.Agent) readback.Agent {
	return func(ctx context.Context, attempt readback.Attempt) (readback.Draft, error) {
		if d.Store == nil || agent == nil {
			return readback.Draft{}, fmt.Errorf("%w: a budget needs a Store and an agent", readback.ErrConfig)
		}
		meter := &Meter{daily: d, tenant: attempt.Turn.Viewer().Tenant, outer: MeterOf(ctx)}
		if err := meter.Check(ctx); err != nil {
			return readback.Draft{}, err
		}
		return agent(context.WithValue(ctx, meterKey{}, meter), attempt)
	}
}

// A Meter counts the tokens of one attempt. A nil Meter allows all, and counts nothing.
type Meter struct {
	daily  Daily
	tenant string
	outer  *Meter
}

type meterKey struct{}

// MeterOf returns the meter in an agent's context, or nil if no budget applies.
func MeterOf(ctx context.Context) *Meter {
	meter, _ := ctx.Value(meterKey{}).(*Meter)
	return meter
}

// Check fails if no tokens are left. Call it before each request to a model.
func (m *Meter) Check(ctx context.Context) error {
	if m == nil {
		return nil
	}
	used, err := m.add(ctx, 0)
	switch {
	case err != nil:
		return err
	case used >= m.daily.Tokens:
		return ErrSpent
	}
	return m.outer.Check(ctx)
}

// Spend counts the tokens of a request, even if the context has ended: a reader
// who leaves early has still used them. It fails only if the store does.
func (m *Meter) Spend(ctx context.Context, tokens int64) error {
	if m == nil || tokens <= 0 {
		return nil
	}
	_, err := m.add(context.WithoutCancel(ctx), tokens)
	return errors.Join(err, m.outer.Spend(ctx, tokens))
}

func (m *Meter) add(ctx context.Context, tokens int64) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	day := time.Now().In(cmp.Or(m.daily.Location, time.UTC)).Format(time.DateOnly)
	used, err := m.daily.Store.Add(ctx, m.tenant, day, tokens)
	if err != nil {
		return 0, fmt.Errorf("budget: counting tokens: %w", err)
	}
	return used, nil
}
