package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/internal/period"
	"github.com/readbackgo/readback-go/internal/words"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/units"
)

// A Name is a member of a dimension, or a time, in the evidence's terms.
type Name struct {
	Text string
	// Labels are those that it may be. With neither labels nor periods, no result has it.
	Labels []*Label
	// Periods are the readings of a time.
	Periods []period.Period
	// AsOf marks a time that is only the end or the start of one: "by March 31".
	AsOf bool
	// Outside is the period that "before" or "after" names, and so leaves out.
	Outside period.Period
	// HeldIn lists the source columns that have it, where no result does.
	HeldIn []Source
}

// IsTime reports whether n is a period.
func (n *Name) IsTime() bool { return n.Periods != nil }

// Rivals reports whether two names are of one dimension, so that no row has both.
func (n *Name) Rivals(m *Name) bool {
	if n.IsTime() || m.IsTime() {
		return n.IsTime() && m.IsTime() && !refines(n.Periods[0], m.Periods[0])
	}
	return slices.ContainsFunc(n.dimensions(), func(d string) bool { return slices.Contains(m.dimensions(), d) })
}

// refines reports whether one period gives the other its year.
func refines(p, q period.Period) bool {
	return !p.HasYear() && q.WholeYears() || !q.HasYear() && p.WholeYears()
}

func (n *Name) dimensions() (list []string) {
	for _, l := range n.Labels {
		list = append(list, l.dimensions...)
	}
	for _, s := range n.HeldIn {
		list = append(list, strings.ToLower(s.Column))
	}
	return list
}

// A Standing says how a table or a column relates to a name.
type Standing uint8

// The standings.
const (
	Unrestricted Standing = iota // it does not tell that member from others
	InRows                       // some of its rows are that member's
	Only                         // all of it is that member's
	Among                        // it takes that member together with some others
	Excluded                     // it leaves that member out by name
	Absent                       // it has other members of the dimension, and not that one
)

// A Place is where a name is in a table.
type Place struct {
	Standing Standing
	Rows     Rows
}

// Place returns where a name is in t, by its cells and filters.
func (t *Table) Place(n *Name) Place {
	p, ok := t.places[n]
	if !ok {
		p = t.locate(n)
		t.places[n] = p
	}
	return p
}

func (t *Table) locate(n *Name) Place {
	if n.IsTime() {
		return t.locateTime(n)
	}
	var rows Rows
	for _, l := range n.Labels {
		for _, cells := range l.Cells {
			if cells.Column.Table == t {
				rows = rows.Union(cells.Rows)
			}
		}
	}
	if n.Labels == nil {
		rows = t.rowsWith(n)
	}
	if len(rows) > 0 {
		return Place{InRows, rows}
	}
	if s := standingIn(t.conditions, n); s != Unrestricted {
		return Place{Standing: s}
	}
	if t.HasInTitle(n.Text) {
		return Place{Standing: Only}
	}
	for _, c := range t.Columns {
		if c.Kind != Measure && slices.ContainsFunc(c.dimensions(), func(d string) bool { return slices.Contains(n.dimensions(), d) }) {
			return Place{Standing: Absent}
		}
	}
	return Place{}
}

func standingIn(conditions []condition, n *Name) Standing {
	standing := Unrestricted
	for _, c := range conditions {
		named := slices.ContainsFunc(c.labels, func(l *Label) bool {
			return slices.Contains(n.Labels, l) || strings.HasSuffix(c.Op, "like") && strings.Contains(strings.ToLower(n.Text), strings.ToLower(l.Text))
		})
		switch {
		case named && c.negated:
			return Excluded
		case named && len(c.labels) > 1:
			return Among
		case named:
			return Only
		case c.labels != nil && !c.negated && slices.Contains(n.dimensions(), strings.ToLower(c.Column)):
			standing = Absent
		}
	}
	return standing
}

// Standing says how c's own filters and name relate to a member.
func (c *Column) Standing(n *Name) Standing {
	if n.IsTime() {
		return c.timeStanding(n)
	}
	if s := standingIn(c.conditions, n); s != Unrestricted {
		return s
	}
	if hasWords(c.Table.Index.Language, strings.ReplaceAll(c.Name, "_", " "), n.Text) {
		return Only
	}
	return Unrestricted
}

// Contradicts reports whether a label that the statement wrote is not the one that it filtered by.
func (t *Table) Contradicts(n *Name) bool {
	fromData := slices.ContainsFunc(n.Labels, func(l *Label) bool {
		return slices.ContainsFunc(l.Cells, func(cells Cells) bool {
			return cells.Column.Table == t && cells.Column.OriginAt(cells.Rows[0]).MadeUp == ""
		})
	})
	return !n.IsTime() && !fromData && standingIn(t.conditions, n) == Absent
}

// Restrictions returns the words for each dimension that c keeps to some members of.
func (c *Column) Restrictions() (dimensions []Senses) {
	for _, kept := range slices.Concat(c.Table.conditions, c.conditions) {
		if kept.labels != nil {
			dimensions = append(dimensions, c.Table.Index.sourceWords(Source{Column: kept.Column}))
		}
	}
	return dimensions
}

// hasWords reports whether text has all the words of a name.
func hasWords(l language.Language, text, name string) bool {
	tokens := l.Split(text)
	return !slices.ContainsFunc(l.Split(name), func(want language.Token) bool {
		return want.Kind != words.Mark && !slices.ContainsFunc(tokens, func(tok language.Token) bool { return tok.Sense == want.Sense })
	})
}

// rowsWith asks the data for the rows whose label goes with a name, as EWR does with Newark.
func (t *Table) rowsWith(n *Name) (rows Rows) {
	for _, c := range t.Columns {
		if c.Kind != Text && c.Kind != Key {
			continue
		}
		for _, r := range t.rangesBy(c.Index, -1) {
			if t.isAlways(r, n) {
				rows = rows.Union(t.All.Where(func(row int) bool { return t.Cell(row, c.Index).Equal(r.Key) }))
			}
		}
	}
	return rows
}

// AllHave reports whether the data behind some rows of a column, which may be nil, is all a member's anyway.
func (t *Table) AllHave(c *Column, rows Rows, n *Name) bool {
	of := -1
	if c != nil && len(c.conditions) > 0 {
		of = c.Index
	}
	return slices.ContainsFunc(t.rangesBy(-1, of), func(r Range) bool { return t.isAlways(r, n) }) || len(rows) > 0 && rows.Within(t.rowsWith(n))
}

func (t *Table) isAlways(r Range, n *Name) bool {
	return r.Least.Kind() == units.Text && r.Least.Equal(r.Greatest) && hasWords(t.Index.Language, r.Least.String(), n.Text)
}

func (t *Table) rangesBy(by, of int) []Range {
	if t.Index.Warehouse == nil {
		return nil
	}
	if t.ranges == nil {
		t.ranges = map[[2]int][]Range{}
	}
	ranges, ok := t.ranges[[2]int{by, of}]
	if !ok {
		ranges = t.Index.Warehouse.Ranges(t.ID, by, of)
		t.ranges[[2]int{by, of}] = ranges
	}
	return ranges
}

// Find returns the source columns, behind any result, that have a text as a value or a word of one.
func (x *Index) Find(text string) (found []Source) {
	for _, t := range x.Results {
		found = append(found, t.Find(text)...)
	}
	return found
}

// Find returns the source columns behind t that have a text as a value or a word of one.
func (t *Table) Find(text string) []Source {
	if t.Index.Warehouse == nil {
		return nil
	}
	found, ok := t.found[text]
	if !ok {
		found = t.Index.Warehouse.Find(t.ID, text)
		t.found[text] = found
	}
	return found
}

// GroupsLike splits rows by the column that a name is a value of.
func (t *Table) GroupsLike(n *Name, rows Rows) []Rows {
	key := func(row int) string { p, _ := t.Period(row); return fmt.Sprint(p) }
	for _, l := range n.Labels {
		for _, cells := range l.Cells {
			if cells.Column.Table == t {
				key = func(row int) string { return t.Cell(row, cells.Column.Index).String() }
			}
		}
	}
	return rows.groupedBy(key)
}

// Join returns the rows of another table that have the labels of some of t's, and false if the two share no dimension.
func (t *Table) Join(rows Rows, other *Table) (matched Rows, ok bool) {
	matched = other.Body
	for _, pair := range t.sharedWith(other) {
		labels := map[string]bool{}
		for _, row := range rows {
			labels[t.Cell(row, pair[0].Index).String()] = true
		}
		matched, ok = matched.Where(func(row int) bool { return labels[other.Cell(row, pair[1].Index).String()] }), true
	}
	return matched, ok
}

// sharedWith returns the columns of t and of another table that label rows by the same thing.
func (t *Table) sharedWith(other *Table) [][2]*Column {
	pairs, known := t.shared[other]
	if known {
		return pairs
	}
	for _, a := range t.Columns {
		for _, b := range other.Columns {
			same := slices.ContainsFunc(a.dimensions(), func(d string) bool { return slices.Contains(b.dimensions(), d) })
			if same && a.Kind != Measure && a.Kind == b.Kind && a.Statistic == "" {
				pairs = append(pairs, [2]*Column{a, b})
			}
		}
	}
	t.shared[other] = pairs
	return pairs
}

// HasInTitle reports whether a name is in the table's title, and so describes all of it.
func (t *Table) HasInTitle(name string) bool {
	return t.Title != "" && hasWords(t.Index.Language, t.Title, name)
}

// LeavesOut reports whether the data has a name, and t's statement keeps no row with it, as carrier <> 'DL' does for Delta.
func (t *Table) LeavesOut(n *Name) bool {
	negated := slices.ContainsFunc(t.conditions, func(c condition) bool { return c.negated })
	return negated && !n.IsTime() && len(t.Find(n.Text)) > 0 && !t.Index.Warehouse.Keeps(t.ID, n.Text)
}
