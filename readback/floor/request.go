package floor

import "slices"

// A request is the words that are to name one measure.
type request struct {
	words []token
	// implied are concepts that a name may use, but need not.
	implied            []string
	wantsCount, amount bool
}

// requests splits the words at each "and" that joins two of them.
func (q *question) requests(subject int) ([]request, error) {
	if q.asked != nil {
		return q.asked, nil
	}
	requests := []request{{implied: q.implied(subject)}}
	joined, joint := unknown, 0
	for i, t := range q.tokens {
		last := &requests[len(requests)-1]
		starts := t.kind == howMany || t.kind == howMuch || t.kind == word && i != subject && !t.optional
		if starts && joined != unknown && slices.ContainsFunc(last.words, func(t token) bool { return !t.optional }) {
			if joined == or || q.narrowsApart(joint, i) {
				return nil, errShape
			}
			requests = append(requests, request{implied: last.implied, wantsCount: last.wantsCount && t.kind == word})
			last = &requests[len(requests)-1]
		}
		switch {
		case q.joinsWords(i):
			joined, joint = t.kind, i
		case t.kind == howMany && subject >= 0 && i < subject && q.countsSubject(subject):
		case t.kind == howMany:
			last.wantsCount = true
		case t.kind == howMuch:
			last.amount = !q.has(trend) // "how much did cancellations rise"
		case t.concept != "" && i != subject && t.kind != filler:
			last.words = append(last.words, t)
		}
		if starts {
			joined = unknown
		}
	}
	return requests, nil
}

// joinsWords reports whether token i is a conjunction, and not one within a list of members or periods.
func (q *question) joinsWords(i int) bool {
	switch {
	case !q.is(i, and, or, versus, comma), q.is(i+1, member, when, and, or) && (q.is(i, comma) || q.has(compare) || q.is(i-1, member, when, comma, filler)):
		return false
	case q.is(i, comma):
		return q.is(i-1, word) && q.is(i+1, word, howMany, howMuch) && has(q.tokens[i:], and)
	}
	return !q.is(i, versus) || !q.is(i+1, member, when)
}

func (q *question) implied(subject int) []string {
	var concepts []string
	for i, t := range q.tokens {
		isPercent := t.kind == number && isShare(t.number.Unit)
		if isPercent {
			concepts = append(concepts, shareConcept)
		} else if t.concept != "" && (i == subject || t.kind == filler) {
			concepts = append(concepts, t.concept)
		}
	}
	return concepts
}
