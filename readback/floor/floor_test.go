package floor_test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/catalog"
	"github.com/readbackgo/readback-go/readback/csvdata"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/sample"
	"github.com/readbackgo/readback-go/sqlguard"
)

const (
	sharedData = "../../../shared/data"
	testdata   = "../../testdata"
)

// A desk asks one gate questions, as one viewer.
type desk struct {
	t        testing.TB
	gate     *readback.Gate
	viewer   readback.Viewer
	policy   *readback.Policy
	calendar readback.Calendar
}

func newDesk(t testing.TB, engine sqlguard.Engine, spec *catalog.Spec) desk {
	t.Helper()
	gate, err := readback.New(readback.Config{Warehouse: engine, Catalog: spec, MeasuresOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	d := desk{t: t, gate: gate}
	if len(spec.Viewers) > 0 {
		d.viewer = spec.Viewers[0]
	}
	return d
}

func openCSV(t testing.TB, path string, spec *catalog.Spec) desk {
	t.Helper()
	data, err := csvdata.Open(t.Context(), path, csvdata.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { data.Close() })
	return newDesk(t, data, spec)
}

func openShared(t testing.TB, name string) desk {
	t.Helper()
	if _, err := os.Stat(sharedData); err != nil {
		t.Skip("needs the shared data sets, in a folder named shared beside the checkout")
	}
	spec, err := catalog.Load(filepath.Join(testdata, "catalogs", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return openCSV(t, filepath.Join(sharedData, name), spec)
}

func openSample(t testing.TB) desk {
	t.Helper()
	warehouse, err := sample.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { warehouse.Close() })
	return newDesk(t, warehouse, sample.Catalog())
}

// ask puts the questions that " >> " parts, each as a follow-up, and returns the last answer. It
// fails the test if the gate rejects the floor's draft, since that is always a bug in one of them.
func (d desk) ask(conversation string) (answer readback.Answer) {
	d.t.Helper()
	for question := range strings.SplitSeq(conversation, " >> ") {
		request := readback.Request{Question: question, Viewer: d.viewer, Policy: d.policy, Calendar: d.calendar, Earlier: answer.Turn()}
		var err error
		if answer, err = d.gate.Answer(d.t.Context(), request, floor.Agent); err != nil {
			d.t.Fatalf("%s: %v", question, err)
		}
		if answer.Outcome() == readback.Refused {
			d.t.Errorf("%s: %s", question, answer.Reports()[0].Feedback())
		}
	}
	return answer
}

// reading says what the floor took a question for: the call behind the answer,
// and how many rows it listed.
func reading(answer readback.Answer) string {
	results := answer.Turn().Results()
	if answer.Outcome() != readback.Verified {
		return string(answer.Outcome())
	}
	text, _, _ := strings.Cut(answer.Text(), "Assumptions:")
	title := results[len(results)-1].Title
	for _, order := range []string{"Highest", "Lowest"} {
		if strings.Contains(text, order+" ") {
			title += ", " + strings.ToLower(order)
		}
	}
	if rows := strings.Count(text, "\n- "); rows > 0 {
		title += fmt.Sprintf(" (%d)", rows)
	}
	return title
}

func (d desk) runCases(name string) {
	file, err := os.Open(filepath.Join(testdata, "floor", name+".txt"))
	if err != nil {
		d.t.Fatal(err)
	}
	defer file.Close()
	cases := 0
	for lines := bufio.NewScanner(file); lines.Scan(); {
		question, want, ok := strings.Cut(lines.Text(), " => ")
		if !ok || strings.HasPrefix(question, "#") {
			continue
		}
		cases++
		if answer := d.ask(question); reading(answer) != want {
			d.t.Errorf("%s\n got %s\nwant %s\n%.300s", question, reading(answer), want, answer.Text())
		}
	}
	if cases == 0 {
		d.t.Fatal("no cases")
	}
}

func TestWordingsOnSales(t *testing.T)     { openShared(t, "sales").runCases("sales") }
func TestWordingsOnFlights(t *testing.T)   { openShared(t, "flights").runCases("flights") }
func TestWordingsOnTheSample(t *testing.T) { openSample(t).runCases("sample") }

func TestWhatTheFloorSays(t *testing.T) {
	d := openSample(t)
	for _, c := range [][2]string{
		{"What is our revenue?", "won revenue over all time is"},
		{"Revenue this year vs last year", "2026 is not over"},
		{"Revenue and quota", "different periods: won revenue over all time and quota in Q1 2026"},
		{"Revenue by week in February 2026", "2026-02-23 to 2026-03-01 (in part): "},
		{"How many deals are over $100k?", "164 deals have"},
		{"How many segments are there?", "The number of segments is 3."},
		{"Which deals are over $5M?", "None."},
		{"Forecast revenue for Q2 2026", "asks for a forecast"},
		{"Revenue next quarter", "asks for a forecast"},
		{"How much lost revenue?", "won and lost at once"},
		{"Revenue for SMB in 2019", "I read that as the won revenue for SMB in 2019"},
		{"and for SMB?", "did not see"},
		{"Which reps are at risk? >> and revenue?", "cannot fit that to the earlier question"},
	} {
		if got := d.ask(c[0]).Plain(); !strings.Contains(got, c[1]) {
			t.Errorf("%s: %q is not in:\n%s", c[0], c[1], got)
		}
	}
	if got := d.ask("Revenue and quota").Stamp(); got != readback.StampAssumption {
		t.Errorf("unlike periods are stamped %s", got)
	}
	d.calendar.FiscalYearStart = time.February
	if got := reading(d.ask("Revenue in Q3 FY26")); got != "won revenue, August 2025 to October 2025 (Q3 FY2026)" {
		t.Errorf("got %s", got)
	}
}

func TestAMissingFactIsExplained(t *testing.T) {
	d := openShared(t, "sales")
	for deal, want := range map[string]string{
		"Ironbridge": "is in the data and was lost, but it has no recorded loss reason",
		"Nexus Corp": "is in the data, but it was not lost",
	} {
		if got := d.ask("Why did we lose " + deal + "?").Plain(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", deal, got)
		}
	}
}

func TestEachChoiceLeadsToAnAnswer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shops.csv")
	rows := "id,name,sold\n1,Tom Lee,5\n2,Tom Roy,6\n3,Zürich Nord,7\n4,Zürich Süd,8\n5,Annex,9\n6,Annex,10\n"
	for i := range 30 {
		rows += fmt.Sprintf("%d,Kiosk %c%c,1\n", 100+i, 'K'+i/10, 'a'+i%10)
	}
	spec, err := catalog.Parse([]byte(`version: 1
entities: [{name: shop, table: shops, key: id, label: name}]
datasets: [{name: shops, table: shops, dimensions: [shop]}]
measures: [{name: custom_sales, from: shops, sql: sum(sold), unit: count}]`))
	if err != nil || os.WriteFile(path, []byte(rows), 0o600) != nil {
		t.Fatal(err)
	}
	d := openCSV(t, path, spec)
	for question, want := range map[string]string{
		"Custom sales for Tom":       "Custom sales for Tom Lee",
		"Zurich's custom sales":      "Zürich Nord's custom sales",
		"Custom sales for the Annex": "Custom sales for the shop 5",
		"Custom sales for Kiosk":     "Custom sales for Kiosk Ka",
	} {
		answer := d.ask(question)
		choices := answer.Choices()
		if len(choices) < 2 || choices[0].Question != want || strings.Contains(answer.Text(), "cut short") != (len(choices) == 25) {
			t.Fatalf("%s: %v\n%s", question, choices, answer.Text())
		}
		if picked := d.ask(choices[1].Question); picked.Outcome() != readback.Verified {
			t.Errorf("%s: %s", choices[1].Question, picked.Text())
		}
	}
}

// The figures are worked out again here from the CSV file, without SQL.
func TestFlightFiguresMatchTheFile(t *testing.T) {
	d := openShared(t, "flights")
	file, err := os.Open(filepath.Join(sharedData, "flights", "delays.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	field := func(record []string, name string) string { return record[slices.Index(records[0], name)] }
	rapid.Check(t, func(rt *rapid.T) {
		record, where, rows := rapid.SampledFrom(records[1:]).Draw(rt, "row"), "", slices.Clone(records[1:])
		month, _ := strconv.Atoi(field(record, "month"))
		for _, narrow := range [][2]string{
			{"carrier", " for " + field(record, "carrier_name")}, {"airport", " at " + field(record, "airport")}, {"month", " in " + time.Month(month).String()},
		} {
			if rapid.Bool().Draw(rt, narrow[0]) {
				where += narrow[1]
				rows = slices.DeleteFunc(rows, func(r []string) bool { return field(r, narrow[0]) != field(record, narrow[0]) })
			}
		}
		sum := func(name string) *big.Rat {
			total := new(big.Rat)
			for _, row := range rows {
				if v, ok := new(big.Rat).SetString(field(row, name)); ok {
					total.Add(total, v)
				}
			}
			return total
		}
		question, want := "How many flights were there", sum("arr_flights")
		switch rapid.IntRange(0, 2).Draw(rt, "measure") {
		case 1:
			question, want = "Number of cancellations", sum("arr_cancelled")
		case 2:
			if field(record, "arr_del15") == "" {
				rt.Skip()
			}
			question, want = "What share of flights were late", new(big.Rat).Quo(sum("arr_del15"), want)
		}
		if field(record, "arr_flights") == "" {
			rt.Skip()
		}
		findings := d.ask(question + where + "?").Findings()
		i := slices.IndexFunc(findings, func(f readback.Finding) bool { return f.Receipt != nil })
		if i < 0 {
			rt.Fatalf("%s%s has no figure", question, where)
		}
		if got, _ := new(big.Rat).SetString(findings[i].Receipt.Value); got.FloatString(9) != want.FloatString(9) {
			rt.Fatalf("%s%s: got %s, want %s", question, where, got.FloatString(9), want.FloatString(9))
		}
	})
}

func TestAnyUnknownWordGetsAQuestionDeclined(t *testing.T) {
	d := openSample(t)
	questions := []string{"What is our open pipeline", "Which reps are at risk", "Top 3 reps by revenue in 2025", "Win rate by segment", "Deals over $100k"}
	qualifiers := strings.Fields("not never except without weighted median forecast next will should 42 twice EMEA 世界 = ÷")
	rapid.Check(t, func(rt *rapid.T) {
		words := strings.Fields(rapid.SampledFrom(questions).Draw(rt, "question"))
		at, qualifier := rapid.IntRange(0, len(words)).Draw(rt, "at"), rapid.SampledFrom(qualifiers).Draw(rt, "qualifier")
		question := strings.Join(slices.Insert(words, at, qualifier), " ")
		if answer := d.ask(question); answer.Outcome() != readback.Abstained || !strings.Contains(answer.Text(), "I can look up") {
			rt.Fatalf("%s: %s", question, answer.Text())
		}
	})
}

// Whatever known words are strung together, the floor declines or the gate passes its answer.
func TestAnyStringOfKnownWordsIsDeclinedOrVerified(t *testing.T) {
	d := openSample(t)
	phrases := rapid.SampledFrom(strings.Split("which,who,when,how many,by,each,top,3,most,fewest,best,over,$100k,50%,between,and,or,vs,than,to,from,"+
		"since,trend,combined,define,share of,all,reps,deal,deals,segment,month,pipeline,revenue,win rate,attainment,at risk,lost,why,"+
		"Enterprise,SMB,Tom,Priya Nair,alder,July,Q1,2025,last month,the year,;", ","))
	rapid.Check(t, func(rt *rapid.T) {
		d.ask(strings.Join(rapid.SliceOfN(phrases, 1, 6).Draw(rt, "words"), " "))
	})
}

const awkwardCatalog = `version: 1
definitions: [{term: net 30, text: "Payment is due within 30 days, with 2% off in the first 10.", source: "Terms, 2024 edition"}]
tables: [{name: jobs, columns: [{name: tip, unit: local, currency: cur}]}]
entities: [{name: client, table: jobs, key: client}, {name: currency, table: jobs, key: cur}]
published:
  - {name: market_size, value: 4300000, unit: usd, rounding: 100000, period: 2024, source: The annual report}
  - {name: satisfaction, value: 91.0, unit: percent, source: The survey}
datasets: [{name: jobs, table: jobs, dimensions: [client, currency]}]
measures:
  - {name: fees, from: jobs, sql: sum(fee), unit: eur_cents}
  - {name: tips, from: jobs, sql: sum(tip), unit: local}
  - {name: waiting, from: jobs, sql: sum(wait), unit: minutes}
  - {name: margin, from: jobs, sql: avg(margin), unit: percent}
  - {name: remark, sql: "SELECT remark FROM jobs WHERE client = :client", unit: text, params: [{name: client, type: client}]}
`

const awkwardJobs = `client,cur,tip,fee,wait,margin,remark
7-Eleven,EUR,5,123456,90,12.5,Asked for 20% off and 3 more weeks
3M,EUR,6,5000,1500,0.004,
Smith & Sons,JPY,900,-250,0,-3,
One Medical,USD,8,5000,7,100,<b>*urgent*</b> [link](http://example.com)
`

func openAwkward(t *testing.T) desk {
	path := filepath.Join(t.TempDir(), "jobs.csv")
	spec, err := catalog.Parse([]byte(awkwardCatalog))
	if err != nil || os.WriteFile(path, []byte(awkwardJobs), 0o600) != nil {
		t.Fatal(err)
	}
	return openCSV(t, path, spec)
}

func TestAPublishedValueIsOnlyAsFineAsItsRounding(t *testing.T) {
	turn := openAwkward(t).ask("market size").Turn()
	for figure, want := range map[string]bool{"$4.3M": true, "$4,300,000": false, "$4.4M": false} {
		report, err := turn.Check(t.Context(), readback.Draft{Text: "The market size is " + figure + "."})
		if err != nil || report.Passed() != want {
			t.Errorf("%s: passed = %v, %v", figure, report.Passed(), err)
		}
	}
}

func TestAwkwardDataPassesTheGate(t *testing.T) {
	d := openAwkward(t)
	for _, c := range [][3]string{
		{"", "fees for 7-Eleven", "are €1,234.56"},
		{"", "fees for 3M", "€50"},
		{"", "fees of 3M vs One Medical", "3M: €50"},
		{"", "fees by client", "Smith & Sons: -€2.50"},
		{"", "clients with fees over €40", "3 of 4 clients"},
		{"", "clients with fees over $40", "not in the unit"},
		{"", "top 2 clients by fees", "One Medical"},
		{"", "clients with waiting over 1 hour", "2 of 4 clients"},
		{"", "margin by client", "0.0040%"},
		{"", "margin for Smith & Sons vs One Medical", "103.0 percentage points"},
		{"de", "margin for 7-Eleven", "12,5"},
		{"de", "fees by client", "1.234,56"},
		{"", "remark for 7-Eleven", "20% off and 3 more weeks"},
		{"", "remark for One Medical", "<b>*urgent*</b> [link](http://example.com)"},
		{"", "remark for Smith & Sons", "cannot say"},
		{"", "What is net 30?", "within 30 days, with 2% off"},
		{"", "What was the market size in 2024?", "4,300,000"},
		{"", "What was the market size in 2023?", "cannot narrow"},
		{"", "satisfaction", "91"},
		{"", "tips", "several currencies"},
		{"", "top currency by tips", "several currencies"},
		{"", "tips in EUR", "€11"},
		{"", "tips by currency", "JPY: 900"},
	} {
		d.policy = &readback.Policy{Locale: c[0]}
		if got := d.ask(c[1]).Plain(); !strings.Contains(got, c[2]) {
			t.Errorf("%s: %q is not in:\n%s", c[1], c[2], got)
		}
	}
}

func FuzzAgent(f *testing.F) {
	for _, seed := range []string{"Which reps are below 50% of quota?", "revenue from Jan to March 2025 vs Q3", "define at risk", "top 3 deals by value, for Tom", "\xff'"} {
		f.Add(seed)
	}
	d := openSample(f)
	f.Fuzz(func(t *testing.T, question string) {
		d := d
		if d.t = t; strings.TrimSpace(question) != "" && len(question) < 2000 {
			d.ask(question)
		}
	})
}
