package judge

import "github.com/readbackgo/readback-go/units"

// A Status is the outcome for one number.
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
	BadClaim       Status = "bad_claim"
	Stale          Status = "stale"
	Unavailable    Status = "unavailable"
)

// Passes reports whether a number with this status may be shown.
func (s Status) Passes() bool { return s == Agree || s == Exempt }

// A Finding is the judgement of one number.
type Finding struct {
	// Start and End are bytes of the answer as given.
	Start, End int
	Status     Status
	// Rule names the exemption, when Status is Exempt.
	Rule string
	// Reason says why a number fails. It may quote labels from the evidence.
	Reason string
	// Instead lists true figures that could be written, best first.
	Instead []Suggestion
	// From is the claim that was judged, and Stated whether the draft gave it.
	From   string
	Stated bool
	// Value and Unit are what the claim came to, on the last read.
	Value units.Value
	Unit  units.Unit
	// Results are the indexes of the results cited, and Cells the cells. A
	// count of rows cites a result and no cell.
	Results []int
	Cells   []Cited
	// Assumptions are constants from the question that the value rests on.
	Assumptions []units.Value
	// Open means that text after the number's sentence or row can change this
	// finding, as with "two things stand out". A stream holds it to the end.
	Open bool
}

// A Suggestion is a figure that would agree, with what it is about.
type Suggestion struct {
	Text  string // "$2.05M"
	About string // "won for Enterprise"
	From  string // "r1[0].won"
}

// A Cited is a cell that a claim rests on.
type Cited struct {
	// Result, Row and Column are positions in the first read.
	Result, Row, Column int
	// Cell is its value on the last read.
	Cell units.Cell
}
