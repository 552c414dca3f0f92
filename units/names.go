package units

import (
	"errors"
	"fmt"
	"strings"
)

var termByName, nameByTerm = indexBuiltIn()

func indexBuiltIn() (map[string]term, map[term]string) {
	terms, names := map[string]term{}, map[term]string{}
	for _, unit := range builtIn {
		t, all := term{unit.base, scaleOf(unit.factor)}, strings.Fields(unit.names)
		names[t] = all[0]
		for _, name := range all {
			terms[name] = t
		}
	}
	return terms, names
}

// ErrUnknownUnit is wrapped by the error for a name that is no unit.
var ErrUnknownUnit = errors.New("unknown unit")

// maxNameBytes bounds the work of reading a unit's name.
const maxNameBytes = 256

// ParseUnit reads a unit's name, in either case:
//
//   - count, fraction, percent, per_mille, points, bps, ratio
//   - a currency code such as usd; money, which matches any currency; or
//     local and local_minor, whose currency is named elsewhere (see [Unit.In])
//   - ms, seconds, minutes, hours, days, weeks, months, years
//   - meters, km, miles, feet; grams, kg, lb; bytes, kb, mib; m2, sqft; kwh, and their like
//   - any of those with a scale: usd_cents, eur_micros, count_thousands, seconds*90
//   - one per another: usd_per_count, km_per_hour
//   - a base unit of the host's own, in braces: {seats}
//
// "" and "unknown" give the zero Unit, and any other name [ErrUnknownUnit].
func ParseUnit(name string) (Unit, error) { return parseUnit(name, nil) }

func parseUnit(name string, own map[string]Unit) (Unit, error) {
	if len(name) > maxNameBytes {
		return Unit{}, fmt.Errorf("%w: the name is too long", ErrUnknownUnit)
	}
	lower := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "_")
	if u, ok := parseTerm(lower, own); ok || lower == "" {
		return u, nil
	}
	for at := range len(lower) {
		if !strings.HasPrefix(lower[at:], "_per_") {
			continue
		}
		top, topOK := parseTerm(lower[:at], own)
		per, perOK := parseTerm(lower[at+len("_per_"):], own)
		if topOK && perOK && top.Known() && per.Known() {
			return Quotient(top, per), nil
		}
	}
	return Unit{}, fmt.Errorf("%w %q", ErrUnknownUnit, name)
}

func parseTerm(name string, own map[string]Unit) (Unit, bool) {
	if u, ok := own[name]; ok {
		return u, true
	}
	if t, ok := termByName[name]; ok {
		return parts{top: t}.unit(), true
	}
	if inner, ok := braced(name); ok {
		return base{inner, Other}.times(one), true
	}
	if star := strings.LastIndexByte(name, '*'); star >= 0 {
		factor, err := parseExact(name[star+1:])
		u, ok := parseTerm(name[:star], own)
		return u.Scaled(factor), ok && err == nil && factor.Sign() > 0
	}
	for _, s := range scaleSuffixes {
		if unscaled, found := strings.CutSuffix(name, s.suffix); found {
			u, ok := parseTerm(unscaled, own)
			return u.Scaled(Decimal(1, s.power)), ok
		}
	}
	if !isCurrency(name) {
		return Unit{}, false
	}
	return base{name, Money}.times(one), true
}

func braced(name string) (string, bool) {
	if len(name) < 3 || name[0] != '{' || name[len(name)-1] != '}' {
		return "", false
	}
	inner := name[1 : len(name)-1]
	return inner, !strings.ContainsAny(inner, "{}")
}

// String returns u's name. [ParseUnit] reads it back, unless a host defined the unit.
func (u Unit) String() string {
	if label := u.parts().label; label != "" {
		return label
	}
	return unbrace.Replace(u.parts().name())
}

var unbrace = strings.NewReplacer("{", "", "}", "")

// MarshalText returns a name that [ParseUnit] reads back without any host's definitions.
func (u Unit) MarshalText() ([]byte, error) { return []byte(u.parts().name()), nil }

// UnmarshalText is [ParseUnit].
func (u *Unit) UnmarshalText(text []byte) error {
	parsed, err := ParseUnit(string(text))
	if err == nil {
		*u = parsed
	}
	return err
}

func (p parts) name() string {
	if p.isRate() {
		return p.top.spelling() + "_per_" + p.per.spelling()
	}
	return p.top.spelling()
}

func (t term) spelling() string {
	if name, ok := nameByTerm[t]; ok {
		return name
	}
	name := t.name
	switch t.dimension {
	case Unknown:
		name = "unknown"
	case Other:
		name = "{" + name + "}"
	}
	switch {
	case t.base == localMinor, t.base == localCents:
		return name + "*" + t.scale.value().Shift(2).exact()
	case t == term{localMoney, scaleOf(Decimal(1, -2))}: // hundredths of any currency, unlike local_cents
		return name + "*0.01"
	case t.scale == scale{}:
		return name
	}
	for _, s := range scaleSuffixes {
		if t.scale == scaleOf(Decimal(1, s.power)) && (t.dimension == Money || !s.onlyMoney) {
			return name + s.suffix
		}
	}
	return name + "*" + t.scale.value().exact()
}
