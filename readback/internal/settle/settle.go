// Package settle finds the places in a growing Markdown text before which no
// later text can change what a number says: the ends of sentences, list items,
// headings and table rows.
//
// It errs towards finding too few, which only makes a stream wait longer. The
// places do not depend on how the text was split.
package settle

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// A Scanner remembers how far it has read. The zero Scanner is ready to use.
type Scanner struct {
	at, lineStart, wordStart int
	// open counts the brackets and tags that are open, and inCode is for backticks.
	open    int
	inCode  bool
	hasPipe bool
	// inTable is set after the line under a table's header.
	inTable bool
}

// Scan appends the places that have become sure since the last call, whose text
// this one must extend. Each place lies before the white space that follows it.
func (s *Scanner) Scan(places []int, text []byte) []int {
	for ; s.at < len(text); s.at++ {
		ends, sure := false, true
		switch text[s.at] {
		case '\n':
			ends, sure = s.endLine(text)
		case ' ':
			ends, sure = s.endWord(text)
		case '[', '(', '<', '{':
			s.open++
		case ']', ')', '>', '}':
			s.open = max(s.open-1, 0)
		case '`':
			s.inCode = !s.inCode
		case '|':
			s.hasPipe = true
		}
		if !sure {
			break
		}
		if ends {
			places = append(places, s.at)
		}
	}
	return places
}

func (s *Scanner) endLine(text []byte) (ends, sure bool) {
	line := bytes.TrimSpace(text[s.lineStart:s.at])
	switch {
	case len(line) == 0:
		*s = Scanner{at: s.at}
	case s.hasPipe && len(bytes.Trim(line, "|:- \t")) == 0:
		s.inTable, ends = true, true
	case s.inTable, line[0] == '#':
		ends = true
	default:
		if ends, sure = startsBlock(text[s.at+1:]); !sure {
			return false, false
		}
	}
	s.lineStart, s.wordStart, s.hasPipe = s.at+1, s.at+1, false
	return ends, true
}

// startsBlock reports whether a line is blank, or starts a list item or heading.
func startsBlock(line []byte) (starts, sure bool) {
	line = bytes.TrimLeft(line[:min(len(line), 32)], " \t\r")
	if len(line) > 0 && line[0] == '\n' {
		return true, true
	}
	marker := bytes.TrimLeft(line, "0123456789#-*+.)")
	if len(marker) == 0 {
		return false, len(line) >= 16
	}
	last := len(line) - len(marker) - 1
	return last >= 0 && marker[0] == ' ' && (line[last] < '0' || line[last] > '9'), true
}

func (s *Scanner) endWord(text []byte) (ends, sure bool) {
	if s.open == 0 && !s.inCode && !s.hasPipe && !s.inTable && endsSentence(text[s.wordStart:s.at]) {
		next := text[s.at+1:]
		if !utf8.FullRune(next) {
			return false, false
		}
		first, _ := utf8.DecodeRune(next)
		ends = unicode.IsUpper(first) || first == '*'
	}
	s.wordStart = s.at + 1
	return ends, true
}

// endsSentence is false for whatever may be an abbreviation ("St.", "Corp.",
// "vs.", "U.S.") or an ordinal ("3.").
func endsSentence(word []byte) bool {
	word = bytes.Trim(word, "*_\"")
	if bytes.HasSuffix(word, []byte("!")) || bytes.HasSuffix(word, []byte("?")) {
		return true
	}
	stem, ok := bytes.CutSuffix(word, []byte("."))
	if !ok || len(stem) < 3 && !bytes.HasSuffix(stem, []byte("%")) {
		return false
	}
	if bytes.ContainsAny(stem, "0123456789") {
		return true
	}
	first, _ := utf8.DecodeRune(stem)
	return !bytes.Contains(stem, []byte(".")) && !abbreviations[string(bytes.ToLower(stem))] &&
		(!unicode.IsUpper(first) || utf8.RuneCount(stem) > 5)
}

// abbreviations may stand in lower case before a capital.
var abbreviations = map[string]bool{
	"approx": true, "avg": true, "est": true, "etc": true, "excl": true, "incl": true, "max": true, "min": true,
	"pct": true, "pts": true, "resp": true, "bzw": true, "ggü": true, "inkl": true, "env": true, "aprox": true,
}
