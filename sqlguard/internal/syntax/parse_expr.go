package syntax

import "strings"

func (p *Parser) node(kind Kind, pos int, text string, args ...*Expr) *Expr {
	e := p.leaf(kind, pos)
	e.Text, e.Args = text, p.exprLists.Make(len(args) + 1)[:0] // most that gain an operand gain one
	for _, arg := range args {
		p.addArg(e, arg)
	}
	return e
}

func (p *Parser) leaf(kind Kind, pos int) *Expr {
	e := p.exprs.New()
	e.Kind, e.Pos = kind, pos
	return e
}

func (p *Parser) addArg(e, arg *Expr) { e.Args = p.exprLists.Append(e.Args, arg) }

func (p *Parser) expr() *Expr { return p.exprAbove(lowest) }

// exprAbove reads an expression whose operators all bind tighter than floor.
func (p *Parser) exprAbove(floor level) *Expr {
	p.enter()
	start := p.tok.Start
	var e *Expr
	if p.after(1).Key == "." && p.atName() { // no keyword is so followed
		e = p.columnOrCall()
	} else {
		e = p.prefixed()
	}
	for {
		e.Span = Span{start, p.end()}
		l := infixLevel(p.dialect, p.tok.Key)
		if l <= floor || !p.atOperator() {
			p.leave()
			return e
		}
		switch l {
		case orLevel, xorLevel, andLevel:
			e = p.logic(e, l)
		case equalLevel, lessLevel:
			e = p.comparison(e, l)
			e.Extent = Span{start, p.end()}
		case postfixLevel:
			e = p.postfix(e)
		default:
			op := p.advance()
			e = p.node(Infix, op.Start, op.Key, e, p.exprAbove(l))
		}
	}
}

// atOperator tells an operator from a word or dot that only looks like one.
func (p *Parser) atOperator() bool {
	switch following := p.after(1).Key; p.tok.Key {
	case "at":
		return following == "time" && p.dialect != SQLite
	case "member":
		return following == "of"
	case "sounds":
		return following == "like"
	case ".":
		return p.dialect.In(PostgresLike | Trino)
	}
	return true
}

func (p *Parser) exprList(exprs []*Expr) []*Expr {
	for more := true; more; more = p.comma() {
		exprs = p.exprLists.Append(exprs, p.expr())
	}
	return exprs
}

func (p *Parser) parenthesizedList() []*Expr {
	p.expect("(")
	exprs := p.exprList(nil)
	p.expect(")")
	return exprs
}

// logic keeps a chain of ANDs or ORs flat, however long.
func (p *Parser) logic(left *Expr, l level) *Expr {
	op := [...]string{orLevel: "or", xorLevel: "xor", andLevel: "and"}[l]
	if pos := p.advance().Start; left.Kind != Logic || left.Text != op {
		left = p.node(Logic, pos, op, left)
	}
	p.addArg(left, p.exprAbove(l))
	return left
}

func (p *Parser) postfix(e *Expr) *Expr {
	switch op := p.advance(); op.Key {
	case "::":
		return p.node(Cast, op.Start, p.typeName(), e)
	case "collate":
		if e.Collated = true; p.tok.Kind == StringToken {
			p.advance()
			return e
		}
		for more := true; more; more = p.accept(".") {
			p.labelToken()
		}
		return e
	case "at":
		p.expect("time")
		p.expect("zone")
		zone := p.exprAbove(postfixLevel)
		for p.is("::") || p.is("[") { // but a second AT TIME ZONE is of the time, and not of the zone
			zone = p.postfix(zone)
		}
		return p.node(Infix, op.Start, "at time zone", e, zone)
	case ".":
		return p.field(e, op.Start)
	default:
		return p.subscript(p.node(Element, op.Start, "", e))
	}
}

func (p *Parser) field(e *Expr, pos int) *Expr {
	if p.is("*") {
		fail(Unsupported, pos, ".* after an expression is not supported")
	}
	name := p.nameOf(p.labelToken())
	if !p.is("(") || p.dialect != DuckDB {
		return p.node(Element, pos, name.Key, e)
	}
	call := p.call(p.names.Copy(name))
	call.Args = append([]*Expr{e}, call.Args...)
	return call
}

func (p *Parser) subscript(e *Expr) *Expr {
	for more := true; more; more = p.accept(":") {
		if !p.is(":") && !p.is("]") {
			p.addArg(e, p.expr())
		}
	}
	p.expect("]")
	return e
}

func (p *Parser) prefixed() *Expr {
	switch t := p.tok; {
	case p.accept("not"):
		return p.node(Logic, t.Start, "not", p.exprAbove(notLevel))
	case t.Kind != SymbolToken && t.Key != "binary":
	case p.acceptIn(MySQL, "!"):
		return p.node(Logic, t.Start, "not", p.exprAbove(prefixLevel))
	case p.accept("+"), p.acceptIn(MySQL, "binary"):
		return p.node(Prefix, t.Start, "+", p.exprAbove(prefixLevel))
	case p.acceptOne("-", "~"), p.dialect.In(PostgresLike) && p.acceptOne("@", "|/", "||/"):
		return p.node(Prefix, t.Start, t.Key, p.exprAbove(prefixLevel))
	}
	return p.primary()
}

func (p *Parser) primary() *Expr {
	switch t := p.tok; t.Kind {
	case NumberToken:
		p.advance()
		return p.node(Number, t.Start, p.src[t.Start:t.End])
	case StringToken:
		return p.stringLiteral()
	case BlobToken:
		p.advance()
		return p.node(Blob, t.Start, p.src[t.Start:t.End])
	case ParamToken:
		e := p.node(Param, t.Start, "")
		e.Index, p.params = len(p.params), append(p.params, *p.advance())
		return e
	case WordToken:
		if e := p.keywordExpr(); e != nil {
			return e
		}
		if p.dialect != MySQL || !p.is("insert") || p.after(1).Key != "(" {
			p.needName("an expression")
		}
		return p.columnOrCall()
	case NameToken:
		return p.columnOrCall()
	default:
		return p.bracketedExpr()
	}
}

func (p *Parser) stringLiteral() *Expr {
	t := p.expectKind(StringToken, "a string")
	e := p.node(String, t.Start, t.Value)
	if p.dialect == MySQL && p.tok.Kind == StringToken {
		parts := []string{t.Value}
		for p.tok.Kind == StringToken {
			parts = append(parts, p.advance().Value)
		}
		e.Text = strings.Join(parts, "")
	}
	return e
}

func (p *Parser) bracketedExpr() *Expr {
	pos := p.tok.Start
	switch {
	case p.atSubquery():
		return p.queryExpr(Subquery, pos)
	case p.accept("("):
		e := p.expr()
		if p.comma() {
			e = p.node(Row, pos, "", e)
			e.Args = p.exprList(e.Args)
		}
		p.expect(")")
		return e
	case p.is("["):
		return p.array(pos)
	case p.accept("{"):
		return p.structure(pos)
	case p.dialect == DuckDB && p.is("#") && p.after(1).Kind == NumberToken:
		fail(Unsupported, pos, "a column cannot be named by its position")
	}
	p.unexpected("an expression")
	return nil
}

func (p *Parser) queryExpr(kind Kind, pos int) *Expr {
	e := p.node(kind, pos, "")
	e.Query = p.subquery()
	return e
}

func (p *Parser) array(pos int) *Expr {
	e := p.node(Row, pos, "array")
	if p.expect("["); !p.is("]") {
		e.Args = p.exprList(nil)
	}
	if p.is("for") && len(e.Args) == 1 && p.acceptIn(DuckDB, "for") {
		e = p.comprehension(e.Args[0])
	}
	p.expect("]")
	return e
}

// comprehension reads the rest of [f(x) FOR x IN list IF c] as list_transform.
func (p *Parser) comprehension(body *Expr) *Expr {
	parameter := p.name()
	p.expect("in")
	list := p.expr()
	if p.accept("if") {
		body = p.node(Case, body.Pos, "", p.expr(), body)
	}
	lambda := p.node(Lambda, body.Pos, "", body)
	lambda.Path = p.names.Copy(parameter)
	e := p.node(Call, body.Pos, "", list, lambda)
	e.Path = p.names.Copy(Name{Text: "list_transform", Key: "list_transform"})
	return e
}

func (p *Parser) structure(pos int) *Expr {
	e := p.node(Row, pos, "struct")
	for more := !p.is("}"); more; more = p.comma() {
		if p.tok.Kind == StringToken {
			p.advance()
		} else {
			p.name()
		}
		p.expect(":")
		p.addArg(e, p.expr())
	}
	p.expect("}")
	return e
}

func (p *Parser) columnOrCall() *Expr {
	path := p.path()
	if p.is("(") {
		return p.call(path)
	}
	e := p.leaf(Column, path[0].Start)
	if e.Path = path; p.dialect.In(PostgresLike) && p.acceptAll(".", "*") {
		e.Text = "*" // the whole row
	} else if len(path) == 1 && path[0].Quote == 0 && p.dialect.In(useOf(path[0].Key).bareCall) {
		e.Kind = Call
	}
	return e
}
