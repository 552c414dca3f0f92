package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// members gathers the names of a description, the nearest first. Of each dimension the first wins, and the rest are Others.
type members struct {
	*statement.Description
	index   *evidence.Index
	against []*mention
	// blocked is set once a stranger has taken the subject's place, so that no earlier name can.
	blocked bool
	// inherits is set while the names are those that a block stands under.
	inherits bool
}

func (list *members) add(m *mention, strength statement.Strength, own bool) {
	switch {
	case slices.ContainsFunc(list.against, func(other *mention) bool { return other.first == m.first }):
		return
	case m.stranger && len(m.parts) == 0:
		if own && list.Stranger == "" && !list.hasLabel() {
			list.Stranger, list.blocked = m.name.Text, true
		}
		return
	case m.titled, m.until, m.lower && m.firstName, !own && !list.inherits && (m.isTime() || !m.proper):
		strength = statement.Weak
	case !m.proper:
		strength = min(strength, statement.Near)
	}
	list.addMember(statement.Member{Names: m.names(), Strength: strength, Except: m.role == except, Own: own, Loose: !m.proper}, m.role == against || m.role == aside)
}

func (list *members) hasLabel() bool {
	return slices.ContainsFunc(list.Members, func(m statement.Member) bool { return m.Strength == statement.Firm && !m.IsTime() })
}

func (list *members) addMember(m statement.Member, other bool) {
	const most = 8
	same := func(known statement.Member) bool { return slices.Equal(known.Names, m.Names) }
	if slices.ContainsFunc(list.Members, same) {
		return
	}
	other = other || list.blocked && !m.Own && !m.IsTime()
	if !other && !slices.ContainsFunc(list.Members, func(known statement.Member) bool { return list.rivals(known, m) }) && len(list.Members) < most {
		list.Members = append(list.Members, m)
	} else if !slices.ContainsFunc(list.Others, same) && len(list.Others) < most {
		list.Others = append(list.Others, m)
	}
}

// rivals reports whether a nearer member leaves no room for m.
func (list *members) rivals(nearer, m statement.Member) bool {
	if nearer.Except != m.Except {
		return false
	}
	if nearer.Names[0].Rivals(m.Names[0]) {
		return true
	}
	unsure := !m.Own || m.Strength < statement.Firm || m.Names[0].Labels == nil && !m.IsTime()
	return slices.ContainsFunc(list.index.Results, func(t *evidence.Table) bool {
		a, _ := nearer.Rows(t)
		b, _ := m.Rows(t)
		return (unsure || t.IsOfRecords()) && len(a) > 0 && len(b) > 0 && len(a.Intersect(b)) == 0
	})
}

// claimMentions gives each figure the mentions that follow it: "$5 for SMB in May", "3% (East)", "three Sales Agents".
func (t *text) claimMentions(f *figure) {
	const farthest = 5
	linked, limit := true, f.last+farthest
	for i := f.last + 1; i <= limit && i < f.clause.sentence.end; i++ {
		tok := t.at(i)
		switch m := tok.mention; {
		case m != nil && f.Base && t.at(i-1).IsPlural():
			return
		case m != nil:
			if !linked || t.leadsOn(m) || m.role == against || f.Figure.Form == numeral.Multiple && !m.isTime() {
				return
			}
			m.owner, i, limit = f, m.last, m.last+farthest
		case f.Base && i > f.last+1 && t.at(i-1).IsPlural() && !tok.Is(language.Preposition):
			return // in "15 of 24 leavers resigned", what follows the noun is said of the 15
		case tok.figure == f.upper && f.upper != nil || tok.figure != nil && tok.figure.Exempt == "" || tok.qualifies:
			return
		case tok.Text == "(":
			inner := t.at(i + 1).mention
			if linked = true; inner == nil || !t.at(inner.last+1).Spells(")", ",") {
				i = t.closing(i)
				limit = i + farthest
			}
		case tok.Kind == words.Mark && !tok.Spells("-", "'s", "'", "\"", "“", ")", "+") || tok.clause != f.clause && tok.Text != ")":
			return
		default:
			linked = tok.Is(language.Preposition) || linked && (tok.Is(language.Determiner) || tok.Kind == words.Mark || tok.IsContent())
		}
	}
}

// closing returns the bracket that closes the one at i, or the last token of the aside.
func (t *text) closing(i int) int {
	for t.at(i+1).clause != nil && t.at(i+1).clause.outer != nil {
		if i++; t.at(i).Text == ")" {
			break
		}
	}
	return i
}

// describeMembers says whose a statement is: by what is attached to it, then its clause, its sentence,
// its table's headers, the sentence before, what it stands under, and last the question.
func (t *text) describeMembers(a *anchor, f *figure) {
	list := &members{Description: &a.Subject, index: t.index, against: a.against}
	s := a.clause.sentence
	if m := t.counterpart(f); m != nil {
		list.add(m, statement.Firm, true)
	}
	for _, m := range s.mentions {
		if f == nil || m.owner == nil {
			continue
		}
		outranks := func(other *mention) bool { return other.proper && other.names()[0].Rivals(m.names()[0]) }
		attached := m.owner == f
		if attached && (m.proper || !slices.ContainsFunc(a.clause.mentions, outranks)) {
			list.add(m, statement.Firm, true)
		}
	}
	t.addClause(list, a, f)
	for _, m := range s.mentions {
		if c := t.at(m.first).clause; m.role == except && (c.outer == a.clause || c.previous == a.clause) && len(c.figures) == 0 {
			list.add(m, statement.Firm, true) // "sales (excluding Leeds) were"
		}
	}
	t.addEarlier(list, a)
	for _, header := range t.headersOf(s) {
		for _, m := range header.mentions {
			if t.at(m.first).clause.outer == nil {
				list.add(m, statement.Firm, true)
			}
		}
	}
	for _, m := range s.mentions {
		if c := t.at(m.first).clause; m.first > a.last && m.owner == nil && !t.leadsOn(m) && (len(c.figures) == 0 && !c.bracketed || c == a.clause) {
			list.add(m, statement.Weak, false)
		}
	}
	for _, m := range s.mentions {
		list.addMember(statement.Member{Names: m.names()}, true)
	}
	for i, other := range list.Others {
		list.Others[i].InSentence = !slices.ContainsFunc(s.mentions, func(m *mention) bool {
			return m.role == against && m.first > a.last && m.names()[0] == other.Names[0]
		})
	}
	t.addContext(list, a)
	// A common word gives way to a name that no row has with it.
	all := slices.Clone(list.Members)
	list.Members = slices.DeleteFunc(list.Members, func(m statement.Member) bool {
		return m.Loose && slices.ContainsFunc(all, func(name statement.Member) bool {
			return name.Strength == statement.Firm && !name.IsTime() && list.rivals(name, m)
		})
	})
	list.narrowYears()
	if f != nil && t.at(f.lead-1).does(language.Rest) { // "the other four"
		labels := slices.DeleteFunc(slices.Clone(a.Subject.Members), statement.Member.IsTime)
		a.Subject.Members = slices.DeleteFunc(a.Subject.Members, func(m statement.Member) bool { return !m.IsTime() })
		a.Subject.Others = append(labels, a.Subject.Others...)
	}
}

// counterpart returns f's own name in "A and B won $1 and $2, respectively".
func (t *text) counterpart(f *figure) *mention {
	if f == nil {
		return nil
	}
	s := f.clause.sentence
	peers := slices.DeleteFunc(slices.Clone(s.figures), func(g *figure) bool {
		return formOf(g) != formOf(f) || (g.clause.outer == nil) != (f.clause.outer == nil)
	})
	at := slices.Index(peers, f)
	first, end := at, at+1
	for first > 0 && t.areListed(peers[first-1], peers[first]) {
		first--
	}
	closes := func(i int) bool {
		return i > first && t.find(peers[i-1].last, peers[i].lead, language.Coordinator) >= 0
	}
	for end < len(peers) && t.areListed(peers[end-1], peers[end]) && !closes(end-1) {
		end++
	}
	var found *mention
	for _, m := range s.mentions {
		if m.name == nil && len(m.parts) == end-first && (m.first < peers[first].first || found == nil && s.classes.Has(language.Respectively)) {
			found = m.parts[at-first]
		}
	}
	return found
}

// areListed reports whether only a comma, an "and" and the first one's noun stand between two figures.
func (t *text) areListed(f, g *figure) bool {
	listed := false
	for i := f.last + 1; i < g.lead; i++ {
		switch tok := t.at(i); {
		case tok.Text == "(":
			i = t.closing(i)
		case tok.mention != nil || listed && (tok.IsVerb() || tok.Is(language.Conjunction) && !tok.Is(language.Coordinator)):
			return false
		case tok.Text == "," || tok.Is(language.Coordinator) || tok.Spells("vs", "versus") && f.clause.outer != nil:
			listed = true
		}
	}
	return listed && g.lead-f.last < 10
}

func (t *text) addClause(list *members, a *anchor, f *figure) {
	// The base of "11 of the 27" may be anyone's.
	follows := f != nil && a.clause.figures[0] != f && f.lower == nil
	mentions := a.clause.mentions
	for i := len(mentions) - 1; i >= 0; i-- {
		m := mentions[i]
		switch own := *m; {
		case m.first > a.first:
		case m.role == against && t.leadsTo(m, a):
			own.role = subject
			list.add(&own, statement.Firm, true)
		case a.Subject.Picks.Has(statement.Other) && t.isSeparated(m, a) && !m.isTime(), a.Base && m.last < t.skip(a.lead-1, -1, language.Determiner)-1:
			list.add(m, statement.Weak, false)
		case m.owner != nil, t.isSeparated(m, a) && !a.Subject.Picks.Has(statement.Other), follows && m.isTime() && t.findFigure(m.last, a.lead) != nil && !t.at(m.last+1).IsVerb():
			list.add(m, statement.Near, false)
		default:
			list.add(t.listEndingAt(m), statement.Firm, m.proper || a.lead-m.last <= 4)
		}
	}
	for _, m := range mentions {
		between := slices.ContainsFunc(a.clause.figures, func(g *figure) bool { return a.last < g.first && g.first < m.first })
		switch {
		case m.first < a.first:
		case t.sharesName(f, m):
			list.add(m, statement.Firm, true)
		case m.owner == nil && !between && (f == nil || f == a.clause.figures[len(a.clause.figures)-1]):
			list.add(m, statement.Near, true)
		case a.Relation != statement.Change && (m.isTime() || m.owner != nil):
			list.add(m, statement.Weak, false)
		}
	}
}

// isSeparated reports whether a word of comparison stands between a name and a figure, which is then another's: "SMB won $5 against $9".
func (t *text) isSeparated(m *mention, a *anchor) bool {
	return a.Figure != nil && a.Relation == statement.Level && t.find(m.last+1, a.lead, language.Versus) >= 0
}

// leadsTo reports whether a figure is that of the name which is compared with: "than York's 5", "beat York (5)".
func (t *text) leadsTo(m *mention, a *anchor) bool {
	if a.Figure == nil || a.Relation == statement.Change || a.Figure.IsRelative() && t.at(a.last+1).Text == "as" {
		return false
	}
	if before := t.findFigure(a.lead-3, a.lead); before != nil && before.first > m.last && before.clause == a.clause && t.at(a.lead-1).Is(language.Preposition) {
		return t.leadsTo(m, &before.anchor) // "against York's $5 from 7 buyers"
	}
	if (a.clause.outer != nil || t.at(m.last+1).Text == ":") && t.find(a.last+1, a.last+3, language.Versus) >= 0 {
		return false // "fewer than York (10 vs 14)"
	}
	next := t.at(t.skip(m.last+1, 1, language.Generic))
	if verb := t.findLast(m.first-6, m.first, language.Outdo); verb >= 0 && (next.Text == "with" || t.at(m.last+2).Text == "with") {
		return false // "Leeds beat York with 5"
	}
	if next.Text == "," && t.at(m.last+2).Spells("whose", "which", "where", "who") {
		return true
	}
	return a.lead-m.last <= 5 && (next.Spells("'s", "'", "(", ":", "at", "on", "with") || next.Text == "," && !m.isTime() && !a.clause.joined || next.figure != nil)
}

// isBase reports whether f is the whole of which something is a part: "11 of 27", "a slice of our $5M".
func (t *text) isBase(f *figure) bool {
	of := t.skip(f.lead-1, -1, language.Determiner, language.Whole)
	if t.at(f.lead-1).Text == "'s" {
		owner := f.lead - 2
		if m := t.at(owner).mention; m != nil {
			owner = m.first
		}
		of = t.skip(owner-1, -1, language.Determiner) // "of the farm's 900"
	}
	if header, ok := t.headerOver(f.Figure.Start); ok && t.at(t.tokenAt(header.End)-1).Is(language.Of) {
		return true // under "Out of"
	}
	return (t.at(of).Is(language.Of) || t.at(of).Text == "among") && (of < f.lead-1 || t.at(of-1).Text == "out" || t.findFigure(of-2, of) != nil)
}

func (t *text) findFigure(from, to int) *figure {
	for i := to - 1; i >= from; i-- {
		if f := t.at(i).figure; f != nil && f.Exempt == "" {
			return f
		}
	}
	return nil
}

// narrowYears lets a year stand for the part of it that the answer is about: 2025, under "January to November".
func (list *members) narrowYears() {
	part := slices.IndexFunc(list.Members, func(m statement.Member) bool { return m.IsTime() && !m.Names[0].Periods[0].HasYear() })
	for i, m := range list.Members {
		if year := *m.Names[0]; part >= 0 && len(m.Names) == 1 && m.IsTime() && year.Periods[0].WholeYears() && !slices.ContainsFunc(list.index.Results, (*evidence.Table).IsDated) {
			year.Periods = append(slices.Clip(year.Periods), list.Members[part].Names[0].Periods[0].In(year.Periods[0].From.Year))
			list.Members[i].Names = []*evidence.Name{&year}
		}
	}
}

// leadsOn reports whether a name is that of the figure after it: "York's 26", "York: 26".
func (t *text) leadsOn(m *mention) bool {
	return t.at(m.last+1).Spells("'s", ":") && t.at(m.last+2).figure != nil
}

// sharesName reports whether the name after a later figure of the clause is f's too: "against 4 worth $7K for Marcus", "$5 on 3 orders in May".
func (t *text) sharesName(f *figure, m *mention) bool {
	g := m.owner
	if f == nil || g == nil || g.first <= f.first || g.clause != f.clause {
		return false
	}
	linked := g.lead-f.last <= 3 && t.at(g.lead-1).Spells("on", "from", "across", "for") && formOf(g) != formOf(f)
	return f.Subject.Picks.Has(statement.Other) || m.isTime() && linked && f.Relation == statement.Level && g.Relation == statement.Level
}
