// Package citation cuts the citations out of a draft: 74%{=r1[0].won / r1[0].deals}, and 90%{?} for a proposal.
// Its marks may be full-width, as in Chinese and Japanese text, and a line break may fall within it.
package citation

import (
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A Citation says where the figure before it comes from.
type Citation struct {
	// At is where it stood, in the text without citations.
	At int
	// Formula is what followed "{=". It is empty for a proposal.
	Formula  string
	Proposal bool
	// Unclosed means that it has no closing brace. It then runs to the end of its line.
	Unclosed bool
	// Written is the citation as the draft had it.
	Written string

	// end is where the draft goes on after it.
	end int
}

// List holds a draft's citations, in order.
type List []Citation

// Cut returns a draft without its citations and the space before each. In code, where
// braces have other uses, only {?}, a formula that names a result and one that touches a figure are citations.
func Cut(draft string) (string, List) { return new(Cutter).Cut(draft) }

// A Cutter cuts a draft piece by piece. Each piece but the last must be [Settled].
type Cutter struct {
	// code is the run of backticks or tildes that opened the code that the text is in.
	code string
	// last is the last byte of the piece before.
	last byte
}

// Cut is [Cut] for the next piece.
func (k *Cutter) Cut(draft string) (string, List) {
	var text strings.Builder
	var list List
	copied := 0
	for at := 0; ; {
		next := strings.IndexFunc(draft[at:], func(r rune) bool { return isOpening(r) || isCodeMark(r) })
		if next < 0 {
			break
		}
		if at += next; isCodeMark(rune(draft[at])) {
			at += k.passMarks(draft[at:])
			continue
		}
		c, length := read(draft[at:])
		if length == 0 || k.code != "" && !citesInCode.MatchString(width.Fold.String(c.Written)) && (c.Proposal || !k.endsInFigure(draft[:at])) {
			at++
			continue
		}
		before := draft[copied:at]
		at += length
		// A citation may come in a code span of its own, or in double braces.
		if k.code == "`" && strings.HasSuffix(before, "`") && strings.HasPrefix(draft[at:], "`") {
			before, at, k.code = before[:len(before)-1], at+1, ""
		} else if outer := outerBraces(before, draft[at:]); outer > 0 {
			before, at = before[:len(before)-outer], at+outer
		}
		text.WriteString(strings.TrimRight(before, padding))
		c.At, c.end, copied = text.Len(), at, at
		list = append(list, c)
	}
	if draft != "" {
		k.last = draft[len(draft)-1]
	}
	if list == nil {
		return draft, nil
	}
	return text.String() + draft[copied:], list
}

func (k *Cutter) endsInFigure(before string) bool {
	last := k.last
	if before != "" {
		last = before[len(before)-1]
	}
	return last == '%' || '0' <= last && last <= '9'
}

const (
	// padding is cut with the citation that follows it.
	padding = " \u00a0\u202f\u3000\\"
	// maxWrapped is how many bytes after a line break are searched for the closing brace.
	maxWrapped = 500

	opening = `^[{｛][ \t\x{a0}\x{3000}]*(?:\r?\n[ \t]*)?`
)

var (
	// opens also takes a cell whose "=" was forgotten: {r1[0].won}.
	opens       = regexp.MustCompile(opening + `([=?＝？]|r\d+[\[.])`)
	mayOpen     = regexp.MustCompile(opening + `(r\d*|\r)?$`)
	citesInCode = regexp.MustCompile(`^\{ *(\? *\}|=(.*\W)?r\d+(\\?\[|[.)]))`)
	lineBreak   = regexp.MustCompile(`[ \t]*\r?\n[ \t>]*`)
)

func isOpening(r rune) bool  { return r == '{' || r == '｛' }
func isClosing(r rune) bool  { return r == '}' || r == '｝' }
func isBrace(r rune) bool    { return isOpening(r) || isClosing(r) }
func isCodeMark(r rune) bool { return r == '`' || r == '~' || r == '\n' }

// outerBraces returns the length of one of the braces that end before and start after, or 0.
func outerBraces(before, after string) int {
	left, size := utf8.DecodeLastRuneInString(before)
	if right, same := utf8.DecodeRuneInString(after); isOpening(left) && isClosing(right) && size == same {
		return size
	}
	return 0
}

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
	match := opens.FindStringSubmatchIndex(s)
	if match == nil {
		return Citation{}, 0
	}
	start := match[2]
	length, _ := bodyLength(s[start:])
	end := start + length
	last, size := utf8.DecodeRuneInString(s[end:])
	c := Citation{Unclosed: !isClosing(last)}
	body := narrow(lineBreak.ReplaceAllString(s[start:end], " "))
	if c.Proposal = body[0] == '?'; !c.Proposal {
		c.Formula = strings.TrimSpace(unescape.Replace(strings.TrimPrefix(body, "=")))
	}
	if !c.Unclosed {
		end += size
	}
	c.Written = s[:end]
	return c, end
}

// bodyLength finds a citation's closing brace or, if it has none, the end of its first line.
// Sure means that no further text could change that.
func bodyLength(body string) (length int, sure bool) {
	end := strings.IndexFunc(body, func(r rune) bool { return isClosing(r) || r == '\n' })
	if end < 0 {
		return len(body), false
	}
	wrapped := body[end:min(len(body), end+maxWrapped)]
	next := strings.IndexFunc(wrapped, isBrace)
	if next < 0 {
		return end, len(wrapped) == maxWrapped
	}
	if brace, _ := utf8.DecodeRuneInString(wrapped[next:]); isClosing(brace) {
		end += next
	}
	return end, true
}

// narrow writes a formula's full-width signs and digits as ASCII. Quoted labels stay as they are.
func narrow(formula string) string {
	parts := strings.Split(formula, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = width.Fold.String(parts[i])
	}
	return strings.Join(parts, `"`)
}

// unescape undoes what a model adds to keep a formula from being read as Markdown.
var unescape = strings.NewReplacer(`\*`, "*", `\_`, "_", `\[`, "[", `\]`, "]", `\"`, `"`, `\`, "", "×", "*", "÷", "/", "−", "-")

// Settled returns how much of a growing draft is sure to be cut the same way, whatever follows.
func Settled(draft string) int {
	for at := max(0, len(draft)-utf8.UTFMax+1); at < len(draft); at++ {
		if utf8.RuneStart(draft[at]) && !utf8.FullRuneInString(draft[at:]) {
			draft = draft[:at]
		}
	}
	for {
		draft = strings.TrimRight(draft, padding+"`~{}｛｝")
		at := lastOpen(draft)
		if at < 0 {
			return len(draft)
		}
		draft = draft[:at]
	}
}

// EndsOpen reports whether a growing draft may end within a citation.
func EndsOpen(draft string) bool { return lastOpen(draft) >= 0 }

// lastOpen returns where a citation starts that the draft may end in, or -1.
func lastOpen(draft string) int {
	from := strings.LastIndexFunc(draft, isClosing) + 1
	for at := from; ; at++ {
		next := strings.IndexFunc(draft[at:], isOpening)
		if next < 0 {
			return -1
		}
		at += next
		match := opens.FindStringSubmatchIndex(draft[at:])
		if match == nil {
			if mayOpen.MatchString(draft[at:]) {
				return at
			}
			continue
		}
		length, sure := bodyLength(draft[at+match[2]:])
		if !sure {
			return at
		}
		at += match[2] + length - 1
	}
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
