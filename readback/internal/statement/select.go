package statement

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
)

// Text returns the names as they were written.
func (m Member) Text() string {
	var texts []string
	for _, n := range m.Names {
		texts = append(texts, n.Text)
	}
	return strings.Join(texts, ", ")
}

// IsTime reports whether m is a period, or several.
func (m Member) IsTime() bool { return m.Names[0].IsTime() }

// Rows returns a member's rows in a table, and false if the table does not tell its rows by it.
func (m Member) Rows(t *evidence.Table) (rows evidence.Rows, ok bool) {
	for _, n := range m.Names {
		switch place := t.Place(n); {
		case place.Standing == evidence.InRows && rows == nil:
			rows, ok = place.Rows, true
		case place.Standing == evidence.InRows:
			rows = rows.Union(place.Rows)
		case place.Standing == evidence.Absent:
			ok = true
		}
	}
	if m.Except && ok {
		return t.Body.Without(rows), true
	}
	return rows, ok
}

// Narrow returns those of some rows that are every member's of at least a strength, and whether any member chose among them.
// A weak member that would leave no row is passed over.
func (d *Description) Narrow(t *evidence.Table, least Strength) (rows evidence.Rows, narrowed bool) {
	rows = t.All
	for _, m := range d.Members {
		own, ok := m.Rows(t)
		if !ok || m.Strength < least {
			continue
		}
		if both := rows.Intersect(own); len(both) > 0 || m.Strength == Firm {
			rows, narrowed = both, true
		}
	}
	if body := rows.Intersect(t.Body); len(body) > 0 || !narrowed {
		rows = body
	}
	return rows, narrowed
}

// IsEmpty reports whether the description has no part.
func (d *Description) IsEmpty() bool {
	return len(d.Members) == 0 && len(d.Words) == 0 && !d.Whole && d.Picks == 0 && d.Statistic == ""
}

// Has reports whether a word is in the description with at least a weight.
func (d *Description) Has(s language.Sense, least int) bool {
	return slices.ContainsFunc(d.Words, func(w Word) bool { return w.Sense == s && w.Weight >= least })
}

// Score says how well the words of at least a weight name a column. Those of its own name count for a little more than its lineage's.
func (d *Description) Score(c *evidence.Column, least int) (score int) {
	for _, w := range d.Words {
		switch {
		case w.Weight < least:
		case c.Words.Has(w.Sense) && least < FirmWeight:
			score += w.Weight + 1
		case c.Has(w.Sense), c.Table.SQL != "" && c.Table.Words.Has(w.Sense):
			score += w.Weight
		case c.Table.Things.Has(w.Sense) && !w.Counted && !strings.HasSuffix(w.Text, "s") && !w.Classes.Has(language.Benchmark):
			score += w.Weight // a table's name describes all its columns, though a table of targets makes no target of revenue
		}
	}
	return score
}

// Counted returns the nouns that the figure counts.
func (d *Description) Counted() (nouns evidence.Senses) {
	for _, w := range d.Words {
		if w.Counted {
			nouns = append(nouns, w.Sense)
		}
	}
	return nouns
}

// HasFirmWords reports whether any word is surely about the statement.
func (d *Description) HasFirmWords() bool {
	return slices.ContainsFunc(d.Words, func(w Word) bool { return w.Weight >= FirmWeight })
}

// Excepted returns the rows that the description makes an exception of.
func (d *Description) Excepted(t *evidence.Table) (rows evidence.Rows) {
	for _, m := range d.Members {
		if kept, ok := m.Rows(t); ok && m.Except && m.Own {
			rows = rows.Union(t.Body.Without(kept))
		}
	}
	return rows
}
