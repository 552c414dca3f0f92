package sqldates

import (
	"regexp"
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/sqlguard"
)

// A comparison is a filter that is ready to be tried on a time.
type comparison struct {
	Reader
	subject *node
	op      string
	with    []value
	pattern *regexp.Regexp // of LIKE

	storage   storage
	stored    []sqlguard.Source // the columns that hold whole times
	inSubject []value           // the times that the subject itself names

	isTime, unclear            bool
	convertsZone, hasTimeOfDay bool
}

// A node is a constant, a column, or a function of other nodes.
type node struct {
	constant value
	column   func(at value) value
	function function
	args     []*node
}

func (n *node) isConstant() bool { return n.column == nil && n.function == nil }

// mostValues bounds the list of an IN.
const mostValues = 64

func (r Reader) compile(f sqlguard.Filter) (*comparison, error) {
	compared, with := f.Sides()
	if len(with) == 0 || f.Aggregate != "" && f.Aggregate != "min" && f.Aggregate != "max" {
		return nil, ErrNoTime
	}
	c := &comparison{Reader: r, op: f.Op, unclear: len(with) > mostValues}
	var sample value
	for _, side := range with[:min(len(with), mostValues)] {
		n := c.node(side, value{})
		sample, c.with = n.constant, append(c.with, n.constant)
		c.isTime = c.isTime || sample.isDate() || monthLabel.MatchString(sample.text)
		c.unclear = c.unclear || sample.kind == invalid
		if t, ok := sample.asMoment(); ok && !t.time.Equal(midnight(t.time)) {
			c.hasTimeOfDay = true
		}
	}
	c.stored, c.inSubject, c.storage = nil, nil, unknownStorage
	c.subject = c.node(compared, sample)
	switch {
	case !c.isTime, len(c.stored) > 1 && isDuration(compared):
		return nil, ErrNoTime
	case c.unclear, len(c.stored) > 1:
		return nil, ErrUnclear
	}
	if c.op == "like" {
		c.pattern = likePattern(c.with[0].String())
	}
	givesTimes := c.eval(c.subject, dateValue(r.Clock)).kind == moment
	for i, bound := range c.with {
		if t, ok := bound.asMoment(); ok && givesTimes {
			c.with[i] = t // so that it is read once
		}
	}
	return c, nil
}

// isDuration reports whether a value is the time between two others.
func isDuration(c sqlguard.Calculation) bool {
	return slices.Contains([]string{"-", "age", "datediff", "date_diff", "timestampdiff"}, c.Op) || slices.ContainsFunc(c.Args, isDuration)
}

func likePattern(like string) *regexp.Regexp {
	pattern, _ := regexp.Compile("(?is)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(like)) + "$")
	return pattern
}

// node works out at once whatever reads no column. Sample is a value
// of the sort that is expected of it, if that is known.
func (c *comparison) node(calc sqlguard.Calculation, sample value) *node {
	switch calc.Op {
	case "constant":
		return &node{constant: valueOf(calc.Value)}
	case "column", "field":
		return &node{column: c.column(calc.Source, sample)}
	}
	n := &node{function: functions[calc.Op]}
	c.isTime, sample = c.isTime || takesTime[calc.Op], value{}
	if takesTime[calc.Op] && calc.Op != "make_date" || slices.Contains([]string{"substr", "substring", "left"}, calc.Op) {
		sample = value{kind: moment}
	}
	for _, arg := range calc.Args {
		n.args = append(n.args, c.node(arg, sample))
	}
	if (calc.Op == "ceil" || calc.Op == "ceiling") && len(n.args) == 1 && calc.Args[0].Op == "/" && !n.args[0].isConstant() {
		n.args[0].function = divideExactly // month / 3.0, whose point a Calculation does not show
	}
	if n.function == nil || calc.Aggregate || calc.Window {
		c.unclear = true
		return &node{}
	}
	if !slices.ContainsFunc(n.args, func(arg *node) bool { return !arg.isConstant() }) {
		return &node{constant: c.eval(n, value{})}
	}
	c.convertsZone = c.convertsZone || slices.Contains([]string{"timezone", "at_timezone", "convert_tz"}, calc.Op)
	for _, arg := range n.args {
		if v := arg.constant; v.isDate() || v.isInstantNumber() || v.text == "now" {
			c.inSubject = append(c.inSubject, c.moment(v))
		} else if by, ok := v.asInterval(); ok && by.seconds != 0 {
			c.convertsZone = true
		}
		if arg.constant.text == "unixepoch" || calc.Op == "from_unixtime" || calc.Op == "to_timestamp" && len(n.args) == 1 {
			c.storage = asInstant
		}
	}
	return n
}

func (c *comparison) eval(n *node, at value) value {
	switch {
	case n.column != nil:
		return n.column(at)
	case n.function == nil:
		return n.constant
	}
	args := make([]value, len(n.args))
	for i, arg := range n.args {
		if args[i] = c.eval(arg, at); args[i].kind == invalid {
			return value{}
		}
	}
	return n.function(call{&c.Reader, args})
}

// holds reports whether a row of that time passes, and whether that can be told.
func (c *comparison) holds(at value) (passes, ok bool) {
	v := c.eval(c.subject, at)
	if c.pattern != nil {
		return c.pattern.MatchString(v.String()), v.kind != invalid
	}
	for _, bound := range c.with {
		order, ok := compare(v, bound)
		switch {
		case !ok:
			return false, false
		case c.op == "=", c.op == "in":
			passes = passes || order == 0
		case c.op == "<>", c.op == "not in":
			if passes = order != 0; !passes {
				return false, true
			}
		case c.op[0] == '<', c.op[0] == '>':
			passes = order < 0 && c.op[0] == '<' || order > 0 && c.op[0] == '>' || order == 0 && len(c.op) == 2
		default:
			return false, false
		}
	}
	return passes, true
}
