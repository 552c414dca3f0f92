package semantic

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/internal/argument"
	"github.com/readbackgo/readback-go/units"
)

const (
	maxArgumentBytes = 1000
	maxListLength    = 100
)

func ruleOf(p catalog.Param) argument.Rule {
	return argument.Rule{Type: string(p.Type), Values: p.Values, Min: p.Min, Max: p.Max}
}

// arguments are a call's, each as a list of texts. Null is as if not given.
type arguments map[string][]string

func badArgument(name string, err error) error {
	return fmt.Errorf("%w: %s: %w", ErrArguments, name, err)
}

func readArguments(given map[string]any, known []string) (arguments, error) {
	for name := range given {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%w: an argument is unknown: %s", ErrArguments, argument.OneOf(known))
		}
	}
	args := arguments{}
	for _, name := range known {
		if given[name] == nil {
			continue
		}
		texts, err := textsOf(given[name])
		if err != nil {
			return nil, badArgument(name, err)
		}
		args[name] = texts
	}
	return args, nil
}

func textsOf(arg any) ([]string, error) {
	list := reflect.ValueOf(arg)
	if list.Kind() != reflect.Slice || list.Type().Elem().Kind() == reflect.Uint8 {
		list = reflect.ValueOf([]any{arg})
	}
	if list.Len() > maxListLength {
		return nil, fmt.Errorf("want at most %d values", maxListLength)
	}
	texts := make([]string, list.Len())
	for i := range texts {
		cell, err := units.CellOf(list.Index(i).Interface())
		if err != nil || cell.Kind() == units.Null || cell.Kind() == units.Opaque {
			return nil, errors.New("want text, a number or a boolean")
		}
		texts[i] = cell.String()
		if len(texts[i]) > maxArgumentBytes || !utf8.ValidString(texts[i]) || strings.ContainsRune(texts[i], 0) {
			return nil, fmt.Errorf("want valid text of at most %d bytes", maxArgumentBytes)
		}
	}
	return texts, nil
}

// single returns the one value of an argument, or else fallback. It returns
// false if there is neither.
func (a arguments) single(name, fallback string) (string, bool, error) {
	values, given := a[name]
	switch {
	case !given:
		return fallback, fallback != "", nil
	case len(values) != 1:
		return "", false, badArgument(name, errors.New("want one value"))
	}
	return values[0], true, nil
}

// cell returns the validated value of a parameter, which is NULL if it has none.
func (a arguments) cell(p catalog.Param) (units.Cell, error) {
	text, given, err := a.single(p.Name, p.Default)
	if err != nil || !given {
		return units.Cell{}, err
	}
	cell, err := ruleOf(p).Read(text)
	if err != nil {
		return units.Cell{}, badArgument(p.Name, err)
	}
	return cell, nil
}
