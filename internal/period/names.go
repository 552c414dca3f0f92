package period

import (
	"maps"
	"strconv"
	"sync"

	"github.com/readbackgo/readback-go/internal/words"
)

// names are single folded words, each with its number.
type names struct {
	months, ordinals map[string]int
	// parts are numbered by how many a year has. links join one to its year.
	parts, links map[string]int
	// ordinary words are months only with a capital.
	ordinary map[string]int
	// anyMonths has the months of every language, those that are other words too.
	anyMonths map[string]int
}

// sharedNames are read in every language, since data is often in another than the answer.
var sharedNames = sync.OnceValue(func() names {
	all := readPhrasebook(languages())
	n := names{
		months: all.numbered("month"), ordinals: all.numbered("ordinal"), parts: all.numbered("part"), links: all.numbered("link"),
		ordinary: all.numbered("month with a capital"), anyMonths: all.numbered("own month"),
	}
	maps.Copy(n.months, n.ordinary)
	maps.Copy(n.anyMonths, n.months)
	return n
})

func (b *phrasebook) numbered(section string) map[string]int {
	numbers := map[string]int{}
	for _, p := range b.sections[section] {
		numbers[p.words[0]], _ = strconv.Atoi(p.meaning)
	}
	return numbers
}

// MonthNamed returns the number of the month that a field of a date names in any language, or 0.
func MonthNamed(field string) int { return sharedNames().anyMonths[words.Fold(field)] }

var meridiems = map[string]int{"am": 1, "pm": 1, "uhr": 1}
