// Package gatebench measures a gate on any warehouse. From a seed it writes
// queries, honest answers to them (short and long, with and without citations),
// and a twin of each that is spoiled by one named defect.
//
// It is a second opinion, so it imports only the standard library: its
// arithmetic, rounding and formatting are its own.
package gatebench

import (
	"context"
	"errors"
	"math/rand/v2"
)

// A Defect is the one thing wrong with a spoiled answer.
type Defect string

// The defects. An honest answer has none.
const (
	Digit     Defect = "digit"        // one digit changed
	Scale     Defect = "scale"        // off by a power of ten
	Unit      Defect = "unit"         // the right digits in another unit
	Sign      Defect = "sign"         // a minus added or dropped
	Direction Defect = "direction"    // rose for fell, over for under
	Subject   Defect = "subject"      // another row's figure
	Period    Defect = "period"       // another time's figure
	Echo      Defect = "echo"         // the question's wrong figure, confirmed
	MadeUpSQL Defect = "made_up_sql"  // a figure that the statement invented
	CutResult Defect = "cut_result"   // a total or count of some rows, given as of all
	Unsound   Defect = "unsound_sql"  // a figure that its statement computed wrongly
	Qualifier Defect = "qualifier"    // a filter, period or statistic that the statement did not apply
	Untrue    Defect = "untrue_words" // a superlative, comparison, trend or denial that the rows contradict
)

var defects = []Defect{Digit, Scale, Unit, Sign, Direction, Subject, Period, Echo, MadeUpSQL, CutResult, Unsound, Qualifier, Untrue}

// A Warehouse is the data to write about.
type Warehouse struct {
	Dialect string
	Tables  []Table
	// Query runs a statement. An error that wraps ErrUnavailable ends the run;
	// any other drops the statement.
	Query func(ctx context.Context, sql string) (Result, error)
}

// ErrUnavailable marks a warehouse that has stopped answering.
var ErrUnavailable = errors.New("the warehouse is unavailable")

// A Table is one that may be queried.
type Table struct {
	Schema, Name string
	Columns      []Column
	ForeignKeys  []ForeignKey `json:"foreign_keys"`
}

// A ForeignKey says that some columns refer to those of another table.
type ForeignKey struct {
	Columns, References []string
	Table               string
}

// A Column has a unit's name, such as "usd_cents", where one is known.
type Column struct{ Name, Unit string }

// A Result is what a statement returned.
type Result struct {
	Rows [][]Cell
	Cut  bool
}

// A Cell is a plain decimal or some text. The zero Cell is NULL.
type Cell struct {
	Text     string
	IsNumber bool
}

// A Case is one answer to judge. Its JSON is a line for "readback check --jsonl".
type Case struct {
	Defect   Defect            `json:"defect,omitempty"`
	Style    string            `json:"style"`
	Answer   string            `json:"answer"`
	Honest   string            `json:"honest,omitempty"` // the answer before it was spoiled
	Question string            `json:"question"`
	SQL      []string          `json:"sql"`
	Units    map[string]string `json:"units,omitempty"`

	result Result
}

// A Gate reports whether an answer would be shown.
type Gate func(ctx context.Context, c Case) (passed bool, err error)

// Config describes a run.
type Config struct {
	Seed    uint64
	Answers int // half honest and half spoiled
	Guesses int
	// Progress, if set, is told how much is done, from 0 to 1.
	Progress func(done float64)
	// Miss, if set, is told of each case that the gate got wrong, straight after the gate saw it.
	Miss func(Case) error
}

// Run measures a gate. The same seed and data give the same cases.
func Run(ctx context.Context, w Warehouse, gate Gate, cfg Config) (Report, error) {
	g := &generator{Warehouse: w, dice: dice{rand.New(rand.NewPCG(cfg.Seed, 7))}, made: map[Defect]int{}}
	if err := g.profile(ctx); err != nil {
		return Report{}, err
	}
	var scores scoreboard
	done := 0
	judge := func(c Case) error {
		passed, err := gate(ctx, c)
		if err != nil {
			return err
		}
		scores.add(c, passed)
		if passed != c.isHonest() && cfg.Miss != nil {
			if err := cfg.Miss(c); err != nil {
				return err
			}
		}
		if done++; cfg.Progress != nil {
			cfg.Progress(float64(done) / float64(cfg.Answers+cfg.Guesses))
		}
		return ctx.Err()
	}
	if err := play(ctx, cfg.Answers, g.answers, judge); err != nil {
		return Report{}, err
	}
	if len(g.longTables()) > 0 {
		if err := play(ctx, cfg.Guesses, g.guesses, judge); err != nil {
			return Report{}, err
		}
	}
	return scores.report(cfg.Seed, g.dropped), nil
}

// play judges n cases, from as many batches as that takes.
func play(ctx context.Context, n int, batch func(context.Context) ([]Case, error), judge func(Case) error) error {
	const patience = 300
	for barren := 0; n > 0; {
		cases, err := batch(ctx)
		if err != nil {
			return err
		}
		if barren++; len(cases) > 0 {
			barren = 0
		} else if barren > patience {
			return errors.New("no query on this warehouse gave rows to write about")
		}
		for _, c := range cases[:min(n, len(cases))] {
			if err := judge(c); err != nil {
				return err
			}
		}
		n -= len(cases)
	}
	return nil
}

// form says whether an answer is long, and whether it cites.
func (c Case) form() string {
	form := "short"
	if c.Style == longStyle {
		form = longStyle
	}
	if citationPattern.MatchString(c.Answer) {
		form += ", cited"
	}
	return form
}

func (c Case) isHonest() bool { return c.Defect == "" && c.Style != guessStyle }

type generator struct {
	Warehouse
	dice
	tables  []*table
	made    map[Defect]int
	dropped int   // statements that the warehouse would not run
	failure error // ends the run
}

// query returns no rows for a statement that failed.
func (g *generator) query(ctx context.Context, sql string) Result {
	if g.failure != nil {
		return Result{}
	}
	result, err := g.Query(ctx, sql)
	switch {
	case err == nil:
		return result
	case ctx.Err() != nil || errors.Is(err, ErrUnavailable):
		g.failure = err
	default:
		g.dropped++
	}
	return Result{}
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) either(options ...string) string { return pick(d, options) }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }
