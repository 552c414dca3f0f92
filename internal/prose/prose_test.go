package prose

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var renderings = []struct{ markdown, text string }{
	{"$2,050,**900** or 1~~0~~0", "$2,050,900 or 100"},
	{`&#36;&#x39;&nbsp;m &frac12; \$5 &notit; AT&T`, "$9\u00a0m ½ $5 &notit; AT&T"},
	{"`&#57; **1**`", "&#57; **1**"},
	{"[5](https://example.com/7 \"8\") <https://example.com/9>", "5 https://example.com/9\n8"},
	{"1![2](x.png)3", "1 2 3"},
	{"[a][n]\n\n[n]: https://example.com/7 '8'", "a\n8"},
	{"a[^1]\n\n[^1]: 9000", "a[^1]\n[^1]: 9000"},
	{"1<b>2</b><!-- 3 -->4<br>5 10<sup>-6</sup>", "124\n5 10⁻⁶"},
	{`<abbr title="9 &#57;">x</abbr>`, "x\n9 9"},
	{"<div>1&#50</div><p>3 <!--> 4</p>", "12\n3  4"},
	{"<div>1 <a href=\"2", "1 <a href=\"2"},
	{"one\ntwo  \nthree\r\n\r\n> four", "one\ntwo\nthree\nfour"},
	{"```sql\nSELECT 1\n```\n\n    2", "SELECT 1\n2"},
	{"47. a\n1. b", "47\na\n48\nb"},
	{"a | b\n-|-\n1\\|2 | 3", "a\nb\n1|2\n3"},
}

func TestText(t *testing.T) {
	for _, c := range renderings {
		if d := Read(c.markdown); d.Text != c.text || d.Tangled {
			t.Errorf("%q renders as %q, want %q", c.markdown, d.Text, c.text)
		}
	}
}

func TestBlocks(t *testing.T) {
	d := Read("## West\n\n1. a\n   - b\n\n   c\n2. d\n\n| h | i |\n|-|-|\n| | j |\n")
	var got []string
	for _, b := range d.Blocks {
		got = append(got, fmt.Sprint(d.Text[b.Start:b.End], ":", []int{int(b.Kind), b.Level, b.Parent, b.List, b.Position, b.Table, b.Row, b.Column}))
	}
	want := []string{
		"West:[1 2 -1 0 0 0 0 0]",
		"1:[5 1 -1 1 1 0 0 0]", "a:[2 1 -1 1 1 0 0 0]", "b:[2 2 2 2 1 0 0 0]", "c:[0 0 2 0 0 0 0 0]",
		"2:[5 1 -1 1 2 0 0 0]", "d:[2 1 -1 1 2 0 0 0]",
		"h:[3 0 -1 0 0 1 0 0]", "i:[3 0 -1 0 0 1 0 1]", ":[3 0 -1 0 0 1 1 0]", "j:[3 0 -1 0 0 1 1 1]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSource(t *testing.T) {
	for _, c := range []struct{ markdown, shown, source string }{
		{"é **$2.05M** x", "$2.05M", "$2.05M"},
		{"a $2,**9**00 b", "$2,900", "$2,**9**00"},
		{"a &#36;&#57; b", "$9", "&#36;&#57;"},
		{"> x\n>\n>  47. y", "47", "47"},
		{"7. a\n99) b\n3) c", "100", "3"},
		{"|a|\n|-|\n| 58% |", "58%", "58%"},
		{`[a](b "9 deals")`, "9", "9"},
	} {
		d := Read(c.markdown)
		at := strings.Index(d.Text, c.shown)
		if start, end := d.Source(at, at+len(c.shown)); c.markdown[start:end] != c.source {
			t.Errorf("%q: %q comes from %q", c.markdown, c.shown, c.markdown[start:end])
		}
	}
}

func TestCodeAndNotes(t *testing.T) {
	d := Read("`r1` a[1] b[^x] c² d<sup>3</sup> [2024] ⁴⁷ e⁹⁹⁹")
	var got []string
	for _, s := range slices.Concat(d.Code, d.Notes) {
		got = append(got, d.Text[s.Start:s.End])
	}
	if want := []string{"r1", "[1]", "[^x]", "²", "³"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyHostileMarkupIsTangled(t *testing.T) {
	for _, unit := range []string{"*a_ ", "[a](", ">", "1. ", "[a]\n", "~"} {
		if !Read(strings.Repeat(unit, 100_000)).Tangled {
			t.Errorf("a run of %q is rendered", unit)
		}
	}
	if !Read(strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\na", 2000)).Tangled {
		t.Error("a table of padding is rendered")
	}
	for _, unit := range []string{"| **West** | [$2M](x) | `11` |\n", "- **West**: 5\n  - _East_: 6\n", "A **long** one.\n\n"} {
		if tangled(strings.Repeat(unit, 1000)) {
			t.Errorf("a thousand of %q are refused", unit)
		}
	}
}

func checkRead(t *testing.T, markdown string) {
	d := Read(markdown)
	if Plain(markdown) && render(markdown).Text != markdown && strings.TrimSpace(markdown) != "" {
		t.Fatalf("%q is taken as plain, but renders as %q", markdown, render(markdown).Text)
	}
	checkSimple(t, markdown)
	end := -1
	for i, b := range d.Blocks {
		if b.Start != end+1 || b.End < b.Start || b.Parent >= i {
			t.Fatalf("%q: block %d is %+v", markdown, i, b)
		}
		end = b.End
	}
	if max(end, 0) != len(d.Text) {
		t.Fatalf("%q: blocks end at %d of %d", markdown, end, len(d.Text))
	}
	for at := range len(d.Text) {
		if start, end := d.Source(at, at+1); start < 0 || end < start || end > len(markdown) {
			t.Fatalf("%q: byte %d comes from %d to %d", markdown, at, start, end)
		}
	}
}

func TestAnyMarkupIsRead(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 4))
	pieces := strings.Split("1,7.,a, , ,\n,\n\n,\t,*,**,_,~,`,```,[,],(,),!,\",|,-,+,=,#,>,<,<b>,</b>,<td>,<table>,<sup>,<!--,-->,<a title=,&#57;,&,\\,:", ",")
	for range 20000 {
		var text strings.Builder
		for range 1 + r.IntN(12) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		checkRead(t, text.String())
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range renderings {
		f.Add(c.markdown)
	}
	f.Fuzz(checkRead)
}
