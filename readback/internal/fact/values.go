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

// addValues adds the cells, the aggregates and the counts that the statement may mean.
func (s *search) addValues() {
	for _, t := range s.Index.Results {
		for _, chosen := range s.selections(t) {
			if chosen.guesses > s.maxGuesses {
				continue
			}
			for _, c := range t.Columns {
				s.addColumn(c, chosen)
			}
			s.addCounts(t, chosen)
		}
	}
	s.addNone()
	s.addRepeats()
	s.addRestated()
	s.addKeys()
}

// addNone adds the 0 of a result that has no rows.
func (s *search) addNone() {
	for _, t := range s.Index.Results {
		if st := s.Statement; len(t.Rows) == 0 && !t.Cut && !st.Vague && st.Figure.IsPlain() && t.Things.HasAny(st.Subject.Counted()) {
			s.offer(s.leaf(countOf(t, selection{}), nil, nil), 0)
		}
	}
}

// addKeys adds the numbers that name the rows of a figure beside this one: the 4 and the 5 of "73% gave 4 or 5".
func (s *search) addKeys() {
	const few = 3
	for _, f := range s.shown[:s.Statement.OnLine] {
		if f == nil {
			continue
		}
		if t := f.Terms[0]; t.Where == nil && len(t.Rows) > min(few, len(t.Table.Body)-1) {
			continue
		}
		for _, c := range f.Terms[0].Table.Columns {
			for _, row := range f.Terms[0].Rows {
				if c.Kind == evidence.Key {
					s.addCell(c, row, 0)
				}
			}
		}
	}
}

// addRepeats adds what the answer has shown elsewhere with the same value.
func (s *search) addRepeats() {
	const most = 200
	st := s.Statement
	others := s.Statements[:min(len(s.Statements), most)]
	if s.maxGuesses == 0 {
		others = st.Nearby
	}
	for _, other := range others {
		if f := s.FactOf(other); f != nil && other.Figure != nil && other.Figure.Unit == st.Figure.Unit && st.Fits(f.Quantity) {
			s.offer(operandOf(f), count(!st.Definite)+count(s.hasOwnMember()))
		}
	}
}

// addRestated adds a time that has no unit but the one that it was just shown in: "75 minutes, or an hour and a quarter".
func (s *search) addRestated() {
	st := s.Statement
	if !st.Aside || st.OnLine == 0 || s.shown[0] == nil || s.shown[0].Unit.Known() {
		return
	}
	o := operandOf(s.shown[0])
	if o.Unit = st.Nearby[0].Figure.Unit; o.Unit.Dimension() == units.Duration && st.Figure.Unit.Dimension() == units.Duration {
		s.offer(o, 0)
	}
}

func (s *search) addColumn(c *evidence.Column, chosen selection) {
	st, f := s.Statement, s.Statement.Figure
	typed := c.Table.SQL != "" && c.Statistic != "" || c.Unit.Known() || f.InWords
	if f.IsRelative() && !Suits(f, c) && typed {
		return
	}
	// A bound or a round share is true of too much to be taken from a column that the words pass over.
	if loose := f.IsBound() || f.InWords && f.IsRelative(); loose && s.passesOver(c) {
		chosen.guesses++
	}
	if model := s.versus(); model != nil && model.Terms[0].Table == c.Table && st.Subject.Score(c, statement.NounWeight) == 0 {
		chosen.guesses += s.columnGuess(c)
	}
	if picked := chosen.narrowed && c.GroupKey && st.Subject.Picks.Has(statement.Greatest|statement.Least); c.Kind == evidence.Key && !picked && st.Subject.Score(c, statement.NearWeight) == 0 {
		chosen.guesses++
	}
	if len(chosen.rows) == 1 {
		chosen.guesses += count(chosen.part && c.IsTally() && c.Table.SQL != "" || chosen.part && c.Unit.Dimension() == units.Counted)
		s.addCell(c, chosen.rows[0], chosen.guesses)
		s.addRanks(c, chosen)
		if f.Unit == units.Percent && c.MayHoldFractions() {
			s.offer(s.leaf(binary('*')(ref(c, chosen.rows), formula.Const{Value: units.Int(100)}), c, chosen.rows), chosen.guesses)
		}
		return
	}
	if len(chosen.rows) == 0 || c.Kind == evidence.Time || c.Kind == evidence.Text && (st.Subject.Score(c, statement.NearWeight) == 0 || !c.HoldsNumbers()) {
		return
	}
	aggregate := func(function formula.Func) *operand {
		return s.leaf(formula.Apply(function, ref(c, chosen.rows)), c, chosen.rows)
	}
	if st.Subject.Each || f.IsBound() && !c.IsTally() || chosen.narrowed && c.IsConstant(chosen.rows) {
		// What is said of every row must hold at both ends.
		least, greatest := aggregate(formula.Min), aggregate(formula.Max)
		if least != nil && (st.Fits(least.Quantity) && !st.Fits(greatest.Quantity) || f.Side() < 0 && st.Fits(greatest.Quantity)) {
			least = greatest
		}
		s.offer(least, chosen.guesses)
	}
	for _, a := range aggregates {
		switch guesses := chosen.guesses + a.guesses(st, c); {
		case guesses > s.maxGuesses || !s.admits(a.function):
		case chosen.guesses > 0 && !chosen.narrowed && !chosen.counted && len(chosen.rows) < len(c.Table.Body) && (a.function == formula.Min || a.function == formula.Max):
			// Any cell is the greatest of some rows.
		case a.function == formula.Sum:
			s.offer(s.sum(c, chosen.rows), guesses)
		default:
			s.offer(aggregate(a.function), guesses)
		}
	}
}

// admits reports whether an aggregate may stand for the end of a range, or for a figure that is said of each row.
func (s *search) admits(function formula.Func) bool {
	st := s.Statement
	switch {
	case st.Figure.Range != numeral.NoRange && st.Relation == statement.Level:
		return function == formula.Min || function == formula.Max || s.holding && st.Subject.Statistic != ""
	case st.Subject.Each:
		return !st.Figure.IsBound() && (function == formula.Avg || len(st.Limits) > 0)
	}
	return true
}

// addCell offers each number of a cell, which has several if it is text.
func (s *search) addCell(c *evidence.Column, row, guesses int) {
	numbers, err := s.Index.Numbers(c.Table.ID, row, c.Index)
	if err != nil || c.Kind == evidence.Time || c.Kind == evidence.Text && c.NamesItsRow(row) {
		return
	}
	cell := formula.Cell(c.Table.ID, row, c.Index)
	for part, q := range numbers {
		cell.Part = part
		o := &operand{Quantity: q, leaf: cell, size: rough(q.Value), kind: kindOf(c), column: c, rows: cell.Rows}
		if s.Statement.Figure.StartsRun(numbers[part:]) && guesses <= s.maxGuesses {
			s.found = append(s.found, Candidate{Guesses: guesses, Fits: true, Near: true, value: o})
			return
		}
		s.offer(o, guesses)
	}
}

func (s *search) addRanks(c *evidence.Column, chosen selection) {
	st, t := s.Statement, c.Table
	placed := st.Figure.Place || st.Cues.Has(language.Ranking) && len(st.Subject.Counted()) == 0
	if c.Kind != evidence.Measure || st.Figure.Form != numeral.Ordinal && (!st.Figure.IsPlain() || !placed) {
		return
	}
	guesses := chosen.guesses + s.columnGuess(c)
	if st.Subject.Score(c, statement.NearWeight) == 0 && !s.isShownBeside(c) {
		guesses += count(st.Vague || c != t.Leading())
	}
	greatest, least := st.Subject.Picks.Has(statement.Greatest), st.Subject.Picks.Has(statement.Least)
	ascends := t.Order != nil && t.Order.Column == c.Index && !t.Order.Descending
	for _, field := range append(s.wider(t), t.Body) {
		args := []formula.Expr{ref(c, chosen.rows), ref(c, field)}
		if !least || greatest {
			s.offer(s.leaf(formula.Apply(formula.Rank, args...), nil, chosen.rows), guesses)
		}
		if least || ascends && !greatest {
			s.offer(s.leaf(formula.Apply(formula.RankUp, args...), nil, chosen.rows), guesses)
		}
	}
}

// addCounts offers the number of rows, and of the labels that the counted noun names.
func (s *search) addCounts(t *evidence.Table, chosen selection) {
	st := s.Statement
	if st.Relation == statement.Change && !st.Cues.Has(language.Streak) && chosen.where == nil || st.Subject.Each && st.Figure.IsBound() {
		return
	}
	if st.Figure.Unit.Dimension() == units.Duration {
		// "Over 4 weeks" counts the rows of a table of weeks.
		named := slices.ContainsFunc(st.Subject.Words, func(w statement.Word) bool { return w.Weight >= statement.NearWeight && t.IsGroupedBy(w.Sense) })
		if n := t.Periods(chosen.rows, st.Figure.Unit); n > 1 || named {
			n = cmp.Or(n, len(chosen.rows))
			s.offer(&operand{Quantity: formula.Quantity{Value: units.Int(int64(n))}, leaf: countOf(t, chosen), size: float64(n)}, chosen.guesses)
		}
	}
	if !st.Figure.IsPlain() {
		return
	}
	// "Five are behind schedule" does not count them all.
	restricted := len(st.Limits) > 0 || t.Filters == nil && st.Cues.Has(language.Up, language.Down, language.More, language.Less, language.Outdo, language.Trail, language.Loss)
	known := chosen.counted || st.Base || st.Definite
	guesses, nouns := chosen.guesses+2*count(restricted && !known), st.Subject.Counted()
	named := false
	for _, c := range t.Columns {
		if c.Kind != evidence.Measure && (c.Words.HasAny(nouns) || c.Lineage.HasAny(nouns)) && len(chosen.rows) > 0 {
			named = true
			s.offer(s.leaf(formula.Apply(formula.Distinct, ref(c, chosen.rows)), nil, chosen.rows), guesses)
		}
	}
	measured := slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.Words.HasAny(nouns) && !c.IsMoney() && !c.IsAverage() })
	ofRows := t.Things.HasAny(nouns) || st.Cues.Has(language.Row, language.Shown)
	// A few of the records that a name has: "Tom is juggling three".
	ofRows = ofRows || chosen.narrowed && st.Figure.InWords && !slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return c.Statistic == evidence.Count })
	switch {
	case named || measured || len(t.Body) == 1 && len(t.Measures) == len(t.Columns):
		return
	case len(chosen.rows) == 1 && !chosen.counted && (!t.Things.HasAny(nouns) || slices.ContainsFunc(t.Measures, (*evidence.Column).IsTally)), !known && !ofRows && len(t.Measures)+len(nouns) > 0:
		guesses++
	}
	s.offer(s.leaf(countOf(t, chosen), nil, chosen.rows), guesses)
}

func countOf(t *evidence.Table, chosen selection) formula.Expr {
	rows := formula.Ref{Table: t.ID, Rows: chosen.rows, Column: formula.WholeRow, Where: chosen.where}
	if len(chosen.rows) == len(t.All) && chosen.where == nil {
		rows.Rows = nil
	}
	return formula.Apply(formula.Count, rows)
}
