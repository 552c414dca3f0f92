package render

import (
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/readbackgo/readback-go/internal/prose"
)

// removedAddress stands in for an address in the text. Renderers make a link of one, and chat apps fetch it.
const removedAddress = "(link removed)"

var (
	bareAddress = regexp.MustCompile(`(?i)(?:(?:https?|ftp)://|\b[a-z][a-z0-9+]*://|www\.[\pL\pN])[^ \t\n]*`)
	// plainAddress has nothing that a renderer or a browser would read in its own way.
	plainAddress = regexp.MustCompile(`^(?i:https?://|www\.)[\pL\pN!#$%&'()*+,./:;=?@_~-]+$`)
	// nestedAddress is where a renderer that passed over the start of an address would find another.
	nestedAddress = regexp.MustCompile(`(?i)[^/]www\.|.(?:https?|ftp)://`)
	entity        = regexp.MustCompile(`&#?\w+;`)
)

const closingPunctuation = `.,;:!?)]"'*_~”’`

// Addresses returns the web addresses that a text holds.
func Addresses(text string) []string {
	var found []string
	for _, at := range findAddresses(text) {
		whole := text[at[0]:at[1]]
		found = append(found, whole, strings.TrimRight(whole, closingPunctuation))
	}
	return found
}

func findAddresses(text string) [][]int {
	if !strings.Contains(text, "://") && !strings.Contains(text, "w.") && !strings.Contains(text, "W.") {
		return nil
	}
	return bareAddress.FindAllStringIndex(text, -1)
}

// forbiddenAddresses finds, outside code, the addresses in a text that may not stay.
func forbiddenAddresses(doc *prose.Doc, allowed func(string) bool) []Span {
	text := withoutCode(doc)
	var spans []Span
	for _, at := range findAddresses(text) {
		// A renderer would take the backtick of code that follows for more of the address.
		whole, _, touchesCode := strings.Cut(text[at[0]:at[1]], "`")
		address := strings.TrimRight(whole, closingPunctuation)
		if ambiguous := touchesCode || !isPlain(address) || nestedAddress.MatchString(address); ambiguous || !allowed(address) && !allowed(whole) {
			spans = append(spans, Span{Start: at[0], End: at[0] + len(strings.TrimRight(text[at[0]:at[1]], closingPunctuation))})
		}
	}
	return spans
}

// withoutCode is the text with backticks in place of its code.
func withoutCode(doc *prose.Doc) string {
	code := slices.Clone(doc.Code)
	for _, b := range doc.Blocks {
		if b.Kind == prose.CodeBlock {
			code = append(code, Span{Start: b.Start, End: b.End})
		}
	}
	if len(code) == 0 {
		return doc.Text
	}
	text := []byte(doc.Text)
	for _, c := range code {
		copy(text[c.Start:c.End], strings.Repeat("`", c.End-c.Start))
	}
	return string(text)
}

func isPlain(address string) bool {
	return plainAddress.MatchString(address) && !entity.MatchString(address)
}

// HasPrefix reports whether an address lies under a prefix, as a browser resolves it.
func HasPrefix(address, prefix string) bool {
	rest, ok := strings.CutPrefix(address, prefix)
	if !ok {
		return false
	}
	if _, host, _ := strings.Cut(prefix, "://"); !strings.Contains(host, "/") && rest != "" && !strings.ContainsAny(rest[:1], "/?#") {
		return false // example.com.evil.test, or example.com@evil.test
	}
	u, err := url.Parse(address)
	return err == nil && !slices.Contains(strings.Split(u.Path, "/"), "..")
}

var bracketEscapes = strings.NewReplacer("(", "%28", ")", "%29")

// spanAt returns the one of some ordered spans that holds an offset.
func spanAt(spans []Span, at int) (Span, bool) {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > at })
	if i == len(spans) || spans[i].Start > at {
		return Span{}, false
	}
	return spans[i], true
}
