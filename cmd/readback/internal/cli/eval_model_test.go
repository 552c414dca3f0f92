package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The folder holds what the first release recorded, with another client and prompt: a query, a miscopied figure and its repair.
const firstRecording = "testdata/first-recording/"

func askFirstQuestions(t *testing.T, flags ...string) invocation {
	t.Helper()
	return evalAgent(t, append([]string{"--data", firstRecording + "deals.csv", "--questions", firstRecording + "questions.yaml", "--model", "miscopier"}, flags...)...)
}

func TestTheFirstReleasesRecordingReplays(t *testing.T) {
	const replay = "--replay=" + firstRecording + "traffic.yaml"
	askFirstQuestions(t, replay).expect(t, exitPassed, "miscopier  100.0%")
	otherQuestion := "version: 1\nquestions: [{question: 'How many?', family: lookup, sql: SELECT count(*) FROM deals}]"
	for flag, value := range map[string]string{
		"--model": "other", "--data": saveFile(t, "deals.csv", "segment,amount\nSMB,10\n"), "--questions": saveFile(t, "q.yaml", otherQuestion),
	} {
		askFirstQuestions(t, replay, flag, value).expect(t, exitUsage, "no such request")
	}
}

func TestARecordingOutlastsItsDayButNotItsPrompt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"I cannot say."}]}]}`)
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "traffic.yaml")
	live := askFirstQuestions(t, "--provider", "openai-responses", "--base-url", server.URL, "--record", file)
	saved, err := os.ReadFile(file)
	older := regexp.MustCompile(`Today is \w+ [\d-]+`).ReplaceAllString(string(saved), "Today is Monday 2001-01-01")
	if err != nil || older == string(saved) || !strings.Contains(older, "url: /responses") {
		t.Fatalf("%+v: %v", live, err)
	}
	askFirstQuestions(t, "--replay", saveFile(t, "older.yaml", older)).expect(t, exitPassed, live.out)
	reworded := strings.Replace(older, "- Today is", "- Be brief. - Today is", 1)
	askFirstQuestions(t, "--replay", saveFile(t, "reworded.yaml", reworded)).expect(t, exitUsage, "no such request")
}
