package judge

import (
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/statement"
)

// mostPeers bounds the figures of a series that one figure is compared with.
const mostPeers = 50

// byDoubts accepts a formula that chance might explain, if it also gives other figures of the series, or its rows give another of the sentence.
func (c *check) byDoubts(s *statement.Statement, v *verdict) {
	for _, d := range v.doubtful {
		if s.Figure.IsBound() {
			return
		}
		if c.sharesRows(s, d) {
			v.outcome, v.method = d.outcome, BySeries
			return
		}
		if d.unnamed {
			continue
		}
		for _, series := range s.Series {
			chance := d.chance
			for _, other := range series[:min(len(series), mostPeers)] {
				if !other.Figure.Value.Equal(s.Figure.Value) && slices.Contains(c.recipesOf(other), d.fact.Recipe()) {
					chance *= fact.Width(other.Figure)
				}
			}
			if chance < d.chance && chance <= mostChance/2 {
				v.outcome, v.method = d.outcome, BySeries
				return
			}
		}
	}
}

func (c *check) recipesOf(s *statement.Statement) (recipes []string) {
	if f := c.factOf(s); f != nil {
		recipes = append(recipes, f.Recipe())
	}
	for _, d := range c.verdicts[s].doubtful {
		if !d.unnamed {
			recipes = append(recipes, d.fact.Recipe())
		}
	}
	return recipes
}

// bySeries lets the formula of one row of a table or list serve the others.
func (c *check) bySeries(s *statement.Statement, v *verdict) {
	const most = 4
	for _, series := range s.Series {
		tried := 0
		for _, model := range series {
			f := c.factOf(model)
			if f == nil || tried == most || !c.serves(model, s) {
				continue
			}
			tried++
			for _, k := range c.finder.Reused(s, model) {
				if o, ok := c.tryOne(s, k); ok && o.status == Agree {
					v.outcome, v.method = o, BySeries
					return
				}
			}
		}
	}
}

// holdToSeries fails a figure that is another column's, where all the rest of its table's column or list are of one.
func (c *check) holdToSeries(s *statement.Statement, v *verdict) {
	own := v.fact.Terms[0]
	if v.fact.Shape != fact.Plain && s.InProse || !own.IsCell() || s.Figure.Form == numeral.Ordinal {
		return
	}
	if s.InProse && s.Subject.HasFirmWords() || v.fact.Shape == fact.Plain && s.Subject.Score(own.Column, statement.FirmWeight) > 0 {
		return
	}
	for _, series := range s.Series {
		var usual *fact.Fact
		agreeing := 0
		for _, other := range series[:min(len(series), mostPeers)] {
			f := c.factOf(other)
			if other == s || f == nil || s.InProse && s.Aside && !slices.Contains(s.Nearby[:s.OnLine], other) {
				continue
			}
			if usual == nil {
				usual = f
			}
			if agreeing++; f.Recipe() != usual.Recipe() || slices.Equal(f.Terms[0].Rows, own.Rows) {
				agreeing = -len(series)
			}
		}
		if agreeing < 2+count(s.InProse && s.Aside) || usual.Shape != v.fact.Shape && v.method != ByValue || usual.Recipe() == v.fact.Recipe() {
			continue
		}
		if first := usual.Terms[0]; first.IsCell() && first.Table == own.Table && !c.fitsToo(s, usual, own) {
			v.status, v.reason = WrongSubject, "that is "+v.fact.String()+", and the figures beside it are not"
		}
	}
}

// fitsToo reports whether the usual column has the same value on that row.
func (c *check) fitsToo(s *statement.Statement, usual *fact.Fact, own fact.Term) bool {
	e := formula.Rewrite(usual.Expr, func(r formula.Ref) formula.Ref {
		if slices.Equal(r.Rows, usual.Terms[0].Rows) {
			r.Rows = own.Rows
		}
		return r
	})
	q, err := formula.Eval(e, c.Index)
	return err != nil || s.Fits(q)
}

// holdApart fails two figures that are set side by side, and rest on one and the same fact: "20.4% against 20.4%".
func (c *check) holdApart(s *statement.Statement, v *verdict) bool {
	if s.Definite || s.Base || s.Figure.IsBound() {
		return false
	}
	peers := slices.Clip(s.Nearby[:s.OnLine])
	// On other lines, only a name or a label shows that it is given for something else.
	named := slices.ContainsFunc(s.Subject.Members, func(m statement.Member) bool { return m.Own })
	labelled := !s.InProse && s.OnLine == 0 && s.Subject.HasFirmWords() && !s.Subject.Whole
	if _, placed := s.Subject.Narrow(v.fact.Terms[0].Table, statement.Firm); !placed && (named || labelled) {
		for _, series := range s.Series {
			peers = append(peers, series[:min(len(series), mostPeers)]...)
		}
	}
	for _, other := range peers {
		f := c.factOf(other)
		if f == nil || other.Start >= s.Start || other.Figure.Text != s.Figure.Text {
			continue
		}
		if formula.Format(f.Expr, c.Index) != formula.Format(v.fact.Expr, c.Index) || sameSubject(s, other) && s.Relation != statement.Reached || c.mayBeTie(s, v) {
			continue
		}
		v.status, v.reason = WrongSubject, "that is "+f.String()+", and it is given for two different things"
		if first := c.verdicts[other]; v.method != ByValue {
			first.status, first.reason = v.status, v.reason
		}
		return true
	}
	return false
}

// sameSubject reports whether two figures have the same names of their own.
func sameSubject(a, b *statement.Statement) bool {
	own := func(s *statement.Statement) []string {
		var names []string
		for _, m := range s.Subject.Members {
			if m.Own {
				names = append(names, m.Text())
			}
		}
		return slices.Sorted(slices.Values(names))
	}
	names := own(a)
	return len(names) > 0 && slices.Equal(names, own(b))
}

// mayBeTie reports whether a second fact of the same kind has the figure's value.
func (c *check) mayBeTie(s *statement.Statement, v *verdict) bool {
	if v.fact.Shape != fact.Plain || !v.fact.Terms[0].IsCell() {
		return v.method != ByClaim
	}
	t, agreeing := v.fact.Terms[0].Table, 0
	for _, column := range t.Columns {
		agreeing += len(t.All.Where(func(row int) bool {
			q, ok := column.Value(row)
			return ok && s.Fits(q)
		}))
	}
	return agreeing != 1
}

// serves reports whether a figure's formula may be used for another. A strict gate takes only a citation, in a table or a list.
func (c *check) serves(model, s *statement.Statement) bool {
	v := c.verdicts[model]
	if c.strict {
		return !s.InProse && v.method == ByClaim
	}
	return v.fact.Shape != fact.Plain
}

// holdToShare fails an amount and its percentage, where the percentage is that of something else.
func (c *check) holdToShare(s *statement.Statement, v *verdict) bool {
	share := c.factOf(s.Share)
	if share == nil || share.Shape != fact.Ratio || len(share.Terms) != 2 || v.fact.Shape != fact.Plain {
		return false
	}
	own, part := v.fact.Terms[0], share.Terms[0]
	if own.Column == part.Column || own.Table != part.Table || !slices.Equal(own.Rows, part.Rows) || own.Counts() || c.verdicts[s.Share].method != ByClaim {
		return false
	}
	v.status, v.reason = WrongSubject, "that is "+own.String()+", and its percentage is of "+part.String()
	c.verdicts[s.Share].outcome = outcome{status: v.status, reason: v.reason, fact: share}
	return true
}

// holdToChange fails the figure that a move is said to end at, if the change beside it starts there.
func (c *check) holdToChange(s *statement.Statement, v *verdict) bool {
	if s.Relation != statement.Reached || s.OnLine == 0 || s.Nearby[0].Start > s.Start || v.fact.Shape != fact.Plain {
		return false
	}
	change, own := c.factOf(s.Nearby[0]), v.fact.Terms[0]
	if change == nil || change.Shape != fact.Change || change.Terms[1].Column != own.Column || !slices.Equal(change.Terms[1].Rows, own.Rows) {
		return false
	}
	v.status, v.reason = WrongSubject, "that is "+own.String()+", where the change starts"
	return true
}

// sharesRows reports whether another figure of the sentence is of the same few rows, as in "18 refunds and $2,559".
func (c *check) sharesRows(s *statement.Statement, d doubt) bool {
	own := d.fact.Terms[0]
	if d.fact.Shape != fact.Plain || len(own.Rows) == len(own.Table.Body) || own.Counts() {
		return false
	}
	return slices.ContainsFunc(s.Nearby[:s.OnLine], func(other *statement.Statement) bool {
		return slices.ContainsFunc(c.verdicts[other].doubtful, func(sibling doubt) bool {
			t := sibling.fact.Terms[0]
			same := t.Table == own.Table && slices.Equal(t.Rows, own.Rows) && sibling.fact.Recipe() != d.fact.Recipe()
			return same && d.chance*sibling.chance <= mostChance/20
		})
	})
}

// holdToFarSide fails "4 points above the chain's 84%", where the 84 is the greater end of the gap.
func (c *check) holdToFarSide(s *statement.Statement, v *verdict) bool {
	if s.Relation != statement.Change || s.Direction == 0 || s.ByQuality || v.fact.Order == 0 || v.fact.Shape == fact.Ratio {
		return false
	}
	at := slices.IndexFunc(s.Nearby[:s.OnLine], func(other *statement.Statement) bool { return other.Start > s.Start })
	if at < 0 || !s.Nearby[at].Subject.Picks.Has(statement.Other) || !s.Nearby[at].Definite || c.factOf(s.Nearby[at]) == nil {
		return false
	}
	far := c.factOf(s.Nearby[at]).Value
	if side := count(far.Equal(v.fact.Ends[1])) - count(far.Equal(v.fact.Ends[0])); side*v.fact.Order*s.Direction >= 0 {
		return false
	}
	v.status, v.reason = WrongDirection, "the gap is the other way round"
	return true
}
