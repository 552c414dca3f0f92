package language

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/readbackgo/readback-go/internal/words"
)

//go:embed words/*.txt
var files embed.FS

// anyNumber stands for one in a phrase: "#_percentile".
const anyNumber = "#"

type lexicon struct {
	code      string
	words     map[string]entry
	phrases   map[string][]*phrase // by first word, the longest first
	synonyms  map[string]Sense     // by stem
	contrasts map[Sense][]Sense
	ordinary  map[Sense]bool
	aliases   map[string][]string
	codes     map[string][]string
	lengths   map[string]Sense
}

type entry struct {
	sense   Sense
	classes Classes
}

type phrase struct {
	entry
	words []string
}

// match returns how many tokens spell p, or 0. Hyphens between them are passed over.
func (p *phrase) match(tokens []Token) int {
	at := 0
	for _, want := range p.words {
		if at > 0 && at < len(tokens) && tokens[at].Text == "-" && !tokens[at].Spaced && want != "-" {
			at++
		}
		if at == len(tokens) {
			return 0
		}
		isNumber := tokens[at].Kind == words.Digits || tokens[at].Kind == words.Mixed
		if tokens[at].Text != want && (want != anyNumber || !isNumber) {
			return 0
		}
		at++
	}
	return at
}

var lexicons sync.Map // of *lexicon, by language

func lexiconOf(code string) *lexicon {
	if l, ok := lexicons.Load(code); ok {
		return l.(*lexicon)
	}
	l := &lexicon{
		code: code, words: map[string]entry{}, phrases: map[string][]*phrase{}, synonyms: map[string]Sense{},
		contrasts: map[Sense][]Sense{}, ordinary: map[Sense]bool{}, aliases: map[string][]string{}, codes: map[string][]string{},
		lengths: map[string]Sense{},
	}
	for _, name := range slices.Compact([]string{"en", code}) {
		text, _ := files.ReadFile("words/" + name + ".txt") // a language with no file has only its digits and labels read
		l.load(string(text))
	}
	for text, e := range l.words {
		l.words[text] = entry{l.senseOf(text), e.classes}
	}
	for _, list := range l.phrases {
		slices.SortStableFunc(list, func(a, b *phrase) int { return len(b.words) - len(a.words) })
	}
	lexicons.Store(code, l)
	return l
}

func (l *lexicon) senseOf(word string) Sense {
	stem := words.Stem(word)
	if word == "united" || word == "books" {
		return Sense(word) // no form of "unit", or of "bookings"
	}
	if sense, ok := l.synonyms[stem]; ok {
		return sense
	}
	return Sense(stem)
}

func (l *lexicon) load(text string) {
	section := ""
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "# ") || line == "#":
		case line[0] == '[':
			section = strings.Trim(line, "[]")
		default:
			l.loadLine(section, line)
		}
	}
}

func (l *lexicon) loadLine(section, line string) {
	fields := strings.Fields(line)
	switch section {
	case "synonyms":
		sense := l.senseOf(fields[0])
		for _, word := range fields {
			if p := l.phraseOf(word); p != nil {
				p.sense = sense
			} else {
				l.synonyms[words.Stem(word)] = sense
			}
		}
	case "contrasts":
		for _, word := range fields {
			for _, other := range fields {
				if word != other {
					l.contrasts[l.senseOf(word)] = append(l.contrasts[l.senseOf(word)], l.senseOf(other))
				}
			}
		}
	case "ordinary":
		for _, word := range fields {
			l.ordinary[l.senseOf(word)] = true
		}
	case "lengths":
		for _, word := range fields {
			l.lengths[word] = Sense(fields[0])
		}
	case "aliases":
		names := strings.Split(line, ", ")
		for _, name := range names {
			l.aliases[words.Fold(name)] = append(l.aliases[words.Fold(name)], names...)
		}
	case "codes":
		for entry := range strings.SplitSeq(line, ", ") {
			code, name, _ := strings.Cut(entry, " ")
			l.codes[code] = append(l.codes[code], name)
		}
	default:
		for name := range strings.SplitSeq(section, ", ") {
			l.addClass(Class(slices.Index(classNames[:], name)), fields)
		}
	}
}

func (l *lexicon) addClass(class Class, fields []string) {
	for _, word := range fields {
		if p := l.phraseOf(word); p != nil {
			p.classes = p.classes.With(class)
		} else {
			l.words[word] = entry{classes: l.words[word].classes.With(class)}
		}
	}
}

// phraseOf returns the entry of words that are joined by underscores, or nil for a single word.
func (l *lexicon) phraseOf(field string) *phrase {
	list := strings.Split(field, "_")
	if len(list) == 1 {
		return nil
	}
	known := l.phrases[list[0]]
	if i := slices.IndexFunc(known, func(p *phrase) bool { return slices.Equal(p.words, list) }); i >= 0 {
		return known[i]
	}
	p := &phrase{words: list}
	l.phrases[list[0]] = append(known, p)
	return p
}
