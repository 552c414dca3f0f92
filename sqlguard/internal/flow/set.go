package flow

import "iter"

// A Set is a set of small numbers, made in constant time so that a chain of CTEs
// costs no more than its length. The zero Set is empty, a negative one holds one
// item, and any other is the union at that place, from 1, in its Tracer.
type Set int32

type union struct {
	left, right Set
	visited     int32
}

type sets struct {
	unions  []union
	stack   []Set
	yielded []int32 // for each item, the last walk that met it
	walk    int32
	visits  int
}

func (s *sets) reset() { s.unions, s.yielded, s.walk, s.visits = s.unions[:0], s.yielded[:0], 0, 0 }

// Item returns the set of one item.
func Item(item int32) Set { return Set(^item) }

// Only returns the item of a set that [Item] made.
func (s Set) Only() (item int32, ok bool) { return int32(^s), s < 0 }

// Union returns the set of the items of both.
func (t *Tracer) Union(a, b Set) Set {
	switch {
	case a == 0 || a == b:
		return b
	case b == 0:
		return a
	}
	t.sets.unions = append(t.sets.unions, union{left: a, right: b})
	return Set(len(t.sets.unions))
}

// Items yields a set's items from left to right. Walks do not nest.
func (t *Tracer) Items(set Set) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if set < 0 {
			yield(int32(^set))
		} else if set > 0 {
			t.sets.each(set, yield)
		}
	}
}

func (s *sets) each(set Set, yield func(int32) bool) {
	s.walk++
	for s.stack = append(s.stack[:0], set); len(s.stack) > 0; s.visits++ {
		last := len(s.stack) - 1
		set, s.stack = s.stack[last], s.stack[:last]
		if set > 0 {
			if u := &s.unions[set-1]; u.visited != s.walk {
				u.visited, s.stack = s.walk, append(s.stack, u.right, u.left)
			}
			continue
		}
		item := int32(^set)
		for int(item) >= len(s.yielded) {
			s.yielded = append(s.yielded, 0)
		}
		if s.yielded[item] != s.walk {
			if s.yielded[item] = s.walk; !yield(item) {
				return
			}
		}
	}
}

// Work returns how many steps the walks of sets have taken.
func (t *Tracer) Work() int { return t.sets.visits }
