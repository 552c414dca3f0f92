package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/readback/internal/fact"
	"github.com/readbackgo/readback-go/readback/internal/reading"
	"github.com/readbackgo/readback-go/readback/internal/statement"
	"github.com/readbackgo/readback-go/units"
)

// A check judges one answer against one read of the evidence.
type check struct {
	*read
	// data is what cited positions refer to.
	data       formula.Data
	strict     bool
	finder     *fact.Finder
	statements []*statement.Statement
	verdicts   map[*statement.Statement]*verdict
	// asked are the question's figures, and proposed those that the answer puts forward.
	asked, proposed []*statement.Figure
	// cellsCited bounds the work of claims.
	cellsCited int
}

const mostCellsCited = 4_000_000

// cellsPerFormula is how many cells could be read in the time that one formula takes to parse and verify.
const cellsPerFormula = 100

// A verdict is where a statement stands. Its status is empty until it is decided.
type verdict struct {
	outcome
	rule    statement.Rule
	method  Method
	instead []Suggestion
	// doubtful are the facts that hold, and that chance might explain.
	doubtful []doubt
	// nearest is the most telling failure so far, and meant the facts that the words describe.
	nearest outcome
	meant   []fact.Candidate
	// misplaced is set if the figure is a cell that the statement conflicts with, which no arithmetic then rescues.
	misplaced bool
	// known is one more than how many figures around it had facts at the last search.
	known int
}

// An outcome is the verifier's judgement of one fact for one statement.
type outcome struct {
	status      Status
	reason      string
	fact        *fact.Fact
	assumptions []string
}

func (j *Judge) decide(ctx context.Context, r *read, data formula.Data, answer reading.Answer) *check {
	c := &check{read: r, data: data, strict: j.turn.Strict, verdicts: map[*statement.Statement]*verdict{}, asked: r.reader.Asked()}
	c.statements = r.reader.Read(answer)
	for _, s := range c.statements {
		c.verdicts[s] = &verdict{}
		if s.Exempt == statement.Proposal || s.Excuse == statement.Proposal {
			c.proposed = append(c.proposed, s.Figure)
		}
	}
	c.finder = &fact.Finder{Index: c.Index, FactOf: c.factOf, Statements: c.statements, Given: slices.Concat(c.proposed, c.asked)}
	// Each step may build on what the ones before have found, for this figure and for its neighbours.
	for _, step := range []func(*statement.Statement, *verdict){
		c.byWording, c.byClaim, c.byDescription, c.bySeries, c.byArithmetic, c.byDoubts, c.bySeries, c.byArithmetic, c.byBestFit, c.bySeries, c.byBestFit, c.byRange, c.giveUp,
	} {
		for _, s := range c.statements {
			if v := c.verdicts[s]; v.status == "" && (s.Figure != nil || s.Fault != statement.NoFault) && ctx.Err() == nil {
				step(s, v)
			}
		}
	}
	for _, s := range c.statements {
		if ctx.Err() == nil {
			c.review(s, c.verdicts[s])
		}
	}
	return c
}

func (c *check) byWording(s *statement.Statement, v *verdict) {
	if s.Fault != statement.NoFault {
		v.outcome = faults[s.Fault]
	} else if s.Exempt != "" {
		v.excuse(s, s.Exempt)
	}
}

func (v *verdict) excuse(s *statement.Statement, rule statement.Rule) {
	if v.status, v.rule = Exempt, rule; rule == statement.Proposal {
		v.assumptions = []string{s.Figure.Text + " is a proposal, not a figure from the data."}
	}
}

// byClaim judges a figure by its cited or stated formulas alone.
func (c *check) byClaim(s *statement.Statement, v *verdict) {
	for _, claim := range s.Claims {
		if v.method = ByClaim; c.cellsCited > mostCellsCited {
			return
		}
		c.cellsCited += cellsPerFormula
		e, err := formula.Parse(claim, c.data)
		if err != nil {
			v.outcome = outcome{status: BadClaim, reason: err.Error() + "; " + citationForm}
			continue
		}
		formula.Rewrite(e, func(r formula.Ref) formula.Ref {
			c.cellsCited += cmp.Or(len(r.Rows), c.Rows(r.Table))
			return r
		})
		// A given 10 or 100 is an amount, where any other is a change of scale.
		readings := []formula.Expr{e}
		if len(c.asked)+len(c.proposed) > 0 {
			e = c.foldPercent(e)
			readings = []formula.Expr{c.bind(e, false), c.bind(e, true)}
		}
		for _, reading := range readings {
			if o := c.verifyFormula(s, reading); o.status == Agree {
				v.outcome = o
				return
			} else if v.status == "" {
				v.outcome = o
			}
		}
	}
	if v.status == Disagree {
		c.suggest(s, v, v.fact)
	}
}

// bind marks the constants that the question or a proposal supplies.
func (c *check) bind(e formula.Expr, powersOfTen bool) formula.Expr {
	return formula.Rewrite(e, func(k formula.Const) formula.Const {
		isPower := k.Value.Abs().Equal(units.Decimal(1, k.Value.Magnitude())) && k.Value.Magnitude() >= 0
		if given := c.supplier(k.Value); given != nil && (!isPower || powersOfTen && !k.Value.Equal(units.Int(1)) && !given.IsRelative()) {
			k.Given, k.Unit = true, given.Unit
		}
		return k
	})
}

// foldPercent reads x * 5 / 100 as x * 0.05 where 5% is given, so that the 100 changes no scale.
func (c *check) foldPercent(e formula.Expr) formula.Expr {
	b, ok := e.(formula.Binary)
	if !ok {
		return e
	}
	b.Left, b.Right = c.foldPercent(b.Left), c.foldPercent(b.Right)
	product, _ := b.Left.(formula.Binary)
	if hundred, ok := b.Right.(formula.Const); !ok || b.Op != '/' || product.Op != '*' || !hundred.Value.Equal(units.Int(100)) {
		return b
	}
	for _, side := range []*formula.Expr{&product.Right, &product.Left} {
		if k, ok := (*side).(formula.Const); ok && c.supplier(k.Value) != nil && c.supplier(k.Value).IsRelative() {
			*side = formula.Const{Value: k.Value.Shift(-2)}
			return product
		}
	}
	return b
}

func (c *check) supplier(v units.Value) *statement.Figure {
	for _, given := range slices.Concat(c.asked, c.proposed) {
		if given.Supplies(v) {
			return given
		}
	}
	return nil
}

func (c *check) verifyFormula(s *statement.Statement, e formula.Expr) outcome {
	if formula.IsConstant(e) {
		return outcome{status: NotFromData, reason: "the formula's value does not depend on the data"}
	}
	f, err := fact.New(c.Index, e)
	switch {
	case errors.Is(err, units.ErrMismatch):
		return outcome{status: UnitMismatch, reason: err.Error()}
	case err != nil:
		return outcome{status: BadClaim, reason: err.Error()}
	}
	if status := c.compare(s, f); status != Agree {
		return outcome{status: status, reason: c.mismatch(s, f, status), fact: f}
	}
	return c.verify(s, f)
}

// verify checks all but the size of a figure: the same for a cited fact and an inferred one.
func (c *check) verify(s *statement.Statement, f *fact.Fact) outcome {
	if s.Relation == statement.Change {
		f = f.AsChange()
	}
	o := outcome{status: Agree, fact: f}
	if o.assumptions, o.reason = c.assumptions(s, f); o.reason != "" {
		o.status = NotFromData
		return o
	}
	for _, test := range []struct {
		status Status
		fault  func(*statement.Statement, *fact.Fact) string
	}{{WrongSubject, conflict}, {Unsound, unsound}, {Incomplete, incomplete}, {Disagree, tooFine}, {UnitMismatch, otherMoney}, {WrongDirection, wrongWay}, {Untrue, holdsOfOthers}} {
		if o.reason = test.fault(s, f); o.reason != "" {
			o.status = test.status
			return o
		}
	}
	o.assumptions = append(o.assumptions, writtenOut(s, f)...)
	if t := f.Terms[0]; !c.Language.IsEnglish() && isOfUnnamedRow(s, f) && s.Subject.Picks == 0 && t.Table.HasLabels() {
		o.assumptions = append(o.assumptions, s.Figure.Text+" is taken to be for "+t.Table.RowName(t.Rows[0])+", which the text names in other words.")
	}
	return o
}

func (c *check) factOf(s *statement.Statement) *fact.Fact {
	if v := c.verdicts[s]; v != nil && v.status == Agree {
		return v.fact
	}
	return nil
}

// movesBackInTime reports whether a move starts from a later period's value than it ends at.
func (c *check) movesBackInTime(s *statement.Statement) bool {
	from, to := c.factOf(s.From), c.factOf(s)
	if from == nil || to == nil || from.Shape != fact.Plain || to.Shape != fact.Plain || to.Terms[0].Table.SQL == "" {
		return false
	}
	p, _ := to.Terms[0].Period()
	return p.HasYear() && laterSide(from.Terms[0], to.Terms[0]) > 0
}

// review holds each finding to those around it, and judges the statements in words.
func (c *check) review(s *statement.Statement, v *verdict) {
	switch {
	case s.Figure == nil && s.Fault == statement.NoFault:
		c.judgeWords(s, v)
	case s.From != nil && (movesAgainst(s.From, s) || c.movesBackInTime(s)):
		for _, end := range []*verdict{v, c.verdicts[s.From]} {
			if end.status == Agree {
				end.status, end.reason = WrongDirection, "the value moved the other way"
			}
		}
	case v.status != Agree:
	case s.Versus != nil && c.factOf(s.Versus) != nil && s.Figure.Value.Cmp(s.Versus.Figure.Value) == -s.Order:
		v.status, v.reason = WrongDirection, "it is on the other side of "+s.Versus.Figure.Text
	case s.Factor != nil && c.verdicts[s.Factor].status == Exempt && !c.restsOn(v.fact, s.Factor.Figure):
		v.status, v.reason = WrongSubject, "that is "+v.fact.String()+", and not "+s.Factor.Figure.Text+" of anything; "+citationForm
	case s.Negated:
		v.status, v.reason = Untrue, "it is denied, and the evidence agrees with it"
	case s.Base && s.OnLine > 0 && exceedsItsBase(s.Nearby[0], s):
		part := c.verdicts[s.Nearby[0]]
		part.status, part.reason = WrongSubject, "it is larger than the whole that it is said to be part of"
	case c.holdApart(s, v), c.holdToShare(s, v), c.holdToChange(s, v), c.holdToFarSide(s, v):
	case v.method != ByClaim:
		c.holdToSeries(s, v)
	}
}
