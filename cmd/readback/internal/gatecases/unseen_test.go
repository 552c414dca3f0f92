package gatecases_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/mattn/go-sqlite3"
)

const (
	unseenFolder = "../../../../testdata/unseen"
	reviewFolder = "../../../../testdata/review"
)

// TestUnseen measures the gate on answers by writers who had seen neither its rules nor its code.
// Each floor is what the gate gets today. Their first run is in docs/measurements.md.
func TestUnseen(t *testing.T) {
	measure(t, unseenFolder, []floor{
		{"bakery", "drafts", 50, 0},
		{"bakery", "repairs", 14, 0},
		{"vets", "drafts", 51, 0},
		{"vets", "repairs", 13, 0},
		{"charity", "natural", 81, 96},
		{"charity", "cited", 88, 96},
		{"charity", "words", 60, 48},
		{"charity", "unsound", 99, 84},
		{"gardens", "natural", 74, 114},
		{"gardens", "words", 84, 56},
		{"ferries", "natural", 83, 96},
		{"ferries", "cited", 95, 96},
		{"ferries", "words", 56, 55},
		{"ferries", "unsound", 97, 83},
		{"insurer", "natural", 88, 95},
		{"insurer", "cited", 95, 95},
		{"insurer", "words", 60, 50},
		{"insurer", "unsound", 100, 78},
		{"cinemas", "natural", 91, 94},
		{"cinemas", "cited", 99, 96},
		{"cinemas", "words", 56, 51},
		{"cinemas", "unsound", 100, 83},
		{"hotels", "natural", 85, 93},
		{"hotels", "cited", 93, 96},
		{"hotels", "words", 57, 48},
		{"hotels", "unsound", 58, 42},
		{"gyms", "unsound", 97, 79},
		{"clinics", "natural", 48, 53},
		{"clinics", "cited", 52, 54},
		{"clinics", "words", 29, 23},
		{"clinics", "unsound", 30, 25},
		{"bikes", "natural", 57, 67},
		{"bikes", "cited", 67, 69},
		{"bikes", "words", 38, 35},
		{"bikes", "unsound", 40, 30},
	})
}

// TestReviewed measures it on short sentences by a writer who had read the rules, and looked for their faults.
func TestReviewed(t *testing.T) {
	measure(t, reviewFolder, []floor{
		{"saas", "sentences", 191, 158},
		{"desk", "sentences", 73, 64},
		{"shop", "sentences", 144, 138},
	})
}

// A floor is the least number of a set's true answers that must pass, and of its false ones that must be caught.
type floor struct {
	data, name     string
	passed, caught int
}

func measure(t *testing.T, root string, sets []floor) {
	for _, set := range sets {
		t.Run(set.data+"/"+set.name, func(t *testing.T) {
			folder := filepath.Join(root, set.data)
			answers := readLines(t, filepath.Join(folder, set.name+".jsonl"))
			judge(t, []string{"check", "--jsonl", "--data", buildDatabase(t, folder)}, answers)
			right, total := tally(answers)
			var agreeing, figures int
			for _, a := range answers {
				if a.verdict == "pass" {
					agreeing, figures = agreeing+a.agreeing, figures+a.agreeing+a.failing
					if a.offered {
						t.Errorf("a true answer was offered another figure: %q\n\tgot %s", a.Answer, a.miss)
					}
				}
			}
			t.Logf("true passed %d/%d (their figures %d/%d), false caught %d/%d", right["pass"], total["pass"], agreeing, figures, right["reject"], total["reject"])
			if right["pass"] < set.passed || right["reject"] < set.caught {
				t.Errorf("want at least %d passed and %d caught", set.passed, set.caught)
			}
		})
	}
}

func buildDatabase(t *testing.T, folder string) string {
	script, err := os.ReadFile(filepath.Join(folder, "data.sql"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "data.db")
	db, err := sql.Open("sqlite3", path+"?_sync=off&_journal=memory")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.ExecContext(t.Context(), string(script)); err != nil {
		t.Error(err)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

// readLines reads cases in which "about" is the wrong text, and "at" counts the characters before it.
func readLines(t *testing.T, path string) (answers []answer) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c struct {
			request
			Want, About string
			At          int
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		start := len(string([]rune(c.Answer)[:c.At]))
		answers = append(answers, answer{request: c.request, verdict: c.Want, start: start, end: start + len(c.About)})
	}
	return answers
}
