package csvdata_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/internal/datatest"
	"github.com/readbackgo/readback-go/units"
)

func gzipped(s string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	fmt.Fprint(w, s)
	w.Close()
	return out.String()
}

func TestJSONAndGzip(t *testing.T) {
	const (
		west, east = `{"region": "Zoë", "amount": 1.234}`, `{"amount": 8e2, "region": "East"}`
		list       = "[\n" + west + ",\n" + east + "\n]\n"
	)
	for name, content := range map[string]string{
		"list/t.json":     list,
		"lines/t.json":    west + "\n" + east,
		"wrapped/t.json":  `{"page": {"n": [1]}, "data":` + "\n" + list + `, "next": null}`,
		"UTF-16/t.json":   encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), list),
		"1252/t.json":     encode(charmap.Windows1252, list),
		"t.jsonl":         "\ufeff" + west + "\r\n\r\n" + east + "\r\n",
		"t.NDJSON.gz":     gzipped(west + "\n" + east),
		"t.csv.gz":        gzipped("region,amount\nZoë,1.234\nEast,800\n"),
		"two parts/t.csv": gzipped("region,amount\nZoë,1.234\n") + gzipped("East,800\n"),
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, name[strings.Index(name, "/")+1:], content, csvdata.Options{})
			expect(t, w, "SELECT region, amount FROM t", "'Zoë'|1.234 / 'East'|800")
		})
	}
}

func TestJSONValues(t *testing.T) {
	w := open(t, "t.json", `[{"id": 9007199254740993, "at": {"city": "Lyon"}, "tags": [1, 2], "ok": true, "due": "$1,200.50"}, {"late": null}]`, csvdata.Options{})
	got, err := datatest.Dump(t.Context(), w, "SELECT * FROM t")
	if want := "id|at_city|tags|ok|due|late / 9007199254740993|'Lyon'|'[1,2]'|1|1200.5|NULL / NULL|NULL|NULL|NULL|NULL|NULL"; got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	w = open(t, "t.json", `{"won": [{"n": 1}], "lost": [{"n": 2}]}`, csvdata.Options{})
	expect(t, w, "SELECT a.n, b.n FROM t_won a, t_lost b", "1|2")
}

func TestBadJSONAndGzip(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"t.json", "[\n{\"a\": 1},\n{\"a\": NaN}\n]", "line 3: what starts here is not valid JSON"},
		{"t.json", "[\n{\"a\": 1},\n", "stops short"},
		{"t.json", "[\n{\"a\": 1}", "stops short"},
		{"t.json", "[[1, 2]]", "line 1: this is no record"},
		{"t.json", `{"a": {"0": 1, "1": 2}}`, "this is no record"},
		{"t.json", "[]", "empty"},
		{"t.jsonl", "{\"a\": 1}\n\n{\"a\": 1, \"a\": 2}", `line 3: the record has the key "a" twice`},
		{"t.jsonl", "{\"a\": 1}\n]\n{\"a\": 2}", "line 2"},
		{"t.jsonl", `{"a": "` + strings.Repeat("x", 17<<20) + `"}`, "longer than 16 MiB"},
		{"t.csv.gz", gzipped("a,b\n1,2\n")[:20], "unpacking it"},
	} {
		_, err := csvdata.Open(t.Context(), save(t, t.TempDir(), c.name, c.content), csvdata.Options{})
		if _, ok := errors.AsType[*csvdata.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestAccentsFarIntoAFile(t *testing.T) {
	file := "name,n\n" + strings.Repeat("Ann,1\n", 12_000) + "Zoë,2\nBo €,3"
	for _, content := range []string{file, encode(charmap.Windows1252, file)} {
		expect(t, open(t, "t.csv", content, csvdata.Options{}), "SELECT name FROM t WHERE n > 1", "'Zoë' / 'Bo €'")
	}
}

func TestMarkupInACellNamesNoEncoding(t *testing.T) {
	expect(t, open(t, "t.csv", "name,page\nZoë,<meta charset=koi8-r>\n", csvdata.Options{}), "SELECT name FROM t", "'Zoë'")
}

func TestUnitsOfCells(t *testing.T) {
	w := open(t, "t.csv", "a,b,c,d,e,f,g,h\nA$5,5 kr,$5,£5,5 kg,5.5 m,¥5,US$5\n", csvdata.Options{})
	rule := func(column, unit string) units.Rule {
		return units.Rule{Table: "^t$", Column: "^" + column + "$", Unit: unit}
	}
	if got := w.UnitRules(); !slices.Equal(got, []units.Rule{rule("a", "aud"), rule("d", "gbp"), rule("e", "kg"), rule("h", "usd")}) {
		t.Errorf("units %v", got)
	}
}

func TestAFolderNamesWhatItLeavesOut(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "sales.csv", "n\n1\n")
	save(t, dir, "costs.jsonl", `{"n": 2}`)
	skipped := map[string]string{"sales.json": `[{"n": 9}]`, "settings.json": `{"paths": ["a"]}`, "old.xls": ""}
	for name, content := range skipped {
		save(t, dir, name, content)
	}
	w, err := csvdata.Open(t.Context(), dir, csvdata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	expect(t, w, "SELECT sales.n, costs.n FROM sales, costs", "1|2")
	for name := range skipped {
		if !slices.ContainsFunc(w.Notes(), func(n csvdata.Note) bool { return strings.HasSuffix(n.Place.File, name) }) {
			t.Errorf("%s is not named in %v", name, w.Notes())
		}
	}
}
