package render

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/prose"
)

// Shown is the text that a reader sees of some Markdown, to be searched.
type Shown struct {
	Text string

	markdown string
	doc      *prose.Doc
	dropped  []int // for each byte that inert removes, the length of Text before it
}

// Show reads Markdown as a page shows it: a paragraph's lines are joined, and control characters are gone.
func Show(markdown string) Shown {
	s := Shown{markdown: markdown, doc: prose.Read(markdown)}
	if s.Text = s.doc.Text; !strings.ContainsFunc(s.Text, func(r rune) bool { return r == '\n' || inert(r) < 0 }) {
		return s
	}
	text := make([]byte, 0, len(s.Text))
	for i, b := range s.doc.Blocks {
		if i > 0 {
			text = append(text, '\n')
		}
		for rest := s.doc.Text[b.Start:b.End]; rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			switch {
			case inert(r) < 0:
				s.dropped = append(s.dropped, slices.Repeat([]int{len(text)}, size)...)
			case r == '\n' && b.Kind != prose.CodeBlock:
				text = append(text, ' ')
			default:
				text = append(text, rest[:size]...)
			}
			rest = rest[size:]
		}
	}
	s.Text = string(text)
	return s
}

// Source returns the Markdown that a span of Text stands for. Whatever replaces
// that must be followed by markup, to close emphasis that began earlier.
func (s Shown) Source(shown Span) (source Span, markup string) {
	shown.Start += sort.SearchInts(s.dropped, shown.Start+1)
	shown.End += sort.SearchInts(s.dropped, shown.End)
	source.Start, source.End = s.doc.Source(shown.Start, shown.End)

	// Delimiters lie between the characters. Those that pair up go with them.
	var unpaired []string
	for at := shown.Start + 1; at < shown.End; at++ {
		_, from := s.doc.Source(at-1, at)
		to, _ := s.doc.Source(at, at+1)
		switch run, last := s.markdown[from:max(from, to)], len(unpaired)-1; {
		case run == "" || strings.Trim(run, "*_~`") != "":
		case last >= 0 && unpaired[last] == run:
			unpaired = unpaired[:last]
		default:
			unpaired = append(unpaired, run)
		}
	}
	for _, run := range unpaired {
		switch {
		case strings.HasSuffix(s.markdown[:source.Start], run):
			source.Start -= len(run)
		case strings.HasPrefix(s.markdown[source.End:], run):
			source.End += len(run)
		default:
			markup += run
		}
	}
	return source, markup
}
