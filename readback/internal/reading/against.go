package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// describeAgainst says whom, or when, a change or a comparison is from.
func (t *text) describeAgainst(a *anchor) {
	relative := a.Figure != nil && a.Figure.IsRelative()
	if a.Relation == statement.Origin {
		// The subject's time is that of the other end.
		a.Subject.Picks |= statement.Previous | statement.Earliest
		a.Subject.Members = slices.DeleteFunc(a.Subject.Members, func(m statement.Member) bool {
			mine := slices.ContainsFunc(a.clause.mentions, func(own *mention) bool {
				return own.first > a.first && own.owner != nil && own.owner.first == a.first && slices.Equal(own.names(), m.Names)
			})
			if m.IsTime() && !mine {
				a.Against.Members = append(a.Against.Members, m)
			}
			return m.IsTime() && !mine
		})
		return
	}
	for _, m := range a.clause.sentence.mentions {
		at := slices.IndexFunc(a.Subject.Members, func(own statement.Member) bool { return own.Names[0] == m.name })
		if at >= 0 && m.onward != nil && a.Relation == statement.Level {
			a.Subject.Members[at].Names = []*evidence.Name{m.onward}
		}
	}
	if a.Relation == statement.Reached {
		a.Subject.Picks |= statement.Latest
	}
	if a.Relation != statement.Change && a.Relation != statement.Comparison && a.Relation != statement.Trend && !relative {
		return
	}
	for _, m := range a.against {
		if !m.stranger {
			a.Against.Members = append(a.Against.Members, statement.Member{Names: m.names(), Strength: statement.Firm, Own: true, Loose: !m.proper})
		}
	}
	t.splitStretch(a)
	if a.Cues.Has(language.Previous) {
		a.Against.Picks |= statement.Previous
	}
}

// comparedWith returns the names after "than" or the like, in the statement's clause or the one that it is an aside to.
func (t *text) comparedWith(a *anchor) (found []*mention) {
	c := a.clause
	mentions := c.mentions
	if next := t.at(c.end).clause; next != nil && next.sentence == c.sentence && len(next.figures) == 0 && t.at(next.first).Is(language.Versus) {
		mentions = slices.Concat(mentions, next.mentions)
	}
	for _, header := range t.sentencesOf(t.headerOf(c.sentence.block)) {
		mentions = slices.Concat(mentions, header.mentions)
	}
	for _, m := range mentions {
		before := m.first - 1
		if t.at(before).Is(language.Of) && t.at(before-1).Is(language.Whole) { // "up on the whole of 2025"
			before -= 2
		}
		before = t.skip(before, -1, language.Determiner)
		link := t.at(before)
		switch moved := a.Relation != statement.Level && m.parts == nil && (m.isTime() || t.at(m.last+1).Is(language.To)); {
		case a.Figure != nil && m.role == against && t.leadsTo(m, a) && m.first < a.first:
		case a.Figure != nil && t.isShareOf(a, m),
			a.Figure != nil && a.Figure.Form == numeral.Multiple && m.first > a.last && !m.isTime() && m.owner == nil,
			m.role == against && (a.Relation != statement.Level || !t.hasOwnFigure(m, a)),
			moved && (link.Is(language.Since) || link.Is(language.From) && m.first > a.last),
			moved && link.Spells("on", "over") && m.first > a.last && slices.ContainsFunc(c.sentence.mentions, func(other *mention) bool { return other != m && other.isTime() }),
			moved && link.Spells("on", "over") && before == a.last+1 && t.at(a.lead-1).Spells("up", "down"):
			found = append(found, m)
		}
	}
	return found
}

// isShareOf reports whether a figure is a share of another row than its subject's: "profit was 63% of revenue", "half as many as York".
func (t *text) isShareOf(a *anchor, m *mention) bool {
	linked := t.at(a.last+1).Is(language.Of) || t.at(a.last+1).Spells("as", "that")
	return a.Figure.IsRelative() && linked && m.first > a.last && m.first < a.last+8 && (!m.isTime() || t.at(m.last+1).Text == "'s") && slices.ContainsFunc(a.clause.sentence.mentions, func(own *mention) bool {
		return own.first < a.first && own.proper && own.names()[0].Rivals(m.names()[0])
	})
}

// hasOwnFigure tells "19% versus 20% at O'Hare", which compares two levels, from "twice O'Hare's".
func (t *text) hasOwnFigure(m *mention, a *anchor) bool {
	if next := t.findFigure(a.last+1, m.first); next != nil && next.Relation == statement.Change {
		return true // in "36% is 7 points lower than York's", the comparison is the 7's
	}
	return a.Figure.Form != numeral.Multiple && t.find(a.last+1, m.first, language.More, language.Less) < 0
}

// splitStretch reads "rose 5% from May to June" as June against May.
func (t *text) splitStretch(a *anchor) {
	if a.Relation == statement.Level && a.Figure.Form != numeral.Multiple || a.Direction == 0 && t.at(a.lead-1).IsVerb() && a.Figure != nil && !a.Figure.IsRelative() {
		return
	}
	if a.Figure == nil && a.clause.classes.Has(language.Every) {
		return // "rose every month from May to July" is about each step
	}
	for _, m := range a.clause.sentence.mentions {
		at := slices.IndexFunc(a.Subject.Members, func(own statement.Member) bool { return slices.Equal(own.Names, m.names()) })
		opens := t.at(t.skip(m.first-1, -1, language.Determiner))
		describes := t.at(m.last+1).IsContent() && !opens.Is(language.From) // "January to June revenue"
		if at < 0 || len(m.parts) != 2 || describes && m.name != nil || m.name == nil && !opens.Is(language.Between) {
			continue
		}
		from, to := a.Subject.Members[at], a.Subject.Members[at]
		from.Names, to.Names = m.parts[0].names(), m.parts[1].names()
		a.Subject.Members[at], a.Against.Members = to, append(a.Against.Members, from)
	}
}
