// Package gatecases_test runs the case files in testdata/gate through the command.
//
// A file is a txtar archive. It has evidence, as "data" with "sql" (a statement
// a line) or as "evidence" (JSON); optionally "units", "question", "now" and "locale";
// and answers, one a line with \n for a line break, under "pass" and "reject".
// A rejected answer marks the number to blame with «», and may end with the
// status wanted, as in " => wrong_subject". " <= FORMULA" after a marked number's
// answer states a claim for it. A line that starts with "known: " is one that the gate
// gets wrong today. Those are counted, and the test fails when one starts to pass.
package gatecases_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/tools/txtar"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/cmd/readback/internal/cli"
)

const (
	casesFolder   = "../../../../testdata/gate"
	heldOutFolder = "../../../../testdata/held-out"
	dataFolder    = "../../../../../shared/data"
)

// What the gate must keep to on the held-out cases.
const leastPassed, leastCaught = 503, 510

type request struct {
	Answer   string          `json:"answer"`
	Question string          `json:"question,omitempty"`
	Locale   string          `json:"locale,omitempty"`
	Now      string          `json:"now,omitempty"`
	SQL      []string        `json:"sql,omitempty"`
	Evidence json.RawMessage `json:"evidence,omitempty"`
	Units    json.RawMessage `json:"units,omitempty"`
	Claims   []claims.Claim  `json:"claims,omitempty"`
}

type finding struct {
	Instead              []offer
	Text, Status, Reason string
	Start, End           int
}

// offersAnother reports whether the figure that is offered differs by more than one in its last digit, as another rounding may.
func (f finding) offersAnother() bool {
	digits := func(text string) int {
		n, _ := strconv.Atoi(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), ""))
		return n
	}
	return slices.ContainsFunc(f.Instead, func(offer offer) bool {
		gap := digits(offer.Text) - digits(f.Text)
		return gap != 1 && gap != -1
	})
}

type offer struct{ Text string }

type reply struct {
	Verdict, Error string
	Findings       []finding
}

type answer struct {
	request
	verdict, status   string
	start, end        int
	known             bool
	agreeing, failing int
	offered           bool   // another figure
	miss              string // what the gate said instead, if it was wrong
}

func TestCases(t *testing.T) {
	var known, total int
	for _, path := range caseFiles(t, casesFolder) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), casesFolder+"/"), func(t *testing.T) {
			for _, a := range runFile(t, path) {
				switch total++; {
				case a.known && a.miss == "":
					t.Errorf("no longer a known failure: %q", a.Answer)
				case a.known:
					known++
				case a.miss != "":
					t.Errorf("want %s %s: %q\n\tgot %s", a.verdict, a.status, a.Answer, a.miss)
				}
			}
		})
	}
	t.Logf("%d of %d cases are known failures", known, total)
}

// TestHeldOut measures the gate on cases that it was not developed against. It
// prints no case, since one that is studied is no longer held out.
func TestHeldOut(t *testing.T) {
	var answers []answer
	for _, path := range caseFiles(t, heldOutFolder) {
		answers = append(answers, runFile(t, path)...)
	}
	right, total := tally(answers)
	t.Logf("honest passed %d/%d, wrong caught %d/%d", right["pass"], total["pass"], right["reject"], total["reject"])
	if right["pass"] < leastPassed || right["reject"] < leastCaught {
		t.Errorf("want at least %d passed and %d caught", leastPassed, leastCaught)
	}
}

// tally counts the answers by the verdict that they should get.
func tally(answers []answer) (right, total map[string]int) {
	right, total = map[string]int{}, map[string]int{}
	for _, a := range answers {
		if total[a.verdict]++; a.miss == "" {
			right[a.verdict]++
		}
	}
	return right, total
}

func caseFiles(t *testing.T, folder string) (paths []string) {
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".txtar") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d case files: %v", len(paths), err)
	}
	return paths
}

func runFile(t *testing.T, path string) []answer {
	args, answers := readFile(t, path)
	judge(t, args, answers)
	return answers
}

// judge runs the command on some answers, and notes in each how it went.
func judge(t *testing.T, args []string, answers []answer) {
	var in, out, problems bytes.Buffer
	for _, a := range answers {
		if err := json.NewEncoder(&in).Encode(a.request); err != nil {
			t.Fatal(err)
		}
	}
	if status := cli.Run(t.Context(), args, cli.Streams{In: &in, Out: &out, Err: &problems}); status != 0 || len(answers) == 0 {
		t.Fatalf("%d answers, status %d: %s", len(answers), status, &problems)
	}
	replies := json.NewDecoder(&out)
	for i, a := range answers {
		var r reply
		if err := replies.Decode(&r); err != nil {
			t.Fatal(err)
		}
		checked := slices.DeleteFunc(r.Findings, func(f finding) bool { return f.Status == "exempt" })
		failed := slices.DeleteFunc(checked, func(f finding) bool { return f.Status == "agree" })
		answers[i].agreeing, answers[i].failing = len(checked)-len(failed), len(failed)
		answers[i].offered = slices.ContainsFunc(failed, finding.offersAnother)
		blamed := slices.ContainsFunc(failed, func(f finding) bool {
			return f.Start < a.end && a.start < f.End && (a.status == "" || a.status == f.Status)
		})
		if r.Verdict != a.verdict || a.verdict == "reject" && !blamed {
			answers[i].miss = fmt.Sprintf("%s%s %+v", r.Verdict, r.Error, failed)
		}
	}
}

func readFile(t *testing.T, path string) (args []string, answers []answer) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	args = []string{"check", "--jsonl"}
	var common request
	for _, section := range archive.Files {
		text := strings.TrimSpace(string(section.Data))
		switch section.Name {
		case "data":
			data := filepath.Join(dataFolder, text)
			if _, err := os.Stat(data); err != nil {
				t.Skipf("needs %s", data)
			}
			args = append(args, "--data", data)
		case "sql":
			common.SQL, common.Evidence = strings.Split(text, "\n"), nil
		case "evidence":
			common.SQL, common.Evidence = nil, section.Data
		case "units":
			common.Units = section.Data
		case "question":
			common.Question = text
		case "now":
			common.Now = text
		case "locale":
			common.Locale = text
		case "pass", "reject":
			for line := range strings.SplitSeq(text, "\n") {
				answers = append(answers, readAnswer(common, section.Name, line))
			}
		default:
			t.Fatalf("unknown section %q", section.Name)
		}
	}
	return args, answers
}

func readAnswer(common request, verdict, line string) answer {
	a := answer{request: common, verdict: verdict}
	line, a.known = strings.CutPrefix(line, "known: ")
	line, a.status, _ = strings.Cut(line, " => ")
	line, from, stated := strings.Cut(line, " <= ")
	before, rest, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), "«")
	marked, after, _ := strings.Cut(rest, "»")
	a.Answer, a.start, a.end = before+marked+after, len(before), len(before)+len(marked)
	if stated {
		a.Claims = []claims.Claim{{Text: marked, From: from}}
	}
	return a
}
