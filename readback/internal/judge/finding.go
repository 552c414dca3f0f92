package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A Status is the outcome for one statement.
type Status string

// Two statuses pass. The rest are reasons to reject.
const (
	Agree          Status = "agree"
	Exempt         Status = "exempt"
	Unclaimed      Status = "unclaimed"
	Disagree       Status = "disagree"
	UnitMismatch   Status = "unit_mismatch"
	WrongSubject   Status = "wrong_subject"
	WrongDirection Status = "wrong_direction"
	NotFromData    Status = "not_from_data"
	Incomplete     Status = "incomplete"
	Unsound        Status = "unsound"
	Untrue         Status = "untrue"
	BadClaim       Status = "bad_claim"
	Stale          Status = "stale"
	Unavailable    Status = "unavailable"
)

// Passes reports whether a statement with this status may be shown.
func (s Status) Passes() bool { return s == Agree || s == Exempt }

// A Method says how a figure's formula was found.
type Method string

// The methods.
const (
	ByClaim  Method = "stated" // it was cited or stated
	ByWords  Method = "words"  // the sentence describes it
	BySeries Method = "series" // it is that of the other rows of a table or list
	ByValue  Method = "value"  // it gives the figure, and chance is ruled out
)

// A Finding is the judgement of one statement.
type Finding struct {
	// Start and End are bytes of the answer.
	Start, End int
	// InWords marks a statement that has no figure.
	InWords bool
	Status  Status
	// Rule names the exemption, when Status is Exempt.
	Rule string
	// Reason says why it fails. It may quote labels from the evidence.
	Reason string
	// Instead is a true figure that could be written, where the sentence leaves no doubt what it means.
	Instead []Suggestion
	// From is the formula that was judged.
	From   string
	Method Method
	// Value and Unit are what the formula came to, on the last read.
	Value units.Value
	Unit  units.Unit
	// Results are the indexes of the results cited, and Cells the cells. A count of rows cites a result and no cell.
	Results []int
	Cells   []Cited
	// Assumptions are what it takes for granted, as sentences.
	Assumptions []string
	// Open means that text after its sentence or row can change this finding. A stream holds it to the end.
	Open bool
}

// A Cited is a cell that a formula rests on.
type Cited struct {
	// Result, Row and Column are positions in the first read.
	Result, Row, Column int
	// Cell is its value on the last read.
	Cell units.Cell
}

// A Suggestion is a figure that would agree, with what it is about.
type Suggestion struct {
	Text  string // "$2.05M"
	About string // "won for Enterprise"
	From  string // "r1[0].won"
}

func (c *check) findings() []Finding {
	var all []Finding
	for _, s := range c.statements {
		if v := c.verdicts[s]; s.Figure != nil || v.status != "" {
			all = append(all, c.finding(s, v))
		}
		// Where only the direction is wrong, it may be the word that has to change.
		if v := c.verdicts[s]; s.Figure != nil && v.status == WrongDirection && s.Pointer[1] > 0 {
			all = append(all, Finding{Start: s.Pointer[0], End: s.Pointer[1], InWords: true, Open: s.Open, Status: v.status, Reason: v.reason})
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return a.Start - b.Start })
	findings := make([]Finding, 0, len(all))
	for _, f := range all {
		last := len(findings) - 1
		if last < 0 || f.Start >= findings[last].End {
			findings = append(findings, f)
			continue
		}
		// Numbers that share a span share a finding, which fails if either does.
		f.Start, f.End = findings[last].Start, max(f.End, findings[last].End)
		if findings[last].End = f.End; findings[last].Status.Passes() && !f.Status.Passes() {
			findings[last] = f
		}
	}
	return findings
}

func (c *check) finding(s *statement.Statement, v *verdict) Finding {
	f := Finding{
		Start: s.Start, End: s.End, InWords: s.Figure == nil, Open: s.Open,
		Status: v.status, Rule: string(v.rule), Reason: v.reason, Instead: v.instead, Assumptions: v.assumptions,
	}
	if v.status == "" {
		f.Status, f.Reason = Unavailable, "the check did not finish"
	}
	if v.fact == nil || v.status == Exempt {
		return f
	}
	f.From, f.Method, f.Value, f.Unit = formula.Format(v.fact.Expr, c.Index), v.method, v.fact.Value, v.fact.Unit
	if s.Figure != nil {
		f.Unit = s.Figure.UnitFor(v.fact.Quantity)
	}
	cited := map[[3]int]bool{}
	for _, t := range v.fact.Terms {
		if !slices.Contains(f.Results, t.Table.ID) {
			f.Results = append(f.Results, t.Table.ID)
		}
		for i := 0; t.Column != nil && i < len(t.Rows); i++ {
			if place := [3]int{t.Table.ID, t.Rows[i], t.Column.Index}; !cited[place] {
				cited[place] = true
				f.Cells = append(f.Cells, Cited{place[0], place[1], place[2], t.Table.Cell(place[1], place[2])})
			}
		}
	}
	return f
}
