package readback

import (
	"encoding/json"
	"slices"
)

// An Outcome says how a turn ended. The zero Outcome belongs to the zero [Answer].
type Outcome string

// The outcomes.
const (
	// Verified: the agent's first draft passed. It may have held nothing to check: see [Answer.Checked].
	Verified Outcome = "verified"
	// Repaired: a draft passed after feedback.
	Repaired Outcome = "repaired"
	// Refused: no draft passed, and the text is the library's own sentence.
	Refused Outcome = "refused"
	// Abstained: the agent declined, or the data had no value to give.
	Abstained Outcome = "abstained"
	// NeedsChoice: a name was ambiguous, and [Answer.Choices] has the candidates.
	NeedsChoice Outcome = "needs_choice"
	// NeedsApproval: a statement is held, and [Turn.Held] has it.
	NeedsApproval Outcome = "needs_approval"
	// Withheld: no draft passed, and the last is shown without its failing
	// numbers. It occurs only in the [Withhold] mode.
	Withheld Outcome = "withheld"
	// Observed: the draft failed, and is shown as written. It occurs only in
	// the [Observe] mode.
	Observed Outcome = "observed"
)

// An Answer is what the reader gets. Its text is fit to show whatever the
// outcome. Only a turn can make one: the zero Answer has no text.
type Answer struct {
	turn    *Turn
	outcome Outcome
	author  string
	reports []Report
	// shown is the report whose draft is shown. If there is none, sentence is.
	shown    Report
	sentence string
	choices  []Choice
	lean     bool
}

// Outcome says how the turn ended.
func (a Answer) Outcome() Outcome { return a.outcome }

// Stamp is the weakest stamp of the answer's evidence. It is
// [StampCannotVerify] unless the outcome is [Verified] or [Repaired].
func (a Answer) Stamp() Stamp {
	if a.outcome != Verified && a.outcome != Repaired {
		return StampCannotVerify
	}
	return a.shown.Stamp()
}

// Author says who wrote the text: the [Draft.Author], "agent N" if the draft
// named none, or "readback" for the library's own sentence.
func (a Answer) Author() string { return a.author }

// Text is the answer as Markdown, with its assumptions listed at the end.
//
// It holds only what was checked, and is safe in any renderer: it has no HTML,
// comment or image, and no address beyond the evidence's and [Policy.Links].
// The answer to a [JSON] request is JSON, with no assumptions in it, unless it is the library's own sentence.
func (a Answer) Text() string { return a.view().source() }

// Plain is [Answer.Text] without its Markdown or control characters, for a
// terminal or a text message.
func (a Answer) Plain() string { return a.view().plain() }

// Markdown is [Answer.Text] with a footnote for each agreeing number.
func (a Answer) Markdown() string {
	v := a.view()
	return v.asMarkdown().withFootnotes(a.findings(v))
}

// HTML is [Answer.Text] escaped, with a mark on each number: see [Report.HTML].
func (a Answer) HTML() string { return a.shown.html(a.view()) }

// String is [Answer.Plain], since what is printed is not rendered.
func (a Answer) String() string { return a.Plain() }

// GoString keeps rejected drafts out of %#v.
func (a Answer) GoString() string { return "readback.Answer{" + string(a.outcome) + "}" }

func (a Answer) view() view {
	if a.shown.c == nil {
		return view{text: a.sentence}
	}
	return a.shown.view()
}

// Findings lists the numbers of the text, with their receipts. Of a number that
// failed it gives only the place and status.
func (a Answer) Findings() []Finding {
	if a.shown.c == nil {
		return nil
	}
	return a.findings(a.view())
}

// Checked reports whether anything in the answer was held against evidence. If not, do not show it as verified.
func (a Answer) Checked() bool { return a.shown.Checked() }

// Assumptions lists what the answer takes for granted.
func (a Answer) Assumptions() []string { return a.shown.Assumptions() }

// Choices lists the candidates if the outcome is [NeedsChoice].
func (a Answer) Choices() []Choice { return slices.Clone(a.choices) }

// Reports has the check of each draft, in order, for logs and evaluation.
func (a Answer) Reports() []Report { return slices.Clone(a.reports) }

// Turn is the turn that was answered, to pass as [Request.Earlier] or to save.
func (a Answer) Turn() *Turn { return a.turn }

// MarshalJSON writes the form that docs/reports.md defines. Its text is always
// redacted. Its receipts hold SQL and scope rules, unless it is [Answer.Lean].
func (a Answer) MarshalJSON() ([]byte, error) {
	v, form := view{text: a.sentence}, draftForm{}
	if a.shown.c != nil {
		v, form = a.shown.redactedView(), a.turn.form
	}
	return json.Marshal(struct {
		Version     int       `json:"version"`
		Outcome     Outcome   `json:"outcome"`
		Stamp       Stamp     `json:"stamp"`
		Checked     bool      `json:"checked"`
		Author      string    `json:"author"`
		Text        string    `json:"text"`
		Assumptions []string  `json:"assumptions,omitempty"`
		Findings    []Finding `json:"findings"`
		Choices     []Choice  `json:"choices,omitempty"`
		draftForm
	}{jsonVersion, a.outcome, a.Stamp(), a.Checked(), a.author, v.source(), a.Assumptions(), a.findings(v), a.choices, form})
}
