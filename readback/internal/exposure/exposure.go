// Package exposure tells which stored columns a result column shows in another
// form, where a search for identifiers would no longer know them.
package exposure

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A Use is a column whose values are cut up, encoded or computed with.
type Use struct {
	Source sqlguard.Source
	// AsText and AsNumber say how they are taken. With neither, they are taken as times.
	AsText, AsNumber bool
}

func set(names string) map[string]bool {
	s := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		s[name] = true
	}
	return s
}

var (
	// keeping operations give one of their arguments whole.
	keeping = set(`min max any_value arbitrary first last first_value last_value lag lead mode
		coalesce ifnull nvl nullif greatest least case union lower upper lcase ucase text`)
	// keepingAlone ones do so only if they have no other argument.
	keepingAlone = set(`trim ltrim rtrim btrim group_concat array_agg list json_group_array json_agg jsonb_agg json_arrayagg`)
	joining      = set(`group_concat string_agg listagg`)
	// summarizing ones give a count, a length, a position or a truth.
	summarizing = set(`count approx_count_distinct approx_distinct length len strlen char_length character_length octet_length
		instr strpos position locate typeof = <> < <= > >= like matches in between and or not exists starts_with ends_with contains`)
	numeric = set(`sum avg stddev stddev_pop stddev_samp variance var_pop var_samp
		+ - * / % abs mod floor ceil ceiling trunc power pow sqrt ln log median percentile_cont percentile_disc`)
	temporal = set(`interval date time datetime timestamp julianday unixepoch date_trunc date_part extract datediff date_diff timestampdiff age
		year quarter month week day hour`)
	// formatting ones print a time by a pattern.
	formatting = set(`strftime to_char date_format format_datetime`)
	finding    = set(`instr strpos position locate`)
)

// Of lists the uses behind a result column. HasText says whether any of its cells is text.
func Of(output sqlguard.Output, hasText bool) []Use {
	w := walker{output: output, hasText: hasText}
	w.walk(output.Calculation(), whole)
	return w.uses
}

// A form is what has been done to a value on its way to the result.
type form uint8

const (
	whole form = iota
	asTime
	asNumber
	asText
)

// of is the form of an operand that is taken as inner, in a value that has the form f.
func (f form) of(inner form) form {
	if f == asText {
		return asText
	}
	return inner
}

type walker struct {
	output  sqlguard.Output
	hasText bool
	uses    []Use
}

func (w *walker) walk(c sqlguard.Calculation, f form) {
	if c.Recast {
		f = f.of(asNumber)
	}
	switch {
	case c.Op == "constant", summarizing[c.Op], c.Op == "is null":
		return
	case c.Op == "column" && c.Source.Table != "" && c.Source.Column != "":
		if f != whole {
			w.uses = append(w.uses, Use{c.Source, f == asText, f == asNumber})
		}
		return
	case c.Op == "" || c.Op == "column":
		w.unknown(f)
		return
	case keeping[c.Op], keepingAlone[c.Op] && len(c.Args) == 1, isList(c):
	case isDomain(c):
		w.walk(c.Args[0], f)
		return
	case numeric[c.Op]:
		f = f.of(asNumber)
	case temporal[c.Op], formatting[c.Op] && hasPattern(c):
		f = f.of(asTime)
	default:
		f = asText
	}
	for _, arg := range c.Args {
		w.walk(arg, f)
	}
}

// unknown takes each of the output's sources to be used, where the calculation cannot be followed.
func (w *walker) unknown(f form) {
	for _, source := range w.output.Sources {
		if source.Column != "" || w.hasText {
			w.uses = append(w.uses, Use{source, w.hasText || f == asText, f == asNumber})
		}
	}
}

// isList reports whether c joins values with a separator that keeps them apart.
func isList(c sqlguard.Calculation) bool {
	return joining[c.Op] && len(c.Args) == 2 && isConstant(c.Args[1], ",", ", ", ";", "; ")
}

// hasPattern reports whether the pattern of a formatting function is a constant.
func hasPattern(c sqlguard.Calculation) bool {
	return slices.ContainsFunc(c.Args[:min(len(c.Args), 2)], func(arg sqlguard.Calculation) bool {
		return arg.Op == "constant" && (c.Op != "strftime" || strings.Contains(arg.Value.String(), "%"))
	})
}

// isDomain reports whether c is all that follows the @ of its first argument.
func isDomain(c sqlguard.Calculation) bool {
	switch args := c.Args; {
	case len(args) == 3 && c.Op == "split_part":
		return isConstant(args[1], "@") && isConstant(args[2], "2", "-1")
	case len(args) == 3 && c.Op == "substring_index":
		return isConstant(args[1], "@") && isConstant(args[2], "-1")
	case len(args) == 2 && (c.Op == "substr" || c.Op == "substring"):
		start := args[1]
		if start.Op == "+" && len(start.Args) == 2 && isConstant(start.Args[1], "1") {
			start = start.Args[0]
		}
		return findsAtSign(start, args[0])
	}
	return false
}

func findsAtSign(c, text sqlguard.Calculation) bool {
	if !finding[c.Op] || len(c.Args) != 2 {
		return false
	}
	sign, within := c.Args[1], c.Args[0]
	if c.Op == "position" || c.Op == "locate" {
		sign, within = within, sign
	}
	return isConstant(sign, "@") && columnOf(text).Column != "" && columnOf(within) == columnOf(text)
}

// columnOf returns the column that c is, in either case.
func columnOf(c sqlguard.Calculation) sqlguard.Source {
	switch {
	case c.Op == "column":
		return c.Source
	case (c.Op == "lower" || c.Op == "upper") && len(c.Args) == 1:
		return columnOf(c.Args[0])
	}
	return sqlguard.Source{}
}

func isConstant(c sqlguard.Calculation, values ...string) bool {
	return c.Op == "constant" && slices.Contains(values, c.Value.String())
}
