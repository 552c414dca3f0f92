package readback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/render"
)

// The library's own sentences. None holds a number.
const (
	libraryAuthor       = "readback"
	refusedSentence     = "I could not verify the figures for this answer, so I am not showing it."
	unavailableSentence = "I could not reach the data to verify this answer. Please try again."
	noValueSentence     = "The data holds no value that answers this question, so I cannot say."
	heldSentence        = "This needs a query that must be approved before it runs."
	choiceSentence      = "That name has several matches in the data. Which do you mean?"
)

// An Agent is the host's own loop: it calls a model with the attempt's prompt
// and tools until the model writes an answer. After a rejection it is called
// again, with feedback. An error passes the turn to the next agent.
type Agent func(context.Context, Attempt) (Draft, error)

// An Attempt is all that an agent needs to write one draft.
type Attempt struct {
	// System is a short system prompt that explains the tools and the check.
	System string
	// Question is redacted. Send this one to the model, not the request's.
	Question string
	// History is the conversation before the question, oldest first: see
	// [Request.Earlier]. It is at most 20 exchanges and 64 KiB.
	History []Exchange
	// Number counts this agent's attempts from 1. From the second, Rejected is
	// its last draft and Feedback says what to mend in it.
	Number             int
	Rejected, Feedback string
	Tools              Tools
	// Turn is for agents that query in Go, without a model's tool calls.
	Turn *Turn
	// Stream takes the model's text as it arrives, between tool calls too.
	// Under [Turn.Stream] it is released as it passes, and otherwise dropped.
	Stream io.Writer
}

// Answer calls an agent, checks its draft, and after a rejection calls it again
// with feedback. If the agent fails, or its drafts do, the next one is tried.
// A statement that [Config.Approve] holds ends the turn as [NeedsApproval].
//
// What is wrong with a draft is an [Outcome]. It is an error if no agent gave a
// draft at all, if the context ends, or if [Config.OnAnswer] fails.
func (t *Turn) Answer(ctx context.Context, agents ...Agent) (Answer, error) {
	return t.answer(ctx, agents, nil)
}

// Finish makes the answer from a report of this turn, and passes it to
// [Config.OnAnswer]. It is the last step for a host that runs its own repairs.
func (t *Turn) Finish(ctx context.Context, report Report) (Answer, error) {
	if !t.begun() || report.c == nil || report.c.turn.turnState != t.turnState {
		return Answer{}, fmt.Errorf("%w: the report is not of this turn", ErrConfig)
	}
	if t.isHeld() {
		return t.deliver(ctx, t.heldAnswer([]Report{report}))
	}
	last := try{report: report, number: 1, agent: 1}
	return t.deliver(ctx, t.conclude(last, []Report{report}))
}

func (t *Turn) answer(ctx context.Context, agents []Agent, out *outlet) (answer Answer, err error) {
	if !t.begun() {
		return Answer{}, errNoTurn
	}
	if len(agents) == 0 || slices.ContainsFunc(agents, func(a Agent) bool { return a == nil }) {
		return Answer{}, fmt.Errorf("%w: an agent is needed, and none may be nil", ErrConfig)
	}
	ctx, step := t.start(ctx, Event{Kind: TurnEvent})
	defer func() {
		step.Name, step.Outcome, step.Stamp = answer.author, answer.outcome, answer.Stamp()
		step.end(ctx, err)
	}()

	l := loop{turn: t, out: out}
	for i, agent := range agents {
		if t.isHeld() || l.consult(ctx, i+1, agent) || ctx.Err() != nil {
			break
		}
	}
	switch {
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case t.isHeld():
		return t.deliver(ctx, t.heldAnswer(l.reports))
	case l.reports == nil:
		return Answer{}, errors.Join(l.failures...)
	}
	return t.deliver(ctx, t.conclude(l.last, l.reports))
}

// A loop is the state of one call of [Turn.Answer].
type loop struct {
	turn     *Turn
	out      *outlet
	reports  []Report
	last     try
	failures []error
}

// A try is one draft of one agent.
type try struct {
	report        Report
	agent, number int
	// since is how many results there were before the agent began.
	since int
}

func (y try) foundNoValue() bool { return onlyUnverifiable(y.report.c.entries[y.since:]) }

// consult gives an agent its attempts, and reports whether that settled the turn.
func (l *loop) consult(ctx context.Context, position int, agent Agent) bool {
	t := l.turn
	since := t.handOver(position)
	attempt := Attempt{System: t.System() + t.decisionsPrompt(), Question: t.question, Turn: t}
	attempt.History = t.history()
	for attempt.Number = 1; attempt.Number <= 1+t.gate.repairs; attempt.Number++ {
		report, err := l.attempt(ctx, agent, attempt, since)
		if err != nil {
			l.failures = append(l.failures, t.redactError(fmt.Errorf("agent %d: %w", position, err)))
			return false
		}
		l.reports, l.last = append(l.reports, report), try{report, position, attempt.Number, since}
		if report.Passed() || t.policy.Mode == Observe || l.last.foundNoValue() {
			return true
		}
		if ctx.Err() != nil || report.onlyUnavailable() {
			return false // no wording can mend that
		}
		attempt.Rejected, attempt.Feedback = report.c.text.text, report.Feedback()
	}
	return false
}

// handOver clears what the last agent left, but not its evidence. It returns
// how many results are not the new agent's concern.
func (t *Turn) handOver(position int) int {
	if position == 1 {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls, t.stated, t.choices = 0, nil, nil
	return len(t.entries)
}

func (l *loop) attempt(ctx context.Context, agent Agent, attempt Attempt, since int) (Report, error) {
	verifier := l.turn.newVerifier()
	attempt.Tools, attempt.Stream = l.turn.Tools(), io.Discard
	agentCtx := ctx
	if l.out != nil {
		s := l.out.openDraft(ctx, verifier, since)
		attempt.Tools, attempt.Stream = s.watch(attempt.Tools), s
		agentCtx = context.WithValue(ctx, watcherKey{}, s)
	}
	agentCtx, step := l.turn.start(agentCtx, Event{Kind: AttemptEvent, Attempt: attempt.Number})
	draft, err := agent(agentCtx, attempt)
	step.Name = draft.Author
	step.end(agentCtx, err)
	if l.out != nil {
		l.out.closeDraft()
	}
	if l.turn.isHeld() { // whatever the agent made of it
		return Report{}, ErrHeld
	}
	if err != nil {
		return Report{}, err
	}
	report := verifier.check(ctx, draft)
	if report.c.problem == "" && strings.TrimSpace(render.Show(draft.Text).Text) == "" {
		report.c.problem = "it is empty"
	}
	if l.out != nil {
		l.out.sendRejection(report)
	}
	return report, nil
}

func (r Report) onlyUnavailable() bool {
	mendable := func(f judge.Finding) bool { return fails(f) && f.Status != judge.Unavailable }
	return !r.Passed() && r.c.problem == "" && !slices.ContainsFunc(r.c.findings, mendable)
}

// conclude decides what the reader gets of the last draft.
func (t *Turn) conclude(last try, reports []Report) Answer {
	report, mode := last.report, t.policy.Mode
	a := Answer{turn: t, reports: reports}
	choices := withQuestions(t.question, t.openChoices())
	cites := slices.ContainsFunc(report.c.findings, func(f judge.Finding) bool { return f.Status == judge.Agree })
	switch passed := report.Passed(); {
	case mode == Observe && !passed:
		a.outcome = Observed
	case len(choices) > 0 && passed && !cites:
		a.outcome, a.choices = NeedsChoice, choices
	case len(choices) > 0 && !passed:
		a.outcome, a.choices, a.sentence = NeedsChoice, choices, choiceSentence
	case passed && report.c.draft.Abstain:
		a.outcome = Abstained
	case last.foundNoValue() && mode != Observe:
		a.outcome, a.sentence = Abstained, noValueSentence
	case passed && last.foundNoValue():
		a.outcome = Abstained
	case passed && last.number > 1:
		a.outcome = Repaired
	case passed:
		a.outcome = Verified
	case mode == Withhold && report.c.problem == "":
		a.outcome = Withheld
	case report.onlyUnavailable():
		a.outcome, a.sentence = Refused, unavailableSentence
	default:
		a.outcome, a.sentence = Refused, refusedSentence
	}
	if a.author = libraryAuthor; a.sentence == "" {
		a.shown, a.author = report, cmp.Or(report.c.draft.Author, fmt.Sprint("agent ", last.agent))
	}
	return a
}

func (t *Turn) heldAnswer(reports []Report) Answer {
	return Answer{turn: t, reports: reports, outcome: NeedsApproval, sentence: heldSentence, author: libraryAuthor}
}

func (t *Turn) deliver(ctx context.Context, answer Answer) (Answer, error) {
	t.keepAnswer(answer) // first, since OnAnswer may save the turn
	if t.gate.onAnswer != nil {
		if err := t.gate.onAnswer(ctx, answer); err != nil {
			t.keepAnswer(Answer{})
			return Answer{}, fmt.Errorf("readback: recording the answer: %w", err)
		}
	}
	return answer, nil
}
