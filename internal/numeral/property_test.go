package numeral

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/readbackgo/readback-go/units"
)

var (
	testLocales = []Locale{{}, locale("de"), locale("fr"), locale("es"), locale("en-IN"), locale("de-CH"), locale("pl"), locale("ar"), locale("ja")}
	testUnits   = strings.Fields(`unknown unknown_millions unknown*0.01 count count_thousands fraction percent per_mille ppm points bps ratio
		usd usd_cents eur_millions jpy chf top money_cents ms minutes hours days years meters km tonnes mb gib {seats}
		usd_per_count usd_per_hour km_per_hour count_per_day`)
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomValue(r *rand.Rand) units.Value {
	v := units.Decimal(r.Int64N(1<<r.IntN(63)+1)*int64(1-2*r.IntN(2)), r.IntN(16)-10)
	switch r.IntN(10) {
	case 0, 1:
		return quotient(v, units.Int(1+r.Int64N(999)))
	case 2:
		return v.Shift(r.IntN(400) - 200)
	}
	return v
}

func TestWhatIsFormattedAgrees(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 1))
	models := Scan("$2.2M, 58.5%, 7, 2 hours, 3x, half, 5m, 3 points, 2nd", Locale{})
	for range 5000 {
		v, u, l := randomValue(r), mustUnit(pick(r, testUnits)), pick(r, testLocales)
		for _, text := range []string{Format(v, u, l), pick(r, models).Rewrite(v, u, l)} {
			found := Scan(text, l)
			if len(found) != 1 || found[0].Agrees(v, u) != Agree {
				t.Fatalf("%v %v in %v is written %q, which does not agree", v, u, l, text)
			}
			if !v.IsZero() && found[0].Agrees(v.Mul(units.Decimal(15, -1)).Neg(), u) == Agree {
				t.Fatalf("%q agrees with a value of the other sign", text)
			}
		}
	}
}

func TestOnlyHalfAStepAgrees(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 2))
	styles := []struct {
		before, after, unit string
		shift               int // from the written digits to the evidence
	}{
		{"", "", "count", 0}, {"$", "", "usd_cents", 2}, {"€", "K", "eur", 3}, {"", "M USD", "usd_thousands", 3}, {"", "%", "fraction", -2},
	}
	for range 5000 {
		style, l, places := pick(r, styles), pick(r, testLocales), r.IntN(5)
		written := units.Decimal(10+r.Int64N(1e9), -places)
		if whole, _ := written.Int64(); places == 0 && whole%100 == 0 {
			continue // a round number may have been rounded
		}
		text, u := style.before+l.digits(written, places)+style.after, mustUnit(style.unit)
		n := Scan(text, l)[0]
		half := units.Decimal(int64(5-10*r.IntN(2)), -places-1)
		beyond := half.Add(half.Shift(-r.IntN(30)))
		if n.Agrees(written.Add(half).Shift(style.shift), u) != Agree || n.Agrees(written.Add(beyond).Shift(style.shift), u) != Disagree {
			t.Fatalf("%q in %v does not end at half a step", text, l)
		}
	}
}

var powerOfALength = regexp.MustCompile(`(m|ft|yd|mi)[²³]`)

func hasDigit(text string) bool {
	return strings.ContainsFunc(powerOfALength.ReplaceAllString(text, ""), unicode.IsNumber)
}

// checkScan holds a scan to its promises: spans in order and within the text,
// every digit inside one, ranges in pairs, and no panic in what uses them.
func checkScan(t *testing.T, text string, l Locale) {
	found := Scan(text, l)
	end := 0
	for i, n := range found {
		if n.Lead < end || n.Start < n.Lead || n.End <= n.Start || n.End > len(text) {
			t.Fatalf("%q in %v: span %d, %d, %d after %d", text, l, n.Lead, n.Start, n.End, end)
		}
		if hasDigit(text[end:n.Start]) {
			t.Fatalf("%q in %v: a digit before %d is not reported", text, l, n.Start)
		}
		if (n.Range == RangeFrom) != (i+1 < len(found) && found[i+1].Range == RangeTo) {
			t.Fatalf("%q in %v: half a range at %d", text, l, n.Start)
		}
		if n.Qualifier == Exact && n.Form != Malformed && n.Agrees(n.Value, n.Unit) != Agree {
			t.Fatalf("%q in %v: %q does not agree with itself", text, l, text[n.Start:n.End])
		}
		end = n.End
	}
	if hasDigit(text[end:]) {
		t.Fatalf("%q in %v: a digit after %d is not reported", text, l, end)
	}
}

func TestNoDigitGoesUnreported(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 3))
	pieces := strings.Split("1|2|0|25|000|2024|٤|²|₂|½|⑦|,|.|-|−|/|:|'|(|)|$|€|%|+|~|^|e|x|m|M|k|h|s|O| | | | |\n|\u200b|\u00a0|\xff|\x00", "|")
	for _, line := range caseLines(t, "reading.txt") {
		_, text, _ := readingCase(line)
		for word := range strings.FieldsSeq(text) {
			if r.IntN(3) == 0 {
				pieces = append(pieces, pick(r, pieces[:38]), strings.Trim(word, ",")+" ")
			}
		}
	}
	for range 60000 {
		var text strings.Builder
		for range 1 + r.IntN(10) {
			text.WriteString(pick(r, pieces))
		}
		checkScan(t, text.String(), pick(r, testLocales[:5]))
	}
}

func TestEveryNumeralOfUnicodeIsReported(t *testing.T) {
	for r := range unicode.MaxRune {
		if unicode.IsNumber(r) {
			for _, form := range []string{"#", "won# x", "5 m#", "5 #", "5 km#"} {
				checkScan(t, strings.ReplaceAll(form, "#", string(r)), Locale{})
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	for i, line := range caseLines(f, "reading.txt") {
		_, text, _ := readingCase(line)
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, l uint8) {
		checkScan(t, text, testLocales[int(l)%len(testLocales)])
	})
}
