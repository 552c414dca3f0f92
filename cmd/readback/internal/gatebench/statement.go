package gatebench

import (
	"slices"
	"strings"
)

// The phrasings that state no figure. Each has one word that can make it untrue.

func (w *writer) inWords() phrase {
	// "The highest" of a window of time, or of a change, leaves a reader in doubt.
	if w.single || w.measures[0].signed || strings.Contains(w.where[0], "BETWEEN") {
		return nil
	}
	forms := []func() phrase{w.greatest, w.least, w.comparison, w.universal}
	if w.overTime() {
		forms = []func() phrase{w.peak, w.trend, w.run}
	}
	return pick(w.dice, forms)()
}

// nameOfOne writes a row's name where that of any other row would be untrue.
func (w *writer) nameOfOne(r row) phrase {
	return swapped(w.spell(r.label), Untrue, func() (string, bool) {
		other := pick(w.dice, w.rows)
		return w.spell(other.label), !other.values[0].equals(r.values[0])
	})
}

func (w *writer) greatest() phrase {
	top := w.ranked()
	if len(top) == 0 {
		return nil
	}
	return w.say(`
		{0} had the [highest|largest|biggest] {1}{2}.
		{0} [led|came first|came out on top|ranks first] on {1}{2}.
		The {3} with the [highest|largest] {1}{2} was {0}.
		On {1}{2}, {0} [is the leader|tops the list|is out in front].`, w.nameOfOne(top[0]), w.noun(), w.when(), w.group())
}

func (w *writer) least() phrase {
	top := w.ranked()
	if !w.complete() || len(top) < len(w.rows) {
		return nil
	}
	return w.say(`
		{0} had the [lowest|smallest] {1}{2}.
		{0} [came last|is at the bottom|brings up the rear] on {1}{2}.
		The {1}{2} was lowest for {0}.`, w.nameOfOne(top[len(top)-1]), w.noun(), w.when())
}

func (w *writer) comparison() phrase {
	rows := w.pair()
	if rows == nil {
		return nil
	}
	if w.oneIn(2) {
		slices.Reverse(rows)
	}
	above := rows[1].values[0].below(rows[0].values[0])
	return w.say(`
		{0} had a {4} {2} than {1}{3}.
		The {2}{3} was {4} for {0} than for {1}.
		{0} {5} {1} on {2}{3}.`, w.label(rows[0]), w.label(rows[1]), w.noun(), w.when(),
		w.contrary(Untrue, above, "higher/lower", "larger/smaller"), w.contrary(Untrue, above, "beat/trailed", "was ahead of/was behind", "outdid/fell short of"))
}

func (w *writer) universal() phrase {
	top := w.ranked()
	if len(top) == 0 {
		return nil
	}
	return w.say(`
		No {3} had a higher {1} than {0}{2}.
		{0} [beat|was ahead of] every other {3} on {1}{2}.
		Every other {3} had a lower {1} than {0}{2}.`, w.nameOfOne(top[0]), w.noun(), w.when(), w.group())
}

func (w *writer) peak() phrase {
	top := w.ranked()
	if len(top) == 0 {
		return nil
	}
	return w.say(`
		The {1} [peaked|was highest|hit its high] in {0}.
		{0} had the highest {1}.`, w.nameOfOne(top[0]), w.noun())
}

func (w *writer) trend() phrase {
	rows := w.pair()
	if rows == nil {
		return nil
	}
	return w.say(`
		The {0} {1} from {2} to {3}.
		Between {2} and {3}, the {0} {1}.`,
		w.noun(), w.contrary(Untrue, rows[0].values[0].below(rows[1].values[0]), verbsOfChange...), w.label(rows[0]), w.label(rows[1]))
}

// run says whether the measure rose at every step.
func (w *writer) run() phrase {
	always := true
	for i := 1; i < len(w.rows); i++ {
		always = always && w.rows[i-1].values[0].below(w.rows[i].values[0])
	}
	return w.say("The {0} {1} [every|each] {2}.", w.noun(), w.contrary(Untrue, always, "rose/did not rise", "grew/did not grow"), w.group())
}
