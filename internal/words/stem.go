package words

import (
	"slices"
	"strings"
	"unicode"
)

// endings are dropped in this order, at most one from each line.
var endings = [][]string{
	{"ies", "es", "s"},
	{"ation", "ing", "ied", "ed", "ly"},
	{"ee", "e", "y"},
}

// Stem maps the forms of a folded English word to one: "cancellations",
// "cancelled" and "cancel". The result is a key, not always a word.
func Stem(word string) string {
	const shortest = 3
	if strings.HasSuffix(word, "ss") {
		return word
	}
	if code, ok := strings.CutSuffix(word, "s"); ok && len(code) == 2 && code[0] >= 'a' && unicode.IsDigit(rune(code[1])) {
		return code // P1s
	}
	if stem, ok := strings.CutSuffix(word, "ply"); ok {
		return stem + "pl" // "reply" is no adverb
	}
	for _, line := range endings {
		for _, ending := range line {
			if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= shortest {
				word = stem
				break
			}
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && word[n-1] >= 'a' && word[n-1] != 's' && word != "carr" { // "carried" has nothing to do with cars
		word = word[:n-1]
	}
	return word
}

// WithoutMarks drops the marks from list, in place.
func WithoutMarks(list []Word) []Word {
	kept := list[:0]
	for _, w := range list {
		if w.Kind != Mark {
			kept = append(kept, w)
		}
	}
	return kept
}

// notPlural are common words that end like a plural and are none.
var notPlural = strings.Fields("as is was has does its his this thus us versus vs plus minus towards whereas always perhaps series status " +
	"shows marks remains looks seems appears leads stands holds ranks ends begins starts includes comes sits represents shapes")

// irregularPlurals do not end in s.
var irregularPlurals = strings.Fields("people men women children staff personnel feet")

// IsPlural reports whether a folded English word looks like a plural noun.
func IsPlural(word string) bool {
	if !strings.HasSuffix(word, "s") {
		return slices.Contains(irregularPlurals, word)
	}
	return len(word) > 2 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") && !slices.Contains(notPlural, word)
}

// Singular drops a plural ending from a folded English word. Unlike [Stem] it
// keeps the endings of verbs, because "closed" and "closing" deals are different deals.
func Singular(word string) string {
	switch {
	case len(word) <= 3 || endsIn(word, "ss", "us", "is"):
		return word
	case endsIn(word, "ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case endsIn(word, "sses", "xes", "ches", "shes", "tuses"):
		return word[:len(word)-2]
	}
	return strings.TrimSuffix(word, "s")
}

// Inflect spells out a pattern's optional endings: "erste(r|n)" is erste, erster and ersten.
func Inflect(pattern string) []string {
	stem, rest, ok := strings.Cut(pattern, "(")
	if !ok {
		return []string{pattern}
	}
	endings, tail, _ := strings.Cut(rest, ")")
	var all []string
	for ending := range strings.SplitSeq("|"+endings, "|") {
		all = append(all, Inflect(stem+ending+tail)...)
	}
	return all
}

// Plural is the reverse of [Singular], for a noun in lower case.
func Plural(noun string) string {
	switch {
	case endsIn(noun, "s", "x", "ch", "sh"):
		return noun + "es"
	case endsIn(noun, "y") && !endsIn(noun, "ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}

func endsIn(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
