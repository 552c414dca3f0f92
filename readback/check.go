package readback

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/judge"
)

const maxDraftBytes = 1 << 20

// A Claim says where a number comes from, as in {"$2.05M", "r1[0].won"}.
type Claim = claims.Claim

// A Draft is an answer that has not been checked.
type Draft struct {
	// Text is in the request's [Format], and at most 1 MiB. It may cite a formula after a figure, as in
	// 74%{=r1[0].won / r1[0].deals}, and mark a proposal with {?}. No rendering shows the braces.
	Text string
	// Claims are optional: the gate infers one for each number that has none.
	// A stated claim that fails is not rescued by inference.
	Claims []Claim
	// Author names the model or planner that wrote it, for [Answer.Author].
	Author string
	// Abstain says that the text declines to answer. It is checked all the same.
	Abstain bool
}

// Check judges each number of a draft against the turn's evidence, and reads
// back each result that one cites.
//
// A draft that fails is a Report, not an error. So is a read-back that the
// warehouse or the context cuts short: its numbers are [Unavailable]. Check
// does not call [Config.OnAnswer]; [Turn.Finish] does.
func (t *Turn) Check(ctx context.Context, draft Draft) (Report, error) {
	if !t.begun() {
		return Report{}, errNoTurn
	}
	return t.newVerifier().check(ctx, draft), nil
}

// A verifier judges a draft, or the growing text of a stream. It reads each
// result again at most once. It is for one goroutine at a time.
type verifier struct {
	turn    *Turn
	entries []*entry
	judge   *judge.Judge
	rereads map[int]reread
	prober  *prober
}

type reread struct {
	fresh *judge.Fresh
	at    time.Time
	err   error
}

func (t *Turn) newVerifier() *verifier { return &verifier{turn: t, rereads: map[int]reread{}} }

// check is judge as an observed step.
func (k *verifier) check(ctx context.Context, draft Draft) Report {
	ctx, step := k.turn.start(ctx, Event{Kind: CheckEvent})
	report := k.report(ctx, draft)
	if step.hook != nil {
		step.Stamp, step.Statuses = report.Stamp(), map[Status]int{}
		for _, f := range report.c.findings {
			step.Statuses[f.Status]++
		}
	}
	step.end(ctx, nil)
	return report
}

func (k *verifier) report(ctx context.Context, draft Draft) Report {
	k.catchUp()
	c := &reportData{turn: k.turn, draft: draft, entries: k.entries, readAgain: map[int]time.Time{}}
	if len(draft.Text) > maxDraftBytes {
		c.problem = "it is longer than 1 MiB"
		return Report{c}
	}
	k.prober.ctx = ctx
	answer, err := c.read(draft)
	if err == nil {
		c.findings, err = k.judge.Check(ctx, answer)
	}
	if err != nil {
		c.findings, c.problem = nil, err.Error()
	} else if c.data != nil {
		c.findings = c.data.Findings(c.findings)
	}
	c.rejectForgedMarks()
	c.blameChanges()
	for i, again := range k.rereads {
		if again.fresh != nil {
			c.readAgain[i] = again.at
		}
	}
	return Report{c}
}

// catchUp makes a judge for the results gathered so far.
func (k *verifier) catchUp() {
	entries := k.turn.snapshot()
	if k.judge != nil && len(entries) == len(k.entries) {
		return
	}
	t := k.turn
	k.entries, k.prober = entries, &prober{turn: t, entries: entries}
	turn := judge.Turn{
		Setting:  evidence.Setting{Locale: t.policy.locale, Calendar: t.calendar, Aliases: k.aliases, Warehouse: k.prober},
		Question: t.question, Strict: t.policy.Strict, Allowed: t.allows, Reread: k.reread,
	}
	for _, e := range entries {
		turn.Results = append(turn.Results, e.judged)
	}
	k.judge = judge.New(turn)
}

func (k *verifier) reread(ctx context.Context, result int) (*judge.Fresh, error) {
	e := k.entries[result]
	if e.again == nil || !k.turn.policy.readsAgain(e) {
		return nil, nil
	}
	again, done := k.rereads[result]
	if !done {
		again = k.turn.readAgain(ctx, e)
		k.rereads[result] = again
	}
	return again.fresh, again.err
}

func (t *Turn) readAgain(ctx context.Context, e *entry) reread {
	if err := ctx.Err(); err != nil {
		return reread{err: err}
	}
	read, err := e.again(ctx, t)
	switch {
	case err != nil:
		return reread{err: t.redactError(err)}
	case len(read.rows) > 0 && !slices.Equal(read.columns, e.read.columns):
		return reread{err: errors.New("its columns have changed")}
	}
	return reread{fresh: &judge.Fresh{Rows: t.redactFresh(e, read), Cut: read.cut}, at: read.at}
}

// claimsFor adds to a draft's claims those that were stated through the readback tool.
func (t *Turn) claimsFor(draft Draft) []Claim {
	t.mu.Lock()
	stated := slices.Clone(t.stated)
	t.mu.Unlock()
	stated = slices.DeleteFunc(stated, func(c Claim) bool {
		return slices.ContainsFunc(draft.Claims, func(own Claim) bool { return own.Text == c.Text })
	})
	stated = append(stated, draft.Claims...)
	for i, c := range stated {
		stated[i].From = t.marks.String(c.From)
	}
	return stated
}

// blameChanges calls a number stale, not wrong, if its result was replayed and had changed.
func (c *reportData) blameChanges() {
	for i, f := range c.findings {
		if f.Status == judge.Disagree && slices.ContainsFunc(f.Results, func(r int) bool { return c.entries[r].Changed }) {
			c.findings[i].Status = judge.Stale
			c.findings[i].Reason = strings.TrimSuffix(f.Reason, ".") + "; the data has changed since it was first read"
		}
	}
}

// aliases returns the other names of a value in a result: the catalog's, and a numbered weekday's.
func (k *verifier) aliases(value string) []string {
	names := k.prober.turn.aliases(value)
	for _, e := range k.prober.entries {
		for _, codes := range e.weekdays {
			if weekday, ok := codes[value]; ok {
				names = appendNew(names, weekday.String())
			}
		}
	}
	return names
}
