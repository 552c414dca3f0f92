package cli

import (
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	invoke(t, "", "numbers", "about **$2.05M**").expect(t, exitPassed, `8-14   "$2.05M"  2050000  usd   about`)
	invoke(t, "1,2 Mio.", "numbers", "--locale", "de", "--json").expect(t, exitPassed, `"1200000"`)
	invoke(t, "", "numbers", "none").expect(t, exitPassed, "No numbers.")
	invoke(t, "", "numbers", "--locale", "german", "5").expect(t, exitUsage, "unknown locale")
	invoke(t, strings.Repeat("a", 1<<20+1), "numbers").expect(t, exitUsage, "1 MiB")
}

func TestNumbersGoesOnAfterABadLine(t *testing.T) {
	lines := `{"id":1}` + "\n" + `{"id":2,"text":"5","locale":"?"}` + "\n" + `{"id":3,"text":""}` + "\n" + `{"id":4,"text":"é 20%"}`
	invoke(t, lines, "numbers", "--jsonl").expect(t, exitPassed, `{"id":1,"error"`, `{"id":2,"error"`, `{"id":3,"numbers":[]}`,
		`{"id":4,"numbers":[{"text":"20%","start":3,"end":6,"value":"20","unit":"percent"`)
}
