package numeral

import (
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/units"
)

func caseLines(t testing.TB, file string) (lines []string) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s holds no cases", file)
	}
	return lines
}

var (
	localePrefix = regexp.MustCompile(`^\[([a-z]{2}(?:-[A-Z]{2})?)\] `)
	escape       = regexp.MustCompile(`\\n|\\u[0-9a-f]{4}`)
)

func readingCase(line string) (tag, text, want string) {
	text, want, _ = strings.Cut(line, " =>")
	if m := localePrefix.FindStringSubmatch(text); m != nil {
		tag, text = m[1], text[len(m[0]):]
	}
	text = escape.ReplaceAllStringFunc(text, func(e string) string {
		s, _ := strconv.Unquote(`"` + e + `"`)
		return s
	})
	return tag, text, strings.TrimSpace(want)
}

func locale(tag string) Locale {
	l, err := ParseLocale(tag)
	if err != nil {
		panic(err)
	}
	return l
}

func value(text string) (v units.Value) {
	if err := v.UnmarshalText([]byte(text)); err != nil {
		panic(err)
	}
	return v
}

func describe(n Number) string {
	if n.Form == Malformed {
		return "malformed"
	}
	var words []string
	say := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	say(n.Qualifier != Exact, n.Qualifier.String())
	say(true, n.Value.String())
	say(n.hasUnit(), n.Unit.String())
	say(n.Form != Digits, []string{"", "Ordinal", "Fraction", "Multiple", "Vague"}[n.Form])
	say(n.Sign == Parenthesized, "parenthesized")
	say(n.Range == RangeFrom, "from")
	say(n.Range == RangeTo, "to")
	say(n.Glued, "glued")
	say(n.Article, "article")
	say(n.Per, "per")
	return strings.Join(words, " ")
}

func TestReading(t *testing.T) {
	for _, line := range caseLines(t, "reading.txt") {
		tag, text, want := readingCase(line)
		var got []string
		for _, n := range ScanDoc(prose.Read(text), locale(tag)) {
			got = append(got, describe(n))
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSpans(t *testing.T) {
	const text = "It lost not more than -US$2.5 million a year, or (5%), with 500+ users."
	var got []string
	for _, n := range Scan(text, Locale{}) {
		got = append(got, text[n.Lead:n.Start]+"["+text[n.Start:n.End]+"]")
	}
	if got, want := strings.Join(got, " "), "not more than [-US$2.5 million] [5%] [500]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTextPastTheCeilingIsUnreadable(t *testing.T) {
	for _, one := range []string{"7; ", "7; 7; 7\n\n"} {
		doc := prose.Read(strings.Repeat(one, MaxNumbers+2))
		numbers := ScanDoc(doc, Locale{})
		last := numbers[len(numbers)-1]
		if len(numbers) != MaxNumbers+1 || last.Form != Malformed || last.Start != numbers[MaxNumbers-1].End+len("; ") || last.End != len(doc.Text) {
			t.Errorf("%q: %d numbers, the last %+v", one, len(numbers), last)
		}
	}
}

func TestAgreement(t *testing.T) {
	for _, line := range caseLines(t, "agreement.txt") {
		fields := strings.Split(line, "|")
		found := Scan(strings.TrimSpace(fields[0]), Locale{})
		if len(found) != 1 {
			t.Errorf("%s: found %d numbers", line, len(found))
			continue
		}
		n, u := found[0], mustUnit(fields[1])
		check := func(v units.Value, want Agreement) {
			if got := n.Agrees(v, u); got != want {
				t.Errorf("%s: %v gives %d, want %d", line, v, got, want)
			}
		}
		for _, v := range strings.Fields(fields[2]) {
			check(value(v), Agree)
		}
		for _, v := range strings.Fields(fields[3]) {
			if v == "mismatch" {
				check(n.Value, UnitMismatch)
			} else {
				check(value(v), Disagree)
			}
		}
	}
}

func TestRangeHolds(t *testing.T) {
	ends := Scan("55-60%", Locale{})
	for v, want := range map[string]Agreement{"0.55": Agree, "0.586": Agree, "0.6": Agree, "0.549": Disagree, "0.601": Disagree} {
		if got := ends[0].Holds(ends[1], value(v), units.Fraction); got != want {
			t.Errorf("%s gives %d, want %d", v, got, want)
		}
	}
	if got := ends[0].Holds(ends[1], value("58"), units.Count); got != UnitMismatch {
		t.Errorf("a count gives %d", got)
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct{ tag, value, unit, want string }{
		{"en", "125050", "usd_cents", "$1,250.50"},
		{"en", "-2050", "usd_thousands", "-$2,050,000"},
		{"en", "41/70", "fraction", "58.57%"},
		{"en", "0.0025", "fraction_points", "0.25 percentage points"},
		{"en", "0.00012345", "unknown", "0.000123"},
		{"en", "1", "hours", "1 hour"},
		{"en", "7.5", "ratio", "7.5x"},
		{"en", "12", "chf", "12 CHF"},
		{"en", "1.5e40", "count", "1.50e40"},
		{"en-IN", "25000000", "inr", "₹2,50,00,000"},
		{"de", "1234567.89", "eur", "1.234.567,89 €"},
		{"de", "90", "minutes", "90 Minuten"},
	} {
		if got := Format(value(c.value), mustUnit(c.unit), locale(c.tag)); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestRewrite(t *testing.T) {
	for _, c := range []struct{ tag, text, value, unit, want string }{
		{"en", "$2.2M", "2050000", "usd", "$2.05M"},
		{"en", "$2.05B", "275", "usd_thousands", "$275K"},
		{"en", "$275", "275000", "usd", "$275,000"},
		{"en", "58.5%", "41/70", "fraction", "58.6%"},
		{"en", "2 hours", "90", "minutes", "1.5 hours"},
		{"en", "€5", "7", "usd", "$7"},
		{"en", "seven", "6", "count", "6"},
		{"de", "1,2 Mrd. €", "1234567", "eur", "1,23 Mio. €"},
	} {
		l := locale(c.tag)
		if got := Scan(c.text, l)[0].Rewrite(value(c.value), mustUnit(c.unit), l); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestParseLocaleRefusesWhatIsNoLocale(t *testing.T) {
	for _, tag := range []string{"german", "xx", "und", "de DE", "-"} {
		if _, err := ParseLocale(tag); !errors.Is(err, ErrLocale) {
			t.Errorf("%q: %v", tag, err)
		}
	}
}

// The filter on a word's opening must let through every word that the trie would take.
func TestEveryNumberWordIsFound(t *testing.T) {
	for name := range lexicons {
		lex, err := loadLexicon(name)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := languageFiles.ReadFile("lang/" + name + ".txt")
		entries, _ := lex.parse(string(data))
		for _, e := range entries {
			if !e.is(cardinal|ordinal|vague|mixed) || e.has(indefinite) {
				continue
			}
			if lex.grammar[numeralsInWords] {
				e.spelling += "件"
			}
			for _, text := range []string{e.spelling, "so " + strings.ToUpper(e.spelling) + "."} {
				if found := Scan(text, Locale{language: name}); len(found) != 1 || !found[0].Value.Equal(e.low) {
					t.Errorf("%s: %q reads as %v", name, text, found)
				}
			}
		}
	}
}
