package render

import (
	"slices"
	"sort"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// Safe is Markdown with no HTML, comment, image or unchecked text, and no address that was not allowed.
type Safe struct {
	Text string

	// kept is how much of the draft starts Text unchanged, and moves map the rest.
	kept  int
	moves []move
	// whole lists the code and links of Text, of which a part would be other markup.
	whole []Span
}

// A move pairs a stretch of the draft with what was written for it: byte for byte if they are as long.
type move struct{ from, to Span }

func (m move) verbatim() bool { return m.from.End-m.from.Start == m.to.End-m.to.Start }

// Markdown makes a draft safe. Most drafts are safe as they stand. From the first
// block that is not, the text that a reader would see is written out afresh.
func Markdown(draft string, allowed func(address string) bool) Safe {
	doc := prose.Read(draft)
	removed := forbiddenAddresses(doc, allowed)
	unsafe := firstUnsafe(draft, doc)
	if len(removed) > 0 {
		start, _ := doc.Source(removed[0].Start, removed[0].End)
		unsafe = min(unsafe, start)
	}
	if unsafe == len(draft) {
		return Safe{Text: draft, kept: len(draft), whole: InlineCode(draft, doc)}
	}
	block, kept := lastBreak(draft, doc, unsafe)
	w := newWriter(doc, removed, allowed)
	w.out = []byte(draft[:kept])
	w.blocks(block)
	// The parser may put a table before the heading above it.
	slices.SortStableFunc(w.moves, func(a, b move) int { return a.from.Start - b.from.Start })
	keptCode := slices.DeleteFunc(InlineCode(draft, doc), func(code Span) bool { return code.Start >= kept })
	return Safe{string(w.out), kept, w.moves, append(keptCode, w.whole...)}
}

// InlineCode finds the inline code of some Markdown, with its backticks.
func InlineCode(markdown string, doc *prose.Doc) []Span {
	spans := make([]Span, len(doc.Code))
	for i, code := range doc.Code {
		start, end := doc.Source(code.Start, code.End)
		spans[i].Start = len(strings.TrimRight(strings.TrimRight(markdown[:start], " \t\r\n>"), "`"))
		spans[i].End = len(markdown) - len(strings.TrimLeft(strings.TrimLeft(markdown[end:], " \t\r\n>"), "`"))
	}
	return spans
}

// lastBreak finds the last block before an offset that starts afresh after a
// blank line, and where that line ends. What comes before it stands on its own.
func lastBreak(draft string, doc *prose.Doc, before int) (block, offset int) {
	for i, b := range doc.Blocks {
		continues := b.Parent >= 0 || b.Aside || b.Column > 0 || b.Row > 0 || i > 0 && doc.Blocks[i-1].Kind == prose.Marker
		if continues || b.Kind == prose.CodeBlock || b.Start == b.End {
			continue
		}
		start, _ := doc.Source(b.Start, b.End)
		line := strings.LastIndexByte(draft[:start], '\n') + 1
		if line > before {
			break
		}
		if line > offset && draft[line] > ' ' && endsInBlankLine(draft[:line]) {
			block, offset = i, line
		}
		if start > before {
			break
		}
	}
	return block, offset
}

func endsInBlankLine(text string) bool {
	return strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, "\n\r\n")
}

// Place returns where a span of the draft lies in Text. It is empty if that text was dropped.
func (s Safe) Place(in Span) Span {
	if in.End <= s.kept {
		return in
	}
	end := s.endOf(in.End)
	if in.Start < s.kept {
		return Span{Start: in.Start, End: end}
	}
	return Span{Start: min(s.startOf(in.Start), end), End: end}
}

// startOf finds the first text that was written for the draft from an offset on.
func (s Safe) startOf(at int) int {
	i := sort.Search(len(s.moves), func(i int) bool { return s.moves[i].from.End > at })
	if i == len(s.moves) {
		return len(s.Text)
	}
	if m := s.moves[i]; m.verbatim() && at > m.from.Start {
		return m.to.Start + at - m.from.Start
	}
	return s.moves[i].to.Start
}

// endOf finds the end of the last text that was written for the draft before an offset.
func (s Safe) endOf(at int) int {
	i := sort.Search(len(s.moves), func(i int) bool { return s.moves[i].from.Start >= at })
	if i == 0 {
		return s.kept
	}
	if m := s.moves[i-1]; m.verbatim() && at < m.from.End {
		return m.to.Start + at - m.from.Start
	}
	return s.moves[i-1].to.End
}

// Cut returns how much of Text stands for the draft up to an offset. That much is safe to show on its own.
func (s Safe) Cut(at int) int {
	cut := at
	if at > s.kept {
		cut = s.endOf(at)
		closing, _, _ := strings.Cut(s.Text[cut:max(cut, s.startOf(at))], "\n")
		cut += len(closing)
	}
	if i := slices.IndexFunc(s.whole, func(w Span) bool { return w.Start < cut && cut < w.End }); i >= 0 {
		return s.whole[i].Start
	}
	return cut
}

// Literal writes text as one line of Markdown that shows it, less any address that is not allowed.
func Literal(text string, allowed func(address string) bool) string {
	text = OneLine(text)
	doc := &prose.Doc{Text: text, Blocks: []prose.Block{{End: len(text), Parent: -1}}}
	w := newWriter(doc, forbiddenAddresses(doc, allowed), allowed)
	w.blocks(0)
	return string(w.out)
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// OneLine puts a space for each line break.
func OneLine(text string) string { return lineBreaks.Replace(text) }

// Code writes text as inline code.
func Code(text string) string {
	text = strings.Map(inert, OneLine(text))
	open, closing := codeMarks(text)
	return open + text + closing
}

func codeMarks(code string) (open, closing string) {
	fence := fenceFor(code, 1)
	if len(fence) > 1 || strings.TrimSpace(code) != code {
		return fence + " ", " " + fence
	}
	return fence, fence
}

// Fence returns the backticks that can enclose a block of code.
func Fence(code string) string { return fenceFor(code, 3) }

// fenceFor returns more backticks than code has in a row.
func fenceFor(code string, least int) string {
	run := 0
	for _, r := range code {
		if r == '`' {
			run++
			least = max(least, run+1)
		} else if inert(r) >= 0 {
			run = 0
		}
	}
	return strings.Repeat("`", least)
}
