package csvdata

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// These treat a value as a label, and so are right whatever it holds.
	labelFunctions = setOf("|count|group_concat|string_agg|lower|upper|trim|ltrim|rtrim|length|substr|substring|instr|replace|typeof|coalesce|ifnull|nullif|like|glob")
	equalities     = setOf("=|==|<>|!=|in|not in|is|is null|is not null|like|not like|glob|matches|not matches")
	arithmetic     = setOf("+|-|*|/|%|<|<=|>|>=|between")
	keywords       = setOf("select|distinct|all|from|join|on|using|where|and|or|not|in|as|by|having|case|when|then|else|end|" +
		"exists|over|filter|union|except|intersect|values|with|group|order|limit|collate|window")

	sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"(?:[^"]|"")*"|` + "`[^`]*`" + `|\[[^\]]*\]|[\pL\pN\pM_$]+|[<>=!]+|\S`)
)

// A statement is SQL that the guard has parsed, as words and signs in lower
// case, without comments or the quotes and qualifiers of names.
type statement []string

func sqlWords(sql string) statement {
	var s statement
	for _, t := range sqlToken.FindAllString(strings.ToLower(sql), -1) {
		switch {
		case strings.HasPrefix(t, "--"), strings.HasPrefix(t, "/*"):
		case t == "." && isName(s.at(len(s)-1)):
			s = s[:len(s)-1]
		case len(t) > 1 && strings.ContainsAny(t[:1], "\"`["):
			s = append(s, strings.ReplaceAll(t[1:len(t)-1], `""`, `"`))
		default:
			s = append(s, t)
		}
	}
	return s
}

func isName(t string) bool { return t != "" && isLetter(t[0]) && !keywords[t] }

func (s statement) at(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i]
}

// A bracket is what is known of the innermost one so far.
type bracket struct {
	computing bool // what stands here is computed with, or sorted by
	counting  bool // what comes out is not the column's value
	holds     bool // the column
}

// useAsValue reports whether a column, or an alias of it, stands in arithmetic,
// in ORDER BY, or in a function that is not one for labels. A CAST to one of the
// given types excuses it.
func (s statement) useAsValue(column string, casts ...string) bool {
	names := map[string]bool{strings.ToLower(column): true}
	open := []bracket{{}}
	for i, t := range s {
		before, after, in := s.at(i-1), s.at(i+1), &open[len(open)-1]
		switch {
		case t == "(":
			counting := before == "count" || before == "length"
			computing := in.computing || arithmetic[before] || isName(before) && !labelFunctions[before]
			open = append(open, bracket{computing: computing && !counting, counting: counting})
		case t == ")" && len(open) > 1:
			if open = open[:len(open)-1]; in.holds && !in.counting && arithmetic[after] {
				return true
			}
		case t == "by":
			// Only the outermost order by position is in the lineage.
			if in.computing = before == "order"; in.computing && in.holds && len(open) > 1 && allDigits(after) {
				return true
			}
		case t == "select", t == "where":
			in.computing = false
		case !names[t] || before == "as" || after == "(":
		case s.inArithmetic(i):
			return true
		case equalities[before] || equalities[after] || after == "not":
		case s.at(i-2) == "cast" && after == "as" && slices.Contains(casts, s.at(i+2)):
		case in.computing:
			return true
		case after == "as":
			in.holds, names[s.at(i+2)] = true, true
		case isName(after):
			in.holds, names[after] = true, true
		default:
			in.holds = true
		}
	}
	return false
}

func (s statement) inArithmetic(i int) bool {
	return arithmetic[s.at(i-1)] || arithmetic[s.at(i+1)] || s.at(i+1) == "not" && arithmetic[s.at(i+2)]
}

func isLetter(b byte) bool { return b|' '-'a' < 26 }
