package structured

import (
	"regexp"
	"slices"
	"strings"
)

// A diagram is a Mermaid pie or xy chart.
type diagram struct {
	title, axisTitle *node
	labels           *node
	series           []series
	// parts has every text and number of it.
	parts []*node
}

type series struct{ name, values *node }

const (
	decimal = `[-+]?\d+(?:\.\d+)?`
	caption = `(?:"([^"]*)"|([^"\[\s]+))?\s*`
)

var (
	mermaidHead = regexp.MustCompile(`^(?:pie(?: +showData)?(?: +title +(.+))?|xychart(?:-beta)?(?: +(?:horizontal|vertical))?)[ \r]*(?:\n|$)`)
	titleLine   = regexp.MustCompile(`^title\s+(?:"([^"]*)"|(.+))$`)
	sliceLine   = regexp.MustCompile(`^"([^"]*)"\s*:\s*(` + decimal + `)$`)
	labelsLine  = regexp.MustCompile(`^x-axis\s+` + caption + `\[(.*)\]$`)
	rangeLine   = regexp.MustCompile(`^y-axis\s+` + caption + `(?:(` + decimal + `)\s*-->\s*(` + decimal + `))?$`)
	bareRange   = regexp.MustCompile(`^y-axis\s+(` + decimal + `)\s*-->\s*(` + decimal + `)$`)
	seriesLine  = regexp.MustCompile(`^(?:bar|line)\s*` + caption + `\[(\s*` + decimal + `(?:\s*,\s*` + decimal + `)*\s*)\]$`)
	listItem    = regexp.MustCompile(`"([^"]*)"|([^,"\s](?:[^,"]*[^,"\s])?)`)
	// activeText is what Mermaid would read as markup, an entity, a comment or a further statement.
	activeText = regexp.MustCompile("<[^ \\d$=]|[;`\\\\]|%%|://|\\]\\(")
)

// readMermaid returns nil unless every line of a text is known.
func readMermaid(source *node) *diagram {
	if !mermaidHead.MatchString(strings.TrimSpace(source.text)) || activeText.MatchString(source.text) {
		return nil
	}
	d := &diagram{labels: &node{kind: array}}
	at := 0
	for line := range strings.Lines(source.text) {
		trimmed := strings.TrimSpace(line)
		start := at + strings.Index(line, trimmed)
		if at += len(line); trimmed != "" && !d.read(source.part(text, start, start+len(trimmed))) {
			return nil
		}
	}
	if len(d.series) == 0 || slices.ContainsFunc(d.parts, func(n *node) bool { return len(n.text) > maxLabelBytes }) {
		return nil
	}
	return d
}

func (d *diagram) read(line *node) bool {
	var match []int
	matches := func(pattern *regexp.Regexp) bool {
		match = pattern.FindStringSubmatchIndex(line.text)
		return match != nil
	}
	group := func(k kind, groups ...int) *node { return d.group(line, match, k, groups...) }
	bounds := func(groups ...int) {
		for _, g := range groups {
			group(number, g).excuse(presentation)
		}
	}
	switch {
	case d.title == nil && matches(mermaidHead):
		d.title = group(text, 1)
	case d.title == nil && matches(titleLine):
		d.title = group(text, 1, 2)
	case matches(sliceLine):
		if d.series == nil {
			d.series = []series{{values: &node{kind: array}}}
		}
		d.labels.add(group(text, 1))
		d.series[0].values.add(group(number, 2))
	case d.labels.children == nil && matches(labelsLine):
		group(text, 1, 2)
		d.labels = d.list(text, line.part(text, match[6], match[7]))
	case matches(bareRange):
		bounds(1, 2)
	case d.axisTitle == nil && matches(rangeLine):
		d.axisTitle = group(text, 1, 2)
		bounds(3, 4)
	case matches(seriesLine):
		d.series = append(d.series, series{group(text, 1, 2), d.list(number, line.part(text, match[6], match[7]))})
	default:
		return false
	}
	return true
}

// group makes a part of the first of some groups that matched, or returns nil.
func (d *diagram) group(line *node, match []int, k kind, groups ...int) *node {
	for _, g := range groups {
		if match[2*g] >= 0 {
			d.parts = append(d.parts, line.part(k, match[2*g], match[2*g+1]))
			return d.parts[len(d.parts)-1]
		}
	}
	return nil
}

func (d *diagram) list(k kind, items *node) *node {
	list := &node{kind: array}
	for _, match := range listItem.FindAllStringSubmatchIndex(items.text, -1) {
		list.add(d.group(items, match, k, 1, 2))
	}
	return list
}

func (n *node) add(child *node) { n.children = append(n.children, child) }

func (l *layout) mermaid(d *diagram, s scope) {
	s = s.titled(d.title).titled(d.axisTitle)
	s.axis = d.labels
	for _, one := range d.series {
		l.value(one.values, s.named(one.name))
	}
	l.parts = append(l.parts, d.parts...)
}
