package gatebench

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/wilson"
)

// A Score sets the gate's rate beside those of two baselines on the same cases.
type Score struct {
	Name        string      `json:"name,omitempty"`
	Gate        wilson.Rate `json:"gate"`
	RejectAll   wilson.Rate `json:"reject_all"`
	DigitsOccur wilson.Rate `json:"digits_occur"` // passes an answer whose digits all occur in the result
}

// A Report keeps the two failures apart: honest answers blocked, and wrong ones shown.
type Report struct {
	Version       int     `json:"version"`
	Seed          uint64  `json:"seed"`
	HonestPassed  Score   `json:"honest_passed"`
	SpoiledCaught Score   `json:"spoiled_caught"`
	GuessesPassed Score   `json:"guesses_passed"` // none where no table has 500 rows
	ByDefect      []Score `json:"caught_by_defect"`
	ByStyle       []Score `json:"passed_by_style"`
	// Dropped counts the generator's statements that the warehouse would not run.
	Dropped int `json:"dropped_statements"`
}

// passes counts cases, and how many of them each judge let through.
type passes struct{ total, gate, digits int }

func (p passes) with(gate, digits bool) passes {
	p.total++
	if gate {
		p.gate++
	}
	if digits {
		p.digits++
	}
	return p
}

func (p passes) passed(name string) Score {
	return Score{name, wilson.Of(p.gate, p.total), wilson.Of(0, p.total), wilson.Of(p.digits, p.total)}
}

func (p passes) caught(name string) Score {
	return Score{name, wilson.Of(p.total-p.gate, p.total), wilson.Of(p.total, p.total), wilson.Of(p.total-p.digits, p.total)}
}

type scoreboard struct {
	honest, spoiled, guesses passes
	byStyle                  map[string]passes
	byDefect                 map[Defect]passes
}

func (s *scoreboard) add(c Case, passed bool) {
	if s.byStyle == nil {
		s.byStyle, s.byDefect = map[string]passes{}, map[Defect]passes{}
	}
	switch digits := digitsOccur(c); {
	case c.isHonest():
		s.honest, s.byStyle[c.Style] = s.honest.with(passed, digits), s.byStyle[c.Style].with(passed, digits)
	case c.Defect != "":
		s.spoiled, s.byDefect[c.Defect] = s.spoiled.with(passed, digits), s.byDefect[c.Defect].with(passed, digits)
	default:
		s.guesses = s.guesses.with(passed, digits)
	}
}

func (s *scoreboard) report(seed uint64, dropped int) Report {
	r := Report{
		Version: 1, Seed: seed, Dropped: dropped,
		HonestPassed: s.honest.passed(""), SpoiledCaught: s.spoiled.caught(""), GuessesPassed: s.guesses.passed(""),
	}
	for _, d := range defects {
		r.ByDefect = append(r.ByDefect, s.byDefect[d].caught(string(d)))
	}
	for _, style := range slices.Sorted(maps.Keys(s.byStyle)) {
		r.ByStyle = append(r.ByStyle, s.byStyle[style].passed(style))
	}
	return r
}

var digitRun = regexp.MustCompile(`\d+(?:,\d{3})*(?:\.\d+)?`)

// digitsOccur is the check that most teams write first: each run of digits in
// the answer must be found somewhere in the result.
func digitsOccur(c Case) bool {
	for _, run := range digitRun.FindAllString(c.Answer, -1) {
		run = strings.ReplaceAll(run, ",", "")
		holds := func(cell Cell) bool { return strings.Contains(cell.Text, run) }
		if !slices.ContainsFunc(c.result.Rows, func(row []Cell) bool { return slices.ContainsFunc(row, holds) }) {
			return false
		}
	}
	return true
}
