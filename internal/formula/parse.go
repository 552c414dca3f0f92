package formula

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/readbackgo/readback-go/units"
)

// Limits on a formula's text.
const (
	maxBytes = 4096
	maxDepth = 32
	// maxRowSteps bounds the operators in conditions, each of which runs on every row.
	maxRowSteps = 16
)

// Parse reads a formula, and checks that the cells it names are in d.
func Parse(text string, d Data) (Expr, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("the formula is over %d bytes", maxBytes)
	}
	p := parser{text: text, data: d}
	e := p.sum()
	if p.skipSpace(); p.at < len(text) {
		p.expected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// A parser keeps its first error, and reads nothing after it.
type parser struct {
	text      string
	data      Data
	at, depth int
	rowSteps  int
	err       error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.text)
}

func (p *parser) expected(what string) {
	p.fail(fmt.Errorf("expected %s at byte %d of the formula", what, p.at))
}

func (p *parser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace))
}

// accept reads one of the given bytes, or returns 0.
func (p *parser) accept(oneOf string) byte {
	if p.skipSpace(); p.at < len(p.text) && strings.IndexByte(oneOf, p.text[p.at]) >= 0 {
		p.at++
		return p.text[p.at-1]
	}
	return 0
}

func (p *parser) require(mark string) {
	if p.accept(mark) == 0 {
		p.expected(strconv.Quote(mark))
	}
}

func (p *parser) run(of func(rune) bool) string {
	p.skipSpace()
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[start:], of))
	return p.text[start:p.at]
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (p *parser) sum() Expr     { return p.chain("+-", p.product) }
func (p *parser) product() Expr { return p.chain("*/", p.power) }
func (p *parser) power() Expr   { return p.chain("^", p.operand) }

func (p *parser) chain(operators string, next func() Expr) Expr {
	e := next()
	for op := p.accept(operators); op != 0; op = p.accept(operators) {
		e = Binary{op, e, next()}
	}
	return e
}

// nest goes a level deeper, and returns the way back.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Errorf("the formula is nested over %d deep", maxDepth))
	}
	return func() { p.depth-- }
}

func (p *parser) operand() Expr {
	defer p.nest()()
	switch p.accept("(-") {
	case '(':
		defer p.require(")")
		return p.sum()
	case '-':
		return Binary{'*', Const{Value: units.Int(-1)}, p.power()}
	}
	if p.at < len(p.text) && (p.text[p.at] == '.' || isDigit(rune(p.text[p.at]))) {
		return p.constant()
	}
	start := p.at
	name := strings.ToLower(p.run(isNamePart))
	if p.accept("(") != 0 {
		return p.call(Func(name))
	}
	n, err := strconv.Atoi(strings.TrimPrefix(name, "r"))
	if err != nil {
		p.at = start
		p.expected("a cell such as r1[0].total")
		return nil
	}
	return p.reference(n - 1)
}

func (p *parser) constant() Const {
	previous := rune(0)
	v, err := units.Parse(p.run(func(r rune) bool {
		exponent := previous == 'e' || previous == 'E'
		previous = r
		return isDigit(r) || strings.ContainsRune(".eE", r) || exponent && (r == '-' || r == '+')
	}))
	if errors.Is(err, units.ErrRange) {
		p.fail(errTooLarge)
	} else if err != nil {
		p.expected("a number")
	}
	return Const{Value: v}
}

// arities holds the least and most arguments of each function.
var arities = map[Func][2]int{
	Sum: {1, maxBytes}, Avg: {1, maxBytes}, Median: {1, maxBytes}, Min: {1, maxBytes}, Max: {1, maxBytes},
	Count: {1, 1}, Distinct: {1, 1}, Rank: {1, 2}, RankUp: {1, 2}, Change: {2, 2}, Abs: {1, 1}, round: {1, 2},
}

// round is read and dropped: how the answer writes a number says how it is rounded.
const round Func = "round"

func (p *parser) call(f Func) Expr {
	arity, ok := arities[f]
	if !ok {
		p.fail(errors.New("unknown function; there are sum, avg, median, min, max, count, count_distinct, rank, rank_asc, change and abs"))
		return nil
	}
	args := []Expr{p.sum()}
	for p.accept(",") != 0 {
		args = append(args, p.sum())
	}
	p.require(")")
	if len(args) < arity[0] || len(args) > arity[1] {
		p.fail(fmt.Errorf("%s cannot take %d arguments", f, len(args)))
	}
	if f == round {
		return args[0]
	}
	if cell, ok := args[0].(Ref); ok && (f == Rank || f == RankUp) && len(args) == 1 {
		cell.Rows, cell.Where = nil, nil
		args = append(args, cell)
	}
	return Call{f, args}
}

func (p *parser) reference(table int) Expr {
	if table < 0 || table >= p.data.Tables() {
		p.fail(fmt.Errorf("there is no result r%d", table+1))
		return nil
	}
	ref := Ref{Table: table, Column: WholeRow}
	if p.accept("[") != 0 {
		ref.Rows, ref.Where = p.selection(table)
	}
	switch p.accept(".[") {
	case '.':
		ref.Column = p.column(table)
	case '[':
		ref.Column = p.column(table)
		p.require("]")
	}
	if p.accept("#") != 0 {
		ref.Part = p.index(1, maxBytes, "number %d of the cell") - 1
	}
	if ref.Rows == nil && p.data.Rows(table) == 1 && ref.Column != WholeRow && p.depth == 1 {
		ref.Rows = []int{0}
	}
	return ref
}

func (p *parser) index(least, most int, missing string) int {
	n, err := strconv.Atoi(p.run(isDigit))
	if err != nil {
		p.expected("a position")
	} else if n < least || n > most {
		p.fail(fmt.Errorf("there is no "+missing, n))
	}
	return n
}

// column reads a name, a quoted name, or a position.
func (p *parser) column(table int) int {
	names := p.data.Columns(table)
	quote := p.accept("\"'`")
	var name string
	if quote != 0 {
		name = p.quoted(string(quote))
	} else {
		name = p.run(isNamePart)
	}
	if n, err := strconv.Atoi(name); err == nil && quote == 0 && n < len(names) {
		return n
	}
	found := slices.Index(names, name)
	if found < 0 {
		found = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	if found < 0 {
		p.fail(fmt.Errorf("r%d has no such column; it has %s", table+1, strings.Join(names, ", ")))
	} else if slices.Contains(names[found+1:], names[found]) {
		p.fail(fmt.Errorf("r%d has several columns of that name; give a position, as in r%[1]d[0][%d]", table+1, found))
	}
	return found
}

// quoted reads up to a closing quote. A doubled quote stands for one.
func (p *parser) quoted(quote string) string {
	var name strings.Builder
	for {
		part, rest, ok := strings.Cut(p.text[p.at:], quote)
		if !ok {
			p.expected("a closing quote")
			return ""
		}
		name.WriteString(part)
		if p.at = len(p.text) - len(rest); !strings.HasPrefix(rest, quote) {
			return name.String()
		}
		name.WriteString(quote)
		p.at++
	}
}
