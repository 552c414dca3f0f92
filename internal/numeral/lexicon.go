package numeral

import (
	"slices"
	"strings"
	"sync"

	"github.com/readbackgo/readback-go/units"
)

// lexicons builds each language's lexicon when it is first needed.
var lexicons = func() map[string]func() *lexicon {
	files, _ := languageFiles.ReadDir("lang")
	all := map[string]func() *lexicon{}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".txt")
		all[name] = sync.OnceValue(func() *lexicon {
			lex, err := loadLexicon(name)
			if err != nil {
				panic(err) // the files are embedded, and a test loads each
			}
			return lex
		})
	}
	return all
}()

// A lexicon holds the words of one language.
type lexicon struct {
	forward, backward trie
	prefilter         prefilter
	shortcuts         shortcuts
	grammar           map[string]bool
	unitNames         map[units.Unit][]string // as first listed: the plural, then the singular
	scaleNames        map[int64]string
}

func loadLexicon(language string) (*lexicon, error) {
	lex := new(lexicon)
	entries, err := lex.read(language)
	if err != nil {
		return nil, err
	}
	spellings := make([]string, len(entries))
	for i, e := range entries {
		spellings[i] = e.spelling
	}
	letters := newAlphabet(spellings)
	lex.forward, lex.backward = newTrie(letters), newTrie(letters)
	for _, e := range entries {
		lex.add(e)
	}
	lex.prefilter.fill(entries)
	lex.shortcuts.addSuffixes(entries)
	lex.shortcuts.addLeads(entries, &lex.backward)
	return lex, nil
}

func (lex *lexicon) add(e entry) {
	runes := []rune(e.spelling)
	if e.is(^leads | currency) {
		lex.forward.add(runes, e.term)
	}
	if e.is(leads) {
		slices.Reverse(runes)
		lex.backward.add(runes, e.term)
	}
}
