package citation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCut(t *testing.T) {
	for _, c := range []struct{ draft, text, citations string }{
		{"74%{=r1[0].won / r1[0].deals} won", "74% won", "3=r1[0].won / r1[0].deals"},
		{"**74%** { = r1[0].a }, or 90%{?}.", "**74%**, or 90%.", "7=r1[0].a 15?"},
		{`5\{=r1\[0\].a\_b \* 2\}`, "5", "1=r1[0].a_b * 2"},
		{"5{=r1.a × r1.b ÷ 2 − 1}", "5", "1=r1.a * r1.b / 2 - 1"},
		{"七{=r1.a}{?}件", "七件", "3=r1.a 3?"},
		{"5{=r1.a and so on\nNext.", "5\nNext.", "1=r1.a and so on!"},
		{"5 `{=r1.a}`, 6{{=r1.b}}, 7\u00a0{r1[0].c}.", "5, 6, 7.", "1=r1.a 4=r1.b 7=r1[0].c"},
		{"七｛=r1.a｝、八\u3000｛＝r1［0］．b／２｝、九｛？}", "七、八、九", "3=r1.a 9=r1[0].b/2 15?"},
		{`5｛｛=r1["（株）"].a｝｝ ｛b｝`, "5 ｛b｝", `1=r1["（株）"].a`},
		{"5{=r1.a /\r\n  r1.b} won", "5 won", "1=r1.a / r1.b"},
		{"> 5{\n=r1.a /\n> r1.b} won", "> 5 won", "3=r1.a / r1.b"},
		{"5{=r1.a /\n\nr1.b} won", "5 won", "1=r1.a /  r1.b"},
		{"5{=r1.a\n6{=r1.b}", "5\n6", "1=r1.a! 3=r1.b"},
		{"5{?", "5", "1?!"},
		{"`5`{=won} and ~~6~~{=lost}", "`5` and ~~6~~", "3=won 13=lost"},
		{"`5{=r1[0].a}`, `6{?}`, `7{=count(r1)}`", "`5`, `6`, `7`", "2=r1[0].a 7? 12=count(r1)"},
		{"```\n45%{=won / deals}\n```", "```\n45%\n```", "7=won / deals"},
		{"A stray `\n5{=won}", "A stray `\n5", "11=won"},
		{"```\nx\n```\n5{=won}", "```\nx\n```\n5", "11=won"},
	} {
		text, list := Cut(c.draft)
		if got := describe(list); text != c.text || got != c.citations {
			t.Errorf("%q gave %q with %q, want %q with %q", c.draft, text, got, c.text, c.citations)
		}
	}
}

// describe writes each citation's place and content, and "!" if it is unclosed.
func describe(list List) string {
	var parts []string
	for _, c := range list {
		part := fmt.Sprint(c.At, "=", c.Formula)
		if c.Proposal {
			part = fmt.Sprint(c.At, "?")
		}
		if c.Unclosed {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestOtherBracesAreLeftAlone(t *testing.T) {
	for _, draft := range []string{
		"", "{", "{}", "a {b} c", `{"won": 5}`, "{{name}}", "{r1}", "{rows}",
		"Type `{=SUM(A1:A3)}` in the cell.", "Call ``/deals{?page}`` or `` ` {?q}``.",
		"```sparql\nSELECT * WHERE { ?s ?p ?o }\n```", "~~~\nif x {= y\n\n{=z}\n~~~",
	} {
		if text, list := Cut(draft); text != draft || list != nil {
			t.Errorf("%q gave %q with %q", draft, text, describe(list))
		}
	}
}

func randomDrafts() []string {
	pieces := []string{"74%", "é", " ", " ", "\n", `\`, "{", "}", "=", "?", "{?}", "{=r1[0].a}", "{=x}", "{ =", "r1.", "`{?}`", "`", "```", "~", "｛", "｝", "＝", "\r", "\u3000", strings.Repeat("x", maxWrapped-2)}
	random := rand.New(rand.NewPCG(1, 2))
	drafts := make([]string, 3000)
	for i := range drafts {
		for range random.IntN(14) {
			drafts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return drafts
}

func TestPiecesAreCutAsTheWholeIs(t *testing.T) {
	for _, draft := range randomDrafts() {
		want, _ := Cut(draft)
		for _, step := range []int{1, 2, 5} {
			var cutter Cutter
			got, done := "", 0
			for end := 0; end < len(draft); end += step {
				settled := done + Settled(draft[done:end])
				text, _ := cutter.Cut(draft[done:settled])
				got, done = got+text, settled
			}
			if rest, _ := cutter.Cut(draft[done:]); got+rest != want {
				t.Fatalf("%q, %d bytes at a time, gave %q, want %q", draft, step, got+rest, want)
			}
		}
	}
}

func TestOffsetsMapBothWays(t *testing.T) {
	for _, draft := range randomDrafts() {
		text, list := Cut(draft)
		for at := 0; at < len(text); at += 1 + len(text)/100 {
			if start, end := list.InDraft(at, at+1); draft[start:end] != text[at:at+1] || list.InText(start) != at {
				t.Fatalf("%q: byte %d of %q maps to %d:%d, and back to %d", draft, at, text, start, end, list.InText(start))
			}
		}
		if got := list.InText(len(draft)); got != len(text) {
			t.Fatalf("%q ends at %d of %q", draft, got, text)
		}
	}
}
