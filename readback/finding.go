package readback

import (
	"time"

	"github.com/readbackgo/readback-go/readback/internal/judge"
	"github.com/readbackgo/readback-go/units"
)

// A Status is the judgement of one number or statement. It is a string: its name in snake case, such as "unit_mismatch".
type Status = judge.Status

// Agree and Exempt pass. The others are reasons to reject.
const (
	Agree          = judge.Agree          // traced to data, and the same
	Exempt         = judge.Exempt         // no quantity: a date, an identifier, a list's numbering
	Unclaimed      = judge.Unclaimed      // nothing in the evidence accounts for it
	Disagree       = judge.Disagree       // the evidence has another value
	UnitMismatch   = judge.UnitMismatch   // dollars for cents, percent for points
	WrongSubject   = judge.WrongSubject   // true of another row, column or period
	WrongDirection = judge.WrongDirection // "rose" for a fall
	NotFromData    = judge.NotFromData    // made up by the statement or the claim
	Incomplete     = judge.Incomplete     // a total or count over rows that were cut
	Unsound        = judge.Unsound        // its statement computed it wrongly, as by a join that repeats rows
	Untrue         = judge.Untrue         // the rows contradict a superlative, comparison, trend or denial
	BadClaim       = judge.BadClaim       // the stated claim cannot be worked out
	Stale          = judge.Stale          // true at the first read, and no longer
	Unavailable    = judge.Unavailable    // the second read failed
)

// A Stamp says how far an answer can be relied on. It is the weakest of the
// stamps of its evidence.
type Stamp string

// The stamps.
const (
	StampVerified     Stamp = "verified"
	StampAssumption   Stamp = "assumption" // verified, given the assumptions listed
	StampCannotVerify Stamp = "cannot_verify"
)

func (s Stamp) weakest(other Stamp) Stamp {
	if s == StampVerified || other == StampCannotVerify {
		return other
	}
	return s
}

// A FindingKind tells a statement in words from a number, whose kind is empty.
type FindingKind string

// StatementKind is a superlative, comparison, trend or denial that was checked. Its Text is the word that makes it,
// with its subject if that leads up to it.
const StatementKind FindingKind = "statement"

// A Finding is the judgement of one number in a draft, or of one statement in words.
type Finding struct {
	Kind FindingKind `json:"kind,omitempty"`
	// Text is the number as written.
	Text string `json:"text"`
	// Start and End are bytes of the draft as it was given.
	Start int `json:"start"`
	End   int `json:"end"`
	// Pointer is the JSON Pointer of the value that holds it, in a JSON draft or a fenced block of JSON.
	Pointer string `json:"pointer,omitempty"`
	// Shown is its place in the Text of the report, answer or update, which
	// redaction and withholding may have moved.
	Shown  Span   `json:"shown,omitzero"`
	Status Status `json:"status"`
	// Rule names the exemption, if the number is exempt.
	Rule string `json:"rule,omitempty"`
	// Reason says why it fails, and Instead lists true figures, best first.
	Reason  string       `json:"reason,omitempty"`
	Instead []Suggestion `json:"instead,omitempty"`
	// Receipt is set if the number agrees.
	Receipt *Receipt `json:"receipt,omitempty"`
}

// OK reports whether the number may be shown.
func (f Finding) OK() bool { return f.Status == Agree || f.Status == Exempt }

// A Span is a place in a text: in bytes for Go, and in UTF-16 code units for JavaScript.
type Span struct {
	Start      int `json:"start"`
	End        int `json:"end"`
	StartUTF16 int `json:"start_utf16"`
	EndUTF16   int `json:"end_utf16"`
}

// A Suggestion is a figure that would agree.
type Suggestion struct {
	Text  string `json:"text"`            // "$2.05M"
	About string `json:"about,omitempty"` // "won for Enterprise"
	From  string `json:"from,omitempty"`  // "r1[0].won"
}

// A Receipt shows where a number comes from.
type Receipt struct {
	// From is the claim, as in "r1[0].won / r1[0].quota". Stated tells one
	// that the draft gave from one that the gate inferred.
	From   string `json:"from"`
	Stated bool   `json:"stated"`
	// Found says how the claim was found: "stated" if it was cited or stated, "words" if the sentence describes it,
	// "series" if it is that of the rest of a table or list, and "value" if it gives the figure and chance is ruled out.
	Found string `json:"found,omitempty"`
	// Value is what the claim comes to, as a plain decimal in Unit.
	Value string `json:"value"`
	// Unit is empty when it is not known, and the number's was taken as written.
	Unit        string      `json:"unit"`
	Assumptions []string    `json:"assumptions,omitempty"`
	Cells       []CitedCell `json:"cells,omitempty"`
	Sources     []Source    `json:"sources"`
}

// A CitedCell is a cell that a claim rests on.
type CitedCell struct {
	// Result is a result's id. Row and Column count from 0 in its first read.
	Result string `json:"result"`
	Row    int    `json:"row"`
	Column int    `json:"column"`
	// Name is the column's name, and Value the cell at the last read.
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A SourceKind says how a result was obtained.
type SourceKind string

// The kinds of source.
const (
	QuerySource      SourceKind = "query"      // a statement that the guard accepted and the gate ran
	MeasureSource    SourceKind = "measure"    // a governed measure of the catalog
	PublishedSource  SourceKind = "published"  // a value that the catalog publishes
	DefinitionSource SourceKind = "definition" // a definition that the catalog quotes
	HostSource       SourceKind = "host"       // rows that the host recorded
)

// A Source describes a result that a receipt cites.
type Source struct {
	Result    string     `json:"result"`
	Kind      SourceKind `json:"kind"`
	Title     string     `json:"title,omitempty"`
	Warehouse string     `json:"warehouse,omitempty"`
	// SQL is the statement as it ran, and Args its parameters, less any identifiers.
	SQL  string   `json:"sql,omitempty"`
	Args []string `json:"args,omitempty"`
	// Scope lists the rules that limited the rows to the viewer's.
	Scope []string `json:"scope,omitempty"`
	// Approval says who let the statement run, if the gate has [Config.Approve].
	Approval Decision `json:"approval,omitzero"`
	// Columns are the cited ones.
	Columns  []Column `json:"columns,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Cut      bool     `json:"cut,omitempty"`
	// Checks say which faults of SQL the statement was suspected of, and how each was settled.
	Checks []string `json:"checks,omitempty"`
	// Digest identifies the columns and rows of the first read, whatever their order
	// and the noise in a float's last digits. It leaves out redacted cells.
	Digest string `json:"digest"`
	// ReadAgain says whether a second read took place. AsOf is when the rows
	// that the number agrees with were read.
	ReadAgain bool      `json:"read_again"`
	AsOf      time.Time `json:"as_of,omitzero"`
}

// A Column describes a column of a result.
type Column struct {
	Name string     `json:"name"`
	Unit units.Unit `json:"unit,omitzero"`
	// Definition is the catalog's, with its source. It is empty if there is none.
	Definition string `json:"definition,omitempty"`
}
