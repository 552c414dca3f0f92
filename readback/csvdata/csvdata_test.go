package csvdata_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/csvdata/internal/datatest"
	"github.com/readbackgo/readback-go/units"
)

func save(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o400); err != nil {
		t.Fatal(err)
	}
	return path
}

func encode(e encoding.Encoding, s string) string {
	out, _ := e.NewEncoder().String(s) // a failure shows as a wrong table
	return out
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		plain = "name,amount,day\nZoë,1234.5,2024-01-31\nBo,-7,2024-02-01\n"
		same  = "name|amount|day / 'Zoë'|1234.5|'2024-01-31' / 'Bo'|-7|'2024-02-01'"
	)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	for name, c := range map[string]struct {
		file, want, note string
		opts             csvdata.Options
	}{
		"plain":              {file: plain, want: same},
		"BOM":                {file: "\ufeff" + plain, want: same},
		"UTF-16 with tabs":   {file: encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), swap(",", "\t", "\n", "\r\n")), want: same},
		"UTF-16 with no BOM": {file: encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), plain), want: same, opts: csvdata.Options{Encoding: "utf-16be"}},
		"Windows-1252":       {file: encode(charmap.Windows1252, plain), want: same, note: "Windows-1252"},
		"carriage returns":   {file: swap("\n", "\r"), want: same},
		"separate accents":   {file: swap("ë", "e\u0308"), want: same},
		"German":             {file: swap(",", ";", "1234.5", "1.234,50", "2024-01-31", "31.01.2024", "2024-02-01", "01.02.2024"), want: same},
		"French":             {file: swap(",", ";", "1234.5", "1\u202f234,5 €", "-7", "−7 €", "2024-01-31", "31/01/2024", "2024-02-01", "01/02/2024"), want: same},
		"American":           {file: swap("1234.5", `"$1,234.50"`, "-7", "($7.00)", "2024-01-31", "1/31/2024", "2024-02-01", "2/1/2024"), want: same},
		"month names":        {file: swap("2024-01-31", `"January 31st, 2024"`, "2024-02-01", "01-Feb-24"), want: same, note: "two-digit"},
		"exponents":          {file: swap("1234.5", "1.2345E+03"), want: same},
		"spaces and quotes":  {file: swap(",1234.5", `, "1234.5"`, "name,", "name , "), want: same},
		"separator line":     {file: "sep=|\n" + swap(",", "|"), want: same},
		"title":              {file: "Sales, by rep\nExported:,2024-03-01\n\n" + plain, want: same, note: "line 4: this is the header"},
		"padded title":       {file: "Sales 2024,,\n,,\n" + plain, want: same, note: "header"},
		"group names":        {file: "Who,What,\n" + plain, want: same, note: "header"},
		"empty rows":         {file: swap("\nBo", "\n\n  \n,,\nBo") + ",,\n\n", want: same},
		"a row of dashes":    {file: swap("\nZoë", "\n-,---,\nZoë"), want: same},
		"empty last column":  {file: swap("\n", ",\n"), want: same},
		"code fence":         {file: "```csv\n" + plain + "```\n", want: same},
		"totals and remarks": {file: plain + "Total,1227.5,\n\nSource: the ledger,,\n", want: same, note: "line 4: 1 row was left out, as totals"},
		"a firm named Total": {file: "firm,n\nShell,5\nTotal,3\n", want: "firm|n / 'Shell'|5 / 'Total'|3", note: "was kept"},
		"codes": {
			file: "zip,phone,part,invoice\n00501,+15555550100,12E3,10\n10001,+15555550101,9E,11\n10002,,7B,C12\n", note: "text stands among numbers",
			want: "zip|phone|part|invoice / '00501'|'+15555550100'|'12E3'|'10' / '10001'|'+15555550101'|'9E'|'11' / '10002'|NULL|'7B'|'C12'",
		},
		"missing values":         {file: "region,n\nNA,n/a\nEU,\nAsia,2\n", want: "region|n / 'NA'|NULL / 'EU'|NULL / 'Asia'|2", note: "NULL"},
		"exact values":           {file: "a,b\n2.675,9007199254740993\n0.1,-1\n", want: "a|b / 2.675|9007199254740993 / 0.1|-1"},
		"too many digits":        {file: "a,b\n12345678901234567.89,1\n", want: "a|b / '12345678901234567.89'|1", note: "more digits"},
		"lakhs and francs":       {file: "a;b\n12,34,567.5;1'234.50\n", want: "a|b / 1234567.5|1234.5"},
		"thousands, commas":      {file: "a,b\n\"1,234\",1.234\n", want: "a|b / 1234|1.234"},
		"settled by column":      {file: "a;b\n1.234;0,5\n", want: "a|b / 1234|0.5"},
		"settled by option":      {file: "a;b\n1.234;01/02/2024\n", want: "a|b / 1234|'2024-01-02'", opts: csvdata.Options{Decimal: ',', Dates: csvdata.MonthFirst}},
		"text by option":         {file: "size,n\n8,1\n10,2\nXL,3\n", want: "size|n / '8'|1 / '10'|2 / 'XL'|3", opts: csvdata.Options{Text: []string{"T.size"}}},
		"times":                  {file: "at,n\n1/31/2024 2:05 PM,1\n2024-02-01T08:00:00Z,2\n", want: "at|n / '2024-01-31 14:05'|1 / '2024-02-01T08:00:00Z'|2"},
		"serial dates":           {file: "close_date,n\n45322,45322\n", want: "close_date|n / '2024-01-31'|45322", note: "spreadsheet"},
		"versions":               {file: "v,n\n1.2.10,1\n1.3.11,2\n", want: "v|n / '1.2.10'|1 / '1.3.11'|2"},
		"one column":             {file: "amount\n1,5\n2,25\n", want: "amount / 1.5 / 2.25"},
		"years as names":         {file: "Revenue\nregion,2023,2024\nWest,5,6\n", want: "region|2023|2024 / 'West'|5|6", note: "header"},
		"unnamed index":          {file: ",a,A\n0,x,y\n", want: "column_1|a|A_2 / 0|'x'|'y'", note: "renamed"},
		"only words":             {file: "Staff\nname,team\nAda,Ops\n", want: "name|team / 'Ada'|'Ops'", note: "header"},
		"bare quote":             {file: "item,n\n5\" disk,1\n", want: `item|n / '5" disk'|1`},
		"line break":             {file: "\"a\"\"b\",n\r\n\"x\r\ny\",1\r\n", want: "a\"b|n / 'x\ny'|1"},
		"two spellings":          {file: "tier,n\nGold,1\ngold,2\n", want: "tier|n / 'Gold'|1 / 'gold'|2", note: "line 3"},
		"Windows-1251":           {file: encode(charmap.Windows1251, "a,b\nМосква,1\n"), want: "a|b / 'Москва'|1", opts: csvdata.Options{Encoding: "windows-1251"}},
		"kroner":                 {file: "a,b\n\"1,200.50 kr\",A$3400.00\n", want: "a|b / 1200.5|3400"},
		"scales":                 {file: "a,b\n$1.2M,1.5K\n$900K,20K\n$3bn,7\n", want: "a|b / 1200000|1500 / 900000|20000 / 3000000000|7"},
		"units":                  {file: "a,b\n\"1,200 kg\",14.5°C\n3 kg,-2°C\n", want: "a|b / 1200|14.5 / 3|-2"},
		"minus signs":            {file: "a;b;c;d\n12,50- €;(3,5) €;,5;- 4\n", want: "a|b|c|d / -12.5|-3.5|0.5|-4"},
		"dollar minus signs":     {file: "a,b,c,d\n-$5,$-5,$ (5.00),(12%)\n", want: "a|b|c|d / -5|-5|-5|-12"},
		"no cents":               {file: "a;b;c\nkr 12,-;1'200.–;5.\n", want: "a|b|c / 12|1200|5"},
		"credit and debit":       {file: "a,b\nPay,900.00 CR\nFuel,60.00 DR\n", want: "a|b / 'Pay'|900 / 'Fuel'|-60", note: "DR"},
		"a float's noise":        {file: "a,b\nx,9.5\ny,77.90000000000001\n", want: "a|b / 'x'|9.5 / 'y'|77.9", note: "rounded"},
		"unknown":                {file: "name,age\nAsh,Unknown\nBo,9\nCy,41\n", want: "name|age / 'Ash'|NULL / 'Bo'|9 / 'Cy'|41", note: "NULL"},
		"NULL by option":         {file: "a,b\nx,1\ny,DNF\n", want: "a|b / 'x'|1 / 'y'|NULL", note: "NULL", opts: csvdata.Options{Null: []string{"dnf"}}},
		"comments":               {file: "# by Ann, in March, for Bo\n" + swap("\nBo", "\n# checked, twice\nBo"), want: same, note: "line 4: 1 row was left out, as comments"},
		"hashes as data":         {file: "#,n\n#1 seller,5\n# of shops,2\n", want: "#|n / '#1 seller'|5 / '# of shops'|2"},
		"repeated header":        {file: swap("\nBo", "\nname,amount,day\nBo"), want: same, note: "header repeated"},
		"numbers as names":       {file: "team,0,1,2\nAsh,0.5,0.52,0.55\n", want: "team|0|1|2 / 'Ash'|0.5|0.52|0.55"},
		"a row of units":         {file: "year,tmax\n,degC\n2021,14.1\n", want: "year|tmax degC / 2021|14.1", note: "part of the header"},
		"units in brackets":      {file: "site,depth\nname,(m)\nAsh,4\n", want: "site name|depth (m) / 'Ash'|4", note: "part of the header"},
		"subheader":              {file: "id,Cycle?,Drive?\n,Response,Response\n1,Yes,No\n", want: "id|Cycle? Response|Drive? Response / 1|'Yes'|'No'", note: "part of the header"},
		"two header rows":        {file: "id,Days,,\n,Mon,Tue,Wed\n1,Mon,,Wed\n", want: "id|Days Mon|Days Tue|Days Wed / 1|'Mon'|NULL|'Wed'", note: "part of the header"},
		"groups of names":        {file: ",Won,,Lost,\nrep,Q1,Q2,Q1,Q2\nAsh,1,5,2,9\n", want: "rep|Won Q1|Won Q2|Lost Q1|Lost Q2 / 'Ash'|1|5|2|9", note: "part of the header"},
		"a first row with no id": {file: "id,a,b\n,Yes,Yes\n1,Yes,No\n", want: "id|a|b / NULL|'Yes'|'Yes' / 1|'Yes'|'No'"},
		"header only":            {file: "a,b\n", want: "a|b", note: "no rows"},
	} {
		t.Run(name, func(t *testing.T) {
			w, err := csvdata.Open(t.Context(), save(t, t.TempDir(), "t.csv", c.file), c.opts)
			if err != nil {
				t.Fatal(err)
			}
			defer w.Close()
			if got, err := datatest.Dump(t.Context(), w, "SELECT * FROM t"); err != nil || got != c.want {
				t.Errorf("got  %s, %v\nwant %s", got, err, c.want)
			}
			if notes := fmt.Sprint(w.Notes()); !strings.Contains(notes, c.note) || c.note == "" && len(w.Notes()) > 0 {
				t.Errorf("notes %s, want %q", notes, c.note)
			}
		})
	}
}

func TestDoubtIsAnErrorWithAPlace(t *testing.T) {
	for name, c := range map[string]struct {
		file, place string
		cause       error
	}{
		"decimal mark":           {"a;b\nx;5\ny;1.234\n", `line 3, column "b"`, csvdata.ErrDecimalMark},
		"date order":             {"a,b\nx,01/02/2024\n", `line 2, column "b"`, csvdata.ErrDateOrder},
		"unquoted comma":         {"a,b\nx,1\ny,1,234\nz,2\n", "line 3: the row has 3 cells", nil},
		"short row":              {"a,b,c\nx,1,2\ny,1\n", "line 3: the row has 2 cells", nil},
		"open quote":             {"a,b\n1,\"x\n2,y\n", "line 2", nil},
		"no header":              {"x,1\ny,2\n", "line 1: the table has no header", nil},
		"empty":                  {"\n", "empty", nil},
		"another encoding":       {encode(charmap.Windows1251, "a,b\nМосква,1\n"), "line 2: the text is not", csvdata.ErrEncoding},
		"two encodings":          {"a,b\nZoë,1\n" + strings.Repeat("x,1\n", 500) + "Zo\xeb,2\n", "line 503", csvdata.ErrEncoding},
		"UTF-16 with no BOM":     {encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "a,b\nx,1\n"), "UTF-16", csvdata.ErrEncoding},
		"a bad byte after a BOM": {"\ufeffa,b\nZo\xeb,2\n", "line 2", csvdata.ErrEncoding},
		"no header, dates":       {"18.03.2026;Bakery;-3,80\n19.03.2026;Fuel;-54,10\n", "line 1: the table has no header", nil},
		"no header, runs":        {"Ash,1,2,3\nBeech,9,4,7\n", "line 1: the table has no header", nil},
		"workbook":               {"PK\x03\x04...", "Excel", nil},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := csvdata.Open(t.Context(), save(t, t.TempDir(), "t.csv", c.file), csvdata.Options{})
			e, ok := errors.AsType[*csvdata.Error](err)
			if !ok || filepath.Base(e.Place.File) != "t.csv" || !strings.Contains(e.Error(), c.place) || c.cause != nil && !errors.Is(err, c.cause) {
				t.Fatalf("got %v, want %s: %v", err, c.place, c.cause)
			}
		})
	}
}

func TestFolder(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	save(t, dir, "Q1 sales.CSV", "rep,won,rate\n1,7.00,12%\n")
	save(t, dir, "reps.tsv", "rep\tnote\tdeals\n1\t\t2\n")
	for _, litter := range []string{"._reps.csv", "~$reps.csv", "README.md"} {
		save(t, dir, litter, "")
	}
	var progress []float64
	w, err := csvdata.Open(t.Context(), dir, csvdata.Options{Progress: func(file string, done float64) {
		if strings.HasSuffix(file, "reps.tsv") {
			progress = append(progress, done)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	// 7.00 was written as a decimal, so the division is not an integer's.
	if got, err := datatest.Dump(t.Context(), w, `SELECT won / deals AS mean, rate FROM "Q1 sales" JOIN reps USING (rep)`); got != "mean|rate / 3.5|12" {
		t.Errorf("got %s, %v", got, err)
	}
	if got := w.UnitRules(); !slices.Equal(got, []units.Rule{{Table: "^q1_sales$", Column: "^rate$", Unit: "percent"}}) {
		t.Errorf("units %v", got)
	}
	if len(progress) < 2 || !slices.IsSorted(progress) || progress[len(progress)-1] != 1 {
		t.Errorf("progress %v", progress)
	}
	if err := w.Close(); err != nil {
		t.Error(err)
	}
	save(t, dir, "Reps.csv", "a\n1\n")
	if _, err := csvdata.Open(t.Context(), dir, csvdata.Options{}); err == nil || !strings.Contains(err.Error(), "same name") {
		t.Errorf("two files for one table: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := csvdata.Open(ctx, filepath.Join(dir, "reps.tsv"), csvdata.Options{Progress: func(string, float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled load: %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files remain: %v", left)
	}
}

// Any file loads, or is refused with a place.
func FuzzOpen(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "T\n\na;b\n1.234,5 €;31.01.24\nTotal;;\n", "a\tb\n\"x\"\"\t(5%)\r", "\xff\xfea\x00", "a,b\n,kg\nx,1K\nSubtotal,1 CR\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		w, err := csvdata.Open(t.Context(), save(t, t.TempDir(), "t.csv", content), csvdata.Options{})
		if err == nil {
			w.Close()
		} else if _, ok := errors.AsType[*csvdata.Error](err); !ok || strings.Contains(err.Error(), "changed while") {
			t.Fatal(err)
		}
	})
}
