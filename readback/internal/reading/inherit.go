package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// inheritWords gives a bare figure the words of the one that it parallels: "Delta cancelled 324 flights and Southwest 60".
func (t *text) inheritWords(f *figure) {
	names := t.namesFirmly
	if slices.ContainsFunc(f.Subject.Words, names) || f.Relation == statement.Change {
		return
	}
	var model *figure
	rank := func(g *figure) int {
		return len(slices.DeleteFunc(slices.Clone(g.clause.figures), func(h *figure) bool { return h.first >= g.first || formOf(h) != formOf(g) }))
	}
	for _, g := range f.clause.sentence.figures {
		parallel := g.clause != f.clause && rank(g) == rank(f) && (g.clause.outer == nil) == (f.clause.outer == nil) && !t.isAboutTheSame(f, g)
		moved := (f.Relation != statement.Level || f.Subject.Picks.Has(statement.Other)) && !g.Base
		if g.first < f.first && formOf(g) == formOf(f) && (parallel && g.Relation != statement.Change || moved || f.lower == g) {
			model = g
		}
	}
	if model == nil {
		t.inheritSubject(f)
		return
	}
	// A figure with words of its own that name nothing may be of anything.
	bare := !slices.ContainsFunc(f.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.NounWeight || w.Weight == statement.NearWeight && t.isInAName(w.Sense) && !model.Subject.Has(w.Sense, statement.FirmWeight)
	})
	if f.clause.joined && f.lead-f.clause.first <= 2 && model.Subject.Statistic == evidence.Mean && f.Subject.Statistic == "" && len(f.clause.mentions) > 0 {
		f.Subject.Statistic = evidence.Mean // "dogs average 24 kg and cats 4 kg"
	}
	// It may be a target, or the first of several that answer to several: "5 orders and 9 meals, compared with 3 and 7".
	listed := slices.ContainsFunc(f.clause.sentence.figures, func(g *figure) bool { return g.first > f.first && t.areListed(f, g) })
	bare = bare && t.at(f.lead-1).Text != "against" && (!listed || !f.Subject.Picks.Has(statement.Other))
	for _, w := range model.Subject.Words {
		if at := slices.IndexFunc(f.Subject.Words, func(own statement.Word) bool { return own.Sense == w.Sense }); at >= 0 && names(w) {
			if f.Subject.Words[at].Weight = w.Weight / 3; bare {
				f.Subject.Words[at] = w
			}
		}
	}
	if bare && f.Against.IsEmpty() {
		f.Against.Words = model.Against.Words
	}
}

// inheritSubject gives a figure the measure that its sentence opens with: "Cancellations were higher too, at 2.3%".
func (t *text) inheritSubject(f *figure) {
	c := f.clause
	for c.previous != nil && !c.joined && len(c.previous.figures) == 0 && !c.previous.bracketed {
		c = c.previous
	}
	if c != f.clause && !slices.ContainsFunc(f.Subject.Words, func(w statement.Word) bool { return w.Counted }) {
		end := t.phraseEnd(t.skip(c.first, 1, language.Determiner))
		for i := c.first; i < end; i++ {
			if named := t.at(end).Is(language.Function, language.Copula) || !t.isThing(t.at(i).Sense); named && t.at(i).mention == nil && t.isInAName(t.at(i).Sense) {
				t.addWord(&f.Subject, i, statement.FirmWeight)
			}
		}
	}
}
