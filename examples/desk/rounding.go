package main

import (
	"regexp"
	"strings"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/units"
)

var (
	// figureParts splits "-$1,250.5M" into "$", "1,250", "5" and "M".
	figureParts = regexp.MustCompile(`^[-−+]?(\D*?)(\d[\d,]*)(?:\.(\d+))?(\D*)$`)
	ungrouped   = regexp.MustCompile(`^(\d+)(\d{3})`)
)

// roundLike writes v as the text wrote another figure of its column: "$7.6M"
// beside "$19.5M". It reports false if the result would not stand for v.
func roundLike(model string, v units.Value, unit units.Unit) (string, bool) {
	parts := figureParts.FindStringSubmatch(model)
	if parts == nil {
		return "", false
	}
	prefix, places, suffix := parts[1], len(parts[3]), parts[4]
	one, ok := readFigure(prefix + "1" + suffix)
	scale, _ := one.Value()
	written := v
	if converted, err := units.Convert(v, unit, one.Unit()); err == nil {
		written = converted
	}
	written, divided := written.Div(scale)
	if !ok || !divided || written.Round(places).IsZero() != v.IsZero() {
		return "", false
	}
	digits := written.Abs().Fixed(places)
	for ungrouped.MatchString(digits) {
		digits = ungrouped.ReplaceAllString(digits, "$1,$2")
	}
	text := prefix + digits + suffix
	if v.Sign() < 0 {
		text = "-" + text
	}
	return text, standsFor(text, v, unit)
}

// standsFor reports whether a figure in digits gives v with no help from its sentence, as the 14% of "fell 14%" does not.
func standsFor(figure string, v units.Value, unit units.Unit) bool {
	n, ok := readFigure(figure)
	return ok && strings.ContainsAny(figure, "0123456789") && n.Compare(v, unit) == claims.Agree
}

func readFigure(text string) (claims.Number, bool) {
	found, err := claims.Numbers(text, claims.Locale{})
	if err != nil || len(found) != 1 {
		return claims.Number{}, false
	}
	return found[0], true
}
