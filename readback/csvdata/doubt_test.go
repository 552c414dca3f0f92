package csvdata_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/internal/datatest"
)

func open(t *testing.T, name, content string, opts csvdata.Options) *csvdata.Warehouse {
	t.Helper()
	w, err := csvdata.Open(t.Context(), save(t, t.TempDir(), name, content), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

// expect checks the rows of a statement, without their header.
func expect(t *testing.T, w *csvdata.Warehouse, sql, want string) {
	t.Helper()
	got, err := datatest.Dump(t.Context(), w, sql)
	if _, rows, _ := strings.Cut(got, " / "); err != nil || rows != want {
		t.Errorf("%s\ngot  %s, %v\nwant %s\n%v", sql, rows, err, want, w.Notes())
	}
}

func expectRefusal(t *testing.T, w *csvdata.Warehouse, sql string, cause error, line int) {
	t.Helper()
	got, err := datatest.Dump(t.Context(), w, sql)
	if e, ok := errors.AsType[*csvdata.Error](err); !ok || !errors.Is(err, cause) || e.Place.Line != line {
		t.Errorf("%s\ngot %s, %v; want line %d: %v", sql, got, err, line, cause)
	}
}

func TestAnOddCellSpoilsOnlyItsColumn(t *testing.T) {
	for name, c := range map[string]struct {
		cells string
		line  int
	}{
		"a word":            {"1|2|ada@example.com", 4},
		"a code":            {"10|C12|9", 3},
		"a bound":           {"10|<5|9", 3},
		"a flat":            {"10|12B|9", 3},
		"races":             {"5K|10K|21K", 2},
		"a leading zero":    {"10|07|9", 3},
		"a date":            {"1|2024-01-01|2", 3},
		"many words":        {"8|XL|S", 3},
		"both marks":        {"1,5|1.5|2,5", 3},
		"two currencies":    {"$1|€2|$3", 3},
		"two dollars":       {"A$1|US$2|A$3", 3},
		"two units":         {"1 kg|2 g|3 kg", 3},
		"percent, fraction": {"12%|0.5|3%", 3},
		"forints":           {"1,200 Ft|3,400 Ft|900 Ft", 2},
		"rand":              {"R 1200.50|R 3,400|R 9", 2},
		"pieces":            {"9 pcs|12 pcs|1 pc", 2},
		"credits alone":     {"5.00|2.00 CR|3.00", 3},
		"too many digits":   {"1|123456789012345678901|2", 3},
		"pending":           {"Pending|2026-03-02|2026-03-01", 2},
		"no such day":       {"2024-01-01|2024-01-02|2024-02-30", 4},
		"both orders":       {"31/01/2024|01/31/2024|30/01/2024", 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, "t.csv", "name;n;b\nx;2;"+strings.ReplaceAll(c.cells, "|", "\nx;2;"), csvdata.Options{})
			expect(t, w, "SELECT sum(n), count(DISTINCT b) FROM t", "6|3")
			expectRefusal(t, w, "SELECT max(b) FROM t", csvdata.ErrMixedColumn, c.line)
			_, err := datatest.Dump(t.Context(), w, "SELECT sum(b) FROM t")
			if said := fmt.Sprint(err, w.Notes()); len(w.Notes()) == 0 || strings.Contains(said, "@example") {
				t.Errorf("want a note that quotes no cell: %s", said)
			}
		})
	}
}

func TestAColumnWithAnOddCellIsOnlyALabel(t *testing.T) {
	w := open(t, "t.csv", "name,seed,wins\nAsh,10,12\nBeech,16a,4\nCedar,2,9\n", csvdata.Options{})
	for sql, want := range map[string]string{
		"SELECT * FROM t ORDER BY wins LIMIT 1":                                  "'Beech'|'16a'|4",
		"SELECT wins FROM t WHERE seed = 2 OR t.seed IN ('16a') ORDER BY 1":      "4 / 9",
		"SELECT seed, sum(wins) FROM t GROUP BY seed ORDER BY 2 DESC LIMIT 1":    "'10'|12",
		"SELECT sum(CASE WHEN seed = '16a' THEN wins END) FROM t":                "4",
		"SELECT count(seed) * 2 FROM t WHERE lower(seed) LIKE '%a' -- sum(seed)": "2",
		"SELECT sum(b.wins) FROM t a JOIN t b USING (seed)":                      "25",
	} {
		expect(t, w, sql, want)
	}
	for _, sql := range []string{
		"SELECT avg(seed) FROM t",
		`SELECT sum(CAST("Seed" AS REAL)) FROM t`,
		"SELECT sum(coalesce(t.seed, 0)) FROM t",
		"SELECT wins - seed FROM t",
		"SELECT (seed) * 2 FROM t",
		"SELECT count(*) FROM t WHERE seed > 5",
		"SELECT count(*) FROM t WHERE wins < [seed]",
		"SELECT count(*) FROM t WHERE seed NOT BETWEEN 1 AND 5",
		"SELECT count(CASE WHEN seed > wins THEN 1 END) FROM t",
		"SELECT name, seed FROM t ORDER BY 2",
		"SELECT name, rank() OVER (ORDER BY seed) FROM t",
		"SELECT wins FROM (SELECT wins, seed AS s FROM t ORDER BY s LIMIT 1)",
		"SELECT wins FROM (SELECT wins, seed s FROM t ORDER BY s LIMIT 1)",
		"SELECT wins FROM (SELECT wins, seed FROM t ORDER BY 2 LIMIT 1)",
		"SELECT name FROM t WHERE seed = (SELECT max(seed) FROM t)",
		"WITH x(a, b, c) AS (SELECT * FROM t) SELECT sum(b) FROM x",
		"SELECT * FROM t ORDER BY 2",
	} {
		expectRefusal(t, w, sql, csvdata.ErrMixedColumn, 3)
	}
}

func TestNamesWithNumbersSort(t *testing.T) {
	w := open(t, "t.csv", "room,version,street,class\nRoom 102,v1.3,9 Mill Lane,2nd\nRoom 101,v1.2,12 High St,1st\n", csvdata.Options{})
	expect(t, w, "SELECT class FROM t ORDER BY room, version, street, class", "'1st' / '2nd'")
}

func TestLongNumbersSortOnceCast(t *testing.T) {
	w := open(t, "t.csv", "name,n\nAsh,9\nBeech,123456789012345678901\n", csvdata.Options{})
	expect(t, w, "SELECT name FROM t ORDER BY CAST(n AS REAL) DESC LIMIT 1", "'Beech'")
}

func TestValuesAfterALongRunOfWords(t *testing.T) {
	w := open(t, "t.csv", "name,n\n"+strings.Repeat("x,unrated\n", 2000)+strings.Repeat("y,$5\n", 5000), csvdata.Options{})
	expectRefusal(t, w, "SELECT sum(n) FROM t", csvdata.ErrMixedColumn, 2)
}

func TestTotalsAreNotAddedIn(t *testing.T) {
	for name, c := range map[string]struct{ rows, want string }{
		"subtotals":                    {"North,Ash,100|North,Beech,200|North Total,,300|South,Cedar,50|South,Damson,70|South Total,,120|Grand Total,,420", "4|420"},
		"total for":                    {"Rent,a,900|Power,a,100|Total for Premises,a,1000|Wages,a,3000|Total for Staff,a,3000", "3|4000"},
		"total of":                     {"Rent,a,900|Power,a,100|Total Premises,a,1000|Wages,a,30|Total Staff,a,30|Total Costs,a,1030", "3|1030"},
		"in a later column":            {"N,Ash,1|N,Bo,2|N,Subtotal,3|S,Cy,5|S,Di,6|S,Subtotal,11", "4|14"},
		"above their parts":            {"Total,,14|N,Total,3|N,Ash,1|N,Bo,2|S,Total,11|S,Cy,5|S,Di,6", "4|14"},
		"with no label":                {"N,Ash,10|N,Bo,25|,,35|S,Cy,5|S,Di,6|,,11", "4|46"},
		"all regions":                  {"N,Ash,10|S,Bo,25|All regions,,35", "2|35"},
		"in German":                    {"N,Ash,10|N,Bo,25|Zwischensumme,,35|S,Cy,5|Gesamt:,,40", "3|40"},
		"under years":                  {"2023,Ash,10|2023,Bo,25|2023 Total,,35|2024,Cy,5|2024 Total,,5", "3|40"},
		"rounded":                      {"N,Ash,1000|S,Bo,2000|**Total**,,3001", "2|3000"},
		"a shop named Total":           {"Aldi,x,10|Total Wine,x,7|Lidl,x,25|Total,,42", "3|42"},
		"equal to the last":            {"Aldi,x,10|Total Wine,x,10|Lidl,x,25", "3|45"},
		"a kind of claim":              {"a,Dent,5|b,Total loss,900|c,Dent,7|d,Total loss,800", "4|1712"},
		"counts that add up by chance": {"a,x,0|b,x,1|All Saints,x,1|c,x,1", "4|3"},
		"a firm among firms":           {"Aldi,x,4|BP,x,5|Total,x,9|Aldi,y,30|BP,y,20|Total,y,7|Aldi,z,1|Total,z,3|BP,z,8", "9|87"},
		"a row with no names":          {"N,Ash,10|S,Bo,25|,,4", "3|39"},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, "t.csv", "a,b,n\n"+strings.ReplaceAll(c.rows, "|", "\n"), csvdata.Options{})
			expect(t, w, "SELECT count(*), sum(n) FROM t", c.want)
		})
	}
}

func TestATotalThatDoesNotAddUp(t *testing.T) {
	const file = "year,sex,n\n2023,F,10\n2023,M,20\n2023,Total,30\n2024,F,11\n2024,M,22\n2024,Total,38\n"
	w := open(t, "t.csv", file, csvdata.Options{})
	expectRefusal(t, w, "SELECT sum(n) FROM t", csvdata.ErrTotalRow, 7)
	expect(t, w, "SELECT sum(n) FROM t WHERE sex = 'Total'", "68")
	expect(t, open(t, "t.csv", file, csvdata.Options{Text: []string{"sex"}}), "SELECT sum(n) FROM t", "131")

	w = open(t, "t.csv", "site,n\nAsh,100\nBo,200\nNorth Total,305\nCy,50\nDi,70\nSouth Total,120\n", csvdata.Options{})
	expectRefusal(t, w, "SELECT avg(n) FROM t", csvdata.ErrTotalRow, 4)
}

func TestAColumnWithNoGapIsNotNull(t *testing.T) {
	tables, err := open(t, "deals.csv", "stage,amount\nwon,5\nlost,\n", csvdata.Options{}).Tables(t.Context())
	if err != nil || !tables[0].Columns[0].NotNull || tables[0].Columns[1].NotNull {
		t.Errorf("got %+v, %v", tables, err)
	}
}
