package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/prose"
)

// bareDigits is the baseline. It finds figures and nothing about them: no sign,
// value, word, hedge or markup.
var bareDigits = regexp.MustCompile(`\d[\d,]*(?:\.\d+)?`)

// BenchmarkNumbers reads plain answers about tables, one at a time, on both sides.
func BenchmarkNumbers(b *testing.B) { compareNumbers(b, numberTexts(b)) }

// BenchmarkNumbersInMarkdown does the same for answers that have to be rendered
// first: a model's own, and one that is almost all markup and figures.
func BenchmarkNumbersInMarkdown(b *testing.B) {
	b.Run("answers", func(b *testing.B) {
		texts := answersIn(b, orFail(os.ReadFile("../../testdata/unseen/bikes/natural.jsonl"))(b))
		compareNumbers(b, slices.DeleteFunc(texts, prose.Plain))
	})
	b.Run("dense", func(b *testing.B) {
		compareNumbers(b, []string{"Two things stand out in **Q1 2026**:\n\n- **Enterprise** leads with $2.05M, up 12% on last year.\n" +
			"- **SMB** trails at $275K.\n\n| Segment | Won | Deals |\n|---|--:|--:|\n| Enterprise | $2,050,000 | 11 |\n| SMB | $275,000 | 6 |\n"})
	})
}

func compareNumbers(b *testing.B, texts []string) {
	finder := func(name string, count func(string) int) contender {
		return contender{name, func(b *testing.B) {
			found := 0
			for _, text := range texts {
				found += count(text)
			}
			if found == 0 {
				b.Fatal("no number was found")
			}
		}}
	}
	compare(b, len(strings.Join(texts, "")),
		finder("readback", func(text string) int { return len(orFail(claims.Numbers(text, claims.Locale{}))(b)) }),
		finder("regexp", func(text string) int { return len(bareDigits.FindAllStringIndex(text, -1)) }))
}

// BenchmarkNumbersGrowth should show no fewer MB/s at the larger sizes of each awkward
// input. Up to 40 kB all are read; beyond that, those with too many numbers are refused.
func BenchmarkNumbersGrowth(b *testing.B) {
	for _, input := range []struct{ name, unit string }{
		{"prose", "Sales rose by about a third, to $2.05M. "}, {"list", "- **West**: 58.6%\n"},
		{"digits", "7"}, {"groups", "123,"}, {"spaced", "123 "}, {"points", "1."}, {"ranges", "1-"}, {"powers", "1e999 "},
		{"words", "one hundred and "}, {"compound", "ten"}, {"invisible", "\u200b"}, {"blanks", "\u00a0"}, {"raised", "²"}, {"fillers", "\u3164"},
		{"emphasis", "*a_ "}, {"links", "[a]("}, {"quotes", ">"}, {"tags", "<b style=a>1"},
		{"short", "1 "}, {"lines", "a\n"}, {"paragraphs", "a\n\n"}, {"items", "- a\n"}, {"cells", "a|a\n-|-\n"}, {"stressed", "*a* *a*\n\n"},
		{"entities", "&lt;"}, {"escapes", `\*a`}, {"elements", "<p>a"}, {"marks", "a²"}, {"bangs", "*!!!!!!!!!!!!!!!\n\n"}, {"brackets", "a]"}, {"angles", "a<"}, {"gaps", "\n"},
	} {
		for _, size := range []int{4_000, 40_000, 100_000, 1_000_000} {
			text := strings.Repeat(input.unit, size/len(input.unit))
			b.Run(fmt.Sprintf("%s/%d", input.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := claims.Numbers(text, claims.Locale{}); err != nil && (size <= 40_000 || !errors.Is(err, claims.ErrTooLong)) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func numberTexts(b *testing.B) (texts []string) {
	corpus, err := os.ReadFile("../../../shared/corpus/table_answers.jsonl")
	if err != nil {
		r := rand.New(rand.NewPCG(1, 2))
		for range 800 {
			texts = append(texts, fmt.Sprintf("In %d the western region closed $%d.%dM across %d deals, which put it ahead of every other team in the company.",
				2000+r.IntN(26), r.IntN(90), r.IntN(10), r.IntN(500)))
		}
		return texts
	}
	return answersIn(b, corpus)
}

func answersIn(b *testing.B, jsonl []byte) (texts []string) {
	for line := range bytes.Lines(jsonl) {
		var c struct{ Answer string }
		if err := json.Unmarshal(line, &c); err != nil {
			b.Fatal(err)
		}
		texts = append(texts, c.Answer)
	}
	return texts
}
