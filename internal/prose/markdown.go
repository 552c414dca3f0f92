package prose

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()

// markedLine matches a mark for an identifier or a withheld number, and a colon.
var markedLine = regexp.MustCompile(`\[(?:[a-z_]+-\d+|unverified)\]:`)

// A renderer walks the syntax tree in reading order.
type renderer struct {
	writer
	parsed        []byte // what the parser saw: as long as source
	lists, tables int
	depth         int // of lists
}

func render(source string) *Doc {
	// A footnote's definition would parse as a link's, and vanish. Disguised, it stays text.
	parsed := bytes.ReplaceAll([]byte(source), []byte("[^"), []byte("{^"))
	if strings.Contains(source, "]:") {
		// So would "[email-1]: $900".
		for _, at := range markedLine.FindAllIndex(parsed, -1) {
			parsed[at[1]-1] = ';'
		}
	}
	r := renderer{parsed: parsed, writer: writer{source: source, doc: &Doc{}, item: -1, text: make([]byte, 0, len(source))}}
	r.blocks(markdownParser.Parse(text.NewReader(parsed)))
	r.endWithAsides()
	r.finish()
	return r.doc
}

func (r *renderer) blocks(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		r.block(n)
		r.endWithAsides()
	}
}

func (r *renderer) block(n ast.Node) {
	switch n := n.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		r.inlines(n)
	case *ast.Heading:
		if n.HasChildren() {
			r.begin(Block{Kind: Heading, Level: n.Level})
			r.inlines(n)
		}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		r.codeBlock(n.Lines())
	case *ast.HTMLBlock:
		r.htmlBlock(n)
	case *ast.List:
		r.list(n)
	case *gfm.Table:
		r.table(n)
	case *ast.Blockquote:
		outer := r.quoted
		r.quoted = outer || r.item < 0
		r.blocks(n)
		r.quoted = outer
	default:
		r.blocks(n)
	}
}

func (r *renderer) codeBlock(lines *text.Segments) {
	for i := range lines.Len() {
		line := spanOf(lines.At(i))
		if i == 0 {
			r.begin(Block{Kind: CodeBlock})
		}
		if i == lines.Len()-1 {
			line.End = line.Start + len(strings.TrimRight(r.source[line.Start:line.End], "\r\n"))
		}
		r.copy(line)
	}
}

func (r *renderer) htmlBlock(n *ast.HTMLBlock) {
	if n.Lines().Len() == 0 {
		return
	}
	whole := extent(n.Lines())
	if n.HasClosure() {
		whole.End = n.ClosureLine.Stop
	}
	r.markup(whole)
}

func (r *renderer) list(list *ast.List) {
	r.lists++
	r.depth++
	outer := r.item
	b := Block{Level: r.depth, List: r.lists}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		b.Position++
		if list.IsOrdered() {
			b.Kind = Marker
			r.begin(b)
			r.write(strconv.Itoa(list.Start+b.Position-1), r.marker(item))
		}
		b.Kind = Item
		r.begin(b)
		r.item = len(r.doc.Blocks) - 1
		r.blocks(item)
		r.item = outer
	}
	r.depth--
}

// marker finds the digits that open an ordered item.
func (r *renderer) marker(item ast.Node) Span {
	start := min(max(item.Pos(), 0), len(r.source))
	// After a tab, the parser's position may lie past the digits.
	line := strings.LastIndexByte(r.source[:start], '\n') + 1
	if rest := strings.TrimLeft(r.source[start:], " \t"); rest == "" || !isDigit(rest[0]) {
		start = line + strings.LastIndexAny(r.source[line:start], "0123456789") + 1
	}
	for start > 0 && isDigit(r.source[start-1]) {
		start--
	}
	for start < len(r.source) && (r.source[start] == ' ' || r.source[start] == '\t') {
		start++
	}
	end := start
	for end < len(r.source) && isDigit(r.source[end]) {
		end++
	}
	return Span{start, end}
}

var alignments = map[gfm.Alignment]Alignment{gfm.AlignLeft: Left, gfm.AlignCenter: Centre, gfm.AlignRight: Right}

func (r *renderer) table(table *gfm.Table) {
	r.tables++
	b := Block{Kind: Cell, Table: r.tables}
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		b.Column = 0
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			b.Align = alignments[table.Alignments[b.Column]]
			r.begin(b)
			r.inlines(cell)
			b.Column++
		}
		b.Row++
	}
}

func (r *renderer) inlines(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch t := n.(type) {
		case *ast.Text:
			n = r.textRun(t)
		case *ast.CodeSpan:
			r.codeSpan(t)
		case *ast.RawHTML:
			r.markup(extent(t.Segments))
		case *ast.AutoLink:
			r.copy(r.locate(t.Label(r.parsed), t))
		case *ast.Emphasis:
			r.styled(t, Style{Kind: Emphasis + StyleKind(t.Level-1)})
		case *gfm.Strikethrough:
			r.styled(t, Style{Kind: Struck})
		case *ast.Link:
			r.styled(t, Style{Kind: Link, Address: strings.ReplaceAll(string(t.Destination), "&amp;", "&")})
			r.title(t.Title, t)
		case *ast.Image:
			// The description shows only when the image does not, so it joins no neighbour.
			r.separate(' ')
			r.inlines(t)
			r.separate(' ')
			r.title(t.Title, t)
		default:
			r.inlines(n)
		}
	}
}

func (r *renderer) styled(n ast.Node, s Style) {
	i, start, blocks := len(r.doc.Styles), len(r.text), len(r.doc.Blocks)
	r.doc.Styles = append(r.doc.Styles, s)
	open := r.open
	r.inlines(n)
	if !open && len(r.doc.Blocks) > blocks {
		start = r.doc.Blocks[blocks].Start
	}
	r.doc.Styles[i].Span = Span{start, len(r.text)}
}

// textRun writes adjoining text nodes as one, since the parser may cut an
// entity or escape in two, and returns the last of them.
func (r *renderer) textRun(t *ast.Text) ast.Node {
	run := spanOf(t.Segment)
	for !t.SoftLineBreak() && !t.HardLineBreak() {
		next, ok := t.NextSibling().(*ast.Text)
		if !ok || next.Segment.Start != run.End {
			r.decode(run, true)
			return t
		}
		t, run.End = next, next.Segment.Stop
	}
	r.decode(run, true)
	r.separate('\n')
	return t
}

func (r *renderer) codeSpan(code *ast.CodeSpan) {
	if !r.open {
		r.begin(Block{})
	}
	start := len(r.text)
	for n := code.FirstChild(); n != nil; n = n.NextSibling() {
		if t, ok := n.(*ast.Text); ok {
			r.copy(spanOf(t.Segment))
		}
	}
	r.doc.Code = append(r.doc.Code, Span{start, len(r.text)})
}

func (r *renderer) title(title []byte, link ast.Node) {
	if len(title) == 0 {
		return
	}
	if at := r.locate(title, link); at.End > at.Start {
		r.asides = append(r.asides, at)
	} else {
		r.doc.Tangled = true
	}
}

// locate finds bytes that the parser hands over without their place. Most are
// a slice of its input; a title of several lines is a copy.
func (r *renderer) locate(part []byte, near ast.Node) Span {
	start := cap(r.parsed) - cap(part)
	if len(part) > 0 && start >= 0 && start < len(r.parsed) && &r.parsed[start] == &part[0] {
		return Span{start, start + len(part)}
	}
	const reach = 2048
	from := min(max(near.Pos(), 0), len(r.parsed))
	if i := bytes.Index(r.parsed[from:min(from+reach+len(part), len(r.parsed))], part); i >= 0 {
		return Span{from + i, from + i + len(part)}
	}
	return Span{}
}

func spanOf(s text.Segment) Span { return Span{s.Start, max(s.Start, s.Stop)} }

func extent(lines *text.Segments) Span {
	return Span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
}
