// Package argument has the rules for a measure's arguments. A catalog is checked
// by them, and so is each call.
package argument

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/units"
)

// KeySuffix ends the name of the result column that holds a member's key.
const KeySuffix = "_key"

// Comparisons are the arguments that bound a measure's value.
var Comparisons = [...]struct{ Arg, Op string }{{"above", ">"}, {"at_least", ">="}, {"below", "<"}, {"at_most", "<="}}

// Types are those of a parameter, beside the names of entities.
var Types = []string{"text", "integer", "number", "date", "boolean"}

// IsReserved reports whether name is an argument, or a grouping, of every aggregate.
func IsReserved(name string) bool {
	return slices.Contains([]string{"month", "quarter", "year", "by", "period", "only", "band", "order", "limit", "above", "at_least", "below", "at_most"}, name)
}

// A Rule says which values an argument may have.
type Rule struct {
	Type     string
	Values   []string
	Min, Max string
}

// IsNumeric reports whether Min and Max can apply.
func (r Rule) IsNumeric() bool { return r.Type == "integer" || r.Type == "number" }

// Read validates an argument. Its errors never quote one.
func (r Rule) Read(text string) (units.Cell, error) {
	cell, err := r.Typed(text)
	if err != nil {
		return units.Cell{}, err
	}
	isSame := func(allowed string) bool {
		other, _ := r.Typed(allowed)
		return cell.Equal(other)
	}
	if len(r.Values) > 0 && !slices.ContainsFunc(r.Values, isSame) {
		return units.Cell{}, errors.New(OneOf(r.Values))
	}
	v, _ := cell.Value()
	if least, err := units.Parse(r.Min); err == nil && v.Cmp(least) < 0 {
		return units.Cell{}, fmt.Errorf("want at least %s", r.Min)
	}
	if most, err := units.Parse(r.Max); err == nil && v.Cmp(most) > 0 {
		return units.Cell{}, fmt.Errorf("want at most %s", r.Max)
	}
	return cell, nil
}

// Typed reads a value of the rule's type, whether or not the rule allows it.
func (r Rule) Typed(text string) (units.Cell, error) {
	switch r.Type {
	case "integer":
		v, err := units.Parse(text)
		if _, fits := v.Int64(); err != nil || !fits {
			return units.Cell{}, errors.New("want a whole number")
		}
		return units.NumberCell(v), nil
	case "number":
		v, err := units.Parse(text)
		if err != nil {
			return units.Cell{}, errors.New("want a plain decimal")
		}
		return units.NumberCell(v), nil
	case "date":
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return units.Cell{}, errors.New("want a date such as 2026-03-31")
		}
		return units.TimeCell(text), nil
	case "boolean":
		if text != "true" && text != "false" {
			return units.Cell{}, errors.New("want true or false")
		}
		return units.BoolCell(text == "true"), nil
	}
	return units.TextCell(text), nil
}

// OneOf ends a message with the choices that there are.
func OneOf(choices []string) string {
	const shown = 30
	switch {
	case len(choices) == 0:
		return "there is none"
	case len(choices) > shown:
		return "want one of " + strings.Join(choices[:shown], ", ") + " and more"
	}
	return "want one of " + strings.Join(choices, ", ")
}
