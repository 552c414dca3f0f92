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

// A guess is an operand with the guesses that it took.
type guess struct {
	*operand
	guesses int
}

// addArithmetic adds each measure on the rows that the statement may be about: alone, against the same
// measure on other rows, and with the figures around it.
func (s *search) addArithmetic() {
	d := &s.Statement.Subject
	tells := func(t *evidence.Table) bool { _, narrowed := d.Narrow(t, statement.Firm); return narrowed }
	told := slices.ContainsFunc(s.Index.Results, tells)
	var levels []guess
	for _, m := range s.measures() {
		for _, chosen := range s.selections(m.table) {
			chosen.guesses += count(told && !tells(m.table))
			if chosen.guesses+min(m.guesses, m.compared) > s.maxGuesses {
				continue
			}
			if d.Each && s.Statement.Figure.IsBound() && len(chosen.rows) > 1 {
				s.addWorst(m, chosen)
				continue
			}
			a := m.on(chosen.rows)
			if a == nil {
				continue
			}
			if m.column == nil || len(chosen.rows) > 1 && !m.column.Adds() {
				s.offerDerived(a, chosen.guesses+m.guesses)
			}
			own := guess{a, chosen.guesses + m.compared}
			if own.guesses += chosen.guesses * count(m.column == nil); own.guesses > s.maxGuesses {
				continue
			}
			for _, b := range s.bases(m, own) {
				s.pair(a, b.operand, own.guesses+b.guesses, divide, subtract, change)
			}
			if m.column != nil {
				levels = append(levels, own)
			}
		}
	}
	s.addListed()
	s.addWhatIfs()
	s.addLedgers()
	s.addRests()
	s.addSteps()
	s.addShown(levels)
}

// addWorst adds the share that tests a bound hardest, where the bound is said of every row: "each has reached half of its target".
func (s *search) addWorst(m measure, chosen selection) {
	if st := s.Statement; m.column != nil || len(chosen.rows) > mostRows || !st.Figure.IsRelative() || len(st.Against.Words) == 0 {
		return
	}
	var worst *operand
	for _, row := range chosen.rows.Each() {
		if o := m.on(row); o != nil && (worst == nil || s.compare(worst, o) == s.Statement.Figure.Side()) {
			worst = o
		}
	}
	if worst != nil {
		s.offerDerived(worst, chosen.guesses+m.guesses)
	}
}

// offerDerived offers arithmetic that is of the figure's kind.
func (s *search) offerDerived(o *operand, guesses int) {
	switch f := s.Statement.Figure; {
	case o.kind.suits(f):
		s.offer(o, guesses)
	case !f.Unit.Known(): // a unit may go without saying
		s.offer(o, guesses+1)
	}
}

func (s *search) pair(a, b *operand, guesses int, ops ...*operation) {
	for _, op := range ops {
		if asked := guesses + s.operationGuess(op); asked <= s.maxGuesses && s.isPlausible(op, a, b) {
			if o, ok := s.combine(op, a, b); ok {
				s.offerDerived(&o, asked)
			}
		}
	}
}

// isPlausible rules out arithmetic on a part and its own whole, other than the share.
func (s *search) isPlausible(op *operation, a, b *operand) bool {
	if a.column != nil && b.column != nil && a.column != b.column && a.column.Table == b.column.Table && !a.rows.Intersect(b.rows).Any() {
		return false // one row's cell, and another column of another row
	}
	if a.op != nil && b.op != nil && a.rows.Intersect(b.rows).Any() && op == change {
		return false
	}
	if st := s.Statement; op == divide && isRate(a) && isRate(b) && isShare(st) && st.Figure.Unit.Dimension() == units.Share {
		if st.Against.Statistic == "" && len(st.Against.Members) == 0 {
			return false // one rate is no share of another, unless the words say so
		}
	}
	if op == add && a.column == b.column && a.column != nil && !s.Statement.Context.Has(language.Modal, language.Supposing) {
		return false
	}
	if st := s.Statement; a.column != nil && a.column == b.column && s.hasOwnMember() && st.Relation == statement.Level {
		signed := st.Direction != 0 || st.Figure.Sign == numeral.Minus || st.Figure.Unit.Dimension() == units.ShareDifference
		differs := signed || st.Cues.Has(language.Gap, language.Between, language.Flow) || a.column.Table.IsDated()
		if op == subtract && !differs && !a.rows.Intersect(b.rows).Any() || op == divide && st.Figure.Unit.Dimension() == units.Money {
			return false
		}
	}
	if st := s.Statement; a.column != nil && a.column == b.column && !a.column.Adds() && st.Relation == statement.Level && st.Figure.IsAmount() && !st.Cues.Has(language.Gap) && (!s.isSpread() || st.Upper != nil) {
		return false // a reading is no gap or ratio between two others
	}
	nested := a.column != nil && a.column == b.column && a.worked == b.worked && (a.rows.Within(b.rows) || b.rows.Within(a.rows))
	isPart := op == divide && s.Statement.Relation != statement.Change && len(a.rows) < len(b.rows)
	return !nested || isRate(a) && op != divide || isPart || s.Statement.Against.Statistic == evidence.Mean
}

// addListed compares the two of "the gap between A and B".
func (s *search) addListed() {
	for _, m := range s.Statement.Subject.Members {
		for _, t := range s.Index.Results {
			if len(m.Names) != 2 {
				break
			}
			first, second := s.instead(t, statement.Member{Names: m.Names[:1]}), s.instead(t, statement.Member{Names: m.Names[1:]})
			for _, c := range s.likeliest(t) {
				if a, b := s.sum(c, first), s.sum(c, second); a != nil && b != nil {
					s.pair(a, b, s.columnGuess(c), subtract, change)
				}
			}
		}
	}
}

// addShown adds arithmetic on the figures that the answer has just shown: with each other, with the subject's values, and with what is given.
func (s *search) addShown(levels []guess) {
	const beside = 3
	st := s.Statement
	var shown []guess
	for i, f := range s.shown {
		if f != nil && len(f.Terms) <= 6 {
			shown = append(shown, guess{operandOf(f), count(i >= st.OnLine) + count(len(shown) >= beside)})
		}
	}
	for i, a := range shown {
		for j, b := range shown {
			if i != j {
				s.pair(a.operand, b.operand, max(a.guesses, b.guesses, count(i+j > 1 && !st.Figure.IsRelative() || i+j > 3)), operations...)
			}
		}
		for _, b := range levels {
			isBase := st.Base || b.column != nil && st.Against.Score(b.column, statement.FirmWeight) > 0
			s.pair(a.operand, b.operand, a.guesses+b.guesses+count(!isBase), operations...)
			s.pair(b.operand, a.operand, a.guesses+b.guesses+1, divide, subtract, change)
		}
	}
	for _, a := range slices.Concat(levels, shown) {
		s.scale(a)
	}
}

// A partner is some rows that the subject's may be set against.
type partner struct {
	// twin is the column of another result that they are in, or nil.
	twin    *evidence.Column
	rows    evidence.Rows
	guesses int
	// mean sets the subject against the mean of the rows, and not their total.
	mean bool
}

// bases returns the same measure on the rows that the subject may be set against.
func (s *search) bases(m measure, a guess) (list []guess) {
	key := cells{m.column, hashOf(a.rows) + uint64(m.table.ID)} //nolint:gosec // an ID is never negative
	for _, p := range remember(&s.partners, key, func() []partner { return s.partnersOf(m.table, m.column, a.rows) }) {
		var b *operand
		switch {
		case a.guesses+p.guesses > s.maxGuesses:
		case p.mean:
			b = s.leaf(formula.Apply(formula.Avg, ref(m.column, p.rows)), m.column, p.rows)
		case p.twin != nil:
			b = s.sum(p.twin, p.rows)
		default:
			b = m.on(p.rows)
		}
		if b != nil {
			list = append(list, guess{b, p.guesses})
		}
	}
	return list
}

// partnersOf lists what some rows may be set against. C is nil for a measure that is no column.
func (s *search) partnersOf(t *evidence.Table, c *evidence.Column, own evidence.Rows) (list []partner) {
	st, twins := s.Statement, []*evidence.Column{nil}
	add := func(twin *evidence.Column, rows evidence.Rows, guesses int) {
		known := func(p partner) bool { return p.twin == twin && slices.Equal(p.rows, rows) && p.guesses <= guesses }
		if len(rows) > 0 && (twin != nil || !slices.Equal(rows, own)) && !slices.ContainsFunc(list, known) {
			list = append(list, partner{twin: twin, rows: rows, guesses: guesses})
		}
	}
	if c != nil {
		twins = append(twins, c.Twins()[1:]...)
	}
	tableOf := func(twin *evidence.Column) *evidence.Table {
		if twin == nil {
			return t
		}
		return twin.Table
	}
	for _, member := range st.Against.Members {
		for _, twin := range twins {
			rows := s.instead(tableOf(twin), member)
			add(twin, rows, 0)
			if earlier := rows.Where(func(row int) bool { return twin == nil && t.IsBefore(row, own[0]) }); member.IsTime() && !member.Names[0].Periods[0].HasYear() && len(own) == 1 && len(earlier) > 0 {
				add(nil, t.InTimeOrder(earlier)[len(earlier)-1:], 0) // "Q1" is the last one before
			}
		}
	}
	unnamed := count(len(list) > 0)
	compares := st.Relation == statement.Change || st.Figure.Unit.Dimension() == units.Multiple || st.Figure.Unit.Dimension() == units.ShareDifference
	for _, rows := range s.others(t, own) {
		add(nil, rows, unnamed+count(!compares))
	}
	named := func(c *evidence.Column) bool {
		justTotal := st.Against.Whole && len(st.Against.Words) == 1 && len(c.Twins()) > 1
		return st.Against.Score(c, statement.FirmWeight) > 0 && !justTotal
	}
	ofOther := c != nil && !named(c) && slices.ContainsFunc(t.Measures, named)
	whole := count(!isShare(st) || ofOther) * count(ofOther || !st.Against.Whole && st.Against.Statistic == "")
	if st.Against.IsEmpty() && !st.Context.Has(language.Share) && st.OnLine == 0 && slices.ContainsFunc(t.Measures, func(c *evidence.Column) bool { return kindOf(c) == share }) {
		whole++ // a bare percentage is likelier the table's own
	}
	for _, twin := range twins {
		if twin == nil && t.Cut && len(twins) > 1 && !st.Cues.Has(language.Shown) {
			continue // the whole is another result's
		}
		for _, rows := range append(s.wider(tableOf(twin)), tableOf(twin).Body, tableOf(twin).Totals) {
			add(twin, rows, whole+unnamed)
		}
	}
	add(nil, t.Body.Without(own), when(len(t.Body) == 2 && compares, 2))
	if c == nil || len(own) > 1 || !t.Body.Has(own[0]) {
		return list
	}
	ranked := c.Ranked(t.Body)
	if len(ranked) == 0 {
		return list
	}
	picks, at := st.Against.Picks|st.Subject.Picks, slices.Index(ranked, own[0])
	add(nil, ranked[:1], when(picks.Has(statement.Greatest) && compares, 2))
	add(nil, ranked[len(ranked)-1:], when(picks.Has(statement.Least) && compares || s.isSpread(), 2))
	add(nil, ranked[min(at+1, len(ranked)):min(at+2, len(ranked))], unnamed+when(compares && st.Cues.Has(language.Outdo, language.Indefinite), 2))
	return append(list, partner{rows: t.Body, guesses: when(st.Against.Statistic == evidence.Mean, 3), mean: true})
}

// others returns the rows that are named around the statement, and the periods before its own.
func (s *search) others(t *evidence.Table, own evidence.Rows) (list []evidence.Rows) {
	for _, m := range slices.Concat(s.Statement.Subject.Members, s.Statement.Subject.Others) {
		list = append(list, s.instead(t, m))
	}
	return append(list, t.Earlier(own)...)
}

// isSpread reports whether the figure is a gap between rows that it does not name, which is then that from the greatest to the least.
func (s *search) isSpread() bool {
	st := s.Statement
	if st.Figure == nil {
		return false
	}
	differs := st.Relation == statement.Change || st.Cues.Has(language.Gap, language.Between) || st.Figure.Unit.Dimension() == units.ShareDifference
	return differs && st.Direction == 0 && !s.hasOwnMember()
}

// instead returns the subject's rows with one member in the place of its rival.
func (s *search) instead(t *evidence.Table, m statement.Member) evidence.Rows {
	if _, ok := m.Rows(t); !ok {
		return nil
	}
	d := statement.Description{Members: []statement.Member{{Names: m.Names, Except: m.Except, Strength: statement.Firm}}}
	for _, own := range s.Statement.Subject.Members {
		own.Strength = statement.Weak
		d.Members = append(d.Members, own)
	}
	rows, _ := d.Narrow(t, statement.Weak)
	return rows
}

// scale offers a value at another length of time, its other share, and what a given figure makes of it.
func (s *search) scale(a guess) {
	st := s.Statement
	try := func(op byte, left, right formula.Expr, guesses int) {
		if guesses += a.guesses; guesses <= s.maxGuesses {
			if o := s.leaf(formula.Binary{Op: op, Left: left, Right: right}, a.column, a.rows); o != nil {
				o.kind = amount + a.kind*kind(count(op != '*' || a.kind != tally))
				s.offerDerived(o, guesses)
			}
		}
	}
	if st.Context.Has(language.Periodic) && !st.Figure.IsRelative() && a.kind != quotient {
		for i, r := range recurrences {
			if st.Per != "" && r.per != st.Per {
				continue
			}
			try(r.op, a.expr(), formula.Const{Value: units.Int(r.factor)}, count(i > 1)+count(!st.Cues.Has(language.Periodic)))
		}
	}
	if a.Unit.Dimension() == units.Share && isShare(st) {
		whole, _ := units.Int(1).Div(a.Unit.Factor())
		try('-', formula.Const{Value: whole}, a.expr(), when(st.Subject.Opposite || s.namesContrast(a.column), never))
	}
	for _, given := range s.Given[:min(len(s.Given), 6)] {
		k := formula.Const{Value: given.Value, Given: true, Unit: given.Unit}
		onLine := slices.ContainsFunc(st.Nearby, func(other *statement.Statement) bool { return other.Figure.Value.Equal(given.Value) })
		if !given.IsRelative() && !onLine && st.Relation == statement.Level && !st.Subject.Opposite && !st.Context.Has(language.Modal, language.Supposing) {
			continue
		}
		if given.IsRelative() {
			k.Value = given.Value.Mul(given.Unit.Factor())
			for _, factor := range []units.Value{k.Value, k.Value.Add(one.Value), one.Value.Sub(k.Value)} {
				try('*', a.expr(), formula.Const{Value: factor, Given: true}, 1)
			}
		} else if !given.Value.Equal(st.Figure.Value) {
			for _, op := range []byte("-+*/") {
				try(op, a.expr(), k, 1+count(op == '+'))
			}
			if st.Relation == statement.Change {
				try('-', k, a.expr(), 1)
			}
		}
	}
}

// namesContrast reports whether the statement names the opposite of a column: "on time", of delays.
func (s *search) namesContrast(c *evidence.Column) bool {
	return c != nil && slices.ContainsFunc(s.Statement.Subject.Words, func(w statement.Word) bool {
		return w.Weight >= statement.FirmWeight && slices.ContainsFunc(s.Index.Language.Contrasts(w.Sense), c.Has)
	})
}
