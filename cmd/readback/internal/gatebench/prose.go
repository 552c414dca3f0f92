package gatebench

// The phrasings that state cells as they are.

func (w *writer) sentence() phrase {
	column := 0
	if w.oneIn(4) {
		column = w.IntN(len(w.measures))
	}
	return w.sentenceAbout(pick(w.dice, w.rows), column)
}

func (w *writer) sentenceAbout(r row, column int) phrase {
	f := w.fact(r, column)
	slots := []phrase{f.name, f.figure, w.with(f.figure, column), words(w.measures[column].noun), w.when()}
	if w.overTime() {
		return w.say(`
			In {0}, the {3} [was|came to|reached|stood at] {1}.
			The {3} [was|came in at] {1} in {0}.
			{0} [saw|had|recorded|closed with] {2}.
			For {0}, the data shows {2}.
			{0}'s {3} was {1}.`, slots...)
	}
	return w.say(`
		{0} [had|recorded|posted|reported|logged|accounted for] {2}{4}.
		The {3} for {0} [was|is|stands at] {1}{4}.
		The {3} for {0}{4} [was|is|came to|works out to] {1}.
		{0}'s {3}{4} [was|reached|came in at] {1}.
		For {0}, the {3} [was|is] {1}{4}.
		[Based on the data|According to the results|From the query], {0} had {2}{4}.
		At {1}, the {3} for {0}{4} is worth a look.
		It looks like {0} had {2}{4}, though the data may be incomplete.
		Looking at {0}{4}, I [see|found] {2}.
		{0}: {2}{4}`, slots...)
}

func (w *writer) twoMeasures() phrase {
	r, second := pick(w.dice, w.rows), 1+w.IntN(len(w.measures)-1)
	a, b := w.fact(r, 0), w.fact(r, second)
	return w.say(`
		{0} had {1} [and|along with|as well as] {2}{3}.
		{0} [recorded|showed] {1}{3}, with {2}.
		With {2}, {0} [had|posted] {1}{3}.
		{0} had {1} ({2}){3}.`, a.name, w.with(a.figure, 0), w.with(b.figure, second), w.when())
}

func (w *writer) pronoun() phrase {
	r, second := pick(w.dice, w.rows), 1+w.IntN(len(w.measures)-1)
	a, b := w.fact(r, 0), w.fact(r, second)
	return w.say(`
		{0} had {1}{5}. It also [had|recorded] {2}.
		{0} [recorded|showed] {1}{5}. Its {3} was {4}.
		{0} is worth a closer look. It had {1}{5}, and its {3} was {4}.
		Take {0}. That {6} had {1}{5} and {2}.
		{0} had {1}{5}; the same {6} had {2}.`,
		a.name, w.with(a.figure, 0), w.with(b.figure, second), words(w.measures[second].noun), b.figure, w.when(), w.group())
}

func (w *writer) series() phrase {
	rows := w.some(2 + w.IntN(3))
	if rows == nil {
		return nil
	}
	form := w.choose("[{1} for {0}|{0} at {1}|{0} ({1})|{0} with {1}]")
	if w.overTime() {
		form = w.choose("[{1} in {0}|{1} for {0}|{0} ({1})]")
	}
	var items []phrase
	for _, r := range rows {
		f := w.fact(r, 0)
		items = append(items, w.say(form, f.name, f.figure))
	}
	list := join(items, ", ", w.either(" and ", ", and "))
	if form[1] == '1' {
		return w.say("The {0}{1} [was|came to] {2}.", w.noun(), w.when(), list)
	}
	return w.say("[By|On|In terms of] {0}{1}, the results [include|show] {2}.", w.noun(), w.when(), list)
}

func (w *writer) contrast() phrase {
	rows := w.some(2)
	if rows == nil {
		return nil
	}
	a, b := w.fact(rows[0], 0), w.fact(rows[1], 0)
	return w.say(`
		{0} had {4}{5}, [while|whereas|and] {2} had {3}.
		{0} [had|recorded] {4}{5}, [compared with|versus|against|vs.] {3} for {2}.
		{0} had {4}{5}. [By comparison|Meanwhile], {2} [had|came in at] {3}.
		{0} had {4}{5}; {2}, {3}.
		Of {0} and {2}, the former had {4}{5} and the latter {3}.`, a.name, a.figure, b.name, b.figure, w.with(a.figure, 0), w.when())
}

func (w *writer) respectively() phrase {
	rows := w.some(2 + w.IntN(2))
	if rows == nil {
		return nil
	}
	var names, figures []phrase
	for _, r := range rows {
		f := w.fact(r, 0)
		names, figures = append(names, f.name), append(figures, f.figure)
	}
	return w.say(`
		The {2} for {0}{3} was {1}[,|] respectively.
		On {2}{3}, {0} [came in at|posted|reached] {1}, respectively.
		The {2}{3} was {1} for {0}, respectively.`, join(names, ", ", " and "), join(figures, ", ", " and "), w.noun(), w.when())
}

func (w *writer) leader() phrase {
	top := w.ranked()
	if len(top) < 3 {
		return nil
	}
	a, b, c := w.fact(top[0], 0), w.fact(top[1], 0), w.fact(top[2], 0)
	return w.say(`
		{0} [led|came out on top|tops the list]{7} with {8}, followed by {2} ({3}) and {4} ({5}).
		{0} had the highest {6}{7}, at {1}.
		The {9} with the [highest|largest] {6}{7} was {0}, [at|with] {1}.
		{0} [leads|is in front] on {6}{7} at {1}, ahead of {2} at {3}.
		The {6}{7} was highest for {0} ({1}). {2} [was next|followed] with {3}.`,
		a.name, a.figure, b.name, b.figure, c.name, c.figure, w.noun(), w.when(), w.with(a.figure, 0), w.group())
}

// extreme picks a row by a superlative, without naming it.
func (w *writer) extreme() phrase {
	top := w.ranked()
	if !w.complete() || len(top) < max(2, len(w.rows)) {
		return nil
	}
	r, opposite, highest := top[0], top[len(top)-1], w.oneIn(2)
	if !highest {
		r, opposite = opposite, r
	}
	f := w.write(r.values[0], w.measures[0].unit, w.notation)
	superlative := w.opposed(highest, "highest/lowest", "largest/smallest")
	if f.mightMean(opposite.values[0]) || w.measures[0].signed {
		superlative = words(map[bool]string{true: "highest", false: "lowest"}[highest])
	}
	return w.say(`
		The {0} {1} of any {2}{3} was {4}.
		The {2} with the {0} {1}{3} [had|came in at] {4}.
		At its {0}, the {1}{3} was {4}.`, superlative, w.noun(), w.group(), w.when(), w.show(f))
}

func (w *writer) rank() phrase {
	top := w.ranked()
	if len(top) < 3 || w.measures[0].signed {
		return nil
	}
	at := 1 + w.IntN(min(len(top), len(ordinals)-2)-1)
	names := pick(w.dice, [][]string{ordinals, ordinals, suffixed})
	place := swapped(names[at+1], Digit, func() (string, bool) { return names[at+2], true })
	f := w.fact(top[at], 0)
	if w.complete() && w.oneIn(3) {
		return w.say("{0} [ranks|came] {1} [of|out of] {2} {3} by {4}{5}, at {6}.", f.name, place, w.count(len(w.rows)), w.groups(), w.noun(), w.when(), f.figure)
	}
	return w.say(`
		{0} [ranks|ranked|came|placed] {1} [by|on|in] {2}{3}, [at|with] {4}.
		{0} had the {1}[-| ][highest|largest] {2}{3}: {4}.
		In {1} place{3} is {0}, with {5}.`, f.name, place, w.noun(), w.when(), f.figure, w.with(f.figure, 0))
}

// movement puts a signed column's sign into words.
func (w *writer) movement() phrase {
	r := pick(w.dice, w.rows)
	v := r.values[0]
	if !w.measures[0].signed || v.Sign() == 0 {
		return nil
	}
	size := w.unsigned(v.abs(), w.measures[0].unit)
	if w.oneIn(2) {
		return w.say("{0} [saw|had|posted] {1} of {2} in {3}.", w.label(r), w.opposed(v.Sign() > 0, "an increase/a decrease", "a gain/a drop", "a rise/a decline"), size, words(w.quantity.noun))
	}
	return w.say("[For|At] {0}, {3} {1} [by |]{2}.", w.label(r), w.opposed(v.Sign() > 0, verbsOfChange...), size, words(w.quantity.noun))
}

// unsigned writes a size whose direction is in the words, where a minus would only repeat them.
func (w *writer) unsigned(v value, u unit) phrase {
	p := w.amount(v, u)
	for i, t := range p {
		if t.spoil != nil {
			p[i].spoil = func(d Defect) (string, bool) {
				text, ok := t.spoil(d)
				return text, ok && d != Sign
			}
		}
	}
	return p
}
