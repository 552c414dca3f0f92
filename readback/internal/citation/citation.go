// Package citation cuts the citations out of a draft: 74%{=r1[0].won / r1[0].deals}, and 90%{?} for a proposal.
package citation

import (
	"regexp"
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

// Cut returns a draft without its citations and the space before each. In code, where
// braces have other uses, only {?} and a formula that names a result are citations.
func Cut(draft string) (string, List) { return new(Cutter).Cut(draft) }

// A Cutter cuts a draft piece by piece. Each piece but the last must be [Settled].
type Cutter struct {
	// code is the run of backticks or tildes that opened the code that the text is in.
	code string
}

// Cut is [Cut] for the next piece.
func (k *Cutter) Cut(draft string) (string, List) {
	var text strings.Builder
	var list List
	copied := 0
	for at := 0; ; {
		next := strings.IndexAny(draft[at:], "{`~\n")
		if next < 0 {
			break
		}
		if at += next; draft[at] != '{' {
			at += k.passMarks(draft[at:])
			continue
		}
		c, length := read(draft[at:])
		if length == 0 || k.code != "" && !citesInCode.MatchString(draft[at:at+length]) {
			at++
			continue
		}
		before := draft[copied:at]
		at += length
		// A citation may come in a code span of its own, or in double braces.
		if k.code == "`" && strings.HasSuffix(before, "`") && strings.HasPrefix(draft[at:], "`") {
			before, at, k.code = before[:len(before)-1], at+1, ""
		} else if strings.HasSuffix(before, "{") && strings.HasPrefix(draft[at:], "}") {
			before, at = before[:len(before)-1], at+1
		}
		text.WriteString(strings.TrimRight(before, padding))
		c.At, c.end, copied = text.Len(), at, at
		list = append(list, c)
	}
	if list == nil {
		return draft, nil
	}
	return text.String() + draft[copied:], list
}

// padding is cut with the citation that follows it.
const padding = " \u00a0\u202f\\"

var (
	// opens also takes a cell whose "=" was forgotten: {r1[0].won}.
	opens       = regexp.MustCompile(`^\{ *([=?]|r\d+[\[.])`)
	mayOpen     = regexp.MustCompile(opens.String() + `|^\{ *r\d*$`)
	citesInCode = regexp.MustCompile(`^\{ *(\? *\}|=(.*\W)?r\d+(\\?\[|[.)]))`)
)

// passMarks notes whether the run of one mark that s starts with opens or closes code, and returns its length.
func (k *Cutter) passMarks(s string) int {
	const fence = 3
	run := s[:len(s)-len(strings.TrimLeft(s, s[:1]))]
	switch {
	case run[0] == '\n':
		if len(k.code) < fence {
			k.code = ""
		}
	case k.code == "" && (run[0] == '`' || len(run) >= fence):
		k.code = run
	case run == k.code, len(k.code) >= fence && strings.HasPrefix(run, k.code):
		k.code = ""
	}
	return len(run)
}

// read returns the citation that s starts with and its length, or a length of 0.
func read(s string) (Citation, int) {
	if !opens.MatchString(s) {
		return Citation{}, 0
	}
	body := strings.TrimLeft(s[1:], " ")
	end := strings.IndexAny(body, "}\n")
	if end < 0 {
		end = len(body)
	}
	c := Citation{Proposal: body[0] == '?', Unclosed: !strings.HasPrefix(body[end:], "}")}
	if !c.Proposal {
		c.Formula = strings.TrimSpace(unescape.Replace(strings.TrimPrefix(body[:end], "=")))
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
	for {
		draft = strings.TrimRight(draft, padding+"`~{}")
		at := lastOpen(draft)
		if at < 0 {
			return len(draft)
		}
		draft = draft[:at]
	}
}

// lastOpen returns where a citation starts that the draft ends in, or -1.
func lastOpen(draft string) int {
	for at := strings.LastIndexAny(draft, "}\n") + 1; at < len(draft); at++ {
		if draft[at] == '{' && mayOpen.MatchString(draft[at:]) {
			return at
		}
	}
	return -1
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
