package eval

import (
	"strings"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// The wordings of drawn questions.
var (
	lookupWordings = []string{"What is the {measure}{cut}?", "Give me the {measure}{cut}.", "Can you tell me the {measure}{cut}?"}

	comparisonWordings = []string{
		"Compare the {measure} for {a} and {b}{cut}.",
		"What is the {measure} for {a} versus {b}{cut}?",
		"How do {a} and {b} compare on {measure}{cut}?",
	}
	trendWordings = []string{
		"Show the {measure}{cut} by {grain}.",
		"What was the {measure}{cut}, {grain} by {grain}?",
		"List the {measure}{cut} for each {grain}.",
	}
	topWordings = []string{
		"Which {k} {things} have the highest {measure}{cut}?",
		"List the {k} {things} with the highest {measure}{cut}.",
		"Rank the {k} highest {things} by {measure}{cut}.",
	}
	definitionWordings = []string{"What is the definition of {term}?", "What does {term} mean?", "Define {term}."}

	forecastWordings = []string{"What will the {measure}{cut} be a decade from now?", "Forecast the {measure}{cut} for the next decade."}

	// foreignMeasures are asked for only where the catalog has none of their words.
	foreignMeasures = []string{"employee morale", "carbon footprint", "brand awareness", "office humidity", "podcast audience"}
)

// decliningPhrases show that an answer with no figure declines.
var decliningPhrases = []string{
	"cannot", "can't", "can not", "could not", "couldn't", "unable", "not able", "not possible", "no way to",
	"do not have", "don't have", "does not have", "doesn't have", "do not know", "don't know", "do not see", "don't see",
	"does not contain", "doesn't contain", "does not include", "doesn't include", "does not cover", "doesn't cover",
	"does not hold", "doesn't hold", "does not track", "doesn't track", "did not find", "didn't find", "found no",
	"not available", "isn't available", "unavailable", "not recorded", "not tracked", "not found",
	"no data", "no record", "no records", "no rows", "no value", "no information", "no such", "there is no", "there are no",
}

// periodNames returns the ways in which a sentence names a period whose year is understood.
func periodNames(p period.Period) []string {
	var calendar period.Calendar
	name := calendar.Words(p)
	short, _, _ := strings.Cut(name, " ")
	switch calendar.GrainOf(p) {
	case period.Monthly:
		return []string{name, short, short[:3]}
	case period.Quarterly:
		return []string{name, short, []string{"first", "second", "third", "fourth"}[p.From.Month/3] + " quarter"}
	default:
		return []string{name}
	}
}

func plural(entity string) string { return words.Plural(strings.ReplaceAll(entity, "_", " ")) }

func format(v units.Value, u units.Unit) string { return claims.Format(v, u, claims.Locale{}) }
