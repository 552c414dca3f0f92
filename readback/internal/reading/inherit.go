package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// inheritWords gives a bare figure the words of the one that it parallels: "Delta cancelled 324 flights and Southwest 60".
func (t *text) inheritWords(f *figure) {
	names := t.namesFirmly
	if slices.ContainsFunc(f.Subject.Words, names) || f.Relation == statement.Change {
		return
	}
	var model *figure
	if before := t.findFigure(f.lead-5, f.lead); f.Relation == statement.Origin && before != nil && before.Relation == statement.Change && !f.Subject.HasFirmWords() {
		return // "orders grew 40%, from 860" is of what grew
	}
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

// inheritUnit gives a bare figure the unit of the one that it parallels: "95 days versus 89", "from 26 to 31 per 100".
func (t *text) inheritUnit(f *figure) {
	n, s := f.Figure, f.clause.sentence
	if n.Unit.Known() || n.Form != numeral.Digits || n.Scaled || n.Parts != nil || f.Base || t.at(f.last+1).IsContent() || t.at(f.last+1).Is(language.Of) {
		return
	}
	figures := s.figures
	if s.previous != nil && s.previous.block == s.block {
		figures = slices.Concat(s.previous.figures, figures)
	}
	for _, g := range figures {
		unit := g.Figure.Unit
		if !g.Figure.Rate && unit.Dimension() != units.Duration && unit.Dimension() != units.ShareDifference {
			continue
		}
		opposed := g.clause.sentence == s && (f.Subject.Picks.Has(statement.Other) && g.first < f.first || t.at(f.last+1).Is(language.To) && g.lead == f.last+2)
		alike := g.first < f.first && !n.Step.IsInt() && n.Step.Equal(g.Figure.Step) && f.Relation == g.Relation && (g.Figure.Rate || f.Relation == statement.Change)
		if opposed && n.Step.Equal(g.Figure.Step) || alike {
			n.Unit, n.Rate = unit, g.Figure.Rate
		}
	}
}

// lacksVerb reports whether a figure's clause leaves out the verb of the one before: "revenue grew 40% and installs 48%".
func (t *text) lacksVerb(f *figure) bool {
	c := f.clause
	afterNoun := t.at(c.first).Is(language.Coordinator) && f.lead > c.first+1 && t.phraseEnd(c.first+1) == f.lead
	endsClause := f.last == c.end-1 || f.last == c.end-2 && t.at(c.end-1).Kind == words.Mark
	return afterNoun && endsClause && !slices.ContainsFunc(t.tokens[c.first:f.lead], func(tok token) bool { return tok.IsVerb() })
}
