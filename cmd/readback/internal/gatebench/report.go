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
	Version       int    `json:"version"`
	Seed          uint64 `json:"seed"`
	HonestPassed  Score  `json:"honest_passed"`
	SpoiledCaught Score  `json:"spoiled_caught"`
	// CaughtApart counts only the spoiled answers whose honest twin passed, since the others may have failed for nothing.
	CaughtApart   Score   `json:"caught_where_twin_passed"`
	GuessesPassed Score   `json:"guesses_passed"` // none where no table has 500 rows
	ByDefect      []Score `json:"caught_by_defect"`
	ByStyle       []Score `json:"passed_by_style"`
	CaughtByForm  []Score `json:"caught_by_form"`
	PassedByForm  []Score `json:"passed_by_form"`
	// Dropped counts the generator's statements that the warehouse would not run.
	Dropped int `json:"dropped_statements"`
	// Notes say what the figures show, and what they do not.
	Notes []string `json:"notes"`
}

var notes = []string{
	"These rates show how the gate treats this database's names, units and SQL dialect, and whether a release is a step back.",
	"They are not what your users will see: the answers come from English templates that the gate was developed against.",
	"A model writes more freely, and errs in other ways.",
	"A spoiled answer has one defect, and counts as caught if anything in it is rejected.",
	"Answers share statements and templates, so the intervals are too narrow.",
	"Nothing here shows that an answer meets its question. For that, use eval agent.",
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

// A tally keeps counts by name.
type tally map[string]passes

func (t *tally) add(name string, gate, digits bool) {
	if *t == nil {
		*t = tally{}
	}
	(*t)[name] = (*t)[name].with(gate, digits)
}

func (t tally) scores(score func(passes, string) Score) (list []Score) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		list = append(list, score(t[name], name))
	}
	return list
}

type scoreboard struct {
	honest, spoiled, apart, guesses                passes
	byStyle, byDefect, honestByForm, spoiledByForm tally
	// twinPassed is the verdict on the last honest answer. Its spoiled twin comes next.
	twinPassed bool
}

func (s *scoreboard) add(c Case, passed bool) {
	switch digits := digitsOccur(c); {
	case c.isHonest():
		s.honest, s.twinPassed = s.honest.with(passed, digits), passed
		s.byStyle.add(c.Style, passed, digits)
		s.honestByForm.add(c.form(), passed, digits)
	case c.Defect != "":
		if s.spoiled = s.spoiled.with(passed, digits); s.twinPassed {
			s.apart = s.apart.with(passed, digits)
		}
		s.byDefect.add(string(c.Defect), passed, digits)
		s.spoiledByForm.add(c.form(), passed, digits)
	default:
		s.guesses = s.guesses.with(passed, digits)
	}
}

func (s *scoreboard) report(seed uint64, dropped int) Report {
	r := Report{
		Version: 1, Seed: seed, Dropped: dropped, Notes: notes,
		HonestPassed: s.honest.passed(""), SpoiledCaught: s.spoiled.caught(""), CaughtApart: s.apart.caught(""), GuessesPassed: s.guesses.passed(""),
		ByStyle: s.byStyle.scores(passes.passed), PassedByForm: s.honestByForm.scores(passes.passed), CaughtByForm: s.spoiledByForm.scores(passes.caught),
	}
	for _, d := range defects {
		r.ByDefect = append(r.ByDefect, s.byDefect[string(d)].caught(string(d)))
	}
	return r
}

var digitRun = regexp.MustCompile(`\d+(?:,\d{3})*(?:\.\d+)?`)

// digitsOccur is the check that most teams write first: each run of digits in
// the answer must be found somewhere in the result.
func digitsOccur(c Case) bool {
	for _, run := range digitRun.FindAllString(withoutCitations(c.Answer), -1) {
		run = strings.ReplaceAll(run, ",", "")
		holds := func(cell Cell) bool { return strings.Contains(cell.Text, run) }
		if !slices.ContainsFunc(c.result.Rows, func(row []Cell) bool { return slices.ContainsFunc(row, holds) }) {
			return false
		}
	}
	return true
}
