package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// compareFigures links the far side of a comparison to the figure that is said to be above or below it:
// "It is lower, at 17% against 10%", "It rose 6%. That's higher than the 8% of last year".
func (t *text) compareFigures(far *figure) {
	s := far.clause.sentence
	if !far.Subject.Picks.Has(statement.Other) && t.findLast(far.lead-3, far.lead, language.Versus) < 0 || far.Figure.IsBound() || s.classes.Has(language.Negation, language.Modal) {
		return
	}
	var near *figure
	switch at := slices.Index(s.figures, far); {
	case at == 1 && !s.figures[0].Subject.HasFirmWords() && s.figures[0].Relation == statement.Level:
		near = s.figures[0]
	case at == 0 && t.at(s.first).Text == "that" && s.previous != nil && len(s.previous.figures) > 0:
		near = s.previous.figures[len(s.previous.figures)-1]
	}
	if near == nil || near.Figure.Unit != far.Figure.Unit || near.Figure.IsBound() {
		return
	}
	end := min(s.figures[0].lead, s.end)
	if word := t.find(s.first, end, language.Size); word >= 0 && t.find(word+1, end, language.Size) < 0 {
		near.Versus, near.Order = far.Statement, directionOf(t.at(word))
		near.Pointer[0], near.Pointer[1] = t.doc.Source(t.at(word).Start, t.at(word).End)
	}
}
