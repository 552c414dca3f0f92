package judge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/units"
)

// The wording rules are tested by the case files in testdata/gate.

var usd, _ = units.ParseUnit("usd")

func row(segment string, won float64) []units.Cell {
	return []units.Cell{units.TextCell(segment), units.FloatCell(won)}
}

func segments(rows ...[]units.Cell) Turn {
	return Turn{Results: []evidence.Result{{Table: claims.Table{Columns: []claims.Column{{Name: "segment"}, {Name: "won", Unit: usd}}, Rows: rows}}}}
}

func statuses(t *testing.T, j *Judge, answer string, stated ...claims.Claim) (string, []Finding) {
	t.Helper()
	findings, err := j.Check(t.Context(), Answer{Markdown: answer, Claims: stated})
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, f := range findings {
		list = append(list, string(f.Status))
	}
	return strings.Join(list, " "), findings
}

func TestReadBack(t *testing.T) {
	const answer = "Alpha won $900.30. Beta won $200. Overall, we won $1,100.30."
	for name, c := range map[string]struct {
		fresh [][]units.Cell
		cut   bool
		err   error
		want  string
	}{
		"no change":            {fresh: [][]units.Cell{row("Alpha", 900.3), row("Beta", 200)}, want: "agree agree agree"},
		"another order":        {fresh: [][]units.Cell{row("Beta", 200), row("Alpha", 900.3)}, want: "agree agree agree"},
		"float noise":          {fresh: [][]units.Cell{row("Beta", 200), row("Alpha", 900.3000000000001)}, want: "agree agree agree"},
		"within the rounding":  {fresh: [][]units.Cell{row("Alpha", 900.3), row("Beta", 200.002)}, want: "agree agree agree"},
		"a changed cell":       {fresh: [][]units.Cell{row("Beta", 250), row("Alpha", 900.3)}, want: "agree stale stale"},
		"values changed place": {fresh: [][]units.Cell{row("Beta", 900.3), row("Alpha", 200)}, want: "stale stale agree"},
		"a row gone":           {fresh: [][]units.Cell{row("Beta", 200)}, want: "stale agree stale"},
		"a new row":            {fresh: [][]units.Cell{row("Gamma", 5), row("Alpha", 900.3), row("Beta", 200)}, want: "agree agree stale"},
		"now cut":              {fresh: [][]units.Cell{row("Alpha", 900.3), row("Beta", 200)}, cut: true, want: "agree agree stale"},
		"the engine is down":   {err: errors.New("down"), want: "unavailable unavailable unavailable"},
	} {
		for _, stated := range [][]claims.Claim{nil, {{Text: "$900.30", From: "r1[0].won"}, {Text: "$200", From: "r1[1].won"}, {Text: "$1,100.30", From: "sum(r1.won)"}}} {
			e, reads := segments(row("Alpha", 900.3), row("Beta", 200)), 0
			e.Reread = func(context.Context, int) (*Fresh, error) {
				reads++
				return &Fresh{Rows: c.fresh, Cut: c.cut}, c.err
			}
			j := New(e)
			for range 2 {
				if got, _ := statuses(t, j, answer, stated...); got != c.want || reads != 1 {
					t.Errorf("%s, with %d claims: got %s after %d reads, want %s", name, len(stated), got, reads, c.want)
				}
			}
		}
	}
}

func TestStaleGivesTheFreshValue(t *testing.T) {
	e := segments(row("Alpha", 900), row("Beta", 200))
	e.Reread = func(context.Context, int) (*Fresh, error) {
		return &Fresh{Rows: [][]units.Cell{row("Beta", 250), row("Alpha", 900)}}, nil
	}
	_, findings := statuses(t, New(e), "Beta won $200.")
	if f := findings[0]; !strings.Contains(f.Reason, "$250") || len(f.Instead) == 0 || f.Instead[0].Text != "$250" {
		t.Errorf("got %+v", f)
	}
}

func TestStrictInfersNothing(t *testing.T) {
	e := segments(row("Alpha", 900), row("Beta", 200))
	e.Strict = true
	if got, _ := statuses(t, New(e), "In 2024 Alpha won $900 and Beta $200.", claims.Claim{Text: "$900", From: "r1[0].won"}); got != "exempt agree unclaimed" {
		t.Errorf("got %s", got)
	}
}

func TestAnEndedContextPassesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	findings, err := New(segments(row("Alpha", 900))).Check(ctx, Answer{Markdown: "Alpha won $900."})
	if err != nil || len(findings) != 1 || findings[0].Status != Unavailable {
		t.Errorf("got %+v, %v", findings, err)
	}
}

func TestLimits(t *testing.T) {
	j := New(segments(row("Alpha", 900)))
	for name, answer := range map[string]string{"bytes": strings.Repeat("a", claims.MaxTextBytes+1), "numbers": strings.Repeat("1; ", claims.MaxNumbers+1)} {
		if _, err := j.Check(t.Context(), Answer{Markdown: answer}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("too many %s: got %v", name, err)
		}
	}
	if _, err := j.Check(t.Context(), Answer{Markdown: "", Claims: make([]claims.Claim, maxClaims+1)}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("too many claims: got %v", err)
	}
}

// A suggestion passes in the place of the number that failed.
func TestSuggestionsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	forms := [][2]string{
		{"Alpha won %s.", "$77.77B"}, {"Beta won %s less than Alpha.", "$77,777,777"}, {"Beta is %s of the total.", "177.7%"}, {"We won %s in total.", "$0.01"},
	}
	for i := range 400 {
		alpha, form := 1000+random.IntN(9_000_000), forms[i%len(forms)]
		j := New(segments(row("Alpha", float64(alpha)), row("Beta", float64(1+random.IntN(alpha-1)))))
		_, findings := statuses(t, j, fmt.Sprintf(form[0], form[1]))
		if findings[0].Status.Passes() || len(findings[0].Instead) == 0 {
			t.Fatalf("got %+v", findings)
		}
		mended := fmt.Sprintf(form[0], strings.TrimLeft(findings[0].Instead[0].Text, "-−"))
		if got, findings := statuses(t, j, mended); got != "agree" {
			t.Fatalf("%s: %+v", mended, findings)
		}
	}
}

func TestSuggestsCentsAsDollars(t *testing.T) {
	cents, err := units.ParseUnit("usd_cents")
	if err != nil {
		t.Fatal(err)
	}
	e := segments(row("Alpha", 132050), row("Beta", 200))
	e.Results[0].Columns[1].Unit = cents
	_, findings := statuses(t, New(e), "Alpha won 9,876,543.")
	if got := findings[0].Instead; len(got) == 0 || got[0].Text != "$1,320.50" {
		t.Errorf("got %+v, want $1,320.50", got)
	}
}
