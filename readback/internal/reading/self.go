package reading

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// excuseSelf exempts what an answer says of itself: its numbering, notes, result ids and statements.
func (t *text) excuseSelf() {
	t.excuseStatements()
	notes, counters := 0, map[string]int{}
	for _, f := range t.figures {
		n, whole := f.Figure.Value.Int64()
		if f.Exempt != "" && f.Exempt != statement.Idiom || !whole || f.Figure.Form == numeral.Malformed {
			continue
		}
		switch style := t.numbering(f); {
		case within(t.doc.Notes, f.Figure.Start):
			if n <= int64(max(len(t.index.Results), notes+1)) {
				f.Exempt, notes = statement.Self, max(notes, int(n))
			}
		case style != "":
			if n == 1 || n == int64(counters[style])+1 || style == "keycap" && n < 10 {
				f.Exempt, counters[style] = statement.Self, int(n)
			}
		case f.Figure.Glued && strings.HasPrefix(t.tokens[f.first].Text, "r") && t.isResultID(t.tokens[f.first].Text):
			last := f.first
			if t.at(last+1).Text == "[" && t.at(last+2).Kind == words.Digits && t.at(last+3).Text == "]" && len(t.at(last+2).Text) <= 3 {
				last += 3
			}
			t.excuseRun(f.first, last)
		}
	}
}

func within(spans []prose.Span, offset int) bool {
	at, _ := slices.BinarySearchFunc(spans, offset, func(s prose.Span, offset int) int { return s.End - offset - 1 })
	return at < len(spans) && spans[at].Start <= offset
}

func (t *text) isResultID(word string) bool {
	n, err := strconv.Atoi(word[1:])
	return err == nil && 1 <= n && n <= len(t.index.Results)
}

// numbering returns the style in which f numbers a part of the answer, or "".
func (t *text) numbering(f *figure) string {
	at := t.blockAt(f.Figure.Start)
	if at == len(t.doc.Blocks) || f.Figure.Unit.Known() || f.Figure.Scaled {
		return ""
	}
	block, before, after := t.doc.Blocks[at], t.at(f.first-1), t.at(f.last+1)
	opens := before.Text == "\n" || t.startsLine(f.first) && before.Text != ":"
	switch {
	case block.Kind == prose.Marker && at+1 < len(t.doc.Blocks):
		return "list " + strconv.Itoa(t.doc.Blocks[at+1].Level)
	case block.Kind == prose.Cell:
		header, _ := t.headerOver(f.Figure.Start)
		if title := strings.ToLower(t.doc.Text[header.Start:header.End]); block.Column == 0 &&
			slices.Contains([]string{"#", "no", "no.", "nr", "row", "rank", ""}, title) {
			return "table"
		}
	case f.Figure.Form == numeral.Ordinal && f.Figure.InWords && opens && after.Text == ",":
		return "words"
	case f.Figure.InWords:
	case opens && strings.Contains(t.doc.Text[f.Figure.Start:min(f.Figure.End+6, len(t.doc.Text))], "\u20e3"):
		return "keycap"
	case opens && (after.Spells(".", ")")) && t.at(f.last+2).Kind == words.Letters:
		return "line " + strconv.Itoa(block.Level)
	case after.Text == ")" && t.at(f.last+2).Kind == words.Letters && (t.opensPoint(f.first-1) || f.Figure.Is(1) && t.secondPointFollows(f)):
		return "inline"
	case before.Is(language.Part) && (t.startsLine(f.first-1) || before.Case != words.Lower):
		return before.Text
	}
	return ""
}

// opensPoint reports whether a point may start after a token: ": (1) this, and (2) that".
func (t *text) opensPoint(i int) bool {
	if t.at(i).Text == "(" {
		i--
	}
	return t.at(i).Spells(":", ";", ",", ".", "\n") || t.at(i).Is(language.Coordinator)
}

func (t *text) secondPointFollows(f *figure) bool {
	for i := f.last + 1; t.at(i).Text != "\n" && t.at(i).Text != "." && i < f.last+40; i++ {
		if t.at(i).Text == "2" && t.at(i+1).Text == ")" && t.opensPoint(i-1) {
			return true
		}
	}
	return false
}

// excuseStatements exempts a statement that ran, and in code a part of one that holds an operator or a keyword.
func (t *text) excuseStatements() {
	if !slices.ContainsFunc(t.tokens, func(tok token) bool { return tok.Text == "select" }) && len(t.doc.Code) == 0 {
		return
	}
	same := func(tok token, w words.Word) bool { return tok.Text == w.Text }
	for _, table := range t.index.Results {
		sql := slices.DeleteFunc(words.Split(strings.TrimRight(table.SQL, "; \n")), func(w words.Word) bool { return w.Text == "\n" })
		for i := 0; len(sql) > 0 && i < len(t.tokens); i++ {
			if last, ok := t.repeats(i, sql); ok {
				t.excuseRun(i, last)
				i = last
			}
		}
		for _, code := range t.doc.Code {
			first, end := t.tokenAt(code.Start), t.tokenAt(code.End)
			part := t.tokens[first:end]
			if len(part) < 2 || !slices.ContainsFunc(part, func(tok token) bool { return tok.Kind == words.Letters && tok.figure == nil }) {
				continue
			}
			for i := 0; i+len(part) <= len(sql); i++ {
				if slices.EqualFunc(part, sql[i:i+len(part)], same) && table.FoundRows() {
					t.excuseRun(first, end-1)
				}
			}
		}
	}
}

// repeats reports whether the text has the given words from a token on, however its lines are broken.
func (t *text) repeats(at int, list []words.Word) (last int, ok bool) {
	for i, w := range list {
		for i > 0 && at < len(t.tokens) && t.tokens[at].Text == "\n" {
			at++
		}
		if at == len(t.tokens) || t.tokens[at].Text != w.Text {
			return 0, false
		}
		at++
	}
	return at - 1, !t.goesOn(at-1) || t.at(at-1).figure == nil
}

// announcesList reports whether f is worded as the number of the answer's own points.
func (t *text) announcesList(f *figure) bool {
	noun, ok := t.countedNoun(f.last)
	if !ok || !f.Figure.IsPlain() {
		return false
	}
	if !t.at(noun).Is(language.Self) || t.isThing(t.at(noun).Sense) {
		// "in two periods:" announces a list, where "we have two stores:" counts stores.
		return t.at(noun+1).Spells(":") && t.at(f.first-1).Is(language.Preposition) && t.at(noun+2).Spells("\n")
	}
	// "Three points" may be a score.
	s := f.clause.sentence
	return t.at(noun).Text != "points" || t.at(s.end-1).Text == ":" || noun > f.last+1
}

// hasPoints reports whether as many points as f says follow a sentence: the items of the next
// list, or else at least so many clauses of prose.
func (t *text) hasPoints(s *sentence, f *figure) bool {
	count, _ := f.Figure.Value.Int64()
	blocks, n := t.doc.Blocks, int(count)
	for _, b := range blocks[min(s.block+1, len(blocks)):min(s.block+3, len(blocks))] {
		if b.Kind == prose.Item && b.Position == 1 {
			last := func(item prose.Block) bool {
				return item.Kind == prose.Item && item.List == b.List && item.Position >= n
			}
			at := slices.IndexFunc(blocks, last)
			n++
			return at >= 0 && !slices.ContainsFunc(blocks[at:], last)
		}
	}
	const most = 5
	points := 0
	for i := s.first; i < len(t.tokens) && points < n; i++ {
		tok := &t.tokens[i]
		if tok.clause != nil && tok.clause.first == i && i > s.first {
			points++
		}
	}
	return n <= most && points >= n
}

// excuseRun exempts the figures that lie wholly within some tokens.
func (t *text) excuseRun(first, last int) {
	for i := first; i <= last; i++ {
		if f := t.tokens[i].figure; f != nil && f.first >= first && f.last <= last {
			f.Exempt, f.Fault = statement.Self, statement.NoFault
		}
	}
}
