package fact

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A selection is some rows that a statement may be about.
type selection struct {
	rows    evidence.Rows
	guesses int
	// narrowed means that a name chose them, and counted that a condition or a list did.
	narrowed, counted bool
	// part marks one of several rows that a name chose.
	part  bool
	where *formula.Where
}

type selections []selection

func (list *selections) add(chosen selection) {
	if len(chosen.rows) == 0 && chosen.where == nil || chosen.guesses >= never {
		return
	}
	at := slices.IndexFunc(*list, func(known selection) bool {
		return slices.Equal(known.rows, chosen.rows) && (known.where == nil) == (chosen.where == nil)
	})
	if at < 0 {
		*list = append(*list, chosen)
	} else if chosen.guesses < (*list)[at].guesses {
		(*list)[at] = chosen
	}
}

func (s *search) hasOwnMember() bool {
	return slices.ContainsFunc(s.Statement.Subject.Members, func(m statement.Member) bool { return m.Own && !m.IsTime() })
}

// selections lists the rows that the statement may be about in a table, starting with those that it names.
func (s *search) selections(t *evidence.Table) []selection {
	if list, ok := s.selected[t]; ok {
		return list
	}
	d := &s.Statement.Subject
	var list selections
	named, narrowed := d.Narrow(t, statement.Weak)
	near, nearNarrowed := d.Narrow(t, statement.Near)
	firm, firmNarrowed := d.Narrow(t, statement.Firm)
	list.add(selection{rows: named, narrowed: narrowed, guesses: when(!d.Each || !s.Statement.Figure.IsBound(), never)})
	list.add(selection{rows: near, narrowed: nearNarrowed})
	list.add(selection{rows: firm, narrowed: firmNarrowed, guesses: count(!d.Whole && d.Statistic == "" && d.Picks&^statement.Other == 0)})
	if d.Each && t.IsDated() && len(near) > 1 && (d.Has("complet", statement.NearWeight) || d.Has("ful", statement.NearWeight)) {
		return selections{{rows: s.complete(t, near), narrowed: nearNarrowed}} // "every full month"
	}
	s.addComplete(&list, t, near, nearNarrowed)
	if d.Each && s.Statement.Figure.IsBound() && len(near) > 1 && s.Statement.Cues.Has(language.Every, language.Nothing) && d.Picks&statement.Rest == 0 && d.Size == 0 {
		return list
	}
	s.addOneYear(&list, t, named)
	for _, row := range t.Totals {
		if !firmNarrowed || d.Whole || s.isSubtotal(t, row) {
			list.add(selection{rows: evidence.Rows{row}})
		}
	}
	s.addMentioned(&list, t, firm)
	s.addCurrency(&list, t, near)
	if d.Picks.Has(statement.Other) && len(t.Body) == 2 && len(named) == 1 {
		list.add(selection{rows: t.Body.Without(named), narrowed: true})
	}
	if s.Statement.Context.Has(language.Negation, language.Except) {
		for _, rows := range firm.Where(t.IsUnlabelled).Each() {
			list.add(selection{rows: rows, narrowed: true})
		}
	}
	if inOrder := t.InTimeOrder(near); len(named) == 1 && d.Picks.Has(statement.Some) { // "the next week", "and then"
		if at := slices.Index(inOrder, named[0]); at >= 0 && at+1 < len(inOrder) {
			list.add(selection{rows: evidence.Rows{inOrder[at+1]}, narrowed: true})
		}
	}
	s.addShownRows(&list, t, near)
	s.addListedRows(&list, t, firm)
	s.addKeyed(&list, t, firm)
	s.addStreaks(&list, t, firm)
	for _, within := range []evidence.Rows{named, near} {
		s.addPicked(&list, t, within)
		s.addLimited(&list, t, within)
	}
	if s.maxGuesses > 0 {
		s.addUnnamed(&list, t, named, narrowed)
		s.addUnnamed(&list, t, firm, false)
	}
	if s.selected == nil {
		s.selected = map[*evidence.Table][]selection{}
	}
	s.selected[t] = list
	return list
}

// addUnnamed adds the rows that the statement may mean without naming them: any one, all but one, those with one label,
// and the first or last few.
func (s *search) addUnnamed(list *selections, t *evidence.Table, within evidence.Rows, narrowed bool) {
	const few, several = 3, 12
	d := &s.Statement.Subject
	if len(within) < 2 || len(within) > mostRows {
		return
	}
	guesses := 1 + count(len(within) > few) + count(len(within) > several)
	if narrowed || d.Stranger != "" || d.Picks.Has(statement.Some) || !s.Index.Language.IsEnglish() {
		guesses--
	}
	for i := 0; i < len(within) && !d.Whole && !d.Each; i++ {
		*list = append(*list, selection{rows: within[i : i+1], guesses: guesses, part: narrowed})
	}
	guesses = 2
	for n := 2; n < min(len(within), several); n++ {
		sized := when(n == d.Size, 1+never*count(d.Size > 0))
		list.add(selection{rows: within[:n], guesses: 1 + sized, counted: n == d.Size})
		list.add(selection{rows: within[len(within)-n:], guesses: 1 + sized, counted: n == d.Size})
	}
	for _, c := range t.Columns {
		if groups := c.Groups(within); c.Kind != evidence.Measure && len(groups) <= several {
			for _, rows := range groups {
				list.add(selection{rows: rows, guesses: guesses + count(len(rows) == 1)*never})
			}
		}
	}
}

// addMentioned adds the rows of the other names around the statement: each one's, all of theirs, and the rest.
func (s *search) addMentioned(list *selections, t *evidence.Table, firm evidence.Rows) {
	d := &s.Statement.Subject
	var together evidence.Rows
	_, placed := d.Narrow(t, statement.Near)
	for _, m := range slices.Concat(d.Members, d.Others) {
		rows, ok := m.Rows(t)
		inSeveral := m.Own && len(m.Names[0].Labels) > 0 && len(m.Names[0].Labels[0].Cells) > 1
		if rows = rows.Intersect(firm); !ok || len(rows) == len(firm) && len(m.Names) == 1 && !inSeveral {
			continue
		}
		meant := len(m.Names) > 1 || s.Statement.Relation == statement.Origin && m.IsTime() && !placed || m.InSentence && !placed && !d.Whole && !d.Picks.Has(statement.Rest)
		list.add(selection{rows: rows, narrowed: true, guesses: when(meant, 1), counted: len(m.Names) > 1})
		if d.Picks.Has(statement.Other) {
			list.add(selection{rows: s.instead(t, m), narrowed: true})
		}
		for _, n := range m.Names[:min(len(m.Names), mostColumns)] {
			if len(n.Labels) > 1 && m.Own { // "AAC" is the label that says no more
				for _, cells := range slices.MinFunc(n.Labels, func(a, b *evidence.Label) int { return len(a.Text) - len(b.Text) }).Cells {
					list.add(selection{rows: cells.Rows.Intersect(firm), narrowed: true, guesses: when(cells.Column.Table == t, never)})
				}
			}
			for _, l := range n.Labels[:min(len(n.Labels), 1)] {
				for _, cells := range l.Cells { // a name may stand in several columns
					named := cells.Column.Table == t && d.Score(cells.Column, statement.FirmWeight) > 0
					list.add(selection{rows: cells.Rows.Intersect(firm), narrowed: true, counted: true, guesses: when(named && len(l.Cells) > 1, never)})
				}
			}
			list.add(selection{rows: t.Place(n).Rows.Intersect(firm), narrowed: true, guesses: 1})
		}
		if d.Picks.Has(statement.Rest) {
			list.add(selection{rows: firm.Without(rows), counted: true, guesses: count(!m.InSentence)})
		}
		if m.IsTime() == (t.IsDated() && !t.HasLabels()) {
			together = together.Union(rows)
			list.add(selection{rows: together, counted: true, guesses: count(!d.Whole && !d.Each && !s.Statement.Cues.Has(language.Shown))})
		}
	}
	for _, c := range t.Columns {
		if c.Kind != evidence.Measure && s.countsNames(t) {
			list.add(selection{rows: s.namedIn(c), counted: true})
		}
	}
	if len(together) > 0 && d.Picks.Has(statement.Rest) {
		list.add(selection{rows: firm.Without(together), counted: true})
	}
}

// addShownRows adds the rows of the figures that the answer has just shown.
func (s *search) addShownRows(list *selections, t *evidence.Table, firm evidence.Rows) {
	d := &s.Statement.Subject
	var together evidence.Rows
	for i, shown := range s.shown {
		if shown == nil || shown.Terms[0].Table != t {
			continue
		}
		rows := shown.Terms[0].Rows.Intersect(firm)
		if len(rows) == len(firm) {
			continue
		}
		list.add(selection{rows: rows, narrowed: true, guesses: count(i >= s.Statement.OnLine || s.hasOwnMember() && (i > 0 || !s.Statement.Aside)), counted: len(rows) > 1})
		if i == 0 && len(rows) == 1 && s.goesOn() {
			inOrder := t.InTimeOrder(firm)
			if at := slices.Index(inOrder, rows[0]); at >= 0 && at+1 < len(inOrder) {
				list.add(selection{rows: evidence.Rows{inOrder[at+1]}, narrowed: true, guesses: 0})
			}
		}
		together = together.Union(rows)
		list.add(selection{rows: together, counted: true, guesses: 1 + count(!d.Whole && !s.Statement.Cues.Has(language.Shown))})
	}
	if len(together) > 0 {
		list.add(selection{rows: together, counted: true, guesses: count(!d.Whole && !s.Statement.Cues.Has(language.Shown))})
		list.add(selection{rows: firm.Without(together), counted: true, guesses: count(!d.Picks.Has(statement.Rest)) * 2})
	}
}

// wider returns the rows that are left when one of the statement's members is let go: "of July's total".
func (s *search) wider(t *evidence.Table) (list []evidence.Rows) {
	d := s.Statement.Subject
	for i, m := range s.Statement.Subject.Members {
		if _, ok := m.Rows(t); ok {
			d.Members = slices.Delete(slices.Clone(s.Statement.Subject.Members), i, i+1)
			if rows, narrowed := d.Narrow(t, statement.Weak); narrowed && len(rows) > 1 {
				list = append(list, rows)
			}
		}
	}
	return list
}

// addCurrency adds the rows that are in the figure's currency, in a result that has several.
func (s *search) addCurrency(list *selections, t *evidence.Table, within evidence.Rows) {
	f := s.Statement.Figure
	for _, c := range s.likeliest(t) {
		if f.Unit.Dimension() != units.Money || t.Result.Columns[c.Index].CurrencyColumn == "" {
			continue
		}
		rows := within.Where(func(row int) bool {
			q, ok := c.Value(row)
			return ok && f.Compare(q) != numeral.UnitMismatch
		})
		list.add(selection{rows: rows, narrowed: true})
	}
}

// isSubtotal reports whether a row of totals is that of every firm member.
func (s *search) isSubtotal(t *evidence.Table, row int) bool {
	return !slices.ContainsFunc(s.Statement.Subject.Members, func(m statement.Member) bool {
		rows, chooses := m.Rows(t)
		return chooses && m.Strength == statement.Firm && !rows.Has(row)
	})
}

// countsNames reports whether the figure may count the rows that the sentence goes on to name: "two films, A and B".
func (s *search) countsNames(t *evidence.Table) bool {
	f, nouns := s.Statement.Figure, s.Statement.Subject.Counted()
	if slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.Words.HasAny(nouns) }) {
		return false
	}
	return f.InWords && !f.IsRelative() || f.IsPlain() && len(nouns) > 0 && (t.Things.HasAny(nouns) || !slices.ContainsFunc(t.Measures, (*evidence.Column).IsTally))
}

// namedIn returns the rows of the names around the statement that each stand for one row of a column, if there are several.
func (s *search) namedIn(c *evidence.Column) (rows evidence.Rows) {
	d := &s.Statement.Subject
	for _, m := range slices.Concat(d.Members, d.Others) {
		for _, n := range m.Names {
			if own := c.Table.Place(n).Rows; c.Kind == evidence.Time && n.IsTime() && len(own) == 1 {
				rows = rows.Union(own)
			}
			for _, l := range n.Labels {
				if at := slices.IndexFunc(l.Cells, func(cells evidence.Cells) bool { return cells.Column == c }); at >= 0 && len(l.Cells[at].Rows) == 1 {
					rows = rows.Union(l.Cells[at].Rows)
				}
			}
		}
	}
	if len(rows) < 2 {
		return nil
	}
	return rows
}

// goesOn reports whether the figure may continue a run in its sentence: "rose to 5, and then 7".
func (s *search) goesOn() bool {
	st := s.Statement
	named := slices.ContainsFunc(st.Subject.Members, func(m statement.Member) bool { return m.Own && m.Strength == statement.Firm })
	return st.OnLine > 0 && !named && !s.hasOwnMember()
}

// addListedRows adds the rows of the list or table that the statement leads into or follows, and the rest.
func (s *search) addListedRows(list *selections, t *evidence.Table, firm evidence.Rows) {
	st := s.Statement
	for _, listed := range st.Listed {
		rows, _ := listed.Rows(t)
		if rows = rows.Intersect(firm); len(rows) < 2 {
			continue
		}
		counts := st.Figure.IsPlain() && st.Figure.Is(len(rows)) || st.Subject.Size == len(rows) || st.Cues.Has(language.Shown) || st.Cues.Has(language.Total) && st.Cues.Has(language.Pronoun)
		list.add(selection{rows: rows, counted: true, guesses: when(counts, 1)})
		list.add(selection{rows: firm.Without(rows), counted: true, guesses: when(st.Subject.Picks.Has(statement.Rest), never)})
	}
}
