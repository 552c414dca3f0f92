package readback

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/citation"
	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/readback/internal/structured"
)

// jsonVersion is the "version" of every JSON form. Keys may be added under it, never changed.
const jsonVersion = 1

// A Report is the result of checking one draft. Only a check can make one: the
// zero Report has not passed, and gives no text.
type Report struct{ c *reportData }

// reportData is all that a check found. It does not change.
type reportData struct {
	turn *Turn
	// draft is without its citations.
	draft     Draft
	citations citation.List
	text      redacted
	entries   []*entry
	// data is what the judge read in place of text, if that holds JSON or a chart.
	data *structured.Transcript
	// findings have spans in the redacted text.
	findings []judge.Finding
	// readAgain has the time of each result's second read, by index.
	readAgain map[int]time.Time
	// problem is why the draft could not be judged at all.
	problem string
}

// Passed reports whether every number agrees or is exempt.
func (r Report) Passed() bool {
	return r.c != nil && r.c.problem == "" && !slices.ContainsFunc(r.c.findings, fails)
}

// Problem says why the draft could not be judged at all, as when it is too
// long. Such a draft has no findings, and does not pass.
func (r Report) Problem() string {
	if r.c == nil {
		return ""
	}
	return r.c.problem
}

// Checked reports whether anything in the draft was held against evidence. A text with no figure and no
// statement that could be checked passes, and should not be shown as verified.
func (r Report) Checked() bool {
	return r.c != nil && slices.ContainsFunc(r.c.findings, func(f judge.Finding) bool { return f.Status != judge.Exempt })
}

func fails(f judge.Finding) bool { return !f.Status.Passes() }

// Stamp is the weakest stamp of the evidence that the draft cites or, if it
// cites none, of the turn's. It is [StampCannotVerify] unless the draft passed.
func (r Report) Stamp() Stamp {
	if !r.Passed() || r.c.draft.Abstain || onlyUnverifiable(r.c.entries) {
		return StampCannotVerify
	}
	stamp := StampVerified
	for _, e := range r.c.support() {
		stamp = stamp.weakest(e.Stamp)
	}
	if len(r.Assumptions()) > 0 {
		stamp = stamp.weakest(StampAssumption)
	}
	return stamp
}

// support lists the results that the draft's numbers cite. A draft without
// figures may lean on any that the turn has gathered.
func (c *reportData) support() []*entry {
	var cited []*entry
	for _, f := range c.findings {
		for _, i := range f.Results {
			if !fails(f) && !slices.Contains(cited, c.entries[i]) {
				cited = append(cited, c.entries[i])
			}
		}
	}
	if cited != nil || c.draft.Abstain {
		return cited
	}
	return slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool {
		return e.carried || e.Stamp == StampCannotVerify
	})
}

// Assumptions lists what the draft's evidence takes for granted.
func (r Report) Assumptions() []string {
	if r.c == nil {
		return nil
	}
	var list []string
	for _, e := range r.c.support() {
		list = appendNew(list, e.Assumptions...)
	}
	for _, f := range r.c.findings {
		if !fails(f) {
			list = appendNew(list, f.Assumptions...)
		}
	}
	return list
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Findings lists every number of the draft, in order. The text of those that
// fail is for logs and developers, not for the reader.
func (r Report) Findings() []Finding {
	if r.c == nil {
		return nil
	}
	return r.c.describe(r.view())
}

// Text is the draft as it may be shown, with identifiers redacted and
// assumptions listed at its end. For a draft that failed it is empty, unless
// the policy's [Mode] is to withhold or observe.
//
// It is Markdown that is safe in any renderer: see [Answer.Text].
func (r Report) Text() string { return r.view().source() }

// Plain is [Report.Text] without its Markdown or control characters. Use it
// wherever Markdown is not rendered.
func (r Report) Plain() string { return r.view().plain() }

// Markdown is [Report.Text] with a footnote for each agreeing number.
func (r Report) Markdown() string { return r.view().asMarkdown().withFootnotes(r.Findings()) }

// HTML is [Report.Text] as escaped paragraphs, lists and tables, with each
// number in a mark element. It has no links, images or scripts.
func (r Report) HTML() string { return r.html(r.view()) }

// Withheld is [Report.Text] with each failing number replaced by "[unverified]",
// whatever the policy's mode.
func (r Report) Withheld() string { return r.withheldView().source() }

// String is [Report.Plain], so that printing a report shows nothing more.
func (r Report) String() string { return r.Plain() }

// GoString keeps the draft out of %#v.
func (r Report) GoString() string { return "readback.Report{" + r.verdict() + "}" }

func (r Report) verdict() string {
	if r.Passed() {
		return "pass"
	}
	return "reject"
}

// MarshalJSON writes the form that docs/reports.md defines. It is for logs and
// developers: it quotes the numbers that failed. Its text is always redacted.
func (r Report) MarshalJSON() ([]byte, error) {
	v := r.redactedView()
	out := struct {
		Version     int       `json:"version"`
		Verdict     string    `json:"verdict"`
		Stamp       Stamp     `json:"stamp"`
		Checked     bool      `json:"checked"`
		Problem     string    `json:"problem,omitempty"`
		Text        string    `json:"text"`
		Assumptions []string  `json:"assumptions,omitempty"`
		Findings    []Finding `json:"findings"`
	}{jsonVersion, r.verdict(), r.Stamp(), r.Checked(), r.Problem(), v.source(), r.Assumptions(), r.c.describe(v)}
	return json.Marshal(out)
}
