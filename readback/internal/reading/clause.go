package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
)

// A sentence is also a heading, a table cell or a line of code.
type sentence struct {
	first, end int
	block      int
	previous   *sentence
	classes    language.Classes
	clauses    []*clause
	// figures are those that state a quantity.
	figures  []*figure
	mentions []*mention
}

// A clause is the words between commas and conjunctions. It goes on after an aside in brackets.
type clause struct {
	sentence   *sentence
	first, end int
	classes    language.Classes
	figures    []*figure
	mentions   []*mention
	previous   *clause
	// joined means that a conjunction opens it.
	joined bool
	// outer is the clause that this aside interrupts, at the token opened.
	outer  *clause
	opened int
	// bracketed means that an aside within it has a figure.
	bracketed bool
}

// longestSentence bounds the work on one figure, which looks at its whole sentence.
const longestSentence = 300

func (t *text) findSentences(split []language.Token) {
	t.inBlock = make([][]*sentence, len(t.doc.Blocks))
	var current, previous *sentence
	block := 0
	for i := range t.tokens {
		tok := &t.tokens[i]
		for block+1 < len(t.doc.Blocks) && t.doc.Blocks[block+1].Start <= tok.Start {
			block, current = block+1, nil
		}
		if current == nil && tok.Text == "\n" && tok.figure == nil {
			continue
		}
		if current == nil {
			current = &sentence{first: i, block: block, previous: previous}
			previous, t.sentences = current, append(t.sentences, current)
			if block < len(t.inBlock) {
				t.inBlock[block] = append(t.inBlock[block], current)
			}
		}
		if current.end = i + 1; tok.figure != nil && tok.figure.first == i && tok.figure.Exempt == "" {
			current.figures = append(current.figures, tok.figure)
		}
		ends := language.EndsSentence(split, i) || tok.Text == "\n" && t.kindOf(block) == prose.CodeBlock
		if (ends || i-current.first >= longestSentence) && !t.goesOn(i) {
			current = nil
		}
	}
}

// goesOn reports whether a figure or a mention goes on after token i.
func (t *text) goesOn(i int) bool {
	tok, next := t.at(i), t.at(i+1)
	return tok.figure != nil && tok.figure == next.figure || tok.mention != nil && tok.mention == next.mention
}

func (s *sentence) dropExempt() {
	exempt := func(f *figure) bool { return f.Exempt != "" }
	s.figures = slices.DeleteFunc(s.figures, exempt)
	for _, c := range s.clauses {
		c.figures = slices.DeleteFunc(c.figures, exempt)
	}
}

func (t *text) findClauses(s *sentence) {
	open := func(c *clause) *clause {
		s.clauses = append(s.clauses, c)
		return c
	}
	current := open(&clause{sentence: s, first: s.first})
	for i := s.first; i < s.end; i++ {
		tok := &t.tokens[i]
		switch {
		case tok.figure != nil || tok.mention != nil:
		case tok.Spells("(", "[", "（"):
			current = open(&clause{sentence: s, first: i + 1, outer: current, opened: i})
		case tok.Spells(")", "]", "）") && current.outer != nil:
			tok.clause, current = current, current.outer
			continue
		case t.breaksClause(i) && current.end-current.first > 0 && t.at(i-1).Classes != tok.Classes || t.breaksClause(i) && tok.Kind == words.Mark:
			current = open(&clause{sentence: s, first: i, previous: current, outer: current.outer, opened: current.opened})
			if tok.Kind == words.Mark {
				current.first++
			}
		}
		tok.clause, current.end = current, i+1
		current.joined = current.joined || i == current.first && tok.does(language.Conjunction) && !tok.Spells("which", "who", "where")
		if tok.isFree() {
			current.classes, s.classes = current.classes.Union(tok.Classes), s.classes.Union(tok.Classes)
		}
		if m := tok.mention; m != nil && m.first == i {
			current.mentions, s.mentions = append(current.mentions, m), append(s.mentions, m)
		}
		if f := tok.figure; f != nil && f.first == i {
			if f.clause = current; f.Exempt == "" {
				if current.figures = append(current.figures, f); current.outer != nil {
					current.outer.bracketed = true
				}
			}
		}
	}
}

func (t *text) breaksClause(i int) bool {
	tok, before, next := t.at(i), t.at(i-1), t.at(i+1)
	switch tok.Text {
	case ",", ";", "|", "、", "，":
		return true
	case ":", "—", "-":
		// "Enterprise: $5" is one clause.
		beforeFigure := next.figure != nil
		if tok.Text == "-" && (!tok.Spaced || !next.Spaced) {
			return false
		}
		if before.figure != nil {
			return tok.Text == ":" && before.figure.Exempt == ""
		}
		return !beforeFigure
	case "or":
		if before.figure != nil && next.Spells("more", "less", "fewer", "so") {
			return false
		}
	case "which":
		if before.Text == "of" {
			return false
		}
	}
	endsRange := next.figure != nil && next.figure.Figure.Range == numeral.RangeTo
	return tok.does(language.Conjunction) && !endsRange && !t.closesBetween(i)
}

// closesBetween reports whether an "and" is that of "the gap between the best and the worst".
func (t *text) closesBetween(and int) bool {
	const farthest = 6
	for i := and - 1; i >= and-farthest && t.at(i).IsWord() && t.at(i).figure == nil && !t.at(i).Is(language.Coordinator); i-- {
		if t.at(i).Is(language.Between) {
			return t.at(and).Is(language.Coordinator)
		}
	}
	return false
}
