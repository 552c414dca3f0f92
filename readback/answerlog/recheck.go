package answerlog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readbackgo/readback-go/readback"
	"github.com/readbackgo/readback-go/redact"
)

// maxResults bounds the result ids that a stored entry may name.
const maxResults = 1 << 16

// A Verdict says whether a stored answer is still true.
type Verdict string

// The verdicts.
const (
	// Holds: every figure, statement and quoted text agrees with today's data.
	Holds Verdict = "holds"
	// Fails: one of them no longer does.
	Fails Verdict = "fails"
	// Unchecked: none fails, but the evidence for some could not be read again. Or there are none, and the rows have changed.
	Unchecked Verdict = "unchecked"
	// NoFigures: the answer had nothing to check, as when it was refused.
	NoFigures Verdict = "no_figures"
)

// A Recheck is a stored answer, judged against today's data.
type Recheck struct {
	Verdict Verdict `json:"verdict"`
	// Findings has each number and statement of the text. One that agreed is judged anew, and any
	// other keeps the status that it had. Last, and with no place, come quoted texts that the rows have lost.
	Findings []readback.Finding `json:"findings"`
	// Changed lists the results whose rows are not as they were, whether or not that matters to the answer.
	Changed []string `json:"changed,omitempty"`
	// HTML is the text as [readback.Report.HTML] writes it, less its assumptions.
	// Each mark's data-finding is an index into Findings. Failing numbers are shown.
	HTML string `json:"-"`
	// Results are today's rows, under the ids that the receipts use.
	Results []readback.Result `json:"-"`
}

// Recheck runs an entry's statements again through the gate's guard, and judges
// its figures, statements and quoted text against the rows that they give today. It records nothing.
//
// The viewer must be the entry's own, or the error is [readback.ErrOtherViewer].
// A figure is [readback.Unavailable] if it rests on the host's own evidence, on
// a statement that held an identifier or now fails, or on another row scope.
func (e Entry) Recheck(ctx context.Context, gate *readback.Gate, viewer readback.Viewer) (Recheck, error) {
	if !e.IsFor(viewer) {
		return Recheck{}, readback.ErrOtherViewer
	}
	// The observing mode renders a text that fails, and does not read a second time.
	policy := readback.Policy{Mode: readback.Observe, Locale: e.Locale}
	calendar := e.Calendar // "last month" is the one before the answer was given
	if calendar.Now.IsZero() {
		calendar.Now = e.At
	}
	turn, err := gate.Begin(ctx, readback.Request{
		ID: e.RequestID, Question: e.Question, Viewer: viewer, Policy: &policy, Calendar: calendar, Format: e.Format, Skip: e.Skip,
	})
	if err != nil {
		return Recheck{}, err
	}
	r := rechecker{entry: e, turn: turn, missing: map[string]error{}}
	if err := r.gather(ctx); err != nil {
		return Recheck{}, err
	}
	check, err := r.judge(ctx, e.claims())
	if err != nil || check.Verdict != Fails {
		return check, err
	}
	// A stored claim counts rows in the order of its day. Inference finds a row that has only moved.
	if inferred, err := r.judge(ctx, nil); err != nil || failures(inferred) < failures(check) {
		return inferred, err
	}
	return check, nil
}

func failures(c Recheck) int {
	return len(slices.DeleteFunc(slices.Clone(c.Findings), readback.Finding.OK))
}

// Draft is the answer's text as its author wrote it: redacted, and without the
// list of assumptions that the gate added.
func (a Answer) Draft() string {
	return strings.TrimSuffix(a.Text, "\n\nAssumptions:\n- "+strings.Join(a.Assumptions, "\n- "))
}

func (a Answer) claims() []readback.Claim {
	var claims []readback.Claim
	for _, f := range a.Findings {
		if f.Kind != readback.StatementKind && f.Receipt != nil && f.Receipt.From != "" {
			claims = append(claims, readback.Claim{Text: f.Text, From: f.Receipt.From})
		}
	}
	return claims
}

type rechecker struct {
	entry   Entry
	turn    *readback.Turn
	results []readback.Result
	changed []string
	// missing says why a result could not be read again, by id.
	missing map[string]error
}

// gather gives each result the id that it had, with an empty table for each that is missing.
func (r *rechecker) gather(ctx context.Context) error {
	gathered := 0
	for _, stored := range r.entry.Results {
		position, err := strconv.Atoi(strings.TrimPrefix(stored.ID, "r"))
		if err != nil || position <= gathered || position > maxResults {
			return fmt.Errorf("%w: %.32s", ErrDamaged, r.entry.Key)
		}
		for ; gathered < position-1; gathered++ {
			if _, err := r.turn.Record(readback.Evidence{Columns: []string{"missing"}, Rows: [][]any{}}); err != nil {
				return err
			}
		}
		result, err := r.replay(ctx, stored.Recipe)
		if err != nil {
			r.missing[stored.ID] = err
			continue
		}
		gathered++
		if r.entry.hadOtherScope(result) {
			r.missing[stored.ID] = errors.New("this catalog gives the viewer another row scope")
			continue
		}
		r.results = append(r.results, result)
		if result.Changed {
			r.changed = append(r.changed, stored.ID)
		}
	}
	return ctx.Err()
}

func (r *rechecker) replay(ctx context.Context, recipe readback.Recipe) (readback.Result, error) {
	if recipe.Kind == readback.HostSource {
		return readback.Result{}, errors.New("it was the host's own evidence")
	}
	if len(redact.Marks(fmt.Sprint(recipe.SQL, recipe.Args, string(recipe.Arguments)))) > 0 {
		return readback.Result{}, errors.New("its statement held an identifier, which is not stored")
	}
	return r.turn.Replay(ctx, recipe)
}

func (r *rechecker) judge(ctx context.Context, claims []readback.Claim) (Recheck, error) {
	report, err := r.turn.Check(ctx, readback.Draft{Text: r.entry.Draft(), Claims: claims})
	if err = errors.Join(err, ctx.Err()); err != nil {
		return Recheck{}, err
	}
	check := Recheck{Findings: report.Findings(), HTML: report.HTML(), Results: r.results, Changed: r.changed}
	statuses := r.newStatements(check.Findings)
	for _, then := range r.entry.Findings {
		i := slices.IndexFunc(check.Findings, func(f readback.Finding) bool { return overlap(f, then.Shown) })
		switch {
		case then.Receipt != nil && i < 0:
			statuses = append(statuses, readback.Unavailable)
		case then.Receipt != nil:
			check.Findings[i] = r.today(then, check.Findings[i])
			statuses = append(statuses, check.Findings[i].Status)
		case i >= 0:
			check.Findings[i] = withStatus(check.Findings[i], then.Status)
			check.Findings[i].Rule = then.Rule
		}
	}
	quoted, lost := r.quotations()
	check.Verdict, check.Findings = verdictOf(append(statuses, quoted...)), append(check.Findings, lost...)
	if check.Verdict == NoFigures && r.entry.showsDraft() && r.changed != nil {
		check.Verdict = Unchecked
	}
	return check, nil
}

// newStatements gives the statuses of the statements in words that were left alone when the answer was given.
func (r *rechecker) newStatements(today []readback.Finding) (statuses []readback.Status) {
	for i, now := range today {
		wasJudged := func(then readback.Finding) bool { return overlap(now, then.Shown) }
		if now.Kind != readback.StatementKind || slices.ContainsFunc(r.entry.Findings, wasJudged) {
			continue
		}
		if len(r.missing) > 0 {
			today[i] = withStatus(now, readback.Unavailable)
			today[i].Reason = "not all of its evidence can be read again"
		}
		statuses = append(statuses, today[i].Status)
	}
	return statuses
}

// withStatus keeps only the place of a finding.
func withStatus(f readback.Finding, status readback.Status) readback.Finding {
	return readback.Finding{Kind: f.Kind, Text: f.Text, Start: f.Start, End: f.End, Shown: f.Shown, Status: status}
}

func overlap(f readback.Finding, s readback.Span) bool { return f.Start < s.End && s.Start < f.End }

// today is the new finding, unless the old one's evidence is not to be had.
func (r *rechecker) today(then, now readback.Finding) readback.Finding {
	for _, source := range then.Receipt.Sources {
		if err := r.missing[source.Result]; err != nil {
			now = withStatus(now, readback.Unavailable)
			now.Reason = source.Result + " cannot be read again: " + err.Error()
			break
		}
	}
	return now
}

func (a Answer) hadOtherScope(today readback.Result) bool {
	differs := func(then readback.Source) bool {
		return then.Result == today.ID && !slices.Equal(then.Scope, today.Source().Scope)
	}
	return slices.ContainsFunc(a.Findings, func(f readback.Finding) bool {
		return f.Receipt != nil && slices.ContainsFunc(f.Receipt.Sources, differs)
	})
}

func verdictOf(statuses []readback.Status) Verdict {
	fails := func(s readback.Status) bool {
		return s != readback.Unavailable && s != readback.Agree && s != readback.Exempt
	}
	switch {
	case len(statuses) == 0:
		return NoFigures
	case slices.ContainsFunc(statuses, fails):
		return Fails
	case slices.Contains(statuses, readback.Unavailable):
		return Unchecked
	}
	return Holds
}
