package prose

import (
	"html"
	"strings"
	"unicode/utf8"
)

// A writer builds a Doc's text, blocks and source map.
type writer struct {
	source        string
	doc           *Doc
	text          []byte
	open          bool   // the last block is still being written
	item          int    // index of the enclosing Item, or -1
	asides        []Span // of source: titles and the like, shown after the current block
	html          htmlState
	quoted, aside bool // for the blocks that begin
}

// begin starts a block, ending the one before.
func (w *writer) begin(b Block) {
	w.end()
	if len(w.doc.Blocks) > 0 {
		w.text = append(w.text, '\n')
	}
	b.Start, b.Parent, b.Quoted, b.Aside = len(w.text), w.item, w.quoted, w.aside
	w.doc.Blocks = append(w.doc.Blocks, b)
	w.open = true
}

func (w *writer) end() {
	if w.open {
		w.doc.Blocks[len(w.doc.Blocks)-1].End = len(w.text)
		w.open = false
	}
}

func (w *writer) finish() {
	w.end()
	w.doc.Text = string(w.text)
	w.doc.Notes = notes(w.doc.Text)
}

// endWithAsides ends a block and writes the asides that it held.
func (w *writer) endWithAsides() {
	w.end()
	w.aside = true
	for _, aside := range w.asides {
		w.decode(aside, true)
		w.end()
	}
	w.asides, w.aside = w.asides[:0], false
}

// write adds text that stands for a span of the source.
func (w *writer) write(text string, from Span) {
	if text == "" {
		return
	}
	if !w.open {
		if strings.TrimSpace(text) == "" {
			return
		}
		w.begin(Block{})
	}
	p := piece{Span{len(w.text), len(w.text) + len(text)}, from}
	w.text = append(w.text, text...)
	if n := len(w.doc.pieces); n > 0 {
		last := &w.doc.pieces[n-1]
		if last.text.End == p.text.Start && last.source.End == from.Start && last.verbatim() && p.verbatim() {
			last.text.End, last.source.End = p.text.End, from.End
			return
		}
	}
	w.doc.pieces = append(w.doc.pieces, p)
}

func (w *writer) copy(from Span) { w.show(w.source[from.Start:from.End], from) }

// show writes text, raised or lowered if it stands inside <sup> or <sub>.
func (w *writer) show(text string, from Span) {
	if w.html.script != nil {
		text = w.html.script.Replace(text)
	}
	w.write(text, from)
}

// decode copies a span with its entities resolved, and its backslash escapes if asked.
func (w *writer) decode(from Span, escapes bool) {
	done := from.Start
	for i := from.Start; i < from.End; i++ {
		text, size := "", 0
		switch rest := w.source[i:from.End]; {
		case rest[0] == '&':
			text, size = entity(rest, !escapes)
		case rest[0] == '\\' && escapes && len(rest) > 1 && strings.IndexByte(punctuation, rest[1]) >= 0:
			text, size = rest[1:2], 2
		}
		if size > 0 {
			w.copy(Span{done, i})
			w.show(text, Span{i, i + size})
			done = i + size
			i = done - 1
		}
	}
	w.copy(Span{done, from.End})
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// entity resolves the character reference that s starts with. Browsers, unlike
// Markdown, are lax about the closing semicolon.
func entity(s string, lax bool) (text string, size int) {
	const longest = 40
	size = 1
	for size < min(len(s), longest) && (isNameByte(s[size]) || size == 1 && s[size] == '#') {
		size++
	}
	if size < len(s) && s[size] == ';' {
		size++
	} else if !lax {
		return "", 0
	}
	text = html.UnescapeString(s[:size])
	if text == s[:size] || !lax && utf8.RuneCountInString(text) > 2 {
		return "", 0
	}
	return text, size
}

func isNameByte(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// separate keeps what follows apart from what went before in the same block.
func (w *writer) separate(space byte) {
	if w.open {
		w.text = append(w.text, space)
	}
}
