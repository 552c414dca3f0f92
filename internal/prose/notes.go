package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"

var noteMark = regexp.MustCompile(`^(?:\[\^[\w-]{1,32}\]|\[[1-9]\d?(?:, ?[1-9]\d?)*\])`)

// notes finds the footnote marks of a rendered text.
func notes(text string) (spans []Span) {
	for at, size := firstNoteByte(text), 0; at < len(text); at += max(size, 1) {
		switch rest := text[at:]; rest[0] {
		case '[':
			if size = len(noteMark.FindString(rest)); size > 0 {
				spans = append(spans, Span{at, at + size})
			}
		case "²"[0], "⁴"[0]:
			if size = len(rest) - len(strings.TrimLeft(rest, superscripts)); size > 0 && isRaisedNote(text[:at], rest[:size]) {
				spans = append(spans, Span{at, at + size})
			}
		default:
			size = 0
		}
	}
	return spans
}

// firstNoteByte returns the first place where a mark could start, or the end of text.
func firstNoteByte(text string) int {
	for _, c := range []byte{'[', "²"[0], "⁴"[0]} {
		if at := strings.IndexByte(text, c); at >= 0 {
			text = text[:at]
		}
	}
	return len(text)
}

// isRaisedNote tells a mark, which is short and clings to a word, from a figure in small type.
func isRaisedNote(before, mark string) bool {
	r, _ := utf8.DecodeLastRuneInString(before)
	clings := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`.,;%)"”`, r)
	return clings && utf8.RuneCountInString(mark) <= 2
}
