package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// excuseWording applies the rules that need only a number's neighbouring words.
func (t *text) excuseWording() {
	for _, f := range t.figures {
		malformed := f.Fault == statement.Malformed
		switch {
		case f.Exempt != "" || malformed && !f.Figure.Glued:
		case t.isIdentifier(f):
			f.Exempt, f.Fault = statement.Identifier, statement.NoFault
		case t.isIdiom(f):
			f.Exempt, f.Fault = statement.Idiom, statement.NoFault
		case t.isTimeOfDay(f), t.at(f.first).Text == "a" && t.at(f.last+1).Spells("earlier", "ago", "before"):
			f.Exempt = statement.Time
		case t.isCode(f):
			f.Fault = statement.UnknownCode
		}
		for i := f.lead; i < f.first && f.Exempt == statement.Time; i++ {
			t.tokens[i].qualifies = false // "higher than 2022" compares
		}
	}
}

// isCode reports whether f comes after the capitals of a code: OPP-999, U3.
func (t *text) isCode(f *figure) bool {
	first, _ := t.code(f)
	n := f.Figure
	return n.Glued && !n.Unit.Known() && !n.InWords && t.at(first).Start < n.Start && t.at(first).Case != words.Lower
}

// isTimeOfDay reads "at 14:30" as a time, where "in 14:30" is a duration.
func (t *text) isTimeOfDay(f *figure) bool {
	parts := f.Figure.Parts
	byHour := func(table *evidence.Table) bool { return table.IsGroupedBy("hour") }
	if len(parts) == 2 && parts[1].Value.IsZero() && slices.ContainsFunc(t.index.Results, byHour) {
		return true
	}
	if len(parts) < 2 || strings.Contains(f.Figure.Text, ".") || parts[0].End-parts[0].Start != 2 {
		return false
	}
	return t.at(f.first-1).Spells("at", "around", "until", "since", "before", "after", "between", "um")
}

// isIdentifier reports whether f is part of a code or a name that the question, a title, a column or the host has.
func (t *text) isIdentifier(f *figure) bool {
	first, last := t.code(f)
	code := t.tokens[first : last+1]
	if t.at(first-1).Text == "[" && t.at(last+1).Text == "]" && len(code) >= 3 && code[0].Kind == words.Letters {
		return len(f.Figure.Text) <= 4 && f.last == last // a redaction mark
	}
	if t.question == nil {
		return false
	}
	for _, span := range [][2]int{{first, last}, {first - 1, last}, {first, last + 1}, {first - 2, last}} {
		if t.allowed != nil && t.at(span[0]).Kind != words.Mark && t.at(span[1]).Kind != words.Mark && t.allowed(t.quote(span[0], span[1])) {
			return true
		}
	}
	known := !slices.ContainsFunc(code, func(tok token) bool { return tok.Kind != words.Mark && !t.index.Knows(tok.Sense) })
	lettered := slices.ContainsFunc(code, func(tok token) bool { return tok.IsWord() })
	if f.Figure.Glued && lettered && !f.Figure.Unit.Known() && !f.Figure.Scaled && (known || t.question.has(code)) {
		return true
	}
	return t.isInName(f)
}

// isInName reports whether a number and the word beside it are in a title, a column's name, or a name in the question: "iPhone 15", "30-day".
func (t *text) isInName(f *figure) bool {
	digits := f.first
	for digits < f.last && t.at(digits).Kind == words.Mark {
		digits++
	}
	for _, step := range []int{-1, 1} {
		beside := digits + step
		hyphen := t.at(beside).Text == "-" && !t.at(beside).Spaced
		if hyphen {
			beside += step
		}
		if !t.at(beside).IsContent() && t.at(beside).Kind != words.Digits {
			continue
		}
		run := t.tokens[min(digits, beside) : max(digits, beside)+1]
		proper := t.at(beside).Case != words.Lower && (!t.startsLine(beside) || step > 0)
		if (proper && t.at(beside).mention == nil || hyphen && step > 0) && t.question.has(run) || t.isInTitle(t.at(digits), t.at(beside), step) {
			return true
		}
	}
	return false
}

func (t *text) isInTitle(number, word *token, step int) bool {
	if !t.index.Knows(number.Sense) {
		return false
	}
	for _, table := range t.index.Results {
		names := []string{table.Title}
		for _, c := range table.Columns {
			if table.SQL == "" { // a statement can write any alias
				names = append(names, c.Name)
			}
			names = append(names, c.Terms...)
		}
		for _, name := range names {
			tokens := t.index.Name(name)
			for i, tok := range tokens {
				beside := i+step >= 0 && i+step < len(tokens) && (tokens[i+step].Sense == word.Sense)
				sameInitial := word.figure != nil && i+1 < len(tokens) && tokens[i+1].Text[0] == word.Text[0]
				shortened := tok.Text == number.Text && sameInitial // 30d, 30_d
				if tok.Text == number.Text && beside || step > 0 && shortened {
					return true
				}
			}
		}
	}
	return false
}

// isIdiom reports whether a number states no quantity.
func (t *text) isIdiom(f *figure) bool {
	n, tok := f.Figure, t.at(f.first)
	switch {
	case n.Article || n.Per:
		return true
	case tok.Is(language.Idiom) || t.at(f.last).Is(language.Idiom):
		return tok.Text != "one" || t.at(f.first+1).Text != "of" || t.at(t.skip(f.first+2, 1, language.Determiner)).figure == nil
	case !n.InWords || f.first != f.last || n.Qualifier != numeral.Exact:
		return false
	case n.Form == numeral.Ordinal:
		return !t.isRank(f) && (n.Is(1) || n.Is(2))
	case tok.Text != "one":
		return false
	}
	// "A big one", "the wrong one".
	before, after := t.at(f.first-1), t.at(f.first+1)
	described := before.IsContent() && !before.IsVerb() && before.mention == nil && t.at(t.phraseStart(f.first)-1).Is(language.Determiner)
	return described && !after.IsContent() || before.Is(language.Most, language.Least, language.Latest)
}

// phraseStart returns the first of the content words that run up to a token.
func (t *text) phraseStart(i int) int {
	for n := 0; n < 4 && (t.at(i-1).IsContent() || t.at(i-1).Text == "-"); n++ {
		i--
	}
	return i
}

// isRank tells "ranked first" and "second-largest" from "the first thing" and "a second look".
func (t *text) isRank(f *figure) bool {
	next := f.last + 1
	if t.at(next).Text == "-" {
		next++
	}
	after := t.at(next)
	if after.Is(language.Most, language.Least) || t.isSuperlative(next) || after.Is(language.Ranking) && !after.IsVerb() {
		return true
	}
	if after.IsContent() {
		return false
	}
	before := t.at(t.skip(f.first-1, -1, language.Determiner, language.Preposition))
	return before.Is(language.Ranking, language.Copula) && after.Text != "to" || t.kindOf(t.blockAt(f.Figure.Start)) == prose.Cell
}

// excuse applies the rules that need a figure's sentence.
func (t *text) excuse(f *figure) {
	s, amount := f.clause.sentence, t.amountFrom(f)
	if amount != nil {
		amount.Factor = f.Statement
	}
	switch {
	case f.Exempt != "" || f.Fault != statement.NoFault:
	case f.marked:
		t.excuseMarked(f)
	case t.isOffer(s) && (t.isTopN(f) || t.isWindow(f) || t.isYear(f)):
		f.Exempt = statement.Offer
	case f.Claims != nil, f.Factor != nil:
	case t.isWindow(f) && (len(s.figures) == 1 || t.isAsked(f) || t.at(f.last+1).Is(language.Of) && t.at(f.last+2).mention != nil):
		f.Exempt = statement.Time
	case slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool { return t.isParameter(f, table) }):
		f.Exempt = statement.Parameter
	case t.isDenied(f):
		f.Excuse = statement.Denied
	case t.announcesList(f):
		if f.Open = true; t.hasPoints(s, f) {
			f.Excuse = statement.Self
		}
	case t.isAsked(f) && (t.isSupposed(f) || t.question.supposes() && len(s.figures) > 1):
		f.Excuse = statement.Parameter
	case slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool { return t.recallsFilter(f, table) }), t.isBucketEdge(f):
		f.Excuse = statement.Parameter
	case t.isProposal(f), amount != nil:
		f.Excuse = statement.Proposal
	case t.isArticle(f), f.Figure.IsRelative() && f.Figure.Is(100) && classesOf(append(t.headersOf(s), s)).Has(language.Total):
		f.Excuse = statement.Idiom
	}
}

// isArticle reports whether "one" does the work of "a": "one good deal would do it". As a verb's object it is a count.
func (t *text) isArticle(f *figure) bool {
	before := t.at(f.lead - 1)
	counted := before.IsVerb() || before.Spells("only", "just", "exactly", "with", ":", "(") || t.at(f.last+1).Is(language.Of, language.Each)
	return f.Figure.InWords && t.at(f.first).Text == "one" && !f.Figure.IsRelative() && f.Figure.Unit.Dimension() != units.Money && f.Figure.Is(1) && (!counted) && f.clause.sentence.end-f.clause.sentence.first > 6
}

// isOffer reports whether a sentence proposes a next step.
func (t *text) isOffer(s *sentence) bool {
	last := s.end - 1
	if t.at(last).Text == "\n" {
		last--
	}
	return t.at(last).Text == "?" || t.find(s.first, s.end, language.Offer) >= 0
}

func (t *text) findMark(from, to int, marks ...string) bool {
	return slices.ContainsFunc(t.tokens[from:to], func(tok token) bool { return tok.Spells(marks...) })
}
