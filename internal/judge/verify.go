package judge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/readbackgo/readback-go/internal/formula"
	"github.com/readbackgo/readback-go/units"
)

// A verdict is the verifier's judgement of one claim.
type verdict struct {
	status Status
	reason string
	expr   formula.Expr
	stated bool
	// quantity is what the claim came to, if evaluated is set.
	quantity    formula.Quantity
	evaluated   bool
	assumptions []units.Value
}

func (v verdict) fails(status Status, reason string) verdict {
	v.status, v.reason = status, reason
	return v
}

// verify judges one claim, stated or proposed, for a figure.
func (c *check) verify(f *figure, e formula.Expr) verdict {
	v := verdict{status: Agree, expr: e}
	var err error
	if v.quantity, err = formula.Eval(e, c); errors.Is(err, units.ErrMismatch) {
		return v.fails(UnitMismatch, err.Error())
	} else if err != nil {
		return v.fails(BadClaim, err.Error())
	}
	v.evaluated = true
	terms := formula.Terms(e)
	v.quantity.Unit = c.unitAsMeant(f, v.quantity, terms)
	if v.status = c.agreement(f, e, terms, v.quantity); v.status != Agree {
		return v
	}
	return c.vet(f, v, terms)
}

// vet checks all but the value: that a claim is from data, is complete, and is about the right thing.
func (c *check) vet(f *figure, v verdict, terms []formula.Term) verdict {
	var reason string
	if v.assumptions, reason = c.assumptionsOf(v.expr, terms); reason != "" {
		return v.fails(NotFromData, reason)
	}
	for _, term := range terms {
		if col := c.columnOf(term); col != nil && len(terms) == 1 && f.isFinerThan(col.Step, col.unit()) {
			return v.fails(Disagree, fmt.Sprintf("%s is known only to the nearest %s", c.describe(term), col.Step))
		}
		if reason := c.incomplete(f, term); reason != "" {
			return v.fails(Incomplete, reason)
		}
	}
	if reason := c.wrongSubject(f, v.expr, terms); reason != "" {
		return v.fails(WrongSubject, reason)
	}
	for _, term := range terms {
		if reason := c.unsound(f, term); reason != "" {
			return v.fails(Unsound, reason)
		}
	}
	return v
}

func (x *index) columnOf(term formula.Term) *column {
	if term.Column == formula.WholeRow {
		return nil
	}
	return x.tables[term.Table].columns[term.Column]
}

func (x *index) rowsOfTerm(term formula.Term) rowSet {
	if term.Rows == nil {
		return x.tables[term.Table].all
	}
	return term.Rows
}

// assumptionsOf returns the constants that a claim rests on, or why it is not from data.
func (c *check) assumptionsOf(e formula.Expr, terms []formula.Term) (constants []units.Value, reason string) {
	constants, err := formula.Assumptions(e, c)
	if err != nil {
		return nil, err.Error()
	}
	var vouched []units.Value
	for _, term := range terms {
		t := c.tables[term.Table]
		vouched = append(vouched, t.Assumed...)
		if term.Func == formula.Count || term.Func == formula.Distinct {
			if t.SQL != "" && len(t.Tables) == 0 {
				return nil, "the statement reads no table"
			}
			continue
		}
		for _, row := range c.rowsOfTerm(term) {
			origin := t.origin(row, term.Column)
			if origin.MadeUp != "" {
				return nil, origin.MadeUp
			}
			if constants = appendNew(constants, origin.Constants); t.OriginsOf == nil {
				break
			}
		}
	}
	for _, v := range constants {
		if !slices.ContainsFunc(vouched, v.Equal) && !slices.ContainsFunc(c.question.figures, func(q *figure) bool {
			return q.exempt != timeRule &&
				q.states(v)
		}) {
			return nil, fmt.Sprintf("it rests on the constant %s, which is neither data nor in the question", v)
		}
	}
	return constants, ""
}

func appendNew(list, more []units.Value) []units.Value {
	for _, v := range more {
		if !slices.ContainsFunc(list, v.Equal) {
			list = append(list, v)
		}
	}
	return list
}

// incomplete returns why the rows at hand cannot support a term, or "".
func (c *check) incomplete(f *figure, term formula.Term) string {
	t, col := c.tables[term.Table], c.columnOf(term)
	if c.isOfRowsShown(f) || c.isTopN(f) {
		return ""
	}
	if col != nil && col.Partial && term.Func != formula.Count {
		return fmt.Sprintf("r%d adds up only the rows that a LIMIT kept; say so, as in \"the top 5\"", t.id+1)
	}
	if !t.Cut || term.Func == "" || c.listsEachRow(f, term) {
		return ""
	}
	if t.Order != nil && t.Order.Column == term.Column {
		top := term.Func == formula.Max || term.Func == formula.Rank
		if top == t.Order.Descending && (top || term.Func == formula.Min || term.Func == formula.RankUp) {
			return ""
		}
	}
	return fmt.Sprintf("r%d was cut at %d rows, so it supports no total or count; aggregate in SQL, or say that this is of the rows shown", t.id+1, len(t.Rows))
}

// listsEachRow reports whether the sentence names a term's rows one by one.
func (c *check) listsEachRow(f *figure, term formula.Term) bool {
	t := c.tables[term.Table]
	var named rowSet
	for _, m := range f.clause.sentence.mentions {
		for _, member := range m.each() {
			if h := member.in(t); h != nil && len(h.rows) == 1 && member.proper {
				named = named.union(h.rows)
			}
		}
	}
	counts := term.Func == formula.Count || term.Func == formula.Distinct || term.Func == formula.Rank || term.Func == formula.RankUp
	return c.rowsOfTerm(term).within(named) && !counts && (term.Rows != nil || !f.isRelative() && !f.class.has(wholeWord))
}
