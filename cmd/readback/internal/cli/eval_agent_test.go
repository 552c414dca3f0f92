package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/readback/eval"
	"github.com/readbackgo/readback-go/readback/readbacktest"
)

const testKey = "sk-test-0123456789"

func evalAgent(t *testing.T, flags ...string) invocation {
	t.Helper()
	t.Setenv("OPENAI_API_KEY", testKey)
	return invoke(t, "", append([]string{"eval", "agent"}, flags...)...)
}

// miscopier serves a model that counts a table's rows, and gets a digit wrong until it is told.
func miscopier(t *testing.T, table string) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(readbacktest.Model{
		Calls: []readbacktest.Call{readbacktest.SQL("SELECT count(*) AS records FROM " + table)},
		Write: func(rows [][]string) string { return "There are " + rows[0][0] + " records." },
	}.Force(readbacktest.MiscopyFigure))
	t.Cleanup(server.Close)
	return server
}

func TestEvalAgentOnSharedData(t *testing.T) {
	for name, c := range map[string]struct{ table, viewer string }{"sales": {"deals", "LEADERSHIP"}, "flights": {"delays", ""}} {
		t.Run(name, func(t *testing.T) {
			data := filepath.Join("../../../../../shared/data", name)
			if _, err := os.Stat(data); err != nil {
				t.Skip("this needs the data in ../shared/data")
			}
			got := evalAgent(t, "--data", data, "--catalog", "../../../../testdata/catalogs/"+name+".yaml", "--viewer", c.viewer,
				"--json", "--base-url", miscopier(t, c.table).URL, "--model", "miscopier")
			var card eval.Scorecard
			if err := json.Unmarshal([]byte(got.out), &card); err != nil || len(card.Rows) != 2 {
				t.Fatalf("%+v: %v", got, err)
			}
			t.Log("\n" + card.Text())
			floor, model := card.Rows[0], card.Rows[1]
			if floor.Accuracy.Total != 150 || floor.Accuracy.Rate < 0.9 || len(floor.ByFamily) != 6 || floor.UnbackedBefore+floor.UnbackedAfter > 0 {
				t.Error("the floor has fallen back")
			}
			// It answers another question, so the gate passes what the graders do not.
			if model.UnbackedBefore < 150 || model.UnbackedAfter != 0 || model.Repaired.Hits == 0 || model.Accuracy.Rate > 0.2 {
				t.Error("the miscopier's row is not as scripted")
			}
		})
	}
}

func TestEvalAgentRecordsAndReplays(t *testing.T) {
	server, file := miscopier(t, "deals"), filepath.Join(t.TempDir(), "traffic.yaml")
	common := []string{"--count", "6", "--model", "miscopier"}
	live := evalAgent(t, slices.Concat(common, []string{"--base-url", server.URL + "/v1", "--record", file})...)
	live.expect(t, exitPassed, "floor", "miscopier", "shares its measures", "Unbacked before", "top-k")
	server.Close()
	saved, err := os.ReadFile(file)
	if err != nil || strings.Contains(string(saved), testKey) {
		t.Fatalf("the recording is missing or holds the key: %v", err)
	}
	replay := slices.Concat(common, []string{"--replay", file})
	if again := evalAgent(t, replay...); again.out != live.out {
		t.Errorf("%+v, want %s", again, live.out)
	}
	evalAgent(t, append(replay, "--seed", "2")...).expect(t, exitUsage, "question 1", "no such request")

	// A miss in a repair must not pass for a refusal.
	cut := saveFile(t, "cut.yaml", string(saved[:strings.LastIndex(string(saved), "- id: ")]))
	evalAgent(t, append(common, "--replay", cut)...).expect(t, exitUsage, "question 6", "no such request")
}

func TestEvalAgentHidesARejectedKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf(`{"error":{"message":"bad %s"}}`, r.Header.Get("Authorization")), http.StatusUnauthorized)
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "traffic.yaml")
	got := evalAgent(t, "--count", "6", "--model", "m", "--base-url", server.URL, "--record", file)
	got.expect(t, exitUsage, "first 3 questions", "401")
	if _, err := os.Stat(file); err == nil || strings.Contains(got.err, testKey) {
		t.Errorf("a file was left, or the key shown: %s", got.err)
	}
}

func TestEvalAgentUsage(t *testing.T) {
	evalAgent(t, "--questions", "../../../../readback/eval/testdata/questions-v1.yaml", "--markdown").expect(t, exitPassed, "| floor | 83.3% ")
	evalAgent(t, "--count", "12", "--split", "test").expect(t, exitPassed, "floor")
	for flags, want := range map[string]string{
		"--count 0":                       "at least 1",
		"--split train":                   "--split must",
		"--json --markdown":               "not both",
		"--questions q.yaml --count 5":    "not both",
		"--model m":                       "--base-url",
		"--record r.yaml":                 "--model",
		"--model m --record a --replay b": "not both",
		"--injections --model m":          "own data and model",
		"--count 1 --model m --replay no": "no such file",
	} {
		evalAgent(t, strings.Fields(flags)...).expect(t, exitUsage, want)
	}
}
