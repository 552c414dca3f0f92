// Package language splits text into sentences and tokens, and says what each
// word can do. Its words are data, in words/. It knows nothing of the evidence.
package language

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// A Sense is a key that the forms and synonyms of a word share: "won", "wins" and "winning" have one.
type Sense string

// A Token is a word or a mark.
type Token struct {
	words.Word
	Sense Sense
	// Classes are those of the word, or of the phrase that it is part of.
	Classes Classes
}

// Is reports whether the token has one of some classes.
func (t Token) Is(classes ...Class) bool { return t.Classes.Has(classes...) }

// Spells reports whether the token is one of some words or marks.
func (t Token) Spells(texts ...string) bool { return slices.Contains(texts, t.Text) }

// IsWord reports whether the token has a letter.
func (t Token) IsWord() bool { return t.Kind == words.Letters || t.Kind == words.Mixed }

// IsContent reports whether the token may name something, as "of" and "was" cannot.
func (t Token) IsContent() bool { return t.IsWord() && !t.Is(Function, Copula) }

// IsPlural reports whether the token looks like a plural noun.
func (t Token) IsPlural() bool {
	return t.Kind == words.Letters && !t.Is(Function, Verb) && words.IsPlural(t.Text)
}

// IsPast reports whether the token looks like a verb's past form.
func (t Token) IsPast() bool { return len(t.Text) > 4 && strings.HasSuffix(t.Text, "ed") }

// IsVerb reports whether the token is a verb that can have a figure as its object.
func (t Token) IsVerb() bool { return t.Is(Copula, Verb) || t.IsPast() && t.Case == words.Lower }

// A Language holds the words of English and of one other language, if any.
type Language struct{ *lexicon }

// For returns the language of a locale such as "de-CH".
func For(locale string) Language {
	code, _, _ := strings.Cut(locale, "-")
	return Language{lexiconOf(code)}
}

// IsEnglish reports whether the text is in English, in which the data's names are taken to be too.
func (l Language) IsEnglish() bool { return l.code == "en" }

// Split returns the tokens of a text.
func (l Language) Split(text string) []Token { return l.classify(words.Split(text)) }

var letterRun = regexp.MustCompile(`\pL+`)

// Name returns the tokens of a column's or table's name.
func (l Language) Name(name string) []Token {
	if name != strings.ToLower(name) {
		// A known word is whole, whatever its capitals: YoY.
		name = letterRun.ReplaceAllStringFunc(name, func(run string) string {
			if _, known := l.words[strings.ToLower(run)]; known {
				return strings.ToLower(run)
			}
			return run
		})
	}
	list := words.WithoutMarks(words.Split(strings.ReplaceAll(units.Normalize(name), "_", " ")))
	for i, w := range list {
		if letters := strings.TrimRight(w.Text, "0123456789"); len(letters) > 2 {
			list[i].Text = letters // arr_del15
		}
	}
	return l.classify(list)
}

func (l Language) classify(list []words.Word) []Token {
	tokens := make([]Token, len(list))
	for i, w := range list {
		tokens[i].Word = w
		if known, ok := l.words[w.Text]; ok {
			tokens[i].Sense, tokens[i].Classes = known.sense, known.classes
		} else if w.Kind != words.Mark {
			tokens[i].Sense = l.senseOf(w.Text)
		}
	}
	for i := 0; i < len(tokens); i++ {
		i += l.applyPhrase(tokens[i:])
	}
	return tokens
}

// applyPhrase gives the longest phrase that tokens start with its classes and its sense. It returns how many more tokens that has.
func (l Language) applyPhrase(tokens []Token) int {
	key := tokens[0].Text
	if tokens[0].Kind != words.Letters && tokens[0].Kind != words.Mark {
		key = anyNumber
	}
	for _, p := range l.phrases[key] {
		length := p.match(tokens)
		for i := range length {
			// A word such as "of" names nothing, in a phrase too.
			if isFunction := tokens[i].Is(Function); isFunction && p.sense == "" {
				tokens[i].Classes = p.classes.With(Function)
			} else {
				tokens[i].Classes = p.classes
			}
			if p.sense != "" {
				tokens[i].Sense = p.sense
			}
		}
		if length > 0 {
			return length - 1
		}
	}
	return 0
}

// Contrasts returns the senses that rule s out, as "lost" and "open" do "won".
func (l Language) Contrasts(s Sense) []Sense { return l.contrasts[s] }

// IsOrdinary reports whether a word is no proper name, even with a capital.
func (l Language) IsOrdinary(t Token) bool {
	abstract := slices.ContainsFunc([]string{"ity", "tion", "ment", "ness", "ance", "ence"}, func(ending string) bool {
		return len(t.Text) > len(ending)+4 && strings.HasSuffix(t.Text, ending)
	})
	return t.Classes != Classes{} || l.ordinary[t.Sense] || abstract
}

// Aliases returns the other names that a country, a state or a day goes by, and what a code in capitals may stand for.
func (l Language) Aliases(name string) []string {
	names := l.aliases[words.Fold(name)]
	for _, full := range l.codes[name] {
		names = slices.Concat(names, []string{full}, l.aliases[words.Fold(full)])
	}
	return names
}

// EndsSentence reports whether a sentence ends with the token at i.
func EndsSentence(tokens []Token, i int) bool {
	if tokens[i].Kind != words.Mark || i == 0 || i+1 == len(tokens) {
		return i+1 == len(tokens)
	}
	before, next := tokens[i-1], tokens[i+1]
	goesOn := next.Kind == words.Letters && next.Case == words.Lower
	switch tokens[i].Text {
	case "\n":
		return !goesOn && !before.Is(Function, Copula) && before.Text != ","
	case "。", "！", "？":
		return true
	case "!", "?":
		return !goesOn && next.Spaced
	case ".":
		shortened := before.Kind == words.Letters && len(before.Text) == 1 && before.Spaced || before.Is(Abbreviation)
		return next.Spaced && !goesOn && (!shortened || next.Is(Pronoun, Determiner))
	}
	return false
}

// LengthOf returns the length of time that a word speaks of, as "annual" and "ARR" do of a year, or "".
func (l Language) LengthOf(t Token) Sense {
	return cmp.Or(l.lengths[t.Text], l.lengths[string(t.Sense)])
}

// Joined returns the one word that some tokens start with, if it is written with a hyphen: wifi, for Wi-Fi.
func (l Language) Joined(tokens []Token) (Token, bool) {
	if len(tokens) < 3 || tokens[1].Text != "-" || tokens[1].Spaced || tokens[2].Spaced || tokens[0].Kind != words.Letters || tokens[2].Kind != words.Letters {
		return Token{}, false
	}
	return l.Split(tokens[0].Text + tokens[2].Text)[0], true
}
