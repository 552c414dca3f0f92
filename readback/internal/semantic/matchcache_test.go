package semantic

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

func TestMatchCacheKeepsOnlyShortNamesThatMatched(t *testing.T) {
	var cache matchCache
	calls := map[string]int{}
	match := func(_, column string) (ColumnInfo, error) {
		if calls[column]++; column == "slow" {
			return ColumnInfo{}, errors.New("timed out")
		}
		return ColumnInfo{Name: column}, nil
	}
	for name, want := range map[string]int{"won": 1, "slow": 2, strings.Repeat("x", maxMatchedName+1): 2} {
		for range 2 {
			if info, err := cache.get("deals", name, match); (err == nil) != (info.Name == name) {
				t.Errorf("%s: got %+v, %v", name, info, err)
			}
		}
		if calls[name] != want {
			t.Errorf("%s was matched %d times, want %d", name, calls[name], want)
		}
	}
	for i := range maxMatches {
		if _, err := cache.get("deals", strconv.Itoa(i), match); err != nil || len(cache.byName) > maxMatches {
			t.Fatalf("%d names kept, %v", len(cache.byName), err)
		}
	}
}
