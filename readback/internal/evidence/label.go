package evidence

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// A Label is a value that names rows, wherever it stands: in cells, or in filters.
type Label struct {
	Text string
	// Numbers are those of a key or a bucket, such as "60+ days".
	Numbers []numeral.Number
	// Cells are the rows that hold it, by column.
	Cells []Cells
	// Vouched is false if only a statement's own text has it, so that its digits prove nothing.
	Vouched bool

	// Flag marks the name of a column of yes and no, which stands for its yes.
	Flag bool

	// dimensions are the names of the columns that it is a value of.
	dimensions []string
}

// Cells are some rows of one column.
type Cells struct {
	Column *Column
	Rows   Rows
}

// A posting is a word's place in one of a label's spellings.
type posting struct {
	label    *Label
	spelling []language.Token
	at       int
}

// longestLabel keeps notes and descriptions, which name no row, out of the index.
const longestLabel = 200

func (x *Index) label(text string) *Label {
	if l, ok := x.labels[text]; ok {
		return l
	}
	key := strings.ToLower(text)
	if l, ok := x.labels[key]; ok {
		x.labels[text] = l
		return l
	}
	l := &Label{Text: text}
	x.labels[key], x.labels[text] = l, l
	x.addSpelling(l, withoutSortKey(text))
	for _, alias := range x.Language.Aliases(text) {
		x.addSpelling(l, alias)
	}
	if x.Aliases != nil {
		for _, alias := range x.Aliases(text) {
			x.addSpelling(l, alias)
		}
	}
	return l
}

func (x *Index) addSpelling(l *Label, text string) {
	spelling := slices.DeleteFunc(x.Language.Split(strings.ReplaceAll(text, "_", " ")), func(tok language.Token) bool { return tok.Kind == words.Mark })
	for at, tok := range spelling {
		x.postings[tok.Sense] = append(x.postings[tok.Sense], posting{l, spelling, at})
	}
}

func (x *Index) addLabels(c *Column) {
	flag := c.isFlag()
	for _, row := range c.Table.Body.Union(c.Table.Totals) {
		cell := c.Table.Cell(row, c.Index)
		if cell.Kind() == units.Null || c.Kind == Measure && cell.Kind() != units.Text || c.Kind == Time && dated(c.periods[row]) {
			continue
		}
		text := cell.String()
		if len(text) > longestLabel || c.Kind == Measure && !isLabel(text, x.Locale) {
			continue
		}
		if flag {
			if text = c.flagName(); !slices.Contains(setValues, strings.ToLower(cell.String())) {
				continue
			}
		}
		l := x.label(text)
		l.Flag = l.Flag || flag
		if last := len(l.Cells) - 1; last >= 0 && l.Cells[last].Column == c {
			l.Cells[last].Rows = append(l.Cells[last].Rows, row)
			continue
		}
		l.Cells, l.dimensions = append(l.Cells, Cells{c, Rows{row}}), append(l.dimensions, c.dimensions()...)
		l.Vouched = l.Vouched || c.OriginAt(row).MadeUp == "" || c.GroupKey
		if l.Numbers == nil && l.Vouched && strings.ContainsAny(text, "0123456789") {
			l.Numbers, x.numbered = numeral.Scan(withoutSortKey(text), numeral.Locale{}), append(x.numbered, l)
		}
	}
}

// withoutSortKey drops what a statement puts before a bucket's name to order it: "1: under 30 days".
func withoutSortKey(text string) string {
	if key, rest, ok := strings.Cut(text, " "); ok && len(key) == 2 && strings.ContainsAny(key[1:], ":.)") {
		return rest
	}
	return text
}

func (c *Column) dimensions() []string {
	names := []string{strings.ToLower(c.Name)}
	if len(c.Sources) == 1 && c.MadeUp == "" && len(c.Filters) == 0 { // a CASE makes labels of its own
		names = append(names, strings.ToLower(c.Sources[0].Column))
	}
	return names
}

// Numbered returns the labels that have numbers in them.
func (x *Index) Numbered() []*Label { return x.numbered }

// A Match is a run of words that some labels have.
type Match struct {
	Labels []*Label
	// Length is how many tokens it takes, and Whole whether they are all of each label.
	Length int
	Whole  bool
	// Exact means that no word is in another form.
	Exact bool
	// FirstOfTwo means that they are the first word of two.
	FirstOfTwo bool
}

// Match returns the longest run of a label's words that tokens start with.
func (x *Index) Match(tokens []language.Token) (best Match) {
	if joined, ok := x.Language.Joined(tokens); ok && x.postings[joined.Sense] != nil {
		if match := x.Match([]language.Token{joined}); match.Whole {
			match.Length = 3 // two words and their hyphen
			return match
		}
	}
	bestRank, written := 0, tokens[0].Sense
	for _, ending := range []string{"ion", "er"} { // "rejections" are rejected, and "freelancers" freelance
		if stem, ok := strings.CutSuffix(string(tokens[0].Sense), ending); ok && len(stem) > 4 && x.postings[tokens[0].Sense] == nil && !x.Knows(tokens[0].Sense) {
			tokens = []language.Token{tokens[0]}
			tokens[0].Sense = language.Sense(stem)
		}
	}
	for _, p := range x.postings[tokens[0].Sense] {
		length, matched, exact := p.follow(tokens)
		whole := matched == len(p.spelling)
		if length == 0 || !whole && written != tokens[0].Sense || !whole && !isDistinctive(p.spelling[p.at:p.at+matched], tokens[:length], len(p.spelling)) {
			continue
		}
		if p.at > 0 && p.spelling[p.at-1].Is(language.Negation) {
			continue // "due" is not "not due"
		}
		if synonym := tokens[0].Text[0] != p.spelling[p.at].Text[0]; synonym && (!whole || x.Names(tokens[0].Sense)) {
			continue
		}
		rank := 4*length + 2*count(exact) + count(whole)
		if rank > bestRank {
			best, bestRank = Match{Length: length, Whole: whole, Exact: exact, FirstOfTwo: p.at == 0 && matched == 1 && len(p.spelling) == 2}, rank
		}
		if rank == bestRank && !slices.Contains(best.Labels, p.label) {
			best.Labels = append(best.Labels, p.label)
		}
	}
	return best
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// follow returns how many tokens, and how many of the label's words, run together. It does not end on a word such as "of".
func (p posting) follow(tokens []language.Token) (length, matched int, exact bool) {
	exact = true
	for i, at := 0, p.at; i < len(tokens) && at < len(p.spelling); i++ {
		tok, want := tokens[i], p.spelling[at]
		if tok.Kind == words.Mark && !tok.Spells("\n", ";", "|") {
			continue
		}
		// A short code is one only in capitals: US, and not us.
		isCode := want.Case == words.Upper && len(want.Text) <= 3 && want.Kind == words.Letters && len(p.spelling) == 1
		if tok.Sense != want.Sense && tok.Text != want.Text+"s" || isCode && tok.Case != words.Upper && tok.Text == want.Text {
			break
		}
		at, exact = at+1, exact && tok.Text == want.Text
		if !tok.Is(language.Function) || at == len(p.spelling) {
			length, matched = i+1, at-p.at
		}
	}
	return length, matched, exact
}

// isDistinctive reports whether part of a label can stand for it: "Delta", and not "Air Lines".
func isDistinctive(part, written []language.Token, labelLength int) bool {
	const short = 4
	if part[0].Is(language.Function) && len(part) < 2 {
		return false
	}
	proper := slices.ContainsFunc(written, func(tok language.Token) bool { return tok.Case != words.Lower })
	return (proper || labelLength <= short || len(part) > 1) && slices.ContainsFunc(part, func(tok language.Token) bool {
		return tok.IsWord() && len(tok.Text) > 1 && !tok.Is(language.Function, language.Generic, language.TimeNoun)
	})
}

// A condition is a filter with the labels that it names.
type condition struct {
	Filter
	labels  []*Label
	negated bool
	// kept are the words of what it keeps: "won" for stage = 'Closed Won'.
	kept Senses
}

func (x *Index) newCondition(f Filter) condition {
	c := condition{Filter: f, negated: f.Op == "<>" || strings.HasPrefix(f.Op, "not ") || f.Op == "is null"}
	c.negated = c.negated || f.isUnset()
	column := x.senses(x.Name(f.Column))
	if dated(f.Days) || f.UnclearDays {
		return c
	}
	for _, v := range f.Values {
		if text := strings.Trim(v.String(), "%_ "); v.Kind() == units.Text && text != "" {
			l := x.label(text)
			l.dimensions, l.Vouched = append(l.dimensions, strings.ToLower(f.Column)), l.Vouched || f.Column != ""
			if c.labels = append(c.labels, l); !c.negated {
				c.kept = c.kept.With(x.senses(x.Language.Split(text))...)
			}
		}
	}
	if c.labels == nil && !c.negated {
		c.kept = column
	}
	return c
}
