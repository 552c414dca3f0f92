package render

import (
	"fmt"
	"html"
	"sort"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// A Mark is a number that a page highlights.
type Mark struct {
	Span          // in the Markdown
	Status, Title string
}

// HTML writes the blocks and text that Markdown shows, and none of its own markup.
func HTML(markdown string, marks []Mark, assumptions []string) string {
	w := htmlWriter{doc: prose.Read(markdown), marks: marks}
	for i := range w.doc.Blocks {
		w.block(i)
	}
	w.closeTo(0)
	if len(assumptions) > 0 {
		w.out.WriteString(`<p>Assumptions:</p><ul class="readback-assumptions">`)
		for _, assumption := range assumptions {
			w.out.WriteString("<li>" + html.EscapeString(assumption) + "</li>")
		}
		w.out.WriteString("</ul>")
	}
	return w.out.String()
}

type htmlWriter struct {
	out   strings.Builder
	doc   *prose.Doc
	marks []Mark
	next  int // the first mark not yet written
	open  []element
}

// An element is open until a block arrives that lies outside it.
type element struct {
	tag string
	id  int
}

func (w *htmlWriter) block(i int) {
	b := w.doc.Blocks[i]
	if b.Kind == prose.Marker {
		return // the list numbers its own items
	}
	w.enter(w.path(i))
	tag := "p"
	switch {
	case b.Kind == prose.Item:
		w.text(b)
		return
	case b.Kind == prose.Heading:
		tag = fmt.Sprint("h", min(max(b.Level, 1), 6))
	case b.Kind == prose.CodeBlock:
		tag = "pre"
	case b.Kind == prose.Cell && b.Row == 0:
		tag = "th"
	case b.Kind == prose.Cell:
		tag = "td"
	}
	w.out.WriteString("<" + tag + ">")
	w.text(b)
	w.out.WriteString("</" + tag + ">")
}

// path lists the elements around block i, outermost first.
func (w *htmlWriter) path(i int) []element {
	if i < 0 {
		return nil
	}
	b := w.doc.Blocks[i]
	path := w.path(b.Parent)
	switch {
	case b.Kind == prose.Cell:
		return append(path, element{"table", b.Table}, element{"tr", b.Row})
	case b.Kind == prose.Item && numberOf(w.doc, i) != "":
		return append(path, element{"ol", b.List}, element{"li", i})
	case b.Kind == prose.Item:
		return append(path, element{"ul", b.List}, element{"li", i})
	}
	return path
}

func (w *htmlWriter) enter(path []element) {
	shared := 0
	for shared < len(path) && shared < len(w.open) && path[shared] == w.open[shared] {
		shared++
	}
	w.closeTo(shared)
	for _, e := range path[shared:] {
		w.out.WriteString("<" + e.tag)
		if e.tag == "li" && numberOf(w.doc, e.id) != "" {
			w.out.WriteString(` value="` + html.EscapeString(numberOf(w.doc, e.id)) + `"`)
		}
		w.out.WriteString(">")
	}
	w.open = path
}

func (w *htmlWriter) closeTo(depth int) {
	for ; len(w.open) > depth; w.open = w.open[:len(w.open)-1] {
		w.out.WriteString("</" + w.open[len(w.open)-1].tag + ">")
	}
}

// text writes a block's text, with its marks.
func (w *htmlWriter) text(b prose.Block) {
	at := b.Start
	for ; w.next < len(w.marks); w.next++ {
		f := w.marks[w.next]
		start := w.locate(at, b.End, f.Start)
		if start == b.End {
			break
		}
		end := w.locate(start, b.End, f.End)
		if end == start {
			continue
		}
		w.out.WriteString(html.EscapeString(w.doc.Text[at:start]))
		fmt.Fprintf(&w.out, `<mark data-status="%s" data-finding="%d" title="%s">%s</mark>`,
			f.Status, w.next, html.EscapeString(f.Title), html.EscapeString(w.doc.Text[start:end]))
		at = end
	}
	w.out.WriteString(html.EscapeString(w.doc.Text[at:b.End]))
}

// locate finds the first byte of the document's text in [from, to) that lies at or after a byte of the source.
func (w *htmlWriter) locate(from, to, source int) int {
	return from + sort.Search(to-from, func(n int) bool {
		start, _ := w.doc.Source(from+n, from+n+1)
		return start >= source
	})
}
