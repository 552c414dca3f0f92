package reading

import (
	"cmp"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// isExtreme tells "the largest" from "the second largest", "one of the largest", "the top 3" and "most deals closed".
func (t *text) isExtreme(a *anchor) bool {
	tok, next := t.at(a.first), t.at(a.last+1)
	if !tok.Is(language.Most, language.Least) && !t.isSuperlative(a.first) || t.isRunnerUp(a) {
		return false
	}
	if move := t.rankedMove(a); move != nil && (directionOf(move) == 0 || move.Is(language.Quality)) {
		return false
	}
	switch {
	case tok.Is(language.Unranked), tok.Is(language.RankedIfDefinite) && !t.at(a.first-1).Is(language.Determiner):
	case tok.Text == "record" && !next.IsContent(): // "a record of"
	case tok.IsVerb() && (next.Is(language.By) || t.find(a.last+1, a.last+5, language.To) >= 0): // "led by", "led the team to"
	case t.index.Knows(tok.Sense) && len(a.clause.figures) != 1: // "peak AQI" is a column
	case next.figure != nil && t.isTopN(next.figure), next.Text == "-" && !tok.Is(language.Degree):
	default:
		return true
	}
	return false
}

// isRunnerUp reports whether the words before a superlative leave room for a greater one.
func (t *text) isRunnerUp(a *anchor) bool {
	before := t.at(t.skip(a.first-1, -1, language.Determiner))
	if before.Text == "-" {
		before = t.at(a.first - 2)
	}
	if opening := a.clause.previous; opening != nil && t.at(opening.first).Spells("after", "behind") && len(opening.mentions) == 1 && !opening.mentions[0].isTime() {
		return true // "after West, East won the most"
	}
	numbered := before.figure != nil && t.at(a.first-1).Text != "the"
	return numbered || before.Is(language.Indefinite, language.Idiom) || before.Spells("among", "of", "near", "from", "than")
}

// describeExtreme says which end a superlative means. Its direction is 0 if that depends on what is measured.
func (t *text) describeExtreme(a *anchor) {
	tok := t.at(a.first)
	a.Relation, a.Direction = statement.Extreme, count(tok.Is(language.Most))-count(tok.Is(language.Least))
	if move := t.rankedMove(a); move != nil {
		a.Moved, a.Direction = directionOf(move), cmp.Or(a.Direction, count(tok.Text == "fastest")-count(tok.Text == "slowest"))
	}
	earlier := t.findLast(a.clause.sentence.first, a.first, language.Degree)
	switch {
	case tok.Spells("best", "worst"), tok.Spells("strongest", "weakest") && a.Moved == 0:
		a.ByQuality, a.Direction = true, 1-2*count(tok.Spells("worst", "weakest"))
	case earlier >= 0 && t.isSuperlative(earlier) && !t.at(a.first+1).IsContent(): // "the most punctual, and York the least"
		a.Direction = 0
	}
}

// rankedMove returns the word for the change that a superlative ranks, as in "grew the most" and "the largest fall", or nil.
func (t *text) rankedMove(a *anchor) *token {
	from := a.first - 1 - count(t.at(a.first-1).Text == "the")
	if t.at(a.first).Spells("most", "least") {
		from = a.clause.first
	}
	if verb := t.find(from, a.first, moving...); verb >= 0 {
		return t.at(verb)
	}
	if noun := t.find(a.first, t.phraseEnd(a.last+1), moving...); noun >= 0 && !t.index.Knows(t.at(noun).Sense) {
		return t.at(noun)
	}
	return nil
}

// isSuperlative finds one whose direction no list gives: "wettest", "most punctual".
func (t *text) isSuperlative(i int) bool {
	tok := t.at(i)
	if tok.Spells("most", "least") {
		next := t.at(i + 1)
		return next.IsContent() && !next.IsPlural() && !t.index.Knows(next.Sense) && !next.Is(language.Amount)
	}
	unknown := tok.Kind == words.Letters && !t.index.Language.IsOrdinary(tok.Token) && !t.index.Knows(tok.Sense)
	return unknown && len(tok.Text) >= len("driest") && tok.Text[len(tok.Text)-3:] == "est"
}
