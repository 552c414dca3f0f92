package floor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

const (
	errNoEarlier declined = "That follows up a question which I did not see or could not answer. Please ask it in full."
	errFollowUp  declined = "I cannot fit that to the earlier question. Please ask it in full."
)

// A reading is a question that was understood, and the calls that answer it.
type reading struct {
	*question
	plans []plan
}

// understand reads a question by itself, or else as a change to the earlier ones.
func (s *session) understand(ctx context.Context, tokens []token, earlier []string) (reading, error) {
	tokens, follows := withoutLinks(tokens)
	q, err := s.parse(tokens)
	if err != nil {
		return reading{}, err
	}
	plans, err := s.plan(q)
	switch alone := (reading{q, plans}); {
	case len(earlier) > 0 && (follows || q.leavesMeasureOpen()):
	case err == nil, q.namesMeasure(), !follows && (len(q.tokens) == 0 || len(earlier) == 0):
		return alone, err
	}
	last, err := s.recall(ctx, earlier, nil)
	if a, ok := errors.AsType[*ambiguity](err); ok {
		if picked := a.among(q.members); picked != nil && !q.namesMeasure() {
			return s.recall(ctx, earlier, picked)
		}
	}
	switch {
	case err == nil:
		return s.follow(last, q)
	case isReason(err):
		return reading{}, errNoEarlier
	}
	return reading{}, err
}

// recall reads the last of the earlier questions, with the member that was since picked for a name in it.
func (s *session) recall(ctx context.Context, earlier []string, picked *semantic.Member) (reading, error) {
	if len(earlier) == 0 {
		return reading{}, errNoEarlier
	}
	last := len(earlier) - 1
	tokens, err := s.tokens(ctx, earlier[last])
	if err != nil {
		return reading{}, err
	}
	if picked != nil {
		tokens = pick(tokens, *picked)
	}
	return s.resolve(ctx, tokens, earlier[:last])
}

// withoutLinks drops the words that tie a question to the one before. It
// reports whether they do so even if the question could stand alone.
func withoutLinks(tokens []token) (rest []token, follows bool) {
	for len(tokens) > 0 && (tokens[0].kind == comma || says(tokens[:1], links...) || says(tokens[:1], looseLinks...)) {
		follows, tokens = follows || says(tokens[:1], links...), tokens[1:]
	}
	if last := len(tokens) - 1; last > 0 && says(tokens[last:], "instead", "too") {
		return tokens[:last], true
	}
	return tokens, follows
}

func (q *question) namesMeasure() bool {
	return q.has(howMany) || slices.ContainsFunc(q.tokens, func(t token) bool { return t.kind == word && t.arg == "" && !t.optional })
}

// leavesMeasureOpen recognizes "which rep had the most?".
func (q *question) leavesMeasureOpen() bool {
	last := len(q.tokens) - 1
	return !q.namesMeasure() && last >= 0 && (says(q.tokens[last:], quantifiers...) || says(q.tokens[last:], highest, lowest))
}

// follow changes the last question by what the next one gives, and keeps the rest.
func (v *vocabulary) follow(last reading, next *question) (reading, error) {
	q := *last.question
	subject := next.subjectAt(v)
	if subject >= 0 && (!next.namesMeasure() || next.has(which, asker, extreme)) {
		q = *next // it asks about other members: "and which rep?"
	} else {
		subject = -1
	}
	var err error
	if q.asked, err = last.requestsAfter(next, subject); err != nil {
		return reading{}, err
	}
	q.members, q.periods = last.narrowedBy(next)
	if subject >= 0 && next.members[next.tokens[subject].arg] == nil {
		delete(q.members, next.tokens[subject].arg)
	}
	ordering := last.question
	if next.extreme.kind == extreme || len(next.bounds) > 0 {
		ordering = next
	}
	q.extreme, q.count, q.bounds = ordering.extreme, ordering.count, ordering.bounds
	switch {
	case len(next.by) > 0, next.isWhole():
		q.by = next.by
	case len(next.tokens) == 0:
		return reading{}, errFollowUp
	}
	if next.has(trend) {
		q.tokens = append(slices.Clip(q.tokens), token{sense: sense{kind: trend}})
	}
	plans, err := v.plan(&q)
	dropsBand := err == nil && last.plans[0].band != nil && plans[0].band == nil && len(next.bounds) == 0
	if dropsBand || errors.Is(err, errShape) || errors.Is(err, errNoMeasure) {
		return reading{}, errFollowUp
	}
	return reading{&q, plans}, err
}

// isWhole recognizes "and overall?".
func (q *question) isWhole() bool { return len(q.tokens) == 0 && (q.asksForTotal || q.saysOverall) }

// narrowedBy returns the members and periods of a follow-up. Its own replace
// those of their kind, or after "versus" join them.
func (last reading) narrowedBy(next *question) (map[string][]semantic.Member, []span) {
	members, adds := maps.Clone(last.members), next.is(0, versus, compare)
	maps.DeleteFunc(members, func(entity string, _ []semantic.Member) bool {
		return next.isWhole() || slices.Contains(next.by, entity)
	})
	for entity, given := range next.members {
		if members[entity] = given; adds {
			members[entity] = slices.Concat(last.members[entity], given)
		}
	}
	if len(next.periods) == 0 {
		return members, last.periods
	}
	periods := slices.Clone(next.periods)
	if n := len(last.periods); n > 0 && last.periods[0].From.Year == last.periods[n-1].To.Year {
		for i := range periods {
			periods[i].Period = periods[i].In(last.periods[0].From.Year)
		}
	}
	if adds {
		periods = slices.Concat(last.periods, periods)
	}
	return members, periods
}

// requestsAfter returns the measures that a follow-up asks for: the same, the
// same with another filter ("and lost?"), or its own with the same filters.
func (last reading) requestsAfter(next *question, subject int) (requests []request, err error) {
	if !next.namesMeasure() {
		for _, p := range last.plans {
			requests = append(requests, p.request)
		}
		return requests, nil
	}
	if requests, err = next.requests(subject); err != nil {
		return nil, err
	}
	p := last.plans[0]
	isFilter := func(t token) bool { return p.topic.isFilterWord(t.concept) }
	onlyFilters := !slices.ContainsFunc(requests[0].words, func(t token) bool { return !isFilter(t) && !t.optional })
	canSwap := len(p.topic.Only) == 0 || slices.ContainsFunc(p.request.words, isFilter)
	if len(requests)+len(last.plans) == 2 && onlyFilters && canSwap {
		r := p.request
		r.words = append(slices.DeleteFunc(slices.Clone(r.words), isFilter), requests[0].words...)
		r.wantsCount = r.wantsCount || requests[0].wantsCount
		return []request{r}, nil
	}
	kept := slices.DeleteFunc(slices.Clone(p.request.words), func(t token) bool {
		return !slices.ContainsFunc(p.only, func(filter string) bool { return holds(p.topic.filters[filter], t.concept) })
	})
	for i, r := range requests {
		if !slices.ContainsFunc(r.words, isFilter) {
			requests[i].words = slices.Concat(r.words, kept)
		}
	}
	return requests, nil
}
