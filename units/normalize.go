package units

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// symbolWords are the signs in a name that say something of its unit.
var symbolWords = strings.NewReplacer("%", " pct ", "‰", " per mille ", "/", " per ", "€", " eur ", "£", " gbp ", "₹", " inr ")

// Normalize returns a name as rules see it: its words in lower case, joined by
// underscores. "GrossMargin %" is gross_margin_pct, and "userID" is user_id.
func Normalize(name string) string {
	if isNormal(name) {
		return name
	}
	letters := []rune(symbolWords.Replace(norm.NFKC.String(name)))
	var out strings.Builder
	gap := false
	for i, r := range letters {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			gap = true
			continue
		}
		if out.Len() > 0 && (gap || startsWord(letters, i)) {
			out.WriteByte('_')
		}
		gap = false
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// isNormal recognizes the usual name, which is small ASCII letters and digits with single underscores between.
func isNormal(name string) bool {
	for i := range len(name) {
		c := name[i]
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && (c != '_' || i == 0 || i == len(name)-1 || name[i-1] == '_') {
			return false
		}
	}
	return true
}

// startsWord reports whether a capital starts a word, as in unitPrice and USDAmount.
func startsWord(letters []rune, i int) bool {
	if i == 0 || !unicode.IsUpper(letters[i]) {
		return false
	}
	return unicode.IsLower(letters[i-1]) || i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2]) ||
		unicode.IsDigit(letters[i-1]) && i+1 < len(letters) && unicode.IsLetter(letters[i+1])
}
