// Package words splits text into words that compare equal whatever their
// case, accents or script of digits.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Kind says what a word is made of.
type Kind uint8

// The kinds. Each mark is a word of its own, a line break and a clitic ('s) included.
const (
	Mark Kind = iota
	Letters
	Digits
	Mixed // Q1, 9E, 4th
)

// A Case says how a word is capitalised.
type Case uint8

// The cases.
const (
	Lower Case = iota
	Title      // holds a capital, and is not Upper
	Upper      // two characters or more, with a capital and no small letter
)

// A Word is a run of letters and digits, or one mark.
type Word struct {
	// Text is folded: lower case, no accents, ASCII digits, "-" for any dash.
	Text       string
	Start, End int
	Kind       Kind
	Case       Case
	// Spaced is set after white space, and at the start of the text.
	Spaced bool
}

// Split returns the words of text.
func Split(text string) []Word {
	return Append(make([]Word, 0, len(text)/4+1), text)
}

// Append appends the words of text to list.
func Append(list []Word, text string) []Word {
	spaced := true
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		var w Word
		switch {
		case r != '\n' && unicode.IsSpace(r):
			at, spaced = at+size, true
			continue
		case invisible(r):
			at += size
			continue
		case r >= utf8.RuneSelf && unicode.Is(unicode.Han, r):
			w = Word{Text: text[at : at+size], Start: at, End: at + size, Kind: Letters}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			w = readWord(text, at)
		default:
			w = readMark(text, at, !spaced)
		}
		w.Spaced = spaced
		list = append(list, w)
		at, spaced = w.End, r == '\n'
	}
	return list
}

func invisible(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn)
}

func isKana(r rune) bool { return 'ぁ' <= r && r <= 'ヿ' }

func readWord(text string, start int) Word {
	var capitals, small, digits, length int
	ascii, kana, end := true, false, start
	for at, r := range text[start:] {
		switch {
		case invisible(r):
			ascii = false
			continue
		case length > 0 && isKana(r) != kana: // Japanese has no spaces to end a word before its digits
			return newWord(text, start, end, ascii, capitals, small, digits, length)
		case unicode.IsDigit(r):
			digits++
		case unicode.IsUpper(r):
			capitals++
		case unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Han, r)):
			small++
		default:
			return newWord(text, start, end, ascii, capitals, small, digits, length)
		}
		ascii, kana = ascii && r < utf8.RuneSelf, isKana(r)
		end = start + at + utf8.RuneLen(r)
		length++
	}
	return newWord(text, start, end, ascii, capitals, small, digits, length)
}

func newWord(text string, start, end int, ascii bool, capitals, small, digits, length int) Word {
	w := Word{Text: text[start:end], Start: start, End: end, Kind: Mixed}
	switch digits {
	case 0:
		w.Kind = Letters
	case length:
		w.Kind = Digits
	}
	switch {
	case capitals > 0 && small == 0 && length > 1:
		w.Case = Upper
	case capitals > 0:
		w.Case = Title
	}
	if !ascii {
		w.Text = strings.Map(foldRune, norm.NFKD.String(w.Text))
	} else if capitals > 0 {
		w.Text = strings.ToLower(w.Text)
	}
	return w
}

func foldRune(r rune) rune {
	switch {
	case invisible(r):
		return -1
	case r >= utf8.RuneSelf && unicode.IsDigit(r):
		// Unicode keeps each script's digits in runs of ten, from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return unicode.ToLower(r)
}

var clitics = []string{"s", "t", "d", "m", "re", "ll", "ve"}

func readMark(text string, start int, glued bool) Word {
	r, size := utf8.DecodeRuneInString(text[start:])
	w := Word{Text: text[start : start+size], Start: start, End: start + size}
	switch {
	case r == '\'' || r == '’':
		w.Text = "'"
		if !glued {
			break
		}
		next := readWord(text, w.End)
		for _, clitic := range clitics {
			if next.Text == clitic {
				w.Text, w.End = "'"+clitic, next.End
			}
		}
	case r == '−' || r >= utf8.RuneSelf && r != '—' && unicode.Is(unicode.Pd, r):
		w.Text = "-"
	}
	return w
}
