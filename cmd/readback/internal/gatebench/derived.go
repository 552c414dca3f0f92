package gatebench

import "slices"

// The phrasings that do arithmetic on cells.

var verbsOfChange = []string{"rose/fell", "increased/decreased", "grew/shrank", "climbed/dropped", "went up/went down", "was up/was down"}

// pair returns two rows with different, positive values, or nil.
func (w *writer) pair() []row {
	rows := w.some(2)
	if rows == nil || rows[0].values[0].Sign() <= 0 || rows[1].values[0].Sign() <= 0 || rows[0].values[0].equals(rows[1].values[0]) || w.measures[0].signed {
		return nil
	}
	return rows
}

// gap writes how far a is from b: in their unit, or as a percentage of b.
func (w *writer) gap(first, second row) phrase {
	a, b, u := first.values[0], second.values[0], w.measures[0].unit
	var size phrase
	switch {
	case u.dimension == percent && !b.below(whole(80)): // near 100, points and percent coincide
		size = words(w.write(a.minus(b).abs(), unit{dimension: points}, w.notation).String())
	case u.dimension == percent:
		size = w.unsigned(a.minus(b).abs(), unit{dimension: points})
	case w.oneIn(2):
		size = w.unsigned(a.minus(b).abs().over(b).shift(2), unit{dimension: percent})
		return w.cite(size, w.either("change(%[2]s, %[1]s)", "(%[1]s - %[2]s) / %[2]s", "%[1]s / %[2]s - 1"), w.cell(first), w.cell(second))
	default:
		size = w.unsigned(a.minus(b).abs(), u)
	}
	return w.cite(size, "%s - %s", w.cell(first), w.cell(second))
}

func (w *writer) difference() phrase {
	rows := w.pair()
	if rows == nil {
		return nil
	}
	if w.oneIn(2) {
		slices.Reverse(rows)
	}
	a, b := rows[0].values[0], rows[1].values[0]
	first, second := w.fact(rows[0], 0), w.fact(rows[1], 0)
	than := w.opposed(b.below(a), "higher than/lower than", "above/below", "more than/less than", "ahead of/behind")
	return w.say(`
		The {2} for {0}{5} was {3} {4} [that of |]{1}.
		On {2}{5}, {0} [was|came in|finished] {3} {4} {1}.
		{0} had {6}{5}, {3} {4} {1}.
		{0} had {6}{5}. That is {3} {4} {1}, which had {7}.
		{0} ({8}) was {3} {4} {1} ({7}) on {2}{5}.`,
		w.label(rows[0]), w.label(rows[1]), w.noun(), w.gap(rows[0], rows[1]), than, w.when(), w.with(first.figure, 0), second.figure, first.figure)
}

func (w *writer) spread() phrase {
	rows := w.pair()
	if rows == nil || w.measures[0].unit.dimension == percent {
		return nil
	}
	gap := w.unsigned(rows[0].values[0].minus(rows[1].values[0]).abs(), w.measures[0].unit)
	gap = w.cite(gap, "abs(%s - %s)", w.cell(rows[0]), w.cell(rows[1]))
	a, b := w.fact(rows[0], 0), w.fact(rows[1], 0)
	return w.say(`
		The [gap|difference] in {2} between {0} and {1}{4} [is|was] {3}.
		{0} had {5} and {1} had {6}{4}, a [gap|difference] of {3}.`, w.label(rows[0]), w.label(rows[1]), w.noun(), gap, w.when(), w.with(a.figure, 0), b.figure)
}

func (w *writer) change() phrase {
	rows := w.pair()
	if rows == nil || !w.overTime() {
		return nil
	}
	was, now := rows[0].values[0], rows[1].values[0]
	a, b, up := w.fact(rows[0], 0), w.fact(rows[1], 0), was.below(now)
	return w.say(`
		The {0} {1} [by |]{2} from {3} to {4}.
		Between {3} and {4}, the {0} {1} [by |]{2}.
		The {0} {1} from {5} in {3} to {6} in {4}.
		The {0} {1} {2}, from {5} in {3} to {6} in {4}.
		The {0} went from {5} in {3} to {6} in {4}, {7} of {2}.
		In {4} the {0} was {6}, {8} {2} from {3}.
		The {0} was {6} in {4}, {8} from {5} in {3}.
		Compared with {3}, the {0} in {4} {1} [by |]{2}.`,
		w.noun(), w.opposed(up, verbsOfChange...), w.gap(rows[1], rows[0]), w.label(rows[0]), w.label(rows[1]), a.figure, b.figure,
		w.opposed(up, "an increase/a decrease", "a rise/a drop", "a gain/a decline"), w.opposed(up, "up/down"))
}

func (w *writer) signedChange() phrase {
	if !w.overTime() || len(w.rows) < 2 || w.measures[0].unit.dimension == percent {
		return nil
	}
	at := 1 + w.IntN(len(w.rows)-1)
	was, now := w.rows[at-1].values[0], w.rows[at].values[0]
	if was.Sign() <= 0 || was.equals(now) {
		return nil
	}
	f := w.write(now.minus(was).over(was).shift(2), unit{dimension: percent}, notation{places: w.IntN(2), commas: true})
	if f.sign == "" {
		f.sign = "+"
	}
	change := w.cite(w.show(f), "change(%s, %s)", w.cell(w.rows[at-1]), w.cell(w.rows[at]))
	return w.say("The {0} was {1} in {2} ({3} [vs.|versus|on|from] {4}).", w.noun(), w.fact(w.rows[at], 0).figure, w.label(w.rows[at]), change, w.label(w.rows[at-1]))
}

func (w *writer) multiple() phrase {
	rows := w.pair()
	if rows == nil {
		return nil
	}
	if rows[0].values[0].below(rows[1].values[0]) {
		slices.Reverse(rows)
	}
	times := rows[0].values[0].over(rows[1].values[0])
	if times.below(ratio(3, 2)) {
		return nil
	}
	figure := w.unsigned(times, unit{dimension: multiple})
	if words := w.fractionInWords(times, multiplesInWords); words != nil {
		figure = words
	}
	figure = w.cite(figure, "%s / %s", w.cell(rows[0]), w.cell(rows[1]))
	return w.say(`
		The {0} for {1}{4} was {3} that of {2}.
		{1} had {3} the {0} of {2}{4}.`, w.noun(), w.label(rows[0]), w.label(rows[1]), figure, w.when())
}

type namedValue struct {
	name  string
	value value
}

var (
	multiplesInWords = []namedValue{{"twice", whole(2)}, {"double", whole(2)}, {"three times", whole(3)}, {"four times", whole(4)}, {"ten times", whole(10)}}
	sharesInWords    = []namedValue{{"a tenth", ratio(1, 10)}, {"a fifth", ratio(1, 5)}, {"a quarter", ratio(1, 4)}, {"a third", ratio(1, 3)}, {"half", ratio(1, 2)}, {"two-thirds", ratio(2, 3)}, {"three-quarters", ratio(3, 4)}}
)

// fractionInWords writes v as "about a third" if it is that close to one, or returns nil.
func (w *writer) fractionInWords(v value, names []namedValue) phrase {
	for _, i := range w.Perm(len(names)) {
		if n := names[i]; n.value.within(5, v) {
			hedge := w.either("about ", "roughly ")
			if n.value.below(v) && w.oneIn(2) {
				hedge = w.either("more than ", "just over ")
			} else if v.below(n.value) && w.oneIn(2) {
				hedge = w.either("nearly ", "almost ")
			}
			return swapped(hedge+n.name, Digit, func() (string, bool) {
				other := pick(w.dice, names)
				return "about " + other.name, !other.value.within(25, v)
			})
		}
	}
	return nil
}

func (w *writer) addsUp() bool {
	return w.measures[0].additive && len(w.rows) > 1 && !slices.ContainsFunc(w.rows, func(r row) bool { return r.values[0].Sign() < 0 })
}

func (w *writer) share() phrase {
	r := pick(w.dice, w.rows)
	if !w.complete() || !w.addsUp() || r.values[0].Sign() == 0 {
		return nil
	}
	total := sum(w.rows)
	part := w.fractionInWords(r.values[0].over(total), sharesInWords)
	if part == nil {
		part = w.amount(r.values[0].over(total).shift(2), unit{dimension: percent})
	}
	f, part := w.fact(r, 0), w.cite(part, "%s / sum(%s)", w.cell(r), w.column())
	return w.say(`
		{0} [accounts for|made up|represents|contributed] {1} of the {2}{3}.
		{0} had {4}{3}, [or |which is |]{1} of the total.
		{0} had {4}{3} ({1} of the total).
		{0} had {4}{3}. That is {1} of the {5} total.
		{0}'s share of the {2}{3} was {1}.`, w.label(r), part, w.noun(), w.when(), w.with(f.figure, 0), w.sumOfAll())
}

func (w *writer) sumOfAll() phrase {
	return w.cite(w.amount(sum(w.rows), w.measures[0].unit), "sum(%s)", w.column())
}

func (w *writer) total() phrase {
	if !w.addsUp() {
		return nil
	}
	total := w.sumOfAll()
	if !w.complete() {
		return w.say(`
			[Together|Combined|Between them], the top {0} {1} had {2}{3}.
			The {0} {1} shown [add up to|total] {2}{3}.`, w.count(len(w.rows)), w.groups(), w.with(total, 0), w.when())
	}
	return w.say(overall+`
		Across [the|all] {4} {1}, the {0}{3} [was|comes to] {5}.`, w.noun(), w.groups(), w.with(total, 0), w.when(), w.count(len(w.rows)), total)
}

// overall claims a total of everything. Its slots are the measure, the groups, the total with its measure, and the time.
const overall = `
	[In total|Overall|Altogether|All told], the {1} had {2}{3}.
	Across all {1}, [there was|the data shows] {2}{3}.
	All {1} [combined|together] had {2}{3}.`

func (w *writer) combined() phrase {
	rows := w.some(2)
	if rows == nil || !w.addsUp() {
		return nil
	}
	both := w.cite(w.amount(sum(rows), w.measures[0].unit), "%s + %s", w.cell(rows[0]), w.cell(rows[1]))
	return w.say(`
		[Together|Combined], {0} and {1} had {2}{3}.
		{0} and {1} [together|combined] [had|account for] {2}{3}.`, w.label(rows[0]), w.label(rows[1]), w.with(both, 0), w.when())
}

func (w *writer) average() phrase {
	if !w.complete() || !w.addsUp() {
		return nil
	}
	mean := w.cite(w.amount(sum(w.rows).over(whole(len(w.rows))), w.measures[0].unit), "avg(%s)", w.column())
	return w.say(`
		On average, each {0} had {1}{2}.
		The {3} averaged {4} per {0}{2}.`, w.group(), w.with(mean, 0), w.when(), w.noun(), mean)
}

// groupCount is how many groups there are. Its slots are the number and the groups.
const groupCount = `
	There are {0} {1} [in all|in total|in the data].
	The data covers {0} {1} in all.
	In total, {0} {1} appear in the data.`

func (w *writer) howMany() phrase {
	if !w.complete() || len(w.rows) < 2 || len(w.where) > 1 || w.overTime() {
		return nil
	}
	return w.say(groupCount, w.cite(w.count(len(w.rows)), "count(r1)"), w.groups())
}

func (w *writer) span() phrase {
	top := w.ranked()
	if !w.complete() || len(top) < max(3, len(w.rows)) {
		return nil
	}
	w.steady()
	low, high := w.fact(top[len(top)-1], 0), w.fact(top[0], 0)
	u := w.measures[0].unit
	return w.say(`
		Across {0}, the {1}{2} [ranged|ranges|varies] from {3} to {4}.
		The {1}{2} [ranged|runs] from {5} ({6}) to {7} ({8}).
		The {1}{2} ranged from a low of {5} for {6} to a high of {7} for {8}.`,
		w.groups(), w.noun(), w.when(), w.amount(top[len(top)-1].values[0], u), w.amount(top[0].values[0], u), low.figure, low.name, high.figure, high.name)
}
