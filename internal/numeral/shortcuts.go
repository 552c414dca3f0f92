package numeral

import "strings"

// shortcuts are hash tables that save a walk through a trie for the words beside
// a figure. Most such words mean nothing, or are a lone cue such as "in". Where
// the tables are not sure, the tries decide.
type shortcuts struct {
	// suffixes has the first word of each term that may extend a plain figure.
	// A phrase has its first word in phrases instead, and its first two here.
	suffixes, phrases keySet
	// cues holds terms of one word that may stand before a figure. leads has the
	// last word of every other such term or, if that is a cue, its last two.
	cues  [512]cueWord
	leads keySet
}

type cueWord struct {
	key  key
	term *term
}

func (s *shortcuts) cue(k key) *cueWord { return &s.cues[int(k.hash())%len(s.cues)] }

// noSuffix reports whether text[at] surely starts a word that starts no suffix.
func (s *shortcuts) noSuffix(text string, at int) bool {
	first, size := keyOf(eightAt(text, at))
	if size <= 0 || s.suffixes.has(first) {
		return false
	}
	if !s.phrases.has(first) {
		return true
	}
	if at += size; !strings.HasPrefix(text[at:], " ") {
		return false
	}
	second, size := keyOf(eightAt(text, at+1))
	return size >= 0 && !s.suffixes.has(first.then(second))
}

// lead is [trie.before], if it is sure.
func (s *shortcuts) lead(text string, floor, end int) (w *term, start int, sure bool) {
	last, size := keyOf(eightBefore(text, floor, end))
	if size <= 0 || s.leads.has(last) {
		return nil, 0, false
	}
	cue := s.cue(last)
	if cue.key != last {
		return nil, 0, true
	}
	if start = end - size; start == floor || start-1 == floor && text[floor] == ' ' {
		return cue.term, start, true
	}
	first, size := keyOf(eightBefore(text, floor, start-1))
	return cue.term, start, text[start-1] == ' ' && size >= 0 && !s.leads.has(last.then(first))
}

func (s *shortcuts) addSuffixes(entries []entry) {
	for _, e := range entries {
		if e.is(suffixKinds&^link | denominator | half) {
			s.addSuffix(folded(e.spelling))
		}
		for i := 0; i < len(entries) && e.is(currencyScale); i++ {
			if entries[i].is(currency) {
				s.addSuffix(folded(e.spelling + entries[i].spelling)) // MUSD
			}
		}
	}
}

func (s *shortcuts) addSuffix(spelling string) {
	first, size := keyOf(eightAt(spelling+padding, 0))
	if size <= 0 || !strings.HasPrefix(spelling[size:], " ") {
		s.suffixes.add(first)
		return
	}
	s.phrases.add(first)
	s.suffixes.add(first.then(firstKey(spelling[size+1:])))
}

func (s *shortcuts) addLeads(entries []entry, backward *trie) {
	for _, e := range entries {
		spelling := folded(e.spelling)
		if k, size := lastKey(spelling); e.is(leads) && !e.cased && size == len(spelling) && size < 8 && s.cue(k).key == 0 {
			w, _ := backward.before(spelling, 0, size)
			*s.cue(k) = cueWord{k, w}
		}
	}
	for _, e := range entries {
		spelling := folded(e.spelling)
		switch last, size := lastKey(spelling); {
		case !e.is(leads), size <= 0:
		case e.cased || s.cue(last).key != last:
			s.leads.add(last)
		case size < len(spelling):
			first, _ := lastKey(spelling[:len(spelling)-size-1])
			s.leads.add(last.then(first))
		}
	}
}
