// Package prose reads Markdown as it renders: the text that a person sees, its
// blocks, and the way back from that text to the original bytes.
//
// Link destinations, comments and tags are not seen. Titles and other text that
// shows on hover or in place of an image are.
package prose

import (
	"iter"
	"sort"
)

// A Doc is a rendered text.
type Doc struct {
	// Text is what a reader sees. Blocks, table cells too, are separated by
	// '\n', which also stands for a line break within a block.
	Text   string
	Blocks []Block // in order
	Code   []Span  // inline code, in Text
	Notes  []Span  // footnote marks such as [^1], [1] and ¹, in Text
	// Styles lists the emphasis and links, by their start, and outer ones first.
	Styles []Style
	// Styled holds the offsets in Text where HTML that could hide or move text
	// begins or ends. What a number across one looks like cannot be known.
	Styled []int
	// Tangled says that the markup was too dense to resolve in linear time and
	// bounded memory. Text is then the input as given, and says nothing sure
	// about what is shown.
	Tangled bool

	pieces []piece // none when Text is the input
	only   [1]Block
}

// A Span is a range of bytes.
type Span struct{ Start, End int }

// A Style is a stretch of Text that Markdown emphasizes or links.
type Style struct {
	Span
	Kind    StyleKind
	Address string // of a link
}

// StyleKind says what a style is.
type StyleKind uint8

// The kinds of style.
const (
	Emphasis StyleKind = iota
	Strong
	Struck
	Link
)

// Alignment is that of a table's column.
type Alignment uint8

// The alignments.
const (
	Unaligned Alignment = iota
	Left
	Centre
	Right
)

// Kind says what a block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item // the first paragraph of a list item; later ones name it as their Parent
	Cell
	CodeBlock
	Marker // the digits that an ordered item shows; its Item follows
)

// A Block is one run of text that stands apart from its neighbours. Only cells
// and items may be empty.
type Block struct {
	Kind       Kind
	Align      Alignment // of a Cell
	Quoted     bool      // within a block quote, other than one in a list
	Aside      bool      // a title or the like, which is not shown in the flow of the text
	Start, End int       // in Text
	Level      int       // of a heading; the depth of a list item, from 1
	Parent     int       // index of the enclosing Item, or -1

	List, Position     int // Item, Marker: which list, and which item of it; from 1
	Table, Row, Column int // Cell: which table, from 1; row 0 is the header; columns from 0
}

// A piece maps a stretch of Text to the bytes that it came from: byte for byte
// when their lengths are equal, else only as a whole.
type piece struct{ text, source Span }

func (p piece) verbatim() bool { return p.text.End-p.text.Start == p.source.End-p.source.Start }

// Read renders Markdown: CommonMark with tables, strikethrough, footnotes and HTML.
func Read(markdown string) *Doc {
	if Plain(markdown) {
		return verbatim(markdown)
	}
	if d, ok := readSimple(markdown); ok {
		return d
	}
	if tangled(markdown) {
		d := verbatim(markdown)
		d.Tangled = true
		return d
	}
	return render(markdown)
}

func verbatim(text string) *Doc {
	d := &Doc{Text: text}
	if text != "" {
		d.only[0] = Block{End: len(text), Parent: -1}
		d.Blocks = d.only[:]
	}
	return d
}

// Source returns where a span of Text lies in the original bytes.
func (d *Doc) Source(start, end int) (int, int) {
	if len(d.pieces) == 0 {
		return start, end
	}
	from := d.sourceStart(start)
	if end <= start {
		return from, from
	}
	return from, max(from, d.sourceEnd(end))
}

// Pieces yields each stretch of Text outside asides, with the original bytes that it stands for.
func (d *Doc) Pieces() iter.Seq2[Span, Span] {
	return func(yield func(text, source Span) bool) {
		if all := (Span{0, len(d.Text)}); len(d.pieces) == 0 && len(d.Blocks) == 1 {
			yield(all, all)
		}
		blocks := d.Blocks
		for _, p := range d.pieces {
			for blocks[0].End < p.text.End {
				blocks = blocks[1:]
			}
			if !blocks[0].Aside && !yield(p.text, p.source) {
				return
			}
		}
	}
}

func (d *Doc) sourceStart(at int) int {
	i := sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].text.End > at })
	if i == len(d.pieces) {
		return d.pieces[i-1].source.End
	}
	p := d.pieces[i]
	if p.verbatim() && at > p.text.Start {
		return p.source.Start + at - p.text.Start
	}
	return p.source.Start
}

func (d *Doc) sourceEnd(at int) int {
	i := sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].text.Start >= at })
	if i == 0 {
		return d.pieces[0].source.Start
	}
	p := d.pieces[i-1]
	if p.verbatim() && at < p.text.End {
		return p.source.Start + at - p.text.Start
	}
	return p.source.End
}
