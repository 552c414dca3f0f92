package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A mention is a name or a time in the text, or a list of them.
type mention struct {
	// firstName marks the first word of a label that has two.
	firstName   bool
	first, last int
	name        *evidence.Name
	// parts are those of a list, or the ends of a stretch of time.
	parts []*mention
	// proper is false for an ordinary word that a label happens to have.
	proper bool
	// lower marks one that is written in lower case, and titled one whose words are in a table's title.
	lower, titled bool
	// stranger marks a proper name that the data does not hold.
	stranger bool
	// undone marks a label with "un" before it.
	undone bool
	// until marks a time at which what is said ends.
	until bool
	// onward is the stretch of time that starts with one after "since".
	onward *evidence.Name
	role   role
	// owner is the figure that it follows: "$5 for SMB".
	owner *figure
}

// A role is what a mention is to the statements around it.
type role uint8

const (
	subject role = iota
	against      // "than York"
	except       // "outside the USA"
	aside        // "including SMB"
)

func (m *mention) names() (names []*evidence.Name) {
	if m.name != nil {
		return []*evidence.Name{m.name}
	}
	for _, part := range m.parts {
		names = append(names, part.names()...)
	}
	return names
}

func (m *mention) isTime() bool { return m.names()[0].IsTime() }

func (m *mention) partAt(token int) *mention {
	for _, part := range m.parts {
		if part.first <= token && token <= part.last {
			return part.partAt(token)
		}
	}
	return m
}

// add marks a mention's tokens, and excuses the figures within it.
func (t *text) add(m *mention, rule statement.Rule) {
	for i := m.first; i <= m.last; i++ {
		t.tokens[i].mention = m
		if f := t.tokens[i].figure; f != nil && rule != "" {
			f.Exempt, f.Fault = rule, statement.NoFault
		}
	}
}

// nameOf returns one Name for each text, so that what is learned of it is learned once.
func (t *text) nameOf(first, last int, labels []*evidence.Label) *evidence.Name {
	written := t.quote(first, last)
	n, ok := t.names[written]
	if !ok || !slices.Equal(n.Labels, labels) {
		n = &evidence.Name{Text: written, Labels: labels}
		t.names[written] = n
	}
	return n
}

func (t *text) findLabels(split []language.Token) {
	for i := 0; i < len(t.tokens); i++ {
		if f := t.tokens[i].figure; f != nil && f.first == i && t.tokens[i].mention == nil {
			if m := t.numberedAt(f); m != nil {
				t.add(m, statement.Identifier)
				i = m.last
				continue
			}
		}
		if t.tokens[i].Kind == words.Mark {
			continue
		}
		if m := t.labelAt(i, t.index.Match(split[i:])); m != nil {
			t.add(m, statement.Identifier)
			i = m.last
		} else if m := t.undoneAt(i); m != nil {
			t.add(m, "")
		}
	}
}

func (t *text) labelAt(first int, match evidence.Match) *mention {
	if match.Length == 0 {
		return nil
	}
	m := &mention{first: first, last: first + match.Length - 1, firstName: match.FirstOfTwo}
	tokens := t.tokens[m.first : m.last+1]
	if !t.standsAsLabel(m, match) {
		return nil
	}
	capital := slices.ContainsFunc(tokens, func(tok token) bool { return tok.Case != words.Lower || tok.figure != nil })
	// A capital that opens a line says nothing, unless the line is just that label.
	ordinary := len(tokens) == 1 && t.startsLine(first) && !t.at(m.last+1).IsVerb() && (t.index.Language.IsOrdinary(tokens[0].Token) || t.index.Knows(tokens[0].Sense) && !match.Whole)
	alone := t.startsLine(first) && t.at(m.last+1).Spells("\n", ":") && match.Whole
	m.proper = capital && (!ordinary || match.Whole && !tokens[0].Is(language.Function) && match.Labels[0].Cells != nil) || alone
	inCells := slices.ContainsFunc(match.Labels, func(l *evidence.Label) bool { return l.Cells != nil })
	if !m.proper && (!inCells && t.roleAt(first) != except || !slices.ContainsFunc(tokens, func(tok token) bool { return tok.IsContent() || tok.Text == "-" })) {
		return nil
	}
	shared := t.index.Names(tokens[0].Sense) || t.isThing(tokens[0].Sense)
	if len(tokens) == 1 && !match.Whole && t.at(first-1).mention != nil && t.at(first-1).mention.proper && t.at(first-1).mention.name.Rivals(&evidence.Name{Labels: match.Labels}) {
		return nil // more of the name before it
	}
	if !capital && tokens[0].Is(language.Verb) && tokens[0].Is(language.Share) {
		return nil // "accounts for", beside the team Accounts
	}
	verb := tokens[0].IsVerb() && (t.index.Names(tokens[0].Sense) || !match.Exact && !capital)
	if len(tokens) == 1 && !match.Whole && (verb || !m.proper && (shared || len(match.Labels) > 2)) {
		return nil // a verb, a word that a column has too, or one that many labels have
	}
	// Where the data itself writes a label in lower case, a capital is not needed to tell it from a word.
	if spelled := match.Whole && match.Exact && inCells && !shared; spelled && t.quote(m.first, m.last) == match.Labels[0].Text {
		m.proper = m.proper || tokens[0].Classes == (language.Classes{})
	}
	m.proper = m.proper && !match.Labels[0].Flag
	m.name, m.lower = t.nameOf(m.first, m.last, match.Labels), !capital
	m.titled = len(t.index.Results) == 1 && t.index.Results[0].HasInTitle(m.name.Text)
	return m
}

// standsAsLabel is false where a match would cut a figure or a time in two, or excuse a quantity.
func (t *text) standsAsLabel(m *mention, match evidence.Match) bool {
	vouched := slices.ContainsFunc(match.Labels, func(l *evidence.Label) bool { return l.Vouched })
	lettered := match.Whole && match.Length == len("2.0.1") && t.at(m.first+1).Text == "." && t.at(m.first+3).Text == "."
	for i := m.first; i <= m.last; i++ {
		tok := &t.tokens[i]
		named := match.Whole && tok.Case != words.Lower && i > m.first
		isCode := tok.figure != nil && tok.Kind == words.Mixed && (match.Whole || tok.figure.Figure.Glued)
		if tok.IsWord() && (tok.figure == nil || named || isCode) {
			lettered = true
		}
		if f := tok.figure; f != nil && (!vouched || f.last > m.last || f.first < m.first || !match.Whole && f.Figure.Unit.Known()) {
			return false
		}
		if time := tok.mention; time != nil && (time.first < m.first || time.last > m.last || time.last-time.first == m.last-m.first) {
			return false
		}
	}
	return lettered
}

// numberedAt finds a number that names rows: "store 12", or the bucket "60+ days".
func (t *text) numberedAt(f *figure) *mention {
	written, last := []*statement.Figure{f.Figure}, f.last
	if f.upper != nil {
		written, last = append(written, f.upper.Figure), f.upper.last
	}
	var labels []*evidence.Label
	for _, l := range t.index.Numbered() {
		same := func(w *statement.Figure, n numeral.Number) bool {
			return w.Value.Equal(n.Value) && w.Parts == nil && w.Side()*(&statement.Figure{Number: n}).Side() >= 0
		}
		if slices.EqualFunc(written, l.Numbers, same) && t.isWordedAsLabel(f, last, l) {
			labels = append(labels, l)
		}
	}
	if labels == nil || f.Figure.Form != numeral.Digits && f.Figure.Form != numeral.Ordinal {
		return nil
	}
	return &mention{first: f.first, last: last, proper: true, name: t.nameOf(f.first, last, labels)}
}

func (t *text) isWordedAsLabel(f *figure, last int, l *evidence.Label) bool {
	column := l.Cells[0].Column
	before := f.first - 1
	for range 2 {
		if t.at(before).Spells("#", ".", "no", "id", "number") {
			before--
		}
	}
	after := t.at(last + 1)
	if after.Text == "-" {
		after = t.at(last + 2)
	}
	header, inTable := t.headerOver(f.Figure.Start)
	switch {
	case t.at(before).IsContent() && !t.at(before).IsVerb() && column.Has(t.at(before).Sense):
		return true
	case l.Numbers[0].Unit.Known() && l.Numbers[0].Unit == f.Figure.Unit && f.Figure.Unit.Dimension() == units.Length:
		return true // a race
	case inTable:
		return header.Column == 0 || t.blockHas(header, column.Has)
	case column.Kind == evidence.Key:
		return after.IsContent() && (column.Has(after.Sense) || after.Is(language.Grade)) && !after.IsPlural() && f.Figure.Side() == 0
	}
	bucket := len(l.Numbers) > 1 || l.Numbers[0].Qualifier != numeral.Exact
	if bucket {
		return len(l.Numbers) > 1 || f.Figure.Side() != 0
	}
	return len(l.Text) >= 3 && l.Text == f.Figure.Text
}

func (t *text) blockHas(b prose.Block, test func(language.Sense) bool) bool {
	return slices.ContainsFunc(t.tokens[t.tokenAt(b.Start):t.tokenAt(b.End)], func(tok token) bool { return test(tok.Sense) })
}

// has reports whether the text has some tokens, in a run.
func (t *text) has(run []token) bool {
	for i := 0; i+len(run) <= len(t.tokens); i++ {
		if slices.EqualFunc(t.tokens[i:i+len(run)], run, func(a, b token) bool { return a.Text == b.Text }) {
			return true
		}
	}
	return false
}

// joinLists makes one mention of "A, B and C", and of "from May to July".
func (t *text) joinLists() {
	for i := 0; i < len(t.tokens); i++ {
		m := t.tokens[i].mention
		if m == nil {
			continue
		}
		if whole := t.stretchFrom(m); whole != nil {
			m = whole
		} else if whole := t.listFrom(m); whole != nil {
			m = whole
		}
		t.add(m, "")
		if m.role, i = t.roleAt(m.first), m.last; t.isUnsetFlag(m) || t.isDeniedState(m) {
			m.role = except
		}
	}
}

func (t *text) listFrom(m *mention) *mention {
	parts, closed := []*mention{m}, 0
	for {
		at := t.skip(parts[len(parts)-1].last+1, 1, language.Generic)
		gap := at
		if t.at(at).Spells(",", "/") {
			at++
		}
		coordinated := t.at(at).Is(language.Coordinator) || t.at(gap).Text == "/"
		at = t.skip(at, 1, language.Coordinator, language.Determiner)
		next := t.at(at).mention
		if at == gap || next == nil || !areAlike(m, next) {
			break
		}
		if coordinated && len(parts) == 1 && (t.at(gap).Text == "," || t.startsNewClause(m, next)) {
			break
		}
		if parts = append(parts, next); coordinated {
			closed = len(parts)
			break
		}
	}
	if closed == 0 {
		return nil
	}
	proper := m.proper || t.startsLine(m.first) && parts[1].proper // the capital of "Delta and United" is no accident
	return &mention{first: m.first, last: parts[closed-1].last, parts: parts, proper: proper, lower: m.lower, stranger: m.stranger}
}

func areAlike(a, b *mention) bool {
	x, y := a.names()[0], b.names()[0]
	return x.Rivals(y) || !x.IsTime() && !y.IsTime() && (x.Labels == nil || y.Labels == nil)
}

// startsNewClause tells "$5 in May and June had $6" from "in May and June".
func (t *text) startsNewClause(m, next *mention) bool {
	follows := t.at(t.skip(next.last+1, 1, language.Copula, language.Verb))
	owned := false
	for i := m.first - 1; i > m.first-6 && !owned && !t.at(i).Spells("\n", "."); i-- {
		owned = t.at(i).figure != nil && t.at(i).figure.Exempt == ""
	}
	return owned && (follows.figure != nil || follows.Spells("'s", "("))
}

// roleAt returns the role that the words before a token give a mention there.
func (t *text) roleAt(first int) role {
	at := first - 1
	if t.at(at).Text == "-" && !t.at(at).Spaced {
		at--
	}
	for n := 0; n < 4 && !t.at(at).Is(language.Versus, language.Except); n++ {
		if tok := t.at(at); !tok.Is(language.Determiner, language.Indefinite) && !tok.Spells("of", "in", "for", "at", "on", "to", "what", "one") {
			break
		}
		at--
	}
	if verb := t.findLast(at-3, at, language.Outdo); verb >= 0 && t.phraseEnd(verb+1) > first && t.at(verb).IsPast() {
		return against // "defeated Democratic nominee Thomson"
	}
	switch before := t.at(at); {
	case before.does(language.Except):
		return except
	case before.Text == "but" && at == first-1 && t.find(at-4, at, language.Every) >= 0:
		return except
	case before.Spells("up", "down") && t.at(at+1).Text == "on" && t.at(at-1).Is(language.Copula):
		return against
	case before.Text == "including":
		return aside
	case before.does(language.Versus):
		return against
	case before.does(language.Outdo, language.Trail) && !t.at(at+1).Is(language.Preposition):
		return against
	case before.figure != nil && before.figure.Figure.Form == numeral.Multiple && !t.at(at+1).Spells("in", "for", "at", "on"):
		return against
	case before.Text == "over" && t.at(at-1).figure != nil, before.Text == "times":
		return against
	}
	return subject
}

// isThing reports whether a word names what the rows are made from, as "bikes" does beside the label E-bike.
func (t *text) isThing(s language.Sense) bool {
	return slices.ContainsFunc(t.index.Results, func(table *evidence.Table) bool { return table.Things.Has(s) })
}

// isUnsetFlag finds "not at fault" and "out-of-warranty", where the rows are grouped by such a flag.
func (t *text) isUnsetFlag(m *mention) bool {
	at, labels := m.first-1, m.names()[0].Labels
	for t.at(at).Text == "-" || t.at(at).Is(language.Preposition) && t.at(at).Text != "out" {
		at--
	}
	before := t.at(at)
	return len(labels) > 0 && labels[0].Flag && (before.Is(language.Negation) || before.Text == "out")
}

// isDeniedState finds the label of "493 have not been resolved", and of "unresolved".
func (t *text) isDeniedState(m *mention) bool {
	before := t.at(t.skip(m.first-1, -1, language.Copula))
	counted := t.findFigure(m.first-8, m.first) != nil
	return m.undone || m.lower && m.first == m.last && t.at(m.first).Is(language.State) && before.Spells("not", "'t") && counted
}

// undoneAt finds a word that denies a label: "unresolved", where rows are resolved.
func (t *text) undoneAt(i int) *mention {
	stem := t.withoutUn(*t.at(i))
	if stem == nil {
		return nil
	}
	match := t.index.Match(stem)
	if !match.Whole || !match.Exact || match.Labels[0].Cells == nil {
		return nil
	}
	return &mention{first: i, last: i, proper: true, undone: true, name: &evidence.Name{Text: stem[0].Text, Labels: match.Labels}}
}
