package floor

import (
	"context"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// noRows explains an empty result. It gives the reading, since that may be what is wrong.
func (p plan) noRows() error {
	t := p.topic
	isAhead := func(s span) bool { return s.HasYear() && s.Compare(p.calendar.Today()) > 0 }
	switch filters := slices.Concat(t.Only, p.only); {
	case len(p.periods) > 0 && isAhead(p.periods[0]):
		return errForecast
	case len(filters) > 1:
		return declined("I read that as asking for rows that are " + spaced(join(filters, "and")) + " at once, which may not be what you meant.")
	}
	p.by = nil // so that the members are named
	text := "I read that as the " + t.Label + p.context("") + ", and found no rows for it"
	if p.band != nil || len(p.bounds) > 0 {
		return unanswerable("None. " + text + ".")
	}
	return unanswerable(text + ", so I cannot say.")
}

// noFact explains why a member has no such fact: "Why did we lose X?" may have no
// answer because no reason was recorded, or because X was not lost.
func (s *session) noFact(ctx context.Context, p plan) error {
	if len(p.members) != 1 {
		return p.noRows()
	}
	entity := slices.Collect(maps.Keys(p.members))[0]
	subject := "The " + spaced(entity) + " " + escape(p.members[entity][0].Label) + " is in the data"
	lacks := ", but it has no " + p.topic.Label + ", so I cannot say."
	count, ok := s.countUnderFilter(p, entity)
	if !ok {
		return unanswerable(subject + lacks)
	}
	matching, err := s.call(ctx, count, count.arguments())
	if err != nil {
		return err
	}
	if matching.value(0, count.topic.Name).IsZero() {
		return unanswerable(subject + ", but it was not " + spaced(count.only[0]) + ".")
	}
	return unanswerable(subject + " and was " + spaced(count.only[0]) + lacks)
}

// countUnderFilter plans a count of a member's rows that meet the filter which a word of the question names.
func (v *vocabulary) countUnderFilter(p plan, entity string) (plan, bool) {
	for _, t := range v.topics {
		if t.unit != units.Count || len(t.Only) > 0 || !slices.Contains(t.groupings(), entity) {
			continue
		}
		for _, filter := range slices.Sorted(maps.Keys(t.filters)) {
			if c := (cover{p.request, map[string]bool{}}); c.takeNew(t.filters[filter]) {
				return plan{topic: t, only: []string{filter}, shape: shape{members: p.members}}, true
			}
		}
	}
	return plan{}, false
}
