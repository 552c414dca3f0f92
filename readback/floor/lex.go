package floor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
	"github.com/readbackgo/readback-go/units"
)

// A token is one or more words of a question, read in one sense.
type token struct {
	sense
	text     string // as it was written
	folded   string
	before   string // the word before it, folded
	after    string
	start    int
	optional bool // a word that is also a filler

	candidates []semantic.Member
	period     span
	number     numeral.Number
}

func (t token) isPlural() bool { return words.Singular(lastWord(t.folded)) != lastWord(t.folded) }

func (t token) isPossessive() bool {
	text := strings.ToLower(t.text)
	return strings.HasSuffix(text, "'s") || strings.HasSuffix(text, "’s")
}

func lastWord(phrase string) string { return phrase[strings.LastIndexByte(phrase, ' ')+1:] }

// signs are the symbols that may stand for words.
var signs = strings.NewReplacer(
	">=", " at least ", "≥", " at least ", "<=", " at most ", "≤", " at most ", ">", " above ", "<", " below ",
	"# of ", " number of ", " % ", " percent ", "!=", " not ",
)

// harmless is the punctuation that changes nothing, or only separates.
const harmless = `.,;:?!'"‘’“”()-–—_*&`

// A lexer reads one question.
type lexer struct {
	*vocabulary
	text     string
	words    []words.Word
	texts    []string
	mentions []semantic.Mention
	numbers  []numeral.Number
	datings  []dating
}

// spellOut replaces the signs in a question by words.
func spellOut(question string) string {
	return strings.TrimSpace(signs.Replace(" " + strings.TrimRight(question, "?.! \t\r\n") + " "))
}

func (v *vocabulary) lex(text string, mentions []semantic.Mention) []token {
	l := lexer{v, text, words.Plain(text), words.Texts(text), mentions, numeral.Scan(text, numeral.Locale{}), datings(text, v.calendar)}
	var tokens []token
	end := 0
	for at := 0; at < len(l.words); {
		t, n := l.next(at)
		first, last := l.words[at], l.words[at+n-1]
		start, stop := first.Start, last.End
		if t.kind == number {
			start, stop = min(start, t.number.Start), max(stop, t.number.End)
		}
		tokens = append(tokens, punctuation(text[end:max(end, start)], tokens, t)...)
		t.text, t.start, t.folded = text[start:stop], start, strings.Join(l.texts[at:at+n], " ")
		if t.folded == "how" && t.isPossessive() {
			t.kind = filler // "how's"
		}
		t.optional = t.kind == word && grammar()[t.folded].kind == filler
		t.before, t.after = l.wordAt(at-1), l.wordAt(at+n)
		tokens, at, end = append(tokens, t), at+n, stop
	}
	return append(tokens, punctuation(text[end:], tokens, token{})...)
}

// punctuation returns the token, if any, that the gap before next stands for.
func punctuation(gap string, earlier []token, next token) []token {
	gap = strings.Join(strings.Fields(gap), "")
	var k kind
	switch isDash := gap == "-" || gap == "–"; {
	case strings.Trim(gap, harmless) != "":
		k = unknown
	case isDash && len(earlier) > 0 && earlier[len(earlier)-1].kind == when && next.kind == when:
		k = to
	case strings.Contains(gap, "&"):
		k = and
	case strings.ContainsAny(gap, ",;?"):
		k = comma
	default:
		return nil
	}
	return []token{{sense: sense{kind: k}, text: gap}}
}

// wordAt returns the folded word at an index, or "" beyond either end.
func (l *lexer) wordAt(at int) string {
	if at < 0 || at >= len(l.texts) {
		return ""
	}
	return l.texts[at]
}

// next returns the longest reading of the words from at, and its length.
func (l *lexer) next(at int) (token, int) {
	s, length := l.longest(l.texts[at:])
	t := token{sense: s}
	if p, n := l.periodAt(at); n > 0 && n >= length {
		t, length = token{sense: sense{kind: when}, period: p}, n
	}
	if figure, n := l.numberAt(at); n > length || n > 0 && t.kind == when && l.isQuantity(figure, at, n) {
		t, length = token{sense: sense{kind: number}, number: figure}, n
	}
	for _, m := range l.mentions {
		if m.Start != l.words[at].Start {
			continue
		}
		if n := l.wordsUntil(at, m.End); n > length || n == length && (l.isName(m, t) || l.isKey(m, at)) {
			t, length = token{sense: sense{kind: member}, candidates: m.Candidates}, n
		}
	}
	return t, max(1, length)
}

// isName decides between a name and another reading of the same words. A code
// such as AS or ALL is told from the word by its capitals.
func (l *lexer) isName(m semantic.Mention, other token) bool {
	shouts := func(text string) bool { return !strings.ContainsFunc(text, unicode.IsLower) }
	written := l.text[m.Start:m.End]
	if other.kind == number && (other.number.Glued || strings.ContainsFunc(written, unicode.IsUpper)) {
		return m.Whole // 9E, 3M
	}
	return m.Whole && other.kind != when && other.kind != number && len(written) > 1 && shouts(written) && !shouts(l.text)
}

// isKey recognizes a number that names a member, by the word before it: "store 12".
func (l *lexer) isKey(m semantic.Mention, at int) bool {
	before, _ := l.longest([]string{l.wordAt(at - 1)})
	return m.Whole && l.words[at].Kind == words.Digits && words.Singular(l.wordAt(at-1)) == l.wordAt(at-1) &&
		slices.ContainsFunc(m.Candidates, func(c semantic.Member) bool { return c.Entity == before.arg })
}

// isQuantity decides between a year and a number: "$2024", "more than 2000".
func (l *lexer) isQuantity(figure numeral.Number, at, n int) bool {
	if figure.Glued || figure.Form != numeral.Digits || figure.InWords {
		return false
	}
	// "Over 2024" is a year, unless something follows that it could count.
	isBound := figure.Qualifier != numeral.Exact && (at == 0 || l.texts[at-1] != "over" || at+n < len(l.words))
	return figure.Unit.Known() || isBound
}

func (l *lexer) numberAt(at int) (numeral.Number, int) {
	w := l.words[at]
	i := slices.IndexFunc(l.numbers, func(n numeral.Number) bool { return n.Start <= w.Start && w.Start < n.End })
	if i < 0 {
		return numeral.Number{}, 0
	}
	figure, n := l.numbers[i], l.wordsUntil(at, l.numbers[i].End)
	// "Which 3 months" are three members, and no length of time.
	if n == 2 && isGrain(words.Singular(l.texts[at+1])) && figure.Qualifier == numeral.Exact {
		figure.Unit, figure.End, n = units.Unit{}, w.End, 1
	}
	return figure, n
}

// wordsUntil counts the words from at that start before the byte end.
func (l *lexer) wordsUntil(at, end int) int {
	n := 0
	for at+n < len(l.words) && l.words[at+n].Start < end {
		n++
	}
	return n
}
