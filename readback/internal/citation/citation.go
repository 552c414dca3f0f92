// Package citation cuts the citations out of a draft: 74%{=r1[0].won / r1[0].deals}, and 90%{?} for a proposal.
package citation

import (
	"sort"
	"strings"
)

// A Citation says where the figure before it comes from.
type Citation struct {
	// At is where it stood, in the text without citations.
	At int
	// Formula is what followed "{=". It is empty for a proposal.
	Formula  string
	Proposal bool
	// Unclosed means that its line ended before its closing brace.
	Unclosed bool

	// end is where the draft goes on after it.
	end int
}

// List holds a draft's citations, in order.
type List []Citation

// Cut returns a draft without its citations and the space before each.
func Cut(draft string) (string, List) {
	var text strings.Builder
	var list List
	copied := 0
	for at := 0; ; {
		brace := strings.IndexByte(draft[at:], '{')
		if brace < 0 {
			break
		}
		at += brace
		c, length := read(draft[at:])
		if length == 0 {
			at++
			continue
		}
		text.WriteString(strings.TrimRight(draft[copied:at], " \\"))
		at += length
		c.At, c.end, copied = text.Len(), at, at
		list = append(list, c)
	}
	if list == nil {
		return draft, nil
	}
	return text.String() + draft[copied:], list
}

// read returns the citation that s starts with and its length, or a length of 0.
func read(s string) (Citation, int) {
	body := strings.TrimLeft(s[1:], " ")
	if body == "" || body[0] != '=' && body[0] != '?' {
		return Citation{}, 0
	}
	end := strings.IndexAny(body, "}\n")
	if end < 0 {
		end = len(body)
	}
	c := Citation{Proposal: body[0] == '?', Unclosed: !strings.HasPrefix(body[end:], "}")}
	if !c.Proposal {
		c.Formula = strings.TrimSpace(unescape.Replace(body[1:end]))
	}
	if !c.Unclosed {
		end++
	}
	return c, len(s) - len(body) + end
}

// unescape undoes what a model adds to keep a formula from being read as Markdown.
var unescape = strings.NewReplacer(`\*`, "*", `\_`, "_", `\[`, "[", `\]`, "]", `\"`, `"`, `\`, "", "×", "*", "÷", "/", "−", "-")

// Settled returns how much of a growing draft is sure to be cut the same way, whatever follows.
func Settled(draft string) int {
	open := strings.LastIndexAny(draft, "}\n") + 1
	for at := open; at < len(draft); at++ {
		if draft[at] != '{' {
			continue
		}
		if _, length := read(draft[at:]); length > 0 || strings.TrimLeft(draft[at+1:], " ") == "" {
			draft = draft[:at]
		}
	}
	return len(strings.TrimRight(draft, " \\"))
}

// InDraft maps a range of the text back to the draft. It takes in no citation at either end.
func (l List) InDraft(start, end int) (int, int) {
	from := l.shift(start, sort.Search(len(l), func(i int) bool { return l[i].At > start }))
	return from, max(from, l.shift(end, sort.Search(len(l), func(i int) bool { return l[i].At >= end })))
}

func (l List) shift(at, before int) int {
	if before == 0 {
		return at
	}
	return at + l[before-1].end - l[before-1].At
}

// InText maps an offset of the draft into the text. One within a citation goes to where that stood.
func (l List) InText(at int) int {
	next := sort.Search(len(l), func(i int) bool { return l[i].end > at })
	if next > 0 {
		at -= l[next-1].end - l[next-1].At
	}
	if next < len(l) {
		return min(at, l[next].At)
	}
	return at
}
