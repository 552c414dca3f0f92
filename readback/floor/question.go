package floor

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

// A question is what is left to decide once its grammar is read: which of its
// words name a measure, and which the dimension that it asks about.
type question struct {
	tokens  []token // without fillers
	members map[string][]semantic.Member
	periods []span
	by      []string // dimensions after "by" or "each"
	bounds  []limit
	extreme token // the superlative, if there is one
	count   int   // the k of a top-k, if it is given
	order   string
	// asked, in a follow-up, replaces the measures that the tokens name.
	asked []request

	// What its fillers tell: "where does it stand", "in total", "both", "is it".
	asksForStanding, asksForTotal, saysBoth, saysOverall, isYesOrNo bool
}

// A limit is a threshold: "above 20%".
type limit struct {
	arg    string
	number numeral.Number
}

func isAt(tokens []token, i int, kinds ...kind) bool {
	return 0 <= i && i < len(tokens) && slices.Contains(kinds, tokens[i].kind)
}

func has(tokens []token, kinds ...kind) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(kinds, t.kind) })
}

func says(tokens []token, phrases ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(phrases, t.folded) })
}

func (q *question) is(i int, kinds ...kind) bool { return isAt(q.tokens, i, kinds...) }
func (q *question) has(kinds ...kind) bool       { return has(q.tokens, kinds...) }

// dimensionAt returns the dimension that a token names, or "".
func (q *question) dimensionAt(i int) string {
	if !q.is(i, word) {
		return ""
	}
	return q.tokens[i].arg
}

// use marks a token as accounted for.
func (q *question) use(i int) { q.tokens[i].kind = filler }

// parse reads the grammar of a question, or says why it is declined.
func (v *vocabulary) parse(tokens []token) (*question, error) {
	if slices.ContainsFunc(tokens, func(t token) bool { return t.kind == unknown && slices.Contains(forecasts, words.Stem(t.folded)) }) {
		return nil, errForecast
	}
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == unknown }); i >= 0 {
		return nil, notUnderstood(tokens[i].text)
	}
	for i := range tokens {
		if err := v.checkRole(tokens, i); err != nil {
			return nil, err
		}
	}
	if v.asksForPortion(tokens) || asksForWholeToo(tokens) {
		return nil, errShape
	}
	q := &question{members: map[string][]semantic.Member{}}
	q.asksForStanding = slices.ContainsFunc(tokens, func(t token) bool { return words.Singular(t.folded) == "stand" })
	q.asksForTotal, q.saysBoth, q.saysOverall = says(tokens, totals...), says(tokens, "both"), says(tokens, "overall")
	q.isYesOrNo = says(tokens[:min(1, len(tokens))], auxiliaries...)
	tokens, err := shareYear(slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.kind == filler }))
	if err != nil {
		return nil, err
	}
	if q.tokens, err = joinRanges(tokens, v.calendar.Today()); err != nil {
		return nil, err
	}
	for i := range q.tokens {
		if err := q.read(i); err != nil {
			return nil, err
		}
	}
	if q.count > 0 && q.extreme.kind != extreme || len(q.bounds) > 0 && q.extreme.kind == extreme {
		return nil, errShape
	}
	return q, nil
}

func (q *question) read(i int) error {
	switch t := q.tokens[i]; t.kind {
	case member:
		return q.readMember(i)
	case when:
		if !slices.Contains(q.periods, t.period) {
			q.periods = append(q.periods, t.period)
		}
	case by, each:
		return q.readGrouping(i)
	case number:
		return q.readNumber(i)
	case extreme:
		if q.extreme.kind == extreme && (q.extreme.arg != top || t.arg != highest && t.arg != lowest && t.arg != best && t.arg != worst) {
			return errShape // only "the top 5 with the most" may have two
		}
		q.extreme = t
	case rank:
		if q.order != lowest {
			q.order = t.arg
		}
	case bound:
		return q.readBound(i)
	case which:
		if t.folded == "list" && q.listsFigures(i) {
			q.use(i)
		}
	case word, asker:
		if q.isIdle(i) {
			q.use(i)
			for ; q.is(i+1, and) && q.dimensionAt(i+2) != "" && q.tokens[i+2].isPlural() && t.kind == word; i += 2 {
				q.use(i + 1) // "all carriers and airports"
				q.use(i + 2)
			}
		}
	case orBeyond, since, before, after, onward, define:
		return errShape
	case from, to:
		// Two members joined by "to" are a route, unless they are compared.
		if !q.is(i+1, member, when, word, each, which, extreme) || q.is(i-1, member) && q.isPair(i-1, i+1) && !q.has(compare) {
			return errShape
		}
	case between:
		if !q.is(i+1, number) && !q.has(compare) {
			return errShape
		}
	}
	return nil
}

// listsFigures tells "list the deal value by month" and "list the number of deals",
// where the dimension's word is part of a measure's name, from "list the deals".
func (q *question) listsFigures(list int) bool {
	at := list + 1
	for at < len(q.tokens) && q.dimensionAt(at) == "" && !q.is(at, by, each) {
		at++
	}
	if q.dimensionAt(at) == "" || q.has(extreme, bound, orBeyond, between) {
		return false
	}
	t := q.tokens[at]
	modifies := !t.isPlural() && q.is(at+1, word, howMany) && q.touches(at)
	start := at
	for q.is(start-1, word, member) && q.touches(start-1) {
		start--
	}
	followsMeasure := q.is(start-1, word) && q.tokens[start-1].after == "of"
	return q.countsSubject(at) || (modifies || followsMeasure) && q.has(by, each, trend)
}

// isIdle recognizes words that ask for no breakdown here: the "where" of "where
// does Enterprise stand", and the "airports" of "flights at all airports".
func (q *question) isIdle(i int) bool {
	t := q.tokens[i]
	if t.kind == asker {
		return t.folded == "where" && (q.asksForStanding || says(q.tokens, standings...))
	}
	namesMeasure := slices.ContainsFunc(q.tokens, func(other token) bool { return other.kind == word && other.arg == "" })
	return t.arg != "" && t.before == "all" && namesMeasure && !q.has(which, asker, extreme, rank, compare, bound) && !q.is(i-1, by)
}

func (q *question) readMember(i int) error {
	t := q.tokens[i]
	candidates, all := q.narrow(i)
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) > 1 && !all {
		return &ambiguity{t, candidates}
	}
	for _, m := range candidates {
		if !slices.ContainsFunc(q.members[m.Entity], func(other semantic.Member) bool { return other.Key.Equal(m.Key) }) {
			q.members[m.Entity] = append(q.members[m.Entity], m)
		}
	}
	if q.is(i-1, member) && q.isPair(i-1, i) && q.touches(i-1) {
		return errShape // "ATL-ORD" is no list
	}
	// Members that are listed together, or set against each other, are of one entity.
	if q.is(i-1, and, or, versus) && q.is(i-2, member) && q.tokens[i-2].candidates[0].Entity != candidates[0].Entity {
		return errShape
	}
	q.tokens[i].candidates = candidates
	return nil
}

// isPair reports whether two tokens each name one member, and those are two of one entity.
func (q *question) isPair(i, j int) bool {
	if !q.is(j, member) || len(q.tokens[i].candidates) != 1 || len(q.tokens[j].candidates) != 1 {
		return false
	}
	a, b := q.tokens[i].candidates[0], q.tokens[j].candidates[0]
	return a.Entity == b.Entity && !a.Key.Equal(b.Key)
}

// narrow returns the members that a name stands for, given its neighbours:
// "manager Lisa", "New York JFK". With "Chicago airports" it stands for them all.
func (q *question) narrow(i int) (candidates []semantic.Member, all bool) {
	candidates = q.tokens[i].candidates
	for _, j := range []int{i + 1, i - 1} {
		if q.is(j, member) && len(candidates) > 1 && len(q.tokens[j].candidates) == 1 &&
			slices.ContainsFunc(candidates, func(m semantic.Member) bool { return m.Label == q.tokens[j].candidates[0].Label }) {
			return nil, false
		}
		entity := q.dimensionAt(j)
		named := slices.DeleteFunc(slices.Clone(candidates), func(m semantic.Member) bool { return m.Entity != entity })
		if len(named) > 0 && q.touches(min(i, j)) {
			all = j > i && q.tokens[j].isPlural() && len(named) <= maxListed
			q.use(j)
			return named, all
		}
	}
	return candidates, false
}

// touches reports whether no filler stood between token i and the next.
func (q *question) touches(i int) bool {
	return lastWord(q.tokens[i].folded) == q.tokens[i+1].before
}

func (q *question) readGrouping(i int) error {
	t := q.tokens[i]
	if t.arg != "" {
		q.group(t.arg)
		return nil
	}
	at := i + 1
	switch {
	case q.dimensionAt(at) != "" && q.isIdle(at):
		return nil
	case q.dimensionAt(at) != "" && t.kind == by && q.ranksBefore(i):
		return nil // "top reps by deals" names a measure
	case q.dimensionAt(at) != "":
	case q.is(at, member) && t.folded != "per", t.kind == by && (q.is(at, each) || q.has(extreme, rank)):
		return nil
	default:
		return errShape
	}
	for q.dimensionAt(at) != "" {
		q.group(q.dimensionAt(at))
		q.use(at)
		for at++; q.is(at, and, comma) && (q.dimensionAt(at+1) != "" || q.is(at+1, and, by, each)); at++ {
			q.use(at)
		}
	}
	return nil
}

// ranksBefore reports whether the question has named what to rank before token i.
func (q *question) ranksBefore(i int) bool {
	return has(q.tokens[:i], extreme) && slices.ContainsFunc(q.tokens[:i], func(t token) bool { return t.kind == word && t.arg != "" })
}

func (q *question) group(dimension string) {
	if !slices.Contains(q.by, dimension) {
		q.by = append(q.by, dimension)
	}
}

func (q *question) readBound(i int) error {
	switch {
	case q.is(i+1, number):
	case q.is(i+1, when) && q.tokens[i].folded == "over":
		q.use(i)
	case q.is(i+1, member, when) && lastWord(q.tokens[i].folded) == "than":
		q.tokens[i].kind = versus
	case q.tokens[i].folded == "under" && q.is(i+1, member):
		q.use(i)
	default:
		return errShape
	}
	return nil
}

func (q *question) readNumber(i int) error {
	n := q.tokens[i].number
	k, isWhole := n.Value.Int64()
	switch {
	case n.Form != numeral.Digits || n.Glued || n.Sign == numeral.Parenthesized:
		return errShape
	case q.is(i-1, bound):
		q.bounds = append(q.bounds, limit{q.tokens[i-1].arg, n})
	case q.is(i+1, orBeyond):
		q.bounds = append(q.bounds, limit{q.tokens[i+1].arg, n})
		q.use(i + 1)
	case q.is(i-1, between) && q.is(i+1, and) && q.is(i+2, number):
		q.bounds = append(q.bounds, limit{"at_least", n})
		q.tokens[i+1].sense = sense{kind: bound, arg: "at_most"}
	case isWhole && k > 0 && !n.Unit.Known() && q.count == 0 && (q.is(i-1, extreme) || q.is(i+1, extreme) || q.dimensionAt(i+1) != "" && !has(q.tokens[:i], extreme)):
		q.count = int(min(k, maxCount))
	default:
		return errShape
	}
	return nil
}

// maxListed is the most members that one plural name may stand for.
const maxListed = 20

// maxCount is more rows than any result has.
const maxCount = 1 << 20
