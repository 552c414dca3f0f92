package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

func (t *text) findTimes(split []language.Token) {
	list := make([]words.Word, len(split))
	for i, tok := range split {
		list[i] = tok.Word
	}
	for i, tok := range split {
		if last := i + 1 + count(t.at(i+1).Text == "-"); tok.Text == "all" && t.at(last).Text == "time" && (last > i+1 || !t.at(last+1).IsContent()) {
			t.add(&mention{first: i, last: last, proper: true, name: &evidence.Name{Text: t.quote(i, last), Periods: []period.Period{period.Always}}}, statement.Time)
		}
	}
	for _, found := range t.index.Calendar.Find(list) {
		if !t.standsAsTime(found) {
			continue
		}
		m := &mention{first: found.First, last: found.Last, proper: true, name: t.timeName(found)}
		lead := found.First - 1
		m.until = t.at(lead).Text == "until"
		if t.at(lead).Text == "of" && t.at(lead-1).Spells("start", "beginning") {
			lead -= 2
		}
		if since := t.findLast(lead-3, lead, language.Since); since >= 0 && t.at(lead).Spells("on", "in") && t.findFigure(since, lead) == nil && t.at(since+1).mention == nil && t.at(lead-1).IsContent() {
			lead = since // "since opening on"
		}
		if t.at(t.skip(lead, -1, language.Determiner)).Text == "since" && len(found.Readings) > 0 {
			m.onward = t.onwardFrom(m.name.Text, found.Readings[0])
		}
		t.add(m, statement.Time)
		t.addElided(list, found)
		// A time of day, or one in the name of a column, dates no figure.
		if len(found.Readings) == 0 || found.Relative && t.at(found.First).Spells("next", "coming") && found.Last > found.First+1 || t.at(found.First-1).Text == "_" {
			for i := m.first; i <= m.last; i++ {
				t.tokens[i].mention = nil
			}
		}
	}
}

func (t *text) timeName(found period.Mention) *evidence.Name {
	n := &evidence.Name{Text: t.quote(found.First, found.Last), Periods: found.Readings}
	before := t.at(t.skip(found.First-1, -1, language.Determiner))
	if before.Spells("before", "after") && len(n.Periods) > 0 {
		n.Outside = n.Periods[0]
	}
	switch {
	case len(n.Periods) == 0:
	case before.Is(language.Since):
		p := n.Periods[0]
		n.Periods = append(slices.Clone(n.Periods), p.Following().Hull(p), p.Following())
		slices.Reverse(n.Periods[:len(n.Periods)-1])
	case before.Is(language.Until), found.Relative && n.Periods[0].IsDay() && t.at(found.Last+1).Text == "'s":
		n.AsOf, n.Periods = true, append(slices.Clone(n.Periods), n.Periods[0].Preceding().Hull(n.Periods[0]))
	case t.at(found.First).Is(language.Until): // "as of the end of 2025"
		n.Periods = append(slices.Clone(n.Periods), period.Period{From: period.Always.From, To: n.Periods[0].To})
	}
	return n
}

// standsAsTime tells "in 2024" and "the 2024 season" from "closed 2024 deals".
func (t *text) standsAsTime(found period.Mention) bool {
	f, before := t.tokens[found.Last].figure, t.at(found.First-1)
	if f == nil {
		return true
	}
	if f.last > found.Last && f.Figure.Parts != nil && !f.Figure.Glued {
		return false // it ends in the middle of a figure
	}
	if !found.Bare {
		return true
	}
	if header := t.blockAt(f.Figure.Start); t.kindOf(header) == prose.Cell && t.doc.Blocks[header].Row == 0 {
		return true // "2024 tonnes"
	}
	if f.first < found.First && t.tokens[f.first].Text != "-" || f.last > found.Last && before.Text != "in" {
		return false // it has a currency or a unit
	}
	known := t.question != nil && t.namesYear(found.Readings[0])
	_, counted := t.countedNoun(found.First)
	introduced := before.Is(language.Dating) && !t.at(found.First-2).Is(language.Total, language.Average, language.Up, language.Down)
	if header, ok := t.headerOver(f.Figure.Start); ok && header.Column > 0 && t.startsLine(found.First) {
		return known && !t.namesMeasure(header)
	}
	listed := t.at(t.skip(found.First-1, -1, language.Coordinator))
	if listed.Text == "," {
		listed = t.at(t.skip(found.First-1, -1, language.Coordinator) - 1)
	}
	switch {
	case listed != before && listed.mention != nil && listed.figure != nil:
		return true // "1921, 1931 and 1946"
	case t.question == nil:
		return !counted || introduced || before.Is(language.Determiner)
	case counted:
		describes := before.IsPast() && t.at(found.First-2).Is(language.Preposition) // "on completed 2025 stays"
		return known && (!before.IsVerb() || describes) && !before.Spells("with", "and") && (f.Figure.Qualifier == numeral.Exact || introduced)
	case before.IsVerb() || before.Spells(":", "=", "at", "with"), f.Figure.Qualifier != numeral.Exact && !introduced:
		return known
	case before.Spells("of", "to", "by", "from", "and"):
		return known || before.Text == "of" && t.at(found.First-2).Spells("start", "beginning", "middle", "rest")
	}
	return true
}

// knownTimes returns every time that the question, the statements or the evidence name.
func (t *text) knownTimes() []period.Period {
	times := slices.Clip(t.index.Times())
	for i, tok := range t.question.tokens {
		if m := tok.mention; m != nil && m.first == i {
			for _, n := range m.names() {
				times = append(times, n.Periods...)
			}
		}
	}
	return times
}

func (t *text) namesYear(year period.Period) bool {
	return slices.ContainsFunc(t.knownTimes(), func(p period.Period) bool {
		return p.From.Year == year.From.Year || p.To.Year == year.From.Year || p.HasYear() && p.Contains(year) && p.To.Year-p.From.Year < 50
	})
}

// allowsTime reports whether a time is within the range of the known ones. Where none is known, any is allowed.
func (t *text) allowsTime(p period.Period) bool {
	var hull period.Period
	for _, known := range t.knownTimes() {
		switch {
		case p.HasYear() && !known.HasYear():
		case known.Overlaps(p):
			return true
		case hull == period.Period{}:
			hull = known
		default:
			hull = hull.Hull(known)
		}
	}
	return hull == period.Period{} || hull.Overlaps(p)
}

// checkTime fails a time that dates a figure, and is none of the evidence's.
func (t *text) checkTime(f *figure) {
	m := t.at(f.first).mention
	if f.Exempt != statement.Time || m == nil || f.clause == nil {
		return
	}
	s := f.clause.sentence
	switch n := m.partAt(f.first).name; {
	case len(s.figures) == 0 && t.isOffer(s):
		f.Exempt = statement.Offer
	case len(s.figures) == 0 || s.classes.Has(language.Negation, language.Modal, language.Advice, language.Supposing):
	case n != nil && n.IsTime() && !slices.ContainsFunc(n.Periods, t.allowsTime):
		f.Exempt, f.Fault = "", statement.UnknownTime
	}
}

// stretchFrom joins the ends of "from May to July", "between 2023 and 2024" or "May–July".
func (t *text) stretchFrom(m *mention) *mention {
	link := t.at(m.last + 1)
	end := t.at(t.skip(m.last+2, 1, language.Determiner)).mention
	if end == nil || !m.isTime() || !end.isTime() {
		return nil
	}
	before := t.at(t.skip(m.first-1, -1, language.Determiner))
	opened := before.Is(language.From) || !before.Is(language.Preposition) || before.Spells("for", "during", "with") || before.Text == "in" && t.findFigure(m.first-3, m.first) == nil || t.at(end.last).figure != nil && m.name.Periods != nil && !m.name.Periods[0].HasYear() || link.Text != "to"
	between := link.Is(language.Coordinator) && before.Is(language.Between)
	if joined := link.Is(language.To) && opened || link.Text == "-" || between; !joined {
		return nil
	}
	from, to := m.name.Periods[0], end.name.Periods[0]
	if from.HasYear() && !to.HasYear() {
		to = to.In(from.From.Year)
	}
	name := &evidence.Name{Text: t.quote(m.first, end.last), Periods: []period.Period{from.Hull(to)}}
	return &mention{first: m.first, last: end.last, proper: true, name: name, parts: []*mention{m, end}}
}

func (t *text) isYear(f *figure) bool {
	n, _ := f.Figure.Value.Int64()
	_, counted := t.countedNoun(f.last)
	return f.Figure.IsPlain() && len(f.Figure.Text) == len("2024") && period.IsYear(int(n)) && !counted
}

// onwardFrom returns all the time from a period on. A month with no year is the last such that the evidence has.
func (t *text) onwardFrom(written string, p period.Period) *evidence.Name {
	year := 0
	for _, known := range t.index.Times() {
		if known.HasYear() && p.Contains(known) {
			year = max(year, known.From.Year)
		}
	}
	if p = p.In(year); !p.HasYear() {
		return nil
	}
	return &evidence.Name{Text: written, Periods: []period.Period{{From: p.From, To: period.Always.To}, {From: p.Following().From, To: period.Always.To}}}
}

// lengthFor returns the length of time that a figure is for: "$5 a year", "an annual $5".
func (t *text) lengthFor(f *figure) language.Sense {
	at := t.find(f.last+1, t.tailEnd(&f.anchor), language.Periodic)
	if at < 0 && len(f.clause.figures) == 1 {
		at = t.find(f.clause.first, f.clause.end, language.Periodic)
	}
	for ; at >= 0 && t.at(at).Is(language.Periodic); at++ {
		if length := t.index.Language.LengthOf(t.at(at).Token); length != "" {
			return length
		}
	}
	return ""
}

// addElided finds the quarters that are named by an ordinal alone: "the first and third quarters", "the second quarter beat the third".
func (t *text) addElided(list []words.Word, found period.Mention) {
	const farthest = 12
	isOrdinal := func(i int) bool { return t.at(i).figure != nil && t.at(i).figure.Figure.Form == numeral.Ordinal }
	if !isOrdinal(found.First) {
		return
	}
	for at := found.First - 2; at <= found.Last+farthest; at++ {
		listed := at == found.First-2 && t.at(at+1).Is(language.Coordinator)
		alone := at > found.Last && t.at(at-1).Is(language.Determiner) && !t.at(at+1).IsContent() && t.at(at+1).Text != "-"
		if !isOrdinal(at) || t.at(at).mention != nil || !listed && !alone {
			continue
		}
		if other := t.index.Calendar.Find(slices.Concat(list[at:at+1], list[found.First+1:found.Last+1])); len(other) == 1 && other[0].First == 0 {
			t.add(&mention{first: at, last: at, proper: true, name: &evidence.Name{Text: t.quote(at, at), Periods: other[0].Readings}}, statement.Time)
		}
	}
}
