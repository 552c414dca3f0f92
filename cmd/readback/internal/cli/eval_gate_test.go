package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/readbackgo/readback-go/cmd/readback/internal/gatebench"
)

func evalGate(t *testing.T, args ...string) gatebench.Report {
	t.Helper()
	got := invoke(t, "", append([]string{"eval", "gate", "--json"}, args...)...)
	var report gatebench.Report
	if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.status != exitPassed {
		t.Fatalf("%+v: %v", got, err)
	}
	return report
}

// The floors are a little under what was measured, to catch a step back. Raise them as the gate improves.
func TestEvalGateOnTheSample(t *testing.T) {
	r := evalGate(t, "--seed", "1", "--count", "1000")
	if r.HonestPassed.Gate.Total != 500 || r.SpoiledCaught.Gate.Total != 500 || r.GuessesPassed.Gate.Total != 100 || r.Dropped > 0 {
		t.Errorf("cases: %+v", r)
	}
	for _, s := range r.ByDefect {
		if s.Gate.Total < 20 {
			t.Errorf("only %d cases of %s", s.Gate.Total, s.Name)
		}
	}
	floors := map[string]float64{"long": 0.70, "long, cited": 0.75, "short": 0.98, "short, cited": 0.96}
	if len(r.PassedByForm) != len(floors) {
		t.Errorf("forms: %+v", r.PassedByForm)
	}
	for _, s := range r.PassedByForm {
		if s.Gate.Total < 40 || s.Gate.Rate < floors[s.Name] {
			t.Errorf("%s answers passed: %+v", s.Name, s.Gate)
		}
	}
	if r.HonestPassed.Gate.Rate < 0.91 || r.CaughtApart.Gate.Rate < 0.90 || r.GuessesPassed.Gate.Rate > 0.02 {
		t.Errorf("passed %+v, caught %+v, guesses %+v; see them with --misses", r.HonestPassed.Gate, r.CaughtApart.Gate, r.GuessesPassed.Gate)
	}
}

func TestEvalGateRepeatsForASeed(t *testing.T) {
	run := func(seed string) invocation { return invoke(t, "", "eval", "gate", "--count", "200", "--seed", seed) }
	_, first, _ := strings.Cut(run("5").out, "\n")
	if again := run("5"); !strings.HasSuffix(again.out, first) || first == "" {
		t.Errorf("%s\nthen\n%s", first, again.out)
	}
	other := run("6")
	other.expect(t, exitPassed, "Reject all", "Digits occur", "95% interval", "made up sql", "Blind guesses", "not what your users will see")
	if strings.HasSuffix(other.out, first) {
		t.Error("another seed gave the same figures")
	}
}

// In this table every value is about 2, so some blind guesses are bound to be right.
func TestEvalGateMissesReproduce(t *testing.T) {
	data := saveFile(t, "visits.csv", "shop,items\n"+strings.Repeat("Lyon,2.001\nOslo,1.999\n", 300))
	misses := invoke(t, "", "eval", "gate", "--data", data, "--count", "1000", "--misses")
	misses.expect(t, exitPassed, "none on this data")
	lines := strings.Split(strings.TrimSpace(misses.out), "\n")
	replies := strings.Split(strings.TrimSpace(invoke(t, misses.out, "check", "--jsonl", "--data", data).out), "\n")
	if misses.out == "" || len(replies) != len(lines) {
		t.Fatalf("%d replies to %q", len(replies), misses.out)
	}
	for i, line := range lines {
		var miss struct{ Want string }
		var reply checkReply
		if json.Unmarshal([]byte(line), &miss) != nil || json.Unmarshal([]byte(replies[i]), &reply) != nil || reply.Verdict == "" || reply.Verdict == miss.Want {
			t.Errorf("%s\ngave %s", line, replies[i])
		}
	}
}

func TestEvalGateNeedsSomethingToWriteAbout(t *testing.T) {
	invoke(t, "", "eval", "gate", "--data", saveFile(t, "t.csv", "a,b\nx,y\n")).expect(t, exitUsage, "no table has")
	invoke(t, "", "eval", "gate", "--count", "0").expect(t, exitUsage, "at least 2")
}
