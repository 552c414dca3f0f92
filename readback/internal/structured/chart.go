package structured

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A key is one of presentation if all its words are here: "labelFontSize" is, and "dealSize" is not.
	presentationWords = setOf(`align alpha anchor angle animation arc aspect autosize axis background band bar baseline begin blur
		body border bottom box category circumference clip color colors columns continuous corner cutout dash delay device direction
		discrete domain duration dx dy easing end family field fill font footer format gradient grid height hit hover id index inner
		interpolate label labels layout left legend length limit line major max min minor nice offset opacity order orient outer
		pad padding percentage pixel point position precision radius range ratio right rotation round scale scheme shape size sort spacing
		stack start step stepped stroke style subtitle suggested symbol tension text thickness tick ticks title top type weight width x x2 y y2 z zero zindex`)
	// measureWords are presentation only beside another word, as in "aspectRatio".
	measureWords = setOf("percentage ratio")
	// shownWords end the keys whose values a chart prints.
	shownWords = setOf("title subtitle text label labels footer body")
	// setting is a colour, a length, a number or time format, or a name such as "category10".
	setting = regexp.MustCompile(`^(#[[:xdigit:]]{3,8}|(rgb|hsl)a?\([\d\s.,%/]+\)|[\d.]+(%|px|em)|[-+($~,]*(\.\d\d?)?~?[a-z%]?|[A-Za-z][\w-]*)$`)

	schema      = regexp.MustCompile(`^https://vega\.github\.io/schema/vega-lite/v[\d.]+\.json$`)
	secondAxis  = regexp.MustCompile(`^([xy]|theta|radius)\d$`)
	startsArray = regexp.MustCompile(`^\[\s*([\[{"\d-]|$)`)

	fetching  = setOf("url href src image")
	computing = setOf(`transform params selection expr signal condition test sequence graticule bin impute repeat datasets
		callback callbacks formatter parsing`)
	computingMarks = setOf("boxplot errorbar errorband image")
	// identities are the aggregates that leave a single row as it is.
	identities  = setOf("sum mean average median min max")
	vegaSources = []string{"values", "name", "url", "sequence"}
	vegaViews   = []string{"mark", "layer", "concat", "hconcat", "vconcat", "spec"}
)

const (
	fetches  = "a chart may not fetch from an address: put the rows in it, or name a result"
	computes = "a chart may not compute what it shows: work the figures out in the query"
	unfilled = "a chart's rows must be a JSON list, or name a result that has each of its fields"
)

func isChart(n *node) bool { return isVegaLite(n) || isChartJS(n) }

func isVegaLite(n *node) bool {
	if s := n.get("$schema"); s != nil && strings.Contains(s.text, "/vega") {
		return true
	}
	hasView := slices.ContainsFunc(vegaViews, func(key string) bool { return n.get(key) != nil && n.get(key).kind >= text })
	hasData := slices.ContainsFunc(vegaSources, func(key string) bool { return n.get("data", key) != nil })
	return hasView && (hasData || n.get("encoding").is(object) || n.get("layer").is(array))
}

func isChartJS(n *node) bool { return n.get("type").is(text) && n.get("data", "datasets").is(array) }

// markCharts marks, in each chart under root, what is presentation and what is refused.
func markCharts(root *node) {
	root.walk(func(chart *node) bool {
		if !isChart(chart) {
			return true
		}
		if countViews(chart) > maxViews {
			chart.refusal = "a chart may not have so many marks and fields"
			return false
		}
		for _, child := range chart.children {
			child.walk(func(n *node) bool { return markSetting(chart, n) })
		}
		return false
	})
}

// maxViews bounds how often a chart's rows are gone through.
const maxViews = 64

func countViews(chart *node) (count int) {
	chart.walk(func(n *node) bool {
		if name := n.name(); name == "mark" || name == "field" || name == "aggregate" {
			count++
		}
		return !isData(chart, n)
	})
	return count
}

// markSetting judges a node of a chart by its key, and reports whether to go on within it.
func markSetting(chart, n *node) bool {
	if n.refusal = refusalOf(chart, n); n.refusal != "" {
		return false
	}
	if secondAxis.MatchString(n.name()) {
		n.key.exempt = presentation
	}
	switch {
	case isData(chart, n):
		return false
	case n.name() == "$schema" && schema.MatchString(n.text), isPresentation(n):
		n.excuse(presentation)
	}
	return true
}

// isData reports whether n holds rows, whose keys mean nothing to the chart's library.
func isData(chart, n *node) bool {
	if isVegaLite(chart) {
		return n != chart && n.name() == "values" && n.parent.name() == "data"
	}
	return n == chart.get("data", "labels") || n.name() == "data" && n.parent.parent == chart.get("data", "datasets")
}

func refusalOf(chart, n *node) string {
	name := n.name()
	switch {
	case n.kind == constant && n.text != "true", n == chart.get("data", "datasets") && !isVegaLite(chart):
		return ""
	case fetching[name], n.kind == text && strings.Contains(strings.ToLower(n.text), "url("):
		return fetches
	case name == "$schema" && !schema.MatchString(n.text):
		return "the schema must be Vega-Lite's own"
	case computing[name], strings.HasSuffix(name, "Expr"):
		return computes
	case (name == "mark" || name == "type") && computingMarks[n.text]:
		return computes
	case name == "labels" && n.kind == array && !isData(chart, n):
		return "a chart's labels belong in its data"
	case name == "aggregate" && (!identities[n.text] || !hasRowPerMark(n)):
		return computes
	case n.parent.name() == "data" && name == "format", isData(chart, n) && n.kind == text:
		return unfilled
	case name == "name" && n.parent.name() == "data" && n.parent.get("values") == nil:
		return unfilled
	}
	return ""
}

func isPresentation(n *node) bool {
	holder := n
	if n.key == nil {
		holder = n.parent // a list of colours
	}
	if !n.isScalar() || holder.key == nil {
		return false
	}
	name, within := holder.name(), holder.parent.name()
	words := wordsOf(name)
	switch {
	case name == "value": // a constant in place of a field, which only a text channel prints
		name, words = within, wordsOf(within)
		if name == "tooltip" {
			return false
		}
	case name == "values" && within == "axis", name == "tickCount", name == "count" && within == "ticks":
		return n.kind == number
	}
	if len(words) == 0 || measureWords[name] || !presentationWords.covers(name) || shownWords[words[len(words)-1]] {
		return false
	}
	return n.kind != text || setting.MatchString(n.text)
}

// inherited returns what a view has under a path, or else what the nearest view around it has.
func inherited(view *node, path ...string) *node {
	for ; view != nil; view = view.parent {
		if n := view.get(path...); n != nil {
			return n
		}
	}
	return nil
}

// channels lists the definitions that a Vega-Lite view draws with: {"field": "won", "title": "Won"}.
func channels(view *node) (list []*node) {
	for ; view != nil; view = view.parent {
		for _, key := range []string{"encoding", "facet"} {
			view.get(key).walk(func(n *node) bool {
				if n.get("field").is(text) {
					list = append(list, n)
				}
				return n.name() != "sort"
			})
		}
	}
	return list
}

// hasRowPerMark reports whether an aggregate has only one row to work on in each group.
func hasRowPerMark(aggregate *node) bool {
	rows := inherited(aggregate, "data", "values")
	if rows == nil {
		return inherited(aggregate, "data", "name") != nil // it is judged again once the rows are filled in
	}
	groups := slices.DeleteFunc(channels(aggregate), func(c *node) bool { return c.get("aggregate") != nil || c.get("timeUnit") != nil })
	seen := map[string]bool{}
	for _, row := range rows.children {
		var group strings.Builder
		for _, c := range groups {
			if cell := row.get(c.get("field").text); cell != nil {
				group.WriteString(cell.text + "\x00")
			}
		}
		if seen[group.String()] {
			return false
		}
		seen[group.String()] = true
	}
	return true
}

// titleOf returns a title that is a string or an object with a text, or nil.
func titleOf(titles ...*node) *node {
	for _, title := range titles {
		if title.is(object) {
			title = title.get("text")
		}
		if title.is(text) && title.text != "" && len(title.text) <= maxLabelBytes {
			return title
		}
	}
	return nil
}

// vegaLite lays out a chart's rows twice: under their own keys, and as each view draws and titles them.
func (l *layout) vegaLite(chart *node, outer scope) {
	chart.walk(func(n *node) bool {
		if n.refusal != "" {
			return false
		}
		s := outer.titled(titleOf(inherited(n, "title")))
		if isData(chart, n) {
			l.value(n, s)
			return false
		}
		if rows := inherited(n, "data", "values"); n.get("mark") != nil && rows.is(array) {
			l.view(channels(n), rows, s)
		}
		return true
	})
}

func (l *layout) view(drawn []*node, rows *node, s scope) {
	for _, row := range rows.children {
		var fields []field
		for _, c := range drawn {
			cell := row.get(c.get("field").text)
			if cell == nil || !cell.isScalar() {
				continue
			}
			f := fieldOf(cell)
			if title := titleOf(c.get("title"), c.get("axis", "title"), c.get("legend", "title")); title != nil && !l.isLabel(f) {
				f.key, f.borrowed = title, true
			}
			if !slices.Contains(fields, f) {
				fields = append(fields, f)
			}
		}
		// A scatter plot draws no label, and its points are still their rows'.
		labelled := slices.ContainsFunc(fields, l.isLabel)
		for _, cell := range row.children {
			if !labelled && l.isLabel(fieldOf(cell)) {
				fields = append(fields, fieldOf(cell))
			}
		}
		l.record(fields, s)
	}
}

func (l *layout) chartJS(chart *node, s scope) {
	options, axis := chart.get("options"), "y"
	if index := options.get("indexAxis"); index != nil && index.text == "y" {
		axis = "x"
	}
	s = s.titled(titleOf(options.get("plugins", "title"), options.get("title"))).titled(titleOf(options.get("scales", axis, "title")))
	if labels := chart.get("data", "labels"); labels.is(array) {
		s.axis = labels
	}
	for _, dataset := range chart.get("data", "datasets").children {
		if data := dataset.get("data"); data != nil && data.refusal == "" {
			l.value(data, s.named(titleOf(dataset.get("label"))))
		}
	}
}
