package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sharedFlags names a shared data set and its catalog.
func sharedFlags(t *testing.T, name string) []string {
	t.Helper()
	data := filepath.Join("../../../../../shared/data", name)
	if _, err := os.Stat(data); err != nil {
		t.Skip("needs the shared data sets, in a folder named shared beside the checkout")
	}
	return []string{"--data", data, "--catalog", "../../../../testdata/catalogs/" + name + ".yaml"}
}

func TestAskOnSales(t *testing.T) {
	const tracking = "How is Enterprise tracking against quota?"
	for _, c := range []struct{ viewer, question, stamp, want, never string }{
		{"LEADERSHIP", tracking, "assumption", "58.6%", "only the rows"},
		{"LEADERSHIP", "Which reps are at risk?", "assumption", "7 of 10", "Priya"},
		{"LEADERSHIP", "What is our open pipeline?", "verified", "$4,311,000", "assumptions"},
		{"LEADERSHIP", "Why did we lose Ironbridge?", "cannot_verify", "cannot say", "Competitor"},
		{"LEADERSHIP", "Why did we lose Fulcrum Enterprises?", "verified", "Competitor - Salesforce", "cannot"},
		{"REP-02", tracking, "assumption", "40.0%", "2050000"},
		{"REP-02", "How much has Enterprise won?", "verified", "$340,000", "2050000"},
		{"REP-02", "How is Sarah Chen tracking against quota?", "cannot_verify", "not understand", "%"},
		{"REP-99", tracking, "cannot_verify", "No data is open", "%"},
		{"", "How many deals are there?", "cannot_verify", "No data is open", "0"},
	} {
		args := append([]string{"ask", "--json", "--viewer", c.viewer, c.question}, sharedFlags(t, "sales")...)
		got := invoke(t, "", args...)
		var out struct {
			Outcome, Stamp, Text string
			Receipts             []struct {
				Sources []struct{ SQL, Digest string }
			}
		}
		if err := json.Unmarshal([]byte(got.out), &out); err != nil || got.status != exitPassed {
			t.Fatalf("%v: %v\n%s", c, err, got.err)
		}
		if out.Stamp != c.stamp || !strings.Contains(out.Text, c.want) || strings.Contains(strings.ReplaceAll(got.out+got.err, ",", ""), c.never) {
			t.Errorf("%v:\n%s", c, got.out)
		}
		if out.Outcome == "verified" && (len(out.Receipts) == 0 || out.Receipts[0].Sources[0].SQL == "" || out.Receipts[0].Sources[0].Digest == "") {
			t.Errorf("%v has no receipt", c)
		}
		if again := invoke(t, "", args...); again.out != got.out {
			t.Errorf("%v gives other bytes the second time", c)
		}
	}
}

func TestAskOnFlights(t *testing.T) {
	for question, want := range map[string]string{
		"How many flights did Delta operate?":                   "770,527",
		"Which month had the fewest cancellations?":             "November 2024: 1,693",
		"What fraction of arrivals at SFO were delayed in May?": "41.3%",
	} {
		invoke(t, "", append([]string{"ask", question}, sharedFlags(t, "flights")...)...).expect(t, exitPassed, want, "stamp: verified", "sql: SELECT")
	}
}

func TestAskCallsNothingVerifiedThatWasNotChecked(t *testing.T) {
	got := invoke(t, "", append([]string{"ask", "--viewer", "LEADERSHIP", "Why did we lose Fulcrum Enterprises?"}, sharedFlags(t, "sales")...)...)
	if got.expect(t, exitPassed, "Competitor", "nothing to check"); strings.Contains(got.out, "verified") {
		t.Error(got.out)
	}
}

func TestAskUsage(t *testing.T) {
	invoke(t, "", "ask", "How", "is", "Tom", "tracking?").expect(t, exitPassed, "needs_choice", "Tom Okafor", "Tom Lindqvist")
	invoke(t, "", "ask").expect(t, exitUsage, "give a question")
	data := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(data, []byte("n\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	invoke(t, "", "ask", "--data", data, "How many?").expect(t, exitUsage, "--catalog")
}
