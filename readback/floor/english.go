package floor

import (
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
)

// A kind is the part that a token plays in a question.
type kind uint8

const (
	unknown kind = iota
	filler       // changes nothing
	word         // one of the catalog's, or a dimension
	member
	when // a period
	number

	which    // asks for members
	asker    // "who", "where", "when": asks for members of one dimension
	howMany  // wants a count
	howMuch  // wants an amount
	define   // wants a definition
	by       // groups, or introduces what to rank by
	each     // groups
	rank     // wants the groups in order
	extreme  // a superlative
	bound    // "above", before its number
	orBeyond // "or more", after its number
	compare
	versus
	trend
	combined
	and
	or
	comma
	between
	from
	to
	since
	before
	after
	onward
)

// A sense is what a phrase means.
type sense struct {
	kind kind
	// arg is a superlative's direction, a bound's argument, or a dimension.
	arg string
	// concept stands for the phrase and its synonyms in the name of a measure.
	concept string
}

// The directions of a superlative.
const (
	highest = "highest"
	lowest  = "lowest"
	best    = "best"
	worst   = "worst"
	// top and bottom are best and worst where the measure has a better end.
	top    = "top"
	bottom = "bottom"
)

// Concepts that the grammar itself supplies.
const (
	shareConcept = "share"
	busyConcept  = "busy"
	// amountConcept lets a name count only after "how much".
	amountConcept = "how much"
)

// english lists the phrases of each sense, separated by commas. What is not
// here or in the catalog is not understood: that is how "not", "except", "will",
// "should" and "why" get a question declined.
var english = map[sense]string{
	{kind: filler}: `a, an, the, our, my, we, us, i, me, you, it, its, their, they, there, that, this, these, those, of, in, at, on, for,
		with, into, during, within, is, are, was, were, be, been, being, do, does, did, has, have, had, having, got, get, gets, see, saw,
		what, whats, whose, please, thanks, thank you, hi, hello, hey, ok, okay, tell me, tell me about, give, show, display, find, fetch, look up,
		report, reported, record, recorded, provide, calculate, compute, can you, could you, would you, can i, could i, may i, id like, i would like,
		like to know, id like to know, id like to see, i would like to know, i would like to see, i want, want to know, i want to know, i want to see,
		i need, i need to know, do you know, let me know, let me see, lets see, how is, how are, how was, how were, how does, how do, how did, how has,
		how have, hows, what about, how about, total, totals, in total, sum, overall, all, in all, altogether, entire, whole, exactly, figure, figures,
		data, dataset, stats, statistics, numbers, look like, looks like, looking, look, stand, standing, doing, perform, performs, performed, performing,
		performance, fare, fared, experience, experienced, suffer, suffered, occur, occurred, happen, happened, terms, in terms of, when it comes to,
		ended up, end up, as, both, how well, side by side, chart, plot, table, summary, he, she, his, her, roughly, approximately,
		actually, really, kindly, amount of, so, then, im curious, im wondering, i wonder, whats the status of, of the time, any, am,
		take place, took place, takes place, taken place, tend to, tends to, out of curiosity, quick question, just, info, information,
		details, overview, summarize, summarise, pull, pull up, check, graph, happening, encountered, registered, how am, i mean, i meant,
		all time, ever`,
	{kind: which}: `which, which of, which one, which ones, list, name, names, anyone, anybody, identify`,
	{kind: asker}: `who, whom, where`,
	{kind: asker, arg: "month", concept: "when"}: `when`,
	{kind: howMany}:              `how many, number of, count, count of, counts, no of, total number, how many times`,
	{kind: howMuch}:              `how much, how big, how large`,
	{kind: by}:                   `by, broken down by, broken out by, split by, grouped by, breakdown by, based on`,
	{kind: each}:                 `per, each, every, for each, for every, by each, across, across all, among, vary by, differ by, vary across, differ across`,
	{kind: each, arg: "day"}:     `daily, day by day`,
	{kind: each, arg: "week"}:    `weekly, week by week`,
	{kind: each, arg: "month"}:   `monthly, month by month, month to month, month on month, month wise, monthwise, from month to month`,
	{kind: each, arg: "quarter"}: `quarterly, quarter by quarter`,
	{kind: each, arg: "year"}:    `yearly, annual, annually, year by year`,
	{kind: rank}:                 `rank, ranks, ranked, ranking, sort, sorted, order, ordered, leaderboard, break down, breakdown, split, highest to lowest, highest first, descending`,
	{kind: rank, arg: lowest}:    `lowest to highest, lowest first, ascending`,
	{kind: define}: `define, defined, definition, definition of, meaning, meaning of, mean by, meant by, what counts as, counts as, count as,
		what is a, what is an, whats a, whats an, calculated, computed, measured, how do you calculate, how do we calculate, how do you measure,
		how do we measure, stand for, considered, qualifies as`,

	{kind: extreme, arg: highest}:                       `most, highest, largest, biggest, greatest, maximum, max, peak, peaked`,
	{kind: extreme, arg: lowest}:                        `least, fewest, lowest, smallest, minimum`,
	{kind: extreme, arg: highest, concept: busyConcept}: `busiest`,
	{kind: extreme, arg: lowest, concept: busyConcept}:  `quietest`,
	{kind: extreme, arg: best}:                          `best, strongest`,
	{kind: extreme, arg: worst}:                         `worst, weakest, poorest`,
	{kind: extreme, arg: top}:                           `top, leading, leads, lead, led`,
	{kind: extreme, arg: bottom}:                        `bottom`,

	{kind: bound, arg: "above"}:       `above, over, more than, greater than, higher than, larger than, bigger than, exceed, exceeds, exceeded, exceeding, in excess of`,
	{kind: bound, arg: "at_least"}:    `at least, no less than, no fewer than, at or above`,
	{kind: bound, arg: "below"}:       `below, under, less than, fewer than, lower than, smaller than`,
	{kind: bound, arg: "at_most"}:     `at most, no more than, at or below`,
	{kind: orBeyond, arg: "at_least"}: `or more, or higher, or above, and above, or over`,
	{kind: orBeyond, arg: "at_most"}:  `or less, or fewer, or lower, or below, and below, or under`,

	{kind: compare}: `compare, compares, comparing, comparison, difference, differ, more, fewer, less, higher, lower, bigger, larger, smaller,
		greater, better, worse, stack up, how many more, how many fewer, how much more, how much less, by how much, by how many`,
	{kind: compare, concept: busyConcept}: `busier`,
	{kind: versus}:                        `vs, versus, against, than, compared to, compared with, relative to`,
	{kind: trend}: `trend, trends, trended, trending, over time, over the year, through the year, throughout the year, over the months,
		over the course of, throughout, change, changed, changes, changing, evolve, evolved, develop, developed, history, month over month,
		increase, increased, decrease, decreased, rise, rose, fall, fell, go up, go down, go up or down, rise or fall, increase or decrease,
		grow, grew, improve, improved, worsen, worsened`,
	{kind: combined}: `combined, together, between them`,
	{kind: and}:      `and, as well as, along with`,
	{kind: or}:       `or`,
	{kind: between}:  `between`,
	{kind: from}:     `from, out of`,
	{kind: to}:       `to, through, thru, until, till, up to, up until`,
	{kind: since}:    `since`,
	{kind: before}:   `before, prior to`,
	{kind: after}:    `after`,
	{kind: onward}:   `onward, onwards, and later, or later`,

	{kind: word, concept: shareConcept}: `share, percent, percentage, pct, rate, proportion, fraction, portion, how often, often, how likely, likely, how frequently, frequently,
		chance, probability, likelihood`,
	{kind: word, concept: "average"}:                               `average, avg, mean, on average`,
	{kind: word, concept: "day", arg: "day"}:                       `day`,
	{kind: word, concept: "week", arg: "week"}:                     `week`,
	{kind: word, concept: "fiscal quarter", arg: "fiscal_quarter"}: `fiscal quarter`,
	{kind: word, concept: "fiscal year", arg: "fiscal_year"}:       `fiscal year`,
	{kind: word, concept: "month", arg: "month"}:                   `month`,
	{kind: word, concept: "quarter", arg: "quarter"}:               `quarter`,
	{kind: word, concept: "year", arg: "year"}:                     `year`,

	// A name in the catalog that holds one of these means something only as a whole: "not at risk".
	{kind: unknown, arg: "negation"}: `not, no, non, never, without, except, excluding`,
	{kind: unknown, arg: "forecast"}: `going to, on pace`,
	// Each of these is made of known words, and asks for what no measure gives.
	{kind: unknown}: `percent change, percentage change, percent increase, percentage increase, percent decrease, percentage decrease,
		percent more, percent difference, percentage difference, by what percent, by what percentage, rate of change, how many times more,
		how many times as, share of total, share of the total, percent of total,
		percent of the total, percentage of total, percentage of the total, the average of, than average, above average, below average, what if,
		most of, all of, the most of, that month, that quarter, that year, in fall, the fall, this fall, for fall, during fall, of fall`,
}

var (
	// joiners may stand in a name whose words can come in any order.
	joiners = []string{"of", "the"}
	// quantifiers are superlatives that count the noun after them: "the most deals".
	quantifiers = []string{"most", "fewest", "least"}
	// copulas end the subject of a sentence.
	copulas = []string{"is", "are", "was", "were", "occurred", "happened"}
	// auxiliaries start a question that is answered by yes or no.
	auxiliaries = []string{"is", "are", "was", "were", "do", "does", "did", "has", "have"}
	// standings ask for a member's place among the others.
	standings = []string{"rank", "ranks", "ranked", "ranking"}
	// totals ask for what is listed to be added up: "the total for Delta and United".
	totals = []string{"total", "total number", "in total", "sum", "altogether", "in all"}
	// wholes introduce what a share is a share of: "of the late flights, what share".
	wholes = []string{"of", "out of", "among", "all of"}
	// respects introduce the measure of a superlative: "the worst airport for delays".
	respects = []string{"for", "in", "on", "at", "with", "of", "to"}
	// attributions tie a name to what is asked, whatever stands before them: "came in for Delta".
	attributions = []string{"for", "on", "with"}
	// beforeMay are the words after which "may" is a month.
	beforeMay = []string{"in", "for", "of", "and", "or", "to", "from", "vs", "versus", "during", "between", "since", "through", "with"}

	// beforeYear and duringWords lead up to "year" where it is a period: "for the whole year".
	beforeYear  = []string{"the", "full", "whole", "entire", "calendar"}
	duringWords = []string{"in", "for", "during", "of", "over"}
	// deadlines make the period after them the end of one: "closes by March".
	deadlines = []string{"by", "through", "thru", "until", "till", "up to", "up until"}
	// dateNouns say that a column holds dates, and not of what.
	dateNouns = []string{"date", "day", "time", "timestamp", "ts", "dt", "at", "on", "utc"}

	// forecasts are the stems of words that ask what is to come, unless the catalog or the data has them.
	forecasts = stems("will, wont, forecast, predict, prediction, project, projection, expect, extrapolate, outlook, going to, on pace")

	// links make a question a follow-up. After looseLinks it is one only if it cannot stand alone.
	links      = []string{"and", "but", "what about", "how about", "same"}
	looseLinks = []string{"ok", "okay", "so", "then", "now", "also", "only", "just"}
)

func stems(list string) (stems []string) {
	for word := range strings.SplitSeq(list, ", ") {
		stems = append(stems, words.Stem(word))
	}
	return stems
}
