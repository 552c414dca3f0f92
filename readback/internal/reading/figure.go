package reading

import (
	"slices"
	"sort"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// An anchor is the tokens that a statement is made by: a figure, or a word such as "highest".
type anchor struct {
	*statement.Statement
	// lead is the first token of a qualifier before it.
	lead, first, last int
	clause            *clause
	// against are the names that it is compared with.
	against []*mention
}

// A figure is the anchor of a number.
type figure struct {
	anchor
	// lower and upper are the other end of its range.
	lower, upper *figure
	// marked is set by {?}.
	marked bool
}

func (t *text) findFigures(numbers []numeral.Number) {
	for len(numbers) > 0 {
		n := t.compoundLength(numbers)
		written := &statement.Figure{Number: numbers[0]}
		if n > 1 {
			written.Parts, written.End, written.Range = numbers[:n], numbers[n-1].End, numeral.NoRange
		}
		numbers = numbers[n:]
		f := &figure{anchor: anchor{Statement: &statement.Statement{Figure: written}}}
		f.first = min(t.tokenAt(written.Start), len(t.tokens)-1)
		f.lead, f.last = min(t.tokenAt(written.Lead), f.first), max(f.first, min(t.tokenAt(written.End-1), len(t.tokens)-1))
		t.reword(f)
		written.Text = t.doc.Text[written.Start:written.End]
		if written.Form == numeral.Malformed {
			f.Fault = statement.Malformed
		}
		for i := f.lead; i <= f.last; i++ {
			if t.tokens[i].qualifies = i < f.first; i >= f.first {
				t.tokens[i].figure = f
			}
		}
		if last := len(t.figures) - 1; written.Range == numeral.RangeTo && last >= 0 && t.figures[last].Figure.Range == numeral.RangeFrom {
			t.figures[last].upper, f.lower = f, t.figures[last]
		}
		t.figures = append(t.figures, f)
	}
}

// reword settles what the words beside a number leave in doubt.
func (t *text) reword(f *figure) {
	n, lead := f.Figure, t.at(f.lead)
	n.Ledger = n.Sign == numeral.Parenthesized && t.at(f.first-2).Text == "\n" && t.at(f.last+2).Text == "\n"
	n.Place = t.at(f.first-1).Spells("#", "number") || t.at(f.first-2).Text == "no"
	n.Rate = n.Form == numeral.Digits && n.Unit.Dimension() == units.Share && slices.ContainsFunc(t.tokens[f.first:f.last], func(tok token) bool { return tok.IsPlural() })
	if n.Form == numeral.Digits && !n.Unit.Known() && t.at(f.last+1).Text == "times" && t.isPossessive(f.last+2) {
		f.last++ // "four times East's"
		n.Form, n.Unit, n.End = numeral.Multiple, units.Ratio, t.tokens[f.last].End
	}
	if t.at(f.last).Spells("twice", "thrice") && t.isPossessive(f.last+1) {
		n.Form, n.Unit = numeral.Multiple, units.Ratio
	}
	// "450 tickets over 52 agents" sets no bound.
	_, counts := t.countedNoun(f.last)
	before := t.findFigure(f.lead-4, f.lead)
	spread := lead.Text == "over" && counts && before != nil && (t.at(f.lead-1).IsPlural() || !before.Figure.IsPlain())
	spread = spread && (before.last >= f.lead-2 || t.at(f.lead-1).Text == ",")
	spread = spread || lead.Text == "over" && counts && t.at(f.lead-1).Text == "," && t.findFigure(f.lead-12, f.lead) != nil
	spread = spread || lead.Text == "over" && t.at(f.lead-1).Spells("spread", "split") || lead.Text == "up" && lead.Is(language.Total) // "adds up to 5"
	or := f.last + 1 + count(t.at(f.last+1).IsContent())                                                                               // "four stars or higher"
	switch {
	case n.Form == numeral.Multiple && t.at(f.last).Text == "halved" && n.Qualifier == numeral.Over:
		n.Qualifier = numeral.Under // "more than halved" leaves less than half
	case spread:
		n.Qualifier, f.lead = numeral.Exact, f.first
	case n.Qualifier == numeral.Exact && t.at(f.lead-1-count(t.at(f.lead-1).Text == "a")).Is(language.Passing):
		n.Qualifier = numeral.Over
	case n.Qualifier == numeral.Exact && t.at(f.last+1).Text == "and" && t.at(f.last+2).Text == "up" && t.at(f.last+3).Kind == words.Mark,
		n.Qualifier == numeral.Exact && t.at(or).Text == "or" && t.at(or+1).Is(language.More) && !t.at(or+2).IsContent():
		n.Qualifier = numeral.AtLeast
	}
	n.OfTotal = n.Side() != 0 && (t.at(or).Text == "in" && t.at(or+1).Is(language.Total) || t.at(f.lead-1).Spells("totalling", "totaling"))
}

func (t *text) isPossessive(name int) bool {
	for t.at(name).Case != words.Lower || t.at(name).Text == "-" {
		name++
	}
	return t.at(name).Spells("'s", "'")
}

// compoundLength returns how many of the numbers are joined by colons.
func (t *text) compoundLength(numbers []numeral.Number) int {
	joined := func(a, b numeral.Number) bool {
		return a.End <= b.Start && t.doc.Text[a.End:b.Start] == ":" && a.Form != numeral.Malformed && b.Form != numeral.Malformed
	}
	n := 1
	for n < len(numbers) && joined(numbers[n-1], numbers[n]) {
		n++
	}
	return n
}

// code returns the tokens of the unspaced word that f is part of: OPP-008.
func (t *text) code(f *figure) (first, last int) {
	joins := func(mark, beyond int) bool {
		touching := !t.at(mark).Spaced && !t.at(mark+1).Spaced
		return touching && t.at(mark).Spells("-", "_", "/", ".") && t.at(beyond).Kind != words.Mark
	}
	const longest = 16
	first, last = f.first, f.last
	for f.first-first < longest && joins(first-1, first-2) {
		first -= 2
	}
	for last-f.last < longest && joins(last+1, last+2) {
		last += 2
	}
	return first, last
}

// countedNoun returns the plural that follows a token, after at most two adjectives.
func (t *text) countedNoun(last int) (int, bool) {
	for i := last + 1; i <= last+3 && t.at(i).IsContent() && t.at(i).Case == words.Lower; i++ {
		if t.at(i).IsPlural() {
			return i, true
		}
	}
	return 0, false
}

// place sets a figure's span in the answer. A date, a name or a code is one span, however many numbers it has.
func (t *text) place(f *figure) {
	start, end := f.Figure.Start, f.Figure.End
	first, last := f.first, f.last
	if m := t.at(f.first).mention; m != nil && f.Exempt != "" {
		part := m.partAt(f.first)
		first, last = part.first, part.last
	} else if f.Figure.Glued && (f.Exempt != "" || f.Fault != statement.NoFault) {
		first, last = t.code(f)
	}
	if first != f.first || last != f.last || f.Figure.Glued && f.Exempt != "" {
		start, end = min(start, t.tokens[first].Start), max(end, t.tokens[last].End)
	}
	f.Start, f.End = t.doc.Source(start, end)
}

// attachCitations gives each citation to the figure before it. It returns a failing statement for each that has no figure.
func (t *text) attachCitations(citations citation.List) (broken []*statement.Statement) {
	for _, c := range citations {
		switch f := t.figureBefore(c.At); {
		case f == nil:
			broken = append(broken, t.stray(c)...)
		case c.Unclosed:
			f.Fault, f.Exempt = statement.BrokenCitation, ""
		case c.Proposal:
			if f.marked = true; f.lower != nil {
				f.lower.marked = true
			}
		case f.Claims != nil:
			f.Fault, f.Exempt = statement.StrayCitation, ""
		default:
			f.Claims = append(f.Claims, c.Formula)
		}
	}
	return broken
}

// stray fails a citation that follows no figure, since the reader would get a sentence with a hole.
// One that follows a statement in words, as in "sold the most{=max(r1.n)}", does no harm.
func (t *text) stray(c citation.Citation) []*statement.Statement {
	s := &statement.Statement{Start: c.At, End: c.At, Fault: statement.StrayCitation}
	next := sort.Search(len(t.tokens), func(i int) bool {
		start, _ := t.doc.Source(t.tokens[i].Start, t.tokens[i].End)
		return start >= c.At
	})
	if before := t.at(next - 1); before.IsWord() {
		s.Start, s.End = t.doc.Source(before.Start, before.End)
	}
	switch {
	case c.Unclosed:
		s.Fault = statement.BrokenCitation
	case c.Proposal, t.find(next-3, next, language.Most, language.Least, language.Majority) >= 0:
		return nil
	}
	return []*statement.Statement{s}
}

// figureBefore returns the figure that ends at an offset of the answer, or a unit or a noun before it.
func (t *text) figureBefore(offset int) *figure {
	const farthest = 4
	i, _ := slices.BinarySearchFunc(t.figures, offset, func(f *figure, offset int) int { return f.Start - offset })
	if i == 0 {
		return nil
	}
	f := t.figures[i-1]
	for next := f.last + 1; next < len(t.tokens); next++ {
		if start, _ := t.doc.Source(t.tokens[next].Start, t.tokens[next].End); start >= offset {
			break
		}
		if next > f.last+farthest || t.tokens[next].Text == "\n" {
			return nil
		}
	}
	return f
}

// attachClaims gives a stated claim to each figure that is written as its text is, and that cites none.
func (t *text) attachClaims(stated []claims.Claim) {
	if len(stated) == 0 {
		return
	}
	key := func(n numeral.Number) string { return n.Value.Abs().String() + " " + n.Unit.String() }
	formulas := map[string][]string{}
	for _, c := range stated {
		if numbers := numeral.Scan(c.Text, t.index.Locale); len(numbers) > 0 {
			formulas[key(numbers[0])] = append(formulas[key(numbers[0])], c.From)
		}
		formulas[c.Text] = append(formulas[c.Text], c.From)
	}
	for _, f := range t.figures {
		if f.Claims == nil {
			if f.Claims = formulas[f.Figure.Text]; f.Claims == nil {
				f.Claims = formulas[key(f.Figure.Number)]
			}
		}
	}
}
