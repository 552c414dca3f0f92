package claims

import "github.com/readbackgo/readback-go/internal/numeral"

// ErrLocale is wrapped by the error for a tag that names no locale.
var ErrLocale = numeral.ErrLocale

// A Locale gives a language's number words and a region's separators. The zero
// Locale is English. Words are read in Chinese, Dutch, English, French, German,
// Italian, Japanese, Norwegian, Polish, Portuguese and Spanish. In other languages
// only digits and signs are, and a number before a scale word is unreadable.
type Locale struct{ locale numeral.Locale }

// ParseLocale reads a BCP 47 tag such as "de" or "en-IN". The empty tag is English.
func ParseLocale(tag string) (Locale, error) {
	l, err := numeral.ParseLocale(tag)
	return Locale{l}, err
}

// String returns the locale's tag.
func (l Locale) String() string { return l.locale.String() }
