package reading

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// addEarlier walks back through the sentence. A name stays firm across an aside and across an opening phrase.
func (t *text) addEarlier(list *members, a *anchor) {
	strength, limit := statement.Firm, a.first
	whole := t.find(a.clause.first, a.first, language.Whole)
	if t.opensWithCount(a.clause) || whole >= 0 && t.at(whole-1).Is(language.Determiner) || a.Base || a.Subject.Picks.Has(statement.Rest|statement.Other) || t.isOfAnother(a) {
		strength = statement.Weak
	}
	for from := a.clause; ; {
		c := from.previous
		if c == nil {
			c, limit = from.outer, from.opened
		} else if from.joined || len(c.figures) > 0 || c.bracketed || t.at(from.first-1).Text == ";" {
			strength = min(strength, statement.Near)
		}
		if c == nil {
			return
		}
		if c != from.outer && t.hasUnknownName(from) {
			strength = statement.Weak
		}
		if a.Subject.Whole && c != a.clause.outer && strength < statement.Firm {
			strength, list.blocked = statement.Weak, true
		}
		t.addFrom(list, a, c, limit, strength)
		from = c
	}
}

// addFrom adds what an earlier clause is about, as far as a token.
func (t *text) addFrom(list *members, a *anchor, c *clause, limit int, strength statement.Strength) {
	if versus := c.figures; len(versus) > 0 && versus[0].Subject.Picks.Has(statement.Other) && c.previous != nil && c != a.clause.outer && cmp.Or(a.clause.outer, a.clause).joined {
		return // the far side of a comparison is not what the sentence goes on about
	}
	var last *figure
	for _, g := range c.figures {
		if g.first < limit && (last == nil || !g.Base && !g.Subject.Picks.Has(statement.Other)) {
			last = g
		}
	}
	for _, m := range slices.Backward(c.mentions) {
		if own := *m; m.first < limit && (last == nil || m.first > last.last && m.owner != last) {
			if m.role == against && t.leadsTo(m, a) || m.role == except && t.at(m.last+2).Spells("which", "whose", "at") {
				own.role = subject
			}
			if m.lower && m.first > c.first+2 && m.role != except { // it describes the subject, and may not be true of the figure
				list.add(&own, statement.Weak, false)
			} else {
				list.add(&own, strength, strength == statement.Firm)
			}
		}
	}
	if last == nil {
		return
	}
	for _, m := range last.Subject.Members {
		if m.Strength > statement.Weak {
			m.Strength = min(m.Strength, strength)
			if noun := t.at(last.last + 1).mention; noun != nil && noun.names()[0] == m.Names[0] && c != a.clause.outer && len(a.Subject.Counted()) > 0 {
				m.Strength = statement.Weak // "2 engineers and 3 managers"
			}
			if m.Own = m.Own && m.Strength == statement.Firm; !m.Own && (m.IsTime() && !t.keepsTime(a, c) || m.Loose) && c != a.clause.outer {
				m.Strength = statement.Weak
			}
			list.addMember(m, false)
		}
	}
	if strength == statement.Firm && list.Stranger == "" && !list.hasLabel() {
		list.Stranger, list.blocked = last.Subject.Stranger, last.Subject.Stranger != ""
	}
}

func (t *text) addContext(list *members, a *anchor) {
	const farthest = 3
	s := a.clause.sentence
	strength := statement.Weak
	if (t.at(s.first).does(language.Pronoun)) && s.previous != nil && s.previous.block == s.block {
		strength = statement.Near
	}
	for earlier, n := s.previous, 0; earlier != nil && earlier.block == s.block && n < farthest; earlier, n = earlier.previous, n+1 {
		list.inherits = strength == statement.Near && len(earlier.mentions) == 1 && len(earlier.figures) == 0 && a.Subject.Picks == 0
		for _, m := range t.topicsOf(earlier) {
			if a.Subject.Whole && !m.isTime() && strength == statement.Weak {
				list.addMember(statement.Member{Names: m.names()}, true)
			} else {
				list.add(m, strength, false)
			}
		}
		strength = statement.Weak
	}
	list.blocked, list.inherits = list.Stranger != "", false
	for _, context := range t.contextOf(s) {
		// A paragraph is the context of the list or table under it, and only a hint to the next paragraph.
		hint := t.kindOf(context.block) == prose.Paragraph && t.at(context.end-2).Text != ":"
		for _, m := range t.topicsOf(context) {
			if hint && a.Subject.Whole {
				list.addMember(statement.Member{Names: m.names()}, true)
			} else if list.inherits = !hint && !a.Subject.Whole && !a.Subject.Picks.Has(statement.Rest); list.inherits {
				list.add(m, statement.Near, false)
			} else {
				list.add(m, statement.Weak, false)
			}
		}
	}
	for _, asked := range t.question.sentences {
		for _, m := range asked.mentions {
			list.add(m, statement.Weak, false)
		}
	}
}

// topicsOf returns a sentence's mentions, its subjects first.
func (t *text) topicsOf(s *sentence) []*mention {
	const most = 8
	list := slices.Clone(s.mentions[:min(len(s.mentions), most)])
	slices.SortStableFunc(list, func(a, b *mention) int { return int(a.role) - int(b.role) })
	return list
}

// listEndingAt returns "A ($1), B ($2) and C ($3)" as one mention, for a figure that follows them all.
func (t *text) listEndingAt(m *mention) *mention {
	parts := []*mention{m}
	for link := t.skip(m.first-1, -1, language.Determiner); t.at(m.last+1).Text == "("; {
		if t.at(link).Is(language.Coordinator) && t.at(link-1).Text == "," {
			link--
		}
		joined := len(parts) > 1 && t.at(link).Text == "," || t.at(link).Is(language.Coordinator) || t.at(link+1).Is(language.Coordinator)
		if !joined || t.at(link-1).Text != ")" {
			break
		}
		earlier := t.at(t.at(link-1).clause.opened - 1).mention
		if earlier == nil {
			break
		}
		parts, link = append(parts, earlier), t.skip(earlier.first-1, -1, language.Determiner)
	}
	if len(parts) == 1 {
		return m
	}
	return &mention{first: m.first, last: m.last, parts: parts, proper: m.proper}
}

// hasUnknownName reports whether a clause in another language has a capitalised word that may be a label in translation.
func (t *text) hasUnknownName(c *clause) bool {
	return !t.index.Language.IsEnglish() && slices.ContainsFunc(t.tokens[min(c.first, c.end):c.end], func(tok token) bool {
		return tok.Case == words.Title && tok.mention == nil && !t.index.Knows(tok.Sense)
	})
}

// isOfAnother reports whether a statement points at a row with no name after the last one named: "and the next at 5".
func (t *text) isOfAnother(a *anchor) bool {
	from := a.clause.sentence.first
	for _, m := range a.clause.sentence.mentions {
		if m.last < a.first && m.proper {
			from = m.last + 1
		}
	}
	own := t.picksIn(max(from, a.clause.first), a.clause.end).Has(statement.Some)
	return a.Subject.Picks.Has(statement.Some) && (own || t.find(from, a.first, language.Indefinite) >= 0)
}

// keepsTime reports whether the time of an earlier clause's figure is a later one's too: "$5 in May, up 3%", "May: 4 deals, $5".
func (t *text) keepsTime(a *anchor, c *clause) bool {
	s := c.sentence
	labels := len(s.mentions) == 1 && s.mentions[0].first == s.first && t.at(s.mentions[0].last+1).Text == ":"
	return labels && a.Subject.Picks == 0 && a.Relation == statement.Level || a.Relation == statement.Change && a.clause.previous == c && !a.clause.joined && a.lead-a.clause.first <= 1
}

// opensWithCount reports whether a clause has a number for its subject: "and the 6 hired since", "and four got worse".
func (t *text) opensWithCount(c *clause) bool {
	if !c.joined || len(c.figures) == 0 {
		return false
	}
	f := c.figures[0]
	return f.Definite && f.lead == c.first+2 || f.Figure.IsPlain() && f.lead == c.first+1 && t.at(f.last+1).IsVerb()
}
