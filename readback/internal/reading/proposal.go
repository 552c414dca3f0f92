package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// excuseMarked lets a figure that is marked {?} pass as a proposal, unless its clause says what is or was.
func (t *text) excuseMarked(f *figure) {
	if t.statesFact(f) {
		f.Fault = statement.FalseProposal
	} else {
		f.Exempt = statement.Proposal
	}
}

func (t *text) statesFact(f *figure) bool {
	c := f.clause
	if c.outer != nil {
		c = c.outer
	}
	switch {
	case t.find(f.lead-2, f.last+2, language.Actual) >= 0, t.at(f.lead - 1).Is(language.Definite):
		return true
	case t.at(f.lead-1).IsVerb() && !t.at(f.lead-1).Is(language.Advice, language.Supposing) && t.at(f.lead-2).mention != nil && !c.classes.Has(language.Supposing):
		return true // "East won $9M"
	case t.kindOf(c.sentence.block) == prose.Cell:
		return t.isCellOfData(c.sentence)
	case t.find(f.last+1, f.last+5, language.Threshold, language.Benchmark) >= 0:
		return false
	case t.find(c.first, c.end, language.Supposing, language.Advice, language.Modal, language.Offer) >= 0:
		return false
	}
	if t.at(c.first).Text == "which" && c.previous != nil && c.previous.classes.Has(language.Advice) && f.Figure.IsRelative() {
		return false // "I'd suggest $5M, which is 10% more"
	}
	for i := c.first; i < c.end; i++ {
		if tok := t.at(i); tok.isFree() && (tok.Is(language.Copula) || tok.IsVerb() && i > c.first) {
			return t.find(c.sentence.first, c.first, language.Supposing, language.Advice) < 0 || tok.IsPast() || tok.Is(language.Copula)
		}
	}
	// With no verb, as in "Churn: 5%", only the rest of the sentence can make a proposal of it.
	return c.sentence.end-c.sentence.first <= f.last-f.lead+5 && !classesOf(t.contextOf(c.sentence)).Has(language.Supposing, language.Advice)
}

// isCellOfData reports whether a cell is under a column's own name, on a row of the data, in a table that supposes nothing.
func (t *text) isCellOfData(s *sentence) bool {
	headers := t.headersOf(s)
	named := slices.ContainsFunc(headers, func(h *sentence) bool { return len(h.mentions) > 0 && !h.mentions[0].isTime() })
	measured := slices.ContainsFunc(t.sentencesOf(t.headerOf(s.block)), func(h *sentence) bool { return h.end-h.first <= 2 && t.isInAName(t.at(h.first).Sense) })
	cues := classesOf(headers).Union(classesOf(t.contextOf(s)))
	return named && measured && !cues.Has(language.Supposing, language.Advice, language.Modal, language.Benchmark) && !t.question.supposes()
}

// isSupposed reports whether f is worded as an assumption: "if 25% closed", "at a 25% rate".
func (t *text) isSupposed(f *figure) bool {
	s := f.clause.sentence
	before := t.at(t.skip(f.lead-1, -1, language.Determiner))
	if t.at(f.lead-2).Is(language.Determiner) && before.IsContent() { // "at a flat 8%"
		before = t.at(f.lead - 3)
	}
	if s.classes.Has(language.Supposing, language.Modal) || t.kindOf(s.block) == prose.Cell {
		return !before.Is(language.Copula) || s.classes.Has(language.Supposing)
	}
	return len(s.figures) > 1 && (before.Spells("at", "with", "after", "by") || t.at(f.last+1).Text == "of" || t.at(f.lead-1).Is(language.Determiner))
}

// isProposal reports whether an unmarked figure is plainly put forward: "aim for 90%", "if half renew".
func (t *text) isProposal(f *figure) bool {
	c := f.clause
	if t.isPremise(f) {
		return true
	}
	cue := t.findLast(c.first, f.lead, language.Supposing, language.Advice)
	if cue < 0 || t.at(cue).Is(language.Benchmark) || t.at(cue).Text == "should" && !t.at(cue-1).Spells("we", "you") || t.at(f.lead-1).Is(language.Definite) || c.classes.Has(language.Actual) {
		return false
	}
	if t.at(cue).IsPast() && t.at(cue).Is(language.Advice) && !t.at(cue-1).Is(language.Determiner) && !t.startsLine(cue) {
		return false // "she has recommended 14 hires" says what was
	}
	if t.at(cue).Text == "if" && cue > c.sentence.first && !c.sentence.classes.Has(language.Modal, language.Advice) {
		return false // "a rep is at risk if below 70%" states a rule
	}
	// What would follow from a proposal is arithmetic, and is checked.
	result := t.findLast(cue+1, f.lead, language.Modal)
	return (result < 0) && t.findFigure(cue, f.lead) == nil
}

// advises reports whether a sentence gives advice. A target that is named as a thing, as in "missed its target", gives none.
func (t *text) advises(s *sentence) bool {
	return slices.ContainsFunc(t.tokens[s.first:s.end], func(tok token) bool { return tok.does(language.Advice) && !tok.Is(language.Benchmark) })
}

// supposes reports whether a question asks what would be so.
func (t *text) supposes() bool {
	return classesOf(t.sentences).Has(language.Supposing)
}

// isPremise reports whether f is part of an action that opens a what-if: "cutting them by a quarter would save", "an extra $10 would add".
func (t *text) isPremise(f *figure) bool {
	c := f.clause
	first := t.at(c.first + count(c.joined))
	acts := strings.HasSuffix(first.Text, "ing") && first.mention == nil || t.at(f.lead-1).Spells("extra", "another", "additional")
	acts = acts || t.at(f.lead-1).Spells("a", "an") && f.lead-c.first <= 2 && f.Figure.IsRelative() // "a 20% lift would add"
	would := slices.ContainsFunc(t.tokens[min(f.last, c.end):c.end], func(tok token) bool { return tok.Spells("would", "'d") })
	return acts && would && !f.Definite && !t.at(f.lead-1).Is(language.Definite, language.Every) && !c.classes.Has(language.Actual) && c.figures[0] == f
}

// amountFrom returns the amount that a share is said to come to: "10% of our wins is $5", "a 10% commission would be $5".
func (t *text) amountFrom(f *figure) *figure {
	c := f.clause
	if !f.Figure.IsRelative() || f.Figure.IsBound() || t.skip(c.first, 1, language.Determiner, language.Conjunction) < f.lead {
		return nil
	}
	verb := t.find(f.last+1, c.end, language.Copula)
	if verb < 0 || !t.at(verb).Spells("is", "be", "was") || !t.at(f.last+1).Is(language.Of) && !t.at(verb-1).Is(language.Modal) {
		return nil
	}
	for _, g := range c.figures {
		if g.lead == verb+1 && !g.Figure.IsRelative() && g.Figure.Side() == 0 && g.Figure.Form == numeral.Digits && !g.Figure.InWords {
			return g
		}
	}
	return nil
}
