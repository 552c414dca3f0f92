// Package statement holds what the reading stage hands on: what each stretch of an answer asserts, in the evidence's terms.
package statement

import (
	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
)

// A Statement is what one stretch of an answer asserts.
type Statement struct {
	// Start and End are bytes of the answer.
	Start, End int
	// Figure is nil for a statement in words, such as "Leeds sold the most".
	Figure *Figure
	// Exempt names the rule that excuses the figure, whatever the evidence says.
	Exempt Rule
	// Excuse names a rule that excuses it if no fact agrees.
	Excuse Rule
	// Fault is why it fails, whatever the evidence says.
	Fault Fault
	// Open means that later text can change how it reads, as with "two things stand out".
	Open bool

	Relation Relation
	// Direction is 1 for more, up or greatest, -1 for less, down or least, and 0 if the words do not say.
	Direction int
	// Pointer is the bytes of the word that gives a figure its direction, if one does.
	Pointer [2]int
	// ByQuality means that Direction is that of better and worse.
	ByQuality bool
	Negated   bool
	// Base marks the 27 of "11 of 27", and Definite the 3 of "the 3 regions".
	Base, Definite bool
	// Quantifier says of how many rows a statement in words is made, and Steady that it is made of every step in time.
	Quantifier Quantifier
	Steady     bool
	// Moved is 1 for a superlative that ranks a rise, and -1 for one that ranks a fall.
	Moved int
	// Same marks a comparison or a trend that says there is little difference: "held steady".
	Same bool
	// Vague marks one with a word that the evidence cannot explain.
	Vague   bool
	Subject Description
	// Against is what the subject is compared with or is a share of: "than York", "of the total", "per order".
	Against Description

	// Per is the length of time that the figure is an amount for, such as "year", or empty.
	Per language.Sense

	// Claims are the formulas that are cited or stated for it.
	Claims []string
	// Cues are the classes of the words in its clause, and Context those of its sentence and its headers.
	Cues, Context language.Classes

	// Upper is the other end of a range that starts here, and From the figure that this one moved from.
	Upper, From *Statement
	// Versus is a figure that the words say this one is above (Order 1) or below (Order -1).
	Versus *Statement
	Order  int
	// Share is the figure that gives this amount again as a percentage: "$2M, or 60%".
	Share *Statement
	// Factor is the share that this amount is said to be of something: "10% of our wins is $5".
	Factor *Statement
	// Limits are the bounds in its sentence that may choose its rows: "four are under 10%".
	Limits []*Statement
	// Nearby are the figures that it may be worked out from, the nearest first. The first OnLine share its sentence or row.
	Nearby []*Statement
	OnLine int
	// Listed are the names in the list or table that it leads into, and in the one that it follows.
	Listed []Member
	// AskedTop is the length of the ranking that the question asks for, or 0.
	AskedTop int
	// Series are the figures that say the same of other rows: a table's column, its row, or a parallel list.
	Series [][]*Statement
	// Groups are the lists of amounts around it, which it may be the total or the balance of.
	Groups [][]*Statement
	// Aside marks one that stands in brackets or in a table, and so goes with the figure just before it.
	Aside bool
	// InProse marks one that stands in a paragraph, where figures are less surely parallel.
	InProse bool
	// Evidence is the figure that a statement in words is made with: "SMB led with $275K".
	Evidence *Statement
	// Next is the one that a superlative's subject is "followed by".
	Next *Member
	// Apart means that that figure has a verb of its own, and so may be of another measure.
	Apart bool
}

// A Rule is the name of an exemption.
type Rule string

// The exemptions.
const (
	Time       Rule = "time"
	Identifier Rule = "identifier"
	Self       Rule = "self"
	Parameter  Rule = "parameter"
	Offer      Rule = "offer"
	Denied     Rule = "denied"
	Idiom      Rule = "idiom"
	Proposal   Rule = "proposal"
)

// A Fault is what is wrong with a figure's own wording.
type Fault uint8

// The faults.
const (
	NoFault        Fault = iota
	Malformed            // it cannot be read as one number
	UnknownCode          // OPP-999
	UnknownTime          // a time outside those of the question and the evidence
	BrokenCitation       // its braces do not close
	StrayCitation        // it follows no figure, or another citation
	FalseProposal        // it is marked {?}, and says what is or was
)

// A Relation is what a statement says of its subject.
type Relation uint8

// The relations.
const (
	Level      Relation = iota // is: "won $5"
	Change                     // differs by: "rose 5%", "$5 more than"
	Origin                     // was before: "up from $5"
	Reached                    // is after a move: "rose to $5"
	Extreme                    // is the greatest or the least
	Comparison                 // is more or less than another
	Trend                      // rose or fell
	Majority                   // is over half of the whole
	None                       // is zero, or has no rows
	All                        // is on every row
)

// A Quantifier says of how many of its subject's rows a statement is made.
type Quantifier uint8

// The quantifiers. "No rep" is the negation of SomeRow.
const (
	Together Quantifier = iota // of the rows as one
	EveryRow
	MostRows
	SomeRow
)

// A Strength says how surely a part of a description belongs to a statement.
type Strength uint8

// The strengths.
const (
	Weak Strength = iota // it only chooses among facts
	Near                 // it rules out other members' facts, and not the whole's
	Firm                 // a fact must be about just that
)

// A Member is one name, or several that are listed together, with its part in a description.
type Member struct {
	Names    []*evidence.Name
	Strength Strength
	// Except means all but these.
	Except bool
	// Own marks one that stands in the statement's own clause, row or header.
	Own bool
	// Loose marks an ordinary word that a label happens to have.
	Loose bool
	// InSentence marks one of the Others that stands in the statement's sentence, unless after a later "than".
	InSentence bool
}

// A Word is one that may name a measure.
type Word struct {
	Sense   language.Sense
	Text    string
	Classes language.Classes
	// Weight grows as the word is more surely about the figure. From FirmWeight up it can reject a fact.
	Weight int
	// Counted marks the noun that a figure counts: "27 deals".
	Counted bool
}

// The weights of words.
const (
	ContextWeight  = 1  // the question, a heading, the sentence before
	NearWeight     = 4  // elsewhere in the sentence
	FirmWeight     = 16 // the figure's own clause
	NounWeight     = 24 // the noun next to it
	ModifierWeight = 32 // what narrows that noun: "cancelled flights"
)

// A Description says what a statement is about.
type Description struct {
	// Members are those that it is about, the surest first.
	Members []Member
	// Others are the other members that are named around it, the nearest first.
	Others []Member
	Words  []Word
	// Statistic is the one that the words ask for, if any.
	Statistic evidence.Statistic
	// Whole means that it claims all the rows: "in total", "across all regions". Across has the words for them.
	// All means that it says so of the rows that the answer has not named too, as "overall" does and "together" does not.
	Whole, All bool
	Across     evidence.Senses
	// Each means that it is said of every row alone.
	Each bool
	// Only means that it is said of its members and of no others.
	Only bool
	// Opposite means that it is about what is left of the measure: "not delayed", "remains".
	Opposite bool
	// Without has the common words for what it leaves out: "not counting staff".
	Without evidence.Senses
	// Top is how many rows "the top 3" takes: negative for the bottom.
	Top int
	// Size is how many rows "the four largest" or "the big four" are, or 0.
	Size int
	// Picks are the ways in which it may point at rows without naming them.
	Picks Picks
	// Stranger is a proper name in it that the data does not hold.
	Stranger string
}

// Picks is a set of ways to point at rows.
type Picks uint8

// The picks.
const (
	Greatest Picks = 1 << iota
	Least
	Latest
	Earliest
	Previous
	Rest
	Some
	// Other is the far side of a comparison: the 14 of "10 versus 14".
	Other
)

// Has reports whether p holds one of some picks.
func (p Picks) Has(some Picks) bool { return p&some != 0 }

// Fits reports whether a value has the size of the statement's figure. Its sign is judged apart.
func (s *Statement) Fits(q formula.Quantity) bool {
	f := s.Figure
	if (f.Value.Sign() < 0) != (q.Value.Sign() < 0) && (!f.IsBound() || s.Direction != 0 || s.Relation == Change) {
		q.Value = q.Value.Neg()
	}
	return f.Compare(q) == numeral.Agree
}
