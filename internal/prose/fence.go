package prose

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A Fence is a fenced code block that has at least one line.
type Fence struct {
	// Span is its lines in the Markdown, the fences too, and Body those between the fences.
	Span
	Body Span
	// Info follows the opening fence, as in "sql readback".
	Info string
	// Code is the body without the margin of a list or quotation.
	Code   string
	Closed bool
}

// Fences lists the fenced code blocks of some Markdown, in order.
func Fences(markdown string) []Fence {
	if !strings.Contains(markdown, "```") && !strings.Contains(markdown, "~~~") || tangled(markdown) {
		return nil
	}
	var fences []Fence
	source := []byte(markdown)
	_ = ast.Walk(markdownParser.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := n.(*ast.FencedCodeBlock); ok && entering && block.Lines().Len() > 0 {
			fences = append(fences, fenceOf(block, markdown, source))
		}
		return ast.WalkContinue, nil // so the walk cannot fail
	})
	return fences
}

func fenceOf(block *ast.FencedCodeBlock, markdown string, source []byte) Fence {
	lineStart := func(at int) int { return strings.LastIndexByte(markdown[:max(at, 0)], '\n') + 1 }
	f := Fence{Body: extent(block.Lines()), Code: string(block.Lines().Value(source))}
	f.Body.Start = lineStart(f.Body.Start)
	f.Span = Span{lineStart(f.Body.Start - 1), f.Body.End}
	if block.Info != nil {
		f.Info = string(block.Info.Value(source))
	}
	next, _, _ := strings.Cut(markdown[f.Body.End:], "\n")
	if marks := strings.Trim(next, " \t\r>"); len(marks) >= 3 && strings.Trim(marks, "`~") == "" {
		f.Closed, f.End = true, min(f.Body.End+len(next)+1, len(markdown))
	}
	return f
}
