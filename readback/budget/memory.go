package budget

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"
)

// keptDays covers every time zone's today.
const keptDays = 3

// Memory is a [Store] for one process, which forgets when the process ends. The
// zero Memory is ready to use.
type Memory struct {
	mu sync.Mutex
	// days has each day's counts, by tenant.
	days map[string]map[string]int64
}

// Add implements [Store].
func (m *Memory) Add(_ context.Context, tenant, day string, tokens int64) (int64, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.days == nil {
		m.days = map[string]map[string]int64{}
	}
	if m.days[day] == nil {
		if len(m.days) == keptDays {
			delete(m.days, slices.Sorted(maps.Keys(m.days))[0])
		}
		m.days[day] = map[string]int64{}
	}
	counts := m.days[day]
	counts[tenant] += min(tokens, math.MaxInt64-counts[tenant])
	return counts[tenant], nil
}
