package syntax

func (p *Parser) comparison(left *Expr, l level) *Expr {
	e := p.node(Compare, p.tok.Start, "", left)
	if e.Not = p.accept("not"); e.Not && p.acceptIn(SQLite|DuckDB, "null") {
		e.Text = "is null"
		return e
	}
	if e.Not && (p.tok.Kind != WordToken || p.is("not") || p.is("is") || infixLevel(p.dialect, p.tok.Key) != equalLevel) {
		p.unexpected("IN, LIKE or BETWEEN")
	}
	switch e.Text = p.advance().Key; e.Text {
	case "isnull", "notnull":
		e.Text, e.Not = "is null", e.Text == "notnull"
	case "is":
		p.isTest(e)
	case "in":
		p.inList(e)
	case "between":
		_ = p.dialect.In(PostgresLike) && p.acceptOne("symmetric", "asymmetric")
		p.addArg(e, p.exprAbove(l))
		p.expect("and")
		p.addArg(e, p.exprAbove(l))
		e.Strict = true
	case "similar", "member", "sounds":
		p.expectOne("to", "of", "like")
		fallthrough
	case "glob", "regexp", "rlike", "match", "overlaps":
		if e.Text == "match" {
			p.search = p.end() - len(e.Text)
		}
		e.Text = "matches"
		p.compared(e, l)
	case "like", "ilike":
		e.Text = "like"
		p.compared(e, l)
	case "==", "<=>":
		nullSafe := e.Text == "<=>"
		e.Text = "="
		p.compared(e, l)
		e.Strict = e.Strict && !nullSafe
	case "!=", "<>":
		e.Text, e.Not = "=", true
		fallthrough
	default:
		p.compared(e, l)
	}
	return e
}

// compared reads the right side of a comparison, which may be ANY or ALL of several.
func (p *Parser) compared(e *Expr, l level) {
	if p.dialect == SQLite || p.after(1).Key != "(" || !p.is("any") && !p.is("some") && !p.is("all") {
		p.addArg(e, p.exprAbove(l))
		if e.Strict = true; (e.Text == "like" || e.Text == "matches") && p.accept("escape") {
			e.Operand = p.exprAbove(l)
		}
		return
	}
	e.Quantified = true
	if all := p.advance().Key == "all"; e.Text == "=" && all == e.Not {
		e.Text = "in"
	}
	if p.atSubquery() {
		e.Query = p.subquery()
	} else {
		e.Args = append(e.Args, p.parenthesizedList()...)
	}
}

func (p *Parser) isTest(e *Expr) {
	e.Text, e.Not = "=", p.accept("not")
	switch {
	case p.acceptAll("distinct", "from"):
		e.Not = !e.Not
	case p.dialect == SQLite:
	case p.acceptOne("null", "unknown"):
		e.Text = "is null"
		return
	case p.acceptIn(Postgres, "json"):
		e.Text = "matches"
		p.acceptOne("value", "scalar", "array", "object")
		return
	case p.is("true") || p.is("false"):
		p.addArg(e, p.primary())
		return
	default:
		p.unexpected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	if right := p.exprAbove(equalLevel); right.Kind == Null {
		e.Text = "is null"
	} else {
		p.addArg(e, right)
	}
}

func (p *Parser) inList(e *Expr) {
	switch {
	case p.atSubquery():
		e.Query = p.subquery()
	case p.acceptAll("(", ")"):
	case p.accept("("):
		e.Args, e.Strict = p.exprList(e.Args), true
		p.expect(")")
	case p.dialect == SQLite:
		pos := p.tok.Start
		e.Query = &Query{Terms: []*Term{{Pos: pos, Select: p.wholeTable(pos, true)}}}
	case p.dialect == DuckDB:
		p.addArg(e, p.exprAbove(lessLevel))
	default:
		p.unexpected(`"("`)
	}
}
