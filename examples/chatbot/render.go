package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/readback"
)

// progress shows a turn's tool calls and results.
type progress struct {
	screen screen
	turn   *readback.Turn
	// shown has the ids of the results that need no line.
	shown map[string]bool
}

func newProgress(s screen, turn *readback.Turn) progress {
	p := progress{s, turn, map[string]bool{}}
	for _, carried := range turn.Results() {
		p.shown[carried.ID] = true
	}
	return p
}

func (p progress) show(u readback.Update) {
	switch {
	case u.Kind == readback.ToolCallUpdate:
		p.screen.line(dim, "  call "+u.Tool)
	case u.Kind == readback.ToolResultUpdate && u.Failed:
		p.screen.line(dim, "    declined")
	case u.Kind == readback.WithheldUpdate:
		p.screen.line(yellow, "  text withheld: it failed the check")
	}
	for _, preview := range u.Previews {
		if p.shown[preview.Result] = true; preview.Columns != nil {
			p.screen.line(dim, "    "+size(preview.Result, preview.Len, preview.Cut))
		}
	}
}

// finish lists what the floor read, which it does in Go and not through tools.
func (p progress) finish() {
	for _, r := range p.turn.Results() {
		if !p.shown[r.ID] {
			p.screen.line(dim, "  call "+cmp.Or(r.Recipe().Name, string(r.Recipe().Kind)))
			p.screen.line(dim, "    "+size(r.ID, r.Len(), r.Cut))
		}
	}
}

func size(id string, rows int, cut bool) string {
	text := fmt.Sprintf("%s: %d row", id, rows)
	if rows != 1 {
		text += "s"
	}
	if cut {
		text += ", cut"
	}
	return text
}

func (s screen) answer(a readback.Answer) {
	s.line(plain, "")
	cited := s.marked(a.Plain(), a.Findings()) // Plain is exactly what the gate read
	if len(a.Choices()) > 0 {
		s.line(plain, "\nReply with a name or its number:")
	}
	for i, choice := range a.Choices() {
		s.line(plain, fmt.Sprintf("  %d) %s", i+1, choice.Label))
	}
	s.line(plain, "")
	s.receipts(cited)
	verdict := strings.ReplaceAll(string(a.Outcome()), "_", " ")
	if a.Stamp() != readback.StampCannotVerify && !a.Checked() {
		verdict = "nothing to check"
	} else if a.Stamp() == readback.StampAssumption {
		verdict += " on an assumption"
	}
	s.line(bold, verdict+", written by "+a.Author())
}

// marked writes the text with a mark after each number that has a receipt, and returns those.
func (s screen) marked(text string, findings []readback.Finding) (cited []readback.Finding) {
	for _, f := range findings {
		if f.Receipt != nil {
			cited = append(cited, f)
		}
		start := locate(text, f.Text)
		if start < 0 {
			continue // markup split it: it has a receipt, but no mark
		}
		s.write(plain, text[:start])
		if text = text[start+len(f.Text):]; f.Receipt == nil {
			s.write(plain, f.Text)
			continue
		}
		s.write(green, f.Text)
		s.write(dim, fmt.Sprintf(" [%d]", len(cited)))
	}
	s.line(plain, text)
	return cited
}

// locate finds a number that is no part of a longer number or word.
func locate(text, number string) int {
	for from := 0; number != ""; {
		i := strings.Index(text[from:], number)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(number)
		if !joined(text[:start], number) && !joined(number, text[end:]) {
			return start
		}
		from = start + 1
	}
	return -1
}

func joined(left, right string) bool {
	a, _ := utf8.DecodeLastRuneInString(left)
	b, _ := utf8.DecodeRuneInString(right)
	return unicode.IsDigit(a) && unicode.IsDigit(b) || unicode.IsLetter(a) && unicode.IsLetter(b)
}

func (s screen) receipts(cited []readback.Finding) {
	var sources []readback.Source
	for i, f := range cited {
		r := f.Receipt
		s.line(dim, strings.TrimRight(fmt.Sprintf("  [%d] %s = %s %s", i+1, oneLine(r.From), r.Value, r.Unit), " "))
		for _, source := range r.Sources {
			if !slices.ContainsFunc(sources, func(seen readback.Source) bool { return seen.Result == source.Result }) {
				sources = append(sources, source)
			}
		}
	}
	for _, source := range sources {
		s.line(dim, "  "+source.Result+": "+oneLine(cmp.Or(source.SQL, source.Title)))
		s.detail("with", strings.Join(source.Args, ", "))
		s.detail("scope", strings.Join(source.Scope, "; "))
		s.detail("warning", strings.Join(source.Warnings, " "))
	}
}

func (s screen) detail(label, text string) {
	if text != "" {
		s.line(dim, "      "+label+": "+oneLine(text))
	}
}

// oneLine keeps a model's statement from posing as a line of the answer.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
