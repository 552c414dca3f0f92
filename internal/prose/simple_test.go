package prose

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const commonAnswer = "## Q1\n\nTwo things stand out in **Q1** (~12% up, for R&D):\n\n1. **Enterprise** leads with `won_usd`.\n   - *West*: $2.05M\n" +
	"2. SMB trails [1].\n\n| Segment | Won |\n|---|--:|\n| Enterprise | $2,050,000 |\n| SMB | **$275,000** |\n"

// checkSimple reports whether the simple reader took a text, which it must then read as the parser does.
func checkSimple(t *testing.T, markdown string) bool {
	doc, ok := readSimple(markdown)
	if !ok {
		return false
	}
	if got, want := fmt.Sprintf("%+v", *doc), fmt.Sprintf("%+v", *render(markdown)); got != want {
		t.Errorf("%q\n got %q\nwant %q", markdown, got, want)
	}
	return true
}

func TestTheSimpleReaderAgreesWithTheParser(t *testing.T) {
	if !checkSimple(t, commonAnswer) {
		t.Error("a common answer is left to the parser")
	}
	r := rand.New(rand.NewPCG(2, 9))
	starts := strings.Split(",,,,,- ,- ,* ,  - ,   - ,1. ,2. ,07. ,  1. ,# ,|,| a |,|---|\n|,| a |\n|:-:|\n| ", ",")
	words := strings.Split("a,a,a,5, , , |, | ,**b**,*b*,`c`,**,*,_,~,&,;,(,),[,],!,.,-,=,#,:,é,\u00a0,²", ",")
	taken := 0
	for range 60000 {
		var text strings.Builder
		for range 1 + r.IntN(4) {
			text.WriteString(starts[r.IntN(len(starts))])
			for range r.IntN(4) {
				text.WriteString(words[r.IntN(len(words))])
			}
			text.WriteString("\n\n"[:r.IntN(3)])
		}
		if checkSimple(t, text.String()) {
			taken++
		}
	}
	if taken < 3000 {
		t.Errorf("only %d texts were compared", taken)
	}
}
