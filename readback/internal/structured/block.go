package structured

import (
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// The rules by which a number is exempt.
const (
	skipped      = "skipped"
	presentation = "presentation"
)

// A block is a JSON value or a Mermaid chart in a draft.
type block struct {
	prose.Fence
	// root is nil for Mermaid.
	root    *node
	mermaid *diagram
}

var jsonLanguages = setOf("json vega-lite vegalite vega_lite chartjs chart.js chart")

func mayHoldData(f prose.Fence) bool {
	language := strings.ToLower(f.Info)
	return language == "" || language == "mermaid" || jsonLanguages[language]
}

// blocks finds the data in a draft. A fenced block that cannot be read stays code, whose every number is judged.
func (r *Reader) blocks(draft string) ([]block, error) {
	all := prose.Span{End: len(draft)}
	whole := prose.Fence{Span: all, Body: all}
	if r.JSON {
		root, err := parse(draft, 0, len(draft))
		if err != nil {
			return nil, err
		}
		r.skip(root)
		markCharts(root)
		return []block{{Fence: whole, root: root}}, nil
	}
	if b, ok := readBlock(draft, whole); ok {
		return []block{b}, nil
	}
	var blocks []block
	for _, f := range prose.Fences(draft) {
		if b, ok := readBlock(draft, f); ok {
			blocks = append(blocks, b)
		}
	}
	return blocks, nil
}

func readBlock(draft string, f prose.Fence) (block, bool) {
	body := draft[f.Body.Start:f.Body.End]
	trimmed, language := strings.TrimSpace(body), strings.ToLower(f.Info)
	switch {
	case !mayHoldData(f):
		return block{}, false
	case language != "mermaid" && (strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")):
		root, err := parse(draft, f.Body.Start, f.Body.End)
		markCharts(root)
		// A host draws what the language names, whatever it holds.
		return block{Fence: f, root: root}, err == nil && (language == "" || language == "json" || isChart(root))
	}
	d := readMermaid(&node{text: body, from: f.Body.Start})
	return block{Fence: f, mermaid: d}, d != nil && !jsonLanguages[language]
}

// skip exempts what the host's pointers name.
func (r *Reader) skip(root *node) {
	for _, pointer := range r.Skip {
		skipPath(root, strings.Split(pointer, "/")[1:])
	}
}

func skipPath(n *node, path []string) {
	if len(path) == 0 {
		n.excuse(skipped)
		return
	}
	for _, child := range n.children {
		if path[0] == "*" || path[0] == child.step() {
			skipPath(child, path[1:])
		}
	}
}

// excuse exempts n, its key and all within it.
func (n *node) excuse(rule string) {
	n.walk(func(n *node) bool {
		if n.exempt == "" {
			n.exempt = rule
		}
		return true
	})
}

// Settled returns how much of a growing Markdown draft lies before data that is not yet whole,
// where a label that is still to come may say whose a figure is.
func Settled(draft string) int {
	trimmed := strings.TrimSpace(draft)
	if strings.HasPrefix(trimmed, "{") || startsArray.MatchString(trimmed) || mermaidHead.MatchString(trimmed) {
		return 0
	}
	for _, f := range prose.Fences(draft) {
		if !f.Closed && mayHoldData(f) {
			return f.Start
		}
	}
	return len(draft)
}
