package reading

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

func (t *text) blockAt(offset int) int {
	at, _ := slices.BinarySearchFunc(t.doc.Blocks, offset, func(b prose.Block, offset int) int { return b.End - offset - 1 })
	return at
}

func (t *text) kindOf(block int) prose.Kind {
	if block < 0 || block >= len(t.doc.Blocks) {
		return prose.Paragraph
	}
	return t.doc.Blocks[block].Kind
}

// headerOf returns the block that heads a cell's column, or -1.
func (t *text) headerOf(block int) int {
	if t.kindOf(block) != prose.Cell || t.doc.Blocks[block].Row == 0 {
		return -1
	}
	cell := t.doc.Blocks[block]
	header, found := slices.BinarySearchFunc(t.doc.Blocks[:block], cell, func(b, cell prose.Block) int {
		if b.Kind != prose.Cell || b.Table != cell.Table {
			return -1
		}
		return slices.Compare([]int{b.Row, b.Column}, []int{0, cell.Column})
	})
	if !found {
		return -1
	}
	return header
}

// headerOver returns the header of the table column in which an offset lies.
func (t *text) headerOver(offset int) (prose.Block, bool) {
	if header := t.headerOf(t.blockAt(offset)); header >= 0 {
		return t.doc.Blocks[header], true
	}
	return prose.Block{}, false
}

// namesMeasure reports whether a header is that of amounts.
func (t *text) namesMeasure(header prose.Block) bool {
	for _, table := range t.index.Results {
		for _, c := range table.Measures {
			if t.blockHas(header, c.Words.Has) {
				return true
			}
		}
	}
	return false
}

// rowOf returns the other cells of a cell's row, from the left.
func (t *text) rowOf(block int) (cells []int) {
	const widest = 64
	if t.kindOf(block) != prose.Cell {
		return nil
	}
	cell := t.doc.Blocks[block]
	for i := max(block-cell.Column, 0); i < len(t.doc.Blocks) && len(cells) < widest; i++ {
		if b := t.doc.Blocks[i]; b.Kind != prose.Cell || b.Table != cell.Table || b.Row != cell.Row {
			break
		}
		if i != block {
			cells = append(cells, i)
		}
	}
	return cells
}

// findContexts lists, for each block, those that it is read under: its parent item, its lead-in and its headings.
func (t *text) findContexts() {
	blocks := t.doc.Blocks
	t.contexts = make([][]int, len(blocks))
	var headings []int
	leadIn, corner := -1, -1
	for i, b := range blocks {
		if b.Kind == prose.Heading {
			headings = slices.DeleteFunc(slices.Clone(headings), func(h int) bool { return blocks[h].Level >= b.Level })
		}
		var context []int
		if b.Kind == prose.Cell && b.Row+b.Column == 0 {
			corner = i
		} else if b.Kind == prose.Cell && corner >= 0 {
			context = append(context, corner)
		}
		for parent := b.Parent; parent >= 0 && parent < i && len(context) < 4; parent = blocks[parent].Parent {
			context = append(context, parent)
		}
		if leadIn >= 0 && b.Kind != prose.Heading {
			context = append(context, leadIn)
		}
		t.contexts[i] = append(context, headings...)
		switch {
		case b.Kind == prose.Heading:
			headings, leadIn = slices.Insert(headings, 0, i), -1
		case b.Kind == prose.Paragraph && b.Parent < 0:
			leadIn = i
		}
	}
}

// linkFigures gives each figure those that it may be worked out from, and those that say the same of other rows.
func (t *text) linkFigures() {
	const farthest = 10
	var quantities []*figure
	series := map[seriesKey][]*statement.Statement{}
	groups := map[seriesKey][]*statement.Statement{}
	for _, s := range t.sentences {
		quantities = append(quantities, s.figures...)
		for _, f := range s.figures {
			groups[t.groupOf(f)] = append(groups[t.groupOf(f)], f.Statement)
			for _, key := range t.seriesOf(f) {
				series[key] = append(series[key], f.Statement)
			}
		}
	}
	for i, f := range quantities {
		line := func(g *figure) bool { return t.onOneLine(f, g) }
		before := slices.Clone(quantities[max(i-farthest, 0):i])
		slices.Reverse(before)
		after := slices.DeleteFunc(slices.Clone(quantities[i+1:min(i+farthest, len(quantities))]), func(g *figure) bool { return !line(g) })
		own := slices.DeleteFunc(slices.Clone(before), func(g *figure) bool { return !line(g) })
		f.OnLine, f.InProse = len(own)+len(after), t.kindOf(f.clause.sentence.block) == prose.Paragraph
		f.Aside = f.clause.outer != nil || len(own) > 0 && f.lead-own[0].last <= 4
		f.Groups = t.groupsOf(quantities[max(i-farthest, 0):min(i+farthest, len(quantities))], groups)
		for _, g := range slices.Concat(own, after, before[len(own):]) {
			f.Nearby = append(f.Nearby, g.Statement)
		}
		if f.InProse {
			f.Listed = slices.Concat(t.listedFrom(f.clause.sentence.block, 1), t.listedFrom(f.clause.sentence.block, -1))
		}
		for _, key := range t.seriesOf(f) {
			if len(series[key]) > 1 {
				f.Series = append(f.Series, series[key])
			}
		}
	}
}

// onOneLine reports whether two figures share a sentence or a table row.
func (t *text) onOneLine(f, g *figure) bool {
	a, b := f.clause.sentence, g.clause.sentence
	if a == b || t.kindOf(a.block) != prose.Cell || t.kindOf(b.block) != prose.Cell {
		return a == b
	}
	x, y := t.doc.Blocks[a.block], t.doc.Blocks[b.block]
	return x.Table == y.Table && x.Row == y.Row
}

// A seriesKey is shared by figures that stand in the same place of parallel lines.
type seriesKey struct {
	kind        prose.Kind
	group, line int
	place       int
	form        string
}

func (t *text) seriesOf(f *figure) []seriesKey {
	s := f.clause.sentence
	if s.block >= len(t.doc.Blocks) {
		return nil
	}
	b := t.doc.Blocks[s.block]
	key := seriesKey{kind: b.Kind, group: s.block, form: formOf(f)}
	for _, g := range s.figures {
		if g.first < f.first && formOf(g) == key.form && (b.Kind == prose.Cell || t.isAboutTheSame(f, g)) {
			key.place++
		}
	}
	switch b.Kind {
	case prose.Cell:
		down, across := key, key
		down.group, down.line = b.Table, b.Column
		across.group, across.line = b.Table, -b.Row
		return []seriesKey{down, across}
	case prose.Item:
		inList := key
		inList.group, inList.line = b.List, 1
		return []seriesKey{inList, key}
	}
	return []seriesKey{key}
}

func (t *text) isAboutTheSame(f, g *figure) bool {
	return slices.EqualFunc(f.Subject.Members, g.Subject.Members, func(a, b statement.Member) bool { return slices.Equal(a.Names, b.Names) })
}

// formOf tells an amount of money from a share or a count.
func formOf(f *figure) string {
	if f.Figure.IsRelative() {
		return "relative"
	}
	return f.Figure.Unit.Dimension().String()
}

// sentencesOf returns the sentences of some blocks. Of a paragraph that leads in, only the last says what follows.
func (t *text) sentencesOf(blocks ...int) (list []*sentence) {
	for _, b := range blocks {
		if b >= 0 && len(t.inBlock[b]) > 0 {
			list = append(list, t.inBlock[b][len(t.inBlock[b])-1])
		}
	}
	return list
}

// headersOf returns the header of a cell's column, and the cells of its row that hold no figure.
func (t *text) headersOf(s *sentence) []*sentence {
	header := t.headerOf(s.block)
	if header < 0 {
		return nil
	}
	list := t.sentencesOf(header)
	row := t.rowOf(s.block)
	slices.Reverse(row[:min(t.doc.Blocks[s.block].Column, len(row))]) // the nearest on its left first
	for _, cell := range t.sentencesOf(row...) {
		if len(cell.figures) == 0 || t.doc.Blocks[cell.block].Column == 0 {
			list = append(list, cell)
		}
	}
	return list
}

func (t *text) contextOf(s *sentence) []*sentence {
	if s.block >= len(t.contexts) {
		return nil
	}
	return t.sentencesOf(t.contexts[s.block]...)
}

func classesOf(sentences []*sentence) (classes language.Classes) {
	for _, s := range sentences {
		classes = classes.Union(s.classes)
	}
	return classes
}

// listedFrom returns the first name of each item or row beside a paragraph, as one member.
func (t *text) listedFrom(block, step int) []statement.Member {
	var listed statement.Member
	for i := block + step; slices.Contains([]prose.Kind{prose.Item, prose.Marker, prose.Cell}, t.kindOf(i)); i += step {
		if b := t.doc.Blocks[i]; len(t.inBlock[i]) > 0 && len(t.inBlock[i][0].mentions) > 0 && (b.Kind != prose.Cell || b.Row > 0 && b.Column == 0) {
			listed.Names = append(listed.Names, t.inBlock[i][0].mentions[0].names()...)
		}
	}
	if listed.Names == nil {
		return nil
	}
	return []statement.Member{listed}
}

// groupOf returns the key of the figures that f may be added up with: those of its table's column, its list or its sentence.
func (t *text) groupOf(f *figure) seriesKey {
	if s := f.clause.sentence; t.kindOf(s.block) == prose.Paragraph || t.kindOf(s.block) == prose.Heading {
		return seriesKey{group: s.first, form: formOf(f)}
	}
	return t.seriesOf(f)[0]
}

// groupsOf returns the groups that some figures are in, if they are short lists of amounts.
func (t *text) groupsOf(around []*figure, groups map[seriesKey][]*statement.Statement) (list [][]*statement.Statement) {
	const most = 12
	var seen []seriesKey
	for _, g := range around {
		if key := t.groupOf(g); g.Figure.IsAmount() && len(groups[key]) > 1 && len(groups[key]) <= most && !slices.Contains(seen, key) {
			seen, list = append(seen, key), append(list, groups[key])
		}
	}
	return list
}
