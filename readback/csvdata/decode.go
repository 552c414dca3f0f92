package csvdata

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// A textFile is bytes with their encoding.
type textFile struct {
	raw      *io.SectionReader
	encoding encoding.Encoding
	assumed  bool // nothing but the bytes says that it is Windows-1252
}

func newTextFile(raw *io.SectionReader, declared string) textFile {
	sample := firstNonASCII(raw)
	e, name, certain := charset.DetermineEncoding(sample, "text/plain; charset="+declared)
	if name == "utf-8" || !certain && sample == nil {
		return textFile{raw: raw, encoding: encoding.Nop} // which leaves a bad byte to be reported
	}
	return textFile{raw, e, !certain}
}

// firstNonASCII returns the first stretch of a file that can show its encoding, which may be far in.
func firstNonASCII(raw *io.SectionReader) []byte {
	const sampleSize = 1024
	r := bufio.NewReaderSize(io.NewSectionReader(raw, 0, raw.Size()), 1<<16)
	for {
		block, err := r.Peek(r.Size()) // a failing file fails again when it is read
		if at := slices.IndexFunc(block, func(b byte) bool { return b >= utf8.RuneSelf }); at >= 0 {
			_, _ = r.Discard(at)
			sample, _ := r.Peek(sampleSize)
			// The library would obey an HTML tag, and it drops the last character.
			return append(bytes.ReplaceAll(sample, []byte("<"), []byte(" ")), '\n')
		}
		if err != nil {
			return nil
		}
		_, _ = r.Discard(len(block))
	}
}

// open returns the text as UTF-8 from its start, and the bytes beneath it.
func (t textFile) open() (io.Reader, io.Seeker) {
	raw := io.NewSectionReader(t.raw, 0, t.raw.Size())
	text := bufio.NewReader(transform.NewReader(bufio.NewReaderSize(raw, 1<<16), transform.Chain(t.encoding.NewDecoder(), lineFeeds{})))
	if first, _, _ := text.ReadRune(); first != '\ufeff' {
		_ = text.UnreadRune() // fails only if nothing was read
	}
	return text, raw
}

// Western words have few accents in a row. Another script, read as Windows-1252, has nothing else.
var garbledWord = regexp.MustCompile(`[^\x00-\x7f]{4}`)

// isGarbled reports whether a cell shows that its file was read in the wrong encoding.
func isGarbled(cell string, assumed bool) bool {
	return !utf8.ValidString(cell) || assumed && garbledWord.MatchString(cell)
}

// lineFeeds turns a lone carriage return into a line feed, which is all that encoding/csv knows.
type lineFeeds struct{ transform.NopResetter }

func (lineFeeds) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := min(len(dst), len(src))
	if n < len(src) {
		err = transform.ErrShortDst
	} else if !atEOF && n > 0 && src[n-1] == '\r' {
		n, err = n-1, transform.ErrShortSrc
	}
	copy(dst, src[:n])
	for at := 0; ; at++ {
		next := bytes.IndexByte(src[at:n], '\r')
		if next < 0 {
			return n, n, err
		}
		if at += next; at+1 == len(src) || src[at+1] != '\n' {
			dst[at] = '\n'
		}
	}
}

// isPlain reports whether a cell is ASCII with nothing to clean, as most are.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i]-1 >= utf8.RuneSelf-1 {
			return false
		}
	}
	return s == "" || s[0] > ' ' && s[0] != '=' && s[len(s)-1] > ' '
}

// clean makes cells that look the same be the same.
func clean(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }) {
		s = norm.NFC.String(strings.Map(func(r rune) rune {
			switch {
			case r == 0, r == '\ufeff', r == '\u200b':
				return -1
			case unicode.Is(unicode.Zs, r):
				return ' '
			}
			return r
		}, s))
	}
	s = strings.TrimSpace(s)
	// Exports write ="007" to keep a spreadsheet from dropping the zeros.
	if len(s) >= len(`=""`) && strings.HasPrefix(s, `="`) && strings.HasSuffix(s, `"`) && strings.Count(s, `"`) == 2 {
		return s[2 : len(s)-1]
	}
	return s
}
