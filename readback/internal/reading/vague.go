package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// understood are the classes of words that mean the same whatever the data.
var understood = []language.Class{
	language.TimeNoun, language.Total, language.Filler, language.Row, language.Generic, language.Benchmark, language.Rest,
	language.Amount, language.Steady, language.Nothing, language.Literal, language.Streak, language.Previous, language.Every, language.Except,
}

func (t *text) isUnexplained(tok *token) bool {
	if !tok.isFree() || tok.mention != nil {
		return false
	}
	return tok.IsContent() && !tok.IsVerb() && !t.index.Knows(tok.Sense)
}

// isVague reports whether a figure's clause has a word that the evidence cannot explain, and that may narrow or change what it measures.
func (t *text) isVague(a *anchor) bool {
	c := a.clause
	for i := c.first; i < c.end; i++ {
		tok := t.at(i)
		// A rate or an average is explained by any column of that kind.
		plain := tok.Is(understood...) || tok.Is(language.Share, language.Average) && t.hasAverages()
		if !plain && t.isUnexplained(tok) || tok.isStranger() {
			return true
		}
	}
	return a.Subject.Stranger != "" || c.classes.Has(language.Per) && !t.hasAverages()
}

func (tok *token) isStranger() bool { return tok.mention != nil && tok.mention.stranger }

// weighUnknownWords allows for the words that neither the evidence nor the question has. One that describes a noun may narrow
// the rows, and one that names the measure may turn it round, as "the biggest problem" does a rating.
func (t *text) weighUnknownWords(a *anchor) {
	c := a.clause
	first := c.first
	if c.previous != nil && t.at(c.previous.first).Is(language.Preposition) {
		first = c.previous.first // "among the big airlines,"
	}
	if top := t.find(first, c.end, language.Slice); top >= 0 && t.at(top-2).Spells("of", "among") {
		a.Subject.Top = 1
	}
	from, to := t.measureWords(a)
	// In "cancelled the fewest flights" the verb names the measure.
	verb := t.at(t.skip(a.first-1, -1, language.Determiner))
	known, unknown, unclear := a.Relation == statement.Extreme && verb.IsPast() && t.isInAName(verb.Sense), false, false
	for i := first; i < c.end; i++ {
		switch tok, names := t.at(i), from <= i && i < to; {
		case a.first <= i && i <= a.last:
		case t.obscures(a, i):
			unclear = true
		case !t.isUnknown(tok):
			known = known || names && tok.IsContent() && (t.index.Knows(tok.Sense) || tok.Is(language.Average) && t.hasAverages())
		case a.Relation >= statement.None, t.describesNoun(a, i):
			unclear = true
		case names && t.at(i-1).mention == nil:
			unknown = true
		}
	}
	// With one measure and a named row, there is nothing else that the words could mean.
	one := len(t.index.Results) == 1 && len(t.index.Results[0].Measures) == 1
	named := slices.ContainsFunc(a.Subject.Members, func(m statement.Member) bool { return m.Own && !m.IsTime() })
	settled := one && named && (a.Relation < statement.None || a.Relation == statement.None && len(a.Against.Members) > 0)
	a.Vague = unclear && !settled || t.isPartial(a, first)
	if unknown && !known || a.Direction == 0 {
		a.Direction, a.Vague = 0, a.Vague || !one && !known && (unknown || t.at(a.first).Classes == language.Classes{})
	}
}

// measureWords returns the tokens that name what a statement in words measures.
func (t *text) measureWords(a *anchor) (from, to int) {
	if next := t.at(a.last + 1); a.Relation == statement.Extreme || a.Relation == statement.Comparison && next.IsContent() && next.mention == nil {
		return a.last + 1, t.phraseEnd(a.last + 1)
	}
	return a.clause.first, a.first
}

func (t *text) isUnknown(tok *token) bool {
	if !t.isUnexplained(tok) || tok.Is(understood...) || tok.Is(language.Share, language.Per, language.Average) || strings.HasSuffix(tok.Text, "ly") {
		return false
	}
	return !slices.ContainsFunc(t.question.tokens, func(asked token) bool { return asked.Sense == tok.Sense })
}

func (t *text) describesNoun(a *anchor, i int) bool {
	next := t.at(i + 1)
	return next.IsContent() && !next.IsVerb() && i+1 != a.first && t.at(i-1).mention == nil && a.Relation != statement.Trend
}

// obscures reports whether a known word makes a statement one of a measure, or of rows, that it does not name.
func (t *text) obscures(a *anchor, i int) bool {
	switch tok := t.at(i); {
	case tok.does(language.Share, language.Average): // a margin may be an amount
		return (tok.Sense == "profit" || a.Against.Statistic != "") && !t.hasAverages()
	case tok.does(language.More, language.Less) && i > a.last && t.at(i-1).Is(language.Preposition): // "outranks Jazz on fewer units"
		return true
	case tok.does(language.Loss) && a.Relation == statement.None: // "no class lost revenue"
		return !t.index.Knows(tok.Sense) && t.isInAName(t.at(t.skip(i+1, 1, language.Function)).Sense)
	case t.narrowsAt(a, i):
		return true
	case tok.Text == "both":
		return i == a.clause.first && t.at(i+1).IsVerb()
	case tok.does(moving...): // "most of the gain"
		return a.Relation == statement.Majority
	default:
		return tok.isStranger() || tok.Text == "per" && tok.does(language.Periodic)
	}
}

// narrowsAt finds the last word of "none on weekends" and "the best day for repairs", even if the question has it.
func (t *text) narrowsAt(a *anchor, i int) bool {
	link := t.at(i - 1)
	linked := a.Relation == statement.None && link.Is(language.Preposition) || a.ByQuality && link.Text == "for"
	return linked && t.isUnexplained(t.at(i)) && !t.at(i).Is(understood...)
}

// isPartial reports whether a statement, from a token on, is made of only some of the rows or of the time.
func (t *text) isPartial(a *anchor, first int) bool {
	c := a.clause
	switch {
	case a.Subject.Stranger != "", t.isNarrowed(first+count(a.Subject.Only && first == c.first), c.end):
		return true
	case a.Relation == statement.None && t.find(first, a.first, language.Pronoun) >= 0 && !slices.ContainsFunc(a.Subject.Members, func(m statement.Member) bool { return m.Strength > statement.Weak && !m.IsTime() }):
		return true // "it" is not known
	case a.Relation == statement.All && t.at(c.end).Text == "or":
		return true // "all are cakes or pastries"
	case a.Steady:
		turns := c.sentence.classes.Has(language.Up) && c.sentence.classes.Has(language.Down)
		return turns || t.at(c.end).Text == "but" || t.findMark(first, c.end, "there", "then")
	}
	return a.Relation == statement.None && c.classes.Has(language.Row, language.Rest) // "no rows" speaks of what the result lacks
}

// isNarrowed reports whether some tokens keep a statement to some rows. "Among active volunteers" may only repeat the query.
func (t *text) isNarrowed(from, to int) bool {
	isNew := func(tok token) bool {
		return tok.figure != nil || tok.mention == nil && tok.IsContent() && !t.index.Knows(tok.Sense)
	}
	for i := t.find(from, to, language.Narrowing); i >= 0; i = t.find(i+1, to, language.Narrowing) {
		if t.at(i).Text != "among" || slices.ContainsFunc(t.tokens[i+1:to], isNew) {
			return true
		}
	}
	return false
}

func (t *text) hasAverages() bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return slices.ContainsFunc(table.Measures, (*evidence.Column).IsAverage)
	})
}
