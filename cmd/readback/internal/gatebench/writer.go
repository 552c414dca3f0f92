package gatebench

import (
	"fmt"
	"slices"
	"strings"
)

// A writer writes one answer about a scene.
type writer struct {
	dice
	*scene
	notation notation
	spell    func(Cell) string
	bold     bool
	// A writer that cites does so for what it works out, and may for cells too.
	cites, citesCells bool
}

func newWriter(d dice, s *scene) *writer {
	w := &writer{dice: d, scene: s, notation: d.notation(), spell: func(c Cell) string { return c.Text }, bold: d.oneIn(4)}
	w.cites = d.oneIn(2)
	w.citesCells = w.cites && d.oneIn(2)
	if s.overTime() {
		w.spell = s.by.spell(d)
	}
	return w
}

// amount writes a value that belongs to no one row.
func (w *writer) amount(v value, u unit) phrase { return w.show(w.figure(v, u)) }

func (w *writer) figure(v value, u unit) figure {
	if u == (unit{duration, "minutes"}) && w.notation.spelling%5 == 0 && whole(120).below(v) {
		v, u = v.over(whole(60)), unit{duration, "hours"}
	}
	return w.write(v, u, w.notation)
}

func (w *writer) show(f figure) phrase {
	p := phrase{{text: f.String(), spoil: func(d Defect) (string, bool) {
		spoiled, ok := w.spoil(f, d)
		return spoiled.String(), ok
	}}}
	if w.bold && !f.bare {
		return w.say("**{0}**", p)
	}
	return p
}

// A fact is one cell, written with the name of its row.
type fact struct{ name, figure phrase }

func (w *writer) fact(r row, column int) fact {
	return w.factAs(r, column, func(v value) figure {
		f := w.figure(v, w.measures[column].unit)
		if w.measures[column].signed && v.Sign() > 0 && f.qualifier == exactly && w.notation.commas {
			f.sign = "+"
		}
		return f
	})
}

// factAs can be spoiled from either end: with another row's name, or another row's figure.
func (w *writer) factAs(r row, column int, write func(value) figure) fact {
	f := write(r.values[column])
	mixUp := Subject
	if w.overTime() {
		mixUp = Period
	}
	name := swapped(w.spell(r.label), mixUp, func() (string, bool) {
		other := pick(w.dice, slices.Concat(w.rows, w.hidden))
		otherFigure := write(other.values[column])
		return w.spell(other.label), otherFigure.unit == f.unit && !f.mightMean(otherFigure.truth)
	})
	shown := w.show(f)
	for i, t := range shown {
		if t.spoil == nil {
			continue
		}
		shown[i].spoil = func(d Defect) (string, bool) {
			if d != mixUp {
				return t.spoil(d)
			}
			other := write(pick(w.dice, w.rows).values[column])
			return other.String(), other.unit == f.unit && !other.mightMean(f.truth)
		}
	}
	if w.citesCells {
		shown = w.cite(shown, "%s", w.cellIn(r, column))
	}
	return fact{name, shown}
}

// label writes a row's name where swapping it would not surely make the answer wrong.
func (w *writer) label(r row) phrase { return words(w.spell(r.label)) }

// with writes a figure with what it measures: "310 flights", "a total delay of 95 minutes".
func (w *writer) with(figure phrase, column int) phrase {
	m := w.measures[column]
	switch {
	case m.things != "" && strings.Trim(withoutCitations(figure.String()), "*") == "1":
		return w.say("{0} {1}", figure, words(strings.TrimSuffix(m.things, "s")))
	case m.things != "":
		return w.say("{0} {1}", figure, words(m.things))
	case m.additive && w.oneIn(2):
		return w.say("{0} [in|of] {1}", figure, words(strings.TrimPrefix(m.noun, "total ")))
	case strings.ContainsRune("aeiouAEIOU", rune(m.noun[0])):
		return w.say("an {1} of {0}", figure, words(m.noun))
	}
	return w.say("a {1} of {0}", figure, words(m.noun))
}

// when names the time that the statement filtered on, or is empty.
func (w *writer) when() phrase {
	if w.timeline == nil || w.oneIn(4) {
		return words("")
	}
	spell := w.timeline.spell(w.dice)
	return w.say(" [in|in|during|for] {0}", swapped(spell(w.during), Period, func() (string, bool) {
		return spell(pick(w.dice, w.timeline.values)), true
	}))
}

func (w *writer) noun() phrase { return words(w.measures[0].noun) }

func (w *writer) group() phrase { return words(w.by.noun) }

func (w *writer) groups() phrase { return words(plural(w.by.noun)) }

// count writes a small whole number exactly, often in words.
func (w *writer) count(n int) phrase {
	spell := func(n int) string { return fmt.Sprint(n) }
	if n+2 < len(cardinals) && w.oneIn(2) {
		spell = func(n int) string { return cardinals[n] }
	}
	return swapped(spell(n), Digit, func() (string, bool) { return spell(n + 1 + w.IntN(2)), true })
}

// some returns n of the rows, in the result's order, or nil if there are too few.
func (w *writer) some(n int) []row {
	if len(w.rows) < n {
		return nil
	}
	chosen := w.Perm(len(w.rows))[:n]
	slices.Sort(chosen)
	rows := make([]row, n)
	for i, at := range chosen {
		rows[i] = w.rows[at]
	}
	return rows
}

// leading returns the first few rows.
func (w *writer) leading() []row { return w.rows[:min(len(w.rows), 3+w.IntN(4))] }

// steady drops the hedges, which nobody repeats down a list or a table.
func (w *writer) steady() {
	if w.notation.manner == bounded || w.notation.manner == hedged && !w.oneIn(4) {
		w.notation.manner = inFull
	}
}

func capitalize(s string) string {
	if s != "" && s[0] >= 'a' && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}
