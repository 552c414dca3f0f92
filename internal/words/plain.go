package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain returns the words of a name or a question, for matching one with the
// other. It leaves out the marks, and keeps together what an apostrophe joins:
// "O'Hare's" is the one word "ohare".
func Plain(text string) []Word {
	all := Split(text)
	plain, joins := all[:0], false
	for i, w := range all {
		joins = joins && !w.Spaced
		part, ok := w.Text, w.Kind != Mark || spells(w.Text)
		if letters, apostrophe := strings.CutPrefix(w.Text, "'"); apostrophe && joins {
			part, ok = strings.TrimSuffix(letters, "s"), letters != "" || startsWithLetter(all[i+1:])
		}
		switch {
		case ok && joins:
			plain[len(plain)-1].Text += part
		case ok:
			plain = append(plain, w)
		}
		if joins = ok; ok {
			plain[len(plain)-1].End = len(text) - len(strings.TrimLeftFunc(text[w.End:], invisible))
		}
	}
	return plain
}

// spells reports whether a mark is part of a word's spelling, as a vowel sign or ² is.
func spells(mark string) bool {
	r, _ := utf8.DecodeRuneInString(mark)
	return unicode.IsMark(r) || unicode.IsNumber(r)
}

func startsWithLetter(list []Word) bool {
	if len(list) == 0 || list[0].Spaced {
		return false
	}
	r, _ := utf8.DecodeRuneInString(list[0].Text)
	return unicode.IsLetter(r)
}

// Texts returns the Text of each [Plain] word.
func Texts(text string) []string {
	plain := Plain(text)
	texts := make([]string, len(plain))
	for i, w := range plain {
		texts[i] = w.Text
	}
	return texts
}

// Fold returns the [Texts], joined by spaces.
func Fold(text string) string { return strings.Join(Texts(text), " ") }

// Singulars returns the [Singular] of each of the [Texts].
func Singulars(text string) []string {
	texts := Texts(text)
	for i, word := range texts {
		texts[i] = Singular(word)
	}
	return texts
}

// Key returns the [Singulars], joined by spaces.
func Key(text string) string { return strings.Join(Singulars(text), " ") }

// Places yields each index at which texts has all the words of a name, in order. An empty name has none.
func Places(texts, name []string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; len(name) > 0 && at+len(name) <= len(texts); at++ {
			if slices.Equal(texts[at:at+len(name)], name) && !yield(at) {
				return
			}
		}
	}
}
