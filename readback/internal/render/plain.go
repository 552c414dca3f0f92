package render

import (
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// Plain writes the text that Markdown shows, a block or table row to a line.
func Plain(markdown string, assumptions []string) string {
	doc := prose.Read(markdown)
	var out strings.Builder
	for i, b := range doc.Blocks {
		if i > 0 {
			out.WriteString(separator(doc.Blocks[i-1], b))
		}
		numbered := i > 0 && doc.Blocks[i-1].Kind == prose.Marker
		if b.Kind == prose.Marker || b.Kind == prose.Item && !numbered {
			out.WriteString(strings.Repeat("  ", max(b.Level-1, 0)))
		}
		if b.Kind == prose.Item && !numbered {
			out.WriteString("- ")
		}
		out.WriteString(doc.Text[b.Start:b.End])
	}
	return strings.Map(inert, out.String()+Assumptions(assumptions, strings.Clone))
}

// Assumptions is the list that ends an answer, or empty if there are none.
func Assumptions(assumptions []string, escape func(string) string) string {
	if len(assumptions) == 0 {
		return ""
	}
	list := "\n\nAssumptions:"
	for _, assumption := range assumptions {
		list += "\n- " + escape(assumption)
	}
	return list
}

func separator(before, b prose.Block) string {
	switch {
	case before.Kind == prose.Marker:
		return ". "
	case before.Kind == prose.Cell && b.Kind == prose.Cell && b.Column > 0:
		return " | "
	case before.Kind == prose.Cell && b.Table == before.Table, before.List > 0 && b.List > 0:
		return "\n"
	}
	return "\n\n"
}
