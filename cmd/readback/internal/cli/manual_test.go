package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// consoleBlock captures a transcript's standard input, arguments and output.
	consoleBlock = regexp.MustCompile("(?s)^\\$ (?:echo '([^']*)' \\| )?(?:readback|go run ./cmd/readback) ([^\n]*)\n(.*?)```")
	shellWord    = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
)

// A transcript may leave out lines, and end one with "…".
func TestTheManualShowsWhatTheCommandPrints(t *testing.T) {
	t.Chdir("../../../..")
	pages, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	transcripts := 0
	for _, page := range append(pages, "README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(strings.ReplaceAll(string(text), "\\\n", ""), "```console\n")[1:] {
			transcripts++
			t.Run(page, func(t *testing.T) { checkTranscript(t, block) })
		}
	}
	if transcripts == 0 {
		t.Error("the manual has no transcript")
	}
}

func checkTranscript(t *testing.T, block string) {
	parts := consoleBlock.FindStringSubmatch(block)
	if parts == nil {
		t.Fatalf("this is no run of the command:\n%.200s", block)
	}
	var args []string
	for _, word := range shellWord.FindAllStringSubmatch(parts[2], -1) {
		args = append(args, word[1]+word[2]+word[3])
	}
	got := invoke(t, parts[1]+"\n", args...)
	rest := got.out
	for line := range strings.Lines(parts[3]) {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.TrimSuffix(line, "…\n")); !found {
			t.Fatalf("want, in its turn,\n%sin\n%s%s", line, got.out, got.err)
		}
	}
}
