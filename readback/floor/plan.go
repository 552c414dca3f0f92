package floor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

// A shape is how a question cuts and orders whatever it asks for.
type shape struct {
	calendar period.Calendar
	members  map[string][]semantic.Member
	periods  []span
	by       []string
	bounds   []limit
	// extreme is the direction of a superlative, and count how many it picks.
	extreme string
	count   int
	order   string
	// subject is the dimension that the question asks for members of, if any.
	subject string
}

// A plan is one measure to call, and how to present the result.
type plan struct {
	shape
	request request
	topic   *topic
	only    []string
	band    *catalog.Band
	// namesOnly means that the members are asked for, and no figure.
	namesOnly bool
	// counts means that the question is how many members there are.
	counts bool
}

// defaultCount is how many "the top carriers" are.
const defaultCount = 5

// plan decides what a question asks for. A dimension's word may name a measure
// ("how many deals") or the subject ("which deals"), so both readings are tried.
func (v *vocabulary) plan(q *question) ([]plan, error) {
	subject := q.subjectAt(v)
	readings := []int{-1, subject}
	switch {
	case subject < 0:
		readings = []int{-1}
	case q.is(subject, asker) && q.tokens[subject].concept != "":
		readings = []int{subject, -1} // "when" may be part of a measure's name
	case q.has(which, asker, extreme), q.asked != nil && !q.namesMeasure(), len(q.bounds) > 0 && len(q.by) == 0:
		readings = []int{subject}
	case len(q.bounds) > 0:
		readings = []int{-1}
	}
	var reason error
	for _, at := range readings {
		plans, err := v.planWithSubject(q, at)
		if err == nil {
			return plans, nil
		}
		if reason == nil || reason == errNoMeasure { //nolint:errorlint // a plain value
			reason = err
		}
	}
	return nil, reason
}

// subjectAt returns the token that could name the dimension asked about, or -1.
func (q *question) subjectAt(v *vocabulary) int {
	for i, t := range q.tokens {
		counted := q.is(i-1, extreme) && slices.Contains(quantifiers, q.tokens[i-1].folded) || q.is(i-1, compare) && q.has(versus, or)
		switch {
		case t.kind == asker && q.namesDimensionAfter(i):
		case t.kind == asker && cmp.Or(t.arg, v.askers[t.folded]) != "":
			q.tokens[i].arg = cmp.Or(t.arg, v.askers[t.folded])
			return i
		case q.dimensionAt(i) != "" && !counted:
			return i
		}
	}
	return -1
}

// namesDimensionAfter tells "who is the top manager" from "who has the most deals".
func (q *question) namesDimensionAfter(i int) bool {
	for j := i + 1; j < len(q.tokens); j++ {
		if q.dimensionAt(j) != "" {
			return q.tokens[i].folded != "when" && (slices.Contains(copulas, q.tokens[i].after) || q.tokens[i].isPossessive()) || j == i+1 && q.touches(i)
		}
		if q.is(j, by) || q.is(j, extreme) && slices.Contains(quantifiers, q.tokens[j].folded) && q.dimensionAt(j+1) != "" {
			break
		}
	}
	return false
}

func (v *vocabulary) planWithSubject(q *question, subject int) ([]plan, error) {
	s, err := q.shape(subject)
	if err != nil {
		return nil, err
	}
	s.calendar = v.calendar
	requests, err := q.requests(subject)
	if err != nil {
		return nil, err
	}
	var plans, asked []plan
	for _, r := range requests {
		p, err := v.choose(r, s)
		if err != nil {
			return nil, err
		}
		p.counts = subject >= 0 && q.countsSubject(subject)
		asked = append(asked, p)
		if !slices.ContainsFunc(plans, func(other plan) bool { return other.topic == p.topic && slices.Equal(other.only, p.only) }) {
			plans = append(plans, p)
		}
	}
	picks := s.extreme != "" || len(s.bounds) > 0 || plans[0].band != nil
	groups := len(plans[0].by) > 0
	switch {
	case picks && len(plans) > 1,
		splitsFilters(requests, asked),
		q.has(compare, versus, rank) && !groups && len(plans) == 1,
		q.has(which, asker) && !groups && plans[0].topic.dataset != nil,
		plans[0].counts && len(s.bounds) == 0 && plans[0].band == nil && !plans[0].namesOnly,
		subject >= 0 && !plans[0].namesOnly && q.isReachedThroughMember(subject),
		subject >= 0 && picks && q.isNested(subject, plans[0]):
		return nil, errShape
	}
	return plans, nil
}

// countsSubject recognizes "how many carriers", "how many open deals".
func (q *question) countsSubject(subject int) bool {
	i := subject - 1
	for q.is(i, member, word) && q.touches(i) {
		i--
	}
	return q.is(i, howMany)
}

// shape works out the groups of the result, with the token at subject as the
// dimension that is asked about.
func (q *question) shape(subject int) (shape, error) {
	s := shape{members: q.members, periods: q.periods, by: slices.Clone(q.by), bounds: q.bounds, extreme: q.extreme.arg, count: q.count, order: q.order}
	if subject >= 0 {
		if q.is(subject-1, word) && q.tokens[subject-1].concept == shareConcept {
			return s, errShape // "what share of the carriers"
		}
		s.subject = q.tokens[subject].arg
		s.group(s.subject)
		// "Which carriers" asks for several, and "which of the carriers" for one.
		if t := q.tokens[subject]; s.count == 0 && t.isPlural() && t.before != "all" && (!q.is(subject-1, which) || q.tokens[subject-1].folded != "which of") {
			s.count = defaultCount
		}
	}
	picks := s.extreme != "" || len(s.bounds) > 0
	if picks && q.saysBoth {
		return s, errShape // "above 20% in both June and July" is two thresholds
	}
	if len(s.bounds) > 0 && len(s.by) == 0 && len(s.members) == 1 && q.isYesOrNo && !q.has(combined) {
		s.group(slices.Collect(maps.Keys(s.members))[0])
	}
	if !q.addsUp() && (!picks || len(s.by) == 0) {
		if err := s.groupWhatIsListed(); err != nil {
			return s, err
		}
	}
	if q.has(trend) {
		if picks || subject >= 0 && !isGrain(s.subject) && q.has(which, asker) || !s.groupOverTime() {
			return s, errShape
		}
	}
	if ranks := says(q.tokens, standings...); !picks && (ranks || q.has(compare)) {
		s.setAmongPeers(ranks)
	}
	if picks && len(s.by) != 1 || len(s.by) > maxGroupings || q.versusIsOneSided() {
		return s, errShape
	}
	s.count = max(1, s.count)
	return s, nil
}

const maxGroupings = 3

// addsUp reports whether the members or periods that are listed make one figure.
func (q *question) addsUp() bool {
	return q.has(combined) || q.asksForTotal && !q.has(compare, versus, or, which, asker, rank, each, by, trend, extreme, bound)
}

// setAmongPeers shows every carrier for "where does Delta rank" and "how does
// Delta compare with all airlines": one row would be no comparison.
func (s *shape) setAmongPeers(ranks bool) {
	if ranks && len(s.by) == 0 && len(s.members) == 1 {
		s.group(slices.Collect(maps.Keys(s.members))[0])
	}
	if len(s.by) == 1 && len(s.members[s.by[0]]) == 1 {
		s.members = maps.Clone(s.members)
		delete(s.members, s.by[0])
	}
}

// versusIsOneSided recognizes "carriers with more flights than Delta".
func (q *question) versusIsOneSided() bool {
	for i, t := range q.tokens {
		switch {
		case t.kind != versus:
		case q.is(i+1, member) && len(q.members[q.tokens[i+1].candidates[0].Entity]) < 2, q.is(i+1, when) && len(q.periods) < 2:
			return true
		case q.is(i-1, member) && q.dimensionAt(i+1) != "", q.is(i+1, number, each):
			return true
		}
	}
	return false
}

func (s *shape) group(dimension string) {
	if !slices.Contains(s.by, dimension) {
		s.by = append(s.by, dimension)
	}
}

func isGrain(dimension string) bool { return slices.Contains(period.Grains, period.Grain(dimension)) }

// groupWhatIsListed gives each of several members or periods a row of its own.
func (s *shape) groupWhatIsListed() error {
	for _, entity := range slices.Sorted(maps.Keys(s.members)) {
		if len(s.members[entity]) > 1 {
			s.group(entity)
		}
	}
	if len(s.periods) < 2 || slices.ContainsFunc(s.by, isGrain) {
		return nil
	}
	grain := s.periods[0].grain()
	if grain == "" || slices.ContainsFunc(s.periods, func(p span) bool { return p.grain() != grain }) {
		return errShape
	}
	s.group(string(grain))
	return nil
}

// groupOverTime reports whether the question leaves several periods to make a trend of.
func (s *shape) groupOverTime() bool {
	if slices.ContainsFunc(s.by, isGrain) {
		return true
	}
	grain := period.Monthly
	if len(s.periods) == 1 {
		grain = s.periods[0].trendGrain()
	}
	s.group(string(grain))
	return grain != ""
}
