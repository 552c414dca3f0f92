package render

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/prose"
)

// runes yields the characters of a span of the text, made inert.
func (w *writer) runes(of Span) iter.Seq2[Span, rune] {
	return func(yield func(Span, rune) bool) {
		for at := of.Start; at < of.End; {
			r, size := utf8.DecodeRuneInString(w.doc.Text[at:of.End])
			at += size
			if r = inert(r); r >= 0 && !yield(Span{Start: at - size, End: at}, r) {
				return
			}
		}
	}
}

// A delimited is emphasis or a link, as it is written.
type delimited struct {
	Span
	open, close string
	written     int // where it starts in the output
}

var emphases = [...]string{prose.Emphasis: "*", prose.Strong: "**", prose.Struck: "~~"}

// takeStyles returns those of a block that are kept, outer ones first.
func (w *writer) takeStyles(b *prose.Block) (kept []delimited) {
	for ; len(w.styles) > 0 && w.styles[0].Start < b.End; w.styles = w.styles[1:] {
		s := w.styles[0]
		if s.Start < b.Start || s.End > b.End {
			continue
		}
		switch d := (delimited{Span: w.trimmed(s.Span)}); {
		case d.Start == d.End:
		case s.Kind != prose.Link:
			d.open, d.close = emphases[s.Kind], emphases[s.Kind]
			kept = append(kept, d)
		case strings.Contains(s.Address, "://") && isPlain(s.Address) && w.allowed(s.Address):
			d.open, d.close = "[", "]("+bracketEscapes.Replace(s.Address)+")"
			kept = append(kept, d)
		}
	}
	return kept
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || inert(r) != r }

func (w *writer) trimmed(s Span) Span {
	s.End = s.Start + len(strings.TrimRightFunc(w.doc.Text[s.Start:s.End], isBlank))
	s.Start = s.End - len(strings.TrimLeftFunc(w.doc.Text[s.Start:s.End], isBlank))
	return s
}

// An inlineWriter writes one block's text.
type inlineWriter struct {
	*writer
	block         *prose.Block
	end           int
	waiting, open []delimited
	inLink        bool
	tildes        int
}

func (w *writer) inline(b *prose.Block) {
	all := w.trimmed(Span{Start: b.Start, End: b.End})
	in := inlineWriter{writer: w, block: b, end: all.End, waiting: w.takeStyles(b), tildes: strings.Count(w.doc.Text[b.Start:b.End], "~")}
	done := all.Start
	for at, r := range w.runes(all) {
		if at.Start < done {
			continue
		}
		in.delimit(at.Start)
		if address, ok := spanAt(w.removed, at.Start); ok {
			in.placeholder(address)
			done = address.End
		} else if code, ok := in.codeAt(at.Start); ok {
			in.code(code)
			done = code.End
		} else {
			in.character(r, at)
		}
	}
	in.waiting = nil
	in.delimit(b.End)
}

// delimit closes the styles that end by an offset, and opens those that have begun.
func (w *inlineWriter) delimit(at int) {
	for n := len(w.open) - 1; n >= 0 && w.open[n].End <= at; n-- {
		d := w.open[n]
		w.out, w.open = append(w.out, d.close...), w.open[:n]
		if d.open == "[" {
			w.whole, w.inLink = append(w.whole, Span{Start: d.written, End: len(w.out)}), false
		}
	}
	for ; len(w.waiting) > 0 && w.waiting[0].Start <= at; w.waiting = w.waiting[1:] {
		d := w.waiting[0]
		if d.End <= at || d.open == "[" && w.inLink {
			continue
		}
		if d.open == "[" && w.endsWith("!") {
			w.out = append(w.out, ' ') // or it would be an image
		}
		d.written, w.inLink = len(w.out), w.inLink || d.open == "["
		w.out, w.open = append(w.out, d.open...), append(w.open, d)
	}
}

func (w *inlineWriter) placeholder(address Span) {
	if w.endsWith("]") {
		w.out = append(w.out, '\\')
	}
	w.text(removedAddress, address)
}

// codeAt returns the inline code from an offset on. Adjoining spans are one, since their backticks would be.
func (w *inlineWriter) codeAt(at int) (Span, bool) {
	code := Span{Start: at, End: at}
	for next, ok := spanAt(w.doc.Code, at); ok && code.End < w.end; next, ok = spanAt(w.doc.Code, code.End) {
		code.End = min(next.End, w.end)
	}
	return code, code.End > at
}

func (w *inlineWriter) code(code Span) {
	text := strings.Map(inert, w.doc.Text[code.Start:code.End])
	inCell := w.block.Kind == prose.Cell
	if inCell && strings.Contains(text, `\|`) { // renderers differ on where such a cell ends
		for at, r := range w.runes(code) {
			w.character(r, at)
		}
		return
	}
	if w.endsWith("`") {
		w.out = append(w.out, ' ')
	}
	start := len(w.out)
	open, closing := codeMarks(text)
	w.out = append(w.out, open...)
	for at, r := range w.runes(code) {
		switch {
		case r == '\n':
			w.text(" ", at)
		case r == '|' && inCell:
			w.text(`\|`, at)
		default:
			w.text(string(r), at)
		}
	}
	w.out = append(w.out, closing...)
	w.whole = append(w.whole, Span{Start: start, End: len(w.out)})
}

func (w *inlineWriter) character(r rune, at Span) {
	rest := w.doc.Text[at.Start:w.end]
	switch {
	case isBlank(r) && len(w.out) == w.line:
	case r == '\n' && w.block.Kind == prose.Cell:
		w.text("; ", at)
	case r == '\n' && w.block.Kind == prose.Heading:
		w.text(" ", at)
	case r == '\n':
		w.newLine()
	case r == '<' && !isComparison(rest):
		w.text("&lt;", at) // not every renderer knows \<
	case r == '&' && opensEntity(rest):
		w.text("&amp;", at)
	case w.isMarkup(r, at):
		w.text(`\`+string(r), at)
	default:
		w.text(string(r), at)
	}
}

func opensEntity(text string) bool {
	word, _, _ := strings.Cut(text[:min(len(text), lookAround)], " ")
	return strings.ContainsAny(word, "#;") || len(word) == lookAround
}

// isMarkup reports whether a character needs a backslash where it stands.
func (w *inlineWriter) isMarkup(r rune, at Span) bool {
	line, opensLine := w.out[w.line:], len(w.out) == w.line && w.block.Kind != prose.Cell
	after, _ := utf8.DecodeRuneInString(w.doc.Text[at.End:w.end])
	switch r {
	case '\\', '`', '|', '*':
		return true
	case '~':
		return w.tildes > 1 || len(w.open) > 0 || len(w.waiting) > 0
	case '_':
		before, _ := utf8.DecodeLastRune(line)
		return !inWord(before) || !inWord(after)
	case '[', ']':
		return w.inLink
	case '(':
		return opensAddress(w.recent(), w.doc.Text[at.Start:w.end])
	case ':':
		return opensLine || w.endsWith("]") && endsLabel(w.recent())
	case '#':
		return opensLine || w.block.Kind == prose.Heading
	case '>', '=':
		return opensLine
	case '-', '+':
		return opensLine && !inWord(after)
	case '.', ')':
		return w.block.Kind != prose.Cell && isListNumber(line) && !inWord(after)
	}
	return false
}

func isListNumber(line []byte) bool {
	const longest = 9
	return len(line) > 0 && len(line) <= longest && len(bytes.Trim(line, "0123456789")) == 0
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
