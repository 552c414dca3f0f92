package judge

import (
	"context"
	"slices"

	"github.com/readbackgo/readback-go/claims"
	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/internal/numeral"
	"github.com/readbackgo/readback-go/units"
)

// A check judges one answer against one read of the evidence.
type check struct {
	*index
	*text
	asked []naming // see askedColumns
	// parse reads a stated claim, whose rows are those of the first read.
	parse func(from string) (formula.Expr, error)
	// claimSteps is the work that stated claims have taken.
	claimSteps int
}

func (c *check) run(ctx context.Context, stated []claims.Claim) {
	if len(c.tables) > 1 {
		for _, s := range c.sentences {
			for _, m := range s.mentions {
				c.bridge(m)
			}
		}
	}
	c.assignClaims(stated)
	for _, s := range c.sentences {
		if ctx.Err() != nil {
			return
		}
		c.judgeSentence(s)
	}
}

func (c *check) judgeSentence(s *sentence) {
	c.readCues(s)
	top := slices.IndexFunc(s.figures, c.isTopN)
	for _, f := range s.figures {
		if top >= 0 && s.figures[top] != f {
			n, _ := s.figures[top].Value.Int64()
			f.top, f.topWord = int(min(n, 1<<20)), c.at(s.figures[top].first-1).class|c.at(s.figures[top].last+1).class
		}
		c.boundByWords(f)
		c.link(f)
		f.aim = c.aimOf(f)
		f.exempt = c.exemption(f)
	}
	// Comparisons may restate the plain figures beside them, so those come first.
	for _, comparisons := range []bool{false, true} {
		for _, f := range s.figures {
			if f.exempt == "" && f.verdict.status == "" && (f.gap || f.isRelative()) == comparisons {
				c.judgeFigure(f)
			}
		}
	}
	for _, f := range s.figures {
		c.reconsider(f)
	}
}

// reconsider applies the rules that turn on the verdicts of a whole sentence.
func (c *check) reconsider(f *figure) {
	s := f.clause.sentence
	switch {
	case f.exempt != "":
	case f.isBacked():
		if _, isCell := f.verdict.expr.(formula.Ref); isCell && !f.origin && c.isDenied(f) &&
			len(s.figures) == 1 && len(f.reaches) == 1 && len(c.tables[0].measures()) == 1 {
			f.verdict = f.verdict.fails(Disagree, "it is denied, and the evidence agrees with it")
		} else if c.wrongTrend(f) {
			f.verdict = f.verdict.fails(WrongDirection, "the value moved the other way")
		}
	case f.Form == numeral.Malformed:
	case c.isDenied(f) && slices.ContainsFunc(c.tables, (*table).foundRows):
		f.exempt = deniedRule
	case c.announcesList(f):
		n, _ := f.Value.Int64()
		if f.open = true; c.hasPoints(s, int(n)) {
			f.exempt = selfRule
		}
	case c.isSupposed(f) && slices.ContainsFunc(s.figures, func(other *figure) bool {
		return other.isBacked() && slices.ContainsFunc(other.verdict.assumptions, func(v units.Value) bool { return f.states(v) })
	}):
		f.exempt = parameterRule
	}
}

func (c *check) judgeFigure(f *figure) {
	if f.Form == numeral.Malformed {
		f.verdict.status = Unclaimed
		return
	}
	if c.isCode(f) && !slices.ContainsFunc(c.tables, func(t *table) bool { return t.document }) {
		f.verdict = verdict{status: Unclaimed, reason: "the evidence and the question hold no such identifier"}
		return
	}
	c.negateBound(f)
	if c.decide(f); !f.isBacked() && f.upper == nil {
		c.tryOtherSense(f)
	}
	upper := f.upper
	if upper == nil || upper.clause == nil || upper.exempt != "" {
		return
	}
	// A range states the least and the greatest, or else holds one value.
	upper.gap, upper.direction = f.gap, f.direction
	f.aim = aim{slices.Concat(f.aim.direct, upper.aim.direct), slices.Concat(f.aim.source, upper.aim.source), upper.aim.base}
	if c.decide(upper); f.isBacked() && upper.isBacked() || f.origin {
		return
	}
	f.holding, f.base, f.baseClass, f.class = true, upper.base, upper.baseClass, f.class|upper.class
	ends := f.verdict
	if c.decide(f); f.isBacked() || ends.status != Agree && !upper.isBacked() {
		upper.verdict, upper.instead = f.verdict, f.instead
	} else {
		f.verdict = ends
	}
	if f.isBacked() && !upper.isBacked() {
		f.verdict = upper.verdict
	}
}

// tryOtherSense judges a figure again where its words may give a level or a change: "raised $5", "lost 5 members", "5 left".
func (c *check) tryOtherSense(f *figure) {
	first := *f
	switch verb := c.at(c.skip(f.lead-1, -1, determiner)); {
	case f.gap && verb.is("raised", "raises", "raising", "added", "adds", "adding", "moved"):
		f.gap, f.direction = false, 0
	case f.gap && f.direction == 0 && f.class.has(remainderWord):
		f.gap = false
	case !f.gap && !f.isBound() && verb.is("lost", "loses", "losing"):
		f.gap, f.direction, f.class = true, -1, f.class|downWord
	case !f.gap && !f.isBound() && c.says(f, "them") && c.says(f, "between", "separate", "separates"):
		f.gap, f.class = true, f.class&^totalWord|gapWord
	default:
		return
	}
	f.reaches = nil
	c.decide(f)
	// "Added 173 accounts" may count new_accounts, and not accounts.
	if !f.isBacked() || first.direction > 0 && c.isStock(f) {
		*f = first
	}
}

func (c *check) isStock(f *figure) bool {
	col := c.columnOf(formula.Terms(f.verdict.expr)[0])
	return col != nil && col.isCalledOnly(c.nounAfter(f)) && len(col.table.times) > 0
}

func (c *check) decide(f *figure) {
	f.reaches = f.reaches[:0]
	for _, t := range c.tables {
		f.reaches = append(f.reaches, c.reachOf(f, t))
	}
	switch {
	case f.claims != nil:
		f.verdict = c.judgeStated(f)
	case c.Strict:
		f.verdict = verdict{status: Unclaimed, reason: "no claim states where it comes from"}
	default:
		f.verdict = c.infer(f)
	}
	if !f.isBacked() {
		c.explain(f)
	}
}

// telling orders the reasons for which a proposal may fail, the most telling first.
var telling = []Status{NotFromData, Unsound, Incomplete, WrongDirection, WrongSubject, Disagree, UnitMismatch, BadClaim, Unclaimed}

func (c *check) infer(f *figure) verdict {
	closest := verdict{status: Unclaimed}
	f.proposals = c.propose(f)
	read := false // whether a likelier reading has failed
	for _, p := range f.proposals {
		v := c.verify(f, p.expr)
		_, isCell := p.expr.(formula.Ref)
		if v.status == Agree && !isCell && f.roundsToNothing(v.quantity) {
			continue
		}
		// A bound is true of many values, so a less likely reading must also be close to it.
		if v.status == Agree && read && (f.isBound() || f.holding) && !f.isCloseTo(v.quantity) {
			continue
		}
		if isCell && v.status == WrongDirection && f.isSigned() && !p.guess && (v.quantity.Unit.Known() || !f.isRelative()) {
			return v
		}
		read = read || f.isBound() && v.status == Disagree && !p.guess && c.wrongSubject(f, p.expr, formula.Terms(p.expr)) == ""
		if v.status == Agree && p.also != nil {
			if also := c.verify(f, p.also); also.status != Agree {
				continue
			}
		}
		if v.status == Agree {
			if p.bound != nil && p.bound.exempt == "" {
				c.showBound(p)
			}
			return v
		}
		if !p.guess && v.status != BadClaim && slices.Index(telling, v.status) < slices.Index(telling, closest.status) {
			closest = v
		}
	}
	return closest
}

// showBound passes the threshold of a count that agreed: every row counted meets it.
func (c *check) showBound(p proposal) {
	p.bound.verdict = verdict{status: Agree, expr: p.expr}
	if q, err := formula.Eval(p.boundExpr, c); err == nil {
		p.bound.verdict = verdict{status: Agree, expr: p.boundExpr, quantity: q, evaluated: true}
	}
	var reason string
	if p.bound.verdict.assumptions, reason = c.assumptionsOf(p.boundExpr, formula.Terms(p.boundExpr)); reason != "" {
		p.bound.verdict = p.bound.verdict.fails(NotFromData, reason)
	}
}
