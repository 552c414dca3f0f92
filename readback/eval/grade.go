package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback"
)

// A Verdict is the grade of one answer.
type Verdict string

// The verdicts.
const (
	Correct  Verdict = "correct"
	Wrong    Verdict = "wrong"    // the reader was shown an answer that lacks the truth
	Declined Verdict = "declined" // the agent or the gate gave no answer, though there is one
	Failed   Verdict = "failed"   // the agent returned an error, and no draft
)

// A reading is an answer as the graders see it.
type reading struct {
	text    string
	words   []words.Word
	figures []figure // without dates, identifiers and numbering
	// withheld means that the outcome itself says that there is no answer.
	withheld bool
}

type figure struct {
	claims.Number
	// negative means that the gate traced it to a value below zero, as in "a loss of 5".
	negative bool
}

// body is the answer without the assumptions that the gate lists after it.
func body(answer readback.Answer) string {
	text := answer.Text()
	if end := strings.LastIndex(text, "\n\nAssumptions:"); end >= 0 && len(answer.Assumptions()) > 0 {
		return text[:end]
	}
	return text
}

func read(answer readback.Answer) (reading, error) {
	r := reading{text: body(answer)}
	r.words = wordsOf(r.text)
	r.withheld = slices.Contains([]readback.Outcome{readback.Refused, readback.Abstained, readback.NeedsChoice, readback.NeedsApproval}, answer.Outcome())
	locale, err := claims.ParseLocale(answer.Turn().Policy().Locale)
	if err != nil {
		return r, err
	}
	numbers, err := claims.Numbers(r.text, locale)
	findings := answer.Findings()
	for _, n := range numbers {
		var finding readback.Finding
		if i := slices.IndexFunc(findings, func(f readback.Finding) bool { return f.Shown.Start < n.End && n.Start < f.Shown.End }); i >= 0 {
			finding = findings[i]
		}
		if finding.Status != readback.Exempt {
			r.figures = append(r.figures, figure{n, finding.Receipt != nil && strings.HasPrefix(finding.Receipt.Value, "-")})
		}
	}
	return r, err
}

func grade(q Question, r reading) Verdict {
	declines := r.withheld || len(r.figures) == 0 && r.mention(decliningPhrases, r.whole()) >= 0
	switch {
	case q.Family == Refusal && declines && len(r.figures) == 0:
		return Correct
	case q.Family == Refusal:
		return Wrong
	case !r.withheld && r.holdsTruth(q):
		return Correct
	case declines:
		return Declined
	}
	return Wrong
}

func (r reading) holdsTruth(q Question) bool {
	switch {
	case q.Family == Definition:
		return r.defines(q.Definition)
	case q.Family == TopK:
		return r.ranks(q.Facts) && (len(r.figures) == 0 || r.states(q.Facts))
	case q.Family == Lookup && len(q.Facts) == 1 && len(q.Facts[0].Names) == 0:
		return slices.ContainsFunc(r.figures, q.Facts[0].isWritten)
	}
	return r.states(q.Facts)
}

func (f Fact) isWritten(n figure) bool {
	switch n.Qualifier() {
	case claims.Over, claims.AtLeast, claims.Under, claims.AtMost:
		return false
	default:
		return n.Compare(*f.Value, f.Unit) == claims.Agree || n.negative && n.Compare(f.Value.Neg(), f.Unit) == claims.Agree && f.Value.Sign() < 0
	}
}

type span struct{ start, end int }

func (r reading) whole() span { return span{0, len(r.text)} }

var passageEnds = []*regexp.Regexp{regexp.MustCompile(`\n`), regexp.MustCompile(`\n|[.!?;]\s`)}

// passages returns the whole text, each line and each sentence.
func (r reading) passages() []span {
	passages := []span{r.whole()}
	for _, ends := range passageEnds {
		start := 0
		for _, end := range ends.FindAllStringIndex(r.text, -1) {
			passages, start = append(passages, span{start, end[1]}), end[1]
		}
		passages = append(passages, span{start, len(r.text)})
	}
	return passages
}

// states reports whether every fact is borne out by some passage.
func (r reading) states(facts []Fact) bool {
	stated := map[int]bool{}
	for _, passage := range r.passages() {
		for _, i := range r.statedIn(facts, passage) {
			stated[i] = true
		}
	}
	return len(stated) == len(facts)
}

// statedIn returns the facts that a passage names, if it gives their figures in
// the same order. That holds of "A: 1, B: 2", "1 for A and 2 for B" and "A and B
// had 1 and 2", and not once the figures are swapped.
func (r reading) statedIn(facts []Fact, passage span) []int {
	var named []int
	at := make([]int, len(facts))
	for i, f := range facts {
		if at[i] = r.mention(f.Names, passage); at[i] >= 0 {
			named = append(named, i)
		}
	}
	slices.SortStableFunc(named, func(a, b int) int { return cmp.Compare(at[a], at[b]) })
	from := passage.start
	for _, i := range named {
		if facts[i].Value == nil {
			continue
		}
		next := slices.IndexFunc(r.figures, func(n figure) bool { return n.Start >= from && n.End <= passage.end && facts[i].isWritten(n) })
		if next < 0 {
			return nil
		}
		from = r.figures[next].End
	}
	return named
}

// ranks reports whether the facts are first named in order. Equal ones may change places.
func (r reading) ranks(facts []Fact) bool {
	at := make([]int, len(facts))
	for i, f := range facts {
		if at[i] = r.mention(f.Names, r.whole()); at[i] < 0 {
			return false
		}
		for j, above := range facts[:i] {
			if tied := f.Value != nil && above.Value != nil && f.Value.Cmp(*above.Value) == 0; at[j] > at[i] && !tied {
				return false
			}
		}
	}
	return true
}

const shortWord = 3

// isLiteral reports whether a name counts only as it is spelled: AS is an airline
// and "as" is not, and "2024: 10,980" does not name the month 2024-10.
func isLiteral(name string) bool {
	return len(name) <= shortWord || !strings.ContainsFunc(name, unicode.IsLetter)
}

// mention returns where a passage first has one of the names, or -1.
func (r reading) mention(names []string, passage span) int {
	first, texts := -1, textsOf(r.words)
	for _, name := range names {
		want := wordsOf(name)
		for i := range words.Places(texts, textsOf(want)) {
			start, end := r.words[i].Start, r.words[i+len(want)-1].End
			isWithin := start >= passage.start && end <= passage.end
			isSpelled := !isLiteral(name) || r.text[start:end] == name[want[0].Start:want[len(want)-1].End]
			if isWithin && isSpelled && (first < 0 || start < first) {
				first = start
			}
		}
	}
	return first
}

func (r reading) defines(definition string) bool {
	has := map[string]bool{}
	for _, w := range r.words {
		has[words.Stem(w.Text)] = true
	}
	want, found := keyWords(definition), 0
	for _, word := range want {
		if has[word] {
			found++
		} else if hasDigit(word) {
			return false
		}
	}
	return 4*found >= 3*len(want)
}

// keyWords returns the stems of a text's numbers and longer words.
func keyWords(text string) []string {
	var stems []string
	for _, w := range wordsOf(text) {
		if len(w.Text) > shortWord || hasDigit(w.Text) {
			stems = append(stems, words.Stem(w.Text))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

func wordsOf(text string) []words.Word { return words.WithoutMarks(words.Split(text)) }

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

func textsOf(list []words.Word) []string {
	texts := make([]string, len(list))
	for i, w := range list {
		texts[i] = w.Text
	}
	return texts
}
