package units_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/readbackgo/readback-go/units"
)

func unit(name string) units.Unit {
	u, err := units.ParseUnit(name)
	if err != nil {
		panic(err)
	}
	return u
}

func TestConvert(t *testing.T) {
	for _, line := range []string{
		"205 usd_cents usd 2.05", "2.05 usd_millions usd_thousands 2050", "1500000 eur_micros eur 1.5",
		"0.586 fraction percent 58.6", "25 bps percent 0.25", "25 bps points 0.25", "5 per_mille percent 0.5",
		"0.5 fraction ratio 0.5", "90 minutes hours 1.5", "100 minutes hours 5/3", "18 months years 1.5",
		"1 miles km 1.609344", "1 lb oz 16", "1 gib mb 1073.741824", "36 km_per_hour meters_per_second 10",
		"5 usd_per_count usd 5", "500 usd_cents_per_count usd 5", "2 inr_crores inr_lakhs 200",
		"250 cents eur 2.5", "7 unknown percent 7", "7 hours unknown 7", "2 unknown_millions usd 2000000", "2 unknown_millions unknown 2000000",
		"58 unknown*0.01 percent 58", "2 unknown*60 hours 2",
	} {
		f := strings.Fields(line)
		if got, err := units.Convert(value(f[0]), unit(f[1]), unit(f[2])); err != nil || !got.Equal(value(f[3])) {
			t.Errorf("%s: got %v, %v", line, got, err)
		}
	}
	for _, line := range []string{
		"usd eur", "percent points", "fraction points", "days months", "usd count", "count percent",
		"kg km", "usd_per_hour usd", "local usd", "money count", "money local", "{seats} count", "ratio points",
	} {
		a, b, _ := strings.Cut(line, " ")
		for _, pair := range [][2]string{{a, b}, {b, a}} {
			if _, err := units.Convert(units.Int(1), unit(pair[0]), unit(pair[1])); !errors.Is(err, units.ErrMismatch) {
				t.Errorf("%v: %v, want ErrMismatch", pair, err)
			}
		}
	}
}

func calculate(a units.Unit, op string, b units.Unit) (units.Unit, error) {
	switch op {
	case "+":
		return units.Sum(a, b)
	case "-":
		return units.Difference(a, b)
	case "*":
		return units.Product(a, b), nil
	}
	return units.Quotient(a, b), nil
}

func TestUnitOfACalculation(t *testing.T) {
	for _, line := range []string{
		"usd + usd_cents usd", "usd + eur mismatch", "cents + eur eur_cents", "usd - count mismatch", "unknown + usd usd", "usd + unknown usd",
		"percent - percent points", "fraction - percent fraction_points", "percent - points percent",
		"points + percent percent", "unknown - fraction fraction", "ratio - ratio ratio", "bps - bps bps",
		"usd * count usd", "count * usd_per_count usd", "usd * percent usd_cents", "fraction * count count",
		"usd_per_hour * hours usd", "minutes * usd_per_hour usd*1/60", "percent * ratio percent", "usd * unknown unknown",
		"usd / usd fraction", "usd_cents / usd percent", "count / count fraction", "points / percent fraction",
		"usd / count usd_per_count", "usd / eur usd_per_eur", "km / hours km_per_hours", "usd / fraction usd",
		"usd / usd_per_hour hours", "usd_per_count / usd fraction", "usd_per_hour / count usd_per_hours",
		"usd_per_hour / km_per_hour usd_per_km", "minutes / unknown unknown", "unknown_millions / unknown_millions unknown",
	} {
		f := strings.Fields(line)
		got, err := calculate(unit(f[0]), f[1], unit(f[2]))
		name := got.String()
		if errors.Is(err, units.ErrMismatch) {
			name = "mismatch"
		}
		if name != f[3] {
			t.Errorf("%s: got %s", line, name)
		}
	}
}

func TestScaled(t *testing.T) {
	for _, line := range []string{
		"usd 1e6 usd_millions", "usd_cents 100 usd", "fraction 0.01 percent", "percent 100 fraction", "minutes 60 hours",
		"days 365 years", "years 1/365 days", "months 12 years", "usd -1 usd", "usd 0 usd", "unknown 1000 unknown_thousands",
	} {
		f := strings.Fields(line)
		if got := unit(f[0]).Scaled(value(f[1])); got != unit(f[2]) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

var knownUnits = rapid.Map(rapid.SampledFrom(strings.Fields(`count count_thousands fraction percent points bps ratio
	usd usd_cents eur_millions money minutes hours years km miles kg gib {seats}
	usd_per_count usd_per_hour km_per_hour hours_per_km count_per_day usd_per_km`)), unit)

// Whatever unit a product or quotient gets, the quantity in base units is the
// product or quotient of the quantities in base units.
func TestScalesCarryThroughAnyCalculation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := knownUnits.Draw(t, "first")
		want := u.Factor()
		for range 3 {
			next := knownUnits.Draw(t, "next")
			if rapid.Bool().Draw(t, "multiply") {
				u, want = units.Product(u, next), want.Mul(next.Factor())
			} else {
				u = units.Quotient(u, next)
				want, _ = want.Div(next.Factor())
			}
			if !u.Known() || !u.Factor().Equal(want) {
				t.Fatalf("%s has factor %v, want %v", u, u.Factor(), want)
			}
			text, _ := u.MarshalText()
			if back, err := units.ParseUnit(string(text)); err != nil || !back.Factor().Equal(want) {
				t.Fatalf("%s read back as %s, %v", text, back, err)
			}
		}
	})
}

func TestConversionIsReversible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v, from := values.Draw(t, "v"), knownUnits.Draw(t, "from")
		for range 20 {
			to := knownUnits.Draw(t, "to")
			there, err := units.Convert(v, from, to)
			back, errBack := units.Convert(there, to, from)
			if (err == nil) != (errBack == nil) || err == nil && !back.Equal(v) {
				t.Fatalf("%v %s to %s and back: %v, %v, %v", v, from, to, back, err, errBack)
			}
		}
	})
}

func TestParseUnitRefusesWhatItDoesNotKnow(t *testing.T) {
	for _, name := range []string{"dollars", "xxx", "usd_", "_cents", "usd_per_", "usd*0", "usd*-1", "{}", "usd_per_unknown", strings.Repeat("usd*2", 99)} {
		if u, err := units.ParseUnit(name); !errors.Is(err, units.ErrUnknownUnit) {
			t.Errorf("ParseUnit(%q) = %v, %v", name, u, err)
		}
	}
}

func TestMinorUnits(t *testing.T) {
	for _, c := range [][3]string{
		{"local_minor", "KWD", "kwd_mills"}, {"local_minor", "IDR", "idr_cents"}, {"local_minor", "IQD", "iqd_mills"},
		{"local_minor*100", "USD", "usd"}, {"local_minor*100", "JPY", "jpy*100"}, {"local*0.01", "JPY", "jpy_cents"},
		{"local_cents", "JPY", "local_cents"}, {"local_cents*100", "KWD", "local_cents*100"}, {"local_cents*100", "GBP", "gbp"},
	} {
		got, ok := unit(c[0]).In(c[1])
		if got.String() != c[2] || ok == got.NeedsCurrency() || unit(c[0]).String() != c[0] {
			t.Errorf("%v in %s is %v, %v; want %s", unit(c[0]), c[1], got, ok, c[2])
		}
	}
}

func TestCurrencyNamedElsewhere(t *testing.T) {
	amount := unit("local_cents")
	if got, ok := amount.In(" EUR"); !ok || got != unit("eur_cents") || got.CurrencyCode() != "eur" || got.NeedsCurrency() {
		t.Errorf("In(EUR) = %v, %v", got, ok)
	}
	if got, ok := amount.In("euros"); ok || !got.NeedsCurrency() {
		t.Errorf("In(euros) = %v, %v", got, ok)
	}
	if got, _ := unit("usd").In("eur"); got != unit("usd") {
		t.Errorf("dollars became %v", got)
	}
}
