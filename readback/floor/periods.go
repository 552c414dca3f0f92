package floor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
)

// A span is a period as a question gives it. It may lack a year.
type span struct {
	period.Period
	// step is its grain, or that of the periods that a range was given by. It may be "".
	step    period.Grain
	isRange bool
	// open is before, after, to, since or onward where the data decides the other end.
	open kind
}

// grain is "" unless s is a single day, week, month, quarter or year.
func (s span) grain() period.Grain {
	if s.isRange || s.open != unknown {
		return ""
	}
	return s.step
}

// A dating is a period at its place in a question, in bytes.
type dating struct {
	span
	start, end int
}

// datings finds the periods of a question, in which a month needs no capital.
func datings(text string, calendar period.Calendar) (found []dating) {
	list := words.Split(text)
	for i, w := range list {
		isVerb := w.Text == "may" && (i == 0 || !slices.Contains(beforeMay, list[i-1].Text))
		if period.MonthNamed(w.Text) > 0 && !isMonth(w.Text) {
			list[i].Kind = words.Mark // in an English question, Julio and Mai are names
		}
		if w.Case == words.Lower && (!isVerb || i+1 < len(list) && list[i+1].Kind == words.Digits) {
			list[i].Case = words.Title
		}
	}
	for _, m := range calendar.Find(list) {
		if p, ok := m.Likeliest(); ok {
			found = append(found, dating{span{Period: p, step: calendar.GrainOf(p)}, list[m.First].Start, list[m.Last].End})
		}
	}
	return found
}

// isMonth reports whether a folded word is a month's English name, or short for it.
func isMonth(word string) bool {
	m := period.MonthNamed(word)
	return m > 0 && strings.HasPrefix(strings.ToLower(time.Month(m).String()), word)
}

// periodAt returns the period that starts at a word, and its length in words. It
// takes in the words that only frame one: "the month of March", "Q1 of the year".
func (l *lexer) periodAt(at int) (span, int) {
	lead := at
	for slices.Contains(beforeYear, l.wordAt(lead)) {
		lead++
	}
	for _, first := range []int{at, l.afterFrame(lead)} {
		i := slices.IndexFunc(l.datings, func(d dating) bool { return first < len(l.words) && d.start == l.words[first].Start })
		if i < 0 {
			continue
		}
		end := first + l.wordsUntil(first, l.datings[i].end)
		if !l.datings[i].HasYear() && slices.Equal(l.texts[end:min(end+3, len(l.texts))], []string{"of", "the", "year"}) {
			end += 3
		}
		return l.datings[i].span, end - at
	}
	isWholeYear := lead > at && l.wordAt(lead) == "year" && l.wordAt(lead+1) != "with"
	if isWholeYear && slices.Contains(duringWords, l.wordAt(at-1)) {
		return span{Period: period.Years(0, 0), step: period.Yearly}, lead + 1 - at
	}
	return span{}, 0
}

// afterFrame returns the word after "year" or "month of", or the end if neither stands there.
func (l *lexer) afterFrame(at int) int {
	switch {
	case l.wordAt(at) == "year" && len(l.wordAt(at+1)) == len("2026"):
		return at + 1
	case l.wordAt(at) == "month" && l.wordAt(at+1) == "of" && isMonth(l.wordAt(at+2)):
		return at + 2
	}
	return len(l.words)
}

// shareYear gives the periods that lack a year the one that the question names.
// A year that stood alone has then done its job, and is dropped.
func shareYear(tokens []token) ([]token, error) {
	var years []int
	lacking, fiscal := false, false
	for _, t := range tokens {
		if t.kind == when && t.period.HasYear() {
			years = append(years, t.period.From.Year, t.period.To.Year)
			fiscal = fiscal || strings.Contains(t.folded, "fy") || strings.Contains(t.folded, "fiscal")
		}
		lacking = lacking || t.kind == when && !t.period.HasYear()
	}
	if years = slices.Compact(years); !lacking || len(years) == 0 {
		return tokens, nil
	}
	if len(years) > 1 || fiscal {
		return nil, errWhichYear
	}
	var kept []token
	hasPart := slices.ContainsFunc(tokens, func(t token) bool { return t.kind == when && t.period.step != period.Yearly })
	for i, t := range tokens {
		if t.kind == when && t.period.step == period.Yearly && hasPart {
			// "March vs 2024" and "March and 2024" set the month against the year.
			if isAt(tokens, i-1, versus, and, or, to) || isAt(tokens, i+1, versus, and, or, to) {
				return nil, errShape
			}
			continue
		}
		t.period.Period = t.period.In(years[0])
		kept = append(kept, t)
	}
	return kept, nil
}

// joinRanges makes one period of "January to March", "between Q1 and Q3", "since June" and "by March".
func joinRanges(tokens []token, today period.Period) ([]token, error) {
	compares := has(tokens, compare, versus)
	var out []token
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		// opener is the word before, which the period takes in.
		opener := isAt(out, len(out)-1, from, between, since)
		isRange := isAt(tokens, i+1, to) && (opener || !compares) || isAt(tokens, i+1, and) && isAt(tokens, i-1, between) && !compares
		switch {
		case t.kind != when:
			opener = false
		case isRange && isAt(tokens, i+2, when):
			i += 2
			t.period = t.period.until(tokens[i].period)
		case isAt(tokens, i-1, since) && t.period.HasYear():
			t.period = t.period.until(span{Period: today})
		case isAt(tokens, i-1, before, after, since):
			t.period.open, opener = tokens[i-1].kind, true
		case isAt(tokens, i+1, onward):
			t.period.open, i = onward, i+1
		case isDeadline(tokens, i):
			t.period.open, opener = to, true
		case isAt(tokens, i-1, from), isAt(tokens, i-1, to) && !compares:
			return nil, errShape // "from March" may or may not leave an end open
		default:
			opener = false
		}
		if t.kind == when && t.period.Start().After(t.period.End()) {
			return nil, errWhichYear
		}
		if opener {
			out = out[:len(out)-1]
		}
		out = append(out, t)
	}
	isOpen := func(t token) bool { return t.period.open != unknown }
	if i := slices.IndexFunc(out, isOpen); i >= 0 && (has(out[:i], when) || has(out[i+1:], when)) {
		return nil, errShape
	}
	return out, nil
}

// isDeadline tells "closes by March" from "top reps by March revenue".
func isDeadline(tokens []token, i int) bool {
	return i > 0 && slices.Contains(deadlines, tokens[i-1].folded) && !isAt(tokens, i+1, word, howMany)
}

func (s span) until(end span) span {
	if s.To, s.isRange = end.To, true; s.step != end.step {
		s.step = ""
	}
	return s
}

// within closes an open span at the ends of the data. It reports whether any day is left.
func (s span) within(data, today period.Period) (span, bool) {
	switch s.open { //nolint:exhaustive // no other kind leaves an end open
	case unknown:
		return s, true
	case before:
		s.Period = s.Preceding()
	case after:
		s.Period = s.Following()
	case to:
		s.From = data.From
	case since:
		s.To = today.To
	case onward:
		s.To = data.To
	}
	p := s.Meet(data)
	return span{Period: p, isRange: true}, !p.Start().After(p.End())
}

// trendGrain returns the grain in which to show how a figure moved during s, or "" if it is too short for that.
func (s span) trendGrain() period.Grain {
	const twoMonths = 62
	switch g := s.grain(); {
	case g == period.Daily, g == period.Monthly:
		return ""
	case s.isRange && s.step != "":
		return s.step
	case s.open == unknown && !s.IsMonths() && s.Start().AddDate(0, 0, twoMonths).After(s.End()):
		return period.Daily
	}
	return period.Monthly
}

// fillInYear finds the year of "July": the only one in which the data has a July.
// It also finds the open end of "before July".
func (s *session) fillInYear(ctx context.Context, p *plan) error {
	if !p.topic.isDated() || len(p.periods) == 0 || p.periods[0].HasYear() && p.periods[0].open == unknown {
		return nil
	}
	months, err := s.call(ctx, *p, map[string]any{"by": "month"})
	if err != nil {
		return err
	}
	var years []int
	var data period.Period
	for _, row := range months.rows {
		if month, ok := s.calendar.Parse(row[months.column("month")].String()); ok {
			data = cmp.Or(data, month).Hull(month)
			if slices.ContainsFunc(p.periods, func(asked span) bool { return asked.Overlaps(month) }) {
				years = append(years, month.From.Year)
			}
		}
	}
	if years = slices.Compact(years); p.periods[0].HasYear() {
		years = []int{p.periods[0].From.Year}
	}
	outside := unanswerable("The " + p.topic.Label + " has no rows in that period, so I cannot say.")
	switch {
	case len(years) > 1 || months.Cut:
		return errWhichYear
	case len(years) == 0:
		return outside
	}
	p.periods = slices.Clone(p.periods)
	for i, asked := range p.periods {
		asked.Period = asked.In(years[0])
		var ok bool
		if p.periods[i], ok = asked.within(data, s.calendar.Today()); !ok {
			return outside
		}
	}
	return p.settlePeriods()
}

// settlePeriods fits the plan's periods to what its dataset can be cut by.
func (p *plan) settlePeriods() error {
	t := p.topic
	if !t.isDated() && !p.isWithin(t.dataset.Period) {
		return declined("I cannot give " + t.Label + " for that period.")
	}
	if t.dataset.Year == "" {
		return nil
	}
	p.periods = slices.Clone(p.periods)
	for i, asked := range p.periods {
		var ok bool
		if p.periods[i].Period, ok = p.calendar.InMonths(asked.Period); !ok {
			return declined("I can give " + t.Label + " only for whole months.")
		}
	}
	return nil
}

// isWithin reports whether the question asks about no period, or about this one.
// A catalog that lists "today" among a dataset's words says that its rows are as they stand now.
func (p *plan) isWithin(only string) bool {
	if len(p.periods) != 1 || p.periods[0].open != unknown {
		return len(p.periods) == 0
	}
	asked := p.periods[0].Period
	fixed, ok := p.calendar.Parse(only)
	return ok && p.calendar.Means(asked.In(fixed.From.Year), fixed) || asked == p.calendar.Today() && p.topic.isNeutralWord("today")
}

// unlikePeriods returns what an answer assumes by setting figures of unlike periods side by side.
func unlikePeriods(p plan, all []plan) (assumptions []string) {
	today := p.calendar.Today()
	if i := slices.IndexFunc(p.by, isGrain); i >= 0 && slices.ContainsFunc(p.periods, func(s span) bool { return s.HasYear() && s.Contains(today) }) {
		if current := p.calendar.Around(period.Grain(p.by[i]), today); current.To != today.To {
			assumptions = append(assumptions, "Today is "+today.String()+", so "+p.calendar.Words(current)+
				" is not over, and is not like for like with a whole "+spaced(p.by[i])+".")
		}
	}
	var covered, periods []string
	for _, other := range all {
		if when := other.during(); when != "" {
			covered, periods = append(covered, other.topic.Label+when), append(periods, when)
		}
	}
	if len(slices.Compact(periods)) > 1 {
		assumptions = append(assumptions, "The figures cover different periods: "+join(covered, "and")+".")
	}
	return assumptions
}
