package structured

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/units"
)

// headingLevels is how many labels a section stands under. The two highest levels are left to the Markdown around a chart.
const headingLevels = 4

// A Transcript is Markdown that says what a draft says, with the way back to the draft.
type Transcript struct {
	Markdown string

	blocks  []block
	results map[string]claims.Table
	// pieces are in the order of the Markdown, and leaves in that of the draft.
	pieces []piece
	leaves []*node
}

// A piece pairs a stretch of the Markdown with the draft's: byte for byte if they are as long.
type piece struct {
	markdown, draft prose.Span
	// of is nil for the draft's own Markdown.
	of *node
}

func (p piece) verbatim() bool { return p.markdown.End-p.markdown.Start == p.draft.End-p.draft.Start }

// Read transcribes a draft that has had its [Reader.Edits]. It returns nil for Markdown that holds no data.
func (r *Reader) Read(draft string) (*Transcript, error) {
	blocks, err := r.blocks(draft)
	if len(blocks) == 0 {
		return nil, err
	}
	w := writer{Reader: r, Transcript: &Transcript{blocks: blocks, results: r.Results}, point: ".", level: 3}
	if read := numeral.Scan("0,5", r.Locale); len(read) == 1 && read[0].Value.String() == "0.5" && read[0].Form != numeral.Malformed {
		w.point = ","
	}
	if r.JSON {
		w.level = 1
	}
	done := 0
	for _, b := range blocks {
		w.copy(draft[done:b.Start], prose.Span{Start: done, End: b.Start}, nil)
		w.block(b)
		done = b.End
	}
	w.copy(draft[done:], prose.Span{Start: done, End: len(draft)}, nil)
	w.Markdown = w.out.String()
	slices.SortFunc(w.leaves, func(a, b *node) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return w.Transcript, nil
}

type writer struct {
	*Reader
	*Transcript
	out strings.Builder
	// point is the locale's decimal mark.
	point string
	// level is that of the first heading, and headed says that one is in force.
	level  int
	headed bool
}

// full reports whether the judge will refuse the transcript for its length, so that no more need be written.
func (w *writer) full() bool { return w.out.Len() > claims.MaxTextBytes }

func (w *writer) block(b block) {
	l := layout{Reader: w.Reader, tables: map[string]*section{}, laid: map[string]bool{}}
	if b.mermaid != nil {
		l.mermaid(b.mermaid, scope{})
	} else {
		l.value(b.root, scope{})
	}
	for _, s := range l.sections {
		w.section(s)
	}
	leaves := l.parts
	b.root.walk(func(n *node) bool {
		if n.key != nil {
			n.key.exempt = cmp.Or(n.exempt, n.key.exempt)
			leaves = append(leaves, n.key)
		}
		if n.isScalar() || n.refusal != "" {
			leaves = append(leaves, n)
		}
		return n.refusal == ""
	})
	// Nothing is left unread: titles, unknown settings, and the keys that headed no column.
	for _, n := range leaves {
		switch {
		case n.written || n.exempt != "" || n.refusal != "":
		case n.kind == number:
			w.section(&section{rows: []row{{fields: []field{{key: n.key, value: n, borrowed: true}}}}})
		case n.kind == text && (!n.isKey() || strings.ContainsFunc(n.text, unicode.IsNumber)):
			w.section(&section{paragraph: n})
		}
	}
	w.headings(nil)
	w.leaves = append(w.leaves, leaves...)
}

func (w *writer) section(s *section) {
	if w.full() {
		return
	}
	w.headings(s.headings)
	w.headed = w.headed || w.JSON || s.paragraph != nil
	if s.paragraph != nil {
		w.paragraph(s.paragraph)
		return
	}
	w.out.WriteString("| ")
	for j, f := range s.rows[0].fields {
		w.out.WriteString(" | ")
		if f.key != nil {
			w.inline(f.key, !f.borrowed)
		}
		for _, r := range s.rows[1:] {
			if twin := r.fields[j].key; twin != nil && !f.borrowed && !twin.written {
				twin.written, f.key.twins = true, append(f.key.twins, twin)
			}
		}
	}
	w.out.WriteString(" |\n" + strings.Repeat("|---", len(s.rows[0].fields)+1) + "|\n")
	for _, r := range s.rows {
		if !w.full() {
			w.row(r)
		}
	}
}

// headings ends the section before, so that its labels say nothing of the next.
func (w *writer) headings(labels []*node) {
	w.out.WriteString("\n\n")
	if len(labels) == 0 && w.headed {
		w.out.WriteString(strings.Repeat("#", w.level) + " ·\n\n")
	}
	for i, label := range labels {
		w.out.WriteString(strings.Repeat("#", w.level+i) + " ")
		w.inline(label, false)
		w.out.WriteString("\n\n")
	}
	w.headed = len(labels) > 0
}

func (w *writer) row(r row) {
	w.out.WriteString("| ")
	for i, name := range r.names {
		if i > 0 {
			w.out.WriteString(", ")
		}
		w.inline(name, true)
	}
	for _, f := range r.fields {
		w.out.WriteString(" | ")
		if w.inline(f.value, true); f.value.kind == number {
			w.out.WriteString(f.unit)
		}
	}
	w.out.WriteString(" |\n")
}

// paragraph writes a string as the Markdown that it is. A fence in it could take in what follows.
func (w *writer) paragraph(n *node) {
	if n.isKey() || strings.Contains(n.text, "```") || strings.Contains(n.text, "~~~") {
		w.inline(n, true)
		return
	}
	n.written = true
	for i, r := range n.text {
		w.rune(n, i, string(r))
	}
}

// inline writes a scalar or a key within one line. Unless it is judged here, it only says what others are about.
func (w *writer) inline(n *node, judged bool) {
	judged = judged && n.exempt == ""
	if n.written = n.written || judged; !judged {
		defer func(before int) { w.pieces = w.pieces[:before] }(len(w.pieces))
	}
	if n.kind == number {
		w.copy(w.digits(n.text), prose.Span{Start: n.start, End: n.end}, n)
		return
	}
	isName := !strings.Contains(n.text, " ") && !w.isCell(n.text)
	var last rune
	for i, r := range n.text {
		written := string(r)
		switch {
		case r == '\n' || r == '\r' || r == '_' && isName:
			written = " "
		case r == '|':
			written = ";"
		case r == '`' || r == '~' && last == '~':
			written = `\` + written
		case isName && i > 1 && unicode.IsUpper(r) && unicode.IsLower(last):
			w.out.WriteByte(' ')
			written = string(unicode.ToLower(r))
		}
		w.rune(n, i, written)
		last = r
	}
}

// digits writes a JSON number as the locale does, with no exponent.
func (w *writer) digits(literal string) string {
	if strings.ContainsAny(literal, "eE") {
		if v, err := units.Parse(literal); err == nil {
			literal = v.String()
		}
	}
	return strings.Replace(literal, ".", w.point, 1)
}

// rune writes what stands for the character at i of n's text.
func (w *writer) rune(n *node, i int, written string) {
	_, size := utf8.DecodeRuneInString(n.text[i:])
	p := piece{prose.Span{Start: w.out.Len(), End: w.out.Len() + len(written)}, prose.Span{Start: n.place(i), End: n.place(i + size)}, n}
	w.out.WriteString(written)
	if i > 0 {
		if last := &w.pieces[len(w.pieces)-1]; last.markdown.End == p.markdown.Start && last.verbatim() && p.verbatim() {
			last.markdown.End, last.draft.End = p.markdown.End, p.draft.End
			return
		}
	}
	w.pieces = append(w.pieces, p)
}

func (w *writer) copy(written string, from prose.Span, of *node) {
	if written != "" {
		w.pieces = append(w.pieces, piece{prose.Span{Start: w.out.Len(), End: w.out.Len() + len(written)}, from, of})
		w.out.WriteString(written)
	}
}

// leafAt returns the innermost scalar, key or refused value that holds an offset of the draft, or nil.
func (t *Transcript) leafAt(at int) *node {
	if t == nil {
		return nil
	}
	i := sort.Search(len(t.leaves), func(i int) bool { return t.leaves[i].start > at })
	if i == 0 || at >= t.leaves[i-1].end {
		return nil
	}
	return t.leaves[i-1]
}
