package readback

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/internal/words"
)

// maxRephrased bounds a question that is written out again for each candidate.
const maxRephrased = 4 << 10

// withQuestions returns the choices, each with the question that picks it.
func withQuestions(question string, choices []Choice) []Choice {
	if len(question) > maxRephrased {
		question = ""
	}
	choices = slices.Clone(choices)
	for i, c := range choices {
		name := c.unmistakable(choices)
		if start, end := c.placeIn(question, choices); start < end {
			choices[i].Question = question[:start] + name + question[end:]
		} else {
			choices[i].Question = strings.TrimSpace(question + " I mean " + name + ".")
		}
	}
	return choices
}

// unmistakable is c's label, or its key where another candidate has the same label.
func (c Choice) unmistakable(all []Choice) string {
	isNamesake := func(other Choice) bool {
		return words.Fold(other.Label) == words.Fold(c.Label) && (other.Entity != c.Entity || other.Key != c.Key)
	}
	switch {
	case !slices.ContainsFunc(all, isNamesake):
		return c.Label
	case words.Fold(c.Key) != words.Fold(c.Label) && strings.ContainsFunc(c.Key, unicode.IsLetter):
		return c.Key
	}
	return strings.ReplaceAll(c.Entity, "_", " ") + " " + c.Key
}

// placeIn finds c's name as whole words, and not within a candidate's fuller name.
func (c Choice) placeIn(question string, all []Choice) (start, end int) {
	plain, texts, name := words.Plain(question), words.Texts(question), words.Texts(c.Name)
	for _, other := range all {
		if label := words.Texts(other.Label); len(label) > len(name) {
			for at := range words.Places(texts, label) {
				clear(texts[at : at+len(label)])
			}
		}
	}
	for at := range words.Places(texts, name) {
		start, end = plain[at].Start, plain[at+len(name)-1].End
		return start, start + len(strings.TrimSuffix(strings.TrimSuffix(question[start:end], "'s"), "’s"))
	}
	return 0, 0
}
