package period

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// saturday is 20 December 2025 in UTC, and the 21st in Tokyo.
var saturday = time.Date(2025, 12, 20, 15, 0, 0, 0, time.UTC)

func days(p Period) string {
	if p == (Period{}) {
		return "-"
	}
	return p.Start().Format("060102") + "-" + p.End().Format("060102")
}

func wantReadings(t *testing.T, c Calendar, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var got []string
		for _, m := range c.Find(words.Split(text)) {
			var list []string
			for _, p := range m.Readings {
				list = append(list, days(p))
			}
			got = append(got, strings.Join(list, " "))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRelativePeriods(t *testing.T) {
	wantReadings(t, Calendar{Now: saturday}, map[string]string{
		"today and yesterday":       "251220-251220; 251219-251219",
		"Last month's revenue":      "251101-251130",
		"this month":                "251201-251231 251201-251220",
		"last week":                 "251208-251214 251207-251213",
		"last quarter, next year":   "250701-250930; 260101-261231",
		"in the last 30 days":       "251121-251220 251120-251219 251120-251220",
		"the past three months":     "250901-251130 251001-251231 251001-251220 250921-251220 250920-251219 250920-251220",
		"last 2 full months":        "251001-251130",
		"year-to-date":              "250101-251220 250101-251231 250101-251219",
		"two months ago":            "251001-251031",
		"March last year":           "240301-240331",
		"Q3 of this year":           "250701-250930",
		"last December":             "241201-241231",
		"the last quarter of 2024":  "241001-241231",
		"the last week of the year": "",
		"the same month last year":  "",
		"the next month it fell":    "",
		"the previous month":        "",
		"the last 30 orders":        "",
		"2026-W01, week 53 of 2020": "251229-260104; 201228-210103",
		"week 53 of 2025":           "250101-251231",
		"week ending 2025-03-02":    "250224-250302",
	})
	wantReadings(t, Calendar{Now: saturday, Zone: time.FixedZone("", 9*3600)}, map[string]string{"yesterday": "251220-251220"})
	wantReadings(t, Calendar{Now: date(2024, 3, 31)}, map[string]string{"last month": "240201-240229"})
	wantReadings(t, Calendar{}, map[string]string{"last month": ""})
}

func TestFiscalPeriods(t *testing.T) {
	wantReadings(t, Calendar{Now: saturday, FiscalStart: time.February}, map[string]string{
		"Q3 FY26, FY26-Q3, Q3FY26":     "250801-251031; 250801-251031; 250801-251031",
		"fiscal Q4 2026":               "251101-260131",
		"third quarter of fiscal 2026": "250801-251031",
		"FY2026, FY 26, FY2025-26":     "250201-260131; 250201-260131; 250201-260131",
		"H2 FY26":                      "250801-260131",
		"January FY26":                 "260101-260131",
		"last fiscal year":             "240201-250131",
		"last calendar year":           "240101-241231",
		"last quarter":                 "250801-251031 250701-250930",
		"Q3 2025":                      "250701-250930",
	})
	wantReadings(t, Calendar{FiscalStart: time.April, NamedForStart: true}, map[string]string{"FY25, FY2025/26": "250401-260331; 250401-260331"})
}

func TestOtherLanguages(t *testing.T) {
	const november, q3, lastYear = "251101-251130", "250701-250930", "240101-241231"
	for language, texts := range map[string][]string{
		"de": {"im letzten Monat", "im 3. Quartal 2025", "letztes Jahr"},
		"fr": {"le mois dernier", "au troisième trimestre 2025", "l'année dernière"},
		"es": {"el mes pasado", "el tercer trimestre de 2025", "el año pasado"},
		"pt": {"em novembro de 2025", "no 3º trimestre de 2025", "no ano passado"},
		"it": {"lo scorso mese", "nel terzo trimestre del 2025", "l'anno scorso"},
		"nl": {"vorige maand", "het derde kwartaal van 2025", "vorig jaar"},
		"pl": {"w listopadzie 2025 r.", "w III kwartale 2025", "w zeszłym roku"},
		"no": {"forrige måned", "tredje kvartal 2025", "i fjor"},
		"ja": {"売上は2025年11月に", "2025年第3四半期の", "昨年は"},
		"zh": {"今年十一月的", "2025年第三季度", "去年的收入"},
	} {
		wantReadings(t, Calendar{Now: saturday, Language: language}, map[string]string{texts[0]: november, texts[1]: q3, texts[2]: lastYear})
	}
	wantReadings(t, Calendar{Now: saturday, Language: "pt"}, map[string]string{"março de 2025": "250301-250331"})
	wantReadings(t, Calendar{Now: saturday, Language: "fr"}, map[string]string{"au T3 2025": q3})
	wantReadings(t, Calendar{Now: saturday, Language: "de"}, map[string]string{"hier sagt Marco": ""})
	wantReadings(t, Calendar{Now: saturday, Language: "ja", FiscalStart: time.April}, map[string]string{
		"2025年度": "250401-260331", "先月と2025年3月5日": november + "; 250305-250305",
	})
}

func TestColumn(t *testing.T) {
	tokyo := Calendar{Now: saturday, Zone: time.FixedZone("", 9*3600), FiscalStart: time.April}
	for cells, want := range map[string]string{
		"2025-10-31T15:00:00Z|2025-10-31 15:00:00+00|2025-10-31 15:00:00": "251101-251101 251101-251101 251031-251031",
		"13/02/2026|04/03/2026":         "260213-260213 260304-260304",
		"02/13/2026|04/03/2026 10:30":   "260213-260213 260403-260403",
		"01/02/2026|04/03/2026":         "260101-261231 260101-261231",
		"04.03.2026":                    "260304-260304",
		"2026-03|2026-W05|Q1 2026|FY27": "260301-260331 260126-260201 260101-260331 260401-270331",
		"2010-11|2012-13":               "100101-111231 120101-131231",
		"2010-11|2010-12":               "101101-101130 101201-101231",
		"mar|Total":                     "000301-000331 -",
		"202603|20260331":               "260301-260331 260331-260331",
		"May|Omar|Ines":                 "",
		"last month":                    "",
	} {
		var column []units.Cell
		for text := range strings.SplitSeq(cells, "|") {
			column = append(column, units.TextCell(text))
		}
		var got []string
		for _, p := range tokyo.Column(column) {
			got = append(got, days(p))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Column(%q) = %q, want %q", cells, got, want)
		}
	}
	if got := tokyo.Column([]units.Cell{units.NumberCell(units.Int(2024)), units.NumberCell(units.Int(310))}); got != nil {
		t.Errorf("amounts are read as %v", got)
	}
}

func TestAnyWordsGiveOrderedPeriods(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range languages() {
		known := slices.Sorted(maps.Keys(phrasebookOf(language).opens))
		odd := strings.Fields("1 3 12 29 31 53 999 0 2024 2199 Q4 H1 FY26 q W53 2026W01 qfy 1Q26 - / . , ' of March February")
		for range 500 {
			var text string
			for range 1 + random.IntN(6) {
				from := [][]string{known, odd}[random.IntN(2)]
				text += from[random.IntN(len(from))] + []string{" ", " ", ""}[random.IntN(3)]
			}
			c, end := Calendar{Now: saturday, Language: language, FiscalStart: time.Month(random.IntN(13))}, -1
			for _, m := range c.Find(words.Split(text)) {
				backwards := slices.ContainsFunc(m.Readings, func(p Period) bool { return p.Start().After(p.End()) })
				if m.First <= end || m.Last < m.First || backwards {
					t.Fatalf("%s: %q gives %+v", language, text, m)
				}
				end = m.Last
			}
		}
	}
}

func TestParseReadsWhatStringWrites(t *testing.T) {
	for _, text := range []string{"2026", "2026-Q1", "2010-11", "2024-02-29", "2026-01..2026-05", "2026-03-02..2026-04-30"} {
		if p, ok := (Calendar{}).Parse(text); !ok || p.String() != text {
			t.Errorf("%s reads as %v, %v", text, p, ok)
		}
	}
	for _, text := range []string{"", "March", "2026-02-30", "2026..2025", "2026 or so", "3/4/2026", "2026-03-01T10:00:00Z"} {
		if p, ok := (Calendar{Now: saturday}).Parse(text); ok {
			t.Errorf("%q reads as %v", text, p)
		}
	}
}
