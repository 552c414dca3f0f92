package semantic

import (
	"strings"
	"sync"
)

// A matchCache saves trying every unit rule on a name again. Statements choose
// the names, so it keeps only short ones, and starts afresh when it is full.
type matchCache struct {
	mu     sync.Mutex
	byName map[[2]string]ColumnInfo
}

const maxMatches, maxMatchedName = 4096, 64

func (m *matchCache) get(table, column string, match func(table, column string) (ColumnInfo, error)) (ColumnInfo, error) {
	m.mu.Lock()
	info, known := m.byName[[2]string{table, column}]
	m.mu.Unlock()
	if known {
		return info, nil
	}
	table, column = strings.Clone(table), strings.Clone(column) // or they would keep their whole statement in memory
	info, err := match(table, column)
	if err != nil || max(len(table), len(column)) > maxMatchedName {
		return info, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byName == nil || len(m.byName) >= maxMatches {
		m.byName = map[[2]string]ColumnInfo{}
	}
	m.byName[[2]string{table, column}] = info
	return info, nil
}
