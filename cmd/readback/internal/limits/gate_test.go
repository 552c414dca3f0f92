package limits

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/sample"
)

var answers = []excess{
	{"Answer", "checked", checking("5 ", 32*mib), "1 MiB"},
	{"Answer", "read for numbers", func(*testing.T) any { return errorOf(claims.Numbers(repeat("5 ", 32*mib), claims.Locale{})) }, "1 MiB"},
	{"Answer", "streamed", streamMoreThanTheCap, "refused"},
	{"JSON in an answer", "nested", checkingJSON(repeat("[", kib) + repeat("]", kib)), "64 deep"},
	{"JSON in an answer", "values", checkingJSON("[" + repeat("5,", mib/4) + "5]"), "100000 values"},
	{"JSON in an answer", "a key", checkingJSON(`{"` + repeat("k", kib) + `": 5}`), "512 bytes"},
	{"JSON in an answer", "layers", checkingJSON(`{"layer": [` + repeat(`{"mark": "bar"},`, kib) + "{}]}"), "so many marks"},
	{"Numbers and claims in an answer", "short numbers", checking("5 ", mib/2), "20,000 numbers"},
	{"Numbers and claims in an answer", "claims", claiming(mib, "r1[0].n"), "2,000 claims"},
	{"A number in an answer", "digits", checking("7", mib), "[unclaimed"},
	{"A number in an answer", "exponent", checking("5e999999999", 1), "[unclaimed"},
	{"Markup in an answer", "quotes in quotes", checking("> ", mib/2), "[unclaimed"},
	{"Markup in an answer", "a long list", checking("- 5\n", mib/4), "[unclaimed"},
	{"Markup in an answer", "links never closed", checking("[5](", mib/4), "[unclaimed"},
	{"Claim", "long", claiming(1, "r1[0].n"+repeat("+0", 2*kib)), "[bad_claim"},
	{"Claim", "nested", claiming(1, repeat("(", kib)+"r1[0].n"+repeat(")", kib)), "[bad_claim"},
	{"Claim", "exponent", claiming(1, "r1[0].n"+repeat("*1e999", 600)), "[bad_claim"},
	{"Claim", "quotients", func(t *testing.T) any {
		turn := begin(t)
		must(turn.Record(readback.Evidence{Data: []byte("[" + numbered(50*kib, `{"a":1,"b":^}`, ",") + "]")}))
		return must(turn.Check(t.Context(), readback.Draft{Text: "It is 5.", Claims: []readback.Claim{{Text: "5", From: "sum(r2.a / r2.b)"}}})).Feedback()
	}, "too much"},
	{"All claims of an answer", "each quotes every figure", func(t *testing.T) any {
		return rejection(t, readback.Draft{Text: repeat("It is 7. ", 19_000), Claims: slices.Repeat([]readback.Claim{{Text: "7", From: "r1[0].n"}}, 2000)})
	}, "too much"},
	{"All claims of an answer", "each reads every row", func(t *testing.T) any {
		turn := begin(t)
		must(turn.Record(readback.Evidence{Columns: []string{"a"}, Rows: slices.Repeat([][]any{{1}}, 500)}))
		claim := readback.Claim{Text: "7", From: "sum(r2.a" + repeat("+r2.a", 800) + ")"}
		return must(turn.Check(t.Context(), readback.Draft{Text: "It is 7.", Claims: slices.Repeat([]readback.Claim{claim}, 2000)})).Problem()
	}, "too much"},
}

var turns = []excess{
	{"Question", "long", func(t *testing.T) any {
		return errorOf(gate(t).Begin(t.Context(), readback.Request{Question: repeat("5 ", 32*mib)}))
	}, "1 MiB"},
	{"Question for the floor", "long", func(t *testing.T) any {
		return must(gate(t).Answer(t.Context(), readback.Request{Question: repeat("deals ", mib/6)}, floor.Agent)).Plain()
	}, "too long"},
	{"Tool calls in a turn", "endless", func(t *testing.T) any {
		for tools, calls := begin(t).Tools(), 0; ; calls++ {
			if _, err := tools.Call(t.Context(), "run_sql", json.RawMessage(`{"sql": "SELECT * FROM deals"}`)); err != nil {
				return fmt.Sprint(calls, errors.Is(err, readback.ErrTooManyCalls))
			}
		}
	}, "32 true"},
	{"A tool's arguments", "long", calling("readback", func() string { return `{"claims": [{}` + repeat(",{}", 20*mib) + "]}" }), "too long"},
	{"A tool's arguments", "claims", calling("readback", func() string { return `{"claims": [{}` + repeat(",{}", mib/2) + "]}" }), "too many claims"},
	{"A measure's argument", "long", measuring(repeat("x", mib)), "1000 bytes"},
	{"A measure's argument", "a list", measuring(slices.Repeat([]any{"West"}, 101)), "100"},
	{"Evidence from the host", "rows", func(t *testing.T) any {
		rows := slices.Repeat([][]any{make([]any, 1000)}, mib)
		return errorOf(begin(t).Record(readback.Evidence{Columns: make([]string, 1000), Rows: rows}))
	}, "too large"},
	{"Evidence from the host", "JSON cells", recording(func() string { return "[1" + repeat(",1", 7*mib) + "]" }), "too large"},
	{"Evidence from the host", "JSON bytes", recording(func() string { return `["` + repeat("x", 100*mib) + `"]` }), "too large"},
	{"Evidence from the host", "JSON columns", recording(func() string { return `{"a":1` + repeat(`,"a":1`, mib/4) + "}" }), "too large"},
	{"Evidence from the host", "JSON nesting", recording(func() string { return repeat("[", 15*mib) }), "too large"},
	{"Evidence from the host", "JSON labels on every row", recording(func() string {
		return "{" + numbered(900, `"k#":"x"`, ",") + `,"list":[1` + repeat(",1", 200*kib) + "]}"
	}), "too large"},
	{"Evidence from the host", "JSON with a long name on every column", recording(func() string {
		return `{"` + repeat("k", 4*mib) + `":{` + numbered(900, `"k#":1`, ",") + "}}"
	}), "too large"},
	{"Evidence from the host", "JSON tables", recording(func() string { return "{" + numbered(200*kib, `"k#":[1]`, ",") + "}" }), "too large"},
	{"A number in evidence", "digits", recording(func() string { return repeat("7", 8*mib) }), "too many digits"},
	{"A number in evidence", "exponent", recording(func() string { return "1e999999999" }), "too large an exponent"},
}

func gate(t *testing.T) *readback.Gate {
	return must(readback.New(readback.Config{Warehouse: must(sample.Open(t.Context())), Catalog: sample.Catalog()}))
}

// begin returns a turn whose r1[0].n is 5.
func begin(t *testing.T) *readback.Turn {
	turn := must(gate(t).Begin(t.Context(), readback.Request{}))
	must(turn.Record(readback.Evidence{Columns: []string{"n"}, Rows: [][]any{{5}}}))
	return turn
}

func rejection(t *testing.T, draft readback.Draft) any {
	report := must(begin(t).Check(t.Context(), draft))
	var faults []string
	for _, f := range report.Findings() {
		if !f.OK() {
			faults = append(faults, string(f.Status)+": "+f.Reason)
		}
	}
	return fmt.Sprint(report.Problem(), faults)
}

func checking(text string, times int) func(*testing.T) any {
	return func(t *testing.T) any { return rejection(t, readback.Draft{Text: repeat(text, times)}) }
}

func claiming(times int, from string) func(*testing.T) any {
	return func(t *testing.T) any {
		return rejection(t, readback.Draft{Text: "It is 5.", Claims: slices.Repeat([]readback.Claim{{Text: "5", From: from}}, times)})
	}
}

func streamMoreThanTheCap(t *testing.T) any {
	agent := func(_ context.Context, a readback.Attempt) (readback.Draft, error) {
		_, err := io.CopyN(a.Stream, endless("", "Sales are strong. "), 2*memoryCap)
		return readback.Draft{}, err
	}
	var last readback.Update
	for update, err := range gate(t).Stream(t.Context(), readback.Request{}, agent) {
		last = must(update, err)
	}
	return last.Answer.Outcome()
}

func calling(tool string, arguments func() string) func(*testing.T) any {
	return func(t *testing.T) any {
		return must(begin(t).Tools().Call(t.Context(), tool, json.RawMessage(arguments())))
	}
}

func measuring(region any) func(*testing.T) any {
	return func(t *testing.T) any {
		return errorOf(begin(t).Measure(t.Context(), "open_pipeline", map[string]any{"region": region}))
	}
}

func recording(data func() string) func(*testing.T) any {
	return func(t *testing.T) any { return errorOf(begin(t).Record(readback.Evidence{Data: []byte(data())})) }
}

func checkingJSON(draft string) func(*testing.T) any {
	return func(t *testing.T) any {
		gate := must(readback.New(readback.Config{NoWarehouse: true}))
		turn := must(gate.Begin(t.Context(), readback.Request{Format: readback.JSON}))
		return must(turn.Check(t.Context(), readback.Draft{Text: draft})).Feedback()
	}
}
