package flow

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A Recipe says how to work out a value's unit, once the units of the columns
// are known. It is a place, from 1, among the steps of Recipes, or one of these.
type Recipe int32

const (
	unknownUnit  Recipe = -iota
	plainUnit           // a constant or a flag: it takes the other operand's unit
	countUnit           // a count of rows
	fractionUnit        // a share of rows
	daysUnit
	hoursUnit
	minutesUnit
	secondsUnit
	firstColumn // that of source 0; those of the others count down from it
)

// Recipes are the steps of one statement's recipes.
type Recipes struct {
	steps   []step
	factors []units.Value
}

// Recipes returns a copy of the steps so far, or nil if there are none.
func (t *Tracer) Recipes() *Recipes {
	if len(t.book.steps) == 0 {
		return nil
	}
	return &Recipes{slices.Clone(t.book.steps), slices.Clone(t.book.factors)}
}

// Unit returns the recipe for v's unit.
func (v *Value) Unit() Recipe { return v.unit }

// UnitSource returns the source whose unit v has, unchanged.
func (v *Value) UnitSource() (source int32, ok bool) {
	return int32(firstColumn - v.unit), v.unit <= firstColumn
}

// TakeUnitOf gives a value that was just made the unit of a source.
func (v *Value) TakeUnitOf(source int32) { v.unit = firstColumn - Recipe(source) }

func (t *Tracer) step(k stepKind, a, b Recipe) Recipe {
	t.book.steps = append(t.book.steps, step{k, a, b})
	return Recipe(len(t.book.steps))
}

func (t *Tracer) scaledUnit(k stepKind, a Recipe, factor units.Value) Recipe {
	t.book.factors = append(t.book.factors, factor)
	return t.step(k, a, Recipe(len(t.book.factors)-1))
}

func (t *Tracer) combinedUnit(k stepKind, a, b Recipe) Recipe {
	switch {
	case b == plainUnit:
		return a
	case a == plainUnit && k == ofQuotient:
		return unknownUnit
	case a == plainUnit:
		return b
	}
	return t.step(k, a, b)
}

type stepKind uint8

const (
	ofScale      stepKind = iota // a × factors[b], a power of ten
	ofCalendar                   // a × factors[b], a calendar factor
	ofLength                     // a / factors[b], which may be the days of a month
	ofPercentage                 // a × 100, unless the /100 that this undoes turned cents into money
	ofSum                        // a + b, or the one for want of the other
	ofEither                     // a in some rows, and b in others
	ofDifference                 // a − b
	ofProduct                    // a × b
	ofQuotient                   // a / b
	ofRemainder                  // 100 − a, which only a percent has
)

type step struct {
	kind stepKind
	a, b Recipe
}
