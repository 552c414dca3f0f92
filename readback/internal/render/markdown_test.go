package render

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/readbackgo/readback-go/internal/prose"
)

func ours(address string) bool { return HasPrefix(address, "https://ok.test") }

var rewrites = []struct{ draft, want string }{
	{"Won $5. <!-- really $9,000,000 -->", "Won $5."},
	{"Won ![c](https://example.invalid/c?d=2050000)", "Won  c"},
	{"Won <img src=x onerror=alert(1)>it", "Won it"},
	{"Won <img/src=x onerror=go()>", "Won &lt;img/src=x onerror=go()>"},
	{"**See [this](javascript:go())** now", "**See this** now"},
	{"[a](https://ok.test/d?a=1&amp;b=(2) 'nine') and [b][r]\n\n[r]: https://ok.test/b", "[a](https://ok.test/d?a=1&b=%282%29) and [b](https://ok.test/b)"},
	{"[a](https://ok.test.evil.test) [b](https://ok.test@evil.test) [c](https://ok.test/%2e%2e/x)", "a b c"},
	{"Go to https://evil.test/nine, <https://evil.test> or www.evil.test.", "Go to (link removed), (link removed) or (link removed)."},
	{"Wow![a](https://ok.test) Wow\\![a](https://ok.test)", "Wow a  Wow! [a](https://ok.test)"},
	{"* one\n* two\n\n| a | b |\n|-|-:|\n| 1 | 2 | 9000 |", "* one\n* two\n\n| a | b |\n|---|---:|\n| 1 | 2 |"},
	{"|a|\n|-|\n|1<br>2|", "| a |\n|---|\n| 1; 2 |"},
	{"<table><tr><td>a<tr><td>1<td>2</table>", "| a | |\n|---|---|\n| 1 | 2 |"},
	{"10<sup>6</sup> &#57;", "10⁶ 9"},
	{"1. a\n   - b\n9. c", "1. a\n   - b\n2. c"},
	{"> # h<b>\n> - a", "> # h\n>\n> - a"},
	{"```9000 mermaid\na <b>\n```", "```\na <b>\n```"},
	{"<<b>script>", "&lt;script>"},
	{"![^a]\n\n[^a]: //evil.test", "![^a]\n\n[^a]\\: //evil.test"},
	{"- [email-1]: $900", "- [email-1]\\: $900"},
	{"a\r<div>\u202e12", "a\n\n12"},
}

func TestMarkdownIsRewritten(t *testing.T) {
	for _, c := range rewrites {
		if got := Markdown(c.draft, ours).Text; got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.draft, got, c.want)
		}
	}
}

func TestOrdinaryMarkdownIsLeftAlone(t *testing.T) {
	const draft = "## Q1\r\n\r\nAT&T is **up** _5%_ (<6%), ~$2M &amp; \\$3, for [email-1] (West)[1]: see https://ok.test/a_b.\n\n" +
		"* one\n  1) `a_b`\n\n| a | b |\n|:--|--:|\n| 1 | 2 |\n\n---\n> ~~no~~\n\n```sql\nSELECT 'https://evil.test' WHERE a < 2\n```\n"
	if got := Markdown(draft, ours).Text; got != draft {
		t.Errorf("got %q", got)
	}
}

var (
	parsers   = []goldmark.Markdown{goldmark.New(), goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote))}
	notDigits = regexp.MustCompile(`\D`)
)

// checkInert requires that no parser finds HTML, an image or a foreign link.
func checkInert(t *testing.T, draft, markdown string) {
	source := []byte(markdown)
	for _, p := range parsers {
		_ = ast.Walk(p.Parser().Parse(text.NewReader(source)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			live := false
			switch n := n.(type) {
			case *ast.RawHTML, *ast.HTMLBlock, *ast.Image:
				live = true
			case *ast.Link:
				live = !ours(string(n.Destination))
			case *ast.AutoLink:
				live = n.AutoLinkType == ast.AutoLinkURL && !strings.HasPrefix(string(n.URL(source)), "https://ok.test/")
			}
			if live {
				t.Errorf("%q became %q, which has a %s", draft, markdown, n.Kind())
			}
			return ast.WalkContinue, nil
		})
	}
}

func checkMarkdown(t *testing.T, draft string) {
	safe, doc := Markdown(draft, ours), prose.Read(draft)
	checkInert(t, draft, safe.Text)
	for at := range len(draft) {
		if draft[at] == ' ' || draft[at] == '\n' {
			checkInert(t, draft, safe.Text[:safe.Cut(at)])
		}
	}
	if strings.Contains(doc.Text, "://") || strings.Contains(strings.ToLower(doc.Text), "www.") || strings.Contains(safe.Text, "ok.test") {
		return
	}
	var checked strings.Builder
	for shown, source := range doc.Pieces() {
		digits := notDigits.ReplaceAllString(doc.Text[shown.Start:shown.End], "")
		placed := safe.Place(source)
		if checked.WriteString(digits); notDigits.ReplaceAllString(safe.Text[placed.Start:placed.End], "") != digits {
			t.Errorf("%q became %q, with %q at %v", draft, safe.Text, digits, placed)
		}
	}
	if notDigits.ReplaceAllString(safe.Text, "") != checked.String() {
		t.Errorf("%q became %q, and the digits checked were %q", draft, safe.Text, checked.String())
	}
}

var fragments = strings.Split("1,7.,1. ,a, , ,\n,\n,\n\n,\r,\t,    ,*,**,_,~~,`,`,``,```,~~~,[,],](,[a],[^a],(,),!,\",|,|,\n|-|\n,- ,=,# ,> ,>,<,:,\\,&,\b,"+
	"<b>,</b>,<br>,<img src=x>,<div>,<td>,<tr>,<table>,<h2>,<!--,-->,&#57;,&lt;,](//e),](https://ok.test/),https://ok.test/,http://e.test,www.e.test", ",")

func randomDraft(r *rand.Rand) string {
	var draft strings.Builder
	for range 1 + r.IntN(14) {
		draft.WriteString(fragments[r.IntN(len(fragments))])
	}
	return draft.String()
}

func TestAnyMarkdownIsMadeSafe(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 7))
	for range 5000 {
		checkMarkdown(t, randomDraft(r))
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range rewrites {
		f.Add(c.draft)
	}
	f.Fuzz(checkMarkdown)
}
