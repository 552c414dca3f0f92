package formula

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/units"
)

// table is Data with one result, whose columns have no units.
type table [][]units.Cell

func (table) Tables() int                          { return 1 }
func (t table) Rows(int) int                       { return len(t) }
func (table) Columns(int) []string                 { return []string{"region", "won", "deals", "net change"} }
func (t table) Cell(_, row, column int) units.Cell { return t[row][column] }

func (t table) Numbers(_, row, column int) ([]Quantity, error) {
	return Read(t[row][column], units.Unit{}, "", numeral.Locale{})
}

func number(n int64) units.Cell { return units.NumberCell(units.Int(n)) }

var regions = table{
	{units.TextCell("West"), number(1600), number(8), number(-5)},
	{units.TextCell("East"), number(100), number(2), number(3)},
	{units.TextCell("Côte d'Azur"), number(400), number(5), {}},
	{units.TextCell("North"), number(900), number(5), number(10)},
}

func evaluate(text string) (units.Value, error) {
	e, err := Parse(text, regions)
	if err != nil {
		return units.Value{}, err
	}
	q, err := Eval(e, regions)
	return q.Value, err
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"median(r1.won)":            "650",
		"median(r1[0:3].won)":       "400",
		`median(r1."net change")`:   "3",
		"median(r1.won / r1.deals)": "130",

		"r1[0].deals ^ 2":                     "64",
		"2 * r1[1].deals ^ 3":                 "16",
		"-r1[1].deals ^ 2":                    "-4",
		"r1[1].deals ^ -2":                    "0.25",
		"(r1[0].won / r1[1].won) ^ (1/4) - 1": "1",
		"r1[0].deals ^ (2/3)":                 "4",
		`r1[0]."net change" ^ 3`:              "-125",

		`r1["East"].won`:               "100",
		"r1[east].won":                 "100",
		`r1['Côte d''Azur'].won`:       "400",
		`sum(r1["West", "North"].won)`: "2500",
		`sum(r1["West", "west"].won)`:  "1600",
		`rank(r1["North"].won)`:        "2",

		"count(r1[deals > 5])":                        "1",
		"count(r1[deals >= 5])":                       "3",
		"count(r1[won / deals > 100])":                "2",
		"count(r1[won > deals * 100 + 400])":          "1",
		"count(r1[(won - 100) / (deals - 2) >= 100])": "3", // East divides by zero
		"count(r1[deals + `net change` > 0])":         "3",
		"count(r1[deals > 50])":                       "0",
		"sum(r1[deals = 5 AND won < 900].won)":        "400",
		`sum(r1[region != "west"].won)`:               "1400",
		`count(r1["net change" <> 3])`:                "2", // NULL meets no condition
		`count(r1["net change" < -1])`:                "1",
		"count(r1[deals < `net change`])":             "2",
		"sum(r1[deals < 8].won) / sum(r1.won) * 3":    "1.4",
	} {
		if got, err := evaluate(text); err != nil || got.String() != want {
			t.Errorf("%s = %s, %v; want %s", text, got, err, want)
		}
		e, err := Parse(text, regions)
		if err != nil {
			continue
		}
		// A receipt's formula is parsed again when a stored answer is checked.
		if got, err := evaluate(Format(e, regions)); err != nil || got.String() != want {
			t.Errorf("%s is written as %s, which gives %s, %v", text, Format(e, regions), got, err)
		}
	}
}

func TestARootIsCloseEnoughForAnyFigure(t *testing.T) {
	if got, err := evaluate("r1[1].deals ^ 0.5"); err != nil || !strings.HasPrefix(got.String(), "1.41421356237309504880168872") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadInputSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "expected a cell",
		"won / deals":           "expected a cell",
		"r2[0].won":             "no result r2",
		"r1[4].won":             "no row 4",
		"r1[0].lost":            "no such column",
		"r1[0].won +":           "expected a cell",
		"r1[0].won r1[1].won":   "expected an operator",
		"(r1[0].won":            `expected ")"`,
		"r1.won":                "is 4 cells",
		"mode(r1.won)":          "unknown function",
		"change(r1[0].won)":     "cannot take 1",
		`r1["South"].won`:       "no row of r1 has that label",
		`r1["West].won`:         "closing quote",
		"count(r1[deals ~ 5])":  "a comparison",
		"count(r1[(deals > 5])": `expected ")"`,
		"count(r1[won" + strings.Repeat(" * won", 17) + " > 5])": "too much arithmetic",
		"count(r1[deals >":                "a value",
		"count(r1[deals > 5 or won > 1])": `expected "]"`,
		`r1[2]."net change"`:              "NULL is not zero",
		"median(r1[deals > 50].won)":      "holds no number",
		"r1[0].won / 0":                   "divides by zero",
		"(r1[2].deals - 5) ^ -1":          "divides by zero",
		`r1[0]."net change" ^ 0.5`:        "only a positive number has a root",
		"r1[0].won ^ 100000":              "an exponent is",
		"(r1[0].won ^ 400) ^ 400":         "too large",
		"r1[0].won * 1e999999":            "too large",
		strings.Repeat("(", 100):          "nested",
		strings.Repeat("1+", 3000):        "bytes",
	} {
		if got, err := evaluate(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %s, %v; want %q", text, got, err, want)
		}
	}
}

func TestConstants(t *testing.T) {
	const madeUp = "made up"
	for text, want := range map[string]string{
		"r1[0].won / r1[0].deals":             "",
		"100 * r1[1].won / r1[0].won":         "",
		"1 - r1[1].won / r1[0].won":           "",
		"count(r1) + 1 - rank(r1[0].won)":     "",
		"r1[0].won * 1.25":                    "*1.25",
		"r1[0].won * (1 - 0.25)":              "*0.25",
		"r1[0].won + 37":                      "+37",
		"abs(r1[0].won * 3 - 37)":             "+37*3",
		"(r1[0].won / r1[1].won) ^ (1/4) - 1": "*4",
		"42":                                  madeUp,
		"r1[0].won * 0 + 42":                  madeUp,
		"42 * (r1[0].won / r1[0].won)":        madeUp,
		"r1[0].won - r1[0].won + 42":          madeUp,
		"r1[0].won ^ 0 * 42":                  madeUp,
		"max(r1[1].won, 4200)":                madeUp,
		"median(r1[1].won, 42, 42)":           madeUp,
	} {
		e, err := Parse(text, regions)
		if err != nil {
			t.Fatal(text, err)
		}
		found, err := Constants(e, regions)
		got := ""
		for _, c := range found {
			got += fmt.Sprint(map[bool]string{true: "*", false: "+"}[c.Scales], c.Value)
		}
		if err != nil {
			got = madeUp
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestADamagedFormulaFailsOrReadsBack(t *testing.T) {
	sound := []string{`median(r1[deals >= 5 and region <> "West"].won)`, `(r1["East", North].won#1 / r1[0:1][2]) ^ -(1/2)`, "rank(r1[0].won) * count(r1[(won - 1) / 2 > deals])"}
	const marks = `[]()"'.,:^*-<=#0 9r`
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := sound[random.IntN(len(sound))]
		at, mark := random.IntN(len(text)), random.IntN(len(marks))
		text = text[:at] + marks[mark:mark+random.IntN(2)] + text[min(len(text), at+random.IntN(6)):]
		e, err := Parse(text, regions)
		if err != nil {
			continue
		}
		if q, err := Eval(e, regions); err == nil {
			if again, err := evaluate(Format(e, regions)); err != nil || !again.Equal(q.Value) {
				t.Fatalf("%s is %s, but is written as %s, which gives %s, %v", text, q.Value, Format(e, regions), again, err)
			}
		}
	}
}
