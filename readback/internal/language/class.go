package language

// A Class is something that a word or phrase can do. Each is a section of the files in words/.
type Class uint8

// The classes. words/en.txt says what each is for.
const (
	Function Class = iota
	Determiner
	Definite
	Conjunction
	Coordinator
	Preposition
	Of
	From
	To
	By
	Between
	Copula
	Verb
	Pronoun
	Indefinite
	Negation
	Respectively
	Abbreviation

	Versus
	Outdo
	Trail
	Attain
	Same
	Up
	Down
	More
	Less
	Quality
	Change
	Gap
	Flow
	Loss
	Profit
	Passing
	Good
	Bad

	Most
	Least
	Ranking
	Slice
	Majority
	Latest
	Earliest
	Previous
	Total
	Whole
	Average
	Median
	Distinct
	Share
	Per
	Every
	Each
	Rest
	Except
	Shown
	Remainder
	Benchmark
	Money
	Row
	Key
	Filler
	Generic

	Dating
	Since
	Until
	TimeNoun
	Periodic
	Window
	Partial
	Grade
	Streak
	Steady
	Nothing
	Amount
	Degree
	Unranked
	RankedIfDefinite
	Narrowing
	Gauge
	State
	Length
	Ranging
	Frequency
	Speed
	Size
	Status

	Supposing
	Advice
	Modal
	Actual
	Opinion
	Offer
	Threshold
	Self
	Part
	Idiom
	Literal

	classCount
)

var classNames = [classCount]string{
	"function", "determiner", "definite", "conjunction", "coordinator", "preposition", "of", "from", "to", "by", "between",
	"copula", "verb", "pronoun", "indefinite", "negation", "respectively", "abbreviation",
	"versus", "outdo", "trail", "attain", "same", "up", "down", "more", "less", "quality", "change", "gap", "flow", "loss", "profit", "passing", "good", "bad",
	"most", "least", "ranking", "slice", "majority", "latest", "earliest", "previous", "total", "whole", "average", "median", "distinct",
	"share", "per", "every", "each", "rest", "except", "shown", "remainder", "benchmark", "money", "row", "key", "filler", "generic",
	"dating", "since", "until", "time noun", "periodic", "window", "partial", "grade", "streak", "steady", "nothing", "amount", "degree", "unranked", "ranked if definite", "narrowing",
	"gauge", "state", "length", "ranging", "frequency", "speed", "size", "status",
	"supposing", "advice", "modal", "actual", "opinion", "offer", "threshold", "self", "part", "idiom", "literal",
}

// Classes is a set of classes.
type Classes [2]uint64

// Has reports whether the set holds one of some classes.
func (s Classes) Has(classes ...Class) bool {
	for _, c := range classes {
		if s[c/64]&(1<<(c%64)) != 0 {
			return true
		}
	}
	return false
}

// Union returns the classes of both sets.
func (s Classes) Union(t Classes) Classes { return Classes{s[0] | t[0], s[1] | t[1]} }

// With returns the set with one more class in it.
func (s Classes) With(c Class) Classes {
	s[c/64] |= 1 << (c % 64)
	return s
}
