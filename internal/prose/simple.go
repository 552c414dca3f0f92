package prose

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A simpleReader reads the Markdown that most answers are, in one pass and with no
// syntax tree: paragraphs, headings, lists and regular tables, with plain emphasis
// and code. It gives up on anything else, and otherwise reads as the parser does.
type simpleReader struct {
	writer
	next   int        // where the next line starts
	nested []openList // the lists that the last item is in
	lists  int
	tables int
	last   lineKind
}

type lineKind uint8

const (
	blankLine lineKind = iota // or a heading, after which any block may start too
	paragraphLine
	itemLine
)

type openList struct {
	indent, content int  // the columns of its marks, and of its last item's text
	mark            byte // the bullet, or what follows the number
	first, position int
	id, item        int
}

// shortText is a length within which the simple reader can meet no limit: lists
// that nest to maxDepth need more indentation than this.
const shortText = maxDepth * (maxDepth - 1)

func readSimple(source string) (*Doc, bool) {
	if strings.Contains(source, "](") || strings.Contains(source, "]:") {
		return nil, false
	}
	if len(source) > shortText && tangled(source) {
		return nil, false
	}
	blocks := 1 + strings.Count(source, "\n") + strings.Count(source, "|")*2/3
	stars := strings.Count(source, "*") // four to a phrase in bold, which splits a piece in three
	doc := &Doc{Blocks: make([]Block, 0, blocks), pieces: make([]piece, 0, blocks+stars/2)}
	doc.Styles = slices.Grow(doc.Styles, stars/4)
	r := simpleReader{writer: writer{source: source, doc: doc, item: -1, text: make([]byte, 0, len(source))}}
	for r.next < len(source) {
		if !r.line(r.nextLine()) {
			return nil, false
		}
	}
	r.finish()
	return doc, true
}

// nextLine takes a line, without the spaces at its end.
func (r *simpleReader) nextLine() Span {
	start := r.next
	line, _, _ := strings.Cut(r.source[start:], "\n")
	r.next = min(start+len(line)+1, len(r.source))
	return Span{start, start + len(strings.TrimRight(line, " "))}
}

func (r *simpleReader) line(at Span) bool {
	line := r.source[at.Start:at.End]
	indent := len(line) - len(strings.TrimLeft(line, " "))
	switch {
	case line == "":
		r.end()
		r.last = blankLine
		return true
	case markSize(line[indent:]) > 0:
		return r.listItem(at, indent)
	case indent > 0:
		return false
	case line[0] == '#':
		return r.heading(at)
	case r.last == itemLine:
		return false
	}
	r.nested, r.item = r.nested[:0], -1
	if line[0] == '|' {
		return r.table(at)
	}
	if r.last == paragraphLine {
		r.separate('\n')
	} else {
		r.begin(Block{})
	}
	r.last = paragraphLine
	return isText(line) && r.inline(at)
}

// isText reports whether a line can only be a paragraph's.
func isText(line string) bool {
	if first, _ := utf8.DecodeRuneInString(line); line == "" || unicode.IsSpace(first) || strings.ContainsRune("=:~", first) {
		return false
	}
	return !opensBlock(line) && markSize(line) == 0 && !strings.Contains(line, "|")
}

// markSize is the length of the bullet or number that opens a line, with its space.
func markSize(line string) int {
	if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
		return 2
	}
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	if 0 < digits && digits < 5 && strings.HasPrefix(line[digits:], ". ") {
		return digits + 2
	}
	return 0
}

func (r *simpleReader) heading(at Span) bool {
	line := r.source[at.Start:at.End]
	level := len(line) - len(strings.TrimLeft(line, "#"))
	title, spaced := strings.CutPrefix(line[level:], " ")
	if level > 6 || !spaced || title[0] == ' ' || strings.HasSuffix(title, "#") {
		return false
	}
	r.nested, r.item, r.last = r.nested[:0], -1, blankLine
	r.begin(Block{Kind: Heading, Level: level})
	return r.inline(Span{at.End - len(title), at.End})
}

func (r *simpleReader) listItem(at Span, indent int) bool {
	start := at.Start + indent
	size := markSize(r.source[start:at.End])
	digits, mark := Span{start, start + size - 2}, r.source[start+size-2]
	for len(r.nested) > 0 && r.nested[len(r.nested)-1].indent > indent {
		r.nested = r.nested[:len(r.nested)-1]
	}
	depth := len(r.nested)
	if depth == 0 || r.nested[depth-1].indent < indent {
		first, content := 1, 0
		if size > 2 {
			first, _ = strconv.Atoi(r.source[digits.Start:digits.End]) // markSize saw digits
		}
		if depth > 0 {
			content = r.nested[depth-1].content
		}
		if indent != content || first != 1 && r.last != blankLine {
			return false
		}
		r.lists++
		r.nested, depth = append(r.nested, openList{indent: indent, mark: mark, first: first, id: r.lists}), depth+1
	}
	list := &r.nested[depth-1]
	if list.mark != mark || !isText(r.source[start+size:at.End]) {
		return false
	}
	if r.item = -1; depth > 1 {
		r.item = r.nested[depth-2].item
	}
	list.position++
	b := Block{Kind: Marker, Level: depth, List: list.id, Position: list.position}
	if size > 2 {
		r.begin(b)
		r.write(strconv.Itoa(list.first+list.position-1), digits)
	}
	b.Kind = Item
	r.begin(b)
	list.item, list.content, r.last = len(r.doc.Blocks)-1, indent+size, itemLine
	return r.inline(Span{start + size, at.End})
}

// table reads from a header to the next blank line.
func (r *simpleReader) table(header Span) bool {
	rule := r.nextLine()
	var few [16]Alignment
	columns, ok := readRule(few[:0], r.source[rule.Start:rule.End])
	r.tables++
	for row, at := 0, header; ok && at.End > at.Start; row, at = row+1, r.nextLine() {
		ok = r.row(at, row, columns)
	}
	r.end()
	r.last = blankLine
	return ok
}

// readRule reads the line under a table's header.
func readRule(columns []Alignment, rule string) ([]Alignment, bool) {
	if len(rule) < 3 || rule[0] != '|' || rule[len(rule)-1] != '|' {
		return nil, false
	}
	for cell := range strings.SplitSeq(rule[1:len(rule)-1], "|") {
		dashes, left := strings.CutPrefix(strings.Trim(cell, " "), ":")
		dashes, right := strings.CutSuffix(dashes, ":")
		align := Unaligned
		switch {
		case dashes == "" || strings.Trim(dashes, "-") != "":
			return nil, false
		case left && right:
			align = Centre
		case left:
			align = Left
		case right:
			align = Right
		}
		columns = append(columns, align)
	}
	return columns, true
}

func (r *simpleReader) row(at Span, row int, columns []Alignment) bool {
	if r.source[at.Start] != '|' {
		return false
	}
	start := at.Start + 1
	for column, align := range columns {
		cell, _, closed := strings.Cut(r.source[start:at.End], "|")
		text := strings.TrimLeft(cell, " ")
		from := start + len(cell) - len(text)
		r.begin(Block{Kind: Cell, Table: r.tables, Row: row, Column: column, Align: align})
		if !closed || cell == "" || !r.inline(Span{from, from + len(strings.TrimRight(text, " "))}) {
			return false
		}
		start += len(cell) + 1
	}
	return start == at.End
}

// inlineMarkup holds the bytes that need a second look within a line.
var inlineMarkup = func() (table [256]bool) {
	for _, c := range []byte("\x00\t\v\f\r*_`<&\\~") {
		table[c] = true
	}
	return table
}()

func (r *simpleReader) inline(at Span) bool {
	line, done := r.source[at.Start:at.End], 0
	for i := 0; i < len(line); i++ {
		if !inlineMarkup[line[i]] || isLiteral(line, i) {
			continue
		}
		inner, run, ok := delimited(line, i)
		if !ok {
			return false
		}
		r.copy(Span{at.Start + done, at.Start + i})
		start := len(r.text)
		r.copy(Span{at.Start + inner.Start, at.Start + inner.End})
		if shown := (Span{start, len(r.text)}); line[i] == '`' {
			r.doc.Code = append(r.doc.Code, shown)
		} else {
			r.doc.Styles = append(r.doc.Styles, Style{Span: shown, Kind: Emphasis + StyleKind(run-1)})
		}
		done = inner.End + run
		i = done - 1
	}
	r.copy(Span{at.Start + done, at.End})
	return true
}

// isLiteral reports whether a byte that could be markup stands for itself.
func isLiteral(line string, i int) bool {
	last := i == len(line)-1
	switch line[i] {
	case '_':
		return i > 0 && !last && isNameByte(line[i-1]) && isNameByte(line[i+1])
	case '~': // one that starts a word can close nothing
		return !last && line[i+1] != '~' && (i == 0 || line[i-1] == ' ' || line[i-1] == '(' && isDigit(line[i+1]))
	case '&':
		return !strings.Contains(line[i:min(i+40, len(line))], ";")
	}
	return false
}

// delimited reads the emphasis or code that opens at i, if it has no markup inside and spaces or punctuation outside.
func delimited(line string, i int) (inner Span, run int, ok bool) {
	mark := line[i : i+1]
	if strings.HasPrefix(line[i:], "**") {
		mark = "**"
	}
	run = len(mark)
	text, after, closed := strings.Cut(line[i+run:], mark)
	opens := (mark[0] == '*' || mark[0] == '`') && (i == 0 || line[i-1] == ' ' || line[i-1] == '(')
	closes := closed && (after == "" || strings.IndexByte(" .,:;)!?", after[0]) >= 0)
	if !opens || !closes || text == "" || strings.TrimSpace(text) != text {
		return Span{}, 0, false
	}
	for j := range len(text) {
		if inlineMarkup[text[j]] && !isLiteral(text, j) || text[j] == '~' {
			return Span{}, 0, false
		}
	}
	return Span{i + run, i + run + len(text)}, run, true
}
