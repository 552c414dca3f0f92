package audit

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/units"
)

// A column's name never makes a fault by itself. It tells whether a pattern may be meant.
var (
	priceWords = strings.Fields("price unit per")
	unitWords  = strings.Fields("unit per list")
	// These describe one use of a thing in a catalogue: a track played, a product shipped.
	extentWords = strings.Fields(`cost fee rate charge weight kg gram duration length runtime millisecond ms second minute hour
		byte distance km mile calorie credit point seat`)
	// These are paid or allotted once, however often the thing is used.
	onceWords      = strings.Fields("total annual budget purchase acquisition replacement construction")
	amountWords    = strings.Fields("amount total price paid billed revenue charge fare")
	benchmarkWords = strings.Fields("sla limit threshold standard baseline par expected allowed allowance included minimum maximum")
	// These describe a person or a thing, and may be averaged over the events that it took part in.
	traitWords = strings.Fields("age birth born dob birthdate tenure experience score rating height weight year")
	labelWords = strings.Fields("name title model sku")

	// These name what is held at one time, unless one of flowWords says that it is what moved in a period.
	levelWords = strings.Fields("balance stock inventory hand headcount backlog outstanding storage subscriber follower")
	flowWords  = strings.Fields("change delta net new added gained lost in out received issued sold paid revenue cost fee charge day hour")

	periodWords = strings.Fields("date day week month quarter year period snapshot")
	whenWords   = strings.Fields("date at on day")
	dayWords    = strings.Fields("date on day dob month")
	monthWords  = strings.Fields("month period ym")
	// These date a thing's entry in a catalogue, and no event.
	listingWords = strings.Fields("release released launch launched added updated update discontinued")

	// A NULL in one of these was not measured.
	measurementWords = strings.Fields(`rating score star csat nps grade gpa satisfaction age weight height temperature speed
		employee headcount population income area price rate salary wage yield duration latency time day hour minute min second sec ms`)
	// A NULL in one of these means that there was none.
	extraWords = strings.Fields(`discount fee fine penalty surcharge tip bonus commission refund refunded rebate credit tax shipping
		deposit adjustment overtime delay late overdue downtime absent sick extra`)
	// A NULL in one of these is not yet decided, or does not apply.
	outcomeWords = strings.Fields("status outcome result resolution verdict decision disposition grade method")
)

func nameWords(name string) (list []string) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(units.Normalize(name), "_", " ")) {
		list = append(list, words.Singular(word))
	}
	return list
}

func hasWord(name string, wanted []string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// isParticiple recognizes "started" and "issued", which name the time of an event.
func isParticiple(name string) bool {
	const shortest = 6 // unlike "breed" and "speed"
	return len(nameWords(name)) == 1 && len(name) >= shortest && strings.HasSuffix(strings.ToLower(name), "ed")
}

func isUnitPrice(name string) bool {
	return hasWord(name, []string{"unit"}) && hasWord(name, []string{"price", "cost"})
}

func isQuantity(name string) bool {
	return slices.Contains([]string{"qty", "quantity", "units"}, strings.ToLower(name))
}
