package numeral

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

//go:embed lang/*.txt
var languageFiles embed.FS

// symbolsOnly names the file that every language shares.
const symbolsOnly = "common"

// An entry is a spelling with one of its meanings.
type entry struct {
	spelling string
	term
}

func newEntry(spelling string, w term) entry {
	// Case tells apart short symbols such as m and M, and whatever is listed with a capital.
	w.capitals = capitals(spelling)
	w.cased = w.capitals != 0 || w.is(unitWord|scaleMark|currencyScale|currency) && utf8.RuneCountInString(spelling) <= 2
	w.cased = w.cased && strings.ContainsFunc(spelling, inWord)
	return entry{spelling, w}
}

// read returns the entries of a language and those that all share, and notes their names and grammar in lex.
func (lex *lexicon) read(language string) (entries []entry, err error) {
	lex.grammar, lex.unitNames, lex.scaleNames = map[string]bool{}, map[units.Unit][]string{}, map[int64]string{}
	for _, name := range slices.Compact([]string{language, symbolsOnly}) {
		data, err := languageFiles.ReadFile("lang/" + name + ".txt")
		if err != nil {
			return nil, err
		}
		more, err := lex.parse(string(data))
		if err != nil {
			return nil, fmt.Errorf("numeral: lang/%s.txt: %w", name, err)
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

// parse reads a language file; lang/README.md gives the format.
func (lex *lexicon) parse(data string) (entries []entry, err error) {
	var section string
	for i, line := range strings.Split(data, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = strings.Trim(line, "[]")
		case section == "grammar":
			lex.grammar[line] = true
		default:
			for group := range strings.SplitSeq(line, ";") {
				more, err := lex.parseGroup(section, strings.TrimSpace(group))
				if err != nil {
					return nil, fmt.Errorf("line %d: %w", i+1, err)
				}
				entries = append(entries, more...)
			}
		}
	}
	return entries, nil
}

func (lex *lexicon) parseGroup(section, group string) (entries []entry, err error) {
	w, ok := sections[section]
	if !ok {
		return nil, fmt.Errorf("no section is called %q", section)
	}
	meaning, list, ok := strings.Cut(group, " = ")
	if !ok {
		meaning, list = "", group
	}
	for _, field := range strings.Fields(meaning) {
		if err := w.define(field); err != nil {
			return nil, err
		}
	}
	var spellings []string
	for pattern := range strings.SplitSeq(list, ",") {
		spellings = append(spellings, words.Inflect(strings.TrimSpace(pattern))...)
	}
	for _, spelling := range spellings {
		e := newEntry(spelling, w)
		if meaning == "" && w.is(currency) { // a code names itself
			err = e.define(spelling)
		}
		if err != nil || spelling == "" {
			return nil, fmt.Errorf("bad spelling %q", spelling)
		}
		entries = append(entries, e)
	}
	if w.is(unitWord) && len(w.units) > 0 && lex.unitNames[w.units[0]] == nil {
		lex.unitNames[w.units[0]] = spellings
	}
	if w.is(scaleMark) && lex.scaleNames[w.value] == "" {
		lex.scaleNames[w.value] = spellings[0]
	}
	return entries, nil
}

// define adds one field of a meaning: a qualifier, a number, a range or a unit.
func (w *term) define(field string) error {
	if q := slices.Index(qualifierNames, field); q >= 0 {
		w.qualifier = Qualifier(q)
		return nil
	}
	if !isDigit(field[0]) {
		u, err := units.ParseUnit(field)
		w.units = append(w.units, u)
		return err
	}
	low, high, isRange := strings.Cut(field, "..")
	if isRange {
		if err := w.high.UnmarshalText([]byte(high)); err != nil {
			return err
		}
	}
	err := w.low.UnmarshalText([]byte(low))
	w.value, _ = w.low.Int64()
	return err
}
