package audit

import "slices"

// isPerUse reports whether a column holds for each row that refers to its own, as a
// plan's price does for each subscription. Whether its sum over those rows is
// meant then depends on the sentence.
func (c *column) isPerUse(summed bool) bool {
	it := c.item
	users := it.frame.usersOf(it)
	isPrice, isExtent := hasWord(c.name, priceWords), it.isCatalogue() && hasWord(c.name, extentWords)
	// Where each use has an amount of its own, that is what it cost.
	isCharged := hasWord(c.name, unitWords) || !slices.ContainsFunc(users, (*item).hasAmount)
	switch {
	case hasWord(c.name, onceWords):
		return false
	case it != it.frame.items[0]: // it is looked up
		if it.isNamed() || it.isCatalogue() {
			return isExtent || isPrice || !summed && hasWord(c.name, traitWords)
		}
		return isPrice && isCharged
	case !summed || !it.isCatalogue():
		return false
	}
	// A catalogue's prices have no sum of their own, and nor do its extents beside a table of events.
	return isPrice && isCharged || isExtent && !all(users, (*item).isCatalogue)
}

// isCatalogue tells a table of things from one of events, which have a date.
func (it *item) isCatalogue() bool {
	return !slices.ContainsFunc(it.columns, func(c *column) bool {
		isDate := c.typ.isTime() || hasWord(c.name, whenWords) || c.typ == text && isParticiple(c.name)
		return isDate && !hasWord(c.name, listingWords)
	})
}

func (it *item) isNamed() bool {
	return slices.ContainsFunc(it.columns, func(c *column) bool { return hasWord(c.name, labelWords) })
}

func (it *item) hasAmount() bool {
	return slices.ContainsFunc(it.columns, func(c *column) bool { return c.typ < text && hasWord(c.name, amountWords) })
}

// usersOf returns the first item that is joined to another and not looked up from it.
func (f *frame) usersOf(it *item) []*item {
	users := filter(f.closureOf(nil, it).loose(), func(other *item) bool {
		return f.joinColumns(other, func(c *column) bool { return c.item == it }) != nil
	})
	return users[:min(1, len(users))]
}

// isLoadFactor reports whether a quotient sets what events carried against a capacity that is looked up for each of them.
func isLoadFactor(load, capacity *value) bool {
	if len(load.measures) != 1 || len(capacity.measures) != 1 || load.statistic != plain {
		return false
	}
	events, c := load.measures[0].item, capacity.measures[0]
	return hasWord(c.name, []string{"capacity"}) && !events.isCatalogue() && slices.Contains(c.item.frame.usersOf(c.item), events)
}
