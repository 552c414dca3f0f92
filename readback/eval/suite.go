package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/readback/floor"
	"github.com/readbackgo/readback-go/readback/internal/semantic"
)

const (
	floorName   = "floor"
	floorRemark = "The floor uses no model. It shares its measures with the truth of drawn questions, so its score is no independent test of them."

	// maxOpeningFailures is how many questions an agent may fail from the start
	// before the fault is taken to be its address or key.
	maxOpeningFailures = 3
)

// A Suite asks questions of one warehouse. It is safe for parallel use.
type Suite struct {
	gate *readback.Gate
	// truth allows free SQL, whatever the agents may do.
	truth   *readback.Gate
	catalog *semantic.Catalog
	terms   []string
}

// New makes a suite from the configuration of the gate that the agents will work
// behind. Truth comes from its default warehouse. Its OnAnswer is not called, so
// that an evaluation stays out of the answer log.
func New(config readback.Config) (*Suite, error) {
	s := &Suite{}
	observe := config.OnEvent
	config.OnAnswer = nil
	config.OnEvent = func(ctx context.Context, e readback.Event) context.Context {
		if t, ok := ctx.Value(trialKey{}).(*trial); ok {
			t.count(e)
		}
		if observe == nil {
			return nil
		}
		return observe(ctx, e)
	}
	var err error
	if s.gate, err = readback.New(config); err != nil {
		return nil, err
	}
	config.OnEvent, config.MeasuresOnly = nil, false
	if s.truth, err = readback.New(config); err != nil {
		return nil, err
	}
	turn, err := s.truth.Begin(context.Background(), readback.Request{}) // it does no I/O
	if err != nil {
		return nil, err
	}
	if len(turn.Warehouses()) == 0 {
		return nil, fmt.Errorf("%w: an evaluation needs a warehouse", readback.ErrConfig)
	}
	s.catalog = (*semantic.Warehouse)(turn.Warehouses()[0]).Catalog()
	for _, d := range s.catalog.Definitions() {
		s.terms = append(s.terms, d.Term)
	}
	return s, nil
}

// A Contender is an agent to score, with the name of its row.
type Contender struct {
	Name  string
	Agent readback.Agent
}

// Options adjust a run. With none, it scores the floor alone.
type Options struct {
	// Agents get a row each, after the floor's.
	Agents []Contender
	// Tools are the host's own, as in [readback.Request].
	Tools []readback.Tool
	// Progress, if set, is called after each answer.
	Progress func(agent string, done, total int)
}

// Run puts each question to the floor and then to each agent, one at a time.
//
// An agent's error is the verdict [Failed]. The run itself fails if the context
// ends, the warehouse is unavailable, a [Replay] misses, or an agent fails each
// of its first three questions.
func (s *Suite) Run(ctx context.Context, questions []Question, options Options) (Scorecard, error) {
	if len(questions) == 0 {
		return Scorecard{}, fmt.Errorf("%w: there are none", ErrQuestions)
	}
	for i, q := range questions {
		if err := q.validate(); err != nil {
			return Scorecard{}, fmt.Errorf("%w: question %d: %w", ErrQuestions, i+1, err)
		}
	}
	if slices.ContainsFunc(options.Agents, func(c Contender) bool { return c.Name == "" || c.Agent == nil }) {
		return Scorecard{}, fmt.Errorf("%w: each contender needs a name and an agent", readback.ErrConfig)
	}
	card := Scorecard{Version: scorecardVersion}
	for _, c := range append([]Contender{{floorName, floor.Agent}}, options.Agents...) {
		results, err := s.askAll(ctx, c, questions, options)
		if err != nil {
			return Scorecard{}, fmt.Errorf("%s: %w", c.Name, err)
		}
		card.Rows = append(card.Rows, summarize(c.Name, results))
	}
	card.Rows[0].Remark = floorRemark
	return card, nil
}

func (s *Suite) askAll(ctx context.Context, c Contender, questions []Question, options Options) ([]Result, error) {
	var results []Result
	failures := 0
	for i, q := range questions {
		result, err := s.ask(ctx, c.Agent, q, options.Tools)
		if err != nil {
			return nil, fmt.Errorf("question %d: %w", i+1, err)
		}
		if result.Verdict == Failed {
			failures++
		}
		if allFailed := failures == i+1; allFailed && failures == maxOpeningFailures {
			return nil, fmt.Errorf("it failed each of the first %d questions: %s", failures, result.Error)
		}
		results = append(results, result)
		if options.Progress != nil {
			options.Progress(c.Name, i+1, len(questions))
		}
	}
	return results, nil
}
