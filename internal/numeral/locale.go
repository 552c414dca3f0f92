package numeral

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// ErrLocale is wrapped by the error for a tag that names no locale.
var ErrLocale = errors.New("unknown locale")

// A Locale gives a language's number words and a region's separators. The zero Locale is en.
type Locale struct {
	tag          string
	language     string // "" is en
	group        string // between thousands; "" is a comma
	decimalComma bool
	lakhs        bool // groups as in 12,34,567
}

// ParseLocale reads a BCP 47 tag such as "de" or "en-IN". The empty tag is en.
func ParseLocale(tag string) (Locale, error) {
	if tag == "" || tag == "en" {
		return Locale{}, nil
	}
	parsed, err := language.Parse(tag)
	base, confidence := parsed.Base()
	if err != nil || confidence != language.Exact {
		return Locale{}, fmt.Errorf("%w %.40q: use a tag such as en, de or es-MX", ErrLocale, tag)
	}
	l := Locale{tag: parsed.String(), language: base.String()}
	if l.language == "no" || l.language == "nb" || l.language == "nn" {
		l.language, parsed = "no", language.MustParse("nb") // x/text has no separators under "no"
	}
	// The separators are read off a sample that CLDR's rules have formatted.
	sample := message.NewPrinter(parsed).Sprint(number.Decimal(1234567.5))
	marks := strings.FieldsFunc(sample, unicode.IsDigit)
	if len(marks) > 1 {
		l.group, l.decimalComma = marks[0], marks[len(marks)-1] == ","
		l.lakhs = strings.HasPrefix(sample, "12,34,")
	}
	return l, nil
}

// String returns the locale's tag.
func (l Locale) String() string {
	if l.tag == "" {
		return "en"
	}
	return l.tag
}

// Language returns the code of the locale's language, such as "pt".
func (l Locale) Language() string { return cmp.Or(l.language, "en") }

var english = lexicons["en"]

func (l Locale) lexicon() *lexicon {
	if l.language == "" {
		return english()
	}
	if lexicon, ok := lexicons[l.language]; ok {
		return lexicon()
	}
	return lexicons[symbolsOnly]()
}

var (
	unreadInEnglish  = sync.OnceValue(func() *unreadScales { return newUnreadScales("en") })
	unreadByLanguage sync.Map
)

func (l Locale) unreadScales() *unreadScales {
	if l.language == "" {
		return unreadInEnglish()
	}
	u, ok := unreadByLanguage.Load(l.language)
	if !ok {
		u, _ = unreadByLanguage.LoadOrStore(l.language, newUnreadScales(l.language))
	}
	return u.(*unreadScales)
}
