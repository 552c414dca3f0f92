package syntax

import (
	"strings"

	"github.com/readbackgo/readback-go/sqlguard/internal/arena"
)

// A Parser reads statements, one at a time, into memory that it uses again. The
// zero Parser is ready to use.
type Parser struct {
	lexer
	next   int    // the index of tok
	tok    *Token // the first token not yet taken
	depth  int
	params []Token
	calls  []*Expr
	search int // for Statement.Search

	expansion *Expansion

	exprs     arena.Arena[Expr]
	exprLists arena.Arena[*Expr]
	clauses   arena.Arena[Clauses]
	names     arena.Arena[Name]
	items     arena.Arena[Item]
	orders    arena.Arena[Order]
	froms     arena.Arena[From]
	fromLists arena.Arena[*From]
	selects   arena.Arena[Select]
	terms     arena.Arena[Term]
	termLists arena.Arena[*Term]
	queries   arena.Arena[Query]
}

// Reset lets go of the last statement.
func (p *Parser) Reset() {
	clear(p.tokens)
	clear(p.params)
	clear(p.calls)
	p.calls, p.expansion = p.calls[:0], nil
	p.src, p.lower, p.tokens, p.open, p.params = "", "", p.tokens[:0], p.open[:0], p.params[:0]
	p.exprs.Reset()
	p.exprLists.Rewind()
	p.clauses.Reset()
	p.names.Reset()
	p.items.Reset()
	p.orders.Reset()
	p.froms.Reset()
	p.fromLists.Rewind()
	p.selects.Reset()
	p.terms.Reset()
	p.termLists.Rewind()
	p.queries.Reset()
}

// Parse reads a text that must be one query. The tree is good until Reset,
// which must come before the next text.
func (p *Parser) Parse(d Dialect, src string) (s Statement, err *Error) {
	defer catch(&err)
	p.begin(d, src, false)
	if p.tok.Kind == EndToken {
		fail(Malformed, 0, "there is no statement")
	}
	s.Start = p.tok.Start
	p.search, p.expansion = 0, nil
	s.Query = p.query()
	s.End, s.Params, s.Search = p.end(), p.params, p.search
	s.Calls, s.Expansion = p.calls, p.expansion
	if p.tok.Kind != EndToken {
		p.expect(";")
	}
	for p.is(";") {
		p.advance()
	}
	if p.tok.Kind != EndToken {
		fail(SecondStatement, p.tok.Start, "there is a second statement")
	}
	return s, nil
}

// ParseCondition reads a text that must be one expression, in which
// :viewer.name is a parameter. The Statement has no Query.
func (p *Parser) ParseCondition(d Dialect, src string) (s Statement, condition *Expr, err *Error) {
	defer catch(&err)
	p.begin(d, src, true)
	s.Start = p.tok.Start
	condition = p.expr()
	s.End, s.Params = p.end(), p.params
	if p.tok.Kind != EndToken {
		p.unexpected("the end")
	}
	if p.expansion != nil {
		fail(Unsupported, p.expansion.Start, "PIVOT is not supported in a condition")
	}
	return s, condition, nil
}

func (p *Parser) begin(d Dialect, src string, viewer bool) {
	p.dialect, p.viewer = d, viewer
	p.run(src)
	p.next, p.tok, p.depth = 0, &p.tokens[0], 0
}

func (p *Parser) advance() *Token {
	taken := p.tok
	if taken.Kind != EndToken {
		p.next++
		p.tok = &p.tokens[p.next]
	}
	return taken
}

// after returns the token n beyond the current one, for n under lookahead.
func (p *Parser) after(n int) *Token { return &p.tokens[p.next+n] }

// end returns where the last token taken ends.
func (p *Parser) end() int { return p.tokens[p.next-1].End }

func (p *Parser) is(key string) bool { return p.tok.Key == key }

func (p *Parser) accept(key string) bool {
	if p.tok.Key != key {
		return false
	}
	p.advance()
	return true
}

// acceptIn is accept for a word that only some dialects have.
func (p *Parser) acceptIn(set Dialect, key string) bool { return p.dialect.In(set) && p.accept(key) }

// acceptAll takes the tokens only if they all follow, in order.
func (p *Parser) acceptAll(first string, rest ...string) bool {
	return p.tok.Key == first && p.acceptAfter(rest)
}

func (p *Parser) acceptAfter(keys []string) bool {
	for i, key := range keys {
		if p.after(1+i).Key != key {
			return false
		}
	}
	p.next += 1 + len(keys)
	p.tok = &p.tokens[p.next]
	return true
}

// acceptOne takes the first of the keys that matches.
func (p *Parser) acceptOne(keys ...string) bool {
	for _, key := range keys {
		if p.accept(key) {
			return true
		}
	}
	return false
}

func (p *Parser) expect(key string) {
	if !p.accept(key) {
		p.unexpected(`"` + strings.ToUpper(key) + `"`)
	}
}

func (p *Parser) expectOne(keys ...string) {
	if !p.acceptOne(keys...) {
		p.unexpected(strings.ReplaceAll(strings.ToUpper(strings.Join(keys, ",")), ",", " or "))
	}
}

func (p *Parser) expectKind(kind TokenKind, what string) *Token {
	if p.tok.Kind != kind {
		p.unexpected(what)
	}
	return p.advance()
}

// unexpected fails at the current token, and tells forbidden and unsupported
// SQL from malformed.
func (p *Parser) unexpected(wanted string) {
	t, following := p.tok, p.after(1).Key
	switch {
	case t.Key == "into":
		fail(NotSelect, t.Start, "SELECT INTO writes")
	case t.Key == "lock" && following == "in",
		t.Key == "for" && (following == "update" || following == "share" || following == "no" || following == "key"):
		fail(Locking, t.Start, "locking clauses are not allowed")
	case unsupportedWords[t.Key], t.Key == "for":
		fail(Unsupported, t.Start, strings.ToUpper(t.Key)+" is not supported here")
	}
	if wanted == `";"` {
		wanted = "the end of the statement"
	}
	fail(Malformed, t.Start, "expected "+wanted+", found "+describe(t))
}

func describe(t *Token) string {
	if _, keyword := words[t.Key]; keyword || t.Kind == SymbolToken {
		return `"` + strings.ToUpper(t.Key) + `"`
	}
	return [...]string{
		EndToken: "the end", WordToken: "a name", NameToken: "a quoted name", StringToken: "a string",
		BlobToken: "a binary string", NumberToken: "a number", ParamToken: "a parameter",
	}[t.Kind]
}

func (p *Parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		fail(TooDeep, p.tok.Start, "the statement is nested over 200 deep")
	}
}

func (p *Parser) leave() { p.depth-- }

// comma takes a comma, and reports whether the list goes on: DuckDB lets one end in a comma.
func (p *Parser) comma() bool {
	if !p.accept(",") {
		return false
	}
	if p.dialect != DuckDB {
		return true
	}
	switch p.tok.Key {
	case ")", "]", "}", ";", "from", "where", "group", "having", "qualify", "window", "order", "limit", "union", "except", "intersect":
		return false
	}
	return p.tok.Kind != EndToken
}
