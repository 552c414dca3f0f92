package numeral

import (
	"slices"

	"github.com/readbackgo/readback-go/units"
)

// A kind is a set of the parts that a word can play.
type kind uint64

const (
	// Words that make up a number.
	cardinal    kind = 1 << iota
	ordinal          // third
	scaleWord        // million
	denominator      // thirds
	half
	mixed        // anderthalb
	multipleWord // doubled
	plural       // millions, with no number before it
	vague        // double-digit
	conjunction  // the "and" of "a hundred and six"
	point        // one point five
	andAHalf
	link   // the "of a" of "a quarter of a million"
	ignore // a phrase that only looks like a number

	// Words after a number.
	scaleMark     // k, bn
	currencyScale // the M of MUSD
	unitWord
	currency // may also stand before
	ordinalMark
	multipleMark // x, -fold
	hedgeAfter   // or more
	perUnit      // the "per" of "$5 per hour"
	afterFraction
	comparison // the "as" of "twice as much"
	countedNoun

	// Words before a number.
	hedgeBefore
	minusWord
	determiner // may stand between a qualifier and its number
	nounCue    // the, in "won the double"
	negation
	sequenceCue // last, in "the last three quarters"
	severalCue
	amongCue // in the millions
	everyCue // jeder vierte
	betweenCue
	fromCue
	changeCue // rose, by
	toCue
	andCue
	inCue      // one in four
	inEveryCue // one order in every four
	outOfCue   // about nine out of ten
	perCue
	labelCue  // in millions
	statedCue // figures in millions of dollars

	// inCompound is no kind, but asks for terms that may run into the next word.
	inCompound

	cues = determiner | nounCue | negation | sequenceCue | severalCue | amongCue | everyCue | betweenCue | fromCue | changeCue | toCue | andCue |
		inCue | inEveryCue | outOfCue | perCue | labelCue | statedCue
	leads    = cues | hedgeBefore | minusWord | currency
	starters = cardinal | ordinal | scaleWord | denominator | half | mixed | multipleWord | plural | vague | ignore
	// joining terms may run into the next word: "zweihundertdrei".
	joining = cardinal | scaleWord | conjunction
)

// A trait refines a kind.
type trait uint16

const (
	article    trait = 1 << iota // ein: reported, but flagged
	indefinite                   // a: a number only with more, as in "a million"
	weak                         // means something else unless the words around it say so
	noun                         // a multiple that is one unless used as a noun
	period                       // a denominator that is also a part of the year
	counts                       // a unit that may be a mere count: "3 points"
	attached                     // only with no space before it
	across                       // a bound that is also a preposition: "over 3 months"
	reaching                     // a bound that implies being near it: "up to"
)

func (t trait) has(other trait) bool { return t&other != 0 }

// A term is one meaning of a word or phrase.
type term struct {
	kind      kind
	traits    trait
	qualifier Qualifier
	cased     bool // matches only with these capitals
	capitals  uint32

	value     int64        // of a number word or scale; of a unit that could be a scale
	low, high units.Value  // of a vague quantity; low alone of a multiple
	units     []units.Unit // what it may name, likeliest first
}

func (w *term) is(k kind) bool   { return w != nil && w.kind&k != 0 }
func (w *term) has(t trait) bool { return w != nil && w.traits&t != 0 }

func (w *term) isMoney() bool {
	return w != nil && len(w.units) > 0 && w.units[0].Dimension() == units.Money
}

func (w *term) couldBe(u units.Unit) bool { return w != nil && slices.Contains(w.units, u) }

// couldScale reports whether w is a unit that may be a scale instead, as "m" may.
func (w *term) couldScale() bool { return w.is(unitWord) && w.value > 0 }

// sections gives the meaning of each heading in a language file.
var sections = map[string]term{
	"cardinal":               {kind: cardinal},
	"article":                {kind: cardinal, traits: article},
	"indefinite":             {kind: cardinal, traits: indefinite},
	"ordinal":                {kind: ordinal},
	"scale":                  {kind: scaleWord},
	"rough scale":            {kind: scaleWord, qualifier: About},
	"denominator":            {kind: denominator},
	"denominator or ordinal": {kind: denominator, traits: weak},
	"denominator or period":  {kind: denominator, traits: weak | period},
	"half":                   {kind: half},
	"half before a unit":     {kind: half, traits: weak},
	"mixed":                  {kind: mixed},
	"multiple":               {kind: multipleWord},
	"multiple or count":      {kind: multipleWord, traits: counts},
	"multiple if compared":   {kind: multipleWord, traits: weak},
	"multiple or noun":       {kind: multipleWord, traits: weak | noun},
	"plural":                 {kind: plural},
	"vague":                  {kind: vague},
	"and":                    {kind: conjunction},
	"point":                  {kind: point},
	"and a half":             {kind: andAHalf},
	"link":                   {kind: link},
	"ignore":                 {kind: ignore},

	"scale mark":            {kind: scaleMark},
	"scale before currency": {kind: currencyScale},
	"unit":                  {kind: unitWord},
	"unit or count":         {kind: unitWord, traits: counts},
	"attached unit":         {kind: unitWord, traits: attached},
	"currency":              {kind: currency},
	"ordinal mark":          {kind: ordinalMark, traits: attached},
	"multiple mark":         {kind: multipleMark},
	"times":                 {kind: multipleMark, traits: counts},
	"hedge after":           {kind: hedgeAfter},
	"attached hedge":        {kind: hedgeAfter, traits: attached},
	"per unit":              {kind: perUnit},
	"after a fraction":      {kind: afterFraction},
	"comparison":            {kind: comparison},
	"counted noun":          {kind: countedNoun},

	"hedge":                {kind: hedgeBefore},
	"hedge or preposition": {kind: hedgeBefore, traits: across},
	"reaching":             {kind: hedgeBefore, traits: reaching},
	"minus":                {kind: minusWord},
	"determiner":           {kind: determiner},
	"before a noun":        {kind: nounCue},
	"negation":             {kind: negation},
	"sequence":             {kind: sequenceCue},
	"several":              {kind: severalCue},
	"among":                {kind: amongCue},
	"every":                {kind: everyCue},
	"between":              {kind: betweenCue},
	"from":                 {kind: fromCue},
	"change":               {kind: changeCue},
	"to":                   {kind: toCue},
	"range and":            {kind: andCue},
	"one in":               {kind: inCue},
	"in every":             {kind: inEveryCue},
	"out of":               {kind: outOfCue},
	"per":                  {kind: perCue},
	"label":                {kind: labelCue},
	"stated":               {kind: statedCue},
}
