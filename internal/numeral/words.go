package numeral

import (
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/units"
)

// words tries for a number whose first word starts at text[at], and returns where to go on.
func (s *scanner) words(n, before *Number, at int) (end int, found bool) {
	if end, found = s.phrase(n, before, at); end <= at {
		_, size := runeAt(s.text, at)
		end = s.wordEnd(at + size)
	}
	return end, found
}

func (s *scanner) phrase(n, before *Number, at int) (end int, found bool) {
	w, end := s.lex.forward.after(s.text, at, starters|inCompound)
	if w.is(ignore) {
		return end, false
	}
	if w.has(indefinite) && (letterAt(s.text, end) || s.closes(end) || !s.follows(end, scaleWord|denominator|half|unitWord)) {
		return 0, false
	}
	if w.has(article) && !letterAt(s.text, end) && digitAt(s.text, s.gap(end)) { // un 7 %
		return 0, false
	}
	if w == nil || !s.mayEnd(end) && !s.follows(end, joining|ordinal|denominator|andAHalf|inCompound) {
		return 0, false
	}
	if w.is(scaleWord) { // with no number before it, "millions" is vague
		if many, manyEnd := s.lex.forward.after(s.text, at, plural); many != nil && manyEnd >= end {
			w, end = many, manyEnd
		}
	}
	n.Start, n.End, n.Step, n.InWords = at, end, one, true
	s.prefixes(n, before)
	switch {
	case w.is(vague):
		n.setVague(w.low, w.high)
		found = true
	case w.is(plural):
		if found = s.plural(n, w); !found {
			return n.End, false
		}
	case w.is(multipleWord):
		found = s.multiple(n, w)
	case w.is(mixed):
		n.Value, n.Step, n.Form, found = w.low, units.Decimal(5, -1), Fraction, true
	case w.is(half):
		found = s.half(n, before, w)
	default:
		found = s.spelled(n, before, w, at)
	}
	if !found {
		return s.skipTo, false
	}
	end = s.finish(n, before)
	return end, true
}

// mayEnd reports whether a number in words can end at text[at].
func (s *scanner) mayEnd(at int) bool {
	if !letterAt(s.text, at) {
		return true
	}
	w, end := s.lex.forward.after(s.text, at, multipleMark|andAHalf|denominator|unitWord)
	if w.is(unitWord) {
		return end-at >= len("tägig") // dreijährig
	}
	return w != nil && end > at+1 // tenfold, dreieinhalb
}

func (n *Number) setVague(low, high units.Value) {
	n.Value, n.Step, n.Form, n.Qualifier, n.hedge = low, high.Sub(low), Vague, AtLeast, 0
}

// plural reads "millions" and "tens of thousands": at least two, and too few
// for the next word up. In "(in millions)" the word is a label.
func (s *scanner) plural(n *Number, w *term) bool {
	low, high := w.low.Mul(units.Int(2)), w.high
	if n.cue&amongCue != 0 {
		low = w.low
	}
	of, linkEnd := s.next(n.End, link)
	if of == nil {
		linkEnd = n.End
	}
	if larger, end := s.next(linkEnd, plural); larger != nil && larger.value > w.value {
		low, high, n.End = low.Mul(larger.low), high.Mul(larger.low), end
	} else if w.value >= 1000 && s.isLabel(n, of != nil) {
		return false
	}
	n.setVague(low, high)
	return true
}

func (s *scanner) isLabel(n *Number, linked bool) bool {
	start := n.Start
	if n.cue&labelCue != 0 {
		start = s.cueStart
	}
	r, _ := s.runeBefore(s.spaceStart(start))
	return n.prefixed || n.cue&statedCue != 0 || n.cue&labelCue != 0 && (!linked || r == '(' || r == ',') || r == '(' && !linked
}

func (s *scanner) multiple(n *Number, w *term) bool {
	compared := s.follows(n.End, comparison) && !s.hyphenated(n.End)
	n.Value = w.low
	switch {
	case w.has(counts) && !compared: // won twice
		return true
	case w.has(weak) && (n.cue&nounCue != 0 || s.hyphenated(n.End)):
		return false
	case w.has(weak) && !compared && n.Qualifier == Exact && (!w.has(noun) || !s.standsAsVerb(n)):
		return false
	case !w.low.IsInt():
		n.Step = w.low
	}
	n.Form = Multiple
	n.setUnit(timesTerm)
	return true
}

// standsAsVerb tells "it will double." and "triple SMB's" from "double room" and "Triple Crown".
func (s *scanner) standsAsVerb(n *Number) bool {
	first, _ := visibleAt(s.text, n.Start)
	before, _ := visibleBefore(s.text, 0, n.Start)
	next, _ := visibleAt(s.text, s.gap(n.End))
	return unicode.IsLower(first) && isSpace(before) && !unicode.IsLower(next)
}

func (s *scanner) half(n, before *Number, w *term) bool {
	x := s.suffixAt(n.End)
	measures := x.is(scaleWord | unitWord)
	afterOrdinal := before != nil && before.Form == Ordinal && n.Start-s.floor <= 1
	if n.cue&sequenceCue != 0 || afterOrdinal || !measures && (w.has(weak) || s.hyphenated(n.End)) {
		return false
	}
	n.setFraction(1, 2, n.End)
	return true
}

// spelled reads a cardinal or ordinal, and then what makes a decimal or fraction of it.
func (s *scanner) spelled(n, before *Number, first *term, at int) bool {
	if first.is(denominator) || first.is(ordinal) && n.cue&everyCue != 0 {
		return s.loneDenominator(n, first)
	}
	t, ok := s.tally(at)
	if !ok {
		return false
	}
	if s.lex.grammar[numeralsInWords] && !s.standsAsNumber(n, first, t) {
		s.skipTo = t.end
		return false
	}
	if first.is(scaleWord) && t.words == 1 {
		if n.cue&severalCue != 0 {
			n.Start, n.Lead, n.End = s.cueStart, s.cueStart, t.end
			n.setVague(first.low.Mul(units.Int(2)), first.low.Shift(1))
			return true
		}
		if first.value >= 1000 && s.isLabel(n, !s.moneyFollows(t.end) && !s.follows(t.end, currency) && letterAt(s.text, s.gap(t.end))) {
			return false
		}
	}
	n.End, n.Value, n.scale, n.Article = t.end, t.value, t.scale, first.has(article) && t.words == 1
	if n.Scaled = t.scale >= 1000; n.Scaled {
		n.Step = units.Int(t.scale)
	}
	if t.rough && n.Qualifier == Exact {
		n.Qualifier = About
	}
	switch {
	case t.ordinal:
		n.Form = Ordinal
	case s.fractionInWords(n), s.decimalInWords(n, first):
		n.Article = false
	case first.has(indefinite) && t.words == 1:
		return s.oneOfAUnit(n, before)
	}
	return true
}

// standsAsNumber is for scripts in which a numeral is also part of many words and
// names. One alone is a number only before a unit or a counter: 三件, and not 三菱.
func (s *scanner) standsAsNumber(n *Number, first *term, t reading) bool {
	r, _ := s.runeBefore(n.Start)
	if first.is(scaleWord) && (n.cue&statedCue != 0 || plainRune(r) == '(') { // a table's unit: (百万円)
		return false
	}
	return t.words > 1 || n.prefixed || n.cue&severalCue != 0 || s.follows(t.end, unitWord|currency|countedNoun|multipleMark|ordinalMark)
}

// loneDenominator reads "quarter million", "le tiers des" and "jeder vierte".
func (s *scanner) loneDenominator(n *Number, w *term) bool {
	if w.is(denominator) && !s.follows(n.End, scaleWord) && (w.has(weak) || !s.follows(n.End, link)) || n.cue&sequenceCue != 0 {
		return false
	}
	n.setFraction(1, w.value, n.End)
	return true
}

// oneOfAUnit tells "about an hour" from "$50 an hour" and "a day later".
func (s *scanner) oneOfAUnit(n, before *Number) bool {
	const threeWords = 24
	w, end := s.next(n.End, unitWord)
	if w == nil || len(w.units) == 0 || end-n.End <= len(" km") || s.hyphenated(end) {
		return false
	}
	isRate := before != nil && n.Start-s.floor < threeWords && !strings.ContainsAny(s.text[s.floor:n.Start], ".,;:")
	return n.Qualifier != Exact && !n.hedge.has(across) || s.follows(end, andAHalf) || w.units[0] == hours && !isRate ||
		n.hedge.has(across) && !w.has(counts)
}

// decimalInWords reads the rest of "two point five".
func (s *scanner) decimalInWords(n *Number, first *term) bool {
	w, at := s.next(n.End, point)
	if w == nil || first.has(indefinite) || n.Scaled {
		return false
	}
	places := 0
	for places < maxDigits {
		digit, end := s.next(at, cardinal)
		if digit == nil || digit.has(indefinite) || digit.value > 99 || letterAt(s.text, end) {
			break
		}
		value := digit.value
		if places++; value >= 10 {
			places++
			if unit, unitEnd := s.next(end, cardinal); value >= 20 && unit != nil && unit.value < 10 && !unit.has(indefinite) && !letterAt(s.text, unitEnd) {
				value, end = value+unit.value, unitEnd
			}
		}
		n.Value, n.Step = n.Value.Add(units.Decimal(value, -places)), units.Decimal(1, -places)
		n.End, n.scale, at = end, 0, end
	}
	return places > 0
}

// fractionInWords reads the denominator of "two thirds", unless it is an
// ordinal ("a third win") or a period ("the last three quarters").
func (s *scanner) fractionInWords(n *Number) bool {
	top, ok := n.Value.Int64()
	w, end := s.lex.forward.after(s.text, s.wordGap(n.End), denominator|half)
	if w == nil || !ok || n.scale > 0 || n.cue&sequenceCue != 0 {
		return false
	}
	bottom := w.value
	if w.is(half) {
		bottom = 2
	}
	if x := s.suffixAt(end); !x.is(scaleWord) && !s.isFraction(n, w, end, x.is(link)) || w.has(weak) && top >= bottom {
		return false
	}
	n.setFraction(top, bottom, end)
	return true
}

func (s *scanner) isFraction(n *Number, w *term, end int, linked bool) bool {
	if skip, skipEnd := s.next(n.End, ignore); skip != nil && skipEnd > end {
		return false
	}
	if s.hyphenated(end) {
		return w.is(half) && s.follows(end, unitWord)
	}
	last := !letterAt(s.text, s.gap(end))
	switch {
	case w.is(half):
		return !w.has(weak) || s.follows(end, unitWord)
	case !w.has(weak), linked, s.hyphenated(n.End):
		return true
	case w.has(period):
		hedged := n.Qualifier != Exact && !n.hedge.has(across)
		return hedged || n.cue&changeCue != 0 || s.follows(end, comparison) && !n.Value.Equal(one) || n.Start <= 1 && last
	}
	return last || s.follows(end, afterFraction|comparison|unitWord)
}
