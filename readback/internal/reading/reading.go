// Package reading turns an answer into statements, with the help of the evidence's vocabulary.
// It is the only stage that sees tokens, and it never looks at the value of a measure.
//
// It works outwards: figures (figure.go), names and times (mention.go, time.go), sentences and clauses
// (clause.go). Then it excuses the figures that state no quantity (exempt.go, proposal.go), and describes
// the rest: whose they are (members.go), of what (measure.go), and how they relate (relation.go).
// Statements that have no figure are found in words.go, and described in assertion.go.
package reading

import (
	"slices"
	"sort"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// A Reader reads answers to one question, against one read of the evidence.
type Reader struct {
	index    *evidence.Index
	question *text
	// allowed reports whether the host or the catalog holds an identifier.
	allowed func(identifier string) bool
	names   map[string]*evidence.Name
}

// New returns a reader. Allowed may be nil.
func New(index *evidence.Index, question string, allowed func(string) bool) *Reader {
	const longest = 8 << 10
	r := &Reader{index: index, allowed: allowed, names: map[string]*evidence.Name{}}
	doc := prose.Read(question[:min(len(question), longest)])
	r.question = r.parse(doc, numeral.ScanDoc(doc, index.Locale))
	return r
}

// Asked returns the question's figures, but for its times.
func (r *Reader) Asked() (figures []*statement.Figure) {
	for _, f := range r.question.figures {
		if f.Exempt != statement.Time {
			figures = append(figures, f.Figure)
		}
	}
	return figures
}

// An Answer is a rendered text with its numbers, and what it says of where they come from.
type Answer struct {
	Doc       *prose.Doc
	Numbers   []numeral.Number
	Citations citation.List
	Claims    []claims.Claim
}

// Read returns a statement for every number of an answer, in order, and then those that it makes in words.
func (r *Reader) Read(a Answer) []*statement.Statement {
	t := r.parse(a.Doc, a.Numbers)
	t.excuseSelf()
	for _, f := range t.figures {
		t.place(f)
	}
	broken := t.attachCitations(a.Citations)
	t.attachClaims(a.Claims)
	for _, s := range t.sentences {
		for _, f := range s.figures {
			t.excuse(f)
		}
		s.dropExempt()
		t.describeFigures(s)
	}
	t.linkFigures()
	var list []*statement.Statement
	for _, f := range t.figures {
		t.checkTime(f)
		list = append(list, f.Statement)
	}
	return slices.Concat(list, t.wordStatements(), broken)
}

// A text is an answer or a question, taken apart.
type text struct {
	*Reader
	doc       *prose.Doc
	tokens    []token
	beyond    token
	figures   []*figure
	sentences []*sentence
	// inBlock holds the sentences of each block, and contexts the blocks that each is read under.
	inBlock  [][]*sentence
	contexts [][]int
}

// A token is a word, and what it was found to be part of.
type token struct {
	language.Token
	figure  *figure
	mention *mention
	clause  *clause
	// qualifies marks a word of a hedge or a bound, such as the "more" of "more than 5".
	qualifies bool
}

// does reports whether a token does the work of one of some classes, as a word in a name or a figure does not.
func (tok *token) does(classes ...language.Class) bool { return tok.isFree() && tok.Is(classes...) }

func (tok *token) isFree() bool {
	return !tok.qualifies && (tok.figure == nil || tok.figure.Exempt == statement.Idiom) && (tok.mention == nil || !tok.mention.proper)
}

func (r *Reader) parse(doc *prose.Doc, numbers []numeral.Number) *text {
	t := &text{Reader: r, doc: doc}
	split := r.index.Language.Split(doc.Text)
	if len(split) == 0 && len(numbers) > 0 { // a control character is malformed, and no token
		split = []language.Token{{Word: words.Word{Text: doc.Text, End: len(doc.Text)}}}
	}
	t.tokens = make([]token, len(split))
	for i, tok := range split {
		t.tokens[i].Token = tok
	}
	t.findFigures(numbers)
	t.findTimes(split)
	t.findLabels(split)
	t.excuseWording()
	t.findSentences(split)
	t.findStrangers()
	t.joinLists()
	for _, s := range t.sentences {
		t.findClauses(s)
	}
	t.findContexts()
	return t
}

// at returns a token, or a line break beyond the text.
func (t *text) at(i int) *token {
	if i < 0 || i >= len(t.tokens) {
		t.beyond = token{Token: language.Token{Word: words.Word{Text: "\n", Spaced: true}}}
		return &t.beyond
	}
	return &t.tokens[i]
}

// tokenAt returns the first token that ends after offset.
func (t *text) tokenAt(offset int) int {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].End > offset })
}

func (t *text) quote(first, last int) string {
	return t.doc.Text[t.tokens[first].Start:t.tokens[last].End]
}

// skip returns the first token from i on, in steps of step, that has none of some classes.
func (t *text) skip(i, step int, classes ...language.Class) int {
	const farthest = 6
	for n := 0; n < farthest && t.at(i).Is(classes...); n++ {
		i += step
	}
	return i
}

// find returns the first token in [from, to) that does the work of one of some classes, or -1.
func (t *text) find(from, to int, classes ...language.Class) int {
	for i := max(from, 0); i < min(to, len(t.tokens)); i++ {
		if t.tokens[i].does(classes...) {
			return i
		}
	}
	return -1
}

// findLast is find from the other end.
func (t *text) findLast(from, to int, classes ...language.Class) int {
	for i := min(to, len(t.tokens)) - 1; i >= max(from, 0); i-- {
		if t.tokens[i].does(classes...) {
			return i
		}
	}
	return -1
}

// startsLine reports whether only marks stand between a token and the start of its line or sentence.
func (t *text) startsLine(i int) bool {
	for i--; t.at(i).Kind == words.Mark; i-- {
		if t.at(i).Spells("\n", ".", "!", "?", ":") {
			return true
		}
	}
	return false
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
