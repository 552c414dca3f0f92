package render

import (
	"bytes"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// A writer makes Markdown of a document's blocks.
type writer struct {
	doc     *prose.Doc
	removed []Span // addresses, in the document's text
	styles  []prose.Style
	allowed func(string) bool

	out   []byte
	moves []move
	whole []Span

	last    *prose.Block   // the block written before
	indents map[int]string // of the blocks within each item
	margin  string         // what starts each line of the current block
	line    int            // where the current line's own text starts
}

func newWriter(doc *prose.Doc, removed []Span, allowed func(string) bool) *writer {
	return &writer{doc: doc, removed: removed, styles: doc.Styles, allowed: allowed, indents: map[int]string{}}
}

// blocks writes the document from one of its blocks on.
func (w *writer) blocks(i int) {
	for blocks := w.doc.Blocks; i < len(blocks); i++ {
		b := &blocks[i]
		if b.Aside || b.Kind == prose.Marker {
			continue
		}
		w.separate(i)
		switch b.Kind {
		case prose.Item:
			w.item(i)
		case prose.Heading:
			w.mark(strings.Repeat("#", min(max(b.Level, 1), 6)) + " ")
			w.inline(b)
		case prose.CodeBlock:
			w.codeBlock(b)
		case prose.Cell:
			i = w.table(i)
		default:
			w.inline(b)
		}
		w.last = b
	}
}

// separate ends the block before, and starts the first line of block i.
func (w *writer) separate(i int) {
	b := &w.doc.Blocks[i]
	quote := ""
	if b.Quoted {
		quote = "> "
	}
	w.margin = quote + w.indents[b.Parent]
	if w.last == nil {
		w.mark(w.margin)
		return
	}
	if !w.followsClosely(i) {
		w.out = append(w.out, '\n')
		if w.last.Quoted && b.Quoted {
			w.out = append(w.out, '>')
		}
	}
	w.newLine()
}

// followsClosely reports whether block i needs no blank line before it.
func (w *writer) followsClosely(i int) bool {
	b, last := &w.doc.Blocks[i], w.last
	switch {
	case last.Kind != prose.Item || last.Quoted != b.Quoted:
		return false
	case last.Start == last.End && b.Parent >= 0:
		return true // a blank line would end an empty item
	case b.Kind != prose.Item:
		return false
	}
	// Only a list that has text, and starts from one, can interrupt a paragraph.
	number := numberOf(w.doc, i)
	return b.Position > 1 || b.Level > last.Level && b.Start < b.End && (number == "" || number == "1")
}

// numberOf is the number that an item shows, if its list is ordered.
func numberOf(doc *prose.Doc, item int) string {
	if item == 0 || doc.Blocks[item-1].Kind != prose.Marker {
		return ""
	}
	b := doc.Blocks[item-1]
	return doc.Text[b.Start:b.End]
}

func (w *writer) item(i int) {
	b, start := &w.doc.Blocks[i], len(w.out)
	if number := numberOf(w.doc, i); number != "" {
		marker := w.doc.Blocks[i-1]
		w.text(number, Span{Start: marker.Start, End: marker.End})
		w.mark(". ")
	} else {
		w.mark("- ")
	}
	indent := strings.Repeat(" ", len(w.out)-start)
	w.indents[i], w.margin = w.indents[b.Parent]+indent, w.margin+indent
	w.inline(b)
}

func (w *writer) codeBlock(b *prose.Block) {
	fence := fenceFor(w.doc.Text[b.Start:b.End], 3)
	w.mark(fence)
	w.newLine()
	for at, r := range w.runes(Span{Start: b.Start, End: b.End}) {
		if r == '\n' {
			w.newLine()
		} else if !strings.HasPrefix(w.doc.Text[at.Start:], "\r\n") {
			w.text(string(r), at)
		}
	}
	w.newLine()
	w.mark(fence)
}

// table writes the cells from i on, and returns the last of them. The header is
// as wide as the widest row, so that no cell is surplus.
func (w *writer) table(i int) (last int) {
	var rows [][]*prose.Block
	width := 0
	for j := i; j < len(w.doc.Blocks); j++ {
		b := &w.doc.Blocks[j]
		if b.Aside {
			continue
		}
		if b.Kind != prose.Cell || b.Table != w.doc.Blocks[i].Table {
			break
		}
		if j == i || b.Column == 0 {
			rows = append(rows, nil)
		}
		row := &rows[len(rows)-1]
		*row, last = append(*row, b), j
		width = max(width, len(*row))
	}
	w.row(rows[0])
	w.mark(strings.Repeat(" |", width-len(rows[0])))
	w.newLine()
	w.mark("|")
	for _, cell := range rows[0] {
		w.mark(alignments[cell.Align])
	}
	w.mark(strings.Repeat("---|", width-len(rows[0])))
	for _, row := range rows[1:] {
		w.newLine()
		w.row(row)
	}
	return last
}

var alignments = [...]string{prose.Unaligned: "---|", prose.Left: ":---|", prose.Centre: ":---:|", prose.Right: "---:|"}

func (w *writer) row(cells []*prose.Block) {
	w.mark("|")
	for _, cell := range cells {
		w.mark(" ")
		w.inline(cell)
		w.mark(" |")
	}
}

func (w *writer) newLine() { w.mark("\n" + w.margin) }

// mark writes markup that starts a line or a cell.
func (w *writer) mark(markup string) {
	w.out = append(w.out, markup...)
	w.line = len(w.out)
}

// text writes what stands for a span of the document's text.
func (w *writer) text(text string, at Span) {
	var m move
	m.from.Start, m.from.End = w.doc.Source(at.Start, at.End)
	m.to = Span{Start: len(w.out), End: len(w.out) + len(text)}
	w.out = append(w.out, text...)
	if m.from.Start == m.from.End {
		return // a space or line break that the parse put in
	}
	if n := len(w.moves); n > 0 {
		last := &w.moves[n-1]
		if adjoins := last.from.End == m.from.Start && last.to.End == m.to.Start; adjoins && last.verbatim() && m.verbatim() {
			last.from.End, last.to.End = m.from.End, m.to.End
			return
		}
	}
	w.moves = append(w.moves, m)
}

// recent is the end of what was written.
func (w *writer) recent() string { return string(w.out[max(len(w.out)-lookAround, 0):]) }

func (w *writer) endsWith(suffix string) bool { return bytes.HasSuffix(w.out, []byte(suffix)) }
