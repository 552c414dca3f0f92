package audit

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/words"
)

var (
	priceWords = strings.Fields("price unit per")
	// These describe one use of a thing in a catalogue: a track played, a product shipped.
	extentWords = strings.Fields(`cost fee rate charge weight kg gram duration length runtime millisecond ms second minute hour
		byte distance km mile calorie credit point seat`)
	totalWords = strings.Fields("total annual budget")
)

// isPerUse reports whether a column holds for each row that refers to its own, as a
// plan's price does for each subscription. Whether its sum over those rows is
// meant then depends on the sentence.
func (c *column) isPerUse(summed bool) bool {
	it := c.item
	isPrice, isExtent := hasWord(c.name, priceWords), it.isCatalogue() && hasWord(c.name, extentWords)
	switch {
	case hasWord(c.name, totalWords):
		return false
	case it != it.frame.items[0]: // it is looked up
		return isPrice || isExtent
	case !summed || !it.isCatalogue():
		return false
	}
	// A catalogue's prices have no sum of their own, and nor do its extents beside a table of events.
	return isPrice || isExtent && !all(it.frame.usersOf(it), (*item).isCatalogue)
}

// isCatalogue tells a table of things from one of events, which have a date.
func (it *item) isCatalogue() bool {
	return !slices.ContainsFunc(it.columns, func(c *column) bool {
		isDate := c.typ.isTime() || hasWord(c.name, []string{"date", "at", "on", "day"})
		return isDate && !hasWord(c.name, []string{"release", "released", "launch", "launched", "added", "updated", "update"})
	})
}

func nameWords(name string) (list []string) {
	for _, word := range words.WithoutMarks(words.OfName(name)) {
		list = append(list, words.Singular(word.Text))
	}
	return list
}

func hasWord(name string, wanted []string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// usersOf returns the first item that is joined to another and not looked up from it.
func (f *frame) usersOf(it *item) []*item {
	users := filter(f.closureOf(nil, it).loose(), func(other *item) bool {
		return f.joinColumns(other, func(c *column) bool { return c.item == it }) != nil
	})
	return users[:min(1, len(users))]
}
