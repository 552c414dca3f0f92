package units

import (
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"
)

// defaultRules are for the names that leave little doubt. One such as rate or
// margin gets no unit, since it could be a fraction or a percent.
var defaultRules = sync.OnceValue(func() *Rules {
	r := new(Rules)
	for i, rule := range listDefaultRules() {
		// These patterns are quick, and a timeout would start a goroutine.
		if err := r.add(rule, regexp2.DefaultMatchTimeout); err != nil {
			panic(err)
		}
		r.rules[i].match.Default = true
	}
	return r
})

const (
	// Codes such as all, top and try are left out, because they are also words.
	commonCurrencies = "usd eur gbp jpy cny inr cad aud nzd chf sek nok dkk pln brl mxn sgd hkd krw zar"
	financialWords   = "price|debt|loan|income|earnings|equity|value|book|sales|assets|rent|ebitda|gdp|revenue|cost|ltv|cac|bill"
	calendarWords    = "year|yr|quarter|qtr|month|week|day|hour"
	// Only after these are min, g and m2 units, and not a minimum, per game and the second month.
	timedWords   = "reply|resp|response|delay|wait|duration|time|elapsed|resolution|resolve|handle|handling|travel|talk|hold|late|idle|downtime|runtime"
	weighedWords = "weight|wt|mass|net|gross|tare|size|dose|quantity|qty|protein|fat|carbs?|sugars?|fiber|fibre|salt|co2e?"
	areaWords    = "area|floor|size|space|surface|plot|lot|land|roof|living|footprint"
	// A time word after one of these describes a figure: sales_last_year.
	relativeWords = "per|by|to|over|on|a|last|this|prior|prev|previous|next|past|current|first|full|half|same|each|every"
)

// ending matches names whose last words are one of the alternatives.
func ending(alternatives string) string { return `(^|_)(` + alternatives + `)$` }

// suffix is ending, but for words that say nothing when they are the whole name.
func suffix(alternatives string) string { return `_(` + alternatives + `)$` }

func listDefaultRules() []Rule {
	anyCurrency := strings.ReplaceAll(commonCurrencies, " ", "|")
	rules := []Rule{
		{Column: ending(`(pct|percent|percentage)_(points?|pts)`) + `|_pp$`, Unit: "points"},
		{Column: ending(`pct|percent|percentage|per_cent`) + `|^(pct|percent|percentage)_(?!(rank|id|type)$)`, Unit: "percent"},
		{Column: ending(`per_?mille`), Unit: "per_mille"},
		{Column: `(bandwidth|throughput|bitrate|bit_rate|speed|baud|traffic|rx|tx)_bps$`, Role: Measure},
		{Column: suffix(`bps|basis_points`), Unit: "bps"},
		{Column: ending(`fraction|frac`), Unit: "fraction"},
		{Column: ending(`ratio|(` + financialWords + `)_to_(` + financialWords + `)`), Unit: "ratio"},
		{Column: ending(`(` + anyCurrency + `)_(to_|per_)?(` + anyCurrency + `)|per_(` + anyCurrency + `)`), Role: Measure},
	}
	for _, code := range []string{"usd", "eur", "gbp"} {
		rules = append(rules,
			Rule{Column: ending(code + `_cents|cents_` + code), Unit: code + "_cents"},
			Rule{Column: ending(code + `_micros|micros_` + code), Unit: code + "_micros"},
			Rule{Column: ending(code + `_(k|000s?|(in_)?thousands?)|(k|thousands?(_of)?)_` + code), Unit: code + "_thousands"},
			Rule{Column: ending(code + `_(m|mm|mn|(in_)?millions?)|(m|mm|mn|millions?(_of)?)_` + code), Unit: code + "_millions"},
			Rule{Column: ending(code + `_(bn|(in_)?billions?)|(bn|billions?(_of)?)_` + code), Unit: code + "_billions"},
		)
	}
	// A scale that the rules above do not know must not be read as none.
	rules = append(rules, Rule{Column: ending(`(cents|micros|k|m|mm|mn|b|bn|thousands?|[mb]illions?|lakhs?|crores?)(_of)?_(` + anyCurrency + `)`), Role: Measure})
	for code := range strings.FieldsSeq(commonCurrencies) {
		rules = append(rules, Rule{Column: ending(code), Unit: code})
	}
	return append(rules, otherDefaultRules...)
}

var otherDefaultRules = []Rule{
	{Column: ending(`cents`), Unit: "money_cents"},
	{Column: ending(`pence`), Unit: "gbp_cents"},
	{Column: ending(`paise`), Unit: "inr_cents"},
	{Column: ending(`(cost|price|amount|bid|spend|revenue|budget)_micros`), Unit: "money_micros"},
	{Column: suffix(`thousands`), Unit: "unknown_thousands"},
	{Column: suffix(`millions`), Unit: "unknown_millions"},
	{Column: suffix(`billions`), Unit: "unknown_billions"},

	// The last word of a rate is what it is per, and not its unit.
	{Column: `_per_`, Role: Measure},
	{Column: ending(`count|cnt`) + `|^(count|num|number_of)_(?!(days|hours|minutes|seconds|weeks|months|years)(_|$))`, Unit: "count"},

	{Column: ending(`(at|epoch|timestamp|ts|unix)_(ms|millis|ns|seconds|secs?)`), Role: Period},
	// A window of time describes a figure: orders_30_days.
	{Column: ending(`(\d+|` + relativeWords + `|seven|thirty|twelve)_(minutes|mins|hours|hrs|days|weeks|months|years)`)},
	{Column: suffix(`ns`) + `|` + ending(`nanoseconds`), Unit: "nanoseconds"},
	{Column: ending(`microseconds`), Unit: "microseconds"},
	{Column: suffix(`ms|millis`) + `|` + ending(`milliseconds`), Unit: "milliseconds"},
	{Column: suffix(`secs?`) + `|` + ending(`seconds`), Unit: "seconds"},
	{Column: ending(`minutes|mins`), Unit: "minutes"},
	{Column: `^(avg|mean|median)_min$|` + ending(`(`+timedWords+`)_min`), Unit: "minutes"},
	{Column: ending(`hours|hrs`), Unit: "hours"},
	{Column: suffix(`days`) + `|^days_(to|since|until|open|late|overdue)(_|$)`, Unit: "days"},
	{Column: suffix(`weeks`), Unit: "weeks"},
	{Column: suffix(`months`), Unit: "months"},
	{Column: suffix(`years`), Unit: "years"},

	// A price is per its last word: price_kwh.
	{Column: ending(`(price|cost|rate|rent|tariff|fee|usd|eur|gbp|cents)_(g|kg|[mgt]b|[kmg]wh|m2|sq_?m|sq_?ft)`), Role: Measure},
	{Column: ending(`bytes`), Unit: "bytes"},
	{Column: suffix(`kb`), Unit: "kb"},
	{Column: suffix(`mb`), Unit: "mb"},
	{Column: suffix(`gb`), Unit: "gb"},
	{Column: suffix(`tb`), Unit: "tb"},
	{Column: suffix(`kib`), Unit: "kib"},
	{Column: suffix(`mib`), Unit: "mib"},
	{Column: suffix(`gib`), Unit: "gib"},
	{Column: suffix(`km`), Unit: "km"},
	{Column: suffix(`cm`), Unit: "cm"},
	{Column: suffix(`meters|metres`), Unit: "meters"},
	{Column: suffix(`miles`), Unit: "miles"},
	{Column: ending(`kg`), Unit: "kg"},
	{Column: ending(`grams|(` + weighedWords + `)_g`), Unit: "grams"},
	{Column: suffix(`lbs`), Unit: "lb"},
	{Column: ending(`kwh`), Unit: "kwh"},
	{Column: ending(`mwh`), Unit: "mwh"},
	{Column: ending(`gwh`), Unit: "gwh"},
	{Column: ending(`celsius|(temp|temperature)_c`), Unit: "celsius"},
	{Column: ending(`fahrenheit|(temp|temperature)_f`), Unit: "fahrenheit"},
	{Column: ending(`(direction|bearing|heading|angle)_(degrees|deg)`), Unit: "{degrees}"},
	{Column: ending(`sq_?m|(` + areaWords + `)_m2`), Unit: "m2"},
	{Column: ending(`sq_?ft`), Unit: "sqft"},

	{Column: ending(`id|uuid|guid|sku|isbn|zip|zipcode|postcode|(?<!_of_)code`) + `|` + suffix(`key`), Role: Key},
	{Column: ending(`(order|invoice|flight|phone|account|serial|ticket|part|tracking)_(number|num|no)`), Role: Key},
	{Column: ending(`(?<!(^|_)(`+relativeWords+`)_)(`+calendarWords+`|date)|timestamp|datetime`) + `|` + suffix(`at`), Role: Period},
	// The keys below one that is in cents: {"fee_cents": {"net": 1250}}.
	{Column: `_cents_(?!.*(rate|share|growth|rank|index|type|currency))`, Unit: "money_cents"},
	{Column: ending(`income|revenue|price|cost|amount|profit|salary|quantity|qty`), Role: Measure},
}
