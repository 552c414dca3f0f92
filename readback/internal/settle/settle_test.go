package settle

import (
	"slices"
	"strings"
	"testing"
)

// Each case shows its places as ¦.
var cases = []string{
	"Sales were $2.05M.¦ Costs rose 5%.¦ Why?¦ Nobody knows.",
	"We made $5M in St. Louis and at Acme Corp. North.",
	"It was approx. USD 5 vs. Q2, am 3. März.",
	"Revenue was $5M\nfor SMB.¦\n\nNext",
	"# Totals¦\nTwo lines:¦\n- one¦\n  - two¦\n1. Three¦\n2. Four",
	"| Name | Total. Won |\n|---|--:|¦\n| Elm | 5 |¦\n| Oak | 6 |¦\n\nDone here.¦ Yes",
	"It won 5 (see below. Really) deals.¦ Run `select. Now` today.¦ É",
	"It fell by\n5 points",
}

func TestPlacesDoNotDependOnSplits(t *testing.T) {
	for _, marked := range cases {
		text := []byte(strings.ReplaceAll(marked, "¦", ""))
		var want []int
		at := 0
		for _, part := range strings.Split(marked, "¦")[:strings.Count(marked, "¦")] {
			at += len(part)
			want = append(want, at)
		}
		for _, step := range []int{1, 2, 7, len(text)} {
			var s Scanner
			var got []int
			for n := 0; n < len(text); n += step {
				got = s.Scan(got, text[:min(n+step, len(text))])
			}
			if !slices.Equal(got, want) {
				t.Errorf("%q in chunks of %d: got %v, want %v", marked, step, got, want)
			}
		}
	}
}
