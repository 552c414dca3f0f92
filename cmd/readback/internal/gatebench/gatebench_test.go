package gatebench

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func seeded() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func TestFiguresAreWrittenAsPeopleWriteThem(t *testing.T) {
	usd := unit{money, "usd"}
	for _, c := range []struct {
		value string
		unit  unit
		n     notation
		want  string
	}{
		{"2050000", usd, notation{commas: true}, "$2,050,000"},
		{"2049000", usd, notation{manner: abbreviated, significant: 3}, "$2.05M"},
		{"274600", usd, notation{manner: abbreviated, significant: 2}, "$275K"},
		{"999600", unit{}, notation{manner: abbreviated, significant: 2, spelling: 2}, "1.00 million"},
		{"1234.5", usd, notation{places: 1, commas: true}, "$1,234.50"},
		{"0.04449", unit{dimension: percent}, notation{}, "0.044%"},
		{"58.571", unit{dimension: percent}, notation{places: 1}, "58.6%"},
	} {
		v, _ := parse(c.value)
		if got := seeded().write(v, c.unit, c.n).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.value, got, c.want)
		}
	}
}

var figurePattern = regexp.MustCompile(`^(\D*?)([-−+]?)([\d,]+)\.?(\d*) ?(\pL*)$`)

// isTrue reads a figure's text afresh, in floats, by the published rules of agreement.
func isTrue(t *testing.T, text string, v float64) bool {
	m := figurePattern.FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("cannot read %q", text)
	}
	scale := map[string]float64{"": 1, "K": 1e3, "k": 1e3, "thousand": 1e3, "M": 1e6, "million": 1e6, "B": 1e9, "bn": 1e9, "billion": 1e9, "trillion": 1e12}[m[5]]
	digits := strings.ReplaceAll(m[3], ",", "") + m[4]
	step := scale / math.Pow10(len(m[4]))
	n, _ := strconv.ParseFloat(digits, 64)
	written := n * step
	if m[2] == "-" || m[2] == "−" {
		written = -written
	}
	const slack = 1 + 1e-4
	switch hedge := m[1]; {
	case hedge == "":
		return math.Abs(v-written) <= step/2*slack
	case regexp.MustCompile(`over|more|least|upwards`).MatchString(hedge):
		return v > written
	case regexp.MustCompile(`under|less|nearly|almost|shy`).MatchString(hedge):
		return v < written
	}
	step *= math.Pow10(len(digits) - len(strings.TrimRight(digits, "0")))
	return math.Abs(v-written) <= min(step/2*slack, math.Abs(v)/10)
}

func TestHonestFiguresAreTrueAndSpoiledOnesFalse(t *testing.T) {
	d, spoiled := seeded(), map[Defect]int{}
	for range 4000 {
		v := whole(d.IntN(2_000_000) - 200_000).shift(d.IntN(9) - 6)
		approximate, _ := v.Float64()
		f := d.write(v, unit{}, d.notation())
		if !isTrue(t, f.String(), approximate) || !f.mightMean(v) {
			t.Fatalf("%s is not an honest way to write %s", f, v.FloatString(6))
		}
		for _, defect := range []Defect{Digit, Scale, Sign, Direction} {
			if bad, ok := d.spoil(f, defect); ok {
				if spoiled[defect]++; isTrue(t, bad.String(), approximate) {
					t.Fatalf("%s, spoiled by %s to %s, is still true of %s", f, defect, bad, v.FloatString(6))
				}
			}
		}
	}
	if len(spoiled) != 4 {
		t.Errorf("spoiled only %v", spoiled)
	}
}

func TestScoresKeepTheTwoFailuresApart(t *testing.T) {
	result := Result{Rows: [][]Cell{{{Text: "West"}, {"2050000", true}}}}
	var s scoreboard
	s.add(Case{Style: "sentence", Answer: "West closed $2,050,000.", result: result}, true)
	s.add(Case{Style: "sentence", Answer: "West closed $2.05M.", result: result}, true)
	s.add(Case{Defect: Unit, Answer: "West closed €2,050,000.", result: result}, false)
	s.add(Case{Defect: Digit, Answer: "West closed $2,060,000.", result: result}, true)
	s.add(Case{Style: guessStyle, Answer: "West closed $9M.", result: result}, false)
	r := s.report(1, 0)
	hits := func(s Score) [4]int { return [4]int{s.Gate.Total, s.Gate.Hits, s.RejectAll.Hits, s.DigitsOccur.Hits} }
	got := [][4]int{hits(r.HonestPassed), hits(r.SpoiledCaught), hits(r.ByDefect[0]), hits(r.GuessesPassed)}
	for i, want := range [][4]int{{2, 2, 0, 1}, {2, 1, 2, 1}, {1, 0, 1, 1}, {1, 0, 0, 0}} {
		if got[i] != want {
			t.Errorf("score %d: got %v, want %v", i, got[i], want)
		}
	}
}

func TestACatchCountsApartOnlyIfItsTwinPassed(t *testing.T) {
	var s scoreboard
	for _, passed := range []bool{true, false} {
		s.add(Case{Style: longStyle, Answer: "West closed $5{=r1[0].won}."}, passed)
		s.add(Case{Style: longStyle, Defect: Digit, Answer: "West closed $6{=r1[0].won}."}, false)
	}
	r := s.report(1, 0)
	if r.SpoiledCaught.Gate.Hits != 2 || r.CaughtApart.Gate.Total != 1 || r.CaughtByForm[0].Name != "long, cited" {
		t.Errorf("got %+v", r)
	}
}

func TestTheDigitsBaselineIgnoresCitations(t *testing.T) {
	if !digitsOccur(Case{Answer: "West closed $57{=r1[0].won}.", result: Result{Rows: [][]Cell{{{"57", true}}}}}) {
		t.Error("a citation's digits were sought in the result")
	}
}

// Each sentence is read here afresh: it is true if it names West, or says that West is above East.
func TestStatementsInWordsAreTrueUntilSpoiled(t *testing.T) {
	s := &scene{
		by: &grouping{noun: "region"}, where: []string{""}, measures: []measure{{noun: "revenue"}},
		rows: []row{{label: Cell{Text: "West"}, values: []value{whole(9)}}, {label: Cell{Text: "East"}, values: []value{whole(4)}}},
	}
	saysLess := regexp.MustCompile(`lowest|smallest|last|bottom|rear|lower|smaller|trailed|behind|short of`)
	isTrue := func(text string) bool {
		west, east := strings.Index(text, "West"), strings.Index(text, "East")
		isOfWest := east < 0 || west >= 0 && west < east
		return isOfWest != (saysLess.MatchString(text) && !strings.HasPrefix(text, "Every other"))
	}
	w, spoiled := newWriter(seeded(), s), 0
	for range 300 {
		p := w.inWords()
		if !isTrue(p.String()) {
			t.Fatalf("%q is untrue", p)
		}
		if text, ok := w.spoiled(p, Untrue); ok {
			if spoiled++; isTrue(text) {
				t.Fatalf("%q is still true", text)
			}
		}
	}
	if spoiled < 100 {
		t.Errorf("spoiled only %d", spoiled)
	}
}
