package gatebench

import (
	"fmt"
	"strings"
)

// The phrasings that use Markdown's blocks.

func (w *writer) introduction(rows int) phrase {
	if !w.overTime() && rows > 1 && rows <= len(w.ranked()) && w.oneIn(2) {
		return w.say(`
			[Here are the|The] top {4} {3} by {0}{2}:
			## Top {4} {3} by {0}{2}`, w.noun(), w.group(), w.when(), w.groups(), words(fmt.Sprint(rows)))
	}
	return w.say(`
		Here is the {0} by {1}{2}:
		[##|###] {3} by {1}{2}
		**{3} by {1}{2}**
		[I looked up|This is] the {0} for each {1}{2}.`, w.noun(), w.group(), w.when(), words(capitalize(w.measures[0].noun)))
}

func (w *writer) list() phrase {
	w.steady()
	rows, numbered := w.leading(), !w.overTime() && w.oneIn(2)
	form := w.choose("[{0}: |**{0}**: |**{0}:** |{0} — |{0} – |{0} - |{0}, with ]{1}[|| ({2})|, {2}]")
	marker := w.either("- ", "- ", "* ")
	items := []phrase{w.introduction(len(rows)), nil}
	for i, r := range rows {
		if numbered {
			marker = fmt.Sprint(i+1, ". ")
		}
		f := w.fact(r, 0)
		items = append(items, append(words(marker), w.say(form, f.name, f.figure, w.with(w.fact(r, 1).figure, 1))...))
	}
	return lines(items...)
}

// sections gives each row a heading or an item, with its figures beneath.
func (w *writer) sections() phrase {
	rows := w.some(2)
	if rows == nil {
		return nil
	}
	w.steady()
	layouts := []struct{ head, item string }{{"### {0}", "- {0}: {1}"}, {"**{0}**¶", "- {0}: {1}"}, {"- {0}", "  - {0}: {1}"}, {"## {0}¶", "{0} was {1}."}}
	layout := pick(w.dice, layouts)
	var parts []phrase
	for _, r := range rows {
		part := []phrase{w.say(layout.head, w.label(r))}
		for i, m := range w.measures {
			part = append(part, w.say(layout.item, words(capitalize(m.noun)), w.fact(r, i).figure))
		}
		parts = append(parts, lines(part...))
	}
	return join(parts, "\n\n", "\n\n")
}

func (w *writer) grid() phrase {
	w.steady()
	rows, columns := w.leading(), 1+w.IntN(len(w.measures))
	withTotal := w.complete() && len(w.rows) <= 12 && w.addsUp() && w.oneIn(2)
	withShare := w.complete() && w.addsUp() && w.oneIn(3)
	if withTotal {
		rows, columns = w.rows, 1
	}
	header := []phrase{words(capitalize(w.by.noun))}
	var writers []func(value) figure
	for i := range columns {
		title, write := w.gridColumn(i)
		header, writers = append(header, words(title)), append(writers, write)
	}
	body := make([][]phrase, len(rows))
	for i, r := range rows {
		for column, write := range writers {
			f := w.factAs(r, column, write)
			if column == 0 {
				body[i] = append(body[i], f.name)
			}
			body[i] = append(body[i], f.figure)
		}
		if withShare {
			share := r.values[0].over(sum(w.rows)).shift(2)
			shown := w.show(w.write(share, unit{dimension: percent}, notation{places: 1}))
			body[i] = append(body[i], w.cite(shown, "%s / sum(%s)", w.cell(r), w.column()))
		}
	}
	if withTotal {
		body = append(body, []phrase{words(w.either("Total", "**Total**")), w.cite(w.show(writers[0](sum(rows))), "sum(%s)", w.column())})
	}
	if withShare {
		header = append(header, words(w.either("Share", "Share of total", "% of total")))
	}
	if !w.overTime() && !withTotal && len(rows) <= len(w.ranked()) && w.oneIn(3) {
		header = append([]phrase{words(w.either("#", "Rank"))}, header...)
		for i := range body {
			body[i] = append([]phrase{words(fmt.Sprint(i + 1))}, body[i]...)
		}
	}
	return lines(w.introduction(len(rows)), nil, markdownTable(header, body))
}

// gridColumn returns a column's title and how its cells are written: often bare, under a title with their unit and scale.
func (w *writer) gridColumn(column int) (string, func(value) figure) {
	m := w.measures[column]
	title := capitalize(m.noun)
	if w.oneIn(2) {
		return title, func(v value) figure { return w.write(v, m.unit, w.notation) }
	}
	power, mark := 0, ""
	if forms := unitForms[m.unit]; forms != nil {
		mark = strings.TrimSpace(strings.Replace(forms[0], "#", "", 1))
	}
	if size := w.rows[0].values[column].magnitude(); size >= 4 && size < 9 && m.unit.dimension <= money && w.oneIn(2) {
		power = size / 3 * 3
		if m.unit.dimension == money {
			mark += scaleWords[power][0]
		} else {
			mark = strings.TrimSpace(scaleWords[power][2]) + "s"
		}
	}
	if mark != "" {
		title += " (" + mark + ")"
	}
	return title, func(v value) figure {
		f := w.write(v.shift(-power), m.unit, notation{places: 1, commas: w.notation.commas})
		f.truth, f.power, f.bare = v, power, true
		return f
	}
}

func markdownTable(header []phrase, body [][]phrase) phrase {
	line := func(cells []phrase) phrase {
		cells = append(cells, make([]phrase, len(header)-len(cells))...)
		return join([]phrase{words("| "), join(cells, " | ", " | "), words(" |")}, "", "")
	}
	all := []phrase{line(header), words("|" + strings.Repeat("---|", len(header)))}
	for _, cells := range body {
		all = append(all, line(cells))
	}
	return lines(all...)
}

// report is a longer answer: a finding, the rows, a remark.
func (w *writer) report() phrase {
	opening := pick(w.dice, []func() phrase{w.leader, w.total, w.change, w.sentence})()
	closing := pick(w.dice, []func() phrase{w.difference, w.share, w.pronoun, w.multiple})()
	if opening == nil || closing == nil {
		return nil
	}
	return join([]phrase{opening, pick(w.dice, []func() phrase{w.list, w.grid})(), closing}, "\n\n", "\n\n")
}

// chatter puts round an answer the words that state no figure of the data.
func (w *writer) chatter(p phrase) phrase {
	if !w.oneIn(4) {
		return p
	}
	return w.say(`
		[Sure!|Good question.|Here is what I found.|At first glance, one thing stands out.]¶¶{0}
		{0}¶¶[Want|Would you like] the top [3|5|10], or a breakdown by another field?
		{0}¶¶Let me know if you'd like [more detail|a second look|a chart].
		{0}¶¶_Figures are rounded, and no one has audited them._
		{0}¶¶Source: result r1.`, p)
}
