package reading

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
)

// findStrangers finds the proper names that no result has, and asks the data about those that stand near a figure.
func (t *text) findStrangers() {
	if t.question == nil {
		return
	}
	for _, s := range t.sentences {
		if len(s.figures) == 0 && t.kindOf(s.block) == prose.Paragraph {
			continue
		}
		for i := s.first; i < s.end; i++ {
			t.addExcluded(i)
			t.addDescribed(i)
			last := i - 1
			for last+1 < s.end && t.isCapitalised(last+1, last >= i) {
				last++
			}
			if last >= i {
				t.addStranger(i, last)
				i = last
			}
		}
	}
}

// isCapitalised reports whether a token may start a name, or go on with one.
func (t *text) isCapitalised(i int, within bool) bool {
	tok := t.at(i)
	switch {
	case tok.mention != nil || tok.figure != nil:
		return false
	case within && tok.Spells("'", "-", "/", "&"):
		return t.at(i+1).Case != words.Lower && t.at(i+1).mention == nil && t.at(i+1).figure == nil
	}
	return tok.Kind == words.Letters && tok.Case != words.Lower && !tok.Is(language.Function)
}

func (t *text) addStranger(first, last int) {
	ordinary := func(tok token) bool {
		return tok.Kind == words.Mark || t.index.Language.IsOrdinary(tok.Token) || t.index.Knows(tok.Sense) || len(tok.Text) == 1
	}
	for first < last && t.startsLine(first) && ordinary(t.tokens[first]) && t.tokens[first].Classes != (language.Classes{}) {
		first++
	}
	if joined, ok := t.index.Language.Joined([]language.Token{t.at(first).Token, t.at(first + 1).Token, t.at(first + 2).Token}); ok && t.index.Knows(joined.Sense) {
		return
	}
	common := !slices.ContainsFunc(t.tokens[first:last+1], func(tok token) bool { return !ordinary(tok) })
	// A capital within a sentence marks a name, even if it is a common word: "active Premium memberships".
	within := first == last && t.at(first).Case == words.Title && t.at(first-1).Kind == words.Letters && t.at(first-1).Case == words.Lower && !t.index.Knows(t.at(first).Sense)
	if common && !within {
		return
	}
	if t.isOtherSurname(first, last) {
		t.add(&mention{first: first - 1, last: last, proper: true, stranger: true, name: t.nameOf(first-1, last, nil)}, "")
		return
	}
	if t.at(first-1).mention != nil && t.at(first-1).mention.proper && !t.at(first-1).mention.isTime() {
		return // more of a name that is known
	}
	m := &mention{first: first, last: last, proper: true, name: t.nameOf(first, last, nil)}
	placed := slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool {
		return table.Place(m.name).Standing == evidence.InRows
	})
	if !placed && m.name.HeldIn == nil {
		m.name.HeldIn = t.index.Find(m.name.Text)
	}
	if m.stranger = !placed && m.name.HeldIn == nil; !m.stranger || !common && t.standsAsName(m) {
		t.add(m, "")
	}
}

// standsAsName reports whether an unknown word is placed as a subject is: "Globex had", "$5 for Globex". "Avoid" is none, nor is a German noun.
func (t *text) standsAsName(m *mention) bool {
	if !t.index.Language.IsEnglish() || t.question.has(t.tokens[m.first:m.last+1]) {
		return false
	}
	first, next := t.at(m.first), t.at(t.skip(m.last+1, 1, language.Generic))
	if next.Text == "'s" {
		return true
	}
	if first.Case == words.Upper && !next.IsVerb() {
		return false // an abbreviation, or a remark
	}
	if t.at(m.first-1).Text == "the" && t.at(m.first-2).Is(language.Preposition) && m.last > m.first && t.index.Results != nil && t.index.Results[0].SQL == "" {
		return false // a setting, such as "in the National Assembly", that a host's table need not name
	}
	if !t.startsLine(m.first) {
		return !next.IsContent() && next.figure == nil || next.IsVerb()
	}
	inflected := m.last == m.first && (first.IsPlural() || strings.HasSuffix(first.Text, "ed") || strings.HasSuffix(first.Text, "ing"))
	labels := next.Spells(":", "\n") && t.kindOf(t.blockAt(first.Start)) != prose.Paragraph
	return !inflected && (next.Is(language.Verb) || next.IsPast() || labels || m.last > m.first && next.Is(language.Copula))
}

// isOtherSurname finds "Jane Edwards", where the data has only Jane Peacock.
func (t *text) isOtherSurname(first, last int) bool {
	given := t.at(first - 1).mention
	if given == nil || !given.firstName || first != last {
		return false
	}
	return given.proper && t.at(first).Case == words.Title
}

// addExcluded asks the data about a common word that the sentence leaves out: "not counting cancelled orders".
func (t *text) addExcluded(i int) {
	tok := t.at(i)
	if !t.at(i-1).does(language.Except) || t.at(i-1).Spells("without", "outside", "besides") || !tok.IsContent() || tok.mention != nil || tok.figure != nil || tok.Case != words.Lower {
		return
	}
	name := &evidence.Name{Text: strings.TrimSuffix(tok.Text, "s")}
	if name.HeldIn = t.index.Find(name.Text); len(name.HeldIn) > 0 && name.HeldIn[0].Column != "" {
		t.add(&mention{first: i, last: i, proper: true, name: name}, "")
	}
}

// addDescribed asks the data about a common word that stands before the name of a column of labels: "the phone channel".
func (t *text) addDescribed(i int) {
	tok := t.at(i)
	if !t.isUnexplained(tok) || tok.figure != nil || tok.Case != words.Lower || tok.Classes != (language.Classes{}) || t.at(i+1).mention != nil {
		return
	}
	if held := t.index.FindUnder(t.at(i+1).Sense, tok.Text); held != nil {
		t.add(&mention{first: i, last: i, proper: true, name: &evidence.Name{Text: tok.Text, HeldIn: held}}, "")
	}
}

// leftOut returns the first word after "excluding" or the like, in a sentence with one figure.
func (t *text) leftOut(s *sentence) evidence.Senses {
	at := t.find(s.first, s.end, language.Except)
	if at < 0 || t.at(at).Spells("without", "outside", "besides", "non", "ex") {
		return nil
	}
	word := t.at(t.skip(at, 1, language.Except, language.Function, language.Copula))
	if !word.IsContent() || slices.ContainsFunc(s.figures, func(f *figure) bool { return f.Exempt == "" && f != s.figures[0] }) {
		return nil
	}
	return evidence.Senses{word.Sense}
}
