package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/internal/terminal"
)

const (
	dealsCSV = "region,amount,closed\nWest,1200000.50,2026-01-15\nWest,849999.50,2026-02-20\nEast,275000,2026-02-21\n"
	byRegion = "SELECT region, sum(amount) AS won, count(*) AS deals FROM deals GROUP BY region ORDER BY won DESC"
)

func saveFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o400); err != nil {
		t.Fatal(err)
	}
	return path
}

// checkDeals runs check on a small CSV file.
func checkDeals(t *testing.T, stdin string, args ...string) invocation {
	t.Helper()
	return invoke(t, stdin, slices.Concat([]string{"check"}, args, []string{"--data", saveFile(t, "deals.csv", dealsCSV), "--sql", byRegion})...)
}

func TestCheckShowsReceiptsAndReasons(t *testing.T) {
	got := checkDeals(t, "", "West closed $2.05M across 2 deals.", "--unit", "amount=usd")
	got.expect(t, exitPassed, "West closed [$2.05M ✓] across [2 ✓] deals.", "r1[0].won = 2050000 usd", byRegion, "read back", "PASS  verified")
	if got.err != "" {
		t.Errorf("standard error has %q", got.err)
	}
	checkDeals(t, "", "West closed $2.5M across 2 deals.").expect(t, exitRejected, "[$2.5M ✗]", "$2.05M", "REJECT  1 of 2 figures failed")
	checkDeals(t, "", "West closed $2.05M.").expect(t, exitPassed, "taken as written")
	checkDeals(t, "", "West did well.").expect(t, exitPassed, "nothing to check")
	checkDeals(t, strings.Repeat("word ", 1<<18)).expect(t, exitRejected, "could not be checked", "1 MiB")
}

func TestCheckTakesAnAnswerThreeWays(t *testing.T) {
	for answer, status := range map[string]int{"- East: $275K\n": exitPassed, "- East: $257K\n": exitRejected} {
		utf16 := "\xff\xfe" + strings.Join(strings.Split(answer, ""), "\x00") + "\x00"
		checkDeals(t, "", answer).expect(t, status)
		checkDeals(t, answer).expect(t, status)
		checkDeals(t, answer, "-").expect(t, status)
		checkDeals(t, "", "--file", saveFile(t, "answer.md", answer)).expect(t, status)
		checkDeals(t, "", "--file", saveFile(t, "answer.txt", utf16)).expect(t, status, "East")
	}
}

func TestCheckFlagsChangeTheJudgement(t *testing.T) {
	for _, c := range []struct {
		status int
		args   []string
	}{
		{exitPassed, []string{"West closed $20,500.", "--unit", "amount=usd_cents"}},
		{exitRejected, []string{"West closed $2,050,000.", "--unit", "amount=usd_cents"}},
		{exitRejected, []string{"West closed $2,050,000.", "--unit", "amount=eur"}},
		{exitPassed, []string{"West: 2,05 Mio.", "--locale", "de"}},
		{exitRejected, []string{"West closed $2.05M.", "--strict"}},
		{exitPassed, []string{"West closed $2.05M.", "--strict", "--claim", "$2.05M=r1[0].won"}},
		{exitRejected, []string{"West closed $2.05M.", "--claim", "$2.05M=r1[1].won"}},
		{exitRejected, []string{"Yes, $9M.", "--question", "Did West close $9M?"}},
		{exitPassed, []string{"West closed $2.05M, not $9M.", "--question", "Did West close $9M?"}},
		{exitPassed, []string{"We have 41 staff.", "--claim", "41=r2[0].staff", "--evidence", saveFile(t, "e.json", `{"columns": ["staff"], "rows": [[41]]}`)}},
	} {
		checkDeals(t, "", c.args...).expect(t, c.status)
	}
}

func TestCheckRefusesWrongInput(t *testing.T) {
	for want, args := range map[string][]string{
		"is empty":                       {},
		"single quotes":                  {"West", "closed"},
		"use --file":                     {saveFile(t, "answer", "West closed $9M.")},
		"not both":                       {"x", "--db", "sqlite:x.db"},
		`no table has a column "amont"`:  {"x", "--unit", "amont=usd"},
		"column=unit":                    {"x", "--unit", "usd"},
		`units: unknown unit "furlongs"`: {"x", "--unit", "amount=furlongs"},
		"statement 1":                    {"x", "--sql", "DELETE FROM deals"},
		"nope":                           {"x", "--sql", "SELECT nope FROM deals"},
		"absent.yaml":                    {"x", "--catalog", "absent.yaml"},
		"takes no other":                 {"x", "--jsonl"},
		"line 2 is not valid JSON":       {"x", "--evidence", saveFile(t, "e.json", "{\n,}")},
		"--evidence":                     {"x", "--evidence", saveFile(t, "e.json", "{")},
		"want dmy or mdy":                {"x", "--csv-dates", "european"},
	} {
		checkDeals(t, "", args...).expect(t, exitUsage, want)
	}
	invoke(t, "", "check", "x", "--sql", "SELECT 1").expect(t, exitUsage, "needs --data or --db")
	invoke(t, "", "check", "x", "--data", "absent.db").expect(t, exitUsage, "add --sql")
	invoke(t, "", "check", "x", "--data", "absent.db", "--sql", byRegion).expect(t, exitUsage, "absent.db")
	if got := invoke(t, "", "check", "x", "--sql", byRegion, "--data", "postgres://me:hunter2@localhost/db"); got.status != exitUsage || strings.Contains(got.err, "hunter2") {
		t.Errorf("a URL as --data: %+v", got)
	}
}

func TestCheckSettlesADoubtfulCSVByFlag(t *testing.T) {
	args := []string{"check", "--data", saveFile(t, "t.csv", "Export\nday;total\n01/02/2026;1.250\n"), "--sql", "SELECT total FROM t WHERE day = '2026-02-01'", "The total was 1,250."}
	invoke(t, "", args...).expect(t, exitUsage, `t.csv, line 3, column "day"`, "--csv-dates dmy")
	args = append(args, "--csv-dates", "dmy")
	invoke(t, "", args...).expect(t, exitUsage, `column "total"`, "--csv-decimal comma")
	invoke(t, "", append(args, "--csv-decimal", "comma")...).expect(t, exitPassed, "note: ", "line 2: this is the header")
	invoke(t, "", append(args, "--csv-decimal", "point")...).expect(t, exitRejected)
}

func TestCheckKeepsTheUnitsThatACSVWrote(t *testing.T) {
	args := []string{"check", "--data", saveFile(t, "t.csv", "shop,sales,churn_fraction\nLyon,120 €,0.5%\n"), "--sql", "SELECT * FROM t"}
	invoke(t, "Lyon had sales of €120 and churn of 0.5%.", args...).expect(t, exitPassed)
	invoke(t, "Lyon had sales of $120.", args...).expect(t, exitRejected)
	invoke(t, "Lyon had churn of 50%.", args...).expect(t, exitRejected)
}

func TestCheckSendsNoControlsToTheTerminal(t *testing.T) {
	data := saveFile(t, "t.csv", "name,\"n\x1b[2J\"\n\"We\x1b]0;x\ast\u009b\",5\n")
	const answer = "\x1b[32mPASS\r\u202e It has 5, or\x1b[0m 7.\nPASS"
	for _, format := range [][]string{{}, {"--json"}} {
		got := invoke(t, answer, append([]string{"check", "--data", data, "--sql", "SELECT * /* \x1b[1m */ FROM t"}, format...)...)
		if got.status != exitRejected || strings.ContainsFunc(got.out+got.err, terminal.IsControl) || strings.Contains(got.out, "\nPASS") {
			t.Errorf("%v: %#v", format, got)
		}
	}
}

type checkReply struct {
	ID                    json.RawMessage
	Verdict, Stamp, Error string
	Findings              []struct {
		Text, Status string
		Start, End   int
	}
}

func TestCheckJSONHasByteOffsets(t *testing.T) {
	const answer = "Voilà — **West** closed $2.05M, and East $9M."
	got := checkDeals(t, "", answer, "--json")
	var reply checkReply
	if err := json.Unmarshal([]byte(got.out), &reply); err != nil || got.status != exitRejected || reply.Verdict != "reject" || len(reply.Findings) != 2 {
		t.Fatalf("%+v: %v", got, err)
	}
	for i, want := range []string{"$2.05M", "$9M"} {
		if f := reply.Findings[i]; answer[f.Start:f.End] != want || f.Text != want || (f.Status == "agree") != (i == 0) {
			t.Errorf("finding %d: %+v", i, f)
		}
	}
}

func TestCheckLines(t *testing.T) {
	const big = `"sql": [], "evidence": [{"columns": ["events"], "rows": [[9007199254740993]]}]`
	cases := []struct{ line, id, verdict string }{
		{`{"id": "a", "answer": "West closed $2.05M."}`, `"a"`, "pass"},
		{`{"id": 2, "answer": "West closed $2.05M.", "units": {"amount": "eur"}}`, `2`, "reject"},
		{`{"id": 3, "answer": "West closed $2.05M.", "later_key": 1}`, `3`, "pass"},
		{`{"id": 4, "answer": "There were 9,007,199,254,740,993 events.", ` + big + `}`, `4`, "pass"},
		{`{"id": 5, "answer": "There were 9,007,199,254,740,992 events.", ` + big + `}`, `5`, "reject"},
		{`{"id": 6, "answer": "The total is 30.", "sql": [], "evidence": [{"columns": ["n"], "rows": [[10], [20]], "truncated": true}]}`, `6`, "reject"},
		{`{"id": 7, "answer": "Acme made $5,686.", "sql": [], "evidence": [{"columns": ["x", "x"], "rows": [["Acme", "$ 5,686"]]}]}`, `7`, "pass"},
		{`not JSON`, `null`, ""},
		{`{"id": 9}`, `9`, ""},
		{`{"id": 10, "answer": "x", "sql": ["DROP TABLE deals"]}`, `10`, ""},
		{`{"id": 11, "answer": "x", "evidence": [{"columns": ["a"], "rows": [[1, 2]]}]}`, `11`, ""},
		{`{"id": 12, "answer": 5}`, `12`, ""},
		{`{"id": 13, "answer": "East: 275.000", "locale": "de"}`, `13`, "pass"},
	}
	var input strings.Builder
	for _, c := range cases {
		input.WriteString(c.line + "\r\n")
	}
	got := checkDeals(t, input.String(), "--jsonl")
	lines := strings.Split(strings.TrimSpace(got.out), "\n")
	if got.status != exitPassed || len(lines) != len(cases) {
		t.Fatalf("%+v", got)
	}
	for i, c := range cases {
		var reply checkReply
		err := json.Unmarshal([]byte(lines[i]), &reply)
		if err != nil || string(reply.ID) != c.id || reply.Verdict != c.verdict || (reply.Error != "") != (c.verdict == "") || (reply.Stamp == "") != (c.verdict == "") {
			t.Errorf("%s\ngave %s", c.line, lines[i])
		}
	}
}

func TestAnInterruptEndsTheWaitForLinesAndLeavesNoCopyOfTheData(t *testing.T) {
	data, temp := saveFile(t, "deals.csv", dealsCSV), t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, typing := io.Pipe()
	defer typing.Close()
	go func() {
		_, _ = io.WriteString(typing, "\n") // returns once the command is reading
		interrupt()
	}()
	var messages strings.Builder
	status := Run(ctx, []string{"check", "--jsonl", "--data", data}, Streams{In: stdin, Out: io.Discard, Err: &messages})
	if left, _ := os.ReadDir(temp); status != exitUsage || !strings.Contains(messages.String(), "interrupted") || len(left) > 0 {
		t.Errorf("status %d, %q, left %v", status, &messages, left)
	}
}

func TestCheckAppliesAViewersScope(t *testing.T) {
	catalog := saveFile(t, "catalog.yaml", `version: 1
scopes: [{table: deals, viewer: manager, where: "region = :viewer.region"}]
viewers: [{id: eve, kind: manager, attributes: {region: East}}]
`)
	checkDeals(t, "East closed $275K.", "--catalog", catalog, "--viewer", "eve").expect(t, exitPassed, "scope: ")
	checkDeals(t, "West closed $2.05M.", "--catalog", catalog, "--viewer", "eve").expect(t, exitRejected)
	checkDeals(t, "East closed $275K.", "--catalog", catalog, "--viewer", "bob").expect(t, exitUsage, `no viewer "bob"`)
	checkDeals(t, "East closed $275K.", "--catalog", catalog).expect(t, exitUsage)
}

func TestDemoPassesTheHonestDraftOnly(t *testing.T) {
	got := invoke(t, "", "demo")
	got.expect(t, exitPassed, "r1[0].won = 4261550 usd", "disagree", "wrong_subject", "unit_mismatch", "not_from_data", "unsound")
	if strings.Count(got.out, "\nPASS") != 1 || strings.Count(got.out, "\nREJECT") != len(demoDrafts)-1 {
		t.Error(got.out)
	}
}

func TestCheckLinesSayWhatIsWrongWithNowAndWhatWasChecked(t *testing.T) {
	invoke(t, `{"answer": "Hello.", "now": "2026-03-15"}`, "check", "--jsonl").expect(t, exitPassed, `\"now\" needs a date, a time of day and an offset`)
	invoke(t, `{"answer": "Hello.", "now": "2026-03-15T09:00:00+01:00"}`, "check", "--jsonl").expect(t, exitPassed, `"checked":false`)
}
