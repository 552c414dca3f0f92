package numeral

import (
	"strings"

	"github.com/readbackgo/readback-go/units"
)

var (
	hours   = mustUnit("hours")
	minutes = mustUnit("minutes")
	days    = mustUnit("days")
	months  = mustUnit("months")
	hundred = units.Int(100)
)

func mustUnit(name string) units.Unit {
	u, err := units.ParseUnit(name)
	if err != nil {
		panic(err)
	}
	return u
}

// join relates n to the numbers before it in its block, and reports whether the last of them has absorbed it.
func (s *scanner) join(earlier []Number, n *Number) bool {
	last := &earlier[len(earlier)-1]
	if last.Form == Malformed || n.Form == Malformed {
		return false
	}
	if n.Per {
		return n.cue&perCue != 0 && (!n.hasUnit() || n.isMoney()) && s.joinRateBase(last, n)
	}
	if n.cue&inEveryCue != 0 {
		return s.isFewWordsBefore(last, 3) && joinProportion(last, n)
	}
	if n.cue != 0 && s.spaceStart(s.cueStart) == s.floor {
		return s.joinByWord(earlier, n)
	}
	if n.cue&inCue != 0 && last.InWords && n.InWords && !last.Article && last.Value.Equal(one) { // one delivery in six
		return s.isFewWordsBefore(last, 1) && joinProportion(last, n)
	}
	if n.Lead-s.floor > len(" — ") {
		return false
	}
	switch r, end := visibleAt(s.text, s.gap(s.floor)); {
	case end > n.Lead && !strings.Contains(s.text[s.floor:n.Lead], "\n"):
		return s.joinRemainder(last, n)
	case (isDash(r) || r == '〜' || r == '—' && end == n.Lead) && s.gap(end) == n.Lead:
		s.joinRange(earlier, n)
	}
	return false
}

func (s *scanner) joinByWord(earlier []Number, n *Number) bool {
	last := &earlier[len(earlier)-1]
	switch {
	case n.cue&toCue != 0, n.cue&andCue != 0 && last.cue&betweenCue != 0:
		s.joinRange(earlier, n)
	case n.cue&andCue != 0:
		return n.hasUnit() && s.joinRemainder(last, n)
	case n.cue&inCue != 0, n.cue&outOfCue != 0 && (last.Article || last.Qualifier == About || last.Qualifier == Nearly):
		return joinProportion(last, n)
	case n.cue&perCue != 0 && last.InWords && last.Value.Equal(one): // uno ogni 400
		return joinProportion(last, n)
	}
	return false
}

// isRateBase reports whether v is a power of ten that rates are given per.
func isRateBase(v units.Value) bool {
	return v.Magnitude() >= 2 && v.Magnitude() <= 9 && v.Equal(units.Decimal(1, v.Magnitude()))
}

// joinRateBase reads "5 per 1,000" and "5 deaths per 1,000" as one share.
func (s *scanner) joinRateBase(last, base *Number) bool {
	if !last.isBare() || last.yearLike || last.Glued || last.Article || !s.isFewWordsBefore(last, 2) {
		return false
	}
	last.setUnit(shareTerm(base.Value))
	last.End = base.End
	return true
}

// isFewWordsBefore reports whether no more than what it counts stands between a number and the next one's cue.
func (s *scanner) isFewWordsBefore(last *Number, most int) bool {
	const longWord = 16
	between := s.text[last.End:max(last.End, s.cueStart)]
	return len(between) <= most*longWord && len(strings.Fields(between)) <= most && !strings.ContainsAny(between, ".,;:()\n")
}

func shareTerm(base units.Value) *term {
	return &term{kind: unitWord, traits: counts, units: []units.Unit{units.Fraction.Scaled(quotient(one, base))}}
}

// joinProportion reads "one in four", "3 in 10" and "$1 in every $3", but not "10 in 2024" or "3 in 5 days".
func joinProportion(last, n *Number) bool {
	top, topOK := last.Value.Int64()
	bottom, bottomOK := n.Value.Int64()
	every := n.cue&inEveryCue != 0
	ofMoney := every && last.Form == Digits && last.isMoney() && (!n.hasUnit() || n.Unit == last.Unit)
	if !topOK || !bottomOK || (!last.isBare() || n.hasUnit()) && !ofMoney || last.Glued || top < 1 || top >= bottom ||
		n.Form != Digits || n.yearLike || n.Glued || n.Qualifier != Exact {
		return false
	}
	if round := every || bottom <= 5 || bottom == 10 || isRateBase(n.Value); top > 1 && !round {
		return false
	}
	last.setFraction(top, bottom, n.End)
	last.Unit, last.word, last.prefixed, last.Article = units.Fraction, nil, false, false
	return true
}

// joinRemainder adds a smaller part to what stands before it: "1 hour 30
// minutes", "5 dollars and 20 cents", "2 crore 50 lakh".
func (s *scanner) joinRemainder(last, n *Number) bool {
	if last.Form != Digits || n.Form != Digits || n.Sign != Unsigned || n.Qualifier != Exact || n.prefixed ||
		!last.Step.IsInt() || last.Range != NoRange {
		return false
	}
	part, whole := n.Value, last.Value.Abs()
	switch {
	case last.continuesIn(n):
		last.Step, last.scale = n.Step, n.scale
		if n.hasUnit() {
			last.setUnit(n.word)
		}
	case last.scale > 0 || n.scale > 0 || !last.hasUnit():
		return false
	case last.isMoney():
		if part.Cmp(hundred) >= 0 || !s.isMinorAmount(last, n) {
			return false
		}
		part, last.Step = part.Shift(-2), n.Step.Shift(-2)
	default:
		unit := s.remainderUnit(last, n)
		size, err := units.Convert(one, last.Unit, unit)
		if err != nil || !unit.Known() || !size.IsInt() || size.Cmp(one) <= 0 || part.Cmp(size) >= 0 {
			return false
		}
		whole = whole.Mul(size)
		last.Step, last.Unit, last.word = n.Step, unit, nil
	}
	if last.Value = whole.Add(part); last.Sign == Minus {
		last.Value = last.Value.Neg()
	}
	last.End, last.Glued = n.End, false
	return true
}

// continuesIn reports whether next gives the lower places of n: "2 crore 50 lakh", 3万5000.
func (n *Number) continuesIn(next *Number) bool {
	isLower := n.scale > next.scale && next.Value.Cmp(units.Int(n.scale)) < 0
	isJoined := next.scale > 0 || n.scale >= 1e4 && n.End == next.Start && next.Value.Magnitude() >= 1
	return isLower && isJoined && next.cue == 0 && (!n.hasUnit() || !next.hasUnit())
}

// isMinorAmount reports whether n is the cents of last: named so, or two digits that end the phrase.
func (s *scanner) isMinorAmount(last, n *Number) bool {
	if n.hasUnit() {
		return n.isMoney() && n.Unit.Factor().Shift(2).Equal(last.Unit.Factor())
	}
	r, _ := visibleAt(s.text, s.gap(n.End))
	return last.word.is(unitWord) && last.Unit.Factor().Equal(one) && n.Value.IsInt() && n.Value.Magnitude() == 1 &&
		!inWord(r) && !s.columns && !digitAt(s.text, n.End+1)
}

// remainderUnit gives the unit of the 30 in "1h 30m", "1h30" and "1 h 30".
func (s *scanner) remainderUnit(last, n *Number) units.Unit {
	r, _ := visibleAt(s.text, s.gap(n.End))
	bare := n.Start == s.floor || strings.HasSuffix(s.text[:last.End], " h") && n.End-n.Start == 2 && !inWord(r) && !s.columns
	if last.Unit == hours && (n.word.couldBe(minutes) || !n.hasUnit() && bare) {
		return minutes
	}
	return n.Unit
}

// joinRange lets the ends of a range share their unit and scale. The two sides of
// a change, "from 2 to 3 million", share them too, but are no range.
func (s *scanner) joinRange(earlier []Number, to *Number) {
	from := &earlier[len(earlier)-1]
	if !s.couldPair(from, to) || len(earlier) > 1 && earlier[len(earlier)-2].cue&fromCue != 0 && from.cue == 0 && from.isBare() && !to.isBare() {
		return // as in "from 5% in week 1 to 12%"
	}
	inherits := from.isBare() && !to.isBare()
	if from.cue&changeCue != 0 && !inherits && to.cue != 0 { // rose 2% to 59%
		return
	}
	if to.scale > 0 && from.scale == 0 && from.Value.Abs().Mul(units.Int(to.scale)).Cmp(to.Value.Abs().Shift(1)) < 0 {
		from.multiply(to.scale)
	}
	switch {
	case !from.hasUnit() && to.hasUnit() && from.Form == Digits:
		if from.Unit, from.word, from.per = to.Unit, to.word, to.per; to.Form == Multiple {
			from.Form = Multiple
		}
	case from.prefixed && !to.hasUnit():
		to.Unit, to.word = from.Unit, from.word
	case from.prefixed && to.word.couldScale() && to.scale == 0: // $2-3m
		scale := to.word.value
		to.Unit, to.word = from.Unit, from.word
		if to.multiply(scale); from.scale == 0 {
			from.multiply(scale)
		}
	}
	if from.cue&fromCue != 0 || from.Unit != to.Unit || from.Value.Cmp(to.Value) >= 0 {
		return
	}
	from.Range, to.Range, from.Article = RangeFrom, RangeTo, false
	if to.Qualifier == Exact && from.Qualifier == About {
		to.Qualifier = About
	}
}

// couldPair rules out the parts of dates, times and codes, and unlike things.
func (s *scanner) couldPair(from, to *Number) bool {
	switch {
	case from.Range != NoRange, from.Glued, to.Glued, from.Form == Vague, to.Form == Vague:
		return false
	case from.yearLike && !to.yearLike && from.cue&betweenCue == 0 && !to.isBare(), to.prefixed && !from.hasUnit():
		return false
	case from.hasUnit() && to.hasUnit() && from.Unit != to.Unit && (!from.prefixed || !to.word.couldScale()):
		return false
	}
	before, start := visibleBefore(s.text, 0, from.Start)
	outer, _ := visibleBefore(s.text, 0, start)
	after, end := visibleAt(s.text, to.End)
	chains := func(r rune) bool { return isDash(r) || r == ':' || r == '/' }
	chained := chains(before) && digitValue(outer) >= 0 || chains(after) && digitAt(s.text, end)
	return !chained
}
