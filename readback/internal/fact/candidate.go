package fact

import (
	"cmp"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/evidence"
	"github.com/readbackgo/readback-go/readback/internal/language"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A Candidate is a formula that a figure may come from.
type Candidate struct {
	Expr formula.Expr
	formula.Quantity
	// Guesses counts the choices of rows, column or operation that the statement's words did not make.
	Guesses int
	// Also must agree too, for a figure that is said of every row.
	Also formula.Expr
}

// A Search proposes candidates for one statement.
type Search struct {
	Index     *evidence.Index
	Statement *statement.Statement
	// Shown are the facts of the statement's Nearby figures, with nil for one that has none.
	Shown []*Fact
	// Given are the question's figures and the answer's proposals.
	Given []*statement.Figure

	selected map[*evidence.Table][]selection
	pairs    []pair
	guessed  map[*evidence.Column]int
	holding  bool
	scaled   []Candidate
}

// mostRows bounds the rows that are tried one by one, and mostColumns the columns that arithmetic is tried on.
const mostRows, mostColumns = 400, 16

func (s *Search) add(list []Candidate, e formula.Expr, guesses int) []Candidate {
	if q, err := formula.Eval(e, s.Index); err == nil {
		list = append(list, Candidate{Expr: e, Quantity: q, Guesses: guesses})
	}
	return list
}

func ref(c *evidence.Column, rows evidence.Rows) formula.Ref {
	if len(rows) == len(c.Table.All) && len(rows) > 1 {
		rows = nil
	}
	return formula.Ref{Table: c.Table.ID, Rows: rows, Column: c.Index}
}

// Direct lists the cells, the aggregates and the counts that the statement may mean.
func (s *Search) Direct() (list []Candidate) {
	for _, t := range s.Index.Results {
		for i, chosen := range s.selections(t) {
			for _, c := range t.Columns {
				list = s.appendValues(list, c, chosen)
			}
			list = s.appendCounts(list, t, chosen)
			// In another language a label may be translated, so a name that is only near does not choose.
			if i == 0 || i == 1 && !s.Index.Language.IsEnglish() {
				list = s.appendAnyCell(list, t, chosen)
			}
		}
	}
	// A figure may repeat one that the answer has just shown.
	for i, shown := range s.Shown {
		if shown != nil && s.Statement.Nearby[i].Figure.Value.Abs().Equal(s.Statement.Figure.Value.Abs()) && !s.hasOwnMember() {
			list = append(list, Candidate{Expr: shown.Expr, Quantity: shown.Quantity, Guesses: 1 - count(s.Statement.Definite || s.Statement.Base)})
		}
	}
	return list
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *Search) appendValues(list []Candidate, c *evidence.Column, chosen selection) []Candidate {
	st := s.Statement
	if (chosen.elsewhere || chosen.follows && c != s.Shown[0].Terms[0].Column) && c.Kind == evidence.Measure {
		return list // another row's cell is never a guess
	}
	if st.Figure.IsRelative() && !Suits(st.Figure, c) && (c.Table.SQL != "" && c.Statistic != "" || c.Unit.Known() || st.Figure.InWords) {
		return list
	}
	// A bound or a round share is true of too much to be taken from a column that the words pass over.
	if loose := st.Figure.IsBound() || st.Figure.InWords && st.Figure.IsRelative(); loose && s.passesOver(c) {
		chosen.guesses++
	}

	switch {
	case len(chosen.rows) == 1:
		list = s.appendCell(list, c, chosen.rows[0], chosen.guesses)
		if st.Figure.Form == numeral.Ordinal || st.Figure.IsPlain() && (st.Figure.Place || st.Cues.Has(language.Ranking) && len(st.Subject.Counted()) == 0) {
			list = s.appendRanks(list, c, chosen)
		}
		return list
	case c.Kind == evidence.Key && st.Subject.Has(firstOf(c.Words.With(c.Lineage...)), statement.NearWeight):
	case c.Kind != evidence.Measure:
		return list
	}
	cells := ref(c, chosen.rows)
	if st.Subject.Each || st.Figure.IsBound() && !c.IsTally() {
		before, worst, best := len(list), formula.Min, formula.Max
		if st.Figure.Side() < 0 {
			worst, best = best, worst
		}
		if list = s.add(list, formula.Apply(worst, cells), chosen.guesses); len(list) > before {
			list[before].Also = formula.Apply(best, cells)
		}
	}
	for _, a := range aggregates {
		if guesses := a.guesses(st, c); guesses >= 0 && s.admits(a.function) {
			list = s.add(list, formula.Apply(a.function, cells), chosen.guesses+guesses)
		}
	}
	return list
}

// passesOver reports whether the statement's firm words name some column, and none of its words names c.
func (s *Search) passesOver(c *evidence.Column) bool {
	score := func(c *evidence.Column, weight int) int {
		return s.Statement.Subject.Score(c, weight) + s.Statement.Against.Score(c, weight)
	}
	named := func(other *evidence.Column) bool { return score(other, statement.FirmWeight) > 0 }
	return c.Kind != evidence.Measure || score(c, statement.NearWeight) == 0 && slices.ContainsFunc(c.Table.Measures, named)
}

func firstOf(senses evidence.Senses) language.Sense {
	if len(senses) == 0 {
		return ""
	}
	return senses[0]
}

// appendCell offers each number of a cell. One among words, as in "78 episodes", is a guess.
func (s *Search) appendCell(list []Candidate, c *evidence.Column, row, guesses int) []Candidate {
	numbers, err := s.Index.Numbers(c.Table.ID, row, c.Index)
	cell := formula.Cell(c.Table.ID, row, c.Index)
	if err != nil || c.Kind == evidence.Time || c.Kind == evidence.Text && c.NamesItsRow(row) {
		return list
	}
	if c.Kind == evidence.Key && s.Statement.Subject.Score(c, statement.NearWeight) == 0 {
		guesses++
	}
	for part, q := range numbers {
		if cell.Part = part; s.Statement.Figure.StartsRun(numbers[part:]) {
			q = formula.Quantity{Value: s.Statement.Figure.Value}
			return append(list, Candidate{Expr: cell, Quantity: q, Guesses: guesses})
		}
		list = append(list, Candidate{Expr: cell, Quantity: q, Guesses: guesses})
	}
	return list
}

// appendAnyCell offers the cells of rows that the statement does not name, where it may speak of such a row.
func (s *Search) appendAnyCell(list []Candidate, t *evidence.Table, chosen selection) []Candidate {
	d := &s.Statement.Subject
	if len(chosen.rows) < 2 || len(chosen.rows) > mostRows || d.Whole || d.Each || s.Statement.Figure.IsBound() && !chosen.narrowed {
		return list
	}
	for _, c := range t.Columns {
		guesses := 2
		switch {
		case chosen.narrowed && isConstant(c, chosen.rows):
			guesses = 0
		case d.Stranger != "" && !t.HasCodes():
			continue
		case s.Statement.Figure.Range != numeral.NoRange && c.Table.SQL != "":
			continue
		case chosen.narrowed && !c.IsTally():
			guesses = count(len(chosen.rows) > 6)
		case d.Stranger != "", !s.Index.Language.IsEnglish(), d.Picks.Has(statement.Some):
			guesses = 1
		case c.IsTally() || c.IsAverage() && d.Picks == 0:
			continue
		}
		for _, row := range chosen.rows {
			list = s.appendCell(list, c, row, chosen.guesses+guesses)
		}
	}
	return list
}

func (s *Search) appendRanks(list []Candidate, c *evidence.Column, chosen selection) []Candidate {
	if c.Kind != evidence.Measure {
		return list
	}
	d, t := &s.Statement.Subject, c.Table
	guesses := chosen.guesses + s.columnGuess(c)
	if d.Score(c, statement.NearWeight) == 0 && !s.isShownBeside(c) {
		guesses += count(s.Statement.Vague || c != t.Leading())
	}
	for _, field := range append(s.wider(t), t.Body) {
		args := []formula.Expr{ref(c, chosen.rows), ref(c, field)}
		if !d.Picks.Has(statement.Least) || d.Picks.Has(statement.Greatest) {
			list = s.add(list, formula.Apply(formula.Rank, args...), guesses)
		}
		if d.Picks.Has(statement.Least) || t.Order != nil && t.Order.Column == c.Index && !t.Order.Descending && !d.Picks.Has(statement.Greatest) {
			list = s.add(list, formula.Apply(formula.RankUp, args...), guesses)
		}
	}
	return list
}

// appendCounts offers the number of rows, and of the labels that the counted noun names.
func (s *Search) appendCounts(list []Candidate, t *evidence.Table, chosen selection) []Candidate {
	st := s.Statement
	countsTime := st.Figure.Unit.Dimension() == units.Duration
	if !st.Figure.IsPlain() && !countsTime || st.Relation == statement.Change {
		return list
	}
	nouns := st.Subject.Counted()
	if countsTime {
		// "Over 4 weeks" counts the rows of a table of weeks.
		named := slices.ContainsFunc(st.Subject.Words, func(w statement.Word) bool { return w.Weight >= statement.NearWeight && t.IsGroupedBy(w.Sense) })
		if n := t.Periods(chosen.rows, st.Figure.Unit); n > 1 || named {
			list = append(list, Candidate{Expr: countOf(t, chosen), Quantity: formula.Quantity{Value: units.Int(int64(cmp.Or(n, len(chosen.rows))))}, Guesses: chosen.guesses})
		}
		return list
	}
	// "Five are behind schedule" does not count them all.
	restricted := len(st.Limits) > 0 || st.Cues.Has(language.Up, language.Down, language.More, language.Less, language.Outdo, language.Trail, language.Loss)
	unchosen := chosen.where == nil && !chosen.counted && !st.Base && !st.Definite
	if restricted && unchosen && (len(st.Limits) > 0 || t.Filters == nil) {
		chosen.guesses += 2
	}
	named := false
	for _, c := range t.Columns {
		if c.Kind != evidence.Measure && (c.Words.HasAny(nouns) || c.Lineage.HasAny(nouns)) && len(chosen.rows) > 0 {
			list, named = s.add(list, formula.Apply(formula.Distinct, ref(c, chosen.rows)), chosen.guesses), true
		}
	}
	measured := slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.Words.HasAny(nouns) && !c.IsMoney() && !c.IsAverage() })
	guesses := chosen.guesses
	switch {
	case named || measured || len(t.Body) < 2 && !t.Things.HasAny(nouns) || len(t.Body) == 1 && len(t.Measures) == len(t.Columns):
		return list
	case len(chosen.rows) == 1 && !chosen.counted && !t.Things.HasAny(nouns), len(nouns) == 0 && !chosen.counted && !st.Definite && !st.Base && len(t.Measures) > 0:
		guesses++
	case len(nouns) > 0 && !t.Things.HasAny(nouns) && !t.Words.HasAny(nouns) && !st.Definite && !st.Base && !st.Cues.Has(language.Row, language.Shown):
		guesses += count(!chosen.counted)
	}
	return s.add(list, countOf(t, chosen), guesses)
}

func countOf(t *evidence.Table, chosen selection) formula.Expr {
	rows := formula.Ref{Table: t.ID, Rows: chosen.rows, Column: formula.WholeRow, Where: chosen.where}
	if len(chosen.rows) == len(t.All) && chosen.where == nil {
		rows.Rows = nil
	}
	return formula.Apply(formula.Count, rows)
}

// isShownBeside reports whether another figure of the sentence or row comes from c.
func (s *Search) isShownBeside(c *evidence.Column) bool {
	return slices.ContainsFunc(s.Shown[:s.Statement.OnLine], func(f *Fact) bool { return f != nil && f.Terms[0].Column == c })
}

// columnGuess is 0 for the columns that the statement names best, or that the figure beside it comes from.
func (s *Search) columnGuess(c *evidence.Column) int {
	if guess, ok := s.guessed[c]; ok {
		return guess
	}
	st := s.Statement
	score := func(c *evidence.Column) int {
		n := st.Subject.Score(c, statement.ContextWeight)
		for i, shown := range s.Shown[:st.OnLine] {
			if shown != nil && shown.Terms[0].Column == c {
				return n + max(statement.NearWeight+2-i*count(st.Aside), 1)
			}
		}
		return n
	}
	own := score(c)
	passed := slices.ContainsFunc(c.Table.Measures, func(rival *evidence.Column) bool {
		isBase := rival.IsBaseOf(c) || st.Against.Score(rival, statement.FirmWeight) > st.Against.Score(c, statement.FirmWeight)
		return score(rival) > own && !isBase && rival.IsAverage() == c.IsAverage() && (rival.IsComparable(c) || st.Figure.IsRelative())
	})
	if !st.Aside && s.isShownBeside(c) {
		passed = passed && s.passesOver(c)
	}
	// "11% of bookings" may be a share of their total.
	if isShare(st) && st.Against.Score(c, statement.FirmWeight) > 0 && c.Marker().Text == "" {
		passed = slices.ContainsFunc(c.Table.Measures, func(rival *evidence.Column) bool {
			return rival.Adds() && st.Against.Score(rival, statement.FirmWeight)+st.Subject.Score(rival, statement.FirmWeight) > st.Against.Score(c, statement.FirmWeight)+st.Subject.Score(c, statement.FirmWeight)
		})
	} else if c.Marker().Text != "" && !st.Subject.Has(c.Marker().Sense, statement.FirmWeight) && !st.Subject.Opposite {
		passed = slices.ContainsFunc(c.Table.Measures, func(rival *evidence.Column) bool { return c != rival && rival.IsComparable(c) })
	}
	if s.guessed == nil {
		s.guessed = map[*evidence.Column]int{}
	}
	s.guessed[c] = count(passed)
	return s.guessed[c]
}

// Held lists the single values that a range may hold: those that the words describe, and no least or greatest.
func (s *Search) Held() []Candidate {
	s.holding = true
	return slices.DeleteFunc(slices.Concat(s.Direct(), s.Derived(0)), func(k Candidate) bool {
		call, isCall := k.Expr.(formula.Call)
		cell, isCell := k.Expr.(formula.Ref)
		if isCell {
			named, _ := s.Statement.Subject.Narrow(s.Index.Results[cell.Table], statement.Weak)
			return len(named) > 1
		}
		return k.Guesses > 0 || isCall && (call.Func == formula.Min || call.Func == formula.Max || call.Func == formula.Count)
	})
}

func isConstant(c *evidence.Column, rows evidence.Rows) bool {
	first := c.Table.Cell(rows[0], c.Index)
	return !slices.ContainsFunc(rows, func(row int) bool { return !c.Table.Cell(row, c.Index).Equal(first) })
}

// admits reports whether an aggregate may stand for the end of a range, or for a figure that is said of each row.
func (s *Search) admits(function formula.Func) bool {
	st := s.Statement
	switch {
	case st.Figure.Range != numeral.NoRange && st.Relation == statement.Level:
		return function == formula.Min || function == formula.Max || s.holding && st.Subject.Statistic != ""
	case st.Subject.Each:
		return !st.Figure.IsBound() && (function == formula.Avg || st.Definite || len(st.Limits) > 0)
	}
	return true
}
