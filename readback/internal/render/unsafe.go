package render

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/prose"
)

// firstUnsafe returns where a draft first has to be rewritten, or its length.
func firstUnsafe(draft string, doc *prose.Doc) int {
	if doc.Tangled {
		return 0
	}
	return min(firstActive(draft), firstUnchecked(draft, doc))
}

// firstActive finds what some renderer or terminal might act on. It trusts no
// parse, since renderers differ on what is a tag, a link or code.
func firstActive(draft string) int {
	for i, r := range draft {
		rest := draft[i:]
		switch {
		case r == '<' && !isComparison(rest):
			return i
		case r == '(' && opensAddress(draft[:i], rest), r == ':' && endsLabel(draft[:i]):
			return i
		case inert(r) != r && !strings.HasPrefix(rest, "\r\n"):
			return i
		}
	}
	return len(draft)
}

// isComparison reports whether the < that starts text can open no tag, as in "<5%".
func isComparison(text string) bool {
	return len(text) > 1 && strings.IndexByte(" =$0123456789", text[1]) >= 0
}

// opensAddress reports whether the ( that starts rest could make a link of the
// brackets before it. Some renderers allow a space between.
func opensAddress(before, rest string) bool {
	if strings.HasSuffix(before, "]") {
		return true
	}
	if !strings.HasSuffix(before, "] ") {
		return false
	}
	inside, _, _ := strings.Cut(rest[:min(len(rest), lookAround)], ")")
	return strings.ContainsAny(inside, ":/&\\") || len(inside) == lookAround
}

// lookAround keeps the search for a bracket's mate linear.
const lookAround = 256

// endsLabel reports whether text ends in brackets that open their line, so that a colon would define a link.
func endsLabel(text string) bool {
	if !strings.HasSuffix(text, "]") {
		return false
	}
	near := text[max(len(text)-lookAround, 0) : len(text)-1]
	open := strings.LastIndexByte(near, '[')
	if open < 0 || strings.Contains(near[max(open-1, 0):], `\`) {
		return true
	}
	line := near[strings.LastIndexByte(near[:open], '\n')+1 : open]
	return !strings.ContainsFunc(line, unicode.IsLetter)
}

// firstUnchecked finds bytes that are neither text that was checked nor bare
// punctuation: an address, a comment, a title, a table's surplus cell.
func firstUnchecked(draft string, doc *prose.Doc) int {
	done := 0
	for text, source := range doc.Pieces() {
		if source.Start < done || !isPunctuation(draft[done:source.Start]) {
			return min(done, source.Start) + leadingPunctuation(draft[min(done, source.Start):source.Start])
		}
		if !spells(draft[source.Start:source.End], doc.Text[text.Start:text.End]) {
			return source.Start
		}
		done = source.End
	}
	return done + leadingPunctuation(draft[done:])
}

func isPunctuation(markup string) bool { return leadingPunctuation(markup) == len(markup) }

// languages may name a code block. Others, such as mermaid, make some renderers run it.
var languages = strings.Fields("bash csv go json python sh sql text txt yaml")

// leadingPunctuation returns how much of markup only shapes the text.
func leadingPunctuation(markup string) int {
	rest := strings.TrimLeft(markup, " \t\r\n*_~`#>|:-+=.)\\")
	done := len(markup) - len(rest)
	name, after, _ := strings.Cut(rest, "\n")
	if strings.HasSuffix(markup[:done], "```") && slices.Contains(languages, strings.TrimSpace(name)) {
		return len(markup) - len(after) + leadingPunctuation(after)
	}
	return done
}

// spells reports whether source is text, or an escape of it with no digits of its own.
func spells(source, text string) bool {
	if source == text || source == `\`+text {
		return true
	}
	r, _ := utf8.DecodeRuneInString(text)
	return strings.HasPrefix(source, "&") && !strings.ContainsAny(source, "0123456789") && !unicode.IsControl(r)
}

// inert takes a control character as the check did: as a space, or as nothing. A
// terminal would obey it, and could overwrite a checked digit. An override of the
// writing direction would reverse the digits.
func inert(r rune) rune {
	switch {
	case r == '\u202d' || r == '\u202e':
		return -1
	case r == '\n' || r == '\t' || !unicode.IsControl(r):
		return r
	case unicode.IsSpace(r):
		return ' '
	}
	return -1
}
