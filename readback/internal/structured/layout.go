package structured

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// sentenceWords is how many words make a string a sentence, and not a cell.
const sentenceWords = 5

var (
	// plainKeys say nothing of what they hold.
	plainKeys = setOf("value values data datasets series rows items points results figure number formatted display raw text x y")
	// nameKeys hold what a record's figures measure: {"label": "Won", "value": 5}.
	nameKeys    = setOf("label name title metric measure kpi heading caption")
	measureKeys = setOf("metric measure kpi")
	axisKeys    = setOf("labels categories")
	columnKeys  = setOf("columns headers header fields")
	timeKeys    = setOf("year fy fiscal quarter month week day date period")
	unitKeys    = setOf("unit units currency suffix")
	percents    = setOf("pct percent percentage")
	// pickKeys tell apart the subjects of one object: {"best_region": "West", "best_won": 9, "total_won": 12}.
	pickKeys = setOf("top best worst bottom largest smallest biggest highest lowest total overall")

	unitSign = regexp.MustCompile(`^(%|[A-Z]{3})$`)
	year     = regexp.MustCompile(`^(19|20)\d\d$`)
	// quantity finds an amount, as against a year or a code.
	quantity = regexp.MustCompile(`\p{Sc}\s?\d|\d\s?[%\p{Sc}]|^[-+]?\d+[.,]\d|^[-+]?(\d{1,3}|\d{5,})\b`)
)

// A layout arranges values as tables and paragraphs.
type layout struct {
	*Reader
	sections []*section
	tables   map[string]*section
	laid     map[string]bool
	// parts are those of Mermaid charts.
	parts []*node
}

// A section is a table or a paragraph, under the labels of the objects around it.
type section struct {
	headings  []*node
	paragraph *node
	rows      []row
}

// A row is a record: what it is called, and then its fields.
type row struct {
	names  []*node
	fields []field
}

// A field is a scalar under the key that says what it is, which may be nil.
type field struct {
	key, value *node
	// borrowed means that the key is another's, and is judged where it stands.
	borrowed bool
	// onAxis means that the value labels its row, even if it is a number.
	onAxis bool
	unit   string
}

func fieldOf(n *node) field { return field{key: n.key, value: n} }

func (f field) name() string {
	if f.key == nil {
		return ""
	}
	return f.key.text
}

// A scope is what the objects around a value say of it.
type scope struct {
	headings []*node
	// path has the keys since the last array.
	path []*node
	// subject names the figures whose own keys do not, and title does if nothing else will.
	subject, title *node
	// axis labels the elements of a list by position, and columns those of the lists in a list.
	axis, columns *node
}

func (s scope) under(labels ...*node) scope {
	s.headings = nearest(slices.Concat(s.headings, labels))
	return s
}

func (s scope) titled(title *node) scope {
	if title != nil {
		s = s.under(title)
		s.title = title
	}
	return s
}

func (s scope) named(name *node) scope {
	if name != nil {
		s.subject = name
	}
	return s
}

// into is the scope of a member's value.
func (s scope) into(n *node) scope {
	switch {
	case n.key == nil || plainKeys.covers(n.key.text):
	case n.kind == object:
		s.path = append(slices.Clip(s.path), n.key)
	default:
		s = s.under(s.path...).under(n.key).named(n.key)
		s.path = nil
	}
	return s
}

func (l *layout) value(n *node, s scope) {
	switch {
	case n.exempt != "" || n.refusal != "":
	case n.isScalar():
		l.record([]field{{value: n}}, s)
	case isVegaLite(n):
		l.vegaLite(n, s.under(s.path...).outer())
	case isChartJS(n):
		l.chartJS(n, s.under(s.path...).outer())
	case n.kind == object:
		l.object(n, s)
	case n.isList():
		l.lists([]*node{n}, s)
	default:
		l.array(n, s)
	}
}

// outer keeps only the headings, for a chart that names its own figures.
func (s scope) outer() scope { return scope{headings: s.headings} }

func (l *layout) array(n *node, s scope) {
	for i, element := range n.children {
		switch {
		case element.isList():
			l.record(positional(element, s.columns, elementOf(s.axis, i)), s)
		case element.isScalar():
			l.record(positional(&node{children: []*node{element}}, nil, elementOf(s.axis, i)), s)
		default:
			l.value(element, s)
		}
	}
}

// positional makes a record of a list, whose keys are in another.
func positional(list, columns, label *node) (fields []field) {
	if label != nil {
		fields = append(fields, field{value: label, onAxis: true})
	}
	for i, cell := range list.children {
		fields = append(fields, field{key: elementOf(columns, i), value: cell})
	}
	return fields
}

// elementOf returns the scalar at a position of a list, or nil.
func elementOf(list *node, i int) *node {
	if list == nil || i >= len(list.children) {
		return nil
	}
	n := list.children[i]
	if !n.isScalar() {
		return titleOf(n.get("label"), n.get("name"), n.get("title"))
	}
	return n
}

func (l *layout) object(n *node, s scope) {
	var fields []field
	var lists, nested []*node
	for _, child := range n.children {
		switch name := strings.ToLower(child.name()); {
		case child.isScalar():
			fields = append(fields, fieldOf(child))
		case child.kind == array && columnKeys[name]:
			s.columns, nested = child, append(nested, child)
		case child.isList() && axisKeys[name]:
			s.axis = child
		case child.isList():
			lists = append(lists, child)
		default:
			nested = append(nested, child)
		}
	}
	l.record(fields, s)
	for _, f := range fields {
		switch {
		case !l.isLabel(f) || pickKeys.find(f.name()) != "":
		case nameKeys.covers(f.name()) && n.parent == nil && !measureKeys[f.name()]:
			s = s.titled(f.value)
		case nameKeys.covers(f.name()):
			s = s.under(f.value).named(f.value)
		default:
			s = s.under(f.value)
		}
	}
	byLength := map[int][]*node{}
	for _, list := range lists {
		byLength[len(list.children)] = append(byLength[len(list.children)], list)
	}
	for _, list := range lists {
		if group := byLength[len(list.children)]; group[0] == list {
			l.lists(group, s)
		}
	}
	if s.axis == nil && len(lists) == 1 && l.isLabel(field{key: lists[0].key, value: lists[0].children[0]}) {
		s.axis = lists[0] // {"months": [...], "series": [{"data": [...]}]}
	}
	for _, child := range nested {
		l.value(child, s.into(child))
	}
}

// lists reads lists of one length as the columns of a table.
func (l *layout) lists(columns []*node, s scope) {
	for i := range columns[0].children {
		var fields []field
		if label := elementOf(s.axis, i); label != nil {
			fields = append(fields, field{value: label, onAxis: true})
		}
		for _, column := range columns {
			fields = append(fields, field{key: column.key, value: column.children[i]})
		}
		l.record(fields, s)
	}
}

func (l *layout) isSentence(f field) bool {
	if len(f.value.text) > maxLabelBytes {
		return f.value.kind == text
	}
	isName := f.onAxis || f.key != nil && nameKeys.covers(f.name())
	long := !isName && len(strings.Fields(f.value.text)) >= sentenceWords
	return f.value.kind == text && (long || strings.ContainsAny(f.value.text, "\r\n")) && !l.isCell(f.value.text)
}

// isLabel reports whether a field may say whose the figures beside it are. A number in a label is still judged.
func (l *layout) isLabel(f field) bool {
	ofTime := f.key != nil && timeKeys.covers(f.name())
	switch v := f.value; {
	case v.kind != text:
		return v.kind == number && (ofTime || f.onAxis || f.name() == "x" && year.MatchString(v.text))
	case v.text == "" || l.isSentence(f):
		return false
	case ofTime || f.onAxis || l.isCell(v.text):
		return true
	default:
		return v.exempt == "" && !quantity.MatchString(v.text)
	}
}

// record lays out the scalars of one object or row.
func (l *layout) record(fields []field, s scope) {
	var labels, figures, sentences []field
	for _, f := range fields {
		switch {
		case l.isLabel(f):
			labels = append(labels, f)
		case f.value.kind == constant || f.value.exempt != "":
		case l.isSentence(f):
			sentences = append(sentences, f)
		default:
			figures = append(figures, f)
		}
	}
	addUnits(figures, labels)
	for _, group := range byPick(labels, figures) {
		l.addRow(group.labels, group.figures, s)
	}
	s = s.under(s.path...)
	for _, f := range labels {
		if pickKeys.find(f.name()) == "" {
			s = s.under(f.value)
		}
	}
	for _, f := range sentences {
		if f.value.written {
			continue
		}
		f.value.written = true
		if d := readMermaid(f.value); d != nil {
			l.mermaid(d, s.outer())
		} else {
			l.sections = append(l.sections, &section{headings: s.headings, paragraph: f.value})
		}
	}
}

// addUnits gives a number the unit that its key or its record states: "share_pct", {"value": 5, "unit": "EUR"}.
func addUnits(figures, labels []field) {
	for i, f := range figures {
		if percents.find(f.name()) != "" && !slices.Contains(wordsOf(f.name()), "points") {
			figures[i].unit = "%"
			continue
		}
		for _, label := range labels {
			states := label.key != nil && unitKeys.covers(label.name()) && unitSign.MatchString(label.value.text)
			if states && (plainKeys.covers(f.name()) || f.name() == "amount") {
				figures[i].unit = " " + label.value.text
			}
		}
	}
}

type group struct{ labels, figures []field }

// byPick splits a record that has several subjects.
func byPick(labels, figures []field) []group {
	pickOf := func(f field) string { return pickKeys.find(f.name()) }
	if !slices.ContainsFunc(labels, func(f field) bool { return pickOf(f) != "" }) {
		return []group{{labels, figures}}
	}
	var picks []string
	for _, f := range slices.Concat(labels, figures) {
		if !slices.Contains(picks, pickOf(f)) {
			picks = append(picks, pickOf(f))
		}
	}
	groups := make([]group, len(picks))
	for i, pick := range picks {
		groups[i].figures = slices.DeleteFunc(slices.Clone(figures), func(f field) bool { return pickOf(f) != pick })
		for _, label := range labels {
			// In {"best_region": "West", "won": 9}, the label has no figure of its own.
			alone := pick == "" && !slices.ContainsFunc(figures, func(f field) bool { return pickOf(f) == pickOf(label) })
			if pickOf(label) == pick || pickOf(label) == "" || alone {
				groups[i].labels = append(groups[i].labels, label)
			}
		}
	}
	return groups
}

// addRow puts a record in the table of those with the same keys and headings.
func (l *layout) addRow(labels, figures []field, s scope) {
	if len(labels)+len(figures) == 0 {
		return
	}
	r := row{names: s.path}
	for _, f := range labels {
		if f.key == nil || nameKeys.covers(f.name()) || f.name() == "x" {
			r.names = append(slices.Clip(r.names), f.value)
		} else {
			r.fields = append(r.fields, f)
		}
	}
	for _, f := range figures {
		if plainKeys.covers(f.name()) {
			f.key, f.borrowed = cmp.Or(s.subject, l.titledMeasure(s.title, labels)), true
		}
		r.fields, f.value.columns = append(r.fields, f), append(f.value.columns, f.name())
	}
	var shape strings.Builder
	for _, heading := range s.headings {
		fmt.Fprintf(&shape, "%d ", heading.start)
	}
	for _, f := range r.fields {
		fmt.Fprintf(&shape, "%q%t", f.name(), f.borrowed)
	}
	table := l.tables[shape.String()]
	if table == nil {
		table = &section{headings: s.headings}
		l.tables[shape.String()], l.sections = table, append(l.sections, table)
	}
	for _, f := range slices.Concat(labels, figures) {
		fmt.Fprintf(&shape, " %d", f.value.start)
	}
	if !l.laid[shape.String()] { // each view of a chart goes through the same rows
		l.laid[shape.String()], table.rows = true, append(table.rows, r)
	}
}

// titledMeasure returns the "Won" of "Won by region", to head the column of a record whose labels only say which row
// it is. A title that speaks of a figure, a time or one row gives none.
func (l *layout) titledMeasure(title *node, labels []field) *node {
	const longestTitle, longestName = 120, 4
	saysMore := func(f field) bool {
		return !f.onAxis && !l.isCell(f.value.text) && !timeKeys.covers(cmp.Or(f.name(), "name"))
	}
	if title == nil || len(title.text) > longestTitle || len(labels) == 0 || slices.ContainsFunc(labels, saysMore) {
		return nil
	}
	measure, _, _ := strings.Cut(strings.Replace(title.text, " By ", " by ", 1), " by ")
	words := strings.Fields(measure)
	for i := range words {
		for end := i + 1; end <= min(i+longestName, len(words)); end++ {
			if l.isCell(strings.Join(words[i:end], " ")) {
				return nil
			}
		}
	}
	if strings.ContainsFunc(measure, unicode.IsNumber) {
		return nil
	}
	return title.part(text, 0, len(measure))
}

// nearest keeps as many headings as there are levels to spare.
func nearest(headings []*node) []*node { return headings[max(len(headings)-headingLevels, 0):] }
