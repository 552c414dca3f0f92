package evidence

import "slices"

// Rows are positions in a table, in rising order. Sets share their memory, so only what Where returns may be changed.
type Rows []int

// Where returns the rows that pass a test.
func (r Rows) Where(test func(row int) bool) Rows {
	kept := Rows{}
	for _, row := range r {
		if test(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// Has reports whether row is one of r.
func (r Rows) Has(row int) bool {
	_, found := slices.BinarySearch(r, row)
	return found
}

// Intersect returns the rows that are in both.
func (r Rows) Intersect(s Rows) Rows {
	if len(s) < len(r) {
		r, s = s, r
	}
	if len(r) > 0 && s[0] <= r[0] && r[len(r)-1] <= s[len(s)-1] && s[len(s)-1]-s[0] == len(s)-1 {
		return slices.Clip(r) // s has no gap, as a whole table has none
	}
	return r.Where(s.Has)
}

// Without returns the rows of r that are not in s.
func (r Rows) Without(s Rows) Rows { return r.Where(func(row int) bool { return !s.Has(row) }) }

// Union returns the rows that are in either.
func (r Rows) Union(s Rows) Rows {
	if len(r) == 0 {
		r, s = s, r
	}
	if len(r) > 0 && len(s) == 0 {
		return slices.Clip(r)
	}
	merged := make(Rows, 0, len(r)+len(s))
	for len(r) > 0 && len(s) > 0 {
		if s[0] < r[0] {
			r, s = s, r
		}
		if merged, r = append(merged, r[0]), r[1:]; s[0] == merged[len(merged)-1] {
			s = s[1:]
		}
	}
	return append(append(merged, r...), s...)
}

// Within reports whether every row of r is in s.
func (r Rows) Within(s Rows) bool {
	return len(r) <= len(s) && !slices.ContainsFunc(r, func(row int) bool { return !s.Has(row) })
}

// Sorted returns positions as Rows.
func Sorted(positions []int) Rows {
	return slices.Compact(slices.Sorted(slices.Values(positions)))
}

// Any reports whether there is a row.
func (r Rows) Any() bool { return len(r) > 0 }

// Each returns the rows one by one.
func (r Rows) Each() []Rows { return slices.Collect(slices.Chunk(r, 1)) }

// groupedBy splits the rows by a key, in the order in which the keys first occur.
func (r Rows) groupedBy(keyOf func(row int) string) (groups []Rows) {
	places := map[string]int{}
	for _, row := range r {
		key := keyOf(row)
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], row)
	}
	return groups
}
