package judge

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/internal/prose"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/units"
)

// awkwardEvidence has a table of each sort, with short rows, NULLs and no rows at all.
func awkwardEvidence(question, label string) Turn {
	text, null := units.TextCell, units.Cell{}
	number := func(n int64) units.Cell { return units.NumberCell(units.Int(n)) }
	e := segments(row("Alpha", 900), row("Beta", 200), row(label, -5))
	e.Question = question
	e.Results = append(e.Results,
		evidence.Result{Table: claims.Table{Title: label, Columns: []claims.Column{{Name: "Year"}, {Name: label}}, Rows: [][]units.Cell{
			{text("2023"), text(label)}, {text("2024"), text("12%")}, {text("Total")},
		}}},
		evidence.Result{
			Table: claims.Table{Cut: true, Columns: []claims.Column{{Name: "segment"}, {Name: "month"}, {Name: "deals", Unit: units.Count}, {Name: "quota"}}, Rows: [][]units.Cell{
				{text("Alpha"), number(5), number(7), null}, {text("Alpha"), number(6), number(0), null}, {text("Beta"), null, null, null}, {},
			}},
			SQL: "SELECT 1", Tables: []string{"deals"}, Limit: 4, Order: &evidence.Order{Column: 2},
			Filters: []evidence.Filter{{Column: "won", Op: ">", Values: []units.Cell{number(5)}}, {Column: "region", Op: "=", Values: []units.Cell{text("West")}}},
		},
		evidence.Result{Table: claims.Table{Columns: []claims.Column{{Name: "won"}}}},
		evidence.Result{},
	)
	return e
}

// checkShape holds that every number is judged, within a finding, and that findings are in order.
func checkShape(t *testing.T, e Turn, answer, from string) {
	t.Helper()
	findings, err := New(e).Check(t.Context(), Answer{Markdown: answer, Claims: []claims.Claim{{Text: "12%", From: from}}})
	if err != nil {
		t.Fatalf("%q: %v", answer, err)
	}
	for i, f := range findings {
		ordered := f.Start <= f.End && f.End <= len(answer) && (i == 0 || findings[i-1].End <= f.Start)
		if !ordered || f.Status == Unavailable || !f.Status.Passes() && f.Reason == "" {
			t.Fatalf("%q: finding %d is %+v", answer, i, f)
		}
	}
	doc := prose.Read(answer)
	for _, n := range numeral.ScanDoc(doc, numeral.Locale{}) {
		start, end := doc.Source(n.Start, n.End)
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Start <= start && end <= f.End }) {
			t.Fatalf("%q: no finding for %q", answer, answer[start:end])
		}
	}
}

// shuffledWords writes text from the words that the rules react to, which random bytes seldom spell.
func shuffledWords(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pieces := [][]string{
		lexicon(),
		strings.Fields("Alpha Beta West Gamma Acme won deals quota segment month May June 2023 2024 Q2 r1 and and of of to from by than the in , , . ( ) : - 's"),
		strings.Fields("$900 $200 $700 12% 7 2 3 one two second twice half -5 +1 1-5 2:30 OPP-9 (5) #2 dozens 0 1,2 over between"),
		{" ", "\n", "\n\n", "\n- ", "\n1. ", "\n\n## ", "\n\n| a | won |\n|-|-|\n| ", " | ", "`", "[1]", "\u202e"},
	}
	var text strings.Builder
	for range 1 + random.IntN(24) {
		list := pieces[[]int{0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3}[random.IntN(11)]]
		text.WriteString(list[random.IntN(len(list))])
		if random.IntN(12) > 0 {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

func TestShuffledWords(t *testing.T) {
	for seed := range uint64(1000) {
		checkShape(t, awkwardEvidence(shuffledWords(^seed), "Gamma 7"), shuffledWords(seed), "r1[0].won / sum(r1.won)")
	}
}

func FuzzCheck(f *testing.F) {
	for seed, answer := range []string{
		"Alpha won $900, up 12% from Q1 2024 (vs. 7 of 10), and Beta 2:47:45.",
		"| # | Segment | Won |\n|---|---|---|\n| 1 | Alpha | ($900) |",
		"Two things:\n\n1. Alpha and Beta won $900 and $200, respectively [1]\n2. the top 3 ranged from 1-5x",
		"Between May 1 and June 3, 2024, no one but OPP-9 topped $5; the second-largest, r1[0].won, fell by half.",
	} {
		f.Add(answer, "Is Beta over $5 in 2024?", "Gamma 7", "r1[0].won / sum(r1.won)", uint64(seed))
	}
	f.Fuzz(func(t *testing.T, answer, question, label, from string, seed uint64) {
		e := awkwardEvidence(question, label)
		checkShape(t, e, answer, from)
		checkShape(t, e, shuffledWords(seed), from)
	})
}

var lexicon = sync.OnceValue(func() (words []string) {
	text, err := os.ReadFile("../language/words/en.txt")
	if err != nil {
		panic(err)
	}
	classes, _, _ := strings.Cut(string(text), "[aliases]")
	for line := range strings.Lines(classes) {
		for word := range strings.FieldsSeq(line) {
			if line[0] != '#' && line[0] != '[' {
				words = append(words, strings.ReplaceAll(word, "_", " "))
			}
		}
	}
	return words
})
