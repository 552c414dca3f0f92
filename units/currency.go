package units

import (
	"slices"
	"strings"

	"golang.org/x/text/currency"
)

var (
	// anyMoney is in a currency that nobody has named, so it is taken as written.
	anyMoney = base{"money", Money}
	// localMoney is in a currency that is named elsewhere, and matches none until then.
	localMoney = base{"local", Money}
	// localMinor is in that currency's minor unit, and localCents in hundredths of
	// one that has them. Both have the factor 0.01 until the currency is known.
	localMinor = base{"local_minor", Money}
	localCents = base{"local_cents", Money}
)

func (b base) isLocal() bool { return b == localMoney || b == localMinor || b == localCents }

// minorDigits lists the currencies whose minor unit, by ISO 4217, is not a
// hundredth. x/text has only the digits that CLDR shows, which are fewer for
// the rupiah, the Iraqi dinar and others.
var minorDigits = map[int]string{
	0: "bif clp djf gnf isk jpy kmf krw pyg rwf ugx uyi vnd vuv xaf xof xpf",
	3: "bhd iqd jod kwd lyd omr tnd",
	4: "clf uyw",
}

func digitsOf(code string) int {
	for digits, codes := range minorDigits {
		if strings.Contains(codes, code) {
			return digits
		}
	}
	return 2
}

// newerCurrencies are the ISO 4217 codes that x/text does not list.
var newerCurrencies = []string{"mru", "sle", "stn", "uyw", "ved", "ves", "xcg", "zwg"}

func isCurrency(code string) bool {
	if len(code) != 3 || code == "xxx" {
		return false
	}
	_, err := currency.ParseISO(code)
	return err == nil || slices.Contains(newerCurrencies, code)
}

// CurrencyCode returns the lower-case code of the currency that u, or the top
// of a rate, is an amount of. It is "" if there is none.
func (u Unit) CurrencyCode() string {
	if top := u.parts().top; top.isCurrency() {
		return top.name
	}
	return ""
}

func (b base) isCurrency() bool { return b.dimension == Money && b != anyMoney && !b.isLocal() }

// NeedsCurrency reports whether u is made from "local": an amount whose
// currency is named elsewhere, such as in another column. It converts to no
// currency until [Unit.In] has supplied one.
func (u Unit) NeedsCurrency() bool {
	p := u.parts()
	return p.top.isLocal() || p.per.isLocal()
}

// In returns u with the currency that it needs: local_minor in "EUR" is
// eur_cents, and in "JPY" is jpy. A unit that needs none is returned as it is.
// It returns false if code is not a currency, and for local_cents in one whose
// minor unit is not a hundredth, since 500 could then be ¥500 or ¥5.
func (u Unit) In(code string) (Unit, bool) {
	if !u.NeedsCurrency() {
		return u, true
	}
	code = strings.ToLower(strings.TrimSpace(code))
	if !isCurrency(code) {
		return u, false
	}
	p := u.parts()
	p.label = ""
	for _, t := range []*term{&p.top, &p.per} {
		switch digits := digitsOf(code); {
		case t.base == localCents && digits != 2:
			return u, false
		case t.base == localMinor:
			t.name, t.scale = code, scaleOf(t.scale.value().Shift(2-digits))
		case t.isLocal():
			t.name = code
		}
	}
	return p.unit(), true
}
