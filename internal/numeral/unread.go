package numeral

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed scales.txt
var scalesFile string

// unreadScales are the scale words that a language's lexicon may not know.
type unreadScales struct {
	// words says of each folded word, or stem with its hyphen, whether it is a scale.
	words      map[string]bool
	afterMoney []string
	openings   keySet // the first two letters of each that is ASCII
	// anyWord is set for a language whose scale words are not known at all.
	anyWord bool
	// overrules is set for a language with no lexicon, whose "B" or "tn" may not be the usual one.
	overrules bool
	// leading is set for Swahili, where the scale stands before the digits.
	leading bool
}

func newUnreadScales(language string) *unreadScales {
	u := &unreadScales{words: map[string]bool{}, anyWord: true, overrules: lexicons[language] == nil, leading: language == "sw"}
	for line := range strings.Lines(scalesFile) {
		codes, list, ok := strings.Cut(line, ":")
		if !ok || line[0] == '#' {
			continue
		}
		own := slices.Contains(strings.Fields(codes), language)
		u.anyWord = u.anyWord && !own
		for spelling := range strings.FieldsSeq(list) {
			word, _ := foldedWord(spelling, 0)
			if codes == "money" {
				u.afterMoney = append(u.afterMoney, word)
				u.openings.add(firstKey(word).stem())
				continue
			}
			if isShort := len(word) < 5 && word[0] < utf8.RuneSelf; isShort && !own {
				continue
			}
			u.openings.add(firstKey(word).stem())
			if strings.HasSuffix(spelling, "-") {
				word += "-"
			}
			u.words[word] = codes != "not"
		}
	}
	return u
}

// stem returns the key of the first two letters.
func (k key) stem() key { return k & (1<<16 - 1) }

// foldedWord returns the first letters of the word at text[at], and their end.
func foldedWord(text string, at int) (word string, end int) {
	const longest = 64
	var letters []byte
	for end = at; len(letters) < longest; {
		r, next := visibleAt(text, end)
		if !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		letters, end = utf8.AppendRune(letters, fold(unicode.ToLower(r))), next
	}
	return string(letters), end
}

// has reports whether a folded word is a scale. The longest stem decides.
func (u *unreadScales) has(word string) bool {
	if isScale, ok := u.words[word]; ok {
		return isScale
	}
	for end := len(word); end > 0; end-- {
		if isScale, ok := u.words[word[:end]+"-"]; ok {
			return isScale
		}
	}
	return false
}

// isOverruled reports whether a suffix that every language shares is another scale in this one.
func (s *scanner) isOverruled(x suffix) bool {
	if !s.unread.overrules {
		return false
	}
	word, _ := foldedWord(s.text, x.start)
	return s.unread.has(word)
}

// refuseUnreadScale makes n unreadable if the word beside it may be a scale that was not applied.
func (s *scanner) refuseUnreadScale(n *Number) {
	if n.Form == Ordinal || n.Form == Vague || n.Article {
		return
	}
	if s.unread.leading {
		before := strings.TrimRight(s.text[s.floor:max(s.floor, n.Lead)], " \u00a0")
		if word, _ := foldedWord(before, wordStart(before, 0, len(before))); s.unread.has(word) {
			n.Form = Malformed
		}
	}
	at := s.gap(n.End)
	if s.unread.overrules && strings.HasPrefix(s.text[at:], "de ") { // Romanian: 21 de milioane
		at += len("de ")
	}
	if k, size := keyOf(eightAt(s.text, at)); size == 0 || size > 1 && !s.unread.anyWord && !s.unread.openings.has(k.stem()) {
		return
	}
	word, end := foldedWord(s.text, at)
	last, _ := visibleBefore(s.text, 0, n.End)
	isOpen := s.unread.anyWord && digitValue(last) >= 0 && !n.yearLike && !s.gluedBefore(n)
	ofMoney := n.prefixed && slices.Contains(s.unread.afterMoney, word) && !s.hyphenated(end)
	if word != "" && (isOpen || ofMoney || s.unread.has(word)) {
		n.End, n.Form, n.yearLike = end, Malformed, false
	}
}
