package numeral

import (
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/units"
)

// prefixes reads what stands before the body of n: from right to left its sign
// and currency, a qualifier, and a word that signals what kind of number it is.
func (s *scanner) prefixes(n, before *Number) {
	body := n.Start
	// Most numbers follow a word and a space, and so have no bracket or sign.
	apart := body-1 > s.floor && s.text[body-1] == ' ' && printable(s.text[body-2])
	if !apart {
		s.ledgerBrackets(n)
		s.sign(n, before)
	}
	w, start := s.lead(n.Start)
	if n.Lead = n.Start; apart && !w.is(currency|minusWord|determiner|hedgeBefore) {
		s.noteCue(n, w, start)
		return
	}
	if w.is(currency) && !n.prefixed && !strings.Contains(s.text[start:n.Start], "\n") {
		n.setUnit(w)
		n.Start, n.prefixed = start, true
		s.sign(n, before)
		w, start = s.lead(n.Start)
	}
	// After another number, "minus" subtracts.
	if w.is(minusWord) && n.Sign == Unsigned && (before == nil || s.spaceStart(start) > s.floor) {
		n.Start, n.Sign = start, Minus
		w, start = s.lead(start)
	}
	n.Lead = n.Start
	if w.is(determiner) {
		if outer, outerStart := s.lead(start); outer.is(hedgeBefore | betweenCue | andCue) {
			w, start = outer, outerStart
		}
	}
	if w.is(hedgeBefore) && !s.isArrow(start) {
		w, start = s.qualify(n, w, start)
	}
	s.noteCue(n, w, start)
	n.Glued = !apart && n.Start == body && n.Lead == body && s.gluedBefore(n)
}

func (s *scanner) noteCue(n *Number, w *term, start int) {
	if w.is(cues) {
		n.cue, s.cueStart = w.kind, start
	}
}

// lead returns the term that ends just before text[at], and its start.
func (s *scanner) lead(at int) (*term, int) {
	end := s.spaceStart(at)
	if w, start, sure := s.lex.shortcuts.lead(s.text, s.floor, end); sure {
		return w, start
	}
	return s.lex.backward.before(s.text, s.floor, end)
}

// qualify applies the hedge w, and returns the term before it.
func (s *scanner) qualify(n *Number, w *term, start int) (*term, int) {
	n.Qualifier, n.hedge, n.Lead = w.qualifier, w.traits, start
	w, start = s.lead(start)
	if w.is(negation) && n.Qualifier.denied() != n.Qualifier {
		n.Qualifier, n.hedge, n.Lead = n.Qualifier.denied(), 0, start
		return s.lead(start)
	}
	return w, start
}

// isArrow tells "->" and "=>" from a bound.
func (s *scanner) isArrow(at int) bool {
	r, _ := s.runeBefore(at)
	return s.text[at] == '>' && (isDash(r) || r == '=' || r == '>')
}

// ledgerBrackets reads "$(420)" and "(4.2)%", which unlike "($420)" can only be negative.
func (s *scanner) ledgerBrackets(n *Number) {
	open := n.Start - 1
	if open < s.floor || s.text[open] != '(' {
		return
	}
	r, end := visibleAt(s.text, n.End)
	if r != ')' {
		w, scaleEnd := s.next(n.End, scaleMark|scaleWord)
		if r, _ = visibleAt(s.text, scaleEnd); w == nil || r != ')' {
			return
		}
		end = n.End
	}
	after, _ := visibleAt(s.text, end)
	if outer, _ := s.runeBefore(s.spaceStart(open)); after == '%' || outer == '$' || outer > '~' && unicode.Is(unicode.Sc, outer) {
		n.Start, n.End, n.Sign = open, end, Minus
	}
}

// sign reads a plus or minus that is no hyphen, range or subtraction.
func (s *scanner) sign(n, before *Number) {
	r, start := s.runeBefore(n.Start)
	if r == ' ' { // only the true minus sign may stand apart
		if r, start = s.runeBefore(start); r != '−' || before != nil && s.spaceStart(start) == s.floor {
			return
		}
	}
	plus := r == '+' || r == '＋'
	if n.Sign != Unsigned || !plus && !isDash(r) || before != nil && start == s.floor {
		return
	}
	switch outer, _ := s.runeBefore(start); {
	case inWord(outer):
		if w, _ := s.lead(start); r != '−' && !w.is(currency) {
			return
		}
	case isDash(outer), outer == '/', outer == ')', outer == '.':
		return
	}
	if n.Start, n.Sign = start, Minus; plus {
		n.Sign = Plus
	}
}

// gluedBefore reports whether n is the tail of a word, as in Q1 or OPP-008.
func (s *scanner) gluedBefore(n *Number) bool {
	r, start := visibleBefore(s.text, 0, n.Start)
	if isHyphen(r) && start >= s.floor && !n.InWords {
		r, _ = s.runeBefore(start)
	}
	return inWord(r) && (start >= s.floor || !n.InWords) || r == '_'
}

// settlePreposition decides whether "over" means "more than" or "across".
func (s *scanner) settlePreposition(n, before *Number) {
	const fewWords = 28
	dimension := n.Unit.Dimension()
	if n.Form == Digits && !n.Scaled && (!n.hasUnit() || dimension == units.Duration || dimension == units.Length || n.word.has(counts)) {
		switch between := s.text[min(s.floor, n.Lead):n.Lead]; {
		case before != nil && before.hasUnit() && before.Unit != n.Unit && strings.TrimSpace(between) == "":
			n.Qualifier, n.Lead = Exact, n.Start // $2M over 11 deals
		case before != nil && len(between) <= fewWords && !strings.ContainsAny(between, ".,;:"):
			return // 20 goals over 3 seasons
		case dimension == units.Duration && n.word.has(counts), dimension == units.Length:
			return // grew over 3 months, won over 400 m
		}
	}
	n.hedge = 0
}
