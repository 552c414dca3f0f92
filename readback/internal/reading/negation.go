package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// negate reads "did not reach $5" as a bound, "was not $5" as a denial, and "were not delayed" as the other share.
func (t *text) negate(f *figure) {
	c := f.clause
	after := t.find(f.last+1, min(t.tailEnd(&f.anchor)+2, c.end), language.Negation)
	if base := t.pastBase(f); base > f.last+1 && len(c.figures) == 2 { // "27 of the 538 have no score"
		after = max(t.find(base, c.end, language.Negation), t.find(base, c.end, language.Except))
	}
	if after >= 0 && t.findFigure(after, after+4) == nil || t.isRemainder(f) {
		f.Subject.Opposite = true
	}
	if denied := t.at(t.skip(after+1, 1, language.Function, language.Copula)); after >= 0 && denied.IsPast() && denied.clause == c {
		f.Subject.Without = append(f.Subject.Without, denied.Sense)
	}
	not := t.findLast(c.first, f.lead, language.Negation)
	if not < 0 || t.findFigure(not, f.lead) != nil || t.findMark(not, f.lead, ":") {
		return
	}
	verb := t.at(t.skip(f.lead-1, -1, language.Determiner))
	flipped := map[numeral.Qualifier]numeral.Qualifier{
		numeral.Over: numeral.AtMost, numeral.AtLeast: numeral.Under, numeral.Under: numeral.AtLeast, numeral.AtMost: numeral.Over,
	}
	switch n := f.Figure; {
	case n.Side() != 0 && t.at(not+1).Is(language.Every): // "not all are over 4" says that some are not
		n.Qualifier, f.Subject.Each, f.Subject.Picks = flipped[n.Qualifier], false, f.Subject.Picks|statement.Least|statement.Greatest
	case n.Side() != 0:
		n.Qualifier, f.Subject.Each = flipped[n.Qualifier], f.Subject.Each || !t.at(not).Spells("not", "'t")
		f.Relation, f.Direction = statement.Level, 0
	case verb.Is(language.Attain):
		n.Qualifier, f.Subject.Each = numeral.Under, f.Subject.Each || !t.at(not).Spells("not", "'t")
	case f.Base, t.at(not).Spells("of", "than") && len(c.sentence.figures) > 1 && !t.isAsked(f): // "none of 12", "70 instead of 95"
	case f.lead-not <= 3 && t.at(not).Text != "no" && t.at(not+1).Kind != words.Mark && (f.lead-not <= 2 || t.at(not+1).Text == "true"):
		f.Negated = true
	}
}

// isRemainder reports whether a word such as "left" is nearer to f than to any other figure. "Vacancies" is none, where a column holds just that.
func (t *text) isRemainder(f *figure) bool {
	from, to := f.clause.first, f.clause.end
	for _, g := range f.clause.figures {
		if g.first > f.first && !g.Base && g != f.upper {
			to = min(to, g.first)
		} else if g.first < f.first && g != f.lower && !f.Base {
			from = min(t.phraseEnd(g.last+1), f.first, to)
		}
	}
	leaves := func(tok token) bool {
		return tok.does(language.Remainder) && !t.index.Names(tok.Sense) || t.undone(tok) != ""
	}
	for _, header := range t.sentencesOf(t.headerOf(f.clause.sentence.block)) {
		denied := header.classes.Has(language.Negation)
		if denied || slices.ContainsFunc(t.tokens[header.first:header.end], leaves) {
			return true
		}
	}
	if left := t.find(from, to, language.Remainder); t.at(left).Text == "left" && t.at(left-1).Spells("has", "have", "who") && t.at(left-2).Text != "we" {
		return false // they went
	}
	return slices.ContainsFunc(t.tokens[from:to], leaves)
}

// undone returns the measure that a word denies, as "unsold" does sold, or "".
func (t *text) undone(tok token) language.Sense {
	if stem := t.withoutUn(tok); stem != nil && t.isInAName(stem[0].Sense) {
		return stem[0].Sense
	}
	return ""
}

// withoutUn returns the rest of a word that starts with "un", unless the evidence has the word as it is.
func (t *text) withoutUn(tok token) []language.Token {
	stem, ok := strings.CutPrefix(tok.Text, "un")
	if !ok || len(stem) < len("sold") || t.index.Knows(tok.Sense) {
		return nil
	}
	return t.index.Language.Split(stem)
}
